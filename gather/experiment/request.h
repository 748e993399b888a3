/*
 * What the command line asks of an experiment. An experiment is carried out by plain gathers, whose
 * aliases name a folder of alterations in UTC_EXPERIMENT. So the request keeps the command line in
 * a form from which those of the plain gathers can be made.
 */
#ifndef UTC_GATHER_REQUEST_H
#define UTC_GATHER_REQUEST_H

#include "common/record.h"
#include "gather/settings.h"

/* Within the results: the alterations, and runs that are only a means to an end. */
#define EXPERIMENTS_FOLDER ".experiments"

/* An alias of the experiment. */
struct contender {
    char *name;
    struct strings values;    /* NAME=VALUE, from the sweeps */
    struct strings folders;   /* of edited sources */
    struct strings constants; /* [SHADER.]ID=VALUE */
    struct strings described; /* its alterations, in a few words each */
    char *alterations;        /* the folder for the layer, once it is made; NULL for none */
};

struct request {
    const struct settings *settings;
    ARRAY(struct contender) contenders; /* the baseline first */
    bool sweeps;
    char *started; /* as a record has it */
    /* Where workloads are repeated and no alias is declared: the flags of the earlier baseline. */
    struct strings inherited;
    struct strings commands; /* the words of every workload, with any {NAME} still in them */
};

/* Exits on bad usage. */
void request_init(struct request *request, const struct settings *settings);
void request_finish(struct request *request);

/* Adds the flags of the command line but those named, in a list that ends with NULL. */
void request_add_flags(const struct request *request, const char *const *except,
                       struct strings *words);
/* Adds -- and the command, if there is one. */
void request_add_command(const struct request *request, struct strings *words);

/* Adds the flags that make a new alias run as the one in that record did. */
void record_add_alias_flags(const struct record *record, const struct settings *settings,
                            struct strings *words);
/* A path below EXPERIMENTS_FOLDER, absolute. The caller frees it. */
NEVER_NULL char *request_path(const struct request *request, const char *name);
/* Adds the names of the workloads in the results that --name leaves. */
void request_list_workloads(const struct request *request, struct strings *names);
/* Adds the copy of the record that each of those workloads would be repeated from, or those of all
 * their aliases. Only runs that succeeded count. */
typedef ARRAY(struct record) record_list;
void request_read_records(const struct request *request, bool all_aliases, record_list *records);
void record_list_finish(record_list *records);

#endif
