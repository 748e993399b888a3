/* What the selection makes of a trace: once for each event name, what its rows are for; and at the
 * end of the file, which spans stay. */
#include <ctype.h>
#include <string.h>

#include "compare/trace/pairing.h"

enum { MOST_NAMES = 4096, LONGEST_NAME = 255 };

static const char *lower_case(const char *text, size_t length)
{
    char *lower = xstrndup(text, length);
    for (char *c = lower; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return words_take(lower);
}

static bool names_events(const struct trace_selection *selection)
{
    return selection->start_event || (selection->kinds && selection->kinds->len);
}

static bool names_kind(const struct trace_selection *selection, const char *kind)
{
    for (size_t i = 0; selection->kinds && i < selection->kinds->len; i++) {
        if (kind_answers_to(kind, selection->kinds->items[i]))
            return true;
    }
    return false;
}

static struct kind *find_kind(struct pairing *pairing, const char *name, bool named)
{
    array_each (kind, &pairing->kinds) {
        if (strcmp((*kind)->shown.name, name) == 0 && (*kind)->named == named)
            return *kind;
    }
    const struct trace_selection *selection = pairing->selection;
    struct kind kind = {{words_copy(name), words("start_%s", name), .role = kind_role_of(name)},
                        (uint16_t)pairing->kinds.len,
                        .named = named};
    kind.kept = named || (selection->with_parents && kind_answers_to(name, "render_pass")) ||
                (!names_events(selection) && kind.shown.role <= ROLE_WORK);
    return *array_push(&pairing->kinds, xmemdup(&kind, sizeof(kind)));
}

static void set_edge(struct row_type *type, const char *name, enum edge edge, struct kind *kind)
{
    enum kind_role role = kind->shown.role;
    bool is_detail = role == ROLE_WORK || role == ROLE_PART || role == ROLE_WAIT;
    type->edge = edge;
    type->kind = kind;
    type->skipped_from = is_detail && !kind->named ? WITHIN_PASS : WITHIN_NEVER;
    if (edge == EDGE_START)
        kind->shown.start_event = name;
}

/* Under --event-start, the named rows pair up whatever their names say. */
static bool classify_named(struct row_type *type, struct pairing *pairing, const char *name)
{
    const struct trace_selection *selection = pairing->selection;
    const char *start = lower_case(selection->start_event, strlen(selection->start_event));
    const char *wanted, *kind;
    name_split(start, &wanted);
    if (strcmp(name, start) == 0)
        set_edge(type, name, EDGE_START, find_kind(pairing, wanted, true));
    else if (selection->end_event ? strcasecmp(name, selection->end_event) == 0
                                  : name_split(name, &kind) == EDGE_END && !strcmp(kind, wanted))
        set_edge(type, name, EDGE_END, find_kind(pairing, wanted, true));
    pairing->saw_start_event |= type->edge == EDGE_START;
    pairing->saw_end_event |= type->edge == EDGE_END;
    return type->edge != EDGE_NONE;
}

static void classify(struct row_type *type, struct pairing *pairing, const char *name)
{
    const char *kind;
    enum edge edge = name_split(name, &kind);
    if (edge == EDGE_START)
        strings_add_once(&pairing->trace->events, name);
    if (layer_row_classify(type, name) ||
        (pairing->selection->start_event && classify_named(type, pairing, name)))
        return;
    if (edge != EDGE_NONE)
        set_edge(type, name, edge, find_kind(pairing, kind, names_kind(pairing->selection, kind)));
}

static bool is_event_name(const char *name, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (!isalnum((unsigned char)name[i]) && name[i] != '_')
            return false;
    }
    return length && length <= LONGEST_NAME && isalpha((unsigned char)name[0]);
}

struct row_type *pairing_type(struct pairing *pairing, const char *name, size_t length)
{
    uint64_t hash = hash_bytes(0, name, length);
    uint32_t known = map_get(&pairing->types_by_name, hash);
    if (known != MAP_NONE)
        return pairing->types.items[known];
    if (!is_event_name(name, length))
        return NULL;
    if (pairing->types.len == MOST_NAMES) {
        pairing_refuse(pairing, "more than %d different event names; check that this is a trace",
                       MOST_NAMES);
        return NULL;
    }

    struct row_type *type = xcalloc(1, sizeof(*type) + length + sizeof(",,"));
    sprintf(type->between_commas, ",%.*s,", (int)length, name);
    type->length = length;
    classify(type, pairing, lower_case(name, length));
    *map_slot(&pairing->types_by_name, hash) = (uint32_t)pairing->types.len;
    return *array_push(&pairing->types, type);
}

/* Which kinds are the default, and which turn out to be containers, is known only at the end. */
struct damage selection_apply(struct pairing *pairing)
{
    const struct trace_selection *selection = pairing->selection;
    struct trace *trace = pairing->trace;
    bool has_render_passes = false, names_draws = false;
    int best = KIND_NEVER_DEFAULT;
    array_each (kind, &pairing->kinds) {
        const struct trace_kind *shown = array_push(&trace->kinds, (*kind)->shown);
        has_render_passes |= kind_answers_to(shown->name, "render_pass");
        names_draws |= (*kind)->named && kind_answers_to(shown->name, "draw");
        if (shown->role <= ROLE_WORK && kind_default_rank(shown->name) < best)
            best = kind_default_rank(shown->name);
    }

    struct damage damage = {0};
    array_each (shown, &trace->kinds) {
        struct kind *kind = pairing->kinds.items[shown - trace->kinds.items];
        /* Draws are the passes of a driver that has no render passes, such as Iris. Elsewhere, a
         * draw outside any pass only shows that the rows of its pass were lost or turned off. */
        if (has_render_passes && kind_answers_to(shown->name, "draw"))
            shown->role = ROLE_PART;
        bool is_pass = !names_events(selection) && shown->role <= ROLE_WORK;
        shown->is_event = (kind->named && (!selection->start_event || pairing->saw_start_event)) ||
                          (is_pass && kind_default_rank(shown->name) == best);
        kind->kept =
            shown->is_event || (is_pass && selection->every_pass) ||
            (selection->with_parents && names_draws && kind_answers_to(shown->name, "render_pass"));
        if (kind->kept)
            damage_add(&damage, kind->damage);
    }

    size_t kept = 0;
    trace->unmeasured = 0;
    array_each (span, &trace->spans) {
        if (span->kind == UNWANTED_KIND || !pairing->kinds.items[span->kind]->kept)
            continue;
        trace->unmeasured += span->state == SPAN_UNMEASURED;
        trace->spans.items[kept++] = *span;
    }
    trace->spans.len = kept;
    return damage;
}
