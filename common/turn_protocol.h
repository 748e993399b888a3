/*
 * How the layer asks utc-gather for turns on the GPU. Header only: the layer links libc alone.
 *
 * Each process connects to its run's SOCK_SEQPACKET socket. It sends a request, and submits nothing
 * until the grant comes. A connection that closes lets it run on freely, so it cannot stay parked
 * after gather has gone. The messages have the same layout in 32-bit and 64-bit programs.
 */
#ifndef UTC_TURN_PROTOCOL_H
#define UTC_TURN_PROTOCOL_H

#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

struct turn_request {
    uint32_t work_unfinished; /* 1 if the GPU still has work of the turn that is given up */
};

struct turn_grant {
    uint32_t steps;       /* how many frames the turn lasts */
    uint32_t by_submits;  /* 1 for a program without frames: each submit is a step */
    uint32_t gpu_wait_ms; /* the longest to wait for the turn's work to finish */
};

/*
 * Binds a socket to a path or connects it, whichever `attach` does. Returns false with errno set.
 * An address holds only 107 bytes, so a longer path is reached through its folder's descriptor.
 */
static inline bool turn_socket_attach(int socket, const char *path, __typeof__(connect) *attach)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const char *name = strrchr(path, '/');
    int folder = -1;
    if (name && strlen(path) >= sizeof address.sun_path) {
        char parent[PATH_MAX];
        snprintf(parent, sizeof parent, "%.*s", (int)(name - path), path);
        if ((folder = open(parent, O_PATH | O_CLOEXEC)) < 0)
            return false;
        snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d%.64s", folder, name);
    } else {
        snprintf(address.sun_path, sizeof address.sun_path, "%.107s", path);
    }
    bool attached = !attach(socket, (struct sockaddr *)&address, sizeof address);
    if (folder >= 0)
        close(folder);
    return attached;
}

#endif
