#include "layer/device/inserted_labels.h"

#include "layer/base/label_stack.h"

void inserted_labels_init(struct inserted_labels *labels)
{
    labels->wanted = layer_config.frame_rule == FRAME_AT_LABEL;
    pthread_mutex_init(&labels->lock, NULL);
}

void inserted_labels_finish(struct inserted_labels *labels)
{
    pthread_mutex_destroy(&labels->lock);
}

void inserted_labels_add(struct inserted_labels *labels, const char *name)
{
    if (!labels->wanted || !name || config_label_ends_frame(name))
        return;
    size_t length = label_length(name);
    pthread_mutex_lock(&labels->lock);
    uint32_t place = 0;
    while (place < labels->count &&
           (strncmp(labels->names[place], name, length) != 0 || labels->names[place][length]))
        place++;
    if (place == labels->count && place < MOST_INSERTED_LABELS) {
        memcpy(labels->names[place], name, length);
        labels->count++;
    }
    pthread_mutex_unlock(&labels->lock);
}

const char *inserted_labels_take(struct inserted_labels *labels, uint64_t frames)
{
    if (labels->wanted && frames)
        labels->wanted = false;
    return labels->wanted && labels->taken < labels->count ? labels->names[labels->taken++] : NULL;
}
