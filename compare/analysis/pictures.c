#include "compare/analysis/pictures.h"

#include "common/text.h"
#include "compare/analysis/parallel.h"
#include "compare/inspect/fact_params.h"
#include "compare/inspect/reasons.h"

/* ---- Judging ---- */

struct job {
    struct shot *shot;
    const struct workload_facts *facts;
    uint32_t twin; /* the first job with the same pictures, which may be this one */
    char *problem;
};

struct jobs {
    struct job *items;
    size_t len, capacity;
    struct map known;
};

static void add_jobs(struct jobs *jobs, struct workload_facts *facts)
{
    array_each (shot, &facts->shots) {
        if (!shot->is_result && inspected_output_is_by(shot_any_output(shot), UTC_BY_FRAME_END))
            continue;
        uint32_t *twin = map_slot(&jobs->known, hash_number(shot_contents(shot), (uintptr_t)facts));
        *twin = *twin == MAP_NONE ? (uint32_t)jobs->len : *twin;
        array_add(jobs, (struct job){shot, facts, .twin = *twin});
    }
}

static void do_job(void *context, size_t number)
{
    struct job *job = &((struct jobs *)context)->items[number];
    if (job->twin == number)
        job->problem = shot_judge(job->shot, job->facts->aliases, job->facts->shots.sees_all);
}

static void conclude_workload(struct workload *workload)
{
    struct workload_facts *facts = workload->facts;
    if (workload_facts_have_both(facts))
        shots_conclude(&facts->shots);
    for (size_t i = 0; i < facts->passes.len; i++)
        fact_params_set(&facts->passes.items[i], &workload->all_passes.items[i].event);
    for (size_t i = 0; i < facts->events.len; i++)
        fact_params_set(&facts->events.items[i], &workload->replay_events.items[i].event);
    workload->pictures = workload_pictures(workload, false);
}

void pictures_judge(struct result *result)
{
    enum { MOST_WARNINGS = 3 };
    struct jobs jobs = {0};
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads) {
            if (workload->facts)
                add_jobs(&jobs, workload->facts);
        }
    }
    parallel_for(jobs.len, do_job, &jobs);
    struct strings problems = {0};
    array_each (job, &jobs) {
        job->shot->judgement = jobs.items[job->twin].shot->judgement;
        if (job->problem && problems.len < MOST_WARNINGS)
            strings_add_once(&problems, job->problem);
        free(job->problem);
    }
    array_each (problem, &problems)
        strings_addf(&result->warnings, "An output is not judged: %s.", *problem);
    strings_finish(&problems);
    map_finish(&jobs.known);
    array_finish(&jobs);

    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads) {
            if (workload->facts)
                conclude_workload(workload);
        }
    }
}

/* ---- Summing up ---- */

struct judgement pass_picture(const struct finding *pass)
{
    const struct pass_facts *facts = pass->facts;
    if (!facts || !workload_facts_have_both(facts->workload))
        return (struct judgement){PICTURE_NOT_CAPTURED, .reason = REASON_NOT_INSPECTED};
    if (facts->shots.len)
        return shot_list_lead(&facts->shots)->judgement;
    return (struct judgement){PICTURE_NOT_CAPTURED,
                              .reason = kind_answers_to(pass->event.kind, "render_pass")
                                            ? REASON_NOT_IN_FRAMES
                                            : REASON_NO_OUTPUTS};
}

const struct finding *shot_pass(const struct shot *shot, const struct workload *workload)
{
    return shot->pass == MAP_NONE ? NULL : &workload->all_passes.items[shot->pass];
}

/* A pass says more than what belongs to none, even in a later frame. */
static bool comes_first(const struct shot *shot, const struct shot *other)
{
    if (!other || (shot->pass == MAP_NONE) != (other->pass == MAP_NONE))
        return !other || shot->pass != MAP_NONE;
    uint64_t frame = shot_any_output(shot)->frame, other_frame = shot_any_output(other)->frame;
    return frame != other_frame ? frame < other_frame : shot->order < other->order;
}

/* A workload that differs from itself is unstable, whatever some of its passes are. */
static bool decides(const struct shot *shot, const struct shot *other)
{
    bool unstable = shot->judgement.verdict == PICTURE_UNSTABLE;
    if (other && unstable != (other->judgement.verdict == PICTURE_UNSTABLE))
        return unstable;
    if (other && !unstable && judgement_is_open(&shot->judgement) &&
        judgement_is_open(&other->judgement))
        return comes_first(shot, other);
    return shot_leads(shot, other);
}

static void add_shots(struct picture_summary *summary, const struct shot_list *shots)
{
    array_each (item, shots) {
        const struct shot *shot = *item;
        summary->lead = decides(shot, summary->lead) ? shot : summary->lead;
        if (judgement_fails(&shot->judgement) && comes_first(shot, summary->first))
            summary->first = shot;
    }
}

/* What belongs to no pass inherits any pass's damage, so it counts only if all passes do. */
static struct shot_list list_shots(const struct workload *workload, bool only_kept)
{
    struct shot_list list = {0};
    bool whole = true;
    array_each (pass, &workload->all_passes) {
        bool kept = !only_kept || !pass->filtered_out;
        whole &= kept;
        for (size_t i = 0; kept && i < pass->facts->shots.len; i++)
            array_add(&list, pass->facts->shots.items[i]);
    }
    for (size_t i = 0; whole && i < workload->facts->passless.len; i++)
        array_add(&list, workload->facts->passless.items[i]);
    return list;
}

struct picture_summary workload_pictures(const struct workload *workload, bool only_kept)
{
    struct picture_summary summary = {.reason = REASON_NOT_INSPECTED};
    if (!workload_is_inspected(workload))
        return summary;
    struct shot_list shots = list_shots(workload, only_kept);
    add_shots(&summary, &shots);
    array_finish(&shots);
    summary.first_pass = summary.first ? shot_pass(summary.first, workload) : NULL;
    summary.verdict = summary.lead ? summary.lead->judgement.verdict : PICTURE_NOT_CAPTURED;
    summary.reason = summary.lead ? summary.lead->judgement.reason : REASON_NOT_IN_FRAMES;
    return summary;
}

struct judgement workload_picture(const struct workload *workload)
{
    const struct picture_summary *pictures = &workload->pictures;
    return pictures->lead ? pictures->lead->judgement
                          : (struct judgement){PICTURE_NOT_CAPTURED,
                                               .reason = workload->facts ? pictures->reason
                                                                         : REASON_NOT_INSPECTED};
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
    struct shot_list shots =
        workload_is_inspected(workload) ? list_shots(workload, true) : (struct shot_list){0};
    const struct shot *first = NULL;
    array_each (shot, &shots) {
        if ((judgement_fails(&(*shot)->judgement) || (exact && (*shot)->judgement.unequal)) &&
            comes_first(*shot, first))
            first = *shot;
    }
    array_finish(&shots);
    return first;
}

static char *describe_gap(const struct workload *workload, const struct shot *shot, size_t others)
{
    const struct finding *pass = shot_pass(shot, workload);
    const struct event_side *own =
        pass ? &pass->event.sides[pass->event.sides[SIDE_A].present ? SIDE_A : SIDE_B] : NULL;
    const char *label = own ? params_label(own->params) : NULL;
    char *name = shot_name(shot),
         *more = others ? xasprintf(", and %zu more", others) : xstrdup("");
    char *where = own ? xasprintf(" of %s #%u%s%s", pass->event.kind, own->index, label ? " " : "",
                                  label ? label : "")
                      : xstrdup("");
    char *raw =
        xasprintf("an output of %s may be different: %s%s (%s)%s", workload->name, name, where,
                  shot->judgement.verdict ? "it differs from itself; replay a capture of it"
                                          : reason_in_words(shot->judgement.reason),
                  more);
    char *text = text_printable(raw);
    free(raw);
    free(where);
    free(more);
    free(name);
    return text;
}

bool workload_breaks_picture_gate(const struct workload *workload, bool exact, struct strings *gaps)
{
    if (!workload_is_inspected(workload)) {
        strings_addf(gaps, "%s was not inspected on both sides; run utc-gather --inspect",
                     workload->name);
        return false;
    }
    if (workload_picture_breach(workload, exact))
        return true;
    struct shot_list shots = list_shots(workload, true);
    const struct shot *open = NULL;
    size_t count = 0, judged = 0;
    array_each (item, &shots) {
        const struct judgement *judgement = &(*item)->judgement;
        judged += judgement->verdict != PICTURE_NOT_CAPTURED;
        /* What is close and yet not known to be unequal varies by itself, or was seen once. */
        if (judgement_is_open(judgement) || (exact && judgement->verdict == PICTURE_CLOSE)) {
            open = comes_first(*item, open) ? *item : open;
            count++;
        }
    }
    if (open)
        strings_take(gaps, describe_gap(workload, open, count - 1));
    else if (!judged)
        strings_addf(
            gaps, "no picture could be judged (%s: %s)", workload->name,
            reason_in_words(shots.len ? shots.items[0]->judgement.reason : REASON_NOT_IN_FRAMES));
    array_finish(&shots);
    return false;
}
