#include "layer/submit/turns.h"

#include <errno.h>

#include "common/turn_protocol.h"
#include "layer/base/system.h"
#include "layer/retire/outstanding.h"

/* Once work is known to wait for later submits, it still gets this long to finish. */
#define SHORTEST_GPU_WAIT MILLISECONDS(10)

static struct turns {
    pthread_mutex_t lock; /* for this group; never held while waiting for the GPU or for gather */
    pthread_cond_t resumed;
    bool parked;
    pthread_t parker; /* the thread that is handing over, while parked */
    bool released;    /* gather has gone, or has no other run to give turns to */
    struct turn turn;
    uint64_t frames, submits; /* of this turn */

    /* The parker's own. */
    int socket;
    struct turn_grant grant;
    uint64_t longest_wait;
    bool work_blocks; /* some work was waiting for a submit that the parking held back */
} turns = {.lock = PTHREAD_MUTEX_INITIALIZER, .resumed = PTHREAD_COND_INITIALIZER, .socket = -1};

static uint32_t count_label_frames(struct label_watch *watch, const struct submission *submission)
{
    uint32_t frames = 0;
    vector_each (execution, &submission->executions) {
        vector_each (mark, &execution->recording->marks)
            frames += label_watch_ends_frame(watch, mark);
    }
    return frames;
}

/* A child that submits asks for turns of its own. */
static void in_child(void)
{
    if (turns.socket >= 0)
        close(turns.socket);
    turns = (struct turns){
        .lock = PTHREAD_MUTEX_INITIALIZER, .resumed = PTHREAD_COND_INITIALIZER, .socket = -1};
    outstanding_init();
}

static void set_up(void)
{
    outstanding_init();
    pthread_atfork(NULL, NULL, in_child);
}

static bool connect_to_gather(void)
{
    turns.socket = system_avoid_standard_streams(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
    if (turns.socket >= 0 && turn_socket_attach(turns.socket, layer_config.turns, connect))
        return true;
    system_notice("cannot reach %s: %m; this process takes no turns", layer_config.turns);
    return false;
}

/* Returns false if there will be no more grants. */
static bool ask_for_turn(struct turn_request request)
{
    ssize_t length;
    while ((length = send(turns.socket, &request, sizeof request, MSG_NOSIGNAL)) < 0 &&
           errno == EINTR)
        continue;
    if (length < 0)
        return false;
    while ((length = recv(turns.socket, &turns.grant, sizeof turns.grant, 0)) < 0 && errno == EINTR)
        continue;
    return length == sizeof turns.grant;
}

static bool await_own_work(void)
{
    uint64_t start = system_now(), limit = MILLISECONDS(turns.grant.gpu_wait_ms);
    uint64_t enough = 2 * turns.longest_wait + SHORTEST_GPU_WAIT;
    if (!outstanding_wait(turns.work_blocks && enough < limit ? enough : limit))
        return false;
    uint64_t waited = system_now() - start;
    turns.longest_wait = waited > turns.longest_wait ? waited : turns.longest_wait;
    return true;
}

/* Slow work ends during the others' turns. Work that does not is blocked, and will be again. */
static bool hand_over(uint64_t *parked_ns)
{
    if (turns.socket < 0 && !connect_to_gather())
        return false;
    bool unfinished = !await_own_work();
    uint64_t start = system_now();
    bool granted = ask_for_turn((struct turn_request){unfinished});
    *parked_ns = system_now() - start;
    turns.work_blocks |= unfinished && !outstanding_wait(0);
    return granted;
}

/* The lock is held, and is let go meanwhile. */
static void park(void)
{
    turns.parked = true;
    turns.parker = pthread_self();
    pthread_mutex_unlock(&turns.lock);
    uint64_t parked_ns = 0;
    bool granted = hand_over(&parked_ns);
    pthread_mutex_lock(&turns.lock);
    turns.parked = false;
    turns.released = !granted;
    turns.turn.number++;
    turns.turn.parked_ns += parked_ns;
    turns.frames = turns.submits = 0;
    pthread_cond_broadcast(&turns.resumed);
}

static bool can_park(void)
{
    return !turns.parked && !turns.released;
}

/* Takes the lock once no other thread is parked. Returns the state for unlock_turns to restore. */
static int lock_turns(void)
{
    /* A thread that was cancelled while parked would leave the others waiting for ever. */
    int cancelling;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
    pthread_mutex_lock(&turns.lock);
    /* The parker itself gets here if a signal handler calls exit, and the clean-up submits. */
    while (turns.parked && !pthread_equal(turns.parker, pthread_self()))
        pthread_cond_wait(&turns.resumed, &turns.lock);
    turns.frames += frame_counters_take_ended();
    return cancelling;
}

static void unlock_turns(int cancelling)
{
    pthread_mutex_unlock(&turns.lock);
    pthread_setcancelstate(cancelling, NULL);
}

struct turn turns_enter(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up);
    int cancelling = lock_turns();
    if (can_park() && (turns.grant.by_submits ? turns.submits : turns.frames) >= turns.grant.steps)
        park();
    turns.submits++;
    outstanding_add();
    struct turn turn = turns.turn;
    unlock_turns(cancelling);
    return turn;
}

bool turns_begun(void)
{
    pthread_mutex_lock(&turns.lock);
    bool begun = turns.turn.number;
    pthread_mutex_unlock(&turns.lock);
    return begun;
}

void turns_end_early(void)
{
    int cancelling = lock_turns();
    if (can_park() && turns.submits)
        park();
    unlock_turns(cancelling);
}

void turns_leave(void)
{
    outstanding_remove(1);
}

void turns_count_label_frames(struct label_watch *watch, const struct submission *submission)
{
    if (layer_config.frame_rule != FRAME_AT_LABEL)
        return;
    uint32_t frames = count_label_frames(watch, submission);
    pthread_mutex_lock(&turns.lock);
    turns.frames += frames;
    pthread_mutex_unlock(&turns.lock);
}
