#include "compare/analysis/pictures.h"

#include <math.h>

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

static void add_jobs(struct jobs *jobs, const struct workload_facts *facts, struct shots *shots)
{
    array_each (shot, shots) {
        uint32_t *twin = map_slot(&jobs->known, hash_number(shot_contents(shot), (uintptr_t)facts));
        *twin = *twin == MAP_NONE ? (uint32_t)jobs->len : *twin;
        array_add(jobs, (struct job){shot, facts, .twin = *twin});
    }
}

static void add_workload(struct jobs *jobs, struct workload_facts *facts)
{
    array_each (pass, &facts->passes)
        add_jobs(jobs, facts, &pass->shots);
    array_each (event, &facts->events)
        add_jobs(jobs, facts, &event->shots);
    add_jobs(jobs, facts, &facts->presented);
    add_jobs(jobs, facts, &facts->elsewhere);
}

static void do_job(void *context, size_t number)
{
    struct job *job = &((struct jobs *)context)->items[number];
    if (job->twin == number)
        job->problem = shot_judge(job->shot, job->facts->aliases);
}

static void conclude_passes(struct passes_facts *passes, const struct finding *findings)
{
    for (size_t i = 0; i < passes->len; i++) {
        shots_conclude(&passes->items[i].shots, findings[i].event.guessed);
        fact_params_set(&passes->items[i], &findings[i].event);
    }
}

/* An event of a replay has one frame, so only its pass can tell that it is unstable in another. */
static void follow_passes(struct workload_facts *facts)
{
    struct map unstable = {0};
    array_each (pass, &facts->passes) {
        array_each (shot, &pass->shots) {
            if (shot->judgement.verdict == PICTURE_UNSTABLE)
                *map_slot(&unstable, shot_contents(shot)) = 0;
        }
    }
    array_each (event, &facts->events) {
        array_each (shot, &event->shots) {
            if (shot->judgement.verdict == PICTURE_DIFFERENT &&
                map_get(&unstable, shot_contents(shot)) != MAP_NONE)
                shot->judgement = (struct judgement){.verdict = PICTURE_UNSTABLE};
        }
    }
    map_finish(&unstable);
}

static void conclude_workload(struct workload *workload)
{
    struct workload_facts *facts = workload->facts;
    conclude_passes(&facts->passes, workload->all_passes.items);
    follow_passes(facts);
    conclude_passes(&facts->events, workload->replay_events.items);
    shots_conclude(&facts->presented, false);
    shots_conclude(&facts->elsewhere, false);
    workload->pictures = workload_pictures(workload, false);
}

void pictures_judge(struct result *result)
{
    enum { MOST_WARNINGS = 3 };
    struct jobs jobs = {0};
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads) {
            if (workload->facts)
                add_workload(&jobs, workload->facts);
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
        strings_addf(&result->warnings, "A picture is not judged: %s.", *problem);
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

static bool has_attachments(const struct finding *pass)
{
    return kind_answers_to(pass->event.kind, "render_pass");
}

struct judgement pass_picture(const struct finding *pass)
{
    const struct pass_facts *facts = pass->facts;
    bool inspected = facts && workload_facts_have_both(facts->workload);
    if (facts && facts->shots.lead && (inspected || shots_verdict(&facts->shots)))
        return facts->shots.lead->judgement;
    return (struct judgement){PICTURE_NOT_CAPTURED,
                              !inspected              ? REASON_NOT_INSPECTED
                              : has_attachments(pass) ? REASON_NOT_IN_FRAMES
                                                      : REASON_NO_ATTACHMENTS,
                              .differing_percent = NAN};
}

static bool comes_first(const struct shot *shot, const struct shot *other)
{
    return !other || shot->frame < other->frame ||
           (shot->frame == other->frame && shot->order < other->order);
}

/* A workload that differs from itself is unstable, whatever some of its passes are. */
static bool decides(const struct shot *shot, const struct shot *other)
{
    bool unstable = shot->judgement.verdict == PICTURE_UNSTABLE;
    if (other && unstable != (other->judgement.verdict == PICTURE_UNSTABLE))
        return unstable;
    return shot_leads(shot, other);
}

static void add_shots(struct picture_summary *summary, const struct shots *shots,
                      const struct finding *pass)
{
    array_each (shot, shots) {
        summary->lead = decides(shot, summary->lead) ? shot : summary->lead;
        if (shot->judgement.verdict != PICTURE_DIFFERENT)
            continue;
        /* A pass says more than what belongs to none, even in a later frame. */
        if (pass ? comes_first(shot, summary->first)
                 : !summary->first_pass && comes_first(shot, summary->first)) {
            summary->first = shot;
            summary->first_pass = pass;
        }
    }
}

struct picture_summary workload_pictures(const struct workload *workload, bool only_kept)
{
    const struct workload_facts *facts = workload->facts;
    struct picture_summary summary = {.reason = REASON_NOT_INSPECTED};
    if (!workload_is_inspected(workload))
        return summary;
    bool whole = true;
    array_each (pass, &workload->all_passes) {
        if (only_kept && pass->filtered_out) {
            whole = false;
            continue;
        }
        add_shots(&summary, &pass->facts->shots, pass);
        summary.passes[shots_verdict(&pass->facts->shots)] += has_attachments(pass);
    }
    if (whole) {
        add_shots(&summary, &facts->elsewhere, NULL);
        const struct shot *before = summary.first;
        add_shots(&summary, &facts->presented, NULL);
        summary.first_is_presented = summary.first != before;
    }
    summary.verdict = summary.lead ? summary.lead->judgement.verdict : PICTURE_NOT_CAPTURED;
    summary.reason = summary.lead ? summary.lead->judgement.reason : REASON_NOT_IN_FRAMES;
    return summary;
}

struct judgement workload_picture(const struct workload *workload)
{
    const struct picture_summary *pictures = &workload->pictures;
    return pictures->lead
               ? pictures->lead->judgement
               : (struct judgement){PICTURE_NOT_CAPTURED,
                                    workload->facts ? pictures->reason : REASON_NOT_INSPECTED,
                                    .differing_percent = NAN};
}

enum picture_verdict comparison_picture_verdict(const struct comparison *comparison)
{
    enum picture_verdict verdict = PICTURE_NOT_CAPTURED;
    array_each (workload, &comparison->workloads) {
        enum picture_verdict own = workload->pictures.verdict;
        verdict = own > verdict ? own : verdict;
    }
    return verdict;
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

bool workload_breaks_picture_gate(const struct workload *workload, bool exact, struct strings *gaps)
{
    struct picture_summary pictures = workload_pictures(workload, true);
    if (pictures.first || (exact && pictures.verdict == PICTURE_CLOSE))
        return true;
    if (!workload_is_inspected(workload))
        strings_addf(gaps, "%s was not inspected on both sides; run utc-gather --inspect",
                     workload->name);
    else if (pictures.verdict == PICTURE_UNSTABLE || pictures.verdict == PICTURE_NOT_CAPTURED)
        strings_addf(gaps, "a picture of %s may be different (%s)", workload->name,
                     pictures.verdict == PICTURE_UNSTABLE
                         ? "it differs from itself; replay a capture of it"
                         : reason_in_words(pictures.reason));
    return false;
}
