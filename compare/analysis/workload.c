#include "compare/analysis/workload.h"

#include <string.h>

#include "compare/analysis/fairness.h"
#include "compare/match/match.h"
#include "compare/stats/measure.h"

static struct provenance provenance_of(const struct record *record)
{
    struct provenance provenance = {.device = xstrdup_or_null(record->device),
                                    .driver_path = xstrdup_or_null(record->driver_path),
                                    .driver_build_id = xstrdup_or_null(record->driver_build_id),
                                    .host = xstrdup_or_null(record->host)};
    if (record->driver && record->driver_info)
        provenance.driver = xasprintf("%s %s", record->driver, record->driver_info);
    else
        provenance.driver = xstrdup_or_null(record->driver ? record->driver : record->driver_info);
    return provenance;
}

static char *explain_no_samples(const struct alias_runs *runs)
{
    if (!runs->len)
        return xasprintf("no trace under alias %s; gather it, or see its log for why it failed",
                         runs->alias);
    array_each (run, runs) {
        if (run->trace.error)
            return xstrdup(run->trace.error);
        if (!run->trace.frames.len)
            return xasprintf("%s has no frame within --frames; widen that", run->trace.path);
    }
    return xasprintf("no timed span of the chosen event under alias %s", runs->alias);
}

/* A workload that simply lacks the event, as a compute job lacks draws, is not at fault. */
static bool lacks_the_event(const struct alias_runs *runs)
{
    array_each (run, runs) {
        if (run->trace.error || run->trace.spans.len || !run->trace.events.len ||
            !run->trace.frames.len)
            return false;
    }
    return runs->len > 0;
}

static void match_runs(struct matching *matching, const struct workload *workload,
                       const struct run_pairs *pairs, const struct analysis_options *options)
{
    static const struct trace missing_partner;
    ARRAY(const struct trace *) traces[SIDES] = {{0}};
    struct match_input input = {.workload = workload->name, .options = options->match};
    for (int side = 0; side < SIDES; side++) {
        array_each (run, &pairs->runs[side])
            array_add(&traces[side], *run ? &(*run)->trace : &missing_partner);
        input.runs[side] = traces[side].items;
        input.run_count[side] = (uint32_t)traces[side].len;
    }
    matching_init(matching, &input);
    array_finish(&traces[SIDE_A]);
    array_finish(&traces[SIDE_B]);
}

static void note_frames(struct notes *notes, const struct matching *matching,
                        const struct analysis_options *options)
{
    static const char *const readings[] = {
        [FRAMES_REPEATED] = "true: one frame repeats, so each frame is a sample",
        [FRAMES_REPLAY] = "false: a replay, so each frame is compared with the same frame of the "
                          "other runs",
        [FRAMES_LIVE] = "true: a live program whose frames vary, so like frames are samples of "
                        "each other",
    };
    if (options->match.loops_merged == LOOPS_INFERRED)
        notes_add(notes, NOTE_INFO, "Inferred --loops-merged %s.", readings[matching->model]);
    const struct match_tally *a = &matching->tallies[SIDE_A], *b = &matching->tallies[SIDE_B];
    notes_count(notes, NOTE_INFO, "Left out", a->warmup_frames + b->warmup_frames, "warm-up frame",
                "; --frames 0: keeps them.");
    notes_count(notes, NOTE_INFO, "Left out", a->last_frames + b->last_frames, "last frame",
                " unlike any other, as when a run is cut short.");
    notes_count(notes, NOTE_INFO, "Left out", a->replayer_spans + b->replayer_spans, "span",
                " of RenderDoc's own preview passes.");
    notes_count(notes, NOTE_WARNING, "Left out", a->unplaced_spans + b->unplaced_spans, "span",
                " that could belong to more than one event, in frames with rows or passes "
                "missing.");
}

static void note_matching(struct notes *notes, const struct matching *matching,
                          const struct workload *workload, const struct analysis_options *options)
{
    if (options->match.method == MATCH_AUTO && matching->matched_by != MATCH_INDEX)
        notes_add(notes, NOTE_INFO,
                  "Matched by label and shape, since the sides hold different sequences of "
                  "events.");
    notes_count(notes, NOTE_WARNING, "The sides did different work:", workload->unmatched.len,
                "event", " on one side only, left out of the totals.");
    notes_count(notes, NOTE_WARNING, "The sides did different work:", matching->reshaped,
                "matched event", " with another size, draw count or group count.");
    notes_count(notes, NOTE_WARNING, "Matched", matching->placed_by_time, "look-alike event",
                " by duration, since one side has more of them; debug labels would make it "
                "certain.");
}

static void note_evidence(struct notes *notes, const struct run_pairs *pairs,
                          enum evidence evidence)
{
    if (evidence == EVIDENCE_FRAMES)
        notes_add(notes, NOTE_WARNING,
                  "The verdicts are provisional: with under 3 runs a side, a change cannot be "
                  "told from the difference between any two runs. For firm ones, gather both "
                  "aliases in one utc-gather call with --loops 10.");
    if (evidence == EVIDENCE_SEQUENTIAL)
        notes_add(notes, NOTE_WARNING,
                  "The runs were not interleaved, so drift of the machine can look like a "
                  "change. For firmer verdicts, gather both aliases in one utc-gather call.");
    if (evidence == EVIDENCE_PAIRED)
        notes_count(notes, NOTE_INFO, "Only the KS test uses",
                    pairs->counts[SIDE_A] + pairs->counts[SIDE_B] - 2 * pairs->pairs, "run",
                    " without a partner in the same loop.");
}

static void take_events(struct workload *workload, struct matching *matching)
{
    array_reserve(&workload->findings, matching->events.len);
    array_each (event, &matching->events) {
        if (event->sides[SIDE_A].present && event->sides[SIDE_B].present)
            array_add(&workload->findings, (struct finding){.event = *event});
        else
            array_add(&workload->unmatched, *event);
    }
    matching->events.len = 0;
    workload->names = matching->names;
    matching->names = (struct strings){0};
    workload->frame_model = matching->model;
    workload->matched_by = match_method_name((int)matching->matched_by);
    for (int side = 0; side < SIDES; side++) {
        workload->sides[side].frames = matching->tallies[side].frames;
        workload->sides[side].warmup_frames = matching->tallies[side].warmup_frames;
    }
}

static void compare_runs(struct workload *workload, const struct run_pairs *pairs,
                         const struct analysis_options *options, struct notes *notes)
{
    const struct criteria *criteria = &options->criteria;
    enum evidence evidence =
        criteria->frames_rule ? EVIDENCE_FRAMES : evidence_from(pairs->counts, pairs->paired);
    struct matching matching;
    match_runs(&matching, workload, pairs, options);
    take_events(workload, &matching);
    workload->summary =
        findings_measure(workload->findings.items, workload->findings.len, evidence, criteria);

    if (!criteria->frames_rule)
        note_evidence(notes, pairs, evidence);
    note_frames(notes, &matching, options);
    note_matching(notes, &matching, workload, options);
    fairness_check(pairs, notes);
    matching_finish(&matching);
    if (!workload->findings.len)
        workload->error = xstrdup("the sides have no event in common; see what each holds with "
                                  "'utc-compare details', or try --match index");
}

void workload_measure(struct workload *workload, const struct alias_runs *a,
                      const struct alias_runs *b, const struct analysis_options *options,
                      struct notes *notes)
{
    struct run_pairs pairs;
    run_pairs_init(&pairs, a, b, options->paired);
    workload->matched_by = match_method_name(MATCH_INDEX);
    workload->summary = "mean";
    for (enum side side = SIDE_A; side < SIDES; side++) {
        const struct loaded_run *first = run_pairs_first(&pairs, side);
        workload->sides[side].runs = pairs.counts[side];
        if (first)
            workload->sides[side].provenance = provenance_of(&first->record);
    }

    if (pairs.counts[SIDE_A] && pairs.counts[SIDE_B])
        compare_runs(workload, &pairs, options, notes);
    else if (lacks_the_event(a) && lacks_the_event(b))
        notes_add(notes, NOTE_INFO, "Neither side has the chosen event.");
    else
        workload->error = explain_no_samples(pairs.counts[SIDE_A] ? b : a);
    run_pairs_finish(&pairs);
}
