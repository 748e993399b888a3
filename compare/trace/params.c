#include "compare/trace/params.h"

#include <string.h>
#include <strings.h>

#include "common/text.h"

struct params {
    uint32_t text_size; /* a multiple of 4 */
    uint32_t slots;     /* of the index that follows the text: each key's offset, plus 1 */
    /* "key\0value\0" for each pair, then at least one more NUL. Keys are never empty. */
    char text[];
};

/* The text of a set that is being made. */
struct draft {
    ARRAY(char) text;
    uint32_t count;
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

const char *params_get(const struct params *params, const char *key)
{
    uint32_t place = params ? *find_slot(params, key) : 0;
    return place ? param_at(params->text + place - 1).value : NULL;
}

/* Returns the copy, which ends in a NUL. */
static char *draft_write(struct draft *draft, const char *text, size_t length)
{
    enum { USUAL_SIZE = 512 };
    array_reserve(&draft->text,
                  draft->text.len ? draft->text.len + length + 1 : length + USUAL_SIZE);
    char *copy = memcpy(draft->text.items + draft->text.len, text, length);
    copy[length] = '\0';
    draft->text.len += length + 1;
    return copy;
}

static void draft_add(struct draft *draft, const char *key, const char *value)
{
    draft_write(draft, key, strlen(key));
    draft_write(draft, value, strlen(value));
    draft->count++;
}

/* Frees the draft. A key that was added twice keeps its first place, and takes its last value. */
static struct params *draft_publish(struct draft *draft)
{
    const struct params head = {((uint32_t)draft->text.len + 4) & ~3u, 2 * draft->count + 1};
    struct params *params = memcpy(xcalloc(params_size(&head), 1), &head, sizeof(head));
    if (draft->count)
        memcpy(params->text, draft->text.items, draft->text.len);
    array_finish(&draft->text);

    bool repeats = false;
    params_each (param, params) {
        uint32_t *slot = find_slot(params, param.key);
        repeats |= *slot != 0;
        *slot = (uint32_t)(param.key - params->text) + 1;
    }
    if (!repeats)
        return params;

    struct draft distinct = {0};
    struct key_list seen = {0};
    params_each (param, params) {
        if (key_list_add(&seen, param.key))
            draft_add(&distinct, param.key, params_get(params, param.key));
    }
    key_list_finish(&seen);
    free(params);
    return draft_publish(&distinct);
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

/* A spreadsheet may have changed the case of the keys that matching and common filters rely on. */
static void restore_case(char *key)
{
    static const char *const known[] = {"drawCount",   "maxSamples", "hasDepth",
                                        "tiledRender", "width",      "attachment_count",
                                        "height",      "label",      "shaders"};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if ((key[0] | 0x20) == known[i][0] && strcasecmp(key, known[i]) == 0)
            stpcpy(key, known[i]);
    }
}

struct params *params_parse(const char *text, size_t length)
{
    const char *end = text + length;
    while (text < end && *text == ' ')
        text++;
    if (end - text >= 2 && end[-2] == ',' && end[-1] == ' ')
        end -= 2;
    else if (end > text && end[-1] == ',')
        end--;
    if (text == end)
        return NULL;

    struct draft draft = {0};
    for (const char *equals = find_equals(text, end); text < end; draft.count++) {
        const char *value = equals ? equals + 1 : text;
        restore_case(equals ? draft_write(&draft, text, (size_t)(equals - text))
                            : draft_write(&draft, "text", strlen("text")));
        const char *value_end = find_value_end(value, end, &equals);
        draft_write(&draft, value, (size_t)(value_end - value));
        text = value_end == end ? end : value_end + 2;
    }
    return draft_publish(&draft);
}

struct params *params_from_pairs(const struct param *pairs, size_t count)
{
    struct draft draft = {0};
    for (size_t i = 0; i < count; i++)
        draft_add(&draft, pairs[i].key, pairs[i].value);
    return draft_publish(&draft);
}

struct params *params_merge(const struct params *first, const struct params *second)
{
    struct draft draft = {0};
    params_each (param, first)
        draft_add(&draft, param.key, param.value);
    params_each (param, second)
        draft_add(&draft, param.key, param.value);
    return draft_publish(&draft);
}

struct params *params_select(const struct params *params,
                             bool (*keeps)(struct param param, const void *context),
                             const void *context)
{
    struct draft draft = {0};
    params_each (param, params) {
        if (keeps(param, context))
            draft_add(&draft, param.key, param.value);
    }
    return draft_publish(&draft);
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
