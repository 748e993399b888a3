#include "gather/plan/variant.h"

#include <string.h>
#include <unistd.h>

#include "gather/base/path.h"
#include "gather/results/store.h"

static struct variant *find_variant(const struct job *job, const char *name)
{
    array_each (variant, &job->variants) {
        if (strcmp(variant->name, name) == 0)
            return variant;
    }
    return NULL;
}

void job_add_variant(struct job *job, const char *name, const char *variable)
{
    if (!find_variant(job, name))
        array_add(&job->variants, (struct variant){name, variable, .dropped = false});
}

bool job_has_variant(const struct job *job, const char *name)
{
    const struct variant *variant = find_variant(job, name);
    return variant && !variant->dropped;
}

void job_drop_variant(struct job *job, const char *name)
{
    if (!job_has_variant(job, name))
        return;
    find_variant(job, name)->dropped = true;
    char *folder = path_join(job->series.items->folder, name);
    array_each (series, &job->series) {
        struct store_files files = {0};
        store_list(&files, folder, job->workload->name, series->alias->name);
        array_each (file, &files)
            unlink(file->path);
        store_files_finish(&files);
    }
    rmdir(folder);
    free(folder);
}

char *series_run_path(const struct series *series, const char *variant, uint32_t loop,
                      enum results_file file)
{
    char *named = results_path(".", series->workload->name, series->alias->name, loop, file);
    char *path = xasprintf("%s/%s%s%s", series->folder, variant ? variant : "", variant ? "/" : "",
                           basename(named));
    free(named);
    return path;
}
