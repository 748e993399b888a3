/* The section of an explanation on a pass's outputs. */
#include <inttypes.h>

#include "compare/inspect/reasons.h"
#include "compare/report/table/describe.h"
#include "compare/report/views/explanation.h"
#include "compare/report/views/picture_sentences.h"

enum { MOST_PICTURES = 4 };

char *describe_shot(const struct shot *shot)
{
    char *name = shot_name(shot);
    char *text = xasprintf("%s, %sframe %" PRIu64, name, shot->is_result ? "as left by " : "",
                           shot_any_output(shot)->frame);
    free(name);
    return text;
}

static void add_shot(struct explanation_section *section, const struct explained_pass *subject,
                     const struct shot *shot)
{
    const struct inspected_output *any = shot_any_output(shot);
    char *name = describe_shot(shot), *how = describe_judgement(&shot->judgement),
         *gaps = describe_gaps(shot);
    char *shape = any->kind == OUTPUT_BUFFER
                      ? xasprintf(", %" PRIu64 " bytes at %" PRIu64, any->size, any->offset)
                  : any->format ? xasprintf(", %ux%u %s", any->width, any->height, any->format)
                                : xstrdup("");
    bool compared = explained_sides(subject) == SIDES || !any->checksum;
    if (explained_sides(subject) < SIDES && !any->checksum) {
        free(how);
        how = xasprintf("not captured (%s)", reason_in_words(any->file.reason));
    }
    strings_addf(&section->sentences, "%s%s%s%s%s%s.", name, shape, compared ? ": " : "",
                 compared ? how : "", gaps ? "; " : "", gaps ? gaps : "");
    char *paths[SIDES];
    for (enum side side = SIDE_A; side < SIDES; side++) {
        const struct inspected_output *own = shot_output(shot, side);
        paths[side] =
            own ? stored_output_path(subject->workload->facts->aliases, own->kind, own->checksum)
                : NULL;
    }
    explanation_add_files(section, subject, name, paths);
    free(shape);
    free(gaps);
    free(how);
    free(name);
}

void explanation_add_pictures(struct explanation *explanation, const struct explained_pass *subject,
                              bool all)
{
    const struct pass_facts *facts = subject->pass->facts;
    if (!facts)
        return;
    struct judgement judgement = pass_picture(subject->pass);
    char *how = describe_judgement(&judgement);
    struct explanation_section *section = explained_sides(subject) == SIDES
                                              ? explanation_add(explanation, "Picture: %s", how)
                                              : explanation_add(explanation, "Outputs");
    free(how);
    const struct picture_summary *whole = &subject->workload->pictures;
    if (judgement_fails(&judgement) && whole->first_pass) {
        const struct event *event = &whole->first_pass->event;
        char *first = describe_pass(event);
        if (whole->first_pass == subject->pass)
            strings_add(&section->sentences, "It is the first pass of its frame that differs.");
        else
            strings_addf(&section->sentences, "The first pass that differs is #%u %s.",
                         event->sides[event_main_side(event)].index, first);
        free(first);
    }

    struct shot_list leads = shot_list_leads(&facts->shots);
    const struct shot_list *shots = all ? &facts->shots : &leads;
    size_t shown = all || shots->len < MOST_PICTURES ? shots->len : MOST_PICTURES;
    for (size_t i = 0; i < shown; i++)
        add_shot(section, subject, shots->items[i]);
    const struct shot *presented = shot_list_lead(&facts->workload->presented);
    if (presented)
        add_shot(section, subject, presented);
    if (whole->first && !whole->first_pass && whole->first != presented)
        add_shot(section, subject, whole->first);
    if (shown < facts->shots.len)
        strings_addf(&section->sentences, "utc-compare explain --all lists all %zu of its outputs.",
                     facts->shots.len);
    if (!section->sentences.len)
        strings_add(&section->sentences, "None was read back in the chosen frames.");
    array_finish(&leads);
}
