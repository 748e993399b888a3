#include "compare/report/views/advice.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "common/text.h"
#include "compare/report/table/naming.h"
#include "compare/report/views/setup.h"

/* The pass that lost most time, or else the one that broke the picture or gained most; or NULL.
 * In a profile, the largest. */
static const struct finding *pass_to_explain(const struct comparison *comparison)
{
    const struct finding *chosen = NULL;
    double most = 0;
    array_each (workload, &comparison->workloads) {
        array_each (pass, &workload->passes) {
            double delta = finding_frame_delta(*pass);
            bool changed = (*pass)->verdict > VERDICT_SAME || (*pass)->count_changed;
            if (!comparison->alias_b) {
                changed = pass_is_gpu_work(*pass);
                delta = finding_per_frame(*pass, SIDE_A) * (*pass)->mean_ns[SIDE_A];
            }
            double weight = changed && delta > 0                     ? 2 + log1p(delta)
                            : *pass == workload->pictures.first_pass ? 2
                                                                     : changed * atan(-delta);
            chosen = weight > most ? *pass : chosen;
            most = fmax(most, weight);
        }
    }
    return chosen;
}

/* Its name where that is one plain word that no other pass has, and otherwise its key. */
static char *word_for(const struct finding *pass, const struct comparison *comparison)
{
    enum { MOST_COMPARED = 500 };
    char *name = describe_pass(&pass->event), *quoted = text_shell_quote(name);
    bool plain = comparison->passes <= MOST_COMPARED && isalpha((unsigned char)*name) &&
                 strcmp(name, quoted) == 0;
    free(quoted);
    array_each (workload, &comparison->workloads) {
        for (size_t i = 0; plain && i < workload->passes.len; i++) {
            char *other = describe_pass(&workload->passes.items[i]->event);
            plain = workload->passes.items[i] == pass || strcmp(other, name) != 0;
            free(other);
        }
    }
    if (plain)
        return name;
    free(name);
    return xasprintf(PASS_KEY_FORMAT, PASS_KEY(&pass->event));
}

char *advice_next(const struct comparison *comparison, const struct report_options *options)
{
    /* explain does not know the numbers of Mesa's script. */
    const struct finding *pass = comparison && !options->mesa ? pass_to_explain(comparison) : NULL;
    /* --again repeats the aliases of ./results, from their records. */
    if (!pass && comparison && comparison->overall.verdict == VERDICT_INCONCLUSIVE &&
        !*options->place && comparison->alias_b &&
        comparison->workloads.items->sides[SIDE_B].provenance.command.len)
        return xstrdup("Next: utc-gather --again --compare");
    char *word = pass ? word_for(pass, comparison) : NULL;
    char *text = xasprintf("Next: utc-compare%s%s%s %s", pass ? " explain" : "", options->place,
                           options->choice,
                           pass         ? word
                           : comparison ? "-o report.html"
                                        : "--all");
    free(word);
    return text;
}

/* ---- Repeating it ---- */

/* One alias of one workload. */
struct variant {
    char *alias;
    const struct provenance *setup;
};
typedef ARRAY(struct variant) variant_list;

static void add_variant(variant_list *variants, const char *alias, const struct workload_side *side)
{
    /* A side may be named after a folder, which is no name for an alias. */
    char *name = xstrdup(alias);
    for (char *c = name; *c; c++)
        *c = isalnum((unsigned char)*c) || (c > name && strchr("._-", *c)) ? *c : 'x';
    array_add(variants, (struct variant){name, &side->provenance});
}

static void add_flag(struct strings *words, const char *flag, const char *alias, const char *value)
{
    char *word = xasprintf("%s%s%s", alias ? alias : "", alias ? ":" : "", value);
    strings_add(words, flag);
    array_add(words, text_shell_quote(word));
    free(word);
}

/* Variables that all aliases share may be private, and are left to the reader's own environment. */
static void add_alias(struct strings *words, const struct variant *variant, const variant_list *all)
{
    static const char driver[] = "VK_DRIVER_FILES=";
    const struct provenance *setup = variant->setup;
    add_flag(words, "--alias", NULL, variant->alias);
    array_each (setting, &setup->environment) {
        bool shared = true;
        array_each (other, all)
            shared &= strings_has(&other->setup->environment, *setting);
        if (!shared && text_starts_with(*setting, driver))
            add_flag(words, "--icd", variant->alias, *setting + strlen(driver));
        else if (!shared && !text_starts_with(*setting, "VK_ICD_FILENAMES="))
            add_flag(words, "--env", variant->alias, *setting);
    }
    array_each (setting, &setup->vars)
        add_flag(words, "--var", variant->alias, *setting);
    char *wrapper = describe_words(&setup->wrapper);
    if (*wrapper)
        add_flag(words, "--wrapper", variant->alias, wrapper);
    free(wrapper);
}

/* One gather takes every alias, unless they ran other commands or one was built over another. */
static void add_gathers(struct strings *lines, const char *workload, const variant_list *all)
{
    const struct provenance *first = all->items->setup;
    bool together = true;
    array_each (variant, all)
        together &= strings_equal(setup_command(first), setup_command(variant->setup)) &&
                    !setup_was_rebuilt(first, variant->setup);
    for (size_t i = 0; i < (together ? 1 : all->len); i++) {
        const struct provenance *setup = all->items[i].setup;
        struct strings words = {0};
        if (setup_was_rebuilt(first, setup) ||
            (!i && setup_was_rebuilt(setup, array_last(all)->setup)))
            strings_addf(lines, "# With the build of %s in place:", all->items[i].alias);
        add_flag(&words, "utc-gather --name", NULL, workload);
        array_each (flag, &setup->flags)
            array_add(&words, text_shell_quote(*flag));
        for (size_t k = i; k < (together ? all->len : i + 1); k++)
            add_alias(&words, &all->items[k], all);
        strings_add(&words, "--");
        array_add(&words, describe_words(setup_command(setup)));
        array_add(lines, strings_join_and_finish(&words, " "));
    }
}

void advice_list_repeat(struct strings *lines, const struct result *result,
                        const struct report_options *options)
{
    const struct comparison *first = result->comparisons.items;
    char *baseline = NULL;
    for (size_t w = 0; w < first->workloads.len; w++) {
        variant_list all = {0};
        add_variant(&all, result->alias_a, &first->workloads.items[w].sides[SIDE_A]);
        array_each (comparison, &result->comparisons) {
            if (comparison->alias_b)
                add_variant(&all, comparison->alias_b,
                            &comparison->workloads.items[w].sides[SIDE_B]);
        }
        bool known = true;
        array_each (variant, &all)
            known &= variant->setup->command.len > 0;
        if (known)
            add_gathers(lines, first->workloads.items[w].name, &all);
        if (known && !baseline)
            baseline = xasprintf(" --alias%s %s", all.len > 1 ? "-a" : "", all.items->alias);
        array_each (variant, &all)
            free(variant->alias);
        array_finish(&all);
    }
    strings_addf(lines, "utc-compare%s%s%s", baseline ? baseline : options->place, options->choice,
                 options->gate);
    free(baseline);
}
