#include "compare/report/views/picture_sentences.h"

#include <inttypes.h>
#include <math.h>

#include "common/text.h"
#include "compare/inspect/reasons.h"
#include "compare/report/table/describe.h"

enum { MOST_WORKLOADS_NAMED = 3 };

static const char *channel_name(const struct inspected_output *output, uint32_t channel)
{
    static const char *const names[] = {"red", "green", "blue", "alpha"};
    struct texel_format format;
    bool is_depth = texel_format_parse(&format, output->format) && format.is_depth;
    return is_depth ? "depth" : output->aspect == ASPECT_STENCIL ? "stencil" : names[channel];
}

/* With as many digits as tell the two apart. */
static char *describe_values(const struct gap *gap)
{
    enum { FEWEST_DIGITS = 3, MOST_DIGITS = 17 };
    double a = gap->values[0], b = gap->values[1], size = fmax(fabs(a), fabs(b));
    double needed =
        a == floor(a) && b == floor(b) && size < 1e12 ? MOST_DIGITS : log10(size / fabs(a - b)) + 2;
    int digits = (int)fmin(fmax(needed, FEWEST_DIGITS), MOST_DIGITS);
    return xasprintf("%.*g → %.*g", digits, a, digits, b);
}

char *describe_gaps(const struct shot *shot)
{
    const struct output_difference *difference = &shot->judgement.difference;
    const struct gap *first = &difference->first, *largest = &difference->largest;
    const struct inspected_output *output = shot_any_output(shot);
    if (!difference->differing)
        return NULL;
    const struct inspected_output *a = shot_output(shot, SIDE_A);
    bool typed = output->element || output->words || (a && (a->element || a->words));
    const char *noun = typed ? "element" : "byte";
    char *values = describe_values(largest), *first_values = describe_values(first);
    char *text = output->kind == OUTPUT_PICTURE
                     ? xasprintf("largest gap in %s at %" PRIu64 ",%" PRIu64 ": %s",
                                 channel_name(output, largest->channel), output->x + largest->x,
                                 output->y + largest->y, values)
                 : first->x == largest->x
                     ? xasprintf("first and worst at %s %" PRIu64 ": %s", noun, first->x, values)
                     : xasprintf("first at %s %" PRIu64 ": %s; worst at %s %" PRIu64 ": %s", noun,
                                 first->x, first_values, noun, largest->x, values);
    free(first_values);
    free(values);
    return text;
}

char *describe_judgement(const struct judgement *judgement)
{
    struct phrase share = describe_share(judgement_percent(judgement));
    const char *noun = judgement->difference.of_buffer ? "elements" : "pixels";
    switch (judgement->verdict) {
    case PICTURE_IDENTICAL:
        return xstrdup("identical");
    case PICTURE_CLOSE:
        return xasprintf("close (%s of %s differ a little)", share.text, noun);
    case PICTURE_UNSTABLE:
        return xstrdup(judgement->only_b_varies
                           ? "unstable (only the candidate differs between its own runs)"
                           : "unstable (it differs between one side's own runs)");
    case PICTURE_DIFFERENT:
        return judgement->reason ? xasprintf("different (%s)", reason_in_words(judgement->reason))
                                 : xasprintf("different (%s of %s)", share.text, noun);
    default:
        return xasprintf("not captured (%s)", reason_in_words(judgement->reason));
    }
}

/* "pass #3, post/bloom," or "the presented image". */
static char *describe_writer(const struct workload *workload, const struct shot *shot)
{
    const struct finding *pass = shot_pass(shot, workload);
    char *name = pass ? describe_pass(&pass->event) : shot_name(shot);
    char *text = pass ? xasprintf("%s #%u, %s,",
                                  kind_answers_to(pass->event.kind, "compute") ? "kernel" : "pass",
                                  pass->event.sides[event_main_side(&pass->event)].index, name)
                      : xasprintf("the %s", name);
    free(name);
    return text;
}

static char *describe_first_difference(const struct workload *workload, const struct shot *first)
{
    char *how = describe_judgement(&first->judgement), *writer = describe_writer(workload, first);
    char *name = shot_name(first),
         *gaps = first->judgement.only_b_varies ? NULL : describe_gaps(first);
    struct strings parts = {0};
    strings_addf(&parts, "%s %s %s in frame %" PRIu64, how,
                 first->pass == MAP_NONE ? "in" : "first in", writer,
                 shot_any_output(first)->frame);
    if (gaps && first->pass != MAP_NONE)
        strings_addf(&parts, "%s, %s", name, gaps);
    else if (gaps)
        strings_add(&parts, gaps);
    const struct shot *presented = shot_list_lead(&workload->facts->presented);
    if (presented && presented->judgement.verdict &&
        !inspected_output_is_by(shot_any_output(first), UTC_BY_PRESENT))
        strings_addf(&parts, "the presented image is %s",
                     picture_verdict_name(presented->judgement.verdict));
    if (workload->pictures.verdict == PICTURE_UNSTABLE && !first->judgement.only_b_varies)
        strings_add(&parts, "other pictures are unstable");
    free(gaps);
    free(name);
    free(writer);
    free(how);
    return strings_join_and_finish(&parts, "; ");
}

/* What a verdict of identical or close leaves out. */
static const char *describe_cover(const struct shots *shots)
{
    if (!shots->sees_all)
        return " in its attachments; this inspection does not cover copies or stencil";
    const char *cover = "";
    array_each (shot, shots) {
        if (!shot->judgement.harmless || !shot_any_output(shot)->checksum)
            continue;
        if (shot_is_one_sided(shot))
            return " in what the frame leaves behind; the sides get there by different steps";
        cover = " in what the frame leaves behind";
    }
    return cover;
}

char *describe_workload_picture(const struct workload *workload,
                                const struct picture_summary *pictures)
{
    if (!workload_is_inspected(workload))
        return NULL;
    if (pictures->first)
        return describe_first_difference(workload, pictures->first);
    if (!pictures->lead)
        return xasprintf("not captured (%s)", reason_in_words(pictures->reason));
    const struct judgement *judgement = &pictures->lead->judgement;
    char *how = describe_judgement(judgement), *writer = describe_writer(workload, pictures->lead);
    char *text =
        judgement->verdict == PICTURE_NOT_CAPTURED
            ? xasprintf("%s in %s in frame %" PRIu64, how, writer,
                        shot_any_output(pictures->lead)->frame)
            : xasprintf("%s%s", how,
                        judgement_is_open(judgement) ? ""
                                                     : describe_cover(&workload->facts->shots));
    free(writer);
    free(how);
    return text;
}

char *describe_picture_breach(const struct workload *workload)
{
    const struct shot *first = workload_picture_breach(workload, false);
    char *how = describe_first_difference(workload,
                                          first ? first : workload_picture_breach(workload, true));
    char *raw = xasprintf("%s: %s", workload->name, how), *text = text_printable(raw);
    free(raw);
    free(how);
    return text;
}

/* ---- The whole comparison ---- */

static enum picture_verdict verdict_to_report(const struct workload *workload)
{
    return workload->pictures.first ? PICTURE_DIFFERENT : workload->pictures.verdict;
}

/* "unstable in a, b and 4 more" */
static char *list_workloads_with(const struct comparison *comparison, enum picture_verdict verdict)
{
    struct strings names = {0};
    size_t count = 0;
    array_each (workload, &comparison->workloads) {
        if (!workload->error && verdict_to_report(workload) == verdict &&
            count++ < MOST_WORKLOADS_NAMED)
            strings_add(&names, workload->name);
    }
    if (count > names.len)
        strings_addf(&names, "and %zu more", count - names.len);
    char *list = strings_join_or_null(&names, ", ");
    char *text =
        list ? xasprintf("%s in %s", verdict ? picture_verdict_name(verdict) : "not captured", list)
             : NULL;
    free(list);
    return text;
}

char *describe_pictures(const struct comparison *comparison)
{
    if (comparison->workloads.len == 1)
        return describe_workload_picture(comparison->workloads.items,
                                         &comparison->workloads.items->pictures);
    struct strings parts = {0};
    for (int verdict = PICTURE_VERDICTS; verdict-- > 0;)
        strings_take(&parts, list_workloads_with(comparison, (enum picture_verdict)verdict));
    return strings_join_or_null(&parts, "; ");
}
