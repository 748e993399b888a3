#include "common/spirv_interface.h"

#include <inttypes.h>

/* Types of real shaders nest a few levels deep. A damaged module may have a cycle. */
enum { DEEPEST_TYPE = 12 };

enum port_kind { PORT_INPUT, PORT_OUTPUT, PORT_DESCRIPTOR, PORT_PUSH, PORT_CONSTANT };

/* One thing that a module shares with its pipeline. */
struct port {
    enum port_kind kind;
    char *place; /* such as "the input at location 2", which identifies it */
    char *type;
    uint64_t bytes, elements; /* of a block, and of an array of descriptors */
    bool used;
};

typedef ARRAY(struct port) ports;

static uint32_t array_length(const struct spirv *module, const struct spirv_instruction *array)
{
    struct spirv_instruction length = spirv_declaration(module, spirv_word(array, 3));
    return length.op == SpvOpConstant || length.op == SpvOpSpecConstant ? spirv_word(&length, 3)
                                                                        : 1;
}

// NOLINTNEXTLINE(misc-no-recursion): types nest, up to DEEPEST_TYPE
static void print_type(FILE *out, const struct spirv *module, uint32_t id, unsigned depth)
{
    struct spirv_instruction type = spirv_declaration(module, depth < DEEPEST_TYPE ? id : 0);
    uint32_t first = spirv_word(&type, 2), second = spirv_word(&type, 3);
    switch (type.op) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        fprintf(out, "%s%u", type.op == SpvOpTypeFloat ? "float" : second ? "int" : "uint", first);
        break;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        print_type(out, module, first, depth + 1);
        fprintf(out, "x%u", second);
        break;
    case SpvOpTypeArray:
        print_type(out, module, first, depth + 1);
        fprintf(out, "[%u]", array_length(module, &type));
        break;
    case SpvOpTypeStruct:
        for (uint32_t i = 2; i < type.count; i++) {
            fputs(i == 2 ? "{" : ", ", out);
            print_type(out, module, type.words[i], depth + 1);
        }
        fputs("}", out);
        break;
    case SpvOpTypeSampledImage:
        fputs("a sampler with ", out);
        print_type(out, module, first, depth + 1);
        break;
    case SpvOpTypeImage: {
        static const char *const shapes[] = {"1D", "2D", "3D", "cube", "rect", "buffer", "input"};
        fprintf(out, "a %s%s%s %s of ", spirv_word(&type, 6) ? "multisampled " : "",
                second < COUNT_OF(shapes) ? shapes[second] : "special",
                spirv_word(&type, 5) ? " array" : "",
                spirv_word(&type, 7) == 2 ? "image" : "texture");
        print_type(out, module, first, depth + 1);
        break;
    }
    default:
        fputs(type.op == SpvOpTypeBool      ? "bool"
              : type.op == SpvOpTypeSampler ? "a sampler"
                                            : "opaque",
              out);
    }
}

static char *describe_type(const struct spirv *module, uint32_t id)
{
    char *text;
    size_t length;
    FILE *out = xmemstream(&text, &length);
    print_type(out, module, id, 0);
    fclose(out);
    return text;
}

/* How far a type reaches in a block. An array without a length adds nothing. */
// NOLINTNEXTLINE(misc-no-recursion): types nest, up to DEEPEST_TYPE
static uint64_t reach(const struct spirv *module, uint32_t id, unsigned depth)
{
    struct spirv_instruction type = spirv_declaration(module, depth < DEEPEST_TYPE ? id : 0);
    uint32_t stride = 0, offset = 0, last = 0;
    switch (type.op) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        return spirv_word(&type, 2) / 8;
    case SpvOpTypePointer:
        return sizeof(uint64_t);
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
        return reach(module, spirv_word(&type, 2), depth + 1) * spirv_word(&type, 3);
    case SpvOpTypeArray:
        spirv_decoration(module, id, SpvDecorationArrayStride, &stride);
        return (uint64_t)stride * array_length(module, &type);
    case SpvOpTypeStruct:
        for (uint32_t i = 2, at = 0; i < type.count; i++) {
            if (spirv_member_decoration(module, id, i - 2, SpvDecorationOffset, &at) &&
                at >= offset) {
                offset = at;
                last = type.words[i];
            }
        }
        return offset + reach(module, last, depth + 1);
    default:
        return 0;
    }
}

/* Built-in variables have no location, and are no ports. */
static void add_varying(ports *list, const struct spirv *module, uint32_t id, uint32_t type,
                        enum port_kind kind)
{
    struct spirv_instruction declared = spirv_declaration(module, type);
    uint32_t block = declared.op == SpvOpTypeArray ? spirv_word(&declared, 2) : type;
    uint32_t location, component = 0, index = 0;
    if (!spirv_decoration(module, id, SpvDecorationLocation, &location) &&
        !spirv_member_decoration(module, block, 0, SpvDecorationLocation, &location))
        return;
    spirv_decoration(module, id, SpvDecorationComponent, &component);
    spirv_decoration(module, id, SpvDecorationIndex, &index);
    char *part = component ? xasprintf(", component %u", component) : xstrdup("");
    array_add(list, (struct port){kind,
                                  xasprintf("the %s at location %u%s%s",
                                            kind == PORT_INPUT ? "input" : "output", location, part,
                                            index ? ", index 1" : ""),
                                  describe_type(module, type), .used = spirv_uses(module, id)});
    free(part);
}

static void add_descriptor(ports *list, const struct spirv *module, uint32_t id, uint32_t type,
                           SpvStorageClass class)
{
    uint32_t set = 0, binding = 0;
    spirv_decoration(module, id, SpvDecorationDescriptorSet, &set);
    spirv_decoration(module, id, SpvDecorationBinding, &binding);
    struct port port = {PORT_DESCRIPTOR, xasprintf("set %u, binding %u", set, binding),
                        .elements = 1, .used = spirv_uses(module, id)};
    struct spirv_instruction array = spirv_declaration(module, type);
    if (array.op == SpvOpTypeArray || array.op == SpvOpTypeRuntimeArray) {
        port.elements = array.op == SpvOpTypeArray ? array_length(module, &array) : UINT64_MAX;
        type = spirv_word(&array, 2);
    }
    bool stores = class == SpvStorageClassStorageBuffer ||
                  spirv_decoration(module, type, SpvDecorationBufferBlock, NULL);
    port.type = class == SpvStorageClassUniformConstant
                    ? describe_type(module, type)
                    : xstrdup(stores ? "a storage buffer" : "a uniform buffer");
    port.bytes = reach(module, type, 0);
    array_add(list, port);
}

static void add_variable(ports *list, const struct spirv *module,
                         const struct spirv_instruction *at)
{
    struct spirv_instruction pointer = spirv_declaration(module, spirv_word(at, 1));
    uint32_t id = spirv_word(at, 2), type = spirv_word(&pointer, 3);
    SpvStorageClass class = (SpvStorageClass)spirv_word(at, 3);
    if (class == SpvStorageClassInput || class == SpvStorageClassOutput)
        add_varying(list, module, id, type,
                    class == SpvStorageClassInput ? PORT_INPUT : PORT_OUTPUT);
    else if (class == SpvStorageClassUniformConstant || class == SpvStorageClassUniform ||
             class == SpvStorageClassStorageBuffer)
        add_descriptor(list, module, id, type, class);
    else if (class == SpvStorageClassPushConstant)
        array_add(list,
                  (struct port){PORT_PUSH, xstrdup("the push constant block"), xstrdup("a block"),
                                reach(module, type, 0), .used = spirv_uses(module, id)});
}

static ports list_ports(const struct spirv *module)
{
    ports list = {0};
    spirv_each (at, module) {
        uint32_t number;
        if (at.op == SpvOpFunction)
            break;
        if (at.op == SpvOpVariable)
            add_variable(&list, module, &at);
        /* The program's value has the original's size, whatever its type. */
        if (at.op >= SpvOpSpecConstantTrue && at.op <= SpvOpSpecConstant &&
            spirv_decoration(module, spirv_word(&at, 2), SpvDecorationSpecId, &number)) {
            uint64_t bytes = at.op == SpvOpSpecConstant ? reach(module, at.words[1], 0) : 4;
            array_add(&list, (struct port){PORT_CONSTANT, xasprintf("constant %u", number),
                                           xasprintf("%" PRIu64 " bytes", bytes), .used = true});
        }
    }
    return list;
}

static void ports_finish(ports *list)
{
    array_each (port, list) {
        free(port->place);
        free(port->type);
    }
    array_finish(list);
}

/* Several variables may share a place. The likest of those that are used is returned, or NULL. */
static const struct port *find_port(const ports *list, const struct port *wanted)
{
    const struct port *best = NULL;
    array_each (port, list) {
        bool alike = strcmp(port->type, wanted->type) == 0;
        if (port->used && strcmp(port->place, wanted->place) == 0 &&
            (!best ||
             (alike && (strcmp(best->type, wanted->type) != 0 || port->bytes > best->bytes))))
            best = port;
    }
    return best;
}

static char *check_taken(const struct port *port, const ports *offered)
{
    const struct port *old = find_port(offered, port);
    if (!old && port->kind != PORT_OUTPUT && port->kind != PORT_CONSTANT)
        return xasprintf("it uses %s, which the original does not, so the pipeline may lack it",
                         port->place);
    if (old && strcmp(old->type, port->type) != 0)
        return xasprintf("%s is %s, where the original has %s", port->place, port->type, old->type);
    if (old && port->elements > old->elements)
        return xasprintf("%s has more descriptors than the original's %" PRIu64, port->place,
                         old->elements);
    if (old && port->bytes > old->bytes)
        return xasprintf("%s has %" PRIu64 " bytes, where the original has %" PRIu64, port->place,
                         port->bytes, old->bytes);
    return NULL;
}

static char *check_entry_points(const struct spirv *replacement, const struct spirv *original)
{
    spirv_each (old, original) {
        bool found = old.op != SpvOpEntryPoint;
        for (struct spirv_instruction at = {0}; !found && spirv_next(replacement, &at);)
            found = at.op == SpvOpEntryPoint && spirv_word(&at, 1) == spirv_word(&old, 1) &&
                    strcmp(spirv_string(&at, 3), spirv_string(&old, 3)) == 0;
        if (!found)
            return xasprintf("it has no entry point '%s' of the original's stage",
                             spirv_string(&old, 3));
    }
    return NULL;
}

char *spirv_find_misfit(const struct spirv *replacement, const struct spirv *original)
{
    char *misfit = check_entry_points(replacement, original);
    ports new = list_ports(replacement), old = list_ports(original);
    array_each (port, &new) {
        if (!misfit && port->used)
            misfit = check_taken(port, &old);
    }
    array_each (port, &old) {
        if (!misfit && port->used && port->kind == PORT_OUTPUT && !find_port(&new, port))
            misfit = xasprintf("it does not write %s, which the original does", port->place);
    }
    ports_finish(&old);
    ports_finish(&new);
    return misfit;
}
