#include "compare/filter/syntax.h"

static struct scratch *work_on(struct evaluation *evaluation, struct node *node)
{
    evaluation->node = node;
    evaluation->scratch.at = node->at;
    return &evaluation->scratch;
}

static struct value read_variable(struct evaluation *evaluation, struct node *node)
{
    struct scratch *scratch = work_on(evaluation, node);
    const struct filter_subject *subject = evaluation->subject;
    const struct params *const sets[] = {subject->a, subject->b, evaluation->side};
    if (node->variable <= VARIABLE_PARAMS)
        return (struct value){VALUE_PARAMS, node->loose, .params = sets[node->variable]};

    const char *text = node->variable == VARIABLE_WORKLOAD ? subject->workload : subject->event;
    if (node->variable == VARIABLE_INDEX || node->variable == VARIABLE_FRAME) {
        char *numeral = scratch_take(scratch, NUMERAL_SIZE, 1);
        numeral_write_int(numeral,
                          node->variable == VARIABLE_INDEX ? subject->index : subject->frame);
        text = numeral;
    }
    return value_from_trace(scratch, text ? text : "", true);
}

static struct value read_param(struct evaluation *evaluation, struct node *node)
{
    const char *text = value_find_param(read_variable(evaluation, node), node->text);
    if (!text)
        scratch_fail(&evaluation->scratch, FAILURE_MISSING_KEY, "a key is missing");
    return value_from_trace(&evaluation->scratch, text, node->loose);
}

static struct value call(struct evaluation *evaluation, struct node *node)
{
    const struct builtin *builtin = node->builtin;
    size_t count = node->children.len;
    struct value *args = scratch_take(work_on(evaluation, node), count, sizeof(*args));
    for (size_t i = 0; i < count; i++)
        args[i] = evaluate(evaluation, node->children.items[i]);

    struct scratch *scratch = work_on(evaluation, node);
    const char *need = builtin->needs;
    for (size_t i = 0; i < count && *(need += *need == '|') != '*'; i++)
        args[i] = value_need(scratch, args[i], *need++, builtin->name);
    return builtin->run(&(struct call){scratch, builtin->name, builtin->variant, args, count});
}

static struct value evaluate_kind(struct evaluation *evaluation, struct node *node)
{
    struct node **child = node->children.items;
    switch (node->kind) {
    case NODE_VARIABLE:
        return read_variable(evaluation, node);
    case NODE_PARAM:
        return read_param(evaluation, node);
    case NODE_CALL:
        return call(evaluation, node);
    case NODE_AGAIN:
        return node->original->value;
    case NODE_AND:
    case NODE_OR: /* these give the operand that settles them */
        while (value_truth(evaluate(evaluation, *child)) == (node->kind == NODE_AND) &&
               child != array_last(&node->children))
            child++;
        return (*child)->value;
    case NODE_CHOICE:
        return evaluate(evaluation, child[value_truth(evaluate(evaluation, child[1])) ? 0 : 2]);
    default:
        return node->value;
    }
}

struct value evaluate(struct evaluation *evaluation, struct node *node)
{
    node->value = evaluate_kind(evaluation, node);
    node->has_worked = true;
    return node->value;
}
