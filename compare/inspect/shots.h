/* The verdict on pictures. docs/explain.md has the rules. */
#ifndef UTC_SHOTS_H
#define UTC_SHOTS_H

#include "compare/inspect/inspected_alias.h"
#include "compare/match/event.h"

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
    const char *reason;       /* why it is not captured */
    double differing_percent; /* if it is unstable, between one side's runs; NAN if not known */
    bool located;             /* x and y are the middle of the part that differs most */
    uint32_t x, y;
    /* That A's runs agree and B's do not may be a fault of B's, such as a race. */
    enum { UNSTABLE_ELSEWHERE, UNSTABLE_ONLY_IN_B, UNSTABLE_ITSELF } unstable;
};

/* One layer of one attachment after one execution, or one presented image, in each inspecting run.
 */
struct shot {
    struct inspected_picture pictures[SIDES][INSPECTION_RUNS]; /* zeroed where a run has none */
    uint64_t series; /* the same for that attachment in any frame */
    uint64_t frame;
    uint32_t order; /* among the work of its frame */
    bool undefined; /* nothing was loaded into it, or drawn */
    struct judgement judgement;
};

/* The first of a side's runs that has the picture's file, or NULL. */
const struct inspected_picture *shot_picture(const struct shot *shot, enum side side);
/* Any run's description of it, with or without a file. */
const struct inspected_picture *shot_any_picture(const struct shot *shot);
/* Equal for shots that shot_judge must judge alike. */
uint64_t shot_contents(const struct shot *shot);
/* Reads the pictures that it must. Returns NULL, or a warning for the caller to free. Safe on
 * several threads. */
char *shot_judge(struct shot *shot, const struct inspected_alias *const aliases[SIDES]);

/* The pictures of one pass, or those that a workload presented. */
struct shots {
    struct shot *items;
    size_t len, capacity;
    const struct shot *lead; /* the one that decides; NULL if there are none */
};

/* Once each is judged, takes back those "different" that are in doubt, and finds the lead. guessed
 * says that the sides may not be the same work. */
void shots_conclude(struct shots *shots, bool guessed);
enum picture_verdict shots_verdict(const struct shots *shots);
typedef ARRAY(const struct shot *) shot_list;

/* The caller finishes both. The first has them all, and the second the one that says most of each
 * attachment's layer, the most telling first. */
shot_list shots_list(const struct shots *shots);
shot_list shots_leads(const struct shots *shots);
/* The sides' files differ, but the inspection is too incomplete to judge them. */
bool shot_is_in_doubt(const struct shot *shot);
/* Whether the first says more than the second, which may be NULL. */
bool shot_leads(const struct shot *shot, const struct shot *other);

#endif
