/* Reads the inspect_ rows of a trace. Rows and params that it does not know are passed over. */
#include <math.h>
#include <string.h>

#include "common/experiment_vocabulary.h"
#include "common/inspection.h"
#include "common/row.h"
#include "common/text.h"

/* Far more than the layer writes. */
enum { LONGEST_LINE = 1 << 16, HASH_DIGITS = 16 };

/* A row on its way into the inspection. */
struct entry {
    struct inspection *inspection;
    struct row row;
    char *values;        /* beside the row's params */
    const char *bad_key; /* of the first param that is missing or makes no sense */
};

static void reject(struct entry *entry, const char *key)
{
    if (!entry->bad_key)
        entry->bad_key = key;
}

static const char *value_of(const struct entry *entry, const char *key)
{
    const char *value = row_find(&entry->row, key);
    return value ? entry->values + (value - entry->row.params) : NULL;
}

/* The inspection's one copy of the value, or NULL. */
static const char *text_of(const struct entry *entry, const char *key)
{
    const char *value = value_of(entry, key);
    if (!value)
        return NULL;
    struct strings *texts = &entry->inspection->texts;
    uint32_t *place =
        map_slot(&entry->inspection->text_places, hash_bytes(0, value, strlen(value)));
    /* The comparison keeps two texts apart even if they were made to have one hash. */
    if (*place == MAP_NONE || strcmp(texts->items[*place], value) != 0) {
        *place = (uint32_t)texts->len;
        strings_add(texts, value);
    }
    return texts->items[*place];
}

static const char *needed_text(struct entry *entry, const char *key)
{
    if (!value_of(entry, key))
        reject(entry, key);
    return text_of(entry, key);
}

static struct record_amount amount_of(struct entry *entry, const char *key)
{
    const char *text = value_of(entry, key);
    struct record_amount amount = {.known = text != NULL};
    if (text && !text_to_u64(text, &amount.value))
        reject(entry, key);
    return amount;
}

static uint32_t small_number(struct entry *entry, const char *key)
{
    uint64_t number = amount_of(entry, key).value;
    if (number > UINT32_MAX)
        reject(entry, key);
    return (uint32_t)number;
}

/* The hash of an id, for a map. */
static uint64_t needed_id(struct entry *entry, const char *key)
{
    struct record_amount id = amount_of(entry, key);
    if (!id.known)
        reject(entry, key);
    return hash_number(0, id.value);
}

static bool flag_of(const struct entry *entry, const char *key)
{
    const char *value = value_of(entry, key);
    return value && (strcmp(value, "1") == 0 || strcmp(value, "true") == 0);
}

/* The place of the value among the words, or 0. */
static unsigned choice_of(const struct entry *entry, const char *key, const char *const *words,
                          unsigned count)
{
    const char *value = value_of(entry, key);
    while (--count && !(value && strcmp(value, words[count]) == 0))
        continue;
    return count;
}

/* A hash becomes part of a path, so it may hold nothing but its digits. */
static const char *hash_of(struct entry *entry, const char *key)
{
    const char *hash = text_of(entry, key);
    if (hash && (strspn(hash, "0123456789abcdef") != HASH_DIGITS || hash[HASH_DIGITS]))
        reject(entry, key);
    return hash;
}

static struct stored_file file_of(struct entry *entry)
{
    struct stored_file file = {hash_of(entry, UTC_PARAM_FILE),
                               text_of(entry, UTC_PARAM_NOT_AVAILABLE)};
    if (!file.hash == !file.reason)
        reject(entry, UTC_PARAM_FILE);
    return file;
}

static struct counts counts_of(struct entry *entry)
{
#define X(id, name) amount_of(entry, name),
    return (struct counts){{UTC_COUNTERS(X)}, text_of(entry, UTC_PARAM_NOT_AVAILABLE)};
#undef X
}

static struct inspected_span *span_of(struct entry *entry)
{
    struct inspection *inspection = entry->inspection;
    uint32_t *place = map_slot(&inspection->span_places, needed_id(entry, "span"));
    if (*place == MAP_NONE) {
        *place = (uint32_t)inspection->spans.len;
        array_add(&inspection->spans, (struct inspected_span){.frame = entry->row.frame,
                                                              .context = entry->row.context});
    }
    return &inspection->spans.items[*place];
}

/* NULL, with the row rejected, unless an earlier row declared it. */
static struct inspected_pipeline *pipeline_of(struct entry *entry)
{
    struct inspection *inspection = entry->inspection;
    uint32_t place = map_get(&inspection->pipeline_places, needed_id(entry, UTC_PARAM_PIPELINE));
    if (place != MAP_NONE)
        return &inspection->pipelines.items[place];
    reject(entry, UTC_PARAM_PIPELINE);
    return NULL;
}

static struct inspected_executable *executable_of(struct entry *entry)
{
    struct inspected_pipeline *pipeline = pipeline_of(entry);
    if (pipeline && pipeline->executables.len)
        return array_last(&pipeline->executables);
    reject(entry, UTC_PARAM_PIPELINE);
    return NULL;
}

static void read_counts(struct entry *entry)
{
    struct inspected_span *span = span_of(entry);
    span->counts = counts_of(entry);
    span->paints = amount_of(entry, UTC_PARAM_PAINTS).value;
}

static void read_use(struct entry *entry)
{
    struct inspected_use use = {MAP_NONE, text_of(entry, "name"), amount_of(entry, "draws").value,
                                counts_of(entry)};
    struct inspected_pipeline *pipeline =
        value_of(entry, UTC_PARAM_PIPELINE) ? pipeline_of(entry) : NULL;
    if (pipeline) {
        use.pipeline = (uint32_t)(pipeline - entry->inspection->pipelines.items);
        pipeline->used = true;
        pipeline->name = use.name ? use.name : pipeline->name;
    }
    struct inspected_span *span = span_of(entry);
    array_add(&span->uses, use);
}

static uint32_t span_place(struct entry *entry)
{
    const struct inspected_span *span = value_of(entry, "span") ? span_of(entry) : NULL;
    return span ? (uint32_t)(span - entry->inspection->spans.items) : MAP_NONE;
}

/* Holds the place of the latest output of the row's resource in the row's frame. */
static uint32_t *latest_output(struct entry *entry, const char *resource)
{
    uint64_t frame = hash_number(entry->row.frame, entry->row.context);
    return map_slot(&entry->inspection->latest_outputs,
                    hash_bytes(frame, resource, strlen(resource)));
}

static struct inspected_output *add_output(struct entry *entry, enum output_kind kind)
{
    struct inspected_output output = {.kind = kind,
                                      .frame = entry->row.frame,
                                      .context = entry->row.context,
                                      .span = span_place(entry),
                                      .by = text_of(entry, UTC_PARAM_BY),
                                      .attachment = small_number(entry, "attachment"),
                                      .binding = text_of(entry, "binding"),
                                      .resource = text_of(entry, UTC_PARAM_RESOURCE),
                                      .like = text_of(entry, UTC_PARAM_LIKE),
                                      .name = text_of(entry, "name"),
                                      .alike = amount_of(entry, "alike").value,
                                      .whole = flag_of(entry, "whole"),
                                      .maybe_written = flag_of(entry, "maybe_written"),
                                      .checksum = hash_of(entry, UTC_PARAM_CHECKSUM),
                                      .file = file_of(entry),
                                      .earlier = MAP_NONE};
    if (!output.by) {
        entry->inspection->attachments_only = true;
        output.by = output.span == MAP_NONE ? UTC_BY_PRESENT : UTC_BY_PASS;
    }
    if (!output.checksum)
        output.checksum = output.file.hash;
    if (output.resource) {
        uint32_t *latest = latest_output(entry, output.resource);
        output.earlier = *latest;
        *latest = (uint32_t)entry->inspection->outputs.len;
    }
    return array_push(&entry->inspection->outputs, output);
}

static void read_picture(struct entry *entry)
{
    static const char *const aspects[] = {"color", "depth", "stencil"};
    struct inspected_output *picture = add_output(entry, OUTPUT_PICTURE);
    picture->layer = small_number(entry, "layer");
    picture->load_op = text_of(entry, "load_op");
    picture->swapchain = flag_of(entry, "swapchain");
    picture->aspect = choice_of(entry, "aspect", aspects, COUNT_OF(aspects));
    picture->level = small_number(entry, "level");
    picture->slice = small_number(entry, "slice");
    picture->x = small_number(entry, "x");
    picture->y = small_number(entry, "y");
    picture->width = small_number(entry, "width");
    picture->height = small_number(entry, "height");
    picture->format = text_of(entry, "format");
    picture->opaque = flag_of(entry, "opaque");
    picture->thumbnail = hash_of(entry, UTC_PARAM_THUMBNAIL);
    if ((picture->checksum || picture->thumbnail) && !picture->format)
        reject(entry, "format");
}

static void read_buffer(struct entry *entry)
{
#define X(id, name, bytes) name,
    static const char *const elements[] = {"", UTC_ELEMENTS(X)};
#undef X
    struct inspected_output *buffer = add_output(entry, OUTPUT_BUFFER);
    buffer->offset = amount_of(entry, "offset").value;
    buffer->size = amount_of(entry, "size").value;
    buffer->element = choice_of(entry, "element", elements, COUNT_OF(elements));
    buffer->words = text_of(entry, "words");
    if (buffer->size > UINT64_MAX - buffer->offset)
        reject(entry, "size");
}

static void read_unseen(struct entry *entry)
{
    if (add_output(entry, OUTPUT_UNSEEN)->checksum)
        reject(entry, UTC_PARAM_NOT_AVAILABLE);
}

/* The reads of some work come before its outputs. Programs keep many things in one buffer, so there
 * a read counts only for the writes that it overlaps, back to one that holds all of it. */
static void read_read(struct entry *entry)
{
    enum { MOST_STEPS_BACK = 4096 };
    const char *resource = needed_text(entry, UTC_PARAM_RESOURCE);
    uint64_t start = amount_of(entry, "offset").value, end = start + amount_of(entry, "size").value;
    uint32_t place = resource ? *latest_output(entry, resource) : MAP_NONE;
    for (int step = 0; place != MAP_NONE && step < MOST_STEPS_BACK; step++) {
        struct inspected_output *output = &entry->inspection->outputs.items[place];
        uint64_t own_end = output->offset + output->size;
        bool ranged = end > start && output->size;
        bool is_last = ranged ? output->offset <= start && own_end >= end : output->read;
        output->read |= !ranged || (output->offset < end && own_end > start);
        place = is_last ? MAP_NONE : output->earlier;
    }
}

static void read_pipeline(struct entry *entry)
{
    struct inspection *inspection = entry->inspection;
    uint32_t *place = map_slot(&inspection->pipeline_places, needed_id(entry, UTC_PARAM_ID));
    if (*place != MAP_NONE)
        reject(entry, UTC_PARAM_ID);
    *place = (uint32_t)inspection->pipelines.len;
    array_add(&inspection->pipelines,
              (struct inspected_pipeline){.shaders = text_of(entry, "shaders"),
                                          .variant = text_of(entry, UTC_PARAM_VARIANT),
                                          .reason = text_of(entry, UTC_PARAM_NOT_AVAILABLE)});
}

static void read_stage(struct entry *entry)
{
    struct inspected_pipeline *pipeline = pipeline_of(entry);
    if (pipeline)
        array_add(&pipeline->stages,
                  (struct inspected_stage){needed_text(entry, "stage"),
                                           text_of(entry, "entry_point"), file_of(entry),
                                           .replaces = hash_of(entry, UTC_PARAM_REPLACES)});
}

static void read_executable(struct entry *entry)
{
    struct inspected_pipeline *pipeline = pipeline_of(entry);
    if (pipeline)
        array_add(&pipeline->executables,
                  (struct inspected_executable){.name = needed_text(entry, "name"),
                                                .stages = needed_text(entry, "stages"),
                                                .subgroup_size =
                                                    amount_of(entry, "subgroup_size").value});
}

static void read_statistic(struct entry *entry)
{
    struct inspected_executable *executable = executable_of(entry);
    const char *text = value_of(entry, "value");
    char *end = NULL;
    double value = text ? strtod(text, &end) : NAN;
    if (!text || !isfinite(value) || end == text || *end)
        reject(entry, "value");
    if (executable)
        array_add(&executable->statistics,
                  (struct inspected_statistic){needed_text(entry, "name"), value});
}

static void read_disassembly(struct entry *entry)
{
    struct inspected_executable *executable = executable_of(entry);
    if (executable)
        array_add(&executable->disassembly,
                  (struct inspected_disassembly){needed_text(entry, "name"), file_of(entry)});
}

static const struct {
    const char *event;
    void (*read)(struct entry *entry);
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

/* Returns NULL, or the key of what is wrong with the line. */
static const char *read_line(struct inspection *inspection, char *line)
{
    struct row row;
    if (!row_parse(&row, line, strlen(line)))
        return strstr(line, "," UTC_INSPECT_ROW_PREFIX) ? "frame" : NULL;
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (!row_is(&row, readers[i].event))
            continue;
        struct entry entry = {inspection, .row = row};
        /* Each value ends at its comma, so a copy with NULs for those holds them all as strings. */
        entry.values = xstrndup(row.params, row.params_length);
        for (char *comma = entry.values; (comma = strchr(comma, ','));)
            *comma++ = '\0';
        readers[i].read(&entry);
        free(entry.values);
        return entry.bad_key;
    }
    return NULL;
}

/* The first stored form has no row for what a dispatch wrote. It gets one that says so, in each
 * frame that has pictures. */
static void add_unseen_dispatches(struct inspection *inspection)
{
    struct map chosen = {0};
    array_each (output, &inspection->outputs)
        *map_slot(&chosen, hash_number(output->context, output->frame)) = 0;
    for (uint32_t i = 0; i < inspection->spans.len; i++) {
        const struct inspected_span *span = &inspection->spans.items[i];
        if (span->uses.len && !span->uses.items->draws &&
            map_get(&chosen, hash_number(span->context, span->frame)) != MAP_NONE)
            array_add(&inspection->outputs,
                      (struct inspected_output){
                          OUTPUT_UNSEEN, span->frame, span->context, i, UTC_BY_DISPATCH,
                          .file.reason = INSPECTION_ATTACHMENTS_ONLY, .earlier = MAP_NONE});
    }
    map_finish(&chosen);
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
    else if (inspection->attachments_only)
        add_unseen_dispatches(inspection);
    return problem;
}
