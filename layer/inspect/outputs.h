/*
 * Lists what the commands of one command buffer read and write while it is recorded, and copies
 * each output right after its work, since later work may overwrite it. Which frame the buffer will
 * run in is not known yet, so the submit chooses among the copies.
 */
#ifndef UTC_LAYER_INSPECT_OUTPUTS_H
#define UTC_LAYER_INSPECT_OUTPUTS_H

#include "layer/inspect/bindings.h"

struct output_list {
    struct object object;
    struct device *device;
    struct command_buffer *buffer;
    struct bindings bindings;

    /* Of the pass, dispatch or transfer that is being recorded. */
    const char *by;
    bool in_span;
    VECTOR(struct picture_copy) outputs;
    VECTOR(uint64_t) reads;
    uint32_t reach; /* bits of enum reach */
    enum element address_element;
};

/* These two follow vkBeginCommandBuffer and precede vkEndCommandBuffer. */
void output_list_open(struct command_buffer *buffer);
void output_list_close(struct command_buffer *buffer);
/* NULL once no chosen frame lies ahead. */
struct output_list *output_list_of(const struct command_buffer *buffer);

/* Call before a piece of work is described. */
void output_list_begin(struct output_list *list, const char *by, bool in_span);
/* Copies the outputs since then. It must stand outside any pass or gap. */
void output_list_end(struct output_list *list);
/* For a pass that is suspended: only its last part copies the attachments. */
void output_list_suspend(struct output_list *list);

/* Whether this buffer may run in a chosen frame. If not, what it reads does not matter. */
bool output_list_copies(const struct output_list *list);

void output_list_write(struct output_list *list, const struct picture_copy *copy);
/* The copy has its range, and perhaps a type. The buffer may be NULL. */
void output_list_write_buffer(struct output_list *list, struct resource *buffer,
                              struct picture_copy copy);
/* The resource may be NULL. The range is that of a buffer. */
void output_list_read(struct output_list *list, const struct resource *resource,
                      struct byte_range range);
#define ALL_BYTES ((struct byte_range){0, VK_WHOLE_SIZE})
/* The element is that of all that the work writes by address. */
void output_list_reach(struct output_list *list, uint32_t reach, enum element element);
/* Adds a mark of any other role here. */
void output_list_note(struct output_list *list, struct picture_copy copy);

#endif
