#include "compare/match/lcs.h"

#include "common/array.h"

enum { MOST_EDITS = 1024 };

/* What is left to pair of both lists. */
struct stretch {
    const uint64_t *a, *b;
    int64_t n, m;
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

/* Myers, "An O(ND) Difference Algorithm and Its Variations". Returns the diagonal on which *edits
 * edits reach the end, or else on which the most that are allowed come nearest to it. */
static int64_t search(struct stretch rest, int64_t *reach, int64_t *edits)
{
    for (int64_t d = 0;; d++) {
        int64_t best = 0, furthest = -1;
        for (int64_t k = -d; k <= d; k += 2) {
            int64_t x = after_edit(reach, d, k);
            while (x < rest.n && x - k < rest.m && rest.a[x] == rest.b[x - k])
                x++;
            *cell(reach, d, k) = x;
            int64_t done = (x < rest.n ? x : rest.n) + (x - k < rest.m ? x - k : rest.m);
            best = done > furthest ? k : best;
            furthest = done > furthest ? done : furthest;
        }
        *edits = d;
        if (furthest == rest.n + rest.m || d == MOST_EDITS)
            return best;
    }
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

    size_t rows = 1 + ((size_t)n + m < MOST_EDITS ? n + m : MOST_EDITS);
    int64_t *reach = xreallocarray(NULL, rows * (rows + 1) / 2, sizeof(*reach));
    for (int64_t i = start, j = start, d; i < n && j < m;) {
        int64_t k = search((struct stretch){a + i, b + j, n - i, m - j}, reach, &d);
        int64_t in_a = *cell(reach, d, k), in_b = in_a - k;
        for (; d >= 0; d--) {
            for (int64_t x = after_edit(reach, d, k); x < *cell(reach, d, k); x++)
                partner[j + x - k] = (uint32_t)(i + x);
            k += d && comes_from_above(reach, d, k) ? 1 : -1;
        }
        i += in_a;
        j += in_b;
    }
    free(reach);
}
