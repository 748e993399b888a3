/* Growable arrays. A zeroed one is empty; growing moves the items. */
#ifndef UTC_ARRAY_H
#define UTC_ARRAY_H

#include <stdbool.h>
#include <stdlib.h>

#include "common/alloc.h"

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t len, capacity;                                                                      \
    }

NEVER_NULL void *array_grow(void *items, size_t *capacity, size_t wanted, size_t size);

#define array_reserve(array, wanted)                                                               \
    ((wanted) > (array)->capacity || !(array)->items                                               \
         ? (void)((array)->items = array_grow((array)->items, &(array)->capacity, (wanted),        \
                                              sizeof(*(array)->items)))                            \
         : (void)0)

/* Appends a value, which may be a compound literal, and yields a pointer to the new item. */
#define array_push(array, ...)                                                                     \
    (array_reserve(array, (array)->len + 1), (array)->items[(array)->len] = (__VA_ARGS__),         \
     &(array)->items[(array)->len++])
/* The same, where the pointer is not wanted. */
#define array_add(array, ...) ((void)array_push(array, __VA_ARGS__))

#define array_last(array) (&(array)->items[(array)->len - 1])

/* NOLINTBEGIN(bugprone-macro-parentheses): item is a declarator */
#define array_each(item, array)                                                                    \
    for (__typeof__(*(array)->items) *item = (array)->items;                                       \
         (array)->len && item < (array)->items + (array)->len; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

#define array_sort(array, compare)                                                                 \
    ((array)->len ? qsort((array)->items, (array)->len, sizeof(*(array)->items), compare) : (void)0)

#define array_finish(array)                                                                        \
    (free((array)->items), (array)->items = NULL, (array)->len = 0, (void)((array)->capacity = 0))

/* For qsort callbacks: -1, 0 or 1. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* A list that owns its strings. */
struct strings {
    char **items;
    size_t len, capacity;
};

void strings_add(struct strings *list, const char *text);
PRINTF_LIKE(2, 3) void strings_addf(struct strings *list, const char *format, ...);
/* Adds text unless it is there already. */
void strings_add_once(struct strings *list, const char *text);
/* Appends the non-empty pieces of text. */
void strings_split(struct strings *list, const char *text, char separator);
bool strings_has(const struct strings *list, const char *text);
bool strings_equal(const struct strings *a, const struct strings *b);
void strings_sort(struct strings *list);
NEVER_NULL char *strings_join(const struct strings *list, const char *separator);
NEVER_NULL char *strings_join_and_finish(struct strings *list, const char *separator);
/* The same, but NULL for an empty list. */
char *strings_join_or_null(struct strings *list, const char *separator);
/* Adds the text itself, and not a copy. NULL adds nothing. */
void strings_take(struct strings *list, char *text);
void strings_finish(struct strings *list);

#endif
