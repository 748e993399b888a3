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

/* Whether B is at fault: it is different, or it varies where A does not. */
bool judgement_fails(const struct judgement *judgement);
/* Whether it could hide such a fault. */
bool judgement_is_open(const struct judgement *judgement);
/* The percentage of pixels or elements that are not exactly equal, or NAN. */
double judgement_percent(const struct judgement *judgement);

struct shot {
    const struct inspected_output *outputs[SIDES][INSPECTION_RUNS]; /* NULL where a run has none */
    uint32_t pass, event; /* its writer's places in the matching's lists, or MAP_NONE */
    uint64_t moment;      /* the same for the same frame of any run */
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

/* Whether it is a write that only one side makes. */
bool shot_is_one_sided(const struct shot *shot);
/* The side's first run that has it, or NULL. */
const struct inspected_output *shot_output(const struct shot *shot, enum side side);
/* B's, or else A's. */
const struct inspected_output *shot_any_output(const struct shot *shot);
/* "attachment 1, layer 2" or "buffer weights". The caller frees it. */
NEVER_NULL char *shot_name(const struct shot *shot);
/* Equal for shots that shot_judge must judge alike. */
uint64_t shot_contents(const struct shot *shot);
/* Whether the first says more than the second, which may be NULL. */
bool shot_leads(const struct shot *shot, const struct shot *other);

/* All of a workload's. */
struct shots {
    struct shot *items;
    size_t len, capacity;
    bool sees_all; /* both sides were inspected for every kind of output */
};

/* Some of them. */
struct shot_list {
    const struct shot **items;
    size_t len, capacity;
};

/* The one that decides, or NULL if there are none. */
const struct shot *shot_list_lead(const struct shot_list *list);
/* The one that says most of each series, the most telling first. The caller finishes it. */
struct shot_list shot_list_leads(const struct shot_list *list);

/* ---- shots_pair.c ---- */

/* The matching's untimed runs are the aliases' traces. One alias may be NULL. */
void shots_init(struct shots *shots, const struct inspected_alias *const aliases[SIDES],
                const struct matching *matching, const struct frame_window *window);

/* ---- shots_results.c ---- */

/* Adds a shot for each result, and marks the writes that only lead to one. */
void shots_add_results(struct shots *shots);

/* ---- shots_judge.c ---- */

/* The file of a hash, in the folder of whichever alias has it; or NULL. The caller frees it. */
char *stored_output_path(const struct inspected_alias *const aliases[SIDES], enum output_kind kind,
                         const char *hash);
/* Reads the files that it must. Returns NULL, or a warning for the caller to free. Safe on several
 * threads. */
char *shot_judge(struct shot *shot, const struct inspected_alias *const aliases[SIDES],
                 bool sees_all);
/* Once each is judged, takes back the faults that other shots explain. */
void shots_conclude(struct shots *shots);

#endif
