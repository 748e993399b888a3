/* Runs Khronos's shader tools. They get their words directly, and no shell sees them. Functions
 * that return char * return NULL, or what the tool said against its input, for the caller to free.
 */
#ifndef UTC_SPIRV_TOOLS_H
#define UTC_SPIRV_TOOLS_H

#include "common/spirv_code.h"

enum shader_language { LANGUAGE_GLSL, LANGUAGE_HLSL, LANGUAGE_ASSEMBLY };

/* Text to compile. It is read from the path, or else it is given. */
struct shader_source {
    enum shader_language language;
    const char *path, *text;
    const struct strings *macros; /* NAME=VALUE; may be NULL */
};

/* Fills empty code with a valid module for the stage, entry point and version of the original. */
char *spirv_compile(struct spirv_code *code, const struct shader_source *source,
                    const struct spirv *original);
char *spirv_validate(const struct spirv *module);
/* On success the caller frees *text. */
char *spirv_to_glsl(char **text, const struct spirv *module);
char *spirv_to_assembly(char **text, const struct spirv *module);

/* Such as "frag". NULL unless the module has one entry point, of a stage that GLSL has. */
const char *spirv_stage_extension(const struct spirv *module);
bool spirv_is_stage_extension(const char *extension);

#endif
