#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/apps/framework/newer.h"
#include "tests/apps/scene.h"

static struct scene *scenes;
static char **arguments;
static int argument_count;

void scene_register(struct scene *scene)
{
    struct scene **place = &scenes;
    while (*place && strcmp((*place)->name, scene->name) < 0)
        place = &(*place)->next;
    scene->next = *place;
    *place = scene;
}

struct target scene_start(enum pass_style style)
{
    gpu_create((struct gpu_needs){.api = style == PASS_CLASSIC ? 0 : VK_API_VERSION_1_3});
    return target_create((struct shape){.style = style});
}

struct shader_calls scene_start_shader_objects(void)
{
    MODERN_GPU(.extensions = {"VK_EXT_shader_object"},
               .chain = &(struct features){TYPE_SHADER_OBJECT_FEATURES, NULL, {true}});
    return (struct shader_calls){(void *)gpu_proc("vkCreateShadersEXT"),
                                 (void *)gpu_proc("vkCmdBindShadersEXT"),
                                 (void *)gpu_proc("vkDestroyShaderEXT")};
}

void *sealed(const void *data, size_t size)
{
    size_t page = (size_t)getpagesize();
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        quit(1, "out of memory");
    void *copy = memcpy(pages + page - size, data, size);
    if (mprotect(pages, page, PROT_READ) || mprotect(pages + page, page, PROT_NONE))
        quit(1, "cannot make a read-only page");
    return copy;
}

void scene_hold(void)
{
    puts("holding");
    fflush(stdout);
    while (getchar() != EOF)
        continue;
}

void scene_await_row(const char *text)
{
    const char *path = getenv("UTC_TRACEFILE");
    for (char tail[1024] = ""; path && !strstr(tail, text); usleep(1000)) {
        FILE *file = fopen(path, "r");
        if (!file)
            continue;
        fseek(file, 1 - (long)sizeof tail, SEEK_END);
        tail[fread(tail, 1, sizeof tail - 1, file)] = '\0';
        fclose(file);
    }
}

uint64_t clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void report(const char *name, uint64_t value)
{
    printf("%s %llu\n", name, (unsigned long long)value);
}

bool has_argument(const char *word)
{
    for (int i = 0; i < argument_count; i++) {
        if (!strcmp(arguments[i], word))
            return true;
    }
    return false;
}

const char *word_argument(int index)
{
    return index < argument_count ? arguments[index] : NULL;
}

uint32_t number_argument(int index, uint32_t fallback)
{
    if (index >= argument_count)
        return fallback;
    char *rest;
    unsigned long long number = strtoull(arguments[index], &rest, 10);
    if (*rest || rest == arguments[index] || number > UINT32_MAX)
        quit(2, "'%s' is not a count", arguments[index]);
    return (uint32_t)number;
}

int main(int argc, char **argv)
{
    for (const struct scene *scene = scenes; scene && argc > 1; scene = scene->next) {
        if (strcmp(scene->name, argv[1]) != 0)
            continue;
        arguments = argv + 2;
        argument_count = argc - 2;
        scene->play();
        if (gpu)
            gpu_destroy();
        return 0;
    }
    fputs("Usage: utc-scenes SCENE [ARGUMENTS]\n\n", stderr);
    for (const struct scene *scene = scenes; scene; scene = scene->next)
        fprintf(stderr, "  %-20s %s\n", scene->name, scene->summary);
    return 2;
}
