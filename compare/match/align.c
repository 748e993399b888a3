#include "compare/match/align.h"

#include <math.h>

#include "common/array.h"
#include "compare/match/lcs.h"

enum { MOST_TIE_CELLS = 1 << 22 };

/* One of the two sequences, with each event's partner in the other. */
struct half {
    const struct sequence *events;
    uint32_t *partner;
};

struct aligner {
    struct half a, b;
    bool *moved; /* for b: paired out of order, so no anchor for what lies around it */
};

static void pair(struct aligner *aligner, uint32_t i, uint32_t j)
{
    aligner->a.partner[i] = j;
    aligner->b.partner[j] = i;
}

static bool has_key(const struct shape *shape, unsigned parts, bool first_level)
{
    return first_level || parts != BY_LABEL || shape->parts[PART_LABEL];
}

struct leftovers {
    ARRAY(uint64_t) keys;
    ARRAY(uint32_t) positions;
};

static void gather_leftovers(struct leftovers *left, const struct half *half, uint32_t from,
                             uint32_t to, unsigned parts, bool first_level)
{
    left->keys.len = left->positions.len = 0;
    for (uint32_t i = from; i < to; i++) {
        if (half->partner[i] == MAP_NONE && has_key(&half->events->shapes[i], parts, first_level)) {
            array_add(&left->keys, shape_key(&half->events->shapes[i], parts));
            array_add(&left->positions, i);
        }
    }
}

static void pair_in_gaps(struct aligner *aligner, unsigned parts, bool first_level)
{
    uint32_t n = aligner->a.events->len, m = aligner->b.events->len, a_from = 0, b_from = 0;
    uint32_t *found = xcalloc(m, sizeof(*found));
    struct leftovers a = {0}, b = {0};
    for (uint32_t j = 0; j <= m; j++) {
        if (j < m && (aligner->b.partner[j] == MAP_NONE || aligner->moved[j]))
            continue;
        uint32_t anchor = j < m ? aligner->b.partner[j] : n;
        gather_leftovers(&a, &aligner->a, a_from, anchor, parts, first_level);
        gather_leftovers(&b, &aligner->b, b_from, j, parts, first_level);
        if (a.keys.len && b.keys.len) {
            lcs(a.keys.items, (uint32_t)a.keys.len, b.keys.items, (uint32_t)b.keys.len, found);
            for (size_t k = 0; k < b.keys.len; k++) {
                if (found[k] != MAP_NONE)
                    pair(aligner, a.positions.items[found[k]], b.positions.items[k]);
            }
        }
        a_from = anchor + 1;
        b_from = j + 1;
    }
    array_finish(&a.keys);
    array_finish(&a.positions);
    array_finish(&b.keys);
    array_finish(&b.positions);
    free(found);
}

static void index_keys(struct map *where, const struct half *half, unsigned parts)
{
    for (uint32_t i = 0; i < half->events->len; i++) {
        uint32_t *slot = map_slot(where, shape_key(&half->events->shapes[i], parts));
        *slot = *slot == MAP_NONE ? i : MAP_SEVERAL;
    }
}

/* An event that is the only one of its key on both sides is the same one, wherever it went. */
static void pair_moved(struct aligner *aligner, unsigned parts, bool first_level)
{
    struct map in_a = {0}, in_b = {0};
    index_keys(&in_a, &aligner->a, parts);
    index_keys(&in_b, &aligner->b, parts);
    for (uint32_t j = 0; j < aligner->b.events->len; j++) {
        const struct shape *shape = &aligner->b.events->shapes[j];
        uint64_t key = shape_key(shape, parts);
        uint32_t i = map_get(&in_a, key);
        bool telling = first_level || (parts != BY_FORM && shape->parts[PART_LABEL]);
        if (telling && i < MAP_SEVERAL && map_get(&in_b, key) == j &&
            aligner->a.partner[i] == MAP_NONE && aligner->b.partner[j] == MAP_NONE) {
            pair(aligner, i, j);
            aligner->moved[j] = true;
        }
    }
    map_finish(&in_a);
    map_finish(&in_b);
}

/* Look-alikes that are left over in equal numbers have moved, and pair in order. */
static void pair_moved_alike(struct aligner *aligner, unsigned parts)
{
    const struct half *a = &aligner->a, *b = &aligner->b;
    /* A surplus counts from MAP_NONE, a new slot's value, and so is back there when even. */
    struct map surplus = {0}, heads = {0};
    uint32_t *next = map_none_array(a->events->len);
    for (uint32_t i = a->events->len; i-- > 0;) {
        if (a->partner[i] != MAP_NONE)
            continue;
        uint64_t key = shape_key(&a->events->shapes[i], parts);
        next[i] = map_get(&heads, key);
        *map_slot(&heads, key) = i;
        --*map_slot(&surplus, key);
    }
    for (uint32_t j = 0; j < b->events->len; j++) {
        if (b->partner[j] == MAP_NONE)
            ++*map_slot(&surplus, shape_key(&b->events->shapes[j], parts));
    }
    for (uint32_t j = 0; j < b->events->len; j++) {
        uint64_t key = shape_key(&b->events->shapes[j], parts);
        if (b->partner[j] != MAP_NONE || map_get(&surplus, key) != MAP_NONE)
            continue;
        uint32_t *head = map_slot(&heads, key);
        pair(aligner, *head, j);
        aligner->moved[j] = true;
        *head = next[*head];
    }
    free(next);
    map_finish(&surplus);
    map_finish(&heads);
}

/* Chooses which count of the look-alikes from first on keep a partner: fills skips[k] with how many
 * are passed over before the kth. */
static void skip_by_time(const struct half *longer, const struct half *other, uint32_t first,
                         const uint32_t *partners, uint32_t count, uint32_t extra, uint32_t *skips)
{
    size_t width = extra + 1;
    double *cost = xcalloc(width, sizeof(*cost));
    bool *skipped = xcalloc(count * width, sizeof(*skipped));
    for (uint32_t k = 0; k < count; k++) {
        for (uint32_t s = 0; s <= extra; s++) {
            double apart =
                longer->events->log_time[first + k + s] - other->events->log_time[partners[k]];
            cost[s] += isnan(apart) ? 0 : sqrt(fabs(apart));
            skipped[k * width + s] = s && cost[s - 1] <= cost[s];
            if (skipped[k * width + s])
                cost[s] = cost[s - 1];
        }
    }
    for (uint32_t k = count, s = extra; k-- > 0;) {
        while (skipped[k * width + s])
            s--;
        skips[k] = s;
    }
    free(skipped);
    free(cost);
}

static void settle_tie(struct half *longer, struct half *other, uint32_t first, uint32_t end,
                       enum ties ties, bool *tied)
{
    uint32_t count = 0;
    for (uint32_t i = first; i < end; i++)
        count += longer->partner[i] != MAP_NONE;
    if (count == 0 || count == end - first)
        return;

    uint32_t *partners = xcalloc(count, sizeof(*partners)), *skips = xcalloc(count, sizeof(*skips));
    for (uint32_t i = first, k = 0; i < end; i++) {
        if (longer->partner[i] != MAP_NONE)
            partners[k++] = longer->partner[i];
        longer->partner[i] = MAP_NONE;
        tied[i] = true;
    }
    uint32_t extra = end - first - count;
    if (ties == TIES_BY_TIME && (uint64_t)count * extra <= MOST_TIE_CELLS)
        skip_by_time(longer, other, first, partners, count, extra, skips);
    for (uint32_t k = 0; k < count; k++) {
        longer->partner[first + k + skips[k]] = partners[k];
        other->partner[partners[k]] = first + k + skips[k];
    }
    free(skips);
    free(partners);
}

static void settle_ties(struct half *longer, struct half *other, unsigned parts, enum ties ties,
                        bool *tied)
{
    const struct shape *shapes = longer->events->shapes;
    for (uint32_t first = 0, end = 1; first < longer->events->len; first = end++) {
        while (end < longer->events->len &&
               shape_key(&shapes[end], parts) == shape_key(&shapes[first], parts))
            end++;
        settle_tie(longer, other, first, end, ties, tied);
    }
}

bool sequences_agree(const struct sequence *a, const struct sequence *b, unsigned parts)
{
    for (uint32_t i = 0; i < a->len && a->len == b->len; i++) {
        unsigned known = a->timed[i] && b->timed[i] ? parts : 0;
        if (shape_key(&a->shapes[i], known) != shape_key(&b->shapes[i], known))
            return false;
    }
    return a->len == b->len;
}

void alignment_init_by_index(struct alignment *alignment, uint32_t a_len, uint32_t b_len)
{
    *alignment = (struct alignment){.partner = map_none_array(b_len),
                                    .tied = xcalloc(b_len, sizeof(bool)),
                                    .matched = a_len < b_len ? a_len : b_len,
                                    .by_index = true};
    for (uint32_t j = 0; j < alignment->matched; j++)
        alignment->partner[j] = j;
}

/* Whether the index pairs as many events exactly as the alignment so far does, and all of them at
 * some looser level. A few changed draw counts among look-alikes must not shift the rest. */
static bool index_is_as_good(const struct aligner *aligner, const unsigned *levels)
{
    const struct sequence *a = aligner->a.events, *b = aligner->b.events;
    int64_t lead = 0;
    for (uint32_t j = 0; j < b->len && a->len == b->len; j++) {
        lead += shape_key(&a->shapes[j], levels[0]) == shape_key(&b->shapes[j], levels[0]);
        lead -= aligner->b.partner[j] != MAP_NONE;
    }
    for (; lead >= 0 && *levels; levels++) {
        if (*levels != BY_LABEL && sequences_agree(a, b, *levels))
            return true;
    }
    return false;
}

static void conclude(struct alignment *alignment, struct aligner *aligner, unsigned parts,
                     enum ties ties)
{
    uint32_t n = aligner->a.events->len, m = aligner->b.events->len;
    bool *tied_in_a = xcalloc(n, sizeof(bool));
    *alignment = (struct alignment){
        .partner = aligner->b.partner, .tied = xcalloc(m, sizeof(bool)), .by_index = n == m};
    settle_ties(&aligner->a, &aligner->b, parts, ties, tied_in_a);
    settle_ties(&aligner->b, &aligner->a, parts, ties, alignment->tied);
    for (uint32_t j = 0; j < m; j++) {
        uint32_t i = alignment->partner[j];
        alignment->tied[j] |= i != MAP_NONE && tied_in_a[i];
        alignment->matched += i != MAP_NONE;
        alignment->ties += alignment->tied[j];
        alignment->by_index &= i == j;
    }
    free(tied_in_a);
}

void alignment_init(struct alignment *alignment, const struct sequence *a, const struct sequence *b,
                    const unsigned *levels, enum ties ties)
{
    if (sequences_agree(a, b, levels[0])) {
        alignment_init_by_index(alignment, a->len, b->len);
        return;
    }
    struct aligner aligner = {
        {a, map_none_array(a->len)}, {b, map_none_array(b->len)}, xcalloc(b->len, sizeof(bool))};
    pair_in_gaps(&aligner, levels[0], true);
    pair_moved(&aligner, levels[0], true);
    if (index_is_as_good(&aligner, levels)) {
        alignment_init_by_index(alignment, a->len, b->len);
        free(aligner.b.partner);
    } else {
        for (const unsigned *parts = levels + 1; *parts; parts++) {
            pair_moved(&aligner, *parts, false);
            pair_in_gaps(&aligner, *parts, false);
        }
        if (ties == TIES_BY_TIME)
            pair_moved_alike(&aligner, levels[0]);
        conclude(alignment, &aligner, levels[0], ties);
    }
    free(aligner.a.partner);
    free(aligner.moved);
}

void alignment_finish(struct alignment *alignment)
{
    free(alignment->partner);
    free(alignment->tied);
}
