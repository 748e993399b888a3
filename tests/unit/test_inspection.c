/* The readers of what --inspect stores. */
#include <math.h>
#include <png.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/inspection.h"
#include "common/picture.h"
#include "compare/trace/trace.h"
#include "tests/unit/scratch.h"
#include "tests/unit/unit.h"

#define HEADER UTC_TRACE_HEADER "\n"
#define PIPELINE "0,0,0,inspect_pipeline,id=9, shaders=00000000000000aa, \n"

static const char whole_trace[] = HEADER PIPELINE
    "0,0,0,inspect_stage,pipeline=9, stage=vertex, entry_point=main, file=0123456789abcdef, \n"
    "0,0,0,inspect_executable,pipeline=9, name=VS, stages=vertex, subgroup_size=32, \n"
    "4,0,0,inspect_use,span=7, pipeline=9, name=sky, draws=2, fragment_invocations=0, "
    "not_available=mesh_shading, \n"
    "4,0,0,inspect_counts,span=7, vertices=5, later_param=1, \n"
    "4,0,100,start_render_pass,width=2, id=7, \n"
    "0,0,0,inspect_statistic,pipeline=9, name=Spilled VGPRs, value=-1.5, \n"
    "0,0,0,inspect_disassembly,pipeline=9, name=ISA, not_available=disk_limit, \n"
    "4,0,110,start_transfer,op=fill_buffer, \n"
    "4,0,120,end_transfer,\n"
    "4,0,200,end_render_pass,drawCount=2, \n"
    "4,0,0,inspect_later_row,span=x, \n"
    "4,0,0,inspect_picture,span=7, attachment=1, layer=2, not_available=transient, \n"
    "5,0,0,inspect_picture,attachment=0, width=3, height=4, format=R8_UNORM, opaque=true, "
    "file=fedcba9876543210, ctx=1, \n";

static void count_file(void *data, enum stored_kind kind, struct stored_file file,
                       const struct inspected_output *picture)
{
    assert_int_equal(picture != NULL, kind == STORED_PICTURE);
    ((int *)data)[kind] += file.hash ? 10 : 1;
}

static void rows_become_structs(void **state)
{
    (void)state;
    scratch_write("t.csv", whole_trace);
    struct inspection found;
    assert_null(inspection_read(&found, "t.csv"));
    assert_null(inspection_find_span(&found, "8"));
    assert_null(inspection_find_span(&found, NULL));

    const struct inspected_span *span = inspection_find_span(&found, "7");
    assert_int_equal(span->counts.of[COUNTER_VERTICES].value, 5);
    assert_false(span->counts.of[COUNTER_COMPUTE].known);
    const struct inspected_use *use = span->uses.items;
    assert_true(use->counts.of[COUNTER_FRAGMENTS].known && !use->counts.of[COUNTER_VERTICES].known);
    assert_string_equal(use->counts.reason, "mesh_shading");
    assert_string_equal(found.outputs.items->file.reason, "transient");
    assert_int_equal(found.outputs.items->layer, 2);

    const struct inspected_pipeline *pipeline = &found.pipelines.items[use->pipeline];
    assert_string_equal(pipeline->name, "sky");
    assert_string_equal(pipeline->executables.items->statistics.items->name, "Spilled VGPRs");
    assert_true(pipeline->executables.items->statistics.items->value == -1.5);
    const struct inspected_output *shown = &found.outputs.items[1];
    assert_true(shown->frame == 5 && shown->context == 1 && shown->opaque && shown->height == 4);

    int files[STORED_KINDS] = {0};
    inspection_visit_files(&found, count_file, files);
    assert_memory_equal(files, ((int[]){10, 1, 11, 0}), sizeof(files));
    inspection_finish(&found);
}

static void the_rows_add_no_frame_and_split_no_pass(void **state)
{
    (void)state;
    scratch_write("t.csv", whole_trace);
    struct trace trace;
    assert_true(
        trace_read(&trace, "t.csv", &(struct trace_selection){.every_pass = 1, .exact_params = 1}));
    assert_int_equal(trace.warnings.len, 0);
    assert_int_equal(trace.frames.len, 1);
    assert_int_equal(trace.spans.len, 1);
    struct params *params = trace_span_params(&trace, trace.spans.items);
    assert_string_equal(params_get(params, UTC_PARAM_ID), "7");
    free(params);
    trace_finish(&trace);
}

static void assert_says(char *problem, const char *part)
{
    if (!problem || !strstr(problem, part))
        fail_msg("expected '%s' in '%s'", part, problem ? problem : "");
    free(problem);
}

static void a_bad_row_is_named_with_its_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"hello\n", "t.csv:1: this is not a trace"},
        {HEADER "0,0,0,inspect_counts,span=1, vertices=12", "t.csv:2: the line is cut short"},
        {HEADER "0,0,0,inspect_counts,span=1, vertices=-1, \n", ":2: its vertices is"},
        {HEADER "0,0,0,inspect_counts,\n", ":2: its span is"},
        {HEADER "x,0,0,inspect_counts,span=1, \n", ":2: its frame is"},
        {HEADER "0,0,0,inspect_use,span=1, pipeline=9, \n", ":2: its pipeline is"},
        {HEADER PIPELINE PIPELINE, ":3: its id is"},
        {HEADER PIPELINE "0,0,0,inspect_statistic,pipeline=9, name=a, value=1, \n", "pipeline is"},
        {HEADER PIPELINE "0,0,0,inspect_stage,pipeline=9, stage=a, \n", ":3: its file is"},
        {HEADER "0,0,0,inspect_picture,format=a, file=../../etc/passwd, \n", ":2: its file is"},
        {HEADER "0,0,0,inspect_picture,layer=4294967296, not_available=a, \n", ":2: its layer is"},
    };
    struct inspection found;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scratch_write("t.csv", cases[i][0]);
        assert_says(inspection_read(&found, "t.csv"), cases[i][1]);
        assert_int_equal(found.spans.len + found.pipelines.len, 0);
    }
}

static void only_the_inspection_of_these_timed_runs_opens(void **state)
{
    (void)state;
    struct inspection found;
    assert_says(inspection_open(&found, "w", "a", 1, "old"), "w/inspect/a_1.csv is missing");
    scratch_write("w/inspect/a_1.csv", whole_trace);
    struct record record = {.succeeded = 1, .gather_id = "old", .trace_bytes = strlen(whole_trace)};
    assert_true(record_write(&record, "w/inspect/a_1.json"));
    assert_says(inspection_open(&found, "w", "a", 1, "new"), "earlier runs");
    assert_says(inspection_open(&found, "w", "a", 1, NULL), "earlier runs");
    assert_null(inspection_open(&found, "w", "a", 1, "old"));
    assert_string_equal(found.record.gather_id, "old");
    inspection_finish(&found);
    scratch_write("w/inspect/a_1.csv", HEADER);
    assert_says(inspection_open(&found, "w", "a", 1, "old"), "does not match its record");
}

static void texels_decode_to_their_values(void **state)
{
    (void)state;
    static const struct {
        const char *format;
        uint32_t words[4];
        float values[4];
    } cases[] = {
        {"B8G8R8A8_SRGB", {0xff003366}, {0, 0.2f, 0.4f, 1}},
        {"R8G8_SNORM", {0x817f}, {1, -1}},
        {"R8_SNORM", {0x80}, {-1}},
        {"R5G6B5_UNORM_PACK16", {0xf800 | 21 << 5}, {1, 1 / 3.f, 0}},
        {"A2B10G10R10_UNORM_PACK32", {1u << 30 | 1023 << 20 | 341}, {1 / 3.f, 0, 1, 1 / 3.f}},
        {"R16G16B16A16_SFLOAT", {0xc1007bff, 0x7c000001}, {65504, -2.5f, 0x1p-24f, INFINITY}},
        {"B10G11R11_UFLOAT_PACK32", {0x1e0u << 22 | 0x7bf << 11 | 0x420}, {3, 65024, 1}},
        {"E5B9G9R9_UFLOAT_PACK32", {16u << 27 | 511 << 18 | 256}, {1, 0, 511 / 256.f}},
        {"R32G32_SFLOAT", {0x3fc00000, 0xc47a0000}, {1.5f, -1000}},
        {"R16G16_SINT", {0x8000fffe}, {-2, -32768}},
        {"R32_UINT", {0x80000000}, {0x1p31f}},
        {"X8_D24_UNORM_PACK32", {0xab333333}, {0.2f}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct picture picture;
        assert_true(picture_init(&picture, cases[i].format, 1, 1));
        picture.texels = xmemdup(cases[i].words, picture_size(&picture));
        float values[4] = {0};
        picture_row(&picture, 0, values);
        assert_memory_equal(values, cases[i].values, sizeof(values));
        assert_int_equal(picture.format.is_depth, *cases[i].format == 'X');
        assert_int_equal(picture.format.is_srgb, i == 0);
        picture_finish(&picture);
    }

    static const char *const bad[] = {"",         "R8",         "R7_UNORM",          "R8_SFLOAT",
                                      "G8_UNORM", "R8R8_UNORM", "D24_UNORM_S8_UINT", "R64_SFLOAT"};
    struct picture picture;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(picture_init(&picture, bad[i], 1, 1));
    assert_false(picture_init(&picture, "R8_UNORM", 8192, 8193));
    assert_false(picture_init(&picture, "R8_UNORM", 0, 1));
}

/* Of noise, so that the texels need several chunks. */
static struct picture write_noise(const char *format)
{
    struct picture picture;
    assert_true(picture_init(&picture, format, 700, 500));
    picture.texels = xcalloc(picture_size(&picture), 1);
    for (size_t i = 0; i < picture_size(&picture); i++)
        picture.texels[i] = (uint8_t)hash_number(0, i);
    assert_true(picture_write(&picture, "p.png"));
    return picture;
}

static void a_png_shows_the_picture_and_keeps_its_bits(void **state)
{
    (void)state;
    struct picture picture = write_noise("B8G8R8A8_UNORM"), again;
    assert_null(picture_read(&again, "p.png"));
    assert_string_equal(again.format.name, "B8G8R8A8_UNORM");
    assert_true(again.width == 700 && again.height == 500);
    assert_memory_equal(again.texels, picture.texels, picture_size(&picture));

    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, "p.png"));
    image.format = PNG_FORMAT_BGR;
    uint8_t *shown = xcalloc(picture_size(&picture), 1);
    assert_true(png_image_finish_read(&image, NULL, shown, 0, NULL));
    for (size_t i = 0; i < picture_size(&picture) / 4; i++)
        assert_memory_equal(shown + 3 * i, picture.texels + 4 * i, 3);

    assert_true(png_image_write_to_file(&image, "edited.png", false, shown, 0, NULL));
    picture_finish(&again);
    assert_says(picture_read(&again, "edited.png"), "edited.png: it has lost its exact values");
    free(shown);
    picture_finish(&picture);
}

static void a_damaged_picture_is_refused(void **state)
{
    (void)state;
    struct picture picture = write_noise("R32_SFLOAT");
    picture_finish(&picture);
    struct stat info;
    assert_int_equal(stat("p.png", &info), 0);
    FILE *file = fopen("p.png", "r+");
    fseek(file, -1000, SEEK_END);
    fputs("damage", file);
    fclose(file);
    assert_says(picture_read(&picture, "p.png"), "p.png: it is damaged");
    assert_int_equal(truncate("p.png", info.st_size / 2), 0);
    assert_says(picture_read(&picture, "p.png"), "p.png: it is damaged");
    assert_null(picture.texels);
    scratch_write("p.png", "GIF89a and more than eight bytes");
    assert_says(picture_read(&picture, "p.png"), "it is not a PNG");
    assert_says(picture_read(&picture, "none.png"), "none.png: No such file");
}

static void depth_is_stretched_and_hdr_is_tone_mapped(void **state)
{
    (void)state;
    static const struct {
        const char *format;
        float values[4];
        uint8_t grey[4];
    } cases[] = {{"D32_SFLOAT", {1, 0.5f, 0.5625f, 0.75f}, {255, 0, 64, 255}},
                 {"R32_SFLOAT", {NAN, -1, 1, INFINITY}, {0, 0, 186, 255}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct picture picture;
        assert_true(picture_init(&picture, cases[i].format, 2, 2));
        picture.texels = xmemdup(cases[i].values, sizeof(cases[i].values));
        uint8_t *rgb = picture_rgb(&picture);
        for (size_t byte = 0; byte < 12; byte++)
            assert_int_equal(rgb[byte], cases[i].grey[byte / 3]);
        free(rgb);
        picture_finish(&picture);
    }
}

/* The caller finishes the inspection. */
static void open_fixture(struct inspection *found, const char *folder, const char *timed_record)
{
    char *path = xasprintf("%s/%s", folder, timed_record);
    struct record timed;
    assert_null(record_read(&timed, path));
    assert_null(inspection_open(found, folder, timed.alias, 1, timed.gather_id));
    record_finish(&timed);
    free(path);
}

static void the_first_stored_inspections_open(void **state)
{
    (void)state;
    struct inspection found;
    open_fixture(&found, "tests/data/results-inspected/spills", "spills_new_0.json");
    const struct inspected_span *pass = inspection_find_span(&found, "1");
    assert_int_equal(pass->counts.of[COUNTER_VERTICES].value, 16);
    const struct inspected_pipeline *sky = &found.pipelines.items[pass->uses.items->pipeline];
    assert_string_equal(sky->executables.items[1].statistics.items[1].name, "VGPRs");
    assert_true(sky->executables.items[1].statistics.items[1].value == 96);
    inspection_finish(&found);

    const char *folder = "tests/data/results-inspected/screen";
    open_fixture(&found, folder, "screen_default_0.json");
    assert_string_equal(found.record.inspect_frames, "1,3");
    char *path = inspection_stored_path(folder, STORED_PICTURE, found.outputs.items[1].file.hash);
    struct picture picture;
    assert_null(picture_read(&picture, path));
    float *values = picture_floats(&picture);
    assert_true(values[0] == 0.2f && values[1] == 0 && values[2] == 1);
    free(values);
    picture_finish(&picture);
    free(path);
    inspection_finish(&found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_stored_inspections_open),
        scratch_test(rows_become_structs),
        scratch_test(the_rows_add_no_frame_and_split_no_pass),
        scratch_test(a_bad_row_is_named_with_its_line),
        scratch_test(only_the_inspection_of_these_timed_runs_opens),
        cmocka_unit_test(texels_decode_to_their_values),
        scratch_test(a_png_shows_the_picture_and_keeps_its_bits),
        scratch_test(a_damaged_picture_is_refused),
        cmocka_unit_test(depth_is_stretched_and_hdr_is_tone_mapped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
