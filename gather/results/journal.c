#include "gather/results/journal.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/outfile.h"
#include "common/results.h"
#include "common/text.h"
#include "gather/base/path.h"

#define PREFIX ".utc-resume-"

/* The file is a folder and a command line, each word ended by a NUL. The command line of each
 * --resume follows, after this word. In memory a NULL ends each command line. */
#define NEXT_LINE "\1resumed"

static bool journal_read(struct journal *journal)
{
    FILE *file = fopen(journal->path, "re");
    if (!file)
        return false;
    char *word = NULL;
    size_t capacity = 0;
    while (getdelim(&word, &capacity, '\0', file) > 0)
        array_add(&journal->words, strcmp(word, NEXT_LINE) == 0 ? NULL : xstrdup(word));
    free(word);
    fclose(file);
    array_add(&journal->words, NULL);
    return journal->words.len > 2;
}

static bool journal_suits(const struct journal *journal, const struct settings *wanted)
{
    struct settings stored;
    settings_init(&stored, journal->words.items + 1);
    bool suits = (!wanted->aliases.len || strings_equal(&wanted->aliases, &stored.aliases)) &&
                 (!wanted->shard.count || (wanted->shard.index == stored.shard.index &&
                                           wanted->shard.count == stored.shard.count));
    settings_finish(&stored);
    return suits;
}

/* Returns how many there are to choose from. */
static size_t find_newest(struct journal *newest, const struct settings *settings)
{
    struct strings names = {0};
    results_list(settings->results, false, &names);
    double newest_time = 0;
    size_t count = 0;
    array_each (name, &names) {
        struct journal journal = {.path = path_join(newest->results, *name)};
        struct stat info;
        if (text_starts_with(*name, PREFIX) && stat(journal.path, &info) == 0 &&
            journal_read(&journal) && journal_suits(&journal, settings)) {
            double time = (double)info.st_mtim.tv_sec + (double)info.st_mtim.tv_nsec / 1e9;
            if (count++ == 0 || time > newest_time) {
                struct journal older = {newest->path, newest->words, NULL};
                *newest = (struct journal){journal.path, journal.words, newest->results};
                journal = older;
                newest_time = time;
            }
        }
        journal_finish(&journal);
    }
    strings_finish(&names);
    return count;
}

void journal_recall(struct journal *journal, struct settings *settings, char **argv)
{
    if (!settings->resume || settings_name_workloads(settings) || settings->name ||
        settings->launcher || settings->icds.len || settings->variables.len ||
        settings->wrappers.len || settings->vars.len || settings->sweep.name || settings->again)
        return;
    journal->results = path_absolute(settings->results);
    size_t count = find_newest(journal, settings);
    if (count == 0)
        return;
    if (count > 1)
        diag_warn("%s has %zu unfinished gathers; this is the newest. --alias and --shard choose "
                  "another",
                  settings->results, count);

    const char *folder = journal->words.items[0];
    char *here = path_absolute(".");
    bool moved = strcmp(here, folder) != 0;
    free(here);
    if (chdir(folder) != 0)
        diag_fatal("cannot enter %s, where the unfinished gather ran: %m; give its whole command "
                   "line with --resume",
                   folder);
    const char *results = moved ? journal->results : settings->results;
    settings_finish(settings);
    settings_init(settings, journal->words.items + 1);
    for (size_t i = 1; i + 1 < journal->words.len; i++) {
        if (!journal->words.items[i] && journal->words.items[i + 1])
            settings_amend(settings, journal->words.items + i + 1);
    }
    settings->quiet = false;
    settings_amend(settings, argv);
    settings->results = results;
}

static void write_word(FILE *out, const char *word)
{
    fwrite(word, 1, strlen(word) + 1, out);
}

void journal_write(struct journal *journal, const char *results, uint64_t key, char **argv)
{
    if (!journal->path) {
        journal->path = xasprintf("%s/" PREFIX "%016" PRIx64, results, key);
        array_add(&journal->words, path_absolute("."));
    }
    struct outfile file;
    FILE *out = outfile_open_or_exit(&file, journal->path);
    array_each (word, &journal->words)
        write_word(out, *word ? *word : NEXT_LINE);
    for (; *argv; argv++)
        write_word(out, *argv);
    outfile_publish_or_exit(&file);
}

void journal_remove(struct journal *journal)
{
    unlink(journal->path);
}

void journal_finish(struct journal *journal)
{
    free(journal->path);
    strings_finish(&journal->words);
    free(journal->results);
}
