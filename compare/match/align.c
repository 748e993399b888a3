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

/* One of the two sequences, with each event's partner in the other. */
struct half {
    const struct sequence *events;
    uint32_t *partner;
};

struct aligner {
    struct half a, b;
    bool *moved; /* for b: paired out of order, so no anchor for what lies around it */
    bool *guessed;
};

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
    return level == levels || shape_has(shape, level->parts & (BY_NAME | BY_SHADERS | BY_TARGET));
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
        if (half->partner[i] == MAP_NONE && takes_part(&half->events->shapes[i], level)) {
            array_add(&left->keys, shape_key(&half->events->shapes[i], level->parts));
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
    uint32_t n = aligner->a.events->len, m = aligner->b.events->len, a_from = 0, b_from = 0;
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

static void index_keys(struct map *where, const struct half *half, unsigned parts)
{
    for (uint32_t i = 0; i < half->events->len; i++) {
        uint32_t *slot = map_slot(where, shape_key(&half->events->shapes[i], parts));
        *slot = *slot == MAP_NONE ? i : MAP_SEVERAL;
    }
}

/* An event that is the only one of its key on both sides is the same one, wherever it went. */
static void pair_moved(struct aligner *aligner, const struct level *level)
{
    unsigned parts = level->parts;
    struct map in_a = {0}, in_b = {0};
    index_keys(&in_a, &aligner->a, parts);
    index_keys(&in_b, &aligner->b, parts);
    for (uint32_t j = 0; j < aligner->b.events->len; j++) {
        const struct shape *shape = &aligner->b.events->shapes[j];
        uint64_t key = shape_key(shape, parts);
        uint32_t i = map_get(&in_a, key);
        bool telling = takes_part(shape, level) && is_telling(shape, level);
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

/* Marks each row of look-alikes of which only some have a partner. */
static void mark_ties(const struct half *half, bool *tied)
{
    const struct shape *shapes = half->events->shapes;
    for (uint32_t first = 0, end = 0; first < half->events->len; first = end) {
        uint32_t paired = 0;
        while (end < half->events->len &&
               shape_key(&shapes[end], BY_EVERYTHING) == shape_key(&shapes[first], BY_EVERYTHING))
            paired += half->partner[end++] != MAP_NONE;
        for (uint32_t i = first; paired && paired < end - first && i < end; i++)
            tied[i] = true;
    }
}

static bool agree(const struct sequence *a, const struct sequence *b, const struct level *level)
{
    for (uint32_t i = 0; i < a->len && a->len == b->len; i++) {
        bool known = a->timed[i] && b->timed[i];
        if (shape_key(&a->shapes[i], known ? level->parts : 0) !=
            shape_key(&b->shapes[i], known ? level->parts : 0))
            return false;
    }
    return a->len == b->len;
}

/* Whether the index pairs as many items exactly as the alignment so far does, and all of them at
 * some looser level. A few changed draw counts among look-alikes must not shift the rest. */
static bool index_is_as_good(const struct aligner *aligner)
{
    const struct sequence *a = aligner->a.events, *b = aligner->b.events;
    int64_t lead = 0;
    for (uint32_t j = 0; j < b->len && a->len == b->len; j++) {
        lead += shape_key(&a->shapes[j], BY_EVERYTHING) == shape_key(&b->shapes[j], BY_EVERYTHING);
        lead -= aligner->b.partner[j] != MAP_NONE;
    }
    for (const struct level *level = levels; lead >= 0 && level < levels + COUNT_OF(levels);
         level++) {
        if (!level->needs && agree(a, b, level))
            return true;
    }
    return false;
}

static void pair_by_index(struct aligner *aligner, bool guessed)
{
    for (uint32_t i = 0; i < aligner->b.events->len; i++) {
        pair(aligner, i, i);
        aligner->guessed[i] = guessed;
    }
}

static bool is_beside_unmatched(const struct half *half, uint32_t i)
{
    return (i > 0 && half->partner[i - 1] == MAP_NONE) ||
           (i + 1 < half->events->len && half->partner[i + 1] == MAP_NONE);
}

/* With no name, other shaders and a neighbour gone, it may as well be two passes fused into one. */
static bool may_be_other_work(const struct aligner *aligner, uint32_t i, uint32_t j)
{
    const struct shape *a = &aligner->a.events->shapes[i], *b = &aligner->b.events->shapes[j];
    return !shape_has(a, BY_NAME) && a->parts[PART_SHADERS] != b->parts[PART_SHADERS] &&
           (is_beside_unmatched(&aligner->a, i) || is_beside_unmatched(&aligner->b, j));
}

static void pair_loosely(struct aligner *aligner)
{
    uint32_t n = aligner->a.events->len, m = aligner->b.events->len, matched = 0;
    for (const struct level *level = levels + 1; level < levels + COUNT_OF(levels); level++) {
        pair_moved(aligner, level);
        pair_in_gaps(aligner, level);
    }
    pair_moved_alike(aligner, BY_EVERYTHING);

    bool *tied_in_a = xcalloc(n, sizeof(bool));
    mark_ties(&aligner->a, tied_in_a);
    mark_ties(&aligner->b, aligner->guessed);
    for (uint32_t j = 0; j < m; j++) {
        uint32_t i = aligner->b.partner[j];
        aligner->guessed[j] |= i != MAP_NONE && (tied_in_a[i] || may_be_other_work(aligner, i, j));
        matched += i != MAP_NONE;
    }
    free(tied_in_a);
    /* With nothing in common but their number, as at another resolution, the index is the best
     * guess.
     */
    if (!matched && n == m)
        pair_by_index(aligner, true);
}

void alignment_init(struct alignment *alignment, const struct sequence *a, const struct sequence *b)
{
    struct aligner aligner = {{a, map_none_array(a->len)},
                              {b, map_none_array(b->len)},
                              xcalloc(b->len, sizeof(bool)),
                              xcalloc(b->len, sizeof(bool))};
    bool by_index = agree(a, b, levels);
    if (!by_index) {
        pair_in_gaps(&aligner, levels);
        pair_moved(&aligner, levels);
        by_index = index_is_as_good(&aligner);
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

void sequence_init(struct sequence *sequence, uint32_t len)
{
    *sequence = (struct sequence){len, xcalloc(len, sizeof(*sequence->shapes)),
                                  xcalloc(len, sizeof(*sequence->timed))};
}

void sequence_finish(struct sequence *sequence)
{
    free(sequence->shapes);
    free(sequence->timed);
}
