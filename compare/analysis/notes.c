/* What there is to say about the workloads besides their verdicts. The same sentence about many
 * workloads is said once. */
#include <string.h>

#include "compare/analysis/result.h"

void workload_add_caveat(struct workload *workload, unsigned doubts, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    strings_add_once(&workload->caveats, words_take(xvasprintf(format, args)));
    va_end(args);
    workload->doubts |= doubts;
}

void workload_note(struct workload *workload, enum note_level level, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    array_add(&workload->notes,
              (struct note){level, workload->name, .text = words_take(xvasprintf(format, args))});
    va_end(args);
}

void workload_count(struct workload *workload, enum note_level level, const char *before,
                    size_t count, const char *noun, const char *after)
{
    if (count)
        array_add(&workload->notes,
                  (struct note){level, workload->name, before, count, noun, after});
}

/* Like notes about several subjects, with their counts added up. */
struct topic {
    const struct note *note;
    size_t count;
    struct strings subjects;
};

/* Finishes its subjects. */
static const char *word_topic(struct topic *topic, size_t subjects)
{
    enum { MOST_NAMED = 3 };
    const struct note *note = topic->note;
    bool of_all = topic->subjects.len >= subjects;
    const char *names = words_some(&topic->subjects, MOST_NAMED, ", ");
    const char *text = topic->count ? words("%s %s%s", note->text,
                                            words_count(topic->count, note->noun), note->after)
                                    : note->text;
    return WORDS_OF(": ", of_all ? NULL : names, text);
}

void notes_write(const struct notes *notes, enum note_level level, size_t subjects,
                 struct strings *sentences)
{
    ARRAY(struct topic) topics = {0};
    struct map places = {0};
    array_reserve(&topics, 1);
    array_each (note, notes) {
        if (note->level != level)
            continue;
        uint64_t wording = hash_number((uintptr_t)note->noun, (uintptr_t)note->after);
        uint32_t *place = map_slot(&places, hash_bytes(wording, note->text, strlen(note->text)));
        if (*place == MAP_NONE) {
            *place = (uint32_t)topics.len;
            array_add(&topics, (struct topic){.note = note});
        }
        topics.items[*place].count += note->count;
        strings_add_once(&topics.items[*place].subjects, note->subject);
    }
    array_each (topic, &topics)
        strings_add(sentences, word_topic(topic, subjects));
    array_finish(&topics);
    map_finish(&places);
}

/* A sentence that does not hold for every candidate names its own. Those on missing runs do that
 * already. */
void result_write_notes(struct result *result, enum note_level level, struct strings *sentences)
{
    size_t count = result->comparisons.len;
    struct strings *lists = xcalloc(count, sizeof(*lists));
    for (size_t b = 0; b < count; b++) {
        struct notes all = {0};
        array_each (workload, &result->comparisons.items[b].workloads) {
            array_each (note, &workload->notes)
                array_add(&all, *note);
        }
        notes_write(&all, level, result->comparisons.items[b].workloads.len, &lists[b]);
        array_finish(&all);
    }
    for (size_t b = 0; b < count; b++) {
        struct comparison *comparison = &result->comparisons.items[b];
        array_each (sentence, &lists[b]) {
            bool shared = true;
            for (size_t other = 0; other < count && level != NOTE_MISSING; other++)
                shared &= other == b || strings_has(&lists[other], *sentence);
            if (!shared)
                strings_addf(&comparison->own_notes, "With %s: %s", comparison->alias_b, *sentence);
            strings_add_once(sentences, shared ? *sentence : *array_last(&comparison->own_notes));
        }
    }
    for (size_t b = 0; b < count; b++)
        strings_finish(&lists[b]);
    free(lists);
}
