/* The loops of one workload under one alias. */
#ifndef UTC_GATHER_SERIES_H
#define UTC_GATHER_SERIES_H

#include "common/inspection.h"
#include "gather/host/mirror.h"
#include "gather/plan/alias.h"
#include "gather/plan/workload.h"

/* One failure may be chance. A second at once means a broken capture or driver, and more tries
 * could each cost a whole timeout. */
enum { MOST_FAILURES_IN_A_ROW = 2 };

/* An inspecting run compiles every shader afresh, counts every draw and reads pictures back. Its
 * time limit is this many times that of a timed run. */
enum { INSPECTING_SLOWS = 4 };

/* Until a run first asked for a turn. Zeroed if it never did. */
struct start_up {
    double seconds;
    double cores; /* that it kept busy; known only for a warm-up */
};

/* What the last warm-up did, which ran by itself. Zeroed if there was none. */
struct warm_up {
    double seconds;
    uint64_t frames, spans;
    struct start_up start_up;
};

struct series {
    const struct workload *workload;
    const struct alias *alias;
    char *folder; /* the workload's in the results, absolute */

    /* The workload's own, or with --again those that this alias last ran. */
    struct strings command_template, command;
    const char *capture, *working_folder;

    /* The gather that the runs belong to, which for resumed ones is an earlier one. */
    char *gather_id;
    struct strings aliases;
    bool *finished; /* for each loop: whether it was, before this gather began */
    size_t known;   /* the length of finished: the loops to run, and any beyond them */

    /* What the finished runs loaded and read, which the rest must too. */
    char *driver_path, *driver_build_id;
    struct record_inputs inputs;
    bool knows_inputs;

    /* See kept.h. */
    char *kept_build;           /* as a record has it */
    struct mirror mirror;       /* of the inputs that have changed since */
    double unchanged_since;     /* when the runs began that it stands for, in seconds since 1970 */
    const char *inspected_with; /* the id of the earlier gather whose inspection it takes over */

    struct measuring inspecting; /* in place of the workload's, for those runs */
    bool keeps_inspection[INSPECTION_RUNS], needs_inspection[INSPECTION_RUNS];

    struct warm_up warm_up;
    double longest_seconds; /* of its finished warm-ups and timed runs */

    unsigned failures_in_a_row;
    bool lacks_statistics; /* its driver gives none of its compiler's */
    bool cannot_inspect;   /* an inspection has failed, or its build is no longer there */
    bool has_worked;       /* some run succeeded */
    bool has_runs;         /* some timed run did, and is kept */
    bool lost_loop;        /* some timed or inspecting run failed */
    bool bound_to_fail;    /* its last failure has a cause that another try would meet too */
};

/* Model, if given, is the run whose command is repeated. The settings give any new launcher. */
void series_init(struct series *series, const struct workload *workload, const struct alias *alias,
                 const struct record *model, const struct settings *settings);
void series_finish(struct series *series);

/* For --resume: whether finished runs had this command. The first release added no flag of its own
 * to a replay, and the series then does not either, so that its runs stay alike. */
bool series_continue_command(struct series *series, const struct strings *earlier);

bool series_is_complete(const struct series *series);
bool series_needs_inspecting(const struct series *series);
bool series_gave_up(const struct series *series);
/* Makes room in finished for the workload's loops. */
void series_fit_loops(struct series *series);
/* Remembers the length, driver and inputs of a finished run. Returns whether the driver was not yet
 * known.
 */
bool series_note_run(struct series *series, const struct record *record);

#endif
