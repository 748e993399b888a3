/* The commands that a report offers its reader. */
#include <ctype.h>
#include <string.h>

#include "common/text.h"
#include "compare/report/views/sentences.h"
#include "compare/report/views/setup.h"
#include "compare/report/views/tables.h"

/* Its name where that is one plain word that no other pass has, and otherwise its key. */
static const char *word_for(const struct finding *pass, const struct comparison *comparison)
{
    const char *name = describe_pass(&pass->event);
    bool plain = isalpha((unsigned char)*name) && strcmp(name, words_quoted(name)) == 0;
    array_each (workload, &comparison->workloads) {
        array_each (other, &workload->passes)
            plain = plain && (*other == pass || strcmp(describe_pass(&(*other)->event), name) != 0);
    }
    return plain ? name : describe_key(&pass->event);
}

const char *advice_next(const struct result *result, const struct comparison *comparison,
                        const struct report_options *options)
{
    /* explain does not know the numbers of Mesa's script. */
    struct table passes =
        comparison && !options->mesa ? tables_by_urgency(result, comparison) : (struct table){0};
    const struct change_row *first = passes.rows.len ? (const void *)*passes.rows.items : NULL;
    const struct finding *pass = first && change_is_urgent(first) ? first->finding : NULL;
    table_finish(&passes);
    if (pass)
        return WORDS_OF(" ", "Next: utc-compare explain", options->place, options->choice,
                        word_for(pass, comparison));
    /* --again repeats the aliases of ./results, from their records. */
    if (comparison && comparison->overall.verdict == VERDICT_INCONCLUSIVE && !options->place &&
        comparison->alias_b && comparison->workloads.items->sides[SIDE_B].record.command.len)
        return "Next: utc-gather --again --compare";
    return WORDS_OF(" ", "Next: utc-compare", options->place, options->choice,
                    comparison ? "-o report.html" : "--all");
}

/* ---- Repeating it ---- */

/* One alias of one workload. */
struct variant {
    const char *alias;
    const struct record *setup;
};
typedef ARRAY(struct variant) variant_list;

static struct variant variant_of(const char *alias, const struct workload_side *side)
{
    /* A side may be named after a folder, which is no name for an alias. */
    char *name = xstrdup(alias);
    for (char *c = name; *c; c++)
        *c = isalnum((unsigned char)*c) || (c > name && strchr("._-", *c)) ? *c : 'x';
    return (struct variant){words_take(name), &side->record};
}

static void add_flag(struct strings *line, const char *flag, const struct variant *variant,
                     const char *value)
{
    strings_addf(line, "%s %s", flag, words_quoted(words("%s:%s", variant->alias, value)));
}

/* Variables that all aliases share may be private, and are left to the reader's own environment. */
static void add_alias(struct strings *line, const struct variant *variant, const variant_list *all)
{
    static const char driver[] = "VK_DRIVER_FILES=";
    const struct record *setup = variant->setup;
    strings_addf(line, "--alias %s", words_quoted(variant->alias));
    array_each (setting, &setup->environment) {
        bool shared = true;
        array_each (other, all)
            shared &= strings_has(&other->setup->environment, *setting);
        if (!shared && text_starts_with(*setting, driver))
            add_flag(line, "--icd", variant, *setting + strlen(driver));
        else if (!shared && !text_starts_with(*setting, "VK_ICD_FILENAMES="))
            add_flag(line, "--env", variant, *setting);
    }
    array_each (setting, &setup->vars)
        add_flag(line, "--var", variant, *setting);
    if (setup->wrapper.len)
        add_flag(line, "--wrapper", variant, describe_command(&setup->wrapper));
}

/* Those of utc-gather that decide what is timed. */
static const char *timing_flags(const struct record *setup)
{
    bool own_source = setup->source && strcmp(setup->source, "layer") != 0;
    return WORDS_OF(
        " ", setup->events ? words_quoted(words("--events=%s", setup->events)) : NULL,
        setup->frame_end ? words_quoted(words("--frame-end=%s", setup->frame_end)) : NULL,
        setup->stop_after ? words("--stop-after=%llu", (unsigned long long)setup->stop_after)
                          : NULL,
        own_source ? words_quoted(words("--source=%s", setup->source)) : NULL);
}

/* One gather takes every alias, unless they ran other commands or one was built over another. */
static void write_gathers(struct output *output, const char *workload, const variant_list *all)
{
    const struct record *first = all->items->setup;
    bool together = true;
    array_each (variant, all)
        together &= strings_equal(setup_command(first), setup_command(variant->setup)) &&
                    !setup_was_rebuilt(first, variant->setup);
    for (size_t i = 0; i < (together ? 1 : all->len); i++) {
        const struct record *setup = all->items[i].setup;
        struct strings aliases = {0};
        if (setup_was_rebuilt(first, i ? setup : array_last(all)->setup))
            output_line(output, BLOCK_VERBATIM,
                        "# With the build of %s in place:", all->items[i].alias);
        for (size_t k = i; k < (together ? all->len : i + 1); k++)
            add_alias(&aliases, &all->items[k], all);
        output_text(output, BLOCK_VERBATIM,
                    WORDS_OF(" ", "utc-gather --name", words_quoted(workload), timing_flags(setup),
                             words_join(&aliases, " "), "--",
                             describe_command(setup_command(setup))));
    }
}

void advice_write_repeat(struct output *output, const struct result *result)
{
    const struct comparison *first = result->comparisons.items;
    const char *place = output->options->place;
    output_text(output, BLOCK_CAPTION, "To repeat it:");
    for (size_t w = 0; w < first->workloads.len; w++) {
        variant_list all = {0};
        array_add(&all, variant_of(result->alias_a, &first->workloads.items[w].sides[SIDE_A]));
        array_each (comparison, &result->comparisons) {
            if (comparison->alias_b)
                array_add(&all, variant_of(comparison->alias_b,
                                           &comparison->workloads.items[w].sides[SIDE_B]));
        }
        bool known = true;
        array_each (variant, &all)
            known &= variant->setup->command.len > 0;
        if (known) {
            write_gathers(output, first->workloads.items[w].name, &all);
            place = words("--alias%s %s", all.len > 1 ? "-a" : "", all.items->alias);
        }
        array_finish(&all);
    }
    output_text(
        output, BLOCK_VERBATIM,
        WORDS_OF(" ", "utc-compare", place, output->options->choice, output->options->gate));
}
