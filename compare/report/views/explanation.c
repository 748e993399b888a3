#include "compare/report/views/explanation.h"

#include <math.h>
#include <string.h>

#include "compare/inspect/reasons.h"
#include "compare/report/views/diff.h"
#include "compare/report/views/picture_sentences.h"
#include "compare/report/views/sentences.h"
#include "compare/report/views/tables.h"

enum { MOST_PICTURES = 4, MOST_PIPELINES = 4, MOST_DIFF_LINES = 40 };

static const struct table_kind rows_kind = {.noun = "row"};

struct writer {
    struct output *output;
    const struct workload *workload;
    const struct finding *pass;
    const char *aliases[SIDES]; /* B's is NULL in a profile */
    const char *unit;           /* "frame" or "run" */
    struct table rows;          /* that wait for the next line */
    bool any_change;            /* among them */
};

/* ---- Rows and lines ---- */

static void add_row(struct writer *writer, const char *label, const char *a, const char *b,
                    const char *change)
{
    writer->any_change |= change && writer->aliases[SIDE_B];
    table_add_json(&writer->rows,
                   JSON_OBJECT_OF({"label", json_text(label)}, {"a", json_text(a)},
                                  {"b", json_text(b)}, {"change", json_text(change)}));
}

/* Nothing if both are NAN. */
static void add_amounts(struct writer *writer, const char *label, double a, double b)
{
    const char *change = a == 0 ? "from 0" : describe_percent(100 * (b - a) / fabs(a));
    if (!isnan(a) || !isnan(b))
        add_row(writer, label, describe_amount(a), describe_amount(b),
                islessgreater(a, b) ? change : NULL);
}

/* The type is that of A's and B's cells. */
static void write_rows(struct writer *writer, enum cell_type type)
{
    struct table *rows = &writer->rows;
    array_add(&rows->shown, (struct column){"", CELL_TEXT, .path = "label"});
    array_add(&rows->shown, (struct column){writer->aliases[SIDE_A], type, .path = "a"});
    if (writer->aliases[SIDE_B])
        array_add(&rows->shown, (struct column){writer->aliases[SIDE_B], type, .path = "b"});
    if (writer->any_change)
        array_add(&rows->shown, (struct column){"change", CELL_FIGURE, .path = "change"});
    output_section(writer->output, rows);
    table_finish(rows);
    writer->any_change = false;
}

/* The text may be NULL. */
static void say(struct writer *writer, enum block block, const char *text)
{
    if (writer->rows.rows.len)
        write_rows(writer, CELL_FIGURE);
    output_text(writer->output, block, text);
}

/* Once if both sides have the same reason. */
static void say_missing(struct writer *writer, const char *what, const char *verb, const char *a,
                        const char *b)
{
    bool alike = a && (!writer->aliases[SIDE_B] || (b && strcmp(a, b) == 0));
    const char *reasons[SIDES] = {a, alike ? NULL : b};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        if (reasons[side])
            say(writer, BLOCK_TEXT,
                words("%s %s not available (%s).",
                      alike ? what : words("%s of %s", what, writer->aliases[side]), verb,
                      reason_in_words(reasons[side])));
    }
}

/* Once if both sides have the same path. Either may be NULL. */
static void say_files(struct writer *writer, const char *what, const char *a, const char *b)
{
    bool same = a && b && strcmp(a, b) == 0;
    const char *whose = same ? "both" : writer->aliases[SIDE_B] ? writer->aliases[SIDE_A] : NULL;
    if (a)
        say(writer, BLOCK_CODE, words("%s: %s", WORDS_OF(", ", what, whose), a));
    if (b && !same)
        say(writer, BLOCK_CODE, words("%s, %s: %s", what, writer->aliases[SIDE_B], b));
}

static size_t room_for(const struct writer *writer, size_t count, size_t most)
{
    return writer->output->options->all || count < most ? count : most;
}

/* ---- Times, params and work ---- */

static void write_heading(struct writer *writer)
{
    const struct finding *pass = writer->pass;
    const struct event *event = &pass->event;
    const char *name = describe_pass(event), *b = writer->aliases[SIDE_B];
    double delta = finding_frame_delta(pass);
    const char *outcome =
        b ? WORDS_OF(", ", describe_pass_verdict(pass),
                     finding_is_matched(pass) ? describe_change(&pass->change) : NULL,
                     describe_delta(delta))
          : describe_duration(-delta);
    say(writer, BLOCK_ANSWER,
        words("%s in %s: %s per %s.", name, b ? b : writer->aliases[SIDE_A], outcome,
              writer->unit));
    say(writer, BLOCK_ITEM, b ? describe_pass_note(pass, true) : NULL);
    say(writer, BLOCK_ITEM,
        WORDS_OF("",
                 words("%s #%u of %s", event->kind, event->sides[event_main_side(event)].index,
                       writer->workload->name),
                 words_around(", in pass ", describe_parent(pass), ""),
                 words("; key %s", describe_key(event)),
                 b ? words("; evidence: %s", evidence_name(pass->evidence)) : NULL));
}

static void add_durations(struct writer *writer, const char *label, const double ns[SIDES],
                          const char *change)
{
    add_row(writer, label, describe_duration(ns[SIDE_A]), describe_duration(ns[SIDE_B]), change);
}

static void write_times(struct writer *writer)
{
    const struct finding *pass = writer->pass;
    const char *samples[SIDES];
    double counts[SIDES], per_frame[SIDES];
    for (enum side side = SIDE_A; side < SIDES; side++) {
        counts[side] = finding_per_frame(pass, side);
        per_frame[side] = counts[side] > 0 ? counts[side] * pass->mean_ns[side] : NAN;
        samples[side] = words("%u in %s", pass->event.sides[side].samples.len,
                              words_count(pass->runs[side], "run"));
    }
    say(writer, BLOCK_HEADING, "Time");
    add_durations(writer, "one execution", pass->mean_ns,
                  finding_is_matched(pass) ? describe_change(&pass->change) : NULL);
    add_durations(writer, "median", pass->median_ns, NULL);
    add_row(writer, words("executions per %s", writer->unit), describe_count(counts[SIDE_A]),
            describe_count(counts[SIDE_B]), NULL);
    add_durations(writer, words("time per %s", writer->unit), per_frame,
                  describe_delta(finding_frame_delta(pass)));
    add_row(writer, "samples", samples[SIDE_A], samples[SIDE_B], NULL);
}

static void write_params(struct writer *writer)
{
    const struct event *event = &writer->pass->event;
    difference_list differences = describe_find_differences(event);
    say(writer, BLOCK_HEADING, "Params");
    struct key_list said = {0};
    array_each (difference, &differences) {
        add_row(writer, difference->key, difference->a ? difference->a : "(absent)",
                difference->b ? difference->b : "(absent)", NULL);
        key_list_add(&said, difference->key);
    }
    write_rows(writer, CELL_TEXT);
    struct strings shared = {0};
    params_each (param, event->sides[event_main_side(event)].params) {
        if (key_list_add(&said, param.key))
            strings_addf(&shared, "%s=%s", param.key, param.value);
    }
    say(writer, BLOCK_TEXT,
        shared.len || differences.len ? words_join(&shared, ", ") : "It has none.");
    key_list_finish(&said);
    array_finish(&differences);
}

static void add_counts(struct writer *writer, const struct work_done *a, const struct work_done *b)
{
    if (a->draws > 0 || b->draws > 0)
        add_amounts(writer, "draws", a->draws, b->draws);
    for (enum work_counter counter = 0; counter < COUNTERS; counter++)
        add_amounts(writer, counter_name(counter), a->counts[counter], b->counts[counter]);
}

static void write_work(struct writer *writer, const struct pass_side_facts sides[SIDES])
{
    add_counts(writer, &sides[SIDE_A].work, &sides[SIDE_B].work);
    bool counted = writer->rows.rows.len;
    say_missing(writer, "Counts", "are", sides[SIDE_A].work.reason, sides[SIDE_B].work.reason);
    for (enum side side = SIDE_A; side < SIDES; side++) {
        double spread = 0;
        for (enum work_counter counter = 0; counter < COUNTERS; counter++) {
            double first = sides[side].work.counts[counter],
                   again = sides[side].again.counts[counter];
            spread = fmax(spread, 100 * fabs(again - first) / fmax(first, again));
        }
        if (spread > 0)
            say(writer, BLOCK_TEXT,
                words("The two inspecting runs of %s differ by up to %s in these.",
                      writer->aliases[side], describe_share(spread)));
    }
    say(writer, BLOCK_TEXT, counted ? describe_counting(writer->workload) : NULL);
}

/* ---- Outputs ---- */

static const char *describe_output(const struct writer *writer, const struct shot *shot)
{
    const struct inspected_output *output = shot->output;
    const char *shape = output->kind == OUTPUT_BUFFER
                            ? words("%" PRIu64 " bytes at %" PRIu64, output->size, output->offset)
                        : output->format
                            ? words("%ux%u %s", output->width, output->height, output->format)
                            : NULL;
    struct judgement judgement = writer->aliases[SIDE_B]
                                     ? shot->judgement
                                     : judgement_not_captured(output->file.reason, false);
    const char *how =
        writer->aliases[SIDE_B] || !output->checksum ? describe_judgement(&judgement) : NULL;
    return words("%s.", WORDS_OF(": ", WORDS_OF(", ", describe_shot(shot), shape),
                                 WORDS_OF("; ", how, describe_gaps(shot))));
}

static void write_outputs(struct writer *writer, const struct pass_facts *facts)
{
    const struct picture_summary *whole = &writer->workload->pictures;
    struct judgement judgement = pass_picture(writer->pass);
    say(writer, BLOCK_HEADING,
        writer->aliases[SIDE_B] ? words("Picture: %s", describe_judgement(&judgement)) : "Outputs");
    if (judgement_fails(&judgement) && whole->first_pass)
        say(writer, BLOCK_TEXT,
            whole->first_pass == writer->pass
                ? "It is the first pass of its frame that differs."
                : words("The first pass that differs is %s.",
                        describe_numbered(&whole->first_pass->event)));

    struct shot_list shown = shot_list_leads(&facts->shots);
    shown.len = writer->output->options->all ? 0 : room_for(writer, shown.len, MOST_PICTURES);
    for (size_t i = 0; writer->output->options->all && i < facts->shots.len; i++)
        array_add(&shown, facts->shots.items[i]);
    bool cut = shown.len < facts->shots.len;
    const struct shot *presented = shot_list_lead(&facts->workload->presented);
    if (presented)
        array_add(&shown, presented);
    if (whole->first && !whole->first_pass && whole->first != presented)
        array_add(&shown, whole->first);
    array_each (shot, &shown)
        say(writer, BLOCK_TEXT, describe_output(writer, *shot));
    if (cut)
        say(writer, BLOCK_TEXT,
            words("utc-compare explain --all lists all %zu of its outputs.", facts->shots.len));
    say(writer, BLOCK_TEXT, shown.len ? NULL : "None was read back in the chosen frames.");
    array_each (shot, &shown)
        say_files(writer, describe_shot(*shot), shot_path(*shot, SIDE_A), shot_path(*shot, SIDE_B));
    array_finish(&shown);
}

/* ---- Pipelines ---- */

/* A source's rows and files stand with those of its pipeline, so they name its stage. */
static void add_statistics(struct writer *writer, const struct shader_pair *shader)
{
    array_each (statistic, &shader->statistics)
        add_amounts(writer, WORDS_OF(" ", shader->is_source ? shader->name : NULL, statistic->name),
                    statistic->values[SIDE_A], statistic->values[SIDE_B]);
    const struct inspected_executable *a = shader->compiled[SIDE_A], *b = shader->compiled[SIDE_B];
    add_amounts(writer, "subgroup size", a && a->subgroup_size ? (double)a->subgroup_size : NAN,
                b && b->subgroup_size ? (double)b->subgroup_size : NAN);
}

static void write_files(struct writer *writer, const struct shader_pair *shader)
{
    const struct workload_facts *facts = writer->workload->facts;
    array_each (form, &shader->forms) {
        const char *what = WORDS_OF(" ", shader->is_source ? shader->name : NULL, form->name);
        const struct stored_file *a = form->files[SIDE_A], *b = form->files[SIDE_B];
        if (shader->is_source)
            say_missing(writer, words("The %s", what), "is", a && !a->hash ? a->reason : NULL,
                        b && !b->hash ? b->reason : NULL);
        say_files(writer, what, form_path(shader, form, SIDE_A, facts),
                  form_path(shader, form, SIDE_B, facts));
    }
}

static void write_shader(struct writer *writer, const char *pipeline,
                         const struct shader_pair *shader)
{
    const struct file_diff *diff = shader_diff(shader, writer->workload->facts);
    size_t lines = diff ? diff->lines.len : 0, shown = room_for(writer, lines, MOST_DIFF_LINES);
    const char *how =
        diff && diff->problem ? words("is not available (%s)", diff->problem)
        : !lines              ? "is the same"
        : shown == lines
            ? "differs as below"
            : words("differs. Below are %zu of %zu lines; utc-compare explain --all has them all",
                    shown, lines);
    say(writer, BLOCK_HEADING,
        words("Pipeline %s: %s%s", pipeline, shader->is_source ? "the edit to its " : "",
              describe_shader(shader)));
    if (!shader->is_source)
        add_statistics(writer, shader);
    if (shader->last_form)
        say(writer, BLOCK_TEXT,
            words("Its %s %s.", diff && diff->form ? diff->form : shader->last_form->name, how));
    else if (shader->compiled[SIDE_A] && shader->compiled[SIDE_B])
        say(writer, BLOCK_TEXT, "Its disassembly is not available (the driver gave no text).");
    if (!shader->is_source)
        write_files(writer, shader);
    for (size_t i = 0; i < shown; i++)
        say(writer, BLOCK_CODE, diff->lines.items[i]);
}

static void write_pipeline(struct writer *writer, const struct pipeline_pair *pair)
{
    static const struct work_done none = {NAN, {NAN, NAN, NAN, NAN}, NULL};
    const struct pass_facts *facts = writer->pass->facts;
    const struct pipeline_side *a = &pair->sides[SIDE_A], *b = &pair->sides[SIDE_B];
    const char *name = describe_pipeline(pair);
    say(writer, BLOCK_HEADING, words("Pipeline %s", name));
    if (facts->pipelines.len > 1)
        add_counts(writer, a->present ? &a->work : &none, b->present ? &b->work : &none);
    array_each (shader, pair->shaders) {
        if (shader->is_source)
            add_statistics(writer, shader);
    }
    if (facts->pipelines.len > 1)
        say_missing(writer, "Counts", "are", a->work.reason, b->work.reason);
    for (enum side side = SIDE_A; side < SIDES; side++) {
        if (!pair->sides[side].present && !isnan(facts->sides[side].work.draws))
            say(writer, BLOCK_TEXT, words("Only %s uses it here.", writer->aliases[!side]));
    }
    say_missing(writer, "Statistics", "are", pipeline_pair_reason(pair, SIDE_A),
                pipeline_pair_reason(pair, SIDE_B));
    array_each (shader, pair->shaders) {
        if (shader->is_source)
            write_files(writer, shader);
    }
    array_each (shader, pair->shaders) {
        if (!shader->is_source || shader->other_code)
            write_shader(writer, name, shader);
    }
}

static bool pipeline_differs(const struct pipeline_pair *pair)
{
    const struct pipeline_side *a = &pair->sides[SIDE_A], *b = &pair->sides[SIDE_B];
    bool differs = !a->present || !b->present;
    for (enum work_counter counter = 0; counter < COUNTERS; counter++)
        differs |= islessgreater(a->work.counts[counter], b->work.counts[counter]);
    array_each (shader, pair->shaders)
        differs |= shader->differs;
    return differs;
}

static double pipeline_invocations(const struct pipeline_pair *pair)
{
    double sum = 0;
    for (enum work_counter counter = 0; counter < COUNTERS; counter++)
        sum += fmax(0, fmax(pair->sides[SIDE_A].work.counts[counter],
                            pair->sides[SIDE_B].work.counts[counter]));
    return sum;
}

static int most_telling_first(const void *left, const void *right)
{
    const struct pipeline_pair *a = *(const void *const *)left, *b = *(const void *const *)right;
    int order = ORDER(pipeline_differs(b), pipeline_differs(a));
    order = order ? order : ORDER(pipeline_invocations(b), pipeline_invocations(a));
    return order ? order : ORDER(a, b);
}

static void write_pipelines(struct writer *writer, const pipeline_pairs *pipelines)
{
    ARRAY(const struct pipeline_pair *) ranked = {0};
    array_each (pair, pipelines)
        array_add(&ranked, pair);
    array_sort(&ranked, most_telling_first);
    size_t shown = room_for(writer, ranked.len, MOST_PIPELINES), differing = 0;
    for (size_t i = 0; i < shown; i++)
        write_pipeline(writer, ranked.items[i]);
    for (size_t i = shown; i < ranked.len; i++)
        differing += pipeline_differs(ranked.items[i]);
    if (shown < ranked.len) {
        say(writer, BLOCK_HEADING, words_count(ranked.len - shown, "more pipeline"));
        say(writer, BLOCK_TEXT,
            words("The work or the shaders of %zu differ. utc-compare explain --all shows them.",
                  differing));
    }
    array_finish(&ranked);
}

void explanation_write(struct output *output, const struct change_row *row)
{
    const struct pass_facts *facts = row->finding->facts;
    struct writer writer = {output,
                            row->workload,
                            row->finding,
                            {row->result->alias_a, row->comparison->alias_b},
                            row->workload->frameless ? "run" : "frame",
                            .rows.kind = &rows_kind};
    write_heading(&writer);
    write_times(&writer);
    write_params(&writer);
    say(&writer, BLOCK_HEADING, "Work of one execution");
    if (facts) {
        write_work(&writer, facts->sides);
        write_outputs(&writer, facts);
        write_pipelines(&writer, &facts->pipelines);
    } else {
        say(&writer, BLOCK_TEXT,
            "Counts, pipelines and pictures are not available (not inspected); run utc-gather "
            "--inspect.");
    }
    struct table draws = highlights_draws(row, output->options->all);
    say(&writer, BLOCK_HEADING, draws.rows.len ? "Draws" : NULL);
    output_section(output, &draws);
    table_finish(&draws);
}
