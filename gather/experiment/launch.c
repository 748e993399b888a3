#include "gather/experiment/launch.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/experiment_vocabulary.h"
#include "common/outfile.h"
#include "common/results.h"
#include "common/spirv_code.h"
#include "gather/base/path.h"
#include "gather/base/words.h"
#include "gather/comparison.h"
#include "gather/host/interrupt.h"

enum { POLL_MICROSECONDS = 5000, SIGNALLED = 128 };

/* Takes the program. Where it has an output, its messages go there too or are dropped. */
static int launch(char *program, struct strings *words, int output, bool with_messages)
{
    struct strings argv = {0};
    strings_take(&argv, program);
    words_append(&argv, words);
    strings_finish(words);
    array_add(&argv, NULL);
    fflush(NULL);
    pid_t child = fork();
    if (child < 0)
        diag_fatal("cannot start %s: %m", program);
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        if (output >= 0) {
            dup2(output, STDOUT_FILENO);
            dup2(with_messages ? output : open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
        }
        execv(program, argv.items);
        diag_error("cannot run %s: %m", program);
        _exit(EXIT_BAD_INPUT);
    }
    int status = 0;
    for (bool told = false; waitpid(child, &status, WNOHANG) == 0; usleep(POLL_MICROSECONDS)) {
        if (interrupt_pending() && !told)
            told = kill(child, SIGTERM) == 0;
    }
    strings_finish(&argv);
    interrupt_deliver();
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
}

int launch_gather(struct strings *words, int output)
{
    return launch(path_of_self(), words, output, true);
}

int launch_compare(struct strings *words, int output)
{
    return launch(comparison_find_program("an experiment"), words, output, false);
}

static void add_scoped(struct strings *words, const char *flag, const struct contender *contender,
                       const char *prefix, const char *value)
{
    strings_addf(words, "--%s=%s:%s%s", flag, contender->name, prefix, value);
}

/* A gather refuses a --var that no command has. The unedited side has no values, and yet each
 * {NAME} in a command needs one, so it gets the first. */
static void add_vars(const struct request *request, const struct contender *contender,
                     struct strings *words)
{
    const struct contender *model = contender;
    if (!model->values.len && request->sweeps)
        model = &request->contenders.items[1];
    array_each (value, &model->values) {
        if (words_use(&request->commands, *value))
            add_scoped(words, "var", contender, "", *value);
    }
}

static void add_aliases(const struct request *request, const contender_list *contenders,
                        struct strings *words)
{
    array_each (listed, contenders) {
        const struct contender *contender = *listed;
        char *described = strings_join(&contender->described, ", ");
        words_add_flag(words, "--alias", contender->name);
        array_each (value, &contender->values)
            add_scoped(words, "env", contender, "", *value);
        add_vars(request, contender, words);
        if (contender->alterations)
            add_scoped(words, "env", contender, UTC_ENV_EXPERIMENT "=", contender->alterations);
        if (*described)
            add_scoped(words, "env", contender, UTC_ENV_ALTERED "=", described);
        free(described);
    }
}

/* Whether the word is a flag for one contender of the request, which is not among those listed. */
static bool is_for_another(const struct request *request, const contender_list *contenders,
                           const char *word)
{
    const char *value = strchr(word, '=');
    array_each (contender, &request->contenders) {
        size_t length = strlen(contender->name);
        if (!value || strncmp(value + 1, contender->name, length) != 0 || value[length + 1] != ':')
            continue;
        bool listed = false;
        array_each (one, contenders)
            listed |= *one == contender;
        return !listed;
    }
    return false;
}

static void add_users_flags(const struct request *request, const contender_list *contenders,
                            const char *const *except, struct strings *words)
{
    struct strings flags = {0};
    request_add_flags(request, except, &flags);
    words_append(words, &request->inherited);
    array_each (flag, &flags) {
        if (!is_for_another(request, contenders, *flag))
            strings_add(words, *flag);
    }
    strings_finish(&flags);
    add_aliases(request, contenders, words);
}

#define OWN_FLAGS "alias", "sweep", "replace", "constant", "watch", "why"

int launch_final(const struct request *request, const contender_list *contenders,
                 const struct strings *more)
{
    struct strings words = {0};
    add_users_flags(request, contenders, (const char *const[]){OWN_FLAGS, NULL}, &words);
    words_append(&words, more);
    request_add_command(request, &words);
    return launch_gather(&words, -1);
}

/* A gather repeats the workloads of which it finds records, so the trial's folder gets a copy. */
static void seed(const char *results, const struct record *record, const struct contender *baseline)
{
    struct record copy = *record;
    copy.alias = copy.baseline = baseline->name;
    copy.kept_build = copy.rerun = NULL;
    copy.aliases = copy.order = (struct strings){0};
    char *folder = path_join(results, record->workload);
    char *path = results_path(results, record->workload, copy.alias, copy.loop, RESULTS_RECORD);
    if (!outfile_make_folders(folder) || !record_write(&copy, path))
        diag_fatal("cannot write %s: %m; free some space or use other --results", path);
    free(path);
    free(folder);
}

static void add_trial_flags(struct strings *words, const char *results, const char *measuring)
{
    words_add_flag(words, "--results", results);
    strings_split(words, "--warmup 0 --until-decided 0 --no-keep --no-bare", ' ');
    strings_split(words, measuring, ' ');
}

static bool run_logged(struct strings *words, const char *results, bool all_needed)
{
    char *path = xasprintf("%s/gather.log", results);
    int log = outfile_make_folders(results)
                  ? open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)
                  : -1;
    if (log < 0)
        diag_fatal("cannot write %s: %m; free some space or use other --results", path);
    int status = launch_gather(words, log);
    close(log);
    bool fatal = status > EXIT_RUN_FAILED;
    char *said = fatal || (status && all_needed) ? file_read_whole(path, NULL) : NULL;
    if (said)
        fputs(said, stderr);
    if (fatal)
        exit(EXIT_BAD_INPUT);
    free(said);
    free(path);
    return status == 0;
}

bool launch_trial(const struct request *request, const contender_list *contenders,
                  const char *results, const char *measuring, bool all_needed)
{
    static const char *const except[] = {OWN_FLAGS,
                                         "results",
                                         "loops",
                                         "warmup",
                                         "until-decided",
                                         "budget",
                                         "inspect",
                                         "no-inspect",
                                         "confirm",
                                         "compare",
                                         "fail-on",
                                         "max-regression",
                                         "require-sensitivity",
                                         "inspect-frames",
                                         "inspect-limit",
                                         NULL};
    record_list models = {0};
    if (!settings_name_workloads(request->settings))
        request_read_records(request, false, &models);
    array_each (model, &models)
        seed(results, model, *contenders->items);
    record_list_finish(&models);

    struct strings words = {0};
    add_users_flags(request, contenders, except, &words);
    add_trial_flags(&words, results, measuring);
    request_add_command(request, &words);
    return run_logged(&words, results, all_needed);
}

bool launch_trial_of(const struct request *request, const struct record *record,
                     const contender_list *contenders, const char *results, const char *measuring)
{
    struct strings words = {0};
    seed(results, record, *contenders->items);
    record_add_alias_flags(record, &(struct settings){0}, &words);
    add_aliases(&(struct request){0}, contenders, &words);
    if (request->settings->no_turns)
        strings_add(&words, "--no-turns");
    add_trial_flags(&words, results, measuring);
    return run_logged(&words, results, true);
}

void trial_remove(const char *folder)
{
    if (!path_remove_tree(folder))
        diag_fatal("cannot clear %s: %m; remove it, or use other --results", folder);
}
