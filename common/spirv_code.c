#define SPV_ENABLE_UTILITY_CODE
#include "common/spirv_code.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/outfile.h"

/* The header only offers it inline, so some file has to hold its code. */
// NOLINTNEXTLINE(readability-redundant-declaration)
extern inline void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

char *file_read_whole(const char *path, size_t *length)
{
    struct stat info;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return NULL;
    size_t size = fstat(file, &info) == 0 && S_ISREG(info.st_mode) ? (size_t)info.st_size : 0;
    char *bytes = xcalloc(size + 1, 1);
    ssize_t got = read(file, bytes, size);
    int cause = errno;
    close(file);
    if (got < 0) {
        free(bytes);
        errno = cause;
        return NULL;
    }
    if (length)
        *length = (size_t)got;
    return bytes;
}

char *spirv_code_read(struct spirv_code *code, const char *path)
{
    size_t size;
    struct spirv module;
    char *bytes = file_read_whole(path, &size);
    if (!bytes)
        return xasprintf("cannot read %s: %m", path);
    bool sound = spirv_init(&module, bytes, size);
    spirv_code_append(code, module.words, module.count);
    free(bytes);
    return sound ? NULL : xasprintf("%s is not a whole SPIR-V module", path);
}

bool spirv_code_write(const struct spirv *module, const char *path)
{
    struct outfile file;
    if (!outfile_open(&file, path))
        return false;
    fwrite(module->words, sizeof(*module->words), module->count, file.stream);
    return outfile_publish(&file);
}

void spirv_code_append(struct spirv_code *code, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        array_add(code, words[i]);
}

void spirv_code_add(struct spirv_code *code, SpvOp op, const uint32_t *operands, size_t count)
{
    array_add(code, (uint32_t)(count + 1) << SpvWordCountShift | (uint32_t)op);
    spirv_code_append(code, operands, count);
}

uint32_t spirv_result(const struct spirv_instruction *at, uint32_t *type)
{
    bool has_result, has_type;
    SpvHasResultAndType(at->op, &has_result, &has_type);
    if (type)
        *type = has_type ? spirv_word(at, 1) : 0;
    return has_result ? spirv_word(at, 1u + has_type) : 0;
}

static bool is_literal(SpvOp op, uint32_t index)
{
    switch (op) {
    case SpvOpLine:
    case SpvOpFunction:
        return true;
    case SpvOpSelectionMerge:
        return index >= 2;
    case SpvOpSwitch:
    case SpvOpLoopMerge:
    case SpvOpStore:
    case SpvOpCopyMemory:
        return index >= 3;
    case SpvOpLoad:
    case SpvOpCompositeExtract:
    case SpvOpArrayLength:
    case SpvOpBranchConditional:
        return index >= 4;
    case SpvOpCompositeInsert:
    case SpvOpVectorShuffle:
        return index >= 5;
    case SpvOpVariable:
        return index == 3;
    case SpvOpExtInst:
    case SpvOpImageWrite:
        return index == 4;
    case SpvOpImageSampleImplicitLod:
    case SpvOpImageSampleExplicitLod:
    case SpvOpImageFetch:
    case SpvOpImageRead:
        return index == 5;
    default:
        return false;
    }
}

bool spirv_takes_id(const struct spirv_instruction *at, uint32_t index)
{
    bool has_result, has_type;
    SpvHasResultAndType(at->op, &has_result, &has_type);
    return index > (uint32_t)has_result + has_type && index < at->count &&
           !is_literal(at->op, index);
}

bool spirv_uses(const struct spirv *module, uint32_t id)
{
    bool in_function = false;
    spirv_each (at, module) {
        in_function |= at.op == SpvOpFunction;
        for (uint32_t i = 1; in_function && i < at.count; i++) {
            if (at.words[i] == id && spirv_takes_id(&at, i))
                return true;
        }
    }
    return false;
}

struct spirv_instruction spirv_only_entry_point(const struct spirv *module)
{
    struct spirv_instruction found = {0};
    spirv_each (at, module) {
        if (at.op == SpvOpEntryPoint && found.words)
            return (struct spirv_instruction){0};
        if (at.op == SpvOpEntryPoint)
            found = at;
    }
    return found;
}

bool spirv_has_capability(const struct spirv *module, SpvCapability capability)
{
    spirv_each (at, module) {
        if (at.op != SpvOpCapability)
            break;
        if (spirv_word(&at, 1) == (uint32_t)capability)
            return true;
    }
    return false;
}

size_t spirv_count_instructions(const struct spirv *module)
{
    size_t count = 0;
    uint32_t debug_set = 0;
    bool in_function = false;
    spirv_each (at, module) {
        if (at.op == SpvOpExtInstImport && strstr(spirv_string(&at, 2), "DebugInfo"))
            debug_set = spirv_word(&at, 1);
        in_function |= at.op == SpvOpFunction;
        bool idle = at.op == SpvOpFunction || at.op == SpvOpFunctionParameter ||
                    at.op == SpvOpFunctionEnd || at.op == SpvOpLabel || at.op == SpvOpVariable ||
                    at.op == SpvOpLine || at.op == SpvOpNoLine ||
                    (at.op == SpvOpExtInst && spirv_word(&at, 3) == debug_set);
        count += in_function && !idle;
    }
    return count;
}
