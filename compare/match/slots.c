/* Look-alikes become each side's passes. Where a frame always has three spans of one look, or a
 * multiple of three, the first, second and third are different passes: the look has three slots.
 * Where their number varies, they are told apart as far as they can be, and pooled. */
#include <math.h>
#include <string.h>

#include "compare/match/passes.h"

/* A count holds if it does in this share of the frames, so that an odd frame cannot undo it. */
#define NEARLY_ALL 0.9
/* With more sizes than this, a kernel's size is data and not identity. */
enum { MOST_SIZES = 8 };

/* How many spans of a group the frames of one side have, among those that have any. */
struct counts {
    uint32_t usual;
    double lead;                     /* of that over all others, while they are being counted */
    double frames, usually, fitting; /* those with the usual count, and with a multiple of it */
};

struct group {
    const struct look *look;
    struct counts counts[SIDES];
    uint32_t divisor, most;  /* of its counts on both sides */
    uint32_t in_frame, rank; /* in the pattern at hand: its spans, and those passed so far */
    uint32_t parts;          /* that it would be split into */
    bool splits;
    uint32_t first_slot[SIDES]; /* plus 1; 0 until it has any */
};

struct grouper {
    struct patterns *patterns;
    ARRAY(struct group) groups;
    double frames[SIDES];
    bool frameless;
};

static uint32_t greatest_divisor(uint32_t a, uint32_t b)
{
    return b ? greatest_divisor(b, a % b) : a;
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
            if (!pattern->frames || pattern->first->source->holed)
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
    return grouper->frameless && shape_has(&group->look->shape, BY_NAME | BY_CODE);
}

static bool is_regular(const struct grouper *grouper, const struct group *group)
{
    const struct counts *a = &group->counts[SIDE_A], *b = &group->counts[SIDE_B];
    return a->usually >= NEARLY_ALL * a->frames && b->usually >= NEARLY_ALL * b->frames &&
           !is_repetition(grouper, group);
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
            uint32_t *landmark = map_slot(&latest, group->look->shape.parts[PART_QUEUE]);
            keys[i] = (uint64_t)pattern->groups[i] << 32 | *landmark;
            if (group->counts[SIDE_A].usually >= NEARLY_ALL * grouper->frames[SIDE_A] &&
                group->counts[SIDE_B].usually >= NEARLY_ALL * grouper->frames[SIDE_B])
                *landmark = (uint32_t)hash_number(pattern->groups[i], group->rank++);
        }
    }
    map_finish(&latest);
}

/* A new array: for each span, the key of the part of its group that it would move to. */
static uint64_t *split_keys(struct grouper *grouper, const struct pattern *pattern,
                            enum split split)
{
    const struct frame *frame = pattern->first;
    uint64_t *keys = xcalloc(frame->len, sizeof(*keys));
    if (split == SPLIT_BY_PLACE)
        keys_by_place(grouper, pattern, keys);
    for (uint32_t i = 0; split != SPLIT_BY_PLACE && i < frame->len; i++) {
        bool by_target =
            split == SPLIT_BY_SIZE && strcmp(frame_kind(frame, i)->name, "render_pass") == 0;
        keys[i] =
            hash_number(frame_key(frame, i, by_target ? BY_TARGET : BY_WORK), pattern->groups[i]);
    }
    return keys;
}

struct part {
    struct group *of;
    double steady_frames[SIDES]; /* in patterns whose frames mostly come one after another */
};

/* Pooled, a pass's time would depend on how long each side dwelt on each scene. */
static bool changes_the_mix(const struct part *part)
{
    const struct counts *a = &part->of->counts[SIDE_A], *b = &part->of->counts[SIDE_B];
    double in_a = part->steady_frames[SIDE_A] / (a->frames * a->usual);
    double in_b = part->steady_frames[SIDE_B] / (b->frames * b->usual);
    return in_a > 0 && in_b > 0 && fabs(in_a - in_b) > OTHER_MIX;
}

static bool may_split(const struct grouper *grouper, const struct group *group, enum split split)
{
    return split == SPLIT_BY_SCENE || (group->most > 1 && !is_regular(grouper, group));
}

/* Marks the groups that fall into a few parts. Returns whether there are any. */
static bool choose_splits(struct grouper *grouper, enum split split)
{
    ARRAY(struct part) parts = {0};
    struct map known = {0};
    array_reserve(&parts, 1);
    array_each (pattern, grouper->patterns) {
        uint64_t *keys = NULL;
        for (uint32_t i = 0; pattern->frames && i < pattern->first->len; i++) {
            struct group *group = &grouper->groups.items[pattern->groups[i]];
            if (!may_split(grouper, group, split) || group->parts > MOST_SIZES + group->most)
                continue;
            keys = keys ? keys : split_keys(grouper, pattern, split);
            uint32_t *part = map_slot(&known, keys[i]);
            if (*part == MAP_NONE) {
                *part = (uint32_t)parts.len;
                array_add(&parts, (struct part){.of = group});
                group->parts++;
            }
            if (3 * pattern->repeats >= 2 * pattern->frames)
                parts.items[*part].steady_frames[pattern->first->side] += pattern->frames;
        }
        free(keys);
    }
    bool any = false;
    array_each (part, &parts) {
        bool few = part->of->parts <= (split == SPLIT_BY_PLACE ? part->of->most : MOST_SIZES);
        any |= part->of->splits |= few && (split != SPLIT_BY_SCENE || changes_the_mix(part));
    }
    array_finish(&parts);
    map_finish(&known);
    return any;
}

static void split_groups(struct grouper *grouper, enum split split)
{
    if (!choose_splits(grouper, split))
        return;
    struct map known = {0};
    array_each (pattern, grouper->patterns) {
        uint64_t *keys = split_keys(grouper, pattern, split);
        for (uint32_t i = 0; i < pattern->first->len; i++) {
            struct group group = grouper->groups.items[pattern->groups[i]];
            uint32_t *part = group.splits ? map_slot(&known, keys[i]) : &pattern->groups[i];
            if (*part == MAP_NONE) {
                *part = (uint32_t)grouper->groups.len;
                array_add(&grouper->groups, (struct group){.look = group.look});
            }
            pattern->groups[i] = *part;
        }
        free(keys);
    }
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
    static const enum shape_part may_vary[] = {PART_WORK, PART_TARGET};
    struct shape shape = frame_shape(frame, i);
    bool is_new = !slot->first;
    if (is_new)
        *slot =
            (struct slot){frame, look->shape, .varying_parts = look->changes_shaders ? BY_CODE : 0};
    slot->shape.partial = shape.partial && (is_new || slot->shape.partial);
    for (const enum shape_part *part = may_vary; part < may_vary + COUNT_OF(may_vary); part++) {
        if (!is_new && shape.parts[*part] != slot->shape.parts[*part])
            slot->varying_parts |= 1u << *part;
        slot->shape.parts[*part] = slot->varying_parts >> *part & 1 ? 0 : shape.parts[*part];
    }
}

static void fill_slots(slot_list *slots, struct grouper *grouper, struct pattern *pattern)
{
    const struct frame *frame = pattern->first;
    count_spans(grouper, pattern);
    for (uint32_t i = 0; i < frame->len; i++) {
        struct group *group = &grouper->groups.items[pattern->groups[i]];
        uint32_t count = count_slots(grouper, group, frame->side);
        uint32_t *first = &group->first_slot[frame->side];
        pattern->groups[i] = MAP_NONE;
        if (group->in_frame % count || (!*first && !pattern->frames))
            continue;
        if (!*first) {
            *first = (uint32_t)slots->len + 1;
            for (uint32_t k = 0; k < count; k++)
                array_add(slots, (struct slot){0});
        }
        uint32_t slot = *first - 1 + group->rank++ % count;
        if (frame_span(frame, i)->state == SPAN_DAMAGED)
            continue;
        pattern->groups[i] = slot;
        if (pattern->frames)
            describe_slot(&slots->items[slot], group->look, frame, i);
    }
}

slot_list slots_find(const look_list *looks, struct patterns *patterns, const struct frames *frames,
                     enum frame_model model)
{
    struct grouper grouper = {patterns, .frameless = frames->frameless && model == FRAMES_REPLAY};
    array_reserve(&grouper.groups, looks->len);
    array_each (look, looks)
        array_add(&grouper.groups, (struct group){.look = look});
    array_each (frame, &frames->list)
        grouper.frames[frame->side] += !frame->omitted && frame->lane == frames->main_lane;
    count_groups(&grouper);
    split_groups(&grouper, SPLIT_BY_SIZE);
    if (!grouper.frameless)
        split_groups(&grouper, SPLIT_BY_PLACE);
    if (model == FRAMES_LIVE)
        split_groups(&grouper, SPLIT_BY_SCENE);

    slot_list slots = {0};
    array_reserve(&slots, grouper.groups.len);
    array_each (pattern, patterns)
        fill_slots(&slots, &grouper, pattern);
    array_finish(&grouper.groups);
    return slots;
}
