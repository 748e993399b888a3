#include "compare/inspect/shots.h"

#include <math.h>
#include <string.h>

const char *picture_verdict_name(enum picture_verdict verdict)
{
    static const char *const names[] = {[PICTURE_NOT_CAPTURED] = "not_captured",
                                        [PICTURE_IDENTICAL] = "identical",
                                        [PICTURE_CLOSE] = "close",
                                        [PICTURE_UNSTABLE] = "unstable",
                                        [PICTURE_DIFFERENT] = "different"};
    return names[verdict];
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

const struct inspected_output *shot_output(const struct shot *shot, enum side side)
{
    return shot->outputs[side][0] ? shot->outputs[side][0] : shot->outputs[side][1];
}

const struct inspected_output *shot_any_output(const struct shot *shot)
{
    return shot_output(shot, shot_output(shot, SIDE_B) ? SIDE_B : SIDE_A);
}

bool shot_is_one_sided(const struct shot *shot)
{
    return !shot_output(shot, SIDE_A) != !shot_output(shot, SIDE_B) &&
           !inspected_output_is_by(shot_any_output(shot), UTC_BY_FRAME_END);
}

char *shot_name(const struct shot *shot)
{
    const struct inspected_output *output = shot_any_output(shot);
    const char *noun = output->kind == OUTPUT_BUFFER ? "buffer" : "image";
    struct strings parts = {0};
    if (output->kind == OUTPUT_UNSEEN)
        strings_addf(&parts, "%s output", output->by);
    else if (inspected_output_is_by(output, UTC_BY_PRESENT))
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
    return strings_join_and_finish(&parts, " ");
}

uint64_t shot_contents(const struct shot *shot)
{
    uint64_t key = (uint64_t)shot->opaque | (uint64_t)shot->is_result << 1;
    for (size_t i = 0; i < (size_t)SIDES * INSPECTION_RUNS; i++) {
        const struct inspected_output *output =
            shot->outputs[i / INSPECTION_RUNS][i % INSPECTION_RUNS];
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

bool shot_leads(const struct shot *shot, const struct shot *other)
{
    if (!other)
        return true;
    int order = ORDER(rank_of(&shot->judgement), rank_of(&other->judgement));
    if (!order)
        order = ORDER(!shot_any_output(other)->checksum, !shot_any_output(shot)->checksum);
    return order ? order > 0
                 : judgement_percent(&shot->judgement) > judgement_percent(&other->judgement);
}

const struct shot *shot_list_lead(const struct shot_list *list)
{
    const struct shot *lead = NULL;
    array_each (shot, list)
        lead = shot_leads(*shot, lead) ? *shot : lead;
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
