/* How a workload is measured: whether its aliases take turns and are inspected, and for how many
 * loops they run. What the user chose holds, now or in an earlier gather; the rest has defaults. */
#ifndef UTC_GATHER_METHOD_H
#define UTC_GATHER_METHOD_H

#include "common/record.h"
#include "gather/settings.h"

/* A default budget ends no workload that has had fewer loops than one alias alone would get. */
enum { LOOPS_BEFORE_DEFAULT_BUDGET = 10 };

/* Takes the choices of an earlier run, except those that the command line makes anew. */
void method_carry_over(struct measuring *asked, const struct record *earlier,
                       const struct settings *settings);
/* What is asked for, with the defaults for that many aliases and workloads. */
struct measuring method_settle(struct measuring asked, const struct settings *settings,
                               size_t aliases, size_t workloads);
/* For --resume: goes on as a finished run was made, where the command line does not say. */
void method_continue(struct measuring *asked, const struct record *finished,
                     const struct settings *settings);
/* States the choices in a record. */
void method_describe(const struct measuring *measuring, struct record *record);

#endif
