/* A module as text that a person can read and edit. */
#ifndef UTC_SPIRV_TEXT_H
#define UTC_SPIRV_TEXT_H

#include "common/spirv_tools.h"

/* From the most to the least readable. */
enum text_origin { ORIGIN_EMBEDDED, ORIGIN_DECOMPILED, ORIGIN_ASSEMBLY };

struct spirv_text {
    char *text;
    enum text_origin origin;
    enum shader_language language;
};

/* Gives the most readable text that there is, from `first` on. Returns NULL, or why there is none,
 * for the caller to free. The caller also frees the text. */
char *spirv_text_init(struct spirv_text *text, const struct spirv *module, enum text_origin first);
/* The same, but it passes over text that would not compile into a fitting replacement. That takes a
 * run of the compiler, whose result fills the empty `compiled`. */
char *spirv_text_init_editable(struct spirv_text *text, const struct spirv *module,
                               enum text_origin first, struct spirv_code *compiled);

#endif
