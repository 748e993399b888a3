/* The files of a shader, and the difference between A's and B's as diff -u gives it. */
#ifndef UTC_DIFF_H
#define UTC_DIFF_H

#include "compare/inspect/facts.h"

struct file_diff {
    struct strings lines; /* with blanks for tabs */
    const char *form;     /* what SPIR-V was compared as: "source", say */
    char *problem;        /* why a file cannot be read, or NULL */
};

/* NULL if that side has not stored it. */
const char *form_path(const struct shader_pair *shader, const struct form_pair *form,
                      enum side side, const struct workload_facts *facts);
/* Of its last form, or NULL if that is the same. SPIR-V is compared in the most readable form that
 * both sides have. Valid until the next call. */
const struct file_diff *shader_diff(const struct shader_pair *shader,
                                    const struct workload_facts *facts);

#endif
