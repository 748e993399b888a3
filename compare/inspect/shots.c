#include "compare/inspect/shots.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

const char *picture_verdict_name(enum picture_verdict verdict)
{
    static const char *const names[] = {[PICTURE_NOT_CAPTURED] = "not_captured",
                                        [PICTURE_IDENTICAL] = "identical",
                                        [PICTURE_CLOSE] = "close",
                                        [PICTURE_UNSTABLE] = "unstable",
                                        [PICTURE_DIFFERENT] = "different"};
    return names[verdict];
}

struct judgement judgement_not_captured(const char *reason, bool harmless)
{
    return (struct judgement){PICTURE_NOT_CAPTURED, reason, .harmless = harmless};
}

bool judgement_fails(const struct judgement *judgement)
{
    return judgement->verdict == PICTURE_DIFFERENT || judgement->only_b_varies;
}

bool judgement_is_open(const struct judgement *judgement)
{
    return judgement->verdict == PICTURE_UNSTABLE
               ? !judgement->only_b_varies
               : judgement->verdict == PICTURE_NOT_CAPTURED && !judgement->harmless;
}

double judgement_percent(const struct judgement *judgement)
{
    const struct output_difference *difference = &judgement->difference;
    if (difference->count)
        return 100 * (double)difference->differing / (double)difference->count;
    return judgement->verdict == PICTURE_IDENTICAL   ? 0
           : judgement->verdict == PICTURE_DIFFERENT ? 100
                                                     : NAN;
}

void shot_put(struct shot *shot, enum side side, uint32_t run,
              const struct inspected_output *output)
{
    shot->runs[side][run] = output;
    shot->sides[side] = shot->runs[side][!shot->runs[side][0]];
    shot->output = shot->sides[shot->sides[SIDE_B] ? SIDE_B : SIDE_A];
}

bool shot_is_one_sided(const struct shot *shot)
{
    return !shot->sides[SIDE_A] != !shot->sides[SIDE_B] &&
           !inspected_output_is_by(shot->output, UTC_BY_FRAME_END);
}

bool shot_is_presented(const struct shot *shot)
{
    return inspected_output_is_by(shot->output, UTC_BY_PRESENT);
}

bool shot_only_serves_results(const struct shot *shot)
{
    return !shot->is_result && inspected_output_is_by(shot->output, UTC_BY_FRAME_END);
}

const char *shot_name(const struct shot *shot)
{
    const struct inspected_output *output = shot->output;
    const char *noun = output->kind == OUTPUT_BUFFER ? "buffer" : "image";
    struct strings parts = {0};
    if (output->kind == OUTPUT_UNSEEN)
        strings_addf(&parts, "%s output", output->by);
    else if (shot_is_presented(shot))
        strings_addf(&parts, "presented image%.0u", output->attachment);
    else if (output->name)
        strings_addf(&parts, "%s %s", noun, output->name);
    else if (output->binding)
        strings_addf(&parts, "%s at binding %s", noun, output->binding);
    else if (inspected_output_is_by(output, UTC_BY_PASS))
        strings_addf(&parts, "attachment %u", output->attachment);
    else
        strings_addf(&parts, "%s %.8s after %s", noun, output->resource ? output->resource : "",
                     inspected_output_is_by(output, UTC_BY_FRAME_END) ? "the frame" : output->by);
    if (output->aspect == ASPECT_STENCIL)
        strings_add(&parts, "(stencil)");
    if (output->level)
        strings_addf(&parts, "level %u", output->level);
    if (output->layer || output->slice)
        strings_addf(&parts, "layer %u", output->slice ? output->slice : output->layer);
    return words_join(&parts, " ");
}

const char *shot_file(const struct shot *shot, const char *hash)
{
    enum stored_kind kind = shot->output->kind == OUTPUT_BUFFER ? STORED_BUFFER : STORED_PICTURE;
    for (enum side side = SIDE_A; side < SIDES && hash; side++) {
        const struct inspected_alias *alias = shot->aliases[side];
        const char *path =
            alias ? words_take(inspection_stored_path(alias->folder, kind, hash)) : NULL;
        if (path && access(path, F_OK) == 0)
            return path;
    }
    return NULL;
}

uint64_t shot_contents(const struct shot *shot)
{
    uint64_t key = (uint64_t)shot->opaque | (uint64_t)shot->is_result << 1 |
                   (uint64_t)shot_is_presented(shot) << 2;
    for (size_t i = 0; i < (size_t)SIDES * INSPECTION_RUNS; i++) {
        const struct inspected_output *output =
            shot->runs[i / INSPECTION_RUNS][i % INSPECTION_RUNS];
        key = hash_number(key, output ? 1 + output->element : 0);
        if (output)
            key = output->checksum ? hash_name(hash_name(key, output->checksum), output->words)
                                   : hash_number(key, (uintptr_t)output);
    }
    return key;
}

/* What is open comes above what is close, so that nothing can hide it. */
static int rank_of(const struct judgement *judgement)
{
    bool open = judgement->verdict == PICTURE_NOT_CAPTURED && !judgement->harmless;
    return open ? 2 * PICTURE_CLOSE + 1 : 2 * (int)judgement->verdict + judgement->only_b_varies;
}

static bool shot_leads(const struct shot *shot, const struct shot *other)
{
    int order = ORDER(rank_of(&shot->judgement), rank_of(&other->judgement));
    if (!order)
        order = ORDER(!other->output->checksum, !shot->output->checksum);
    return order ? order > 0
                 : judgement_percent(&shot->judgement) > judgement_percent(&other->judgement);
}

const struct shot *shot_list_lead(const struct shot_list *list)
{
    const struct shot *lead = NULL;
    array_each (shot, list)
        lead = !lead || shot_leads(*shot, lead) ? *shot : lead;
    return lead;
}

static int most_telling_first(const void *left, const void *right)
{
    const struct shot *a = *(const struct shot *const *)left,
                      *b = *(const struct shot *const *)right;
    return shot_leads(a, b) ? -1 : shot_leads(b, a) ? 1 : ORDER(a, b);
}

struct shot_list shot_list_leads(const struct shot_list *list)
{
    struct shot_list leads = {0};
    struct map places = {0};
    array_each (shot, list) {
        uint32_t *place = map_slot(&places, (*shot)->series);
        if (*place >= leads.len) {
            *place = (uint32_t)leads.len;
            array_add(&leads, *shot);
        } else if (shot_leads(*shot, leads.items[*place])) {
            leads.items[*place] = *shot;
        }
    }
    array_sort(&leads, most_telling_first);
    map_finish(&places);
    return leads;
}
