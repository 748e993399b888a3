#include <jansson.h>

#include "compare/commands/commands.h"

/* Left to itself, Jansson drops a member that it has no memory for. */
static void *allocate_for_json(size_t size)
{
    return xreallocarray(NULL, size, 1);
}

int main(int argc, char **argv)
{
    static int (*const commands[])(const struct settings *) = {
        [COMMAND_COMPARE] = command_compare, [COMMAND_DETAILS] = command_details,
        [COMMAND_SUMMARY] = command_compare, [COMMAND_TIMELINE] = command_timeline,
        [COMMAND_HISTORY] = command_history, [COMMAND_EXPLAIN] = command_explain,
        [COMMAND_SHADERS] = command_shaders,
    };
    (void)argc;
    json_set_alloc_funcs(allocate_for_json, free);

    struct settings settings;
    settings_init(&settings, argv);
    int status = commands[settings.arguments.command](&settings);
    settings_finish(&settings);
    return status;
}
