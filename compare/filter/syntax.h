/* A filter as a tree. */
#ifndef UTC_FILTER_SYNTAX_H
#define UTC_FILTER_SYNTAX_H

#include "compare/filter/functions.h"
#include "compare/filter/lexer.h"
#include "compare/filter/operators.h"

enum { SYNTAX_MOST_BYTES = 65536, SYNTAX_MOST_DEPTH = 200 };

/* Each comment lists the node's children. */
enum node_kind {
    NODE_CONSTANT,
    NODE_FIELD,
    NODE_PARAMS,
    NODE_PARAM,      /* a key that is written out: width, params['width'], a.width */
    NODE_COLLECTION, /* its items */
    NODE_NOT,        /* operand */
    NODE_UNARY,      /* operand */
    NODE_BINARY,     /* left, right */
    NODE_COMPARISON, /* operands, each after the first with its link to the one before */
    NODE_AND,        /* operands */
    NODE_OR,         /* operands */
    NODE_CHOICE,     /* value, condition, alternative */
    NODE_INDEX,      /* sequence or params, index or key */
    NODE_SLICE,      /* sequence, from, to */
    NODE_CALL,       /* a method's object, then the arguments */
};

enum field { FIELD_WORKLOAD, FIELD_EVENT, FIELD_INDEX, FIELD_FRAME };
enum source { SOURCE_EITHER, SOURCE_A, SOURCE_B };

struct node {
    enum node_kind kind;
    size_t id; /* into syntax.nodes */
    size_t at; /* where messages point */
    struct node *first, *last, *next;
    size_t children, height;
    struct {
        enum operation operation;
        size_t at;
    } link;
    union {
        struct value constant;
        enum field field;
        struct {
            enum source source;
            bool loose;
            const char *key; /* of NODE_PARAM */
        };
        enum value_type collection;
        enum operation operation;
        const struct function *function;
    };
};

struct syntax {
    struct tokens tokens; /* own the text that nodes point to */
    ARRAY(struct node *) nodes;
    const struct node *root;
};

/* The tree is usable only if there is no complaint. Finish it either way. */
void syntax_init(struct syntax *syntax, const char *expression, struct complaint *complaint);
void syntax_finish(struct syntax *syntax);

/* The names that are not params. NULL after the last. */
const char *syntax_reserved_name(size_t which);

#endif
