#include "compare/report/views/explanation.h"

#include <math.h>
#include <string.h>

#include "common/text.h"
#include "compare/inspect/fact_params.h"
#include "compare/inspect/reasons.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/inspection_notes.h"

struct explanation_section *explanation_add(struct explanation *explanation, const char *format,
                                            ...)
{
    va_list args;
    va_start(args, format);
    array_add(explanation, (struct explanation_section){.title = xvasprintf(format, args)});
    va_end(args);
    return array_last(explanation);
}

void explanation_finish(struct explanation *explanation)
{
    array_each (section, explanation) {
        array_each (row, &section->rows) {
            free(row->label);
            free(row->sides[SIDE_A]);
            free(row->sides[SIDE_B]);
            free(row->change);
        }
        array_finish(&section->rows);
        free(section->title);
        strings_finish(&section->sentences);
        strings_finish(&section->files);
        strings_finish(&section->diff);
    }
    array_finish(explanation);
}

enum side explained_sides(const struct explained_pass *subject)
{
    return subject->comparison->alias_b ? SIDES : SIDE_B;
}

const char *explained_alias(const struct explained_pass *subject, enum side side)
{
    return side == SIDE_A ? subject->result->alias_a : subject->comparison->alias_b;
}

static void add_row(struct explanation_section *section, const char *label, const char *a,
                    const char *b, const char *change)
{
    array_add(&section->rows, (struct section_row){xstrdup(label),
                                                   {xstrdup_or_null(a), xstrdup_or_null(b)},
                                                   xstrdup_or_null(change)});
}

void explanation_add_amounts(struct explanation_section *section, const char *label, double a,
                             double b)
{
    if (isnan(a) && isnan(b))
        return;
    struct phrase change = describe_percent(100 * (b - a) / fabs(a));
    add_row(section, label, describe_amount(a).text, describe_amount(b).text,
            !islessgreater(a, b) ? NULL
            : a == 0             ? "from 0"
                                 : change.text);
}

void explanation_add_files(struct explanation_section *section,
                           const struct explained_pass *subject, const char *what,
                           char *paths[SIDES])
{
    bool same = paths[SIDE_A] && paths[SIDE_B] && strcmp(paths[SIDE_A], paths[SIDE_B]) == 0;
    for (enum side side = SIDE_A; side < SIDES; side++) {
        if (paths[side] && explained_sides(subject) < SIDES)
            strings_addf(&section->files, "%s: %s", what, paths[side]);
        else if (paths[side] && !(same && side == SIDE_B))
            strings_addf(&section->files, "%s, %s: %s", what,
                         same ? "both" : explained_alias(subject, side), paths[side]);
        free(paths[side]);
    }
}

void explanation_add_counts(struct explanation_section *section,
                            const struct explained_pass *subject,
                            const struct work_done *const sides[SIDES])
{
    const struct work_done *a = sides[SIDE_A], *b = sides[SIDE_B];
    if (a->draws > 0 || b->draws > 0)
        explanation_add_amounts(section, "draws", a->draws, b->draws);
    for (enum work_counter counter = 0; counter < COUNTERS; counter++)
        explanation_add_amounts(section, counter_name(counter), a->counts[counter],
                                b->counts[counter]);
    bool alike = a->reason && (explained_sides(subject) < SIDES ||
                               (b->reason && strcmp(a->reason, b->reason) == 0));
    if (alike)
        strings_addf(&section->sentences, "Counts are not available (%s).",
                     reason_in_words(a->reason));
    for (enum side side = SIDE_A; side < SIDES && !alike; side++) {
        if (sides[side]->reason)
            strings_addf(&section->sentences, "Counts of %s are not available (%s).",
                         explained_alias(subject, side), reason_in_words(sides[side]->reason));
    }
}

/* ---- Times and params ---- */

static void add_durations(struct explanation_section *section, const char *label,
                          const double ns[SIDES], const char *change)
{
    add_row(section, label, describe_duration(ns[SIDE_A]).text, describe_duration(ns[SIDE_B]).text,
            change);
}

void explanation_add_times(struct explanation *explanation, const struct explained_pass *subject)
{
    const struct finding *pass = subject->pass;
    const char *unit = subject->workload->frameless ? "run" : "frame";
    struct explanation_section *section = explanation_add(explanation, "Time");
    struct phrase samples[SIDES], counts[SIDES];
    double per_frame[SIDES];
    for (enum side side = SIDE_A; side < SIDES; side++) {
        double count = finding_per_frame(pass, side);
        per_frame[side] = count > 0 ? count * pass->mean_ns[side] : NAN;
        counts[side] = describe_count(count);
        snprintf(samples[side].text, sizeof(samples[side].text), "%u in %u run%s",
                 pass->event.sides[side].samples.len, pass->runs[side],
                 text_plural(pass->runs[side]));
    }
    char *often = xasprintf("executions per %s", unit), *whole = xasprintf("time per %s", unit);
    add_durations(section, "one execution", pass->mean_ns,
                  finding_is_matched(pass) ? describe_change(&pass->change).text : NULL);
    add_durations(section, "median", pass->median_ns, NULL);
    add_row(section, often, counts[SIDE_A].text, counts[SIDE_B].text, NULL);
    add_durations(section, whole, per_frame, describe_delta(finding_frame_delta(pass)).text);
    add_row(section, "samples", samples[SIDE_A].text, samples[SIDE_B].text, NULL);
    free(often);
    free(whole);
}

void explanation_add_params(struct explanation *explanation, const struct explained_pass *subject)
{
    const struct event *event = &subject->pass->event;
    difference_list differences = {0};
    if (finding_is_matched(subject->pass))
        differences = describe_find_differences(event);
    struct explanation_section *section = explanation_add(explanation, "Params");
    section->is_text = true;
    array_each (difference, &differences)
        add_row(section, difference->key, difference->a ? difference->a : "(absent)",
                difference->b ? difference->b : "(absent)", NULL);
    struct strings shared = {0};
    params_each (param, event->sides[event_main_side(event)].params) {
        bool differs = false;
        array_each (difference, &differences)
            differs |= strcmp(difference->key, param.key) == 0;
        if (!differs)
            strings_addf(&shared, "%s=%s", param.key, param.value);
    }
    if (shared.len)
        array_add(&section->sentences, strings_join_and_finish(&shared, ", "));
    else if (!differences.len)
        strings_add(&section->sentences, "It has none.");
    array_finish(&differences);
}

/* ---- Work ---- */

void explanation_add_work(struct explanation *explanation, const struct explained_pass *subject)
{
    const struct pass_facts *facts = subject->pass->facts;
    struct explanation_section *section = explanation_add(explanation, "Work of one execution");
    if (!facts) {
        strings_add(&section->sentences, "Counts, pipelines and pictures are not available (not "
                                         "inspected); run utc-gather --inspect.");
        return;
    }
    const struct pass_side_facts *sides = facts->sides;
    explanation_add_counts(
        section, subject,
        (const struct work_done *const[]){&sides[SIDE_A].work, &sides[SIDE_B].work});
    for (enum side side = SIDE_A; side < SIDES; side++) {
        double spread = 0;
        for (enum work_counter counter = 0; counter < COUNTERS; counter++) {
            double first = sides[side].work.counts[counter], again = sides[side].again[counter];
            spread = fmax(spread, 100 * fabs(again - first) / fmax(first, again));
        }
        if (spread > 0)
            strings_addf(&section->sentences,
                         "The two inspecting runs of %s differ by up to %s in these.",
                         explained_alias(subject, side), describe_share(spread).text);
    }
    char *caveat = section->rows.len ? describe_counting(subject->workload) : NULL;
    if (caveat)
        array_add(&section->sentences, caveat);
}
