/* Decides, once for each event name, whether the selection wants its rows. */
#include <ctype.h>
#include <string.h>

#include "common/vocabulary.h"
#include "compare/trace/names.h"
#include "compare/trace/pairing.h"

static char *lower_case(const char *text, size_t length)
{
    char *lower = xstrndup(text, length);
    for (char *c = lower; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return lower;
}

/* A pipe is read once, so the best default so far is kept until a better one turns up. */
static void replace_default(struct pairing *pairing, int rank)
{
    pairing->default_rank = rank;
    array_each (type, &pairing->types) {
        if ((*type)->role == ROLE_START || (*type)->role == ROLE_END)
            (*type)->role = ROLE_IGNORED;
    }
    pairing_forget_kinds(pairing);
}

static bool wants_kind(struct pairing *pairing, const char *kind)
{
    const struct strings *wanted = pairing->selection->kinds;
    if (wanted && wanted->len) {
        array_each (name, wanted) {
            if (kind_answers_to(kind, *name))
                return true;
        }
        return false;
    }
    int rank = kind_default_rank(kind);
    if (rank < pairing->default_rank)
        replace_default(pairing, rank);
    return rank == pairing->default_rank && rank != KIND_NEVER_DEFAULT;
}

static uint16_t kind_number(struct pairing *pairing, const char *kind, const char *start_event)
{
    struct trace *trace = pairing->trace;
    size_t i = 0;
    while (i < trace->kinds.len && strcmp(trace->kinds.items[i].name, kind) != 0)
        i++;
    if (i == trace->kinds.len) {
        array_add(&trace->kinds, (struct trace_kind){xstrdup(kind), xasprintf("start_%s", kind)});
        array_add(&pairing->kinds,
                  (struct kind_state){.crosses_frames = kind_may_cross_frames(kind)});
    }
    if (start_event) {
        free(trace->kinds.items[i].start_event);
        trace->kinds.items[i].start_event = xstrdup(start_event);
    }
    return (uint16_t)i;
}

/* Under --event-start, the named rows pair up whatever their names say. */
static void classify_named(struct row_type *type, struct pairing *pairing, const char *name)
{
    const struct trace_selection *selection = pairing->selection;
    char *start = lower_case(selection->start_event, strlen(selection->start_event));
    const char *wanted, *kind;
    name_split(start, &wanted);

    if (strcmp(name, start) == 0)
        type->role = ROLE_START;
    else if (selection->end_event ? strcasecmp(name, selection->end_event) == 0
                                  : name_split(name, &kind) == EDGE_END && !strcmp(kind, wanted))
        type->role = ROLE_END;

    if (type->role != ROLE_IGNORED)
        type->kind = kind_number(pairing, wanted, start);
    pairing->saw_start_event |= type->role == ROLE_START;
    pairing->saw_end_event |= type->role == ROLE_END;
    free(start);
}

void row_type_classify(struct row_type *type, struct pairing *pairing)
{
    char *name = lower_case(type->name, type->length);
    const char *kind;
    enum edge edge = name_split(name, &kind);
    if (edge == EDGE_START)
        strings_add_once(&pairing->trace->events, name);

    if (strcmp(name, UTC_ROW_DEVICE) == 0) {
        type->role = ROLE_DEVICE;
    } else if (strcmp(name, UTC_ROW_UNMEASURED) == 0) {
        type->role = ROLE_UNMEASURED;
    } else if (pairing->selection->start_event) {
        classify_named(type, pairing, name);
    } else if (edge != EDGE_NONE && wants_kind(pairing, kind)) {
        type->role = edge == EDGE_START ? ROLE_START : ROLE_END;
        type->kind = kind_number(pairing, kind, edge == EDGE_START ? name : NULL);
    }
    if (type->role == ROLE_IGNORED && strcmp(name, "start_cmd_buffer") == 0)
        type->role = ROLE_ENGINE;
    free(name);
}

bool row_type_unmeasured_kind(struct pairing *pairing, const char *kind, uint16_t *number)
{
    char *start = xasprintf("start_%s", kind);
    const struct row_type *type = pairing_type(pairing, start, strlen(start));
    free(start);
    if (!type || type->role != ROLE_START)
        return false;
    *number = type->kind;
    return true;
}
