#include "gather/run.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/outfile.h"
#include "gather/environment.h"
#include "gather/path.h"
#include "gather/shader_cache.h"
#include "gather/source.h"
#include "gather/store.h"

static char *run_path(const struct run *run, enum results_file file)
{
    const struct series *series = run->step->series;
    return results_path(run->bench->plan->results, series->workload->name, series->alias->name,
                        run->step->loop, file);
}

static char *run_side_folder(const struct run *run, const char *side)
{
    return store_side_folder(run->step->series->folder, side, run->step->series->alias->name);
}

static char *run_stem(const struct run *run)
{
    return xasprintf("%s%u", run->step->warmup ? "warmup" : "loop", run->step->loop);
}

/* Fails the run for the reason in errno. */
static void run_fail_to_write(struct run *run, const char *path)
{
    bool full = errno == ENOSPC || errno == EDQUOT;
    char *failure = xasprintf("%scannot write %s: %m", full ? "the disk is full: " : "", path);
    free(run->record.failure);
    run->record.failure = failure;
    run->record.succeeded = false;
    run->cannot_write |= full || errno == EROFS;
}

static void run_set_environment(struct run *run)
{
    const struct series *series = run->step->series;
    alias_environment(series->alias, run->measuring, &run->environment);
    if (series->workload->earlier)
        environment_set(&run->environment, "PWD", series->workload->folder);
    /* A driver that passed its trial can still clash with a program's own libraries. */
    if (series->alias->icd && !environment_get(&run->environment, "VK_LOADER_DEBUG"))
        environment_set(&run->environment, "VK_LOADER_DEBUG", "error");
    shader_cache_separate(&run->environment, series->alias, run->measuring);
    run->frames_to_keep = source_frames_to_keep(&run->environment, run->measuring);
    char *pattern = spool_pattern(&run->spool);
    if (run->measuring->source == SOURCE_MESA)
        source_enable_mesa(&run->environment, pattern);
    else
        source_enable_layer(&run->environment, run->bench->layer_share, pattern);
    free(pattern);
}

/* Returns the log, opened for the workload, or -1. */
static int run_prepare(struct run *run)
{
    const struct series *series = run->step->series;
    if (!spool_init(&run->spool, series->folder, series->alias->name)) {
        run_fail_to_write(run, run->spool.folder);
        return -1;
    }
    run_set_environment(run);
    run->log_path = run->step->warmup
                        ? xasprintf("%s/.warmup-%s.log", series->folder, series->alias->name)
                        : run_path(run, RESULTS_LOG);
    int output = open(run->log_path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    if (output < 0)
        run_fail_to_write(run, run->log_path);
    return output;
}

static void run_assess(struct run *run)
{
    run->trace = spool_update(&run->spool);
    bool intact = !spool_is_full(&run->spool);
    int cause = ENOSPC;
    if (intact && run->trace && run->trace->frames && run->frames_to_keep &&
        run->ending != ENDED_BY_TIMEOUT) {
        intact = scan_keep_frames(run->trace, run->frames_to_keep);
        cause = errno;
    }
    bool ended_well = run->ending == ENDED_AT_FRAME_LIMIT ||
                      (process_succeeded(&run->process) && !run->process.failed_orphans.len);
    log_read(&run->log, run->log_path, !ended_well || !run->trace || !run->trace->spans);

    run_describe(run);
    run->record.failure = run_judge(run);
    run->record.succeeded = !run->record.failure;
    errno = cause;
    if (!intact)
        run_fail_to_write(run, "the trace");
}

/* Moves the traces that are not the run's result out of the spool. */
static void run_keep_rest(struct run *run, const char *side)
{
    char *folder = run_side_folder(run, side), *stem = run_stem(run);
    struct strings names = {0};
    spool_move_rest(&run->spool, run->record.succeeded ? run->trace : NULL, folder, stem, &names);
    array_each (name, &names)
        strings_addf(&run->record.other_traces, "%s/%s",
                     path_below(folder, run->step->series->folder), *name);
    strings_finish(&names);
    free(stem);
    free(folder);
}

static void run_publish_warmup(struct run *run)
{
    if (run->record.succeeded || run->ending == ENDED_BY_INTERRUPT) {
        unlink(run->log_path);
        return;
    }
    char *folder = run_side_folder(run, STORE_FAILED), *stem = run_stem(run);
    char *kept = xasprintf("%s/%s.log", folder, stem);
    if (outfile_make_folders(folder) && rename(run->log_path, kept) == 0) {
        free(run->log_path);
        run->log_path = xstrdup(kept);
    }
    free(kept);
    free(stem);
    free(folder);
}

/* The trace gets its name last, so a trace that has one always has its record. */
static void run_publish(struct run *run)
{
    struct record *record = &run->record;
    char *record_path = run_path(run, RESULTS_RECORD), *trace_path = run_path(run, RESULTS_TRACE);
    if (!run->cannot_write)
        run_keep_rest(run, record->succeeded ? STORE_OTHER : STORE_FAILED);

    struct stat info;
    if (record->succeeded) {
        if (stat(run->trace->path, &info) == 0)
            record->trace_bytes = (uint64_t)info.st_size;
        if (!record_write(record, record_path))
            run_fail_to_write(run, record_path);
        else if (rename(run->trace->path, trace_path) != 0)
            run_fail_to_write(run, trace_path);
    }
    if (!record->succeeded) {
        /* On a full disk, dropping the trace makes room to say so. */
        spool_empty(&run->spool);
        if (!record_write(record, record_path))
            unlink(record_path);
    }
    free(trace_path);
    free(record_path);
}

void run_perform(struct run *run, struct bench *bench, const struct step *step)
{
    *run =
        (struct run){.bench = bench, .step = step, .measuring = &step->series->workload->measuring};
    int output = run_prepare(run);
    if (output < 0)
        return;
    run_watch(run, output);
    close(output);

    if (run->ending != ENDED_BY_INTERRUPT)
        run_assess(run);
    if (step->warmup)
        run_publish_warmup(run);
    else if (run->ending != ENDED_BY_INTERRUPT)
        run_publish(run);
}

void run_finish(struct run *run)
{
    strings_finish(&run->environment);
    free(run->log_path);
    spool_finish(&run->spool);
    array_finish(&run->process.failed_orphans);
    free(run->gpu_fault);
    log_finish(&run->log);
    record_finish(&run->record);
}
