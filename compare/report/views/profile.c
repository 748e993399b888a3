#include "compare/report/views/profile.h"

#include <math.h>
#include <string.h>

#include "common/order.h"
#include "common/text.h"
#include "compare/report/formats/json_value.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/document.h"

enum { MOST_PASSES = 12, MOST_PASSES_OF_SEVERAL = 5 };
/* A hitch takes this many times as long as the median frame. */
#define HITCH 2.0

static double mean_of(const struct workload *workload, enum metric metric)
{
    return samples_mean(&workload->metrics[metric].event.sides[SIDE_A].samples);
}

/* By frame time, or by GPU time where that is all there is. */
static char *describe_hitches(const struct profile *profile, bool by_frame_time)
{
    ARRAY(double) times = {0};
    const struct profile_frame *worst = NULL;
    double longest = 0;
    array_each (frame, &profile->frames) {
        double ns = by_frame_time ? frame->frame_time_ns : frame->gpu_time_ns;
        if (!isnan(ns))
            array_add(&times, ns);
        worst = ns > longest ? frame : worst;
        longest = fmax(longest, ns);
    }
    double usual = median_in_place(times.items, times.len);
    size_t frames = times.len, hitches = 0;
    array_each (ns, &times)
        hitches += *ns > HITCH * usual;
    array_finish(&times);
    if (frames < 3 || !worst)
        return NULL;
    if (!hitches)
        return xasprintf("No hitches: the longest of %zu frames took %s.", frames,
                         describe_duration(longest).text);
    return xasprintf("Hitches: %zu of %zu frames took over twice the usual %s. The worst is frame "
                     "%u of loop %u: %s, with %s of GPU time.",
                     hitches, frames, describe_duration(usual).text, worst->number, worst->loop,
                     describe_duration(longest).text, describe_duration(worst->gpu_time_ns).text);
}

void profile_list_facts(struct strings *sentences, const struct workload *workload)
{
    double frame_ns = mean_of(workload, METRIC_FRAME_TIME),
           gpu_ns = mean_of(workload, METRIC_GPU_TIME);
    if (frame_ns > 0)
        strings_addf(sentences, "A frame lasts %s, and the GPU works for %s of it%s.",
                     describe_duration(frame_ns).text,
                     describe_share(fmin(100, 100 * gpu_ns / frame_ns)).text,
                     2 * gpu_ns < frame_ns ? ", so most of it goes to the CPU or the display" : "");
    strings_take(sentences, describe_hitches(workload->profile, frame_ns > 0));
}

void profile_write_answer(struct output *output, const struct result *result)
{
    const struct comparison *only = result->comparisons.items;
    const struct workload *workload = only->workloads.items;
    struct table table;
    if (only->workloads.len != 1 || !workload->profile) {
        output_line(output, BLOCK_ANSWER, "GPU time of %zu workloads under %s.",
                    only->workloads.len, result->alias_a);
        profile_workloads(&table, result);
        table_arrange(
            &table,
            &(struct report_options){.columns = "workload,gpu_time,frame_time,frame_time_p99,note"},
            FOR_PEOPLE);
        output_table(output, &table);
        table_finish(&table);
        return;
    }
    struct strings parts = {0}, facts = {0};
    bool is_file = output->options->of_file;
    strings_addf(&parts, "%s takes %s of GPU time per %s%s%s",
                 is_file ? result->alias_a : workload->name,
                 describe_duration(mean_of(workload, METRIC_GPU_TIME)).text,
                 workload->frameless ? "run" : "frame", is_file ? "" : " under ",
                 is_file ? "" : result->alias_a);
    profile_ranking(&table, result, 1);
    const struct change_row *largest = table.rows.len ? (const void *)*table.rows.items : NULL;
    if (largest && largest->finding) {
        char *name = describe_numbered(&largest->finding->event);
        struct column share = table_find(&table, "share", "--columns");
        strings_addf(&parts, ". Its largest pass is %s, with %s", name,
                     describe_share(cell_read(&share, *table.rows.items).number).text);
        free(name);
    }
    table_finish(&table);
    char *answer = strings_join_and_finish(&parts, "");
    output_line(output, BLOCK_ANSWER, "%s.", answer);
    free(answer);
    array_each (caveat, &workload->caveats)
        strings_addf(&facts, "Caution: %s", *caveat);
    profile_list_facts(&facts, workload);
    output_lines(output, BLOCK_ITEM, &facts);
    strings_finish(&facts);
}

void profile_write_passes(struct output *output, const struct result *result)
{
    struct table table;
    bool several = result->comparisons.items->workloads.len > 1;
    profile_ranking(&table, result,
                    output->options->all ? 0
                    : several            ? MOST_PASSES_OF_SEVERAL
                                         : MOST_PASSES);
    size_t count = table.rows.len + table.omitted;
    output_line(output, BLOCK_CAPTION, "%zu pass%s, the largest first.", count,
                count == 1 ? "" : "es");
    output_section(output, &table);
    table_finish(&table);
}

char *profile_describe_evidence(const struct result *result)
{
    size_t runs = 0, frames = 0, warmup = 0;
    const char *hint = "";
    array_each (workload, &result->comparisons.items->workloads) {
        runs += workload->sides[SIDE_A].runs;
        frames += workload->sides[SIDE_A].frames;
        warmup += workload->sides[SIDE_A].warmup_frames;
        if (workload->profile && workload->sides[SIDE_A].provenance.has_record &&
            !workload->profile->bounds.len)
            hint = workload->facts ? " utc-gather --why finds what passes are bound by."
                                   : " utc-gather --inspect adds counts and pictures.";
    }
    return xasprintf("Measured: %zu frame%s in %zu run%s%s.%s", frames, text_plural(frames), runs,
                     text_plural(runs), warmup ? ", without warm-up" : "", hint);
}

/* Every column, whatever --columns says, so that the schema holds. */
static json_t *row_json(const struct table *table, const struct table_row *row)
{
    json_t *object = json_object();
    for (const struct column *column = table->kind->columns; column->name; column++) {
        struct cell cell = cell_read(column, row);
        const char *unit = cell_type_unit(column->type);
        if (column->type != CELL_FIGURE && strcmp(column->name, "total") != 0)
            json_put(object, column->name,
                     cell_type_is_text(column->type) ? json_text(cell.text)
                     : unit                          ? json_quantity(unit, cell.number)
                                                     : json_number(cell.number));
        free(cell.text);
    }
    if (table->keys.len) {
        json_object_update_new(object, row->json(row));
        json_put(object, "key", json_group_key(table, row));
        json_put(object, "params", json_params(row_params(row)));
    }
    return object;
}

static void write_rows(struct json_stream *stream, const char *key, struct table *whole,
                       const struct table *chosen)
{
    const struct table *table = chosen->kind == whole->kind ? chosen : whole;
    json_stream_open(stream, key, '[');
    array_each (row, &table->rows) {
        if (!(*row)->is_total)
            json_stream_add(stream, NULL, row_json(table, *row));
    }
    json_stream_close(stream, ']');
    table_finish(whole);
}

void profile_write_json(struct output *output, const struct result *result,
                        const struct table *chosen)
{
    struct json_stream stream = {.out = output->stream};
    struct table table;
    json_stream_begin(&stream);
    json_stream_add(&stream, "alias", json_text(output->options->of_file ? NULL : result->alias_a));
    profile_workloads(&table, result);
    write_rows(&stream, "workloads", &table, chosen);
    profile_rows(&table, result, "frame");
    write_rows(&stream, "frames", &table, chosen);
    profile_rows(&table, result, NULL);
    write_rows(&stream, "passes", &table, chosen);
    json_stream_add(&stream, "report", document_record(result, NULL, output->options));
    json_stream_add(&stream, "notes", json_texts(&result->notes));
    json_stream_end(&stream, &result->warnings);
}
