/* The result model: all that a report may say. Every format is written from this alone.
 * Names, params and messages hold application text as it came; each format makes it safe. */
#ifndef UTC_RESULT_H
#define UTC_RESULT_H

#include "common/array.h"
#include "compare/stats/verdict.h"

/* What one alias of one workload ran on. A string that is not known is NULL. */
struct provenance {
    char *device;
    char *driver; /* its name and version */
    char *driver_path;
    char *driver_build_id;
    char *host;
};

struct workload_side {
    struct provenance provenance;
    uint32_t runs;
    size_t frames;        /* that gave samples, over all runs */
    size_t warmup_frames; /* left out, over all runs */
};

struct workload {
    char *name;
    /* Why it could not be compared (missing or unreadable on a side). Then it has no findings. */
    char *error;
    enum frame_model frame_model;
    const char *matched_by; /* "index", "shape" or "label" */
    const char *summary;    /* what stands for a run: "median", say */
    struct workload_side sides[SIDES];
    ARRAY(struct finding) findings; /* matched and kept by the filter, in frame order */
    ARRAY(struct event) unmatched;  /* present on one side */
    struct total total;
    struct strings names; /* owns the kind and start_event strings of the events */
};

/* A against one B. */
struct comparison {
    char *alias_b;
    ARRAY(struct workload) workloads; /* by name */
    struct total total;
    struct sensitivity sensitivity;
};

/* Limits that decide the exit status. */
struct gate {
    bool fail_on_hurt;
    double max_regression; /* percent; NAN if not set */
};

struct result {
    char *alias_a;
    ARRAY(struct comparison) comparisons; /* one for each B, in the order given; never empty */
    struct criteria criteria;
    struct gate gate;
    const char *filter; /* NULL if none */
    /* Whole sentences. The command prints warnings on stderr; formats that are kept as files
     * carry them too. */
    struct strings notes; /* what was inferred and what was left out */
    struct strings warnings;
};

void result_finish(struct result *result);

#endif
