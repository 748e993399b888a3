/* What a frame leaves behind, paired resource by resource and whichever work wrote it. A result is
 * something that the frame wrote and then did not read. The rest is scratch. */
#include <string.h>

#include "compare/inspect/reasons.h"
#include "compare/inspect/shots.h"

/* The first three are results. */
enum role {
    ROLE_COMPUTED = 1,
    ROLE_CLEARED = 2,
    ROLE_REACHABLE = 4, /* shaders could reach it without a binding */
    ROLE_SCRATCH = 8,
    ROLE_KEPT = 16, /* from an earlier frame */
    ANY_RESULT = ROLE_COMPUTED | ROLE_CLEARED | ROLE_REACHABLE
};

/* One side's write to a part of a resource. It is a leftover if no later one covers it. */
struct write {
    struct shot *shot;
    const struct inspected_output *output;
    const struct shot *writer; /* of a leftover; NULL if it is not known */
    enum role role;            /* of a leftover, until it is paired */
};
typedef ARRAY(struct write) write_list;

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

static uint64_t resource_key(const struct write *write)
{
    return hash_name((uintptr_t)write->shot->frame, write->output->resource);
}

static int latest_first(const void *left, const void *right)
{
    return ORDER(((const struct write *)right)->output, ((const struct write *)left)->output);
}

static write_list list_backwards(struct shots *shots, enum side side)
{
    write_list writes = {0};
    array_each (shot, shots) {
        const struct inspected_output *output = shot->runs[side][0];
        if (!output || !output->resource || shot_is_presented(shot))
            continue;
        /* All of such a buffer would differ in its scratch, so its ranges stand for it. */
        bool by_ranges = shot_only_serves_results(shot) && output->kind == OUTPUT_BUFFER &&
                         output->earlier != MAP_NONE && !output->maybe_written &&
                         shot->frame->packed_buffer && !shot->frame->unseen_buffer;
        if (!by_ranges)
            array_add(&writes, (struct write){shot, .output = output});
    }
    array_sort(&writes, latest_first);
    return writes;
}

/* A clear, or a copy into an image that nothing reads, matters only if it is left behind. A copy
 * into a buffer may be read by the CPU at any time. */
static bool only_prepares(const struct shot *shot, const struct inspected_output *output)
{
    bool by_shaders = inspected_output_is_by(output, UTC_BY_PASS) ||
                      inspected_output_is_by(output, UTC_BY_DISPATCH);
    return !by_shaders && (shot->only_cleared || (output->kind == OUTPUT_PICTURE && !output->read));
}

/* Where the sides do different work, a fusion may have changed what a write holds: if it is read
 * later, or is changed later by work that the other side lacks, or belongs to no known pass. */
static void mark_steps(const write_list *writes)
{
    struct map changed_alone = {0};
    array_each (write, writes) {
        struct shot *shot = write->shot;
        const struct inspected_output *output = write->output;
        uint64_t part = part_key(resource_key(write), output);
        bool may_be_fused = output->read || map_get(&changed_alone, part) != MAP_NONE ||
                            (shot->pass == MAP_NONE && output->span != MAP_NONE);
        if (!shot->pairing &&
            (only_prepares(shot, output) || (may_be_fused && shot->frame->reshaped)))
            shot->pairing = PAIRED_ON_THE_WAY;
        if (shot_is_one_sided(shot))
            *map_slot(&changed_alone, part) = 0;
    }
    map_finish(&changed_alone);
}

static void credit(struct write *leftover, const struct shot *writer, bool is_scratch)
{
    leftover->writer = writer;
    leftover->role = is_scratch             ? ROLE_SCRATCH
                     : writer->only_cleared ? ROLE_CLEARED
                                            : ROLE_COMPUTED;
}

/* What was read back at the end of the frame is credited to the last write before it. */
static write_list find_leftovers(const write_list *writes)
{
    write_list leftovers = {0};
    struct map covered = {0}, at_ends = {0};
    array_each (write, writes) {
        const struct inspected_output *output = write->output;
        const char *reason = output->checksum ? "" : output->file.reason;
        uint64_t part = part_key(resource_key(write), output);
        bool at_end = shot_only_serves_results(write->shot);
        if (!strcmp(reason, REASON_READ_ONLY))
            continue;
        uint32_t later = at_end ? MAP_NONE : map_get(&at_ends, part);
        if (later < leftovers.len && !leftovers.items[later].writer)
            credit(&leftovers.items[later], write->shot,
                   output->read || !strcmp(reason, REASON_NOT_STORED));
        if (map_get(&covered, part) != MAP_NONE ||
            ++*map_slot(&covered, extent_key(part + output->offset, output)))
            continue;
        if (output->whole)
            *map_slot(&covered, part) = 0;
        if (!output->checksum && reason_is_harmless(reason))
            continue;
        struct write *leftover = array_push(&leftovers, *write);
        leftover->role = output->maybe_written ? ROLE_REACHABLE : ROLE_KEPT;
        if (at_end)
            *map_slot(&at_ends, part) = (uint32_t)leftovers.len - 1;
        else
            credit(leftover, write->shot, output->read);
    }
    map_finish(&covered);
    map_finish(&at_ends);
    return leftovers;
}

/* How two leftovers are known to be the same thing, from the surest way on. */
enum clue { SAME_NAME, SAME_CONTENTS, SAME_WRITER, SAME_RESOURCE, SAME_KIND, SAME_SIZE, SAME_PASS };

/* 0 if it has no such clue. */
static uint64_t clue_key(const struct write *leftover, enum clue clue)
{
    const struct inspected_output *output = leftover->output;
    const struct shot *writer = leftover->writer;
    uint64_t key = part_key((uintptr_t)leftover->shot->frame, output);
    bool sure = writer && writer->pairing != PAIRED_BY_GUESS;
    bool blank = writer && writer->only_cleared && leftover->role == ROLE_SCRATCH;
    switch (clue) {
    case SAME_NAME:
        return output->name ? extent_key(hash_name(key, output->name), output) : 0;
    case SAME_CONTENTS:
        return output->checksum && !blank ? hash_name(key, output->checksum) : 0;
    case SAME_WRITER:
        return sure ? extent_key(hash_number(key, (uintptr_t)writer), output) : 0;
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
static enum place find_place(const struct write *a, const struct write *b)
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

/* b may be NULL. A result counts against its last writer, unless that has its own verdict. */
static struct shot *add_result(struct shots *results, struct write *a, struct write *b)
{
    struct shot result = {a->shot->aliases,  .frame = a->shot->frame, .pass = MAP_NONE,
                          .event = MAP_NONE, .is_result = true,       .opaque = true};
    for (enum side side = SIDE_A; side < (b ? SIDES : SIDE_B); side++) {
        struct write *own = side == SIDE_A ? a : b;
        const struct shot *writer = own->writer;
        own->role = 0;
        for (uint32_t run = 0; run < INSPECTION_RUNS; run++)
            shot_put(&result, side, run, own->shot->runs[side][run]);
        result.order = own->shot->order;
        result.opaque &= own->shot->opaque;
        result.series = part_key(hash_name(1, own->output->resource), own->output);
        if (!writer || writer->pass == MAP_NONE)
            continue;
        bool judged = !shot_is_one_sided(writer) && !writer->pairing && writer->output->checksum &&
                      (!b || a->writer == b->writer);
        if (!judged && (result.pass == MAP_NONE || shot_is_one_sided(writer))) {
            result.pass = writer->pass;
            result.event = writer->event;
        }
    }
    if (b && find_place(a, b) == PLACE_IN_DOUBT)
        result.pairing = PAIRED_ELSEWHERE;
    return array_push(results, result);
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
static void pair_by(struct shots *results, const write_list lists[SIDES], const struct round *round,
                    enum clue clue)
{
    struct map ranks[SIDES] = {{0}}, in_a = {0};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        array_each (own, &lists[side]) {
            uint64_t key = round->roles[side] & own->role ? clue_key(own, clue) : 0;
            if (!key)
                continue;
            uint32_t *place = map_slot(&in_a, hash_number(key, ++*map_slot(&ranks[side], key)));
            if (side == SIDE_A)
                *place = (uint32_t)(own - lists[side].items);
            else if (*place < lists[SIDE_A].len &&
                     find_place(&lists[SIDE_A].items[*place], own) != PLACE_OTHER)
                add_result(results, &lists[SIDE_A].items[*place], own);
        }
        map_finish(&ranks[side]);
    }
    map_finish(&in_a);
}

/* A result that B no longer leaves is lost. Not so depth and stencil, which nobody is shown, or
 * what was only cleared. One that only B leaves takes nothing away, but may be A's in other ranges.
 */
static void add_lost(struct shots *results, const write_list lists[SIDES])
{
    struct map other_ranges = {0};
    array_each (leftover, &lists[SIDE_B]) {
        if (leftover->role == ROLE_COMPUTED && leftover->output->kind == OUTPUT_BUFFER)
            *map_slot(&other_ranges, resource_key(leftover)) = 0;
    }
    array_each (leftover, &lists[SIDE_A]) {
        if (leftover->role != ROLE_COMPUTED || leftover->output->aspect != ASPECT_COLOR)
            continue;
        bool in_doubt = map_get(&other_ranges, resource_key(leftover)) != MAP_NONE;
        add_result(results, leftover, NULL)->pairing = in_doubt ? PAIRED_BY_GUESS : PAIRED_SURELY;
    }
    map_finish(&other_ranges);
}

void shots_add_results(struct shots *shots)
{
    array_each (shot, shots) {
        const struct inspected_output *output = shot->output;
        bool is_buffer = output->kind == OUTPUT_BUFFER;
        shot->frame->reshaped |= shot_is_one_sided(shot);
        shot->frame->packed_buffer |= is_buffer && output->read && !output->whole;
        shot->frame->unseen_buffer |= is_buffer && !output->checksum;
    }
    write_list lists[SIDES];
    for (enum side side = SIDE_A; side < SIDES; side++) {
        write_list writes = list_backwards(shots, side);
        mark_steps(&writes);
        lists[side] = find_leftovers(&writes);
        array_finish(&writes);
    }
    struct shots results = {0};
    for (const struct round *round = rounds; round < rounds + COUNT_OF(rounds); round++) {
        for (enum clue clue = 0; clue <= round->last_clue; clue++)
            pair_by(&results, lists, round, clue);
    }
    add_lost(&results, lists);
    array_each (result, &results)
        array_add(shots, *result);
    array_finish(&results);
    array_finish(&lists[SIDE_A]);
    array_finish(&lists[SIDE_B]);
}
