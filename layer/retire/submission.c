#include "layer/retire/submission.h"

#include <stdlib.h>
#include <string.h>

#include "layer/objects/names.h"

/* Bounds the memory of a backlog. Beyond it, the counts of several frames share a row. */
enum { MOST_TALLIES = 1 << 16 };

struct submission *submission_create(struct family *family, struct queue_history *history)
{
    struct submission *submission = malloc(sizeof *submission);
    if (!submission)
        return NULL;
    *submission = (struct submission){
        .family = family, .history = history, .results.cache = &family->timestamps};
    query_list_init(&submission->stamps, &family->timestamps);
    return submission;
}

void submission_release_gpu(struct submission *submission)
{
    fenced_commands_return(submission->fenced);
    submission->fenced = NULL;
    query_list_finish(&submission->stamps);
    query_results_finish(&submission->results);
}

void submission_destroy(struct submission *submission)
{
    submission_release_gpu(submission);
    vector_each (execution, &submission->executions)
        recording_release(execution->recording);
    vector_each (picture, &submission->pictures)
        slice_release(picture->copy.slice);
    cpu_spans_finish(&submission->cpu);
    free(submission->pictures.items);
    free(submission->executions.items);
    free(submission->tallies.items);
    free(submission->names.items);
    free(submission->queue_labels);
    free(submission);
}

static bool copy_names(struct submission *submission, const struct recording *recording)
{
    struct registry *objects = &submission->family->device->objects;
    vector_each (mark, &recording->marks) {
        const struct name_source *source = &mark->named_by;
        if (!source->count)
            continue;
        const char *name = names_find(objects, source->type,
                                      mark->source->handles.items + source->first, source->count);
        size_t size = strlen(name) + 1;
        if (!vector_append(&submission->names, name, size))
            return false;
    }
    return true;
}

void submission_copy_names(struct submission *submission)
{
    pthread_mutex_t *lock = &submission->family->device->objects.name_lock;
    pthread_mutex_lock(lock);
    vector_each (execution, &submission->executions) {
        uint32_t first = submission->names.count;
        execution->first_name = copy_names(submission, execution->recording) ? first : NAMES_LOST;
    }
    pthread_mutex_unlock(lock);
}

void tally_add(struct tally *tally, const struct execution *execution)
{
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        tally->counts[kind] += execution->recording->span_counts[kind];
    tally->counts[KIND_CMD_BUFFER] += config_times(KIND_CMD_BUFFER);
    tally->counts[KIND_BATCH] += execution->opens_batch;
}

static bool tally_is_empty(const struct tally *tally)
{
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        if (tally->counts[kind])
            return false;
    }
    return true;
}

bool submission_has_spans(const struct submission *submission)
{
    struct tally tally = submission->cpu.lost;
    vector_each (execution, &submission->executions)
        tally_add(&tally, execution);
    return submission->cpu.kept.count || submission->pictures.count || !tally_is_empty(&tally);
}

void submission_add_tally(struct submission *submission, const struct tally *tally)
{
    uint32_t count = submission->tallies.count;
    struct tally *last = count ? &vector_last(&submission->tallies) : NULL;
    bool apart = !last || (last->position.frame != tally->position.frame && count < MOST_TALLIES);
    if (apart && vector_push(&submission->tallies, *tally))
        return;
    for (enum kind kind = 0; last && kind < KIND_COUNT; kind++)
        last->counts[kind] += tally->counts[kind];
}

static void reduce_cpu_spans(struct submission *submission)
{
    struct tally lost = submission->cpu.lost;
    vector_each (span, &submission->cpu.kept) {
        struct tally tally = {.position = span->position};
        tally.counts[span->kind] = 1;
        submission_add_tally(submission, &tally);
    }
    if (!tally_is_empty(&lost))
        submission_add_tally(submission, &lost);
    cpu_spans_finish(&submission->cpu);
}

void submission_reduce_to_tallies(struct submission *submission)
{
    reduce_cpu_spans(submission);
    uint32_t kept = 0;
    vector_each (execution, &submission->executions) {
        struct tally tally = {.position = execution->position};
        struct recording *labels = recording_copy_labels(execution->recording);
        tally_add(&tally, execution);
        recording_release(execution->recording);
        if (labels) {
            /* These two kinds get their rows when the labels are read. */
            tally.counts[KIND_LABEL] = tally.counts[KIND_CMD_BUFFER] = 0;
            execution->recording = labels;
            execution->opens_batch = execution->closes_batch = false;
            submission->executions.items[kept++] = *execution;
        }
        submission_add_tally(submission, &tally);
    }
    submission->executions.count = kept;
}
