#include "compare/filter/lexer.h"

#include <ctype.h>
#include <string.h>

#include "common/text.h"
#include "compare/filter/numeral.h"
#include "compare/filter/sequence.h"

struct lexer {
    const char *expression, *at;
    struct complaint *complaint;
};

void complain(struct complaint *complaint, size_t at, const char *format, ...)
{
    if (complaint->message)
        return;
    va_list args;
    va_start(args, format);
    *complaint = (struct complaint){xvasprintf(format, args), at};
    va_end(args);
}

static size_t offset(const struct lexer *lexer)
{
    return (size_t)(lexer->at - lexer->expression);
}

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static void take_text(struct lexer *lexer, struct token *token, const char *end)
{
    token->text = xstrndup(lexer->at, (size_t)(end - lexer->at));
    lexer->at = end;
}

static void read_word(struct lexer *lexer, struct token *token)
{
    static const char *const keywords[] = {"and", "or",   "not", "in",    "is",
                                           "if",  "else", "for", "lambda"};
    /* Traces write true and false, so those match the text as well as the truth. */
    static const struct {
        const char *name;
        struct value value;
    } constants[] = {
        {"None", {.type = VALUE_NONE}},
        {"True", {.type = VALUE_BOOL, .integer = 1}},
        {"False", {.type = VALUE_BOOL, .integer = 0}},
        {"true", {.type = VALUE_STRING, .loose = true, .text = "true"}},
        {"false", {.type = VALUE_STRING, .loose = true, .text = "false"}},
    };

    const char *end = lexer->at;
    while (is_word_character(*end))
        end++;
    take_text(lexer, token, end);
    token->kind = TOKEN_NAME;
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (strcmp(token->text, keywords[i]) == 0)
            token->kind = TOKEN_SYMBOL;
    }
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        if (strcmp(token->text, constants[i].name) == 0) {
            token->kind = TOKEN_CONSTANT;
            token->value = constants[i].value;
        }
    }
}

static void read_number(struct lexer *lexer, struct token *token)
{
    bool hexadecimal = strncasecmp(lexer->at, "0x", 2) == 0;
    const char *end = lexer->at + 1;
    while (is_word_character(*end) || *end == '.' ||
           ((*end == '+' || *end == '-') && (end[-1] | 0x20) == 'e' && !hexadecimal))
        end++;
    take_text(lexer, token, end);
    token->kind = TOKEN_CONSTANT;

    wide_int integer;
    double real;
    enum numeral_status status = numeral_read_int(token->text, 0, &integer);
    if (status == NUMERAL_OK)
        token->value = value_int(integer);
    else if (status == NUMERAL_TOO_LARGE)
        complain(lexer->complaint, token->at, "this integer exceeds the limit of %d bits",
                 WIDE_INT_BITS);
    else if (strpbrk(token->text, ".eE") && numeral_read_float(token->text, &real))
        token->value = value_float(real);
    else
        complain(lexer->complaint, token->at, "%.60s is not a number; text needs quotes",
                 token->text);
}

static uint32_t read_code(struct lexer *lexer, int base, int least, int most)
{
    size_t at = offset(lexer);
    uint32_t code = 0;
    int digits = 0;
    for (; digits < most && numeral_digit(*lexer->at) < base; digits++)
        code = code * (uint32_t)base + (uint32_t)numeral_digit(*lexer->at++);
    if (digits >= least && code > 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff))
        return code;
    complain(lexer->complaint, at, "this escape names no character that a param can hold");
    return '?';
}

/* From just after the backslash. Returns the end of what it wrote. */
static char *read_escape(struct lexer *lexer, char *out)
{
    static const char letters[] = "abfnrtv\\'\"", meanings[] = "\a\b\f\n\r\t\v\\'\"";
    char c = *lexer->at;
    if (numeral_digit(c) < 8)
        return out + text_encode(out, read_code(lexer, 8, 1, 3));
    lexer->at++;

    int digits = c == 'x' ? 2 : c == 'u' ? 4 : c == 'U' ? 8 : 0;
    if (digits)
        return out + text_encode(out, read_code(lexer, 16, digits, digits));
    const char *letter = strchr(letters, c);
    if (letter) {
        *out++ = meanings[letter - letters];
    } else if (c != '\n') {
        *out++ = '\\';
        *out++ = c;
    }
    return out;
}

static void read_string(struct lexer *lexer, struct token *token, bool raw)
{
    char quote = *lexer->at++;
    const char *end = lexer->at;
    while (*end && *end != quote)
        end += end[0] == '\\' && end[1] ? 2 : 1;
    if (!*end) {
        complain(lexer->complaint, token->at, "this string has no closing %c", quote);
        return;
    }

    /* No escape is shorter than the character that it stands for. */
    char *out = token->text = xcalloc((size_t)(end - lexer->at) + 1, 1);
    while (lexer->at < end) {
        char c = *lexer->at++;
        if (c == '\\' && !raw)
            out = read_escape(lexer, out);
        else
            *out++ = c;
    }
    lexer->at++;
    token->kind = TOKEN_CONSTANT;
    token->value = value_string(token->text);
}

static void read_symbol(struct lexer *lexer, struct token *token)
{
    /* Longer spellings first. Those with a remedy are habits from other languages. */
    static const struct {
        const char *spelling, *remedy;
    } symbols[] = {
        {"**", NULL}, {"//", NULL}, {"<<", NULL}, {">>", NULL},  {"<=", NULL},
        {">=", NULL}, {"==", NULL}, {"!=", NULL}, {"&&", "and"}, {"||", "or"},
        {"<>", "!="}, {"=>", ">="}, {"=<", "<="}, {"=", "=="},   {"!", "not"},
    };
    const char *end = sequence_advance(lexer->at);
    bool known = strchr("()[]{},.:+-*/%<>&|^~", *lexer->at);
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        if (!text_starts_with(lexer->at, symbols[i].spelling))
            continue;
        if (symbols[i].remedy)
            complain(lexer->complaint, token->at, "write '%s' instead of '%s'", symbols[i].remedy,
                     symbols[i].spelling);
        end = lexer->at + strlen(symbols[i].spelling);
        known = true;
        break;
    }
    take_text(lexer, token, end);
    token->kind = TOKEN_SYMBOL;
    if (!known)
        complain(lexer->complaint, token->at, "%s has no meaning here; text goes between ' or \"",
                 token->text);
}

static bool is_quote(char c)
{
    return c == '\'' || c == '"';
}

static void read_token(struct lexer *lexer, struct token *token)
{
    const char *at = lexer->at;
    if (is_quote(at[0]) || (strchr("rRuU", at[0]) && is_quote(at[1]))) {
        lexer->at += !is_quote(at[0]);
        read_string(lexer, token, at[0] == 'r' || at[0] == 'R');
    } else if (numeral_digit(at[at[0] == '.']) < 10) {
        read_number(lexer, token);
    } else if (is_word_character(at[0])) {
        read_word(lexer, token);
    } else {
        read_symbol(lexer, token);
    }
}

static void skip_blanks(struct lexer *lexer)
{
    while (isspace((unsigned char)*lexer->at) || *lexer->at == '#' ||
           text_starts_with(lexer->at, "\\\n"))
        lexer->at = *lexer->at == '#' ? strchrnul(lexer->at, '\n') : lexer->at + 1;
}

void tokens_init(struct tokens *tokens, const char *expression, struct complaint *complaint)
{
    struct lexer lexer = {expression, expression, complaint};
    *tokens = (struct tokens){0};
    for (skip_blanks(&lexer); *lexer.at && !complaint->message; skip_blanks(&lexer))
        read_token(&lexer, array_push(tokens, (struct token){.at = offset(&lexer)}));
    array_add(tokens, (struct token){.kind = TOKEN_END, .at = offset(&lexer)});
}

void tokens_finish(struct tokens *tokens)
{
    array_each (token, tokens)
        free(token->text);
    array_finish(tokens);
}
