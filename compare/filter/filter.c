/* Runs a filter over the events, and tells from how it fared whether it means what its user did. */
#include "compare/filter/filter.h"

#include <string.h>

#include "common/text.h"
#include "compare/filter/syntax.h"

enum { MOST_KEYS_REMEMBERED = 512, MOST_KEYS_LISTED = 40 };

struct filter {
    char *expression;
    struct syntax syntax;
    struct evaluation evaluation;
    char *fault; /* in the expression itself; nothing is evaluated after one */
    /* The keys that it relies on and that no event has had so far, which are likely misspelt. */
    ARRAY(const struct node *) unmet;
    struct key_list met;       /* gathered only while some are unmet */
    size_t subjects, stumbled; /* the second: left out with a failure on a value */
};

static size_t column_of(const struct filter *filter, size_t at)
{
    return count_characters(filter->expression, at) + 1;
}

/* The message, then the part of the expression around the column, then a caret. */
static PRINTF_LIKE(3, 4) char *explain(const struct filter *filter, size_t at, const char *format,
                                       ...)
{
    enum { CONTEXT = 72 };
    size_t before = column_of(filter, at) - 1, shown = before < CONTEXT ? before : CONTEXT;
    const char *start = skip_characters(filter->expression, before - shown);
    const char *end = skip_characters(start, shown + CONTEXT), *dots = shown < before ? "..." : "";
    char *part = xstrndup(start, (size_t)(end - start));
    for (char *c = part; *c; c++)
        *c = (char)((unsigned char)*c < ' ' ? ' ' : *c);

    va_list args;
    va_start(args, format);
    char *raw = xvasprintf(format, args), *message = text_printable(raw);
    va_end(args);
    char *text = xasprintf("--filter, column %zu: %s\n    %s%s%s\n    %*s^", before + 1, message,
                           dots, part, *end ? "..." : "", (int)(strlen(dots) + shown), "");
    free(message);
    free(raw);
    free(part);
    return text;
}

static void note_failure(struct filter *filter)
{
    const struct scratch *scratch = &filter->evaluation.scratch;
    if (scratch->failure == FAILURE_EXPRESSION)
        filter->fault = explain(filter, scratch->at, "%s", scratch->message);
    else if (scratch->failure == FAILURE_VALUE && !filter->evaluation.node->stumble)
        filter->evaluation.node->stumble = xstrdup(scratch->message);
}

/* params, or params.keys(). */
static bool lists_params(const struct node *node)
{
    return node_is_params(node) ||
           (node->kind == NODE_CALL && node->builtin->needs[0] == 'p' && node->children.len == 1 &&
            node_is_params(*node->children.items));
}

/* A filter that asks for a key by 'k' in params or params.get('k') knows that it may be missing,
 * wherever else it uses it. */
static void list_needed_keys(struct filter *filter)
{
    struct strings asked = {0};
    array_each (node, &filter->syntax.nodes) {
        struct node **pair = (*node)->children.items;
        for (int i = 0; (*node)->children.len >= 2 && i < 2; i++) {
            if (node_is_string(pair[i]) && lists_params(pair[!i]))
                strings_add(&asked, pair[i]->value.text);
        }
    }
    array_each (node, &filter->syntax.nodes) {
        if ((*node)->kind == NODE_PARAM && !strings_has(&asked, (*node)->text))
            array_add(&filter->unmet, *node);
    }
    strings_finish(&asked);
}

static void parse(struct filter *filter)
{
    if (setjmp(filter->evaluation.scratch.on_failure))
        note_failure(filter);
    else
        syntax_parse(&filter->syntax, filter->expression, &filter->evaluation.scratch);
}

struct filter *filter_create(const char *expression, char **error)
{
    struct filter *filter = xcalloc(1, sizeof(*filter));
    filter->expression = text_utf8(expression);
    filter->evaluation.scratch.memory = xreallocarray(NULL, SCRATCH_BYTES, 1);
    parse(filter);
    if (filter->fault) {
        *error = xstrdup(filter->fault);
        filter_destroy(filter);
        return NULL;
    }
    list_needed_keys(filter);
    return filter;
}

void filter_destroy(struct filter *filter)
{
    if (!filter)
        return;
    if (filter->evaluation.scratch.letters)
        freelocale(filter->evaluation.scratch.letters);
    free(filter->evaluation.scratch.memory);
    free(filter->fault);
    free(filter->expression);
    array_finish(&filter->unmet);
    key_list_finish(&filter->met);
    syntax_finish(&filter->syntax);
    free(filter);
}

static void meet_keys(struct filter *filter, const struct params *params)
{
    size_t left = 0;
    array_each (node, &filter->unmet) {
        struct value side = {VALUE_PARAMS, (*node)->loose, .params = params};
        if (!value_find_param(side, (*node)->text))
            filter->unmet.items[left++] = *node;
    }
    filter->unmet.len = left;
    if (left > 0 && filter->met.keys.len < MOST_KEYS_REMEMBERED) {
        params_each (param, params)
            key_list_add(&filter->met, param.key);
    }
}

static bool side_passes(struct filter *filter, const struct params *side, bool *stumbled)
{
    struct evaluation *evaluation = &filter->evaluation;
    evaluation->side = side;
    evaluation->scratch.used = 0;
    if (setjmp(evaluation->scratch.on_failure) == 0)
        return !filter->fault && value_truth(evaluate(evaluation, filter->syntax.root));
    note_failure(filter);
    *stumbled |= evaluation->scratch.failure != FAILURE_MISSING_KEY;
    return false;
}

bool filter_keeps(struct filter *filter, const struct filter_subject *subject)
{
    meet_keys(filter, subject->a);
    meet_keys(filter, subject->b);
    filter->evaluation.subject = subject;
    bool stumbled = false;
    bool kept = side_passes(filter, subject->a, &stumbled) ||
                (subject->b != subject->a && side_passes(filter, subject->b, &stumbled));
    filter->subjects++;
    filter->stumbled += stumbled && !kept;
    return kept;
}

static char *suggest_key(const struct filter *filter, const struct node *node)
{
    bool bare = node->loose && node->variable == VARIABLE_PARAMS;
    const struct strings *met = &filter->met.keys;
    struct strings names = {0};
    array_each (key, met)
        strings_add(&names, *key);
    for (size_t i = VARIABLE_PARAMS; bare && i < VARIABLES; i++) /* a and b are near every word */
        strings_add(&names, variable_names[i]);
    if (node->loose && strings_has(met, "str"))
        strings_add(&names, "label");

    const char *nearest = text_nearest(node->text, &names);
    struct strings listed = {met->items,
                             .len = met->len < MOST_KEYS_LISTED ? met->len : MOST_KEYS_LISTED};
    char *list = strings_join(&listed, ", ");
    char *advice = nearest ? xasprintf("did you mean '%s'?", nearest)
                   : !met->len
                       ? xstrdup("these traces have no params at all")
                       : xasprintf("%sthe events have %s%s", bare ? "text needs quotes, and " : "",
                                   list, listed.len < met->len ? " and more" : "");
    free(list);
    strings_finish(&names);
    return advice;
}

char *filter_check(const struct filter *filter)
{
    if (filter->subjects && filter->unmet.len) {
        const struct node *node = filter->unmet.items[0];
        char *advice = suggest_key(filter, node);
        char *error =
            explain(filter, node->at, "no event has the param '%.60s'; %s", node->text, advice);
        free(advice);
        return error;
    }
    /* A node that fails on some values is forgiven if it works on any. */
    array_each (node, &filter->syntax.nodes) {
        if (!filter->fault && (*node)->stumble && !(*node)->has_worked)
            return explain(filter, (*node)->at, "this fails for every event that reaches it: %s",
                           (*node)->stumble);
    }
    return xstrdup_or_null(filter->fault);
}

/* params['width'] == 640 is valid Python, and never true. */
static bool equates_text_with_number(const struct node *node)
{
    bool has_text = false, has_number = false;
    array_each (child, &node->children) {
        const struct node *operand = (*child)->original ? (*child)->original : *child;
        has_text |= operand->kind == NODE_PARAM && !operand->loose;
        has_number |= operand->kind == NODE_CONSTANT && value_is_number(operand->value);
    }
    return has_text && has_number && node->kind == NODE_CALL &&
           (strcmp(node->builtin->name, "==") == 0 || strcmp(node->builtin->name, "!=") == 0);
}

void filter_add_warnings(const struct filter *filter, struct strings *warnings)
{
    const struct node *failed = NULL;
    array_each (node, &filter->syntax.nodes) {
        if (!failed && (*node)->stumble)
            failed = *node;
        if (equates_text_with_number(*node))
            strings_addf(warnings,
                         "--filter, column %zu: params[...] is a string, so it never equals a "
                         "number or a bool; put quotes around the value, or use the bare name.",
                         column_of(filter, (*node)->at));
    }
    if (failed && filter->stumbled > 0)
        strings_addf(warnings,
                     "--filter left out %zu event%s on which it failed, such as at column %zu: %s.",
                     filter->stumbled, text_plural(filter->stumbled), column_of(filter, failed->at),
                     failed->stumble);
}
