/* The frames to take pictures of. Header only: the layer links libc alone. */
#ifndef UTC_FRAME_LIST_H
#define UTC_FRAME_LIST_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define FRAME_LIST_FORM "none, or up to 256 rising frames, such as 10,50,90:92"
enum { FRAME_LIST_MOST = 256 };

struct frame_list {
    uint32_t count;
    uint32_t frames[FRAME_LIST_MOST]; /* rising */
};

static inline const char *frame_list_parse_number(const char *text, uint64_t *number)
{
    char *end = NULL;
    *number = *text >= '0' && *text <= '9' ? strtoull(text, &end, 10) : 0;
    return *number <= UINT32_MAX ? end : NULL;
}

/* False, and an empty list, unless the text has FRAME_LIST_FORM. */
static inline bool frame_list_parse(struct frame_list *list, const char *text)
{
    list->count = 0;
    if (strcmp(text, "none") == 0)
        return true;
    for (uint64_t first, last; (text = frame_list_parse_number(text, &first)); text++) {
        last = first;
        if (*text == ':')
            text = frame_list_parse_number(text + 1, &last);
        if (!text || last < first || last - first >= FRAME_LIST_MOST - list->count ||
            (list->count && first <= list->frames[list->count - 1]))
            break;
        while (first <= last)
            list->frames[list->count++] = (uint32_t)first++;
        if (!*text)
            return true;
        if (*text != ',')
            break;
    }
    list->count = 0;
    return false;
}

#endif
