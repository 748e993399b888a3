/* Traces as Chrome trace JSON. */
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#include "common/vocabulary.h"
#include "compare/report/formats/json_value.h"
#include "compare/report/views/lanes.h"
#include "compare/report/views/shown_run.h"

struct writer {
    struct json_stream stream;
    const struct shown_run *run;
    size_t pid;
    size_t next_tid; /* runs on across processes, since Perfetto knows a thread by its id alone */
    /* Most spans repeat in every frame, so their JSON is kept. */
    struct map cache;
    struct strings cached;
};

/* Viewers add a slice's start and duration as doubles, so one that touches the next may seem to
 * overlap it. It is shortened by this much for each level of depth: more than a double's error in
 * a trace of three hours, and under half a nanosecond at the greatest depth. */
enum { CLEARANCE_PS = 5, EMPTY_LENGTHS = 64, PS_PER_NS = 1000 };

static enum slice_role role_of(const struct trace_kind *kind)
{
    /* The layer times these two outside passes only. A driver's own copies may be part of one. */
    if (kind->role == ROLE_PASS || strcmp(kind->name, "transfer") == 0 ||
        strcmp(kind->name, "accel_build") == 0)
        return SLICE_WORK;
    return kind->role == ROLE_LABEL || kind->role == ROLE_CONTAINER ? SLICE_GROUP : SLICE_STAGE;
}

/* Those of its spans, and of the frames that they make up. */
static slice_list list_slices(const struct shown_run *run)
{
    const struct trace *trace = &run->trace;
    slice_list slices = {0};
    uint32_t *extents = map_none_array(trace->frames.len); /* each frame's place in slices */
    for (uint32_t position = 0; position < run->spans.len; position++) {
        const struct span *span = run->spans.items[position].span;
        const struct trace_kind *kind = &trace->kinds.items[span->kind];
        bool on_cpu = kind->role == ROLE_CPU;
        const char *place =
            on_cpu ? kind->name : params_get(run->spans.items[position].params, "queue");
        uint64_t start = span->start_ns, end = start + span->duration_ns;
        uint32_t context = trace->frames.items[span->frame].context;
        array_add(&slices,
                  (struct slice){start, end, place ? place : "", context, position, span->kind,
                                 on_cpu ? TRACK_CPU : TRACK_GPU, .role = (uint8_t)role_of(kind)});
        if (on_cpu)
            continue;
        if (extents[span->frame] == MAP_NONE) {
            extents[span->frame] = (uint32_t)slices.len;
            array_add(&slices, (struct slice){start, start, "", context, span->frame, 0,
                                              TRACK_FRAMES, .role = SLICE_WORK});
        }
        struct slice *frame = &slices.items[extents[span->frame]];
        frame->start_ns = MIN(frame->start_ns, start);
        /* A label may run on into later frames. */
        frame->end_ns = MAX(frame->end_ns, kind->role == ROLE_LABEL ? start : end);
    }
    free(extents);
    return slices;
}

/* Names a process (tid 0) or a thread, and keeps it in order. */
static void write_name(struct writer *writer, size_t tid, const char *name)
{
    const char *what = tid ? "thread" : "process";
    json_int_t pid = (json_int_t)writer->pid, id = (json_int_t)tid;
    json_stream_add(&writer->stream, NULL,
                    json_pack("{ss ss+ sI sI s{so}}", "ph", "M", "name", what, "_name", "pid", pid,
                              "tid", id, "args", "name", json_text(name)));
    json_stream_add(&writer->stream, NULL,
                    json_pack("{ss ss+ sI sI s{sI}}", "ph", "M", "name", what, "_sort_index", "pid",
                              pid, "tid", id, "args", "sort_index", tid ? id : pid));
}

static const char *lane_name(const struct slice *slice, bool several_devices)
{
    const char *name = slice->track == TRACK_FRAMES ? "Frames"
                       : slice->track == TRACK_CPU
                           ? words("CPU clock: %s", slice->place + strlen(UTC_CPU_KIND_PREFIX))
                       : *slice->place ? words("Queue %s", slice->place)
                                       : "GPU";
    uint32_t overlap = slice->lane - slice->first_lane;
    return WORDS_OF(" ", several_devices ? words("Device %u:", slice->context) : NULL, name,
                    overlap ? words("(overlap %u)", overlap) : NULL);
}

/* The members that follow from a span's pass and params, ending within "args". */
static const char *span_members(struct writer *writer, const struct shown_span *shown)
{
    uint64_t key = hash_number(hash_number(shown->span->kind, (uintptr_t)shown->pass),
                               (uintptr_t)shown->params);
    uint32_t *slot = map_slot(&writer->cache, key);
    if (*slot == MAP_NONE) {
        const char *kind = writer->run->trace.kinds.items[shown->span->kind].name;
        json_t *members =
            JSON_OBJECT_OF({"name", json_text(describe_span(shown->pass, shown->params, kind))},
                           {"cat", json_text(kind)},
                           {"args", JSON_OBJECT_OF({"params", json_params(shown->params)})});
        char *text = json_dumps(members, JSON_COMPACT | JSON_EMBED);
        text[strlen(text) - 1] = '\0';
        json_decref(members);
        *slot = (uint32_t)writer->cached.len;
        array_add(&writer->cached, text);
    }
    return writer->cached.items[*slot];
}

/* Times are microseconds, written from integers so that none is rounded. */
static void write_times(FILE *out, const struct slice *slice, uint64_t origin_ns)
{
    uint64_t start = slice->start_ns - origin_ns, duration = slice->end_ns - slice->start_ns;
    unsigned ps = 0;
    if (slice->touches && duration) {
        duration--;
        ps = PS_PER_NS - CLEARANCE_PS * (slice->depth + 1u);
    } else if (slice->touches) {
        /* Otherwise a viewer may take its end to come before its holder's start. Neighbours get
         * different lengths, so that their ends have an order too. */
        ps = CLEARANCE_PS * (1 + slice->position % EMPTY_LENGTHS);
    }
    fprintf(out, "\"ts\":%" PRIu64 ".%03" PRIu64 ",\"dur\":%" PRIu64 ".%03" PRIu64, start / 1000,
            start % 1000, duration / 1000, duration % 1000);
    if (ps)
        fprintf(out, "%03u", ps);
}

/* It bypasses the JSON stream for speed, which is safe because the lane's name came before. */
static void write_slice(struct writer *writer, const struct slice *slice, size_t tid,
                        uint64_t origin_ns)
{
    FILE *out = writer->stream.out;
    const struct trace_frame *frames = writer->run->trace.frames.items;
    fprintf(out, ",\n  {\"ph\":\"X\",\"pid\":%zu,\"tid\":%zu,", writer->pid, tid);
    write_times(out, slice, origin_ns);
    if (slice->track == TRACK_FRAMES) {
        uint32_t number = frames[slice->position].number;
        fprintf(out, ",\"name\":\"Frame %u\",\"cat\":\"frame\",\"args\":{\"frame\":%u}}", number,
                number);
    } else {
        const struct shown_span *shown = &writer->run->spans.items[slice->position];
        fprintf(out, ",%s,\"frame\":%u,\"index\":%u}}", span_members(writer, shown),
                frames[shown->span->frame].number, shown->span->index);
    }
}

static void write_process(struct writer *writer, const struct shown_run *run)
{
    slice_list slices = list_slices(run);
    lanes_assign(&slices);
    /* Of the GPU's clock and the CPU's, which have no known relation. */
    uint64_t origins_ns[2] = {UINT64_MAX, UINT64_MAX};
    array_each (slice, &slices) {
        uint64_t *origin = &origins_ns[slice->track == TRACK_CPU];
        *origin = MIN(*origin, slice->start_ns);
    }
    const char *device =
        run->trace.devices.len == 1 ? params_get(*run->trace.devices.items, UTC_DEVICE_NAME) : NULL;
    write_name(writer, 0, WORDS_OF(", on ", run->title, device));

    bool several_devices = slices.len && slices.items[0].context != array_last(&slices)->context;
    size_t first_tid = writer->next_tid;
    writer->run = run;
    array_each (slice, &slices) {
        if (first_tid + slice->lane == writer->next_tid)
            write_name(writer, writer->next_tid++, lane_name(slice, several_devices));
        write_slice(writer, slice, first_tid + slice->lane, origins_ns[slice->track == TRACK_CPU]);
    }
    array_finish(&slices);
}

void timeline_write(FILE *out, const struct shown_run *runs, size_t count,
                    const struct strings *warnings)
{
    /* A thread whose id is a process's would be taken for that process's main thread. */
    struct writer writer = {.stream.out = out, .next_tid = count + 1};
    json_stream_open(&writer.stream, NULL, '{');
    json_stream_open(&writer.stream, "traceEvents", '[');
    for (writer.pid = 1; writer.pid <= count; writer.pid++)
        write_process(&writer, &runs[writer.pid - 1]);
    json_stream_close(&writer.stream, ']');
    json_stream_add(&writer.stream, "displayTimeUnit", json_text("ns"));
    json_stream_add(&writer.stream, "otherData",
                    json_pack("{so}", "warnings", json_texts(warnings)));
    json_stream_close(&writer.stream, '}');
    map_finish(&writer.cache);
    strings_finish(&writer.cached);
}
