/* The sensors of NVIDIA's GPUs. The library comes with the driver, so it is opened at run time. */
#include <dlfcn.h>
#include <math.h>

#include "gather/host/sensor.h"

/* From nvml.h. Every call returns 0 for success. */
enum { NVML_CLOCK_GRAPHICS = 0, NVML_TEMPERATURE_GPU = 0 };
struct nvml_pci {
    char legacy_bus_id[16];
    unsigned domain, bus, slot, id, subsystem_id;
    char bus_id[32];
};

static struct {
    int (*init)(void);
    int (*device)(unsigned index, void **device);
    int (*pci)(void *device, struct nvml_pci *pci);
    int (*clock)(void *device, int which, unsigned *megahertz);
    int (*temperature)(void *device, int which, unsigned *celsius);
    int (*reasons)(void *device, unsigned long long *reasons);
    int (*energy)(void *device, unsigned long long *millijoules);
} nvml;

static double read_clock(const struct sensor *sensor)
{
    unsigned megahertz;
    return nvml.clock && !nvml.clock(sensor->device, NVML_CLOCK_GRAPHICS, &megahertz)
               ? megahertz * 1e6
               : NAN;
}

static double read_temperature(const struct sensor *sensor)
{
    unsigned celsius;
    return nvml.temperature && !nvml.temperature(sensor->device, NVML_TEMPERATURE_GPU, &celsius)
               ? (double)celsius
               : NAN;
}

static double read_throttle(const struct sensor *sensor)
{
    unsigned long long reasons;
    return nvml.reasons && !nvml.reasons(sensor->device, &reasons)
               ? (double)((reasons & sensor->mask) != 0)
               : NAN;
}

static double read_energy(const struct sensor *sensor)
{
    unsigned long long millijoules;
    return nvml.energy && !nvml.energy(sensor->device, &millijoules) ? (double)millijoules / 1e3
                                                                     : NAN;
}

static const struct reading {
    const char *name;
    enum quantity quantity;
    double (*read)(const struct sensor *sensor);
    uint64_t mask; /* of nvmlClocksEventReason; being idle is no throttle */
} readings[] = {
    {"clock", QUANTITY_CLOCK, read_clock, 0},
    {"temperature", QUANTITY_TEMPERATURE, read_temperature, 0},
    {"power", QUANTITY_THROTTLE, read_throttle, 0x4 | 0x80},
    {"slowdown", QUANTITY_THROTTLE, read_throttle, 0x8},
    {"thermal", QUANTITY_THROTTLE, read_throttle, 0x20 | 0x40},
    {"energy", QUANTITY_ENERGY, read_energy, 0},
};

static bool nvml_open(void)
{
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    if (!library)
        return false;
    nvml.init = dlsym(library, "nvmlInit_v2");
    nvml.device = dlsym(library, "nvmlDeviceGetHandleByIndex_v2");
    nvml.pci = dlsym(library, "nvmlDeviceGetPciInfo_v3");
    nvml.clock = dlsym(library, "nvmlDeviceGetClockInfo");
    nvml.temperature = dlsym(library, "nvmlDeviceGetTemperature");
    nvml.energy = dlsym(library, "nvmlDeviceGetTotalEnergyConsumption");
    nvml.reasons = dlsym(library, "nvmlDeviceGetCurrentClocksEventReasons");
    if (!nvml.reasons) /* its name before driver 535 */
        nvml.reasons = dlsym(library, "nvmlDeviceGetCurrentClocksThrottleReasons");
    return nvml.init && nvml.device && !nvml.init();
}

void gpus_add_nvml(struct gpus *gpus)
{
    enum { MOST_GPUS = 16 };
    void *device;
    if (!nvml_open())
        return;
    for (unsigned index = 0; index < MOST_GPUS; index++) {
        if (nvml.device(index, &device))
            continue;
        struct nvml_pci pci = {0};
        if (nvml.pci)
            nvml.pci(device, &pci);
        struct gpu *gpu =
            array_push(gpus, (struct gpu){.vendor_id = pci.id & 0xffff, .device_id = pci.id >> 16});
        for (const struct reading *each = readings; each < readings + COUNT_OF(readings); each++)
            array_add(&gpu->sensors,
                      (struct sensor){xasprintf("nvml/%u/%s", index, each->name), each->quantity,
                                      each->mask ? xstrdup(each->name) : NULL, each->read,
                                      .device = device, .mask = each->mask});
    }
}
