#include "compare/report/formats/json_value.h"

#include <math.h>
#include <string.h>

#include "common/text.h"

enum { JSON_SCHEMA = 1 };

json_t *json_text(const char *text)
{
    json_t *value = text ? json_string(text) : json_null();
    return value ? value : json_string_nocheck(words_take(text_utf8(text)));
}

json_t *json_number(double number)
{
    if (!isfinite(number))
        return json_null();
    if (number == trunc(number) && fabs(number) < 0x1p63)
        return json_integer((json_int_t)number);
    return json_real(number);
}

void json_put(json_t *object, const char *key, json_t *value)
{
    if (json_object_set(object, key, value) != 0)
        json_object_set_nocheck(object, words_take(text_utf8(key)), value);
    json_decref(value);
}

json_t *json_add(json_t *object, const struct json_member *members)
{
    for (; members->key; members++)
        json_object_set_new_nocheck(object, members->key, members->value);
    return object;
}

json_t *json_quantity(const char *unit, double number)
{
    return JSON_OBJECT_OF({unit, json_number(number)});
}

json_t *json_duration(double ns)
{
    return json_quantity("nanoseconds", ns);
}

json_t *json_percent(double percent)
{
    return json_quantity("percent", percent);
}

json_t *json_count(size_t count)
{
    return json_quantity("count", (double)count);
}

json_t *json_texts(const struct strings *list)
{
    json_t *array = json_array();
    array_each (text, list)
        json_array_append_new(array, json_text(*text));
    return array;
}

json_t *json_params(const struct params *params)
{
    json_t *object = json_object();
    params_each (param, params)
        json_put(object, param.key, json_text(param.value));
    return object;
}

static void begin_item(struct json_stream *stream, const char *key)
{
    if (stream->depth)
        fprintf(stream->out, "%s\n%*s", stream->has_items ? "," : "", (int)stream->depth, "");
    if (key)
        fprintf(stream->out, "\"%s\": ", key);
    stream->has_items = true;
}

void json_stream_open(struct json_stream *stream, const char *key, char bracket)
{
    begin_item(stream, key);
    fputc(bracket, stream->out);
    stream->depth++;
    stream->has_items = false;
}

void json_stream_close(struct json_stream *stream, char bracket)
{
    stream->depth--;
    if (stream->has_items)
        fprintf(stream->out, "\n%*s", (int)stream->depth, "");
    fprintf(stream->out, "%c%s", bracket, stream->depth ? "" : "\n");
    stream->has_items = true;
}

/* No '<' is written, so that the JSON can stand in a page's script element. */
void json_stream_add_text(struct json_stream *stream, const char *key, const char *text)
{
    begin_item(stream, key);
    for (const char *angle; (angle = strchr(text, '<')); text = angle + 1)
        fprintf(stream->out, "%.*s\\u003c", (int)(angle - text), text);
    fputs(text, stream->out);
}

void json_stream_add(struct json_stream *stream, const char *key, json_t *value)
{
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_stream_add_text(stream, key, text);
    free(text);
    json_decref(value);
}

static json_t *row_json(const struct table *table, const struct table_row *row)
{
    json_t *object = row->object ? json_copy(row->object) : table->kind->object(row);
    if (table->kind->complete)
        table->kind->complete(object, row);
    json_t *keys = row->keys ? json_object() : NULL;
    for (size_t i = 0; keys && i < table->keys.len; i++)
        json_put(keys, table->keys.items[i].name, json_text(row->keys[i]));
    return JSON_ADD(object, {"key", keys});
}

void json_stream_section(struct json_stream *stream, const char *key, const struct table *table,
                         size_t section)
{
    json_stream_open(stream, key, '[');
    array_each (row, &table->rows) {
        if (!(*row)->is_total && (section == SIZE_MAX || (*row)->section == section))
            json_stream_add(stream, NULL, row_json(table, *row));
    }
    json_stream_close(stream, ']');
}

void json_stream_rows(struct json_stream *stream, const char *key, const struct table *table)
{
    json_stream_section(stream, key, table, SIZE_MAX);
}

void json_stream_members(struct json_stream *stream, json_t *object)
{
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value)
        json_stream_add(stream, key, json_incref(value));
    json_decref(object);
}

void json_stream_begin(struct json_stream *stream)
{
    json_stream_open(stream, NULL, '{');
    json_stream_add(stream, "schema", json_integer(JSON_SCHEMA));
}

void json_stream_end(struct json_stream *stream, const struct strings *warnings)
{
    json_stream_add(stream, "warnings", json_texts(warnings));
    json_stream_close(stream, '}');
}

void json_stream_begin_comparison(struct json_stream *stream, size_t number)
{
    if (number == 1)
        json_stream_open(stream, "other_comparisons", '[');
    if (number)
        json_stream_open(stream, NULL, '{');
}

void json_stream_end_comparison(struct json_stream *stream, size_t number, size_t count)
{
    if (number)
        json_stream_close(stream, '}');
    if (number && number + 1 == count)
        json_stream_close(stream, ']');
}
