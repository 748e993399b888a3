/* Prints the layer's man page. The layer has no command line on which to ask for it. */
#include "common/manual.h"
#include "common/outfile.h"
#include "common/vocabulary.h"

#define KIND_AND_COMMA(id, name) name ", "
#define KINDS UTC_KINDS(KIND_AND_COMMA)

static const struct program layer = {
    .name = UTC_LAYER_NAME,
    .summary = "Vulkan layer that times GPU work and writes u_trace CSV",
    .description =
        "Puts timestamp queries around render passes, dispatches and other work, and writes the "
        "times in the CSV form of Mesa's u_trace, on any Vulkan driver. The layer is not loaded "
        "unless it is asked for.\n"
        "utc-gather turns it on and names its output by itself. utc-compare reads the traces.",
    .usage =
        (const struct option_entry[]){
            {"VK_INSTANCE_LAYERS=" UTC_LAYER_NAME " PROGRAM",
             "Trace a program. Before loader 1.3.247, the variable must hold this name alone. "
             "Loader 1.4 then puts the layer below all other implicit layers."},
            {"VK_LOADER_LAYERS_ENABLE=" UTC_LAYER_NAME " PROGRAM",
             "The same, beside other layers. Needs loader 1.3.234 or later."},
            {0},
        },
    .variables =
        (const struct option_entry[]){
            {UTC_ENV_TRACEFILE, "Output path; %p is the process id (default: utc_PROGRAM_PID.csv, "
                                "announced on stderr)."},
            {UTC_ENV_EVENTS,
             "Comma list of " KINDS UTC_EVENTS_CPU
             " (the three before it) or all (default: render_pass,compute,trace_rays). Batches are "
             "always timed, and " UTC_EVENTS_BATCH " times nothing else."},
            {UTC_ENV_FRAME_END, "What ends a frame: present (default), submit or label:NAME."},
            {UTC_ENV_FRAMES, "Record only the frames FIRST:LAST (default: all)."},
            {UTC_ENV_SERIALIZE, "1 puts a full barrier before each timed span, outside passes."},
            {UTC_ENV_GROUPS,
             "1 stamps only at the program's barriers, so that passes can overlap."},
            {UTC_ENV_NO_VSYNC,
             "1 presents without waiting for the display, where the surface allows it."},
            {UTC_ENV_LOADED,
             "Where to list the files that the process has loaded. utc-gather sets it."},
            {UTC_ENV_NO_REPLACE, "1 leaves an existing trace alone, and writes a sibling."},
            {UTC_ENV_TURNS, "The socket on which utc-gather --turns hands out turns."},
            {UTC_ENV_INSPECT, "A folder. The run then inspects in place of timing, and writes "
                              "shaders and raw pictures there. utc-gather --inspect sets it."},
            {UTC_ENV_INSPECT_FRAMES, "Frames to take pictures of, such as 10,50,90:92."},
            {UTC_ENV_INSPECT_LIMIT, "MiB of pictures that an inspecting run may take."},
            {UTC_ENV_DISABLE, "If set, the layer does nothing."},
            {0},
        },
    .examples =
        (const struct option_entry[]){
            {"VK_INSTANCE_LAYERS=" UTC_LAYER_NAME " " UTC_ENV_TRACEFILE "=cube.csv vkcube --c 100",
             "Time a hundred frames"},
            {"utc-compare summary cube.csv", "See where their time goes"},
            {0},
        },
};

int main(void)
{
    struct outfile file;
    manual_print_roff(&layer, outfile_open_or_exit(&file, NULL));
    outfile_publish_or_exit(&file);
    return EXIT_SUCCESS;
}
