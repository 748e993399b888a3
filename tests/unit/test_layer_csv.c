/* What the layer's row writer emits, as utc-compare reads it. */
#include "tests/unit/unit.h"

#include <gsl/gsl_rng.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "compare/trace/trace.h"
#include "layer/write/csv_writer.h"
#include "layer/write/safe_text.h"

enum { SPANS = 600, SEEDS = 25, DEEPEST = 4, LONGEST_TEXT = 1500 };

struct sample {
    struct layer_span span;
    struct pass_shape pass;
    struct work work;
    uint32_t context;
    char name[LONGEST_TEXT], labels[LONGEST_TEXT];
};

static struct sample samples[SPANS];
static size_t sample_count;
static struct csv_writer writer;
static gsl_rng *rng;

static uint32_t below(uint32_t limit)
{
    return (uint32_t)gsl_rng_uniform_int(rng, limit);
}

static void random_text(char *text)
{
    static const char *const pieces[] = {
        "shadow", ",",        ", ctx=7",  ", width=1",
        "=",      "\"",       "'",        "\n0,0,1,end_label,\n",
        "\r",     "\t",       "\x1b[2J",  "\xc3\xa9",
        "\xe9",   "\xf0\x9f", "%s",       "\xf0\x9f\x8e\xa8",
        "/",      " pad ",    "\xc2\x85", "\xe2\x80\xa8",
        ";",      "\\",
    };
    char *end = text;
    *end = '\0';
    for (uint32_t left = below(20) ? below(6) : 400; left && end - text < LONGEST_TEXT - 32;
         left--) {
        char byte[] = {(char)(1 + below(255)), '\0'};
        end = stpcpy(end, below(4) ? pieces[below(COUNT_OF(pieces))] : byte);
    }
}

static void describe_at_random(struct sample *sample)
{
    struct layer_span *span = &sample->span;
    span->kind = below(KIND_BATCH);
    span->family = below(4);
    span->queue = below(16);
    span->draws = below(100000);
    span->shaders = below(2) ? (uint64_t)below(UINT32_MAX) << below(33) : 0;
    random_text(sample->labels);
    span->labels = sample->labels;
    if (span->kind == KIND_RENDER_PASS) {
        sample->pass = (struct pass_shape){.width = below(16384), .attachment_count = below(30)};
        span->pass = &sample->pass;
    } else if (span->kind == KIND_LABEL) {
        random_text(sample->name);
        span->name = sample->name;
    } else if (span->kind != KIND_CMD_BUFFER) {
        sample->work =
            (struct work){span->kind, NULL, {below(65536), 2, 3}, 1, .indirect = !below(3)};
        span->work = &sample->work;
    }
}

static void write_nested(struct position position, int depth)
{
    struct sample *sample = &samples[sample_count++];
    struct layer_span *span = &sample->span;
    *sample = (struct sample){.span.position = position, .context = writer.context};
    describe_at_random(sample);
    span->start.ns = 1 + ((uint64_t)below(UINT32_MAX) << below(30));
    span->end.ns = span->start.ns + below(1000000000);
    if (!below(8))
        (below(2) ? &span->start : &span->end)->reason = 1 + below(REASON_DEVICE_LOST);

    csv_writer_start(&writer, span);
    while (depth < DEEPEST && sample_count < SPANS && below(2))
        write_nested(position, depth + 1);
    csv_writer_end(&writer, span);
}

static void write_whole_rows(void *file, const char *text, size_t length)
{
    assert_int_equal(text[length - 1], '\n');
    assert_int_equal(fwrite(text, 1, length, file), length);
}

static FILE *begin_trace(void)
{
    FILE *file = tmpfile();
    assert_non_null(file);
    fputs(UTC_TRACE_HEADER "\n", file);
    writer = (struct csv_writer){.sink = write_whole_rows, .data = file};
    return file;
}

static void read_back(struct trace *trace, FILE *file)
{
    struct strings kinds = {0};
    strings_add(&kinds, "all");
    csv_writer_flush(&writer);
    rewind(file);
    assert_true(trace_read_fd(trace, fileno(file), "rows",
                              &(struct trace_selection){.kinds = &kinds, .exact_params = true}));
    strings_finish(&kinds);
    fclose(file);
}

static void assert_param(const struct params *params, const char *key, const char *format,
                         uint64_t value)
{
    char expected[32];
    snprintf(expected, sizeof expected, format, value);
    assert_non_null(params_get(params, key));
    assert_string_equal(params_get(params, key), expected);
}

static void assert_text(const struct params *params, const char *key, const char *raw)
{
    char expected[VALUE_SIZE];
    safe_text(expected, sizeof expected, raw);
    assert_string_equal(params_get(params, key) ? params_get(params, key) : "", expected);
}

static void assert_span(const struct trace *trace, const struct span *read,
                        const struct sample *sample)
{
    const struct layer_span *span = &sample->span;
    bool timed = !span->start.reason && !span->end.reason;
    assert_string_equal(trace->kinds.items[read->kind].name, kind_word(span->kind));
    assert_int_equal(trace->frames.items[read->frame].number, span->position.frame);
    assert_int_equal(trace->frames.items[read->frame].context, sample->context);
    assert_int_equal(read->state, timed ? SPAN_TIMED : SPAN_UNMEASURED);
    if (timed) {
        assert_int_equal(read->start_ns, span->start.ns);
        assert_int_equal(read->duration_ns, span->end.ns - span->start.ns);
    }

    struct params *params = trace_span_params(trace, read);
    assert_text(params, "label", span->labels);
    assert_text(params, "str", span->name);
    if (span->shaders)
        assert_param(params, "shaders", "%016" PRIx64, span->shaders);
    if (span->pass) {
        assert_param(params, "width", "%" PRIu64, span->pass->width);
        assert_param(params, "drawCount", "%" PRIu64, span->draws);
    }
    if (span->kind == KIND_COMPUTE && !sample->work.indirect)
        assert_param(params, "num_groups_x", "%" PRIu64, sample->work.size[0]);
    free(params);
}

static void random_spans_read_back_equal(void **state)
{
    (void)state;
    rng = gsl_rng_alloc(gsl_rng_mt19937);
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        FILE *file = begin_trace();
        struct position position = {0};
        gsl_rng_set(rng, seed);
        for (sample_count = 0; sample_count < SPANS; position.frame += !below(5)) {
            writer.context = seed % 2 ? 0 : below(3);
            write_nested(position, 0);
        }

        struct trace trace;
        read_back(&trace, file);
        assert_int_equal(trace.spans.len, SPANS);
        for (size_t i = 0; i < SPANS; i++)
            assert_span(&trace, &trace.spans.items[i], &samples[i]);
        trace_finish(&trace);
    }
    gsl_rng_free(rng);
}

static void device_row_reads_back(void **state)
{
    (void)state;
    struct device_info info = {.name = "llvmpipe (LLVM 15, 256 bits)", .vendor_id = 0x10005};
    struct layer_config config = {.kinds = 1u << KIND_COMPUTE | 1u << KIND_DRAW,
                                  .frame_end = "label:a=b",
                                  .first_frame = 3,
                                  .last_frame = UINT64_MAX};
    FILE *file = begin_trace();
    csv_writer_device(&writer, &info, &config);
    csv_writer_missing(&writer, (struct position){3, 0}, KIND_COMPUTE, 5, REASON_BACKLOG);

    struct trace trace;
    read_back(&trace, file);
    assert_int_equal(trace.devices.len, 1);
    const struct params *device = trace.devices.items[0];
    assert_string_equal(params_get(device, UTC_DEVICE_NAME), "llvmpipe (LLVM 15; 256 bits)");
    assert_string_equal(params_get(device, UTC_DEVICE_VENDOR_ID), "0x10005");
    assert_string_equal(params_get(device, UTC_DEVICE_EVENTS), "compute+draw");
    assert_string_equal(params_get(device, UTC_DEVICE_FRAME_END), "label:a:b");
    assert_string_equal(params_get(device, UTC_DEVICE_FRAMES), "3:");
    assert_int_equal(trace.unmeasured, 5);
    trace_finish(&trace);
}

static void assert_rows(const struct layer_span *span, const char *expected)
{
    writer = (struct csv_writer){0};
    csv_writer_start(&writer, span);
    csv_writer_end(&writer, span);
    assert_string_equal(writer.text, expected);
}

static void rows_have_mesas_form(void **state)
{
    (void)state;
    struct pass_shape pass = {640, 480, 4, 2, true, 2, {{37, 1, 0}, {1000470001, 2, 1}}};
    assert_rows(&(struct layer_span){KIND_RENDER_PASS,
                                     {3, 1},
                                     0,
                                     2,
                                     {.ns = 100},
                                     {.ns = 250},
                                     &pass,
                                     .labels = "scene/shadow",
                                     .draws = 12,
                                     .shaders = 0xabc},
                "3,1,100,start_render_pass,width=640, height=480, attachment_count=2, "
                "maxSamples=4, hasDepth=true, views=2, formats=R8G8B8A8_UNORM+1000470001, "
                "load_ops=clear+dont_care, store_ops=store+dont_care, queue=0.2, "
                "label=scene/shadow, \n"
                "3,1,250,end_render_pass,drawCount=12, shaders=0000000000000abc, \n");
}

static void impossible_times_are_unmeasured(void **state)
{
    (void)state;
    static const uint64_t times[][2] = {{0, 5}, {5, 0}, {5, 4}, {0, 0}};
    for (size_t i = 0; i < COUNT_OF(times); i++)
        assert_rows(&(struct layer_span){.kind = KIND_CMD_BUFFER,
                                         .start.ns = times[i][0],
                                         .end.ns = times[i][1]},
                    "0,0,0,unmeasured,kind=cmd_buffer, count=1, reason=bad_timestamp, "
                    "queue=0.0, \n");
}

static void text_is_made_safe(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"a, b=\"c\"", "a; b:'c'"},
        {"\r\n\t\x7f\xc2\x85\xe2\x80\xa8", "      "},
        {"\xf0\x9f\x8e\xa8 \xc3\xa9", "\xf0\x9f\x8e\xa8 \xc3\xa9"},
        {"caf\xe9", "caf\xc3\xa9"},                   /* Latin-1 */
        {"\xc0\xac", "\xc3\x80\xc2\xac"},             /* an overlong comma */
        {"\xed\xa0\xa0", "\xc3\xad\xc2\xa0\xc2\xa0"}, /* a surrogate */
        {"0123456789abcd\xc3\xa9", "0123456789abcd"}, /* cut between characters */
        {NULL, ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char out[16];
        assert_int_equal(safe_text(out, sizeof out, cases[i][0]), strlen(cases[i][1]));
        assert_string_equal(out, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_spans_read_back_equal),
        cmocka_unit_test(device_row_reads_back),
        cmocka_unit_test(rows_have_mesas_form),
        cmocka_unit_test(impossible_times_are_unmeasured),
        cmocka_unit_test(text_is_made_safe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
