/* Start and end rows become spans. Rows pair in file order, never by time, which steps backwards
 * between batches. Whatever is in doubt becomes a damaged span that only holds its index. */
#ifndef UTC_PAIRING_H
#define UTC_PAIRING_H

#include "compare/trace/batches.h"
#include "compare/trace/intern.h"

enum {
    PAIRING_NAME_LIMIT = 4096, /* distinct event names */
    PAIRING_NAME_LENGTH = 255,
    PAIRING_DEPTH_LIMIT = 4096, /* open spans of one kind */
    PAIRING_CONTEXT_LIMIT = 1024,
    PAIRING_UNWANTED = UINT16_MAX, /* the kind of a span that was kept by mistake */
};

/* No GPU work takes an hour, so a span that does has a garbled time. */
#define LONGEST_WORK_NS (3600 * UINT64_C(1000000000))

enum row_role {
    ROW_IGNORED,
    ROW_START,
    ROW_END,
    ROW_DEVICE,
    ROW_UNMEASURED,
    ROW_TURN,
    ROW_BATCH,
    ROW_SWAPCHAIN,
    ROW_INSPECTED, /* common/inspection.h reads it */
};

/* What the rows that come now lie within. */
enum within { WITHIN_NOTHING, WITHIN_WORK, WITHIN_PASS, WITHIN_NEVER };

/* One distinct event name, and what its rows are for. */
struct row_type {
    char *name; /* as written, followed by a comma */
    size_t length;
    enum row_role role;
    uint16_t kind;
    enum within skipped_from; /* its rows are of no interest there, or deeper */
    /* For the CSV reader. */
    struct row_type *followed_by;
    unsigned endings;
};

/* Such a row may stand anywhere, and opens no frame. */
static inline bool row_type_has_no_frame(const struct row_type *type)
{
    return type->role == ROW_DEVICE || type->role == ROW_SWAPCHAIN || type->role == ROW_INSPECTED;
}

struct trace_row {
    uint64_t frame;
    uint32_t batch, context; /* of the batch, only a change matters */
    uint64_t time_ns;
    struct row_type *type;
    const char *params;
    size_t params_length;
};

struct open_span {
    uint64_t start_ns;
    uint32_t span; /* MAP_NONE if it is not kept */
    uint32_t frame, context, batch;
    size_t line;
    bool encloses; /* another of its kind opened after it */
    bool is_pass;  /* it is work, and no part of other work */
    bool holds_pass;
    bool doubted; /* a line since its start was unreadable */
};

struct damage {
    size_t count;
    size_t first_line;
    const char *first_cause;
};

struct kind_state {
    struct damage damage;
    ARRAY(struct open_span) open;
    bool named; /* by the selection */
    bool known; /* as work that some driver has */
    bool kept;  /* its spans are, at least until the end of the file */
};

struct context_state {
    uint32_t id;
    uint32_t frame; /* the latest */
    uint32_t highest;
};

struct pairing {
    struct trace *trace;
    const struct trace_selection *selection;
    size_t line; /* set by the reader */
    size_t rows;
    size_t unchecked_bytes; /* about the most that the trace has grown since capacity_check */

    ARRAY(struct row_type *) types;
    struct map types_by_name;
    ARRAY(struct kind_state) kinds; /* beside trace.kinds */
    struct batches batches;
    /* The outermost pass that is open in the latest batch. */
    struct {
        enum within within;
        uint16_t kind;
        uint32_t frame, batch;
    } pass;
    bool saw_start_event, saw_end_event;

    ARRAY(struct context_state) contexts;
    size_t frames_before_header;
    struct damage line_damage;
    bool after_hole;
    struct intern intern;
};

struct pairing *pairing_create(struct trace *trace, const struct trace_selection *selection);
/* NULL if this is not an event name. */
struct row_type *pairing_type(struct pairing *pairing, const char *name, size_t length);
/* Such a row need only be passed when its frame or batch differs from the last row's. */
static inline bool pairing_can_skip(const struct pairing *pairing, const struct row_type *type)
{
    return pairing->pass.within >= type->skipped_from;
}
void pairing_row(struct pairing *pairing, const struct trace_row *row);
/* A device begins, and may count its frames from 0 again. */
void pairing_header(struct pairing *pairing);
/* The current line cannot be read. A hole stands for any number of lost rows. */
void pairing_bad_line(struct pairing *pairing, const char *cause, bool hole);
/* Sets the trace's error, naming the current line; the reader then stops. */
PRINTF_LIKE(2, 3) void pairing_refuse(struct pairing *pairing, const char *format, ...);
/* The file is over, and spans still open are lost. */
void pairing_end(struct pairing *pairing);
void pairing_destroy(struct pairing *pairing);

/* layer_row.c, and what it needs of the pairing. frame is a place in trace.frames. */
void layer_row_unmeasured(struct pairing *pairing, const struct trace_row *row, uint32_t frame);
void layer_row_batch(struct pairing *pairing, const struct trace_row *row, uint32_t frame);
void layer_row_turn(struct pairing *pairing, const struct trace_row *row, uint32_t frame);
void layer_row_swapchain(struct pairing *pairing, const struct trace_row *row);
void layer_row_device(struct pairing *pairing, const struct trace_row *row);
/* Whether a span of this role is a pass if it begins now. */
bool pairing_is_pass(const struct pairing *pairing, enum kind_role role);
/* A span is damaged until a sound end row makes it timed. */
struct span *pairing_add_span(struct pairing *pairing, uint32_t frame, uint16_t kind);
/* Counts the memory of one more span with such params, and now and then checks that all fit. */
void pairing_note_growth(struct pairing *pairing, size_t params_length);

/* row_type.c: what the selection makes of a name. */
void row_type_classify(struct row_type *type, struct pairing *pairing);
/* The kind that an unmeasured row speaks of. False if no kind can have that name. */
bool row_type_unmeasured_kind(struct pairing *pairing, const char *kind, uint16_t *number);

#endif
