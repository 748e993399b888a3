#include "gather/experiment/survey.h"

#include <math.h>

#include "common/diag.h"
#include "common/experiment_shaders.h"
#include "common/text.h"

struct reading {
    struct survey *survey;
    char *open_pass; /* the id of the pass whose end row comes next */
};

const struct surveyed_pass *survey_find(const struct survey *survey, const char *shaders)
{
    array_each (pass, &survey->passes) {
        if (strcmp(pass->shaders, shaders) == 0)
            return pass;
    }
    return NULL;
}

/* The caller frees it. Empty if the row has no such param. */
static char *param_of(const struct row *row, const char *key)
{
    const char *value = row_find(row, key);
    return value ? xstrndup(value, strcspn(value, ",\r\n")) : xstrdup("");
}

static void add_run(struct survey *survey, const char *shaders, const struct inspected_span *span)
{
    struct surveyed_pass *pass = (struct surveyed_pass *)survey_find(survey, shaders);
    if (!pass)
        pass = array_push(&survey->passes, (struct surveyed_pass){.shaders = xstrdup(shaders)});
    pass->runs++;
    for (size_t i = 0; i < COUNTERS; i++)
        pass->counts[i] += span->counts.of[i].known ? (double)span->counts.of[i].value : NAN;
    array_each (use, &span->uses) {
        bool listed = false;
        array_each (pipeline, &pass->pipelines)
            listed |= *pipeline == use->pipeline;
        if (!listed)
            array_add(&pass->pipelines, use->pipeline);
    }
}

static void read_row(void *data, const struct row *row)
{
    struct reading *reading = data;
    struct survey *survey = reading->survey;
    char *indirect = param_of(row, "indirect"), *op = param_of(row, "op");
    survey->has_indirect_work |= strcmp(indirect, "true") == 0 || strstr(op, "indirect");
    survey->copies_pixels_out |=
        text_starts_with(op, "copy_image_to_") || strcmp(op, "copy_queries") == 0;
    free(indirect);
    free(op);
    if (row_is(row, "start_render_pass")) {
        free(reading->open_pass);
        reading->open_pass = param_of(row, UTC_PARAM_ID);
    } else if (row_is(row, "end_render_pass")) {
        char *shaders = param_of(row, "shaders");
        const struct inspected_span *span =
            inspection_find_span(&survey->inspection, reading->open_pass);
        if (*shaders && span)
            add_run(survey, shaders, span);
        free(shaders);
    }
}

void survey_init(struct survey *survey, const char *folder, const char *alias)
{
    *survey = (struct survey){0};
    char *trace = inspection_path(folder, alias, 0, RESULTS_TRACE);
    char *problem = inspection_read(&survey->inspection, trace);
    if (problem)
        diag_fatal("%s", problem);
    struct reading reading = {.survey = survey};
    rows_visit(trace, read_row, &reading);
    free(reading.open_pass);
    free(trace);
}

void survey_finish(struct survey *survey)
{
    array_each (pass, &survey->passes) {
        free(pass->shaders);
        array_finish(&pass->pipelines);
    }
    array_finish(&survey->passes);
    inspection_finish(&survey->inspection);
}
