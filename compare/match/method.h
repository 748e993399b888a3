#ifndef UTC_METHOD_H
#define UTC_METHOD_H

/* Whether the frames of a run are samples of the same events. */
enum loops_merged { LOOPS_INFERRED, LOOPS_MERGED, LOOPS_SEPARATE };

/* What may identify an event across A and B. */
enum match_method { MATCH_AUTO, MATCH_INDEX, MATCH_SHAPE, MATCH_LABEL };

/* NULL after the last. */
const char *match_method_name(int method);

#endif
