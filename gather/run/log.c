#include "gather/run/log.h"

#include <stdint.h>
#include <string.h>

#include "common/array.h"
#include "common/vocabulary.h"

enum { LONGEST_QUOTE = 200 };

#define NO_DISPLAY "it needs a display; set DISPLAY, or start utc-gather under xvfb-run"
#define DEVICE_LOST "the GPU device was lost"
#define DAMAGED "the capture is damaged"
/* gfxrecon-replay then plays what there is, and exits with 0. */
#define CUT_SHORT "Incomplete block at end of file"

#define CLASH                                                                                      \
    "libraries do not match; put the driver's own first with --env ALIAS:LD_LIBRARY_PATH=DIR"

/* Causes come before their symptoms. */
static const struct {
    const char *text, *hint;
} hints[] = {
    {"DEVICE_LOST", DEVICE_LOST},
    {"device lost", DEVICE_LOST},
    {"undefined symbol", CLASH},
    {"not found (required by", CLASH},
    {"ERROR_INCOMPATIBLE_DRIVER", "no Vulkan driver loaded; check --icd"},
    {"ERROR_OUT_OF_DEVICE_MEMORY", "the GPU ran out of memory"},
    {"ERROR_LAYER_NOT_PRESENT", "a layer that was asked for is missing"},
    {"ERROR_EXTENSION_NOT_PRESENT", "the driver lacks an extension that it needs"},
    {"ERROR_FEATURE_NOT_PRESENT", "the driver lacks a feature that it needs"},
    {"error while loading shared libraries", "a library is missing; check LD_LIBRARY_PATH"},
    {"wrong ELF class", "it is built for another word size than a layer or driver"},
    {"requires a valid value", NO_DISPLAY},
    {"open display", NO_DISPLAY},
    {"connect to X", NO_DISPLAY},
    {"window creation failed", NO_DISPLAY},
    {"File header", DAMAGED},
    {"read file header", DAMAGED},
    {CUT_SHORT, DAMAGED},
    {"VK_ERROR_", NULL},
};

static bool complains(const char *line)
{
    static const char *const words[] = {"error", "fatal", "fail", "cannot", "assert", "invalid"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasestr(line, words[i]))
            return true;
    }
    return false;
}

static void replace(char **field, const char *text, size_t length)
{
    free(*field);
    *field = xstrndup(text, length);
}

/* Using "DEVICE" with driver: "PATH" */
static void log_take_driver(struct log *log, const char *line)
{
    static const char opening[] = "Using \"", middle[] = "\" with driver: \"";
    const char *device = strstr(line, opening), *path = device ? strstr(device, middle) : NULL;
    const char *end = strrchr(line, '"');
    if (!path || path < device + strlen(opening) || end < path + strlen(middle))
        return;
    device += strlen(opening);
    replace(&log->device, device, (size_t)(path - device));
    path += strlen(middle);
    replace(&log->driver, path, (size_t)(end - path));
}

/* Keeps the most telling line, of which best is the rank: a hint's, then complaints, then any. */
static void log_weigh(struct log *log, const char *line, size_t *best)
{
    size_t rank = 0;
    while (rank < COUNT_OF(hints) && !strstr(line, hints[rank].text))
        rank++;
    rank += rank == COUNT_OF(hints) && !complains(line);
    if (!*line || rank > *best)
        return;
    *best = rank;
    log->hint = rank < COUNT_OF(hints) ? hints[rank].hint : NULL;
    replace(&log->last_words, line, LONGEST_QUOTE);
}

void log_read(struct log *log, const char *path, bool explain)
{
    *log = (struct log){0};
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    char *line = NULL;
    size_t capacity = 0;
    size_t best = SIZE_MAX;
    while (getline(&line, &capacity, file) > 0) {
        line[strcspn(line, "\r\n")] = '\0';
        if (strstr(line, "DRIVER: ")) {
            log_take_driver(log, line);
            continue;
        }
        if (strstr(line, UTC_LAYER_NAME ": cannot write"))
            replace(&log->write_error, line, strlen(line));
        log->capture_is_cut |= strstr(line, CUT_SHORT) != NULL;
        if (explain)
            log_weigh(log, line + strspn(line, " \t"), &best);
    }
    free(line);
    fclose(file);
}

void log_finish(struct log *log)
{
    free(log->last_words);
    free(log->write_error);
    free(log->device);
    free(log->driver);
}
