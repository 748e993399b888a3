#include "common/alloc.h"

#include <stdlib.h>
#include <string.h>

#include "common/diag.h"

static void (*_Atomic report_failure)(void);

void alloc_on_failure(void (*report)(void))
{
    report_failure = report;
}

static void *checked(void *memory)
{
    if (!memory) {
        if (report_failure)
            report_failure();
        /* Not diag_fatal, which allocates. */
        fputs("error: out of memory\n", stderr);
        exit(EXIT_BAD_INPUT);
    }
    return memory;
}

void *xcalloc(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *xreallocarray(void *memory, size_t count, size_t size)
{
    return checked(reallocarray(memory, count ? count : 1, size ? size : 1));
}

void *xmemdup(const void *memory, size_t size)
{
    void *copy = xreallocarray(NULL, size, 1);
    return size ? memcpy(copy, memory, size) : copy;
}

char *xstrdup(const char *text)
{
    return checked(strdup(text));
}

char *xstrdup_or_null(const char *text)
{
    return text ? xstrdup(text) : NULL;
}

char *xstrndup(const char *text, size_t length)
{
    return checked(strndup(text, length));
}

char *xvasprintf(const char *format, va_list args)
{
    char *text;
    return checked(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *xasprintf(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = xvasprintf(format, args);
    va_end(args);
    return text;
}

FILE *xmemstream(char **text, size_t *length)
{
    return checked(open_memstream(text, length));
}
