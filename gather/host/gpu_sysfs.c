/* The sensors of amdgpu, i915, xe and devfreq. */
#include <fcntl.h>
#include <glob.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "gather/base/path.h"
#include "gather/host/sensor.h"

/* Returns how many bytes were read. A NUL follows them. */
static size_t read_file(const char *path, void *bytes, size_t size)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = file < 0 ? 0 : read(file, bytes, size - 1);
    if (file >= 0)
        close(file);
    size_t length = got > 0 ? (size_t)got : 0;
    ((char *)bytes)[length] = '\0';
    return length;
}

static double read_number(const struct sensor *sensor)
{
    char text[32], *end;
    read_file(sensor->path, text, sizeof(text));
    double value = strtod(text, &end);
    return end > text ? value * sensor->scale : NAN;
}

/* indep_throttle_status of the kernel's struct gpu_metrics_v1_3, and of v2_2 to v2_4. */
static double read_amdgpu_throttle(const struct sensor *sensor)
{
    uint8_t table[256] = {0};
    size_t length = read_file(sensor->path, table, sizeof(table));
    uint8_t format = table[2], content = table[3];
    size_t offset = format == 1 && content == 3 ? 112 : format == 2 && content >= 2 ? 120 : length;
    uint64_t status;
    if (offset + sizeof(status) > length)
        return NAN;
    memcpy(&status, table + offset, sizeof(status));
    return status == UINT64_MAX ? NAN : (double)((status & sensor->mask) != 0);
}

/* Bit 36, the hot spot, is left out: RDNA 3 sets it at any temperature. */
#define AMDGPU_HEAT (UINT64_C(0xffef) << 32)

static const struct file {
    const char *pattern; /* below the GPU's folder */
    enum quantity quantity;
    double scale;
    const char *reason; /* of a throttle, unless it ends the file's name */
    uint64_t mask;
} files[] = {
    {"device/hwmon/hwmon*/freq1_input", QUANTITY_CLOCK, .scale = 1},   /* amdgpu */
    {"gt_act_freq_mhz", QUANTITY_CLOCK, .scale = 1e6},                 /* i915 */
    {"device/tile0/gt0/freq0/act_freq", QUANTITY_CLOCK, .scale = 1e6}, /* xe */
    {"cur_freq", QUANTITY_CLOCK, .scale = 1},                          /* devfreq */
    {"device/hwmon/hwmon*/temp*_input", QUANTITY_TEMPERATURE, .scale = 1e-3},
    {"gt/gt0/throttle_reason_*", QUANTITY_THROTTLE, .scale = 1},
    {"device/tile0/gt0/freq0/throttle/reason_*", QUANTITY_THROTTLE, .scale = 1},
    {"device/gpu_metrics", QUANTITY_THROTTLE, .reason = "power", .mask = 0xffff},
    {"device/gpu_metrics", QUANTITY_THROTTLE, .reason = "current", .mask = 0xffff0000},
    {"device/gpu_metrics", QUANTITY_THROTTLE, .reason = "thermal", .mask = AMDGPU_HEAT},
    {"device/hwmon/hwmon*/energy*_input", QUANTITY_ENERGY, .scale = 1e-6},
    {"device/hwmon/hwmon*/power1_input", QUANTITY_POWER, .scale = 1e-6},
    {"device/hwmon/hwmon*/power1_average", QUANTITY_POWER, .scale = 1e-6},
};

static void find(glob_t *found, const char *folder, const char *pattern)
{
    char *whole = xasprintf("%s/%s", folder, pattern);
    *found = (glob_t){0};
    glob(whole, GLOB_BRACE, NULL, found);
    free(whole);
}

static uint32_t read_id(const char *folder, const char *name)
{
    char *path = path_join(folder, name), text[16];
    read_file(path, text, sizeof(text));
    free(path);
    return (uint32_t)strtoul(text, NULL, 16);
}

static void add_sensors(struct gpu *gpu, const char *folder, const struct file *file, size_t skip)
{
    glob_t found;
    find(&found, folder, file->pattern);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i], *named = strstr(basename(path), "reason_");
        const char *reason = named ? named + strlen("reason_") : file->reason;
        /* i915's status only repeats that some reason holds. */
        if (reason && strcmp(reason, "status") == 0)
            continue;
        array_add(&gpu->sensors,
                  (struct sensor){xstrdup(path + skip), file->quantity, xstrdup_or_null(reason),
                                  file->mask ? read_amdgpu_throttle : read_number, xstrdup(path),
                                  .scale = file->scale, .mask = file->mask});
    }
    globfree(&found);
}

void gpus_add_sysfs(struct gpus *gpus, const char *classes)
{
    glob_t found;
    find(&found, classes, "{drm/card[0-9],drm/card[0-9][0-9],devfreq/{*gpu*,*mali*,*kgsl-3d*}}");
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *folder = found.gl_pathv[i];
        struct gpu gpu = {.vendor_id = read_id(folder, "device/vendor"),
                          .device_id = read_id(folder, "device/device")};
        for (const struct file *file = files; file < files + COUNT_OF(files); file++)
            add_sensors(&gpu, folder, file, strlen(classes) + 1);
        if (gpu.sensors.len)
            array_add(gpus, gpu);
    }
    globfree(&found);
}
