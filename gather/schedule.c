#include "gather/schedule.h"

#include "common/array.h"
#include "gather/hash.h"

static void shuffle(size_t *items, size_t count, uint64_t *state)
{
    for (size_t i = 0; i < count; i++) {
        *state = hash_text(*state, "next");
        size_t other = (size_t)(*state % (i + 1));
        items[i] = i;
        items[i] = items[other];
        items[other] = i;
    }
}

/* A block is a Latin square with shuffled rows, columns and symbols. Shuffling the columns varies
 * which alias follows which, so none always inherits the same neighbour's heat and caches. */
void schedule_order(uint64_t seed, const char *workload, uint32_t loop, size_t aliases,
                    size_t *order)
{
    uint64_t state = hash_text(hash_text(seed, workload) + loop / aliases, "block");
    size_t *rows = xcalloc(3 * aliases, sizeof(*rows));
    size_t *columns = rows + aliases, *symbols = columns + aliases;
    shuffle(rows, aliases, &state);
    shuffle(columns, aliases, &state);
    shuffle(symbols, aliases, &state);
    for (size_t place = 0; place < aliases; place++)
        order[place] = symbols[(rows[loop % aliases] + columns[place]) % aliases];
    free(rows);
}
