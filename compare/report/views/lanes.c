#include "compare/report/views/lanes.h"

#include <string.h>

#include "compare/trace/names.h"

/* Both bound the work for one slice. Viewers also limit the depth that they show. */
enum { MOST_DEPTH = 64, MOST_LANES_TRIED = 256 };

enum slice_role slice_role_of(const char *kind)
{
    enum kind_role role = kind_role_of(kind);
    /* The layer times these two outside passes only. A driver's own copies may be part of one. */
    if (role == ROLE_PASS || strcmp(kind, "transfer") == 0 || strcmp(kind, "accel_build") == 0)
        return SLICE_WORK;
    return role == ROLE_LABEL || role == ROLE_CONTAINER ? SLICE_GROUP : SLICE_STAGE;
}

int slice_compare(const struct slice *a, const struct slice *b)
{
    if (a->start_ns != b->start_ns)
        return ORDER(a->start_ns, b->start_ns);
    return a->end_ns != b->end_ns ? ORDER(b->end_ns, a->end_ns) : ORDER(a->position, b->position);
}

static bool fits(const slice_stack *open, const struct slice *slice)
{
    /* With a coarse clock, an empty span often shares its time with the start of the next. */
    if (open->len == 0 || slice->start_ns == slice->end_ns)
        return true;
    if (open->len == MOST_DEPTH || (*array_last(open))->end_ns < slice->end_ns)
        return false;
    array_each (outer, open) {
        if ((slice->role == SLICE_WORK && (*outer)->role == SLICE_WORK) ||
            (slice->role == SLICE_STAGE && (*outer)->kind == slice->kind))
            return false;
    }
    return true;
}

/* The true parent is the one whose start row came last before the slice's own. Next best is an
 * empty lane, unless the holder is a group, whose rows may be written once it has ended. */
static int64_t kinship(const slice_stack *open, const struct slice *slice)
{
    if (open->len == 0)
        return 0;
    const struct slice *outer = *array_last(open);
    if (outer->position < slice->position)
        return 2 + (int64_t)outer->position;
    return outer->role == SLICE_GROUP || slice->start_ns == slice->end_ns ? 1 : -1;
}

static void close_until(slice_stack *open, uint64_t now_ns)
{
    for (; open->len && (*array_last(open))->end_ns <= now_ns; open->len--) {
        struct slice *closed = *array_last(open);
        closed->touches |= closed->end_ns == now_ns && closed->start_ns < now_ns;
    }
}

static void push(slice_stack *open, struct slice *slice)
{
    const struct slice *outer = open->len ? *array_last(open) : NULL;
    slice->depth = (uint8_t)open->len;
    slice->touches = outer && (slice->start_ns == slice->end_ns ? outer->start_ns == slice->start_ns
                                                                : outer->end_ns == slice->end_ns);
    array_add(open, slice);
}

void lanes_place(struct lanes *lanes, struct slice *slice)
{
    size_t best = lanes->len;
    int64_t best_kinship = -1;
    for (size_t i = lanes->len > MOST_LANES_TRIED ? lanes->len - MOST_LANES_TRIED : 0;
         i < lanes->len; i++) {
        slice_stack *open = &lanes->items[i];
        close_until(open, slice->start_ns);
        if (fits(open, slice) && kinship(open, slice) > best_kinship) {
            best = i;
            best_kinship = kinship(open, slice);
        }
    }
    if (best == lanes->len)
        array_add(lanes, (slice_stack){0});
    slice->lane = (uint32_t)best;
    push(&lanes->items[best], slice);
}

void lanes_finish(struct lanes *lanes)
{
    array_each (open, lanes)
        array_finish(open);
    array_finish(lanes);
}
