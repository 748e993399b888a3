#include "compare/match/swaps.h"

#include <math.h>

#include "common/order.h"
#include "compare/match/shape.h"

/* A pass has moved if its time changed by the first factor, and is found again within the second.
 */
#define MOVED 1.2
#define FOUND_AGAIN 1.1

struct suspect {
    uint64_t look;
    struct event *pass;
    double log_ns[SIDES];
};

static int by_look(const void *left, const void *right)
{
    return ORDER(((const struct suspect *)left)->look, ((const struct suspect *)right)->look);
}

static bool have_the_same_times(const struct suspect *suspects, size_t count)
{
    double *times = xcalloc(count, SIDES * sizeof(*times));
    for (size_t i = 0; i < count; i++) {
        times[i] = suspects[i].log_ns[SIDE_A];
        times[count + i] = suspects[i].log_ns[SIDE_B];
    }
    sort_doubles(times, count);
    sort_doubles(times + count, count);
    bool same = true;
    for (size_t i = 0; i < count; i++)
        same &= fabs(times[i] - times[count + i]) < log(FOUND_AGAIN);
    free(times);
    return same;
}

void passes_doubt_swaps(struct events *passes)
{
    ARRAY(struct suspect) suspects = {0};
    array_each (pass, passes) {
        double a = log1p(samples_mean(&pass->sides[SIDE_A].samples));
        double b = log1p(samples_mean(&pass->sides[SIDE_B].samples));
        if (!(fabs(b - a) > log(MOVED)))
            continue;
        struct shape shape = shape_of(pass->sides[SIDE_A].params);
        uint64_t look =
            shape_key(&shape, BY_EVERYTHING & ~pass->varying_parts) + (uintptr_t)pass->kind;
        array_add(&suspects, (struct suspect){look, pass, {a, b}});
    }
    array_sort(&suspects, by_look);
    for (size_t first = 0, end = 1; first < suspects.len; first = end++) {
        while (end < suspects.len && suspects.items[end].look == suspects.items[first].look)
            end++;
        bool swapped = have_the_same_times(suspects.items + first, end - first);
        for (size_t i = first; i < end; i++)
            suspects.items[i].pass->guessed |= swapped;
    }
    array_finish(&suspects);
}
