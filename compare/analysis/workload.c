#include "compare/analysis/workload.h"

#include <string.h>

#include "common/text.h"
#include "compare/analysis/profile.h"
#include "compare/stats/between_runs.h"

static const char *explain_no_samples(const struct alias_runs *runs)
{
    if (!runs->len && runs->failures.len)
        return words("every run of %s failed: %s", runs->alias, array_last(&runs->failures)->cause);
    if (!runs->len)
        return words("no trace under alias %s; gather it, or see its log for why it failed",
                     runs->alias);
    array_each (run, runs) {
        if (run->trace.error)
            return run->trace.error;
        if (!run->trace.frames.len)
            return words("%s has no frame within --frames; widen that", run->trace.path);
    }
    return words("no timed span of the chosen event under alias %s", runs->alias);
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

static bool is_reshaped(const struct finding *finding)
{
    const struct event_side *sides = finding->event.sides;
    return finding_is_matched(finding) && shape_key(&sides[SIDE_A].shape, BY_FORM | BY_WORK) !=
                                              shape_key(&sides[SIDE_B].shape, BY_FORM | BY_WORK);
}

static void note_matching(struct workload *workload, const struct matching *matching,
                          const struct analysis_options *options)
{
    if (options->match.method == MATCH_AUTO && matching->matched_by != MATCH_INDEX)
        workload_note(workload, NOTE_INFO,
                      "Matched by label and shape, since the sides hold different sequences of "
                      "events.");
    size_t unmatched = 0, guessed = 0, reshaped = 0, reshaped_events = 0;
    /* Without frames, the order of the events is the program's own business. */
    array_each (event, &workload->replay_events)
        reshaped_events += !workload->frameless && is_reshaped(event);
    array_each (pass, &workload->all_passes) {
        unmatched += pass->verdict == VERDICT_ADDED || pass->verdict == VERDICT_REMOVED;
        guessed += pass->event.guessed;
        reshaped += is_reshaped(pass);
    }
    workload_count(workload, NOTE_INFO, "The sides did different work:", unmatched, "event",
                   " on one side only, which GPU time includes.");
    workload_count(workload, NOTE_INFO, "The sides did different work:",
                   reshaped > reshaped_events ? reshaped : reshaped_events, "matched event",
                   " with another size, draw count or group count.");
    workload_count(
        workload, NOTE_WARNING, "No verdict is given for", guessed, "look-alike",
        ", since it is a guess that both sides did the same work there. Debug labels can "
        "make it certain.");
}

static void note_evidence(struct workload *workload, const struct run_pairs *pairs)
{
    enum evidence evidence = workload->design.evidence;
    if (evidence == EVIDENCE_FRAMES)
        workload_note(workload, NOTE_WARNING,
                      "The verdicts are provisional: with under 3 runs a side, a change cannot be "
                      "told from the difference between any two runs. For firm ones, gather both "
                      "aliases in one utc-gather call with --loops 10.");
    if (evidence == EVIDENCE_SEQUENTIAL)
        workload_note(workload, NOTE_WARNING,
                      "The runs were not interleaved, so drift of the machine can look like a "
                      "change. For firmer verdicts, gather both aliases in one utc-gather call.");
    workload_count(workload, NOTE_INFO, "Left out", pairs->unpaired, "run",
                   " without a partner in the same loop.");
}

static void empty_run(struct matching *matching, enum side side, uint32_t run)
{
    struct frame_samples *frames = &matching->frames[side];
    samples_empty_run(&frames->gpu_time, run);
    samples_empty_run(&frames->untimed, run);
    samples_empty_run(&frames->frame_time, run);
    samples_empty_run(&frames->stamped_gpu_time, run);
    frames->run_frames[run] = 0;
    array_each (pass, &matching->passes)
        samples_empty_run(&pass->sides[side].samples, run);
    array_each (event, &matching->events)
        samples_empty_run(&event->sides[side].samples, run);
}

static void set_aside_wild_runs(struct workload *workload, struct matching *matching,
                                const struct run_pairs *pairs)
{
    struct wild_run wild[SIDES];
    wild_runs_find(wild, &matching->frames[SIDE_A].gpu_time, &matching->frames[SIDE_B].gpu_time,
                   &workload->design);
    for (enum side side = SIDE_A; side < SIDES; side++) {
        if (!wild[side].found)
            continue;
        const struct catalog_run *entry = pairs->runs[side].items[wild[side].run]->entry;
        array_add(&workload->sides[side].set_aside, entry->loop);
        workload_add_caveat(
            workload, wild[side].may_recur ? DOUBT_ALL | DOUBT_FOR_NOW : DOUBT_NOTHING,
            "Loop %u of %s is set aside: %+.0f%% against that alias's other runs.%s", entry->loop,
            entry->alias, wild[side].percent,
            wild[side].may_recur ? " It takes 10 loops to show that this is rare." : "");
        empty_run(matching, side, wild[side].run);
        if (pairs->paired)
            empty_run(matching, !side, wild[side].run);
    }
}

static void attach_runs(struct finding *finding, const struct workload *workload)
{
    finding->design = &workload->design;
    for (int side = 0; side < SIDES; side++)
        finding->run_frames[side] = workload->sides[side].run_frames;
}

/* Returns a finding for each of the events, which it takes. */
static struct finding *take_events(struct events *events, const struct passes_facts *facts,
                                   const struct workload *workload)
{
    struct finding *findings = xcalloc(events->len, sizeof(*findings));
    for (size_t i = 0; i < events->len; i++) {
        findings[i].event = events->items[i];
        findings[i].outer =
            events->items[i].outer == MAP_NONE ? NULL : &findings[events->items[i].outer];
        findings[i].facts = facts ? &facts->items[i] : NULL;
        attach_runs(&findings[i], workload);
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
        attach_runs(&workload->metrics[metric], workload);
    workload->all_passes.len = matching->passes.len;
    workload->all_passes.items =
        take_events(&matching->passes, facts ? &facts->passes : NULL, workload);
    workload->replay_events.len = matching->events.len;
    workload->replay_events.items =
        take_events(&matching->events, facts ? &facts->events : NULL, workload);

    workload->frame_model = matching->model;
    workload->frameless = matching->frameless;
    workload->matched_by = match_method_name((int)matching->matched_by);
    for (int side = 0; side < SIDES; side++) {
        workload->sides[side].frames = matching->frame_counts[side][KEPT];
        workload->sides[side].warmup_frames = matching->frame_counts[side][OMITTED_WARMUP];
    }
}

/* The passes are the parts of the GPU time of their own runs, which bare runs have replaced. */
static void test_with_passes(struct workload *workload, struct matching *matching,
                             const struct criteria *criteria)
{
    struct finding *gpu_time = &workload->metrics[METRIC_GPU_TIME], stamped = {0};
    struct findings work = workload_matched_work(workload);
    if (matching->from_bare) {
        for (enum side side = SIDE_A; side < SIDES; side++) {
            struct samples *samples = &matching->frames[side].stamped_gpu_time;
            stamped.event.sides[side] = (struct event_side){true, .samples = *samples};
            *samples = (struct samples){0};
        }
        attach_runs(&stamped, workload);
        findings_measure(&stamped, 1, FAMILY_GPU_TIME, criteria);
        finding_test_by_parts(&stamped, &work, criteria->alpha);
        finding_test_with(gpu_time, &stamped);
    } else {
        finding_test_by_parts(gpu_time, &work, criteria->alpha);
    }
    finding_finish(&stamped);
    array_finish(&work);
}

static void measure(struct workload *workload, struct matching *matching,
                    const struct criteria *criteria)
{
    findings_measure(workload->replay_events.items, workload->replay_events.len,
                     FAMILY_REPLAY_EVENTS, criteria);
    findings_measure(workload->all_passes.items, workload->all_passes.len, FAMILY_PASSES, criteria);
    for (enum metric metric = 0; metric < METRICS; metric++) {
        if (workload_metric(workload, metric))
            findings_measure(&workload->metrics[metric], 1,
                             metric == METRIC_GPU_TIME ? FAMILY_GPU_TIME : FAMILY_OTHER_TIMES,
                             criteria);
    }
    if (workload_metric(workload, METRIC_GPU_TIME))
        test_with_passes(workload, matching, criteria);
}

static void compare_runs(struct workload *workload, const struct run_pairs *pairs,
                         const struct analysis_options *options)
{
    const struct alias_runs *a = pairs->aliases[SIDE_A], *b = pairs->aliases[SIDE_B];
    const struct inspected_alias *const inspected[SIDES] = {a->inspected, b->inspected};
    workload->design = run_pairs_design(pairs, &workload->look, &options->criteria);
    struct matching matching;
    tabulate(&matching, workload, pairs, options);
    if (!b->alias)
        workload->profile = profile_create(workload->name, &matching, pairs, options->filter);
    if (inspected[SIDE_A] || inspected[SIDE_B]) {
        workload->facts = workload_facts_create(inspected, &matching, &options->selection.frames);
        workload_count(workload, NOTE_INFO, "Left out", workload->facts->unjoined, "inspected span",
                       " whose pass is in doubt.");
    }
    if (b->alias)
        set_aside_wild_runs(workload, &matching, pairs);
    take_matching(workload, &matching, pairs);
    array_each (pass, &workload->all_passes)
        pass->only_a_parent = (options->selection.kinds || options->selection.start_event) &&
                              !pass->event.of_event_kind;
    measure(workload, &matching, &options->criteria);

    if (b->alias) {
        const char *chosen = run_pairs_first(pairs, SIDE_B)->record.confirms;
        workload->confirms = chosen && strcmp(chosen, b->alias) == 0;
        note_evidence(workload, pairs);
        note_matching(workload, &matching, options);
        fairness_judge(workload, pairs);
    }
    matching_finish(&matching);
    if (!workload->all_passes.len && !workload->replay_events.len &&
        !run_pairs_first(pairs, SIDE_A)->trace.has_batch_rows)
        workload->error = "no frame that could be compared holds the chosen event; see what each "
                          "side holds with 'utc-compare details', or try --frames 0:";
}

/* Runs that failed for one cause share a sentence. */
static void note_cause(struct workload *workload, const struct alias_runs *runs,
                       const struct catalog_run *first)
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
    const char *list = words_join(&loops, ", ");
    /* Where every run failed, the workload's error gives the last cause. */
    if (count && (runs->len || strcmp(first->cause, array_last(&runs->failures)->cause) != 0))
        workload_note(workload, NOTE_MISSING, "%zu of %zu runs of %s failed (loop%s %s): %s", count,
                      runs->len + runs->failures.len, runs->alias, text_plural(count), list,
                      first->cause);
}

static void cut_to_look(struct workload *workload, struct run_pairs *pairs)
{
    struct look *look = &workload->look;
    if (!run_pairs_cut_to_look(pairs, look))
        workload_note(
            workload, NOTE_WARNING,
            "The gather could stop early, by a rule that is damaged or of a newer utc, so "
            "its verdicts are false more often than --alpha says.");
    if (look->planned)
        workload_note(
            workload, NOTE_INFO,
            "The gather could stop at any of its planned looks, so alpha is divided among them "
            "and intervals are wider.");
    workload_count(workload, NOTE_INFO, "Left out", look->loops ? look->pairs - look->loops : 0,
                   "loop",
                   " since the last planned look; they count once --resume reaches the next.");
}

void workload_measure(struct workload *workload, const struct alias_runs *a,
                      const struct alias_runs *b, const struct analysis_options *options)
{
    struct run_pairs pairs;
    run_pairs_init(&pairs, a, b, options->paired);
    cut_to_look(workload, &pairs);
    workload->matched_by = match_method_name(MATCH_INDEX);
    for (enum side side = SIDE_A; side < SIDES; side++) {
        const struct loaded_run *first = run_pairs_first(&pairs, side);
        workload->sides[side].runs = (uint32_t)pairs.runs[side].len;
        array_each (failure, &pairs.aliases[side]->failures) {
            strings_addf(&workload->sides[side].failures, "loop %u: %s", failure->loop,
                         failure->cause);
            note_cause(workload, pairs.aliases[side], failure);
        }
        struct record *record = &workload->sides[side].record;
        if (first)
            *record = record_copy(&first->record);
        if (first && first->has_record && !record->workload)
            record->workload = xstrdup(workload->name);
        workload->has_timed_draws |= first && strings_has(&first->trace.events, "start_draw");
    }

    if (pairs.runs[SIDE_A].len && (pairs.runs[SIDE_B].len || !b->alias))
        compare_runs(workload, &pairs, options);
    else if (lacks_the_event(a) && (!b->alias || lacks_the_event(b)))
        workload_note(workload, NOTE_INFO, "Neither side has the chosen event.");
    else
        workload->error = explain_no_samples(pairs.runs[SIDE_A].len ? b : a);
    if (b->alias && !a->len && !b->len && b->failures.len && strcmp(a->alias, b->alias) != 0)
        workload->error = WORDS_OF("; ", workload->error, explain_no_samples(b));
    run_pairs_finish(&pairs);
}
