/* Whether a run failed, and the likeliest reason. */
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "common/text.h"
#include "common/vocabulary.h"
#include "gather/base/words.h"
#include "gather/host/environment.h"
#include "gather/host/library.h"
#include "gather/run/run.h"

static char *diagnose_start(const struct run *run)
{
    const struct series *series = run->step.series;
    const struct strings *wrapper = &series->alias->wrapper;
    if (run->process.folder_error)
        return xasprintf("cannot enter %s: %s", series->working_folder,
                         strerror(run->process.folder_error));
    if (run->process.program_error)
        return xasprintf("cannot run %s: %s", (wrapper->len ? wrapper : &series->command)->items[0],
                         strerror(run->process.program_error));
    return NULL;
}

static char *diagnose_gpu(const struct run *run)
{
    if (run->gpu_fault)
        return xasprintf("GPU fault in the kernel log: %s", run->gpu_fault);
    array_each (trace, &run->spool.traces) {
        if (trace->device_lost)
            return xstrdup("device lost: the GPU hung or the driver reset it");
    }
    return NULL;
}

char *run_explain_frame_end(const struct run *run)
{
    const char *rule = environment_get(&run->environment, UTC_ENV_FRAME_END);
    const struct scan *trace = spool_busiest(&run->spool);
    if (!rule || !text_starts_with(rule, "label:") || run->measuring->source != SOURCE_LAYER ||
        !trace || !trace->frames || scan_has_frame_end(trace))
        return NULL;

    const char *name = rule + strlen("label:");
    struct strings labels = {0};
    scan_list_labels(trace, &labels);
    const char *nearest = text_nearest(name, &labels);
    char *text = NULL;
    if (!strings_has(&labels, name)) {
        char *list = words_quote(&labels);
        text = xasprintf(
            "--frame-end %s ended no frame; %s%s%s%s%s", rule,
            labels.len ? "its labels are: " : "its work has no labels, so use present or submit",
            list, nearest ? " (did you mean '" : "", nearest ? nearest : "", nearest ? "'?)" : "");
        free(list);
    }
    strings_finish(&labels);
    return text;
}

static char *diagnose_timeout(const struct run *run)
{
    if (run->ending != ENDED_BY_TIMEOUT)
        return NULL;
    uint64_t frames = run->trace ? run->trace->frames : 0;
    char *label = run_explain_frame_end(run);
    const char *advice = "it hung, or needs a longer --timeout";
    if (label)
        advice = label;
    else if (frames > 1 && !run->frames_to_keep)
        advice = "if it never exits, use --stop-after";
    else if (frames == 1 && run->frames_to_keep)
        advice = "no frame ended; if it does not present, use --frame-end submit";
    char *cause = xasprintf("timed out after %g s; %s", run->timeout, advice);
    free(label);
    return cause;
}

/* Takes the cause. */
static char *with_evidence(char *cause, const struct log *log)
{
    char *all =
        xasprintf("%s%s%s%s%s", cause, log->hint ? "; " : "", log->hint ? log->hint : "",
                  log->last_words ? "; it said: " : "", log->last_words ? log->last_words : "");
    free(cause);
    return all;
}

/* A shell exits with 128 + N when its last command dies of signal N. */
static int read_through_shell(int status)
{
    for (const int *number = process_crash_signals; *number; number++) {
        if (WIFEXITED(status) && WEXITSTATUS(status) == 128 + *number)
            return W_EXITCODE(0, *number);
    }
    return status;
}

int run_status(const struct run *run)
{
    const struct process *process = &run->process;
    if (process->status || run->ending != ENDED_BY_ITSELF)
        return read_through_shell(process->status);
    /* With spans, the writer is the workload and others may fail. Without, any crash is the cause.
     */
    bool has_spans = run->trace && run->trace->spans;
    pid_t writer = run->trace ? spool_writer(run->trace) : 0;
    array_each (orphan, &process->orphans) {
        int status = read_through_shell(orphan->status);
        if (orphan->pid == writer ? status != 0 : !has_spans && WIFSIGNALED(status))
            return status;
    }
    bool is_workload = !has_spans || (writer && run->log.crashed == writer);
    return is_workload ? W_EXITCODE(0, run->log.crash) : 0;
}

static char *diagnose_exit(const struct run *run)
{
    if (run->ending == ENDED_AT_FRAME_LIMIT)
        return NULL;
    if (!run->process.exited)
        return xstrdup("its utc-keeper process was killed");
    int status = run_status(run);
    if (!status)
        return run->log.found_no_display ? with_evidence(xstrdup("it gave up"), &run->log) : NULL;
    if (!WIFSIGNALED(status))
        return with_evidence(xasprintf("exit status %d", WEXITSTATUS(status)), &run->log);

    int number = WTERMSIG(status);
    char *name = process_signal_name(number);
    char *cause = number == SIGKILL ? xasprintf("killed by %s, perhaps for lack of memory", name)
                                    : xasprintf("crashed with %s (signal %d, %s)", name, number,
                                                strsignal(number));
    free(name);
    return with_evidence(cause, &run->log);
}

static char *diagnose_cut_trace(const struct run *run)
{
    if (run->log.write_error)
        return xasprintf("the trace is incomplete: %s", run->log.write_error);
    if (spool_lost_rows(&run->spool))
        return xstrdup("the trace is incomplete: the layer could not write all of it; was the disk "
                       "full for a moment?");
    if (run->watch.disk_was_full)
        return xstrdup("the trace may be incomplete: the disk was full during the run");
    return NULL;
}

/* The loader knows of every process. Where its word is lost, the programs' own files may tell. */
static bool has_other_word_size(const struct run *run)
{
    if (run->measuring->source != SOURCE_LAYER || run->trace)
        return false;
    array_each (input, &run->record.inputs) {
        if (library_kind_of(input->path) == LIBRARY_OTHER_WORD_SIZE &&
            !strings_has(&run->log.layers, UTC_LAYER_NAME))
            return true;
    }
    return run->log.wrong_word_size;
}

static char *diagnose_no_spans(const struct run *run)
{
    if (run->trace && run->trace->spans)
        return NULL;

    const char *what = run->trace ? "wrote an empty trace" : "wrote no trace";
    if (has_other_word_size(run))
        return xasprintf("%s: it is a %d-bit program, and the layer is not installed for that word "
                         "size; docs/install.md shows how to add it",
                         what, sizeof(void *) == 8 ? 32 : 64);
    if (run->log.hint)
        return with_evidence(xstrdup(what), &run->log);
    if (run->trace && run->trace->unmeasured)
        return xasprintf("%s: the layer could time none of its work (%s)", what,
                         run->trace->unmeasured);

    const char *reason = "it used no Vulkan, timed no work of the kinds in --events, or cleared "
                         "its environment";
    if (run->measuring->source == SOURCE_MESA)
        reason = "the driver that loaded has no u_trace; check --icd, or use --source layer";
    else if (environment_get(&run->environment, UTC_ENV_DISABLE))
        reason = UTC_ENV_DISABLE " is set";
    else if (environment_get(&run->environment, UTC_ENV_FRAMES))
        reason = "it used no Vulkan, or ended before the frames in " UTC_ENV_FRAMES;
    return with_evidence(xasprintf("%s: %s", what, reason), &run->log);
}

/* Someone rebuilt the driver during the gather. Another workload may rightly load another library,
 * such as a 32-bit one. */
static char *diagnose_driver(const struct run *run)
{
    const struct series *own = run->step.series;
    const char *now = run->record.driver_build_id, *path = run->record.driver_path;
    array_each (job, &run->context->plan->jobs) {
        array_each (series, &job->series) {
            const char *before = series->driver_build_id;
            if (series->alias != own->alias || !before || !now || strcmp(before, now) == 0)
                continue;
            if (series == own || (path && strcmp(series->driver_path, path) == 0))
                return xasprintf(
                    "the driver changed: build id %s, where earlier loops had %s; gather "
                    "the alias again",
                    now, before);
        }
    }
    return NULL;
}

static char *diagnose_inputs(const struct run *run)
{
    const struct series *own = run->step.series;
    array_each (series, &run->step.job->series) {
        bool shares_files = series == own || !(series->alias->is_kept || own->alias->is_kept);
        const struct record_input *changed =
            shares_files ? record_inputs_changed(&series->inputs, &run->record.inputs) : NULL;
        if (changed && !strings_has(&run->step.job->written, changed->path))
            return xasprintf("%s changed since the earlier loops; gather the workload again",
                             changed->path);
    }
    return NULL;
}

/* Such a run may have overlapped the others from its start to its end. */
static char *diagnose_turns(const struct run *run)
{
    if (!run->step.in_turns || run->seat.reached)
        return NULL;
    return xstrdup(
        "it took no turns: its layer never reached gather's socket, as happens on another "
        "machine or with an older layer; gather it with --no-turns");
}

bool run_clashed(const struct run *run)
{
    return run->record.failure && run->seat.joined && run->seat.turns <= 1 &&
           !(run->trace && run->trace->spans && !run->seat.reached);
}

static void suspect_clash(struct run *run)
{
    char *cause = run->record.failure;
    run->record.failure = xasprintf(
        "%s; it started while alias %s was alive, and if it cannot run twice at once, gather it "
        "with --no-turns or keep the two apart by " ALIAS_VARIABLE,
        cause, run->seat.joined);
    free(cause);
}

void run_diagnose(struct run *run)
{
    /* Causes come before their symptoms. */
    static const struct {
        char *(*find)(const struct run *run);
        enum failure_kind kind;
    } diagnoses[] = {
        {diagnose_start, FAILURE_LASTING},       {diagnose_inputs, FAILURE_CHANGED},
        {diagnose_gpu, FAILURE_MAY_PASS},        {diagnose_cut_trace, FAILURE_MAY_PASS},
        {diagnose_timeout, FAILURE_MAY_PASS},    {diagnose_exit, FAILURE_MAY_PASS},
        {diagnose_no_spans, FAILURE_LASTING},    {diagnose_driver, FAILURE_CHANGED},
        {run_find_other_build, FAILURE_CHANGED}, {diagnose_turns, FAILURE_LASTING},
    };
    for (size_t i = 0; i < COUNT_OF(diagnoses) && !run->record.failure; i++) {
        run->record.failure = diagnoses[i].find(run);
        run->failure_kind = diagnoses[i].kind;
    }
    if (run_clashed(run) && (run->context->plan->settings->turns || run->step.series->has_runs))
        suspect_clash(run);
}
