#include "gather/progress.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/text.h"
#include "gather/base/clock.h"

enum { BAR_WIDTH = 20, DEFAULT_COLUMNS = 80, MARGIN = 3 };
#define REDRAW_SECONDS 0.5
#define ERASE_LINE "\r\033[K"

void progress_init(struct progress *progress, const struct schedule *schedule, bool quiet)
{
    const char *terminal = getenv("TERM");
    bool bar = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    *progress = (struct progress){.style = quiet ? PROGRESS_SILENT
                                           : bar ? PROGRESS_BAR
                                                 : PROGRESS_LINES,
                                  .schedule = schedule};
}

static double tally_mean(const struct tally *tally)
{
    return tally->seconds / (double)tally->runs;
}

/* For the runs from the number next on, of which the first has had spent seconds. Workloads differ
 * far more than one workload's runs do, so the rest of this one goes by its own pace. */
static char *describe_time_left(const struct progress *progress, size_t next, double spent)
{
    size_t job_end = progress->schedule->job_end, total = progress->schedule->total;
    if (!progress->all.runs || next == total)
        return xstrdup("");
    double pace = tally_mean(progress->workload.runs ? &progress->workload : &progress->all);
    double left = (double)(job_end - next) * pace +
                  (double)(total - job_end) * tally_mean(&progress->all) -
                  (spent < pace ? spent : pace);
    bool may_stop = progress->step.job->workload->measuring.until_decided > 0;
    char *time = clock_describe(left),
         *text = xasprintf(", %s%s left", may_stop ? "at most " : "", time);
    free(time);
    return text;
}

/* An estimate says more than the alias does, and a line has room for only one of them. */
static char *describe_running(const struct progress *progress)
{
    const struct step *step = &progress->step;
    if (!progress->estimate && !step->in_turns)
        return step_describe(step);
    char *workload = text_printable(step->job->workload->name);
    char *text = progress->estimate ? xasprintf("%s: %s", workload, progress->estimate)
                                    : xasprintf("%s, loop %u, in turns", workload, step->loop);
    free(workload);
    return text;
}

static void draw_bar(struct progress *progress)
{
    size_t done = progress->step.number, total = progress->schedule->total;
    char bar[BAR_WIDTH + 1] = "";
    for (size_t i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < done * BAR_WIDTH / total ? '#' : '-';
    progress->drawn = clock_seconds();
    char *left = describe_time_left(progress, done, progress->drawn - progress->step_started);
    char *step = describe_running(progress);
    char *line = xasprintf("[%s] %zu/%zu%s  %s", bar, done, total, left, step);

    /* A line that wraps cannot be erased, so room is left for the echo of Ctrl-C. No character is
     * wider than it has bytes. */
    struct winsize window;
    bool sized = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > MARGIN;
    size_t length = strnlen(line, (sized ? window.ws_col : DEFAULT_COLUMNS) - (size_t)MARGIN);
    while ((line[length] & 0xc0) == 0x80)
        length--;
    fprintf(stderr, ERASE_LINE "%.*s", (int)length, line);
    progress->bar_is_up = true;
    free(line);
    free(step);
    free(left);
}

void progress_tick(struct progress *progress)
{
    if (progress->style == PROGRESS_BAR &&
        (!progress->bar_is_up || clock_seconds() - progress->drawn > REDRAW_SECONDS))
        draw_bar(progress);
}

void progress_begin(struct progress *progress, const struct step *step, const char *estimate)
{
    if (progress->step.job != step->job)
        progress->workload = (struct tally){0};
    progress->step = *step;
    progress->estimate = estimate;
    progress->step_started = clock_seconds();
    if (progress->style == PROGRESS_BAR)
        draw_bar(progress);
}

void progress_end(struct progress *progress, const struct step *step, double seconds,
                  const char *outcome)
{
    progress->all = (struct tally){progress->all.seconds + seconds, progress->all.runs + 1};
    progress->workload =
        (struct tally){progress->workload.seconds + seconds, progress->workload.runs + 1};
    if (progress->style != PROGRESS_LINES)
        return;

    char *name = step_describe(step), *took = clock_describe(seconds);
    char *left = describe_time_left(progress, step->number + 1, 0);
    fprintf(stderr, "[%zu/%zu] %s: %s in %s%s\n", step->number + 1, progress->schedule->total, name,
            outcome, took, left);
    free(left);
    free(took);
    free(name);
}

void progress_clear(struct progress *progress)
{
    if (progress->bar_is_up)
        fputs(ERASE_LINE, stderr);
    progress->bar_is_up = false;
}
