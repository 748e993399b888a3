/* The input is a trace in any dialect. Its two halves are also matched and judged as A and B. */
#include <sys/mman.h>
#include <unistd.h>

#include "compare/match/match.h"
#include "compare/stats/measure.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_bytes(struct trace *trace, const uint8_t *data, size_t size,
                       const struct trace_selection *selection)
{
    int fd = memfd_create("trace", 0);
    if (write(fd, data, size) != (ssize_t)size || lseek(fd, 0, SEEK_SET) != 0)
        abort();
    if (trace_read_fd(trace, fd, "input", selection) != !trace->error)
        abort();
    close(fd);
    array_each (span, &trace->spans) {
        if (trace->error)
            break;
        if (span->frame >= trace->frames.len || span->kind >= trace->kinds.len ||
            (span->state == SPAN_TIMED && (!span->start_ns || span->duration_ns > INT64_MAX)))
            abort();
        free(trace_span_params(trace, span));
    }
}

static void judge(const struct trace *a, const struct trace *b, size_t choice)
{
    static const struct criteria criteria = {.alpha = 0.05, .threshold = 0.5, .margin = 2};
    const struct trace *runs[] = {a, a, b, b, b};
    uint32_t count = choice % 2 ? 3 : 1;
    struct matching matching;
    matching_init(&matching, &(struct match_input){.workload = "input",
                                                   .runs = {runs, runs + 2},
                                                   .run_count = {count, count},
                                                   .method = (enum match_method)(choice / 2 % 4),
                                                   .loops_merged = (enum loops_merged)(choice % 3),
                                                   .mesa = choice % 11 == 0});
    ARRAY(struct finding) findings = {0};
    ARRAY(struct finding *) list = {0};
    array_each (event, &matching.events) {
        if (event->sides[SIDE_A].present && event->sides[SIDE_B].present) {
            array_add(&findings, (struct finding){.event = *event});
            *event = (struct event){0};
        }
    }
    array_each (finding, &findings)
        array_add(&list, finding);
    if (findings.len) {
        enum evidence evidence = evidence_from((const uint32_t[]){count, count}, choice % 5 < 3);
        findings_measure(findings.items, findings.len, evidence, &criteria);
        findings_decide(list.items, list.len, &criteria);
        total_of((const struct finding *const *)list.items, list.len, &criteria);
        sensitivity_of((const struct finding *const *)list.items, list.len, list.len, &criteria);
    }
    array_each (finding, &findings)
        finding_finish(finding);
    array_finish(&findings);
    array_finish(&list);
    matching_finish(&matching);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* One unmeasured row can stand for many spans, which would only slow the search. */
    enum { MOST_SPANS = 2000 };
    static char *names[] = {"all"};
    static const struct strings every_kind = {names, 1, 1};
    const struct trace_selection selections[] = {{0},
                                                 {.kinds = &every_kind, .exact_params = true},
                                                 {.start_event = "start_render_pass"},
                                                 {.kinds = &every_kind, .frames = {true, 1, 3}}};
    const struct trace_selection *selection = &selections[size % COUNT_OF(selections)];
    struct trace whole, half;
    read_bytes(&whole, data, size, selection);
    read_bytes(&half, data + size / 2, size - size / 2, selection);
    if (!whole.error && !half.error && whole.spans.len + half.spans.len < MOST_SPANS)
        judge(&whole, &half, size / COUNT_OF(selections));
    trace_finish(&whole);
    trace_finish(&half);
    return 0;
}
