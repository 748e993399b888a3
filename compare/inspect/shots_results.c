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
    uint64_t extent[] = {output->x,      output->y,      output->width,
                         output->height, output->offset, output->size};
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

/* Goes back from the end of each frame. It also marks each write whose resource is later read, or
 * is changed by work that the other side lacks, since a fusion may change what that holds. */
static leftover_list find_leftovers(struct shots *shots, enum side side, const struct map *reshaped)
{
    ARRAY(struct write) writes = {0};
    for (uint32_t i = 0; i < shots->len; i++) {
        const struct inspected_output *output = shots->items[i].outputs[side][0];
        if (output && output->resource && !inspected_output_is_by(output, UTC_BY_PRESENT))
            array_add(&writes, (struct write){i, output});
    }
    array_sort(&writes, latest_first);
    leftover_list leftovers = {0};
    struct map covered = {0}, unwritten = {0}, changed_alone = {0};
    array_each (write, &writes) {
        struct shot *shot = &shots->items[write->shot];
        const struct inspected_output *output = write->output;
        const char *reason = output->checksum ? "" : output->file.reason;
        uint64_t part = part_key(hash_name(shot->moment, output->resource), output);
        bool at_end = inspected_output_is_by(output, UTC_BY_FRAME_END);
        if (!shot->pairing && map_get(reshaped, shot->moment) != MAP_NONE &&
            (output->read || map_get(&changed_alone, part) != MAP_NONE ||
             (shot->pass == MAP_NONE && output->span != MAP_NONE)))
            shot->pairing = PAIRED_ON_THE_WAY;
        if (!shot->pairing && only_prepares(shot, output))
            shot->pairing = PAIRED_ON_THE_WAY;
        if (shot_is_one_sided(shot))
            *map_slot(&changed_alone, part) = 0;
        if (!strcmp(reason, REASON_READ_ONLY))
            continue;

        uint32_t waiting = at_end ? MAP_NONE : map_get(&unwritten, part);
        if (waiting != MAP_NONE && leftovers.items[waiting].writer == MAP_NONE) {
            leftovers.items[waiting].writer = write->shot;
            leftovers.items[waiting].is_result =
                !output->read && strcmp(reason, REASON_NOT_STORED) != 0;
        }
        if (map_get(&covered, part) != MAP_NONE || ++*map_slot(&covered, extent_key(part, output)))
            continue;
        if (output->whole)
            *map_slot(&covered, part) = 0;
        if (at_end)
            *map_slot(&unwritten, part) = (uint32_t)leftovers.len;
        if (output->checksum || !reason_is_harmless(reason))
            array_add(&leftovers, (struct leftover){
                                      write->shot, at_end ? MAP_NONE : write->shot, output,
                                      .is_result = at_end ? output->maybe_written : !output->read});
    }
    map_finish(&covered);
    map_finish(&unwritten);
    map_finish(&changed_alone);
    array_finish(&writes);
    return leftovers;
}

/* How two leftovers are known to be the same thing, from the surest way on. The last three only
 * pair a result with a result. */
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
    array_add(shots, result);
}

/* Several with one clue pair in order, from the end of the frame. */
static void pair_by(struct shots *shots, const leftover_list lists[SIDES], enum clue clue,
                    const bool results[SIDES])
{
    struct map ranks[SIDES] = {{0}}, in_a = {0};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        array_each (own, &lists[side]) {
            uint64_t key =
                own->paired || own->is_result != results[side] ? 0 : clue_key(shots, own, clue);
            if (!key)
                continue;
            uint32_t *place = map_slot(&in_a, hash_number(key, ++*map_slot(&ranks[side], key)));
            if (side == SIDE_A)
                *place = (uint32_t)(own - lists[side].items);
            else if (*place != MAP_NONE)
                add_result(shots, (struct leftover *const[]){&lists[SIDE_A].items[*place], own});
        }
        map_finish(&ranks[side]);
    }
    map_finish(&in_a);
}

/* A result that B no longer leaves is lost. Not so depth and stencil, which nobody is shown, or
 * what was only cleared. One that only B leaves takes nothing away. */
static bool is_lost(const struct shots *shots, const struct leftover *leftover)
{
    return leftover->is_result && !leftover->paired && leftover->output->aspect == ASPECT_COLOR &&
           leftover->writer != MAP_NONE && !shots->items[leftover->writer].only_cleared;
}

void shots_add_results(struct shots *shots)
{
    struct map reshaped = {0}; /* the frames in which the sides do different work */
    array_each (shot, shots) {
        if (shot_is_one_sided(shot))
            *map_slot(&reshaped, shot->moment) = 0;
    }
    leftover_list lists[SIDES] = {find_leftovers(shots, SIDE_A, &reshaped),
                                  find_leftovers(shots, SIDE_B, &reshaped)};
    for (enum clue clue = 0; clue < CLUES; clue++)
        pair_by(shots, lists, clue, (const bool[]){true, true});
    /* The other side may read it afterwards, or keep it from an earlier frame. */
    for (enum clue clue = 0; clue <= SAME_RESOURCE; clue++) {
        pair_by(shots, lists, clue, (const bool[]){true, false});
        pair_by(shots, lists, clue, (const bool[]){false, true});
    }
    array_each (leftover, &lists[SIDE_A]) {
        if (is_lost(shots, leftover))
            add_result(shots, (struct leftover *const[]){leftover, NULL});
    }
    array_finish(&lists[SIDE_A]);
    array_finish(&lists[SIDE_B]);
    map_finish(&reshaped);
}
