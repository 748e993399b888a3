/* First stage: the bytes of one trace, in any dialect, become spans. */
#ifndef UTC_TRACE_H
#define UTC_TRACE_H

#include <stdint.h>

#include "common/array.h"
#include "compare/trace/names.h"
#include "compare/trace/params.h"

enum span_state {
    SPAN_TIMED,
    SPAN_DAMAGED,    /* a row is lost or its time is impossible; it only holds its index */
    SPAN_UNMEASURED, /* the layer said that it could not time it */
};

struct span {
    uint64_t start_ns, duration_ns; /* meaningful only when timed */
    uint32_t frame;                 /* into trace.frames */
    uint32_t index;                 /* among the spans of its kind in its frame */
    uint32_t start_params;          /* into trace.params */
    uint32_t end_params;
    uint16_t kind; /* into trace.kinds */
    uint8_t state;
};

struct trace_frame {
    uint32_t number;
    uint32_t context; /* ctx=: frames are counted for each device */
    bool holed;       /* an unknown number of rows is lost, so later indices may be too low */
    bool damaged;     /* some span's time is lost, so busy_ns may be too low */
    bool begun;       /* a batch of it has been read */
    /* The time in which the GPU worked on it, whichever spans were kept: each batch from its first
     * start to its last end. Where batches overlap, the time goes to the one that began first. */
    double busy_ns;
    double untimed_ns;      /* the part of that in which no pass ran */
    double beyond_spans_ns; /* the part that only batch rows show: before or after all spans */
    uint64_t start_ns;      /* of its first batch; 0 if it has none */
    /* The time in which the process waited for its turn, before that batch and after it. NAN where
     * a turn row does not say. */
    double parked_before_ns, parked_within_ns;
    /* From its start to that of the device's next frame, less the parked time. NAN at the last
     * frame, where the clock steps back, and in all frames if some parked time is not known. */
    double frame_time_ns;
};

struct trace_kind {
    const char *name;        /* the same for every driver: "render_pass" */
    const char *start_event; /* as this trace spells it: "intel_begin_render_pass" */
    enum kind_role role;
    bool is_event; /* the selection names it, or it is the default */
};

struct frame_window {
    bool set;
    uint32_t first, last;
};

/* Which spans to keep. Zeroed: render passes, or the main compute event if there are none. */
struct trace_selection {
    const char *start_event; /* exact row names; end_event may be NULL */
    const char *end_event;
    const struct strings *kinds; /* or these kinds; "all" is every kind */
    bool every_pass;             /* or, beside the default events, passes of every kind */
    bool with_parents;           /* where draws are chosen, also the render passes that hold them */
    /* Without it, spans whose params differ only in volatile keys share the first one's. */
    bool exact_params;
    struct frame_window frames;
};

struct trace {
    const char *path;
    ARRAY(struct span) spans;         /* in the order of their start rows */
    ARRAY(struct trace_frame) frames; /* in order of appearance, with or without a kept span */
    ARRAY(struct trace_kind) kinds;
    ARRAY(struct params *) params;       /* distinct sets; item 0 is the empty one */
    ARRAY(struct params *) devices;      /* the layer's device rows */
    const struct params *working_device; /* that of the last span, or NULL */
    struct strings events;               /* every start row's name, kept or not */
    bool from_renderdoc;
    bool has_batch_rows;           /* so GPU time does not rest on the spans */
    bool has_untimed_queue;        /* some batch ran on a queue without timestamps */
    bool capped;                   /* some swapchain waits for the display */
    size_t unmeasured;             /* spans in that state */
    const char *unmeasured_reason; /* of the first of them */
    size_t unmeasured_line;
    struct strings warnings; /* each names the file */
    const char *error;       /* set when the file gave nothing; names the file and a remedy */
};

/* "-" is stdin. Returns whether error is unset; finish the trace either way. Finding rows but no
 * selected span is not an error here: see trace_explain_no_spans. Safe on several threads. */
bool trace_read(struct trace *trace, const char *path, const struct trace_selection *selection);
/* The same from an open descriptor, which stays open. */
bool trace_read_fd(struct trace *trace, int fd, const char *name,
                   const struct trace_selection *selection);
void trace_finish(struct trace *trace);

/* The start row's params, then the end row's. The caller frees them. */
struct params *trace_span_params(const struct trace *trace, const struct span *span);

/* Whether a span that began later is a part of outer. A GPU overlaps its work, so a short pass may
 * lie within the time of a long one without being a part of it. */
bool trace_span_holds(const struct trace *trace, const struct span *outer, const struct span *span);

/* The spans of frame f are order[starts[f]] up to order[starts[f + 1]], in file order. Several
 * queues or devices can interleave frames. */
struct frame_order {
    uint32_t *order, *starts;
};
void frame_order_init(struct frame_order *frames, const struct trace *trace);
void frame_order_finish(struct frame_order *frames);

/* Says that the selected event never occurs, and lists those that do. */
const char *trace_explain_no_spans(const struct trace_selection *selection,
                                   const struct strings *events);
/* The same for a kind in a list that is neither in the events nor one of the layer's; or NULL. */
const char *trace_explain_unknown_kind(const struct trace_selection *selection,
                                       const struct strings *events);

#endif
