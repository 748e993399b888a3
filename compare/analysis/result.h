/* The result model: all that a report may say. Every format is written from this alone.
 * Names, params and messages hold application text as it came; each format makes it safe. */
#ifndef UTC_RESULT_H
#define UTC_RESULT_H

#include "compare/analysis/run_pairs.h"
#include "compare/inspect/facts.h"
#include "compare/stats/total.h"

struct workload_side {
    struct record record; /* of its first run; it has no workload if only a trace tells of that */
    const char *shader_cache;  /* as the records have it, or "mixed" */
    uint32_t runs;             /* with samples, counting any that are set aside */
    size_t frames;             /* that gave samples, over all runs */
    size_t warmup_frames;      /* left out, over all runs */
    double untimed_ns;         /* of a mean frame's GPU time, what lies outside any pass */
    double *run_frames;        /* for each run; its findings borrow this */
    ARRAY(uint32_t) set_aside; /* loops whose run was unlike the others */
    struct strings failures;   /* "loop 3: it crashed with SIGSEGV" */
};

/* What is judged of a workload as a whole. */
enum metric {
    METRIC_GPU_TIME,
    METRIC_SELECTED, /* the passes that were kept, in a frame; only where some may have been left
                        out */
    METRIC_FRAME_TIME,
    METRIC_FRAME_TIME_P99,
    METRIC_RUN_TIME,
    METRIC_CPU_TIME,
    METRIC_COMPILE_TIME,
    METRIC_PEAK_MEMORY, /* its times are bytes */
    METRIC_ENERGY,      /* for each frame; its times are nanojoules */
    METRICS
};

/* What a caveat puts in doubt. Such a quantity is never same or helped, and no gate passes on it.
 * It can still be hurt. */
enum doubt {
    DOUBT_NOTHING = 0,
    DOUBT_GPU_TIME = 1,   /* with the sum of the chosen passes, and the overall change */
    DOUBT_FRAME_TIME = 2, /* with its 99th percentile, and run time */
    DOUBT_PASSES = 4,
    DOUBT_ALL = 7,
    DOUBT_CAUSE = 8,    /* the verdicts stand but may be the machine's, so no gate passes */
    DOUBT_FOR_NOW = 16, /* more loops may lift the others */
};

enum note_level { NOTE_INFO, NOTE_WARNING, NOTE_MISSING };

struct note {
    enum note_level level;
    const char *subject; /* a workload, say; borrowed */
    const char *text;
    size_t count;             /* those of like notes add up */
    const char *noun, *after; /* static; NULL without a count */
};

struct notes {
    struct note *items;
    size_t len, capacity;
};

/* Like notes give one sentence. One that is not about all of the subjects names its own. */
void notes_write(const struct notes *notes, enum note_level level, size_t subjects,
                 struct strings *sentences);

/* "GPU time" */
const char *metric_title(enum metric metric);

/* The doubt that covers it, if any. */
enum doubt metric_doubt(enum metric metric);

/* Where a change in GPU time went. */
enum share {
    SHARE_CHANGED, /* passes that are helped or hurt */
    SHARE_ADDED,
    SHARE_REMOVED,
    SHARE_FREQUENCY, /* passes that run more or less often */
    SHARE_UNTIMED,
    SHARE_REST, /* all other passes, and any change in how they overlap */
    SHARES
};

/* Of a workload that was gathered until decided. */
struct decision {
    bool decided, gpu_time_is_open;
    struct findings open_passes;
};

/* What the pictures of a workload show together. */
struct picture_summary {
    enum picture_verdict verdict;
    const struct shot *lead; /* with that verdict; NULL if nothing was read back */
    const char *reason;      /* why it is not captured */
    /* The first picture of the frame that is different, or NULL. Even an unstable workload can have
     * one. Its pass is NULL for a presented image, and for work that is none of the passes. */
    const struct shot *first;
    const struct finding *first_pass;
};

struct workload {
    const char *name;
    /* Why it could not be compared (missing or unreadable on a side). Then it has no findings. */
    const char *error;
    enum frame_model frame_model;
    bool frameless;         /* nothing ends a frame, so times are those of a run */
    bool narrowed;          /* some of its passes may have been left out */
    const char *matched_by; /* "index", "shape" or "label" */
    struct design design;
    struct look look;
    struct decision decision; /* only if the look was planned */
    struct workload_side sides[SIDES];
    struct strings caveats; /* whole sentences that stand with the headline */
    struct notes notes;     /* the result has them as sentences */
    unsigned doubts;        /* of enum doubt: what they put in doubt */

    struct finding metrics[METRICS]; /* one that was not measured is not matched */
    double shares_ns[SHARES];        /* they add up to the change in GPU time */

    struct workload_facts *facts; /* NULL unless a side was inspected */
    struct picture_summary pictures;
    struct profile *profile; /* NULL unless it is of one alias alone; see profile.h */
    bool confirms;           /* B was chosen as the fastest before these runs were made */
    bool has_timed_draws;    /* in its traces, whether or not they were compared */

    /* Those that the filter keeps, in frame order. */
    struct findings passes;    /* matched or not */
    struct findings events;    /* matched. Outside a replay they are passes too */
    struct findings unmatched; /* events of one side */
    struct total total;        /* of the events */

    ARRAY(struct finding) all_passes, replay_events; /* own the findings */
};

/* Call it before the result is concluded. The sentence need not name the workload. */
PRINTF_LIKE(3, 4)
void workload_add_caveat(struct workload *workload, unsigned doubts, const char *format, ...);
PRINTF_LIKE(3, 4)
void workload_note(struct workload *workload, enum note_level level, const char *format, ...);
/* A note such as "Left out" + "3 frames" + " as warm-up.", unless count is 0. */
void workload_count(struct workload *workload, enum note_level level, const char *before,
                    size_t count, const char *noun, const char *after);
void workload_finish(struct workload *workload);
/* NULL if it was not measured. */
const struct finding *workload_metric(const struct workload *workload, enum metric metric);
/* Whether it counts toward GPU time by itself: it is no container, and no part of another pass. */
bool pass_is_gpu_work(const struct finding *pass);
/* Those that both sides have. The caller finishes the list. */
struct findings workload_matched_work(const struct workload *workload);
/* Whether each frame has events of its own, apart from the passes. */
bool workload_has_frame_events(const struct workload *workload);

bool workload_is_inspected(const struct workload *workload); /* on both sides */
/* The render pass that a draw always lies within, or NULL. */
const struct finding *finding_parent(const struct finding *draw);

enum gate_status {
    GATE_PASSED,
    GATE_INCOMPLETE, /* no limit is broken, but the runs have not shown that all are kept */
    GATE_FAILED,
};

/* One finding that breaks a limit. */
struct breach {
    const struct workload *workload; /* NULL for the geometric mean of them all */
    const struct finding *finding;
    enum metric metric; /* METRICS for a pass or an event */
    bool of_one_frame;
    bool of_picture; /* then it has no finding */
};

struct gate_report {
    enum gate_status status;
    ARRAY(struct breach) breaches;
    struct strings gaps;   /* what was not judged, and why */
    bool decided;          /* more loops would not change the status */
    uint32_t loops_needed; /* about how many would decide it; 0 if that is not known */
    const char *limits;    /* "nothing hurt by more than 5%" */
};

void gate_report_finish(struct gate_report *report);

/* A against one B. */
struct comparison {
    const char *alias_b;
    ARRAY(struct workload) workloads; /* by name */
    struct finding overall; /* the geometric mean of their GPU time; not matched if none has one */
    struct design design;   /* of that */
    size_t passes, pass_verdicts[VERDICTS];
    struct total total;                 /* of the events */
    struct sensitivity sensitivity;     /* of the typical pass */
    struct sensitivity gpu_sensitivity; /* of the typical workload's GPU time */
    bool in_turns;                      /* every workload's runs took turns */
    struct strings unfinished;          /* a sentence for each sign that the gather did not end */
    /* All that stand with the headline: its own, and once it is concluded those of its workloads,
     * each led by the workload's name if there are several. */
    struct strings caveats;
    struct strings own_notes; /* those of the result's notes and warnings that are about it alone */
    struct gate_report gate;  /* zeroed until gate_judge */
};

enum gate_limit {
    LIMIT_HURT = 1,
    LIMIT_FRAME_TIME = 2,
    LIMIT_PICTURE = 4,
    LIMIT_PICTURE_EXACT = 8
};

/* Limits that decide the exit status. */
struct gate {
    unsigned fail_on;      /* of enum gate_limit */
    double max_regression; /* percent; NAN if not set */
    double sensitivity;    /* percent; NAN if not set */
};

struct result {
    const char *alias_a;
    ARRAY(struct comparison) comparisons; /* one for each B, in the order given; never empty */
    /* With several candidates, the alias that was confirmed fastest among those whose output is not
     * different. It may be the baseline, and is NULL where the runs cannot tell. Borrowed. */
    const char *best;
    struct criteria criteria;
    struct gate gate;
    const char *filter; /* NULL if none */
    /* Whole sentences. The command prints warnings on stderr; formats that are kept as files
     * carry them too. */
    struct strings notes; /* what was inferred and what was left out */
    struct strings warnings;
    struct strings missing; /* those of the warnings that tell of failed or missing runs */
    ARRAY(struct inspected_alias *) inspected; /* owns what the workloads' facts borrow */
    struct result *draws; /* see draws.h; owned, and NULL unless they were asked for */
};

/* Adds the workloads' notes of one level to the sentences. */
void result_write_notes(struct result *result, enum note_level level, struct strings *sentences);
void result_finish(struct result *result);

#endif
