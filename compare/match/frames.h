/* The frames of a workload's runs, as matching sees them. */
#ifndef UTC_FRAMES_H
#define UTC_FRAMES_H

#include "compare/match/match.h"

enum { FEWEST_FRAMES_TO_MERGE = 3 };

struct frame {
    const struct run *run;
    const struct trace_frame *source;
    const uint32_t *spans; /* into trace.spans */
    uint32_t len;
    enum side side;
    uint32_t lane;      /* its device's rank in the run, since ctx numbers differ between runs */
    uint32_t position;  /* among the frames of its lane */
    uint32_t siblings;  /* how many those are */
    uint32_t number;    /* counted from the lane's first, and then equal for frame i of every run */
    uint64_t signature; /* equal for frames with the same spans */
    uint64_t event_signature; /* the same for the kinds that are events, whatever their queue */
    uint64_t work_signature;  /* the same for their draw and group counts alone */
    double events_ns;
    double busy_ns, untimed_ns; /* its GPU time, and the part of it outside any pass */
    bool has_events;
    bool damaged;          /* some span has no time */
    bool sound;            /* its spans are all there, with all their params */
    enum omission omitted; /* from all but a replay's events */
    uint32_t pattern;      /* or MAP_NONE; see passes.h */
};

/* Borrowed from frames.list. */
struct frame_slice {
    struct frame *items;
    size_t len;
};

/* A trace, with what matching asks of it again and again worked out once. */
struct run {
    const struct trace *trace;
    enum side side;
    uint32_t number;
    struct frame_slice frames, main; /* all of them, and those of the main lane */
    int32_t offset;                  /* added to the numbers of those, to line the runs up */
    struct frame_order order;
    struct shape *shapes; /* beside trace.params */
    uint64_t *keys;       /* beside those, by every part */
    uint64_t *kinds;      /* hashes, beside trace.kinds */
};

/* Of the ordinary runs, or of those of one variant. */
struct frames {
    const struct frames *guide; /* the ordinary ones, or NULL for themselves */
    ARRAY(struct run) runs;
    uint32_t run_count[SIDES];
    ARRAY(struct frame) list; /* by side, run, lane and position; only those with work */
    uint32_t main_lane;       /* the one with the most frames */
    bool frameless;           /* nothing ends a frame, so a run is one or two long ones */
    unsigned parts;           /* those that the shapes were left with */
    struct map counters;      /* the labels whose numbers were dropped */
    size_t replayer_spans;    /* which are left out */
};

/* variant and guide are both NULL for the ordinary runs. */
void frames_init(struct frames *frames, const struct match_input *input, const char *variant,
                 const struct frames *guide);
void frames_finish(struct frames *frames);

static inline const struct span *frame_span(const struct frame *frame, uint32_t i)
{
    return &frame->run->trace->spans.items[frame->spans[i]];
}

static inline const struct trace_kind *frame_kind(const struct frame *frame, uint32_t i)
{
    return &frame->run->trace->kinds.items[frame_span(frame, i)->kind];
}

struct shape frame_shape(const struct frame *frame, uint32_t i);
/* The key of that shape. */
uint64_t frame_key(const struct frame *frame, uint32_t i, unsigned parts);

static inline uint64_t frame_identity(const struct frame *frame)
{
    return (uint64_t)frame->lane << 32 | frame->number;
}

/* The same for a frame of this side, device and number in its trace, however it was lined up. */
static inline uint64_t frame_origin(const struct frame *frame)
{
    return hash_number((uint64_t)frame->lane * SIDES + frame->side, frame->source->number);
}

/* What a span is known by under --match index. */
static inline uint64_t frame_index_key(const struct frame *frame, uint32_t i)
{
    return hash_number(frame->lane + frame_key(frame, i, 0), frame_span(frame, i)->index);
}

static inline void frame_sample(struct samples *samples, const struct frame *frame, double ns)
{
    samples->frame[samples->len] = frame->number;
    samples_add(samples, frame->run->number, ns);
}

/* ---- labels.c ---- */

/* Some labels hold an address or a frame's number, and so identify nothing as they stand. The
 * runs' shapes get those labels without their numbers. */
void frames_drop_counters(struct frames *frames);

/* ---- model.c ---- */

enum frame_model frames_infer_model(const struct frames *frames, enum loops_merged merged);

/* ---- trim.c ---- */

/* Shifts the numbers of a run that begins at another point, if draw and group counts show that. */
void frames_line_up(struct frames *frames);
/* Marks warm-up frames and odd last ones. */
void frames_omit_warmup(struct frames *frames, enum frame_model model);
struct warmup_cost frames_weigh_warmup(const struct frames *frames);
/* Means over different stretches of a workload differ whatever the driver does, so this marks the
 * frames that not all runs have. */
struct unshared frames_omit_unshared(struct frames *frames, bool in_turns);
/* Other runs get the shift of their side's ordinary runs, and keep the frames that any of those
 * keeps. Beyond the stretch that those share, a variant keeps all and an untimed run none. */
void frames_follow(struct frames *frames, bool untimed);

/* ---- whole_frames.c ---- */

/* Collects each side's GPU time and frame time. */
void frames_collect(const struct frames *frames, struct frame_samples samples[SIDES]);
/* The stamps around passes disturb the program, so bare runs are the better measure of the whole.
 * Returns whether there are enough of them, and then their times replace those in samples. */
bool frames_collect_bare(const struct frames *bare, struct frame_samples samples[SIDES]);
void frame_samples_finish(struct frame_samples *samples);

#endif
