/* Each side's passes are put in order, named, and aligned with the other side's. */
#include "compare/match/passes.h"

TAILQ_HEAD(slot_order, slot);

/* A pass that is new in a frame goes after the one before it. If a frame begins with new passes,
 * they go before its first known one, or else at the end, where a new scene belongs. */
static void list_pattern(struct slot_order *order, struct slot *slots,
                         const struct pattern *pattern)
{
    const struct frame *frame = pattern->first;
    struct slot *known = NULL, *previous = NULL;
    for (uint32_t i = 0; i < frame->len && !known; i++) {
        if (pattern->groups[i] != MAP_NONE && slots[pattern->groups[i]].scene)
            known = &slots[pattern->groups[i]];
    }
    for (uint32_t i = 0; i < frame->len; i++) {
        if (pattern->groups[i] == MAP_NONE)
            continue;
        struct slot *slot = &slots[pattern->groups[i]];
        if (!slot->scene) {
            slot->scene =
                known ? known->scene : ((uint64_t)frame->lane << 32 | frame->position) + 1;
            if (previous)
                TAILQ_INSERT_AFTER(order, previous, slot, link);
            else if (known)
                TAILQ_INSERT_BEFORE(known, slot, link);
            else
                TAILQ_INSERT_TAIL(order, slot, link);
        }
        previous = slot;
    }
}

enum { OUTLINE = BY_NAME | BY_FORM, FORM = OUTLINE | BY_TARGET };

/* What passes of one side can have in common. */
enum likeness { SAME_OUTLINE, SAME_NAME, SAME_FORM, SAME_CODE, SAME_KEY };

/* How many others have that in common with the pass, or MAP_NONE before it is counted itself. */
static uint32_t *others(struct map *counts, enum likeness likeness, const struct shape *shape,
                        unsigned parts)
{
    return map_slot(counts, hash_number(likeness, shape_key(shape, parts)));
}

/* Gives a side's passes their keys, and says what their names need. A name survives an edit of the
 * shaders, so they count only where no name tells passes apart. */
static void name_passes(struct events *passes, enum side side)
{
    struct map counts = {0};
    array_each (pass, passes) {
        const struct shape *shape = &pass->sides[side].shape;
        if (!pass->sides[side].present)
            continue;
        ++*others(&counts, SAME_OUTLINE, shape, OUTLINE);
        ++*others(&counts, SAME_NAME, shape, shape_has(shape, BY_NAME) ? BY_NAME : BY_TARGET);
        if (++*others(&counts, SAME_CODE, shape, FORM | BY_CODE) == 0)
            ++*others(&counts, SAME_FORM, shape, FORM);
    }
    array_each (pass, passes) {
        const struct shape *shape = &pass->sides[side].shape;
        if (!pass->sides[side].present)
            continue;
        bool named = shape_has(shape, BY_NAME);
        unsigned parts =
            named && !*others(&counts, SAME_OUTLINE, shape, OUTLINE) ? OUTLINE : OUTLINE | BY_CODE;
        pass->key =
            hash_number(shape_key(shape, parts), ++*others(&counts, SAME_KEY, shape, parts));
        if (*others(&counts, SAME_NAME, shape, named ? BY_NAME : BY_TARGET))
            pass->naming_parts |= BY_FORM | BY_TARGET;
        if (*others(&counts, SAME_FORM, shape, FORM))
            pass->naming_parts |= BY_CODE;
    }
    map_finish(&counts);
}

/* Adds a row of one side for each slot. Its kind includes its device, so that devices never mix. */
static void list_slots(struct events *passes, struct patterns *patterns, slot_list *slots)
{
    struct slot_order order = TAILQ_HEAD_INITIALIZER(order);
    array_each (pattern, patterns) {
        if (pattern->frames)
            list_pattern(&order, slots->items, pattern);
    }
    uint32_t *places = map_none_array(slots->len);
    for (struct slot *slot = TAILQ_FIRST(&order); slot; slot = TAILQ_NEXT(slot, link)) {
        places[slot - slots->items] = (uint32_t)passes->len;
        slot->shape.kind += slot->first->lane;
        struct event *pass = array_push(
            passes, (struct event){.varying_parts = slot->varying_parts, .scene = slot->scene});
        pass->sides[slot->first->side] = (struct event_side){true, .shape = slot->shape};
    }
    patterns_renumber(patterns, places);
    free(places);
}

bool passes_find(struct events *passes, struct patterns *patterns, const struct frames *frames,
                 enum frame_model model)
{
    look_list looks = looks_find(patterns, frames);
    slot_list slots = slots_find(&looks, patterns, frames, model);
    list_slots(passes, patterns, &slots);
    array_finish(&slots);
    array_finish(&looks);
    name_passes(passes, SIDE_A);
    name_passes(passes, SIDE_B);

    /* The spans of a pass of B move to the row of its partner, which leaves their own unused. */
    struct alignment alignment;
    passes_align(&alignment, passes, SIDE_A, passes, SIDE_B);
    for (uint32_t i = 0; i < passes->len; i++) {
        alignment.partner[i] = alignment.partner[i] == MAP_NONE ? i : alignment.partner[i];
        struct event *own = &passes->items[i], *row = &passes->items[alignment.partner[i]];
        row->naming_parts |= own->naming_parts;
        row->varying_parts |= own->varying_parts;
        row->guessed |= alignment.guessed[i];
        own->sides[SIDE_A] = own->sides[SIDE_B] = (struct event_side){0};
    }
    patterns_renumber(patterns, alignment.partner);
    alignment_finish(&alignment);
    return alignment.by_index;
}

/* After a hole the indices hold only if the frame is as long as a whole one. */
void passes_find_by_index(struct events *passes, struct patterns *patterns)
{
    struct map known = {0}, lengths = {0};
    array_each (pattern, patterns) {
        if (!pattern->first->source->holed)
            *map_slot(&lengths, hash_number(pattern->first->lane, pattern->first->len)) = 0;
    }
    array_each (pattern, patterns) {
        const struct frame *frame = pattern->first;
        bool holds = map_get(&lengths, hash_number(frame->lane, frame->len)) != MAP_NONE;
        for (uint32_t i = 0; holds && i < frame->len; i++) {
            uint32_t *place = map_slot(&known, frame_index_key(frame, i));
            if (*place == MAP_NONE) {
                *place = (uint32_t)passes->len;
                array_add(passes,
                          (struct event){.key = frame_index_key(frame, i), .scene = frame->lane});
            }
            pattern->groups[i] = *place;
        }
    }
    map_finish(&known);
    map_finish(&lengths);
}

/* Returns the parts that some pass has. places gets each item's place among the passes. */
static unsigned list_side(struct sequence *shapes, uint32_t *places, const struct events *passes,
                          enum side side)
{
    unsigned parts = 0;
    for (uint32_t i = 0; i < passes->len; i++) {
        if (passes->items[i].sides[side].present) {
            places[shapes->len] = i;
            parts |= shape_parts(array_push(shapes, passes->items[i].sides[side].shape));
        }
    }
    return parts;
}

void passes_align(struct alignment *alignment, const struct events *a, enum side side_a,
                  const struct events *b, enum side side_b)
{
    struct sequence lists[2] = {0};
    uint32_t *in_a = map_none_array(a->len + b->len), *in_b = in_a + a->len;
    unsigned shared = list_side(&lists[0], in_a, a, side_a) & list_side(&lists[1], in_b, b, side_b);
    for (int which = 0; which < 2; which++) {
        array_each (shape, &lists[which])
            shape_keep(shape, shared);
    }
    struct alignment found;
    alignment_init(&found, &lists[0], &lists[1]);
    *alignment =
        (struct alignment){map_none_array(b->len), xcalloc(b->len, sizeof(bool)), found.by_index};
    for (uint32_t j = 0; j < lists[1].len; j++) {
        alignment->partner[in_b[j]] =
            found.partner[j] == MAP_NONE ? MAP_NONE : in_a[found.partner[j]];
        alignment->guessed[in_b[j]] = found.partner[j] != MAP_NONE && found.guessed[j];
    }
    alignment_finish(&found);
    array_finish(&lists[0]);
    array_finish(&lists[1]);
    free(in_a);
}
