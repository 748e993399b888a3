#include "compare/stats/run_model.h"

#include <math.h>

#include "common/array.h"
#include "common/order.h"
#include "compare/stats/moderate.h"

/* Between separate gathers each event also drifts in its own way. That shows as a wider scatter of
 * the events' changes than their runs explain, and as runs that resemble their neighbours. */
static double drift_inflation(const struct run_model *model, const struct log_table *table)
{
    ARRAY(double) scores = {0};
    double neighbours = 0, squares = 0, runs = 0;
    for (size_t row = 0; row < table->rows; row++) {
        const struct contrast *contrast = &model->relative[row];
        double *cells = log_table_row(table, row);
        if (isnan(contrast->value))
            continue;
        array_add(&scores, fabs(contrast->value) / contrast_estimate(*contrast).error);
        runs = fmax(runs, 2 / contrast->scale);
        log_table_centre(table, cells);
        for (uint32_t i = 1; i < table->columns; i++) {
            if (i == table->first_of_b || isnan(cells[i] * cells[i - 1]))
                continue;
            neighbours += cells[i] * cells[i - 1] / contrast->variance;
            squares += (cells[i] * cells[i] + cells[i - 1] * cells[i - 1]) / 2 / contrast->variance;
        }
    }
    const double median_of_normal = 0.6745;
    double scatter = pow(median_in_place(scores.items, scores.len) / median_of_normal, 2);
    array_finish(&scores);
    /* Centring alone makes neighbours look unlike, by 1 / (runs - 1). */
    double likeness = fmin(neighbours / squares + 1 / (runs - 1), 0.9);
    return fmin(fmax(1, fmax(scatter, (1 + likeness) / (1 - likeness))), runs);
}

/* An event that follows the shared noise more or less closely than the others also follows a drift
 * of it. The cells are centred. */
static double unequal_drift(const struct shared_noise *shared, const double *cells,
                            uint32_t columns)
{
    double together = 0, squares = 0;
    for (uint32_t i = 0; i < columns; i++) {
        if (!isnan(cells[i] * shared->cells[i])) {
            together += cells[i] * shared->cells[i];
            squares += shared->cells[i] * shared->cells[i];
        }
    }
    return squares > 0 ? together / squares * shared->shift.value : 0;
}

static struct contrast *contrast_rows(struct run_model *model, const struct log_table *table)
{
    struct contrast *contrasts = xcalloc(table->rows, sizeof(*contrasts));
    for (size_t row = 0; row < table->rows; row++)
        contrasts[row] = log_table_contrast(table, log_table_row(table, row));
    model->noise = fmin(model->noise, contrasts_noise(contrasts, table->rows, &model->freedom));
    return contrasts;
}

void run_model_init(struct run_model *model, struct log_table *table)
{
    *model = (struct run_model){.noise = INFINITY};
    model->plain = contrast_rows(model, table);
    shared_noise_init(&model->shared, table, model->plain);
    if (!model->shared.known)
        return;

    for (size_t row = 0; row < table->rows; row++)
        shared_noise_remove(&model->shared, table, log_table_row(table, row));
    model->relative = contrast_rows(model, table);
    contrasts_moderate(model->relative, table->rows);
    double inflation = table->first_of_b ? drift_inflation(model, table) : 1;
    for (size_t row = 0; row < table->rows; row++) {
        struct contrast *contrast = &model->relative[row];
        double doubt = model->shared.doubt;
        if (table->first_of_b)
            doubt = hypot(doubt,
                          unequal_drift(&model->shared, log_table_row(table, row), table->columns));
        contrast->scale = contrast->scale * inflation + doubt * doubt / contrast->variance;
    }
}

void run_model_finish(struct run_model *model)
{
    free(model->plain);
    free(model->relative);
    shared_noise_finish(&model->shared);
}

struct estimate estimate_with_drift(struct estimate estimate, double drift)
{
    estimate.error = hypot(estimate.error, drift);
    return estimate;
}
