#include "compare/commands/settings.h"

#include <math.h>
#include <stddef.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/results.h"
#include "common/text.h"
#include "compare/analysis/catalog.h"
#include "compare/analysis/gate.h"
#include "compare/report/formats/output.h"
#include "compare/report/views/setup.h"
#include "compare/trace/names.h"

#define DEFAULT_MARGIN 2.0
/* Between separate gathers, one pass can move against the others by nearly this much. */
#define HISTORY_THRESHOLD 2.0

/* Mesa's script takes any text but "" for true, even "false". */
static const char *parse_loops_merged(void *field, const char *value)
{
    static const char *const spellings[] = {"false", "true", "no", "yes", "off", "on", "0",
                                            "1",     "f",    "t",  "n",   "y",   ""};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (strcasecmp(value, spellings[i]) == 0) {
            *(enum loops_merged *)field = i % 2 ? LOOPS_MERGED : LOOPS_SEPARATE;
            return NULL;
        }
    }
    return "true or false";
}

static bool parse_frame(const char *text, uint32_t *frame)
{
    uint64_t value = *frame;
    if (*text && (!text_to_u64(text, &value) || value > UINT32_MAX))
        return false;
    *frame = (uint32_t)value;
    return true;
}

static const char *parse_frames(void *field, const char *value)
{
    struct frame_window *window = field;
    *window = (struct frame_window){.set = true, .last = UINT32_MAX};
    const char *colon = strchr(value, ':');
    const char *first = words("%.*s", (int)strcspn(value, ":"), value);
    bool valid = *value && parse_frame(first, &window->first) &&
                 parse_frame(colon ? colon + 1 : value, &window->last);
    return valid && window->first <= window->last ? NULL : "FIRST:LAST, such as 10:50 or 10:";
}

static const char *parse_kinds(void *field, const char *value)
{
    struct strings names = table_split_names(value, "--event");
    array_each (name, &names) {
        const char *kind;
        name_split(*name, &kind);
        strings_add_once(field, kind);
    }
    strings_finish(&names);
    return NULL;
}

static const char *parse_fail_on(void *field, const char *value)
{
    static const char *const names[] = {[LIMIT_HURT] = "hurt",
                                        [LIMIT_FRAME_TIME] = "frame-time",
                                        [LIMIT_PICTURE] = "picture",
                                        [LIMIT_PICTURE | LIMIT_PICTURE_EXACT] = "picture-exact"};
    struct strings given = table_split_names(value, "--fail-on");
    size_t unknown = given.len;
    array_each (name, &given) {
        for (unsigned limits = 0; limits < COUNT_OF(names); limits++) {
            if (names[limits] && strcmp(*name, names[limits]) == 0) {
                *(unsigned *)field |= limits;
                unknown--;
            }
        }
    }
    strings_finish(&given);
    return unknown ? "a comma list of hurt, frame-time, picture and picture-exact" : NULL;
}

static const char *rows_name(int rows)
{
    static const char *const names[] = {
        [ROWS_AUTO] = "auto", [ROWS_PASSES] = "passes", [ROWS_EVENTS] = "events", NULL};
    return names[rows];
}

static const char *color_name(int mode)
{
    static const char *const names[] = {
        [COLOR_AUTO] = "auto", [COLOR_ALWAYS] = "always", [COLOR_NEVER] = "never", NULL};
    return names[mode];
}

enum {
    COMPARE = 1 << COMMAND_COMPARE,
    DETAILS = 1 << COMMAND_DETAILS,
    SUMMARY = 1 << COMMAND_SUMMARY,
    TIMELINE = 1 << COMMAND_TIMELINE,
    HISTORY = 1 << COMMAND_HISTORY,
    EXPLAIN = 1 << COMMAND_EXPLAIN,
    SHADERS = 1 << COMMAND_SHADERS,
    JUDGES = COMPARE | EXPLAIN | SHADERS, /* those that compare A with B */
    SUMS = COMPARE | DETAILS | SUMMARY,
    EXPORTS = SUMS | HISTORY,
    TABLES = EXPORTS | SHADERS,
    DOCUMENTS = TABLES | EXPLAIN,
    ONE_TRACE = DETAILS | SUMMARY | TIMELINE,
};

#define HEADING(title)                                                                             \
    {                                                                                              \
        .type = OPTION_HEADING, .help = (title)                                                    \
    }
#define ROW(kind, flag, what, field, ...)                                                          \
    {                                                                                              \
        .type = OPTION_##kind, .name = (flag), .value = (what),                                    \
        .offset = offsetof(struct settings, field), .help = __VA_ARGS__                            \
    }

/* clang-format off */
static const struct option_row options[] = {
    HEADING("What to read"),
    ROW(LIST, "results", "DIR", analysis.results,
        "A results folder (./" RESULTS_DEFAULT "). Give it again to add another.",
        .commands = JUDGES | ONE_TRACE),
    ROW(STRING, "alias-a", "ALIAS", analysis.alias_a,
        "The baseline (the alias named default, else the one declared first).",
        .commands = JUDGES | TIMELINE, .repeat = REPEAT_REFUSED),
    ROW(LIST, "alias-b", "ALIAS", analysis.aliases_b,
        "The candidate (every other alias). Give it again to rank several.",
        .commands = JUDGES | TIMELINE),
    ROW(STRING, "alias", "ALIAS", analysis.alias, "The alias to profile, or to read from each folder that is named. earlier/ALIAS.N "
        "names runs that were moved aside.", .repeat = REPEAT_REFUSED),
    ROW(STRING, "trace-name", "WORKLOAD", analysis.workload, "Read only this workload.",
        .repeat = REPEAT_REFUSED),
    ROW(COUNT, "loop", "N", loop, "The run to read from the results folder (0).",
        .commands = ONE_TRACE, .max = UINT32_MAX, .repeat = REPEAT_REFUSED),

    HEADING("Which events"),
    ROW(CALLBACK, "event", "KINDS", kinds,
        "Kinds of event under any driver's naming, such as render_pass,compute, or all "
        "(passes of every kind; events are render passes, else compute; summary and timeline "
        "take all).", .parse = parse_kinds, .repeat = REPEAT_ALLOWED),
    ROW(STRING, "event-start", "NAME", analysis.selection.start_event,
        "The exact name of the rows that start a span."),
    ROW(STRING, "event-end", "NAME", analysis.selection.end_event,
        "The exact name of the rows that end it (follows from the start)."),
    ROW(STRING, "filter", "EXPRESSION", analysis.filter,
        "Keep events for which this holds, such as \"drawCount > 10\"."),
    ROW(CALLBACK, "frames", "FIRST:LAST", analysis.selection.frames,
        "Use only these frames, and leave none of them out as warm-up.", .parse = parse_frames),

    HEADING("Matching and verdicts"),
    ROW(CALLBACK, "loops-merged", "true|false", analysis.match.loops_merged,
        "true: the frames of a run are samples of the same events. false: frame i is compared "
        "with frame i of the other runs. Inferred if not given.",
        .commands = JUDGES | HISTORY, .parse = parse_loops_merged),
    ROW(CHOICE, "match", NULL, analysis.match.method,
        "What identifies an event (auto: the index where the sides agree, else label and shape).",
        .commands = JUDGES, .choice = match_method_name),
    ROW(FLAG, "paired", NULL, analysis.paired,
        "Loop i of A and of B ran next to each other, though no record says so.",
        .commands = JUDGES),
    ROW(NUMBER, "threshold", "PCT", analysis.criteria.threshold,
        "A smaller change is never helped or hurt (0.5, or 2 in a history).", .commands = JUDGES | HISTORY),
    ROW(NUMBER, "margin", "PCT", analysis.criteria.margin,
        "An event is the same when its interval lies within this (the gather's --until-decided, else 2; at least the threshold).",
        .commands = JUDGES),
    ROW(NUMBER, "alpha", "P", analysis.criteria.alpha,
        "The chance of any false verdict in the whole report (0.05).",
        .commands = JUDGES | HISTORY, .min = 1e-9, .max = 0.5),
    ROW(FLAG, "mesa", NULL, report.mesa,
        "The rule, numbering and text of Mesa's u_trace_compare.py.",
        .commands = COMPARE | DETAILS),

    HEADING("Output"),
    ROW(CHOICE, "format", NULL, report.format,
        "The format (text, or what the output file's extension says).",
        .commands = DOCUMENTS, .choice = report_format_name),
    ROW(FLAG, "gp", NULL, report.gnuplot, "Short for --format gnuplot.", .commands = TABLES),
    ROW(STRING, "output", "FILE", report.output, "Write to this file.", .letter = 'o'),
    ROW(STRING, "csv", "FILE", report.mesa_csv, "Write Mesa's tab-separated table to this file.",
        .commands = COMPARE),
    ROW(STRING, "export-dir", "DIR", report.export_dir,
        "Also write each table there in full, as CSV.", .commands = EXPORTS),
    ROW(CHOICE, "rows", NULL, report.rows,
        "What a table lists (auto: passes in a report for people, events for programs).",
        .commands = COMPARE, .choice = rows_name),
    ROW(STRING, "columns", "LIST", report.columns, "The columns and params to show, in order.",
        .also = "features", .commands = TABLES),
    ROW(STRING, "sort", "COLUMN", report.sort, "Sort by a column or param; -COLUMN reverses.",
        .commands = TABLES),
    ROW(STRING, "group-by", "LIST", report.group_by,
        "Add up events that share a param, or label, shader or shape.", .commands = SUMS),
    ROW(COUNT, "top", "N", report.top, "Show only the first N rows.", .commands = TABLES, .min = 1),
    ROW(FLAG, "all", NULL, report.all, "Show every row.", .commands = DOCUMENTS),
    ROW(FLAG, "verbose", NULL, report.verbose,
        "Add the details: what was inferred and left out, every metric, and how to repeat it.",
        .commands = COMPARE | SUMMARY),
    ROW(FLAG, "total", NULL, report.total, "End the table with its total.", .commands = SUMS),
    ROW(FLAG, "no-header", NULL, report.no_header, "Leave out the row of column names.",
        .commands = TABLES),
    ROW(CHOICE, "color", NULL, report.color,
        "When to use colour (auto: on a terminal, unless NO_COLOR is set).",
        .commands = DOCUMENTS, .choice = color_name),

    ROW(STRING, "sources", "DIR", sources,
        "Write each shader there as text, to edit and then measure with utc-gather --replace. No "
        "file is overwritten.", .commands = SHADERS),

    HEADING("Gate"),
    ROW(CALLBACK, "fail-on", "hurt|frame-time|picture|picture-exact", analysis.gate.fail_on,
        "Exit 1 if a pass or a workload's GPU time is hurt, if frame time is, or if a picture is "
        "different; picture-exact also fails on one that is close. Takes a comma list.",
        .commands = COMPARE | HISTORY, .parse = parse_fail_on, .repeat = REPEAT_ALLOWED),
    ROW(NUMBER, "max-regression", "PCT", analysis.gate.max_regression,
        "Exit 1 if a pass or a workload's GPU time is hurt by more than this.", .commands = COMPARE),
    ROW(NUMBER, "require-sensitivity", "PCT", analysis.gate.sensitivity,
        "Exit 2 if these runs could have missed a change of this size in a workload's GPU time.",
        .commands = COMPARE),
    {0},
};

static const struct program program = {
    .name = "utc-compare",
    .summary = "tell which GPU events a change helped and which it hurt",
    .usage = (const struct option_entry[]){
        {"utc-compare [compare] [OPTIONS]", "A against B, or with one alias its profile."},
        {"utc-compare OLD NEW", "Two results folders, or two trace files."},
        {"utc-compare explain [OLD NEW] [PASS]", "All that is known of one pass: by its key, name, part of its name or index, or else the one that lost most time."},
        {"utc-compare shaders", "The compiler's statistics over all shaders, with the time of their passes."},
        {"utc-compare history FOLDER...", "Each workload and pass over many results folders."},
        {"utc-compare details FILE", "Every span of one trace."},
        {"utc-compare summary [FILE]", "The profile: where the time of one trace, or of one --alias, goes."},
        {"utc-compare timeline FILE", "Chrome trace JSON for Perfetto. FILE may be - for stdin, "
                                      "or left out for --results and --alias."},
        {0}},
    .commands = (const struct option_entry[]){
        [COMMAND_COMPARE] = {"compare", "A against B"},
        [COMMAND_DETAILS] = {"details", "every span of one trace"},
        [COMMAND_SUMMARY] = {"summary", "where the time of one trace or alias goes"},
        [COMMAND_TIMELINE] = {"timeline", "Chrome trace JSON for Perfetto"},
        [COMMAND_HISTORY] = {"history", "each workload and pass over many results folders"},
        [COMMAND_EXPLAIN] = {"explain", "all that is known of one pass"},
        [COMMAND_SHADERS] = {"shaders", "statistics over all shaders"},
        {0}},
    .options = options,
    .examples = (const struct option_entry[]){
        {"utc-compare", "Compare the aliases in ./results"},
        {"utc-compare --filter \"drawCount > 10\" --format markdown",
         "Busy passes only, ready for a merge request"},
        {"utc-compare --alias-a main --alias-b branch --max-regression 3 -o report.html",
         "Fail CI on a regression, and keep a page to explore"},
        {"utc-compare explain bloom", "After utc-gather --inspect, see what differs in a pass"},
        {"utc-compare history nights/* -o history.html", "Find the night on which it got slower"},
        {"utc-compare summary trace.csv --group-by label", "See where one trace's time goes"},
        {0}},
    .statuses = (const struct option_entry[]){
        {"0", "Done."},
        {"1", "A --fail-on or --max-regression limit was broken."},
        {"2", "Bad usage or input, or a gate that could not judge everything."},
        {0}},
};
/* clang-format on */

static void complete_selection(struct settings *settings)
{
    struct trace_selection *selection = &settings->analysis.selection;
    const char *kind;
    if (selection->start_event && settings->kinds.len)
        diag_fatal("--event and --event-start both choose the event; give one of them");
    if (selection->end_event && !selection->start_event) {
        if (name_split(selection->end_event, &kind) != EDGE_END)
            diag_fatal("--event-end %s needs --event-start", selection->end_event);
        strings_add_once(&settings->kinds, kind);
        selection->end_event = NULL;
    }
    int command = 1 << settings->arguments.command;
    if (command & (SUMMARY | TIMELINE) && !settings->kinds.len && !selection->start_event)
        strings_add(&settings->kinds, "all");
    selection->kinds = settings->kinds.len ? &settings->kinds : NULL;
    selection->every_pass = command & (JUDGES | HISTORY);
    selection->with_parents = command & JUDGES && (selection->kinds || selection->start_event);
    /* Otherwise spans that differ only in a handle share their params. */
    selection->exact_params =
        command & (DETAILS | TIMELINE) ||
        (command & SUMMARY && (settings->analysis.filter || settings->report.group_by));
    settings->analysis.match.keep_warmup = selection->frames.set || command & DETAILS;
}

static void refuse_misspelt_command(const char *word)
{
    struct strings commands = {0};
    for (const struct option_entry *command = program.commands; command->name; command++)
        strings_add(&commands, command->name);
    const char *nearest = text_nearest(word, &commands);
    if (nearest)
        diag_fatal("unknown command '%s'; did you mean '%s'?", word, nearest);
    strings_finish(&commands);
}

static bool is_folder(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

/* One folder holds every side. Otherwise each folder or file is a side. */
static void take_operands(struct settings *settings)
{
    struct analysis_options *analysis = &settings->analysis;
    struct strings *operands = &settings->arguments.operands;
    int command = 1 << settings->arguments.command;
    if (operands->len == 1 && is_folder(*operands->items))
        array_add(&analysis->results, operands->items[--operands->len]);
    const char *first = operands->len ? *operands->items : NULL;
    bool named = analysis->alias_a || analysis->aliases_b.len;
    if (first && command & COMPARE && access(first, F_OK) != 0 && !strchr(first, '.'))
        refuse_misspelt_command(first);
    if (operands->len > 1 && command & (DETAILS | SUMMARY))
        diag_fatal("unexpected '%s'; name one trace at a time", operands->items[1]);
    if (first &&
        (analysis->results.len || (command & ONE_TRACE && (analysis->alias || analysis->workload ||
                                                           analysis->has_loop || named))))
        diag_fatal("%s and the flags both say what to read; give one of them", first);
    if (first && analysis->paired)
        diag_fatal("runs of different folders or files are never paired; leave out --paired");
    if (!first && analysis->alias && named)
        diag_fatal("--alias chooses one side, and --alias-a and --alias-b two; give one of them");
    analysis->operands = first ? operands : NULL;
    analysis->one_side =
        operands->len == 1 || (!first && (analysis->alias || command & (DETAILS | SUMMARY)));
    analysis->allows_one_side = !settings->report.mesa && !settings->report.mesa_csv;
    settings->report.of_file = operands->len == 1;
    if (analysis->one_side && command & COMPARE &&
        (!analysis->allows_one_side || gate_is_set(&analysis->gate)))
        diag_fatal(
            "a gate, --mesa and --csv need two sides; name two traces, or --alias-a and --alias-b");
}

/* The last operand is the pass, unless it says where the runs are. A lone word that could be either
 * is a folder if that holds results. */
static void take_pass(struct settings *settings)
{
    struct strings *operands = &settings->arguments.operands;
    if (!operands->len)
        return;
    char **last = array_last(operands);
    struct catalog catalog = {0};
    if (is_folder(*last) && !settings->analysis.results.len)
        catalog_list(&catalog, &(struct strings){last, 1, 1});
    if (!catalog.workloads.len && (operands->len == 1 || access(*last, F_OK) != 0))
        settings->pass = operands->items[--operands->len];
    catalog_finish(&catalog);
}

static void take_history(struct settings *settings)
{
    if (!settings->arguments.operands.len)
        diag_fatal("history needs results folders, the oldest first: utc-compare history nights/*");
    settings->analysis.operands = &settings->arguments.operands;
    if (!strings_has(&settings->arguments.given, "threshold"))
        settings->analysis.criteria.threshold = HISTORY_THRESHOLD;
}

static void check_format(const struct settings *settings)
{
    const struct format *format = output_format(&settings->report);
    int command = 1 << settings->arguments.command;
    bool is_profile = command & DETAILS && settings->report.group_by;
    if (command & EXPLAIN && !format->line && format->id != FORMAT_JSON)
        diag_fatal("explain writes text, markdown or json, and not %s; the page of utc-compare -o "
                   "report.html explains every pass",
                   format->name);
    if (command & (DETAILS | SHADERS) && !is_profile && format->id == FORMAT_HTML)
        diag_fatal("only a comparison, a profile or a history can be written as html; choose "
                   "another --format");
}

static const char *heading_of(const struct option_row *row)
{
    while (row->type != OPTION_HEADING)
        row--;
    return row->help;
}

/* A report offers further commands, which must read the same runs in the same way. */
static void keep_words(struct report_options *report, const struct arguments *arguments)
{
    report->place = arguments->operands.len ? describe_command(&arguments->operands) : NULL;
    array_each (flag, &arguments->flags) {
        const struct option_row *row = flag->option;
        const char *text = WORDS_OF(" ", words("--%s", row->name),
                                    row->type == OPTION_FLAG ? NULL : words_quoted(flag->value));
        if (text_starts_with(row->name, "alias") || strcmp(row->name, "results") == 0)
            report->place = WORDS_OF(" ", report->place, text);
        else if (strcmp(heading_of(row), "Gate") == 0)
            report->gate = WORDS_OF(" ", report->gate, text);
        else if (strcmp(heading_of(row), "Output") != 0 && option_is_for(row, COMMAND_EXPLAIN))
            report->choice = WORDS_OF(" ", report->choice, text);
    }
}

void settings_init(struct settings *settings, char **argv)
{
    *settings = (struct settings){
        .analysis.criteria = {.alpha = 0.05, .threshold = 0.5, .margin = NAN},
        .analysis.gate = {.max_regression = NAN, .sensitivity = NAN},
    };
    struct arguments *arguments = &settings->arguments;
    arguments_parse(arguments, &program, argv, settings);
    for (char **word = arguments->rest; word && *word; word++)
        strings_add(&arguments->operands, *word);
    keep_words(&settings->report, arguments);

    if (arguments->command == COMMAND_EXPLAIN)
        take_pass(settings);
    settings->analysis.has_loop = strings_has(&arguments->given, "loop");
    settings->analysis.loop = (uint32_t)settings->loop;
    if (arguments->command == COMMAND_HISTORY)
        take_history(settings);
    else
        take_operands(settings);
    settings->analysis.has_loop |=
        arguments->command == COMMAND_DETAILS && settings->report.group_by;
    if (settings->analysis.filter && !*settings->analysis.filter)
        settings->analysis.filter = NULL;
    settings->analysis.criteria.margin_is_given = !isnan(settings->analysis.criteria.margin);
    if (!settings->analysis.criteria.margin_is_given)
        settings->analysis.criteria.margin =
            fmax(DEFAULT_MARGIN, settings->analysis.criteria.threshold);
    if (!strings_has(&arguments->given, "format"))
        settings->report.format = report_format_of_path(settings->report.output);
    settings->analysis.skips_pictures =
        arguments->command == COMMAND_SHADERS && !settings->analysis.filter;
    check_format(settings);
    complete_selection(settings);
}

void settings_finish(struct settings *settings)
{
    arguments_finish(&settings->arguments);
    strings_finish(&settings->analysis.results);
    strings_finish(&settings->analysis.aliases_b);
    strings_finish(&settings->kinds);
    free(settings->pass);
}
