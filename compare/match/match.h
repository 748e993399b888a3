/* The spans of one workload's runs become passes and events, with samples from A and from B.
 * docs/compare.md has the rules. */
#ifndef UTC_MATCH_H
#define UTC_MATCH_H

#include "compare/match/event.h"
#include "compare/trace/trace.h"

/* Whether the frames of a run are samples of the same events. */
enum loops_merged { LOOPS_INFERRED, LOOPS_MERGED, LOOPS_SEPARATE };

/* What may identify an event across A and B. */
enum match_method { MATCH_AUTO, MATCH_INDEX, MATCH_SHAPE, MATCH_LABEL };

/* NULL after the last. */
const char *match_method_name(int method);

struct frames;
struct tracks;

/* Another program's choice of frames and numbering of events, in place of ours. */
struct numbering {
    void (*leave_out)(struct frames *frames, enum frame_model model);
    /* Unless the events are matched by shape or label. */
    void (*number_events)(struct tracks *tracks, struct frames *frames, enum frame_model model);
};

struct match_options {
    enum loops_merged loops_merged;
    int method; /* enum match_method */
    bool keep_warmup;
    const struct numbering *numbering; /* NULL for ours */
};

struct match_input {
    const char *workload;
    const struct trace *const *runs[SIDES];
    uint32_t run_count[SIDES];
    struct match_options options;
    bool in_turns; /* the runs of a pair took turns on the GPU */
    /* Further runs of the same work, which only get joined to the passes that the others have. */
    const struct trace *const *untimed[SIDES];
    uint32_t untimed_count[SIDES];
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

/* An untimed run, with arrays beside its trace's spans and frames. */
struct joined_run {
    struct joined_span *spans;
    struct joined_frame *frames;
};

/* What was used and what was left out, over all runs of a side. */
struct match_tally {
    size_t frames;
    size_t warmup_frames;
    size_t last_frames;     /* unlike any other: cut short, or the program's teardown */
    size_t unshared_frames; /* beyond the stretch that all runs have */
    size_t replayer_spans;  /* RenderDoc's own */
    size_t unplaced_spans;  /* in frames where their index is in doubt */
};

/* Whole frames of one side. */
struct frame_samples {
    struct samples gpu_time, untimed, frame_time;
    /* For each run, how many frames its passes' samples come from. Where nothing ends a frame, that
     * is 1 for a run with as many repetitions as A's have. */
    double *run_frames;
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
    /* In a replay, each frame has events of its own. Elsewhere the passes are the events. */
    bool events_apart;
    struct events events;
    struct strings names; /* owns their kind and start_event */
    struct frame_samples frames[SIDES];
    struct match_tally tallies[SIDES];
    bool frameless;
    bool stretched;     /* the sides cover the same ground in different numbers of frames */
    double repetitions; /* B's over A's, where nothing ends a frame and they differ; else 0 */
    size_t reshaped;    /* matched ones whose size or amount of work differs */
    struct joined_run *joined[SIDES]; /* beside the input's untimed runs */
    uint32_t joined_count[SIDES];
};

/* The result does not point into the traces. */
void matching_init(struct matching *matching, const struct match_input *input);
void matching_finish(struct matching *matching);

#endif
