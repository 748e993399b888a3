#include "compare/report/views/highlights.h"

#include <math.h>
#include <string.h>

#include "common/text.h"
#include "compare/report/formats/width.h"
#include "compare/report/views/answer.h"

/* A longer alias would make its column much wider than its times. */
enum { WIDEST_ALIAS = 14 };

static const char *alias_heading(struct table *table, const char *alias)
{
    char *heading = table_own(table, text_printable(alias));
    width_elide(heading, WIDEST_ALIAS);
    return heading;
}

/* Headings name the aliases, and say "per run" where there are no frames. */
static void name_headings(struct table *table, const struct result *result,
                          const struct comparison *comparison)
{
    static const char per_frame[] = "per frame";
    const char *a = alias_heading(table, result->alias_a),
               *b = alias_heading(table, comparison->alias_b);
    array_each (column, &table->shown) {
        const char *heading = column->heading ? column->heading : "";
        if (text_ends_with(heading, per_frame))
            column->heading =
                table_own(table, xasprintf("%.*sper %s", (int)(strlen(heading) - strlen(per_frame)),
                                           heading, comparison_unit(comparison)));
        else if (strcmp(a, b) != 0 && (strcmp(heading, "A") == 0 || strcmp(heading, "B") == 0))
            column->heading = *heading == 'A' ? a : b;
    }
}

static void arrange(struct table *table, const struct result *result,
                    const struct comparison *comparison)
{
    table_arrange(table, &(struct report_options){0}, FOR_PEOPLE);
    name_headings(table, result, comparison);
}

void highlights_workloads(struct table *table, const struct result *result,
                          const struct comparison *comparison)
{
    if (comparison->workloads.len == 1)
        tables_metrics(table, comparison, true);
    else
        tables_workloads(table, result, comparison);
    arrange(table, result, comparison);
}

void highlights_metrics(struct table *table, const struct result *result,
                        const struct comparison *comparison)
{
    tables_metrics(table, comparison, false);
    arrange(table, result, comparison);
}

static void keep_rows(struct table *table, bool (*keeps)(const struct change_row *row))
{
    size_t kept = 0;
    array_each (row, &table->rows) {
        if (keeps((const struct change_row *)*row))
            table->rows.items[kept++] = *row;
        else
            free(*row);
    }
    table->rows.len = kept;
}

/* A pass that was paired by a guess has no verdict, but may be why its workload has one. */
static bool matters(const struct change_row *row)
{
    const struct finding *pass = row->finding;
    return pass->verdict > VERDICT_SAME || pass->count_changed ||
           (pass->event.guessed && fabs(pass->change.percent) > row->workload->design.margin &&
            verdict_is_change(row->workload->metrics[METRIC_GPU_TIME].verdict));
}

void highlights_passes(struct table *table, const struct result *result,
                       const struct comparison *comparison, bool all)
{
    tables_findings(table, result, comparison, ROWS_PASSES, WITHOUT_TOTAL);
    if (!all) {
        keep_rows(table, matters);
        strings_add(&table->implied, "verdict_pvalue");
    }
    arrange(table, result, comparison);
}

static bool is_loss(const struct table_row *row)
{
    return row->verdict == VERDICT_HURT ||
           finding_frame_delta(((const struct change_row *)row)->finding) > 0;
}

void highlights_balance(struct table *table, size_t count)
{
    enum { LOSSES, GAINS, REST, GROUPS };
    ARRAY(struct table_row *) groups[GROUPS] = {{0}};
    size_t room[GROUPS] = {[REST] = SIZE_MAX}, losses = 0;
    array_each (row, &table->rows)
        losses += is_loss(*row);
    size_t gains = table->rows.len - losses, left_to_gains = gains < count / 2 ? gains : count / 2;
    room[LOSSES] = losses < count - left_to_gains ? losses : count - left_to_gains;
    room[GAINS] = count - room[LOSSES];
    array_each (row, &table->rows) {
        int group = is_loss(*row) ? LOSSES : GAINS;
        group = groups[group].len < room[group] ? group : REST;
        array_add(&groups[group], *row);
    }
    table->rows.len = 0;
    for (int group = 0; group < GROUPS; group++) {
        array_each (row, &groups[group])
            array_add(&table->rows, *row);
        array_finish(&groups[group]);
    }
}

/* A few frames of a replay can change without showing in the mean of their pass. */
static bool has_no_pass_like_it(const struct change_row *row)
{
    if (!verdict_is_change(row->finding->verdict))
        return false;
    array_each (pass, &row->workload->passes) {
        if ((*pass)->verdict == row->finding->verdict)
            return false;
    }
    return true;
}

void highlights_frames(struct table *table, const struct result *result,
                       const struct comparison *comparison)
{
    tables_findings(table, result, comparison, ROWS_EVENTS, WITHOUT_TOTAL);
    keep_rows(table, has_no_pass_like_it);
    strings_add(&table->implied, "verdict_pvalue");
    arrange(table, result, comparison);
}

void highlights_draws(struct table *table, const struct explained_pass *subject,
                      const struct findings *draws, bool all)
{
    enum { MOST_DRAWS = 20 };
    tables_of_passes(table, subject->result, subject->comparison, subject->workload, draws);
    strings_split(&table->implied, "alias,workload,ctx,event,parent,evidence,verdict_pvalue", ',');
    bool cut = !all && draws->len > MOST_DRAWS;
    table_arrange(
        table, &(struct report_options){.sort = cut ? NULL : "index", .top = cut ? MOST_DRAWS : 0},
        FOR_PEOPLE);
    name_headings(table, subject->result, subject->comparison);
}
