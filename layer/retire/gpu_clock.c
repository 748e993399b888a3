#include "layer/retire/gpu_clock.h"

/* Times stay below twice this, so readers may hold them in signed integers. */
#define LIMIT_NS 0x1p61
/* Stands in for a first time that is out of range. It leaves room for somewhat earlier times. */
#define FALLBACK_ORIGIN_NS 1e12

void gpu_clock_init(struct gpu_clock *clock, uint32_t valid_bits, float period)
{
    *clock = (struct gpu_clock){
        .mask = valid_bits < 64 ? (UINT64_C(1) << valid_bits) - 1 : UINT64_MAX,
        .period = period,
    };
}

void gpu_clock_advance(struct gpu_clock *clock, uint64_t cpu_ns)
{
    double ticks = (double)(cpu_ns - clock->cpu_ns) / clock->period;
    if (ticks >= 0 && ticks < LIMIT_NS)
        clock->expected += (uint64_t)ticks;
    clock->cpu_ns = cpu_ns;
}

static void start(struct gpu_clock *clock, uint64_t timestamp)
{
    double ns = (double)timestamp * clock->period;
    clock->started = true;
    clock->origin = clock->expected = timestamp;
    clock->origin_ns = (uint64_t)(ns >= 1 && ns < LIMIT_NS ? ns : FALLBACK_ORIGIN_NS);
}

uint64_t gpu_clock_read(struct gpu_clock *clock, uint64_t timestamp)
{
    timestamp &= clock->mask;
    if (!timestamp || !(clock->period > 0))
        return 0;
    if (!clock->started)
        start(clock, timestamp);

    /* Of all values with these low bits, take the one nearest to what was expected. */
    uint64_t ahead = (timestamp - clock->expected) & clock->mask;
    clock->expected += ahead > clock->mask / 2 ? ahead | ~clock->mask : ahead;

    double ns = (double)(int64_t)(clock->expected - clock->origin) * clock->period;
    if (ns <= -(double)clock->origin_ns || ns >= LIMIT_NS)
        return 0;
    return clock->origin_ns + (uint64_t)(int64_t)(ns < 0 ? ns - 0.5 : ns + 0.5);
}
