#include "layer/experiment/alterations.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/experiment_vocabulary.h"
#include "layer/base/system.h"
#include "layer/base/vector.h"

struct alteration {
    uint64_t hash;
    struct spirv code; /* empty where draws are left out */
};

/* Each is sorted by hash. */
typedef VECTOR(struct alteration) alteration_list;
static alteration_list replaced, vertices, left_out;

static int compare_hashes(const void *a, const void *b)
{
    uint64_t x = ((const struct alteration *)a)->hash, y = ((const struct alteration *)b)->hash;
    return (x > y) - (x < y);
}

static const struct alteration *find(const alteration_list *list, uint64_t hash)
{
    return list->count ? bsearch(&(struct alteration){.hash = hash}, list->items, list->count,
                                 sizeof *list->items, compare_hashes)
                       : NULL;
}

/* These two return false with errno set. */
static bool add_code(alteration_list *list, int folder, const char *name, uint64_t hash)
{
    struct stat info;
    int file = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    size_t size = fstat(file, &info) == 0 ? (size_t)info.st_size : 0;
    void *words = malloc(size + 1);
    struct alteration alteration = {.hash = hash};
    errno = words ? ENOEXEC : ENOMEM;
    bool added = words && read(file, words, size) == (ssize_t)size &&
                 spirv_init(&alteration.code, words, size) && vector_push(list, alteration);
    if (!added)
        free(words);
    close(file);
    return added;
}

static bool add_file(int folder, const char *name)
{
    if (strspn(name, "0123456789abcdef") != UTC_HASH_DIGITS)
        return true;
    uint64_t hash = strtoull(name, NULL, 16);
    if (!strcmp(name + UTC_HASH_DIGITS, UTC_REPLACEMENT_SUFFIX))
        return add_code(&replaced, folder, name, hash);
    if (!strcmp(name + UTC_HASH_DIGITS, UTC_VERTICES_SUFFIX))
        return add_code(&vertices, folder, name, hash);
    return strcmp(name + UTC_HASH_DIGITS, UTC_NO_DRAWS_SUFFIX) != 0 ||
           vector_push(&left_out, ((struct alteration){.hash = hash}));
}

static void sort(alteration_list *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_hashes);
}

static void load_once(void)
{
    const char *path = secure_getenv(UTC_ENV_EXPERIMENT);
    if (!path || !*path)
        return;
    DIR *folder = opendir(path);
    bool whole = folder;
    const struct dirent *entry = NULL;
    while (whole && (entry = readdir(folder)))
        whole = add_file(dirfd(folder), entry->d_name);
    if (!whole) {
        system_notice("cannot read %.400s/%s: %s; no work is altered", path,
                      entry ? entry->d_name : "", strerror(errno));
        replaced.count = vertices.count = left_out.count = 0;
    }
    if (folder)
        closedir(folder);
    sort(&replaced);
    sort(&vertices);
    sort(&left_out);
}

bool alterations_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_once);
    return replaced.count || vertices.count || left_out.count;
}

const struct spirv *alterations_find_replacement(uint64_t module)
{
    const struct alteration *found = find(&replaced, module);
    return found ? &found->code : NULL;
}

const struct spirv *alterations_find_vertices(uint64_t shaders)
{
    const struct alteration *found = find(&vertices, shaders);
    return found ? &found->code : NULL;
}

bool alterations_leave_out(uint64_t shaders)
{
    return find(&left_out, shaders);
}

bool alterations_leave_out_any(void)
{
    return left_out.count;
}
