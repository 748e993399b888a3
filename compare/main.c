#include "compare/commands/commands.h"

int main(int argc, char **argv)
{
    static int (*const commands[])(const struct settings *) = {
        [COMMAND_COMPARE] = command_compare,
        [COMMAND_DETAILS] = command_details,
        [COMMAND_SUMMARY] = command_summary,
        [COMMAND_TIMELINE] = command_timeline,
    };
    (void)argc;

    struct settings settings;
    settings_init(&settings, argv);
    int status = commands[settings.arguments.command](&settings);
    settings_finish(&settings);
    return status;
}
