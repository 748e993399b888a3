/* The last step: each side's passes are put in order and aligned with the other side's. */
#include "compare/match/align.h"
#include "compare/match/slots.h"
#include "compare/match/tracks.h"

/* What is known of a slot beyond its shape. */
struct listing {
    uint32_t next; /* the slot that follows it */
    bool listed;
    bool timed;
    uint64_t group, key;
    unsigned naming_parts;
    uint32_t track;
};

struct finder {
    struct patterns patterns;
    struct slots slots;
    struct listing *listings; /* beside slots, and then one that heads the list */
};

/* A pass that is new in a frame goes after the one before it. If a frame begins with new passes,
 * they go before its first known one, or else at the end, where a new scene belongs. */
static void list_slots(struct finder *finder)
{
    uint32_t head = (uint32_t)finder->slots.len, last = head;
    uint32_t *before = map_none_array(head + 1);
    struct listing *listings = finder->listings;
    listings[head].next = MAP_NONE;
    array_each (pattern, &finder->patterns) {
        const uint32_t *slots = pattern->groups, *end = slots + pattern->first->len, *known = slots;
        while (known < end && (*known == MAP_NONE || !listings[*known].listed))
            known++;
        uint32_t previous = known < end ? before[*known] : last;
        for (const uint32_t *slot = slots; slot < end; slot++) {
            if (*slot == MAP_NONE)
                continue;
            if (!listings[*slot].listed) {
                uint32_t next = listings[previous].next;
                listings[*slot] =
                    (struct listing){next, true,
                                     .group = known < end ? listings[*known].group
                                                          : tracks_group_of(pattern->first)};
                listings[previous].next = *slot;
                before[*slot] = previous;
                *(next == MAP_NONE ? &last : &before[next]) = *slot;
            }
            listings[*slot].timed |=
                frame_span(pattern->first, (uint32_t)(slot - slots))->state == SPAN_TIMED;
            previous = *slot;
        }
    }
    free(before);
}

/* One side's passes on one device. */
struct side_passes {
    ARRAY(uint32_t) slots;
    struct sequence sequence;
};

/* A name survives an edit of the shaders, so they count only where no name tells passes apart. */
static void give_keys(struct finder *finder, const struct side_passes *side, uint32_t lane)
{
    struct map uses = {0}, ranks = {0};
    const struct shape *shapes = side->sequence.shapes;
    for (uint32_t i = 0; i < side->slots.len; i++)
        ++*map_slot(&uses, shape_key(&shapes[i], BY_NAME | BY_FORM));
    for (uint32_t i = 0; i < side->slots.len; i++) {
        uint64_t key = shape_key(&shapes[i], BY_NAME | BY_FORM);
        if (map_get(&uses, key) || !shape_has(&shapes[i], BY_NAME))
            key = shape_key(&shapes[i], BY_NAME | BY_FORM | BY_CODE);
        finder->listings[side->slots.items[i]].key =
            hash_number(key + lane, ++*map_slot(&ranks, key));
    }
    map_finish(&uses);
    map_finish(&ranks);
}

static void find_namesakes(struct finder *finder, const struct side_passes *side)
{
    enum { NAMED = BY_NAME | BY_TARGET, SHAPED = NAMED | BY_FORM, CODED = SHAPED | BY_CODE };
    struct map named = {0}, shaped = {0}, coded = {0};
    const struct shape *shapes = side->sequence.shapes;
    for (uint32_t i = 0; i < side->slots.len; i++) {
        ++*map_slot(&named,
                    shape_key(&shapes[i], shape_has(&shapes[i], BY_NAME) ? BY_NAME : NAMED));
        if (++*map_slot(&coded, shape_key(&shapes[i], CODED)) == 0)
            ++*map_slot(&shaped, shape_key(&shapes[i], SHAPED));
    }
    for (uint32_t i = 0; i < side->slots.len; i++) {
        uint64_t name = shape_key(&shapes[i], shape_has(&shapes[i], BY_NAME) ? BY_NAME : NAMED);
        finder->listings[side->slots.items[i]].naming_parts =
            (map_get(&named, name) ? BY_FORM | BY_TARGET : 0) |
            (map_get(&shaped, shape_key(&shapes[i], SHAPED)) ? BY_CODE : 0);
    }
    map_finish(&named);
    map_finish(&shaped);
    map_finish(&coded);
}

static void describe_side(struct finder *finder, struct side_passes *side, uint32_t lane)
{
    sequence_init(&side->sequence, (uint32_t)side->slots.len);
    for (uint32_t i = 0; i < side->slots.len; i++) {
        side->sequence.shapes[i] = finder->slots.items[side->slots.items[i]].shape;
        side->sequence.timed[i] = finder->listings[side->slots.items[i]].timed;
    }
    give_keys(finder, side, lane);
    find_namesakes(finder, side);
}

static void join_track(struct finder *finder, struct tracks *tracks, uint32_t slot, uint32_t track)
{
    struct listing *listing = &finder->listings[slot];
    if (track == MAP_NONE) {
        track = tracks_add(tracks, listing->group);
        tracks->list.items[track].key = listing->key;
    }
    listing->track = track;
    tracks->list.items[track].naming_parts |= listing->naming_parts;
    tracks->list.items[track].varying_parts |= finder->slots.items[slot].varying_parts;
}

static void align_lane(struct finder *finder, struct tracks *tracks,
                       struct side_passes sides[SIDES], uint32_t lane)
{
    const struct side_passes *a = &sides[SIDE_A], *b = &sides[SIDE_B];
    for (int side = 0; side < SIDES; side++)
        describe_side(finder, &sides[side], lane);
    struct alignment alignment;
    alignment_init(&alignment, &a->sequence, &b->sequence);
    tracks->aligned |= !alignment.by_index;

    array_each (slot, &a->slots)
        join_track(finder, tracks, *slot, MAP_NONE);
    for (uint32_t j = 0; j < b->slots.len; j++) {
        uint32_t i = alignment.partner[j];
        uint32_t track = i == MAP_NONE ? MAP_NONE : finder->listings[a->slots.items[i]].track;
        join_track(finder, tracks, b->slots.items[j], track);
        if (track != MAP_NONE)
            tracks->list.items[track].guessed = alignment.guessed[j];
    }
    alignment_finish(&alignment);
    for (int side = 0; side < SIDES; side++) {
        sequence_finish(&sides[side].sequence);
        array_finish(&sides[side].slots);
    }
}

static void align_sides(struct finder *finder, struct tracks *tracks)
{
    ARRAY(struct side_passes) sides = {0}; /* A's and B's of each lane */
    array_reserve(&sides, SIDES);
    for (uint32_t number = finder->listings[finder->slots.len].next; number != MAP_NONE;
         number = finder->listings[number].next) {
        const struct slot *slot = &finder->slots.items[number];
        while (sides.len < (slot->lane + 1) * (size_t)SIDES)
            array_add(&sides, (struct side_passes){0});
        array_add(&sides.items[slot->lane * SIDES + slot->side].slots, number);
    }
    for (uint32_t lane = 0; lane < sides.len / SIDES; lane++)
        align_lane(finder, tracks, &sides.items[(size_t)lane * SIDES], lane);
    array_finish(&sides);
}

static int commonest_first(const void *left, const void *right)
{
    const struct pattern *a = left, *b = right;
    int order = ORDER(pattern_is_sound(b), pattern_is_sound(a));
    order = order ? order : ORDER(b->frames, a->frames);
    return order ? order : ORDER(a->first, b->first);
}

static void hand_over(struct finder *finder, struct tracks *tracks, struct frames *frames)
{
    array_each (frame, &frames->list)
        frame->tracks = finder->patterns.items[frame->pattern].groups;
    array_sort(&finder->patterns, commonest_first);
    array_each (pattern, &finder->patterns) {
        for (uint32_t i = 0; i < pattern->first->len; i++) {
            if (pattern->groups[i] == MAP_NONE)
                continue;
            pattern->groups[i] = finder->listings[pattern->groups[i]].track;
            tracks_offer(tracks, pattern->groups[i], pattern->first, i);
        }
        array_add(&tracks->assignments, pattern->groups);
        pattern->groups = NULL;
    }
}

void tracks_assign_passes(struct tracks *tracks, struct frames *frames, enum frame_model model)
{
    struct finder finder;
    struct looks looks;
    patterns_init(&finder.patterns, frames);
    looks_init(&looks, &finder.patterns, frames);
    slots_init(&finder.slots, &looks, &finder.patterns, frames, model);
    array_finish(&looks);

    finder.listings = xcalloc(finder.slots.len + 1, sizeof(*finder.listings));
    list_slots(&finder);
    align_sides(&finder, tracks);
    hand_over(&finder, tracks, frames);
    free(finder.listings);
    array_finish(&finder.slots);
    patterns_finish(&finder.patterns);
}
