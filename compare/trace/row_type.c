/* Decides, once for each event name, what its rows are for. */
#include <ctype.h>
#include <string.h>

#include "common/vocabulary.h"
#include "compare/trace/pairing.h"

static char *lower_case(const char *text, size_t length)
{
    char *lower = xstrndup(text, length);
    for (char *c = lower; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return lower;
}

static bool names_kind(const struct trace_selection *selection, const char *kind)
{
    for (size_t i = 0; selection->kinds && i < selection->kinds->len; i++) {
        if (kind_answers_to(kind, selection->kinds->items[i]))
            return true;
    }
    return false;
}

static uint16_t kind_number(struct pairing *pairing, const char *kind, bool named)
{
    const struct trace_selection *selection = pairing->selection;
    struct trace *trace = pairing->trace;
    size_t i = 0;
    while (i < trace->kinds.len && (strcmp(trace->kinds.items[i].name, kind) != 0 ||
                                    pairing->kinds.items[i].named != named))
        i++;
    if (i == trace->kinds.len) {
        bool by_default = !selection->start_event && !(selection->kinds && selection->kinds->len);
        bool may_be_parent = selection->with_parents && kind_answers_to(kind, "render_pass");
        enum kind_role role = kind_role_of(kind);
        array_add(&trace->kinds,
                  (struct trace_kind){xstrdup(kind), xasprintf("start_%s", kind), .role = role});
        array_add(&pairing->kinds, (struct kind_state){.named = named,
                                                       .known = kind_family(kind) != NULL,
                                                       .kept = named || may_be_parent ||
                                                               (by_default && role <= ROLE_WORK)});
    }
    return (uint16_t)i;
}

static void set_edge(struct row_type *type, struct pairing *pairing, const char *name,
                     enum edge edge, const char *kind, bool named)
{
    type->role = edge == EDGE_START ? ROW_START : ROW_END;
    type->kind = kind_number(pairing, kind, named);
    struct trace_kind *entry = &pairing->trace->kinds.items[type->kind];
    bool is_detail =
        entry->role == ROLE_WORK || entry->role == ROLE_PART || entry->role == ROLE_WAIT;
    type->skipped_from = is_detail && !named ? WITHIN_PASS : WITHIN_NEVER;
    if (edge == EDGE_START) {
        free(entry->start_event);
        entry->start_event = xstrdup(name);
    }
}

/* Under --event-start, the named rows pair up whatever their names say. */
static void classify_named(struct row_type *type, struct pairing *pairing, const char *name)
{
    const struct trace_selection *selection = pairing->selection;
    char *start = lower_case(selection->start_event, strlen(selection->start_event));
    const char *wanted, *kind;
    name_split(start, &wanted);

    if (strcmp(name, start) == 0)
        set_edge(type, pairing, name, EDGE_START, wanted, true);
    else if (selection->end_event ? strcasecmp(name, selection->end_event) == 0
                                  : name_split(name, &kind) == EDGE_END && !strcmp(kind, wanted))
        set_edge(type, pairing, name, EDGE_END, wanted, true);
    pairing->saw_start_event |= type->role == ROW_START;
    pairing->saw_end_event |= type->role == ROW_END;
    free(start);
}

void row_type_classify(struct row_type *type, struct pairing *pairing)
{
    static const struct {
        const char *name;
        enum row_role role;
    } singles[] = {{UTC_ROW_DEVICE, ROW_DEVICE},
                   {UTC_ROW_UNMEASURED, ROW_UNMEASURED},
                   {UTC_ROW_TURN, ROW_TURN},
                   {UTC_ROW_BATCH, ROW_BATCH},
                   {"swapchain", ROW_SWAPCHAIN}};
    char *name = lower_case(type->name, type->length);
    const char *kind;
    enum edge edge = name_split(name, &kind);
    if (edge == EDGE_START)
        strings_add_once(&pairing->trace->events, name);

    for (size_t i = 0; i < COUNT_OF(singles); i++) {
        if (strcmp(name, singles[i].name) == 0) {
            type->role = singles[i].role;
            type->skipped_from = WITHIN_NEVER;
        }
    }
    if (strncmp(name, UTC_INSPECT_ROW_PREFIX, strlen(UTC_INSPECT_ROW_PREFIX)) == 0)
        type->role = ROW_INSPECTED;
    if (type->role == ROW_IGNORED && pairing->selection->start_event)
        classify_named(type, pairing, name);
    if (type->role == ROW_IGNORED && edge != EDGE_NONE)
        set_edge(type, pairing, name, edge, kind, names_kind(pairing->selection, kind));
    free(name);
}

bool row_type_unmeasured_kind(struct pairing *pairing, const char *kind, uint16_t *number)
{
    char *start = xasprintf("start_%s", kind);
    const struct row_type *type = pairing_type(pairing, start, strlen(start));
    free(start);
    if (!type || type->role != ROW_START)
        return false;
    *number = type->kind;
    return true;
}
