#include "gather/run/log.h"

#include <stdint.h>
#include <string.h>

#include "common/outfile.h"
#include "common/text.h"
#include "common/vocabulary.h"
#include "gather/host/process.h"

enum { LONGEST_QUOTE = 200 };

#define NO_DISPLAY "it needs a display; set DISPLAY, or start utc-gather under xvfb-run -a"
/* renderdoccmd then replays once, without its loops, and exits with 0. */
#define NO_WINDOW "Couldn't open X Display"
#define DEVICE_LOST "the GPU device was lost"
#define DAMAGED "the capture is damaged"
/* gfxrecon-replay then plays what there is, and exits with 0. */
#define CUT_SHORT "Incomplete block at end of file"

#define REBIND                                                                                     \
    "the capture may be from another GPU; replay it with --launcher 'gfxrecon-replay "             \
    "--remove-unsupported -m rebind'"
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
    {"memory type index exceeds", REBIND},
    {"not compatible with the specified memory type", REBIND},
    {"Try replay with", REBIND},
    {"ERROR_OUT_OF_DEVICE_MEMORY", "the GPU ran out of memory"},
    {"ERROR_LAYER_NOT_PRESENT", "a layer that was asked for is missing"},
    {"ERROR_EXTENSION_NOT_PRESENT", "the driver lacks an extension that it needs"},
    {"ERROR_FEATURE_NOT_PRESENT", "the driver lacks a feature that it needs"},
    {"error while loading shared libraries", "a library is missing; check LD_LIBRARY_PATH"},
    {"wrong ELF class", "it is built for another word size than a layer or driver"},
    {"requires a valid value", NO_DISPLAY},
    {"open display", NO_DISPLAY},
    {NO_WINDOW, NO_DISPLAY},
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

/* Whether the line begins with the loader's tags, as in "INFO | LAYER:", and is not an error. */
static bool is_loader_note(const char *line)
{
    static const char *const tags[] = {"[Vulkan Loader] ", "WARNING | ", "INFO | ", "DEBUG | ",
                                       "PERF | "};
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        line += text_starts_with(line, tags[i]) ? strlen(tags[i]) : 0;
    return text_starts_with(line, "LAYER: ") || text_starts_with(line, "DRIVER: ") ||
           text_starts_with(line, "DRIVER | LAYER: ");
}

/* Insert instance layer "NAME" (PATH), from the driver's end of the chain upward. */
static void log_take_layer(struct log *log, const char *line)
{
    static const char opening[] = "Insert instance layer ";
    const char *start = strstr(line, opening);
    if (!start)
        return;
    start += strlen(opening);
    start += *start == '"';
    char *name = xstrndup(start, strcspn(start, "\" "));
    if (strings_has(&log->layers, name))
        strings_finish(&log->layers);
    array_add(&log->layers, name);
    memmove(log->layers.items + 1, log->layers.items, (log->layers.len - 1) * sizeof(name));
    log->layers.items[0] = name;
}

/* dash prints the signal's description alone, and bash "SCRIPT: line 1: PID DESCRIPTION COMMAND".
 */
static void log_take_crash(struct log *log, const char *line)
{
    const char *place = strstr(line, ": line "), *text = line;
    long pid = 0;
    if (place && (place = strchr(place + 1, ':'))) {
        char *end;
        pid = strtol(place + 1, &end, 10);
        text = end + strspn(end, " ");
    }
    for (const int *number = process_crash_signals; *number; number++) {
        const char *description = strsignal(*number);
        if (!text_starts_with(text, description))
            continue;
        const char *rest = text + strlen(description);
        if (pid > 0 || (text == line && (!*rest || strcmp(rest, " (core dumped)") == 0))) {
            log->crash = *number;
            log->crashed = (pid_t)pid;
        }
    }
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
        /* The workload may have left a line unfinished, so these are looked for anywhere in one. */
        if (strstr(line, "DRIVER: ") || strstr(line, "LAYER: ")) {
            log_take_driver(log, line);
            log_take_layer(log, line);
            log->wrong_word_size |= strstr(line, UTC_LAYER_NAME) && strstr(line, "wrong bit-type");
        }
        if (is_loader_note(line)) {
            log->has_loader_notes = true;
            continue;
        }
        log_take_crash(log, line);
        if (strstr(line, UTC_LAYER_NAME ": cannot write"))
            replace(&log->write_error, line, strlen(line));
        log->out_of_video_memory |= strstr(line, "OUT_OF_DEVICE_MEMORY") != NULL;
        log->capture_is_cut |= strstr(line, CUT_SHORT) != NULL;
        log->found_no_display |= strstr(line, NO_WINDOW) != NULL;
        if (explain || log->found_no_display)
            log_weigh(log, line + strspn(line, " \t"), &best);
    }
    free(line);
    fclose(file);
}

void log_drop_loader_notes(const char *path)
{
    FILE *file = fopen(path, "re");
    struct outfile copy;
    if (!file)
        return;
    if (outfile_open(&copy, path)) {
        char *line = NULL;
        size_t capacity = 0;
        bool dropped = false;
        for (ssize_t length; (length = getline(&line, &capacity, file)) > 0;) {
            /* Some notes end with an empty line. */
            dropped = is_loader_note(line) || (dropped && *line == '\n');
            if (!dropped)
                fwrite(line, 1, (size_t)length, copy.stream);
        }
        free(line);
        outfile_publish(&copy);
    }
    fclose(file);
}

void log_finish(struct log *log)
{
    strings_finish(&log->layers);
    free(log->last_words);
    free(log->write_error);
    free(log->device);
    free(log->driver);
}
