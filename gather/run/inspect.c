/* What an inspecting run needs beyond a timed one, and where its findings go. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/outfile.h"
#include "common/picture.h"
#include "common/text.h"
#include "gather/host/environment.h"
#include "gather/host/interrupt.h"
#include "gather/results/agreement.h"
#include "gather/results/inspections.h"
#include "gather/results/store.h"
#include "gather/run/run.h"

/* Enough to meet each scene of a short benchmark, and few enough to keep whole frames of a game. */
enum { SPREAD_FRAMES = 4 };

struct frame_range {
    uint64_t first, last;
};

/* Narrows the range to the frames in which the trace's busiest device worked. */
static void narrow_to_trace(struct frame_range *range, const char *path)
{
    struct scan trace = {.path = xstrdup(path)};
    scan_update(&trace);
    const struct scan_device *busiest = NULL;
    array_each (device, &trace.devices) {
        if (device->frames && (!busiest || device->spans > busiest->spans))
            busiest = device;
    }
    if (busiest && busiest->first_frame > range->first)
        range->first = busiest->first_frame;
    if (busiest && busiest->last_frame < range->last)
        range->last = busiest->last_frame;
    scan_finish(&trace);
}

/* The frames that one timed run of every alias has. */
static struct frame_range find_timed_frames(const struct series *series)
{
    struct frame_range range = {0, UINT32_MAX};
    struct store_files files = {0};
    struct strings aliases = {0};
    store_list(&files, series->folder, series->workload->name, NULL);
    array_each (file, &files) {
        if (file->kind == RESULTS_TRACE && !strings_has(&aliases, file->alias)) {
            strings_add(&aliases, file->alias);
            narrow_to_trace(&range, file->path);
        }
    }
    strings_finish(&aliases);
    store_files_finish(&files);

    if (range.last == UINT32_MAX || range.last < range.first)
        range.last = range.first;
    uint64_t most = series->inspecting.stop_after;
    if (most && range.last - range.first >= most)
        range.last = range.first + most - 1;
    return range;
}

/* The middle frame of each of several equal parts of the run. */
static char *spread_frames(const struct series *series)
{
    struct frame_range range = find_timed_frames(series);
    uint64_t count = range.last - range.first + 1;
    uint64_t parts = count < SPREAD_FRAMES ? count : SPREAD_FRAMES;
    struct strings frames = {0};
    for (uint64_t part = 0; part < parts; part++)
        strings_addf(&frames, "%" PRIu64, range.first + (2 * part + 1) * count / (2 * parts));
    return strings_join_and_finish(&frames, ",");
}

void run_enable_inspecting(struct run *run)
{
    struct job *job = run->step.job;
    environment_unset(&run->environment, UTC_ENV_INSPECT);
    if (run->step.purpose != PURPOSE_INSPECTING)
        return;
    if (!job->inspect_frames)
        job->inspect_frames = spread_frames(run->step.series);
    char *limit = xasprintf("%" PRIu64, job->inspect_limit >> 20);
    environment_set(&run->environment, UTC_ENV_INSPECT, run->spool.findings);
    environment_set(&run->environment, UTC_ENV_INSPECT_FRAMES, job->inspect_frames);
    environment_set(&run->environment, UTC_ENV_INSPECT_LIMIT, limit);
    /* A shader that comes from a cache may have no statistics or disassembly. */
    if (!run->step.series->lacks_statistics)
        shader_caches_turn_off(&run->environment);
    /* Without this file the layer keeps all contents, which costs more and loses nothing. */
    agreement_write(run->step.series->folder, run->spool.findings);
    free(limit);
}

/* A run's files on their way from the spool into the results. */
struct intake {
    struct run *run;
    size_t output_rows;
    size_t over_limit[STORED_KINDS];
};

static bool read_texels(struct picture *picture, const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    picture->texels = xcalloc(picture_size(picture), 1);
    bool whole = fread(picture->texels, picture_size(picture), 1, file) == 1 && fgetc(file) == EOF;
    fclose(file);
    return whole;
}

static void store_picture(struct run *run, const struct inspected_output *found, const char *from,
                          const char *to)
{
    struct picture picture;
    if (!picture_init(&picture, found->format, found->width, found->height) ||
        !read_texels(&picture, from))
        run->record.failure = xasprintf("the picture %s is not as its row describes it", from);
    else if (!picture_write(&picture, to))
        run_fail_to_write(run, to);
    picture_finish(&picture);
    /* So that the disk never holds all pictures in both forms. */
    unlink(from);
}

static void store_file(struct run *run, enum stored_kind kind, const char *hash,
                       const struct inspected_output *picture)
{
    static const char *const suffixes[STORED_KINDS] = {UTC_STORED_SUFFIXES};
    const char *workload = run->step.series->folder;
    char *to = inspection_stored_path(workload, kind, hash);
    if (access(to, F_OK) != 0) {
        char *from = xasprintf("%s/%s%s", run->spool.findings, hash, suffixes[kind]);
        char *folder = inspection_stored_folder(workload, kind);
        if (!outfile_make_folders(folder) || (!picture && rename(from, to) != 0))
            run_fail_to_write(run, to);
        else if (picture)
            store_picture(run, picture, from, to);
        free(folder);
        free(from);
    }
    free(to);
}

static void take_file(void *data, enum stored_kind kind, struct stored_file file,
                      const struct inspected_output *output)
{
    struct intake *intake = data;
    struct run *run = intake->run;
    intake->output_rows += output != NULL;
    if (run->record.failure || interrupt_pending())
        return;
    run->pictures += output && file.hash && file.hash == output->checksum;
    if (!file.reason)
        store_file(run, kind, file.hash, kind == STORED_PICTURE ? output : NULL);
    else if (strcmp(file.reason, UTC_REASON_CANNOT_WRITE) == 0)
        run->record.failure =
            xstrdup("the layer could not write a shader or a picture; see the log");
    else if (strcmp(file.reason, UTC_REASON_DISK_LIMIT) == 0)
        intake->over_limit[kind]++;
}

/* Returns NULL, or a warning for the caller to free. */
static char *explain_gaps(const struct intake *intake)
{
    const struct job *job = intake->run->step.job;
    const size_t *over = intake->over_limit;
    size_t outputs = over[STORED_PICTURE] + over[STORED_BUFFER];
    size_t code = over[STORED_SHADER] + over[STORED_DISASSEMBLY];
    if (outputs || code)
        return xasprintf("%s: %zu output%s and %zu shader file%s did not fit in %" PRIu64
                         " MiB%s; raise --inspect-limit%s",
                         job->workload->name, outputs, text_plural(outputs), code,
                         text_plural(code), job->inspect_limit >> 20,
                         outputs ? ", so only their checksums are compared" : "",
                         outputs ? ", or choose fewer --inspect-frames" : "");
    uint64_t first = strtoull(job->inspect_frames, NULL, 10);
    bool reached = intake->output_rows;
    array_each (device, &intake->run->trace->devices)
        reached |= device->last_frame >= first;
    return reached ? NULL
                   : xasprintf("%s has no pictures, since it ended before frame %" PRIu64
                               "; choose earlier ones with --inspect-frames",
                               job->workload->name, first);
}

static void take_findings(struct run *run)
{
    struct intake intake = {.run = run};
    struct inspection inspection;
    run->record.failure = inspection_read(&inspection, run->trace->path);
    inspection_visit_files(&inspection, take_file, &intake);
    inspection_finish(&inspection);
    char *warning = run->record.failure ? NULL : explain_gaps(&intake);
    if (warning) {
        free(run->warning);
        run->warning = warning;
    }
}

static char *run_inspection_path(const struct run *run, enum results_file file)
{
    const struct series *series = run->step.series;
    return inspection_path(series->folder, series->alias->name, run->step.loop, file);
}

/* The trace gets its name last, so a trace that has one has all that it refers to. */
static void publish(struct run *run)
{
    struct record *record = &run->record;
    char *trace = run_inspection_path(run, RESULTS_TRACE),
         *log = run_inspection_path(run, RESULTS_LOG);
    char *record_path = run_inspection_path(run, RESULTS_RECORD);
    struct stat info;
    record->trace_bytes = stat(run->trace->path, &info) == 0 ? (uint64_t)info.st_size : 0;
    record->inspect_frames = xstrdup(run->step.job->inspect_frames);
    record->inspect_limit = (struct record_amount){true, run->step.job->inspect_limit};
    if (!record_write(record, record_path) || rename(run->trace->path, trace) != 0) {
        run_fail_to_write(run, trace);
        unlink(record_path);
    } else {
        rename(run->log_path, log);
    }
    free(record_path);
    free(log);
    free(trace);
}

void run_publish_inspection(struct run *run)
{
    int lock = inspections_lock(run->step.series->folder);
    if (lock < 0) {
        run_fail_to_write(run, run->step.series->folder);
        return;
    }
    take_findings(run);
    if (!run->record.failure && interrupt_pending())
        run->ending = ENDED_BY_INTERRUPT;
    run->record.succeeded = !run->record.failure && run->ending != ENDED_BY_INTERRUPT;
    if (run->record.succeeded)
        publish(run);
    close(lock);
}
