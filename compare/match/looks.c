#include "compare/match/looks.h"

#include <math.h>

#include "common/map.h"

enum {
    OUTLINE = BY_NAME | BY_FORM | BY_QUEUE,
    /* Whether two looks ever share a frame is checked in this many patterns, evenly spread. */
    SAMPLED_PATTERNS = 2048,
    WORD_BITS = 64,
};
/* Across a change of shaders, times this close count as the same work. */
#define ALIKE_COST 1.2
/* A look takes turns with another if that one follows this share of its executions. */
#define TAKES_TURNS 0.75

struct usage {
    double executions;
    double lateness;    /* its executions, weighted toward the end of their runs */
    size_t seen_in[2];  /* the latest step that had it before, and after */
    uint32_t parent;    /* the look that it was merged into, or itself */
    uint64_t *patterns; /* a bit for each sampled one; only for looks that may be merged */
};

/* The times that one look went and another came in its place. */
struct succession {
    uint32_t from, to;
    double count, log_cost; /* the sum of log(new time / old time) */
    uint32_t position;
    bool beside_others; /* other passes stayed as they were */
    bool at_any_time;   /* not always at the same frame, as a change of scene is */
};

struct finder {
    struct looks *looks;
    const struct patterns *patterns;
    ARRAY(struct usage) usage; /* beside looks */
    ARRAY(struct succession) successions;
    struct map by_pair;
    size_t steps;
};

static void find_looks(struct finder *finder, const struct frames *frames)
{
    double *lateness = xcalloc(finder->patterns->len, sizeof(*lateness));
    array_each (frame, &frames->list)
        lateness[frame->pattern] += pow((frame->position + 1.0) / frame->siblings, 2);

    struct map known = {0};
    array_each (pattern, finder->patterns) {
        for (uint32_t i = 0; i < pattern->first->len; i++) {
            struct shape shape = frame_shape(pattern->first, i);
            uint32_t *look =
                map_slot(&known, shape_key(&shape, OUTLINE | BY_CODE) + pattern->first->lane);
            if (*look == MAP_NONE) {
                *look = (uint32_t)finder->looks->len;
                array_add(finder->looks, (struct look){.shape = shape});
                array_add(&finder->usage, (struct usage){.parent = *look});
            }
            pattern->groups[i] = *look;
            finder->usage.items[*look].executions += pattern->frames;
            finder->usage.items[*look].lateness += lateness[pattern - finder->patterns->items];
        }
    }
    map_finish(&known);
    free(lateness);
}

static const uint32_t *looks_of(const struct finder *finder, const struct frame *frame)
{
    return finder->patterns->items[frame->pattern].groups;
}

static void note_succession(struct finder *finder, const struct frame *const frames[2],
                            const uint32_t spans[2], bool beside_others)
{
    uint32_t from = looks_of(finder, frames[0])[spans[0]],
             to = looks_of(finder, frames[1])[spans[1]];
    uint32_t *number = map_slot(&finder->by_pair, hash_number(from, to));
    if (*number == MAP_NONE) {
        *number = (uint32_t)finder->successions.len;
        array_add(&finder->successions,
                  (struct succession){from, to, .position = frames[1]->position});
    }
    struct succession *succession = &finder->successions.items[*number];
    succession->count++;
    succession->log_cost += log1p((double)frame_span(frames[1], spans[1])->duration_ns) -
                            log1p((double)frame_span(frames[0], spans[0])->duration_ns);
    succession->beside_others |= beside_others;
    succession->at_any_time |=
        frames[1]->position != succession->position || frames[0]->run != frames[1]->run;
}

/* A span's place is its outline, the last span before it that both frames have, and its rank among
 * the spans that agree in those. */
static void compare_frames(struct finder *finder, const struct frame *before,
                           const struct frame *after)
{
    const struct frame *const frames[2] = {before, after};
    size_t step = ++finder->steps;
    bool any_stayed = false;
    for (int which = 0; which < 2; which++) {
        for (uint32_t i = 0; i < frames[which]->len; i++) {
            struct usage *usage = &finder->usage.items[looks_of(finder, frames[which])[i]];
            usage->seen_in[which] = step;
            any_stayed |= which && usage->seen_in[0] == step;
        }
    }

    struct map vacated = {0}, ranks = {0};
    for (unsigned which = 0; which < 2; which++) {
        uint32_t last_common = MAP_NONE;
        for (uint32_t i = 0; i < frames[which]->len; i++) {
            uint32_t look = looks_of(finder, frames[which])[i];
            if (finder->usage.items[look].seen_in[!which] == step) {
                last_common = look;
                continue;
            }
            uint64_t key =
                hash_number(shape_key(&finder->looks->items[look].shape, OUTLINE), last_common);
            uint64_t place = hash_number(key, ++*map_slot(&ranks, key + which));
            if (!which)
                *map_slot(&vacated, place) = i;
            else if (map_get(&vacated, place) != MAP_NONE)
                note_succession(finder, frames, (const uint32_t[]){map_get(&vacated, place), i},
                                any_stayed);
        }
    }
    map_finish(&vacated);
    map_finish(&ranks);
}

/* Each frame is compared with the one before it, and a run's first with the previous run's first.
 */
static void find_successions(struct finder *finder, const struct frames *frames)
{
    const struct frame *previous_first = NULL;
    array_each (frame, &frames->list) {
        const struct frame *before = frame > frames->list.items ? frame - 1 : NULL;
        if (!before || before->run_trace != frame->run_trace) {
            before = previous_first;
            previous_first = frame;
        } else if (before->position + 1 != frame->position) {
            continue;
        }
        if (before && before->side == frame->side && before->lane == frame->lane &&
            before->pattern != frame->pattern && !before->damaged && !frame->damaged)
            compare_frames(finder, before, frame);
    }
}

static size_t sampled_words(const struct finder *finder)
{
    size_t sampled =
        finder->patterns->len < SAMPLED_PATTERNS ? finder->patterns->len : SAMPLED_PATTERNS;
    return (sampled + WORD_BITS - 1) / WORD_BITS;
}

static void note_patterns(struct finder *finder)
{
    array_each (succession, &finder->successions) {
        const uint32_t pair[] = {succession->from, succession->to};
        for (int i = 0; i < 2; i++) {
            uint64_t **bits = &finder->usage.items[pair[i]].patterns;
            *bits = *bits ? *bits : xcalloc(sampled_words(finder), sizeof(**bits));
        }
    }
    size_t stride = finder->patterns->len / SAMPLED_PATTERNS + 1;
    for (size_t bit = 0; bit * stride < finder->patterns->len; bit++) {
        const struct pattern *pattern = &finder->patterns->items[bit * stride];
        for (uint32_t i = 0; i < pattern->first->len; i++) {
            uint64_t *bits = finder->usage.items[pattern->groups[i]].patterns;
            if (bits)
                bits[bit / WORD_BITS] |= UINT64_C(1) << bit % WORD_BITS;
        }
    }
}

/* Passes that take turns in one place, as the faces of a cube map do, are still different passes.
 */
static bool is_one_pass(const struct finder *finder, const struct succession *succession,
                        uint32_t runs)
{
    double executions = finder->usage.items[succession->from].executions;
    bool takes_turns = succession->count > runs && succession->count > TAKES_TURNS * executions;
    bool alike = fabs(succession->log_cost / succession->count) < log(ALIKE_COST);
    bool for_good =
        succession->count <= runs &&
        map_get(&finder->by_pair, hash_number(succession->to, succession->from)) == MAP_NONE;
    if (succession->beside_others)
        return !takes_turns && (alike || for_good);
    return !takes_turns && alike && succession->at_any_time;
}

static uint32_t root_of(struct finder *finder, uint32_t look)
{
    struct usage *usage = finder->usage.items;
    while (usage[look].parent != look)
        look = usage[look].parent = usage[usage[look].parent].parent;
    return look;
}

static void merge_unless_together(struct finder *finder, uint32_t one, uint32_t other)
{
    struct usage *usage = finder->usage.items;
    uint32_t kept = usage[one].lateness > usage[other].lateness ? one : other,
             gone = one + other - kept;
    for (size_t i = 0; i < sampled_words(finder); i++) {
        if (one == other || usage[one].patterns[i] & usage[other].patterns[i])
            return;
    }
    for (size_t i = 0; i < sampled_words(finder); i++)
        usage[kept].patterns[i] |= usage[gone].patterns[i];
    usage[gone].parent = kept;
    finder->looks->items[kept].changes_shaders = true;
}

static int commonest_first(const void *left, const void *right)
{
    const struct succession *a = left, *b = right;
    int order = ORDER(b->count, a->count);
    order = order ? order : ORDER(a->from, b->from);
    return order ? order : ORDER(a->to, b->to);
}

void looks_init(struct looks *looks, struct patterns *patterns, const struct frames *frames)
{
    *looks = (struct looks){0};
    struct finder finder = {looks, .patterns = patterns};
    array_reserve(&finder.usage, 1);
    find_looks(&finder, frames);
    if (!frames->frameless)
        find_successions(&finder, frames);
    note_patterns(&finder);
    array_sort(&finder.successions, commonest_first);
    array_each (succession, &finder.successions) {
        if (is_one_pass(&finder, succession, frames->runs[SIDE_A] + frames->runs[SIDE_B]))
            merge_unless_together(&finder, root_of(&finder, succession->from),
                                  root_of(&finder, succession->to));
    }
    array_each (pattern, patterns) {
        for (uint32_t i = 0; i < pattern->first->len; i++)
            pattern->groups[i] = root_of(&finder, pattern->groups[i]);
    }

    array_each (usage, &finder.usage)
        free(usage->patterns);
    array_finish(&finder.usage);
    array_finish(&finder.successions);
    map_finish(&finder.by_pair);
}
