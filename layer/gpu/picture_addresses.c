#include "layer/gpu/picture_addresses.h"

#include <pthread.h>

#include "layer/base/vector.h"

struct address_range {
    uint64_t start, end, identity;
};

/* Of all devices, rising. A range outlives its buffer, since copies are hashed later. */
static VECTOR(struct address_range) ranges;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The place of the first range that ends after the address. */
static uint32_t find(uint64_t address)
{
    uint32_t low = 0;
    for (uint32_t high = ranges.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (ranges.items[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void picture_addresses_add(uint64_t start, uint64_t size, uint64_t identity)
{
    pthread_mutex_lock(&lock);
    if (start && vector_reserve(&ranges, 1) && ranges.items) {
        uint32_t first = find(start), end = first;
        while (end < ranges.count && ranges.items[end].start < start + size)
            end++;
        memmove(ranges.items + first + 1, ranges.items + end,
                (ranges.count - end) * sizeof *ranges.items);
        ranges.count = ranges.count + 1 + first - end;
        ranges.items[first] = (struct address_range){start, start + size, identity};
    }
    pthread_mutex_unlock(&lock);
}

void picture_addresses_replace(char *bytes, size_t size)
{
    pthread_mutex_lock(&lock);
    for (size_t at = 0; ranges.count && size - at >= sizeof(uint64_t); at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, bytes + at, sizeof word);
        if (word < ranges.items[0].start || word >= vector_last(&ranges).end)
            continue;
        const struct address_range *range = &ranges.items[find(word)];
        if (word >= range->start) {
            word += range->identity - range->start;
            memcpy(bytes + at, &word, sizeof word);
        }
    }
    pthread_mutex_unlock(&lock);
}
