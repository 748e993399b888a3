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

/* One side's passes on one device. */
struct side_passes {
    ARRAY(const struct slot *) slots;
    struct sequence shapes;
};

/* How many of a side's passes have each of these in common, counted from MAP_NONE. */
struct namesakes {
    struct map outlines, names, ranks;
    struct map codes, forms; /* the second counts each of the first once */
};

enum { OUTLINE = BY_NAME | BY_FORM, FORM = OUTLINE | BY_TARGET };

static uint64_t name_key(const struct shape *shape)
{
    return shape_key(shape, shape_has(shape, BY_NAME) ? BY_NAME : BY_TARGET);
}

/* A new array of rows for a side's passes, with their keys and what their names need. A name
 * survives an edit of the shaders, so they count only where no name tells passes apart. */
static struct event *name_passes(const struct side_passes *side, uint32_t lane)
{
    struct namesakes all = {0};
    array_each (shape, &side->shapes) {
        ++*map_slot(&all.outlines, shape_key(shape, OUTLINE));
        ++*map_slot(&all.names, name_key(shape));
        if (++*map_slot(&all.codes, shape_key(shape, FORM | BY_CODE)) == 0)
            ++*map_slot(&all.forms, shape_key(shape, FORM));
    }
    struct event *rows = xcalloc(side->slots.len, sizeof(*rows));
    for (size_t i = 0; i < side->slots.len; i++) {
        const struct shape *shape = &side->shapes.items[i];
        bool named =
            shape_has(shape, BY_NAME) && !map_get(&all.outlines, shape_key(shape, OUTLINE));
        uint64_t key = shape_key(shape, named ? OUTLINE : OUTLINE | BY_CODE);
        rows[i].key = hash_number(key + lane, ++*map_slot(&all.ranks, key));
        rows[i].naming_parts = (map_get(&all.names, name_key(shape)) ? BY_FORM | BY_TARGET : 0) |
                               (map_get(&all.forms, shape_key(shape, FORM)) ? BY_CODE : 0);
        rows[i].varying_parts = side->slots.items[i]->varying_parts;
        rows[i].scene = side->slots.items[i]->scene;
    }
    struct map *maps[] = {&all.outlines, &all.names, &all.ranks, &all.codes, &all.forms};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_finish(maps[i]);
    return rows;
}

/* Adds the rows of one device, and empties its sides. places gets each slot's row. Returns whether
 * the passes pair by their index. */
static bool align_lane(struct events *passes, struct side_passes sides[SIDES], uint32_t lane,
                       const struct slot *slots, uint32_t *places)
{
    struct alignment alignment;
    alignment_init(&alignment, &sides[SIDE_A].shapes, &sides[SIDE_B].shapes);
    uint32_t first = (uint32_t)passes->len;
    for (enum side side = SIDE_A; side < SIDES; side++) {
        struct event *rows = name_passes(&sides[side], lane);
        for (size_t i = 0; i < sides[side].slots.len; i++) {
            uint32_t *place = &places[sides[side].slots.items[i] - slots];
            if (side == SIDE_A || alignment.partner[i] == MAP_NONE) {
                *place = (uint32_t)passes->len;
                array_add(passes, rows[i]);
                continue;
            }
            struct event *pass = &passes->items[ *place = first + alignment.partner[i]];
            pass->naming_parts |= rows[i].naming_parts;
            pass->varying_parts |= rows[i].varying_parts;
            pass->guessed = alignment.guessed[i];
        }
        free(rows);
        array_finish(&sides[side].slots);
        array_finish(&sides[side].shapes);
    }
    alignment_finish(&alignment);
    return alignment.by_index;
}

bool passes_find(struct events *passes, struct patterns *patterns, const struct frames *frames,
                 enum frame_model model)
{
    look_list looks = looks_find(patterns, frames);
    slot_list slots = slots_find(&looks, patterns, frames, model);
    struct slot_order order = TAILQ_HEAD_INITIALIZER(order);
    array_each (pattern, patterns) {
        if (pattern->frames)
            list_pattern(&order, slots.items, pattern);
    }

    ARRAY(struct side_passes) sides = {0}; /* A's and B's of each lane */
    array_reserve(&sides, SIDES);
    for (const struct slot *slot = TAILQ_FIRST(&order); slot; slot = TAILQ_NEXT(slot, link)) {
        while (sides.len < (slot->first->lane + 1) * (size_t)SIDES)
            array_add(&sides, (struct side_passes){0});
        struct side_passes *side = &sides.items[slot->first->lane * SIDES + slot->first->side];
        array_add(&side->slots, slot);
        array_add(&side->shapes, slot->shape);
    }
    uint32_t *places = map_none_array(slots.len);
    bool by_index = true;
    for (uint32_t lane = 0; lane < sides.len / SIDES; lane++)
        by_index &=
            align_lane(passes, &sides.items[(size_t)lane * SIDES], lane, slots.items, places);
    patterns_renumber(patterns, places);

    free(places);
    array_finish(&sides);
    array_finish(&slots);
    array_finish(&looks);
    return by_index;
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
        alignment->guessed[in_b[j]] = found.guessed[j];
    }
    alignment_finish(&found);
    array_finish(&lists[0]);
    array_finish(&lists[1]);
    free(in_a);
}
