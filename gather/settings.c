#include "gather/settings.h"

#include <string.h>

#include "common/diag.h"
#include "common/frame_list.h"
#include "common/results.h"
#include "common/text.h"
#include "common/vocabulary.h"
#include "gather/host/cache.h"
#include "gather/host/kernel_log.h"
#include "gather/host/process.h"

enum { MOST_SHARDS = 1000000 };
/* utc-compare's threshold. A smaller change is never helped or hurt, so would never be decided. */
#define FINEST_DECISION 0.5

const char *source_name(int source)
{
    static const char *const names[] = {[SOURCE_LAYER] = "layer", [SOURCE_MESA] = "mesa", NULL};
    return names[source];
}

/* In the order of their bits. */
static const char *const choice_flags[] = {"loops",   "until-decided", "budget",
                                           "timeout", "no-turns",      "no-inspect"};

unsigned choices_among(const struct strings *flags)
{
    unsigned chosen = 0;
    for (size_t i = 0; i < COUNT_OF(choice_flags); i++)
        chosen |= (unsigned)strings_has(flags, choice_flags[i]) << i;
    return chosen;
}

void choices_list(struct strings *flags, unsigned chosen)
{
    for (size_t i = 0; i < COUNT_OF(choice_flags); i++) {
        if (chosen >> i & 1)
            strings_add(flags, choice_flags[i]);
    }
}

bool shard_parse(struct shard *shard, const char *text)
{
    char *copy = xstrdup(text), *rest = copy;
    uint64_t index, count;
    bool valid = text_to_u64(strsep(&rest, "/"), &index) && rest && text_to_u64(rest, &count) &&
                 index >= 1 && index <= count && count <= MOST_SHARDS;
    if (valid)
        *shard = (struct shard){(uint32_t)index, (uint32_t)count};
    free(copy);
    return valid;
}

static const char *parse_shard(void *field, const char *value)
{
    return shard_parse(field, value) ? NULL : "I/N with I from 1 to N, such as 2/8";
}

#define KIND_AND_COMMA(id, name) name ","
#define EVENT_NAMES UTC_KINDS(KIND_AND_COMMA) UTC_EVENTS_CPU ",all"

static const char *parse_events(void *field, const char *value)
{
    struct strings known = {0}, wanted = {0};
    strings_split(&known, EVENT_NAMES, ',');
    strings_split(&wanted, value, ',');
    bool valid = wanted.len > 0;
    array_each (kind, &wanted)
        valid = valid && strings_has(&known, *kind);
    strings_finish(&known);
    strings_finish(&wanted);
    *(const char **)field = value;
    return valid ? NULL : "a list out of " EVENT_NAMES;
}

static const char *parse_frame_end(void *field, const char *value)
{
    *(const char **)field = value;
    bool valid = strcmp(value, "present") == 0 || strcmp(value, "submit") == 0 ||
                 (text_starts_with(value, "label:") && value[strlen("label:")]);
    return valid ? NULL : "present, submit or label:NAME";
}

static const char *parse_frames(void *field, const char *value)
{
    struct frame_list frames;
    *(const char **)field = value;
    return frame_list_parse(&frames, value) ? NULL : FRAME_LIST_FORM;
}

static const char *parse_sweep(void *field, const char *value)
{
    struct sweeps *sweeps = field;
    size_t length = strspn(value, ALIAS_CHARACTERS);
    array_each (other, sweeps) {
        if (strlen(other->name) == length && strncmp(other->name, value, length) == 0)
            diag_fatal("--sweep %s is given twice; list all its values in one", other->name);
    }
    if (!length || value[length] != '=' || !strchr(value, ','))
        return "a name and two or more values, such as LP_NUM_THREADS=1,2,4";
    struct sweep *sweep = array_push(sweeps, (struct sweep){.name = xstrndup(value, length)});
    char *values = xstrdup(value + length + 1);
    for (char *rest = values, *one; (one = strsep(&rest, ","));) {
        if (strings_has(&sweep->values, one))
            diag_fatal("--sweep %s has the value '%s' twice; give each once", value, one);
        strings_add(&sweep->values, one);
    }
    free(values);
    return NULL;
}

#define AT(member) offsetof(struct settings, member)

static const struct option_row options[] = {
    {OPTION_HEADING, .help = "Aliases"},
    {OPTION_LIST, "alias", "NAME", AT(aliases),
     .help = "Name of the driver or setting to measure: letters, digits and ._- (default: "
             "default). Give several to run them interleaved."},
    {OPTION_LIST, "icd", "[ALIAS:]FILE", AT(icds),
     .help = "Driver manifest to load, for every alias or for one."},
    {OPTION_LIST, "env", "[ALIAS:]NAME=VALUE", AT(variables),
     .help = "Variable to set, for every alias or for one."},
    {OPTION_LIST, "wrapper", "[ALIAS:]COMMAND", AT(wrappers),
     .help = "Command to put in front of the workload, for every alias or for one."},
    {OPTION_LIST, "var", "[ALIAS:]NAME=VALUE", AT(vars),
     .help = "Replace {NAME} in the command or launcher, for every alias or for one."},
    {OPTION_CALLBACK, "sweep", "NAME=V1,V2,...", AT(sweeps), .parse = parse_sweep,
     .repeat = REPEAT_ALLOWED,
     .help = "Make an alias for each value, with NAME as its --env and its --var. The first is "
             "the baseline. Several sweeps make a grid."},
    {OPTION_FLAG, "again", NULL, AT(again),
     .help = "Gather the aliases (default: all) as they last ran, with their --icd, --env, "
             "--wrapper and --var."},

    {OPTION_FLAG, "no-bare", NULL, AT(no_bare),
     .help = "Make no runs that time only whole batches. GPU time then includes what timing each "
             "pass costs."},
    {OPTION_FLAG, "no-keep", NULL, AT(no_keep),
     .help = "Keep no copy of the baseline's build, and do not run an earlier baseline again."},

    {OPTION_HEADING, .help = "Workloads"},
    {OPTION_STRING, "name", "NAME", AT(name),
     .help = "Workload name of the command (default: the program's name). Without a command, the "
             "one workload to repeat."},
    {OPTION_STRING, "traces-dir", "DIR", AT(traces_dir),
     .help = "Folder of captures. All are replayed, or those in --traces-list."},
    {OPTION_STRING, "traces-list", "FILE", AT(traces_list),
     .help = "File that names one capture a line. Lines that start with ; or # are skipped."},
    {OPTION_STRING, "launcher", "COMMAND", AT(launcher),
     .help = "Command that replays a capture (default: by extension, for .gfxr, .rdc and .trace)."},
    {OPTION_CALLBACK, "shard", "I/N", AT(shard), .parse = parse_shard,
     .help = "Take only part I of N of the workloads, counting from 1."},

    {OPTION_HEADING, .help = "Measuring"},
    {OPTION_COUNT, "loops", "N", AT(measuring.loops), .min = 1, .max = MOST_RUNS,
     .repeat = REPEAT_ALLOWED,
     .help = "Runs to keep for each workload and alias (default: until decided, or 10 for one "
             "alias). Beside --until-decided, the most (default: 50)."},
    {OPTION_COUNT, "warmup", "N", AT(measuring.warmup), .max = MOST_RUNS, .repeat = REPEAT_ALLOWED,
     .help = "Runs to throw away first (default: 1)."},
    {OPTION_NUMBER, "timeout", "SECONDS", AT(measuring.timeout), .max = 1e9,
     .help = "End and fail a run that takes longer; 0 is no limit (default: 30 s plus 20 times the "
             "workload's longest run so far)."},
    {OPTION_COUNT, "stop-after", "FRAMES", AT(measuring.stop_after), .max = 1e9,
     .help = "End a run, as a success, once its trace has this many whole frames (default: 0, "
             "never)."},
    {OPTION_CHOICE, "source", NULL, AT(measuring.source), .choice = source_name,
     .help = "What writes the trace: utc's layer (default) or a Mesa driver's own u_trace."},
    {OPTION_CALLBACK, "events", "LIST", AT(measuring.events), .parse = parse_events,
     .help = "Kinds of work for the layer to time, cpu for those on the CPU, or all (default: "
             "render_pass,compute,trace_rays)."},
    {OPTION_CALLBACK, "frame-end", "RULE", AT(measuring.frame_end), .parse = parse_frame_end,
     .help = "What ends a frame for the layer: present (default), submit or label:NAME."},
    {OPTION_FLAG, "turns", NULL, AT(turns),
     .help =
         "Take turns on the GPU frame by frame, even where gather finds that this does not suit."},
    {OPTION_FLAG, "no-turns", NULL, AT(no_turns),
     .help = "Run a loop's aliases one after another. By default they take turns, which shows much "
             "smaller changes."},
    {OPTION_NUMBER, "until-decided", "PCT", AT(measuring.until_decided), .max = 100,
     .help = "Stop a workload once its GPU time is helped, hurt or known to lie within PCT; 0 "
             "never stops early (default: 2, unless --loops is given)."},
    {OPTION_NUMBER, "budget", "SECONDS", AT(measuring.budget), .max = 1e9,
     .help = "While running until decided, begin no loop after this long; 0 is no limit (default: "
             "60 for each workload, or 180 with a gate)."},
    {OPTION_COUNT, "seed", "N", AT(seed), .max = 9e15,
     .help = "Seed for the order of the aliases in each loop (default: 0)."},

    {OPTION_HEADING, .help = "Inspecting"},
    {OPTION_FLAG, "inspect", NULL, AT(inspect),
     .help = "Alone, add the untimed runs for counts, shaders and outputs to the existing results. "
             "Otherwise they are the default, and this fails the gather if they fail."},
    {OPTION_FLAG, "no-inspect", NULL, AT(no_inspect), .help = "Make no inspecting runs."},
    {OPTION_CALLBACK, "inspect-frames", "LIST", AT(inspect_frames), .parse = parse_frames,
     .repeat = REPEAT_ALLOWED,
     .help = "Inspect, with pictures of these frames, such as 10,50,90:92, or none (default: those "
             "that other aliases have, or four spread over the run)."},
    {OPTION_COUNT, "inspect-limit", "MIB", AT(inspect_limit), .min = 1,
     .max = UTC_INSPECT_HIGHEST_LIMIT, .repeat = REPEAT_ALLOWED,
     .help = "Inspect, with at most this much of uncompressed pictures in a run (default: 2048)."},

    {OPTION_HEADING, .help = "Experiments"},
    {OPTION_LIST, "replace", "[ALIAS:]DIR", AT(experiment.replace),
     .help = "Compare the edited shaders in DIR with the unedited. Each NAME of a --sweep is a "
             "macro in them. Get them with utc-compare shaders --sources DIR."},
    {OPTION_LIST, "constant", "[ALIAS:][SHADER.]ID=VALUE", AT(experiment.constants),
     .help = "Override a specialisation constant. {NAME} in VALUE is replaced, as in a command."},
    {OPTION_FLAG, "watch", NULL, AT(experiment.watch),
     .help = "Gather and compare again whenever an edited shader, the driver or the program "
             "changes."},
    {OPTION_FLAG, "why", NULL, AT(experiment.why),
     .help = "Also run with parts of the work taken away, to learn what each render pass is bound "
             "by. Alone, it adds that to the existing results."},
    {OPTION_STRING, "confirm", "ALIAS", AT(experiment.confirms),
     .help = "These runs are to confirm that ALIAS, which earlier ones chose, is the fastest."},

    {OPTION_HEADING, .help = "Gate"},
    {OPTION_LIST, "fail-on", "LIST", AT(gate.fail_on),
     .help = "As in utc-compare. It implies --compare, and the exit status is the gate's."},
    {OPTION_STRING, "max-regression", "PCT", AT(gate.max_regression),
     .help = "Likewise: pass only if GPU time is shown to be worse by no more than this."},
    {OPTION_STRING, "require-sensitivity", "PCT", AT(gate.sensitivity),
     .help = "Likewise: exit 2 if the runs could have missed a change of this size."},

    {OPTION_HEADING, .help = "Results"},
    {OPTION_STRING, "results", "DIR", AT(results),
     .help = "Folder to write to (default: " RESULTS_DEFAULT ")."},
    {OPTION_FLAG, "resume", NULL, AT(resume),
     .help = "Keep the finished runs and do the rest. Alone, it continues the last unfinished "
             "gather."},
    {OPTION_FLAG, "compare", NULL, AT(compare), .help = "Print the comparison at the end."},
    {OPTION_FLAG, "dry-run", NULL, AT(dry_run), .letter = 'n',
     .help = "Print the plan; run and change nothing."},
    {OPTION_FLAG, "quiet", NULL, AT(quiet), .letter = 'q',
     .help = "Print only warnings and failures."},
    {0},
};

const struct program gather_program = {
    .name = "utc-gather",
    .summary = "run Vulkan workloads and collect GPU timing traces",
    .description =
        "Runs each workload under each alias, with the layer " UTC_LAYER_NAME " timing its work on "
        "the GPU. An alias is one side of a comparison: a driver manifest, variables and a wrapper "
        "command. With several aliases, each loop runs every alias once, in a balanced order.\n"
        "Each run leaves a trace, a log and a record of what ran in RESULTS/WORKLOAD, where "
        "utc-compare finds them. A run that fails keeps its log, and the others go on.",
    .usage =
        (const struct option_entry[]){
            {"utc-gather --alias NAME [OPTIONS] -- COMMAND", "Measure one command."},
            {"utc-gather --alias NAME [OPTIONS] --traces-dir DIR", "Replay a folder of captures."},
            {"utc-gather --alias NAME [OPTIONS]",
             "Repeat the workloads gathered before; if there are none, those in ./traces.txt."},
            {"utc-gather gather_all OPTIONS", "The same, as Mesa's u_trace_gather.py is called."},
            {0},
        },
    .commands = (const struct option_entry[]){{"gather_all", "Gather every workload."}, {0}},
    .options = options,
    .examples =
        (const struct option_entry[]){
            {"utc-gather -- vkcube --c 100", "Measure a program"},
            {"utc-gather --again --compare",
             "After each rebuild: run the old build beside the new one, and compare"},
            {"utc-gather --alias old --alias new --icd old:a.json --icd new:b.json --traces-dir "
             "traces --max-regression 3",
             "Gate on two driver builds, over a folder of captures"},
            {"utc-gather --sweep LP_NUM_THREADS=1,2,4 --compare -- vkcube --c 100",
             "Try the values of a variable"},
            {"utc-gather --stop-after 200 -- vkd3d-gears", "A program that never exits"},
            {"utc-gather --resume", "Finish an interrupted gather"},
            {0},
        },
    .statuses =
        (const struct option_entry[]){
            {"0", "Every run succeeded, and any gate passed."},
            {"1", "Some run failed. With a gate: a limit was broken."},
            {"2", "Bad usage or input, or --compare could not compare. With a gate also: it could "
                  "not judge everything, or a run failed."},
            {0},
        },
    .variables =
        (const struct option_entry[]){
            {CACHE_LIMIT_VARIABLE,
             "MiB that the copies of kept builds may take in ~/.cache/utc/builds (default: 4096)."},
            {"UTC_SYSFS", "Folder to read the GPU's sensors from (default: /sys)."},
            {KERNEL_LOG_VARIABLE, "File to watch for GPU faults (default: /dev/kmsg)."},
            {ALIAS_VARIABLE, "Set for each workload, to the name of its alias."},
            {LOOP_VARIABLE,
             "Set for each workload: its loop, from 0, or warmup0, warmup1 and so on."},
            {GRACE_VARIABLE, "Seconds from SIGTERM to SIGKILL when a run is ended (default: 2). A "
                             "launcher gets five "
                             "times as long to start its workload."},
            {0},
        },
};

bool settings_given(const struct settings *settings, const char *flag)
{
    return strings_has(&settings->arguments.given, flag);
}

bool settings_name_workloads(const struct settings *settings)
{
    return settings->arguments.rest || settings->traces_dir || settings->traces_list;
}

bool settings_have_gate(const struct settings *settings)
{
    const struct gate_flags *gate = &settings->gate;
    return gate->fail_on.len || gate->max_regression || gate->sensitivity;
}

bool settings_only_inspect(const struct settings *settings)
{
    return settings->inspect && !settings->again && !settings->aliases.len &&
           !settings->sweep.name && !settings_name_workloads(settings);
}

void settings_check_only_inspecting(const struct settings *settings)
{
    static const char *const allowed[] = {
        "name",   "shard",   "timeout", "stop-after", "results",        "compare",
        "resume", "dry-run", "quiet",   "fail-on",    "max-regression", "require-sensitivity"};
    array_each (flag, &settings->arguments.given) {
        bool fits = text_starts_with(*flag, "inspect");
        for (size_t i = 0; i < COUNT_OF(allowed); i++)
            fits |= strcmp(*flag, allowed[i]) == 0;
        if (!fits)
            diag_fatal(
                "--inspect alone runs each alias as it was timed, so it takes no --%s; leave "
                "that out, or add --again to time them anew",
                *flag);
    }
}

static void check(const struct settings *settings)
{
    const struct arguments *arguments = &settings->arguments;
    bool captures = settings->traces_dir || settings->traces_list;
    if (arguments->operands.len)
        diag_fatal("unexpected '%s'; put -- before a command, or --traces-dir before a folder",
                   arguments->operands.items[0]);
    if (arguments->rest && (!arguments->rest[0] || !*arguments->rest[0]))
        diag_fatal("no command after --; for example: -- vkcube --c 100");
    if (arguments->rest && (captures || settings->launcher))
        diag_fatal("give either a command after --, or captures with --traces-dir, --traces-list "
                   "and --launcher, not both");
    if (settings->name && captures)
        diag_fatal("captures are named after their files; leave out --name");
    if (settings->inspect && settings->no_inspect)
        diag_fatal("--no-inspect contradicts the other --inspect flags; leave one out");
    if (settings->turns && !settings->no_turns && settings->measuring.source == SOURCE_MESA)
        diag_fatal("turns are taken by utc's layer, which --source mesa leaves off; use --source "
                   "layer, or leave out --turns");
    if (!*settings->results)
        diag_fatal("--results is empty; name a folder");
    if (settings->measuring.source == SOURCE_MESA &&
        (settings->measuring.events || settings->measuring.frame_end))
        diag_fatal("--events and --frame-end set up utc's layer, which --source mesa does not use; "
                   "leave them out");
    if (settings->measuring.until_decided > 0 &&
        settings->measuring.until_decided < FINEST_DECISION)
        diag_fatal(
            "--until-decided takes %g or more, since no smaller change is called helped or hurt",
            FINEST_DECISION);
}

/* Sets what the flags imply, and checks them. */
static void settle(struct settings *settings)
{
    settings->inspect |= settings->inspect_frames || settings->inspect_limit;
    settings->compare |= settings_have_gate(settings);
    settings->measuring.chosen = choices_among(&settings->arguments.given);
    check(settings);
}

/* NAME-VALUE, with _ for what an alias's name cannot hold. */
static void declare_sweep(struct settings *settings)
{
    if (settings->aliases.len || settings->again)
        diag_fatal("--sweep makes its own aliases; leave out --%s",
                   settings->again ? "again" : "alias");
    array_each (value, &settings->sweep.values) {
        char *name = xasprintf("%s-%s", settings->sweep.name, **value ? *value : "empty");
        for (char *c = name; *(c += strspn(c, ALIAS_CHARACTERS));)
            *c = '_';
        if (strings_has(&settings->aliases, name))
            strings_addf(&settings->aliases, "%s.%zu", name, settings->aliases.len);
        else
            strings_add(&settings->aliases, name);
        free(name);
    }
}

void settings_init(struct settings *settings, char **argv)
{
    *settings = (struct settings){.results = RESULTS_DEFAULT, .measuring = {.warmup = 1}};
    arguments_parse(&settings->arguments, &gather_program, argv, settings);
    settle(settings);

    if (settings->sweeps.len) {
        settings->sweep = *settings->sweeps.items;
        declare_sweep(settings);
    }
    if (!settings->aliases.len && !settings->again && settings_name_workloads(settings))
        strings_add(&settings->aliases, "default");
}

void settings_amend(struct settings *settings, char **argv)
{
    struct strings aliases = settings->aliases;
    settings->aliases = (struct strings){0};
    struct arguments more;
    arguments_parse(&more, &gather_program, argv, settings);
    array_each (flag, &more.given)
        strings_add_once(&settings->arguments.given, *flag);
    arguments_finish(&more);
    strings_finish(&settings->aliases);
    settings->aliases = aliases;
    settle(settings);
}

void settings_finish(struct settings *settings)
{
    arguments_finish(&settings->arguments);
    strings_finish(&settings->aliases);
    strings_finish(&settings->icds);
    strings_finish(&settings->variables);
    strings_finish(&settings->wrappers);
    strings_finish(&settings->vars);
    strings_finish(&settings->gate.fail_on);
    strings_finish(&settings->experiment.replace);
    strings_finish(&settings->experiment.constants);
    array_each (sweep, &settings->sweeps) {
        strings_finish(&sweep->values);
        free(sweep->name);
    }
    array_finish(&settings->sweeps);
}
