/* What a frame leaves behind, paired resource by resource and whichever work wrote it. A result is
 * something that the frame wrote and then did not read. The rest is scratch. */
#include <string.h>

#include "compare/inspect/reasons.h"
#include "compare/inspect/shots.h"

/* One side's last word on a part of a resource. */
struct leftover {
    uint32_t shot, writer; /* places among the shots; the writer is MAP_NONE if it is not known */
    const struct inspected_output *output;
    bool is_result, paired;
};
typedef ARRAY(struct leftover) leftover_list;

struct write {
    uint32_t shot;
    const struct inspected_output *output;
};

static uint64_t part_key(uint64_t seed, const struct inspected_output *output)
{
    seed = hash_number(seed, (uint64_t)output->kind << 32 | output->aspect);
    return hash_number(seed, (uint64_t)output->level << 32 | output->slice);
}

static uint64_t extent_key(uint64_t seed, const struct inspected_output *output)
{
    uint64_t extent[] = {output->x, output->y, output->width, output->height, output->size};
    return hash_bytes(seed, extent, sizeof(extent));
}

static int latest_first(const void *left, const void *right)
{
    return ORDER(((const struct write *)right)->output, ((const struct write *)left)->output);
}

/* A clear, or a copy into an image that nothing reads, matters only if it is left behind. A copy
 * into a buffer may be read by the CPU at any time. */
static bool only_prepares(const struct shot *shot, const struct inspected_output *output)
{
    bool by_shaders = inspected_output_is_by(output, UTC_BY_PASS) ||
                      inspected_output_is_by(output, UTC_BY_DISPATCH);
    return !by_shaders && (shot->only_cleared || (output->kind == OUTPUT_PICTURE && !output->read));
}

/* Sets of frames, by their moments. */
struct frame_traits {
    struct map reshaped; /* the sides do different work in it */
    struct map packed; /* some buffer holds scratch beside other things, and every write was seen */
};

static struct frame_traits find_traits(const struct shots *shots)
{
    struct frame_traits traits = {0};
    array_each (shot, shots) {
        const struct inspected_output *output = shot_any_output(shot);
        if (shot_is_one_sided(shot))
            *map_slot(&traits.reshaped, shot->moment) = 0;
        if (output->kind == OUTPUT_BUFFER &&
            (!output->checksum || (output->read && !output->whole))) {
            uint32_t *packed = map_slot(&traits.packed, shot->moment);
            *packed = *packed && output->checksum;
        }
    }
    return traits;
}

typedef ARRAY(struct write) write_list;

static write_list list_backwards(const struct shots *shots, enum side side,
                                 const struct frame_traits *traits)
{
    write_list writes = {0};
    for (uint32_t i = 0; i < shots->len; i++) {
        const struct inspected_output *output = shots->items[i].outputs[side][0];
        if (!output || !output->resource || inspected_output_is_by(output, UTC_BY_PRESENT))
            continue;
        /* All of such a buffer would differ in its scratch, so its ranges stand for it. */
        bool by_ranges = inspected_output_is_by(output, UTC_BY_FRAME_END) &&
                         output->kind == OUTPUT_BUFFER && output->earlier != MAP_NONE &&
                         !output->maybe_written &&
                         map_get(&traits->packed, shots->items[i].moment) == true;
        if (!by_ranges)
            array_add(&writes, (struct write){i, output});
    }
    array_sort(&writes, latest_first);
    return writes;
}

static uint64_t part_in_frame(const struct shots *shots, const struct write *write)
{
    return part_key(hash_name(shots->items[write->shot].moment, write->output->resource),
                    write->output);
}

/* Where the sides do different work, a fusion may have changed what a write holds: if it is read
 * later, or is changed later by work that the other side lacks, or belongs to no known pass. */
static void mark_steps(struct shots *shots, const write_list *writes,
                       const struct frame_traits *traits)
{
    struct map changed_alone = {0};
    array_each (write, writes) {
        struct shot *shot = &shots->items[write->shot];
        const struct inspected_output *output = write->output;
        uint64_t part = part_in_frame(shots, write);
        bool may_be_fused = output->read || map_get(&changed_alone, part) != MAP_NONE ||
                            (shot->pass == MAP_NONE && output->span != MAP_NONE);
        if (!shot->pairing &&
            (only_prepares(shot, output) ||
             (may_be_fused && map_get(&traits->reshaped, shot->moment) != MAP_NONE)))
            shot->pairing = PAIRED_ON_THE_WAY;
        if (shot_is_one_sided(shot))
            *map_slot(&changed_alone, part) = 0;
    }
    map_finish(&changed_alone);
}

/* The writes that no later one covers. */
static leftover_list find_leftovers(const struct shots *shots, const write_list *writes)
{
    leftover_list leftovers = {0};
    struct map covered = {0}, at_ends = {0};
    array_each (write, writes) {
        const struct inspected_output *output = write->output;
        const char *reason = output->checksum ? "" : output->file.reason;
        uint64_t part = part_in_frame(shots, write);
        bool at_end = inspected_output_is_by(output, UTC_BY_FRAME_END);
        if (!strcmp(reason, REASON_READ_ONLY))
            continue;
        uint32_t later = at_end ? MAP_NONE : map_get(&at_ends, part);
        if (later < leftovers.len && leftovers.items[later].writer == MAP_NONE) {
            leftovers.items[later].writer = write->shot;
            leftovers.items[later].is_result =
                !output->read && strcmp(reason, REASON_NOT_STORED) != 0;
        }
        if (map_get(&covered, part) != MAP_NONE ||
            ++*map_slot(&covered, extent_key(part + output->offset, output)))
            continue;
        if (output->whole)
            *map_slot(&covered, part) = 0;
        if (!output->checksum && reason_is_harmless(reason))
            continue;
        if (at_end)
            *map_slot(&at_ends, part) = (uint32_t)leftovers.len;
        array_add(&leftovers,
                  (struct leftover){write->shot, at_end ? MAP_NONE : write->shot, output,
                                    .is_result = at_end ? output->maybe_written : !output->read});
    }
    map_finish(&covered);
    map_finish(&at_ends);
    return leftovers;
}

/* How two leftovers are known to be the same thing, from the surest way on. */
enum clue {
    SAME_NAME,
    SAME_CONTENTS,
    SAME_WRITER,
    SAME_RESOURCE,
    SAME_KIND,
    SAME_SIZE,
    SAME_PASS,
    CLUES
};

/* 0 if it has no such clue. */
static uint64_t clue_key(const struct shots *shots, const struct leftover *leftover, enum clue clue)
{
    const struct inspected_output *output = leftover->output;
    const struct shot *writer =
        leftover->writer == MAP_NONE ? NULL : &shots->items[leftover->writer];
    uint64_t key = part_key(shots->items[leftover->shot].moment, output);
    bool sure = writer && writer->pairing != PAIRED_BY_GUESS;
    switch (clue) {
    case SAME_NAME:
        return output->name ? extent_key(hash_name(key, output->name), output) : 0;
    case SAME_CONTENTS:
        return output->checksum && !(writer && writer->only_cleared && !leftover->is_result)
                   ? hash_name(key, output->checksum)
                   : 0;
    case SAME_WRITER:
        return sure ? extent_key(hash_number(key, leftover->writer), output) : 0;
    case SAME_RESOURCE:
        return extent_key(hash_name(key, output->resource), output);
    case SAME_KIND:
        return extent_key(hash_name(key, output->like), output);
    case SAME_SIZE:
        return extent_key(key, output);
    default:
        return sure && writer->pass != MAP_NONE ? hash_number(key, writer->pass) : 0;
    }
}

enum place { PLACE_SAME, PLACE_IN_DOUBT, PLACE_OTHER };

/* Whether B has the result in another resource than the one that A's program goes on to use. Debug
 * names settle that. Without them it is in doubt if both sides have the same resources. */
static enum place find_place(const struct leftover *a, const struct leftover *b)
{
    const struct inspected_output *of_a = a->output, *of_b = b->output;
    bool same_resource = strcmp(of_a->resource, of_b->resource) == 0;
    bool same_set = of_a->alike && of_a->alike == of_b->alike && of_a->like && of_b->like &&
                    strcmp(of_a->like, of_b->like) == 0;
    if (of_a->name && of_b->name)
        return strcmp(of_a->name, of_b->name) == 0 || (same_resource && same_set) ? PLACE_SAME
                                                                                  : PLACE_OTHER;
    return same_set && !same_resource && a->writer != b->writer ? PLACE_IN_DOUBT : PLACE_SAME;
}

/* Either may be NULL. A result counts against its last writer, unless that has its own verdict. */
static void add_result(struct shots *shots, struct leftover *const sides[SIDES])
{
    struct shot result = {.pass = MAP_NONE, .event = MAP_NONE, .is_result = true, .opaque = true};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        if (!sides[side])
            continue;
        sides[side]->paired = true;
        const struct shot *own = &shots->items[sides[side]->shot];
        memcpy(result.outputs[side], own->outputs[side], sizeof(own->outputs[side]));
        result.moment = own->moment;
        result.order = own->order;
        result.opaque &= own->opaque;
        result.series = part_key(hash_name(1, sides[side]->output->resource), sides[side]->output);
        if (sides[side]->writer == MAP_NONE)
            continue;
        const struct shot *writer = &shots->items[sides[side]->writer];
        bool judged = !shot_is_one_sided(writer) && !writer->pairing &&
                      shot_any_output(writer)->checksum &&
                      (!sides[!side] || sides[!side]->writer == sides[side]->writer);
        if (!judged && writer->pass != MAP_NONE &&
            (result.pass == MAP_NONE || shot_is_one_sided(writer))) {
            result.pass = writer->pass;
            result.event = writer->event;
        }
    }
    if (sides[SIDE_A] && sides[SIDE_B] &&
        find_place(sides[SIDE_A], sides[SIDE_B]) == PLACE_IN_DOUBT)
        result.pairing = PAIRED_ELSEWHERE;
    array_add(shots, result);
}

/* The first three are results; the third is what shaders could reach without a binding. */
enum role {
    ROLE_COMPUTED = 1,
    ROLE_CLEARED = 2,
    ROLE_REACHABLE = 4,
    ROLE_SCRATCH = 8,
    ROLE_KEPT = 16
};
enum { ANY_RESULT = ROLE_COMPUTED | ROLE_CLEARED | ROLE_REACHABLE };

static enum role role_of(const struct shots *shots, const struct leftover *leftover)
{
    if (leftover->writer == MAP_NONE)
        return leftover->is_result ? ROLE_REACHABLE : ROLE_KEPT;
    return !leftover->is_result                          ? ROLE_SCRATCH
           : shots->items[leftover->writer].only_cleared ? ROLE_CLEARED
                                                         : ROLE_COMPUTED;
}

/* Which leftovers of each side may pair, and up to which clue. */
static const struct round {
    unsigned roles[SIDES];
    enum clue last_clue;
} rounds[] = {
    {{ANY_RESULT, ANY_RESULT}, SAME_RESOURCE},
    {{ROLE_COMPUTED | ROLE_REACHABLE, ANY_RESULT}, SAME_PASS},
    /* B may read it afterwards, or keep it from an earlier frame. */
    {{ROLE_COMPUTED | ROLE_REACHABLE, ROLE_SCRATCH | ROLE_KEPT}, SAME_RESOURCE},
    /* B may write over what A keeps. */
    {{ROLE_KEPT, ANY_RESULT}, SAME_RESOURCE},
};

/* Several with one clue pair in order, from the end of the frame. */
static void pair_by(struct shots *shots, const leftover_list lists[SIDES],
                    const struct round *round, enum clue clue)
{
    struct map ranks[SIDES] = {{0}}, in_a = {0};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        array_each (own, &lists[side]) {
            uint64_t key = own->paired || !(round->roles[side] & role_of(shots, own))
                               ? 0
                               : clue_key(shots, own, clue);
            if (!key)
                continue;
            uint32_t *place = map_slot(&in_a, hash_number(key, ++*map_slot(&ranks[side], key)));
            if (side == SIDE_A)
                *place = (uint32_t)(own - lists[side].items);
            else if (*place != MAP_NONE &&
                     find_place(&lists[SIDE_A].items[*place], own) != PLACE_OTHER)
                add_result(shots, (struct leftover *const[]){&lists[SIDE_A].items[*place], own});
        }
        map_finish(&ranks[side]);
    }
    map_finish(&in_a);
}

/* A result that B no longer leaves is lost. Not so depth and stencil, which nobody is shown, or
 * what was only cleared. One that only B leaves takes nothing away, but may be A's in other ranges.
 */
static void add_lost(struct shots *shots, const leftover_list lists[SIDES])
{
    struct map other_ranges = {0};
    array_each (leftover, &lists[SIDE_B]) {
        if (!leftover->paired && role_of(shots, leftover) == ROLE_COMPUTED &&
            leftover->output->kind == OUTPUT_BUFFER)
            *map_slot(&other_ranges, hash_name(shots->items[leftover->shot].moment,
                                               leftover->output->resource)) = 0;
    }
    array_each (leftover, &lists[SIDE_A]) {
        if (leftover->paired || role_of(shots, leftover) != ROLE_COMPUTED ||
            leftover->output->aspect != ASPECT_COLOR)
            continue;
        add_result(shots, (struct leftover *const[]){leftover, NULL});
        if (map_get(&other_ranges,
                    hash_name(array_last(shots)->moment, leftover->output->resource)) != MAP_NONE)
            array_last(shots)->pairing = PAIRED_BY_GUESS;
    }
    map_finish(&other_ranges);
}

void shots_add_results(struct shots *shots)
{
    struct frame_traits traits = find_traits(shots);
    leftover_list lists[SIDES];
    for (enum side side = SIDE_A; side < SIDES; side++) {
        write_list writes = list_backwards(shots, side, &traits);
        mark_steps(shots, &writes, &traits);
        lists[side] = find_leftovers(shots, &writes);
        array_finish(&writes);
    }
    for (const struct round *round = rounds; round < rounds + COUNT_OF(rounds); round++) {
        for (enum clue clue = 0; clue <= round->last_clue; clue++)
            pair_by(shots, lists, round, clue);
    }
    add_lost(shots, lists);
    array_finish(&lists[SIDE_A]);
    array_finish(&lists[SIDE_B]);
    map_finish(&traits.reshaped);
    map_finish(&traits.packed);
}
