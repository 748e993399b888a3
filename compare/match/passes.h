/* From frames to the rows of the table, in steps that each renumber the patterns' groups: spans
 * that look alike, then each side's passes, then the passes of both sides.
 *
 * The frames of variants and of untimed runs go through the same steps, as patterns without weight.
 * They decide nothing, so a span of theirs joins a pass of the ordinary runs, or none. */
#ifndef UTC_PASSES_H
#define UTC_PASSES_H

#include <sys/queue.h>

#include "compare/match/frames.h"

/* Two kinds of work are not pooled where the sides' shares of one differ by this much. */
#define OTHER_MIX 0.1

/* ---- patterns.c ---- */

/* The frames of one side that hold the very same spans form a pattern, and are placed once for all.
 */
struct pattern {
    const struct frame *first;
    uint32_t *groups; /* for each span, the group that it belongs to so far, or MAP_NONE */
    uint32_t frames;  /* of the ordinary runs */
    uint32_t repeats; /* those that follow another of them */
    double lateness;  /* the same count, weighted toward the end of their runs */
};

/* In order of appearance, the sound ones first. A zeroed list is empty. */
struct patterns {
    struct pattern *items;
    size_t len, capacity;
    struct map places;
};

/* Sets each frame's pattern. The ordinary runs come first. */
void patterns_add(struct patterns *patterns, struct frames *frames);
/* The place of the frame's pattern among those with this tag. It is added if may_add says so. */
uint32_t patterns_find(struct patterns *patterns, const struct frame *frame, uint64_t tag,
                       bool may_add);
/* Group g becomes numbers[g]. */
void patterns_renumber(struct patterns *patterns, const uint32_t *numbers);
void patterns_finish(struct patterns *patterns);

/* ---- looks.c ---- */

/* A device, a kind, a queue, names, a form and shaders. How much work a span does is no part of it.
 */
struct look {
    struct shape shape; /* with the shaders that a run usually ends on */
    bool changes_shaders;
};

typedef ARRAY(struct look) look_list;

look_list looks_find(struct patterns *patterns, const struct frames *frames);

/* ---- slots.c ---- */

/* One pass of one side. */
struct slot {
    const struct frame *first; /* that has it; NULL if only damaged spans do */
    struct shape shape;        /* without the parts that vary, but with its usual shaders */
    unsigned varying_parts;
    uint64_t scene; /* plus 1 once it is in the list of its side, with link */
    TAILQ_ENTRY(slot) link;
};

typedef ARRAY(struct slot) slot_list;

/* A span that could be any of several gets none. */
slot_list slots_find(const look_list *looks, struct patterns *patterns, const struct frames *frames,
                     enum frame_model model);

/* ---- passes.c ---- */

/* These add a row to the list for each group. It has no sides yet, and its order is not final. The
 * first returns whether every pass of B has the index of its partner. */
bool passes_find(struct events *passes, struct patterns *patterns, const struct frames *frames,
                 enum frame_model model);
void passes_find_by_index(struct events *passes, struct patterns *patterns);

/* ---- sheet.c ---- */

/* One list of the table while it is made, with the patterns whose groups are its rows. */
struct sheet {
    struct matching *matching;
    struct events *rows;
    struct patterns patterns;
    ARRAY(const struct params *) merged; /* those that rows have so far */
    struct map merged_places;
};

static inline uint32_t sheet_row(const struct sheet *sheet, const struct frame *frame, uint32_t i)
{
    return frame->pattern == MAP_NONE ? MAP_NONE : sheet->patterns.items[frame->pattern].groups[i];
}

/* Gives the rows their sides, order, samples and nesting, from the ordinary runs. */
void sheet_fill(struct sheet *sheet, const struct frames *frames, const char *workload);
/* Gives each row its samples from these frames: the ordinary ones, or those of a further variant.
 * Returns how many timed spans have no row. */
size_t sheet_collect(struct sheet *sheet, const struct frames *frames);
/* A span of another run is that of a pass only if it also has all that never varies in the pass. */
void sheet_drop_strangers(struct sheet *sheet, unsigned parts);

/* ---- replay.c ---- */

/* A replay's events are its passes frame by frame. Each frame leaves its pattern of passes for one
 * of events. The untimed frames get that of a timed frame that is just the same, or none. */
void replay_split(struct sheet *events, const struct sheet *passes, struct frames *frames,
                  struct frames *untimed, bool by_index);

#endif
