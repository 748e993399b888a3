#include "compare/inspect/shots.h"

#include <math.h>
#include <string.h>

#include "compare/inspect/reasons.h"
#include "compare/picture/difference.h"

const char *picture_verdict_name(enum picture_verdict verdict)
{
    static const char *const names[] = {[PICTURE_NOT_CAPTURED] = "not_captured",
                                        [PICTURE_IDENTICAL] = "identical",
                                        [PICTURE_CLOSE] = "close",
                                        [PICTURE_UNSTABLE] = "unstable",
                                        [PICTURE_DIFFERENT] = "different"};
    return names[verdict];
}

const struct inspected_picture *shot_picture(const struct shot *shot, enum side side)
{
    for (uint32_t run = 0; run < INSPECTION_RUNS; run++) {
        if (shot->pictures[side][run].file.hash)
            return &shot->pictures[side][run];
    }
    return NULL;
}

const struct inspected_picture *shot_any_picture(const struct shot *shot)
{
    const struct inspected_picture *found = NULL;
    for (enum side side = SIDE_A; side < SIDES; side++) {
        for (uint32_t run = 0; run < INSPECTION_RUNS; run++) {
            const struct inspected_picture *picture = &shot->pictures[side][run];
            if (picture->file.hash)
                return picture;
            found = picture->file.reason ? picture : found;
        }
    }
    return found;
}

uint64_t shot_contents(const struct shot *shot)
{
    uint64_t key = 0;
    for (enum side side = SIDE_A; side < SIDES; side++) {
        for (uint32_t run = 0; run < INSPECTION_RUNS; run++) {
            const struct inspected_picture *picture = &shot->pictures[side][run];
            const char *text = picture->file.hash ? picture->file.hash : picture->file.reason;
            key = hash_bytes(key + picture->opaque, text ? text : "", text ? strlen(text) : 0);
        }
    }
    return key;
}

/* ---- One shot ---- */

/* A picture's file, which is read when it is first needed. */
struct source {
    const struct inspected_picture *found;
    const char *folder;
    struct picture picture;
};

struct judge {
    struct source sources[SIDES][INSPECTION_RUNS];
    char *problem;
};

static struct judgement not_captured(const char *reason)
{
    return (struct judgement){PICTURE_NOT_CAPTURED, reason, .differing_percent = NAN};
}

static bool load(struct judge *judge, struct source *source)
{
    if (!source->picture.texels && !judge->problem) {
        char *path =
            inspection_stored_path(source->folder, STORED_PICTURE, source->found->file.hash);
        judge->problem = picture_read(&source->picture, path);
        free(path);
    }
    return !judge->problem;
}

static struct judgement compare(struct judge *judge, struct source *a, struct source *b)
{
    if (strcmp(a->found->file.hash, b->found->file.hash) == 0)
        return (struct judgement){.verdict = PICTURE_IDENTICAL};
    if (!load(judge, a) || !load(judge, b))
        return not_captured(REASON_UNREADABLE);
    if (!pictures_are_comparable(&a->picture, &b->picture))
        return (struct judgement){PICTURE_DIFFERENT, .differing_percent = 100};

    struct picture_difference difference;
    picture_difference_init(&difference, &a->picture, &b->picture,
                            a->found->opaque && b->found->opaque);
    picture_difference_finish(&difference);
    return (struct judgement){!difference.differing    ? PICTURE_IDENTICAL
                              : difference.damage <= 1 ? PICTURE_CLOSE
                                                       : PICTURE_DIFFERENT,
                              .differing_percent = 100 * (double)difference.differing /
                                                   difference.width / difference.height,
                              .located = difference.differing, difference.x, difference.y};
}

static const char *why_missing(const struct shot *shot, enum side side)
{
    for (uint32_t run = 0; run < INSPECTION_RUNS; run++) {
        if (shot->pictures[side][run].file.reason)
            return shot->pictures[side][run].file.reason;
    }
    return NULL;
}

static struct judgement judge_sides(struct judge *judge, const struct shot *shot)
{
    struct source *firsts[SIDES] = {0};
    bool seen_twice = true;
    for (enum side side = SIDE_A; side < SIDES; side++) {
        struct source *runs = judge->sources[side];
        bool twice = runs[0].found->file.hash && runs[1].found->file.hash;
        struct judgement own = twice ? compare(judge, &runs[0], &runs[1]) : not_captured(NULL);
        picture_finish(&runs[1].picture);
        if (own.verdict > PICTURE_IDENTICAL)
            return (struct judgement){PICTURE_UNSTABLE, .differing_percent = own.differing_percent,
                                      .unstable = side == SIDE_B && seen_twice ? UNSTABLE_ONLY_IN_B
                                                                               : UNSTABLE_ITSELF};
        seen_twice &= twice;
        firsts[side] = runs[0].found->file.hash ? runs : runs[1].found->file.hash ? runs + 1 : NULL;
    }
    if (!firsts[SIDE_A] || !firsts[SIDE_B]) {
        const char *reason = why_missing(shot, firsts[SIDE_A] ? SIDE_B : SIDE_A);
        reason = reason ? reason : why_missing(shot, SIDE_B);
        return not_captured(reason ? reason : REASON_NO_PARTNER);
    }
    struct judgement judgement = compare(judge, firsts[SIDE_A], firsts[SIDE_B]);
    if (judge->problem)
        return not_captured(REASON_UNREADABLE);
    return judgement.verdict == PICTURE_DIFFERENT && !seen_twice ? not_captured(REASON_SEEN_ONCE)
                                                                 : judgement;
}

char *shot_judge(struct shot *shot, const struct inspected_alias *const aliases[SIDES])
{
    struct judge judge = {0};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        for (uint32_t run = 0; run < INSPECTION_RUNS; run++)
            judge.sources[side][run] = (struct source){
                &shot->pictures[side][run], .folder = aliases[side] ? aliases[side]->folder : NULL};
    }
    shot->judgement = judge_sides(&judge, shot);
    for (enum side side = SIDE_A; side < SIDES; side++) {
        for (uint32_t run = 0; run < INSPECTION_RUNS; run++)
            picture_finish(&judge.sources[side][run].picture);
    }
    return judge.problem;
}

/* ---- All the shots of a pass ---- */

static bool has_file(const struct shot *shot)
{
    return shot_picture(shot, SIDE_A) || shot_picture(shot, SIDE_B);
}

bool shot_is_in_doubt(const struct shot *shot)
{
    const char *reason = shot->judgement.reason;
    return reason && (!strcmp(reason, REASON_SEEN_ONCE) || !strcmp(reason, REASON_UNREADABLE));
}

/* One that is in doubt comes just above those that are close, so that they cannot hide it. */
static int rank_of(const struct shot *shot)
{
    return shot_is_in_doubt(shot) ? 2 * PICTURE_CLOSE + 1 : 2 * (int)shot->judgement.verdict;
}

bool shot_leads(const struct shot *shot, const struct shot *other)
{
    if (!other)
        return true;
    if (rank_of(shot) != rank_of(other))
        return rank_of(shot) > rank_of(other);
    if (shot->judgement.unstable != other->judgement.unstable)
        return shot->judgement.unstable > other->judgement.unstable;
    if (has_file(shot) != has_file(other))
        return has_file(shot);
    return shot->judgement.differing_percent > other->judgement.differing_percent;
}

/* What follows a clock can agree with itself in one frame by chance, but hardly in all. */
void shots_conclude(struct shots *shots, bool guessed)
{
    struct map unstable = {0};
    array_each (shot, shots) {
        if (shot->judgement.verdict == PICTURE_UNSTABLE)
            *map_slot(&unstable, shot->series) = 0;
    }
    array_each (shot, shots) {
        if (shot->judgement.verdict == PICTURE_DIFFERENT) {
            if (map_get(&unstable, shot->series) != MAP_NONE)
                shot->judgement = (struct judgement){.verdict = PICTURE_UNSTABLE};
            else if (guessed || shot->undefined)
                shot->judgement = not_captured(guessed ? REASON_GUESS : REASON_UNDEFINED);
        }
        shots->lead = shot_leads(shot, shots->lead) ? shot : shots->lead;
    }
    map_finish(&unstable);
}

enum picture_verdict shots_verdict(const struct shots *shots)
{
    return shots->lead ? shots->lead->judgement.verdict : PICTURE_NOT_CAPTURED;
}

shot_list shots_list(const struct shots *shots)
{
    shot_list list = {0};
    array_each (shot, shots)
        array_add(&list, shot);
    return list;
}

static int most_telling_first(const void *left, const void *right)
{
    const struct shot *a = *(const struct shot *const *)left,
                      *b = *(const struct shot *const *)right;
    return shot_leads(a, b) ? -1 : shot_leads(b, a) ? 1 : ORDER(a, b);
}

shot_list shots_leads(const struct shots *shots)
{
    shot_list list = shots_list(shots);
    struct map seen = {0};
    size_t kept = 0;
    array_sort(&list, most_telling_first);
    array_each (shot, &list) {
        if (++*map_slot(&seen, hash_number((*shot)->series, shot_any_picture(*shot)->layer)) == 0)
            list.items[kept++] = *shot;
    }
    list.len = kept;
    map_finish(&seen);
    return list;
}
