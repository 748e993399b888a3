/* One made-up NVIDIA GPU. Its state is three numbers in the file that FAKE_NVML names: its clock in
 * MHz, its reasons for throttling, and its power in watts. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { FAILED = 999 };
enum field { MEGAHERTZ, REASONS, WATTS };

struct pci {
    char legacy_bus_id[16];
    unsigned domain, bus, slot, id;
};

int nvmlInit_v2(void);
int nvmlDeviceGetHandleByIndex_v2(unsigned index, void **device);
int nvmlDeviceGetPciInfo_v3(void *device, struct pci *pci);
int nvmlDeviceGetClockInfo(void *device, int which, unsigned *megahertz);
int nvmlDeviceGetCurrentClocksEventReasons(void *device, unsigned long long *reasons);
int nvmlDeviceGetTotalEnergyConsumption(void *device, unsigned long long *millijoules);

static unsigned state(const char *path, enum field field)
{
    char line[64] = "", *next = line;
    FILE *file = fopen(path, "re");
    if (file && !fgets(line, sizeof(line), file))
        *line = '\0';
    if (file)
        fclose(file);
    for (unsigned i = 0; i < field; i++)
        strtoul(next, &next, 0);
    return (unsigned)strtoul(next, NULL, 0);
}

int nvmlInit_v2(void)
{
    return getenv("FAKE_NVML") ? 0 : FAILED;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, void **device)
{
    *device = getenv("FAKE_NVML");
    return index ? FAILED : 0;
}

int nvmlDeviceGetPciInfo_v3(void *device, struct pci *pci)
{
    (void)device;
    pci->id = 0x268410de;
    return 0;
}

int nvmlDeviceGetClockInfo(void *device, int which, unsigned *megahertz)
{
    *megahertz = state(device, MEGAHERTZ);
    return which ? FAILED : 0;
}

int nvmlDeviceGetCurrentClocksEventReasons(void *device, unsigned long long *reasons)
{
    *reasons = state(device, REASONS);
    return 0;
}

int nvmlDeviceGetTotalEnergyConsumption(void *device, unsigned long long *millijoules)
{
    static double joules, before;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    double now = (double)time.tv_sec + (double)time.tv_nsec / 1e9;
    joules += before > 0 ? state(device, WATTS) * (now - before) : 0;
    before = now;
    *millijoules = (unsigned long long)(joules * 1e3);
    return 0;
}
