/* Splits a filter into tokens. */
#ifndef UTC_FILTER_LEXER_H
#define UTC_FILTER_LEXER_H

#include "common/array.h"
#include "compare/filter/value.h"

enum token_kind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_SYMBOL, /* punctuation or a keyword */
    TOKEN_CONSTANT,
};

struct token {
    enum token_kind kind;
    size_t at;          /* its offset in the expression */
    char *text;         /* as written; for a string, its content */
    struct value value; /* of a constant; a string borrows text */
};

/* The first thing wrong with an expression. */
struct complaint {
    char *message; /* NULL if nothing is */
    size_t at;
};

/* Does nothing if there is a message already. */
PRINTF_LIKE(3, 4) void complain(struct complaint *complaint, size_t at, const char *format, ...);

struct tokens {
    struct token *items; /* the last is TOKEN_END */
    size_t len, capacity;
};

/* The expression is valid UTF-8. Stops at the first complaint. */
void tokens_init(struct tokens *tokens, const char *expression, struct complaint *complaint);
void tokens_finish(struct tokens *tokens);

#endif
