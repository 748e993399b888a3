/* A trace cut at any byte yields a prefix of its spans, never a wrong one. */
#include <gsl/gsl_rng.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "compare/trace/trace.h"
#include "tests/unit/unit.h"

enum { SPANS = 12, SEEDS = 6 };

/* Each row takes its frame, time, edge and a number that is also its ctx where there is one. */
struct dialect {
    const char *start, *row, *end;
    const char *frame_end; /* takes the frame; may be NULL */
};

static const struct dialect dialects[] = {
    {"frame,batch,time_ns,event,\n", "%1$d,0,%2$llu,%3$s_render_pass,\n", "\n", NULL},
    {"frame,batch,time_ns,event,\n", "%1$d,0,%2$llu,%3$s_render_pass,n=%4$d00, str=a, \"b, \n", "",
     NULL},
    {"frame,batch,time_ns,event,\n", "%1$d,0,%2$llu,%3$s_render_pass,width=640, ctx=%4$d\n", "",
     NULL},
    {"frame;batch;time_ns;event\r\n", "%1$d;0;\"%2$llu\";%3$s_render_pass;\"n=%4$d00\"\r\n", "",
     NULL},
    {"[\n",
     "{\n\"frame\": %1$d,\n\"batches\": [\n{\n\"events\": [\n{\n\"event\": \"%3$s_render_pass\",\n"
     "\"time_ns\": \"%2$016llu\",\n\"params\": {\"n\": \"%4$d00\"}\n}\n]\n}\n]\n},\n",
     "]\n", NULL},
    {"Loading\n",
     "+----- NS -----+\n%2$016llu +0: %3$s_render_pass: f=%1$d, n=%4$d00, \nELAPSED: 0 ns\n", "",
     "END OF FRAME %d\n"},
    {"", "%2$016llu +0:    %3$s_render_pass f=%1$d, n=%4$d00\n", "", "END OF FRAME %d (ctx 0)\n"},
};

static char *write_trace(const struct dialect *dialect, gsl_rng *random, uint64_t *durations,
                         size_t *length)
{
    char *text;
    FILE *out = xmemstream(&text, length);
    unsigned long long now = 1 + gsl_rng_uniform_int(random, 1u << 30) * 1000ull;
    fputs(dialect->start, out);
    for (int i = 0; i < SPANS; i++) {
        int number = (int)gsl_rng_uniform_int(random, 2);
        durations[i] = gsl_rng_uniform_int(random, 1u << (2 * i + 1));
        fprintf(out, dialect->row, i, now, "start", number);
        now += durations[i];
        fprintf(out, dialect->row, i, now, "end", number);
        if (dialect->frame_end)
            fprintf(out, dialect->frame_end, i);
    }
    fputs(dialect->end, out);
    fclose(out);
    return text;
}

static size_t count_right_spans(int fd, const uint64_t *durations)
{
    struct trace trace;
    size_t count = 0;
    assert_int_equal(lseek(fd, 0, SEEK_SET), 0);
    trace_read_fd(&trace, fd, "cut", &(struct trace_selection){0});
    array_each (span, &trace.spans) {
        if (span->state == SPAN_TIMED) {
            assert_int_equal(trace.frames.items[span->frame].number, count);
            assert_int_equal(span->duration_ns, durations[count++]);
        }
    }
    trace_finish(&trace);
    return count;
}

static void cut_everywhere(const char *mode)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    for (size_t i = 0; i < SEEDS * COUNT_OF(dialects); i++) {
        uint64_t durations[SPANS];
        size_t length;
        char *text = write_trace(&dialects[i % COUNT_OF(dialects)], random, durations, &length);
        int fd = memfd_create("trace", 0);
        gzFile file = gzdopen(dup(fd), mode);
        assert_int_equal(gzwrite(file, text, (unsigned)length), length);
        gzclose(file);

        off_t size = lseek(fd, 0, SEEK_END);
        assert_int_equal(count_right_spans(fd, durations), SPANS);
        while (size-- > 0) {
            assert_int_equal(ftruncate(fd, size), 0);
            count_right_spans(fd, durations);
        }
        close(fd);
        free(text);
    }
    gsl_rng_free(random);
}

static void plain_traces(void **state)
{
    (void)state;
    cut_everywhere("wT");
}

static void compressed_traces(void **state)
{
    (void)state;
    cut_everywhere("w");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_traces),
        cmocka_unit_test(compressed_traces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
