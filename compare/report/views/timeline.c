/* Traces as Chrome trace JSON. */
#include <inttypes.h>
#include <string.h>

#include "common/map.h"
#include "common/vocabulary.h"
#include "compare/report/formats/json_value.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/lanes.h"
#include "compare/report/views/shown_run.h"
#include "compare/trace/names.h"

enum track { TRACK_FRAMES, TRACK_GPU, TRACK_CPU };

/* A span, or the extent of a frame. Those of one device, track and place share a set of lanes. */
struct entry {
    struct slice slice; /* its position is into the run's spans, or its trace's frames */
    const char *place;  /* the queue, which may be empty, or the kind of a span of the CPU */
    uint32_t context;
    enum track track;
};

typedef ARRAY(struct entry) entry_list;

struct writer {
    struct json_stream stream;
    const struct shown_run *run;
    uint64_t gpu_origin_ns, cpu_origin_ns; /* the two clocks have no known relation */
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

/* A label may run on into later frames, so it is no part of a frame's extent. */
static void add_frames(entry_list *entries, const struct shown_run *run)
{
    const struct trace *trace = &run->trace;
    struct slice *extents = xcalloc(trace->frames.len, sizeof(*extents));
    array_each (entry, entries) {
        if (entry->track == TRACK_CPU)
            continue;
        uint32_t frame = run->spans.items[entry->slice.position].span->frame;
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

static entry_list list_entries(const struct shown_run *run)
{
    const struct trace *trace = &run->trace;
    uint8_t *roles = xcalloc(trace->kinds.len, sizeof(*roles));
    for (size_t i = 0; i < trace->kinds.len; i++)
        roles[i] = (uint8_t)slice_role_of(trace->kinds.items[i].name);

    entry_list entries = {0};
    array_reserve(&entries, run->spans.len + trace->frames.len);
    for (uint32_t position = 0; position < run->spans.len; position++) {
        const struct span *span = run->spans.items[position].span;
        const char *queue = params_get(run->spans.items[position].params, "queue");
        const struct trace_kind *kind = &trace->kinds.items[span->kind];
        bool on_cpu = kind->role == ROLE_CPU;
        struct slice slice = {span->start_ns, span->start_ns + span->duration_ns, position,
                              span->kind, .role = roles[span->kind]};
        array_add(&entries, (struct entry){slice,
                                           on_cpu  ? kind->name
                                           : queue ? queue
                                                   : "",
                                           trace->frames.items[span->frame].context,
                                           on_cpu ? TRACK_CPU : TRACK_GPU});
    }
    free(roles);
    add_frames(&entries, run);
    array_sort(&entries, compare_entries);
    struct lanes lanes = {0};
    array_each (entry, &entries) {
        if (begins_place(&entries, entry))
            lanes_finish(&lanes);
        lanes_place(&lanes, &entry->slice);
    }
    lanes_finish(&lanes);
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
    return strings_join_and_finish(&parts, " ");
}

/* The members that follow from a span's pass and params, ending within "args". */
static char *dump_members(const struct trace *trace, const struct shown_span *shown)
{
    const char *kind = trace->kinds.items[shown->span->kind].name;
    char *name = describe_span(shown->pass, shown->params, kind);
    json_t *members = json_pack("{sosos{so}}", "name", json_text_and_free(name), "cat",
                                json_text(kind), "args", "params", json_params(shown->params));
    char *text = json_dumps(members, JSON_COMPACT | JSON_EMBED);
    text[strlen(text) - 1] = '\0';
    json_decref(members);
    return text;
}

static const char *span_members(struct writer *writer, const struct shown_span *shown)
{
    uint32_t *slot =
        map_slot(&writer->cache, hash_number(hash_number(shown->span->kind, (uintptr_t)shown->pass),
                                             (uintptr_t)shown->params));
    if (*slot == MAP_NONE) {
        *slot = (uint32_t)writer->cached.len;
        array_add(&writer->cached, dump_members(&writer->run->trace, shown));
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
    const struct trace *trace = &writer->run->trace;
    fprintf(out, ",\n  {\"ph\":\"X\",\"pid\":%zu,\"tid\":%zu,", writer->pid, tid);
    write_times(out, &entry->slice, *origin_of(writer, entry));
    fputc(',', out);
    if (entry->track != TRACK_FRAMES) {
        const struct shown_span *shown = &writer->run->spans.items[entry->slice.position];
        const struct span *span = shown->span;
        fprintf(out, "%s,\"frame\":%" PRIu32 ",\"index\":%" PRIu32 "}}",
                span_members(writer, shown), trace->frames.items[span->frame].number, span->index);
    } else {
        uint32_t number = trace->frames.items[entry->slice.position].number;
        fprintf(out,
                "\"name\":\"Frame %" PRIu32 "\",\"cat\":\"frame\",\"args\":{\"frame\":%" PRIu32
                "}}",
                number, number);
    }
}

static char *process_name(const struct shown_run *run)
{
    const struct trace *trace = &run->trace;
    const char *device =
        trace->devices.len ? params_get(trace->devices.items[0], UTC_DEVICE_NAME) : NULL;
    return device && trace->devices.len == 1 ? xasprintf("%s, on %s", run->title, device)
                                             : xstrdup(run->title);
}

static void write_process(struct writer *writer, const struct shown_run *run)
{
    entry_list entries = list_entries(run);
    writer->run = run;
    writer->gpu_origin_ns = writer->cpu_origin_ns = UINT64_MAX;
    array_each (entry, &entries) {
        if (entry->slice.start_ns < *origin_of(writer, entry))
            *origin_of(writer, entry) = entry->slice.start_ns;
    }
    bool several_devices = entries.len && entries.items[0].context != array_last(&entries)->context;
    write_name(writer, 0, process_name(run));

    size_t first_tid = 0;
    array_each (entry, &entries) {
        if (begins_place(&entries, entry))
            first_tid = writer->next_tid;
        size_t tid = first_tid + entry->slice.lane;
        if (tid == writer->next_tid)
            write_name(writer, writer->next_tid++, track_name(entry, several_devices));
        write_entry(writer, entry, tid);
    }
    array_finish(&entries);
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
