/* Which build a run ran: learns its files, and checks that an earlier build is what it was. */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/vocabulary.h"
#include "gather/base/clock.h"
#include "gather/base/path.h"
#include "gather/host/cache.h"
#include "gather/host/environment.h"
#include "gather/host/library.h"
#include "gather/plan/inputs.h"
#include "gather/run/run.h"

/* The time of a file's last change comes from a clock that lags by up to this many seconds. */
#define FILE_CLOCK_LAG 0.01

/* The first run of a series shows which files it has. The rest only read those again. */
static bool learns(const struct run *run)
{
    return !run->step.series->knows_inputs && run->step.purpose != PURPOSE_INSPECTING;
}

/* The run stands in for those of an earlier gather, so it must use nothing that is newer. */
static bool checks(const struct run *run)
{
    return run->step.is_trial || run->step.job->only_inspects;
}

static void add_real_path(struct strings *list, char *path)
{
    strings_take(list, path ? realpath(path, NULL) : NULL);
    free(path);
}

/* A program's data lies below its working folder, or beside its own files. */
static void watch_readings(struct run *run)
{
    const struct series *series = run->step.series;
    struct strings tops = {0}, avoid = {0};
    add_real_path(&tops, xstrdup(series->working_folder));
    array_each (input, &series->inputs) {
        if (!loaded_is_of_system(input->path))
            add_real_path(&tops, path_parent(input->path));
    }
    add_real_path(&avoid, xstrdup(run->context->plan->results));
    add_real_path(&avoid, cache_top());
    strings_split(&avoid, "/proc:/sys:/dev:/run", ':');
    readings_init(&run->build.readings, &tops, &avoid);
    strings_finish(&avoid);
    strings_finish(&tops);
}

void run_prepare_build(struct run *run)
{
    const struct series *series = run->step.series;
    const struct job *job = run->step.job;
    struct run_build *build = &run->build;
    struct record_inputs known = {0};
    array_each (input, &series->inputs) {
        if (!strings_has(&job->written, input->path))
            array_add(&known, *input);
    }
    series_find_inputs(series, &known, &run->record.inputs);
    array_finish(&known);

    const struct mirror *mirror = job->only_inspects ? &series->mirror : &job->series.items->mirror;
    if (mirror->root)
        mirror_enable(mirror, &run->environment, mirror == &series->mirror);
    environment_unset(&run->environment, UTC_ENV_LOADED);
    if (!learns(run) && !checks(run))
        return;
    char *report = path_join(run->spool.folder, LOADED_REPORT);
    environment_set(&run->environment, UTC_ENV_LOADED, report);
    free(report);
    series_find_named_files(series, &build->named);
    array_each (path, &build->named)
        array_add(&build->named_changed_at, path_changed_at(*path));
    if (!checks(run))
        return;
    watch_readings(run);
    /* So that a file's time tells whether the user or the run changed it. */
    usleep((useconds_t)(2e6 * FILE_CLOCK_LAG));
}

void run_watch_build(struct run *run)
{
    readings_take(&run->build.readings, run->step.series->unchanged_since,
                  &run->build.read_and_newer);
}

static bool is_from_before(const struct run *run, const char *path)
{
    return path_changed_at(path) <
           clock_to_calendar(run->watch.started) - (checks(run) ? FILE_CLOCK_LAG : 0);
}

/* A named file that changed during the run is something that the command writes. */
static bool was_only_read(const struct run *run, size_t named)
{
    return path_changed_at(run->build.named.items[named]) ==
           run->build.named_changed_at.items[named];
}

static void learn_named_files(struct run *run)
{
    struct strings *written = &run->step.job->written;
    for (size_t i = 0; i < run->build.named.len; i++) {
        const char *path = run->build.named.items[i];
        struct stat info;
        if (record_inputs_find(&run->record.inputs, path))
            continue;
        if (!was_only_read(run, i))
            strings_add_once(written, path);
        else if (!strings_has(written, path) && stat(path, &info) == 0 &&
                 info.st_size <= SMALL_FILE_BYTES)
            series_add_input(run->step.series, &run->record.inputs, path);
    }
}

/* The system's libraries are many and large, and a trial notices if one was replaced. */
static void learn_loaded_files(struct run *run)
{
    const struct loaded *loaded = &run->build.loaded;
    char *driver = run->record.driver_path ? realpath(run->record.driver_path, NULL) : NULL;
    array_each (path, &loaded->programs) {
        if (is_from_before(run, *path))
            series_add_input(run->step.series, &run->record.inputs, *path);
    }
    array_each (path, &loaded->libraries) {
        if (is_from_before(run, *path) &&
            (!loaded_is_of_system(*path) || (driver && strcmp(driver, *path) == 0)))
            series_add_input(run->step.series, &run->record.inputs, *path);
    }
    free(driver);
}

void run_describe_build(struct run *run)
{
    const struct series *series = run->step.series;
    const struct plan *plan = run->context->plan;
    struct record *record = &run->record;
    if (learns(run) || checks(run))
        loaded_init(&run->build.loaded, run->spool.folder);
    if (learns(run)) {
        learn_named_files(run);
        learn_loaded_files(run);
        if (run->build.loaded.known && !plan->settings->no_keep &&
            strcmp(record->alias, plan->sides.baseline) == 0)
            record->kept_build = xstrdup(series->gather_id);
    }
    if (record->driver_path) {
        char *path = xstrdup(mirror_original(&series->mirror, record->driver_path));
        free(record->driver_path);
        record->driver_path = path;
    }
}

static bool has_contents(const struct record_inputs *inputs, const char *path)
{
    char *contents = library_contents(path);
    bool found = false;
    array_each (input, inputs)
        found |= contents && input->contents && strcmp(input->contents, contents) == 0;
    free(contents);
    return found;
}

static bool is_input(const struct series *series, const char *path)
{
    bool found = false;
    array_each (input, &series->inputs) {
        char *real = realpath(input->path, NULL);
        found |= strcmp(input->path, path) == 0 || (real && strcmp(real, path) == 0);
        free(real);
    }
    return found;
}

/* Code must be what the earlier runs had, or else be the system's and no newer than they are. */
static char *find_other_code(const struct run *run, const struct strings *paths)
{
    const struct series *series = run->step.series;
    array_each (path, paths) {
        bool is_listed = series->alias->is_kept && !loaded_is_of_system(*path);
        if (is_from_before(run, *path) &&
            (is_listed || path_changed_at(*path) > series->unchanged_since) &&
            !has_contents(&series->inputs, *path))
            return xasprintf("it loads %s, which is not what its earlier runs had",
                             mirror_original(&series->mirror, *path));
    }
    return NULL;
}

/* Somebody may well be following what gather prints. */
static bool is_our_output(const char *path)
{
    struct stat file, stream;
    bool found = false;
    for (int number = STDOUT_FILENO; number <= STDERR_FILENO; number++)
        found |= stat(path, &file) == 0 && fstat(number, &stream) == 0 &&
                 file.st_dev == stream.st_dev && file.st_ino == stream.st_ino;
    return found;
}

static char *find_newer_data(const struct run *run)
{
    const struct series *series = run->step.series;
    const struct run_build *build = &run->build;
    for (size_t i = 0; i < build->named.len; i++) {
        const char *path = build->named.items[i];
        if (build->named_changed_at.items[i] > series->unchanged_since && was_only_read(run, i) &&
            !is_input(series, path))
            return xasprintf("%s has changed since its earlier runs", path);
    }
    array_each (path, &build->read_and_newer) {
        if (is_from_before(run, *path) && !is_input(series, *path) &&
            !strings_has(&build->named, *path) && !is_our_output(*path) &&
            library_kind_of(*path) == LIBRARY_INVALID)
            return xasprintf("it reads %s, which has changed since its earlier runs", *path);
    }
    return NULL;
}

char *run_find_other_build(const struct run *run)
{
    const struct loaded *loaded = &run->build.loaded;
    if (!checks(run))
        return NULL;
    if (!loaded->known)
        return run->step.series->alias->is_kept
                   ? xstrdup("its layer did not say which files it loaded")
                   : NULL;
    char *problem = find_other_code(run, &loaded->programs);
    problem = problem ? problem : find_other_code(run, &loaded->libraries);
    return problem ? problem : find_newer_data(run);
}

void run_build_finish(struct run_build *build)
{
    strings_finish(&build->named);
    array_finish(&build->named_changed_at);
    readings_finish(&build->readings);
    strings_finish(&build->read_and_newer);
    loaded_finish(&build->loaded);
}
