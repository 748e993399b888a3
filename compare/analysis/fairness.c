/* Whether the runs of A and B were made alike, as far as their records and traces show. */
#include <math.h>
#include <string.h>

#include "common/vocabulary.h"
#include "compare/analysis/workload.h"

/* A side that was throttled for less than this percentage of its time gets no caveat. */
#define NOTABLE_THROTTLING 5.0

static bool known_to_differ(const char *a, const char *b)
{
    return a && b && strcmp(a, b) != 0;
}

/* Mesa adds the compiler's version to a device's name, in brackets. */
static bool devices_differ(const struct record *a, const struct record *b)
{
    if (known_to_differ(a->vendor_id, b->vendor_id) || known_to_differ(a->device_id, b->device_id))
        return true;
    if (!a->device || !b->device)
        return false;
    size_t length = strcspn(a->device, "(");
    return length != strcspn(b->device, "(") || strncmp(a->device, b->device, length) != 0;
}

/* Returns the side's mean clock, or NAN. */
static double check_clock(struct workload *workload, const struct run_pairs *pairs, enum side side)
{
    const char *alias = pairs->aliases[side]->alias;
    struct strings reasons = {0};
    double hertz = 0, throttled = 0;
    unsigned clocked = 0, ramped = 0;
    array_each (run, &pairs->runs[side]) {
        const struct record *record = &(*run)->record;
        hertz += (double)record->clock_hertz.value;
        clocked += record->clock_hertz.known;
        ramped += record->clock_ramped;
        throttled += record->throttled_percent / (double)pairs->runs[side].len;
        array_each (reason, &record->throttle_reasons)
            strings_add_once(&reasons, *reason);
    }
    const char *list = reasons.len ? words_join(&reasons, ", ") : "";
    if (throttled >= NOTABLE_THROTTLING)
        workload_add_caveat(workload, DOUBT_NOTHING,
                            "The GPU was throttled (%s) for %.0f%% of %s's time.", list, throttled,
                            alias);
    if (ramped)
        workload_add_caveat(workload, DOUBT_NOTHING,
                            "The GPU's clock was still rising in %u of %s's runs; longer runs or a "
                            "fixed clock would steady it.",
                            ramped, alias);
    return clocked ? hertz / clocked : NAN;
}

static void check_runs(struct workload *workload, const struct run_pairs *pairs, enum side side)
{
    const struct record *first = &run_pairs_first(pairs, side)->record;
    const char *alias = pairs->aliases[side]->alias, *reason = NULL;
    size_t unmeasured = 0, overlaps = 0;
    array_each (run, &pairs->runs[side]) {
        unmeasured += (*run)->trace.unmeasured;
        overlaps += (size_t)(*run)->record.turn_overlaps;
        reason = reason ? reason : (*run)->trace.unmeasured_reason;
        if (devices_differ(first, &(*run)->record) ||
            known_to_differ(first->driver_build_id, (*run)->record.driver_build_id))
            workload_add_caveat(
                workload, DOUBT_ALL,
                "The runs of %s did not all use one device and driver build; gather it again.",
                alias);
    }
    workload_count(workload, NOTE_WARNING,
                   words("For the reason %s, the traces of %s have", reason ? reason : "", alias),
                   unmeasured, "unmeasured span", ", whose time is missing from this comparison.");
    workload_count(workload, NOTE_WARNING,
                   words("Work of %s may have overlapped another alias's after", alias), overlaps,
                   "turn",
                   " that had to end first. If the answer is close, gather with --no-turns too.");
}

static void check_setup(struct workload *workload, const struct record *a, const struct record *b,
                        const char *alias_a, const char *alias_b)
{
    if (devices_differ(a, b))
        workload_note(workload, NOTE_WARNING,
                      "The sides ran on different devices: %s on %s, %s on %s.", alias_a,
                      a->device ? a->device : "one", alias_b, b->device ? b->device : "another");
    if (known_to_differ(a->host, b->host))
        workload_note(workload, NOTE_WARNING,
                      "The sides ran on different hosts: %s on %s, %s on %s.", alias_a, a->host,
                      alias_b, b->host);
    if (known_to_differ(a->source, b->source))
        workload_add_caveat(
            workload, DOUBT_ALL,
            "The sides were timed differently: %s with --source %s, %s with --source %s.", alias_a,
            a->source, alias_b, b->source);
    const char *settings[][3] = {{UTC_ENV_EVENTS, a->layer_events, b->layer_events},
                                 {UTC_ENV_FRAME_END, a->layer_frame_end, b->layer_frame_end},
                                 {UTC_ENV_FRAMES, a->layer_frames, b->layer_frames},
                                 {UTC_ENV_SERIALIZE, a->layer_serialize, b->layer_serialize}};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        if (known_to_differ(settings[i][1], settings[i][2]))
            workload_add_caveat(
                workload, DOUBT_ALL,
                "The sides were measured with different layer settings: %s is %s for %s and %s "
                "for %s. That alone changes times; gather both the same way.",
                settings[i][0], settings[i][1], alias_a, settings[i][2], alias_b);
    }
}

/* A rebuilt driver keeps its path and its version, so only the build id can show sameness. */
static bool nothing_differs(const struct workload *workload, const struct record *a,
                            const struct record *b)
{
    array_each (pass, &workload->all_passes) {
        const struct event_side *sides = pass->event.sides;
        if (shape_key(&sides[SIDE_A].shape, BY_EVERYTHING) !=
            shape_key(&sides[SIDE_B].shape, BY_EVERYTHING))
            return false;
    }
    return a->driver_build_id && b->driver_build_id &&
           strcmp(a->driver_build_id, b->driver_build_id) == 0 &&
           strings_equal(&a->environment, &b->environment) &&
           strings_equal(&a->wrapper, &b->wrapper) &&
           !record_inputs_changed(&a->inputs, &b->inputs);
}

void fairness_judge(struct workload *workload, const struct run_pairs *pairs)
{
    const struct loaded_run *a = run_pairs_first(pairs, SIDE_A),
                            *b = run_pairs_first(pairs, SIDE_B);
    const char *alias_a = pairs->aliases[SIDE_A]->alias, *alias_b = pairs->aliases[SIDE_B]->alias;
    double hertz_a = check_clock(workload, pairs, SIDE_A),
           hertz_b = check_clock(workload, pairs, SIDE_B);
    if (100 * fabs(hertz_b / hertz_a - 1) > workload->design.margin)
        workload_add_caveat(workload, DOUBT_ALL,
                            "The GPU's clock was %.0f MHz for %s and %.0f MHz for %s, which alone "
                            "changes times; fix the clock and gather again.",
                            hertz_a / 1e6, alias_a, hertz_b / 1e6, alias_b);
    check_setup(workload, &a->record, &b->record, alias_a, alias_b);
    check_runs(workload, pairs, SIDE_A);
    check_runs(workload, pairs, SIDE_B);
    if (!a->has_record || !b->has_record)
        return;
    if (a->record.wants_turns != b->record.wants_turns)
        workload_add_caveat(
            workload, DOUBT_ALL,
            "%s was gathered with --turns and %s without. That alone changes times; gather "
            "both in one call.",
            a->record.wants_turns ? alias_a : alias_b, a->record.wants_turns ? alias_b : alias_a);
    if (!strings_equal(&a->record.command, &b->record.command))
        workload_note(workload, NOTE_INFO, "%s and %s ran different commands.", alias_a, alias_b);
    else if (nothing_differs(workload, &a->record, &b->record))
        workload_note(workload, NOTE_WARNING,
                      "%s and %s loaded the same driver (build %.8s) with the same environment. If "
                      "you meant to compare two drivers, check --icd.",
                      alias_a, alias_b, a->record.driver_build_id);
}
