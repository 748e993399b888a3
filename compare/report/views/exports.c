/* --export-dir: every table of a result in full, as CSV. */
#include <string.h>

#include "compare/report/views/json.h"
#include "compare/report/views/profile.h"

/* clang-format off */
#define TOTAL_COLUMNS(gpu_time)                                                                    \
    {"alias", .type = CELL_TEXT},                                                                  \
    {"evidence", CELL_TEXT, .path = gpu_time ".evidence|total.evidence"},                          \
    {"a", CELL_DURATION, .path = "total.a.duration"},                                              \
    {"b", CELL_DURATION, .path = "total.b.duration"},                                              \
    {"delta", CELL_DELTA, .path = "total.change"},                                                 \
    {"change", CELL_CHANGE, .path = "total.change"},                                               \
    {"low", CELL_CHANGE, .path = "total.change.interval.low"},                                     \
    {"high", CELL_CHANGE, .path = "total.change.interval.high"},                                   \
    {"events", CELL_COUNT, .path = "total.events"},                                                \
    {"helped", CELL_COUNT, .path = "total.helped"},                                                \
    {"hurt", CELL_COUNT, .path = "total.hurt"},                                                    \
    {"same", CELL_COUNT, .path = "total.same"},                                                    \
    {"inconclusive", CELL_COUNT, .path = "total.inconclusive"},                                    \
    {"unmatched", .type = CELL_COUNT}
#define METRIC_COLUMNS(name, member)                                                               \
    {name "_verdict", CELL_TEXT, .path = member ".verdict"},                                       \
    {name "_a", CELL_DURATION, .path = member ".a.duration"},                                      \
    {name "_b", CELL_DURATION, .path = member ".b.duration"},                                      \
    {name "_change", CELL_CHANGE, .path = member ".change"},                                       \
    {name "_low", CELL_CHANGE, .path = member ".change.interval.low"},                             \
    {name "_high", CELL_CHANGE, .path = member ".change.interval.high"}
#define PASS_COLUMNS                                                                               \
    {"passes_helped", CELL_COUNT, .path = "pass_verdicts.helped"},                                 \
    {"passes_hurt", CELL_COUNT, .path = "pass_verdicts.hurt"},                                     \
    {"picture", CELL_TEXT, .path = "picture.verdict"}
/* clang-format on */

static const struct column workload_columns[] = {
    {"workload", CELL_TEXT, .path = "name"},
    TOTAL_COLUMNS("gpu_time"),
    {"runs_a", CELL_COUNT, .path = "a.runs"},
    {"runs_b", CELL_COUNT, .path = "b.runs"},
    {"warmup_frames_a", CELL_COUNT, .path = "a.warmup_frames"},
    {"warmup_frames_b", CELL_COUNT, .path = "b.warmup_frames"},
    {"frame_model", .type = CELL_TEXT},
    {"matched_by", .type = CELL_TEXT},
    {"error", .type = CELL_TEXT},
    METRIC_COLUMNS("gpu_time", "gpu_time"),
    METRIC_COLUMNS("frame_time", "frame_time"),
    METRIC_COLUMNS("frame_time_p99", "frame_time_p99"),
    METRIC_COLUMNS("run_time", "cpu.run_time"),
    METRIC_COLUMNS("cpu_time", "cpu.cpu_time"),
    METRIC_COLUMNS("compile_time", "cpu.compile_time"),
    PASS_COLUMNS,
    {0},
};

static const struct column candidate_columns[] = {
    {"rank", .type = CELL_NUMBER},
    TOTAL_COLUMNS("overall"),
    {"limits", .type = CELL_TEXT},
    METRIC_COLUMNS("gpu_time", "overall"),
    PASS_COLUMNS,
    {0},
};

static const struct column device_columns[] = {
    {"alias", .type = CELL_TEXT},       {"workload", .type = CELL_TEXT},
    {"device", .type = CELL_TEXT},      {"driver", .type = CELL_TEXT},
    {"driver_path", .type = CELL_TEXT}, {"driver_build_id", .type = CELL_TEXT},
    {"host", .type = CELL_TEXT},        {0},
};

static const struct table_kind workloads_kind = {.columns = workload_columns},
                               candidates_kind = {.columns = candidate_columns},
                               devices_kind = {.columns = device_columns};

struct table exports_candidates(const struct result *result)
{
    struct table table = {.kind = &candidates_kind};
    array_each (comparison, &result->comparisons)
        table_add_json(&table, json_candidate(result, comparison));
    table_sort(&table, "rank", "--sort");
    return table;
}

static void add_devices(struct table *table, const struct comparison *comparison, enum side side,
                        const char *alias)
{
    array_each (workload, &comparison->workloads) {
        if (workload->sides[side].runs)
            table_add_json(table, JSON_ADD(json_workload_side(&workload->sides[side]),
                                           {"workload", json_text(workload->name)},
                                           {"alias", json_text(alias)}));
    }
}

static void write_comparison(const struct result *result, const struct report_options *options)
{
    const char *folder = options->export_dir;
    struct table devices = {.kind = &devices_kind}, workloads = {.kind = &workloads_kind};
    add_devices(&devices, result->comparisons.items, SIDE_A, result->alias_a);
    array_each (comparison, &result->comparisons) {
        add_devices(&devices, comparison, SIDE_B, comparison->alias_b);
        array_each (workload, &comparison->workloads)
            table_add_json(&workloads, JSON_ADD(json_workload(workload),
                                                {"alias", json_text(comparison->alias_b)}));
    }
    output_export(folder, "devices", devices);
    output_export(folder, "workloads", workloads);
    output_export(folder, "passes", tables_findings(result, NULL, ROWS_PASSES));
    output_export(folder, "events", tables_findings(result, NULL, ROWS_EVENTS));
    if (options->group_by)
        output_export(folder, "groups", tables_chosen(result, (enum rows)options->rows, options));
    if (result->comparisons.len > 1)
        output_export(folder, "candidates", exports_candidates(result));
}

void exports_write(const struct result *result, const struct report_options *options)
{
    if (!result_is_profile(result)) {
        write_comparison(result, options);
        return;
    }
    bool by_frame = options->group_by && strcmp(options->group_by, "frame") == 0;
    output_export(options->export_dir, "workloads", profile_workloads(result));
    output_export(options->export_dir, "frames", profile_rows(result, "frame"));
    output_export(options->export_dir, "passes",
                  profile_rows(result, by_frame ? NULL : options->group_by));
}
