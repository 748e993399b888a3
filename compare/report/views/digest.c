#include "compare/report/views/digest.h"

#include <string.h>

#include "compare/analysis/gate.h"
#include "compare/report/views/answer.h"
#include "compare/report/views/inspection_notes.h"
#include "compare/report/views/sentences.h"
#include "compare/report/views/setup.h"

static char *describe_setup_change(const struct comparison *comparison)
{
    struct strings phrases = {0};
    setup_list_differences(&phrases, comparison);
    if (!phrases.len)
        return setup_is_recorded(comparison)
                   ? xstrdup("What differs: nothing that the records show.")
                   : NULL;
    char *list = strings_join_and_finish(&phrases, "; ");
    char *text = xasprintf("What differs in %s: %s.", comparison->alias_b, list);
    free(list);
    return text;
}

static void digest_comparison(struct digest *digest, const struct result *result,
                              const struct comparison *comparison)
{
    digest->answer = describe_answer(result, comparison);
    strings_take(&digest->facts, describe_setup_change(comparison));
    shader_summary_init(&digest->shaders, comparison);
    list_inspection_facts(&digest->facts, comparison, &digest->shaders);
    list_inspection_notes(&digest->notes, result, comparison, &digest->shaders);
    strings_take(&digest->facts, describe_gate(result, comparison));
    strings_take(&digest->facts, describe_undecided(comparison));
    char *shares =
        comparison->workloads.len == 1 ? describe_shares(comparison->workloads.items) : NULL;
    if (shares)
        strings_addf(&digest->facts, "Where it went: %s.", shares);
    free(shares);

    setup_list_shared(&digest->setup, result, comparison);
    bool undecided = comparison->overall.verdict == VERDICT_INCONCLUSIVE;
    strings_take(undecided ? &digest->facts : &digest->setup,
                 describe_sensitivity(comparison, false));
}

static void digest_candidates(struct digest *digest, const struct result *result)
{
    digest->answer = describe_ranking(result);
    enum gate_status worst = GATE_PASSED;
    bool undecided = false;
    array_each (comparison, &result->comparisons) {
        enum gate_status status = gate_judge(&result->gate, comparison);
        worst = status > worst ? status : worst;
        undecided |= strcmp(gate_mark(&result->gate, comparison), "undecided") == 0;
        strings_take(&digest->facts, describe_undecided(comparison));
    }
    char *limits = gate_describe_limits(&result->gate);
    if (gate_is_set(&result->gate))
        strings_addf(&digest->facts, "Gate (%s): %s%s.", limits, gate_status_name(worst),
                     worst == GATE_PASSED && undecided ? ", but not every candidate is decided"
                                                       : "");
    free(limits);
    setup_list_shared(&digest->setup, result, NULL);
    strings_add(&digest->notes, "Name one candidate with --alias-b to see its passes.");
}

/* The tables of several workloads have no room for the word. */
static bool marks_a_change(const struct result *result)
{
    bool marks = false;
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads) {
            for (enum metric metric = 0; metric < METRIC_RUN_TIME; metric++)
                marks |= comparison->workloads.len > 1 && workload_metric(workload, metric) &&
                         workload->metrics[metric].verdict == VERDICT_INCONCLUSIVE;
        }
    }
    return marks;
}

static bool concerns(const char *sentence, const struct result *result,
                     const struct comparison *only)
{
    array_each (other, &result->comparisons) {
        if (only && other != only && strings_has(&other->own_notes, sentence))
            return false;
    }
    return true;
}

static void list_notes(struct strings *notes, const struct result *result,
                       const struct comparison *only)
{
    size_t adjusted = 0;
    for (size_t i = 0; only && i < only->workloads.len; i++) {
        array_each (pass, &only->workloads.items[i].passes)
            adjusted += (*pass)->change.adjusted;
    }
    if (adjusted)
        strings_addf(notes,
                     "For %zu pass%s, noise that whole runs share was taken out of the change, "
                     "and the new time is the old plus that change.",
                     adjusted, adjusted == 1 ? "" : "es");
    if (marks_a_change(result))
        strings_add(notes, "A change marked ? is inconclusive.");
    array_each (note, &result->notes) {
        if (concerns(*note, result, only))
            strings_add(notes, *note);
    }
}

void digest_init(struct digest *digest, const struct result *result,
                 const struct comparison *comparison)
{
    *digest = (struct digest){0};
    if (comparison)
        digest_comparison(digest, result, comparison);
    else
        digest_candidates(digest, result);
    list_notes(&digest->notes, result, comparison);
    array_each (warning, &result->warnings) {
        if (!strings_has(&result->missing, *warning) && concerns(*warning, result, comparison))
            strings_add(&digest->warnings, *warning);
    }
}

void digest_finish(struct digest *digest)
{
    free(digest->answer);
    shader_summary_finish(&digest->shaders);
    strings_finish(&digest->facts);
    strings_finish(&digest->setup);
    strings_finish(&digest->notes);
    strings_finish(&digest->warnings);
}
