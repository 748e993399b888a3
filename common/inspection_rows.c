/* Reads the inspect_ rows of a trace. Rows and params that it does not know are passed over. */
#include <math.h>
#include <string.h>

#include "common/experiment_vocabulary.h"
#include "common/inspection.h"
#include "common/text.h"

/* Far more than the layer writes. */
enum { LONGEST_LINE = 1 << 16, MOST_PARAMS = 32, HASH_DIGITS = 16 };

struct row {
    struct inspection *inspection;
    uint64_t frame;
    size_t count;
    struct {
        const char *key, *value;
    } params[MOST_PARAMS];
    const char *bad_key; /* of the first param that is missing or makes no sense */
};

static void reject(struct row *row, const char *key)
{
    if (!row->bad_key)
        row->bad_key = key;
}

static const char *value_of(const struct row *row, const char *key)
{
    for (size_t i = 0; i < row->count; i++) {
        if (strcmp(row->params[i].key, key) == 0)
            return row->params[i].value;
    }
    return NULL;
}

/* The inspection's one copy of the value, or NULL. */
static const char *text_of(const struct row *row, const char *key)
{
    const char *value = value_of(row, key);
    if (!value)
        return NULL;
    struct strings *texts = &row->inspection->texts;
    uint32_t *place = map_slot(&row->inspection->text_places, hash_bytes(0, value, strlen(value)));
    /* The comparison keeps two texts apart even if they were made to have one hash. */
    if (*place == MAP_NONE || strcmp(texts->items[*place], value) != 0) {
        *place = (uint32_t)texts->len;
        strings_add(texts, value);
    }
    return texts->items[*place];
}

static const char *needed_text(struct row *row, const char *key)
{
    if (!value_of(row, key))
        reject(row, key);
    return text_of(row, key);
}

static struct record_amount amount_of(struct row *row, const char *key)
{
    const char *text = value_of(row, key);
    struct record_amount amount = {.known = text != NULL};
    if (text && !text_to_u64(text, &amount.value))
        reject(row, key);
    return amount;
}

static uint32_t small_number(struct row *row, const char *key)
{
    uint64_t number = amount_of(row, key).value;
    if (number > UINT32_MAX)
        reject(row, key);
    return (uint32_t)number;
}

/* The hash of an id, for a map. */
static uint64_t needed_id(struct row *row, const char *key)
{
    struct record_amount id = amount_of(row, key);
    if (!id.known)
        reject(row, key);
    return hash_number(0, id.value);
}

static bool flag_of(const struct row *row, const char *key)
{
    const char *value = value_of(row, key);
    return value && (strcmp(value, "1") == 0 || strcmp(value, "true") == 0);
}

/* The place of the value among the words, or 0. */
static unsigned choice_of(const struct row *row, const char *key, const char *const *words,
                          unsigned count)
{
    const char *value = value_of(row, key);
    while (--count && !(value && strcmp(value, words[count]) == 0))
        continue;
    return count;
}

/* A hash becomes part of a path, so it may hold nothing but its digits. */
static const char *hash_of(struct row *row, const char *key)
{
    const char *hash = text_of(row, key);
    if (hash && (strspn(hash, "0123456789abcdef") != HASH_DIGITS || hash[HASH_DIGITS]))
        reject(row, key);
    return hash;
}

static struct stored_file file_of(struct row *row)
{
    struct stored_file file = {hash_of(row, UTC_PARAM_FILE), text_of(row, UTC_PARAM_NOT_AVAILABLE)};
    if (!file.hash == !file.reason)
        reject(row, UTC_PARAM_FILE);
    return file;
}

static struct counts counts_of(struct row *row)
{
#define X(id, name) amount_of(row, name),
    return (struct counts){{UTC_COUNTERS(X)}, text_of(row, UTC_PARAM_NOT_AVAILABLE)};
#undef X
}

static struct inspected_span *span_of(struct row *row)
{
    struct inspection *inspection = row->inspection;
    uint32_t *place = map_slot(&inspection->span_places, needed_id(row, "span"));
    if (*place == MAP_NONE) {
        *place = (uint32_t)inspection->spans.len;
        array_add(&inspection->spans, (struct inspected_span){0});
    }
    return &inspection->spans.items[*place];
}

/* NULL, with the row rejected, unless an earlier row declared it. */
static struct inspected_pipeline *pipeline_of(struct row *row)
{
    struct inspection *inspection = row->inspection;
    uint32_t place = map_get(&inspection->pipeline_places, needed_id(row, UTC_PARAM_PIPELINE));
    if (place != MAP_NONE)
        return &inspection->pipelines.items[place];
    reject(row, UTC_PARAM_PIPELINE);
    return NULL;
}

static struct inspected_executable *executable_of(struct row *row)
{
    struct inspected_pipeline *pipeline = pipeline_of(row);
    if (pipeline && pipeline->executables.len)
        return array_last(&pipeline->executables);
    reject(row, UTC_PARAM_PIPELINE);
    return NULL;
}

static void read_counts(struct row *row)
{
    span_of(row)->counts = counts_of(row);
}

static void read_use(struct row *row)
{
    struct inspected_use use = {MAP_NONE, text_of(row, "name"), amount_of(row, "draws").value,
                                counts_of(row)};
    struct inspected_pipeline *pipeline =
        value_of(row, UTC_PARAM_PIPELINE) ? pipeline_of(row) : NULL;
    if (pipeline) {
        use.pipeline = (uint32_t)(pipeline - row->inspection->pipelines.items);
        pipeline->used = true;
        pipeline->name = use.name ? use.name : pipeline->name;
    }
    struct inspected_span *span = span_of(row);
    array_add(&span->uses, use);
}

static uint32_t span_place(struct row *row)
{
    const struct inspected_span *span = value_of(row, "span") ? span_of(row) : NULL;
    return span ? (uint32_t)(span - row->inspection->spans.items) : MAP_NONE;
}

/* Holds the place of the latest output of the row's resource in the row's frame. */
static uint32_t *latest_output(struct row *row, const char *resource)
{
    uint64_t frame = hash_number(row->frame, amount_of(row, "ctx").value);
    return map_slot(&row->inspection->latest_outputs,
                    hash_bytes(frame, resource, strlen(resource)));
}

static struct inspected_output *add_output(struct row *row, enum output_kind kind)
{
    struct inspected_output output = {.kind = kind,
                                      .frame = row->frame,
                                      .context = amount_of(row, "ctx").value,
                                      .span = span_place(row),
                                      .by = text_of(row, UTC_PARAM_BY),
                                      .attachment = small_number(row, "attachment"),
                                      .binding = text_of(row, "binding"),
                                      .resource = text_of(row, UTC_PARAM_RESOURCE),
                                      .like = text_of(row, UTC_PARAM_LIKE),
                                      .name = text_of(row, "name"),
                                      .whole = flag_of(row, "whole"),
                                      .maybe_written = flag_of(row, "maybe_written"),
                                      .checksum = hash_of(row, UTC_PARAM_CHECKSUM),
                                      .file = file_of(row),
                                      .earlier = MAP_NONE};
    if (!output.by)
        output.by = output.span == MAP_NONE ? UTC_BY_PRESENT : UTC_BY_PASS;
    if (!output.checksum)
        output.checksum = output.file.hash;
    if (output.resource) {
        uint32_t *latest = latest_output(row, output.resource);
        output.earlier = *latest;
        *latest = (uint32_t)row->inspection->outputs.len;
    }
    return array_push(&row->inspection->outputs, output);
}

static void read_picture(struct row *row)
{
    static const char *const aspects[] = {"color", "depth", "stencil"};
    struct inspected_output *picture = add_output(row, OUTPUT_PICTURE);
    picture->layer = small_number(row, "layer");
    picture->load_op = text_of(row, "load_op");
    picture->swapchain = flag_of(row, "swapchain");
    picture->aspect = choice_of(row, "aspect", aspects, COUNT_OF(aspects));
    picture->level = small_number(row, "level");
    picture->slice = small_number(row, "slice");
    picture->x = small_number(row, "x");
    picture->y = small_number(row, "y");
    picture->width = small_number(row, "width");
    picture->height = small_number(row, "height");
    picture->format = text_of(row, "format");
    picture->opaque = flag_of(row, "opaque");
    picture->thumbnail = hash_of(row, UTC_PARAM_THUMBNAIL);
    if ((picture->checksum || picture->thumbnail) && !picture->format)
        reject(row, "format");
}

static void read_buffer(struct row *row)
{
#define X(id, name, bytes) name,
    static const char *const elements[] = {"", UTC_ELEMENTS(X)};
#undef X
    struct inspected_output *buffer = add_output(row, OUTPUT_BUFFER);
    buffer->offset = amount_of(row, "offset").value;
    buffer->size = amount_of(row, "size").value;
    buffer->element = choice_of(row, "element", elements, COUNT_OF(elements));
    buffer->words = text_of(row, "words");
    if (buffer->size > UINT64_MAX - buffer->offset)
        reject(row, "size");
}

static void read_unseen(struct row *row)
{
    if (add_output(row, OUTPUT_UNSEEN)->checksum)
        reject(row, UTC_PARAM_NOT_AVAILABLE);
}

/* Work that reads what it also writes does not thereby use up its own output. */
static void read_read(struct row *row)
{
    const char *resource = needed_text(row, UTC_PARAM_RESOURCE);
    uint32_t span = span_place(row);
    struct inspected_output *outputs = row->inspection->outputs.items;
    for (uint32_t i = resource ? *latest_output(row, resource) : MAP_NONE;
         i != MAP_NONE && !outputs[i].read; i = outputs[i].earlier)
        outputs[i].read = span == MAP_NONE || outputs[i].span != span;
}

static void read_pipeline(struct row *row)
{
    struct inspection *inspection = row->inspection;
    uint32_t *place = map_slot(&inspection->pipeline_places, needed_id(row, UTC_PARAM_ID));
    if (*place != MAP_NONE)
        reject(row, UTC_PARAM_ID);
    *place = (uint32_t)inspection->pipelines.len;
    array_add(&inspection->pipelines,
              (struct inspected_pipeline){.shaders = text_of(row, "shaders"),
                                          .variant = text_of(row, UTC_PARAM_VARIANT),
                                          .reason = text_of(row, UTC_PARAM_NOT_AVAILABLE)});
}

static void read_stage(struct row *row)
{
    struct inspected_pipeline *pipeline = pipeline_of(row);
    if (pipeline)
        array_add(&pipeline->stages,
                  (struct inspected_stage){needed_text(row, "stage"), text_of(row, "entry_point"),
                                           file_of(row), hash_of(row, UTC_PARAM_REPLACES)});
}

static void read_executable(struct row *row)
{
    struct inspected_pipeline *pipeline = pipeline_of(row);
    if (pipeline)
        array_add(
            &pipeline->executables,
            (struct inspected_executable){.name = needed_text(row, "name"),
                                          .stages = needed_text(row, "stages"),
                                          .subgroup_size = amount_of(row, "subgroup_size").value});
}

static void read_statistic(struct row *row)
{
    struct inspected_executable *executable = executable_of(row);
    const char *text = value_of(row, "value");
    char *end = NULL;
    double value = text ? strtod(text, &end) : NAN;
    if (!isfinite(value) || end == text || *end)
        reject(row, "value");
    if (executable)
        array_add(&executable->statistics,
                  (struct inspected_statistic){needed_text(row, "name"), value});
}

static void read_disassembly(struct row *row)
{
    struct inspected_executable *executable = executable_of(row);
    if (executable)
        array_add(&executable->disassembly,
                  (struct inspected_disassembly){needed_text(row, "name"), file_of(row)});
}

static const struct {
    const char *event;
    void (*read)(struct row *row);
} readers[] = {
    {UTC_ROW_BUFFER, read_buffer},
    {UTC_ROW_UNSEEN, read_unseen},
    {UTC_ROW_READ, read_read},
    {UTC_ROW_COUNTS, read_counts},
    {UTC_ROW_USE, read_use},
    {UTC_ROW_PICTURE, read_picture},
    {UTC_ROW_PIPELINE, read_pipeline},
    {UTC_ROW_STAGE, read_stage},
    {UTC_ROW_EXECUTABLE, read_executable},
    {UTC_ROW_STATISTIC, read_statistic},
    {UTC_ROW_DISASSEMBLY, read_disassembly},
};

/* The layer writes no comma or equals sign within a value. */
static void split_params(struct row *row, char *text)
{
    for (char *pair; row->count < MOST_PARAMS && (pair = strsep(&text, ",\r\n"));) {
        char *key = strsep(&pair, "=");
        if (pair) {
            row->params[row->count].key = key + strspn(key, " ");
            row->params[row->count++].value = pair;
        }
    }
}

/* Returns NULL, or the key of what is wrong with the line. */
static const char *read_line(struct inspection *inspection, char *line)
{
    const char *frame = strsep(&line, ","), *event = NULL;
    for (int field = 0; field < 3; field++)
        event = strsep(&line, ",\r\n");
    for (size_t i = 0; event && i < COUNT_OF(readers); i++) {
        if (strcmp(event, readers[i].event) != 0)
            continue;
        struct row row = {.inspection = inspection};
        if (!text_to_u64(frame, &row.frame))
            reject(&row, "frame");
        split_params(&row, line);
        readers[i].read(&row);
        return row.bad_key;
    }
    return NULL;
}

static char *read_lines(struct inspection *inspection, FILE *file, const char *path, char *line)
{
    const char *remedy = "delete the file and run utc-gather --inspect";
    for (size_t number = 1; fgets(line, LONGEST_LINE, file); number++) {
        if (number == 1 && !text_starts_with(line, UTC_TRACE_HEADER))
            return xasprintf("%s:1: this is not a trace of the layer; %s", path, remedy);
        if (!strchr(line, '\n'))
            return xasprintf("%s:%zu: the line is cut short, too long or not text; %s", path,
                             number, remedy);
        const char *key = read_line(inspection, line);
        if (key)
            return xasprintf("%s:%zu: its %s is missing or damaged; %s", path, number, key, remedy);
    }
    return ferror(file) ? xasprintf("cannot read %s: %m", path) : NULL;
}

char *inspection_read(struct inspection *inspection, const char *trace_path)
{
    *inspection = (struct inspection){0};
    FILE *file = fopen(trace_path, "re");
    if (!file)
        return xasprintf("cannot read %s: %m", trace_path);
    char *line = xreallocarray(NULL, LONGEST_LINE, 1);
    char *problem = read_lines(inspection, file, trace_path, line);
    free(line);
    fclose(file);
    if (problem)
        inspection_finish(inspection);
    return problem;
}
