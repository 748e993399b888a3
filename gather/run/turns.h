/* Runs that are alive together, of which one at a time has the GPU. docs/turns.md has the rules.
 * A single run is the simplest case: it has one turn, from its start to its end. */
#ifndef UTC_GATHER_TURNS_H
#define UTC_GATHER_TURNS_H

#include "gather/run/run.h"

struct turns {
    struct run_context *context;
    const struct step *steps;
    struct run *runs; /* one for each step; each is started when its first turn comes */
    size_t count, started;
    bool side_by_side; /* some of them started so */

    /* In a round, every run in its turn advances to the same frame. */
    uint64_t goal, stride;
    double quickest_step; /* of this round, in seconds */

    /* The present turn. Its times are by clock_seconds. */
    struct run *holder; /* or NULL */
    struct turn_grant grant;
    double began;
    double first_done; /* when the first of its processes gave it up; 0 until then */
    double cpu_read;   /* when cpu_ns was; 0 until then */
    uint64_t cpu_ns;
};

void turns_init(struct turns *turns, struct run_context *context, const struct step *steps,
                size_t count);
/* Polls the runs and passes the turn on. Returns false once all are over; then conclude those that
 * were started, which after an interrupt may not be all. Between polls, call runs_wait. */
bool turns_poll(struct turns *turns);
/* Before the conclusion: where no run asked for a turn, each ran whole and by itself. Marks them
 * so, unless the user insists on turns. */
void turns_mark_if_unused(struct turns *turns);
/* Of concluded runs: NULL, or why their workload should take no turns, for the caller to free. It
 * is always NULL with --turns, and after the first timed loop. */
char *turns_find_obstacle(const struct turns *turns);
void turns_finish(struct turns *turns);

#endif
