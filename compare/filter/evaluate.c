#include "compare/filter/evaluate.h"

#include <string.h>

#include "compare/filter/numeral.h"
#include "compare/filter/sequence.h"

static void blame(struct evaluation *evaluation, const struct node *node, size_t at)
{
    if (!evaluation->culprit) {
        evaluation->culprit = node;
        evaluation->culprit_at = at;
    }
}

static struct value read_field(struct evaluation *evaluation, enum field field)
{
    const struct filter_subject *subject = evaluation->subject;
    if (field == FIELD_WORKLOAD || field == FIELD_EVENT) {
        const char *text = field == FIELD_WORKLOAD ? subject->workload : subject->event;
        return value_from_trace(evaluation->scratch, text ? text : "", true);
    }
    char numeral[NUMERAL_SIZE];
    numeral_write_int(numeral, field == FIELD_INDEX ? subject->index : subject->frame);
    struct value value = scratch_string(evaluation->scratch, numeral, strlen(numeral));
    value.loose = true;
    return value;
}

static struct value read_params(const struct evaluation *evaluation, const struct node *node)
{
    const struct params *const sources[] = {[SOURCE_EITHER] = evaluation->params,
                                            [SOURCE_A] = evaluation->subject->a,
                                            [SOURCE_B] = evaluation->subject->b};
    return (struct value){
        .type = VALUE_PARAMS, .loose = node->loose, .params = sources[node->source]};
}

static struct value read_param(struct evaluation *evaluation, const struct node *node)
{
    const char *text = value_find_param(read_params(evaluation, node), node->key);
    if (text)
        return value_from_trace(evaluation->scratch, text, node->loose);
    evaluation->scratch->failure = FAILURE_MISSING_KEY;
    return FAILED_VALUE;
}

/* For a key that is worked out, which cannot be checked against the traces beforehand. */
static struct value look_up(struct scratch *scratch, struct value params, struct value key)
{
    if (key.type != VALUE_STRING)
        return scratch_fail(scratch, FAILURE_EXPRESSION, "a key must be a string, not %s",
                            value_type_name(key));
    const char *text = value_find_param(params, key.text);
    return text ? value_from_trace(scratch, text, params.loose)
                : scratch_fail(scratch, FAILURE_VALUE, "there is no param '%.60s'", key.text);
}

static struct value collect(enum value_type type, struct value *items, size_t count)
{
    struct value collection = {.type = type, .items = items, .count = count};
    if (type == VALUE_SET) {
        collection.count = 0;
        for (size_t i = 0; i < count; i++) {
            if (!value_contains(NULL, collection, items[i]).integer)
                items[collection.count++] = items[i];
        }
    }
    return collection;
}

static struct value call(struct scratch *scratch, const struct function *function,
                         const struct value *args, size_t count)
{
    struct value wanted = {.type = function->object};
    if (wanted.type != VALUE_FAILED && args[0].type != wanted.type)
        return scratch_fail(scratch, FAILURE_EXPRESSION, ".%s() works on %s, not on %s%s",
                            function->name, value_type_name(wanted), value_type_name(args[0]),
                            args[0].type == VALUE_NONE
                                ? "; give .get() a default, as in params.get('label', '')"
                                : "");
    return function->run(&(struct call){scratch, function, args, count});
}

/* The nodes that need the value of every child. */
static struct value evaluate_eagerly(struct evaluation *evaluation, const struct node *node)
{
    struct scratch *scratch = evaluation->scratch;
    struct value *args = scratch_take(scratch, node->children, sizeof(*args)), *arg = args;
    if (!args)
        return FAILED_VALUE;
    for (const struct node *child = node->first; child; child = child->next, arg++) {
        *arg = evaluate(evaluation, child);
        if (arg->type == VALUE_FAILED)
            return FAILED_VALUE;
    }

    switch (node->kind) {
    case NODE_NOT:
        return value_bool(!value_truth(args[0]));
    case NODE_UNARY:
        return operate_unary(scratch, node->operation, args[0]);
    case NODE_BINARY:
        return operate_binary(scratch, node->operation, args[0], args[1]);
    case NODE_INDEX:
        return args[0].type == VALUE_PARAMS ? look_up(scratch, args[0], args[1])
                                            : sequence_index(scratch, args[0], args[1]);
    case NODE_SLICE:
        return sequence_slice(scratch, args[0], args[1], args[2]);
    case NODE_CALL:
        return call(scratch, node->function, args, node->children);
    default:
        return collect(node->collection, args, node->children);
    }
}

static struct value evaluate_comparison(struct evaluation *evaluation, const struct node *node)
{
    struct value left = evaluate(evaluation, node->first);
    if (left.type == VALUE_FAILED)
        return left;
    for (const struct node *child = node->first->next; child; child = child->next) {
        struct value right = evaluate(evaluation, child);
        if (right.type == VALUE_FAILED)
            return right;
        struct value holds =
            operate_binary(evaluation->scratch, child->link.operation, left, right);
        if (holds.type == VALUE_FAILED)
            blame(evaluation, node, child->link.at);
        if (holds.type == VALUE_FAILED || !holds.integer)
            return holds;
        left = right;
    }
    return value_bool(true);
}

/* `and` and `or` give the operand that settles them. */
static struct value evaluate_series(struct evaluation *evaluation, const struct node *node)
{
    for (const struct node *child = node->first;; child = child->next) {
        struct value value = evaluate(evaluation, child);
        if (!child->next || value.type == VALUE_FAILED ||
            value_truth(value) == (node->kind == NODE_OR))
            return value;
    }
}

static struct value evaluate_choice(struct evaluation *evaluation, const struct node *node)
{
    struct value condition = evaluate(evaluation, node->first->next);
    if (condition.type == VALUE_FAILED)
        return condition;
    return evaluate(evaluation, value_truth(condition) ? node->first : node->last);
}

static struct value evaluate_kind(struct evaluation *evaluation, const struct node *node)
{
    switch (node->kind) {
    case NODE_CONSTANT:
        return node->constant;
    case NODE_FIELD:
        return read_field(evaluation, node->field);
    case NODE_PARAMS:
        return read_params(evaluation, node);
    case NODE_PARAM:
        return read_param(evaluation, node);
    case NODE_COMPARISON:
        return evaluate_comparison(evaluation, node);
    case NODE_AND:
    case NODE_OR:
        return evaluate_series(evaluation, node);
    case NODE_CHOICE:
        return evaluate_choice(evaluation, node);
    default:
        return evaluate_eagerly(evaluation, node);
    }
}

struct value evaluate(struct evaluation *evaluation, const struct node *node)
{
    struct value value = evaluate_kind(evaluation, node);
    if (value.type == VALUE_FAILED)
        blame(evaluation, node, node->at);
    else
        evaluation->succeeded[node->id] = true;
    return value;
}
