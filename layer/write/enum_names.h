/* Names for the Vulkan values that describe an attachment. A name is NULL for a value it lacks. */
#ifndef UTC_LAYER_ENUM_NAMES_H
#define UTC_LAYER_ENUM_NAMES_H

#include <stdint.h>

const char *vk_format_name(uint32_t format);
/* Of a format that has a name and a single aspect; else 0. */
uint32_t vk_format_bytes(uint32_t format);
const char *load_op_name(uint32_t op);
const char *store_op_name(uint32_t op);

#endif
