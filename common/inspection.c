/* Where inspections lie, and what can be asked of one. inspection_rows.c reads them. */
#include "common/inspection.h"

#include <string.h>
#include <sys/stat.h>

#include "common/text.h"

static const struct {
    const char *folder, *suffix;
} stores[STORED_KINDS] = {
    [STORED_SHADER] = {"shaders", ".spv"},
    [STORED_DISASSEMBLY] = {"disassembly", ".txt"},
    [STORED_PICTURE] = {"pictures", ".png"},
    [STORED_BUFFER] = {"buffers", ".bin"},
};

char *inspection_path(const char *folder, const char *alias, uint32_t run, enum results_file file)
{
    static const char *const suffixes[] = {
        [RESULTS_TRACE] = ".csv", [RESULTS_LOG] = ".log", [RESULTS_RECORD] = ".json"};
    return xasprintf("%s/" INSPECTION_FOLDER "/%s_%u%s", folder, alias, run, suffixes[file]);
}

char *inspection_stored_folder(const char *folder, enum stored_kind kind)
{
    return xasprintf("%s/" INSPECTION_FOLDER "/%s", folder, stores[kind].folder);
}

char *inspection_stored_path(const char *folder, enum stored_kind kind, const char *hash)
{
    return xasprintf("%s/" INSPECTION_FOLDER "/%s/%s%s", folder, stores[kind].folder, hash,
                     stores[kind].suffix);
}

enum inspection_state inspection_check(struct record *record, const char *folder, const char *alias,
                                       uint32_t run, const char *gather_id)
{
    char *trace = inspection_path(folder, alias, run, RESULTS_TRACE);
    char *path = inspection_path(folder, alias, run, RESULTS_RECORD);
    free(record_read(record, path));
    /* After a machine hangs, a file can have its name and yet lack its contents. */
    struct stat info;
    bool whole = record->succeeded && stat(trace, &info) == 0 &&
                 (uint64_t)info.st_size == record->trace_bytes;
    free(path);
    free(trace);
    if (!whole)
        return INSPECTION_MISSING;
    return gather_id && record->gather_id && strcmp(gather_id, record->gather_id) == 0
               ? INSPECTION_CURRENT
               : INSPECTION_STALE;
}

char *inspection_open(struct inspection *inspection, const char *folder, const char *alias,
                      uint32_t run, const char *gather_id)
{
    *inspection = (struct inspection){0};
    struct record record;
    enum inspection_state state = inspection_check(&record, folder, alias, run, gather_id);
    char *path = inspection_path(folder, alias, run, RESULTS_TRACE);
    char *problem =
        state == INSPECTION_CURRENT
            ? inspection_read(inspection, path)
            : xasprintf("%s %s; run utc-gather --inspect", path,
                        state == INSPECTION_STALE ? "was made for earlier runs of its alias"
                                                  : "is missing, or does not match its record");
    if (problem)
        record_finish(&record);
    else
        inspection->record = record;
    free(path);
    return problem;
}

static void pipeline_finish(struct inspected_pipeline *pipeline)
{
    array_each (executable, &pipeline->executables) {
        array_finish(&executable->statistics);
        array_finish(&executable->disassembly);
    }
    array_finish(&pipeline->executables);
    array_finish(&pipeline->stages);
}

void inspection_drop_spans(struct inspection *inspection)
{
    array_each (span, &inspection->spans)
        array_finish(&span->uses);
    array_finish(&inspection->spans);
    map_finish(&inspection->span_places);
}

void inspection_finish(struct inspection *inspection)
{
    record_finish(&inspection->record);
    inspection_drop_spans(inspection);
    array_each (pipeline, &inspection->pipelines)
        pipeline_finish(pipeline);
    array_finish(&inspection->pipelines);
    array_finish(&inspection->outputs);
    map_finish(&inspection->latest_outputs);
    map_finish(&inspection->pipeline_places);
    map_finish(&inspection->text_places);
    strings_finish(&inspection->texts);
}

const struct inspected_span *inspection_find_span(const struct inspection *inspection,
                                                  const char *id)
{
    uint64_t number;
    uint32_t place = id && text_to_u64(id, &number)
                         ? map_get(&inspection->span_places, hash_number(0, number))
                         : MAP_NONE;
    return place == MAP_NONE ? NULL : &inspection->spans.items[place];
}

bool inspected_output_is_by(const struct inspected_output *output, const char *by)
{
    return strcmp(output->by, by) == 0;
}

static void visit_output(const struct inspected_output *output, inspection_visitor *visit,
                         void *data)
{
    visit(data, output->kind == OUTPUT_BUFFER ? STORED_BUFFER : STORED_PICTURE,
          (struct stored_file){output->checksum, output->file.reason}, output);
    if (!output->thumbnail)
        return;
    struct inspected_output small = *output;
    uint32_t step = thumbnail_step(output->width, output->height);
    small.width = thumbnail_side(output->width, step);
    small.height = thumbnail_side(output->height, step);
    visit(data, STORED_PICTURE, (struct stored_file){.hash = output->thumbnail}, &small);
}

void inspection_visit_files(const struct inspection *inspection, inspection_visitor *visit,
                            void *data)
{
    array_each (pipeline, &inspection->pipelines) {
        array_each (stage, &pipeline->stages) {
            visit(data, STORED_SHADER, stage->spirv, NULL);
            if (stage->replaces)
                visit(data, STORED_SHADER, (struct stored_file){.hash = stage->replaces}, NULL);
        }
        array_each (executable, &pipeline->executables) {
            array_each (form, &executable->disassembly)
                visit(data, STORED_DISASSEMBLY, form->text, NULL);
        }
    }
    array_each (output, &inspection->outputs)
        visit_output(output, visit, data);
}
