/* One run of a workload. It is started, polled until it is over, and concluded. None of these waits
 * for the workload, so several runs can be alive at once. */
#ifndef UTC_GATHER_RUN_H
#define UTC_GATHER_RUN_H

#include "gather/host/display.h"
#include "gather/host/kernel_log.h"
#include "gather/host/loaded.h"
#include "gather/host/process.h"
#include "gather/host/readings.h"
#include "gather/host/sampler.h"
#include "gather/host/tracing.h"
#include "gather/plan/schedule.h"
#include "gather/run/log.h"
#include "gather/run/seat.h"
#include "gather/run/shader_cache.h"
#include "gather/run/spool.h"

/* What all the runs of a gather share. */
struct run_context {
    const struct plan *plan;
    struct tracing_layer layer; /* zeroed if no workload uses it */
    bool mesa_needs_text;       /* some driver has ignored the request for CSV */
    struct kernel_log kernel_log;
    struct sampler sampler;
    struct display display;
    bool remade_last_loop; /* because a clock was still ramping */
    bool always_ramps;     /* that did not help */
};

enum ending {
    NOT_ENDED,
    ENDED_BY_ITSELF,
    ENDED_AT_FRAME_LIMIT,
    ENDED_BY_TIMEOUT,
    ENDED_AS_FUTILE,    /* its trace could never have reached the frame limit */
    ENDED_BY_INTERRUPT, /* the run then neither succeeds nor fails */
};

enum failure_kind {
    FAILURE_MAY_PASS, /* another try could succeed */
    FAILURE_LASTING,  /* another try with the same flags would fail too */
    FAILURE_CHANGED,  /* a driver or input was replaced, so the gather cannot be resumed */
};

/* When things were first seen, by clock_seconds; 0 until then. */
struct watch {
    double started, limit_passed, exited, writers_gone, ended;
    struct start_up start_up;
    double first_span;      /* watched only where the GPU has sensors */
    uint64_t frames_before; /* that were whole by then */
    uint64_t cpu_ns_at_limit;
    pid_t writer_at_limit;
    double disk_checked;
    bool disk_was_full, warned;
};

/* For build.c. */
struct run_build {
    struct strings named;           /* the files that its command names */
    ARRAY(double) named_changed_at; /* for each of those, as it was when the run began */
    struct readings readings;
    struct strings read_and_newer; /* than the runs that this one stands for */
    struct loaded loaded;
};

struct run {
    struct run_context *context;
    struct step step;
    char *folder; /* for its files: the workload's, or its variant's in there */
    const struct measuring *measuring;
    struct strings environment;
    double timeout;          /* in seconds; 0: none */
    uint64_t frames_to_keep; /* 0: all */
    char *log_path;
    bool wants_loader_notes; /* the user set VK_LOADER_DEBUG */
    bool asked_for_text;
    struct spool spool;
    struct run_build build;
    struct shader_caches shader_caches;
    size_t faults_before; /* in the kernel's log */

    struct process process;
    struct seat seat;
    struct watch watch;
    char *warning; /* after a poll or the conclusion, for the caller to print, free and clear */
    enum ending ending;

    struct scan *trace;    /* the real workload's, in the spool; NULL if there is none */
    const char *gpu_fault; /* the context's */
    struct log log;
    size_t pictures;      /* that an inspecting run took */
    struct record record; /* its succeeded and failure are the result */
    enum failure_kind failure_kind;
    bool start_over;   /* it neither succeeded nor failed, and its step must be made again */
    bool cannot_write; /* the results folder is full or read-only, so later runs would fail too */
};

/* Exits if the layer is needed and cannot be found. */
void run_context_init(struct run_context *context, const struct plan *plan);
void run_context_finish(struct run_context *context);

/* Runs that are alive together must differ in workload, alias or variant. */
void run_start(struct run *run, struct run_context *context, const struct step *step);
/* Sleeps until it is time to poll these runs again. */
void runs_wait(const struct run *runs, size_t count);
/* Ends the run's processes once they have done enough or taken too long. Now is clock_seconds.
 * Returns false when none is left. */
bool run_poll(struct run *run, double now);
/* After the last poll of runs that were alive together: takes what the GPU's sensors showed. If a
 * clock was still ramping, marks them all to start over. */
void runs_read_sensors(struct run *runs, size_t count);
/* After the last poll: whether it shows no failure, which starting over would hide. */
bool run_went_well(struct run *run);
/* After the last poll: decides whether the run succeeded, and gives its files their places. */
void run_conclude(struct run *run);
/* Deletes the files of a concluded timed run, so that its step can be made again. */
void run_withdraw(struct run *run);
void run_finish(struct run *run);

/* For run_start: the seconds after which the run counts as hung, or 0. */
double run_choose_timeout(const struct run *run);
/* For run_start. Also keeps the other runs from inspecting, whatever the user has set. */
void run_enable_inspecting(struct run *run);

/* These follow the run's build from its start to its end. The first fills in the record's inputs,
 * and the third adds those that the run has shown. */
void run_prepare_build(struct run *run);
void run_watch_build(struct run *run);
void run_describe_build(struct run *run);
/* For a run that stands in for those of an earlier gather: NULL, or what it used that they did not.
 * The caller frees it. */
char *run_find_other_build(const struct run *run);
void run_build_finish(struct run_build *build);

/* For run_conclude. */
/* Fails the run for the reason in errno. */
void run_fail_to_write(struct run *run, const char *path);
/* Of a run that has succeeded so far. It may yet fail, or be interrupted. */
void run_publish_inspection(struct run *run);
/* Fills in the record's times and memory. Call it before the trace is cut. */
void run_measure(struct run *run);
/* When the trace was last written to, by clock_seconds. */
double run_time_of_last_row(const struct run *run);
void run_describe(struct run *run);
/* The wait status that tells how the workload ended: the command's own, or that of a failure which
 * the command did not pass on. */
int run_status(const struct run *run);
/* Mesa before 24.3 does not know print_csv. It makes the trace's file and leaves it empty. */
bool run_may_need_text(const struct run *run);
/* Sets the record's failure to its likely cause, or leaves it NULL. */
void run_diagnose(struct run *run);
/* Whether it failed while it started up beside another alias's run. */
bool run_clashed(const struct run *run);
/* For a run that has one frame: NULL, or why --frame-end label:NAME ended none. The caller frees
 * it. */
char *run_explain_frame_end(const struct run *run);

#endif
