#include "compare/match/lcs.h"

#include "common/array.h"

enum { MOST_EDITS = 1024 };

/* The stretch between the common prefix and the common suffix. */
struct middle {
    const uint64_t *a, *b;
    int64_t n, m;
    uint32_t offset;
    uint32_t *partner;
};

/* Row d holds, for diagonals k = -d, -d + 2 ... d, how far along a d edits can reach. */
static int64_t *cell(int64_t *reach, int64_t d, int64_t k)
{
    return &reach[d * (d + 1) / 2 + (k + d) / 2];
}

static bool comes_from_above(int64_t *reach, int64_t d, int64_t k)
{
    return k == -d || (k != d && *cell(reach, d - 1, k - 1) < *cell(reach, d - 1, k + 1));
}

static int64_t after_edit(int64_t *reach, int64_t d, int64_t k)
{
    if (d == 0)
        return 0;
    return comes_from_above(reach, d, k) ? *cell(reach, d - 1, k + 1)
                                         : *cell(reach, d - 1, k - 1) + 1;
}

static void trace_back(const struct middle *middle, int64_t *reach, int64_t d, int64_t k)
{
    for (; d >= 0; d--) {
        for (int64_t x = after_edit(reach, d, k); x < *cell(reach, d, k); x++)
            middle->partner[x - k] = (uint32_t)x + middle->offset;
        if (d)
            k += comes_from_above(reach, d, k) ? 1 : -1;
    }
}

/* Myers, "An O(ND) Difference Algorithm and Its Variations". False if it needs too many edits. */
static bool fewest_edits(const struct middle *middle)
{
    ARRAY(int64_t) reach = {0};
    bool found = false;
    for (int64_t d = 0; d <= MOST_EDITS && !found; d++) {
        array_reserve(&reach, (size_t)((d + 1) * (d + 2) / 2));
        for (int64_t k = -d; k <= d && !found; k += 2) {
            int64_t x = after_edit(reach.items, d, k);
            while (x < middle->n && x - k < middle->m && middle->a[x] == middle->b[x - k])
                x++;
            *cell(reach.items, d, k) = x;
            found = x >= middle->n && x - k >= middle->m;
            if (found)
                trace_back(middle, reach.items, d, k);
        }
    }
    array_finish(&reach);
    return found;
}

/* Offers each key of b the same occurrence of it in a. */
static uint32_t *pair_occurrences(const struct middle *middle)
{
    struct map first = {0};
    uint32_t *next = xcalloc((size_t)middle->n, sizeof(*next));
    uint32_t *offer = xcalloc((size_t)middle->m, sizeof(*offer));
    for (uint32_t i = (uint32_t)middle->n; i-- > 0;) {
        uint32_t *slot = map_slot(&first, middle->a[i]);
        next[i] = *slot;
        *slot = i;
    }
    for (int64_t j = 0; j < middle->m; j++) {
        uint32_t *slot = map_slot(&first, middle->b[j]);
        offer[j] = *slot;
        if (*slot != MAP_NONE)
            *slot = next[*slot];
    }
    free(next);
    map_finish(&first);
    return offer;
}

/* Keeps the longest increasing run of those offers. */
static void increasing_occurrences(const struct middle *middle)
{
    uint32_t *offer = pair_occurrences(middle), length = 0;
    uint32_t *tails = xcalloc((size_t)middle->m, sizeof(*tails));
    uint32_t *before = xcalloc((size_t)middle->m, sizeof(*before));
    for (uint32_t j = 0; j < middle->m; j++) {
        if (offer[j] == MAP_NONE)
            continue;
        uint32_t low = 0;
        for (uint32_t high = length; low < high;) {
            uint32_t half = low + (high - low) / 2;
            if (offer[tails[half]] < offer[j])
                low = half + 1;
            else
                high = half;
        }
        before[j] = low ? tails[low - 1] : MAP_NONE;
        tails[low] = j;
        length += low == length;
    }
    for (uint32_t j = length ? tails[length - 1] : MAP_NONE; j != MAP_NONE; j = before[j])
        middle->partner[j] = offer[j] + middle->offset;
    free(before);
    free(tails);
    free(offer);
}

void lcs(const uint64_t *a, uint32_t n, const uint64_t *b, uint32_t m, uint32_t *partner)
{
    uint32_t start = 0;
    for (uint32_t j = 0; j < m; j++)
        partner[j] = MAP_NONE;
    for (; start < n && start < m && a[start] == b[start]; start++)
        partner[start] = start;
    while (n > start && m > start && a[n - 1] == b[m - 1])
        partner[--m] = --n;

    struct middle middle = {a + start, b + start, n - start, m - start, start, partner + start};
    if (middle.n && middle.m && !fewest_edits(&middle))
        increasing_occurrences(&middle);
}
