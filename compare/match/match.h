/* The table of one workload: its passes and whole frames, with a sample for each run and frame. It
 * has one side or two, and beside each the variants of its runs. Comparisons, profiles and
 * histories are views of it. docs/compare.md has the rules. */
#ifndef UTC_MATCH_H
#define UTC_MATCH_H

#include "compare/match/align.h"
#include "compare/match/event.h"
#include "compare/trace/trace.h"

/* Whether the frames of a run are samples of the same events. */
enum loops_merged { LOOPS_INFERRED, LOOPS_MERGED, LOOPS_SEPARATE };

/* What may identify an event across A and B. */
enum match_method { MATCH_AUTO, MATCH_INDEX, MATCH_SHAPE, MATCH_LABEL };

/* NULL after the last. */
const char *match_method_name(int method);

struct match_options {
    enum loops_merged loops_merged;
    int method; /* enum match_method */
    bool keep_warmup;
};

/* The variant of the runs that only get joined to the table, and give it no samples. */
#define MATCH_UNTIMED "(untimed)"

struct match_run {
    const struct trace *trace;
    enum side side;
    uint32_t number; /* among its side's, from 0 */
    /* NULL for an ordinary run, which alone defines passes. Otherwise it repeats the ordinary run
     * of its number with further layer variables, or it is MATCH_UNTIMED. */
    const char *variant;
};

struct match_input {
    const char *workload;
    ARRAY(struct match_run) runs; /* by side and number; a table of one side has none of B */
    struct match_options options;
    bool in_turns;     /* the runs of a pair took turns on the GPU */
    bool places_spans; /* fill matching.timed */
};

struct joined_span {
    uint32_t pass, event; /* places in matching.passes and matching.events, or MAP_NONE */
    bool spot;            /* false for a replayer's own, and in a timed frame that is left out */
};

struct joined_frame {
    bool has_work; /* without any, the rest is not known */
    bool sampled;  /* the timed runs have samples from the frame of this number */
    uint32_t lane;
    int32_t offset; /* what makes its number that of the same frame on the other side */
};

/* Where a run lies in the table, with arrays beside its trace's spans and frames. */
struct joined_run {
    struct joined_span *spans;
    struct joined_frame *frames;
};

/* Why a frame gives no samples. */
enum omission {
    KEPT,
    OMITTED_WARMUP,
    OMITTED_LAST,     /* unlike any other: cut short, or the program's teardown */
    OMITTED_UNSHARED, /* beyond the stretch that all runs have */
    OMISSIONS
};

/* What became of runs of unequal length. */
struct unshared {
    bool by_the_clock; /* they last equally long, and so are compared whole */
    bool other_work;   /* the frames that are left out hold passes that no other frame has */
    double percent;    /* how much slower those frames would make B look, if they counted */
};

/* How much slower B's mean frame is than A's, in percent. Both are 0 with under three runs a side.
 */
struct warmup_cost {
    double kept_percent;
    double whole_percent; /* with what B's warm-up and odd frames clearly cost beyond A's */
};

/* Whole frames of one side. */
struct frame_samples {
    struct samples gpu_time, untimed, frame_time;
    struct samples stamped_gpu_time; /* that of the ordinary runs, where bare runs give gpu_time */
    double *run_frames; /* for each run, how many frames its passes' samples come from */
    /* The GPU time of the ordinary runs over that of the bare ones; 1 without any. */
    double slowdown;
    double lost_share; /* of the frames, those in which some GPU time is damaged or unmeasured */
};

/* In frame order; each has samples on one side at least. */
struct events {
    struct event *items;
    size_t len, capacity;
};

struct matching {
    enum frame_model model;
    enum match_method matched_by; /* never MATCH_AUTO */
    struct events passes;
    /* In a replay, the passes frame by frame. Elsewhere it is empty: the passes are the events. */
    struct events events;
    struct frame_samples frames[SIDES];
    struct strings variants; /* their names; the samples are in event.variants */
    bool from_bare; /* GPU time and frame time are those of the variant that has batch rows alone */
    size_t frame_counts[SIDES][OMISSIONS]; /* over all runs */
    size_t replayer_spans;                 /* RenderDoc's own, which are left out */
    size_t unplaced_spans;                 /* in frames where their pass is in doubt */
    struct unshared unshared;
    struct warmup_cost warmup_cost;
    bool frameless;
    struct joined_run *joined[SIDES]; /* beside the input's untimed runs */
    struct joined_run *timed[SIDES];  /* beside its ordinary runs, if it asks for that */
    uint32_t joined_count[SIDES], timed_count[SIDES];
};

/* The result does not point into the traces. */
void matching_init(struct matching *matching, const struct match_input *input);
void matching_finish(struct matching *matching);
/* The model alone. */
enum frame_model match_infer_model(const struct match_input *input);

/* Lines up passes of two tables as those of A and B are, so also across an edited shader. A pass
 * that its side lacks gets no partner. */
void passes_align(struct alignment *alignment, const struct events *a, enum side side_a,
                  const struct events *b, enum side side_b);

#endif
