/* What the operators of a filter do. Operands are never failed values. */
#ifndef UTC_FILTER_OPERATORS_H
#define UTC_FILTER_OPERATORS_H

#include "compare/filter/value.h"

/* From the loosest binding to the tightest. */
enum precedence {
    PRECEDENCE_COMPARISON,
    PRECEDENCE_BIT_OR,
    PRECEDENCE_BIT_XOR,
    PRECEDENCE_BIT_AND,
    PRECEDENCE_SHIFT,
    PRECEDENCE_SUM,
    PRECEDENCE_PRODUCT,
    PRECEDENCE_UNARY,
    PRECEDENCE_POWER,
};

/* Two-word spellings come before their first word. */
#define OPERATIONS(X)                                                                              \
    X(EQUAL, "==", COMPARISON)                                                                     \
    X(NOT_EQUAL, "!=", COMPARISON)                                                                 \
    X(LESS, "<", COMPARISON)                                                                       \
    X(LESS_EQUAL, "<=", COMPARISON)                                                                \
    X(GREATER, ">", COMPARISON)                                                                    \
    X(GREATER_EQUAL, ">=", COMPARISON)                                                             \
    X(NOT_IN, "not in", COMPARISON)                                                                \
    X(IN, "in", COMPARISON)                                                                        \
    X(IS_NOT, "is not", COMPARISON)                                                                \
    X(IS, "is", COMPARISON)                                                                        \
    X(BIT_OR, "|", BIT_OR)                                                                         \
    X(BIT_XOR, "^", BIT_XOR)                                                                       \
    X(BIT_AND, "&", BIT_AND)                                                                       \
    X(SHIFT_LEFT, "<<", SHIFT)                                                                     \
    X(SHIFT_RIGHT, ">>", SHIFT)                                                                    \
    X(ADD, "+", SUM)                                                                               \
    X(SUBTRACT, "-", SUM)                                                                          \
    X(MULTIPLY, "*", PRODUCT)                                                                      \
    X(DIVIDE, "/", PRODUCT)                                                                        \
    X(FLOOR_DIVIDE, "//", PRODUCT)                                                                 \
    X(MODULO, "%", PRODUCT)                                                                        \
    X(PLUS, "+", UNARY)                                                                            \
    X(NEGATE, "-", UNARY)                                                                          \
    X(INVERT, "~", UNARY)                                                                          \
    X(POWER, "**", POWER)

enum operation {
#define X(name, spelling, precedence) OPERATION_##name,
    OPERATIONS(X)
#undef X
        OPERATION_COUNT
};

struct operation_syntax {
    const char *spelling;
    enum precedence precedence;
};

extern const struct operation_syntax operation_syntax[OPERATION_COUNT];

struct value operate_unary(struct scratch *scratch, enum operation operation, struct value operand);
struct value operate_binary(struct scratch *scratch, enum operation operation, struct value left,
                            struct value right);
/* The failure for an integer that does not fit. */
struct value operate_overflow(struct scratch *scratch);

#endif
