#include "compare/report/views/inspection_notes.h"

#include "common/text.h"
#include "compare/inspect/reasons.h"
#include "compare/report/views/picture_sentences.h"

char *describe_shader_counts(const struct shader_summary *shaders)
{
    size_t count = shaders->shaders.len;
    const size_t *alone = shaders->alone;
    if (!count && shaders->reason)
        return xasprintf("Shader statistics are not available (%s).",
                         reason_in_words(shaders->reason));
    struct strings parts = {0};
    if (shaders->one_side)
        strings_addf(&parts, "%zu shader%s", count, text_plural(count));
    else
        strings_addf(&parts, "%zu of %zu shader%s %s", shaders->differing, count,
                     text_plural(count), shaders->compiled ? "compiled differently" : "changed");
    if (alone[SIDE_A] || alone[SIDE_B])
        strings_addf(&parts, "%zu lost and %zu gained", alone[SIDE_A], alone[SIDE_B]);
    if (shaders->reason)
        strings_addf(&parts, "%s (%s)",
                     shaders->compiled ? "some have no statistics"
                                       : "the compiler's statistics are not available",
                     reason_in_words(shaders->reason));
    char *list = strings_join_and_finish(&parts, "; "), *text = xasprintf("%s.", list);
    free(list);
    return text;
}

void list_inspection_facts(struct strings *facts, const struct comparison *comparison,
                           const struct shader_summary *shaders)
{
    char *pictures = comparison_is_inspected(comparison) ? describe_pictures(comparison) : NULL;
    if (pictures)
        strings_addf(facts, "Picture: %s.", pictures);
    free(pictures);
    if (shaders->differing && shaders->compiled)
        array_add(facts, describe_shader_counts(shaders));
}

char *describe_counting(const struct workload *workload)
{
    if (workload->facts && workload->facts->counts_each_tile)
        return xstrdup("Turnip counts vertices and primitives again for each tile, so they also "
                       "change with the size of its tiles.");
    if (!workload->facts || !workload->facts->drivers_differ)
        return NULL;
    return xstrdup(
        "The sides ran on different drivers, which may count the same work differently.");
}

void list_inspection_notes(struct strings *notes, const struct result *result,
                           const struct comparison *comparison,
                           const struct shader_summary *shaders)
{
    bool any = false;
    array_each (workload, &comparison->workloads) {
        any |= workload_is_inspected(workload);
        char *note = comparison->alias_b && workload->facts && !workload_is_inspected(workload)
                         ? xasprintf("Of %s, only %s was inspected; run utc-gather --inspect.",
                                     workload->name,
                                     workload->facts->aliases[SIDE_A] ? result->alias_a
                                                                      : comparison->alias_b)
                         : describe_counting(workload);
        if (note)
            strings_add_once(notes, note);
        free(note);
    }
    if (any && !shaders->differing)
        array_add(notes, describe_shader_counts(shaders));
    if (any)
        strings_addf(notes, "For all that is known of a pass, run utc-compare explain%s.",
                     shaders->differing ? "; for all shaders, utc-compare shaders" : "");
}
