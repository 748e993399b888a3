/*
 * Taking turns on the GPU with other processes, as utc-gather directs. docs/turns.md has the rules.
 *
 * A process submits only during its turn. The turn is given up at the first submit after its last
 * frame, and not at the end of that frame, because by then the program has sent whatever signals
 * the frame's work was waiting for. All devices and threads of the process share its turn.
 */
#ifndef UTC_LAYER_TURNS_H
#define UTC_LAYER_TURNS_H

#include "layer/retire/submission.h"

/*
 * These bracket each submit, with no lock held. The first returns once the process has the turn.
 */
struct turn turns_enter(void);
void turns_leave(void);
/* Whether the process has had a turn yet. */
bool turns_begun(void);
/* Between the two, once the driver has accepted the submission. The watch is its queue's. */
void turns_count_label_frames(struct label_watch *watch, const struct submission *submission);

/*
 * Ends a turn that has had a submit, and waits for the next. The system goes on tidying up after a
 * device is destroyed, so the other runs first do the frames that this one has done.
 */
void turns_end_early(void);

#endif
