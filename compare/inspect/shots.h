/* The verdict on outputs. A shot is one output, such as an attachment after a pass or a buffer at
 * the end of a frame, as each inspecting run left it. docs/explain.md has the rules. */
#ifndef UTC_SHOTS_H
#define UTC_SHOTS_H

#include "compare/inspect/inspected_alias.h"
#include "compare/match/match.h"
#include "compare/picture/difference.h"

/* Where they are taken together, the later one counts. */
enum picture_verdict {
    PICTURE_NOT_CAPTURED,
    PICTURE_IDENTICAL,
    PICTURE_CLOSE,
    PICTURE_UNSTABLE,
    PICTURE_DIFFERENT,
    PICTURE_VERDICTS
};

const char *picture_verdict_name(enum picture_verdict verdict);

struct judgement {
    enum picture_verdict verdict;
    const char *reason; /* why it is not captured, or is different with nothing to measure */
    bool harmless;      /* it is not captured, and yet hides nothing */
    bool unequal;       /* each side is stable, and they are not the same */
    bool only_b_varies; /* it is unstable, as from a race, while A's runs agree */
    /* If it is unstable, between one side's runs. Its count is 0 if nothing was measured. */
    struct output_difference difference;
};

struct judgement judgement_not_captured(const char *reason, bool harmless);
/* Whether B is at fault: it is different, or it varies where A does not. */
bool judgement_fails(const struct judgement *judgement);
/* Whether it could hide such a fault. */
bool judgement_is_open(const struct judgement *judgement);
/* The percentage of pixels or elements that are not exactly equal, or NAN. */
double judgement_percent(const struct judgement *judgement);

/* What holds of one frame, over all its shots. */
struct shot_frame {
    bool reshaped;      /* the sides do different work in it */
    bool packed_buffer; /* some buffer holds scratch beside other things */
    bool unseen_buffer; /* some write to a buffer was not seen */
    bool b_wavers;      /* B's own runs do different work in it */
    bool reached[SIDES];
    bool judged, spoilt; /* some result has a verdict; some result is wrong, or may be */
};

struct shot {
    const struct inspected_alias *const *aliases;
    const struct inspected_output *runs[SIDES][INSPECTION_RUNS]; /* NULL where a run has none */
    const struct inspected_output *sides[SIDES];                 /* of the first run that has it */
    const struct inspected_output *output;                       /* B's, or else A's */
    struct shot_frame *frame;
    uint32_t pass, event; /* its writer's places in the matching's lists, or MAP_NONE */
    uint64_t series;      /* the same for that output in any frame */
    uint32_t order;       /* in which its run wrote it */
    bool is_result;       /* the frame leaves it behind, and it was paired as a resource */
    bool only_cleared;    /* on A's side, nothing was drawn or computed into it */
    bool opaque;
    enum {
        PAIRED_SURELY,
        PAIRED_ON_THE_WAY, /* it may differ only because the sides divide the work differently */
        PAIRED_BY_GUESS,
        PAIRED_ELSEWHERE, /* a result that B may have left in the wrong resource */
    } pairing;
    struct judgement judgement;
};

void shot_put(struct shot *shot, enum side side, uint32_t run,
              const struct inspected_output *output);
/* Whether it is a write that only one side makes. */
bool shot_is_one_sided(const struct shot *shot);
bool shot_is_presented(const struct shot *shot);
/* No work wrote it, so it is judged only as part of a result. */
bool shot_only_serves_results(const struct shot *shot);
/* "attachment 1, layer 2" or "buffer weights". */
NEVER_NULL const char *shot_name(const struct shot *shot);
/* The stored file of a hash, which may be NULL; or NULL if there is none. */
const char *shot_file(const struct shot *shot, const char *hash);
/* Equal for shots that shot_judge must judge alike. */
uint64_t shot_contents(const struct shot *shot);

/* All of a workload's. */
struct shots {
    struct shot *items;
    size_t len, capacity;
    ARRAY(struct shot_frame *) frames;
    bool sees_all; /* both sides were inspected for every kind of output */
};

/* Some of them. */
struct shot_list {
    const struct shot **items;
    size_t len, capacity;
};

/* The one with the worst verdict, or NULL if there are none. */
const struct shot *shot_list_lead(const struct shot_list *list);
/* That of each series, the worst first. The caller finishes it. */
struct shot_list shot_list_leads(const struct shot_list *list);

/* ---- shots_pair.c ---- */

/* The matching's untimed runs are the aliases' traces. One alias may be NULL. */
void shots_init(struct shots *shots, const struct inspected_alias *const aliases[SIDES],
                const struct matching *matching, const struct frame_window *window);
void shots_finish(struct shots *shots);

/* ---- shots_results.c ---- */

/* Adds a shot for each result, and marks the writes that only lead to one. */
void shots_add_results(struct shots *shots);

/* ---- shots_judge.c ---- */

/* Both sides were inspected. Reads the files that it must. Returns NULL, or a warning for the
 * caller to free. Safe on several threads. */
char *shot_judge(struct shot *shot);
/* Once each is judged, takes back the faults that other shots explain. */
void shots_conclude(struct shots *shots);

#endif
