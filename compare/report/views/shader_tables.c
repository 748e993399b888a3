#include "compare/report/views/shader_tables.h"

#include <math.h>

#include "compare/inspect/fact_params.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/fact_sentences.h"

static double percent_between(const double values[SIDES])
{
    return values[SIDE_A] != 0 ? 100 * (values[SIDE_B] - values[SIDE_A]) / fabs(values[SIDE_A])
                               : NAN;
}

/* ---- Statistics ---- */

struct statistic_row {
    struct table_row row;
    const struct statistic_total *total;
    struct change time;
};

static struct cell from_to(const double values[SIDES])
{
    return cell_of_text(xasprintf("%s → %s", describe_amount(values[SIDE_A]).text,
                                  describe_amount(values[SIDE_B]).text));
}

#define ROW_TYPE struct statistic_row
#define AFFECTED (row->total->lower || row->total->higher)
#define TIMED (row->total->passes.len)
TEXT_GETTER(get_statistic, true, row->total->name)
GETTER(get_all, true, from_to(row->total->all))
NUMBER_GETTER(get_all_change, true, percent_between(row->total->all))
GETTER(get_affected, AFFECTED, from_to(row->total->affected))
NUMBER_GETTER(get_affected_change, AFFECTED, percent_between(row->total->affected))
NUMBER_GETTER(get_lower, true, row->total->lower)
NUMBER_GETTER(get_higher, true, row->total->higher)
GETTER(get_times, TIMED,
       cell_of_text(xasprintf("%s → %s", describe_duration(row->time.ns[SIDE_A]).text,
                              describe_duration(row->time.ns[SIDE_B]).text)))
TEXT_GETTER(get_time_change, TIMED, describe_change(&row->time).text)
#undef ROW_TYPE

static const struct column statistic_columns[] = {
    {"statistic", CELL_TITLE, .get = get_statistic},
    {"total", CELL_FIGURE, .get = get_all, .heading = "in all shaders"},
    {"total_percent", CELL_CHANGE, .get = get_all_change, .heading = ""},
    {"affected", CELL_FIGURE, .get = get_affected, .heading = "in affected ones"},
    {"affected_percent", CELL_CHANGE, .get = get_affected_change, .heading = ""},
    {"lower", CELL_COUNT, .get = get_lower},
    {"higher", CELL_COUNT, .get = get_higher},
    {"times", CELL_FIGURE, .get = get_times, .heading = "their passes per frame"},
    {"time_change", CELL_FIGURE, .get = get_time_change, .heading = ""},
    {0},
};

static const struct table_kind statistics_kind = {
    .noun = "statistic",
    .row_size = sizeof(struct statistic_row),
    .columns = statistic_columns,
    .brief =
        "statistic,total,total_percent,affected,affected_percent,lower,higher,times,time_change",
};

void shader_tables_statistics(struct table *table, const struct shader_summary *summary,
                              const struct criteria *criteria, bool all)
{
    *table = (struct table){.kind = &statistics_kind};
    array_each (total, &summary->statistics) {
        if (!all && !total->lower && !total->higher)
            continue;
        struct statistic_row *row = table_add(table);
        row->total = total;
        if (total->passes.len)
            row->time = total_of(&total->passes, SUM_PER_FRAME, criteria).change;
    }
    table_arrange(table, &(struct report_options){0}, FOR_PEOPLE);
}

/* ---- Shaders ---- */

/* The pass that changed most, and how many others. */
static char *describe_users(const struct findings *passes)
{
    const struct finding *first = passes->items[0];
    array_each (pass, passes)
        first = fabs(finding_frame_delta(*pass)) > fabs(finding_frame_delta(first)) ? *pass : first;
    char *name = describe_pass(&first->event);
    char *text =
        passes->len > 1 ? xasprintf("%s and %zu more", name, passes->len - 1) : xstrdup(name);
    free(name);
    return text;
}

#define ROW_TYPE struct shader_row
TEXT_GETTER(get_alias, true, row->comparison->alias_b)
TEXT_GETTER(get_workload, true, row->shader->workload->name)
GETTER(get_pipeline, true, cell_of_text(describe_pipeline(row->shader->pipeline)))
TEXT_GETTER(get_shader, true, row->shader->pair.name)
NUMBER_GETTER(get_differs, true, row->shader->differs)
GETTER(get_passes, row->shader->passes.len, cell_of_text(describe_users(&row->shader->passes)))
NUMBER_GETTER(get_delta, true, row->ns[SIDE_B] - row->ns[SIDE_A])
NUMBER_GETTER(get_impact, true, fabs(row->ns[SIDE_B] - row->ns[SIDE_A]))
NUMBER_GETTER(get_change, true, percent_between(row->ns))
GETTER(get_note, true, cell_of_text(describe_shader_change(&row->shader->pair, SIZE_MAX)))
GETTER(get_statistics, true, cell_of_text(describe_shader_statistics(&row->shader->pair)))

static const struct column shader_columns[] = {
    {"alias", CELL_TEXT, .get = get_alias},
    {"workload", CELL_TEXT, .get = get_workload},
    {"pipeline", CELL_TEXT, .get = get_pipeline},
    {"shader", CELL_TEXT, .get = get_shader},
    {"differs", CELL_NUMBER, .get = get_differs},
    {"passes", CELL_TITLE, .get = get_passes, .heading = "used by"},
    {"a", CELL_DURATION, .offset = offsetof(struct shader_row, ns[SIDE_A]), .heading = "A"},
    {"b", CELL_DURATION, .offset = offsetof(struct shader_row, ns[SIDE_B]), .heading = "B"},
    {"change", CELL_CHANGE, .get = get_change},
    {"frame_delta", CELL_DELTA, .get = get_delta, .heading = "per frame"},
    {"impact", CELL_DURATION, .get = get_impact},
    {"note", CELL_NOTE, .get = get_note},
    {0},
};

static const struct table_kind shaders_kind = {
    .noun = "shader",
    .row_size = sizeof(struct shader_row),
    .columns = shader_columns,
    .brief = "alias,workload,pipeline,shader,passes,a,b,change,frame_delta,note",
    .full = "workload,alias,pipeline,shader,differs,passes,a,b,change,frame_delta,*",
    .rank = "-differs,-impact",
};

static const struct column profile_columns[] = {
    {"workload", CELL_TEXT, .get = get_workload},
    {"pipeline", CELL_TEXT, .get = get_pipeline},
    {"shader", CELL_TEXT, .get = get_shader},
    {"passes", CELL_TITLE, .get = get_passes, .heading = "used by"},
    {"time", CELL_DURATION, .offset = offsetof(struct shader_row, ns[SIDE_A]),
     .heading = "per frame"},
    {"note", CELL_NOTE, .get = get_statistics},
    {0},
};

static const struct table_kind profile_kind = {
    .noun = "shader",
    .row_size = sizeof(struct shader_row),
    .columns = profile_columns,
    .brief = "workload,pipeline,shader,passes,time,note",
    .full = "workload,pipeline,shader,passes,time,*",
    .rank = "-time",
};

void shader_tables_begin(struct table *table, bool one_side)
{
    *table = (struct table){.kind = one_side ? &profile_kind : &shaders_kind,
                            .params_by_side = !one_side};
}

void shader_tables_add(struct table *table, const struct result *result,
                       const struct comparison *comparison, const struct shader_summary *summary,
                       bool all)
{
    if (result->comparisons.len == 1)
        strings_add_once(&table->implied, "alias");
    if (comparison->workloads.len == 1)
        strings_add_once(&table->implied, "workload");
    array_each (shader, &summary->shaders) {
        if (!all && !shader->differs && !summary->one_side)
            continue;
        struct shader_row *row = table_add(table);
        row->comparison = comparison;
        row->shader = shader;
        row->row.section = (uint16_t)(comparison - result->comparisons.items);
        for (enum side side = SIDE_A; side < SIDES; side++) {
            row->row.params[side] =
                table_own(table, fact_params_of_shader(shader->pair.sides[side]));
            row->ns[side] = shader->passes.len ? 0 : NAN;
            array_each (pass, &shader->passes) {
                if ((*pass)->event.sides[side].present)
                    row->ns[side] += finding_per_frame(*pass, side) * (*pass)->mean_ns[side];
            }
        }
    }
}
