#include "gather/run/run.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/outfile.h"
#include "common/vocabulary.h"
#include "gather/base/clock.h"
#include "gather/base/path.h"
#include "gather/host/environment.h"
#include "gather/host/icd.h"
#include "gather/plan/inputs.h"
#include "gather/plan/replayer.h"
#include "gather/plan/variant.h"
#include "gather/results/store.h"

void run_context_init(struct run_context *context, const struct plan *plan)
{
    *context = (struct run_context){.plan = plan};
    array_each (workload, &plan->workloads) {
        if ((workload->measuring.source == SOURCE_LAYER || plan->settings->inspect) &&
            !context->layer.manifest)
            tracing_layer_init(&context->layer);
    }
    kernel_log_init(&context->kernel_log);
    sampler_init(&context->sampler);
}

void run_context_finish(struct run_context *context)
{
    sampler_finish(&context->sampler);
    display_finish(&context->display);
    kernel_log_finish(&context->kernel_log);
    tracing_layer_finish(&context->layer);
}

static char *run_path(const struct run *run, enum results_file file)
{
    return series_run_path(run->step.series, run->step.variant.name, run->step.loop, file);
}

static char *run_side_folder(const struct run *run, const char *side)
{
    return store_side_folder(run->folder, side, run->step.series->alias->name);
}

void run_fail_to_write(struct run *run, const char *path)
{
    bool full = errno == ENOSPC || errno == EDQUOT;
    char *failure = xasprintf("%scannot write %s: %m", full ? "the disk is full: " : "", path);
    free(run->record.failure);
    run->record.failure = failure;
    run->record.succeeded = false;
    run->failure_kind = FAILURE_MAY_PASS;
    run->cannot_write |= full || errno == EROFS;
}

static void run_set_environment(struct run *run)
{
    const struct series *series = run->step.series;
    alias_environment(series->alias, run->measuring, &run->environment);
    if (run->step.variant.name)
        environment_put(&run->environment, run->step.variant.variable);
    if (series->workload->earlier)
        environment_set(&run->environment, "PWD", series->working_folder);
    char *loop = run->step.purpose == PURPOSE_TIMED ? xasprintf("%u", run->step.loop)
                                                    : step_file_stem(&run->step);
    environment_set(&run->environment, ALIAS_VARIABLE, series->alias->name);
    environment_set(&run->environment, LOOP_VARIABLE, loop);
    free(loop);
    run->wants_loader_notes = environment_get(&run->environment, "VK_LOADER_DEBUG");
    /* A driver that passed its trial can still clash with a program's own libraries. */
    if (series->alias->icd && !run->wants_loader_notes)
        environment_set(&run->environment, "VK_LOADER_DEBUG", "error");
    struct strings folders = {0};
    icd_list_folders(&folders, series->alias->icd ? series->alias->icd : "");
    array_each (folder, &folders)
        tracing_share_folder(&run->environment, *folder, false);
    strings_finish(&folders);
    display_offer(&run->context->display, &run->environment,
                  replayer_needs_display(&series->command));
    shader_caches_init(&run->shader_caches, &run->environment, series->working_folder,
                       series->alias, run->measuring);
}

/* Returns false with errno set. */
static bool run_enable_tracing(struct run *run)
{
    struct strings *environment = &run->environment;
    const struct tracing_layer *layer = &run->context->layer;
    char *pattern = spool_pattern(&run->spool), *folder = NULL;
    bool is_mesa = run->measuring->source == SOURCE_MESA;
    tracing_share_folder(environment, run->spool.folder, true);
    run->frames_to_keep = run->measuring->stop_after;
    if (is_mesa) {
        run->asked_for_text = run->context->mesa_needs_text;
        tracing_enable_mesa(environment, pattern, run->asked_for_text);
    } else if ((folder = spool_offer_manifest(&run->spool, layer->manifest))) {
        tracing_enable_layer(environment, folder, pattern);
        if (!environment_has(environment, UTC_ENV_NO_VSYNC))
            environment_set(environment, UTC_ENV_NO_VSYNC, "1");
        tracing_share_folder(environment, layer->prefix, false);
        run->frames_to_keep = tracing_frames_to_keep(environment, run->frames_to_keep);
    }
    bool enabled = is_mesa || folder;
    free(folder);
    free(pattern);
    return enabled;
}

/* Returns false if the run has failed. */
static bool run_take_seat(struct run *run)
{
    environment_unset(&run->environment, UTC_ENV_TURNS);
    /* A warm-up runs by itself, but shows whether the workload can reach a socket. */
    if (!run->step.in_turns &&
        !(run->step.purpose == PURPOSE_WARM_UP && run->measuring->turns && !run->step.is_trial))
        return true;
    if (seat_init(&run->seat, run->spool.folder))
        environment_set(&run->environment, UTC_ENV_TURNS, run->seat.path);
    if (!run->seat.error || !run->step.in_turns)
        return true;
    run->record.failure = xasprintf(
        "cannot make the socket %s: %m; turns need --results on a local disk", run->seat.path);
    run->failure_kind = FAILURE_LASTING;
    return false;
}

/* Returns the log, opened for the workload, or -1. */
static int run_prepare(struct run *run)
{
    const struct series *series = run->step.series;
    run_set_environment(run);
    if (!spool_init(&run->spool, run->folder, series->alias->name) || !run_enable_tracing(run)) {
        run_fail_to_write(run, run->spool.folder);
        return -1;
    }
    run_enable_inspecting(run);
    run_prepare_build(run);
    if (!run_take_seat(run))
        return -1;
    run->log_path = run->step.purpose != PURPOSE_TIMED
                        ? xasprintf("%s/.untimed-%s.log", series->folder, series->alias->name)
                        : run_path(run, RESULTS_LOG);
    int output = open(run->log_path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    if (output < 0)
        run_fail_to_write(run, run->log_path);
    return output;
}

void run_start(struct run *run, struct run_context *context, const struct step *step)
{
    const struct series *series = step->series;
    *run = (struct run){
        .context = context,
        .step = *step,
        .folder = path_join(series->folder, step->variant.name ? step->variant.name : "."),
        .measuring = step->purpose == PURPOSE_INSPECTING ? &series->inspecting
                                                         : &series->workload->measuring,
        .process.gone = true};
    run->timeout = run_choose_timeout(run);
    int output = run_prepare(run);
    if (output < 0)
        return;
    struct strings command = {0};
    series_command(series, &command);

    run->faults_before = kernel_log_update(&context->kernel_log);
    sampler_start(&context->sampler);
    run->watch.started = clock_seconds();
    run->record.started = clock_date(run->watch.started);
    process_start(&run->process,
                  &(struct launch){&command, &run->environment, series->working_folder, output});
    close(output);
    strings_finish(&command);
}

static void run_read_host(struct run *run)
{
    struct run_context *context = run->context;
    if (kernel_log_update(&context->kernel_log) > run->faults_before)
        run->gpu_fault = context->kernel_log.faults.items[run->faults_before];
}

bool run_went_well(struct run *run)
{
    run->trace = spool_update(&run->spool);
    return run->trace && !run->trace->device_lost &&
           kernel_log_update(&run->context->kernel_log) == run->faults_before &&
           (run->ending == ENDED_AT_FRAME_LIMIT ||
            (run->ending == ENDED_BY_ITSELF && !run_status(run) && !run->process.orphans.len));
}

static void run_assess(struct run *run)
{
    run_measure(run);
    char *label = run->ending == ENDED_BY_ITSELF ? run_explain_frame_end(run) : NULL;
    if (label) {
        free(run->warning);
        run->warning = xasprintf("%s is all one frame: %s", run->step.job->workload->name, label);
        free(label);
    }
    bool intact = !spool_is_full(&run->spool);
    int cause = ENOSPC;
    if (intact && run->trace && run->trace->frames && run->frames_to_keep &&
        run->ending != ENDED_BY_TIMEOUT) {
        intact = scan_keep_frames(run->trace, run->frames_to_keep);
        cause = errno;
    }
    bool ended_well = run->ending == ENDED_AT_FRAME_LIMIT ||
                      (process_succeeded(&run->process) && !run->process.orphans.len);
    log_read(&run->log, run->log_path, !ended_well || !run->trace || !run->trace->spans);

    if (run->log.has_loader_notes && !run->wants_loader_notes)
        log_drop_loader_notes(run->log_path);

    run_describe(run);
    run_diagnose(run);
    run->record.succeeded = !run->record.failure;
    errno = cause;
    if (!intact)
        run_fail_to_write(run, "the trace");
}

/* Moves the traces that are not the run's result out of the spool. */
static void run_keep_rest(struct run *run, const char *side)
{
    char *folder = run_side_folder(run, side), *stem = step_file_stem(&run->step);
    struct strings names = {0};
    spool_move_rest(&run->spool, run->record.succeeded ? run->trace : NULL, folder, stem, &names);
    array_each (name, &names)
        strings_addf(&run->record.other_traces, "%s/%s", path_below(folder, run->folder), *name);
    strings_finish(&names);
    free(stem);
    free(folder);
}

/* Keeps only the log, and only if the run failed. */
static void run_publish_untimed(struct run *run)
{
    if (run->record.succeeded || run->ending == ENDED_BY_INTERRUPT) {
        unlink(run->log_path);
        return;
    }
    char *folder = run_side_folder(run, STORE_FAILED), *stem = step_file_stem(&run->step);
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

bool run_may_need_text(const struct run *run)
{
    const struct scan *trace = spool_busiest(&run->spool);
    return run->measuring->source == SOURCE_MESA && !run->asked_for_text && trace && !trace->offset;
}

void run_conclude(struct run *run)
{
    if (!run->record.started)
        return;
    run_read_host(run);
    run->trace = spool_update(&run->spool);
    if (run_may_need_text(run)) {
        run->context->mesa_needs_text = true;
        /* A crash leaves the file empty too, and must not be passed over. */
        run->start_over = run->ending == ENDED_AS_FUTILE ||
                          (run->ending == ENDED_BY_ITSELF && !run_status(run) && !run->gpu_fault);
    }
    if (run->start_over) {
        unlink(run->log_path);
        return;
    }
    if (run->ending != ENDED_BY_INTERRUPT)
        run_assess(run);
    if (run->step.purpose == PURPOSE_INSPECTING && run->record.succeeded && !run->step.is_trial)
        run_publish_inspection(run);
    if (run->step.purpose != PURPOSE_TIMED)
        run_publish_untimed(run);
    else if (run->ending != ENDED_BY_INTERRUPT)
        run_publish(run);
}

void run_withdraw(struct run *run)
{
    static const enum results_file kinds[] = {RESULTS_TRACE, RESULTS_RECORD, RESULTS_LOG};
    struct strings paths = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        array_add(&paths, run_path(run, kinds[i]));
    array_each (other, &run->record.other_traces)
        array_add(&paths, path_join(run->folder, *other));
    array_each (path, &paths)
        unlink(*path);
    strings_finish(&paths);
}

void run_finish(struct run *run)
{
    process_finish(&run->process);
    seat_finish(&run->seat);
    strings_finish(&run->environment);
    free(run->log_path);
    spool_finish(&run->spool);
    free(run->folder);
    free(run->warning);
    run_build_finish(&run->build);
    log_finish(&run->log);
    record_finish(&run->record);
}
