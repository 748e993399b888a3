/* For a copy of the layer: STARVE=N fails its Nth allocation, and STARVE_FROM=N all from there. */
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static bool starves(const char *name)
{
    static atomic_long calls;
    const char *one = getenv("STARVE"), *from = getenv("STARVE_FROM");
    long number = ++calls;
    if (!(one && number == strtol(one, NULL, 10)) && !(from && number >= strtol(from, NULL, 10)))
        return false;
    fprintf(stderr, "injected failure: %s\n", name);
    errno = ENOMEM;
    return true;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WRAP(type, name, parameters, arguments, failure)                                           \
    type __real_##name parameters, __wrap_##name parameters;                                       \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        return starves(#name) ? (failure) : __real_##name arguments;                               \
    }
// NOLINTEND(bugprone-macro-parentheses)

typedef void *pointer;

WRAP(pointer, malloc, (size_t size), (size), NULL)
WRAP(pointer, calloc, (size_t count, size_t size), (count, size), NULL)
WRAP(pointer, reallocarray, (void *old, size_t count, size_t size), (old, count, size), NULL)
WRAP(pointer, aligned_alloc, (size_t alignment, size_t size), (alignment, size), NULL)
WRAP(pointer, strndup, (const char *text, size_t most), (text, most), NULL)
WRAP(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*start)(void *), void *data),
     (thread, attributes, start, data), EAGAIN)
