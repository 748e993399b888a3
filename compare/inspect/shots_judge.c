/* Judges a shot: first each side against itself, and then A against B. */
#include <string.h>

#include "common/spirv_code.h"
#include "compare/inspect/reasons.h"
#include "compare/inspect/shots.h"

struct judge {
    const struct shot *shot;
    char *problem;
};

/* ---- Two outputs ---- */

static struct judgement measured(struct output_difference difference)
{
    return (struct judgement){!difference.differing    ? PICTURE_IDENTICAL
                              : difference.damage <= 1 ? PICTURE_CLOSE
                                                       : PICTURE_DIFFERENT,
                              .difference = difference};
}

static struct judgement compare_pictures(struct judge *judge, const char *const paths[2])
{
    struct picture a, b = {0};
    struct judgement judgement = {PICTURE_DIFFERENT, .reason = REASON_OTHER_SHAPE};
    if (!(judge->problem = picture_read(&a, paths[0])) &&
        !(judge->problem = picture_read(&b, paths[1])) && pictures_are_comparable(&a, &b))
        judgement = measured(picture_difference(&a, &b, judge->shot->opaque));
    picture_finish(&a);
    picture_finish(&b);
    return judgement;
}

static struct judgement compare_buffers(struct judge *judge, const char *const paths[2],
                                        const struct inspected_output *typed)
{
    char *bytes[2];
    for (int i = 0; i < 2; i++) {
        size_t size;
        bytes[i] = file_read_whole(paths[i], &size);
        if (!judge->problem && (!bytes[i] || size != typed->size))
            judge->problem = xasprintf(
                "cannot read the whole buffer %s; delete it and inspect its alias again", paths[i]);
    }
    struct judgement judgement = {0};
    if (!judge->problem)
        judgement = measured(buffer_difference((uint8_t *)bytes[0], (uint8_t *)bytes[1],
                                               typed->size, typed->element, typed->words));
    free(bytes[0]);
    free(bytes[1]);
    return judgement;
}

/* Both were seen. */
static struct judgement compare(struct judge *judge, const struct inspected_output *a,
                                const struct inspected_output *b)
{
    if (strcmp(a->checksum, b->checksum) == 0)
        return (struct judgement){.verdict = PICTURE_IDENTICAL};
    if (a->width != b->width || a->height != b->height || a->size != b->size)
        return (struct judgement){PICTURE_DIFFERENT, .reason = REASON_OTHER_SHAPE};
    const char *paths[] = {shot_file(judge->shot, a->checksum),
                           shot_file(judge->shot, b->checksum)};
    struct judgement judgement = judgement_not_captured(
        (paths[0] ? b : a)->file.hash ? REASON_UNREADABLE : REASON_NO_CONTENTS, false);
    if (paths[0] && paths[1] && !judge->problem)
        judgement = a->kind == OUTPUT_BUFFER
                        ? compare_buffers(judge, paths, a->element || a->words ? a : b)
                        : compare_pictures(judge, paths);
    return judge->problem ? judgement_not_captured(REASON_UNREADABLE, false) : judgement;
}

/* ---- One shot ---- */

/* Why some run did not see it, with a reason that can hide something first; or a NULL reason. */
static struct judgement why_unseen(const struct shot *shot)
{
    struct judgement judgement = {0};
    for (size_t i = 0; i < (size_t)SIDES * INSPECTION_RUNS; i++) {
        const struct inspected_output *output =
            shot->runs[i / INSPECTION_RUNS][i % INSPECTION_RUNS];
        if (!output || output->checksum || (judgement.reason && !judgement.harmless))
            continue;
        const char *reason = output->file.reason;
        bool unresolved =
            !strcmp(reason, REASON_MULTISAMPLED) && !output->read && output->aspect == ASPECT_COLOR;
        judgement = judgement_not_captured(reason, reason_is_harmless(reason) && !unresolved);
    }
    return judgement;
}

/* Of a side that has it. */
static struct judgement against_itself(struct judge *judge, enum side side)
{
    const struct inspected_output *const *runs = judge->shot->runs[side];
    if (judge->shot->aliases[side]->runs < 2)
        return (struct judgement){.verdict = PICTURE_IDENTICAL};
    return runs[0] && runs[1] ? compare(judge, runs[0], runs[1])
                              : (struct judgement){.verdict = PICTURE_UNSTABLE};
}

static struct judgement judge_sides(struct judge *judge)
{
    const struct shot *shot = judge->shot;
    struct judgement a = against_itself(judge, SIDE_A), b = against_itself(judge, SIDE_B);
    bool twice = shot->aliases[SIDE_A]->runs > 1 && shot->aliases[SIDE_B]->runs > 1;
    bool steady = a.verdict == PICTURE_IDENTICAL && b.verdict == PICTURE_IDENTICAL;
    /* Where A's own runs differ in rounding, as sums of atomics do, so may B's. */
    bool rounds = a.verdict == PICTURE_CLOSE &&
                  (b.verdict == PICTURE_CLOSE || b.verdict == PICTURE_IDENTICAL);
    if (!steady && !rounds)
        return (struct judgement){PICTURE_UNSTABLE,
                                  .only_b_varies = twice && a.verdict == PICTURE_IDENTICAL &&
                                                   b.verdict != PICTURE_UNSTABLE && !judge->problem,
                                  .difference =
                                      a.verdict == PICTURE_IDENTICAL ? b.difference : a.difference};
    struct judgement judgement = compare(judge, shot->sides[SIDE_A], shot->sides[SIDE_B]);
    if (judgement.verdict == PICTURE_DIFFERENT && !twice)
        return judgement_not_captured(REASON_SEEN_ONCE, false);
    judgement.unequal = steady && twice && judgement.verdict != PICTURE_IDENTICAL;
    return rounds && judgement.verdict == PICTURE_IDENTICAL ? a : judgement;
}

char *shot_judge(struct shot *shot)
{
    struct judge judge = {.shot = shot};
    shot->judgement = why_unseen(shot);
    if (shot->judgement.reason)
        return NULL;
    if (shot->sides[SIDE_A] && shot->sides[SIDE_B])
        shot->judgement = judge_sides(&judge);
    else if (!shot->is_result)
        shot->judgement = judgement_not_captured(REASON_NO_PARTNER, !shot_is_presented(shot));
    else if (shot->runs[SIDE_A][1])
        shot->judgement = (struct judgement){PICTURE_DIFFERENT, .reason = REASON_LOST};
    else
        shot->judgement = judgement_not_captured(REASON_SEEN_ONCE, false);
    return judge.problem;
}

/* ---- All of them ---- */

/* Takes whether its series differs from itself in any frame. */
static struct judgement reconsider(const struct shot *shot, bool sees_all, bool unstable)
{
    struct judgement own = shot->judgement;
    const struct shot_frame *frame = shot->frame;
    const char *load_op = shot->output->load_op;
    /* Where the results are known, they show the effect of work that has no sure partner. */
    bool by_effect = sees_all && frame->judged, seen = shot->output->checksum;
    bool in_question = seen && own.verdict != PICTURE_IDENTICAL && !own.harmless;
    if (!frame->reached[SIDE_A] || !frame->reached[SIDE_B])
        return judgement_not_captured(REASON_NOT_REACHED, false);
    if (shot_is_one_sided(shot) && own.harmless && !by_effect && seen)
        return judgement_not_captured(own.reason, false);
    if (shot->pairing == PAIRED_ELSEWHERE && !judgement_fails(&own))
        return judgement_not_captured(REASON_ELSEWHERE, false);
    if (in_question && shot->pairing == PAIRED_BY_GUESS)
        return judgement_not_captured(REASON_GUESS, by_effect && !shot->is_result);
    if (in_question && shot->pairing == PAIRED_ON_THE_WAY && by_effect && !frame->spoilt)
        return judgement_not_captured(REASON_ON_THE_WAY, true);
    /* What follows a clock can agree with itself in one frame by chance, but hardly in all. */
    if (judgement_fails(&own) && unstable)
        return (struct judgement){.verdict = PICTURE_UNSTABLE};
    /* Results are paired in the first runs, and B's second may well leave this one. */
    if (judgement_fails(&own) && !shot->sides[SIDE_B] && frame->b_wavers)
        return (struct judgement){PICTURE_UNSTABLE, .only_b_varies = true};
    /* In an inspection that did not fill it, such an attachment holds whatever was there. */
    if (judgement_fails(&own) && !sees_all && shot->only_cleared && load_op &&
        strcmp(load_op, "dont_care") == 0)
        return judgement_not_captured(REASON_UNDEFINED, false);
    return own;
}

void shots_conclude(struct shots *shots)
{
    struct map unstable = {0};
    array_each (shot, shots) {
        const struct judgement *judgement = &shot->judgement;
        if (judgement->verdict == PICTURE_UNSTABLE && !judgement->only_b_varies)
            *map_slot(&unstable, shot->series) = 0;
        for (enum side side = SIDE_A; side < SIDES; side++)
            shot->frame->reached[side] |= shot->sides[side] != NULL;
        shot->frame->b_wavers |=
            shot->aliases[SIDE_B]->runs > 1 && !shot->runs[SIDE_B][0] != !shot->runs[SIDE_B][1];
        if (shot->is_result || shot_is_presented(shot)) {
            shot->frame->judged |= judgement->verdict != PICTURE_NOT_CAPTURED;
            shot->frame->spoilt |= judgement_fails(judgement) || judgement_is_open(judgement);
        }
    }
    array_each (shot, shots)
        shot->judgement =
            reconsider(shot, shots->sees_all, map_get(&unstable, shot->series) != MAP_NONE);
    map_finish(&unstable);
}
