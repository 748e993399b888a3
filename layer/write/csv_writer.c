#include "layer/write/csv_writer.h"

#include <string.h>

#include "common/version.h"
#include "layer/write/enum_names.h"
#include "layer/write/safe_text.h"

/* The device row, with eight texts, is the longest. */
enum { LONGEST_ROW = 10 * VALUE_SIZE };

static void put(struct csv_writer *writer, const char *word)
{
    size_t length = strlen(word);
    memcpy(writer->text + writer->length, word, length);
    writer->length += length;
}

/* Faster than printf, and independent of the application's locale. */
static inline void put_digits(struct csv_writer *writer, uint64_t number, unsigned base, int width)
{
    char digits[21] = "", *first = digits + sizeof digits - 1;
    for (; number || width > 0; number /= base, width--)
        *--first = "0123456789abcdef"[number % base];
    put(writer, first);
}

static void put_number(struct csv_writer *writer, uint64_t number, const char *then)
{
    put_digits(writer, number, 10, 1);
    put(writer, then);
}

static void put_key(struct csv_writer *writer, const char *key)
{
    put(writer, key);
    put(writer, "=");
}

static void number_param(struct csv_writer *writer, const char *key, uint64_t value)
{
    put_key(writer, key);
    put_number(writer, value, ", ");
}

static void hex_param(struct csv_writer *writer, const char *key, const char *prefix,
                      uint64_t value, int width)
{
    put_key(writer, key);
    put(writer, prefix);
    put_digits(writer, value, 16, width);
    put(writer, ", ");
}

static void text_param(struct csv_writer *writer, const char *key, const char *text)
{
    put_key(writer, key);
    writer->length += safe_text(writer->text + writer->length, VALUE_SIZE, text);
    put(writer, ", ");
}

static void flag_param(struct csv_writer *writer, const char *key, bool value)
{
    text_param(writer, key, value ? "true" : "false");
}

static void begin_row(struct csv_writer *writer, struct position position, uint64_t ns,
                      const char *prefix, const char *event)
{
    if (writer->length + LONGEST_ROW > sizeof writer->text)
        csv_writer_flush(writer);
    put_number(writer, position.frame, ",");
    put_number(writer, position.batch, ",");
    put_number(writer, ns, ",");
    put(writer, prefix);
    put(writer, event);
    put(writer, ",");
}

static void end_row(struct csv_writer *writer)
{
    if (writer->context)
        number_param(writer, "ctx", writer->context);
    put(writer, "\n");
}

static void attachments_param(struct csv_writer *writer, const char *key,
                              const struct pass_shape *pass, size_t member,
                              const char *(*name_of)(uint32_t))
{
    put_key(writer, key);
    for (uint32_t i = 0; i < pass->attachment_count && i < LISTED_ATTACHMENTS; i++) {
        uint32_t value;
        memcpy(&value, (const char *)&pass->attachments[i] + member, sizeof value);
        const char *name = name_of(value);
        put(writer, i ? "+" : "");
        if (name)
            put(writer, name);
        else
            put_number(writer, value, "");
    }
    put(writer, ", ");
}

static void pass_params(struct csv_writer *writer, const struct pass_shape *pass)
{
    number_param(writer, "width", pass->width);
    number_param(writer, "height", pass->height);
    number_param(writer, "attachment_count", pass->attachment_count);
    number_param(writer, "maxSamples", pass->samples);
    flag_param(writer, "hasDepth", pass->has_depth);
    if (pass->views)
        number_param(writer, "views", pass->views);
    attachments_param(writer, "formats", pass, offsetof(struct attachment, format), vk_format_name);
    attachments_param(writer, "load_ops", pass, offsetof(struct attachment, load_op), load_op_name);
    attachments_param(writer, "store_ops", pass, offsetof(struct attachment, store_op),
                      store_op_name);
}

static void work_params(struct csv_writer *writer, const struct work *work)
{
    static const char *const size_keys[KIND_COUNT][3] = {
        [KIND_COMPUTE] = {"num_groups_x", "num_groups_y", "num_groups_z"},
        [KIND_TRACE_RAYS] = {"width", "height", "depth"},
    };
    const char *const *keys = size_keys[work->kind];
    if (work->op)
        text_param(writer, "op", work->op);
    for (size_t i = 0; i < 3 && keys[i] && !work->indirect && !work->op; i++)
        number_param(writer, keys[i], work->size[i]);
    if (keys[0] || work->kind == KIND_DRAW)
        flag_param(writer, "indirect", work->indirect);
}

static const char *name_key(enum kind kind)
{
    return kind == KIND_LABEL         ? "str"
           : kind == KIND_RENDER_PASS ? UTC_PARAM_TARGET
                                      : UTC_PARAM_PIPELINE;
}

static void start_params(struct csv_writer *writer, const struct layer_span *span)
{
    if (span->pass)
        pass_params(writer, span->pass);
    if (span->work)
        work_params(writer, span->work);
    if (span->name)
        text_param(writer, name_key(span->kind), span->name);
    if (span->variant)
        hex_param(writer, UTC_PARAM_VARIANT, "", span->variant, 16);
    if (span->shared_by > 1)
        number_param(writer, "shared_by", span->shared_by);
    if (span->kind == KIND_CPU_RECORD) {
        flag_param(writer, "secondary", span->secondary);
    } else if (span->kind != KIND_CPU_PIPELINE) {
        put_key(writer, "queue");
        put_number(writer, span->family, ".");
        put_number(writer, span->queue, ", ");
    }
    if (span->labels && *span->labels)
        text_param(writer, "label", span->labels);
    if (span->id)
        number_param(writer, UTC_PARAM_ID, span->id);
}

static void end_params(struct csv_writer *writer, const struct layer_span *span)
{
    if (span->kind == KIND_RENDER_PASS || span->kind == KIND_DRAW)
        number_param(writer, "drawCount", span->draws);
    if (span->shaders)
        hex_param(writer, "shaders", "", span->shaders, 16);
    if (span->outlasts_batch)
        flag_param(writer, UTC_PARAM_OUTLASTS, true);
}

static void begin_unmeasured(struct csv_writer *writer, struct position position, enum kind kind,
                             uint64_t count, enum reason reason)
{
    begin_row(writer, position, 0, "", UTC_ROW_UNMEASURED);
    text_param(writer, "kind", kind_word(kind));
    number_param(writer, "count", count);
    text_param(writer, "reason", reason_word(reason));
}

static enum reason why_unmeasured(const struct layer_span *span)
{
    if (span->start.reason || span->end.reason)
        return span->start.reason ? span->start.reason : span->end.reason;
    return span->start.ns && span->end.ns >= span->start.ns ? REASON_NONE : REASON_BAD_TIMESTAMP;
}

void csv_writer_start(struct csv_writer *writer, const struct layer_span *span)
{
    enum reason reason = why_unmeasured(span);
    if (reason)
        begin_unmeasured(writer, span->position, span->kind, 1, reason);
    else
        begin_row(writer, span->position, span->start.ns, span->kind == KIND_BATCH ? "" : "start_",
                  kind_word(span->kind));
    start_params(writer, span);
    if (reason)
        end_params(writer, span);
    else if (span->kind == KIND_BATCH)
        number_param(writer, UTC_BATCH_DURATION, span->end.ns - span->start.ns);
    end_row(writer);
}

void csv_writer_end(struct csv_writer *writer, const struct layer_span *span)
{
    if (why_unmeasured(span) || span->kind == KIND_BATCH)
        return;
    begin_row(writer, span->position, span->end.ns, "end_", kind_word(span->kind));
    end_params(writer, span);
    end_row(writer);
}

void csv_writer_missing(struct csv_writer *writer, struct position position, enum kind kind,
                        uint64_t count, enum reason reason)
{
    begin_unmeasured(writer, position, kind, count, reason);
    end_row(writer);
}

void csv_writer_compiled(struct csv_writer *writer, uint64_t frame, struct compile_totals gained)
{
    begin_row(writer, (struct position){.frame = frame}, 0, "", UTC_ROW_COMPILED);
    number_param(writer, UTC_COMPILED_PIPELINES, gained.pipelines);
    number_param(writer, UTC_COMPILED_SHADERS, gained.shaders);
    number_param(writer, UTC_COMPILED_DURATION, gained.ns);
    end_row(writer);
}

void csv_writer_turn(struct csv_writer *writer, struct position position, uint64_t parked_ns)
{
    begin_row(writer, position, 0, "", UTC_ROW_TURN);
    number_param(writer, UTC_TURN_PARKED, parked_ns);
    end_row(writer);
}

static void present_mode_param(struct csv_writer *writer, const char *key, uint32_t mode)
{
    static const char *const names[] = {"immediate", "mailbox", "fifo", "fifo_relaxed"};
    if (mode < sizeof names / sizeof *names)
        text_param(writer, key, names[mode]);
    else
        number_param(writer, key, mode);
}

void csv_writer_swapchain(struct csv_writer *writer, uint64_t frame, struct present_modes modes)
{
    begin_row(writer, (struct position){.frame = frame}, 0, "", UTC_ROW_SWAPCHAIN);
    present_mode_param(writer, UTC_SWAPCHAIN_ASKED, modes.asked);
    present_mode_param(writer, UTC_SWAPCHAIN_MODE, modes.used);
    number_param(writer, UTC_SWAPCHAIN_CAPPED, modes.capped);
    end_row(writer);
}

void csv_writer_inserted_label(struct csv_writer *writer, const char *name)
{
    begin_row(writer, (struct position){0}, 0, "", UTC_ROW_INSERTED_LABEL);
    text_param(writer, name_key(KIND_LABEL), name);
    end_row(writer);
}

static void config_params(struct csv_writer *writer, const struct layer_config *config)
{
    put_key(writer, UTC_DEVICE_EVENTS);
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        if (config->kinds >> kind & 1) {
            put(writer, kind_word(kind));
            put(writer, config->kinds >> kind > 1 ? "+" : ", ");
        }
    }
    text_param(writer, UTC_DEVICE_FRAME_END, config->frame_end);
    put_key(writer, UTC_DEVICE_FRAMES);
    if (config->first_frame || config->last_frame < UINT64_MAX) {
        put_number(writer, config->first_frame, ":");
        if (config->last_frame < UINT64_MAX)
            put_number(writer, config->last_frame, "");
    } else {
        put(writer, "all");
    }
    put(writer, ", ");
    number_param(writer, UTC_DEVICE_SERIALIZE, config->serialize);
}

void csv_writer_device(struct csv_writer *writer, const struct device_info *info,
                       const struct layer_config *config)
{
    begin_row(writer, (struct position){0}, 0, "", UTC_ROW_DEVICE);
    text_param(writer, UTC_DEVICE_NAME, info->name);
    text_param(writer, UTC_DEVICE_DRIVER, info->driver);
    text_param(writer, UTC_DEVICE_DRIVER_INFO, info->driver_info);
    text_param(writer, UTC_DEVICE_DRIVER_PATH, info->path);
    text_param(writer, UTC_DEVICE_DRIVER_BUILD_ID, info->build_id);
    hex_param(writer, UTC_DEVICE_VENDOR_ID, "0x", info->vendor_id, 4);
    hex_param(writer, UTC_DEVICE_DEVICE_ID, "0x", info->device_id, 4);
    text_param(writer, UTC_DEVICE_APPLICATION, info->application);
    text_param(writer, UTC_DEVICE_ENGINE, info->engine);
    config_params(writer, config);
    number_param(writer, UTC_DEVICE_STATISTICS, info->has_statistics);
    number_param(writer, UTC_DEVICE_COMPILE_TIME, 1);
    text_param(writer, "layer_version", UTC_VERSION);
    end_row(writer);
}

void csv_row_begin(struct csv_writer *writer, struct position position, const char *event)
{
    begin_row(writer, position, 0, "", event);
}

void csv_row_number(struct csv_writer *writer, const char *key, uint64_t value)
{
    number_param(writer, key, value);
}

void csv_row_hash(struct csv_writer *writer, const char *key, uint64_t hash)
{
    hex_param(writer, key, "", hash, 16);
}

void csv_row_text(struct csv_writer *writer, const char *key, const char *text)
{
    if (text)
        text_param(writer, key, text);
}

void csv_row_end(struct csv_writer *writer, enum reason why_not_available)
{
    if (why_not_available)
        text_param(writer, UTC_PARAM_NOT_AVAILABLE, reason_word(why_not_available));
    end_row(writer);
}

void csv_row_end_with_file(struct csv_writer *writer, uint64_t hash, enum reason why_not_available)
{
    if (!why_not_available)
        csv_row_hash(writer, UTC_PARAM_FILE, hash);
    csv_row_end(writer, why_not_available);
}

void csv_writer_flush(struct csv_writer *writer)
{
    if (writer->length)
        writer->sink(writer->data, writer->text, writer->length);
    writer->length = 0;
}
