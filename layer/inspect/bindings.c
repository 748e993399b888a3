#include "layer/inspect/bindings.h"

#include <stdlib.h>

#include "layer/inspect/buffers.h"
#include "layer/inspect/images.h"
#include "layer/inspect/inspector.h"
#include "layer/inspect/outputs.h"
#include "layer/objects/pipelines.h"
#include "layer/objects/shader_uses.h"

#define RAY_STAGES 0x3f00u
#define ANYTHING (1u << REACH_ADDRESS | 1u << REACH_STORAGE)

static const VkShaderStageFlags stages_of[BIND_POINT_COUNT] = {
    [BIND_GRAPHICS] = ~(VK_SHADER_STAGE_COMPUTE_BIT | RAY_STAGES),
    [BIND_COMPUTE] = VK_SHADER_STAGE_COMPUTE_BIT,
    [BIND_RAYS] = RAY_STAGES,
};

static VkShaderStageFlags stages_at(VkPipelineBindPoint point)
{
    return point == VK_PIPELINE_BIND_POINT_GRAPHICS          ? stages_of[BIND_GRAPHICS]
           : point == VK_PIPELINE_BIND_POINT_COMPUTE         ? stages_of[BIND_COMPUTE]
           : point == VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR ? stages_of[BIND_RAYS]
                                                             : 0;
}

void bindings_finish(struct bindings *bindings)
{
    for (enum bind_point point = 0; point < BIND_POINT_COUNT; point++) {
        for (uint32_t i = 0; i < MOST_SETS; i++) {
            object_release(bindings->sets[point][i].set);
            free(bindings->sets[point][i].offsets.items);
        }
    }
}

/* Takes over the reference. */
static void bind(struct bound_set *bound, struct descriptor_set *set, const uint32_t *offsets)
{
    uint32_t count = set && offsets ? set->layout->offset_count : 0;
    object_release(bound->set);
    bound->set = set;
    bound->is_pushed = false;
    bound->offsets.count = 0;
    if (count && !vector_append(&bound->offsets, offsets, count))
        bind(bound, NULL, NULL);
}

/* Without handles, the sets lie in a descriptor buffer. */
static void bind_sets(struct output_list *list, VkShaderStageFlags stages, uint32_t first,
                      uint32_t count, const VkDescriptorSet *handles, const uint32_t *offsets)
{
    for (uint32_t i = 0; i < count && first + i < MOST_SETS; i++) {
        struct descriptor_set *set =
            handles ? tracked_find(list->device, TRACKED_SET, HANDLE_KEY(handles[i])) : NULL;
        for (enum bind_point point = 0; point < BIND_POINT_COUNT; point++) {
            if (stages & stages_of[point])
                bind(&list->bindings.sets[point][first + i], object_retain(set), offsets);
        }
        if (set && offsets)
            offsets += set->layout->offset_count;
    }
}

static bool have_same_bindings(const struct set_layout *a, const struct set_layout *b)
{
    return b && a->binding_count == b->binding_count && a->descriptor_count == b->descriptor_count;
}

/* A push changes some descriptors and keeps the rest. NULL if the stages have no such point. */
static struct descriptor_set *pushed_set(struct output_list *list, VkShaderStageFlags stages,
                                         enum bind_point point, VkPipelineLayout pipeline_layout,
                                         uint32_t number)
{
    if (!(stages & stages_of[point]) || number >= MOST_SETS)
        return NULL;
    struct bound_set *bound = &list->bindings.sets[point][number];
    struct set_layout *layout = set_layout_of(list->device, pipeline_layout, number);
    if (bound->is_pushed && have_same_bindings(bound->set->layout, layout)) {
        object_retain(layout);
        object_release(bound->set->layout);
        bound->set->layout = layout;
    } else {
        bind(bound, descriptor_set_create(layout), NULL);
        bound->is_pushed = bound->set;
    }
    return bound->set;
}

static void push_writes(struct output_list *list, VkShaderStageFlags stages,
                        VkPipelineLayout layout, uint32_t number, uint32_t count,
                        const VkWriteDescriptorSet *writes)
{
    for (enum bind_point point = 0; point < BIND_POINT_COUNT; point++) {
        struct descriptor_set *set = pushed_set(list, stages, point, layout, number);
        for (uint32_t i = 0; i < count; i++)
            descriptor_set_write(set, list->device, &writes[i]);
    }
}

static void push_template(struct output_list *list, VkDescriptorUpdateTemplate handle,
                          VkPipelineLayout layout, uint32_t number, const void *data)
{
    const struct update_template *template =
        tracked_find(list->device, TRACKED_TEMPLATE, HANDLE_KEY(handle));
    for (enum bind_point point = 0; template && point < BIND_POINT_COUNT; point++)
        descriptor_set_write_template(
            pushed_set(list, stages_at(template->point), point, layout, number), list->device,
            handle, data);
}

/* Vertices and indices count as read where they are bound, which may be before their pass. */
static void read_buffers(struct output_list *list, uint32_t count, const VkBuffer *buffers)
{
    if (list->buffer->recording->place != PLACE_IN_PASS)
        output_list_begin(list, UTC_BY_PASS, false);
    for (uint32_t i = 0; buffers && i < count; i++)
        output_list_read(list, resource_of_buffer(list->device, buffers[i]), ALL_BYTES);
}

static void bind_feedback(struct output_list *list, uint32_t first, uint32_t count,
                          const VkBuffer *buffers, const VkDeviceSize *offsets,
                          const VkDeviceSize *sizes)
{
    for (uint32_t i = 0; i < count && first + i < MOST_FEEDBACK_BUFFERS; i++)
        list->bindings.feedback[first + i] =
            (VkDescriptorBufferInfo){buffers[i], offsets[i], sizes ? sizes[i] : VK_WHOLE_SIZE};
}

static void write_buffer(struct output_list *list, VkBuffer handle, struct picture_copy copy)
{
    struct resource *buffer = resource_of_buffer(list->device, handle);
    if (!buffer)
        return;
    buffer->made = true;
    buffer_note_write(buffer, list->device,
                      (struct typed_range){.range = copy.range, .type = copy.type});
    output_list_write_buffer(list, buffer, copy);
}

static void begin_feedback(struct output_list *list)
{
    for (uint32_t i = 0; i < MOST_FEEDBACK_BUFFERS; i++) {
        const VkDescriptorBufferInfo *bound = &list->bindings.feedback[i];
        write_buffer(list, bound->buffer,
                     (struct picture_copy){.range = {bound->offset, bound->range}});
    }
}

static void note_descriptor(struct output_list *list, const struct shader_use *use,
                            struct descriptor descriptor, uint32_t index)
{
    struct device *device = list->device;
    if (use->reads)
        output_list_read(list,
                         descriptor.view ? resource_of_view(device, descriptor.view)
                                         : resource_of_buffer(device, descriptor.buffer),
                         descriptor.range);
    if (!use->writes || !descriptor_is_storage(descriptor.type))
        return;
    struct picture_copy copy = {.descriptor = {true, use->set, use->binding, index}};
    if (descriptor.view) {
        copy.layout = descriptor.layout;
        copy.extent = (VkExtent2D){UINT32_MAX, UINT32_MAX};
        for (; view_write_layer(list, descriptor.view, copy); copy.layer++)
            continue;
        return;
    }
    copy.range = descriptor.range;
    copy.type =
        descriptor.element ? (struct contents_type){.element = descriptor.element} : use->type;
    write_buffer(list, descriptor.buffer, copy);
}

static void note_use(struct output_list *list, const struct shader_use *use, enum bind_point point)
{
    const struct bound_set *bound =
        use->set < MOST_SETS ? &list->bindings.sets[point][use->set] : NULL;
    const struct set_binding *binding =
        bound && bound->set ? set_layout_find(bound->set->layout, use->binding) : NULL;
    if (!binding && use->writes)
        output_list_reach(list, 1u << REACH_STORAGE, ELEMENT_UNKNOWN);
    for (uint32_t i = 0; binding && i < binding->count; i++) {
        struct descriptor descriptor = {0};
        if (!binding->is_bindless)
            descriptor = bound->set->descriptors[binding->first + i];
        if (descriptor_is_dynamic(binding->type) &&
            binding->first_offset + i < bound->offsets.count)
            descriptor.range.start += bound->offsets.items[binding->first_offset + i];
        /* The type is 0 if the descriptor is not known. A sampler has that type too. */
        if (descriptor.type)
            note_descriptor(list, use, descriptor, i);
        else if (use->writes)
            output_list_reach(list, descriptor_reach(binding->type), ELEMENT_UNKNOWN);
        if (binding->is_bindless)
            return;
    }
}

static void note_pipeline(struct output_list *list, enum object_type type, uint64_t key,
                          enum bind_point point)
{
    const struct pipeline *pipeline = registry_find(&list->device->objects, type, key);
    /* A ray pipeline whose creation was deferred has no stages that we know of. */
    if (key && (!pipeline || !pipeline->stages.count))
        output_list_reach(list, ANYTHING, ELEMENT_UNKNOWN);
    for (uint32_t i = 0; pipeline && i < pipeline->stages.count; i++) {
        const struct stage *stage = &pipeline->stages.items[i];
        const struct entry_uses *entry =
            shader_uses_find(stage->module->object.inspected, stage->bit, stage->entry_point);
        if (!entry) {
            output_list_reach(list, ANYTHING, ELEMENT_UNKNOWN);
            continue;
        }
        if (entry->writes_by_address)
            output_list_reach(list, 1u << REACH_ADDRESS, entry->address_element);
        if (entry->writes_unbound)
            output_list_reach(list, 1u << REACH_STORAGE, ELEMENT_UNKNOWN);
        vector_each (use, &entry->uses)
            note_use(list, use, point);
    }
}

static void note_shaders(struct output_list *list, enum bind_point point)
{
    const struct cursor *cursor = &list->buffer->cursor;
    note_pipeline(list, OBJECT_PIPELINE, cursor->bound[point].key, point);
    for (unsigned bit = 0; !cursor->bound[point].key && bit < SHADER_OBJECT_STAGES; bit++) {
        if (stages_of[point] >> bit & 1)
            note_pipeline(list, OBJECT_SHADER, cursor->shader_objects[bit].key, point);
    }
}

/* Work that runs no shader of the application's, or not only the one that is bound. */
static void note_other_work(struct output_list *list, const char *op)
{
    /* What the driver keeps for itself shows only in the work that uses it. */
    static const char *const internal[] = {"accel",           "build",
                                           "micromap",        "preprocess",
                                           "update_pipeline", "initialize_graph",
                                           "queries",         "clear_attachments"};
    static const char *const addressed[] = {
        "generated",     "copy_memory", "copy_image_to_memory", "fill_memory",
        "update_memory", "decompress",  "convert_matrix"};
    for (size_t i = 0; i < COUNT_OF(internal); i++) {
        if (strstr(op, internal[i]))
            return;
    }
    for (size_t i = 0; i < COUNT_OF(addressed); i++) {
        if (!strcmp(op, addressed[i])) {
            output_list_reach(list, ANYTHING, ELEMENT_UNKNOWN);
            return;
        }
    }
    output_list_note(list,
                     (struct picture_copy){.role = ROLE_UNSEEN, .reason = REASON_KIND_OF_WORK});
}

void bindings_note_work(struct command_buffer *buffer, const struct work *work, VkBuffer indirect)
{
    struct output_list *list = output_list_of(buffer);
    if (!list)
        return;
    bool in_pass = buffer->recording->place == PLACE_IN_PASS;
    bool is_launch = work->kind == KIND_COMPUTE || work->kind == KIND_TRACE_RAYS;
    if (!in_pass)
        output_list_begin(list, is_launch ? UTC_BY_DISPATCH : work->op,
                          is_launch && config_times(work->kind));
    output_list_read(list, resource_of_buffer(list->device, indirect), ALL_BYTES);
    if (work->kind == KIND_DRAW && !work->no_pipeline)
        note_shaders(list, BIND_GRAPHICS);
    else if (!work->op)
        note_shaders(list, work->kind == KIND_COMPUTE ? BIND_COMPUTE : BIND_RAYS);
    else
        note_other_work(list, work->op);
    if (!in_pass)
        output_list_end(list);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE_HOOK(name, types, result, type, follow)                                             \
    static VKAPI_ATTR void VKAPI_CALL inspect_##name(VkCommandBuffer handle PARAMETERS types)      \
    {                                                                                              \
        struct command_buffer *buffer = buffer_of(handle);                                         \
        struct output_list *list = output_list_of(buffer);                                         \
        if (list)                                                                                  \
            follow;                                                                                \
        buffer->device->inspector->vk.name(handle ARGUMENTS types);                                \
    }
#define X(...) DEFINE_HOOK(__VA_ARGS__)
BINDING_COMMANDS(X)
#undef X
// NOLINTEND(bugprone-macro-parentheses)

const struct inspecting_hook binding_hooks[] = {BINDING_COMMANDS(INSPECTING_HOOK){0}};
