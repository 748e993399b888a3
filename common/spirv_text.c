#include "common/spirv_text.h"

#include "common/spirv_interface.h"
#include "common/text.h"

/* From the instruction set NonSemantic.Shader.DebugInfo.100. */
enum { DEBUG_SOURCE = 35, DEBUG_SOURCE_CONTINUED = 102 };

/* What glslang puts before a source in SPIR-V 1.0, which has no instruction for it. */
#define PROCESS_COMMENT "// OpModuleProcessed "
#define AFTER_PROCESSES "#line 1\n"

static const char *string_of(const struct spirv *module, uint32_t id)
{
    spirv_each (at, module) {
        if (at.op == SpvOpString && spirv_word(&at, 1) == id)
            return spirv_string(&at, 2);
    }
    return "";
}

/* Keeps a macro that the compiler was given, since the source depends on it. */
static void note_process(struct strings *defines, const char *process, size_t length)
{
    const char *prefix = "define-macro ";
    if (!text_starts_with(process, prefix))
        return;
    char *macro = xstrndup(process + strlen(prefix), length - strlen(prefix));
    char *equals = strchr(macro, '=');
    if (equals)
        *equals = ' ';
    strings_addf(defines, "#define %s%s\n", macro, equals ? "" : " 1");
    free(macro);
}

/* Takes the source, and returns it as it would have to be to compile without flags. */
static char *restore_macros(char *source, struct strings *defines)
{
    const char *start = source;
    while (text_starts_with(start, PROCESS_COMMENT) && strchr(start, '\n')) {
        start += strlen(PROCESS_COMMENT);
        note_process(defines, start, strcspn(start, "\n"));
        start = strchr(start, '\n') + 1;
    }
    if (start != source && text_starts_with(start, AFTER_PROCESSES))
        start += strlen(AFTER_PROCESSES);
    const char *version = strstr(start, "#version"), *end = version ? strchr(version, '\n') : NULL;
    const char *rest = end ? end + 1 : start;
    char *lines = strings_join(defines, "");
    char *whole = xasprintf("%.*s%s%s", (int)(rest - start), start, lines, rest);
    free(lines);
    free(source);
    return whole;
}

/* NULL unless the module holds the text of exactly one file. */
static char *find_embedded(const struct spirv *module)
{
    struct strings pieces = {0}, defines = {0};
    uint32_t debug_set = 0, files = 0;
    spirv_each (at, module) {
        if (at.op == SpvOpExtInstImport && strstr(spirv_string(&at, 2), "Shader.DebugInfo"))
            debug_set = spirv_word(&at, 1);
        uint32_t debug =
            at.op == SpvOpExtInst && spirv_word(&at, 3) == debug_set ? spirv_word(&at, 4) : 0;
        const char *begun = at.op == SpvOpSource    ? spirv_string(&at, 4)
                            : debug == DEBUG_SOURCE ? string_of(module, spirv_word(&at, 6))
                                                    : "";
        files += *begun != '\0';
        if (*begun)
            strings_add(&pieces, begun);
        else if (at.op == SpvOpSourceContinued)
            strings_add(&pieces, spirv_string(&at, 1));
        else if (debug == DEBUG_SOURCE_CONTINUED)
            strings_add(&pieces, string_of(module, spirv_word(&at, 5)));
        else if (at.op == SpvOpModuleProcessed)
            note_process(&defines, spirv_string(&at, 1), strlen(spirv_string(&at, 1)));
    }
    char *source = files == 1 ? restore_macros(strings_join(&pieces, ""), &defines) : NULL;
    strings_finish(&defines);
    strings_finish(&pieces);
    return source;
}

char *spirv_text_init(struct spirv_text *text, const struct spirv *module, enum text_origin first)
{
    bool has_stage = spirv_stage_extension(module);
    *text = (struct spirv_text){0};
    if (has_stage && first <= ORIGIN_EMBEDDED && (text->text = find_embedded(module))) {
        text->language = strstr(text->text, "#version") ? LANGUAGE_GLSL : LANGUAGE_HLSL;
        return NULL;
    }
    text->origin = ORIGIN_DECOMPILED;
    if (has_stage && first <= ORIGIN_DECOMPILED)
        free(spirv_to_glsl(&text->text, module));
    if (text->text)
        return NULL;
    *text = (struct spirv_text){.origin = ORIGIN_ASSEMBLY, .language = LANGUAGE_ASSEMBLY};
    return spirv_to_assembly(&text->text, module);
}

char *spirv_text_init_editable(struct spirv_text *text, const struct spirv *module,
                               enum text_origin first, struct spirv_code *compiled)
{
    for (;;) {
        char *problem = spirv_text_init(text, module, first);
        if (problem)
            return problem;
        problem = spirv_compile(
            compiled, &(struct shader_source){text->language, .text = text->text}, module);
        struct spirv result = spirv_code_view(compiled);
        if (!problem && !(problem = spirv_find_misfit(&result, module)))
            return NULL;
        array_finish(compiled);
        free(text->text);
        text->text = NULL;
        if (text->origin == ORIGIN_ASSEMBLY)
            return problem;
        free(problem);
        first = text->origin + 1;
    }
}
