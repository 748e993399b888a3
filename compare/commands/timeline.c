#include <assert.h>
#include <inttypes.h>
#include <string.h>

#include "common/diag.h"
#include "common/outfile.h"
#include "compare/analysis/catalog.h"
#include "compare/commands/commands.h"
#include "compare/commands/input.h"
#include "compare/report/views/timeline.h"

/* One trace to show. Both point into the array of sides. */
struct source {
    const struct input *side;
    const struct input_file *file;
};

typedef ARRAY(struct input) side_list;
typedef ARRAY(struct source) source_list;

/* A, then each B; or the one alias to show. */
static struct strings choose_aliases(const struct settings *settings, bool sides_given)
{
    struct strings aliases = {0}, b = {0}, notes = {0};
    struct catalog catalog;
    catalog_init(&catalog, &settings->analysis.results);
    if (settings->alias || (!sides_given && catalog.aliases.len == 1)) {
        strings_add(&aliases, catalog_choose_alias(&catalog, settings->alias, "--alias"));
    } else {
        array_each (alias, &settings->analysis.aliases_b)
            strings_add_once(&b, *alias);
        strings_add(&aliases,
                    catalog_choose_sides(&catalog, settings->analysis.alias_a, &b, &notes));
    }
    array_each (alias, &b)
        strings_add(&aliases, *alias);
    array_each (note, &notes)
        diag_note("%s", *note);
    strings_finish(&notes);
    strings_finish(&b);
    catalog_finish(&catalog);
    return aliases;
}

/* A side for each file that is named, or else for each alias. */
static side_list list_sides(const struct settings *settings)
{
    const struct strings *operands = &settings->arguments.operands;
    bool sides_given = settings->analysis.alias_a || settings->analysis.aliases_b.len;
    if (sides_given && (settings->alias || operands->len))
        diag_fatal("give only one of these: trace files, --alias, or --alias-a and --alias-b");

    side_list sides = {0};
    array_each (path, operands) {
        struct settings one_file = *settings;
        one_file.arguments.operands = (struct strings){.items = path, .len = 1};
        input_init(array_push(&sides, (struct input){0}), &one_file, NULL, INPUT_ONE_RUN);
    }
    struct strings aliases = {0};
    if (!operands->len)
        aliases = choose_aliases(settings, sides_given);
    array_each (alias, &aliases)
        input_init(array_push(&sides, (struct input){0}), settings, *alias, INPUT_EVERY_RUN);
    strings_finish(&aliases);
    return sides;
}

static int compare_sources(const void *first, const void *second)
{
    const struct source *a = first, *b = second;
    int order = a->side->alias ? strcmp(a->file->workload, b->file->workload) : 0;
    return order ? order : ORDER(a->side, b->side);
}

/* One run of each workload, with its sides next to each other. */
static source_list list_sources(const side_list *sides)
{
    source_list sources = {0};
    array_each (side, sides) {
        array_each (file, &side->files) {
            if (file == side->files.items || strcmp(file[-1].workload, file->workload) != 0)
                array_add(&sources, (struct source){side, file});
        }
    }
    array_sort(&sources, compare_sources);
    return sources;
}

static char *name_source(const side_list *sides, const struct source *source)
{
    const char *letter = sides->len == 1 ? "" : source->side == sides->items ? "A: " : "B: ";
    if (!source->side->alias)
        return xasprintf("%s%s", letter, source->file->workload);
    return xasprintf("%s%s, %s, loop %" PRIu32, letter, source->side->alias, source->file->workload,
                     source->file->loop);
}

static void read_process(struct timeline_process *process, struct input *input,
                         const struct input_file *file)
{
    const struct trace *trace = &process->trace;
    if (!input_read(input, file, &process->trace))
        return;
    array_each (span, &trace->spans) {
        struct params *params = input->filter ? trace_span_params(trace, span) : NULL;
        if (input_keeps(input, file, trace, span, params))
            array_add(&process->shown, (uint32_t)(span - trace->spans.items));
        free(params);
    }
}

int command_timeline(const struct settings *settings)
{
    side_list sides = list_sides(settings);
    source_list sources = list_sources(&sides);

    /* The first side reads for them all, so that a key or an event on any side counts as met. */
    struct input *reader = sides.items;
    assert(reader);
    input_select_every_kind(reader);
    reader->selection.exact_params = true;
    ARRAY(struct timeline_process) processes = {0};
    array_each (source, &sources) {
        struct timeline_process process = {.name = name_source(&sides, source)};
        read_process(array_push(&processes, process), reader, source->file);
    }
    input_check(reader);

    struct outfile file;
    timeline_write(outfile_open_or_exit(&file, settings->report.output), processes.items,
                   processes.len, &reader->warnings);
    outfile_publish_or_exit(&file);

    array_each (process, &processes) {
        free(process->name);
        trace_finish(&process->trace);
        array_finish(&process->shown);
    }
    array_finish(&processes);
    array_finish(&sources);
    array_each (side, &sides)
        input_finish(side);
    array_finish(&sides);
    return EXIT_SUCCESS;
}
