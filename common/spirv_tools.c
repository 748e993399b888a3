#include "common/spirv_tools.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* A tool finds its input and output under these names. */
enum { INPUT_FD = 3, OUTPUT_FD = 4, TOOL_FDS };
#define INPUT "/dev/fd/3"
#define OUTPUT "/dev/fd/4"

static const struct stage {
    SpvExecutionModel model;
    const char *extension;
} stages[] = {
    {SpvExecutionModelVertex, "vert"},
    {SpvExecutionModelTessellationControl, "tesc"},
    {SpvExecutionModelTessellationEvaluation, "tese"},
    {SpvExecutionModelGeometry, "geom"},
    {SpvExecutionModelFragment, "frag"},
    {SpvExecutionModelGLCompute, "comp"},
    {SpvExecutionModelTaskEXT, "task"},
    {SpvExecutionModelMeshEXT, "mesh"},
    {SpvExecutionModelRayGenerationKHR, "rgen"},
    {SpvExecutionModelIntersectionKHR, "rint"},
    {SpvExecutionModelAnyHitKHR, "rahit"},
    {SpvExecutionModelClosestHitKHR, "rchit"},
    {SpvExecutionModelMissKHR, "rmiss"},
    {SpvExecutionModelCallableKHR, "rcall"},
};

const char *spirv_stage_extension(const struct spirv *module)
{
    struct spirv_instruction entry = spirv_only_entry_point(module);
    for (size_t i = 0; entry.words && i < COUNT_OF(stages); i++) {
        if ((uint32_t)stages[i].model == spirv_word(&entry, 1))
            return stages[i].extension;
    }
    return NULL;
}

bool spirv_is_stage_extension(const char *extension)
{
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (strcmp(stages[i].extension, extension) == 0)
            return true;
    }
    return false;
}

/* The x of SPIR-V 1.x. */
static uint32_t minor_version(const struct spirv *module)
{
    return module->words ? module->words[SPIRV_VERSION_WORD] >> 8 & 0xff : 0;
}

/* The oldest Vulkan that takes the module's version. */
static const char *vulkan_for(const struct spirv *module)
{
    uint32_t minor = minor_version(module);
    return minor == 0   ? "vulkan1.0"
           : minor <= 3 ? "vulkan1.1"
           : minor <= 5 ? "vulkan1.2"
                        : "vulkan1.3";
}

/* One run of a tool. */
struct call {
    const char *package; /* Debian's, which has the tool */
    struct strings words;
    const void *input;
    size_t input_size;
    char *output; /* for the caller to free, on success */
    size_t output_size;
};

/* Its number is above those that the tool gets, so that none is overwritten on the way. */
static int memory_file(void)
{
    int low = memfd_create("shader", MFD_CLOEXEC), high = fcntl(low, F_DUPFD_CLOEXEC, TOOL_FDS);
    close(low);
    return high;
}

static char *read_and_close(int file, size_t *size)
{
    char *path = xasprintf("/dev/fd/%d", file), *bytes = file_read_whole(path, size);
    free(path);
    close(file);
    return bytes ? bytes : xstrdup("");
}

/* Returns the wait status, or -1 with errno set. */
static int spawn_and_wait(struct call *call, int input, int output, int said)
{
    if (input < 0 || output < 0 || said < 0 ||
        pwrite(input, call->input, call->input_size, 0) != (ssize_t)call->input_size)
        return -1;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, said, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, said, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, input, INPUT_FD);
    posix_spawn_file_actions_adddup2(&actions, output, OUTPUT_FD);
    array_add(&call->words, NULL);
    pid_t child;
    int status = -1;
    int error =
        posix_spawnp(&child, *call->words.items, &actions, NULL, call->words.items, environ);
    while (!error && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    posix_spawn_file_actions_destroy(&actions);
    errno = error;
    return status;
}

/* Finishes the words. */
static char *call_tool(struct call *call)
{
    int input = memory_file(), output = memory_file(), said = memory_file();
    int status = spawn_and_wait(call, input, output, said);
    const char *tool = *call->words.items;
    char *problem =
        status < 0 ? xasprintf("cannot run %s: %m; install the package %s", tool, call->package)
                   : NULL;
    size_t length = 0;
    char *message = read_and_close(said, &length);
    while (length && strchr(" \n", message[length - 1]))
        message[--length] = '\0';
    if (status > 0)
        problem = xasprintf("%s says:\n%s", tool, length ? message : "nothing, but it failed");
    call->output = read_and_close(output, &call->output_size);
    if (problem) {
        free(call->output);
        call->output = NULL;
    }
    free(message);
    close(input);
    strings_finish(&call->words);
    return problem;
}

/* The words hold no space. */
static struct call call_on_module(const char *package, const char *words,
                                  const struct spirv *module)
{
    struct call call = {package, .input = module->words,
                        .input_size = module->count * sizeof(*module->words)};
    strings_split(&call.words, words, ' ');
    return call;
}

/* Nothing tells which layouts the program has enabled, so the loosest count. */
char *spirv_validate(const struct spirv *module)
{
    struct call call =
        call_on_module("spirv-tools",
                       "spirv-val " INPUT " --scalar-block-layout --allow-localsizeid "
                       "--workgroup-scalar-block-layout --target-env",
                       module);
    strings_add(&call.words, vulkan_for(module));
    char *problem = call_tool(&call);
    free(call.output);
    return problem;
}

char *spirv_to_glsl(char **text, const struct spirv *module)
{
    struct call call = call_on_module(
        "spirv-cross",
        "spirv-cross " INPUT " --vulkan-semantics --no-es --version 460 --output " OUTPUT, module);
    char *problem = call_tool(&call);
    *text = call.output;
    return problem;
}

char *spirv_to_assembly(char **text, const struct spirv *module)
{
    struct call call =
        call_on_module("spirv-tools", "spirv-dis " INPUT " --no-color -o " OUTPUT, module);
    char *problem = call_tool(&call);
    *text = call.output;
    return problem;
}

static void add_compiler(struct call *call, const struct shader_source *source,
                         const struct spirv *original)
{
    struct spirv_instruction entry = spirv_only_entry_point(original);
    const char *name = spirv_string(&entry, 3);
    call->package = "glslang-tools";
    strings_split(&call->words, "glslangValidator -V -g --quiet -o " OUTPUT " --target-env", ' ');
    strings_add(&call->words, vulkan_for(original));
    strings_add(&call->words, "--target-env");
    strings_addf(&call->words, "spirv1.%u", minor_version(original));
    strings_add(&call->words, "-S");
    strings_add(&call->words, spirv_stage_extension(original));
    strings_add(&call->words, "-e");
    strings_add(&call->words, name);
    strings_split(&call->words,
                  source->language == LANGUAGE_HLSL ? "-D" : "--source-entrypoint main", ' ');
    for (size_t i = 0; source->macros && i < source->macros->len; i++)
        strings_addf(&call->words, "-D%s", source->macros->items[i]);
}

char *spirv_compile(struct spirv_code *code, const struct shader_source *source,
                    const struct spirv *original)
{
    struct call call = {"spirv-tools", .input = source->path ? "" : source->text};
    call.input_size = strlen(call.input);
    if (source->language == LANGUAGE_ASSEMBLY) {
        strings_split(&call.words, "spirv-as -o " OUTPUT " --target-env", ' ');
        strings_addf(&call.words, "spv1.%u", minor_version(original));
    } else if (spirv_stage_extension(original)) {
        add_compiler(&call, source, original);
    } else {
        return xstrdup("only assembly can stand for a module with several entry points");
    }
    strings_addf(&call.words, "%s%s", source->path && *source->path == '-' ? "./" : "",
                 source->path ? source->path : INPUT);

    struct spirv module;
    char *problem = call_tool(&call);
    if (!problem && !spirv_init(&module, call.output, call.output_size))
        problem = xstrdup("the compiler wrote no SPIR-V");
    if (!problem && !(problem = spirv_validate(&module)))
        spirv_code_append(code, module.words, module.count);
    free(call.output);
    return problem;
}
