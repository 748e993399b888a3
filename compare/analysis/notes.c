#include "compare/analysis/notes.h"

#include <string.h>

#include "common/text.h"

void notes_add(struct notes *notes, enum note_level level, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    array_add(notes, (struct note){.level = level, .text = xvasprintf(format, args)});
    va_end(args);
}

void notes_count(struct notes *notes, enum note_level level, const char *before, size_t count,
                 const char *noun, const char *after)
{
    if (count)
        array_add(notes, (struct note){level, xstrdup(before), count, noun, after, {0}});
}

static struct note *find_or_add(struct notes *all, const struct note *like)
{
    array_each (note, all) {
        if (note->noun == like->noun && note->after == like->after &&
            strcmp(note->text, like->text) == 0)
            return note;
    }
    return array_push(
        all, (struct note){like->level, xstrdup(like->text), 0, like->noun, like->after, {0}});
}

void notes_merge(struct notes *all, const struct notes *some, const char *workload)
{
    array_each (note, some) {
        struct note *merged = find_or_add(all, note);
        merged->count += note->count;
        strings_add_once(&merged->workloads, workload);
    }
}

static char *name_workloads(const struct strings *names, size_t workloads)
{
    enum { MOST_NAMED = 3 };
    if (names->len >= workloads)
        return xstrdup("");
    struct strings named = *names;
    named.len = names->len < MOST_NAMED ? names->len : MOST_NAMED;
    char *list = strings_join(&named, ", ");
    char *text = names->len > named.len
                     ? xasprintf("%s and %zu more: ", list, names->len - named.len)
                     : xasprintf("%s: ", list);
    free(list);
    return text;
}

void notes_write(const struct notes *all, enum note_level level, size_t workloads,
                 struct strings *sentences)
{
    array_each (note, all) {
        if (note->level != level)
            continue;
        char *where = name_workloads(&note->workloads, workloads);
        if (note->noun)
            strings_addf(sentences, "%s%s %zu %s%s%s", where, note->text, note->count, note->noun,
                         text_plural(note->count), note->after);
        else
            strings_addf(sentences, "%s%s", where, note->text);
        free(where);
    }
}

void notes_finish(struct notes *notes)
{
    array_each (note, notes) {
        free(note->text);
        strings_finish(&note->workloads);
    }
    array_finish(notes);
}
