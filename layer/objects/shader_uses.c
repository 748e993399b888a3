/*
 * Follows each pointer back to the variable that it comes from. A pointer that goes where it cannot
 * be followed, such as into a function, counts as written unless its variable is NonWritable.
 */
#include "layer/objects/shader_uses.h"

#include <stdlib.h>

#include "common/spirv.h"

/* Opcodes that are newer than the oldest headers we build with. */
enum {
    OP_UNTYPED_POINTER = 4417,
    OP_UNTYPED_VARIABLE = 4418,
    OP_UNTYPED_CHAIN = 4419,
    OP_UNTYPED_IN_BOUNDS_CHAIN = 4420,
    OP_UNTYPED_POINTER_CHAIN = 4423,
    OP_UNTYPED_IN_BOUNDS_POINTER_CHAIN = 4424,
    OP_MATRIX_LOAD = 4457,
    OP_MATRIX_STORE = 4458,
    OP_BUFFER_POINTER = 5115,
    OP_VECTOR_OUTER_PRODUCT_ACCUMULATE = 5290,
    OP_VECTOR_REDUCE_SUM_ACCUMULATE = 5291,
    OP_VECTOR_STORE = 5303,
    OP_MATRIX_STORE_TENSOR = 5368,
};

/* Types nest no deeper than this in any real shader, and a damaged one may hold a cycle. */
enum { DEEPEST_TYPE = 16 };

enum access { POINTS = 0, READS = 1, WRITES = 2 };

/* What is known of one id. */
struct id {
    struct spirv_instruction declared; /* of a type, a constant, a variable or a function */
    uint32_t variable;                 /* the resource's variable that it points into, or 0 */
    uint32_t address_type;             /* its pointer type, if it is a device address */
    uint32_t set, binding, stride;
    uint32_t elements; /* of a type: a bit for each enum element in it */
    bool has_binding, non_writable;
    /* For the entry point that is being read. */
    bool reached;
    unsigned access; /* bits of enum access */
};

struct reading {
    struct spirv module;
    struct id *ids;
    VECTOR(uint32_t) functions; /* reached, and not read yet */
    uint32_t address_elements;
    bool failed;
};

/* Id 0 stands for any that is out of range, and nothing is ever known of it. */
static struct id *id_at(const struct reading *reading, const struct spirv_instruction *at,
                        uint32_t word)
{
    uint32_t id = spirv_word(at, word);
    return &reading->ids[id < spirv_bound(&reading->module) ? id : 0];
}

static uint32_t elements_of(const struct reading *reading, const struct spirv_instruction *at)
{
    uint32_t bits = spirv_word(at, 2), elements = 0;
    switch (at->op) {
    case SpvOpTypeFloat:
        /* A further word names an encoding other than IEEE 754. */
        return 1u << (at->count > 3 ? ELEMENT_UNKNOWN
                      : bits == 16  ? ELEMENT_F16
                      : bits == 32  ? ELEMENT_F32
                                    : ELEMENT_F64);
    case SpvOpTypeInt:
        return 1u << (bits == 8    ? ELEMENT_INT8
                      : bits == 16 ? ELEMENT_INT16
                      : bits == 32 ? ELEMENT_INT32
                                   : ELEMENT_INT64);
    case SpvOpTypeStruct:
        for (uint32_t i = 2; i < at->count; i++)
            elements |= id_at(reading, at, i)->elements ? id_at(reading, at, i)->elements : 1;
        return elements;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        return id_at(reading, at, 2)->elements;
    default:
        return 1u << ELEMENT_UNKNOWN;
    }
}

static enum element only_element(uint32_t elements)
{
    return elements && !(elements & (elements - 1)) ? (enum element)__builtin_ctz(elements)
                                                    : ELEMENT_UNKNOWN;
}

static void decorate(struct id *id, uint32_t decoration, uint32_t value)
{
    id->has_binding |= decoration == SpvDecorationBinding;
    id->non_writable |= decoration == SpvDecorationNonWritable;
    if (decoration == SpvDecorationBinding)
        id->binding = value;
    else if (decoration == SpvDecorationDescriptorSet)
        id->set = value;
    else if (decoration == SpvDecorationArrayStride)
        id->stride = value;
}

static bool is_variable(const struct spirv_instruction *at)
{
    return at->op == SpvOpVariable || (uint32_t)at->op == OP_UNTYPED_VARIABLE;
}

static void read_declarations(struct reading *reading)
{
    spirv_each (at, &reading->module) {
        bool is_type =
            (at.op >= SpvOpTypeVoid && at.op <= SpvOpTypePipe) || (int)at.op == OP_UNTYPED_POINTER;
        struct id *id = id_at(reading, &at, is_type || at.op == SpvOpDecorate ? 1 : 2);
        uint32_t storage = spirv_word(&at, 3);
        if (id == reading->ids)
            continue;
        if (at.op == SpvOpDecorate)
            decorate(id, spirv_word(&at, 2), spirv_word(&at, 3));
        if (is_type || is_variable(&at) || at.op == SpvOpConstant || at.op == SpvOpFunction)
            id->declared = at;
        if (is_type)
            id->elements = elements_of(reading, &at);
        if (is_variable(&at) &&
            (storage == SpvStorageClassUniformConstant || storage == SpvStorageClassUniform ||
             storage == SpvStorageClassStorageBuffer))
            id->variable = spirv_word(&at, 2);
    }
}

static bool is_array(const struct id *type)
{
    return type->declared.op == SpvOpTypeArray || type->declared.op == SpvOpTypeRuntimeArray;
}

static uint32_t member_offset(const struct reading *reading, const struct id *type, uint32_t member)
{
    uint32_t offset = 0;
    spirv_member_decoration(&reading->module, spirv_word(&type->declared, 1), member,
                            SpvDecorationOffset, &offset);
    return offset;
}

/* Writes an f for each 32-bit float of the type, which starts at that word. Returns its end. */
static uint32_t mark_floats(const struct reading *reading, const struct id *type, char *words,
                            uint32_t word, uint32_t depth)
{
    const struct spirv_instruction *at = &type->declared;
    if (word >= MOST_TYPE_WORDS || depth > DEEPEST_TYPE)
        return MOST_TYPE_WORDS + 1;
    const struct id *part = id_at(reading, at, 2);
    uint32_t end = word + 1, count = 0, step = 1;
    if (at->op == SpvOpTypeFloat && type->elements == 1u << ELEMENT_F32) {
        words[word] = 'f';
    } else if (at->op == SpvOpTypeVector || at->op == SpvOpTypeMatrix) {
        count = spirv_word(at, 3);
        step = at->op == SpvOpTypeVector ? 1 : spirv_word(&part->declared, 3);
    } else if (is_array(type)) {
        count = spirv_word(&id_at(reading, at, 3)->declared, 3);
        step = type->stride / 4;
    }
    for (uint32_t i = 0; step && i < count && end <= MOST_TYPE_WORDS; i++)
        end = mark_floats(reading, part, words, word + i * step, depth + 1);
    for (uint32_t i = 2; at->op == SpvOpTypeStruct && i < at->count && end <= MOST_TYPE_WORDS; i++)
        end = mark_floats(reading, id_at(reading, at, i), words,
                          word + member_offset(reading, type, i - 2) / 4, depth + 1);
    return end;
}

/* A block that mixes floats with other things is a head, and then perhaps an array. */
static void describe_mixed(const struct reading *reading, const struct id *block, char *text)
{
    const struct spirv_instruction *at = &block->declared;
    const struct id *last = id_at(reading, at, at->count - 1);
    char words[MOST_TYPE_WORDS];
    memset(words, 'i', sizeof words);
    uint32_t head = mark_floats(reading, block, words, 0, 0), repeat = 0;
    if (is_array(last)) {
        head = member_offset(reading, block, at->count - 3) / 4;
        repeat = last->stride / 4;
        mark_floats(reading, id_at(reading, &last->declared, 2), words, head, 0);
    }
    if (head + repeat > MOST_TYPE_WORDS || (is_array(last) && last->stride % 4))
        return;
    memcpy(text, words, head);
    text[head] = ':';
    memcpy(text + head + 1, words + head, repeat);
}

static struct contents_type type_of(const struct reading *reading, const struct id *variable)
{
    const struct id *block = id_at(reading, &id_at(reading, &variable->declared, 1)->declared, 3);
    if (is_array(block))
        block = id_at(reading, &block->declared, 2);
    struct contents_type type = {.element = only_element(block->elements)};
    if (!type.element && block->elements & 1u << ELEMENT_F32 &&
        block->declared.op == SpvOpTypeStruct)
        describe_mixed(reading, block, type.words);
    return type;
}

static void reach_function(struct reading *reading, struct id *function)
{
    if (function->declared.op == SpvOpFunction && !function->reached)
        reading->failed |= !vector_push(&reading->functions, (uint32_t)(function - reading->ids));
    function->reached = true;
}

static void note_use(struct reading *reading, const struct id *pointer, unsigned access)
{
    struct id *variable = &reading->ids[pointer->variable];
    variable->reached = true;
    variable->access |= variable->non_writable ? READS : access;
}

static void note_store(struct reading *reading, const struct id *pointer)
{
    note_use(reading, pointer, WRITES);
    if (pointer->address_type)
        reading->address_elements |=
            1u << only_element(
                id_at(reading, &reading->ids[pointer->address_type].declared, 3)->elements);
}

/* The instruction's result points into the same variable as that operand. */
static void derive(struct reading *reading, const struct spirv_instruction *at, uint32_t word)
{
    struct id *result = id_at(reading, at, 2);
    note_use(reading, id_at(reading, at, word), POINTS);
    if (result != reading->ids)
        result->variable = id_at(reading, at, word)->variable;
}

static void note_address(struct reading *reading, const struct spirv_instruction *at)
{
    const struct spirv_instruction *type = &id_at(reading, at, 1)->declared;
    if ((type->op == SpvOpTypePointer || (uint32_t)type->op == OP_UNTYPED_POINTER) &&
        spirv_word(type, 2) == SpvStorageClassPhysicalStorageBuffer &&
        id_at(reading, at, 2) != reading->ids)
        id_at(reading, at, 2)->address_type = spirv_word(at, 1);
}

static void note_escapes(struct reading *reading, const struct spirv_instruction *at,
                         uint32_t first)
{
    for (uint32_t word = first; word < at->count; word++)
        note_use(reading, id_at(reading, at, word), READS | WRITES);
}

static void read_instruction(struct reading *reading, const struct spirv_instruction *at)
{
    const struct id *third = id_at(reading, at, 3);
    note_address(reading, at);
    switch ((uint32_t)at->op) {
    case SpvOpLoad:
        /* What is loaded from an image's variable is the image. */
        if (spirv_word(&reading->ids[third->variable].declared, 3) ==
                SpvStorageClassUniformConstant &&
            third->variable)
            derive(reading, at, 3);
        else
            note_use(reading, third, READS);
        break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpImageTexelPointer:
    case SpvOpCopyObject:
    case SpvOpBitcast:
    case OP_BUFFER_POINTER:
        derive(reading, at, 3);
        break;
    case OP_UNTYPED_CHAIN:
    case OP_UNTYPED_IN_BOUNDS_CHAIN:
    case OP_UNTYPED_POINTER_CHAIN:
    case OP_UNTYPED_IN_BOUNDS_POINTER_CHAIN:
        derive(reading, at, 4);
        break;
    case SpvOpStore:
        note_use(reading, id_at(reading, at, 2), READS | WRITES);
        note_store(reading, id_at(reading, at, 1));
        break;
    case SpvOpCopyMemory:
    case SpvOpCopyMemorySized:
        note_use(reading, id_at(reading, at, 2), READS);
        note_store(reading, id_at(reading, at, 1));
        break;
    case SpvOpImageWrite:
    case SpvOpAtomicStore:
    case SpvOpCooperativeMatrixStoreNV:
    case OP_MATRIX_STORE:
    case OP_MATRIX_STORE_TENSOR:
    case OP_VECTOR_STORE:
    case OP_VECTOR_OUTER_PRODUCT_ACCUMULATE:
    case OP_VECTOR_REDUCE_SUM_ACCUMULATE:
        note_store(reading, id_at(reading, at, 1));
        break;
    case SpvOpAtomicLoad:
    case SpvOpImageRead:
    case SpvOpImageSparseRead:
    case OP_MATRIX_LOAD:
        note_use(reading, third, READS);
        break;
    case SpvOpFunctionCall:
        reach_function(reading, id_at(reading, at, 3));
        note_escapes(reading, at, 4);
        break;
    case SpvOpSelect:
    case SpvOpPhi:
    case SpvOpCompositeConstruct:
        note_escapes(reading, at, 3);
        break;
    case SpvOpReturnValue:
        note_escapes(reading, at, 1);
        break;
    default:
        if ((at->op >= SpvOpAtomicExchange && at->op <= SpvOpAtomicXor) ||
            at->op == SpvOpAtomicFAddEXT || at->op == SpvOpAtomicFMinEXT ||
            at->op == SpvOpAtomicFMaxEXT) {
            note_use(reading, third, READS);
            note_store(reading, third);
        }
    }
}

static void read_entry_point(struct reading *reading, const struct spirv_instruction *declared,
                             struct entry_uses *entry)
{
    uint32_t model = spirv_word(declared, 1);
    *entry = (struct entry_uses){
        .name = strdup(spirv_string(declared, 3)),
        .stages = model <= SpvExecutionModelGLCompute ? 1u << model : VK_SHADER_STAGE_ALL};
    reading->failed |= !entry->name;
    reading->address_elements = 0;
    reach_function(reading, id_at(reading, declared, 2));
    while (reading->functions.count) {
        uint32_t function = reading->functions.items[--reading->functions.count];
        struct spirv_instruction at = reading->ids[function].declared;
        while (spirv_next(&reading->module, &at) && at.op != SpvOpFunctionEnd)
            read_instruction(reading, &at);
    }

    entry->writes_by_address = reading->address_elements;
    entry->address_element = only_element(reading->address_elements);
    for (uint32_t i = 1; i < spirv_bound(&reading->module); i++) {
        struct id *id = &reading->ids[i];
        struct shader_use use = {.set = id->set,
                                 .binding = id->binding,
                                 .reads = id->access != WRITES,
                                 .writes = id->access & WRITES};
        if (use.writes)
            use.type = type_of(reading, id);
        if (id->reached && id->has_binding)
            reading->failed |= !vector_push(&entry->uses, use);
        entry->writes_unbound |= use.writes && !id->has_binding;
        id->reached = false;
        id->access = POINTS;
    }
}

static void shader_uses_finish(void *uses)
{
    struct shader_uses *self = uses;
    vector_each (entry, &self->entries) {
        free(entry->name);
        free(entry->uses.items);
    }
    free(self->entries.items);
}

struct shader_uses *shader_uses_create(const void *code, size_t size)
{
    struct reading reading = {0};
    if (!code || !spirv_init(&reading.module, code, size))
        return NULL;
    struct shader_uses *uses = object_create(sizeof *uses, shader_uses_finish);
    reading.ids = calloc(spirv_bound(&reading.module) + 1, sizeof *reading.ids);
    reading.failed = !uses || !reading.ids;
    if (!reading.failed)
        read_declarations(&reading);
    spirv_each (at, &reading.module) {
        if (reading.failed || at.op != SpvOpEntryPoint)
            continue;
        reading.failed = !vector_reserve(&uses->entries, 1);
        if (!reading.failed)
            read_entry_point(&reading, &at, &uses->entries.items[uses->entries.count++]);
    }
    free(reading.functions.items);
    free(reading.ids);
    if (reading.failed)
        object_release(uses);
    return reading.failed ? NULL : uses;
}

const struct entry_uses *shader_uses_find(const struct shader_uses *uses,
                                          VkShaderStageFlagBits stage, const char *name)
{
    for (uint32_t i = 0; uses && i < uses->entries.count; i++) {
        const struct entry_uses *entry = &uses->entries.items[i];
        if (entry->stages & stage && !strcmp(entry->name, name ? name : "main"))
            return entry;
    }
    return NULL;
}
