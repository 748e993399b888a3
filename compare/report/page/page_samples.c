#include "compare/report/page/page_samples.h"

#include <math.h>

static json_t *whole(double ns)
{
    return json_number(round(ns));
}

struct ranked {
    double ns;
    uint32_t position;
};

static int compare_ranked(const void *a, const void *b)
{
    const struct ranked *x = a, *y = b;
    return x->ns != y->ns ? ORDER(x->ns, y->ns) : ORDER(x->position, y->position);
}

static struct ranked *rank_samples(const struct samples *samples)
{
    struct ranked *ranked = xcalloc(samples->len, sizeof(*ranked));
    for (uint32_t i = 0; i < samples->len; i++)
        ranked[i] = (struct ranked){samples->ns[i], i};
    qsort(ranked, samples->len, sizeof(*ranked), compare_ranked);
    return ranked;
}

/* An array for each run, in frame order. Where there are too many samples, those at evenly spaced
 * ranks stand for the rest, which keeps the shape of the distribution and both its ends. */
static json_t *thinned_samples(const struct samples *samples, const struct ranked *ranked,
                               uint32_t points)
{
    bool *chosen = xcalloc(samples->len, sizeof(*chosen));
    for (uint64_t i = 0; samples->len && i < points; i++)
        chosen[ranked[samples->len > points ? i * (samples->len - 1) / (points - 1)
                                            : i % samples->len]
                   .position] = true;

    /* Runs beyond the limit count in the distribution only, so they share one last array. */
    json_t *runs = json_array(), *run = NULL;
    for (uint32_t r = 0; r < samples->runs; r++) {
        if (r <= points)
            json_array_append_new(runs, run = json_array());
        for (uint32_t i = samples->run_start[r]; i < samples->run_start[r + 1]; i++) {
            if (chosen[i])
                json_array_append_new(run, whole(samples->ns[i]));
        }
    }
    free(chosen);
    return runs;
}

/* Where the two cumulative distributions are furthest apart: [duration, A's share, B's share]. */
static json_t *widest_gap(const struct ranked *a, size_t a_len, const struct ranked *b,
                          size_t b_len)
{
    double at = NAN, a_share = 0, b_share = 0;
    for (size_t i = 0, j = 0; i < a_len && j < b_len;) {
        double ns = fmin(a[i].ns, b[j].ns);
        while (i < a_len && a[i].ns == ns)
            i++;
        while (j < b_len && b[j].ns == ns)
            j++;
        double x = (double)i / (double)a_len, y = (double)j / (double)b_len;
        if (isnan(at) || fabs(x - y) > fabs(a_share - b_share)) {
            /* The gap holds up to the next sample, and is best seen halfway there. */
            double next = fmin(i < a_len ? a[i].ns : NAN, j < b_len ? b[j].ns : NAN);
            at = isnan(next) ? ns : (ns + next) / 2;
            a_share = x;
            b_share = y;
        }
    }
    return json_pack("[ooo]", json_number(at), page_number(a_share), page_number(b_share));
}

static json_t *side_data(const struct finding *pass, enum side side, const struct ranked *ranked,
                         uint32_t points)
{
    const struct samples *samples = &pass->event.sides[side].samples;
    if (!pass->event.sides[side].present)
        return json_null();
    json_t *run_ns = json_array();
    for (uint32_t r = 0; pass->run_ns[side] && r < samples->runs && r < points; r++)
        json_array_append_new(run_ns, whole(pass->run_ns[side][r]));
    double ns = finding_is_matched(pass) ? pass->change.ns[side] : pass->mean_ns[side];
    return json_pack("{so sI sI sI so so}", "ns", whole(ns), "count", (json_int_t)samples->len,
                     "runs", (json_int_t)samples->runs, "usedRuns", (json_int_t)pass->runs[side],
                     "runNs", run_ns, "samples", thinned_samples(samples, ranked, points));
}

void page_put_samples(json_t *object, const struct finding *pass, uint32_t points)
{
    const struct samples *a = &pass->event.sides[SIDE_A].samples,
                         *b = &pass->event.sides[SIDE_B].samples;
    struct ranked *a_ranked = rank_samples(a), *b_ranked = rank_samples(b);
    json_put(object, "a", side_data(pass, SIDE_A, a_ranked, points));
    json_put(object, "b", side_data(pass, SIDE_B, b_ranked, points));
    if (a->len && b->len && !pass->ks_of_runs)
        json_put(object, "gap", widest_gap(a_ranked, a->len, b_ranked, b->len));
    free(a_ranked);
    free(b_ranked);
}
