/* The section of an explanation on a pass's pictures. */
#include <inttypes.h>
#include <string.h>

#include "compare/report/table/describe.h"
#include "compare/report/views/explanation.h"
#include "compare/report/views/picture_sentences.h"

enum { MOST_PICTURES = 4 };

char *describe_shot(const struct shot *shot, bool presented)
{
    const struct inspected_picture *picture = shot_any_picture(shot);
    struct strings parts = {0};
    if (presented && !picture->attachment)
        strings_add(&parts, "presented");
    else
        strings_addf(&parts, "%s %u", presented ? "presented" : "attachment", picture->attachment);
    if (picture->layer)
        strings_addf(&parts, "layer %u", picture->layer);
    strings_addf(&parts, "frame %" PRIu64, shot->frame);
    return strings_join_and_finish(&parts, ", ");
}

static void add_shot(struct explanation_section *section, const struct explained_pass *subject,
                     const struct shot *shot, bool presented)
{
    const struct inspected_picture *any = shot_any_picture(shot);
    const struct judgement *judgement = &shot->judgement;
    char *name = describe_shot(shot, presented), *how = describe_judgement(judgement);
    char *where = judgement->located ? xasprintf(", most around %u,%u", judgement->x, judgement->y)
                                     : xstrdup("");
    bool in_doubt = judgement->verdict == PICTURE_DIFFERENT && any->load_op &&
                    strcmp(any->load_op, "dont_care") == 0;
    strings_addf(
        &section->sentences, "%s, %ux%u %s: %s%s.%s", name, any->width, any->height,
        any->format ? any->format : "", how, where,
        in_doubt ? " It was not loaded, so pixels that the pass did not draw are undefined." : "");
    char *paths[SIDES];
    for (enum side side = SIDE_A; side < SIDES; side++) {
        const struct inspected_picture *own = shot_picture(shot, side);
        paths[side] = own ? inspection_stored_path(subject->workload->facts->aliases[side]->folder,
                                                   STORED_PICTURE, own->file.hash)
                          : NULL;
    }
    explanation_add_files(section, subject, name, paths);
    free(where);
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
    struct explanation_section *section = explanation_add(explanation, "Picture: %s", how);
    free(how);
    const struct picture_summary *whole = &subject->workload->pictures;
    if (judgement.verdict == PICTURE_DIFFERENT && whole->first_pass) {
        char *first = describe_pass(&whole->first_pass->event);
        if (whole->first_pass == subject->pass)
            strings_add(&section->sentences, "It is the first pass of its frame that differs.");
        else
            strings_addf(&section->sentences, "The first pass that differs is #%u %s.",
                         whole->first_pass->event.sides[SIDE_A].index, first);
        free(first);
    }

    shot_list shots = all ? shots_list(&facts->shots) : shots_leads(&facts->shots);
    size_t shown = all || shots.len < MOST_PICTURES ? shots.len : MOST_PICTURES;
    for (size_t i = 0; i < shown; i++)
        add_shot(section, subject, shots.items[i], false);
    if (facts->workload->presented.lead)
        add_shot(section, subject, facts->workload->presented.lead, true);
    if (shown < facts->shots.len)
        strings_addf(&section->sentences,
                     "utc-compare explain --all lists all %zu of its pictures.", facts->shots.len);
    array_finish(&shots);
}
