#include "gather/run/seat.h"

#include <errno.h>
#include <math.h>

bool seat_init(struct seat *seat, const char *folder)
{
    *seat = (struct seat){.path = xasprintf("%s/.turns", folder)};
    seat->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (seat->listener < 0 || !turn_socket_attach(seat->listener, seat->path, bind) ||
        listen(seat->listener, SOMAXCONN) != 0)
        seat->error = errno;
    return !seat->error;
}

/* The keepers of later runs hold copies of the socket, so closing ours would not be noticed. */
static void hang_up(int socket)
{
    shutdown(socket, SHUT_RDWR);
    close(socket);
}

static void seat_drop_clients(struct seat *seat)
{
    array_each (client, &seat->clients)
        hang_up(client->socket);
    array_finish(&seat->clients);
}

void seat_finish(struct seat *seat)
{
    seat_drop_clients(seat);
    if (seat->path)
        hang_up(seat->listener);
    free(seat->path);
    array_finish(&seat->pauses);
}

void seat_watch(const struct seat *seat, struct pollfds *watched)
{
    if (seat->path && !seat->error)
        array_add(watched, (struct pollfd){seat->listener, POLLIN, 0});
    array_each (client, &seat->clients)
        array_add(watched, (struct pollfd){client->socket, POLLIN, 0});
}

/* Returns false once the process has gone. */
static bool seat_hear(struct seat *seat, struct seat_client *client)
{
    struct turn_request request;
    ssize_t length = recv(client->socket, &request, sizeof(request), MSG_DONTWAIT);
    if (length != sizeof(request))
        return length < 0 && (errno == EAGAIN || errno == EINTR);
    client->waiting = true;
    seat->overlaps += request.work_unfinished != 0;
    return true;
}

void seat_update(struct seat *seat)
{
    for (int socket;
         seat->path && (socket = accept4(seat->listener, NULL, NULL, SOCK_CLOEXEC)) >= 0;) {
        seat->reached = true;
        array_add(&seat->clients, (struct seat_client){.socket = socket});
    }
    size_t kept = 0;
    array_each (client, &seat->clients) {
        if (!seat->released && seat_hear(seat, client))
            seat->clients.items[kept++] = *client;
        else
            hang_up(client->socket);
    }
    seat->clients.len = kept;
}

bool seat_is_asking(const struct seat *seat)
{
    array_each (client, &seat->clients) {
        if (client->waiting)
            return true;
    }
    return false;
}

static void seat_unpark(struct seat *seat, double now)
{
    if (!seat->parked)
        return;
    struct seat_pause *pause = array_last(&seat->pauses);
    pause->to = now;
    seat->parked_seconds += now - pause->from;
    seat->parked = false;
}

void seat_begin_turn(struct seat *seat, double now)
{
    seat_unpark(seat, now);
    seat->turns++;
}

void seat_grant(struct seat *seat, struct turn_grant grant)
{
    array_each (client, &seat->clients) {
        if (!client->waiting || client->turn == seat->turns)
            continue;
        client->waiting = false;
        client->turn = seat->turns;
        send(client->socket, &grant, sizeof(grant), MSG_NOSIGNAL | MSG_DONTWAIT);
    }
}

size_t seat_count_granted(const struct seat *seat, bool given_up)
{
    size_t count = 0;
    array_each (client, &seat->clients)
        count += client->turn == seat->turns && client->waiting == given_up;
    return count;
}

void seat_park(struct seat *seat, double now)
{
    array_add(&seat->pauses, (struct seat_pause){now, INFINITY});
    seat->parked = true;
}

void seat_release(struct seat *seat, double now)
{
    seat_unpark(seat, now);
    seat_drop_clients(seat);
    seat->released = true;
}

double seat_parked_before(const struct seat *seat, double time)
{
    double seconds = 0;
    array_each (pause, &seat->pauses)
        seconds += fmax(fmin(pause->to, time) - pause->from, 0);
    return seconds;
}
