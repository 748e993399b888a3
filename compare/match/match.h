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

/* The same runs, made again with further layer variables. */
struct match_variant {
    const char *name;
    const struct trace **runs[SIDES]; /* beside the ordinary ones; an empty trace for none */
};

struct match_input {
    const char *workload;
    const struct trace *const *runs[SIDES];
    uint32_t run_count[SIDES]; /* B's is 0 in a table of one side */
    struct match_options options;
    bool in_turns;     /* the runs of a pair took turns on the GPU */
    bool places_spans; /* fill matching.timed */
    /* Further runs of the same work, which only get joined to the passes that the others have. */
    const struct trace *const *untimed[SIDES];
    uint32_t untimed_count[SIDES];
    ARRAY(struct match_variant) variants;
};

struct joined_span {
    uint32_t pass, event; /* places in matching.passes and matching.events, or MAP_NONE */
    uint64_t spot; /* the same for one place in frames that look alike; 0 for a replayer's own */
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
};

/* What was used and what was left out, over all runs of a side. */
struct match_tally {
    size_t frames;
    size_t warmup_frames, last_frames, unshared_frames;
    size_t replayer_spans; /* RenderDoc's own */
    size_t unplaced_spans; /* in frames where their index is in doubt */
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
    double lost_share;  /* of the frames, those in which some GPU time is damaged or unmeasured */
};

/* In frame order; each has samples on one side at least. */
struct events {
    struct event *items;
    size_t len, capacity;
};

/* The samples of its passes are in event.variants. */
struct variant_frames {
    char *name;
    struct frame_samples frames[SIDES];
};

struct matching {
    enum frame_model model;
    enum match_method matched_by; /* never MATCH_AUTO */
    struct events passes;
    /* In a replay, the passes frame by frame. Elsewhere it is empty: the passes are the events. */
    struct events events;
    struct strings names; /* owns their kind and start_event */
    struct frame_samples frames[SIDES];
    ARRAY(struct variant_frames) variants;
    bool from_bare; /* GPU time and frame time are those of the variant that has batch rows alone */
    struct match_tally tallies[SIDES];
    struct unshared unshared;
    struct warmup_cost warmup_cost;
    bool frameless;
    size_t reshaped;                  /* matched ones whose size or amount of work differs */
    struct joined_run *joined[SIDES]; /* beside the input's untimed runs */
    struct joined_run *timed[SIDES];  /* beside its runs, if it asks for that */
    uint32_t joined_count[SIDES], timed_count[SIDES];
};

/* The result does not point into the traces. */
void matching_init(struct matching *matching, const struct match_input *input);
void matching_finish(struct matching *matching);

/* Lines up passes of two tables as those of A and B are, so also across an edited shader. A pass
 * that its side lacks gets no partner. */
void passes_align(struct alignment *alignment, const struct events *a, enum side side_a,
                  const struct events *b, enum side side_b);

#endif
