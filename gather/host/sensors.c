#include "gather/host/sensors.h"

#include <glob.h>
#include <math.h>
#include <string.h>

#include "gather/base/path.h"

static const struct kind {
    const char *pattern, *unit;
    double scale;
    bool only_gpu_type; /* the class also has sensors of other things; its type file tells */
} kinds[] = {
    {"drm/card[0-9]/device/hwmon/hwmon*/temp*_input", "celsius", 1e-3, false},
    {"drm/card[0-9]/device/hwmon/hwmon*/freq*_input", "hertz", 1, false},   /* amdgpu */
    {"drm/card[0-9]/gt_act_freq_mhz", "hertz", 1e6, false},                 /* i915 */
    {"drm/card[0-9]/device/tile*/gt*/freq0/act_freq", "hertz", 1e6, false}, /* xe */
    {"devfreq/*gpu*/cur_freq", "hertz", 1, false},                          /* Adreno, Mali */
    {"thermal/thermal_zone*/temp", "celsius", 1e-3, true},
};

static bool read_line(const char *path, char *line, int size)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool answered = fgets(line, size, file) != NULL;
    fclose(file);
    return answered;
}

static bool has_gpu_type(const char *sensor)
{
    char *folder = path_parent(sensor), *path = path_join(folder, "type"), type[64];
    bool gpu = read_line(path, type, sizeof(type)) && strcasestr(type, "gpu");
    free(path);
    free(folder);
    return gpu;
}

void sensors_init(struct sensors *sensors, const char *classes)
{
    *sensors = (struct sensors){0};
    for (const struct kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        char *pattern = xasprintf("%s/%s", classes, kind->pattern);
        glob_t found = {0};
        glob(pattern, 0, NULL, &found);
        for (size_t i = 0; i < found.gl_pathc; i++) {
            const char *path = found.gl_pathv[i];
            if (!kind->only_gpu_type || has_gpu_type(path))
                array_add(sensors,
                          (struct sensor){xstrdup(path), xstrdup(path + strlen(classes) + 1),
                                          kind->unit, kind->scale});
        }
        globfree(&found);
        free(pattern);
    }
}

void sensors_finish(struct sensors *sensors)
{
    array_each (sensor, sensors) {
        free(sensor->path);
        free(sensor->name);
    }
    array_finish(sensors);
}

/* NAN from a GPU that is asleep. */
static double sensor_read(const struct sensor *sensor)
{
    char line[32], *end;
    if (!read_line(sensor->path, line, sizeof(line)))
        return NAN;
    double value = strtod(line, &end);
    return end > line ? value * sensor->scale : NAN;
}

void sensors_read_before(const struct sensors *sensors, struct record_sensors *readings)
{
    array_each (sensor, sensors)
        array_add(readings, (struct record_sensor){.before = sensor_read(sensor)});
}

void sensors_read_after(const struct sensors *sensors, struct record_sensors *readings)
{
    size_t kept = 0;
    for (size_t i = 0; i < readings->len; i++) {
        const struct sensor *sensor = &sensors->items[i];
        double before = readings->items[i].before, after = sensor_read(sensor);
        if (isfinite(before) && isfinite(after))
            readings->items[kept++] =
                (struct record_sensor){xstrdup(sensor->name), xstrdup(sensor->unit), before, after};
    }
    readings->len = kept;
}
