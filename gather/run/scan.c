#include "gather/run/scan.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

#include "common/outfile.h"
#include "common/row.h"
#include "common/text.h"
#include "common/vocabulary.h"

/* A device's predecessor is looked for among this many before it, which bounds the cost for a
 * program that makes thousands. */
enum { MOST_DEVICES_AT_ONCE = 16 };
/* As many as one message can usefully list. */
enum { MOST_LABELS = 24 };

/* u_trace's text form: TIME DELTA: EVENT, and then any params. */
static bool row_parse_text(struct row *row, const char *line, uint64_t frame)
{
    const char *event = line + strspn(line, "0123456789 +-");
    if (!isdigit((unsigned char)*line) || *event != ':')
        return false;
    event += 1 + strspn(event + 1, " ");
    *row = (struct row){
        .frame = frame, .event = event, .event_length = strcspn(event, ": \r\n"), .params = ""};
    return true;
}

/* Some Mesa drivers put their own name in front: intel_end_render_pass. */
static bool row_ends_span(const struct row *row)
{
    return text_starts_with(row->event, "end_") ||
           memmem(row->event, row->event_length, "_end_", strlen("_end_"));
}

/* NULL for a value that is missing or empty. */
static char *copy_value(const char *value)
{
    size_t length = value ? strcspn(value, ",\r\n") : 0;
    return length ? xstrndup(value, length) : NULL;
}

static bool times_only_cpu(const char *events)
{
    struct strings kinds = {0};
    strings_split(&kinds, events ? events : "", '+');
    bool only = kinds.len > 0;
    array_each (kind, &kinds)
        only = only && text_starts_with(*kind, UTC_CPU_KIND_PREFIX);
    strings_finish(&kinds);
    return only;
}

/* A second device row with the same ctx begins another device. */
static struct scan_device *scan_device_of(struct scan *scan, const struct row *row)
{
    size_t place = scan->devices.len;
    while (place && scan->devices.items[place - 1].context != row->context)
        place--;
    if (place && !(scan->devices.items[place - 1].params && row_is(row, UTC_ROW_DEVICE)))
        return &scan->devices.items[place - 1];
    return array_push(&scan->devices, (struct scan_device){.context = row->context});
}

static void scan_add_span(struct scan *scan, struct scan_device *device, const struct row *row)
{
    scan->spans++;
    device->spans++;
    /* The CPU's rows run ahead of the GPU's, so they do not show that a frame is whole. */
    if (text_starts_with(row->event, "end_" UTC_CPU_KIND_PREFIX) && !device->cpu_only)
        return;
    if (!device->frames) {
        device->first_frame = row->frame;
        device->first_offset = scan->offset;
    }
    if (!device->frames || row->frame > device->last_frame) {
        device->frames++;
        device->last_frame = row->frame;
    }
    device->last_offset = scan->offset;
}

static void scan_add_row(struct scan *scan, struct scan_device *device, const struct row *row)
{
    scan->has_batches |= row_is(row, UTC_ROW_BATCH);
    if (row_ends_span(row) || (device->batches_only && row_is(row, UTC_ROW_BATCH))) {
        scan_add_span(scan, device, row);
    } else if (row_is(row, UTC_ROW_DEVICE)) {
        device->params = xstrndup(row->params, row->params_length);
        char *events = copy_value(row_find(row, UTC_DEVICE_EVENTS));
        device->cpu_only = times_only_cpu(events);
        device->batches_only = events && strcmp(events, UTC_EVENTS_BATCH) == 0;
        free(events);
    } else if (row_is(row, UTC_ROW_COMPILED)) {
        uint64_t duration = 0;
        row_number(row, UTC_COMPILED_DURATION, &duration);
        scan->compile_ns += duration;
    } else if (row_is(row, UTC_ROW_SWAPCHAIN)) {
        uint64_t capped = 0;
        scan->capped |= row_number(row, UTC_SWAPCHAIN_CAPPED, &capped) && capped;
        free(scan->asked_mode);
        free(scan->present_mode);
        scan->asked_mode = copy_value(row_find(row, UTC_SWAPCHAIN_ASKED));
        scan->present_mode = copy_value(row_find(row, UTC_SWAPCHAIN_MODE));
    } else if (row_is(row, UTC_ROW_UNMEASURED)) {
        const char *reason = row_find(row, "reason");
        scan->device_lost |= reason && text_starts_with(reason, UTC_REASON_DEVICE_LOST);
        if (!scan->unmeasured)
            scan->unmeasured = copy_value(reason);
    }
}

/* Returns the row's device, or NULL if the line is not a row. */
static struct scan_device *scan_add_line(struct scan *scan, struct row *row, const char *line,
                                         size_t length)
{
    bool is_row = row_parse_text(row, line, scan->text_frame) || row_parse(row, line, length);
    struct scan_device *device = is_row ? scan_device_of(scan, row) : NULL;
    if (device)
        scan_add_row(scan, device, row);
    else if (text_starts_with(line, "END OF FRAME"))
        scan->text_frame++;
    /* Mesa writes the header again for each device. */
    else if (scan->devices.len && text_starts_with(line, UTC_TRACE_HEADER))
        array_add(&scan->devices, (struct scan_device){0});
    scan->offset += (off_t)length;
    return device;
}

static void raise_to(uint64_t *value, uint64_t least)
{
    *value = *value > least ? *value : least;
}

static void scan_count_frames(struct scan *scan)
{
    scan->frames = scan->whole_frames = 0;
    for (size_t i = 0; i < scan->devices.len; i++) {
        struct scan_device *device = &scan->devices.items[i];
        device->frames_before = device->length_before = 0;
        for (size_t back = 1; device->frames && back <= i && back <= MOST_DEVICES_AT_ONCE; back++) {
            const struct scan_device *other = device - back;
            if (!other->frames || other->last_offset > device->first_offset)
                continue;
            raise_to(&device->frames_before, other->frames_before + other->frames);
            raise_to(&device->length_before,
                     other->length_before + (other->last_frame - other->first_frame) + 1);
        }
        raise_to(&scan->frames, device->frames_before + device->frames);
        raise_to(&scan->whole_frames,
                 device->length_before + (device->last_frame - device->first_frame));
    }
}

static void scan_restart(struct scan *scan)
{
    struct scan old = *scan;
    *scan = (struct scan){.path = old.path};
    old.path = NULL;
    scan_finish(&old);
}

/* Returns 0 at the end of the file, and at a last line that is not whole. */
static size_t read_line(FILE *file, char **line, size_t *capacity)
{
    ssize_t length = getline(line, capacity, file);
    return length > 0 && (*line)[length - 1] == '\n' ? (size_t)length : 0;
}

void scan_update(struct scan *scan)
{
    struct stat info;
    if (stat(scan->path, &info) != 0 || !S_ISREG(info.st_mode))
        return;
    if (info.st_size < scan->offset)
        scan_restart(scan);
    scan->lost_rows = info.st_mode & UTC_TRACE_CUT_MODE;
    FILE *file = info.st_size > scan->offset ? fopen(scan->path, "re") : NULL;
    if (!file)
        return;
    fseeko(file, scan->offset, SEEK_SET);
    char *line = NULL;
    struct row row;
    for (size_t capacity = 0, length; (length = read_line(file, &line, &capacity));)
        scan_add_line(scan, &row, line, length);
    scan_count_frames(scan);
    free(line);
    fclose(file);
}

static bool device_keeps(const struct scan_device *device, uint64_t frame, uint64_t frames)
{
    return device->length_before < frames &&
           (frame < device->first_frame ||
            frame - device->first_frame < frames - device->length_before);
}

/* Copies the lines of the first frames, and scans them into kept. */
static void scan_copy_frames(const struct scan *scan, uint64_t frames, FILE *file, FILE *copy,
                             struct scan *kept)
{
    struct scan all = {0}; /* tells which of the scan's devices each row belongs to */
    bool past_limit = false;
    char *line = NULL;
    struct row row;
    for (size_t capacity = 0, length;
         all.offset < scan->offset && (length = read_line(file, &line, &capacity));) {
        const struct scan_device *found = scan_add_line(&all, &row, line, length);
        size_t place = found ? (size_t)(found - all.devices.items) : SIZE_MAX;
        const struct scan_device *device =
            place < scan->devices.len ? &scan->devices.items[place] : NULL;
        /* Lines that belong to no frame are kept up to the first row that is dropped. */
        bool keep =
            device && device->frames ? device_keeps(device, row.frame, frames) : !past_limit;
        past_limit |= !keep;
        if (keep) {
            scan_add_line(kept, &row, line, length);
            fwrite(line, 1, length, copy);
        }
    }
    scan_count_frames(kept);
    scan_finish(&all);
    free(line);
}

bool scan_keep_frames(struct scan *scan, uint64_t frames)
{
    FILE *file = fopen(scan->path, "re");
    if (!file)
        return false;
    struct outfile copy;
    bool written = outfile_open(&copy, scan->path);
    if (written) {
        struct scan kept = {.path = xstrdup(scan->path), .lost_rows = scan->lost_rows};
        scan_copy_frames(scan, frames, file, copy.stream, &kept);
        scan_finish(scan);
        *scan = kept;
    }
    fclose(file);
    return written && outfile_publish(&copy);
}

bool scan_has_frame_end(const struct scan *scan)
{
    array_each (device, &scan->devices) {
        if (device->last_frame)
            return true;
    }
    return false;
}

static void add_labels(struct strings *labels, const char *value, char separator)
{
    char *path = copy_value(value);
    struct strings names = {0};
    strings_split(&names, path ? path : "", separator);
    array_each (name, &names) {
        if (labels->len < MOST_LABELS)
            strings_add_once(labels, *name);
    }
    strings_finish(&names);
    free(path);
}

void scan_list_labels(const struct scan *scan, struct strings *labels)
{
    FILE *file = fopen(scan->path, "re");
    if (!file)
        return;
    char *line = NULL;
    size_t capacity = 0;
    struct row row;
    for (size_t length; labels->len < MOST_LABELS && ftello(file) < scan->offset &&
                        (length = read_line(file, &line, &capacity));) {
        if (!row_parse(&row, line, length))
            continue;
        add_labels(labels, row_find(&row, "label"), '/');
        add_labels(labels, row_find(&row, "str"), '\n');
    }
    free(line);
    fclose(file);
}

char *scan_device_param(const struct scan *scan, const char *key)
{
    const struct scan_device *busiest = NULL;
    array_each (device, &scan->devices) {
        if (device->params && (!busiest || device->spans > busiest->spans))
            busiest = device;
    }
    if (!busiest)
        return NULL;
    struct row row = {.params = busiest->params, .params_length = strlen(busiest->params)};
    return copy_value(row_find(&row, key));
}

void scan_finish(struct scan *scan)
{
    array_each (device, &scan->devices)
        free(device->params);
    array_finish(&scan->devices);
    free(scan->unmeasured);
    free(scan->asked_mode);
    free(scan->present_mode);
    free(scan->path);
}
