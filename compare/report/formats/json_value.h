/* Jansson values that are always valid, and documents written a piece at a time. */
#ifndef UTC_JSON_VALUE_H
#define UTC_JSON_VALUE_H

#include "compare/report/table/table.h"

/* Each returns a new reference. */
json_t *json_text(const char *text); /* any bytes become UTF-8; NULL becomes null */
json_t *json_number(double number);  /* whole numbers become integers; NAN and infinity, null */
json_t *json_quantity(const char *unit, double number); /* {"percent": 10.2} */
json_t *json_duration(double ns);
json_t *json_percent(double percent);
json_t *json_count(size_t count);
json_t *json_texts(const struct strings *list);
json_t *json_params(const struct params *params);
/* record.c: the parts of an arranged table, with the very cells that the text has. */
json_t *record_columns(const struct table *table);
json_t *record_row(const struct table *table, const struct table_row *row);

/* JSON_OBJECT_OF({"name", json_text(name)}, {"runs", json_count(runs)}) takes the values, and
 * leaves out a member whose value is NULL. JSON_ADD adds them to an object, and yields that. */
struct json_member {
    const char *key;
    json_t *value;
};
#define JSON_ADD(object, ...) json_add(object, (struct json_member[]){__VA_ARGS__, {0}})
#define JSON_OBJECT_OF(...) JSON_ADD(json_object(), __VA_ARGS__)
json_t *json_add(json_t *object, const struct json_member *members);
/* Sets a member whose key is application text. Takes the value. */
void json_put(json_t *object, const char *key, json_t *value);

/* Writes a member or an item on each line, so a long list needs no memory. */
struct json_stream {
    FILE *out;
    unsigned depth;
    bool has_items;
};

/* Every document starts with its schema number and ends with its warnings. */
void json_stream_begin(struct json_stream *stream);
void json_stream_end(struct json_stream *stream, const struct strings *warnings);
/* Around each of count comparisons. The first is at the top level, and the rest in a list. */
void json_stream_begin_comparison(struct json_stream *stream, size_t number);
void json_stream_end_comparison(struct json_stream *stream, size_t number, size_t count);
/* key is NULL inside an array and for the document itself. bracket is one of {}[]. */
void json_stream_open(struct json_stream *stream, const char *key, char bracket);
void json_stream_close(struct json_stream *stream, char bracket);
/* Takes the value. */
void json_stream_add(struct json_stream *stream, const char *key, json_t *value);
void json_stream_add_text(struct json_stream *stream, const char *key,
                          const char *text); /* that is JSON */
/* Takes the object, and adds each of its members. */
void json_stream_members(struct json_stream *stream, json_t *object);
/* A list of the rows' objects, without totals: of every row, or of one section. */
void json_stream_rows(struct json_stream *stream, const char *key, const struct table *table);
void json_stream_section(struct json_stream *stream, const char *key, const struct table *table,
                         size_t section);

#endif
