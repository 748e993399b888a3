#include "layer/device/compile_time.h"

#include <stdatomic.h>

static struct counter {
    _Alignas(8) _Atomic uint64_t total;
    _Alignas(8) _Atomic uint64_t claimed;
} pipelines, shaders, ns;

void compile_time_add(struct compile_totals more)
{
    pipelines.total += more.pipelines;
    shaders.total += more.shaders;
    ns.total += more.ns;
}

struct compile_totals compile_time_so_far(void)
{
    return (struct compile_totals){pipelines.total, shaders.total, ns.total};
}

static uint64_t claim(struct counter *counter, uint64_t total)
{
    uint64_t claimed = counter->claimed;
    while (claimed < total && !atomic_compare_exchange_weak(&counter->claimed, &claimed, total))
        continue;
    return claimed < total ? total - claimed : 0;
}

struct compile_totals compile_time_claim(struct compile_totals totals)
{
    return (struct compile_totals){claim(&pipelines, totals.pipelines),
                                   claim(&shaders, totals.shaders), claim(&ns, totals.ns)};
}

void compile_time_reset(void)
{
    compile_time_claim(compile_time_so_far());
}
