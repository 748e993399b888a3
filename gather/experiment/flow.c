/* Each id gets the origins of all its operands, and a variable those of all that is stored in it.
 * The module is walked until nothing gains an origin. */
#include "gather/experiment/flow.h"

struct value {
    unsigned origins; /* of a pointer: those of its address; of a function: those of its result */
    unsigned held;    /* of a variable: those of its contents */
    unsigned control; /* of a function: those that decide whether it is called */
    uint32_t type;
    uint32_t root;            /* of a pointer: the variable or parameter that it points into */
    uint32_t first_parameter; /* of a function */
    uint32_t next_parameter;
    unsigned memory; /* of a pointer's type: FROM_STORAGE and so on, or 0 for the shader's own */
    bool is_pointer_type, is_buffer_block;
};

/* A loop or a selection that is open at this point of a function. */
struct construct {
    uint32_t merge;
    uint32_t next_round; /* a loop's continue target; 0 for a selection */
    unsigned origins;    /* of its condition */
};

struct analysis {
    struct flow flow;
    struct value *values; /* by id; the first stands for every id out of range */
    uint32_t bound, function, last_parameter;
    ARRAY(struct construct) open;
    unsigned merged; /* the origins of the conditions that have just merged, for the phis */
    bool changed;
};

static struct value *value_of(const struct analysis *analysis, uint32_t id)
{
    return &analysis->values[id < analysis->bound ? id : 0];
}

static struct value *operand(const struct analysis *analysis, const struct spirv_instruction *at,
                             uint32_t index)
{
    return value_of(analysis, spirv_word(at, index));
}

static void gain(struct analysis *analysis, unsigned *origins, unsigned more)
{
    analysis->changed |= (more & ~*origins) != 0;
    *origins |= more;
}

static unsigned memory_of(SpvStorageClass class, bool is_buffer_block)
{
    switch (class) {
    case SpvStorageClassUniform:
        return is_buffer_block ? FROM_STORAGE : FROM_UNIFORM;
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
        return FROM_STORAGE;
    case SpvStorageClassImage:
        return FROM_IMAGE;
    case SpvStorageClassInput:
        return FROM_INPUT;
    default:
        return 0;
    }
}

/* The kind of memory that a pointer leads to. Only its variable tells a storage buffer of SPIR-V
 * 1.0 from a uniform buffer. */
static unsigned memory_at(const struct analysis *analysis, const struct value *pointer)
{
    unsigned own = value_of(analysis, pointer->type)->memory;
    unsigned root = value_of(analysis, value_of(analysis, pointer->root)->type)->memory;
    return own == FROM_UNIFORM && root ? root : own;
}

static unsigned control_now(const struct analysis *analysis)
{
    unsigned origins = value_of(analysis, analysis->function)->control;
    array_each (construct, &analysis->open)
        origins |= construct->origins;
    return origins;
}

static void declare(struct analysis *analysis, const struct spirv_instruction *at)
{
    struct value *first = operand(analysis, at, 1);
    if (at->op == SpvOpDecorate && spirv_word(at, 2) == SpvDecorationBufferBlock)
        first->is_buffer_block = true;
    if (at->op == SpvOpTypeArray || at->op == SpvOpTypeRuntimeArray)
        first->is_buffer_block = operand(analysis, at, 2)->is_buffer_block;
    if (at->op == SpvOpTypePointer) {
        first->is_pointer_type = true;
        first->memory = memory_of((SpvStorageClass)spirv_word(at, 2),
                                  operand(analysis, at, 3)->is_buffer_block);
    }
}

static void enter_function(struct analysis *analysis, const struct spirv_instruction *at)
{
    uint32_t id = spirv_word(at, 2);
    if (at->op == SpvOpFunction) {
        analysis->function = id;
        analysis->last_parameter = 0;
        analysis->open.len = 0;
        return;
    }
    uint32_t *link = analysis->last_parameter
                         ? &value_of(analysis, analysis->last_parameter)->next_parameter
                         : &value_of(analysis, analysis->function)->first_parameter;
    analysis->changed |= !*link && id;
    *link = analysis->last_parameter = id;
}

static void call(struct analysis *analysis, const struct spirv_instruction *at)
{
    struct value *function = operand(analysis, at, 3);
    gain(analysis, &function->control, control_now(analysis));
    uint32_t id = function->first_parameter;
    for (uint32_t i = 4; id && i < at->count; i++) {
        struct value *parameter = value_of(analysis, id), *argument = operand(analysis, at, i);
        struct value *variable = value_of(analysis, argument->root);
        gain(analysis, &parameter->origins, argument->origins);
        if (argument->root) {
            gain(analysis, &parameter->held, variable->held);
            gain(analysis, &variable->held, parameter->held);
        }
        id = parameter->next_parameter;
    }
}

/* A jump to `target`, or with 0 out of the function, which `origins` decide. If it leaves a loop,
 * so does every condition within that loop that it stands under. */
static void jump(struct analysis *analysis, uint32_t target, unsigned origins)
{
    for (size_t i = analysis->open.len; i-- > 0;) {
        struct construct *construct = &analysis->open.items[i];
        bool leaves = construct->next_round && (!target || target == construct->merge);
        if (leaves)
            analysis->flow.ends_loops |= origins;
        if (leaves || (target && target == construct->next_round))
            construct->origins |= origins;
        origins |= construct->origins;
    }
    if (!target)
        gain(analysis, &value_of(analysis, analysis->function)->origins, origins);
}

static void branch(struct analysis *analysis, const struct spirv_instruction *at, bool selects)
{
    unsigned origins = operand(analysis, at, 1)->origins;
    analysis->flow.steers |= origins;
    if (analysis->open.len && (selects || array_last(&analysis->open)->next_round))
        array_last(&analysis->open)->origins |= origins;
    for (uint32_t i = 2; i < at->count && (at->op == SpvOpSwitch || i < 4); i++) {
        if (at->words[i])
            jump(analysis, at->words[i], origins);
    }
}

static void reach_label(struct analysis *analysis, uint32_t label)
{
    analysis->merged = control_now(analysis);
    for (size_t i = 0; i < analysis->open.len; i++) {
        if (analysis->open.items[i].merge == label)
            analysis->open.len = i;
    }
}

/* Previous is the instruction before it. */
static void follow_control(struct analysis *analysis, const struct spirv_instruction *at,
                           SpvOp previous)
{
    if (at->op == SpvOpLabel)
        reach_label(analysis, spirv_word(at, 1));
    else if (at->op == SpvOpLoopMerge || at->op == SpvOpSelectionMerge)
        array_add(&analysis->open,
                  (struct construct){spirv_word(at, 1),
                                     at->op == SpvOpLoopMerge ? spirv_word(at, 2) : 0, 0});
    else if (at->op == SpvOpBranchConditional || at->op == SpvOpSwitch)
        branch(analysis, at, previous == SpvOpSelectionMerge);
    else if (at->op == SpvOpBranch)
        jump(analysis, spirv_word(at, 1), 0);
    else if (at->op == SpvOpReturn || at->op == SpvOpReturnValue || at->op == SpvOpKill ||
             at->op == SpvOpTerminateInvocation)
        jump(analysis, 0, 0);
    if (at->op == SpvOpReturnValue)
        gain(analysis, &value_of(analysis, analysis->function)->origins,
             operand(analysis, at, 1)->origins);
}

static bool reads_image(SpvOp op)
{
    return (op >= SpvOpImageSampleImplicitLod && op <= SpvOpImageRead) ||
           (op >= SpvOpImageSparseSampleImplicitLod && op <= SpvOpImageSparseDrefGather) ||
           op == SpvOpImageSparseRead;
}

static bool makes_pointer(SpvOp op)
{
    return (op >= SpvOpAccessChain && op <= SpvOpPtrAccessChain) ||
           op == SpvOpInBoundsPtrAccessChain || op == SpvOpCopyObject ||
           op == SpvOpImageTexelPointer;
}

/* Any other instruction is taken to write through the first pointer that it is given. */
static bool only_reads(SpvOp op)
{
    return makes_pointer(op) || op == SpvOpLoad || op == SpvOpAtomicLoad ||
           op == SpvOpArrayLength || op == SpvOpFunctionCall || op == SpvOpSelect ||
           op == SpvOpPhi || op == SpvOpBitcast || op == SpvOpConvertPtrToU ||
           op == SpvOpCompositeConstruct || op == SpvOpReturnValue;
}

static void write_through(struct analysis *analysis, const struct value *pointer, unsigned origins)
{
    unsigned memory = memory_at(analysis, pointer);
    analysis->flow.writes_buffers |= memory == FROM_STORAGE || memory == FROM_UNIFORM;
    analysis->flow.writes_images |= memory == FROM_IMAGE;
    if (pointer->root)
        gain(analysis, &value_of(analysis, pointer->root)->held, origins | control_now(analysis));
}

static void follow_data(struct analysis *analysis, const struct spirv_instruction *at,
                        uint32_t result)
{
    const struct value *first_pointer = NULL;
    unsigned origins = reads_image(at->op) ? FROM_IMAGE : at->op == SpvOpPhi ? analysis->merged : 0;
    for (uint32_t i = 1; i < at->count; i++) {
        const struct value *value = operand(analysis, at, i);
        if (!spirv_takes_id(at, i))
            continue;
        origins |= value->origins;
        if (!value_of(analysis, value->type)->is_pointer_type)
            continue;
        if (!makes_pointer(at->op))
            origins |= memory_at(analysis, value) | value_of(analysis, value->root)->held;
        first_pointer = first_pointer ? first_pointer : value;
    }
    if (first_pointer && !only_reads(at->op))
        write_through(analysis, first_pointer, origins);
    if (first_pointer && makes_pointer(at->op) && memory_at(analysis, first_pointer))
        analysis->flow.steers |= origins;
    if (result)
        gain(analysis, &value_of(analysis, result)->origins, origins);
    if (result && first_pointer &&
        (makes_pointer(at->op) || at->op == SpvOpSelect || at->op == SpvOpPhi))
        value_of(analysis, result)->root = first_pointer->root;
    analysis->flow.reads_images |= reads_image(at->op) || at->op == SpvOpImageTexelPointer;
    analysis->flow.writes_images |= at->op == SpvOpImageWrite;
}

static void walk(struct analysis *analysis, const struct spirv *module)
{
    SpvOp previous = SpvOpNop;
    analysis->function = 0;
    spirv_each (at, module) {
        uint32_t type, result = spirv_result(&at, &type);
        if (result)
            value_of(analysis, result)->type = type;
        if (at.op == SpvOpVariable || at.op == SpvOpFunctionParameter)
            value_of(analysis, result)->root = result;
        if (at.op == SpvOpFunction || at.op == SpvOpFunctionParameter) {
            enter_function(analysis, &at);
        } else if (!analysis->function) {
            declare(analysis, &at);
        } else {
            if (at.op == SpvOpFunctionCall)
                call(analysis, &at);
            follow_control(analysis, &at, previous);
            follow_data(analysis, &at, result);
        }
        previous = at.op;
    }
}

struct flow flow_of(const struct spirv *module)
{
    struct analysis analysis = {.bound = spirv_bound(module), .changed = true};
    analysis.values = xcalloc((size_t)analysis.bound + 1, sizeof(*analysis.values));
    while (analysis.changed) {
        analysis.changed = false;
        walk(&analysis, module);
    }
    struct flow flow = analysis.flow;
    /* A storage texel buffer is written as an image is. */
    flow.writes_buffers |=
        spirv_has_capability(module, SpvCapabilityTransformFeedback) ||
        (flow.writes_images && spirv_has_capability(module, SpvCapabilityImageBuffer));
    array_finish(&analysis.open);
    free(analysis.values);
    return flow;
}
