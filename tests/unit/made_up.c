#include "tests/unit/made_up.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "compare/analysis/conclude.h"
#include "compare/analysis/workload.h"

enum { MOST_LOOPS = 10, MEMORY = 32 };

static struct works make_base(gsl_rng *random)
{
    static const char *const labels[] = {"a", "b", "c", "d", "e", "f", "g",
                                         "h", "i", "j", "k", "l", "m", "n"};
    static const unsigned sizes[] = {512, 960, 1920}, draws[] = {1, 1, 40, 300};
    struct works base = {0};
    for (unsigned i = 0, count = 8 + (unsigned)gsl_rng_uniform_int(random, 7); i < count; i++) {
        struct work work = {i, gsl_ran_flat(random, 1e5, 1e6), .shaders = 100 + i,
                            .label = labels[i]};
        work.size = sizes[gsl_rng_uniform_int(random, COUNT_OF(sizes))];
        work.draws = draws[gsl_rng_uniform_int(random, COUNT_OF(draws))];
        array_add(&base, work);
    }
    return base;
}

static void write_span(FILE *out, const char *place, const struct work *work, uint64_t start,
                       uint64_t end)
{
    const char *kind = work->is_kernel ? "compute" : "render_pass";
    fprintf(out, "%s%lu,start_%s,%s=%u, queue=%u.0, label=%s, truth=%u, \n", place,
            (unsigned long)start, kind, work->is_kernel ? "num_groups_x" : "width", work->size,
            work->queue, work->label ? work->label : "", work->truth);
    fprintf(out, "%s%lu,end_%s,", place, (unsigned long)end, kind);
    if (!work->is_kernel)
        fprintf(out, "drawCount=%u, ", work->draws);
    if (work->shaders)
        fprintf(out, "shaders=%x, variant=%x, ", work->shaders, work->variant);
    fputc('\n', out);
}

/* Returns the mean GPU time of its frames after the first, without noise. */
static double write_run(FILE *out, const struct made_up *made_up, struct moment now)
{
    unsigned memory[MEMORY] = {0}, batch = 0;
    double speed = 1 + gsl_ran_gaussian(now.random, 0.005), busy_ns = 0;
    uint64_t time = 1000000000;
    struct works frame = {0};
    now.memory = memory;
    for (; now.frame < now.frames; now.frame++, time += 200000, batch++) {
        frame.len = 0;
        made_up->make(&frame, &now);
        array_each (work, &frame) {
            bool begins_batch = work == frame.items || work->idle_ns > 0;
            double gap_ns = begins_batch ? 0 : 700 + work->gap_ns;
            char place[32];
            batch += begins_batch;
            snprintf(place, sizeof(place), "%u,%u,", made_up->frameless ? 0 : now.frame, batch);
            uint64_t start = time + (uint64_t)(work->idle_ns + gap_ns * speed);
            time = start +
                   (uint64_t)(work->ns * speed * (1 + gsl_ran_gaussian_ziggurat(now.random, 0.02)));
            write_span(out, place, work, start, time);
            busy_ns += now.frame ? work->ns + gap_ns : 0;
        }
    }
    array_finish(&frame);
    return busy_ns / (now.frames - 1);
}

static double load_run(struct loaded_run *run, const struct made_up *made_up, struct moment now)
{
    FILE *file = fdopen(memfd_create("trace", 0), "w+");
    double busy_ns = write_run(file, made_up, now);
    rewind(file);
    if (!trace_read_fd(&run->trace, fileno(file), "made-up",
                       &(struct trace_selection){.every_pass = true}))
        abort();
    fclose(file);
    return busy_ns;
}

static void judge(struct answer *answer, struct loaded_run runs[SIDES][MOST_LOOPS], size_t loops,
                  bool paired)
{
    const struct analysis_options options = {.paired = paired,
                                             .criteria = {0.05, 0.5, .margin = 2}};
    answer->result = (struct result){.criteria = options.criteria, .gate = {LIMIT_HURT, NAN, NAN}};
    struct comparison *comparison = array_push(&answer->result.comparisons, (struct comparison){0});
    struct workload *workload = array_push(&comparison->workloads, (struct workload){.name = "w"});
    workload_measure(workload, &(struct alias_runs){"a", runs[SIDE_A], .len = loops},
                     &(struct alias_runs){"b", runs[SIDE_B], .len = loops}, &options);
    result_select(&answer->result, NULL);
    result_conclude(&answer->result, false);
    result_write_notes(&answer->result, NOTE_WARNING, &answer->result.warnings);
    answer->workload = workload;
}

void answer_init(struct answer *answer, const struct made_up *made_up, unsigned long seed)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
    gsl_rng_set(random, seed);
    struct works base = make_base(random);
    unsigned loops = made_up->loops ? made_up->loops : MOST_LOOPS, frames = 60;
    struct catalog_run entries[SIDES][MOST_LOOPS];
    struct loaded_run runs[SIDES][MOST_LOOPS];
    double busy_ns[SIDES] = {0};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        frames = made_up->frames[side] ? made_up->frames[side] : frames;
        for (unsigned loop = 0; loop < loops; loop++) {
            entries[side][loop] = (struct catalog_run){
                .alias = side ? "b" : "a", .loop = loop, .trace_path = "made-up"};
            runs[side][loop] = (struct loaded_run){.entry = &entries[side][loop]};
            busy_ns[side] +=
                load_run(&runs[side][loop], made_up,
                         (struct moment){side == SIDE_B, loop, 0, frames, random, NULL, &base});
        }
    }
    judge(answer, runs, loops, !made_up->apart);
    answer->true_percent = 100 * (busy_ns[SIDE_B] / busy_ns[SIDE_A] - 1);
    for (unsigned i = 0; i < SIDES * loops; i++)
        loaded_run_finish(&runs[i % SIDES][i / SIDES]);
    array_finish(&base);
    gsl_rng_free(random);
}

void answer_finish(struct answer *answer)
{
    result_finish(&answer->result);
}

unsigned pass_truth(const struct finding *pass)
{
    const struct event_side *sides = pass->event.sides;
    return (unsigned)strtoul(
        params_get(sides[sides[SIDE_A].present ? SIDE_A : SIDE_B].params, "truth"), NULL, 10);
}
