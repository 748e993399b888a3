/* Turns one queue's timestamps, which may be narrow and wrap, into nanoseconds that do not. */
#ifndef UTC_LAYER_GPU_CLOCK_H
#define UTC_LAYER_GPU_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

struct gpu_clock {
    uint64_t mask;
    double period;
    bool started;
    uint64_t origin, origin_ns; /* the first timestamp */
    uint64_t expected;          /* near the next timestamp, widened to 64 bits */
    uint64_t cpu_ns;
};

void gpu_clock_init(struct gpu_clock *clock, uint32_t valid_bits, float period);
/* Says roughly when the next timestamps were taken, so that wraps during a pause are counted. */
void gpu_clock_advance(struct gpu_clock *clock, uint64_t cpu_ns);
/* 0 for a timestamp that cannot be right. */
uint64_t gpu_clock_read(struct gpu_clock *clock, uint64_t timestamp);

#endif
