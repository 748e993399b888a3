/* The analysis and the alterations of SPIR-V, on shaders that glslang compiles here. */
#include "common/spirv_text.h"
#include "gather/experiment/ablate.h"
#include "gather/experiment/flow.h"
#include "tests/unit/unit.h"

#define DECLARATIONS                                                                               \
    "#version 450\n"                                                                               \
    "layout(binding = 0) uniform sampler2D image;\n"                                               \
    "layout(binding = 1) buffer Data { int stored; };\n"                                           \
    "layout(binding = 2) uniform Settings { int rounds; };\n"                                      \
    "layout(location = 0) in vec2 place;\n"                                                        \
    "layout(location = 0) out vec4 colour;\n"                                                      \
    "float texel() { return texture(image, place).r; }\n"                                          \
    "void fetch(out int count) { count = int(texel()); }\n"                                        \
    "void spin(int count) { for (int i = 0; i < count; i++) colour += 1.0; }\n"

/* The compiler takes the stage and the version from a module, so this makes the least one. */
static struct spirv_code compile(SpvExecutionModel model, const char *text, const char *macro)
{
    struct spirv_code stage = {0}, code = {0};
    struct strings macros = {0};
    uint32_t name;
    memcpy(&name, "main", sizeof(name));
    spirv_code_append(&stage, (uint32_t[]){SpvMagicNumber, 0x10000, 0, 2, 0}, SPIRV_HEADER_WORDS);
    SPIRV_EMIT(&stage, SpvOpEntryPoint, model, 1, name, 0);
    strings_add(&macros, macro);
    struct spirv model_module = spirv_code_view(&stage);
    char *problem = spirv_compile(
        &code, &(struct shader_source){LANGUAGE_GLSL, .text = text, .macros = &macros},
        &model_module);
    if (problem && strstr(problem, "cannot run"))
        skip();
    if (problem)
        fail_msg("%s", problem);
    strings_finish(&macros);
    array_finish(&stage);
    return code;
}

static void origins_are_followed_to_loops_and_branches(void **state)
{
    (void)state;
    static const struct {
        const char *body;
        unsigned ends_loops;
        bool image_steers, writes;
    } cases[] = {
        {"for (int i = 0; i < 4; i++) colour += texel();", 0, false, false},
        {"spin(rounds); colour *= texel();", FROM_UNIFORM, false, false},
        {"spin(stored);", FROM_STORAGE, false, false},
        {"int n; fetch(n); spin(n);", FROM_IMAGE, true, false},
        {"int n = 1; if (texel() > 0.5) n = 9; spin(n);", FROM_IMAGE, true, false},
        {"while (true) { if (texel() > 0.5) break; }", FROM_IMAGE, true, false},
        {"for (int i = 0; i < 4; i++) { if (texel() > 0.5) colour += 1.0; }", 0, true, false},
        {"stored = textureSize(image, 0).x;", 0, false, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *text = xasprintf(DECLARATIONS "void main() { %s }\n", cases[i].body);
        struct spirv_code code = compile(SpvExecutionModelFragment, text, "UNUSED");
        struct spirv module = spirv_code_view(&code);
        struct flow flow = flow_of(&module);
        /* The place is an input, and whatever is read there has that origin too. */
        if ((flow.ends_loops & ~(unsigned)FROM_INPUT) != cases[i].ends_loops ||
            (bool)(flow.steers & FROM_IMAGE) != cases[i].image_steers ||
            flow.writes_buffers != cases[i].writes)
            fail_msg("%s: loops %u, steers %u, writes %d", cases[i].body, flow.ends_loops,
                     flow.steers, flow.writes_buffers);
        array_finish(&code);
        free(text);
    }
}

/* An ablation passes its result through the validator. */
static void awkward_shaders_can_be_ablated(void **state)
{
    (void)state;
    struct spirv_code fragment = compile(
        SpvExecutionModelFragment,
        "#version 450\n"
        "layout(binding = 0) uniform samplerCubeShadow cube;\n"
        "layout(binding = 1) uniform usampler1D line;\n"
        "layout(location = 0) in Block { flat ivec2 whole; mat2 turn; float many[2]; } block;\n"
        "layout(location = 0) out vec4 colours[2];\n"
        "layout(location = 2) out uvec2 number;\n"
        "void main() {\n"
        "    gl_FragDepth = texture(cube, vec4(block.turn[0], block.many[1], 1.0));\n"
        "    number = texelFetch(line, block.whole.x, 0).xy;\n"
        "    colours[1] = vec4(1.0);\n"
        "}\n",
        "UNUSED");
    struct spirv_code geometry =
        compile(SpvExecutionModelGeometry,
                "#version 450\n"
                "layout(points) in;\n"
                "layout(points, max_vertices = 1) out;\n"
                "void main() { gl_Position = gl_in[0].gl_Position; EmitVertex(); }\n",
                "UNUSED");
    const struct {
        ablation *ablate;
        struct spirv module;
        bool works;
    } cases[] = {{ablate_shading, spirv_code_view(&fragment), true},
                 {ablate_textures, spirv_code_view(&fragment), true},
                 {ablate_pixels, spirv_code_view(&geometry), true},
                 {ablate_pixels, spirv_code_view(&fragment), false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct spirv_code code = {0};
        assert_int_equal(cases[i].ablate(&code, &cases[i].module), cases[i].works);
        assert_int_equal(code.len > cases[i].module.count, cases[i].works);
        array_finish(&code);
    }
    array_finish(&geometry);
    array_finish(&fragment);
}

static void embedded_source_comes_back_with_its_macros(void **state)
{
    (void)state;
    const char *body = "layout(local_size_x = WIDTH) in; // a comment\nvoid main() {}\n";
    char *source = xasprintf("#version 450\n%s", body);
    char *expected = xasprintf("#version 450\n#define WIDTH 8\n%s", body);
    struct spirv_code code = compile(SpvExecutionModelGLCompute, source, "WIDTH=8"), again = {0};
    struct spirv module = spirv_code_view(&code);
    struct spirv_text text;
    assert_null(spirv_text_init_editable(&text, &module, ORIGIN_EMBEDDED, &again));
    assert_int_equal(text.origin, ORIGIN_EMBEDDED);
    assert_string_equal(text.text, expected);
    free(text.text);
    free(expected);
    free(source);
    array_finish(&again);
    array_finish(&code);
}

static void a_module_that_is_cut_short_is_no_module(void **state)
{
    (void)state;
    uint32_t words[] = {SpvMagicNumber, 0x10000, 0, 2, 0, 2u << 16 | SpvOpCapability, 1};
    struct spirv module;
    assert_true(spirv_init(&module, words, sizeof(words)));
    assert_false(spirv_init(&module, words, sizeof(words) - 4));
    words[SPIRV_HEADER_WORDS] = SpvOpCapability;
    assert_false(spirv_init(&module, words, sizeof(words)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(origins_are_followed_to_loops_and_branches),
        cmocka_unit_test(awkward_shaders_can_be_ablated),
        cmocka_unit_test(embedded_source_comes_back_with_its_macros),
        cmocka_unit_test(a_module_that_is_cut_short_is_no_module),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
