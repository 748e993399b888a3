/* One recurring piece of work in a workload, with its samples from every run of A and of B. */
#ifndef UTC_EVENT_H
#define UTC_EVENT_H

#include <stdint.h>

#include "compare/match/shape.h"

enum side { SIDE_A, SIDE_B, SIDES };

/* Durations in nanoseconds, run after run, each in frame order. */
struct samples {
    double *ns;
    /* Run r is ns[run_start[r]] up to ns[run_start[r + 1]], and may be empty. Every event of a
     * workload has the same runs; when they are paired, run r of A goes with run r of B. */
    uint32_t *run_start;
    uint32_t len, runs;
    /* Beside ns, the sample's frame, by a number that the same frame has in every run. NULL for
     * samples that are not of frames. It lies in the block of ns. */
    uint32_t *frame;
};

/* With room for this many, which are then added run after run. */
void samples_init(struct samples *samples, uint32_t runs, size_t most);
/* The same, with room for their frames. */
void samples_init_numbered(struct samples *samples, uint32_t runs, size_t most);

static inline void samples_add(struct samples *samples, uint32_t run, double ns)
{
    samples->ns[samples->len++] = ns;
    samples->run_start[run + 1] = samples->len;
}

/* After the last one. */
void samples_close(struct samples *samples);
void samples_empty_run(struct samples *samples, uint32_t run);
void samples_finish(struct samples *samples);

static inline uint32_t samples_run_len(const struct samples *samples, uint32_t run)
{
    return samples->runs ? samples->run_start[run + 1] - samples->run_start[run] : 0;
}

/* NAN if there are none. */
double samples_run_mean(const struct samples *samples, uint32_t run);
double samples_mean(const struct samples *samples);

struct event_side {
    bool present;
    uint32_t index; /* the number that `details` prints */
    struct params *params;
    struct shape shape; /* without the amount of work or the target, if those vary */
    struct samples samples;
};

/* An event that only one side has is unmatched. Owns its params and samples. */
struct event {
    const char *workload;
    const char *kind;        /* "render_pass" */
    const char *start_event; /* "start_render_pass" */
    uint32_t frame;          /* its frame in a replay; otherwise the first frame that has it */
    uint32_t context;
    uint64_t key;           /* of a pass: the same from one gather to the next */
    uint32_t outer;         /* the place in its list of the one that it lies within, or MAP_NONE */
    unsigned varying_parts; /* of its shape: those that differ between its executions */
    unsigned naming_parts;  /* those that its name needs, to tell it from other passes */
    bool outer_varies;      /* some execution lies within another one than that, or within none */
    bool of_event_kind;     /* a pass of a kind that is also reported as events */
    bool guessed;           /* that A's and B's are the same work */
    struct event_side sides[SIDES];
    /* Of a pass, beside matching.variants: its samples in those runs. They may be empty. */
    struct samples (*variants)[SIDES];
    uint32_t variant_count;
    /* A list is sorted by the frame that begins each one's scene, then by its place in a frame. */
    uint64_t scene;
    uint32_t position;
};

/* How the frames of a workload were understood. */
enum frame_model {
    FRAMES_REPEATED, /* one frame over and over: each is a sample */
    FRAMES_REPLAY,   /* frame i against frame i of the other runs: not merged */
    FRAMES_LIVE,     /* frames vary or change scene: like frames are merged */
};

const char *frame_model_name(enum frame_model model); /* "repeated", "replay", "live" */
void event_finish(struct event *event);

#endif
