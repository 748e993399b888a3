/* Recursive descent over Python's grammar. After a complaint every token reads as the end, so the
 * descent unwinds by itself and no function here returns NULL. */
#include <string.h>

#include "common/text.h"
#include "compare/filter/syntax.h"

struct parser {
    struct syntax *syntax;
    const struct token *token;
    struct complaint *complaint;
    size_t depth;
};

static const struct {
    const char *name;
    struct node node;
} reserved[] = {
    {"params", {.kind = NODE_PARAMS, .source = SOURCE_EITHER}},
    {"a", {.kind = NODE_PARAMS, .source = SOURCE_A, .loose = true}},
    {"b", {.kind = NODE_PARAMS, .source = SOURCE_B, .loose = true}},
    {"workload", {.kind = NODE_FIELD, .field = FIELD_WORKLOAD}},
    {"event", {.kind = NODE_FIELD, .field = FIELD_EVENT}},
    {"index", {.kind = NODE_FIELD, .field = FIELD_INDEX}},
    {"frame", {.kind = NODE_FIELD, .field = FIELD_FRAME}},
};

const char *syntax_reserved_name(size_t which)
{
    return which < COUNT_OF(reserved) ? reserved[which].name : NULL;
}

static const struct token *peek(const struct parser *parser)
{
    return parser->complaint->message ? array_last(&parser->syntax->tokens) : parser->token;
}

/* How many tokens from here spell these words; 0 if they do not. */
static size_t spelt(const struct parser *parser, const char *words)
{
    for (const struct token *token = peek(parser); token->kind == TOKEN_SYMBOL; token++) {
        size_t length = strcspn(words, " ");
        if (strncmp(token->text, words, length) != 0 || token->text[length])
            break;
        if (!words[length])
            return (size_t)(token - parser->token) + 1;
        words += length + 1;
    }
    return 0;
}

static bool accept(struct parser *parser, const char *words)
{
    size_t count = spelt(parser, words);
    parser->token += count;
    return count > 0;
}

static void unexpected(struct parser *parser, const char *wanted)
{
    const struct token *token = peek(parser);
    if (spelt(parser, "for") || spelt(parser, "lambda"))
        complain(parser->complaint, token->at,
                 "filters have no '%s'; use 'in', 'or', or .startswith() with a tuple",
                 token->text);
    else if (token->kind == TOKEN_END)
        complain(parser->complaint, token->at, "expected %s, but the filter ends here", wanted);
    else
        complain(parser->complaint, token->at, "expected %s, not '%.60s'", wanted, token->text);
}

static void expect(struct parser *parser, const char *word)
{
    char quoted[16];
    snprintf(quoted, sizeof(quoted), "'%s'", word);
    if (!accept(parser, word))
        unexpected(parser, quoted);
}

static void check_depth(struct parser *parser, size_t depth)
{
    if (depth > SYNTAX_MOST_DEPTH)
        complain(parser->complaint, peek(parser)->at,
                 "this is nested beyond the limit of %d levels", SYNTAX_MOST_DEPTH);
}

static struct node *add_node(struct parser *parser, size_t at, struct node node)
{
    node.id = parser->syntax->nodes.len;
    node.at = at;
    return *array_push(&parser->syntax->nodes, xmemdup(&node, sizeof(node)));
}

static struct node *add_constant(struct parser *parser, size_t at, struct value value)
{
    return add_node(parser, at, (struct node){.kind = NODE_CONSTANT, .constant = value});
}

/* Returns the parent. The height bounds the evaluator's recursion. */
static struct node *adopt(struct parser *parser, struct node *parent, struct node *child)
{
    *(parent->last ? &parent->last->next : &parent->first) = child;
    parent->last = child;
    parent->children++;
    if (parent->height <= child->height)
        parent->height = child->height + 1;
    check_depth(parser, parent->height);
    return parent;
}

static struct node *wrap(struct parser *parser, size_t at, struct node node, struct node *child)
{
    return adopt(parser, add_node(parser, at, node), child);
}

/* Every cycle of the grammar passes through here, which bounds the parser's recursion. */
static struct node *descend(struct parser *parser, struct node *(*rule)(struct parser *))
{
    check_depth(parser, parser->depth++);
    struct node *node = rule(parser);
    parser->depth--;
    return node;
}

static struct node *parse_expression(struct parser *parser);

/* Returns whether there was a comma. */
static bool parse_items(struct parser *parser, struct node *parent, const char *closer)
{
    bool comma = false;
    while (!spelt(parser, closer)) {
        adopt(parser, parent, descend(parser, parse_expression));
        if (!accept(parser, ","))
            break;
        comma = true;
    }
    expect(parser, closer);
    return comma;
}

static void complain_of_name(struct parser *parser, const struct token *name,
                             const struct function *table, const char *what)
{
    struct strings names = {0};
    for (; table->name; table++)
        strings_add(&names, table->name);
    const char *nearest = text_nearest(name->text, &names);
    char *all = strings_join(&names, ", ");
    if (nearest)
        complain(parser->complaint, name->at, "there is no %s '%.60s'; did you mean '%s'?", what,
                 name->text, nearest);
    else
        complain(parser->complaint, name->at, "there is no %s '%.60s'; filters have %s", what,
                 name->text, all);
    free(all);
    strings_finish(&names);
}

/* From just after the name. object is NULL for a plain function. */
static struct node *parse_call(struct parser *parser, const struct token *name, struct node *object)
{
    const struct function *table = object ? filter_methods : filter_functions, *function = table;
    while (function->name && strcmp(function->name, name->text) != 0)
        function++;
    if (!function->name)
        complain_of_name(parser, name, table, object ? "method" : "function");

    struct node *call =
        add_node(parser, name->at, (struct node){.kind = NODE_CALL, .function = function});
    if (object)
        adopt(parser, call, object);
    expect(parser, "(");
    parse_items(parser, call, ")");
    size_t count = call->children - (object != NULL);
    size_t bound = count < function->least ? function->least : function->most;
    if (count < function->least || count > function->most)
        complain(parser->complaint, name->at, "%s() takes at %s %zu argument%s", name->text,
                 count < bound ? "least" : "most", bound, text_plural(bound));
    return call;
}

static struct node *parse_name(struct parser *parser)
{
    const struct token *name = parser->token++;
    if (spelt(parser, "("))
        return parse_call(parser, name, NULL);
    for (size_t i = 0; i < COUNT_OF(reserved); i++) {
        if (strcmp(name->text, reserved[i].name) == 0)
            return add_node(parser, name->at, reserved[i].node);
    }
    return add_node(parser, name->at,
                    (struct node){.kind = NODE_PARAM, .loose = true, .key = name->text});
}

static struct node *parse_atom(struct parser *parser)
{
    static const struct {
        const char *opener, *closer;
        enum value_type type;
    } brackets[] = {{"(", ")", VALUE_TUPLE}, {"[", "]", VALUE_LIST}, {"{", "}", VALUE_SET}};

    const struct token *token = peek(parser);
    if (token->kind == TOKEN_NAME)
        return parse_name(parser);
    if (token->kind == TOKEN_CONSTANT)
        return add_constant(parser, token->at, parser->token++->value);
    for (size_t i = 0; i < COUNT_OF(brackets); i++) {
        if (!accept(parser, brackets[i].opener))
            continue;
        struct node *node =
            add_node(parser, token->at,
                     (struct node){.kind = NODE_COLLECTION, .collection = brackets[i].type});
        bool comma = parse_items(parser, node, brackets[i].closer);
        return brackets[i].type == VALUE_TUPLE && node->first && !comma ? node->first : node;
    }
    unexpected(parser, "a value");
    return add_constant(parser, token->at, NONE_VALUE);
}

static struct node *name_key(struct node *params, size_t at, const char *key)
{
    params->kind = NODE_PARAM;
    params->at = at;
    params->key = key;
    return params;
}

static struct node *parse_bound(struct parser *parser)
{
    return spelt(parser, ":") || spelt(parser, "]")
               ? add_constant(parser, peek(parser)->at, NONE_VALUE)
               : descend(parser, parse_expression);
}

/* From just after the bracket. */
static struct node *parse_subscript(struct parser *parser, struct node *object)
{
    /* A bare word is the key too, because params['width'] loses its quotes in a shell's quotes. */
    const struct token *key = peek(parser);
    if (object->kind == NODE_PARAMS &&
        (key->kind == TOKEN_NAME || key->value.type == VALUE_STRING)) {
        parser->token++;
        if (accept(parser, "]"))
            return name_key(object, key->at, key->text);
        parser->token--;
    }

    if (spelt(parser, "]"))
        unexpected(parser, "a value");
    struct node *node = wrap(parser, key->at, (struct node){.kind = NODE_INDEX}, object);
    adopt(parser, node, parse_bound(parser));
    if (accept(parser, ":")) {
        node->kind = NODE_SLICE;
        adopt(parser, node, parse_bound(parser));
    }
    expect(parser, "]");
    return node;
}

/* From just after the dot. */
static struct node *parse_member(struct parser *parser, struct node *object)
{
    const struct token *name = peek(parser);
    if (name->kind != TOKEN_NAME) {
        unexpected(parser, "a method's name");
        return object;
    }
    parser->token++;
    if (object->kind == NODE_PARAMS && !spelt(parser, "("))
        return name_key(object, name->at, name->text);
    return parse_call(parser, name, object);
}

static struct node *parse_primary(struct parser *parser)
{
    for (struct node *node = parse_atom(parser);;) {
        if (accept(parser, "["))
            node = parse_subscript(parser, node);
        else if (accept(parser, "."))
            node = parse_member(parser, node);
        else
            return node;
    }
}

/* Takes an operator of this precedence, if one comes next, into a node of that kind. */
static bool accept_operator(struct parser *parser, enum precedence precedence, struct node *node)
{
    node->at = peek(parser)->at;
    for (enum operation i = 0; i < OPERATION_COUNT; i++) {
        if (operation_syntax[i].precedence == precedence &&
            accept(parser, operation_syntax[i].spelling)) {
            node->operation = i;
            return true;
        }
    }
    return false;
}

static struct node *parse_unary(struct parser *parser)
{
    struct node sign = {.kind = NODE_UNARY}, power = {.kind = NODE_BINARY};
    if (accept_operator(parser, PRECEDENCE_UNARY, &sign))
        return wrap(parser, sign.at, sign, descend(parser, parse_unary));
    struct node *node = parse_primary(parser);
    if (!accept_operator(parser, PRECEDENCE_POWER, &power))
        return node;
    node = wrap(parser, power.at, power, node);
    return adopt(parser, node, descend(parser, parse_unary));
}

static struct node *parse_binary(struct parser *parser, enum precedence precedence)
{
    if (precedence == PRECEDENCE_UNARY)
        return parse_unary(parser);
    struct node *node = parse_binary(parser, precedence + 1), binary = {.kind = NODE_BINARY};
    while (accept_operator(parser, precedence, &binary)) {
        node = wrap(parser, binary.at, binary, node);
        adopt(parser, node, parse_binary(parser, precedence + 1));
    }
    return node;
}

static struct node *parse_comparison(struct parser *parser)
{
    struct node *first = parse_binary(parser, PRECEDENCE_BIT_OR), *node = first;
    struct node link = {.kind = NODE_COMPARISON};
    while (accept_operator(parser, PRECEDENCE_COMPARISON, &link)) {
        if (node == first)
            node = wrap(parser, link.at, link, first);
        struct node *operand = parse_binary(parser, PRECEDENCE_BIT_OR);
        operand->link.operation = link.operation;
        operand->link.at = link.at;
        adopt(parser, node, operand);
    }
    return node;
}

static struct node *parse_not(struct parser *parser)
{
    size_t at = peek(parser)->at;
    return accept(parser, "not")
               ? wrap(parser, at, (struct node){.kind = NODE_NOT}, descend(parser, parse_not))
               : parse_comparison(parser);
}

/* One node for the whole series, so that a long list of alternatives is not deep. */
static struct node *parse_series(struct parser *parser, const char *word, enum node_kind kind,
                                 struct node *(*operand)(struct parser *))
{
    struct node *node = operand(parser);
    if (!spelt(parser, word))
        return node;
    node = wrap(parser, peek(parser)->at, (struct node){.kind = kind}, node);
    while (accept(parser, word))
        adopt(parser, node, operand(parser));
    return node;
}

static struct node *parse_and(struct parser *parser)
{
    return parse_series(parser, "and", NODE_AND, parse_not);
}

static struct node *parse_or(struct parser *parser)
{
    return parse_series(parser, "or", NODE_OR, parse_and);
}

static struct node *parse_expression(struct parser *parser)
{
    struct node *node = parse_or(parser);
    if (!accept(parser, "if"))
        return node;
    node = wrap(parser, node->at, (struct node){.kind = NODE_CHOICE}, node);
    adopt(parser, node, parse_or(parser));
    expect(parser, "else");
    return adopt(parser, node, descend(parser, parse_expression));
}

void syntax_init(struct syntax *syntax, const char *expression, struct complaint *complaint)
{
    *syntax = (struct syntax){0};
    if (strlen(expression) > SYNTAX_MOST_BYTES)
        complain(complaint, 0, "its length exceeds the limit of %d bytes", SYNTAX_MOST_BYTES);
    tokens_init(&syntax->tokens, expression, complaint);

    struct parser parser = {syntax, syntax->tokens.items, complaint, 0};
    /* Mesa's script takes an empty filter for none. */
    syntax->root = peek(&parser)->kind == TOKEN_END ? add_constant(&parser, 0, value_bool(true))
                                                    : parse_expression(&parser);
    if (peek(&parser)->kind != TOKEN_END)
        unexpected(&parser, "an operator");
}

void syntax_finish(struct syntax *syntax)
{
    array_each (node, &syntax->nodes)
        free(*node);
    array_finish(&syntax->nodes);
    tokens_finish(&syntax->tokens);
}
