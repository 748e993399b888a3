/* What is bound in a command buffer, and so what a draw or a dispatch reads and can write. */
#ifndef UTC_LAYER_INSPECT_BINDINGS_H
#define UTC_LAYER_INSPECT_BINDINGS_H

#include "layer/inspect/descriptors.h"
#include "layer/record/command_buffer.h"

/* No driver binds more. */
enum { MOST_SETS = 32, MOST_FEEDBACK_BUFFERS = 4 };

struct bound_set {
    struct descriptor_set *set; /* a reference; NULL if its descriptors are not known */
    bool is_pushed;
    VECTOR(uint32_t) offsets;
};

/* Zeroed at first. */
struct bindings {
    struct bound_set sets[BIND_POINT_COUNT][MOST_SETS];
    VkDescriptorBufferInfo feedback[MOST_FEEDBACK_BUFFERS];
};

void bindings_finish(struct bindings *bindings);

/* Call after any work but the transfers of transfers.c. The buffer holds its arguments, or is null.
 */
void bindings_note_work(struct command_buffer *buffer, const struct work *work, VkBuffer indirect);

#endif
