/*
 * A small library of its own, which utc-gather holds as data and names in LD_AUDIT. The dynamic
 * linker asks it about each file that it is about to load, by whatever path, and it answers with
 * the mirror's copy where there is one. See mirror.h. It needs no privilege, and does nothing once
 * a file is loaded.
 */
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gather/host/mirror.h"

/* The program may later change or overwrite its environment. */
static char root[PATH_MAX];

static bool is_in_mirror(const char *path)
{
    return strncmp(path, root, strlen(root)) == 0 && path[strlen(root)] == '/';
}

/* NULL if the mirror has only a link to that file. The linker holds a lock while it asks. */
static char *find_copy(const char *path)
{
    static char real[PATH_MAX], mirrored[2 * PATH_MAX], copy[PATH_MAX];
    if (realpath(path, real))
        path = real;
    if (!*root || *path != '/' || is_in_mirror(path))
        return NULL;
    snprintf(mirrored, sizeof(mirrored), "%s%s", root, path);
    return realpath(mirrored, copy) && is_in_mirror(copy) ? copy : NULL;
}

/* This runs before anything of the program's, so a script may start it by any path. */
__attribute__((constructor)) static void become_copy(int count, char **words, char **environment)
{
    (void)count;
    const char *given = getenv(MIRROR_VARIABLE);
    snprintf(root, sizeof(root), "%s", given ? given : "");
    const char *copy = find_copy("/proc/self/exe");
    if (copy)
        execve(copy, words, environment);
}

unsigned la_version(unsigned version)
{
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the dynamic linker's signature */
char *la_objsearch(const char *name, uintptr_t *cookie, unsigned flag)
{
    (void)cookie;
    (void)flag;
    char *copy = strchr(name, '/') ? find_copy(name) : NULL;
    return copy ? copy : (char *)name;
}
