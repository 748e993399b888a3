/* Why something is not available. The layer's reasons are in docs/inspect.md, and these, which
 * arise in comparing, in docs/explain.md. */
#ifndef UTC_REASONS_H
#define UTC_REASONS_H

#include <stdbool.h>

#define REASON_NOT_INSPECTED "not_inspected"
#define REASON_NOT_JOINED "not_joined"
#define REASON_NO_OUTPUTS "no_attachments"
#define REASON_NOT_IN_FRAMES "not_in_frames"
#define REASON_NOT_REACHED "not_reached"
#define REASON_NO_PARTNER "no_partner"
#define REASON_ON_THE_WAY "on_the_way"
#define REASON_ELSEWHERE "elsewhere"
#define REASON_SEEN_ONCE "seen_once"
#define REASON_GUESS "guess"
#define REASON_UNDEFINED "undefined"
#define REASON_UNREADABLE "unreadable"
#define REASON_NO_CONTENTS "no_contents"
#define REASON_EACH_TILE "each_tile"
/* Why two outputs are different with nothing to measure. */
#define REASON_OTHER_SHAPE "other_shape"
#define REASON_LOST "lost"
/* The layer's. */
#define REASON_NOT_STORED "not_stored"
#define REASON_READ_ONLY "read_only"
#define REASON_MULTISAMPLED "multisampled"

/* A clause such as "the driver has no pipeline statistics", or else the reason itself. */
const char *reason_in_words(const char *reason);
/* Whether an output that the layer did not see for this reason holds nothing that the frame made
 * and keeps, or shows in another output. */
bool reason_is_harmless(const char *reason);

#endif
