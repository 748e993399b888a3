#include "compare/report/table/words.h"

#include <string.h>

#include "common/map.h"

const char *words_take(char *text)
{
    static struct strings kept;
    static struct map places;
    if (!text)
        return NULL;
    uint32_t *place = map_slot(&places, hash_bytes(0, text, strlen(text)));
    if (*place == MAP_NONE) {
        *place = (uint32_t)kept.len;
        array_add(&kept, text);
    } else {
        free(text);
    }
    return kept.items[*place];
}

const char *words(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = words_take(xvasprintf(format, args));
    va_end(args);
    return text;
}

const char *words_join(struct strings *list, const char *separator)
{
    return words_take(strings_join_or_null(list, separator));
}
