/* Growable arrays whose growth may fail, since the layer has to outlive a failed allocation. */
#ifndef UTC_LAYER_VECTOR_H
#define UTC_LAYER_VECTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifndef COUNT_OF
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#endif

/* Empty when zeroed; free(items) is its teardown. */
#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        uint32_t count, capacity;                                                                  \
    }

/* These three are false, and leave the vector as it was, when memory has run out. */
#define vector_reserve(v, extra)                                                                   \
    (((v)->items ? (uint64_t)(v)->count + (extra) <= (v)->capacity : !(extra)) ||                  \
     vector_grow(&(v)->items, &(v)->capacity, (uint64_t)(v)->count + (extra), sizeof *(v)->items))
#define vector_push(v, item) (vector_reserve(v, 1) && (vector_put(v, item), true))
#define vector_append(v, source, extra)                                                            \
    (vector_reserve(v, extra) && (v)->items &&                                                     \
     (memcpy((v)->items + (v)->count, source, (extra) * sizeof *(v)->items),                       \
      (v)->count += (uint32_t)(extra), true))
#define vector_is_full(v) ((v)->count == (v)->capacity)
/* Appends within room that was reserved. */
#define vector_put(v, item) ((v)->items[(v)->count++] = (item))
#define vector_last(v) ((v)->items[(v)->count - 1])
/* NOLINTBEGIN(bugprone-macro-parentheses): item is a declarator */
#define vector_each(item, v)                                                                       \
    for (__typeof__((v)->items[0]) *item = (v)->items;                                             \
         (v)->count && item < (v)->items + (v)->count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

bool vector_grow(void *items_address, uint32_t *capacity, uint64_t needed, size_t item_size);

#endif
