/* What the timestamps around passes did to a workload, as its bare and groups runs show. */
#include <math.h>
#include <string.h>

#include "common/order.h"
#include "common/vocabulary.h"
#include "compare/analysis/workload.h"

/* The largest group of a side stands with the headline, and up to this many more are notes. */
enum { MOST_NOTED_GROUPS = 10 };

/* The passes between two of the program's barriers, over all the times that they ran. */
struct group {
    const char *passes; /* "4 passes from blur to tonemap" */
    ARRAY(double) together, apart;
    double together_ns, apart_ns; /* the medians */
};

struct groups {
    ARRAY(struct group) list;
    struct map places; /* in the list, by the hash of their passes */
};

static bool is_much_longer(double ns, double than_ns)
{
    return ns > (1 + UTC_MUCH_DISTURBED) * than_ns;
}

/* The first pass from this span on, or NULL. */
static const struct span *find_pass(const struct trace *trace, const struct span *span)
{
    for (; span && span < trace->spans.items + trace->spans.len; span++) {
        if (trace->kinds.items[span->kind].role <= ROLE_WORK)
            return span;
    }
    return NULL;
}

static const char *name_pass(const struct trace *trace, const struct span *span)
{
    static const char *const keys[] = {"label", UTC_PARAM_PIPELINE, UTC_PARAM_TARGET};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        const char *name = params_get(trace->params.items[span->start_params], keys[i]);
        if (name)
            return name;
    }
    return NULL;
}

static void add_group(struct groups *groups, const struct trace *trace, const struct span *first,
                      const struct span *last, uint32_t count, double apart_ns)
{
    const char *from = name_pass(trace, first), *to = name_pass(trace, last);
    const char *passes = from && to ? words("%u passes from %s to %s", count, from, to)
                                    : words("%u passes that begin with a %s span", count,
                                            trace->kinds.items[first->kind].name);
    uint64_t shaders = hash_number(first->end_params, last->end_params);
    uint32_t *place = map_slot(&groups->places, hash_bytes(shaders, passes, strlen(passes)));
    if (*place == MAP_NONE) {
        *place = (uint32_t)groups->list.len;
        array_add(&groups->list, (struct group){.passes = passes});
    }
    array_add(&groups->list.items[*place].together, (double)last->duration_ns);
    array_add(&groups->list.items[*place].apart, apart_ns);
}

/*
 * In a groups run, the passes of a group share their start, and the last has the time of all. The
 * ordinary run has the same passes in the same order, for as long as the two ran alike.
 */
static void find_groups(struct groups *groups, const struct trace *grouped,
                        const struct trace *ordinary)
{
    const struct span *pass = find_pass(grouped, grouped->spans.items), *first = pass;
    const struct span *twin = find_pass(ordinary, ordinary->spans.items);
    uint32_t count = 0;
    double apart_ns = 0;
    while (pass && twin &&
           grouped->frames.items[pass->frame].number ==
               ordinary->frames.items[twin->frame].number &&
           strcmp(grouped->kinds.items[pass->kind].name, ordinary->kinds.items[twin->kind].name) ==
               0) {
        const struct span *next = find_pass(grouped, pass + 1);
        count++;
        apart_ns += twin->state == SPAN_TIMED && pass->state == SPAN_TIMED
                        ? (double)twin->duration_ns
                        : NAN;
        if (!next || next->start_ns != pass->start_ns) {
            if (count > 1 && pass->duration_ns && !isnan(apart_ns))
                add_group(groups, grouped, first, pass, count, apart_ns);
            first = next;
            count = 0;
            apart_ns = 0;
        }
        pass = next;
        twin = find_pass(ordinary, twin + 1);
    }
}

static double saving_of(const struct group *group)
{
    return (group->apart_ns - group->together_ns) * (double)group->together.len;
}

static int by_saving(const void *left, const void *right)
{
    return ORDER(saving_of(right), saving_of(left));
}

/* Empties the groups. */
static void describe_groups(struct workload *workload, struct groups *groups, const char *alias)
{
    array_each (group, &groups->list) {
        group->together_ns = median_in_place(group->together.items, group->together.len);
        group->apart_ns = median_in_place(group->apart.items, group->apart.len);
    }
    array_sort(&groups->list, by_saving);
    size_t said = 0;
    array_each (group, &groups->list) {
        const char *sentence =
            words("In %s, %s can overlap: between the program's barriers they "
                  "take %.4g ms together, and %.4g ms one by one.",
                  alias, group->passes, group->together_ns / 1e6, group->apart_ns / 1e6);
        bool overlaps = is_much_longer(group->apart_ns, group->together_ns);
        if (overlaps && !said)
            workload_add_caveat(workload, DOUBT_NOTHING, "%s", sentence);
        else if (overlaps && said <= MOST_NOTED_GROUPS)
            workload_note(workload, NOTE_INFO, "%s", sentence);
        said += overlaps;
        array_finish(&group->together);
        array_finish(&group->apart);
    }
    array_finish(&groups->list);
    map_finish(&groups->places);
}

void overlap_describe(struct workload *workload, const struct matching *matching,
                      const struct run_pairs *pairs)
{
    struct strings slowed = {0};
    struct groups groups[SIDES] = {0};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        double slowdown = matching->frames[side].slowdown;
        if (!is_much_longer(slowdown, 1))
            continue;
        strings_addf(&slowed, "%s by %.0f%%", pairs->aliases[side]->alias, 100 * (slowdown - 1));
        array_each (run, &pairs->runs[side]) {
            array_each (variant, &(*run)->variants) {
                /* One groups run is enough. */
                if (!groups[side].list.len && strcmp(variant->name, UTC_VARIANT_GROUPS) == 0)
                    find_groups(&groups[side], &variant->trace, &(*run)->trace);
            }
        }
    }
    const char *list = words_join(&slowed, " and ");
    if (list && matching->from_bare)
        workload_add_caveat(workload, DOUBT_NOTHING,
                            "Timing each pass by itself slows %s. GPU time is measured without "
                            "that, so the passes do not add up to it.",
                            list);
    else if (list)
        workload_add_caveat(workload, DOUBT_GPU_TIME | DOUBT_FRAME_TIME,
                            "Timing each pass by itself slows %s, and too few runs were made "
                            "without that. Gather the aliases together, with --again.",
                            list);
    for (enum side side = SIDE_A; side < SIDES; side++)
        describe_groups(workload, &groups[side], pairs->aliases[side]->alias);
}
