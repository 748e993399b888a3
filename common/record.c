#include "common/record.h"

#include <jansson.h>
#include <string.h>

#include "common/outfile.h"
#include "common/text.h"
#include "common/vocabulary.h"

/* How one C type is stored. Readers leave the field alone where the value has another type. */
struct codec {
    json_t *(*write)(const void *field);
    void (*read)(void *field, json_t *value);
    void (*finish)(void *field);
};

/* JSON holds only Unicode, and a path is any bytes: those that are not UTF-8 go beside it. */
static json_t *write_text(const void *field)
{
    const char *text = *(char *const *)field;
    if (!text)
        return json_null();
    json_t *value = json_string(text);
    if (value)
        return value;

    char *readable = text_utf8(text), *hex = text_hex(text, strlen(text));
    value = json_pack("{ssss}", "text", readable, "hex", hex);
    free(readable);
    free(hex);
    return value;
}

static char *text_of(json_t *value)
{
    if (json_is_string(value))
        return xstrdup(json_string_value(value));
    const char *hex = json_string_value(json_object_get(value, "hex"));
    if (!hex)
        return NULL;

    size_t length = strlen(hex) / 2;
    char *text = xcalloc(length + 1, 1);
    for (size_t i = 0; i < length; i++)
        text[i] = (char)strtoul((char[]){hex[2 * i], hex[2 * i + 1], '\0'}, NULL, 16);
    return text;
}

static void read_text(void *field, json_t *value)
{
    *(char **)field = text_of(value);
}

static void finish_text(void *field)
{
    free(*(char **)field);
}

static json_t *write_list(const void *field)
{
    const struct strings *list = field;
    json_t *value = json_array();
    array_each (item, list)
        json_array_append_new(value, write_text(item));
    return value;
}

static void read_list(void *field, json_t *value)
{
    struct strings *list = field;
    for (size_t i = 0; i < json_array_size(value); i++) {
        char *text = text_of(json_array_get(value, i));
        if (text)
            array_add(list, text);
    }
}

static void finish_list(void *field)
{
    strings_finish(field);
}

static json_t *write_flag(const void *field)
{
    return json_boolean(*(const bool *)field);
}

static void read_flag(void *field, json_t *value)
{
    *(bool *)field = json_is_true(value);
}

static uint64_t natural_of(json_t *value)
{
    return json_integer_value(value) > 0 ? (uint64_t)json_integer_value(value) : 0;
}

static json_t *write_u32(const void *field)
{
    return json_integer(*(const uint32_t *)field);
}

static void read_u32(void *field, json_t *value)
{
    *(uint32_t *)field = (uint32_t)natural_of(value);
}

static json_t *write_u64(const void *field)
{
    return json_integer((json_int_t) * (const uint64_t *)field);
}

static void read_u64(void *field, json_t *value)
{
    *(uint64_t *)field = natural_of(value);
}

static json_t *write_amount(const void *field)
{
    const struct record_amount *amount = field;
    return amount->known ? write_u64(&amount->value) : json_null();
}

static void read_amount(void *field, json_t *value)
{
    bool known = json_is_integer(value) && json_integer_value(value) >= 0;
    *(struct record_amount *)field = (struct record_amount){known, natural_of(value)};
}

static json_t *write_real(const void *field)
{
    return json_real(*(const double *)field);
}

static void read_real(void *field, json_t *value)
{
    *(double *)field = json_number_value(value);
}

static json_t *write_sensors(const void *field)
{
    const struct record_sensors *sensors = field;
    json_t *value = json_array();
    array_each (sensor, sensors) {
        json_array_append_new(value, json_pack("{sos{sf}}", "name", write_text(&sensor->name),
                                               "mean", sensor->unit, sensor->mean));
    }
    return value;
}

static void read_sensors(void *field, json_t *value)
{
    struct record_sensors *sensors = field;
    for (size_t i = 0; i < json_array_size(value); i++) {
        json_t *sensor = json_array_get(value, i), *mean = json_object_get(sensor, "mean");
        const char *unit = json_object_iter_key(json_object_iter(mean));
        if (unit)
            array_add(sensors, (struct record_sensor){
                                   text_of(json_object_get(sensor, "name")), xstrdup(unit),
                                   json_number_value(json_object_get(mean, unit))});
    }
}

static void finish_sensors(void *field)
{
    struct record_sensors *sensors = field;
    array_each (sensor, sensors) {
        free(sensor->name);
        free(sensor->unit);
    }
    array_finish(sensors);
}

static json_t *write_inputs(const void *field)
{
    const struct record_inputs *inputs = field;
    json_t *value = json_array();
    array_each (input, inputs)
        json_array_append_new(value, json_pack("{sososo}", "path", write_text(&input->path),
                                               "build_id", write_text(&input->build_id), "contents",
                                               write_text(&input->contents)));
    return value;
}

static void read_inputs(void *field, json_t *value)
{
    struct record_inputs *inputs = field;
    for (size_t i = 0; i < json_array_size(value); i++) {
        json_t *input = json_array_get(value, i);
        const char *build_id = json_string_value(json_object_get(input, "build_id"));
        char *path = build_id ? text_of(json_object_get(input, "path")) : NULL;
        if (path)
            array_add(inputs, (struct record_input){path, xstrdup(build_id),
                                                    text_of(json_object_get(input, "contents"))});
    }
}

static void finish_inputs(void *field)
{
    record_inputs_finish(field);
}

static json_t *write_looks(const void *field)
{
    const struct record_looks *looks = field;
    json_t *value = json_array();
    array_each (look, looks)
        json_array_append_new(value, json_pack("{s{so}sf}", "loops", "count",
                                               write_u64(&look->loops), "share", look->share));
    return value;
}

static void read_looks(void *field, json_t *value)
{
    struct record_looks *looks = field;
    for (size_t i = 0; i < json_array_size(value); i++) {
        json_t *look = json_array_get(value, i), *loops = json_object_get(look, "loops");
        array_add(looks, (struct record_look){natural_of(json_object_get(loops, "count")),
                                              json_number_value(json_object_get(look, "share"))});
    }
}

static void finish_looks(void *field)
{
    array_finish((struct record_looks *)field);
}

static const struct codec text_codec = {write_text, read_text, finish_text};
static const struct codec list_codec = {write_list, read_list, finish_list};
static const struct codec flag_codec = {write_flag, read_flag, NULL};
static const struct codec u32_codec = {write_u32, read_u32, NULL};
static const struct codec u64_codec = {write_u64, read_u64, NULL};
static const struct codec amount_codec = {write_amount, read_amount, NULL};
static const struct codec real_codec = {write_real, read_real, NULL};
static const struct codec inputs_codec = {write_inputs, read_inputs, finish_inputs};
static const struct codec looks_codec = {write_looks, read_looks, finish_looks};
static const struct codec sensors_codec = {write_sensors, read_sensors, finish_sensors};

#define CODEC_OF(value)                                                                            \
    _Generic(value, char *: &text_codec, struct strings: &list_codec, bool: &flag_codec,           \
             uint32_t: &u32_codec, uint64_t: &u64_codec, double: &real_codec,                      \
             struct record_amount: &amount_codec, struct record_inputs: &inputs_codec,             \
             struct record_looks: &looks_codec, struct record_sensors: &sensors_codec)
#define FIELD(member, ...)                                                                         \
    {                                                                                              \
        {__VA_ARGS__}, offsetof(struct record, member), CODEC_OF((struct record){0}.member)        \
    }

/* Each member, and the keys that lead to it in the file. */
static const struct field {
    const char *keys[4];
    size_t offset;
    const struct codec *codec;
} fields[] = {
    FIELD(workload, "workload"),
    FIELD(alias, "alias"),
    FIELD(loop, "loop"),
    FIELD(variant, "variant"),
    FIELD(succeeded, "succeeded"),
    FIELD(failure, "failure"),
    FIELD(command, "command"),
    FIELD(command_template, "command_template"),
    FIELD(capture, "capture"),
    FIELD(inputs, "inputs"),
    FIELD(kept_build, "kept_build"),
    FIELD(folder, "folder"),
    FIELD(icd, "icd"),
    FIELD(wrapper, "wrapper"),
    FIELD(vars, "vars"),
    FIELD(environment, "environment"),
    FIELD(gather_id, "gather", "id"),
    FIELD(aliases, "gather", "aliases"),
    FIELD(order, "gather", "order"),
    FIELD(baseline, "gather", "baseline"),
    FIELD(rerun, "gather", "rerun"),
    FIELD(sweep, "gather", "sweep"),
    FIELD(confirms, "gather", "confirms"),
    FIELD(workloads, "gather", "workloads", "count"),
    FIELD(seed, "gather", "seed"),
    FIELD(shard, "gather", "shard"),
    FIELD(version, "gather", "version"),
    FIELD(source, "settings", "source"),
    FIELD(loops, "settings", "loops", "count"),
    FIELD(warmup, "settings", "warmup", "count"),
    FIELD(timeout, "settings", "timeout", "seconds"),
    FIELD(stop_after, "settings", "stop_after", "frames"),
    FIELD(events, "settings", "events"),
    FIELD(frame_end, "settings", "frame_end"),
    FIELD(inspect_frames, "settings", "inspect_frames"),
    FIELD(inspect_limit, "settings", "inspect_limit", "bytes"),
    FIELD(chosen, "settings", "chosen"),
    FIELD(wants_turns, "settings", "turns"),
    FIELD(until_decided, "settings", "until_decided", "percent"),
    FIELD(budget, "settings", "budget", "seconds"),
    FIELD(stopping_rule, "stopping", "rule"),
    FIELD(looks, "stopping", "looks"),
    FIELD(comparisons, "stopping", "comparisons", "count"),
    FIELD(turns, "turns", "count"),
    FIELD(turn_overlaps, "turns", "overlaps", "count"),
    FIELD(turns_obstacle, "turns", "obstacle"),
    FIELD(parked_ns, "turns", "parked", "nanoseconds"),
    FIELD(started, "started"),
    FIELD(finished, "finished"),
    FIELD(duration_ns, "duration", "nanoseconds"),
    FIELD(cpu_time_ns, "cpu", "time", "nanoseconds"),
    FIELD(peak_memory, "cpu", "peak_memory", "bytes"),
    FIELD(compile_time_ns, "cpu", "compile_time", "nanoseconds"),
    FIELD(shader_cache, "shader_cache"),
    FIELD(exit_code, "exit", "status"),
    FIELD(signal, "exit", "signal"),
    FIELD(stopped, "exit", "stopped"),
    FIELD(trace_bytes, "trace", "size", "bytes"),
    FIELD(trace_spans, "trace", "spans", "count"),
    FIELD(trace_frames, "trace", "frames", "count"),
    FIELD(other_traces, "trace", "others"),
    FIELD(host, "host", "name"),
    FIELD(kernel, "host", "kernel"),
    FIELD(machine, "host", "machine"),
    FIELD(device, "device", "name"),
    FIELD(vendor_id, "device", "vendor_id"),
    FIELD(device_id, "device", "device_id"),
    FIELD(driver, "driver", "name"),
    FIELD(driver_info, "driver", "info"),
    FIELD(driver_path, "driver", "path"),
    FIELD(driver_build_id, "driver", "build_id"),
    FIELD(application, "application"),
    FIELD(engine, "engine"),
    FIELD(asked_present_mode, "present", "asked"),
    FIELD(present_mode, "present", "mode"),
    FIELD(present_capped, "present", "capped"),
    FIELD(layer_events, "layer", "events"),
    FIELD(layer_frame_end, "layer", "frame_end"),
    FIELD(layer_frames, "layer", "frames"),
    FIELD(layer_serialize, "layer", "serialize"),
    FIELD(layers, "layers"),
    FIELD(sensors, "sensors"),
    FIELD(clock_hertz, "gpu", "clock", "hertz"),
    FIELD(clock_ramped, "gpu", "clock_ramped"),
    FIELD(throttled_percent, "gpu", "throttled", "percent"),
    FIELD(throttle_reasons, "gpu", "throttle_reasons"),
    FIELD(energy_nj, "gpu", "energy_per_frame", "nanojoules"),
};

static char *check_schema(json_t *root, const char *path)
{
    json_int_t schema = json_integer_value(json_object_get(root, "schema"));
    if (schema < 1)
        return xasprintf("%s is not a run record: it has no \"schema\" number; move it elsewhere",
                         path);
    if (schema > RECORD_SCHEMA)
        return xasprintf("%s has schema %" JSON_INTEGER_FORMAT ", and this release reads schema "
                         "%d; use a newer utc",
                         path, schema, RECORD_SCHEMA);
    return NULL;
}

char *record_read(struct record *record, const char *path)
{
    *record = (struct record){0};
    FILE *file = fopen(path, "re");
    if (!file)
        return xasprintf("cannot read %s: %m", path);
    json_error_t error;
    json_t *root = json_loadf(file, 0, &error);
    fclose(file);
    if (!root)
        return xasprintf("%s:%d: damaged record (%s); delete it or gather that run again", path,
                         error.line, error.text);

    char *problem = check_schema(root, path);
    for (const struct field *field = fields; !problem && field < fields + COUNT_OF(fields);
         field++) {
        json_t *value = root;
        for (const char *const *key = field->keys; *key; key++)
            value = json_object_get(value, *key);
        field->codec->read((char *)record + field->offset, value);
    }
    json_decref(root);
    return problem;
}

static void put(json_t *object, const struct field *field, json_t *value)
{
    /* An unknown amount is null as a whole, so its last key, the unit, is left out. */
    size_t after = field->codec == &amount_codec && json_is_null(value) ? 2 : 1;
    const char *const *key = field->keys;
    for (; key[after]; key++) {
        if (!json_object_get(object, *key))
            json_object_set_new(object, *key, json_object());
        object = json_object_get(object, *key);
    }
    json_object_set_new(object, *key, value);
}

bool record_write(const struct record *record, const char *path)
{
    struct outfile file;
    if (!outfile_open(&file, path))
        return false;
    json_t *root = json_pack("{si}", "schema", RECORD_SCHEMA);
    for (const struct field *field = fields; field < fields + COUNT_OF(fields); field++)
        put(root, field, field->codec->write((const char *)record + field->offset));
    json_dumpf(root, file.stream, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    json_decref(root);
    fputc('\n', file.stream);
    return outfile_publish(&file);
}

const struct record_input *record_inputs_find(const struct record_inputs *inputs, const char *path)
{
    array_each (input, inputs) {
        if (strcmp(input->path, path) == 0)
            return input;
    }
    return NULL;
}

const struct record_input *record_inputs_changed(const struct record_inputs *before,
                                                 const struct record_inputs *now)
{
    array_each (old, before) {
        const struct record_input *input = record_inputs_find(now, old->path);
        if (input &&
            (strcmp(old->build_id, input->build_id) != 0 ||
             (old->contents && input->contents && strcmp(old->contents, input->contents) != 0)))
            return old;
    }
    return NULL;
}

void record_inputs_append(struct record_inputs *inputs, const struct record_inputs *more)
{
    array_each (input, more)
        array_add(inputs, (struct record_input){xstrdup(input->path), xstrdup(input->build_id),
                                                xstrdup_or_null(input->contents)});
}

bool record_has_same_frames(const struct record *a, const struct record *b)
{
    return a->stop_after == b->stop_after && text_equal(a->events, b->events) &&
           text_equal(a->frame_end, b->frame_end);
}

void record_inputs_finish(struct record_inputs *inputs)
{
    array_each (input, inputs) {
        free(input->path);
        free(input->build_id);
        free(input->contents);
    }
    array_finish(inputs);
}

struct record record_copy(const struct record *record)
{
    struct record copy = {0};
    for (const struct field *field = fields; field < fields + COUNT_OF(fields); field++) {
        json_t *value = field->codec->write((const char *)record + field->offset);
        field->codec->read((char *)&copy + field->offset, value);
        json_decref(value);
    }
    return copy;
}

void record_finish(struct record *record)
{
    for (const struct field *field = fields; field < fields + COUNT_OF(fields); field++) {
        if (field->codec->finish)
            field->codec->finish((char *)record + field->offset);
    }
    *record = (struct record){0};
}

void record_take_device(struct record *record, char *(*param)(const void *row, const char *key),
                        const void *row)
{
    const struct {
        char **field;
        const char *key;
    } params[] = {
        {&record->device, UTC_DEVICE_NAME},
        {&record->vendor_id, UTC_DEVICE_VENDOR_ID},
        {&record->device_id, UTC_DEVICE_DEVICE_ID},
        {&record->driver, UTC_DEVICE_DRIVER},
        {&record->driver_info, UTC_DEVICE_DRIVER_INFO},
        {&record->driver_path, UTC_DEVICE_DRIVER_PATH},
        {&record->driver_build_id, UTC_DEVICE_DRIVER_BUILD_ID},
        {&record->application, UTC_DEVICE_APPLICATION},
        {&record->engine, UTC_DEVICE_ENGINE},
        {&record->layer_events, UTC_DEVICE_EVENTS},
        {&record->layer_frame_end, UTC_DEVICE_FRAME_END},
        {&record->layer_frames, UTC_DEVICE_FRAMES},
        {&record->layer_serialize, UTC_DEVICE_SERIALIZE},
    };
    for (size_t i = 0; i < COUNT_OF(params); i++) {
        if (!*params[i].field)
            *params[i].field = param(row, params[i].key);
    }
}
