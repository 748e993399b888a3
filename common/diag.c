#include "common/diag.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"

static PRINTF_LIKE(2, 0) void say(const char *severity, const char *format, va_list args)
{
    char *message = xvasprintf(format, args);
    if (*severity == 'w' && !strchr(format, '\n')) {
        char *one_line = text_printable(message);
        free(message);
        message = one_line;
    }
    flockfile(stderr);
    fprintf(stderr, "%s: %s", program_invocation_short_name, severity);
    for (char *rest = message, *line; (line = strsep(&rest, "\n"));) {
        char *safe = text_printable(line);
        fprintf(stderr, "%s\n", safe);
        free(safe);
    }
    funlockfile(stderr);
    free(message);
}

#define SAY(severity, format)                                                                      \
    do {                                                                                           \
        va_list args;                                                                              \
        va_start(args, format);                                                                    \
        say(severity, format, args);                                                               \
        va_end(args);                                                                              \
    } while (0)

void diag_note(const char *format, ...)
{
    SAY("", format);
}

void diag_warn(const char *format, ...)
{
    SAY("warning: ", format);
}

void diag_error(const char *format, ...)
{
    SAY("error: ", format);
}

void diag_fatal(const char *format, ...)
{
    SAY("error: ", format);
    exit(EXIT_BAD_INPUT);
}
