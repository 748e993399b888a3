/* Gives finished runs their sensors' readings, and has them made again if a clock was ramping. */
#include "gather/run/clocks.h"
#include "gather/run/run.h"

static char *device_param(const void *trace, const char *key)
{
    return scan_device_param(trace, key);
}

static void read_sensors(struct run *run)
{
    run->trace = spool_update(&run->spool);
    if (!run->trace || run->watch.first_span == 0)
        return;
    record_take_device(&run->record, device_param, run->trace);
    struct working working = {run->watch.first_span, run_time_of_last_row(run),
                              run->trace->frames - run->watch.frames_before, &run->seat};
    clocks_describe(&run->record, &run->context->sampler, &working);
}

void runs_read_sensors(struct run *runs, size_t count)
{
    if (!count || !runs->context->sampler.sensors)
        return;
    struct run_context *context = runs->context;
    sampler_stop(&context->sampler);
    bool ramped = false, may_start_over = runs->step.purpose == PURPOSE_TIMED;
    for (struct run *run = runs; run < runs + count; run++) {
        if (run->record.started)
            read_sensors(run);
        ramped |= run->record.clock_ramped;
        may_start_over = may_start_over && run_went_well(run);
    }
    /* A clock that falls whenever a program starts ramps in every run. Those runs are kept, and the
     * report says so. */
    context->always_ramps |= ramped && context->remade_last_loop;
    context->remade_last_loop = ramped && may_start_over && !context->always_ramps;
    for (struct run *run = runs; context->remade_last_loop && run < runs + count; run++) {
        run->start_over = true;
        free(run->warning);
        run->warning = xasprintf("the GPU's clock was still rising during %s, so that loop is made "
                                 "again",
                                 run->step.job->workload->name);
    }
}
