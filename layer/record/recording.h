/*
 * What one recording of a command buffer does, as a list of marks. It outlives the buffer's next
 * reset for as long as a submission or a calling buffer refers to it, so nothing ever waits.
 * Only the recording thread changes it; after vkEndCommandBuffer anyone may read it.
 */
#ifndef UTC_LAYER_RECORDING_H
#define UTC_LAYER_RECORDING_H

#include <stdatomic.h>

#include "layer/gpu/picture_copy.h"
#include "layer/write/span.h"

enum mark_type {
    MARK_WORK,
    MARK_PASS_BEGIN,
    MARK_DRAWS, /* some of the open pass's draws, which may be spread over many buffers */
    MARK_PASS_END,
    MARK_LABEL_BEGIN,
    MARK_LABEL_END,
    MARK_FRAME_END, /* an inserted label that UTC_FRAME_END names */
    /* An inspecting run adds these two, after the marks of the work that they are about. */
    MARK_COUNTS,
    MARK_PICTURE,
};

/* Some of a recording's handles, whose debug name the span is given when it is submitted. */
struct name_source {
    enum object_type type;
    uint32_t first, count;
};

struct mark {
    enum mark_type type;
    slot_t stamp, end_stamp;        /* only work has the second */
    const struct recording *source; /* holds what the indices below refer to */
    struct name_source named_by;    /* of work, and of a pass's beginning */
    union {
        struct {
            struct work work;
            uint64_t shaders, variant;
        };
        struct {
            uint64_t count;
            uint32_t first_shader, shader_count;
        } draws;
        /* The stamp is the slot of the first view's query. */
        struct {
            uint64_t pipeline; /* its id, or 0 */
            uint32_t draws, views;
            enum counter_set set;
            enum reason why_partial; /* set if this work has more than the set counts */
            bool is_draw, is_span;
            bool paints; /* it writes a pass's attachments with no pipeline, and has no query */
        } counts;
        uint32_t picture; /* into pictures */
        uint32_t pass;    /* into passes */
        uint32_t name;    /* into text */
    };
};

/*
 * Where the next command will stand. A gap lies between a suspended pass and its resumption,
 * perhaps in another buffer. No timestamp may be written there.
 */
enum place {
    PLACE_UNKNOWN, /* no command has shown yet whether the buffer starts in a gap */
    PLACE_OUTSIDE,
    PLACE_IN_PASS,
    PLACE_GAP,
};

struct recording {
    atomic_uint references;
    struct family *family;
    struct query_list stamps;
    VECTOR(struct mark) marks; /* those of executed secondaries are copied in */
    VECTOR(struct pass_shape) passes;
    VECTOR(struct picture_copy) pictures;
    VECTOR(uint64_t) shaders;
    VECTOR(uint64_t) handles;
    VECTOR(char) text;
    VECTOR(struct recording *) secondaries; /* a reference to each */
    uint32_t span_counts[KIND_COUNT];

    enum place place;
    enum reason why_untimed; /* set if it writes no timestamps */
    bool simultaneous, continues_pass, starts_resumed, is_protected;
    bool has_deferred; /* some marks, from first_deferred on, have SLOT_DEFERRED */
    uint32_t first_deferred;
    bool marks_lost;   /* memory ran out, so only span_counts is whole */
    bool queries_lost; /* it runs queries that it could not list, so must not be submitted */

    /* Used while a batch is rewritten. A recording with stamps is never in two submits at once. */
    struct execution *uncopied;
};

static inline const char *mark_name(const struct mark *mark)
{
    return mark->source->text.items + mark->name;
}

/* Finds the frames that labels in command buffers end, sooner than the worker. Zeroed at first. */
struct label_watch {
    uint32_t depth; /* of the open labels, from the one that ends frames inward */
};

/* Takes each mark that a queue runs, in order. Returns whether a frame ends there. */
bool label_watch_ends_frame(struct label_watch *watch, const struct mark *mark);

struct recording *recording_create(struct family *family);
struct recording *recording_retain(struct recording *recording);
/* Accepts NULL. */
void recording_release(struct recording *recording);
/* Released recordings are kept for reuse. This frees them, once all have been released. */
void recording_destroy_spares(struct family *family);

/* Appends a mark of our own or of a secondary. */
void recording_add(struct recording *recording, struct mark mark);
/* Adds one more handle to a source that is the latest. A null handle is left out. */
void recording_add_handle(struct recording *recording, struct name_source *source,
                          enum object_type type, uint64_t key);
/* Gives every deferred mark this stamp. */
void recording_settle(struct recording *recording, slot_t stamp);
/*
 * A small copy that has only the labels and frame ends, and no queries. NULL if later buffers do
 * not depend on them, because no frame ends and all labels are balanced, or if memory ran out.
 */
struct recording *recording_copy_labels(const struct recording *recording);
/* Appends a mark with a copy of the label's name. */
void recording_add_named(struct recording *recording, struct mark mark, const char *name);

#endif
