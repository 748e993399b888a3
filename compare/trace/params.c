#include "compare/trace/params.h"

#include <string.h>
#include <strings.h>

#include "common/text.h"

/* The block is "key\0value\0" for each pair, then one more NUL. Keys are never empty. */

static struct param param_at(const char *at)
{
    return at && *at ? (struct param){at, at + strlen(at) + 1} : (struct param){0};
}

struct param params_first(const struct params *params)
{
    return param_at((const char *)params);
}

struct param params_next(struct param param)
{
    return param_at(param.value + strlen(param.value) + 1);
}

size_t params_size(const struct params *params)
{
    const char *start = (const char *)params, *end = start;
    params_each (param, params)
        end = param.value + strlen(param.value) + 1;
    return params ? (size_t)(end - start) + 1 : 0;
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
static const char *find_value_end(const char *value, const char *end)
{
    for (const char *comma; (comma = memchr(value, ',', (size_t)(end - value)));
         value = comma + 1) {
        if (end - comma > 2 && comma[1] == ' ' && find_equals(comma + 2, end))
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

    char *block = xreallocarray(NULL, length + sizeof(free_text) + 2, 1), *out = block;
    for (;;) {
        const char *equals = find_equals(text, end), *value = equals ? equals + 1 : text;
        const char *value_end = find_value_end(value, end);
        char *key = out;
        out = equals ? append(out, text, (size_t)(equals - text))
                     : append(out, free_text, sizeof(free_text) - 1);
        restore_case(key, (size_t)(out - key) - 1);
        out = append(out, value, (size_t)(value_end - value));
        if (value_end == end)
            break;
        text = value_end + 2;
    }
    *out = '\0';
    return (struct params *)block;
}

/* Where the key is written twice, the later value counts. */
const char *params_get(const struct params *params, const char *key)
{
    const char *value = NULL;
    params_each (param, params) {
        if (param.key[0] == key[0] && strcmp(param.key, key) == 0)
            value = param.value;
    }
    return value;
}

struct params *params_merge(const struct params *first, const struct params *second)
{
    ARRAY(struct param) pairs = {0};
    array_reserve(&pairs, 32);
    const struct params *const sets[] = {first, second};
    for (size_t set = 0; set < COUNT_OF(sets); set++) {
        params_each (param, sets[set]) {
            size_t i = 0;
            while (i < pairs.len && (pairs.items[i].key[0] != param.key[0] ||
                                     strcmp(pairs.items[i].key, param.key) != 0))
                i++;
            if (i == pairs.len)
                array_add(&pairs, param);
            pairs.items[i].value = param.value;
        }
    }

    char *block = xreallocarray(NULL, params_size(first) + params_size(second) + 1, 1),
         *out = block;
    array_each (pair, &pairs) {
        out = stpcpy(out, pair->key) + 1;
        out = stpcpy(out, pair->value) + 1;
    }
    *out = '\0';
    array_finish(&pairs);
    return (struct params *)block;
}

void params_remove(struct params *params, const char *key)
{
    for (char *at = (char *)params; at && *at;) {
        char *value = at + strlen(at) + 1, *next = value + strlen(value) + 1;
        if (strcmp(at, key) == 0)
            memmove(at, next, params_size((struct params *)next));
        else
            at = next;
    }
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
