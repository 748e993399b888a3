#include "gather/plan/replayer.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gather/base/path.h"

#define GFXRECON "gfxrecon-replay"
#define OMIT_CACHE "--omit-pipeline-cache-data"
#define FRAME_BOUNDARY "--offscreen-swapchain-frame-boundary"

static const struct replayer {
    const char *pattern, *program, *launcher;
} replayers[] = {
    {"*.gfxr", GFXRECON, GFXRECON " --remove-unsupported"},
    {"*.rdc", "renderdoccmd", "renderdoccmd replay --loops 12"},
    {"*.trace", "apitrace", "apitrace replay --benchmark"},
};

static const struct replayer *replayer_for(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(replayers); i++) {
        if (fnmatch(replayers[i].pattern, path, FNM_CASEFOLD) == 0)
            return &replayers[i];
    }
    return NULL;
}

/* The command's length if no word names it. */
static size_t find_program(const struct strings *command, const char *program)
{
    size_t place = 0;
    while (place < command->len && strcmp(basename(command->items[place]), program) != 0)
        place++;
    return place;
}

const char *replayer_launcher(const char *path)
{
    const struct replayer *replayer = replayer_for(path);
    return replayer ? replayer->launcher : NULL;
}

bool replayer_plays(const struct strings *command, const char *path)
{
    const struct replayer *replayer = replayer_for(path);
    return replayer && find_program(command, replayer->program) < command->len;
}

/* A program that has a flag holds its name. Looking costs less than running it for its help. */
static bool file_holds(const char *path, const char *text)
{
    struct stat info;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    size_t size = fstat(file, &info) == 0 ? (size_t)info.st_size : 0;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (bytes == MAP_FAILED)
        return false;
    bool holds = memmem(bytes, size, text, strlen(text)) != NULL;
    munmap(bytes, size);
    return holds;
}

/* Thousands of captures share one replayer, so the last answer is kept. */
static bool has_offscreen_mode(const char *program)
{
    static char last[PATH_MAX];
    static bool answer;
    if (strcmp(last, program) != 0) {
        snprintf(last, sizeof(last), "%s", program);
        answer = file_holds(program, FRAME_BOUNDARY);
    }
    return answer;
}

static void insert(struct strings *command, size_t place, const char *word)
{
    char *copy = *array_push(command, xstrdup(word));
    memmove(command->items + place + 1, command->items + place,
            (command->len - place - 1) * sizeof(copy));
    command->items[place] = copy;
}

void replayer_add_flags(struct strings *command, const char *folder, const char *search,
                        bool has_layer)
{
    size_t place = find_program(command, GFXRECON);
    if (place == command->len)
        return;
    char *program = path_find_program(command->items[place++], folder, search);
    /* With the capture's own pipeline cache, every alias would run the binaries that were compiled
     * when the capture was made. */
    if (!strings_has(command, OMIT_CACHE) && !strings_has(command, "--opcd"))
        insert(command, place++, OMIT_CACHE);
    if (has_layer && program && !strings_has(command, "--swapchain") &&
        !strings_has(command, "--wsi") && has_offscreen_mode(program)) {
        insert(command, place++, "--swapchain");
        insert(command, place++, "offscreen");
        insert(command, place, FRAME_BOUNDARY);
    }
    free(program);
}

bool replayer_needs_display(const struct strings *command)
{
    for (size_t i = 0; i < COUNT_OF(replayers); i++) {
        if (find_program(command, replayers[i].program) < command->len)
            return !strings_has(command, "offscreen") && !strings_has(command, "headless");
    }
    return false;
}
