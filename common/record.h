/* The record of one run: what ran, how, where, and with what result. Stored as JSON beside its
 * trace. A record owns all its strings; one that is not known is NULL. */
#ifndef UTC_RECORD_H
#define UTC_RECORD_H

#include <stdint.h>

#include "common/array.h"

enum { RECORD_SCHEMA = 1 };

/* A GPU clock or temperature, while the run worked. */
struct record_sensor {
    char *name;
    char *unit; /* "hertz" or "celsius" */
    double mean;
};

struct record_sensors {
    struct record_sensor *items;
    size_t len, capacity;
};

/* A file that decides what work a run does: a program, a library, a capture or a shader. */
struct record_input {
    char *path;
    char *build_id; /* or a hash of its contents */
    char *contents; /* that hash in any case; earlier releases have none */
};

struct record_inputs {
    struct record_input *items;
    size_t len, capacity;
};

/* A number of loops at which a gather may stop, and the share of alpha for a verdict there. */
struct record_look {
    uint64_t loops;
    double share;
};

struct record_looks {
    struct record_look *items;
    size_t len, capacity;
};

#define RECORD_RULE_LOOKS "planned looks"

/* A figure that may be unknown, as it is in a zeroed record. */
struct record_amount {
    bool known;
    uint64_t value;
};

struct record {
    char *workload;
    char *alias;
    uint32_t loop;
    bool wants_turns;
    char *variant; /* NULL for an ordinary run */

    /* Runs with the same gather id and loop were interleaved, and form a pair. --resume keeps it.
     */
    char *gather_id;
    /* Every alias of that gather, in the order they were declared. */
    struct strings aliases;
    /* The same aliases, in the order this loop ran them. */
    struct strings order;
    char *baseline; /* the alias to compare with, which may be this one or of an earlier gather */
    char *sweep;    /* the variable that --sweep varied; this alias's value is in vars */
    char *confirms; /* the alias that earlier runs chose as the fastest, for these to confirm */
    char *rerun;    /* the baseline, if this gather ran its kept build */
    uint64_t workloads; /* how many the gather had, in all its shards; 0 in the first release */
    uint64_t seed;
    char *shard; /* I/N */
    char *version;

    struct strings command;          /* as it ran, without the alias's wrapper */
    struct strings command_template; /* before vars were put in; empty if it has no {NAME} */
    struct record_inputs inputs;
    char *kept_build; /* the id of the gather that put copies of those in the cache */
    char *capture;    /* the command's last word, where a launcher replays a file */
    char *folder;     /* where it ran */

    /* The measuring flags. A limit of 0 is no limit. */
    uint64_t loops, warmup, stop_after;
    double timeout;
    char *events, *frame_end;
    char *inspect_frames; /* of an inspecting run: those that it was to take pictures of */
    struct record_amount inspect_limit; /* and its limit in bytes */
    char *chosen; /* a comma list of the flags that the user chose, where the default varies */
    double until_decided, budget; /* percent and seconds */

    /* How verdicts must be reached, if the gather could stop early. Alpha is divided equally among
     * the comparisons, and each one's part among the looks. */
    char *stopping_rule;
    struct record_looks looks;
    uint64_t comparisons;

    char *turns_obstacle;   /* why gather took none after all */
    uint64_t turns;         /* that the run had; 0 if it ran by itself */
    uint64_t turn_overlaps; /* of those, the ones that were over before their work was */
    uint64_t parked_ns;     /* waiting for them, which is no part of the duration */

    char *icd;
    struct strings wrapper;
    struct strings vars; /* NAME=VALUE, from --var and --sweep */
    /* NAME=VALUE, sorted: what the alias set and the inherited graphics variables. Nothing that
     * gather itself varies from run to run, so that two aliases can be compared by it. */
    struct strings environment;

    bool succeeded;
    bool stopped;                     /* ended by --stop-after */
    bool present_capped;              /* presents waited for the display */
    uint32_t exit_code;               /* as a shell reports it: 128 + N after signal N */
    char *failure;                    /* the likely cause */
    char *started, *finished;         /* ISO 8601 in UTC, of fixed width: they sort as text */
    uint64_t duration_ns;             /* of the workload's own work, without any wait of gather's */
    struct record_amount cpu_time_ns; /* user and system, of all its processes */
    struct record_amount peak_memory; /* resident bytes of its largest process */
    struct record_amount compile_time_ns; /* spent creating pipelines and shaders */
    char *shader_cache;                   /* "warm", "cold" or "off" */
    char *signal;
    uint64_t trace_bytes, trace_spans, trace_frames;
    struct strings other_traces; /* paths below the workload's folder */

    char *host, *kernel, *machine;
    char *source; /* "layer" or "mesa" */
    char *device, *vendor_id, *device_id;
    char *driver, *driver_info;
    char *driver_path;
    char *driver_build_id;
    char *application, *engine;
    char *asked_present_mode, *present_mode; /* NULL without a swapchain */
    /* The settings that the layer itself reported. */
    char *layer_events, *layer_frame_end, *layer_frames, *layer_serialize;
    struct strings
        layers; /* all that were loaded, the nearest to the program first; may be unknown */
    struct record_sensors sensors;
    struct record_amount clock_hertz; /* the GPU's mean clock while the run worked */
    bool clock_ramped;                /* it was still rising */
    double throttled_percent;         /* of that time */
    struct strings throttle_reasons;
    struct record_amount energy_nj; /* for each frame */
};

/* Returns NULL, or a message for the caller to free. A missing file is an error too, a missing
 * field is not. After an error the record is empty. Safe on several threads at once. */
char *record_read(struct record *record, const char *path);
/* The file appears whole or not at all. Returns false with errno set. */
bool record_write(const struct record *record, const char *path);
/* Fills the fields that are not yet known from a trace's device row. param returns a new string, or
 * NULL for a value that is missing or empty. */
void record_take_device(struct record *record, char *(*param)(const void *row, const char *key),
                        const void *row);
/* The first input of before that is another build in now, or NULL. */
const struct record_input *record_inputs_changed(const struct record_inputs *before,
                                                 const struct record_inputs *now);
/* NULL if none has that path. */
const struct record_input *record_inputs_find(const struct record_inputs *inputs, const char *path);
void record_inputs_append(struct record_inputs *inputs, const struct record_inputs *more);
/* Whether the two runs were asked for the same spans and frames. */
bool record_has_same_frames(const struct record *a, const struct record *b);
void record_inputs_finish(struct record_inputs *inputs);
struct record record_copy(const struct record *record);
void record_finish(struct record *record);

#endif
