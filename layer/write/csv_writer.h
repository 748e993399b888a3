/* Turns spans into the text of a trace. Allocates nothing; one thread at a time. */
#ifndef UTC_LAYER_CSV_WRITER_H
#define UTC_LAYER_CSV_WRITER_H

#include <stddef.h>

#include "layer/base/config.h"
#include "layer/write/span.h"

/* Text is cut to this many bytes, less one. */
enum { VALUE_SIZE = 1024 };

/* What the device row says. */
struct device_info {
    char name[LABEL_SIZE], driver[LABEL_SIZE], driver_info[LABEL_SIZE];
    char application[LABEL_SIZE], engine[LABEL_SIZE];
    char path[VALUE_SIZE], build_id[129];
    uint32_t vendor_id, device_id;
    float period;
    bool has_statistics; /* of its compiler, for each pipeline */
    bool defers_stamps;  /* takes a timestamp only when it next rasterises */
};

struct csv_writer {
    /* Receives whole rows only. */
    void (*sink)(void *data, const char *text, size_t length);
    void *data;
    uint32_t context; /* ctx=, left out when 0 */
    size_t length;
    char text[1 << 16];
};

void csv_writer_device(struct csv_writer *writer, const struct device_info *info,
                       const struct layer_config *config);
/* A span without two sound times gets an unmeasured row for its start, and no row for its end. */
void csv_writer_start(struct csv_writer *writer, const struct layer_span *span);
void csv_writer_end(struct csv_writer *writer, const struct layer_span *span);
/* Spans of which nothing is known but their number. */
void csv_writer_missing(struct csv_writer *writer, struct position position, enum kind kind,
                        uint64_t count, enum reason reason);
void csv_writer_compiled(struct csv_writer *writer, uint64_t frame, struct compile_totals gained);
void csv_writer_turn(struct csv_writer *writer, struct position position, uint64_t parked_ns);
void csv_writer_swapchain(struct csv_writer *writer, uint64_t frame, struct present_modes modes);
void csv_writer_inserted_label(struct csv_writer *writer, const char *name);
void csv_writer_flush(struct csv_writer *writer);

/* The rows of an inspecting run are put together from these. A NULL text is left out. */
void csv_row_begin(struct csv_writer *writer, struct position position, const char *event);
void csv_row_number(struct csv_writer *writer, const char *key, uint64_t value);
void csv_row_hash(struct csv_writer *writer, const char *key, uint64_t hash);
void csv_row_text(struct csv_writer *writer, const char *key, const char *text);
void csv_row_end(struct csv_writer *writer, enum reason why_not_available);
void csv_row_end_with_file(struct csv_writer *writer, uint64_t hash, enum reason why_not_available);

#endif
