/* Runs the plain gathers that carry out an experiment, and utc-compare on what they leave. */
#ifndef UTC_GATHER_LAUNCH_H
#define UTC_GATHER_LAUNCH_H

#include "gather/experiment/request.h"

/* Contenders of the request, which owns them. The first is the baseline. */
typedef ARRAY(const struct contender *) contender_list;

/* Each takes the words after the program's name, finishes them, and returns the exit status. Output
 * goes to that descriptor, or given -1 where ours does. If a signal ends them, it ends us too. */
int launch_gather(struct strings *words, int output);
int launch_compare(struct strings *words, int output);

/* Gathers the contenders into the user's results, with the user's flags and these. */
int launch_final(const struct request *request, const contender_list *contenders,
                 const struct strings *more);

/*
 * Gathers the contenders into a folder of runs that are only a means to an end. The user's flags
 * say what to run, and `measuring`, whose words hold no space, says how to measure it. The gather's
 * messages go to a log, which is shown if every run was needed and one failed. Returns whether all
 * succeeded.
 */
bool launch_trial(const struct request *request, const contender_list *contenders,
                  const char *results, const char *measuring, bool all_needed);
/* The same for one workload, which runs as in that record, whatever the user's flags say. */
bool launch_trial_of(const struct request *request, const struct record *record,
                     const contender_list *contenders, const char *results, const char *measuring);

/* Removes a folder of trials and all that is in it. */
void trial_remove(const char *folder);

#endif
