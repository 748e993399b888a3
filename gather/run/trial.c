#include "gather/run/trial.h"

#include <string.h>

#include "common/row.h"
#include "common/vocabulary.h"
#include "gather/base/clock.h"
#include "gather/plan/kept.h"
#include "gather/plan/variant.h"
#include "gather/results/agreement.h"

/* A live program may draw a frame twice in one run, which shifts the rest. Another build never
 * agrees, so one run that does is proof. */
enum { MOST_TRIES = 10 };

/* Adds the trace's sets of shaders to the map. Returns how many were new to it. */
static size_t add_shaders(struct map *seen, const char *trace)
{
    FILE *file = fopen(trace, "re");
    if (!file)
        return 0;
    size_t count = 0, capacity = 0;
    char *line = NULL;
    struct row row;
    for (ssize_t length; (length = getline(&line, &capacity, file)) > 0;) {
        const char *shaders =
            row_parse(&row, line, (size_t)length) ? row_find(&row, "shaders") : NULL;
        uint32_t *slot =
            shaders ? map_slot(seen, hash_bytes(0, shaders, strcspn(shaders, ",\n"))) : NULL;
        if (slot && *slot == MAP_NONE) {
            *slot = 0;
            count++;
        }
    }
    free(line);
    fclose(file);
    return count;
}

/* Without an inspection, timed traces still name their shaders. */
static char *compare_with_timed(const struct run *run, const struct record *last)
{
    char *stored = series_run_path(run->step.series, NULL, last->loop, RESULTS_TRACE);
    struct map seen = {0};
    bool differ = record_has_same_frames(last, &run->record) && add_shaders(&seen, stored) &&
                  add_shaders(&seen, run->trace->path);
    map_finish(&seen);
    free(stored);
    return differ ? xstrdup("its shaders differ") : NULL;
}

static char *compare_with_inspection(const struct run *run, const struct record *last)
{
    const struct series *series = run->step.series;
    struct record second;
    bool has_twin = inspection_check(&second, series->folder, last->alias, 1, last->gather_id) ==
                    INSPECTION_CURRENT;
    char *first = inspection_path(series->folder, last->alias, 0, RESULTS_TRACE);
    char *twin = has_twin ? inspection_path(series->folder, last->alias, 1, RESULTS_TRACE) : NULL;
    char *difference = inspections_differ(first, run->trace->path, twin);
    free(twin);
    free(first);
    record_finish(&second);
    return difference;
}

static char *judge(const struct run *run, const struct record *last)
{
    if (!run->record.succeeded)
        return xstrdup(run->record.failure ? run->record.failure : "it was interrupted");
    char *difference = run->step.purpose == PURPOSE_INSPECTING ? compare_with_inspection(run, last)
                                                               : compare_with_timed(run, last);
    char *reason =
        difference ? xasprintf("%s now, as when a file of data was edited", difference) : NULL;
    free(difference);
    return reason;
}

/* Returns NULL, or how the run differs. Sets ran if the run itself succeeded. */
static char *try_once(struct run_context *context, const struct step *step,
                      const struct record *last, bool *ran)
{
    struct run run;
    run_start(&run, context, step);
    while (run_poll(&run, clock_seconds()))
        runs_wait(&run, 1);
    runs_read_sensors(&run, 1);
    run_conclude(&run);
    char *reason = judge(&run, last);
    *ran = run.record.succeeded;
    run_finish(&run);
    return reason;
}

char *trial_run(struct run_context *context, struct job *job)
{
    struct series *series = kept_series(job);
    const struct record *last = history_find(&job->workload->history, series->alias->name);
    struct record inspected;
    bool inspects = inspection_check(&inspected, series->folder, last->alias, 0, last->gather_id) ==
                        INSPECTION_CURRENT &&
                    inspected.inspect_frames;
    if (inspects) {
        series->inspecting = (struct measuring){.stop_after = inspected.stop_after,
                                                .timeout = inspected.timeout,
                                                .events = inspected.events,
                                                .frame_end = inspected.frame_end};
        job->inspect_frames = inspected.inspect_frames;
        job->inspect_limit = inspected.inspect_limit.value;
    }

    struct step step = {job, series, inspects ? PURPOSE_INSPECTING : PURPOSE_WARM_UP,
                        .is_trial = true};
    char *reason = NULL;
    bool ran;
    int tries = 0;
    do {
        free(reason);
        reason = try_once(context, &step, last, &ran);
    } while (reason && ran && ++tries < MOST_TRIES);

    const struct measuring *now = &job->workload->measuring;
    struct record to_come = {.stop_after = now->stop_after,
                             .events = (char *)now->events,
                             .frame_end = (char *)now->frame_end};
    if (inspects && record_has_same_frames(&inspected, &to_come))
        series->inspected_with = last->gather_id;
    series->inspecting = (struct measuring){0};
    job->inspect_frames = NULL;
    record_finish(&inspected);
    return reason;
}
