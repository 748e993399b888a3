/* Why something is not available. The layer's reasons are in docs/inspect.md, and these, which
 * arise in comparing, in docs/explain.md. */
#ifndef UTC_REASONS_H
#define UTC_REASONS_H

#define REASON_NOT_INSPECTED "not_inspected"
#define REASON_NOT_JOINED "not_joined"
#define REASON_NO_ATTACHMENTS "no_attachments"
#define REASON_NOT_IN_FRAMES "not_in_frames"
#define REASON_NO_PARTNER "no_partner"
#define REASON_SEEN_ONCE "seen_once"
#define REASON_GUESS "guess"
#define REASON_UNDEFINED "undefined"
#define REASON_UNREADABLE "unreadable"

/* A clause such as "the driver has no pipeline statistics", or else the reason itself. */
const char *reason_in_words(const char *reason);

#endif
