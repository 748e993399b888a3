#include "compare/filter/filter.h"

#include <string.h>

#include "common/text.h"
#include "compare/filter/evaluate.h"
#include "compare/filter/keys.h"
#include "compare/filter/sequence.h"

struct filter {
    char *expression;
    struct syntax syntax;
    struct keys keys;
    struct scratch scratch;
    struct complaint fault; /* in the expression itself; nothing is evaluated after one */
    /* By node id. A node that fails on some values is forgiven if it works on any. */
    bool *succeeded;
    struct complaint *stumbles;
    size_t subjects, stumbled; /* the second: left out with a failure on a value */
};

/* The message, then the part of the expression around the column, then a caret. */
static char *explain(const char *expression, const struct complaint *complaint)
{
    enum { CONTEXT = 72 };
    size_t column = sequence_characters(expression, complaint->at);
    size_t skipped = column > CONTEXT ? column - CONTEXT : 0;
    const char *at = expression;
    for (size_t i = 0; i < skipped; i++)
        at = sequence_advance(at);

    char *text, *message = text_printable(complaint->message);
    size_t length;
    FILE *out = xmemstream(&text, &length);
    fprintf(out, "--filter, column %zu: %s\n    %s", column + 1, message, skipped ? "..." : "");
    for (size_t i = skipped; *at && i < column + CONTEXT; i++) {
        for (const char *next = sequence_advance(at); at < next; at++)
            fputc((unsigned char)*at < ' ' ? ' ' : *at, out);
    }
    fprintf(out, "%s\n    %*s^", *at ? "..." : "", (int)(column - skipped) + (skipped ? 3 : 0), "");
    fclose(out);
    free(message);
    return text;
}

struct filter *filter_create(const char *expression, char **error)
{
    struct filter *filter = xcalloc(1, sizeof(*filter));
    filter->expression = text_utf8(expression);
    syntax_init(&filter->syntax, filter->expression, &filter->fault);
    filter->succeeded = xcalloc(filter->syntax.nodes.len, sizeof(*filter->succeeded));
    filter->stumbles = xcalloc(filter->syntax.nodes.len, sizeof(*filter->stumbles));
    if (filter->fault.message) {
        *error = explain(filter->expression, &filter->fault);
        filter_destroy(filter);
        return NULL;
    }
    keys_init(&filter->keys, &filter->syntax);
    filter->scratch.memory = xreallocarray(NULL, SCRATCH_BYTES, 1);
    return filter;
}

void filter_destroy(struct filter *filter)
{
    if (!filter)
        return;
    for (size_t i = 0; i < filter->syntax.nodes.len; i++)
        free(filter->stumbles[i].message);
    free(filter->stumbles);
    free(filter->succeeded);
    free(filter->fault.message);
    free(filter->scratch.memory);
    keys_finish(&filter->keys);
    syntax_finish(&filter->syntax);
    free(filter->expression);
    free(filter);
}

static bool side_passes(struct filter *filter, const struct filter_subject *subject,
                        const struct params *params, bool *stumbled)
{
    if (filter->fault.message)
        return false;
    struct scratch *scratch = &filter->scratch;
    struct evaluation evaluation = {
        .subject = subject, .params = params, .scratch = scratch, .succeeded = filter->succeeded};
    scratch->used = 0;
    struct value value = evaluate(&evaluation, filter->syntax.root);
    if (value.type != VALUE_FAILED)
        return value_truth(value);

    if (scratch->failure != FAILURE_MISSING_KEY) {
        complain(scratch->failure == FAILURE_VALUE ? &filter->stumbles[evaluation.culprit->id]
                                                   : &filter->fault,
                 evaluation.culprit_at, "%s", scratch->message);
        *stumbled = true;
    }
    return false;
}

bool filter_keeps(struct filter *filter, const struct filter_subject *subject)
{
    bool two_sides = subject->b != subject->a, stumbled = false;
    keys_meet(&filter->keys, subject->a);
    if (two_sides)
        keys_meet(&filter->keys, subject->b);

    bool kept = side_passes(filter, subject, subject->a, &stumbled) ||
                (two_sides && side_passes(filter, subject, subject->b, &stumbled));
    filter->subjects++;
    filter->stumbled += stumbled && !kept;
    return kept;
}

char *filter_check(const struct filter *filter)
{
    struct complaint complaint = {0};
    if (filter->subjects > 0)
        keys_check(&filter->keys, &complaint);
    if (filter->fault.message)
        complain(&complaint, filter->fault.at, "%s", filter->fault.message);
    for (size_t i = 0; i < filter->syntax.nodes.len; i++) {
        const struct complaint *stumble = &filter->stumbles[i];
        if (stumble->message && !filter->succeeded[i])
            complain(&complaint, stumble->at, "this fails for every event that reaches it: %s",
                     stumble->message);
    }
    char *error = complaint.message ? explain(filter->expression, &complaint) : NULL;
    free(complaint.message);
    return error;
}

/* params['width'] == 640 is valid Python, and never true. */
static bool equates_text_with_number(const struct node *left)
{
    const struct node *right = left->next;
    if (!right || right->link.at == 0 ||
        (right->link.operation != OPERATION_EQUAL && right->link.operation != OPERATION_NOT_EQUAL))
        return false;
    const struct node *param = left->kind == NODE_PARAM ? left : right;
    const struct node *other = param == left ? right : left;
    return param->kind == NODE_PARAM && !param->loose && other->kind == NODE_CONSTANT &&
           value_is_number(other->constant);
}

void filter_add_warnings(const struct filter *filter, struct strings *warnings)
{
    const struct complaint *stumble = NULL;
    array_each (node, &filter->syntax.nodes) {
        if (!stumble && filter->stumbles[(*node)->id].message)
            stumble = &filter->stumbles[(*node)->id];
        if (equates_text_with_number(*node))
            strings_addf(warnings,
                         "--filter, column %zu: params[...] is a string, so it never equals a "
                         "number or a bool; put quotes around the value, or use the bare name.",
                         sequence_characters(filter->expression, (*node)->next->link.at) + 1);
    }
    if (stumble && filter->stumbled > 0)
        strings_addf(warnings,
                     "--filter left out %zu event%s on which it failed, such as at column %zu: %s.",
                     filter->stumbled, text_plural(filter->stumbled),
                     sequence_characters(filter->expression, stumble->at) + 1, stumble->message);
}
