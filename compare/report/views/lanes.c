#include "compare/report/views/lanes.h"

#include <string.h>
#include <sys/param.h>

/* Both bound the work for one slice. Viewers also limit the depth that they show. */
enum { MOST_DEPTH = 64, MOST_LANES_TRIED = 256 };

/* The slices that are open in a lane, outermost first. */
typedef ARRAY(struct slice *) slice_stack;

static int compare_places(const struct slice *a, const struct slice *b)
{
    if (a->context != b->context)
        return ORDER(a->context, b->context);
    return a->track != b->track ? ORDER(a->track, b->track) : strverscmp(a->place, b->place);
}

/* Within a place by start, and whatever could hold another first. */
static int compare_slices(const void *left, const void *right)
{
    const struct slice *a = left, *b = right;
    int order = compare_places(a, b);
    order = order ? order : ORDER(a->start_ns, b->start_ns);
    order = order ? order : ORDER(b->end_ns, a->end_ns);
    return order ? order : ORDER(a->position, b->position);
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

void lanes_assign(slice_list *slices)
{
    ARRAY(slice_stack) lanes = {0};
    array_sort(slices, compare_slices);
    array_each (slice, slices) {
        bool begins_place = slice == slices->items || compare_places(slice - 1, slice) != 0;
        slice->first_lane = begins_place ? (uint32_t)lanes.len : slice[-1].first_lane;
        slice->lane = (uint32_t)lanes.len;
        int64_t best = -1;
        for (uint32_t i = slice->lane - MIN(slice->lane - slice->first_lane, MOST_LANES_TRIED);
             i < lanes.len; i++) {
            close_until(&lanes.items[i], slice->start_ns);
            if (fits(&lanes.items[i], slice) && kinship(&lanes.items[i], slice) > best) {
                slice->lane = i;
                best = kinship(&lanes.items[i], slice);
            }
        }
        if (slice->lane == lanes.len)
            array_add(&lanes, (slice_stack){0});
        push(&lanes.items[slice->lane], slice);
    }
    array_each (open, &lanes)
        array_finish(open);
    array_finish(&lanes);
}
