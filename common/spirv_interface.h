/* Whether one module can take another's place in the pipelines that were made for the other. */
#ifndef UTC_SPIRV_INTERFACE_H
#define UTC_SPIRV_INTERFACE_H

#include "common/spirv_code.h"

/*
 * Returns NULL, or the first misfit, for the caller to free. Only the original tells what the
 * pipeline provides and expects. So the replacement may read no input, descriptor or push constant
 * that the original does not, and it must write every output that the original writes.
 */
char *spirv_find_misfit(const struct spirv *replacement, const struct spirv *original);

#endif
