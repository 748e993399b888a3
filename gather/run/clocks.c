#include "gather/run/clocks.h"

#include <math.h>

/* A clock ramps if the first quarter of the work had this much less of it than the second half. */
#define RAMP_SHARE 0.05
/* Energy is divided between runs that take turns only if its counter moves this often in a turn. */
#define STEPS_IN_A_TURN 4

/* One sensor's samples from the time in which the run worked. */
struct readings {
    ARRAY(double) values;
    double growth, seconds; /* of the value, between neighbouring samples that both count */
    size_t steps;           /* how often it grew */
};

static void readings_init(struct readings *readings, const struct sampler *sampler, size_t column,
                          const struct sensor *sensor, const struct working *working)
{
    *readings = (struct readings){0};
    size_t pause = 0;
    double last = NAN;
    for (size_t i = 0; i < sampler->times.len; i++) {
        double time = sampler->times.items[i];
        double value = sampler->values.items[i * sampler->sensors + column];
        for (; pause < working->seat->pauses.len; pause++, last = NAN) {
            const struct seat_pause *next = &working->seat->pauses.items[pause];
            if (next->to <= next->from || next->to > time)
                break;
        }
        bool parked =
            pause < working->seat->pauses.len && working->seat->pauses.items[pause].from <= time;
        /* An Intel GPU that rests between two batches has a clock of 0. */
        if (time < working->from || time > working->to || parked || isnan(value) ||
            (sensor->quantity == QUANTITY_CLOCK && value == 0)) {
            last = NAN;
            continue;
        }
        array_add(&readings->values, value);
        if (value >= last) {
            readings->growth += value - last;
            readings->seconds += time - sampler->times.items[i - 1];
            readings->steps += value > last;
        }
        last = value;
    }
}

/* Of the values between two shares of the way through them. NAN if there are none. */
static double readings_mean(const struct readings *readings, double from, double to)
{
    double sum = 0, count = (double)readings->values.len;
    size_t first = (size_t)(from * count), end = (size_t)(to * count);
    for (size_t i = first; i < end && i < readings->values.len; i++)
        sum += readings->values.items[i];
    return end > first ? sum / (double)(end - first) : NAN;
}

/* NAN where the sensor is too slow to tell this run's power from that of the runs between its
 * turns. A figure in watts always is, since the driver averages it over an unknown time. */
static double watts_of(const struct readings *readings, enum quantity quantity,
                       const struct working *working)
{
    size_t pauses = working->seat->pauses.len;
    if (quantity == QUANTITY_POWER)
        return pauses ? NAN : readings_mean(readings, 0, 1);
    return readings->steps >= STEPS_IN_A_TURN * (pauses + 1) ? readings->growth / readings->seconds
                                                             : NAN;
}

static void take_energy(struct record *record, double watts, const struct working *working)
{
    double parked = seat_parked_before(working->seat, working->to) -
                    seat_parked_before(working->seat, working->from);
    double joules = watts * (working->to - working->from - parked) / (double)working->frames;
    if (!record->energy_nj.known && joules > 0 && isfinite(joules))
        record->energy_nj = (struct record_amount){true, (uint64_t)(joules * 1e9)};
}

static void take(struct record *record, const struct sensor *sensor,
                 const struct readings *readings, const struct working *working)
{
    double mean = readings_mean(readings, 0, 1);
    if (sensor->quantity == QUANTITY_ENERGY || sensor->quantity == QUANTITY_POWER) {
        take_energy(record, watts_of(readings, sensor->quantity, working), working);
    } else if (sensor->quantity == QUANTITY_THROTTLE) {
        if (mean > 0)
            strings_add_once(&record->throttle_reasons, sensor->reason);
        record->throttled_percent = fmax(record->throttled_percent, 100 * mean);
    } else {
        bool is_clock = sensor->quantity == QUANTITY_CLOCK;
        array_add(&record->sensors,
                  (struct record_sensor){xstrdup(sensor->name),
                                         xstrdup(is_clock ? "hertz" : "celsius"), mean});
        if (is_clock) {
            record->clock_hertz = (struct record_amount){true, (uint64_t)mean};
            record->clock_ramped = readings_mean(readings, 0, 0.25) <
                                   (1 - RAMP_SHARE) * readings_mean(readings, 0.5, 1);
        }
    }
}

static bool id_fits(uint32_t id, const char *recorded)
{
    return !id || !recorded || strtoul(recorded, NULL, 0) == id;
}

/* Its mean clock, or 0. */
static double clock_of(const struct sampler *sampler, const struct gpu *gpu, size_t column,
                       const struct working *working)
{
    double clock = 0;
    array_each (sensor, &gpu->sensors) {
        struct readings readings;
        readings_init(&readings, sampler, column++, sensor, working);
        if (sensor->quantity == QUANTITY_CLOCK)
            clock = fmax(clock, readings_mean(&readings, 0, 1));
        array_finish(&readings.values);
    }
    return clock;
}

void clocks_describe(struct record *record, const struct sampler *sampler,
                     const struct working *working)
{
    /* Of several GPUs that could be the run's, the one that works has the highest clock. */
    const struct gpu *used = NULL;
    size_t column = 0, first = 0;
    double highest = -1;
    array_each (gpu, &sampler->gpus) {
        double clock = clock_of(sampler, gpu, column, working);
        if (id_fits(gpu->vendor_id, record->vendor_id) &&
            id_fits(gpu->device_id, record->device_id) && clock > highest) {
            used = gpu;
            first = column;
            highest = clock;
        }
        column += gpu->sensors.len;
    }
    for (size_t i = 0; used && i < used->sensors.len; i++) {
        struct readings readings;
        readings_init(&readings, sampler, first + i, &used->sensors.items[i], working);
        if (readings.values.len)
            take(record, &used->sensors.items[i], &readings, working);
        array_finish(&readings.values);
    }
}
