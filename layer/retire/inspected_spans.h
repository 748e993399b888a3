/* Writes what an inspecting run found about its spans. Only the worker uses it. */
#ifndef UTC_LAYER_INSPECTED_SPANS_H
#define UTC_LAYER_INSPECTED_SPANS_H

#include "layer/retire/pending_spans.h"
#include "layer/retire/submission.h"

/* What one pipeline did within a span, or all of them. */
struct work_done {
    uint64_t pipeline; /* its id, or 0 */
    const char *name;  /* in the submission's names, or NULL */
    uint64_t draws, paints;
    uint64_t counts[COUNTERS];
    uint32_t known;     /* a bit for each of the counts */
    enum reason reason; /* why some that apply are not known */
};

struct span_reference {
    uint64_t id; /* 0 if there is no such span */
    struct position position;
};

/* Zeroed at first. */
struct inspected_spans {
    struct pending_spans *pending;
    const struct submission *submission;
    uint32_t next_picture; /* of the submission's */

    struct span_reference pass, work; /* the latest of each */
    struct work_done total;           /* of the pass */
    VECTOR(struct work_done) uses;
};

/* Call before a submission's marks are read. Writes the outputs that no command buffer has. */
void inspected_spans_begin(struct inspected_spans *spans, struct pending_spans *pending,
                           const struct submission *submission);
void inspected_spans_finish(struct inspected_spans *spans);

/* Returns the new span's id, which is 0 for the kinds that are not inspected. */
uint64_t inspected_spans_open(struct inspected_spans *spans, enum kind kind,
                              struct position position);
void inspected_spans_end_pass(struct inspected_spans *spans);

/* Both take a mark that follows those of its span. */
void inspected_spans_add_counts(struct inspected_spans *spans, const struct execution *execution,
                                const struct mark *mark, const char *name);
void inspected_spans_add_picture(struct inspected_spans *spans, const struct execution *execution,
                                 const struct mark *mark);

/* After marks were lost, later ones must not be taken for those of an earlier pass. */
static inline void inspected_spans_forget_pass(struct inspected_spans *spans)
{
    spans->pass.id = 0;
}

#endif
