#include "common/experiment_shaders.h"

#include <ctype.h>
#include <inttypes.h>

#include "common/frame_list.h"
#include "common/text.h"

enum { LONGEST_NAME = 40 };

bool rows_visit(const char *path, void (*visit)(void *data, const struct row *row), void *data)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char *line = NULL;
    size_t capacity = 0;
    struct row row;
    for (ssize_t length; (length = getline(&line, &capacity, file)) > 0;) {
        if (row_parse(&row, line, (size_t)length))
            visit(data, &row);
    }
    free(line);
    fclose(file);
    return true;
}

char *source_file_hash(const char *file)
{
    size_t stem = strcspn(file, ".");
    if (stem < UTC_HASH_DIGITS)
        return NULL;
    const char *hash = file + stem - UTC_HASH_DIGITS;
    return strspn(hash, "0123456789abcdef") == UTC_HASH_DIGITS ? xstrndup(hash, UTC_HASH_DIGITS)
                                                               : NULL;
}

bool source_file_language(const char *file, enum shader_language *language)
{
    const char *dot = strrchr(file, '.');
    if (!dot || *file == '.')
        return false;
    bool assembly = strcmp(dot, ".spvasm") == 0, hlsl = strcmp(dot, ".hlsl") == 0;
    if (language)
        *language = assembly ? LANGUAGE_ASSEMBLY : hlsl ? LANGUAGE_HLSL : LANGUAGE_GLSL;
    return assembly || hlsl || spirv_is_stage_extension(dot + 1);
}

const struct used_shader *used_shaders_find(const struct used_shaders *shaders, const char *hash)
{
    array_each (shader, shaders) {
        if (strcmp(shader->hash, hash) == 0)
            return shader;
    }
    return NULL;
}

/* The application chose the text, so only its letters and digits go into a file's name. */
static char *name_shader(const char *text, const char *hash)
{
    char words[LONGEST_NAME + 1] = "";
    size_t length = 0;
    for (const char *c = text; *c && length < LONGEST_NAME; c++) {
        if (isascii(*c) && isalnum(*c))
            words[length++] = *c;
        else if (length && words[length - 1] != '_')
            words[length++] = '_';
    }
    return xasprintf("%s-%s", length ? words : "shader", hash);
}

/* What one pipeline did in a run. */
struct pipeline_use {
    uint64_t counts[COUNTERS];
    ARRAY(uint64_t) frames;
};

struct reading {
    const char *folder, *workload;
    struct inspection inspection;
    struct pipeline_use *uses; /* beside its pipelines */
    struct frame_list checked;
};

static void note_use(void *data, const struct row *row)
{
#define X(id, name) name,
    static const char *const keys[COUNTERS] = {UTC_COUNTERS(X)};
#undef X
    struct reading *reading = data;
    uint64_t id, count;
    if (!row_is(row, UTC_ROW_USE) || !row_number(row, UTC_PARAM_PIPELINE, &id))
        return;
    uint32_t place = map_get(&reading->inspection.pipeline_places, hash_number(0, id));
    if (place == MAP_NONE)
        return;
    struct pipeline_use *use = &reading->uses[place];
    for (size_t i = 0; i < COUNTERS; i++)
        use->counts[i] += row_number(row, keys[i], &count) ? count : 0;
    if (!use->frames.len || *array_last(&use->frames) != row->frame)
        array_add(&use->frames, row->frame);
}

static uint64_t invocations_of(const char *stage, const struct pipeline_use *use)
{
    return use->counts[strcmp(stage, "fragment") == 0  ? COUNTER_FRAGMENTS
                       : strcmp(stage, "compute") == 0 ? COUNTER_COMPUTE
                                                       : COUNTER_VERTICES];
}

static void add_stage(struct used_shaders *shaders, const struct reading *reading, size_t place,
                      const struct inspected_stage *stage)
{
    const char *hash = stage->replaces ? stage->replaces : stage->spirv.hash;
    const struct inspected_pipeline *pipeline = &reading->inspection.pipelines.items[place];
    const char *name = pipeline->name;
    if (!hash)
        return;
    struct used_shader *shader = (struct used_shader *)used_shaders_find(shaders, hash);
    if (!shader)
        shader = array_push(
            shaders, (struct used_shader){
                         .hash = xstrdup(hash),
                         .name = name_shader(name ? name : reading->workload, hash),
                         .path = inspection_stored_path(reading->folder, STORED_SHADER, hash)});
    if (pipeline->shaders)
        strings_add_once(&shader->pipelines, pipeline->shaders);
    shader->invocations += invocations_of(stage->stage, &reading->uses[place]);
    array_each (frame, &reading->uses[place].frames) {
        array_add(&shader->frames, *frame);
        for (size_t i = 0; i < reading->checked.count; i++)
            shader->checked |= reading->checked.frames[i] == *frame;
    }
}

static void add_alias(struct used_shaders *shaders, const char *folder, const char *workload,
                      const char *alias)
{
    struct reading reading = {.folder = folder, .workload = workload};
    struct record record;
    char *trace = inspection_path(folder, alias, 0, RESULTS_TRACE);
    bool whole = inspection_check(&record, folder, alias, 0, NULL) != INSPECTION_MISSING;
    if (whole)
        free(inspection_read(&reading.inspection, trace));
    if (!whole || !record.inspect_frames ||
        !frame_list_parse(&reading.checked, record.inspect_frames))
        reading.checked.count = 0;
    for (size_t i = 0; i < reading.checked.count; i++) {
        char *frame = xasprintf("%" PRIu64, (uint64_t)reading.checked.frames[i]);
        strings_add_once(&shaders->checked_frames, frame);
        free(frame);
    }

    reading.uses = xcalloc(reading.inspection.pipelines.len + 1, sizeof(*reading.uses));
    rows_visit(trace, note_use, &reading);
    for (size_t i = 0; i < reading.inspection.pipelines.len; i++) {
        const struct inspected_pipeline *pipeline = &reading.inspection.pipelines.items[i];
        for (size_t j = 0; pipeline->used && j < pipeline->stages.len; j++)
            add_stage(shaders, &reading, i, &pipeline->stages.items[j]);
        array_finish(&reading.uses[i].frames);
    }
    free(reading.uses);
    inspection_finish(&reading.inspection);
    record_finish(&record);
    free(trace);
}

static void add_workload(struct used_shaders *shaders, const char *results, const char *workload)
{
    const char *first_run = "_0.csv";
    char *folder = xasprintf("%s/%s", results, workload);
    char *inspections = xasprintf("%s/" INSPECTION_FOLDER, folder);
    struct strings files = {0};
    results_list(inspections, false, &files);
    array_each (file, &files) {
        if (!text_ends_with(*file, first_run))
            continue;
        (*file)[strlen(*file) - strlen(first_run)] = '\0';
        add_alias(shaders, folder, workload, *file);
    }
    strings_finish(&files);
    free(inspections);
    free(folder);
}

void used_shaders_add(struct used_shaders *shaders, const char *results, const char *workload)
{
    struct strings workloads = {0};
    results_list(results, true, &workloads);
    array_each (name, &workloads) {
        if (!workload || strcmp(*name, workload) == 0)
            add_workload(shaders, results, *name);
    }
    strings_finish(&workloads);
}

void used_shaders_finish(struct used_shaders *shaders)
{
    array_each (shader, shaders) {
        free(shader->hash);
        free(shader->name);
        free(shader->path);
        strings_finish(&shader->pipelines);
        array_finish(&shader->frames);
    }
    array_finish(shaders);
    strings_finish(&shaders->checked_frames);
}
