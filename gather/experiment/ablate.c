#include "gather/experiment/ablate.h"

#include "common/spirv_tools.h"

/* A factor that leaves nothing of a value, though no compiler may fold it as it could a zero. */
#define NEXT_TO_NOTHING 1e-12f

enum { DEEPEST_TYPE = 8, LONGEST_ARRAY = 256 };

/* A module on its way to an altered copy. */
struct rewrite {
    const struct spirv *module;
    struct spirv_instruction entry;
    struct spirv_code head; /* the header and the declarations, to which new ones are added */
    struct spirv_code functions;
    uint32_t bound;
    bool failed;
};

/* The declarations are copied through `copy`, or as they are if that is NULL. */
static void rewrite_init(struct rewrite *rewrite, const struct spirv *module,
                         void (*copy)(struct rewrite *, const struct spirv_instruction *))
{
    *rewrite =
        (struct rewrite){module, spirv_only_entry_point(module), .bound = spirv_bound(module) + 1};
    rewrite->failed = !rewrite->entry.words;
    spirv_code_append(&rewrite->head, module->words, SPIRV_HEADER_WORDS);
    spirv_each (at, module) {
        if (at.op == SpvOpFunction)
            break;
        if (copy)
            copy(rewrite, &at);
        else
            spirv_code_append(&rewrite->head, at.words, at.count);
    }
}

/* A result that the validator rejects counts as a failure. */
static bool rewrite_finish(struct rewrite *rewrite, struct spirv_code *code)
{
    *code = rewrite->head;
    code->items[SPIRV_BOUND_WORD] = rewrite->bound;
    spirv_code_append(code, rewrite->functions.items, rewrite->functions.len);
    array_finish(&rewrite->functions);
    struct spirv result = spirv_code_view(code);
    char *problem = rewrite->failed ? NULL : spirv_validate(&result);
    bool sound = !rewrite->failed && !problem;
    free(problem);
    if (!sound)
        array_finish(code);
    return sound;
}

/* A type may be declared only once. `b` is 0 for a type of one operand. */
static uint32_t need_type(struct rewrite *rewrite, SpvOp op, uint32_t a, uint32_t b)
{
    struct spirv head = spirv_code_view(&rewrite->head);
    spirv_each (at, &head) {
        if (at.op == op && spirv_word(&at, 2) == a && spirv_word(&at, 3) == b)
            return at.words[1];
    }
    uint32_t operands[] = {rewrite->bound++, a, b};
    spirv_code_add(&rewrite->head, op, operands, b ? 3 : 2);
    return operands[0];
}

static uint32_t float_type(struct rewrite *rewrite)
{
    return need_type(rewrite, SpvOpTypeFloat, 32, 0);
}

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof(bits));
    return bits;
}

/* A scalar or a vector of 32-bit components, which takes as many of the four words as it has. */
static uint32_t add_constant(struct rewrite *rewrite, uint32_t type, const uint32_t words[4])
{
    struct spirv_instruction vector = spirv_declaration(rewrite->module, type);
    bool is_vector = vector.op == SpvOpTypeVector;
    uint32_t count = is_vector ? spirv_word(&vector, 3) : 1, parts[2 + 4] = {type};
    rewrite->failed |= count > 4;
    for (uint32_t i = 0; i < count && i < 4; i++) {
        parts[2 + i] = rewrite->bound++;
        SPIRV_EMIT(&rewrite->head, SpvOpConstant, is_vector ? vector.words[2] : type, parts[2 + i],
                   words[i]);
    }
    if (!is_vector || rewrite->failed)
        return parts[2];
    parts[1] = rewrite->bound++;
    spirv_code_add(&rewrite->head, SpvOpConstantComposite, parts, 2 + count);
    return parts[1];
}

static uint32_t add_floats(struct rewrite *rewrite, uint32_t type, float x, float y, float z,
                           float w)
{
    return add_constant(rewrite, type,
                        (uint32_t[]){bits_of(x), bits_of(y), bits_of(z), bits_of(w)});
}

/* Adds an instruction of one or two operands to the functions, and returns its result. */
static uint32_t compute(struct rewrite *rewrite, SpvOp op, uint32_t type, uint32_t a, uint32_t b)
{
    uint32_t operands[] = {type, rewrite->bound++, a, b};
    spirv_code_add(&rewrite->functions, op, operands, b || op == SpvOpCompositeExtract ? 4 : 3);
    return operands[1];
}

/* The type of what a global variable of that class holds, or 0 if the id is no such variable. */
static uint32_t variable_type(const struct spirv *module, uint32_t id, SpvStorageClass class)
{
    struct spirv_instruction variable = spirv_declaration(module, id);
    struct spirv_instruction pointer = spirv_declaration(module, spirv_word(&variable, 1));
    return variable.op == SpvOpVariable && spirv_word(&variable, 3) == (uint32_t) class
               ? spirv_word(&pointer, 3)
               : 0;
}

/* Adds the code that moves the vertex. The position is a variable, or a member of one. */
static void shrink_position(struct rewrite *rewrite)
{
    const struct spirv *module = rewrite->module;
    const struct spirv_instruction *entry = &rewrite->entry;
    uint32_t pointer = 0, type = 0, built_in;
    for (uint32_t i = spirv_after_string(entry, 3); i < entry->count; i++) {
        uint32_t id = entry->words[i], held = variable_type(module, id, SpvStorageClassOutput);
        struct spirv_instruction block = spirv_declaration(module, held);
        if (held && spirv_decoration(module, id, SpvDecorationBuiltIn, &built_in) &&
            built_in == SpvBuiltInPosition) {
            pointer = id;
            type = held;
        }
        for (uint32_t member = 0; block.op == SpvOpTypeStruct && member + 2 < block.count;
             member++) {
            if (!spirv_member_decoration(module, held, member, SpvDecorationBuiltIn, &built_in) ||
                built_in != SpvBuiltInPosition)
                continue;
            type = block.words[member + 2];
            uint32_t index = add_constant(rewrite, need_type(rewrite, SpvOpTypeInt, 32, 1),
                                          (uint32_t[4]){member});
            pointer = compute(rewrite, SpvOpAccessChain,
                              need_type(rewrite, SpvOpTypePointer, SpvStorageClassOutput, type), id,
                              index);
        }
    }
    rewrite->failed |= !pointer;
    uint32_t factors = add_floats(rewrite, type, NEXT_TO_NOTHING, NEXT_TO_NOTHING, 1, 1);
    uint32_t position = compute(rewrite, SpvOpLoad, type, pointer, 0);
    uint32_t moved = compute(rewrite, SpvOpFMul, type, position, factors);
    SPIRV_EMIT(&rewrite->functions, SpvOpStore, pointer, moved);
}

bool ablate_pixels(struct spirv_code *code, const struct spirv *module)
{
    struct rewrite rewrite;
    rewrite_init(&rewrite, module, NULL);
    uint32_t model = spirv_word(&rewrite.entry, 1), function = 0;
    bool emits = model == SpvExecutionModelGeometry;
    rewrite.failed |= !emits && model != SpvExecutionModelVertex &&
                      model != SpvExecutionModelTessellationEvaluation;
    spirv_each (at, module) {
        function = at.op == SpvOpFunction ? spirv_word(&at, 2) : function;
        if (emits ? at.op == SpvOpEmitVertex || at.op == SpvOpEmitStreamVertex
                  : at.op == SpvOpReturn && function == spirv_word(&rewrite.entry, 2))
            shrink_position(&rewrite);
        if (function)
            spirv_code_append(&rewrite.functions, at.words, at.count);
    }
    return rewrite_finish(&rewrite, code);
}

/* How many parts a type has, which is 0 for a scalar. */
static uint32_t count_parts(struct rewrite *rewrite, const struct spirv_instruction *type,
                            unsigned depth)
{
    struct spirv_instruction length = spirv_declaration(rewrite->module, spirv_word(type, 3));
    uint32_t count = type->op == SpvOpTypeStruct  ? type->count - 2
                     : type->op == SpvOpTypeArray ? spirv_word(&length, 3)
                     : type->op == SpvOpTypeVector || type->op == SpvOpTypeMatrix
                         ? spirv_word(type, 3)
                         : 0;
    rewrite->failed |= depth > DEEPEST_TYPE || count > LONGEST_ARRAY;
    return rewrite->failed ? 0 : count;
}

static uint32_t part_type(const struct spirv_instruction *type, uint32_t part)
{
    return spirv_word(type, type->op == SpvOpTypeStruct ? 2 + part : 2);
}

/* Returns the sum with every number in the value added. */
// NOLINTNEXTLINE(misc-no-recursion): types nest, up to DEEPEST_TYPE
static uint32_t add_up(struct rewrite *rewrite, uint32_t sum, uint32_t value, uint32_t id,
                       unsigned depth)
{
    struct spirv_instruction type = spirv_declaration(rewrite->module, id);
    uint32_t real = float_type(rewrite), parts = count_parts(rewrite, &type, depth);
    for (uint32_t i = 0; i < parts; i++) {
        uint32_t part = compute(rewrite, SpvOpCompositeExtract, part_type(&type, i), value, i);
        sum = add_up(rewrite, sum, part, part_type(&type, i), depth + 1);
    }
    if (!parts && id != real)
        value = compute(rewrite, type.op == SpvOpTypeInt ? SpvOpConvertSToF : SpvOpFConvert, real,
                        value, 0);
    return parts ? sum : compute(rewrite, SpvOpFAdd, real, sum, value);
}

/* Returns a value of that type whose floats are `grey`, and whose integers are 0. */
// NOLINTNEXTLINE(misc-no-recursion): types nest, up to DEEPEST_TYPE
static uint32_t fill(struct rewrite *rewrite, uint32_t grey, uint32_t id, unsigned depth)
{
    struct spirv_instruction type = spirv_declaration(rewrite->module, id);
    uint32_t parts = count_parts(rewrite, &type, depth), operands[2 + LONGEST_ARRAY] = {id};
    if (type.op == SpvOpTypeInt)
        return compute(rewrite, SpvOpConvertFToS, id, grey, 0);
    if (!parts)
        return id == float_type(rewrite) ? grey : compute(rewrite, SpvOpFConvert, id, grey, 0);
    for (uint32_t i = 0; i < parts; i++)
        operands[2 + i] = fill(rewrite, grey, part_type(&type, i), depth + 1);
    operands[1] = rewrite->bound++;
    spirv_code_add(&rewrite->functions, SpvOpCompositeConstruct, operands, 2 + parts);
    return operands[1];
}

/* Like variable_type, for a variable that is not built in and that the shader uses. */
static uint32_t varying_type(const struct spirv *module, uint32_t id, SpvStorageClass class)
{
    return spirv_decoration(module, id, SpvDecorationBuiltIn, NULL) || !spirv_uses(module, id)
               ? 0
               : variable_type(module, id, class);
}

/* The new function gets the first free id, and becomes the entry point. It writes no depth, no
 * stencil and no mask, so what declares those goes. */
static void copy_for_new_entry(struct rewrite *rewrite, const struct spirv_instruction *at)
{
    const struct spirv *module = rewrite->module;
    bool is_mode = at->op == SpvOpExecutionMode || at->op == SpvOpExecutionModeId;
    uint32_t mode = is_mode ? spirv_word(at, 2) : 0;
    if (mode == SpvExecutionModeDepthReplacing || mode == SpvExecutionModeStencilRefReplacingEXT ||
        (mode >= SpvExecutionModeDepthGreater && mode <= SpvExecutionModeDepthUnchanged))
        return;
    struct spirv_code operands = {0};
    uint32_t interface = at->op == SpvOpEntryPoint ? spirv_after_string(at, 3) : at->count;
    for (uint32_t i = 1; i < at->count; i++) {
        uint32_t word = at->words[i];
        if (i < interface || !variable_type(module, word, SpvStorageClassOutput) ||
            !spirv_decoration(module, word, SpvDecorationBuiltIn, NULL))
            array_add(&operands, (is_mode && i == 1) || (at->op == SpvOpEntryPoint && i == 2)
                                     ? spirv_bound(module)
                                     : word);
    }
    spirv_code_add(&rewrite->head, at->op, operands.items, operands.len);
    array_finish(&operands);
}

static void add_trivial_body(struct rewrite *rewrite)
{
    const struct spirv_instruction *entry = &rewrite->entry;
    uint32_t real = float_type(rewrite), first = spirv_after_string(entry, 3);
    uint32_t half = add_floats(rewrite, real, 0.5f, 0, 0, 0), sum = half;
    for (uint32_t i = first; i < entry->count; i++) {
        uint32_t type = varying_type(rewrite->module, entry->words[i], SpvStorageClassInput);
        if (type)
            sum = add_up(rewrite, sum, compute(rewrite, SpvOpLoad, type, entry->words[i], 0), type,
                         0);
    }
    sum =
        compute(rewrite, SpvOpFMul, real, sum, add_floats(rewrite, real, NEXT_TO_NOTHING, 0, 0, 0));
    uint32_t grey = compute(rewrite, SpvOpFAdd, real, sum, half);
    for (uint32_t i = first; i < entry->count; i++) {
        uint32_t type = varying_type(rewrite->module, entry->words[i], SpvStorageClassOutput);
        uint32_t value = type ? fill(rewrite, grey, type, 0) : 0;
        if (type)
            SPIRV_EMIT(&rewrite->functions, SpvOpStore, entry->words[i], value);
    }
}

/* The old functions stay, uncalled, since names and decorations refer to their ids. */
bool ablate_shading(struct spirv_code *code, const struct spirv *module)
{
    struct rewrite rewrite;
    struct spirv_instruction old = {0};
    rewrite_init(&rewrite, module, copy_for_new_entry);
    spirv_each (at, module) {
        if (at.op == SpvOpFunction && spirv_word(&at, 2) == spirv_word(&rewrite.entry, 2))
            old = at;
        if (at.op == SpvOpFunction || rewrite.functions.len)
            spirv_code_append(&rewrite.functions, at.words, at.count);
    }
    uint32_t label = rewrite.bound++;
    SPIRV_EMIT(&rewrite.functions, SpvOpFunction, spirv_word(&old, 1), spirv_bound(module), 0,
               spirv_word(&old, 4));
    SPIRV_EMIT(&rewrite.functions, SpvOpLabel, label);
    add_trivial_body(&rewrite);
    spirv_code_add(&rewrite.functions, SpvOpReturn, NULL, 0);
    spirv_code_add(&rewrite.functions, SpvOpFunctionEnd, NULL, 0);
    return rewrite_finish(&rewrite, code);
}

/* In each of these, word 4 is the coordinate. */
static bool reads_texture(SpvOp op)
{
    return (op >= SpvOpImageSampleImplicitLod && op <= SpvOpImageDrefGather) ||
           (op >= SpvOpImageSparseSampleImplicitLod && op <= SpvOpImageSparseDrefGather);
}

/* Whole coordinates only get smaller, and so stay within the image. The others end up at a point
 * that lies on no edge of a cube, and is no zero to divide by. */
static uint32_t gather_coordinate(struct rewrite *rewrite, uint32_t coordinate, uint32_t type,
                                  bool whole)
{
    const float tiny = NEXT_TO_NOTHING;
    if (whole)
        return compute(rewrite, SpvOpBitwiseAnd, type, coordinate,
                       add_constant(rewrite, type, (uint32_t[]){1, 1, 1, 1}));
    uint32_t rest = compute(rewrite, SpvOpFMul, type, coordinate,
                            add_floats(rewrite, type, tiny, tiny, tiny, tiny));
    return compute(rewrite, SpvOpFAdd, type, rest,
                   add_floats(rewrite, type, 0.45f, 0.35f, 0.4f, 0.45f));
}

bool ablate_textures(struct spirv_code *code, const struct spirv *module)
{
    struct rewrite rewrite;
    rewrite_init(&rewrite, module, NULL);
    uint32_t bound = spirv_bound(module), *types = xcalloc((size_t)bound + 1, sizeof(*types));
    bool in_function = false;
    spirv_each (at, module) {
        uint32_t type, result = spirv_result(&at, &type), coordinate = spirv_word(&at, 4);
        types[result < bound ? result : 0] = type;
        if (!(in_function |= at.op == SpvOpFunction))
            continue;
        bool alters = reads_texture(at.op) && coordinate && coordinate < bound;
        if (alters)
            coordinate =
                gather_coordinate(&rewrite, coordinate, types[coordinate],
                                  at.op == SpvOpImageFetch || at.op == SpvOpImageSparseFetch);
        spirv_code_append(&rewrite.functions, at.words, at.count);
        if (alters)
            rewrite.functions.items[rewrite.functions.len - at.count + 4] = coordinate;
    }
    free(types);
    return rewrite_finish(&rewrite, code);
}
