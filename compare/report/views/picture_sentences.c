#include "compare/report/views/picture_sentences.h"

#include <inttypes.h>

#include "common/text.h"
#include "compare/inspect/reasons.h"
#include "compare/report/table/describe.h"

enum { MOST_WORKLOADS_NAMED = 3 };

char *describe_judgement(const struct judgement *judgement)
{
    struct phrase share = describe_share(judgement->differing_percent);
    switch (judgement->verdict) {
    case PICTURE_IDENTICAL:
        return xstrdup("identical");
    case PICTURE_CLOSE:
        return xasprintf("close (%s of pixels differ a little)", share.text);
    case PICTURE_UNSTABLE:
        return xstrdup(judgement->unstable == UNSTABLE_ONLY_IN_B
                           ? "unstable (only the candidate differs between its own runs)"
                           : "unstable (it differs between one side's own runs)");
    case PICTURE_DIFFERENT:
        return judgement->located ? xasprintf("different (%s of pixels)", share.text)
                                  : xstrdup("different (another size or kind of format)");
    default:
        return xasprintf("not captured (%s)", reason_in_words(judgement->reason));
    }
}

static char *describe_first_difference(const struct workload *workload,
                                       const struct picture_summary *pictures)
{
    const struct finding *pass = pictures->first_pass;
    char *how = describe_judgement(&pictures->first->judgement);
    char *name = pass ? describe_pass(&pass->event) : NULL;
    char *where = pass ? xasprintf("first in pass #%u, %s,", pass->event.sides[SIDE_A].index, name)
                       : xstrdup(pictures->first_is_presented ? "in the presented image"
                                                              : "in work that is not compared");
    const struct shot *presented = workload->facts->presented.lead;
    bool with_presented =
        presented && presented->judgement.verdict && !pictures->first_is_presented;
    char *text =
        xasprintf("%s %s in frame %" PRIu64 "%s%s%s", how, where, pictures->first->frame,
                  with_presented ? "; the presented image is " : "",
                  with_presented ? picture_verdict_name(presented->judgement.verdict) : "",
                  pictures->verdict == PICTURE_UNSTABLE ? "; other pictures are unstable" : "");
    free(where);
    free(name);
    free(how);
    return text;
}

char *describe_workload_picture(const struct workload *workload,
                                const struct picture_summary *pictures)
{
    if (!workload_is_inspected(workload))
        return NULL;
    if (pictures->first)
        return describe_first_difference(workload, pictures);
    if (!pictures->lead)
        return xasprintf("not captured (%s)", reason_in_words(pictures->reason));
    char *how = describe_judgement(&pictures->lead->judgement);
    size_t missing = pictures->passes[PICTURE_NOT_CAPTURED];
    char *text =
        missing && pictures->verdict != PICTURE_NOT_CAPTURED &&
                pictures->verdict != PICTURE_UNSTABLE
            ? xasprintf("%s, with %zu pass%s not captured", how, missing, missing == 1 ? "" : "es")
            : xstrdup(how);
    free(how);
    return text;
}

char *describe_picture_breach(const struct workload *workload)
{
    struct picture_summary pictures = workload_pictures(workload, true);
    char *how = describe_workload_picture(workload, &pictures);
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
