/* Allocation for the tools: these exit when memory runs out. Not for the layer. */
#ifndef UTC_ALLOC_H
#define UTC_ALLOC_H

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define NEVER_NULL __attribute__((returns_nonnull))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* For a program that can say more than "out of memory". report must not allocate, and may exit. */
void alloc_on_failure(void (*report)(void));

NEVER_NULL void *xcalloc(size_t count, size_t size);
NEVER_NULL void *xreallocarray(void *memory, size_t count, size_t size);
NEVER_NULL void *xmemdup(const void *memory, size_t size);
NEVER_NULL char *xstrdup(const char *text);
char *xstrdup_or_null(const char *text);
NEVER_NULL char *xstrndup(const char *text, size_t length);
NEVER_NULL PRINTF_LIKE(1, 2) char *xasprintf(const char *format, ...);
NEVER_NULL PRINTF_LIKE(1, 0) char *xvasprintf(const char *format, va_list args);
/* Builds a string with stdio. *text is valid, and the caller's, once the stream is closed. */
NEVER_NULL FILE *xmemstream(char **text, size_t *length);

#endif
