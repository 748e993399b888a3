/* Recursive descent over Python's grammar, with a level for each form of operator. */
#include <ctype.h>
#include <string.h>

#include "common/text.h"
#include "compare/filter/syntax.h"

enum { MOST_BYTES = 65536, MOST_DEPTH = 200 };

const char *const variable_names[VARIABLES] = {"a",     "b",     "params", "workload",
                                               "event", "index", "frame"};

struct parser {
    struct syntax *syntax;
    struct scratch *scratch; /* its at is that of the token */
    const char *expression;
    const char *token, *token_end; /* the next one, which is empty at the end */
    size_t depth;
};

/* ---- Tokens ---- */

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool is_number(const char *token)
{
    return isdigit((unsigned char)token[*token == '.']);
}

/* The opening quote, after any prefix; or NULL if the token is not a string. */
static const char *find_quote(const char *token)
{
    token += *token && strchr("rRuU", *token);
    return *token == '\'' || *token == '"' ? token : NULL;
}

static const char *skip_symbol(struct parser *parser, const char *at)
{
    /* Longer spellings first. Those with a remedy are habits from other languages. */
    static const char *const symbols[][2] = {
        {"**"},       {"//"},       {"<<"},       {">>"},        {"<="},
        {">="},       {"=="},       {"!="},       {"&&", "and"}, {"||", "or"},
        {"<>", "!="}, {"=>", ">="}, {"=<", "<="}, {"=", "=="},   {"!", "not"}};
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        if (!text_starts_with(at, symbols[i][0]))
            continue;
        if (symbols[i][1])
            scratch_fail(parser->scratch, FAILURE_EXPRESSION, "write '%s' instead of '%s'",
                         symbols[i][1], symbols[i][0]);
        return at + strlen(symbols[i][0]);
    }
    const char *end = skip_characters(at, 1);
    if (!strchr("()[]{},.:+-*/%<>&|^~", *at))
        scratch_fail(parser->scratch, FAILURE_EXPRESSION,
                     "%.*s has no meaning here; text goes between ' or \"", (int)(end - at), at);
    return end;
}

static const char *skip_token(struct parser *parser, const char *token)
{
    const char *quote = find_quote(token), *at = quote ? quote + 1 : token;
    if (quote) {
        for (; *at != *quote; at += at[0] == '\\' && at[1] ? 2 : 1) {
            if (!*at)
                scratch_fail(parser->scratch, FAILURE_EXPRESSION, "this string has no closing %c",
                             *quote);
        }
        return at + 1;
    }
    bool number = is_number(token), has_exponent = number && strncasecmp(token, "0x", 2) != 0;
    while (is_word_character(*at) || (number && *at == '.') ||
           (has_exponent && (*at == '+' || *at == '-') && (at[-1] | 0x20) == 'e'))
        at++;
    return at > token ? at : skip_symbol(parser, at);
}

static void move_to(struct parser *parser, const char *at)
{
    while (isspace((unsigned char)*at) || *at == '#' || text_starts_with(at, "\\\n"))
        at = *at == '#' ? strchrnul(at, '\n') : at + 1;
    parser->scratch->at = (size_t)(at - parser->expression);
    parser->token = at;
    parser->token_end = skip_token(parser, at);
}

/* Whether the token is the first of these words. */
static bool sees(const struct parser *parser, const char *words)
{
    size_t length = (size_t)(parser->token_end - parser->token);
    return length == strcspn(words, " ") && strncmp(parser->token, words, length) == 0;
}

static bool accept(struct parser *parser, const char *words)
{
    const char *start = parser->token, *more = strchr(words, ' ');
    if (!sees(parser, words))
        return false;
    move_to(parser, parser->token_end);
    if (!more || accept(parser, more + 1))
        return true;
    move_to(parser, start);
    return false;
}

static _Noreturn void unexpected(struct parser *parser, const char *wanted)
{
    int length = (int)(parser->token_end - parser->token);
    if (sees(parser, "for") || sees(parser, "lambda"))
        scratch_fail(parser->scratch, FAILURE_EXPRESSION,
                     "filters have no '%.*s'; use 'in', 'or', or .startswith() with a tuple",
                     length, parser->token);
    if (!length)
        scratch_fail(parser->scratch, FAILURE_EXPRESSION, "expected %s, but the filter ends here",
                     wanted);
    scratch_fail(parser->scratch, FAILURE_EXPRESSION, "expected %s, not '%.*s'", wanted,
                 length < 60 ? length : 60, parser->token);
}

static void expect(struct parser *parser, const char *word)
{
    char quoted[16];
    snprintf(quoted, sizeof(quoted), "'%s'", word);
    if (!accept(parser, word))
        unexpected(parser, quoted);
}

/* ---- Nodes ---- */

static void check_depth(struct parser *parser, size_t depth)
{
    if (depth > MOST_DEPTH)
        scratch_fail(parser->scratch, FAILURE_EXPRESSION,
                     "this is nested beyond the limit of %d levels", MOST_DEPTH);
}

/* Returns the parent. The height bounds the evaluator's recursion. */
static struct node *adopt(struct parser *parser, struct node *parent, struct node *child)
{
    array_add(&parent->children, child);
    if (parent->height <= child->height)
        parent->height = child->height + 1;
    check_depth(parser, parent->height);
    return parent;
}

/* The first child may be NULL. A constant is None until it is given a value. */
static struct node *add_node(struct parser *parser, enum node_kind kind, struct node *first)
{
    struct node *node = *array_push(&parser->syntax->nodes, xcalloc(1, sizeof(*node)));
    node->kind = kind;
    node->at = parser->scratch->at;
    return first ? adopt(parser, node, first) : node;
}

/* A node for the token, with its text. */
static struct node *take_token(struct parser *parser, enum node_kind kind)
{
    struct node *node = add_node(parser, kind, NULL);
    node->text = xstrndup(parser->token, (size_t)(parser->token_end - parser->token));
    move_to(parser, parser->token_end);
    return node;
}

static const struct builtin *find_builtin(const struct builtin *table, enum form form,
                                          const char *name)
{
    while (table->name && (table->form != form || strcmp(table->name, name) != 0))
        table++;
    return table->name ? table : NULL;
}

/* ---- Literals ---- */

static _Noreturn void refuse(struct parser *parser, const struct node *node, const char *why)
{
    parser->scratch->at = node->at;
    scratch_fail(parser->scratch, FAILURE_EXPRESSION, "%s", why);
}

static struct value read_number(struct parser *parser, const struct node *node)
{
    wide_int integer;
    double real;
    enum numeral_status status = numeral_read_int(node->text, 0, &integer);
    if (status == NUMERAL_OK)
        return value_int(integer);
    if (strpbrk(node->text, ".eE") && numeral_read_float(node->text, &real))
        return value_float(real);
    parser->scratch->at = node->at;
    if (status == NUMERAL_TOO_LARGE)
        scratch_overflow(parser->scratch);
    refuse(parser, node, "this is not a number; text needs quotes");
}

/* Reads from just after a backslash. 0 if the escape names no character. */
static uint32_t read_code(const char **at)
{
    int digits = **at == 'x' ? 2 : **at == 'u' ? 4 : **at == 'U' ? 8 : 0, base = digits ? 16 : 8;
    uint32_t code = 0;
    int count = 0;
    for (*at += digits > 0; count < (digits ? digits : 3) && numeral_digit(**at) < base; count++)
        code = code * (uint32_t)base + (uint32_t)numeral_digit(*(*at)++);
    return count >= digits && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? code : 0;
}

/* In place, since no escape is shorter than the character that it stands for. */
static struct value read_string(struct parser *parser, struct node *node)
{
    static const char letters[] = "abfnrtv\\'\"", meanings[] = "\a\b\f\n\r\t\v\\'\"";
    bool raw = tolower((unsigned char)*node->text) == 'r';
    char *out = node->text;
    for (const char *at = find_quote(out) + 1, *end = at + strlen(at) - 1; at < end;) {
        char c = *at++;
        if (c != '\\' || raw || !strchr("abfnrtv\\'\"\nxuU01234567", *at)) {
            *out++ = c;
        } else if (*at == '\n') {
            at++;
        } else if (strchr(letters, *at)) {
            *out++ = meanings[strchr(letters, *at++) - letters];
        } else {
            uint32_t code = read_code(&at);
            if (!code)
                refuse(parser, node, "an escape here names no character that a param can hold");
            out += text_encode(out, code);
        }
    }
    *out = '\0';
    return value_string(node->text);
}

/* ---- Expressions ---- */

static struct node *parse_operators(struct parser *parser, enum form loosest);

/* Every cycle of the grammar passes through here, which bounds the parser's recursion. */
static struct node *descend(struct parser *parser, enum form loosest)
{
    check_depth(parser, parser->depth++);
    struct node *node = parse_operators(parser, loosest);
    parser->depth--;
    return node;
}

/* Returns whether there was a comma. */
static bool parse_items(struct parser *parser, struct node *parent, const char *closer)
{
    bool comma = false;
    while (!sees(parser, closer)) {
        adopt(parser, parent, descend(parser, FORM_CHOICE));
        if (!accept(parser, ","))
            break;
        comma = true;
    }
    expect(parser, closer);
    return comma;
}

static _Noreturn void refuse_name(struct parser *parser, const struct node *node, enum form form)
{
    struct strings names = {0};
    for (const struct builtin *builtin = filter_functions; builtin->name; builtin++) {
        if (builtin->form == form)
            strings_add(&names, builtin->name);
    }
    const char *nearest = text_nearest(node->text, &names);
    char why[sizeof(parser->scratch->message)], *all = strings_join(&names, ", ");
    snprintf(why, sizeof(why),
             nearest ? "there is no %s '%.60s'; did you mean '%s'?"
                     : "there is no %s '%.60s'; filters have %s",
             form == FORM_METHOD ? "method" : "function", node->text, nearest ? nearest : all);
    free(all);
    strings_finish(&names);
    refuse(parser, node, why);
}

/* The node has the name. object is NULL for a plain function. */
static struct node *parse_call(struct parser *parser, struct node *node, struct node *object)
{
    enum form form = object ? FORM_METHOD : FORM_FUNCTION;
    node->kind = NODE_CALL;
    if (!(node->builtin = find_builtin(filter_functions, form, node->text)))
        refuse_name(parser, node, form);
    if (object)
        adopt(parser, node, object);
    expect(parser, "(");
    parse_items(parser, node, ")");

    const char *needs = node->builtin->needs + (object != NULL);
    size_t count = node->children.len - (object != NULL), least = strcspn(needs, "|*");
    size_t bound = count < least ? least : strlen(needs) - (needs[least] == '|');
    if (count >= least && (count <= bound || needs[least] == '*'))
        return node;
    parser->scratch->at = node->at;
    scratch_fail(parser->scratch, FAILURE_EXPRESSION, "%s() takes at %s %zu argument%s", node->text,
                 count < least ? "least" : "most", bound, text_plural(bound));
}

/* Any name is a param in the short form, until more is known. */
static struct node *take_name(struct parser *parser, const char *wanted)
{
    static const char *const keywords[] = {"and", "or",   "not", "in",    "is",
                                           "if",  "else", "for", "lambda"};
    bool is_name = isalpha((unsigned char)*parser->token) || *parser->token == '_';
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        is_name &= !sees(parser, keywords[i]);
    if (!is_name)
        unexpected(parser, wanted);
    struct node *node = take_token(parser, NODE_PARAM);
    node->variable = VARIABLE_PARAMS;
    node->loose = true;
    return node;
}

static struct node *parse_name(struct parser *parser)
{
    /* Traces write true and false, so those match the text as well as the truth. */
    static const struct {
        const char *name;
        struct value value;
    } constants[] = {{"None", {.type = VALUE_NONE}},
                     {"True", {.type = VALUE_BOOL, .integer = 1}},
                     {"False", {.type = VALUE_BOOL, .integer = 0}},
                     {"true", {.type = VALUE_STRING, .loose = true, .text = "true"}},
                     {"false", {.type = VALUE_STRING, .loose = true, .text = "false"}}};
    struct node *node = take_name(parser, "a value");
    if (sees(parser, "("))
        return parse_call(parser, node, NULL);
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        if (strcmp(node->text, constants[i].name) == 0) {
            node->kind = NODE_CONSTANT;
            node->value = constants[i].value;
        }
    }
    for (enum variable i = 0; i < VARIABLES; i++) {
        if (strcmp(node->text, variable_names[i]) == 0) {
            node->kind = NODE_VARIABLE;
            node->variable = i;
            node->loose = i != VARIABLE_PARAMS;
        }
    }
    return node;
}

/* If a builtin of this form comes next: a call of it, with its first argument if there is one. */
static struct node *accept_operator(struct parser *parser, enum form form, struct node *first)
{
    size_t at = parser->scratch->at;
    for (const struct builtin *builtin = filter_operators; builtin->name; builtin++) {
        if (builtin->form == form && accept(parser, builtin->name)) {
            struct node *node = add_node(parser, NODE_CALL, first);
            node->builtin = builtin;
            node->at = at;
            return node;
        }
    }
    return NULL;
}

static struct node *parse_atom(struct parser *parser)
{
    bool string = find_quote(parser->token);
    if (string || is_number(parser->token)) {
        struct node *node = take_token(parser, NODE_CONSTANT);
        node->value = string ? read_string(parser, node) : read_number(parser, node);
        return node;
    }
    char opener = *parser->token;
    struct node *node = accept_operator(parser, FORM_BRACKETS, NULL);
    if (!node)
        return parse_name(parser);
    bool comma = parse_items(parser, node, opener == '(' ? ")" : opener == '[' ? "]" : "}");
    return opener == '(' && node->children.len && !comma ? node->children.items[0] : node;
}

/* The node's text becomes a key of these params. */
static struct node *make_key(struct node *node, const struct node *params)
{
    node->kind = NODE_PARAM;
    node->variable = params->variable;
    node->loose = params->loose;
    return node;
}

static struct node *parse_subscript(struct parser *parser, struct node *object)
{
    struct node *from =
        sees(parser, ":") ? add_node(parser, NODE_CONSTANT, NULL) : descend(parser, FORM_CHOICE);
    /* A bare word is the key too, because params['width'] loses its quotes in a shell's quotes. */
    bool is_word = from->kind == NODE_VARIABLE ||
                   (from->kind == NODE_PARAM && from->loose && from->variable == VARIABLE_PARAMS);
    if (node_is_params(object) && (is_word || node_is_string(from)) && accept(parser, "]"))
        return make_key(from, object);

    struct node *node = adopt(parser, add_node(parser, NODE_CALL, object), from);
    bool is_slice = accept(parser, ":");
    node->builtin =
        find_builtin(filter_operators, FORM_SUBSCRIPT, is_slice ? "a slice" : "an index");
    node->at = from->at;
    if (is_slice && !sees(parser, "]"))
        adopt(parser, node, descend(parser, FORM_CHOICE));
    expect(parser, "]");
    return node;
}

static struct node *parse_primary(struct parser *parser)
{
    for (struct node *node = parse_atom(parser);;) {
        if (accept(parser, "[")) {
            node = parse_subscript(parser, node);
        } else if (accept(parser, ".")) {
            struct node *name = take_name(parser, "a method's name");
            node = node_is_params(node) && !sees(parser, "(") ? make_key(name, node)
                                                              : parse_call(parser, name, node);
        } else {
            return node;
        }
    }
}

/* One node for the whole series, so that a long list of alternatives is not deep. */
static struct node *parse_series(struct parser *parser, struct node *node, enum form form)
{
    const char *word = form == FORM_OR ? "or" : "and";
    if (sees(parser, word))
        node = add_node(parser, form == FORM_OR ? NODE_OR : NODE_AND, node);
    while (accept(parser, word))
        adopt(parser, node, parse_operators(parser, form + 1));
    return node;
}

static struct node *parse_comparisons(struct parser *parser, struct node *left)
{
    struct node *chain = NULL;
    for (struct node *link; (link = accept_operator(parser, FORM_COMPARISON, left));) {
        struct node *right = parse_operators(parser, FORM_COMPARISON + 1);
        adopt(parser, link, right);
        chain = chain ? adopt(parser, chain, link) : add_node(parser, NODE_AND, link);
        left = add_node(parser, NODE_AGAIN, NULL);
        left->original = right;
    }
    return chain ? chain : left;
}

/* An expression whose operators all bind at least this tightly. */
static struct node *parse_operators(struct parser *parser, enum form loosest)
{
    if (loosest > FORM_POWER)
        return parse_primary(parser);
    struct node *call;
    if (loosest == FORM_NOT || loosest == FORM_SIGN) {
        call = accept_operator(parser, loosest, NULL);
        return call ? adopt(parser, call, descend(parser, loosest))
                    : parse_operators(parser, loosest + 1);
    }

    struct node *node = parse_operators(parser, loosest + 1);
    if (loosest == FORM_OR || loosest == FORM_AND)
        return parse_series(parser, node, loosest);
    if (loosest == FORM_COMPARISON)
        return parse_comparisons(parser, node);
    if (loosest == FORM_CHOICE && accept(parser, "if")) {
        node = adopt(parser, add_node(parser, NODE_CHOICE, node), parse_operators(parser, FORM_OR));
        expect(parser, "else");
        return adopt(parser, node, descend(parser, FORM_CHOICE));
    }
    /* Only ** groups from the right, and it takes a sign there. */
    while ((call = accept_operator(parser, loosest, node)))
        node = adopt(parser, call,
                     loosest == FORM_POWER ? descend(parser, FORM_SIGN)
                                           : parse_operators(parser, loosest + 1));
    return node;
}

void syntax_parse(struct syntax *syntax, const char *expression, struct scratch *scratch)
{
    if (strlen(expression) > MOST_BYTES)
        scratch_fail(scratch, FAILURE_EXPRESSION, "its length exceeds the limit of %d bytes",
                     MOST_BYTES);
    struct parser parser = {syntax, scratch, .expression = expression};
    move_to(&parser, expression);
    if (*parser.token) {
        syntax->root = parse_operators(&parser, FORM_CHOICE);
    } else { /* Mesa's script takes an empty filter for none. */
        syntax->root = add_node(&parser, NODE_CONSTANT, NULL);
        syntax->root->value = value_bool(true);
    }
    if (*parser.token)
        unexpected(&parser, "an operator");
}

void syntax_finish(struct syntax *syntax)
{
    array_each (node, &syntax->nodes) {
        array_finish(&(*node)->children);
        free((*node)->text);
        free((*node)->stumble);
        free(*node);
    }
    array_finish(&syntax->nodes);
}
