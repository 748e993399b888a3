#include "gather/host/display.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>

#include "gather/base/clock.h"
#include "gather/host/environment.h"
#include "gather/host/interrupt.h"

enum { START_SECONDS = 20, COOKIE_BYTES = 16 };

/* An Xauthority file with one random cookie, for any address and any display number. */
static bool write_key(int file)
{
    static const char head[] = "\xff\xff\0\0\0\0\0\x12MIT-MAGIC-COOKIE-1\0\x10";
    char entry[sizeof(head) - 1 + COOKIE_BYTES];
    memcpy(entry, head, sizeof(head) - 1);
    return getrandom(entry + sizeof(head) - 1, COOKIE_BYTES, 0) == COOKIE_BYTES &&
           write(file, entry, sizeof(entry)) == sizeof(entry);
}

/* The server prints its number, alone on a line, once it is ready. Returns -1 until then. */
static long read_number(int output)
{
    char text[4096] = "\n";
    if (pread(output, text + 1, sizeof(text) - 2, 0) < 0)
        return -1;
    for (const char *line = text; (line = strchr(line, '\n')); line++) {
        size_t digits = strspn(line + 1, "0123456789");
        if (digits && line[1 + digits] == '\n')
            return strtol(line + 1, NULL, 10);
    }
    return -1;
}

static void display_start(struct display *display)
{
    display->tried = true;
    display->key = memfd_create("key", MFD_CLOEXEC);
    if (!write_key(display->key))
        return;
    display->key_path = xasprintf("/proc/%d/fd/%d", getpid(), display->key);
    struct strings command = {0}, environment = {0};
    strings_split(&command, "Xvfb -displayfd 1 -noreset -nolisten tcp -screen 0 3840x2160x24 -auth",
                  ' ');
    strings_add(&command, display->key_path);
    environment_inherit(&environment, false);

    int output = memfd_create("display", MFD_CLOEXEC);
    struct process *server = &display->server;
    process_start(server, &(struct launch){&command, &environment, ".", output});
    double deadline = clock_seconds() + START_SECONDS;
    long number;
    while ((number = read_number(output)) < 0 && !server->exited && !server->gone &&
           !interrupt_pending() && clock_seconds() < deadline)
        process_update(server, 5);
    if (number >= 0)
        display->name = xasprintf(":%ld", number);
    close(output);
    strings_finish(&environment);
    strings_finish(&command);
}

static void read_line(char *path, char *line, int size)
{
    FILE *file = fopen(path, "re");
    if (!file || !fgets(line, size, file))
        *line = '\0';
    if (file)
        fclose(file);
    free(path);
}

/* As under xvfb-run. An X server keeps its process id in its lock file. */
static bool is_xvfb(const char *name)
{
    char line[32];
    if (*name != ':')
        return false;
    read_line(xasprintf("/tmp/.X%ld-lock", strtol(name + 1, NULL, 10)), line, sizeof(line));
    read_line(xasprintf("/proc/%ld/comm", strtol(line, NULL, 10)), line, sizeof(line));
    return strcmp(line, "Xvfb\n") == 0;
}

void display_offer(struct display *display, struct strings *environment, bool needs_window)
{
    const char *name = environment_get(environment, "DISPLAY");
    bool is_virtual = name && is_xvfb(name);
    if (needs_window && !name && !environment_get(environment, "WAYLAND_DISPLAY")) {
        if (!display->tried)
            display_start(display);
        is_virtual = display->name != NULL;
        if (is_virtual) {
            environment_set(environment, "DISPLAY", display->name);
            environment_set(environment, "XAUTHORITY", display->key_path);
        }
    }
    /* Xvfb has no DRI3, so Mesa's hardware drivers can present to it only by copying. */
    if (is_virtual && !environment_has(environment, "MESA_VK_WSI_DEBUG"))
        environment_set(environment, "MESA_VK_WSI_DEBUG", "sw");
}

void display_finish(struct display *display)
{
    if (display->name) {
        /* Asked to end, it removes its socket. */
        process_end(&display->server);
        while (!display->server.gone)
            process_update(&display->server, 100);
    }
    process_finish(&display->server);
    if (display->tried)
        close(display->key);
    free(display->name);
    free(display->key_path);
}
