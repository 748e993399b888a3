#include "gather/experiment/experiment.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/frame_list.h"
#include "common/outfile.h"
#include "common/text.h"
#include "gather/base/words.h"
#include "gather/experiment/constants.h"
#include "gather/experiment/edits.h"
#include "gather/experiment/tune.h"
#include "gather/experiment/watch.h"
#include "gather/experiment/why.h"
#include "gather/host/interrupt.h"

bool experiment_is_asked(const struct settings *settings)
{
    const struct experiment_flags *flags = &settings->experiment;
    return flags->replace.len || flags->constants.len || flags->watch || flags->why ||
           settings->sweeps.len > 1;
}

/* Experiments share their folder of trials, so there is one at a time. Returns a descriptor. */
static int lock_folder(const struct request *request)
{
    char *folder = request_path(request, "");
    int lock = outfile_make_folders(folder) ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
    if (lock < 0)
        diag_fatal("cannot make %s: %m; name another folder with --results", folder);
    if (flock(lock, LOCK_EX | LOCK_NB) != 0)
        diag_fatal("another experiment is running in %s; wait for it, or use other --results",
                   request->settings->results);
    free(folder);
    return lock;
}

/*
 * Learns which shaders run: from the inspections in the results, or else from a trial. The former
 * may be out of date, which the gather's own inspection shows. So without one they do not count.
 */
static void find_shaders(struct used_shaders *shaders, const struct request *request,
                         const struct edits *edits, const char *trial)
{
    const struct settings *settings = request->settings;
    struct strings workloads = {0};
    if (!settings->no_inspect && !settings_name_workloads(settings))
        request_list_workloads(request, &workloads);
    array_each (workload, &workloads)
        used_shaders_add(shaders, settings->results, *workload);
    strings_finish(&workloads);
    if (shaders->len && edits_are_known(edits, shaders))
        return;

    used_shaders_finish(shaders);
    if (!settings->quiet)
        diag_note("running the unaltered work, to learn which shaders it uses");
    contender_list first = {0};
    array_add(&first, request->contenders.items);
    trial_remove(trial);
    if (!launch_trial(request, &first, trial, "--loops 1 --inspect", true))
        exit(settings_have_gate(settings) ? EXIT_BAD_INPUT : EXIT_RUN_FAILED);
    array_finish(&first);
    used_shaders_add(shaders, trial, NULL);
}

static int compare_numerals(const void *a, const void *b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* Outputs are checked in a few frames, and each altered shader has to run in one of them. Returns a
 * list of frames, for the caller to free, or NULL if the usual ones will do. */
static char *choose_frames(const struct used_shaders *shaders, const struct strings *altered)
{
    struct strings frames = {0};
    array_each (hash, altered) {
        const struct used_shader *shader = used_shaders_find(shaders, *hash);
        if (shader->checked || !shader->frames.len || frames.len == FRAME_LIST_MOST)
            continue;
        char *frame = xasprintf("%" PRIu64, shader->frames.items[shader->frames.len / 2]);
        strings_add_once(&frames, frame);
        free(frame);
    }
    array_each (frame, &shaders->checked_frames) {
        if (frames.len && frames.len < FRAME_LIST_MOST)
            strings_add_once(&frames, *frame);
    }
    array_sort(&frames, compare_numerals);
    return strings_join_or_null(&frames, ",");
}

/* Gives each contender its alterations. Returns the frames to inspect, as choose_frames does. */
static char *alter_contenders(struct request *request)
{
    struct edits edits;
    struct used_shaders shaders = {0};
    struct strings altered = {0};
    char *trial = request_path(request, "shaders");
    edits_init(&edits, request);
    find_shaders(&shaders, request, &edits, trial);
    edits_prepare(&edits, request, &shaders);
    array_each (contender, &request->contenders) {
        struct alterations alterations = {0};
        edits_apply(&edits, contender, &shaders, &alterations);
        constants_apply(contender, request->settings, &shaders, &alterations);
        contender->alterations = alterations_write(&alterations, request, contender->name);
        array_each (replacement, &alterations.replacements)
            strings_add_once(&altered, replacement->hash);
        alterations_finish(&alterations);
        interrupt_deliver();
    }
    char *frames = choose_frames(&shaders, &altered);
    trial_remove(trial);
    free(trial);
    strings_finish(&altered);
    used_shaders_finish(&shaders);
    edits_finish(&edits);
    return frames;
}

static int compare_contenders(struct request *request)
{
    const struct settings *settings = request->settings;
    bool alters = settings->experiment.replace.len || settings->experiment.constants.len;
    char *frames = alters && !settings->dry_run ? alter_contenders(request) : NULL;
    struct strings more = {0};
    if (!settings->no_inspect && !settings->inspect_frames)
        words_add_flag(&more, "--inspect-frames", frames);
    if (!settings->no_inspect && alters)
        strings_add(&more, "--inspect");
    if (!settings->quiet)
        strings_add(&more, "--compare");

    contender_list contenders = {0};
    array_each (contender, &request->contenders)
        array_add(&contenders, contender);
    if (request->sweeps && !settings->dry_run)
        tune_choose_finalists(request, settings->inspect_frames ? settings->inspect_frames : frames,
                              &contenders, &more);
    int status = launch_final(request, &contenders, &more);
    array_finish(&contenders);
    strings_finish(&more);
    free(frames);
    return status;
}

int experiment_run(const struct settings *settings)
{
    struct request request;
    request_init(&request, settings);
    interrupt_catch();
    int status, lock = -1;
    if (settings->experiment.watch && !settings->dry_run) {
        status = watch_run(&request);
    } else {
        lock = settings->dry_run ? -1 : lock_folder(&request);
        status = request.contenders.len ? compare_contenders(&request) : why_gather_first(&request);
        if (settings->experiment.why && !settings->dry_run && status == EXIT_SUCCESS)
            status = why_run(&request);
    }
    if (lock >= 0)
        close(lock);
    request_finish(&request);
    return status;
}
