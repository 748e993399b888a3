/* Groups the spans that look alike.
 *
 * A pass can change its shaders while a program runs: a translation layer swaps in a better
 * pipeline, or another material comes into view. Looks that take each other's place from one frame
 * to the next, and never occur in one frame, are therefore one look. */
#include <math.h>

#include "compare/match/passes.h"

enum {
    OUTLINE = BY_NAME | BY_FORM | BY_QUEUE,
    /* Whether two looks ever share a frame is checked in this many patterns, evenly spread. */
    SAMPLED_PATTERNS = 2048,
    WORD_BITS = 64,
    WORDS = SAMPLED_PATTERNS / WORD_BITS,
};
/* A look takes turns with another if that one follows this share of its executions. */
#define TAKES_TURNS 0.75

struct usage {
    double executions[SIDES], lateness;
    size_t seen_in[2];        /* the latest step that had it before, and after */
    uint64_t patterns[WORDS]; /* a bit for each sampled one that has it */
};

/* The times that one look went and another came in its place. */
struct succession {
    uint32_t from, to;
    uint32_t count;
    uint32_t position; /* of the frame in which it was first seen */
    bool within_scene;
};

struct finder {
    const struct patterns *patterns;
    look_list looks;
    ARRAY(struct usage) usage; /* beside looks */
    ARRAY(struct succession) successions;
    struct map by_pair, within_runs; /* the second has only those seen within one run */
    size_t steps;
};

static void list_looks(struct finder *finder)
{
    struct map known = {0};
    size_t stride = finder->patterns->len / SAMPLED_PATTERNS + 1;
    array_each (pattern, finder->patterns) {
        size_t number = (size_t)(pattern - finder->patterns->items), bit = number / stride;
        uint64_t sampled = pattern->frames && number % stride == 0;
        for (uint32_t i = 0; i < pattern->first->len; i++) {
            struct shape shape = frame_shape(pattern->first, i);
            uint32_t *look =
                map_slot(&known, shape_key(&shape, OUTLINE | BY_CODE) + pattern->first->lane);
            if (*look == MAP_NONE) {
                *look = (uint32_t)finder->looks.len;
                array_add(&finder->looks, (struct look){.shape = shape});
                array_add(&finder->usage, (struct usage){0});
            }
            struct usage *usage = &finder->usage.items[pattern->groups[i] = *look];
            usage->executions[pattern->first->side] += pattern->frames;
            usage->lateness += pattern->lateness;
            usage->patterns[bit / WORD_BITS] |= sampled << bit % WORD_BITS;
        }
    }
    map_finish(&known);
}

/* Where no pass stays, the scene may have changed. That it has not shows in a frame of several
 * passes that changes at no fixed point of the run. */
static void note_succession(struct finder *finder, uint32_t from, uint32_t to,
                            const struct frame *const frames[2], bool any_stayed)
{
    uint32_t *number = map_slot(&finder->by_pair, hash_number(from, to));
    if (*number == MAP_NONE) {
        *number = (uint32_t)finder->successions.len;
        array_add(&finder->successions,
                  (struct succession){from, to, .position = frames[1]->position});
    }
    struct succession *succession = &finder->successions.items[*number];
    bool at_any_time =
        frames[1]->position != succession->position || frames[0]->run != frames[1]->run;
    succession->count++;
    if (frames[0]->run == frames[1]->run)
        *map_slot(&finder->within_runs, hash_number(from, to)) = 0;
    succession->within_scene |=
        any_stayed || (at_any_time && frames[0]->len > 1 && frames[0]->len == frames[1]->len);
}

/* A span's place is its outline, the last span before it that both frames have, and its rank among
 * the spans that agree in those. */
static void compare_frames(struct finder *finder, const struct frame *const frames[2])
{
    const uint32_t *const looks[2] = {finder->patterns->items[frames[0]->pattern].groups,
                                      finder->patterns->items[frames[1]->pattern].groups};
    size_t step = ++finder->steps;
    bool any_stayed = false;
    for (int which = 0; which < 2; which++) {
        for (uint32_t i = 0; i < frames[which]->len; i++) {
            struct usage *usage = &finder->usage.items[looks[which][i]];
            usage->seen_in[which] = step;
            any_stayed |= which && usage->seen_in[0] == step;
        }
    }

    struct map vacated = {0}, ranks = {0};
    for (unsigned which = 0; which < 2; which++) {
        uint32_t last_common = MAP_NONE;
        for (uint32_t i = 0; i < frames[which]->len; i++) {
            uint32_t look = looks[which][i];
            if (finder->usage.items[look].seen_in[!which] == step) {
                last_common = look;
                continue;
            }
            uint64_t key =
                hash_number(shape_key(&finder->looks.items[look].shape, OUTLINE), last_common);
            uint32_t *before =
                map_slot(&vacated, hash_number(key, ++*map_slot(&ranks, key + which)));
            if (!which)
                *before = look;
            else if (*before != MAP_NONE)
                note_succession(finder, *before, look, frames, any_stayed);
        }
    }
    map_finish(&vacated);
    map_finish(&ranks);
}

/* Compares each frame with the one before it, and a run's first with the previous run's first. */
static void find_successions(struct finder *finder, const struct frames *frames)
{
    const struct frame *first = NULL;
    array_each (frame, &frames->list) {
        if (frame->omitted)
            continue;
        bool begins_run = !first || first->run != frame->run;
        const struct frame *before = begins_run ? first : frame - 1;
        first = begins_run ? frame : first;
        if (before && !before->omitted && before->side == frame->side &&
            before->lane == frame->lane && before->pattern != frame->pattern && !before->damaged &&
            !frame->damaged)
            compare_frames(finder, (const struct frame *[]){before, frame});
    }
}

/* Passes that take turns in one place, as the faces of a cube map do, are different passes. So are
 * looks that come and go, if one is a rare stray or the sides have another mix of them. */
static bool is_one_pass(const struct finder *finder, const struct succession *next, double runs)
{
    const double *from = finder->usage.items[next->from].executions,
                 *to = finder->usage.items[next->to].executions;
    double before = from[SIDE_A] + from[SIDE_B], after = to[SIDE_A] + to[SIDE_B];
    if (!next->within_scene || next->count > fmax(runs, TAKES_TURNS * before))
        return false;
    bool returns = map_get(&finder->within_runs, hash_number(next->from, next->to)) != MAP_NONE &&
                   map_get(&finder->within_runs, hash_number(next->to, next->from)) != MAP_NONE;
    double shift =
        to[SIDE_B] / (from[SIDE_B] + to[SIDE_B]) - to[SIDE_A] / (from[SIDE_A] + to[SIDE_A]);
    return !returns || !(fmin(before, after) < runs / SIDES || fabs(shift) > OTHER_MIX);
}

/* Each look's parent is the one that it was merged into, or itself. */
static uint32_t root_of(uint32_t *parents, uint32_t look)
{
    while (parents[look] != look) {
        parents[look] = parents[parents[look]];
        look = parents[look];
    }
    return look;
}

static void merge_unless_together(struct finder *finder, uint32_t *parents, uint32_t one,
                                  uint32_t other)
{
    struct usage *usage = finder->usage.items;
    uint32_t kept = usage[one].lateness > usage[other].lateness ? one : other,
             gone = one + other - kept;
    for (size_t i = 0; i < WORDS; i++) {
        if (one == other || usage[one].patterns[i] & usage[other].patterns[i])
            return;
    }
    for (size_t i = 0; i < WORDS; i++)
        usage[kept].patterns[i] |= usage[gone].patterns[i];
    parents[gone] = kept;
    finder->looks.items[kept].changes_shaders = true;
}

static int commonest_first(const void *left, const void *right)
{
    const struct succession *a = left, *b = right;
    int order = ORDER(b->count, a->count);
    order = order ? order : ORDER(a->from, b->from);
    return order ? order : ORDER(a->to, b->to);
}

look_list looks_find(struct patterns *patterns, const struct frames *frames)
{
    struct finder finder = {.patterns = patterns};
    array_reserve(&finder.usage, 1);
    list_looks(&finder);
    if (!frames->frameless)
        find_successions(&finder, frames);

    uint32_t *parents = xcalloc(finder.looks.len, sizeof(*parents));
    for (uint32_t look = 0; look < finder.looks.len; look++)
        parents[look] = look;
    array_sort(&finder.successions, commonest_first);
    array_each (next, &finder.successions) {
        if (is_one_pass(&finder, next, (double)frames->runs.len))
            merge_unless_together(&finder, parents, root_of(parents, next->from),
                                  root_of(parents, next->to));
    }
    for (uint32_t look = 0; look < finder.looks.len; look++)
        parents[look] = root_of(parents, look);
    patterns_renumber(patterns, parents);

    free(parents);
    array_finish(&finder.usage);
    array_finish(&finder.successions);
    map_finish(&finder.by_pair);
    map_finish(&finder.within_runs);
    return finder.looks;
}
