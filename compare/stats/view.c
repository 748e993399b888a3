#include "compare/stats/view.h"

#include <math.h>

#include "common/array.h"
#include "compare/order.h"
#include "compare/stats/moderate.h"

/* Between separate gathers each event also drifts in its own way. That shows as a wider scatter of
 * the events' changes than their runs explain, and as runs that resemble their neighbours. */
static double drift_inflation(const struct view *view, const struct panel *panel)
{
    ARRAY(double) scores = {0};
    double neighbours = 0, squares = 0, runs = 0;
    for (size_t row = 0; row < panel->rows; row++) {
        const struct contrast *contrast = &view->relative[row];
        double *cells = panel_row(panel, row);
        if (isnan(contrast->value))
            continue;
        array_add(&scores, fabs(contrast->value) / contrast_estimate(*contrast).error);
        runs = fmax(runs, 2 / contrast->scale);
        panel_centre(panel, cells);
        for (uint32_t i = 1; i < panel->columns; i++) {
            if (i == panel->first_of_b || isnan(cells[i] * cells[i - 1]))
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
static double unequal_drift(const struct shared *shared, const double *cells, uint32_t columns)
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

static struct contrast *contrast_rows(struct view *view, const struct panel *panel)
{
    struct contrast *contrasts = xcalloc(panel->rows, sizeof(*contrasts));
    for (size_t row = 0; row < panel->rows; row++)
        contrasts[row] = panel_contrast(panel, panel_row(panel, row));
    view->noise = fmin(view->noise, contrasts_noise(contrasts, panel->rows, &view->freedom));
    return contrasts;
}

void view_init(struct view *view, struct panel *panel)
{
    *view = (struct view){.noise = INFINITY};
    view->plain = contrast_rows(view, panel);
    shared_init(&view->shared, panel, view->plain);
    if (!view->shared.known)
        return;

    for (size_t row = 0; row < panel->rows; row++)
        shared_remove(&view->shared, panel, panel_row(panel, row));
    view->relative = contrast_rows(view, panel);
    contrasts_moderate(view->relative, panel->rows);
    double inflation = panel->first_of_b ? drift_inflation(view, panel) : 1;
    for (size_t row = 0; row < panel->rows; row++) {
        struct contrast *contrast = &view->relative[row];
        double doubt = view->shared.doubt;
        if (panel->first_of_b)
            doubt =
                hypot(doubt, unequal_drift(&view->shared, panel_row(panel, row), panel->columns));
        contrast->scale = contrast->scale * inflation + doubt * doubt / contrast->variance;
    }
}

void view_finish(struct view *view)
{
    free(view->plain);
    free(view->relative);
    shared_finish(&view->shared);
}

struct estimate estimate_with_drift(struct estimate estimate, double drift)
{
    estimate.error = hypot(estimate.error, drift);
    return estimate;
}
