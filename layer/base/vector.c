#include "layer/base/vector.h"

#include <stdlib.h>
#include <string.h>

bool vector_grow(void *items_address, uint32_t *capacity, uint64_t needed, size_t item_size)
{
    uint64_t wanted = needed < 4 ? 8 : needed * 2;
    if (wanted > UINT32_MAX)
        return false;

    void *items;
    memcpy(&items, items_address, sizeof items);
    items = reallocarray(items, (size_t)wanted, item_size);
    if (!items)
        return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = (uint32_t)wanted;
    return true;
}
