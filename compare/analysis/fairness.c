#include "compare/analysis/fairness.h"

#include <string.h>

#include "common/vocabulary.h"
#include "compare/analysis/clocks.h"
#include "compare/match/shape.h"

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

static void check_setting(struct workload *workload, const struct loaded_run *a,
                          const struct loaded_run *b, const char *name, const char *in_a,
                          const char *in_b)
{
    if (known_to_differ(in_a, in_b))
        workload_add_caveat(
            workload, DOUBT_ALL,
            "The sides were measured with different layer settings: %s is %s for %s and %s "
            "for %s. That alone changes times; gather both the same way.",
            name, in_a, a->entry->alias, in_b, b->entry->alias);
}

static void check_sides(struct workload *workload, struct notes *notes, const struct loaded_run *a,
                        const struct loaded_run *b)
{
    const struct record *of_a = &a->record, *of_b = &b->record;
    const char *alias_a = a->entry->alias, *alias_b = b->entry->alias;
    if (devices_differ(of_a, of_b))
        notes_add(notes, NOTE_WARNING, "The sides ran on different devices: %s on %s, %s on %s.",
                  alias_a, of_a->device ? of_a->device : "one", alias_b,
                  of_b->device ? of_b->device : "another");
    if (known_to_differ(of_a->host, of_b->host))
        notes_add(notes, NOTE_WARNING, "The sides ran on different hosts: %s on %s, %s on %s.",
                  alias_a, of_a->host, alias_b, of_b->host);
    if (known_to_differ(of_a->source, of_b->source))
        workload_add_caveat(
            workload, DOUBT_ALL,
            "The sides were timed differently: %s with --source %s, %s with --source %s.", alias_a,
            of_a->source, alias_b, of_b->source);
    check_setting(workload, a, b, UTC_ENV_EVENTS, of_a->layer_events, of_b->layer_events);
    check_setting(workload, a, b, UTC_ENV_FRAME_END, of_a->layer_frame_end, of_b->layer_frame_end);
    check_setting(workload, a, b, UTC_ENV_FRAMES, of_a->layer_frames, of_b->layer_frames);
    check_setting(workload, a, b, UTC_ENV_SERIALIZE, of_a->layer_serialize, of_b->layer_serialize);

    if (!a->has_record || !b->has_record)
        return;
    if (of_a->wants_turns != of_b->wants_turns)
        workload_add_caveat(
            workload, DOUBT_ALL,
            "%s was gathered with --turns and %s without. That alone changes times; gather "
            "both in one call.",
            of_a->wants_turns ? alias_a : alias_b, of_a->wants_turns ? alias_b : alias_a);
    if (!strings_equal(&of_a->command, &of_b->command))
        notes_add(notes, NOTE_INFO, "%s and %s ran different commands.", alias_a, alias_b);
}

static bool passes_differ(const struct workload *workload)
{
    array_each (pass, &workload->all_passes) {
        if (!finding_is_matched(pass))
            return true;
        struct shape a = shape_of(pass->event.sides[SIDE_A].params);
        struct shape b = shape_of(pass->event.sides[SIDE_B].params);
        if (shape_key(&a, BY_EVERYTHING) != shape_key(&b, BY_EVERYTHING))
            return true;
    }
    return false;
}

/* A rebuilt driver keeps its path and its version, so only the build id can show sameness. */
static void check_something_differs(const struct workload *workload, const struct loaded_run *a,
                                    const struct loaded_run *b, struct notes *notes)
{
    const struct record *of_a = &a->record, *of_b = &b->record;
    if (a->has_record && b->has_record && of_a->driver_build_id && of_b->driver_build_id &&
        strcmp(of_a->driver_build_id, of_b->driver_build_id) == 0 &&
        strings_equal(&of_a->command, &of_b->command) &&
        strings_equal(&of_a->environment, &of_b->environment) &&
        strings_equal(&of_a->wrapper, &of_b->wrapper) &&
        !record_inputs_changed(&of_a->inputs, &of_b->inputs) && !passes_differ(workload))
        notes_add(notes, NOTE_WARNING,
                  "%s and %s loaded the same driver (build %.8s) with the same environment. If "
                  "you meant to compare two drivers, check --icd.",
                  a->entry->alias, b->entry->alias, of_a->driver_build_id);
}

void fairness_judge(struct workload *workload, const struct run_pairs *pairs, struct notes *notes)
{
    clocks_add_caveats(workload, pairs);
    check_something_differs(workload, run_pairs_first(pairs, SIDE_A),
                            run_pairs_first(pairs, SIDE_B), notes);
    check_sides(workload, notes, run_pairs_first(pairs, SIDE_A), run_pairs_first(pairs, SIDE_B));
    for (enum side side = SIDE_A; side < SIDES; side++) {
        const struct loaded_run *first = run_pairs_first(pairs, side);
        size_t unmeasured = 0, overlaps = 0;
        const char *reason = NULL;
        bool mixed = false;
        array_each (run, &pairs->runs[side]) {
            if (!*run)
                continue;
            unmeasured += (*run)->trace.unmeasured;
            overlaps += (size_t)(*run)->record.turn_overlaps;
            reason = reason ? reason : (*run)->trace.unmeasured_reason;
            mixed |= devices_differ(&first->record, &(*run)->record) ||
                     known_to_differ(first->record.driver_build_id, (*run)->record.driver_build_id);
        }
        if (mixed)
            workload_add_caveat(
                workload, DOUBT_ALL,
                "The runs of %s did not all use one device and driver build; gather it "
                "again.",
                first->entry->alias);
        char *subject = xasprintf("For the reason %s, the traces of %s have", reason ? reason : "",
                                  first->entry->alias);
        notes_count(notes, NOTE_WARNING, subject, unmeasured, "unmeasured span",
                    ", whose time is missing from this comparison.");
        free(subject);
        subject =
            xasprintf("Work of %s may have overlapped another alias's after", first->entry->alias);
        notes_count(notes, NOTE_WARNING, subject, overlaps, "turn",
                    " that had to end first. If the answer is close, gather with --no-turns too.");
        free(subject);
    }
}
