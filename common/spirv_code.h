/* A SPIR-V module that the tools own, read, write and build. A zeroed one is empty. */
#ifndef UTC_SPIRV_CODE_H
#define UTC_SPIRV_CODE_H

#include "common/array.h"
#include "common/spirv.h"

/* Finish it with array_finish. */
struct spirv_code {
    uint32_t *items;
    size_t len, capacity;
};

/* Valid until the code grows. */
static inline struct spirv spirv_code_view(const struct spirv_code *code)
{
    return (struct spirv){code->items, code->len};
}

/* Fills empty code. Returns NULL, or a message for the caller to free. */
char *spirv_code_read(struct spirv_code *code, const char *path);
/* Returns false with errno set. */
bool spirv_code_write(const struct spirv *module, const char *path);

void spirv_code_append(struct spirv_code *code, const uint32_t *words, size_t count);
/* Appends an instruction with these operands. */
void spirv_code_add(struct spirv_code *code, SpvOp op, const uint32_t *operands, size_t count);
#define SPIRV_EMIT(code, op, ...)                                                                  \
    spirv_code_add(code, op, (uint32_t[]){__VA_ARGS__},                                            \
                   sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

/* The id that the instruction gives a value, or 0. Its type goes to `type` unless that is NULL. */
uint32_t spirv_result(const struct spirv_instruction *at, uint32_t *type);
/* For an instruction within a function: whether word `index` is an id that it takes. For one that
 * these headers do not know, every word counts. */
bool spirv_takes_id(const struct spirv_instruction *at, uint32_t index);
/* Whether some function takes that id. */
bool spirv_uses(const struct spirv *module, uint32_t id);
/* The module's one OpEntryPoint. It is zeroed if there is none, or if there are several. */
struct spirv_instruction spirv_only_entry_point(const struct spirv *module);
bool spirv_has_capability(const struct spirv *module, SpvCapability capability);
/* Those that do work: in functions, and neither labels, variables nor debug information. */
size_t spirv_count_instructions(const struct spirv *module);

/* A whole file with a NUL after it, for the caller to free; or NULL with errno set. The length may
 * be NULL. */
char *file_read_whole(const char *path, size_t *length);

#endif
