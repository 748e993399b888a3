#include "compare/analysis/pictures.h"

#include "compare/analysis/parallel.h"
#include "compare/inspect/reasons.h"

/* ---- A workload's shots together ---- */

struct survey {
    const struct shot *lead;
    const struct shot *fault, *doubt; /* the first that breaks the limit, and the first that may */
    size_t doubts, judged;
};

/* Even in a later frame, what is different says more than any other verdict, and a pass more than
 * what belongs to none. */
static bool comes_first(const struct shot *shot, const struct shot *other)
{
    if (!other)
        return true;
    bool different = shot->judgement.verdict == PICTURE_DIFFERENT;
    if (different != (other->judgement.verdict == PICTURE_DIFFERENT))
        return different;
    if ((shot->pass == MAP_NONE) != (other->pass == MAP_NONE))
        return shot->pass != MAP_NONE;
    uint64_t frame = shot->output->frame, other_frame = other->output->frame;
    return frame != other_frame ? frame < other_frame : shot->order < other->order;
}

/* Of the passes that the filter has not left out. What belongs to no pass inherits any pass's
 * damage, so it counts only if all passes do. With exact, any difference at all is a fault. */
static struct survey survey_shots(const struct workload *workload, bool exact)
{
    struct survey survey = {0};
    struct shot_list list = {0};
    bool whole = true;
    array_each (pass, &workload->all_passes)
        whole &= !pass->filtered_out;
    array_each (shot, &workload->facts->shots) {
        const struct finding *pass = shot_pass(shot, workload);
        const struct judgement *judgement = &shot->judgement;
        if (shot_only_serves_results(shot) || (pass ? pass->filtered_out : !whole))
            continue;
        array_add(&list, shot);
        survey.judged += judgement->verdict != PICTURE_NOT_CAPTURED;
        if (judgement_fails(judgement) || (exact && judgement->unequal))
            survey.fault = comes_first(shot, survey.fault) ? shot : survey.fault;
        /* What is close and yet not known to be unequal varies by itself, or was seen once. */
        if (judgement_is_open(judgement) || (exact && judgement->verdict == PICTURE_CLOSE)) {
            survey.doubt = comes_first(shot, survey.doubt) ? shot : survey.doubt;
            survey.doubts++;
        }
    }
    survey.lead = shot_list_lead(&list);
    /* Nothing is measured in those that were not captured, so the first one says most. */
    if (survey.doubt && survey.lead && !survey.lead->judgement.verdict)
        survey.lead = survey.doubt;
    array_finish(&list);
    return survey;
}

/* ---- Judging ---- */

struct job {
    struct shot *shot;
    uint32_t twin; /* the first job with the same pictures, which may be this one */
    const char *problem;
};

static void do_job(void *jobs, size_t number)
{
    struct job *job = (struct job *)jobs + number;
    if (job->twin == number)
        job->problem = words_take(shot_judge(job->shot));
}

static void conclude_workload(struct workload *workload)
{
    struct workload_facts *facts = workload->facts;
    if (workload_is_inspected(workload)) {
        shots_conclude(&facts->shots);
        struct survey survey = survey_shots(workload, false);
        workload->pictures = (struct picture_summary){
            .verdict = survey.lead ? survey.lead->judgement.verdict : PICTURE_NOT_CAPTURED,
            .lead = survey.lead,
            .first = survey.fault,
            .first_pass = survey.fault ? shot_pass(survey.fault, workload) : NULL};
    }
    for (size_t i = 0; i < facts->passes.len; i++)
        fact_params_set(&facts->passes.items[i], &workload->all_passes.items[i].event);
    for (size_t i = 0; i < facts->events.len; i++)
        fact_params_set(&facts->events.items[i], &workload->replay_events.items[i].event);
}

void pictures_judge(struct result *result)
{
    enum { MOST_WARNINGS = 3 };
    ARRAY(struct workload *) workloads = {0};
    ARRAY(struct job) jobs = {0};
    struct map twins = {0};
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads) {
            if (workload->facts)
                array_add(&workloads, workload);
        }
    }
    array_each (workload, &workloads) {
        array_each (shot, &(*workload)->facts->shots) {
            if (shot_only_serves_results(shot) || !workload_is_inspected(*workload))
                continue;
            uint32_t *twin =
                map_slot(&twins, hash_number(shot_contents(shot), (uintptr_t)workload));
            *twin = *twin == MAP_NONE ? (uint32_t)jobs.len : *twin;
            array_add(&jobs, (struct job){shot, .twin = *twin});
        }
    }
    parallel_for(jobs.len, do_job, jobs.items);
    size_t most = result->warnings.len + MOST_WARNINGS;
    array_each (job, &jobs) {
        job->shot->judgement = jobs.items[job->twin].shot->judgement;
        if (job->problem && result->warnings.len < most)
            strings_add_once(&result->warnings,
                             words("An output is not judged: %s.", job->problem));
    }
    array_each (workload, &workloads)
        conclude_workload(*workload);
    map_finish(&twins);
    array_finish(&jobs);
    array_finish(&workloads);
}

/* ---- Verdicts ---- */

const struct finding *shot_pass(const struct shot *shot, const struct workload *workload)
{
    return shot->pass == MAP_NONE ? NULL : &workload->all_passes.items[shot->pass];
}

struct judgement pass_picture(const struct finding *pass)
{
    const struct pass_facts *facts = pass->facts;
    if (!facts || !workload_facts_have_both(facts->workload))
        return judgement_not_captured(REASON_NOT_INSPECTED, false);
    if (facts->shots.len)
        return shot_list_lead(&facts->shots)->judgement;
    bool draws = kind_answers_to(pass->event.kind, "render_pass");
    return judgement_not_captured(draws ? REASON_NOT_IN_FRAMES : REASON_NO_OUTPUTS, false);
}

struct judgement workload_picture(const struct workload *workload)
{
    if (workload->pictures.lead)
        return workload->pictures.lead->judgement;
    return judgement_not_captured(
        workload_is_inspected(workload) ? REASON_NOT_IN_FRAMES : REASON_NOT_INSPECTED, false);
}

enum picture_verdict comparison_picture_verdict(const struct comparison *comparison)
{
    enum picture_verdict verdict = PICTURE_NOT_CAPTURED;
    bool all_judged = true;
    array_each (workload, &comparison->workloads) {
        enum picture_verdict own = workload->pictures.verdict;
        verdict = own > verdict ? own : verdict;
        all_judged &= own != PICTURE_NOT_CAPTURED;
    }
    return all_judged || verdict > PICTURE_CLOSE ? verdict : PICTURE_NOT_CAPTURED;
}

bool comparison_picture_differs(const struct comparison *comparison)
{
    array_each (workload, &comparison->workloads) {
        if (workload->pictures.first)
            return true;
    }
    return false;
}

bool comparison_is_inspected(const struct comparison *comparison)
{
    array_each (workload, &comparison->workloads) {
        if (workload->facts)
            return true;
    }
    return false;
}

/* ---- The gate ---- */

const struct shot *workload_picture_breach(const struct workload *workload, bool exact)
{
    return workload_is_inspected(workload) ? survey_shots(workload, exact).fault : NULL;
}

static const char *describe_doubt(const struct workload *workload, const struct survey *survey)
{
    const struct judgement *judgement = &survey->doubt->judgement;
    const struct finding *pass = shot_pass(survey->doubt, workload);
    const char *name = shot_name(survey->doubt);
    if (pass) {
        const struct event_side *own = &pass->event.sides[!pass->event.sides[SIDE_A].present];
        name = WORDS_OF(" ", words("%s of %s #%u", name, pass->event.kind, own->index),
                        params_label(own->params));
    }
    const char *why = judgement->verdict ? "it differs from itself; replay a capture of it"
                                         : reason_in_words(judgement->reason);
    return words_printable(
        words("an output of %s may be different: %s (%s)%s", workload->name, name, why,
              survey->doubts > 1 ? words(", and %zu more", survey->doubts - 1) : ""));
}

bool workload_breaks_picture_gate(const struct workload *workload, bool exact, struct strings *gaps)
{
    if (!workload_is_inspected(workload)) {
        strings_addf(gaps, "%s was not inspected on both sides; run utc-gather --inspect",
                     workload->name);
        return false;
    }
    struct survey survey = survey_shots(workload, exact);
    if (!survey.fault && survey.doubt)
        strings_add(gaps, describe_doubt(workload, &survey));
    else if (!survey.fault && !survey.judged)
        strings_addf(
            gaps, "no picture could be judged (%s: %s)", workload->name,
            reason_in_words(survey.lead ? survey.lead->judgement.reason : REASON_NOT_IN_FRAMES));
    return survey.fault != NULL;
}
