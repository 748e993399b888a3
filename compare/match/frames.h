/* The frames of every run of a workload, as matching sees them. */
#ifndef UTC_FRAMES_H
#define UTC_FRAMES_H

#include "compare/match/match.h"
#include "compare/match/shape.h"

enum { FEWEST_FRAMES_TO_MERGE = 3 };

/* A trace, with what matching asks of it again and again worked out once. */
struct indexed_trace {
    const struct trace *trace;
    struct frame_order order;
    struct shape *shapes; /* beside trace.params */
    uint64_t *keys;       /* beside those, by every part */
    uint64_t *kinds;      /* hashes, beside trace.kinds */
};

struct frame {
    const struct indexed_trace *run_trace;
    const uint32_t *spans; /* into trace.spans */
    uint32_t len;
    enum side side;
    uint32_t run;
    uint32_t source;    /* into trace.frames */
    uint32_t lane;      /* its device's rank in the run, since ctx numbers differ between runs */
    uint32_t position;  /* among the frames of its lane */
    uint32_t siblings;  /* how many those are */
    uint32_t number;    /* counted from the lane's first, and then equal for frame i of every run */
    int32_t offset;     /* what was added to it to line the runs up */
    uint64_t signature; /* equal for frames with the same spans */
    uint64_t event_signature; /* the same for the kinds that are events, whatever their queue */
    uint64_t work_signature;  /* the same for their draw and group counts alone */
    double events_ns;
    double busy_ns, untimed_ns; /* its GPU time, and the part of it outside any pass */
    bool has_events;
    bool damaged; /* some span has no time */
    bool holed;
    enum omission omitted; /* from all but a replay's events */
    uint32_t pattern;
    /* For each span, its track or MAP_NONE. NULL if the frame is left out. */
    const uint32_t *tracks;
};

struct frames {
    ARRAY(struct frame) list; /* by side, run, lane and position; only those with work */
    struct indexed_trace *traces;
    uint32_t runs[SIDES];
    uint32_t main_lane;  /* the one with the most frames */
    bool frameless;      /* nothing ends a frame, so a run is one or two long ones */
    bool by_spans;       /* some run has no batch rows, so none may have its GPU time from them */
    unsigned parts;      /* those that the shapes were left with */
    struct map counters; /* the labels whose numbers were dropped; see labels.h */
};

/* Leaves out a replayer's own passes, and counts them. */
void frames_init(struct frames *frames, const struct match_input *input,
                 struct match_tally tallies[SIDES]);
/* The input's untimed runs, with their shapes cut down as the timed runs' were. */
void frames_init_untimed(struct frames *frames, const struct match_input *input,
                         const struct frames *timed);
void frames_finish(struct frames *frames);

static inline const struct span *frame_span(const struct frame *frame, uint32_t i)
{
    return &frame->run_trace->trace->spans.items[frame->spans[i]];
}

static inline const struct trace_frame *frame_source(const struct frame *frame)
{
    return &frame->run_trace->trace->frames.items[frame->source];
}

struct shape frame_shape(const struct frame *frame, uint32_t i);

static inline uint64_t frame_identity(const struct frame *frame)
{
    return (uint64_t)frame->lane << 32 | frame->number;
}

/* ---- model.c ---- */

enum frame_model frames_infer_model(const struct frames *frames, enum loops_merged merged);

/* ---- trim.c ---- */

/* Shifts the numbers of a run that begins at another point, if draw and group counts show that. */
void frames_line_up(struct frames *frames);
/* Marks warm-up frames and odd last ones. */
void frames_omit_warmup(struct frames *frames, enum frame_model model);
struct warmup_cost frames_weigh_warmup(const struct frames *frames);
/* For a variant of the guide's runs: the same shifts, and the same warm-up. */
void frames_follow(struct frames *frames, const struct frames *guide);
/* Means over different stretches of a workload differ whatever the driver does, so this marks the
 * frames that not all runs have. */
struct unshared frames_omit_unshared(struct frames *frames, bool in_turns);

/* ---- whole_frames.c ---- */

/* Collects each side's GPU time and frame time. */
void frames_collect(const struct frames *frames, struct frame_samples samples[SIDES]);

#endif
