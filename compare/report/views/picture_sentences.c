#include "compare/report/views/picture_sentences.h"

#include <math.h>

#include "compare/inspect/reasons.h"
#include "compare/report/table/describe.h"

enum { MOST_WORKLOADS_NAMED = 3 };

const char *describe_shot(const struct shot *shot)
{
    return words("%s, %sframe %" PRIu64, shot_name(shot), shot->is_result ? "as left by " : "",
                 shot->output->frame);
}

const char *shot_path(const struct shot *shot, enum side side)
{
    return shot->sides[side] ? shot_file(shot, shot->sides[side]->checksum) : NULL;
}

static const char *channel_name(const struct inspected_output *output, uint32_t channel)
{
    static const char *const names[] = {"red", "green", "blue", "alpha"};
    struct texel_format format;
    bool is_depth = texel_format_parse(&format, output->format) && format.is_depth;
    return is_depth ? "depth" : output->aspect == ASPECT_STENCIL ? "stencil" : names[channel];
}

/* With as many digits as tell the two apart. */
static const char *describe_values(const struct gap *gap)
{
    enum { FEWEST_DIGITS = 3, MOST_DIGITS = 17 };
    double a = gap->values[0], b = gap->values[1], size = fmax(fabs(a), fabs(b));
    double needed =
        a == floor(a) && b == floor(b) && size < 1e12 ? MOST_DIGITS : log10(size / fabs(a - b)) + 2;
    int digits = (int)fmin(fmax(needed, FEWEST_DIGITS), MOST_DIGITS);
    return words("%.*g → %.*g", digits, a, digits, b);
}

const char *describe_gaps(const struct shot *shot)
{
    const struct output_difference *difference = &shot->judgement.difference;
    const struct gap *first = &difference->first, *largest = &difference->largest;
    const struct inspected_output *output = shot->output, *a = shot->sides[SIDE_A];
    if (!difference->differing)
        return NULL;
    if (output->kind == OUTPUT_PICTURE)
        return words("largest gap in %s at %" PRIu64 ",%" PRIu64 ": %s",
                     channel_name(output, largest->channel), output->x + largest->x,
                     output->y + largest->y, describe_values(largest));
    bool typed = output->element || output->words || (a && (a->element || a->words));
    const char *noun = typed ? "element" : "byte";
    const char *worst =
        words("worst at %s %" PRIu64 ": %s", noun, largest->x, describe_values(largest));
    return first->x == largest->x ? words("first and %s", worst)
                                  : words("first at %s %" PRIu64 ": %s; %s", noun, first->x,
                                          describe_values(first), worst);
}

const char *describe_judgement(const struct judgement *judgement)
{
    const char *share = words("%s of %s", describe_share(judgement_percent(judgement)),
                              judgement->difference.of_buffer ? "elements" : "pixels");
    switch (judgement->verdict) {
    case PICTURE_IDENTICAL:
        return "identical";
    case PICTURE_CLOSE:
        return words("close (%s differ a little)", share);
    case PICTURE_UNSTABLE:
        return judgement->only_b_varies
                   ? "unstable (only the candidate differs between its own runs)"
                   : "unstable (it differs between one side's own runs)";
    case PICTURE_DIFFERENT:
        return words("different (%s)",
                     judgement->reason ? reason_in_words(judgement->reason) : share);
    default:
        return words("not captured (%s)", reason_in_words(judgement->reason));
    }
}

/* "in pass #3, post/bloom, in frame 4", or "in the presented image in frame 4". */
static const char *describe_place(const struct workload *workload, const struct shot *shot)
{
    const struct finding *pass = shot_pass(shot, workload);
    const struct event *event = pass ? &pass->event : NULL;
    const char *writer =
        event ? words("%s #%u, %s,", kind_answers_to(event->kind, "compute") ? "kernel" : "pass",
                      event->sides[event_main_side(event)].index, describe_pass(event))
              : words("the %s", shot_name(shot));
    return words("in %s in frame %" PRIu64, writer, shot->output->frame);
}

static const char *describe_fault(const struct workload *workload, const struct shot *first)
{
    struct strings parts = {0};
    strings_addf(&parts, "%s %s%s", describe_judgement(&first->judgement),
                 first->pass == MAP_NONE ? "" : "first ", describe_place(workload, first));
    const char *gaps = first->judgement.only_b_varies ? NULL : describe_gaps(first);
    words_add(&parts,
              gaps && first->pass != MAP_NONE ? words("%s, %s", shot_name(first), gaps) : gaps);
    const struct shot *presented = shot_list_lead(&workload->facts->presented);
    if (presented && presented->judgement.verdict && !shot_is_presented(first))
        strings_addf(&parts, "the presented image is %s",
                     picture_verdict_name(presented->judgement.verdict));
    bool unstable = false;
    array_each (shot, &workload->facts->shots)
        unstable |= shot->judgement.verdict == PICTURE_UNSTABLE;
    if (unstable && !first->judgement.only_b_varies)
        strings_add(&parts, "other pictures are unstable");
    return words_join(&parts, "; ");
}

/* What a verdict of identical or close leaves out. */
static const char *describe_cover(const struct shots *shots)
{
    if (!shots->sees_all)
        return "in its attachments; this inspection does not cover copies or stencil";
    const char *cover = NULL;
    array_each (shot, shots) {
        if (!shot->judgement.harmless || !shot->output->checksum)
            continue;
        if (shot_is_one_sided(shot))
            return "in what the frame leaves behind; the sides get there by different steps";
        cover = "in what the frame leaves behind";
    }
    return cover;
}

const char *describe_workload_picture(const struct workload *workload)
{
    const struct picture_summary *pictures = &workload->pictures;
    if (!workload_is_inspected(workload))
        return NULL;
    if (pictures->first)
        return describe_fault(workload, pictures->first);
    struct judgement judgement = workload_picture(workload);
    const char *detail = !pictures->lead || judgement.verdict == PICTURE_UNSTABLE ? NULL
                         : judgement.verdict ? describe_cover(&workload->facts->shots)
                                             : describe_place(workload, pictures->lead);
    return WORDS_OF(" ", describe_judgement(&judgement), detail);
}

const char *describe_pictures(const struct comparison *comparison)
{
    if (comparison->workloads.len == 1)
        return describe_workload_picture(comparison->workloads.items);
    struct strings parts = {0};
    for (enum picture_verdict verdict = PICTURE_VERDICTS; verdict-- > 0;) {
        struct strings names = {0};
        array_each (workload, &comparison->workloads) {
            if (!workload->error && workload->pictures.verdict == verdict)
                strings_add(&names, workload->name);
        }
        if (names.len)
            strings_addf(&parts, "%s in %s",
                         verdict ? picture_verdict_name(verdict) : "not captured",
                         words_some(&names, MOST_WORKLOADS_NAMED, ", "));
    }
    return words_join(&parts, "; ");
}

const char *describe_picture_breach(const struct workload *workload)
{
    const struct shot *first = workload_picture_breach(workload, false);
    first = first ? first : workload_picture_breach(workload, true);
    return words_printable(words("%s: %s", workload->name, describe_fault(workload, first)));
}
