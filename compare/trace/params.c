#include "compare/trace/params.h"

#include <string.h>
#include <strings.h>

#include "common/text.h"

/* Real rows have fewer pairs than this, and are searched from end to end. */
enum { MOST_WITHOUT_INDEX = 32 };

struct params {
    uint32_t text_size; /* a multiple of 4 where an index follows */
    uint32_t slots;     /* of the index: a hash table of each key's offset in text, plus 1 */
    /* "key\0value\0" for each pair, then at least one more NUL. Keys are never empty. */
    char text[];
};

static struct param param_at(const char *at)
{
    return *at ? (struct param){at, at + strlen(at) + 1} : (struct param){0};
}

struct param params_first(const struct params *params)
{
    return param_at(params ? params->text : "");
}

struct param params_next(struct param param)
{
    return param_at(param.value + strlen(param.value) + 1);
}

size_t params_size(const struct params *params)
{
    return params ? sizeof(*params) + params->text_size + params->slots * sizeof(uint32_t) : 0;
}

static uint64_t hash_key(const char *key)
{
    return hash_bytes(0, key, strlen(key));
}

/* The slot that holds this key, or else an empty one. */
static uint32_t *find_slot(const struct params *params, const char *key)
{
    uint32_t *slots = (uint32_t *)(params->text + params->text_size);
    size_t i = (size_t)(hash_key(key) % params->slots);
    while (slots[i] && strcmp(params->text + slots[i] - 1, key) != 0)
        i = (i + 1) % params->slots;
    return &slots[i];
}

static struct params *begin_block(size_t most_text)
{
    return xreallocarray(NULL, sizeof(struct params) + most_text + 1, 1);
}

/* The text of count pairs has been written up to end. */
static struct params *end_block(struct params *params, char *end, size_t count)
{
    size_t used = (size_t)(end - params->text);
    *end = '\0';
    params->text_size = (uint32_t)used + 1;
    params->slots = 0;
    if (count <= MOST_WITHOUT_INDEX)
        return params;

    params->text_size += -params->text_size % (uint32_t)sizeof(uint32_t);
    params->slots = 2 * (uint32_t)count;
    size_t size = params_size(params);
    params = xreallocarray(params, size, 1);
    memset(params->text + used, 0, size - sizeof(*params) - used);
    params_each (param, params)
        *find_slot(params, param.key) = (uint32_t)(param.key - params->text) + 1;
    return params;
}

static bool is_name_start(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

/* The '=' of a "name=" that begins at text, or NULL. */
static const char *find_equals(const char *text, const char *end)
{
    if (text == end || !is_name_start(*text))
        return NULL;
    while (text < end && (is_name_start(*text) || (*text >= '0' && *text <= '9') || *text == '.'))
        text++;
    return text < end && *text == '=' ? text : NULL;
}

bool params_starts_pair(const char *text, size_t length)
{
    return find_equals(text, text + length) != NULL;
}

/* Nothing is quoted, so a value runs until ", name=" begins. */
static const char *find_value_end(const char *value, const char *end, const char **next_equals)
{
    for (const char *comma; (comma = memchr(value, ',', (size_t)(end - value)));
         value = comma + 1) {
        if (end - comma > 2 && comma[1] == ' ' && (*next_equals = find_equals(comma + 2, end)))
            return comma;
    }
    return end;
}

static char *append(char *out, const char *text, size_t length)
{
    memcpy(out, text, length);
    out[length] = '\0';
    return out + length + 1;
}

/* A spreadsheet may have changed the case of the keys that matching and common filters rely on. */
static void restore_case(char *key, size_t length)
{
    static const char *const known[] = {"drawCount",   "maxSamples", "hasDepth",
                                        "tiledRender", "width",      "attachment_count",
                                        "height",      "label",      "shaders"};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if ((key[0] | 0x20) == known[i][0] && strcasecmp(key, known[i]) == 0)
            memcpy(key, known[i], length);
    }
}

struct params *params_parse(const char *text, size_t length)
{
    static const char free_text[] = "text";
    const char *end = text + length;
    while (text < end && *text == ' ')
        text++;
    if (end - text >= 2 && end[-2] == ',' && end[-1] == ' ')
        end -= 2;
    else if (end > text && end[-1] == ',')
        end--;
    if (text == end)
        return NULL;

    struct params *params = begin_block(length + sizeof(free_text) + 1);
    char *out = params->text;
    const char *next_equals = find_equals(text, end);
    for (size_t count = 1;; count++) {
        const char *equals = next_equals, *value = equals ? equals + 1 : text;
        const char *value_end = find_value_end(value, end, &next_equals);
        char *key = out;
        out = equals ? append(out, text, (size_t)(equals - text))
                     : append(out, free_text, sizeof(free_text) - 1);
        restore_case(key, (size_t)(out - key) - 1);
        out = append(out, value, (size_t)(value_end - value));
        if (value_end == end)
            return end_block(params, out, count);
        text = value_end + 2;
    }
}

/* Where the key is written twice, the later value counts. */
const char *params_get(const struct params *params, const char *key)
{
    if (params && params->slots) {
        uint32_t place = *find_slot(params, key);
        return place ? param_at(params->text + place - 1).value : NULL;
    }
    const char *value = NULL;
    params_each (param, params) {
        if (param.key[0] == key[0] && strcmp(param.key, key) == 0)
            value = param.value;
    }
    return value;
}

typedef ARRAY(struct param) pair_list;

static struct params *write_block(const struct param *pairs, size_t count, size_t most_text)
{
    struct params *params = begin_block(most_text);
    char *out = params->text;
    for (size_t i = 0; i < count; i++) {
        out = stpcpy(out, pairs[i].key) + 1;
        out = stpcpy(out, pairs[i].value) + 1;
    }
    return end_block(params, out, count);
}

struct params *params_from_pairs(const struct param *pairs, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += strlen(pairs[i].key) + strlen(pairs[i].value) + 2;
    return write_block(pairs, count, size);
}

static struct params *take_list(pair_list *pairs, size_t most_text)
{
    struct params *params = write_block(pairs->items, pairs->len, most_text);
    array_finish(pairs);
    return params;
}

/* Where the key stands in the list, or the list's length. places holds all but the first keys. */
static size_t place_key(const pair_list *pairs, struct map *places, const char *key)
{
    for (size_t i = 0; i < MOST_WITHOUT_INDEX; i++) {
        if (i == pairs->len ||
            (pairs->items[i].key[0] == key[0] && !strcmp(pairs->items[i].key, key)))
            return i;
    }
    uint32_t *place = map_slot(places, hash_key(key));
    if (*place == MAP_NONE)
        *place = (uint32_t)pairs->len;
    return *place;
}

struct params *params_merge(const struct params *first, const struct params *second)
{
    pair_list pairs = {0};
    struct map places = {0};
    array_reserve(&pairs, MOST_WITHOUT_INDEX);
    const struct params *const sets[] = {first, second};
    for (size_t set = 0; set < COUNT_OF(sets); set++) {
        params_each (param, sets[set]) {
            size_t i = place_key(&pairs, &places, param.key);
            if (i == pairs.len)
                array_add(&pairs, param);
            pairs.items[i].value = param.value;
        }
    }
    map_finish(&places);
    return take_list(&pairs, params_size(first) + params_size(second));
}

struct params *params_select(const struct params *params,
                             bool (*keeps)(struct param param, const void *context),
                             const void *context)
{
    pair_list pairs = {0};
    params_each (param, params) {
        if (keeps(param, context))
            array_add(&pairs, param);
    }
    return take_list(&pairs, params_size(params));
}

bool key_list_add(struct key_list *list, const char *key)
{
    uint32_t *place = map_slot(&list->places, hash_key(key));
    if (*place != MAP_NONE)
        return false;
    *place = (uint32_t)list->keys.len;
    strings_add(&list->keys, key);
    return true;
}

void key_list_finish(struct key_list *list)
{
    strings_finish(&list->keys);
    map_finish(&list->places);
}

const char *params_label(const struct params *params)
{
    const char *label = params_get(params, "str");
    if (!label || !*label)
        label = params_get(params, "label");
    return label && *label ? label : NULL;
}

bool params_key_is_shader(const char *key)
{
    const char *last = strrchr(key, '_'), *word = last ? last + 1 : key;
    /* Turnip's preempt_latency_rp_hash is of a render pass. */
    if (strcasecmp(word, "hash") == 0)
        return !text_ends_with(key, "rp_hash");
    return strcasecmp(word, "sha1") == 0 || strcasecmp(word, "blake3") == 0 ||
           strcmp(key, "shaders") == 0 || strcmp(key, "shader") == 0;
}

bool params_key_is_volatile(const char *key)
{
    static const char *const keys[] = {
        "command_buffer_handle", "id",    "frame", "addr", "ctx", "submit_id",
        "submission_id",         "obj_id"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (key[0] == keys[i][0] && strcmp(key, keys[i]) == 0)
            return true;
    }
    return false;
}
