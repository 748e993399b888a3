#include "compare/filter/sequence.h"

#include <string.h>

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

size_t sequence_characters(const char *text, size_t bytes)
{
    size_t count = 0;
    for (size_t i = 0; i < bytes && text[i]; i++)
        count += !continues_character(text[i]);
    return count;
}

const char *sequence_advance(const char *text)
{
    do
        text++;
    while (continues_character(*text));
    return text;
}

static struct value length_of(struct scratch *scratch, struct value sequence)
{
    if (sequence.type == VALUE_STRING)
        return value_int((wide_int)sequence_characters(sequence.text, SIZE_MAX));
    if (sequence.type == VALUE_TUPLE || sequence.type == VALUE_LIST)
        return value_int((wide_int)sequence.count);
    return scratch_fail(scratch, FAILURE_EXPRESSION, "%s cannot be taken by position",
                        value_type_name(sequence));
}

/* A negative index counts from the end. The result may still be out of range. */
static struct value position_of(struct scratch *scratch, struct value index, wide_int length)
{
    index = value_prefer_number(index);
    if (!value_is_integer(index))
        return scratch_fail(scratch, FAILURE_EXPRESSION, "an index must be an int, not %s",
                            value_type_name(index));
    return value_int(index.integer < 0 ? index.integer + length : index.integer);
}

static struct value take(struct scratch *scratch, struct value sequence, size_t first, size_t count)
{
    if (sequence.type != VALUE_STRING)
        return (struct value){
            .type = sequence.type, .items = sequence.items + first, .count = count};
    const char *start = sequence.text;
    while (first--)
        start = sequence_advance(start);
    const char *end = start;
    while (count--)
        end = sequence_advance(end);
    return scratch_string(scratch, start, (size_t)(end - start));
}

struct value sequence_index(struct scratch *scratch, struct value sequence, struct value index)
{
    struct value length = length_of(scratch, sequence);
    if (length.type == VALUE_FAILED)
        return length;
    index = position_of(scratch, index, length.integer);
    if (index.type == VALUE_FAILED)
        return index;
    if (index.integer < 0 || index.integer >= length.integer)
        return scratch_fail(scratch, FAILURE_VALUE, "the index is out of range");
    return sequence.type == VALUE_STRING ? take(scratch, sequence, (size_t)index.integer, 1)
                                         : sequence.items[index.integer];
}

struct value sequence_slice(struct scratch *scratch, struct value sequence, struct value from,
                            struct value to)
{
    struct value length = length_of(scratch, sequence);
    if (length.type == VALUE_FAILED)
        return length;
    from = from.type == VALUE_NONE ? value_int(0) : position_of(scratch, from, length.integer);
    to = to.type == VALUE_NONE ? length : position_of(scratch, to, length.integer);
    if (from.type == VALUE_FAILED || to.type == VALUE_FAILED)
        return FAILED_VALUE;

    wide_int first = from.integer > 0 ? from.integer : 0;
    wide_int end = to.integer < length.integer ? to.integer : length.integer;
    return first < end ? take(scratch, sequence, (size_t)first, (size_t)(end - first))
                       : take(scratch, sequence, 0, 0);
}

static struct value characters_of(struct scratch *scratch, const char *text)
{
    size_t count = sequence_characters(text, SIZE_MAX);
    struct value *items = scratch_take(scratch, count, sizeof(*items));
    for (size_t i = 0; items && i < count; i++, text = sequence_advance(text)) {
        items[i] = take(scratch, value_string(text), 0, 1);
        if (items[i].type == VALUE_FAILED)
            return FAILED_VALUE;
    }
    return items ? (struct value){.type = VALUE_LIST, .items = items, .count = count}
                 : FAILED_VALUE;
}

static struct value keys_of(struct scratch *scratch, const struct params *params)
{
    size_t count = 0;
    params_each (param, params)
        count++;
    struct value *items = scratch_take(scratch, count, sizeof(*items)), *item = items;
    if (!items)
        return FAILED_VALUE;
    params_each (param, params)
        *item++ = value_string(param.key);
    return (struct value){.type = VALUE_LIST, .items = items, .count = count};
}

struct value sequence_items(struct scratch *scratch, struct value sequence)
{
    if (sequence.type == VALUE_STRING)
        return characters_of(scratch, sequence.text);
    if (sequence.type == VALUE_PARAMS)
        return keys_of(scratch, sequence.params);
    if (value_has_items(sequence))
        return sequence;
    return scratch_fail(scratch, FAILURE_EXPRESSION, "expected a string, a tuple or a list, not %s",
                        value_type_name(sequence));
}
