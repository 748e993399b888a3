#include "compare/match/align.h"

#include "common/array.h"
#include "compare/match/lcs.h"

/* Items agree at a level if they agree in its parts, and have one of those that it needs. */
static const struct level {
    unsigned parts, needs;
} levels[] = {
    {BY_EVERYTHING, 0},
    {BY_NAME | BY_FORM | BY_CODE | BY_WORK, 0},   /* moved to another queue or target */
    {BY_NAME | BY_FORM | BY_CODE, 0},             /* more or less work */
    {BY_NAME | BY_FORM | BY_SHADERS, BY_SHADERS}, /* specialised differently */
    {BY_NAME | BY_FORM | BY_TARGET, BY_TARGET},   /* from here on, with edited shaders */
    {BY_NAME | BY_FORM | BY_WORK, 0},
    {BY_NAME | BY_FORM, 0},
    {BY_NAME, BY_NAME}, /* resized */
    {BY_NAME | BY_CODE, BY_SHADERS},
    {BY_FORM | BY_CODE | BY_WORK, BY_SHADERS}, /* renamed */
};

/* One of the two sequences, with each item's partner in the other. */
struct half {
    const struct shape *shapes;
    uint32_t len;
    uint32_t *partner;
};

struct aligner {
    struct half a, b;
    bool *moved; /* for b: paired out of order, so no anchor for what lies around it */
    bool *guessed;
};

static uint64_t key_of(const struct half *half, uint32_t i, unsigned parts)
{
    return shape_key(&half->shapes[i], parts);
}

static void pair(struct aligner *aligner, uint32_t i, uint32_t j)
{
    aligner->a.partner[i] = j;
    aligner->b.partner[j] = i;
}

static bool takes_part(const struct shape *shape, const struct level *level)
{
    return !level->needs || shape_has(shape, level->needs);
}

/* Whether agreeing at this level says more than that two items have the same size. */
static bool is_telling(const struct shape *shape, const struct level *level)
{
    return level == levels || (takes_part(shape, level) &&
                               shape_has(shape, level->parts & (BY_NAME | BY_SHADERS | BY_TARGET)));
}

struct leftovers {
    ARRAY(uint64_t) keys;
    ARRAY(uint32_t) positions;
};

static void gather_leftovers(struct leftovers *left, const struct half *half, uint32_t from,
                             uint32_t to, const struct level *level)
{
    left->keys.len = left->positions.len = 0;
    for (uint32_t i = from; i < to; i++) {
        if (half->partner[i] == MAP_NONE && takes_part(&half->shapes[i], level)) {
            array_add(&left->keys, key_of(half, i, level->parts));
            array_add(&left->positions, i);
        }
    }
}

/* Past the first level, a pair is a guess if one side of the gap has more of its key. */
static void pair_leftovers(struct aligner *aligner, const struct leftovers *a,
                           const struct leftovers *b, const struct level *level, uint32_t *found)
{
    /* A surplus counts from MAP_NONE, a new slot's value, and so is back there when even. */
    struct map surplus = {0};
    for (size_t k = 0; level != levels && k < a->keys.len; k++)
        --*map_slot(&surplus, a->keys.items[k]);
    for (size_t k = 0; level != levels && k < b->keys.len; k++)
        ++*map_slot(&surplus, b->keys.items[k]);
    lcs(a->keys.items, (uint32_t)a->keys.len, b->keys.items, (uint32_t)b->keys.len, found);
    for (size_t k = 0; k < b->keys.len; k++) {
        if (found[k] == MAP_NONE)
            continue;
        pair(aligner, a->positions.items[found[k]], b->positions.items[k]);
        aligner->guessed[b->positions.items[k]] = map_get(&surplus, b->keys.items[k]) != MAP_NONE;
    }
    map_finish(&surplus);
}

static void pair_in_gaps(struct aligner *aligner, const struct level *level)
{
    uint32_t n = aligner->a.len, m = aligner->b.len, a_from = 0, b_from = 0;
    uint32_t *found = xcalloc(m, sizeof(*found));
    struct leftovers a = {0}, b = {0};
    for (uint32_t j = 0; j <= m; j++) {
        if (j < m && (aligner->b.partner[j] == MAP_NONE || aligner->moved[j]))
            continue;
        uint32_t anchor = j < m ? aligner->b.partner[j] : n;
        gather_leftovers(&a, &aligner->a, a_from, anchor, level);
        gather_leftovers(&b, &aligner->b, b_from, j, level);
        if (a.keys.len && b.keys.len)
            pair_leftovers(aligner, &a, &b, level, found);
        a_from = anchor + 1;
        b_from = j + 1;
    }
    array_finish(&a.keys);
    array_finish(&a.positions);
    array_finish(&b.keys);
    array_finish(&b.positions);
    free(found);
}

/* How many items have each key, counted from MAP_NONE. */
static struct map count_keys(const struct half *half, unsigned parts, bool left_over)
{
    struct map counts = {0};
    for (uint32_t i = 0; i < half->len; i++)
        *map_slot(&counts, key_of(half, i, parts)) += !left_over || half->partner[i] == MAP_NONE;
    return counts;
}

/* An item that is the only one of its key on both sides is the same one, wherever it went. As a
 * last resort, look-alikes that are left over in equal numbers have moved too, and pair in order.
 */
static void pair_moved(struct aligner *aligner, const struct level *level, bool last_resort)
{
    const struct half *a = &aligner->a, *b = &aligner->b;
    struct map in_a = count_keys(a, level->parts, last_resort), heads = {0};
    struct map in_b = count_keys(b, level->parts, last_resort);
    uint32_t *next = map_none_array(a->len); /* chains the unpaired items of a key */
    for (uint32_t i = a->len; i-- > 0;) {
        uint32_t *head = map_slot(&heads, key_of(a, i, level->parts));
        next[i] = *head;
        *head = a->partner[i] == MAP_NONE ? i : *head;
    }
    for (uint32_t j = 0; j < b->len; j++) {
        uint64_t key = key_of(b, j, level->parts);
        uint32_t *head = map_slot(&heads, key), others = map_get(&in_b, key);
        if (b->partner[j] != MAP_NONE || *head == MAP_NONE || map_get(&in_a, key) != others ||
            (others && !last_resort) || !is_telling(&b->shapes[j], level))
            continue;
        pair(aligner, *head, j);
        aligner->moved[j] = true;
        *head = next[*head];
    }
    free(next);
    map_finish(&heads);
    map_finish(&in_a);
    map_finish(&in_b);
}

/* Marks each row of look-alikes of which only some have a partner. */
static void mark_ties(const struct half *half, bool *tied)
{
    for (uint32_t first = 0, end = 0; first < half->len; first = end) {
        uint32_t paired = 0;
        while (end < half->len &&
               key_of(half, end, BY_EVERYTHING) == key_of(half, first, BY_EVERYTHING))
            paired += half->partner[end++] != MAP_NONE;
        for (uint32_t i = first; paired && paired < end - first && i < end; i++)
            tied[i] = true;
    }
}

static bool agree(const struct half *a, const struct half *b, unsigned parts)
{
    for (uint32_t i = 0; i < a->len && a->len == b->len; i++) {
        unsigned known = a->shapes[i].partial || b->shapes[i].partial ? 0 : parts;
        if (key_of(a, i, known) != key_of(b, i, known))
            return false;
    }
    return a->len == b->len;
}

/* Whether the index pairs as many items exactly as the alignment so far does, and all of them by
 * name and form. A few changed draw counts among look-alikes must not shift the rest. */
static bool index_is_as_good(const struct half *a, const struct half *b)
{
    int64_t lead = 0;
    for (uint32_t j = 0; j < b->len && a->len == b->len; j++) {
        lead += key_of(a, j, BY_EVERYTHING) == key_of(b, j, BY_EVERYTHING);
        lead -= b->partner[j] != MAP_NONE;
    }
    return lead >= 0 && agree(a, b, BY_NAME | BY_FORM);
}

static void pair_by_index(struct aligner *aligner, bool guessed)
{
    for (uint32_t i = 0; i < aligner->b.len; i++) {
        pair(aligner, i, i);
        aligner->guessed[i] = guessed;
    }
}

static bool is_beside_unmatched(const struct half *half, uint32_t i)
{
    return (i > 0 && half->partner[i - 1] == MAP_NONE) ||
           (i + 1 < half->len && half->partner[i + 1] == MAP_NONE);
}

/* With no name, other shaders and a neighbour gone, it may as well be two passes fused into one. */
static bool may_be_other_work(const struct aligner *aligner, uint32_t i, uint32_t j)
{
    const struct shape *a = &aligner->a.shapes[i], *b = &aligner->b.shapes[j];
    return !shape_has(a, BY_NAME) && a->parts[PART_SHADERS] != b->parts[PART_SHADERS] &&
           (is_beside_unmatched(&aligner->a, i) || is_beside_unmatched(&aligner->b, j));
}

static void pair_loosely(struct aligner *aligner)
{
    uint32_t n = aligner->a.len, m = aligner->b.len, matched = 0;
    for (const struct level *level = levels + 1; level < levels + COUNT_OF(levels); level++) {
        pair_moved(aligner, level, false);
        pair_in_gaps(aligner, level);
    }
    pair_moved(aligner, levels, true);

    bool *tied_in_a = xcalloc(n, sizeof(bool));
    mark_ties(&aligner->a, tied_in_a);
    mark_ties(&aligner->b, aligner->guessed);
    for (uint32_t j = 0; j < m; j++) {
        uint32_t i = aligner->b.partner[j];
        aligner->guessed[j] |= i != MAP_NONE && (tied_in_a[i] || may_be_other_work(aligner, i, j));
        matched += i != MAP_NONE;
    }
    free(tied_in_a);
    /* With nothing in common but their number, as at another size, the index is the best guess. */
    if (!matched && n == m)
        pair_by_index(aligner, true);
}

void alignment_init(struct alignment *alignment, const struct sequence *a, const struct sequence *b)
{
    struct aligner aligner = {{a->items, (uint32_t)a->len, map_none_array(a->len)},
                              {b->items, (uint32_t)b->len, map_none_array(b->len)},
                              xcalloc(b->len, sizeof(bool)),
                              xcalloc(b->len, sizeof(bool))};
    bool by_index = agree(&aligner.a, &aligner.b, BY_EVERYTHING);
    if (!by_index) {
        pair_in_gaps(&aligner, levels);
        pair_moved(&aligner, levels, false);
        by_index = index_is_as_good(&aligner.a, &aligner.b);
    }
    if (by_index)
        pair_by_index(&aligner, false);
    else
        pair_loosely(&aligner);

    *alignment = (struct alignment){aligner.b.partner, aligner.guessed, a->len == b->len};
    for (uint32_t j = 0; j < b->len; j++)
        alignment->by_index &= alignment->partner[j] == j;
    free(aligner.a.partner);
    free(aligner.moved);
}

void alignment_finish(struct alignment *alignment)
{
    free(alignment->partner);
    free(alignment->guessed);
}
