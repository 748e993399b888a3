/* A filter as a tree, whose nodes also remember how they have fared. */
#ifndef UTC_FILTER_SYNTAX_H
#define UTC_FILTER_SYNTAX_H

#include "compare/filter/builtin.h"
#include "compare/filter/filter.h"

enum node_kind {
    NODE_CONSTANT,
    NODE_VARIABLE,
    NODE_PARAM,  /* a key of a variable that is written out: width, params['width'], a.width */
    NODE_CALL,   /* of a builtin, on its children */
    NODE_AGAIN,  /* the second b of a < b < c, which is read as a < b and b < c */
    NODE_AND,    /* of any number of children */
    NODE_OR,     /* the same */
    NODE_CHOICE, /* first if second else third */
};

/* The names that are not params. The first three stand for a set of them. */
enum variable {
    VARIABLE_A,
    VARIABLE_B,
    VARIABLE_PARAMS,
    VARIABLE_WORKLOAD,
    VARIABLE_EVENT,
    VARIABLE_INDEX,
    VARIABLE_FRAME,
    VARIABLES,
};
extern const char *const variable_names[VARIABLES];

struct node {
    enum node_kind kind;
    size_t at;  /* where messages point */
    char *text; /* a name, a key, or the content of a string */
    ARRAY(struct node *) children;
    size_t height;
    const struct builtin *builtin;
    const struct node *original; /* of NODE_AGAIN */
    enum variable variable;
    bool loose; /* it reads params in the short form */

    struct value value; /* a constant's, or else the latest */
    bool has_worked;
    char *stumble; /* its first failure on some event's values */
};

struct syntax {
    ARRAY(struct node *) nodes;
    struct node *root;
};

static inline bool node_is_params(const struct node *node)
{
    return node->kind == NODE_VARIABLE && node->variable <= VARIABLE_PARAMS;
}

static inline bool node_is_string(const struct node *node)
{
    return node->kind == NODE_CONSTANT && node->value.type == VALUE_STRING;
}

/* The expression is valid UTF-8, and the syntax is zeroed. Finish it even if this fails. */
void syntax_parse(struct syntax *syntax, const char *expression, struct scratch *scratch);
void syntax_finish(struct syntax *syntax);

/* evaluate.c: works out a filter for one side of one pair. */
struct evaluation {
    struct scratch scratch;
    const struct filter_subject *subject;
    const struct params *side; /* that `params` and bare names read */
    struct node *node;         /* the one to blame for a failure */
};

struct value evaluate(struct evaluation *evaluation, struct node *node);

#endif
