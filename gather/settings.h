/* The command line of utc-gather. Strings point into the argv that was parsed. */
#ifndef UTC_GATHER_SETTINGS_H
#define UTC_GATHER_SETTINGS_H

#include "common/options.h"

enum { EXIT_RUN_FAILED = 1, MOST_RUNS = 100000 };

#define ALIAS_VARIABLE "UTC_ALIAS"
#define LOOP_VARIABLE "UTC_LOOP"
#define ALIAS_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

enum source { SOURCE_LAYER, SOURCE_MESA };

/* The flags whose default depends on the gather. See plan/method.h. */
enum choice {
    CHOSE_LOOPS = 1 << 0,
    CHOSE_UNTIL_DECIDED = 1 << 1,
    CHOSE_BUDGET = 1 << 2,
    CHOSE_TIMEOUT = 1 << 3,
    CHOSE_NO_TURNS = 1 << 4,
    CHOSE_NO_INSPECT = 1 << 5,
};

/* The flags that carry over when a workload is repeated. A limit of 0 is no limit. */
struct measuring {
    uint64_t loops, warmup, stop_after;
    double timeout;
    int source;
    const char *events, *frame_end;
    unsigned chosen; /* enum choice */
    bool turns, inspect;
    double until_decided, budget; /* percent, and seconds for the whole gather */
};

/* Part index, from 1, of count. Zeroed, it is the whole. */
struct shard {
    uint32_t index, count;
};

/* Each value has the alias at the same place in the settings. */
struct sweep {
    char *name;
    struct strings values;
};

/* They are passed on to utc-compare as they were given, and it checks them. */
struct gate_flags {
    struct strings fail_on;
    const char *max_regression, *sensitivity;
};

struct sweeps {
    struct sweep *items;
    size_t len, capacity;
};

/* For gather/experiment/. */
struct experiment_flags {
    struct strings replace, constants;
    bool watch, why;
    const char *confirms;
};

struct settings {
    struct arguments arguments; /* rest is the workload's command */
    struct strings aliases, icds, variables, wrappers, vars;
    struct sweeps sweeps;
    struct sweep sweep; /* borrows the first of those; only an experiment has more */
    struct experiment_flags experiment;
    const char *name, *launcher, *traces_list, *traces_dir, *results;
    struct measuring measuring;
    struct shard shard;
    uint64_t seed;
    bool inspect;
    const char *inspect_frames; /* or NULL */
    uint64_t inspect_limit;     /* in MiB, or 0 */
    struct gate_flags gate;
    bool again, compare, resume, dry_run, quiet, turns, no_turns, no_keep, no_bare, no_inspect;
};

extern const struct program gather_program;

/* Both exit on bad usage. */
void settings_init(struct settings *settings, char **argv);
/* Lays a second command line over the first. It must give no list flag but --alias. */
void settings_amend(struct settings *settings, char **argv);
void settings_finish(struct settings *settings);

bool settings_given(const struct settings *settings, const char *flag);
bool settings_name_workloads(const struct settings *settings);
bool settings_have_gate(const struct settings *settings);
/* Whether --inspect is alone, and so adds to the results without timing anything. */
bool settings_only_inspect(const struct settings *settings);
/* Exits on a flag that would make such an inspection differ from what was timed. */
void settings_check_only_inspecting(const struct settings *settings);

/* From the names of flags to enum choice, and back. */
unsigned choices_among(const struct strings *flags);
void choices_list(struct strings *flags, unsigned chosen);

/* NULL after the last. */
const char *source_name(int source);
bool shard_parse(struct shard *shard, const char *text);

#endif
