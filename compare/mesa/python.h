/* Values as Python's repr() writes them. */
#ifndef UTC_PYTHON_H
#define UTC_PYTHON_H

#include "compare/filter/numeral.h"
#include "compare/match/event.h"

struct python_float {
    char text[NUMERAL_SIZE];
};

struct python_float python_float(double number);
/* None for NULL. A byte that is not UTF-8 is read as Latin-1. */
void python_write_string(FILE *out, const char *text);
/* One 'key': 'value' of a dict, with what separates it from the one before. */
void python_write_pair(FILE *out, const char *key, const char *value, bool first);
void python_write_dict(FILE *out, const struct params *params);
/* A tuple of integers. */
void python_write_tuple(FILE *out, const struct samples *samples);

#endif
