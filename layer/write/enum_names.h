/* Names for the Vulkan values that describe an attachment. Each is NULL for a value it lacks. */
#ifndef UTC_LAYER_ENUM_NAMES_H
#define UTC_LAYER_ENUM_NAMES_H

#include <stdint.h>

const char *vk_format_name(uint32_t format);
const char *load_op_name(uint32_t op);
const char *store_op_name(uint32_t op);

#endif
