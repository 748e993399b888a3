/* Start and end rows become spans. Rows pair in file order, never by time, which steps backwards
 * between batches. Whatever is in doubt becomes a damaged span that only holds its index. */
#ifndef UTC_PAIRING_H
#define UTC_PAIRING_H

#include "common/row.h"
#include "compare/trace/batches.h"

/* No GPU work takes an hour, so a span that does has a garbled time. */
#define LONGEST_WORK_NS (3600 * UINT64_C(1000000000))
/* The frame of a row that --frames leaves out. Such rows still nest, but make no span. */
#define OUTSIDE_WINDOW UINT32_MAX
/* The kind of a span that was kept by mistake. */
#define UNWANTED_KIND UINT16_MAX

struct pairing;

/* What the rows that come now lie within. */
enum within { WITHIN_NOTHING, WITHIN_WORK, WITHIN_PASS, WITHIN_NEVER };

struct damage {
    size_t count;
    size_t first_line;
    const char *first_cause;
};

struct open_span {
    uint64_t start_ns, batch;
    uint32_t span; /* MAP_NONE if it is not kept */
    uint32_t frame, context;
    size_t line;
    bool encloses; /* another of its kind opened after it */
    bool is_pass;  /* it is work, and no part of other work */
    bool holds_pass;
    bool doubted; /* a line since its start was unreadable */
};

/* A kind of span, while its trace is being read. */
struct kind {
    struct trace_kind shown; /* becomes trace.kinds[number] */
    uint16_t number;
    bool named; /* by the selection */
    bool kept;  /* its spans are, at least until the end of the file */
    ARRAY(struct open_span) open;
    struct damage damage;
};

/* One distinct event name, and what its rows are for. */
struct row_type {
    enum edge edge;
    struct kind *kind;                                            /* of a start or an end */
    void (*take)(struct pairing *pairing, const struct row *row); /* of one of the layer's own */
    bool opens_no_frame;                                          /* so it may stand anywhere */
    enum within skipped_from; /* its rows are of no interest there, or deeper */
    /* For the CSV reader. */
    struct row_type *followed_by;
    unsigned endings;
    size_t length;         /* of the name */
    char between_commas[]; /* the name as written: ",start_blit," */
};

struct device_frames {
    uint32_t context;
    uint32_t latest; /* a place in trace.frames */
    uint32_t highest;
};

/* The first three are the caller's to set, and the rest starts zeroed. */
struct pairing {
    struct trace *trace;
    const struct trace_selection *selection;
    struct params *(*parse_params)(const char *text, size_t length);

    /* The reader sets these. Until the trace has started, lines are a title or the program's. */
    size_t line;
    bool started;

    ARRAY(struct row_type *) types;
    struct map types_by_name;
    ARRAY(struct kind *) kinds;
    bool saw_start_event, saw_end_event;

    size_t rows;
    struct {
        uint64_t number, batch;
        uint32_t context;
        uint32_t frame; /* a place in trace.frames, or OUTSIDE_WINDOW */
        enum within within;
        struct kind *pass; /* the outermost that is open, unless within is nothing */
    } at;                  /* where the latest row stands */
    ARRAY(struct device_frames) devices;
    struct map device_rows; /* from a context to its place in trace.devices */
    size_t frames_before_header;
    struct batches batches;

    /* Each distinct set of params is parsed and stored once. Both give a place in trace.params. */
    struct map params_by_text, params_by_pairs;
    size_t unchecked_bytes; /* about the most that the trace has grown since capacity_check */

    struct damage line_damage;
    size_t first_foreign_line;
    bool after_hole;
};

/* ---- For the readers ---- */

/* NULL if this is not an event name. */
struct row_type *pairing_type(struct pairing *pairing, const char *name, size_t length);
/* The type stands for the row's event, which need not be set. */
void pairing_row(struct pairing *pairing, const struct row_type *type, const struct row *row);
/* Such a row need only be passed when its frame or batch differs from the last row's. */
static inline bool pairing_can_skip(const struct pairing *pairing, const struct row_type *type)
{
    return pairing->at.within >= type->skipped_from;
}
/* A device begins, and may count its frames from 0 again. */
void pairing_header(struct pairing *pairing);
/* The current line cannot be read. A hole stands for any number of lost rows. */
void pairing_bad_line(struct pairing *pairing, const char *cause, bool hole);
/* Sets the trace's error, naming the current line; the reader then stops. */
PRINTF_LIKE(2, 3) void pairing_refuse(struct pairing *pairing, const char *format, ...);

/* ---- For the rest of this folder ---- */

/* The file is over, and spans still open are lost. */
void pairing_end(struct pairing *pairing);
void pairing_finish(struct pairing *pairing);
/* Work of this kind ran here without a time: count spans, with these params, which it takes. */
void pairing_add_unmeasured(struct pairing *pairing, struct kind *kind, uint64_t count,
                            struct params *params, const char *reason);
void damage_add(struct damage *damage, struct damage more);

/* layer_row.c: fills in the type, if the layer alone writes rows of this lower-case name. */
bool layer_row_classify(struct row_type *type, const char *name);

/* selection.c: after the last row, gives the trace its kinds and drops the spans that are not
 * wanted. Returns the damage to those that stay. */
struct damage selection_apply(struct pairing *pairing);

#endif
