/* The input is a trace in any dialect. Its two halves are also matched and judged as A and B. */
#include <sys/mman.h>
#include <unistd.h>

#include "compare/analysis/conclude.h"
#include "compare/analysis/gate.h"
#include "compare/analysis/workload.h"
#include "compare/mesa/rules.h"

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
    struct analysis_options options = {
        .match = {.loops_merged = (enum loops_merged)(choice % 3), .method = (int)(choice / 2 % 4)},
        .paired = choice % 5 < 3,
        .criteria = {.alpha = 0.05, .threshold = 0.5, .margin = 2}};
    if (choice % 11 == 0)
        mesa_rules_apply(&options);
    const struct trace *traces[SIDES][3] = {{a, a, b}, {b, b, b}};
    struct catalog_run entries[3];
    struct loaded_run runs[SIDES][3];
    for (uint32_t i = 0; i < 3 * SIDES; i++) {
        entries[i % 3] =
            (struct catalog_run){.alias = "alias", .loop = i % 3, .trace_path = "input"};
        runs[i / 3][i % 3] = (struct loaded_run){&entries[i % 3], .trace = *traces[i / 3][i % 3]};
    }

    struct result result = {.criteria = options.criteria};
    struct comparison *comparison = array_push(&result.comparisons, (struct comparison){0});
    struct workload *workload =
        array_push(&comparison->workloads, (struct workload){.name = xstrdup("input")});
    struct tests tests = {0};
    struct notes notes = {0};
    size_t count = choice % 2 ? 3 : 1;
    workload_measure(workload, &tests, &(struct alias_runs){"a", runs[SIDE_A], .len = count},
                     &(struct alias_runs){"b", runs[SIDE_B], .len = count}, &options, &notes);
    result_select(&result, NULL);
    result_conclude(&result, &tests, choice % 7 == 0);
    gate_mark(&result.gate, comparison);
    array_finish(&tests);
    notes_finish(&notes);
    result_finish(&result);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* One unmeasured row can stand for many spans, which would only slow the search. */
    enum { MOST_SPANS = 2000 };
    static char *names[] = {"all"};
    static const struct strings every_kind = {names, 1, 1};
    const struct trace_selection selections[] = {{.every_pass = true},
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
