/* Further sides of a table: passes of another table are lined up with its own. */
#include "compare/match/variant_sides.h"

#include <string.h>

#include "common/results.h"

/* Returns the parts that some pass has. places gets each item's place among the passes. */
static unsigned list_side(struct sequence *sequence, uint32_t *places, const struct events *passes,
                          enum side side)
{
    unsigned parts = 0;
    sequence_init(sequence, (uint32_t)passes->len);
    sequence->len = 0;
    array_each (pass, passes) {
        if (!pass->sides[side].present)
            continue;
        places[sequence->len] = (uint32_t)(pass - passes->items);
        sequence->timed[sequence->len] = true;
        sequence->shapes[sequence->len++] = pass->sides[side].shape;
        parts |= shape_parts(&pass->sides[side].shape);
    }
    return parts;
}

void passes_align(struct alignment *alignment, const struct events *a, enum side side_a,
                  const struct events *b, enum side side_b)
{
    struct sequence lists[2];
    uint32_t *in_a = map_none_array(a->len), *in_b = map_none_array(b->len);
    unsigned shared = list_side(&lists[0], in_a, a, side_a) & list_side(&lists[1], in_b, b, side_b);
    for (int which = 0; which < 2; which++) {
        for (uint32_t i = 0; i < lists[which].len; i++)
            shape_keep(&lists[which].shapes[i], shared);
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
    sequence_finish(&lists[0]);
    sequence_finish(&lists[1]);
    free(in_a);
    free(in_b);
}

static uint32_t runs_with_samples(const struct samples *samples)
{
    uint32_t count = 0;
    for (uint32_t run = 0; run < samples->runs; run++)
        count += samples_run_len(samples, run) > 0;
    return count;
}

/* The stamps around passes disturb the program, so runs without them are the better measure of the
 * whole. A few of them are only a check, and must not stand in for many ordinary runs. */
static void prefer_bare(struct matching *matching, const struct matching *bare)
{
    for (int side = 0; side < SIDES; side++) {
        if (2 * runs_with_samples(&bare->frames[side].gpu_time) <
            runs_with_samples(&matching->frames[side].gpu_time))
            return;
    }
    matching->from_bare = true;
    matching->unshared.percent = bare->unshared.percent;
    matching->warmup_cost = bare->warmup_cost;
    for (int side = 0; side < SIDES; side++) {
        struct frame_samples *frames = &matching->frames[side];
        frames->stamped_gpu_time = frames->gpu_time;
        samples_finish(&frames->frame_time);
        frames->gpu_time = samples_copy(&bare->frames[side].gpu_time);
        frames->frame_time = samples_copy(&bare->frames[side].frame_time);
        frames->lost_share = bare->frames[side].lost_share;
    }
}

void matching_take_variant(struct matching *matching, struct matching *variant, const char *name)
{
    if (strcmp(name, RESULTS_BARE) == 0)
        prefer_bare(matching, variant);
    size_t number = matching->variants.len;
    struct variant_frames *whole =
        array_push(&matching->variants, (struct variant_frames){.name = xstrdup(name)});
    array_each (pass, &matching->passes) {
        pass->variants =
            xreallocarray(pass->variants, ++pass->variant_count, sizeof(*pass->variants));
        memset(pass->variants[number], 0, sizeof(*pass->variants));
    }
    for (enum side side = SIDE_A; side < SIDES; side++) {
        whole->frames[side] = variant->frames[side];
        variant->frames[side] = (struct frame_samples){0};
        struct alignment alignment;
        passes_align(&alignment, &matching->passes, side, &variant->passes, side);
        for (size_t j = 0; j < variant->passes.len; j++) {
            struct samples *samples = &variant->passes.items[j].sides[side].samples;
            if (alignment.partner[j] == MAP_NONE || alignment.guessed[j])
                continue;
            matching->passes.items[alignment.partner[j]].variants[number][side] = *samples;
            *samples = (struct samples){0};
        }
        alignment_finish(&alignment);
    }
}
