/* A run's end of the turns: the socket on which its processes ask for them, and the time for which
 * they were kept waiting. A zeroed seat belongs to a run that takes no turns. */
#ifndef UTC_GATHER_SEAT_H
#define UTC_GATHER_SEAT_H

#include <poll.h>

#include "common/array.h"
#include "common/turn_protocol.h"

/* One process of the run. */
struct seat_client {
    int socket;
    bool waiting;
    uint64_t turn; /* the last that it was granted */
};

/* By clock_seconds. */
struct seat_pause {
    double from, to;
};

struct seat {
    char *path;
    int listener;
    int error; /* errno, if the socket could not be made */
    ARRAY(struct seat_client) clients;
    bool reached;  /* some process has connected */
    bool released; /* its processes run freely from now on */
    bool parked;   /* it waits for a turn, and its last pause is still open */
    ARRAY(struct seat_pause) pauses;
    double parked_seconds; /* in the pauses that are over */
    uint64_t turns;
    /* Turns that were over before their work was, and of those the ones lost by standing still. */
    uint64_t overlaps, stalls;

    /* For turns.c. */
    uint64_t steps;     /* the frames, or submits, that it has been granted */
    bool stalled;       /* it lost its turn by standing still, and has not asked for another */
    const char *joined; /* an alias whose run was alive when this one started, or NULL */
};

struct pollfds {
    struct pollfd *items;
    size_t len, capacity;
};

/* Makes the socket in the folder. Returns false with errno set; finish the seat either way. */
bool seat_init(struct seat *seat, const char *folder);
void seat_finish(struct seat *seat);

/* Adds what to wait on for the next update. */
void seat_watch(const struct seat *seat, struct pollfds *watched);
/* Takes in new processes and their requests, and forgets those that have gone. */
void seat_update(struct seat *seat);
bool seat_is_asking(const struct seat *seat);

void seat_begin_turn(struct seat *seat, double now);
/* Answers the processes that wait and have not had this turn yet. */
void seat_grant(struct seat *seat, struct turn_grant grant);
/* How many processes were granted this turn and have given it up, or else still have it. */
size_t seat_count_granted(const struct seat *seat, bool given_up);
void seat_park(struct seat *seat, double now);
void seat_release(struct seat *seat, double now);

/* The seconds for which it was parked before that time. */
double seat_parked_before(const struct seat *seat, double time);

#endif
