/* A pass's explanation as a document: explain prints it, and the page records it. */
#include "compare/report/table/describe.h"
#include "compare/report/views/highlights.h"
#include "compare/report/views/sentences.h"

struct cells_row {
    struct table_row row;
    struct section_row cells;
};

#define ROW_TYPE struct cells_row
TEXT_GETTER(get_label, true, row->cells.label)
TEXT_GETTER(get_side, row->cells.sides[column->offset], row->cells.sides[column->offset])
TEXT_GETTER(get_change, row->cells.change, row->cells.change)

static void write_rows(struct output *output, const struct explained_pass *subject,
                       const struct explanation_section *section)
{
    static const struct table_kind kind = {.noun = "row", .row_size = sizeof(struct cells_row)};
    struct table table = {.kind = &kind};
    bool any_change = false;
    array_each (row, &section->rows) {
        ((struct cells_row *)table_add(&table))->cells = *row;
        any_change |= row->change != NULL;
    }
    array_add(&table.shown, (struct column){"", CELL_TEXT, .get = get_label});
    /* Params are the application's text, and all else is our own figures. */
    for (enum side side = SIDE_A; side < explained_sides(subject); side++)
        array_add(&table.shown, (struct column){explained_alias(subject, side),
                                                section->is_text ? CELL_TEXT : CELL_FIGURE,
                                                .offset = side, .get = get_side});
    if (any_change && explained_sides(subject) == SIDES)
        array_add(&table.shown, (struct column){"change", CELL_FIGURE, .get = get_change});
    output_section(output, &table);
    table_finish(&table);
}

static void write_section(struct output *output, const struct explained_pass *subject,
                          const struct explanation_section *section)
{
    output_line(output, BLOCK_HEADING, "%s", section->title);
    write_rows(output, subject, section);
    array_each (sentence, &section->sentences)
        output_line(output, BLOCK_TEXT, "%s", *sentence);
    array_each (file, &section->files)
        output_line(output, BLOCK_CODE, "%s", *file);
    array_each (line, &section->diff)
        output_line(output, BLOCK_CODE, "%s", *line);
}

static void write_heading(struct output *output, const struct explained_pass *subject)
{
    const struct finding *pass = subject->pass;
    const struct event *event = &pass->event;
    char *name = describe_pass(event), *verdict = describe_pass_verdict(pass);
    char *parent = describe_parent(pass),
         *note = explained_sides(subject) == SIDES ? describe_pass_note(pass, true) : NULL;
    if (explained_sides(subject) < SIDES)
        output_line(output, BLOCK_ANSWER, "%s in %s: %s per %s.", name, subject->result->alias_a,
                    describe_duration(-finding_frame_delta(pass)).text,
                    subject->workload->frameless ? "run" : "frame");
    else
        output_line(output, BLOCK_ANSWER, "%s in %s: %s%s%s, %s per %s.", name,
                    subject->comparison->alias_b, verdict, finding_is_matched(pass) ? ", " : "",
                    finding_is_matched(pass) ? describe_change(&pass->change).text : "",
                    describe_delta(finding_frame_delta(pass)).text,
                    subject->workload->frameless ? "run" : "frame");
    if (note)
        output_line(output, BLOCK_ITEM, "%s", note);
    output_line(output, BLOCK_ITEM, "%s #%u of %s%s%s; key " PASS_KEY_FORMAT "%s%s", event->kind,
                event->sides[event_main_side(event)].index, subject->workload->name,
                parent ? ", in pass " : "", parent ? parent : "", PASS_KEY(event),
                explained_sides(subject) == SIDES ? "; evidence: " : "",
                explained_sides(subject) == SIDES ? evidence_name(pass->evidence) : "");
    free(note);
    free(parent);
    free(verdict);
    free(name);
}

void explanation_write(struct output *output, const struct explained_pass *subject,
                       const struct findings *draws, struct diff_cache *diffs)
{
    bool all = output->options->all;
    struct explanation explanation = {0};
    explanation_add_times(&explanation, subject);
    explanation_add_params(&explanation, subject);
    explanation_add_work(&explanation, subject);
    explanation_add_pictures(&explanation, subject, all);
    explanation_add_pipelines(&explanation, subject, diffs, all);
    write_heading(output, subject);
    array_each (section, &explanation)
        write_section(output, subject, section);
    explanation_finish(&explanation);
    if (draws) {
        struct table table;
        highlights_draws(&table, subject, draws, all);
        output_line(output, BLOCK_HEADING, "Draws");
        output_section(output, &table);
        table_finish(&table);
    }
}
