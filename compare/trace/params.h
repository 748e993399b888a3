/* An event's key=value pairs, in the order written, packed into one block that free() releases.
 * NULL is the empty set. Values are application text: any bytes but NUL. */
#ifndef UTC_PARAMS_H
#define UTC_PARAMS_H

#include <stdbool.h>
#include <stddef.h>

#include "common/array.h"
#include "common/map.h"
#include "compare/words.h"

struct params;

struct param {
    const char *key, *value; /* key is NULL past the end */
};

struct param params_first(const struct params *params);
struct param params_next(struct param param);

/* NOLINTBEGIN(bugprone-macro-parentheses): param is a declarator */
#define params_each(item, params)                                                                  \
    for (struct param item = params_first(params); item.key; item = params_next(item))
/* NOLINTEND(bugprone-macro-parentheses) */

/* From a row's text after the event name: "width=640, str=a, b, ". Text before the first pair is
 * kept under the key "text". */
struct params *params_parse(const char *text, size_t length);
/* Whether text begins with "name=". */
bool params_starts_pair(const char *text, size_t length);
struct params *params_from_pairs(const struct param *pairs, size_t count);
/* The pairs of first, then of second; a key in both keeps its place and takes second's value. */
struct params *params_merge(const struct params *first, const struct params *second);
/* A new set of the pairs that keeps accepts. */
struct params *params_select(const struct params *params,
                             bool (*keeps)(struct param param, const void *context),
                             const void *context);
/* Of the block. Sets of the same pairs in the same order have the same bytes. */
size_t params_size(const struct params *params);

/* NULL if the key is missing. Its cost does not grow with the number of pairs. */
const char *params_get(const struct params *params, const char *key);
/* The debug label under whichever key this driver uses, or NULL. */
const char *params_label(const struct params *params);
/* The layer's shaders=, or a driver's own hash of a stage: fs_hash, cs_sha1, vs_blake3. */
bool params_key_is_shader(const char *key);
/* Handles, addresses and counters, which differ from run to run and are no difference of A and B.
 */
bool params_key_is_volatile(const char *key);

/* Distinct keys, in the order in which they were added. A zeroed list is empty. */
struct key_list {
    struct strings keys;
    struct map places;
};
/* Returns whether the key is new. */
bool key_list_add(struct key_list *list, const char *key);
void key_list_finish(struct key_list *list);

#endif
