/* Numbers as text, spelt as Python's int(), float() and str() spell them. */
#ifndef UTC_FILTER_NUMERAL_H
#define UTC_FILTER_NUMERAL_H

#include <stdbool.h>
#include <stdint.h>

/* Wider than 64 bits where the compiler allows, so that hashes and addresses fit. */
#ifdef __SIZEOF_INT128__
typedef __int128 wide_int;
#else
typedef int64_t wide_int;
#endif
enum { WIDE_INT_BITS = sizeof(wide_int) * 8 };

enum numeral_status { NUMERAL_OK, NUMERAL_INVALID, NUMERAL_TOO_LARGE };

/* Base 0 takes the base from the prefix, as a literal does. */
enum numeral_status numeral_read_int(const char *text, int base, wide_int *integer);
bool numeral_read_float(const char *text, double *real);
/* 0 to 35, or 36 for a character that is a digit in no base. */
int numeral_digit(char character);

enum { NUMERAL_SIZE = 48 };

void numeral_write_int(char out[NUMERAL_SIZE], wide_int integer);
/* The fewest digits that read back equal. */
void numeral_write_float(char out[NUMERAL_SIZE], double real);

#endif
