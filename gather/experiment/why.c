#include "gather/experiment/why.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/experiment_vocabulary.h"
#include "common/outfile.h"
#include "common/text.h"
#include "gather/base/path.h"
#include "gather/base/words.h"
#include "gather/experiment/launch.h"
#include "gather/experiment/steps.h"
#include "gather/host/environment.h"

enum { USUAL_LOOPS = 5 };
/* A pass whose counts are this close did the same work. A program that moves by the clock never
 * repeats its counts exactly. */
#define SAME_WORK 0.05
#define COUNTING " --inspect-frames none"
#define SURVEYING "--loops 1 --events render_pass,compute,trace_rays,accel_build,transfer,draw"

static const char *const step_names[WHY_STEPS] = {WHY_STEP_NAMES};

/* One alias of one workload. */
struct inquiry {
    const struct request *request;
    const struct record *record;
    char *folder;          /* the workload's, in the user's results */
    ARRAY(uint32_t) loops; /* of its ordinary runs, beside which the steps are stored */
    char *trials, *trial_folder;
    struct survey survey;
    struct why_steps steps;
};

static bool is_alone(const struct request *request)
{
    const struct settings *settings = request->settings;
    return !request->contenders.len && !settings->aliases.len && !settings->again &&
           !settings->resume && !settings_name_workloads(settings);
}

/* A flag that changed how the workload runs would make the steps unlike the runs that they explain.
 */
static void check_flags_alone(const struct request *request)
{
    static const char *const allowed[] = {"why",     "name",  "results", "loops", "no-turns",
                                          "compare", "quiet", "dry-run", NULL};
    struct strings others = {0};
    request_add_flags(request, allowed, &others);
    if (others.len)
        diag_fatal("--why alone runs each alias as it was timed, so it takes no %.*s; leave that "
                   "out, or name the workload to gather it anew",
                   (int)strcspn(*others.items, "="), *others.items);
}

int why_gather_first(const struct request *request)
{
    const struct settings *settings = request->settings;
    if (settings->measuring.source == SOURCE_MESA)
        diag_fatal("only utc's layer can take work away; leave out --source mesa");
    if (is_alone(request))
        check_flags_alone(request);
    if (is_alone(request) && settings->dry_run)
        diag_note("--why would run each alias in %s with parts of its work taken away",
                  settings->results);
    if (is_alone(request))
        return EXIT_SUCCESS;
    struct strings words = {0};
    request_add_flags(
        request,
        (const char *const[]){"why", "watch", settings->aliases.len > 1 ? NULL : "compare", NULL},
        &words);
    request_add_command(request, &words);
    return launch_gather(&words, -1);
}

static void list_loops(struct inquiry *inquiry)
{
    const struct settings *settings = inquiry->request->settings;
    const struct record *record = inquiry->record;
    uint64_t most = settings_given(settings, "loops") ? settings->measuring.loops : USUAL_LOOPS;
    for (uint32_t loop = 0; loop < record->loops && inquiry->loops.len < most; loop++) {
        char *trace =
            results_path(settings->results, record->workload, record->alias, loop, RESULTS_TRACE);
        if (access(trace, F_OK) == 0)
            array_add(&inquiry->loops, loop);
        free(trace);
    }
}

static bool run_survey(struct inquiry *inquiry)
{
    const char *edits = environment_get(&inquiry->record->environment, UTC_ENV_EXPERIMENT);
    struct contender all = {xstrdup(step_names[STEP_ALL]), .alterations = xstrdup_or_null(edits)};
    contender_list contenders = {0};
    array_add(&contenders, &all);
    trial_remove(inquiry->trials);
    bool ran = launch_trial_of(inquiry->request, inquiry->record, &contenders, inquiry->trials,
                               SURVEYING COUNTING);
    if (ran) {
        survey_init(&inquiry->survey, inquiry->trial_folder, all.name);
        why_steps_init(&inquiry->steps, &inquiry->survey, inquiry->trial_folder);
    }
    array_finish(&contenders);
    free(all.alterations);
    free(all.name);
    return ran;
}

/* Whether some pass can learn from the step. All work is the measure of the others. */
static bool is_needed(const struct inquiry *inquiry, enum why_step step)
{
    bool needed = false;
    for (size_t i = 0; !inquiry->steps.refused && i < inquiry->survey.passes.len; i++) {
        const struct pass_steps *pass = &inquiry->steps.passes[i];
        for (enum why_step other = 0; other < STEP_ALL; other++)
            needed |= (step == other || step == STEP_ALL) && !pass->missing[other] &&
                      (other != STEP_CACHED || pass->reads_textures);
    }
    return needed;
}

static bool run_steps(struct inquiry *inquiry)
{
    struct contender steps[WHY_STEPS] = {0};
    contender_list contenders = {0};
    for (size_t step = WHY_STEPS; step-- > 0;) {
        if (!is_needed(inquiry, (enum why_step)step))
            continue;
        steps[step].name = xstrdup(step_names[step]);
        steps[step].alterations = alterations_write(&inquiry->steps.alterations[step],
                                                    inquiry->request, step_names[step]);
        array_add(&contenders, &steps[step]);
    }
    char *measuring = xasprintf("--loops %zu" COUNTING, inquiry->loops.len);
    trial_remove(inquiry->trials);
    bool ran = !contenders.len || launch_trial_of(inquiry->request, inquiry->record, &contenders,
                                                  inquiry->trials, measuring);
    for (size_t step = 0; step < WHY_STEPS; step++) {
        if (ran && steps[step].alterations)
            trial_remove(steps[step].alterations);
        free(steps[step].alterations);
        free(steps[step].name);
    }
    free(measuring);
    array_finish(&contenders);
    return ran;
}

/* Returns why the counts show that a pass did other work than the step meant it to, or NULL. */
static const char *check_counts(const struct surveyed_pass *all, const struct surveyed_pass *own,
                                enum why_step step)
{
    if (!all || !own)
        return "it did not run in an experiment";
    if (isnan(all->counts[COUNTER_FRAGMENTS]))
        return "its work cannot be counted, so no experiment can be checked";
    for (enum work_counter i = 0; i < COUNTERS; i++) {
        double before = all->counts[i] / all->runs, after = own->counts[i] / own->runs;
        bool goes = step == STEP_NO_DRAWS || (step == STEP_NO_PIXELS && i == COUNTER_FRAGMENTS);
        if (!isnan(before) && !(fabs(after - (goes ? 0 : before)) <= SAME_WORK * before))
            return goes ? "its pixels cannot be taken away" : "the experiments changed its counts";
    }
    return NULL;
}

static json_t *describe_passes(struct inquiry *inquiry)
{
    struct survey counted[WHY_STEPS] = {0};
    for (enum why_step step = 0; step < WHY_STEPS; step++) {
        if (is_needed(inquiry, step))
            survey_init(&counted[step], inquiry->trial_folder, step_names[step]);
    }
    json_t *passes = json_object();
    for (size_t i = 0; !inquiry->steps.refused && i < inquiry->survey.passes.len; i++) {
        const char *shaders = inquiry->survey.passes.items[i].shaders;
        const struct pass_steps *steps = &inquiry->steps.passes[i];
        json_t *pass = json_pack("{sb}", "textures", steps->reads_textures);
        for (enum why_step step = 0; step < STEP_ALL; step++) {
            const char *reason = steps->missing[step];
            if (!reason && is_needed(inquiry, step))
                reason = check_counts(survey_find(&counted[STEP_ALL], shaders),
                                      survey_find(&counted[step], shaders), step);
            if (reason)
                json_object_set_new(pass, step_names[step], json_string(reason));
        }
        json_object_set_new(passes, shaders, pass);
    }
    for (size_t step = 0; step < WHY_STEPS; step++)
        survey_finish(&counted[step]);
    return passes;
}

/* Puts a step's traces beside the ordinary runs, in place of any from an earlier --why. */
static void store_step(const struct inquiry *inquiry, enum why_step step)
{
    const struct record *record = inquiry->record;
    char *folder = path_join(inquiry->folder, step_names[step]);
    if (!outfile_make_folders(folder))
        diag_fatal("cannot make %s: %m", folder);
    for (uint32_t loop = 0, made = 0; loop < record->loops; loop++) {
        char *to =
            xasprintf("%s/trace_%s_%s_%u.csv", folder, record->workload, record->alias, loop);
        unlink(to);
        if (is_needed(inquiry, step) && made < inquiry->loops.len &&
            inquiry->loops.items[made] == loop) {
            char *from = results_path(inquiry->trials, record->workload, step_names[step], made++,
                                      RESULTS_TRACE);
            if (rename(from, to) != 0)
                diag_fatal("cannot move %s to %s: %m", from, to);
            free(from);
        }
        free(to);
    }
    free(folder);
}

/* The file that makes the traces count goes first, and comes back last. */
static void store(struct inquiry *inquiry)
{
    char *path = xasprintf(WHY_FILE_FORMAT, inquiry->folder, inquiry->record->alias);
    json_t *root = json_pack("{siss?ss?so}", "schema", 1, "gather_id", inquiry->record->gather_id,
                             "refused", inquiry->steps.refused, "passes", describe_passes(inquiry));
    unlink(path);
    for (enum why_step step = 0; step < WHY_STEPS; step++)
        store_step(inquiry, step);
    struct outfile file;
    json_dumpf(root, outfile_open_or_exit(&file, path), JSON_INDENT(2));
    outfile_publish_or_exit(&file);
    json_decref(root);
    free(path);
}

/* Returns NULL, or the end of the sentence "its timed runs ...". */
static char *find_change(const struct inquiry *inquiry)
{
    const struct record *timed = inquiry->record;
    struct record now;
    inspection_check(&now, inquiry->trial_folder, step_names[STEP_ALL], 0, NULL);
    const struct record_input *input = record_inputs_changed(&timed->inputs, &now.inputs);
    bool same_driver = !timed->driver_build_id || !now.driver_build_id ||
                       strcmp(timed->driver_build_id, now.driver_build_id) == 0;
    char *change = input || !same_driver
                       ? xasprintf("had another build of %s", input ? input->path : "the driver")
                       : NULL;
    record_finish(&now);
    return change;
}

/* Returns whether it has an answer, which may be that nothing can be told. */
static bool inquire(const struct request *request, const struct record *record)
{
    struct inquiry inquiry = {request, record,
                              path_join(request->settings->results, record->workload),
                              .trials = request_path(request, "why")};
    inquiry.trial_folder = path_join(inquiry.trials, record->workload);
    list_loops(&inquiry);
    if (!request->settings->quiet)
        diag_note("%s, alias %s: %zu loop%s with parts of the work taken away", record->workload,
                  record->alias, inquiry.loops.len, text_plural(inquiry.loops.len));
    bool done = run_survey(&inquiry);
    char *change = done ? find_change(&inquiry) : NULL;
    if (change)
        diag_error("%s, alias %s: its timed runs %s; gather it again with --why", record->workload,
                   record->alias, change);
    if (done && inquiry.steps.refused)
        diag_warn("no work of %s is taken away: %s", record->workload, inquiry.steps.refused);
    if ((done = done && !change && run_steps(&inquiry))) {
        store(&inquiry);
        trial_remove(inquiry.trials);
    }
    free(change);
    why_steps_finish(&inquiry.steps);
    survey_finish(&inquiry.survey);
    array_finish(&inquiry.loops);
    free(inquiry.trial_folder);
    free(inquiry.trials);
    free(inquiry.folder);
    return done;
}

static void show_profile(const struct settings *settings, const char *alias)
{
    struct strings words = {0};
    strings_add(&words, "summary");
    words_add_flag(&words, "--results", settings->results);
    words_add_flag(&words, "--alias", alias);
    launch_compare(&words, -1);
}

int why_run(const struct request *request)
{
    const struct settings *settings = request->settings;
    record_list records = {0};
    struct strings aliases = {0};
    request_read_records(request, true, &records);
    if (!records.len)
        diag_fatal("%s has no finished runs for --why to explain; name a workload, as in: "
                   "utc-gather --why -- vkcube --c 100",
                   settings->results);
    int status = EXIT_SUCCESS;
    array_each (record, &records) {
        bool is_new = record->started && strcmp(record->started, request->started) >= 0;
        bool is_kept = record->rerun && strcmp(record->rerun, record->alias) == 0;
        if (is_kept || (!is_alone(request) && !is_new))
            continue;
        if (inquire(request, record))
            strings_add_once(&aliases, record->alias);
        else
            status = settings_have_gate(settings) ? EXIT_BAD_INPUT : EXIT_RUN_FAILED;
    }
    for (size_t i = 0; (!settings->quiet || settings->compare) && i < aliases.len; i++)
        show_profile(settings, aliases.items[i]);
    strings_finish(&aliases);
    record_list_finish(&records);
    return status;
}
