#include "common/array.h"

#include <string.h>

void *array_grow(void *items, size_t *capacity, size_t wanted, size_t size)
{
    size_t grown = *capacity + *capacity / 2 + 4;
    *capacity = grown > wanted ? grown : wanted;
    return xreallocarray(items, *capacity, size);
}

void strings_add(struct strings *list, const char *text)
{
    array_add(list, xstrdup(text));
}

void strings_addf(struct strings *list, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    array_add(list, xvasprintf(format, args));
    va_end(args);
}

void strings_add_once(struct strings *list, const char *text)
{
    if (!strings_has(list, text))
        strings_add(list, text);
}

void strings_split(struct strings *list, const char *text, char separator)
{
    while (*text) {
        const char *end = strchrnul(text, separator);
        if (end > text)
            array_add(list, xstrndup(text, (size_t)(end - text)));
        text = *end ? end + 1 : end;
    }
}

bool strings_has(const struct strings *list, const char *text)
{
    array_each (item, list) {
        if (strcmp(*item, text) == 0)
            return true;
    }
    return false;
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void strings_sort(struct strings *list)
{
    array_sort(list, compare_strings);
}

char *strings_join(const struct strings *list, const char *separator)
{
    size_t size = 1;
    array_each (item, list)
        size += strlen(separator) + strlen(*item);
    char *text = xcalloc(size, 1), *end = text;
    array_each (item, list)
        end = stpcpy(stpcpy(end, item > list->items ? separator : ""), *item);
    return text;
}

void strings_finish(struct strings *list)
{
    array_each (item, list)
        free(*item);
    array_finish(list);
}

bool strings_equal(const struct strings *a, const struct strings *b)
{
    bool equal = a->len == b->len;
    for (size_t i = 0; equal && i < a->len; i++)
        equal = strcmp(a->items[i], b->items[i]) == 0;
    return equal;
}

void strings_take(struct strings *list, char *text)
{
    if (text)
        array_add(list, text);
}

char *strings_join_or_null(struct strings *list, const char *separator)
{
    return list->len ? strings_join_and_finish(list, separator) : NULL;
}

char *strings_join_and_finish(struct strings *list, const char *separator)
{
    char *text = strings_join(list, separator);
    strings_finish(list);
    return text;
}
