/* The input is traces in any dialect, with a form feed between them. They are matched and judged as
 * runs of A and B by turns. A single trace is compared with its own second half. */
#include <sys/mman.h>
#include <unistd.h>

#include "compare/analysis/conclude.h"
#include "compare/analysis/gate.h"
#include "compare/analysis/workload.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { MOST_TRACES = 10, MOST_RUNS = 6 };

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

static void judge(const struct trace *traces, size_t count, size_t choice)
{
    struct analysis_options options = {
        .match = {.loops_merged = (enum loops_merged)(choice % 3), .method = (int)(choice / 2 % 4)},
        .paired = choice % 5 < 3,
        .criteria = {.alpha = 0.05, .threshold = 0.5, .margin = 2}};
    struct catalog_run entries[MOST_RUNS];
    struct loaded_run runs[SIDES][MOST_RUNS];
    for (uint32_t i = 0; i < MOST_RUNS * SIDES; i++) {
        uint32_t loop = i / SIDES;
        entries[loop] = (struct catalog_run){.alias = "alias", .loop = loop, .trace_path = "input"};
        runs[i % SIDES][loop] = (struct loaded_run){&entries[loop], .trace = traces[i % count]};
    }
    /* Sometimes the traces are used again, which gives runs that are exactly alike. */
    size_t used = choice % 13 < 4 ? (size_t)MOST_RUNS * SIDES : count;

    struct result result = {.criteria = options.criteria};
    struct comparison *comparison = array_push(&result.comparisons, (struct comparison){0});
    struct workload *workload =
        array_push(&comparison->workloads, (struct workload){.name = "input"});
    workload_measure(workload, &(struct alias_runs){"a", runs[SIDE_A], .len = (used + 1) / 2},
                     &(struct alias_runs){"b", runs[SIDE_B], .len = used / 2}, &options);
    result_select(&result, NULL);
    result_conclude(&result, choice % 7 == 0);
    gate_judge(&result.gate, comparison);
    result_finish(&result);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* One unmeasured row can stand for many spans, which would only slow the search. */
    enum { MOST_SPANS = 2000 };
    static char *names[] = {"all"};
    static const struct strings every_kind = {names, 1, 1};
    const struct trace_selection selections[] = {{.every_pass = true},
                                                 {.every_pass = true},
                                                 {.every_pass = true, .frames = {true, 2, 40}},
                                                 {.kinds = &every_kind, .exact_params = true},
                                                 {.start_event = "start_render_pass"},
                                                 {.kinds = &every_kind, .frames = {true, 1, 3}}};
    const struct trace_selection *selection = &selections[size % COUNT_OF(selections)];
    struct trace traces[MOST_TRACES];
    size_t count = 0, spans = 0;
    for (size_t at = 0, end = 0; count == 0 || (end < size && count < MOST_TRACES); at = end + 1) {
        for (end = at; end < size && data[end] != '\f';)
            end++;
        read_bytes(&traces[count++], data + at, end - at, selection);
    }
    if (count == 1)
        read_bytes(&traces[count++], data + size / 2, size - size / 2, selection);

    bool readable = true;
    for (size_t i = 0; i < count; i++) {
        readable &= !traces[i].error;
        spans += traces[i].spans.len;
    }
    if (readable && spans < MOST_SPANS)
        judge(traces, count, size / COUNT_OF(selections));
    for (size_t i = 0; i < count; i++)
        trace_finish(&traces[i]);
    return 0;
}
