#include "compare/report/views/timeline.h"

#include <inttypes.h>
#include <string.h>

#include "common/diag.h"
#include "common/map.h"
#include "common/vocabulary.h"
#include "compare/report/formats/json_value.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/lanes.h"
#include "compare/trace/names.h"

enum track { TRACK_FRAMES, TRACK_GPU, TRACK_CPU };

/* A span, or the extent of a frame. Those of one device, track and place share a set of lanes. */
struct entry {
    struct slice slice; /* its position is into trace.spans, or trace.frames */
    const char *place;  /* the queue, which may be empty, or the kind of a span of the CPU */
    uint32_t context;
    enum track track;
};

typedef ARRAY(struct entry) entry_list;

struct writer {
    struct json_stream stream;
    const struct trace *trace;
    uint64_t gpu_origin_ns, cpu_origin_ns; /* the two clocks have no known relation */
    size_t pid;
    size_t next_tid; /* runs on across processes, since Perfetto knows a thread by its id alone */
    /* Most spans repeat in every frame, so their JSON is kept, up to MOST_CACHED of them. */
    struct map cache;
    struct strings cached;
};

enum { MOST_CACHED = 16384 };
/* Viewers add a slice's start and duration as doubles, so one that touches the next may seem to
 * overlap it. It is shortened by this much for each level of depth: more than a double's error in
 * a trace of three hours, and under half a nanosecond at the greatest depth. */
enum { CLEARANCE_PS = 5, EMPTY_LENGTHS = 64, PS_PER_NS = 1000 };

static const char *queue_of(const struct trace *trace, const struct span *span)
{
    const char *queue = params_get(trace->params.items[span->start_params], "queue");
    return queue ? queue : "";
}

/* A label may run on into later frames, so it is no part of a frame's extent. */
static void add_frames(entry_list *entries, const struct trace *trace)
{
    struct slice *extents = xcalloc(trace->frames.len, sizeof(*extents));
    array_each (entry, entries) {
        if (entry->track == TRACK_CPU)
            continue;
        uint32_t frame = trace->spans.items[entry->slice.position].frame;
        struct slice *extent = &extents[frame];
        uint64_t start = entry->slice.start_ns;
        bool lingers = trace->kinds.items[entry->slice.kind].role == ROLE_LABEL;
        uint64_t end = lingers ? start : entry->slice.end_ns;
        if (extent->role != SLICE_WORK)
            *extent = (struct slice){start, end, .position = frame, .role = SLICE_WORK};
        extent->start_ns = start < extent->start_ns ? start : extent->start_ns;
        extent->end_ns = end > extent->end_ns ? end : extent->end_ns;
    }
    for (size_t i = 0; i < trace->frames.len; i++) {
        if (extents[i].role == SLICE_WORK)
            array_add(entries,
                      (struct entry){extents[i], "", trace->frames.items[i].context, TRACK_FRAMES});
    }
    free(extents);
}

static int compare_places(const struct entry *a, const struct entry *b)
{
    if (a->context != b->context)
        return ORDER(a->context, b->context);
    if (a->track != b->track)
        return ORDER(a->track, b->track);
    return a->place == b->place ? 0 : strverscmp(a->place, b->place);
}

static int compare_entries(const void *first, const void *second)
{
    const struct entry *a = first, *b = second;
    int order = compare_places(a, b);
    return order ? order : slice_compare(&a->slice, &b->slice);
}

static bool begins_place(const entry_list *entries, const struct entry *entry)
{
    return entry == entries->items || compare_places(entry - 1, entry) != 0;
}

static void place_entries(entry_list *entries)
{
    struct lanes lanes = {0};
    array_each (entry, entries) {
        if (begins_place(entries, entry))
            lanes_finish(&lanes);
        lanes_place(&lanes, &entry->slice);
    }
    lanes_finish(&lanes);
}

static entry_list list_entries(const struct timeline_process *process)
{
    const struct trace *trace = &process->trace;
    uint8_t *roles = xcalloc(trace->kinds.len, sizeof(*roles));
    for (size_t i = 0; i < trace->kinds.len; i++)
        roles[i] = (uint8_t)slice_role_of(trace->kinds.items[i].name);

    entry_list entries = {0};
    array_reserve(&entries, process->shown.len + trace->frames.len);
    array_each (position, &process->shown) {
        const struct span *span = &trace->spans.items[*position];
        const struct trace_kind *kind = &trace->kinds.items[span->kind];
        bool on_cpu = kind->role == ROLE_CPU;
        struct slice slice = {span->start_ns, span->start_ns + span->duration_ns, *position,
                              span->kind, .role = roles[span->kind]};
        array_add(&entries, (struct entry){slice, on_cpu ? kind->name : queue_of(trace, span),
                                           trace->frames.items[span->frame].context,
                                           on_cpu ? TRACK_CPU : TRACK_GPU});
    }
    free(roles);
    add_frames(&entries, trace);
    array_sort(&entries, compare_entries);
    place_entries(&entries);
    return entries;
}

/* Names a process (tid 0) or a thread, and keeps it in order. Takes the name. */
static void write_name(struct writer *writer, size_t tid, char *name)
{
    const char *what = tid ? "thread" : "process";
    json_int_t pid = (json_int_t)writer->pid, id = (json_int_t)tid;
    json_stream_add(&writer->stream, NULL,
                    json_pack("{ss ss+ sI sI s{so}}", "ph", "M", "name", what, "_name", "pid", pid,
                              "tid", id, "args", "name", json_text(name)));
    json_stream_add(&writer->stream, NULL,
                    json_pack("{ss ss+ sI sI s{sI}}", "ph", "M", "name", what, "_sort_index", "pid",
                              pid, "tid", id, "args", "sort_index", tid ? id : pid));
    free(name);
}

static char *track_name(const struct entry *entry, bool several_devices)
{
    struct strings parts = {0};
    if (several_devices)
        strings_addf(&parts, "Device %" PRIu32 ":", entry->context);
    if (entry->track == TRACK_CPU)
        strings_addf(&parts, "CPU clock: %s", entry->place + strlen(UTC_CPU_KIND_PREFIX));
    else if (*entry->place)
        strings_addf(&parts, "Queue %s", entry->place);
    else
        strings_add(&parts, entry->track == TRACK_GPU ? "GPU" : "Frames");
    if (entry->slice.lane > 0)
        strings_addf(&parts, "(overlap %" PRIu32 ")", entry->slice.lane);
    char *name = strings_join(&parts, " ");
    strings_finish(&parts);
    return name;
}

static char *dump(json_t *value)
{
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    if (!text)
        diag_fatal("out of memory while writing the timeline");
    json_decref(value);
    return text;
}

/* The members that follow from a span's kind and params, ending within "args". */
static char *describe_span(const struct trace *trace, const struct span *span)
{
    const char *kind = trace->kinds.items[span->kind].name;
    struct params *params = trace_span_params(trace, span);
    char *title = describe_title(params, kind);
    bool stands_alone = strcmp(title, kind) == 0 || kind_role_of(kind) == ROLE_LABEL;
    char *name = stands_alone ? xstrdup(title) : xasprintf("%s: %s", kind, title);

    char *parts[] = {dump(json_text(name)), dump(json_text(kind)), dump(json_params(params))};
    char *members =
        xasprintf("\"name\":%s,\"cat\":%s,\"args\":{\"params\":%s", parts[0], parts[1], parts[2]);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        free(parts[i]);
    free(name);
    free(title);
    free(params);
    return members;
}

static void forget_spans(struct writer *writer)
{
    map_finish(&writer->cache);
    writer->cache = (struct map){0};
    strings_finish(&writer->cached);
}

static const char *span_members(struct writer *writer, const struct span *span)
{
    if (writer->cached.len == MOST_CACHED)
        forget_spans(writer);
    uint64_t params = (uint64_t)span->start_params << 32 | span->end_params;
    uint32_t *slot = map_slot(&writer->cache, hash_number(hash_number(0, span->kind), params));
    if (*slot == MAP_NONE) {
        *slot = (uint32_t)writer->cached.len;
        array_add(&writer->cached, describe_span(writer->trace, span));
    }
    return writer->cached.items[*slot];
}

static uint64_t *origin_of(struct writer *writer, const struct entry *entry)
{
    return entry->track == TRACK_CPU ? &writer->cpu_origin_ns : &writer->gpu_origin_ns;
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

/* It bypasses the JSON stream for speed, which is safe because the track's name came before. */
static void write_entry(struct writer *writer, const struct entry *entry, size_t tid)
{
    FILE *out = writer->stream.out;
    const struct trace *trace = writer->trace;
    fprintf(out, ",\n  {\"ph\":\"X\",\"pid\":%zu,\"tid\":%zu,", writer->pid, tid);
    write_times(out, &entry->slice, *origin_of(writer, entry));
    fputc(',', out);
    if (entry->track != TRACK_FRAMES) {
        const struct span *span = &trace->spans.items[entry->slice.position];
        fprintf(out, "%s,\"frame\":%" PRIu32 ",\"index\":%" PRIu32 "}}", span_members(writer, span),
                trace->frames.items[span->frame].number, span->index);
    } else {
        uint32_t number = trace->frames.items[entry->slice.position].number;
        fprintf(out,
                "\"name\":\"Frame %" PRIu32 "\",\"cat\":\"frame\",\"args\":{\"frame\":%" PRIu32
                "}}",
                number, number);
    }
}

static char *process_name(const struct timeline_process *process)
{
    const struct trace *trace = &process->trace;
    const char *device =
        trace->devices.len ? params_get(trace->devices.items[0], UTC_DEVICE_NAME) : NULL;
    return device && trace->devices.len == 1 ? xasprintf("%s, on %s", process->name, device)
                                             : xstrdup(process->name);
}

static void write_process(struct writer *writer, const struct timeline_process *process)
{
    entry_list entries = list_entries(process);
    writer->trace = &process->trace;
    writer->gpu_origin_ns = writer->cpu_origin_ns = UINT64_MAX;
    array_each (entry, &entries) {
        if (entry->slice.start_ns < *origin_of(writer, entry))
            *origin_of(writer, entry) = entry->slice.start_ns;
    }
    bool several_devices = entries.len && entries.items[0].context != array_last(&entries)->context;
    write_name(writer, 0, process_name(process));

    size_t first_tid = 0;
    array_each (entry, &entries) {
        if (begins_place(&entries, entry))
            first_tid = writer->next_tid;
        size_t tid = first_tid + entry->slice.lane;
        if (tid == writer->next_tid)
            write_name(writer, writer->next_tid++, track_name(entry, several_devices));
        write_entry(writer, entry, tid);
    }
    forget_spans(writer);
    array_finish(&entries);
}

void timeline_write(FILE *out, const struct timeline_process *processes, size_t count,
                    const struct strings *warnings)
{
    /* A thread whose id is a process's would be taken for that process's main thread. */
    struct writer writer = {.stream.out = out, .next_tid = count + 1};
    json_stream_open(&writer.stream, NULL, '{');
    json_stream_open(&writer.stream, "traceEvents", '[');
    for (writer.pid = 1; writer.pid <= count; writer.pid++)
        write_process(&writer, &processes[writer.pid - 1]);
    json_stream_close(&writer.stream, ']');
    json_stream_add(&writer.stream, "displayTimeUnit", json_text("ns"));
    json_stream_add(&writer.stream, "otherData",
                    json_pack("{so}", "warnings", json_texts(warnings)));
    json_stream_close(&writer.stream, '}');
}
