/* Messages on stderr. Control characters other than newline are shown as text, so application
 * text may be passed as it is. */
#ifndef UTC_DIAG_H
#define UTC_DIAG_H

#include "common/alloc.h"

enum { EXIT_BAD_INPUT = 2 };

PRINTF_LIKE(1, 2) void diag_note(const char *format, ...);
/* One line, whatever the arguments hold, unless the format itself has a newline. */
PRINTF_LIKE(1, 2) void diag_warn(const char *format, ...);
PRINTF_LIKE(1, 2) void diag_error(const char *format, ...);
/* Say what is wrong, where, and what to do. Exits with EXIT_BAD_INPUT. */
PRINTF_LIKE(1, 2) _Noreturn void diag_fatal(const char *format, ...);

#endif
