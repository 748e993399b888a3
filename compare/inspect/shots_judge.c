/* Judges a shot: first each side against itself, and then A against B. */
#include <string.h>
#include <unistd.h>

#include "common/spirv_code.h"
#include "compare/inspect/reasons.h"
#include "compare/inspect/shots.h"

struct judge {
    const struct shot *shot;
    const struct inspected_alias *const *aliases;
    char *problem;
};

static struct judgement not_captured(const char *reason, bool harmless)
{
    return (struct judgement){PICTURE_NOT_CAPTURED, reason, .harmless = harmless};
}

char *stored_output_path(const struct inspected_alias *const aliases[SIDES], enum output_kind kind,
                         const char *hash)
{
    for (enum side side = SIDE_A; side < SIDES && hash; side++) {
        char *path = aliases[side]
                         ? inspection_stored_path(
                               aliases[side]->folder,
                               kind == OUTPUT_BUFFER ? STORED_BUFFER : STORED_PICTURE, hash)
                         : NULL;
        if (path && access(path, F_OK) == 0)
            return path;
        free(path);
    }
    return NULL;
}

/* ---- Two outputs ---- */

static struct judgement measured(struct output_difference difference)
{
    return (struct judgement){!difference.differing    ? PICTURE_IDENTICAL
                              : difference.damage <= 1 ? PICTURE_CLOSE
                                                       : PICTURE_DIFFERENT,
                              .difference = difference};
}

static struct judgement compare_pictures(struct judge *judge, char *const paths[2])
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

static struct judgement compare_buffers(struct judge *judge, char *const paths[2],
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
    char *paths[] = {stored_output_path(judge->aliases, a->kind, a->checksum),
                     stored_output_path(judge->aliases, b->kind, b->checksum)};
    struct judgement judgement =
        not_captured((paths[0] ? b : a)->file.hash ? REASON_UNREADABLE : REASON_NO_CONTENTS, false);
    if (paths[0] && paths[1] && !judge->problem)
        judgement = a->kind == OUTPUT_BUFFER
                        ? compare_buffers(judge, paths, a->element || a->words ? a : b)
                        : compare_pictures(judge, paths);
    free(paths[0]);
    free(paths[1]);
    return judge->problem ? not_captured(REASON_UNREADABLE, false) : judgement;
}

/* ---- One shot ---- */

/* Why some run did not see it, with a reason that can hide something first; or a NULL reason. */
static struct judgement why_unseen(const struct shot *shot)
{
    struct judgement judgement = {0};
    for (size_t i = 0; i < (size_t)SIDES * INSPECTION_RUNS; i++) {
        const struct inspected_output *output =
            shot->outputs[i / INSPECTION_RUNS][i % INSPECTION_RUNS];
        if (!output || output->checksum || (judgement.reason && !judgement.harmless))
            continue;
        const char *reason = output->file.reason;
        bool unresolved =
            !strcmp(reason, REASON_MULTISAMPLED) && !output->read && output->aspect == ASPECT_COLOR;
        judgement = not_captured(reason, reason_is_harmless(reason) && !unresolved);
    }
    return judgement;
}

/* Of a side that has it. */
static struct judgement against_itself(struct judge *judge, enum side side)
{
    const struct inspected_output *const *runs = judge->shot->outputs[side];
    if (judge->aliases[side]->runs < 2)
        return (struct judgement){.verdict = PICTURE_IDENTICAL};
    return runs[0] && runs[1] ? compare(judge, runs[0], runs[1])
                              : (struct judgement){.verdict = PICTURE_UNSTABLE};
}

static struct judgement judge_sides(struct judge *judge)
{
    const struct shot *shot = judge->shot;
    struct judgement a = against_itself(judge, SIDE_A), b = against_itself(judge, SIDE_B);
    bool twice = judge->aliases[SIDE_A]->runs > 1 && judge->aliases[SIDE_B]->runs > 1;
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
    struct judgement judgement =
        compare(judge, shot_output(shot, SIDE_A), shot_output(shot, SIDE_B));
    if (judgement.verdict == PICTURE_DIFFERENT && !twice)
        return not_captured(REASON_SEEN_ONCE, false);
    judgement.unequal = steady && twice && judgement.verdict != PICTURE_IDENTICAL;
    return rounds && judgement.verdict == PICTURE_IDENTICAL ? a : judgement;
}

/* Where the results are known, they show the effect of work that only one side does. */
static struct judgement judge_alone(const struct judge *judge, bool sees_all)
{
    const struct shot *shot = judge->shot;
    if (!shot->is_result)
        return not_captured(REASON_NO_PARTNER,
                            sees_all &&
                                !inspected_output_is_by(shot_any_output(shot), UTC_BY_PRESENT));
    return shot->outputs[SIDE_A][1] ? (struct judgement){PICTURE_DIFFERENT, .reason = REASON_LOST}
                                    : not_captured(REASON_SEEN_ONCE, false);
}

char *shot_judge(struct shot *shot, const struct inspected_alias *const aliases[SIDES],
                 bool sees_all)
{
    struct judge judge = {shot, .aliases = aliases};
    shot->judgement = aliases[SIDE_A] && aliases[SIDE_B]
                          ? why_unseen(shot)
                          : not_captured(REASON_NOT_INSPECTED, false);
    if (!shot->judgement.reason)
        shot->judgement = shot_output(shot, SIDE_A) && shot_output(shot, SIDE_B)
                              ? judge_sides(&judge)
                              : judge_alone(&judge, sees_all);
    return judge.problem;
}

/* ---- All of them ---- */

static bool has(const struct map *set, uint64_t key)
{
    return map_get(set, key) != MAP_NONE;
}

/* In an inspection that did not fill it, such an attachment holds whatever was there. */
static bool is_undefined(const struct shots *shots, const struct shot *shot)
{
    const char *load_op = shot_any_output(shot)->load_op;
    return !shots->sees_all && shot->only_cleared && load_op && strcmp(load_op, "dont_care") == 0;
}

void shots_conclude(struct shots *shots)
{
    struct map unstable = {0}, reached[SIDES] = {{0}}, judged = {0}, spoilt = {0};
    array_each (shot, shots) {
        const struct judgement *judgement = &shot->judgement;
        if (judgement->verdict == PICTURE_UNSTABLE && !judgement->only_b_varies)
            *map_slot(&unstable, shot->series) = 0;
        for (enum side side = SIDE_A; side < SIDES; side++) {
            if (shot_output(shot, side))
                *map_slot(&reached[side], shot->moment) = 0;
        }
        if (shot->is_result || inspected_output_is_by(shot_any_output(shot), UTC_BY_PRESENT)) {
            if (judgement->verdict)
                *map_slot(&judged, shot->moment) = 0;
            if (judgement_fails(judgement) || judgement_is_open(judgement))
                *map_slot(&spoilt, shot->moment) = 0;
        }
    }
    array_each (shot, shots) {
        struct judgement *judgement = &shot->judgement;
        bool by_effect = shots->sees_all && has(&judged, shot->moment);
        bool agrees = judgement->verdict == PICTURE_IDENTICAL || judgement->harmless;
        if (!has(&reached[SIDE_A], shot->moment) || !has(&reached[SIDE_B], shot->moment))
            *judgement = not_captured(REASON_NOT_REACHED, false);
        else if (shot_is_one_sided(shot) && judgement->harmless && !by_effect &&
                 shot_any_output(shot)->checksum)
            judgement->harmless = false;
        else if (shot->pairing == PAIRED_ELSEWHERE && !judgement_fails(judgement))
            *judgement = not_captured(REASON_ELSEWHERE, false);
        else if (!agrees && shot_any_output(shot)->checksum && shot->pairing == PAIRED_BY_GUESS)
            *judgement = not_captured(REASON_GUESS, by_effect && !shot->is_result);
        else if (!agrees && shot_any_output(shot)->checksum && shot->pairing == PAIRED_ON_THE_WAY &&
                 by_effect && !has(&spoilt, shot->moment))
            *judgement = not_captured(REASON_ON_THE_WAY, true);
        /* What follows a clock can agree with itself in one frame by chance, but hardly in all. */
        else if (judgement_fails(judgement) && has(&unstable, shot->series))
            *judgement = (struct judgement){.verdict = PICTURE_UNSTABLE};
        else if (judgement_fails(judgement) && is_undefined(shots, shot))
            *judgement = not_captured(REASON_UNDEFINED, false);
    }
    map_finish(&unstable);
    map_finish(&reached[SIDE_A]);
    map_finish(&reached[SIDE_B]);
    map_finish(&judged);
    map_finish(&spoilt);
}
