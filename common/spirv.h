/* A walker of SPIR-V modules. It allocates nothing and reads nothing outside the module, whatever
 * the words hold. It is all in this header because the layer links no object of common/. */

#ifndef UTC_SPIRV_H
#define UTC_SPIRV_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <spirv/unified1/spirv.h>

enum {
    SPIRV_HEADER_WORDS = 5,
    SPIRV_VERSION_WORD = 1,
    SPIRV_BOUND_WORD = 3,
    SPIRV_MAX_BOUND = 4194303, /* from the specification's table of universal limits */
};

/* The words belong to the caller. */
struct spirv {
    const uint32_t *words;
    size_t count;
};

struct spirv_instruction {
    const uint32_t *words; /* words[0] holds the opcode, and the operands follow it */
    uint32_t count;
    SpvOp op;
};

/* Moves to the next instruction, or to the first if `at` is zeroed. It returns false at the end of
 * the module, and at an instruction that does not fit into it. */
static inline bool spirv_next(const struct spirv *module, struct spirv_instruction *at)
{
    size_t offset =
        at->words ? (size_t)(at->words - module->words) + at->count : SPIRV_HEADER_WORDS;
    if (offset >= module->count)
        return false;
    uint32_t first = module->words[offset];
    uint32_t count = first >> SpvWordCountShift;
    if (count == 0 || count > module->count - offset)
        return false;
    *at = (struct spirv_instruction){module->words + offset, count, (SpvOp)(first & SpvOpCodeMask)};
    return true;
}

#define spirv_each(at, module) for (struct spirv_instruction at = {0}; spirv_next(module, &(at));)

/* Views `size` bytes, aligned to four, as a module. If they have no sound header or do not end with
 * a whole instruction, it returns false and the module is empty. */
static inline bool spirv_init(struct spirv *module, const void *code, size_t size)
{
    struct spirv whole = {code, size / 4};
    *module = (struct spirv){0};
    if (size % 4 != 0 || whole.count <= SPIRV_HEADER_WORDS || whole.words[0] != SpvMagicNumber ||
        whole.words[SPIRV_BOUND_WORD] > SPIRV_MAX_BOUND)
        return false;
    size_t walked = SPIRV_HEADER_WORDS;
    spirv_each (at, &whole)
        walked += at.count;
    if (walked == whole.count)
        *module = whole;
    return walked == whole.count;
}

/* Every id of a valid module is below this. Check an id against it before using it as an index. */
static inline uint32_t spirv_bound(const struct spirv *module)
{
    return module->count ? module->words[SPIRV_BOUND_WORD] : 0;
}

/* Word `index` of the instruction, or 0, which is no id, if it is shorter. */
static inline uint32_t spirv_word(const struct spirv_instruction *at, uint32_t index)
{
    return index < at->count ? at->words[index] : 0;
}

/* The string that starts at word `index`, or "" if it does not end within the instruction. */
static inline const char *spirv_string(const struct spirv_instruction *at, uint32_t index)
{
    if (index >= at->count || !memchr(at->words + index, 0, (size_t)(at->count - index) * 4))
        return "";
    return (const char *)(at->words + index);
}

/* The index of the word after the string that starts at word `index`. */
static inline uint32_t spirv_after_string(const struct spirv_instruction *at, uint32_t index)
{
    return index + (uint32_t)(strlen(spirv_string(at, index)) / 4) + 1;
}

/* The id of the type, constant or variable that the instruction declares, or 0. */
static inline uint32_t spirv_declared_id(const struct spirv_instruction *at)
{
    if ((at->op >= SpvOpTypeVoid && at->op <= SpvOpTypePipe) ||
        at->op == SpvOpTypeAccelerationStructureKHR)
        return spirv_word(at, 1);
    if ((at->op >= SpvOpConstantTrue && at->op <= SpvOpSpecConstantOp) || at->op == SpvOpVariable)
        return spirv_word(at, 2);
    return 0;
}

/* The declaration of a type, a constant or a global variable. It is zeroed, and so an OpNop with no
 * words, if there is none. Each call walks the module up to its first function. */
static inline struct spirv_instruction spirv_declaration(const struct spirv *module, uint32_t id)
{
    spirv_each (at, module) {
        if (at.op == SpvOpFunction)
            break;
        if (id != 0 && spirv_declared_id(&at) == id)
            return at;
    }
    return (struct spirv_instruction){0};
}

/* Whether `id` has the decoration. Its first operand goes to `value`, unless that is NULL. */
static inline bool spirv_decoration(const struct spirv *module, uint32_t id,
                                    SpvDecoration decoration, uint32_t *value)
{
    spirv_each (at, module) {
        if (at.op == SpvOpFunction)
            break;
        if (at.op == SpvOpDecorate && spirv_word(&at, 1) == id &&
            spirv_word(&at, 2) == (uint32_t)decoration) {
            if (value)
                *value = spirv_word(&at, 3);
            return true;
        }
    }
    return false;
}

/* The same for a member of the struct type `id`. */
static inline bool spirv_member_decoration(const struct spirv *module, uint32_t id, uint32_t member,
                                           SpvDecoration decoration, uint32_t *value)
{
    spirv_each (at, module) {
        if (at.op == SpvOpFunction)
            break;
        if (at.op == SpvOpMemberDecorate && spirv_word(&at, 1) == id &&
            spirv_word(&at, 2) == member && spirv_word(&at, 3) == (uint32_t)decoration) {
            if (value)
                *value = spirv_word(&at, 4);
            return true;
        }
    }
    return false;
}

/* The name that the module gives to `id`, or "". */
static inline const char *spirv_name(const struct spirv *module, uint32_t id)
{
    spirv_each (at, module) {
        if (at.op == SpvOpFunction)
            break;
        if (at.op == SpvOpName && spirv_word(&at, 1) == id)
            return spirv_string(&at, 2);
    }
    return "";
}

#endif
