#include "compare/analysis/workload.h"

#include <math.h>
#include <string.h>

#include "common/map.h"
#include "common/text.h"
#include "compare/analysis/fairness.h"
#include "compare/analysis/frequency.h"
#include "compare/analysis/metrics.h"
#include "compare/analysis/outliers.h"
#include "compare/match/match.h"

static char *explain_no_samples(const struct alias_runs *runs)
{
    if (!runs->len && runs->failures.len)
        return xasprintf("every run of %s failed: %s", runs->alias,
                         array_last(&runs->failures)->cause);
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
                       const struct run_pairs *pairs,
                       const struct inspected_alias *const inspected[SIDES],
                       const struct analysis_options *options)
{
    static const struct trace missing_partner;
    ARRAY(const struct trace *) traces[SIDES] = {{0}};
    const struct trace *untimed[SIDES][INSPECTION_RUNS];
    struct match_input input = {.workload = workload->name,
                                .options = options->match,
                                .in_turns = workload->design.in_turns};
    for (int side = 0; side < SIDES; side++) {
        array_each (run, &pairs->runs[side])
            array_add(&traces[side], *run ? &(*run)->trace : &missing_partner);
        input.runs[side] = traces[side].items;
        input.run_count[side] = (uint32_t)traces[side].len;
        input.untimed[side] = untimed[side];
        input.untimed_count[side] = inspected[side] ? inspected[side]->runs : 0;
        for (uint32_t run = 0; run < input.untimed_count[side]; run++)
            untimed[side][run] = &inspected[side]->traces[run];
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
    notes_count(
        notes, NOTE_WARNING,
        "The runs differ in length, so only the stretch that they share is compared: left out",
        a->unshared_frames + b->unshared_frames, "frame", ".");
    if (matching->stretched)
        notes_add(notes, NOTE_INFO,
                  "The sides cover the same ground in different numbers of frames, so whole runs "
                  "are compared.");
    if (matching->repetitions > 0)
        notes_add(notes, NOTE_WARNING,
                  "Nothing ends a frame, and the runs repeat their work unequally often (B %.3g "
                  "times as often as A), so GPU time is given for A's number of repetitions.",
                  matching->repetitions);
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
    size_t unmatched = 0, guessed = 0;
    array_each (pass, &workload->all_passes) {
        unmatched += pass->verdict == VERDICT_ADDED || pass->verdict == VERDICT_REMOVED;
        guessed += pass->event.guessed;
    }
    notes_count(notes, NOTE_WARNING, "The sides did different work:", unmatched, "event",
                " on one side only, which GPU time includes and the TOTAL line does not.");
    notes_count(notes, NOTE_WARNING, "The sides did different work:", matching->reshaped,
                "matched event", " with another size, draw count or group count.");
    notes_count(notes, NOTE_WARNING, "No verdict is given for", guessed, "look-alike",
                ", since it is a guess that both sides did the same work there. Debug labels can "
                "make it certain.");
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

static void set_aside_outliers(struct workload *workload, struct matching *matching,
                               const struct run_pairs *pairs, struct notes *notes)
{
    for (enum side side = SIDE_A; side < SIDES; side++) {
        struct outliers outliers = outliers_set_aside(matching, side, workload->design.in_turns);
        array_each (outlier, &outliers) {
            const struct catalog_run *entry = pairs->runs[side].items[outlier->run]->entry;
            array_add(&workload->sides[side].set_aside, entry->loop);
            notes_add(notes, NOTE_WARNING,
                      "Loop %u of %s is set aside: %+.0f%% against that alias's other runs.",
                      entry->loop, entry->alias, outlier->percent);
        }
        array_finish(&outliers);
    }
}

static void attach_runs(struct finding *finding, const struct workload *workload,
                        const struct run_pairs *pairs)
{
    for (int side = 0; side < SIDES; side++) {
        finding->run_frames[side] = workload->sides[side].run_frames;
        finding->workload_runs[side] = (uint32_t)pairs->runs[side].len;
    }
}

/* Returns a finding for each of the events, which it takes. */
static struct finding *take_events(struct events *events, const struct passes_facts *facts,
                                   const struct workload *workload, const struct run_pairs *pairs)
{
    struct finding *findings = xcalloc(events->len, sizeof(*findings));
    for (size_t i = 0; i < events->len; i++) {
        findings[i].event = events->items[i];
        findings[i].outer =
            events->items[i].outer == MAP_NONE ? NULL : &findings[events->items[i].outer];
        findings[i].facts = facts ? &facts->items[i] : NULL;
        attach_runs(&findings[i], workload, pairs);
    }
    array_finish(events);
    return findings;
}

static void take_matching(struct workload *workload, struct matching *matching,
                          const struct run_pairs *pairs)
{
    const struct workload_facts *facts = workload->facts;
    metrics_collect(workload, matching, pairs);
    for (enum metric metric = 0; metric < METRICS; metric++)
        attach_runs(&workload->metrics[metric], workload, pairs);
    workload->all_passes.len = matching->passes.len;
    workload->all_passes.items =
        take_events(&matching->passes, facts ? &facts->passes : NULL, workload, pairs);
    workload->replay_events.len = matching->events.len;
    workload->replay_events.items =
        take_events(&matching->events, facts ? &facts->events : NULL, workload, pairs);

    workload->names = matching->names;
    matching->names = (struct strings){0};
    workload->frame_model = matching->model;
    workload->frameless = matching->frameless;
    workload->matched_by = match_method_name((int)matching->matched_by);
    for (int side = 0; side < SIDES; side++) {
        workload->sides[side].frames = matching->tallies[side].frames;
        workload->sides[side].warmup_frames = matching->tallies[side].warmup_frames;
    }
}

/* Whole frames are summed up as the passes are, since many passes show better than one total which
 * summary is the steadiest. */
static void measure(struct workload *workload, struct tests *tests, const struct matching *matching,
                    const struct criteria *criteria)
{
    struct event gaps = {0};
    for (enum side side = SIDE_A; side < SIDES; side++)
        gaps.sides[side].samples = matching->frames[side].untimed;
    struct measuring how = {FAMILY_REPLAY_EVENTS, SUMMARY_MEAN, &workload->design,
                            .criteria = criteria, .gaps = &gaps};
    findings_measure(tests, workload->replay_events.items, workload->replay_events.len, &how);

    struct findings work = {0};
    array_each (pass, &workload->all_passes) {
        frequency_check(pass, workload->design.evidence);
        if (pass_is_gpu_work(pass))
            array_add(&work, pass);
    }
    how.family = FAMILY_PASSES;
    how.summary = SUMMARIES;
    how.summary =
        findings_measure(tests, workload->all_passes.items, workload->all_passes.len, &how);
    workload->summary = run_summary_name(how.summary);

    for (enum metric metric = 0; metric < METRICS; metric++) {
        how.family = metric == METRIC_GPU_TIME ? FAMILY_GPU_TIME : FAMILY_OTHER_TIMES;
        how.parts = metric == METRIC_GPU_TIME ? &work : NULL;
        if (workload_metric(workload, metric))
            findings_measure(tests, &workload->metrics[metric], 1, &how);
    }
    array_finish(&work);
}

static void compare_runs(struct workload *workload, struct tests *tests,
                         const struct run_pairs *pairs,
                         const struct inspected_alias *const inspected[SIDES],
                         const struct analysis_options *options, struct notes *notes)
{
    const struct criteria *criteria = &options->criteria;
    workload->design = run_pairs_design(pairs, criteria);
    struct matching matching;
    match_runs(&matching, workload, pairs, inspected, options);
    if (inspected[SIDE_A] || inspected[SIDE_B]) {
        workload->facts = workload_facts_create(inspected, &matching, &options->selection.frames);
        notes_count(notes, NOTE_INFO, "Left out", workload->facts->unjoined, "inspected span",
                    " whose pass is in doubt.");
    }
    if (!criteria->frames_rule) {
        set_aside_outliers(workload, &matching, pairs, notes);
        note_evidence(notes, pairs, workload->design.evidence);
    }
    take_matching(workload, &matching, pairs);
    array_each (pass, &workload->all_passes)
        pass->only_a_parent = (options->selection.kinds || options->selection.start_event) &&
                              !pass->event.of_event_kind;
    measure(workload, tests, &matching, criteria);

    note_frames(notes, &matching, options);
    note_matching(notes, &matching, workload, options);
    fairness_check(pairs, notes);
    matching_finish(&matching);
    if (!workload->all_passes.len && !workload->replay_events.len)
        workload->error =
            xstrdup("no frame that could be compared holds the chosen event; see what each side "
                    "holds with 'utc-compare details', or try --frames 0:");
}

/* Runs that failed for one cause share a sentence. */
static void note_cause(struct notes *notes, const struct alias_runs *runs,
                       const struct failed_run *first)
{
    struct strings loops = {0};
    array_each (failure, &runs->failures) {
        if (strcmp(failure->cause, first->cause) != 0)
            continue;
        if (failure < first)
            break;
        strings_addf(&loops, "%u", failure->loop);
    }
    size_t count = loops.len;
    char *list = strings_join_and_finish(&loops, ", ");
    /* Where every run failed, the workload's error gives the last cause. */
    if (count && (runs->len || strcmp(first->cause, array_last(&runs->failures)->cause) != 0))
        notes_add(notes, NOTE_MISSING, "%zu of %zu runs of %s failed (loop%s %s): %s", count,
                  runs->len + runs->failures.len, runs->alias, text_plural(count), list,
                  first->cause);
    free(list);
}

static void report_failures(struct workload_side *side, const struct alias_runs *runs,
                            struct notes *notes)
{
    array_each (failure, &runs->failures) {
        strings_addf(&side->failures, "loop %u: %s", failure->loop, failure->cause);
        note_cause(notes, runs, failure);
    }
}

void workload_measure(struct workload *workload, struct tests *tests, const struct alias_runs *a,
                      const struct alias_runs *b, const struct analysis_options *options,
                      struct notes *notes)
{
    struct run_pairs pairs;
    run_pairs_init(&pairs, a, b, options->paired);
    if (!options->criteria.frames_rule)
        run_pairs_cut_to_look(&pairs, notes);
    workload->look = pairs.look;
    workload->matched_by = match_method_name(MATCH_INDEX);
    workload->summary = "mean";
    for (enum side side = SIDE_A; side < SIDES; side++) {
        const struct loaded_run *first = run_pairs_first(&pairs, side);
        workload->sides[side].runs = pairs.counts[side];
        report_failures(&workload->sides[side], side == SIDE_A ? a : b, notes);
        if (first)
            provenance_init(&workload->sides[side].provenance, first);
        workload->has_timed_draws |= first && strings_has(&first->trace.events, "start_draw");
    }

    if (pairs.counts[SIDE_A] && pairs.counts[SIDE_B])
        compare_runs(workload, tests, &pairs,
                     (const struct inspected_alias *const[]){a->inspected, b->inspected}, options,
                     notes);
    else if (lacks_the_event(a) && lacks_the_event(b))
        notes_add(notes, NOTE_INFO, "Neither side has the chosen event.");
    else
        workload->error = explain_no_samples(pairs.counts[SIDE_A] ? b : a);
    if (!a->len && !b->len && b->failures.len && strcmp(a->alias, b->alias) != 0) {
        char *of_a = workload->error, *of_b = explain_no_samples(b);
        workload->error = xasprintf("%s; %s", of_a, of_b);
        free(of_a);
        free(of_b);
    }
    run_pairs_finish(&pairs);
}
