#include "compare/analysis/decision.h"

#include <math.h>

#include "common/map.h"

/* Tests that are corrected together. */
struct part {
    double share; /* of alpha */
    ARRAY(struct test *) tests;
};

/* All the findings of one workload and candidate borrow the same array. */
static uint64_t workload_key(const double *run_frames)
{
    return hash_number(0, (uintptr_t)run_frames);
}

/* As the gather counted them, but of this report, which may hold more than the gather knew of. */
static size_t count_comparisons(const struct result *result)
{
    size_t count = 0;
    array_each (comparison, &result->comparisons) {
        size_t workloads = 0;
        array_each (workload, &comparison->workloads)
            workloads += workload->sides[SIDE_A].run_frames != NULL;
        count += workloads + (workloads > 1);
    }
    return count;
}

static void part_decide(const struct part *part, const struct criteria *criteria)
{
    struct test *own = xcalloc(part->tests.len, sizeof(*own));
    for (size_t i = 0; i < part->tests.len; i++) {
        own[i] = *part->tests.items[i];
        own[i].design.alpha_share *= part->share;
    }
    tests_decide(own, part->tests.len, criteria);
    for (size_t i = 0; i < part->tests.len; i++)
        part->tests.items[i]->level = own[i].level;
    free(own);
}

void decision_judge_tests(struct result *result, struct tests *tests)
{
    /* The first part has all other tests, and what is left of alpha. */
    ARRAY(struct part) parts = {0};
    array_add(&parts, (struct part){.share = 1});
    struct map places = {0};
    double comparisons = (double)count_comparisons(result);
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads) {
            if (!workload->look.planned)
                continue;
            double share = 1 / fmax((double)workload->look.comparisons, comparisons);
            *map_slot(&places, workload_key(workload->sides[SIDE_A].run_frames)) =
                (uint32_t)parts.len;
            array_add(&parts, (struct part){.share = share});
            parts.items->share -= share;
        }
    }
    if (parts.len == 1)
        tests_decide(tests->items, tests->len, &result->criteria);
    for (size_t i = 0; parts.len > 1 && i < tests->len; i++) {
        uint32_t place =
            map_get(&places, workload_key(tests->items[i].finding->run_frames[SIDE_A]));
        array_add(&parts.items[place == MAP_NONE ? 0 : place].tests, &tests->items[i]);
    }
    array_each (part, &parts) {
        if (part->tests.len)
            part_decide(part, &result->criteria);
        array_finish(&part->tests);
    }
    array_finish(&parts);
    map_finish(&places);
}

static bool is_open(const struct finding *finding)
{
    return !finding || finding->verdict == VERDICT_INCONCLUSIVE ||
           finding->evidence == EVIDENCE_FRAMES;
}

/* No number of loops gives a verdict to a pass that is paired by a guess. */
static bool must_be_decided(const struct finding *pass, const struct finding *gpu_time)
{
    if (!gpu_time || !pass_is_gpu_work(pass) || pass->event.guessed)
        return false;
    for (enum side side = SIDE_A; side < SIDES; side++) {
        if (finding_per_frame(pass, side) * pass->mean_ns[side] >=
            DECIDING_SHARE * gpu_time->mean_ns[side])
            return true;
    }
    return false;
}

void decision_find_open(struct comparison *comparison)
{
    array_each (workload, &comparison->workloads) {
        if (!workload->look.planned)
            continue;
        struct decision *decision = &workload->decision;
        const struct finding *gpu_time = workload_metric(workload, METRIC_GPU_TIME);
        decision->gpu_time_is_open = is_open(gpu_time);
        array_each (pass, &workload->passes) {
            if (must_be_decided(*pass, gpu_time) && is_open(*pass))
                array_add(&decision->open_passes, *pass);
        }
        decision->decided = !decision->gpu_time_is_open && !decision->open_passes.len;
    }
}
