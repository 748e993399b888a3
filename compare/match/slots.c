#include "compare/match/slots.h"

#include <math.h>
#include <string.h>

#include "common/map.h"

/* A count holds if it does in this share of the frames, so that an odd frame cannot undo it. */
#define NEARLY_ALL 0.9
/* With more sizes than this, a kernel's size is data and not identity. */
enum { MOST_SIZES = 8 };
/* Scenes are kept apart when the sides' shares of frames in one differ by this much. */
#define OTHER_MIX 0.1

/* How many spans of a group the frames of one side have, among those that have any. */
struct counts {
    uint32_t usual;
    double lead;                     /* of that over all others, while they are being counted */
    double frames, usually, fitting; /* those with the usual count, and with a multiple of it */
};

struct group {
    uint32_t look;
    struct counts counts[SIDES];
    uint32_t divisor, most;  /* of its counts on both sides */
    uint32_t in_frame, rank; /* in the pattern at hand: its spans, and those passed so far */
    uint32_t parts;          /* that it would be split into */
    bool splits;
    uint32_t first_slot[SIDES]; /* plus 1; 0 until it has any */
};

struct grouper {
    const struct looks *looks;
    struct patterns *patterns;
    ARRAY(struct group) groups;
    double frames[SIDES];
    bool frameless;
};

static uint32_t greatest_divisor(uint32_t a, uint32_t b)
{
    while (b) {
        uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static void count_spans(struct grouper *grouper, const struct pattern *pattern)
{
    struct group *groups = grouper->groups.items;
    for (uint32_t i = 0; i < pattern->first->len; i++)
        groups[pattern->groups[i]].in_frame = groups[pattern->groups[i]].rank = 0;
    for (uint32_t i = 0; i < pattern->first->len; i++)
        groups[pattern->groups[i]].in_frame++;
}

/* Boyer and Moore's vote finds the count of a majority, if there is one. */
static void vote(struct group *group, const struct pattern *pattern)
{
    struct counts *counts = &group->counts[pattern->first->side];
    counts->lead += group->in_frame == counts->usual ? pattern->frames : -(double)pattern->frames;
    if (counts->lead <= 0) {
        counts->usual = group->in_frame;
        counts->lead = -counts->lead;
    }
    group->divisor = greatest_divisor(group->divisor, group->in_frame);
    group->most = group->in_frame > group->most ? group->in_frame : group->most;
}

static void check_vote(struct group *group, const struct pattern *pattern)
{
    struct counts *counts = &group->counts[pattern->first->side];
    counts->frames += pattern->frames;
    counts->usually += group->in_frame == counts->usual ? pattern->frames : 0;
    counts->fitting += group->in_frame % counts->usual == 0 ? pattern->frames : 0;
}

static void count_groups(struct grouper *grouper)
{
    static void (*const rounds[])(struct group *, const struct pattern *) = {vote, check_vote};
    array_each (group, &grouper->groups)
        *group = (struct group){.look = group->look};
    for (size_t round = 0; round < COUNT_OF(rounds); round++) {
        array_each (pattern, grouper->patterns) {
            if (pattern->first->holed)
                continue;
            count_spans(grouper, pattern);
            for (uint32_t i = 0; i < pattern->first->len; i++) {
                struct group *group = &grouper->groups.items[pattern->groups[i]];
                if (!group->rank++)
                    rounds[round](group, pattern);
            }
        }
    }
}

/* With no frames to count in, spans that something names are repetitions of the same work. */
static bool is_repetition(const struct grouper *grouper, const struct group *group)
{
    const struct shape *shape = &grouper->looks->items[group->look].shape;
    return grouper->frameless && shape_has(shape, BY_NAME | BY_CODE);
}

static bool is_regular(const struct grouper *grouper, const struct group *group)
{
    const struct counts *a = &group->counts[SIDE_A], *b = &group->counts[SIDE_B];
    return a->usually >= NEARLY_ALL * a->frames && b->usually >= NEARLY_ALL * b->frames &&
           !is_repetition(grouper, group);
}

static bool is_in_every_frame(const struct grouper *grouper, const struct group *group)
{
    return group->counts[SIDE_A].usually >= NEARLY_ALL * grouper->frames[SIDE_A] &&
           group->counts[SIDE_B].usually >= NEARLY_ALL * grouper->frames[SIDE_B];
}

/* ---- Splitting groups ---- */

enum split {
    SPLIT_BY_SIZE,  /* a kernel's group counts, or a render pass's target */
    SPLIT_BY_PLACE, /* the last pass before it that every frame has */
    SPLIT_BY_SCENE, /* its work, in stretches of equal frames */
};

static void keys_by_place(struct grouper *grouper, const struct pattern *pattern, uint64_t *keys)
{
    /* Twice round, since work that comes early in one frame may be late from the one before. */
    struct map latest = {0}; /* by queue */
    for (int round = 0; round < 2; round++) {
        count_spans(grouper, pattern);
        for (uint32_t i = 0; i < pattern->first->len; i++) {
            struct group *group = &grouper->groups.items[pattern->groups[i]];
            uint32_t *landmark =
                map_slot(&latest, grouper->looks->items[group->look].shape.parts[PART_QUEUE]);
            keys[i] = *landmark;
            if (is_in_every_frame(grouper, group))
                *landmark = (uint32_t)hash_number(pattern->groups[i], group->rank++);
        }
    }
    map_finish(&latest);
}

static uint64_t *split_keys(struct grouper *grouper, const struct pattern *pattern,
                            enum split split)
{
    const struct frame *frame = pattern->first;
    uint64_t *keys = xcalloc(frame->len, sizeof(*keys));
    if (split == SPLIT_BY_PLACE)
        keys_by_place(grouper, pattern, keys);
    for (uint32_t i = 0; split != SPLIT_BY_PLACE && i < frame->len; i++) {
        const char *kind = frame->run_trace->trace->kinds.items[frame_span(frame, i)->kind].name;
        struct shape shape = frame_shape(frame, i);
        bool by_target = split == SPLIT_BY_SIZE && strcmp(kind, "render_pass") == 0;
        keys[i] = shape.parts[by_target ? PART_TARGET : PART_WORK];
    }
    return keys;
}

/* A group that the spans of another would move to. */
struct part {
    uint32_t of;
    double steady_frames[SIDES];
};

/* Pooled, a pass's time would depend on how long each side dwelt on each scene. */
static bool changes_the_mix(const struct group *group, const struct part *part)
{
    double shares[SIDES];
    for (int side = 0; side < SIDES; side++)
        shares[side] =
            part->steady_frames[side] / (group->counts[side].frames * group->counts[side].usual);
    return shares[SIDE_A] > 0 && shares[SIDE_B] > 0 &&
           fabs(shares[SIDE_A] - shares[SIDE_B]) > OTHER_MIX;
}

static bool may_split(const struct grouper *grouper, const struct group *group, enum split split)
{
    return split == SPLIT_BY_SCENE || (group->most > 1 && !is_regular(grouper, group));
}

/* Every span of a group that may be split moves to a part, and moves back unless the split stands.
 */
static void split_groups(struct grouper *grouper, enum split split)
{
    uint32_t old_len = (uint32_t)grouper->groups.len;
    bool any = false;
    array_each (group, &grouper->groups)
        any |= may_split(grouper, group, split);
    if (!any)
        return;

    ARRAY(struct part) parts = {0};
    array_reserve(&parts, old_len);
    struct map known = {0};
    array_each (pattern, grouper->patterns) {
        uint64_t *keys = split_keys(grouper, pattern, split);
        for (uint32_t i = 0; i < pattern->first->len; i++) {
            struct group *group = &grouper->groups.items[pattern->groups[i]];
            if (!may_split(grouper, group, split) || group->parts > MOST_SIZES + group->most)
                continue;
            uint32_t *part = map_slot(&known, hash_number(keys[i], pattern->groups[i]));
            if (*part == MAP_NONE) {
                *part = (uint32_t)parts.len;
                array_add(&parts, (struct part){.of = pattern->groups[i]});
                group->parts++;
            }
            parts.items[*part].steady_frames[pattern->first->side] +=
                pattern->steady ? pattern->frames : 0;
            pattern->groups[i] = old_len + *part;
        }
        free(keys);
    }

    array_each (part, &parts) {
        struct group *group = &grouper->groups.items[part->of];
        bool few = group->parts <= (split == SPLIT_BY_PLACE ? group->most : MOST_SIZES);
        group->splits |= few && (split != SPLIT_BY_SCENE || changes_the_mix(group, part));
        uint32_t look = group->look;
        array_add(&grouper->groups, (struct group){.look = look});
    }
    array_each (pattern, grouper->patterns) {
        for (uint32_t *group = pattern->groups; group < pattern->groups + pattern->first->len;
             group++) {
            if (*group >= old_len &&
                !grouper->groups.items[parts.items[*group - old_len].of].splits)
                *group = parts.items[*group - old_len].of;
        }
    }
    array_finish(&parts);
    map_finish(&known);
    count_groups(grouper);
}

/* ---- Slots ---- */

static uint32_t count_slots(const struct grouper *grouper, const struct group *group,
                            enum side side)
{
    const struct counts *own = &group->counts[side], *other = &group->counts[!side];
    if (is_repetition(grouper, group) || !own->usual)
        return 1;
    bool multiples = own->fitting >= NEARLY_ALL * own->frames &&
                     other->fitting >= NEARLY_ALL * other->frames &&
                     (!other->usual || other->usual == own->usual);
    return is_regular(grouper, group) || multiples ? own->usual : group->divisor;
}

static void describe_slot(struct slot *slot, const struct look *look, const struct frame *frame,
                          uint32_t i)
{
    struct shape shape = frame_shape(frame, i);
    if (!slot->shape.kind) {
        *slot = (struct slot){frame->side, frame->lane, look->shape,
                              look->changes_shaders ? BY_CODE : 0};
        slot->shape.parts[PART_WORK] = shape.parts[PART_WORK];
        slot->shape.parts[PART_TARGET] = shape.parts[PART_TARGET];
    }
    static const enum shape_part may_vary[] = {PART_WORK, PART_TARGET};
    for (size_t k = 0; k < COUNT_OF(may_vary); k++) {
        if (shape.parts[may_vary[k]] != slot->shape.parts[may_vary[k]]) {
            slot->varying_parts |= 1u << may_vary[k];
            slot->shape.parts[may_vary[k]] = 0;
        }
    }
}

static void fill_slots(struct slots *slots, struct grouper *grouper, struct pattern *pattern)
{
    const struct frame *frame = pattern->first;
    count_spans(grouper, pattern);
    for (uint32_t i = 0; i < frame->len; i++) {
        struct group *group = &grouper->groups.items[pattern->groups[i]];
        uint32_t count = count_slots(grouper, group, frame->side);
        bool damaged = frame_span(frame, i)->state == SPAN_DAMAGED;
        pattern->groups[i] = MAP_NONE;
        if (group->in_frame % count)
            continue;
        if (!group->first_slot[frame->side]) {
            group->first_slot[frame->side] = (uint32_t)slots->len + 1;
            for (uint32_t k = 0; k < count; k++)
                array_add(slots, (struct slot){.side = frame->side});
        }
        uint32_t slot = group->first_slot[frame->side] - 1 + group->rank++ % count;
        if (damaged)
            continue;
        pattern->groups[i] = slot;
        describe_slot(&slots->items[slot], &grouper->looks->items[group->look], frame, i);
    }
}

void slots_init(struct slots *slots, const struct looks *looks, struct patterns *patterns,
                const struct frames *frames, enum frame_model model)
{
    struct grouper grouper = {looks, patterns,
                              .frameless = frames->frameless && model == FRAMES_REPLAY};
    array_reserve(&grouper.groups, looks->len);
    for (uint32_t look = 0; look < looks->len; look++)
        array_add(&grouper.groups, (struct group){.look = look});
    array_each (frame, &frames->list)
        grouper.frames[frame->side] += frame->lane == frames->main_lane;
    count_groups(&grouper);
    split_groups(&grouper, SPLIT_BY_SIZE);
    if (!grouper.frameless)
        split_groups(&grouper, SPLIT_BY_PLACE);
    if (model == FRAMES_LIVE)
        split_groups(&grouper, SPLIT_BY_SCENE);

    *slots = (struct slots){0};
    array_each (pattern, patterns)
        fill_slots(slots, &grouper, pattern);
    array_finish(&grouper.groups);
}
