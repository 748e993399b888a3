/* Reads the inspect_ rows of a trace. Rows and params that it does not know are passed over. */
#include <math.h>
#include <string.h>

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

/* A hash becomes part of a path, so it may hold nothing but its digits. */
static struct stored_file file_of(struct row *row)
{
    struct stored_file file = {text_of(row, UTC_PARAM_FILE), text_of(row, UTC_PARAM_NOT_AVAILABLE)};
    if (!file.hash == !file.reason ||
        (file.hash &&
         (strspn(file.hash, "0123456789abcdef") != HASH_DIGITS || file.hash[HASH_DIGITS])))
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

static void read_picture(struct row *row)
{
    const char *opaque = value_of(row, "opaque");
    struct inspected_picture picture = {.frame = row->frame,
                                        .context = amount_of(row, "ctx").value,
                                        .attachment = small_number(row, "attachment"),
                                        .layer = small_number(row, "layer"),
                                        .width = small_number(row, "width"),
                                        .height = small_number(row, "height"),
                                        .format = text_of(row, "format"),
                                        .load_op = text_of(row, "load_op"),
                                        .opaque = opaque && strcmp(opaque, "true") == 0,
                                        .file = file_of(row)};
    if (picture.file.hash && !picture.format)
        reject(row, "format");
    struct inspected_pictures *list =
        value_of(row, "span") ? &span_of(row)->pictures : &row->inspection->presented;
    array_add(list, picture);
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
                                           file_of(row)});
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
    {UTC_ROW_COUNTS, read_counts},       {UTC_ROW_USE, read_use},
    {UTC_ROW_PICTURE, read_picture},     {UTC_ROW_PIPELINE, read_pipeline},
    {UTC_ROW_STAGE, read_stage},         {UTC_ROW_EXECUTABLE, read_executable},
    {UTC_ROW_STATISTIC, read_statistic}, {UTC_ROW_DISASSEMBLY, read_disassembly},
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
