#include "gather/run/scan.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

#include "common/outfile.h"
#include "common/text.h"
#include "common/vocabulary.h"

enum { MOST_DEVICES = 1024 };

struct row {
    uint64_t frame;
    const char *event; /* runs on into the params */
    size_t event_length;
};

static bool row_parse(struct row *row, const char *line)
{
    if (!isdigit((unsigned char)*line))
        return false;
    row->frame = strtoull(line, NULL, 10);
    for (int field = 0; field < 3; field++) {
        if (!(line = strchr(line, ',')))
            return false;
        line++;
    }
    row->event = line;
    row->event_length = strcspn(line, ",\r\n");
    return true;
}

static bool row_is(const struct row *row, const char *event)
{
    return row->event_length == strlen(event) && text_starts_with(row->event, event);
}

/* Some Mesa drivers put their own name in front: intel_end_render_pass. */
static bool row_ends_span(const struct row *row)
{
    return text_starts_with(row->event, "end_") ||
           memmem(row->event, row->event_length, "_end_", strlen("_end_"));
}

/* The layer writes no comma inside a value, so a key is whatever follows one. */
static const char *find_param(const char *params, const char *key)
{
    while ((params = strchr(params, ','))) {
        params += 1 + strspn(params + 1, " ");
        if (text_starts_with(params, key) && params[strlen(key)] == '=')
            return params + strlen(key) + 1;
    }
    return NULL;
}

/* NULL for a value that is missing or empty. */
static char *copy_value(const char *value)
{
    size_t length = value ? strcspn(value, ",\r\n") : 0;
    return length ? xstrndup(value, length) : NULL;
}

static struct scan_device *scan_device_of(struct scan *scan, const struct row *row)
{
    const char *context = find_param(row->event, "ctx");
    size_t index = context ? strtoul(context, NULL, 10) % MOST_DEVICES : 0;
    while (scan->devices.len <= index)
        array_add(&scan->devices, (struct scan_device){0});
    return &scan->devices.items[index];
}

static void scan_add_span(struct scan *scan, const struct row *row)
{
    scan->spans++;
    if (scan->devices.len)
        (scan->devices.len > 1 ? scan_device_of(scan, row) : scan->devices.items)->spans++;
    if (!scan->frames)
        scan->first_frame = row->frame;
    if (!scan->frames || row->frame > scan->last_frame) {
        scan->frames++;
        scan->last_frame = row->frame;
    }
}

static void scan_add_row(struct scan *scan, const struct row *row)
{
    if (row_ends_span(row)) {
        scan_add_span(scan, row);
    } else if (row_is(row, UTC_ROW_DEVICE)) {
        struct scan_device *device = scan_device_of(scan, row);
        free(device->params);
        device->params = xstrdup(row->event);
    } else if (row_is(row, UTC_ROW_UNMEASURED)) {
        const char *reason = find_param(row->event, "reason");
        scan->device_lost |= reason && text_starts_with(reason, UTC_REASON_DEVICE_LOST);
        if (!scan->unmeasured)
            scan->unmeasured = copy_value(reason);
    }
}

static void scan_restart(struct scan *scan)
{
    struct scan old = *scan;
    *scan = (struct scan){.path = old.path};
    old.path = NULL;
    scan_finish(&old);
}

/* Reads on from the offset, skipping frames from the limit on. Copy, if given, gets the rest. */
static void scan_read(struct scan *scan, FILE *file, uint64_t limit, FILE *copy)
{
    char *line = NULL;
    size_t capacity = 0;
    fseeko(file, scan->offset, SEEK_SET);
    for (ssize_t length; (length = getline(&line, &capacity, file)) > 0;) {
        if (line[length - 1] != '\n')
            break;
        struct row row;
        if (row_parse(&row, line)) {
            if (row.frame >= limit)
                continue;
            scan_add_row(scan, &row);
        }
        scan->offset += length;
        if (copy)
            fwrite(line, 1, (size_t)length, copy);
    }
    free(line);
}

void scan_update(struct scan *scan)
{
    struct stat info;
    if (stat(scan->path, &info) != 0 || !S_ISREG(info.st_mode) || info.st_size == scan->offset)
        return;
    if (info.st_size < scan->offset)
        scan_restart(scan);
    FILE *file = fopen(scan->path, "re");
    if (file) {
        scan_read(scan, file, UINT64_MAX, NULL);
        fclose(file);
    }
}

bool scan_keep_frames(struct scan *scan, uint64_t frames)
{
    FILE *file = fopen(scan->path, "re");
    if (!file)
        return false;
    struct outfile copy;
    bool written = outfile_open(&copy, scan->path);
    if (written) {
        uint64_t limit = scan->first_frame + frames;
        scan_restart(scan);
        scan_read(scan, file, limit, copy.stream);
    }
    fclose(file);
    return written && outfile_publish(&copy);
}

char *scan_device_param(const struct scan *scan, const char *key)
{
    const struct scan_device *busiest = NULL;
    array_each (device, &scan->devices) {
        if (device->params && (!busiest || device->spans > busiest->spans))
            busiest = device;
    }
    return busiest ? copy_value(find_param(busiest->params, key)) : NULL;
}

void scan_finish(struct scan *scan)
{
    array_each (device, &scan->devices)
        free(device->params);
    array_finish(&scan->devices);
    free(scan->unmeasured);
    free(scan->path);
}
