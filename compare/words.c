#include "compare/words.h"

#include <pthread.h>
#include <string.h>

#include "common/map.h"
#include "common/text.h"

const char *words_take(char *text)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct strings kept;
    static struct map places;
    if (!text)
        return NULL;
    pthread_mutex_lock(&lock);
    uint32_t *place = map_slot(&places, hash_bytes(0, text, strlen(text)));
    if (*place == MAP_NONE) {
        *place = (uint32_t)kept.len;
        array_add(&kept, text);
    } else {
        free(text);
    }
    const char *same = kept.items[*place];
    pthread_mutex_unlock(&lock);
    return same;
}

const char *words_copy(const char *text)
{
    return words_take(xstrdup_or_null(text));
}

const char *words(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = words_take(xvasprintf(format, args));
    va_end(args);
    return text;
}

const char *words_around(const char *before, const char *text, const char *after)
{
    return text ? WORDS_OF("", before, text, after) : NULL;
}

const char *words_printable(const char *text)
{
    for (const char *c = text; c && *c; c++) {
        if (*c < ' ' || *c > '~')
            return words_take(text_printable(text));
    }
    return text;
}

const char *words_quoted(const char *word)
{
    return words_take(text_shell_quote(word));
}

const char *words_count(size_t count, const char *noun)
{
    return words("%zu %s%s", count, noun, count == 1 ? "" : text_ends_with(noun, "s") ? "es" : "s");
}

const char *words_of(const char *separator, const char *const *parts, size_t count)
{
    size_t size = 1;
    for (size_t i = 0; i < count; i++)
        size += parts[i] && *parts[i] ? strlen(separator) + strlen(parts[i]) : 0;
    if (size == 1)
        return NULL;
    char *text = xcalloc(size, 1), *end = text;
    for (size_t i = 0; i < count; i++) {
        if (parts[i] && *parts[i])
            end = stpcpy(stpcpy(end, end == text ? "" : separator), parts[i]);
    }
    return words_take(text);
}

void words_add(struct strings *list, const char *text)
{
    if (text)
        strings_add(list, text);
}

void words_add_all(struct strings *list, const struct strings *more)
{
    array_each (text, more)
        strings_add(list, *text);
}

const char *words_list(const struct strings *list, const char *separator)
{
    return words_take(strings_join(list, separator));
}

const char *words_join(struct strings *list, const char *separator)
{
    return words_take(strings_join_or_null(list, separator));
}

const char *words_some(struct strings *list, size_t most, const char *separator)
{
    size_t more = list->len > most ? list->len - most : 0;
    const char *some = words_of(separator, (const char *const *)list->items, list->len - more);
    strings_finish(list);
    return more ? words("%s and %zu more", some, more) : some;
}
