/* Second stage: the spans of one workload's runs become events with samples from A and from B.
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
    void (*keep_frames)(struct frames *frames, enum frame_model model); /* when matching by shape */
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
};

/* What was used and what was left out, over all runs of a side. */
struct match_tally {
    size_t frames;
    size_t warmup_frames;
    size_t last_frames;    /* unlike any other: cut short, or the program's teardown */
    size_t replayer_spans; /* RenderDoc's own */
    size_t unplaced_spans; /* in frames where their index is in doubt */
};

struct matching {
    enum frame_model model;
    enum match_method matched_by; /* never MATCH_AUTO */
    ARRAY(struct event) events;   /* in frame order; each has samples on one side at least */
    struct strings names;         /* owns their kind and start_event */
    struct match_tally tallies[SIDES];
    size_t reshaped;       /* matched events whose size or amount of work differs */
    size_t placed_by_time; /* look-alikes, of which one side has more */
};

/* The result does not point into the traces. */
void matching_init(struct matching *matching, const struct match_input *input);
void matching_finish(struct matching *matching);

#endif
