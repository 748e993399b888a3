/* u_trace JSON. Mesa escapes nothing and often leaves the file unclosed or with stray commas, so a
 * JSON library would refuse most real traces. This follows the member names and ignores the rest.
 */
#include <ctype.h>
#include <string.h>

#include "common/text.h"
#include "compare/trace/formats.h"

enum { STRING_LIMIT = 64 << 10 };

typedef ARRAY(char) bytes;

struct json {
    struct source *source;
    struct pairing *pairing;
    struct row row;
    const struct row_type *type; /* NULL until the event has its name */
    bool has_time, in_params;
    size_t depth, depth_before_line;
    char last_bracket;
    bool has_numbers; /* some frame had one */
    bytes key, value, params;
};

static void append(bytes *to, const char *text, size_t length)
{
    array_reserve(to, to->len + length + 1);
    memcpy(to->items + to->len, text, length);
    to->len += length;
    to->items[to->len] = '\0';
}

static const char *skip_space(const char *at)
{
    return at + strspn(at, " \t\r\n");
}

static bool starts_member(const char *at)
{
    if (*at != '"')
        return false;
    size_t length = strcspn(at + 1, "\"\n");
    return at[length + 1] == '"' && at[length + 2] == ':';
}

/* A label may hold quotes, so a quote ends a param only where the next param or the end follows. */
static bool closes_param(const char *quote)
{
    const char *next = skip_space(quote + 1);
    if (*next == ',')
        return starts_member(skip_space(next + 1)) || *skip_space(next + 1) == '}';
    return *next == '}' && strchr("},", *skip_space(next + 1));
}

/* Reads the string or number at the cursor. False if it does not end on its line. */
static bool read_scalar(struct json *json, bytes *to, bool is_param)
{
    char *at = json->source->at, *end;
    bool quoted = *at == '"';
    if (quoted) {
        for (end = ++at; *(end += strcspn(end, "\"\n")) == '"'; end++) {
            if (!is_param || closes_param(end))
                break;
        }
    } else {
        end = at + strcspn(at, ",}] \t\r\n");
    }
    json->source->at = end + (quoted && *end == '"');
    to->len = 0;
    append(to, at, (size_t)(end - at));
    return to->len <= STRING_LIMIT && (quoted ? *end == '"' : *end != '\0');
}

static void forget_event(struct json *json)
{
    json->type = NULL;
    json->has_time = json->in_params = false;
    json->params.len = 0;
}

static void lose_event(struct json *json, const char *cause, bool hole)
{
    pairing_bad_line(json->pairing, cause, hole);
    forget_event(json);
}

static bool take_scalar(struct json *json)
{
    const char *key = json->key.items, *value = json->value.items;
    if (json->in_params) {
        append(&json->params, key, json->key.len);
        append(&json->params, "=", 1);
        append(&json->params, value, json->value.len);
        append(&json->params, ", ", 2);
    } else if (strcmp(key, "event") == 0) {
        /* Two names in one object mean that the end of an event was lost. */
        if (json->type)
            lose_event(json, "an event is incomplete", false);
        json->pairing->started = true;
        json->type = pairing_type(json->pairing, value, json->value.len);
        return json->type != NULL;
    } else if (strcmp(key, "time_ns") == 0) {
        return !json->has_time && (json->has_time = text_to_u64(value, &json->row.time_ns));
    } else if (strcmp(key, "frame") == 0) {
        if (json->last_bracket == ']' && !json->has_numbers)
            pairing_refuse(json->pairing,
                           "a frame's number comes after its batches, as when a tool "
                           "sorts the keys; use the file as it was written");
        json->pairing->started = json->has_numbers = true;
        return text_to_u64(value, &json->row.frame);
    } else if (strcmp(key, "ctx") == 0) {
        uint64_t context;
        if (!text_to_u64(value, &context) || context > UINT32_MAX)
            return false;
        json->row.context = (uint32_t)context;
    }
    return true;
}

static bool take_member(struct json *json)
{
    struct source *source = json->source;
    if (!read_scalar(json, &json->key, false))
        return false;
    source->at += strspn(source->at, " ");
    if (*source->at != ':')
        return false;
    source->at += 1 + strspn(source->at + 1, " \t");

    if (strchr("{[\r\n", *source->at)) {
        json->in_params = strcmp(json->key.items, "params") == 0;
        /* The count runs on across frames, since two devices' frames may share a number. */
        json->row.batch += strcmp(json->key.items, "events") == 0;
        return true;
    }
    return read_scalar(json, &json->value, json->in_params) && take_scalar(json);
}

static void close_object(struct json *json)
{
    if (json->in_params) {
        json->in_params = false;
    } else if (json->type && json->has_time) {
        json->row.params = json->params.len ? json->params.items : "";
        json->row.params_length = json->params.len;
        pairing_row(json->pairing, json->type, &json->row);
        forget_event(json);
    } else if (json->type || json->has_time) {
        lose_event(json, "an event is incomplete", false);
    }
}

static void take_token(struct json *json)
{
    struct source *source = json->source;
    char c = *source->at;
    if (c == '"') {
        if (!take_member(json))
            lose_event(json, "a line is not u_trace JSON", false);
        return;
    }
    source->at++;
    if (c && strchr("[]{}", c))
        json->last_bracket = c;
    if (c == '\n') {
        json->pairing->line++;
        json->depth_before_line = json->depth;
    } else if (c == '[' || c == '{') {
        if (json->depth++ == 0 && c == '[')
            pairing_header(json->pairing);
    } else if (c == ']' || c == '}') {
        json->depth -= json->depth > 0;
        if (c == '}')
            close_object(json);
    } else if (c != ',' && !isspace((unsigned char)c)) {
        lose_event(json, c ? "a line is not u_trace JSON" : TRACE_HOLE, c == '\0');
        source->at += strcspn(source->at, "\n");
        json->depth = json->depth_before_line;
    }
}

bool json_owns_line(struct line line)
{
    const char *batches = line_after(line, "\"batches\""), *time = line_after(line, "\"time_ns\"");
    return (batches && *skip_space(batches) == ':') || (time && *skip_space(time) == ':');
}

void json_read_rows(struct source *source, struct pairing *pairing)
{
    struct json json = {.source = source, .pairing = pairing};
    pairing->line = 1;
    while (!pairing->trace->error && (source->at < source->end || !source->ended)) {
        if (!source->ended && source->end - source->at < 2L * STRING_LIMIT)
            source_refill(source);
        else
            take_token(&json);
    }
    if (json.depth)
        pairing_bad_line(pairing, "the JSON stops before its end", false);
    array_finish(&json.key);
    array_finish(&json.value);
    array_finish(&json.params);
}
