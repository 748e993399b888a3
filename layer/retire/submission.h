/* One call of vkQueueSubmit, on its way from the submitting thread to the worker that frees it. */
#ifndef UTC_LAYER_SUBMISSION_H
#define UTC_LAYER_SUBMISSION_H

#include "layer/gpu/fenced_commands.h"
#include "layer/record/recording.h"

/* One execution of a primary command buffer. The stamps are slots of the submission. */
struct execution {
    struct recording *recording; /* a reference */
    struct position position;
    slot_t base;          /* where the recording's slot 0 lands */
    slot_t before, after; /* written by our own buffers on either side */
    uint32_t first_name;  /* in the submission's names, or NAMES_LOST if memory ran out */
    /* The first execution of a batch has its start, and the last its end. */
    bool opens_batch, closes_batch;
    slot_t batch_start, batch_end;
};

#define NAMES_LOST UINT32_MAX

/* A picture of one of the chosen frames. retire/kept_pictures.h makes and writes them. */
struct kept_picture {
    const struct execution *execution; /* NULL if it was presented */
    const struct mark *mark;
    uint64_t frame;
    struct picture_copy copy; /* with a slice of the submission's own */
    bool filled;              /* the submission has the commands that fill that slice */
};

struct submission {
    struct submission *next;
    struct family *family;
    struct queue_history *history; /* of its queue; only the worker looks inside */
    VECTOR(struct execution) executions;
    VECTOR(struct tally) tallies; /* in place of the executions, if the worker is far behind */
    VECTOR(char) names;   /* a string for each mark that has a name source, in their order */
    struct cpu_spans cpu; /* those that ended since the device's last submit */
    struct compile_totals compiled; /* the process's, at this submit */
    char *queue_labels;             /* or NULL */
    struct turn turn;
    uint64_t weight; /* roughly, the memory it holds */

    struct fenced_commands *fenced; /* NULL if there are no results to wait for */
    struct query_list stamps;
    struct query_results results;
    VECTOR(struct kept_picture) pictures; /* in the order of their marks */

    enum reason reason; /* for results that are not there */
    bool abandoned;   /* the GPU may go on using its commands and queries, and no fence will tell */
    uint64_t done_at; /* when it was seen to be done; 0 before */
};

struct submission *submission_create(struct family *family, struct queue_history *history);
void submission_destroy(struct submission *submission);
/* Gives back our commands, queries and result memory. The GPU must not be using them. */
void submission_release_gpu(struct submission *submission);

/*
 * Copies the debug names that the executions' objects have now. Call it before the driver has the
 * work, since the objects may be destroyed as soon as that is done.
 */
void submission_copy_names(struct submission *submission);

/* Adds the spans of an execution. */
void tally_add(struct tally *tally, const struct execution *execution);
bool submission_has_spans(const struct submission *submission);
/* Appends a tally, or adds to the last one if that is of the same frame or there is no room. */
void submission_add_tally(struct submission *submission, const struct tally *tally);
/* Keeps only counts, and the labels of each execution that later labels or frames depend on. */
void submission_reduce_to_tallies(struct submission *submission);

#endif
