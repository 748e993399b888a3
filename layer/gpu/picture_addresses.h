/*
 * The device addresses that the application has asked for. They may differ from run to run, so in a
 * copy of a buffer each is replaced with a number that does not. Any thread may call these.
 */
#ifndef UTC_LAYER_PICTURE_ADDRESSES_H
#define UTC_LAYER_PICTURE_ADDRESSES_H

#include <stddef.h>
#include <stdint.h>

/* The range takes the place of any that it overlaps. Its first byte becomes `identity`. */
void picture_addresses_add(uint64_t start, uint64_t size, uint64_t identity);
/* Replaces each 64-bit word that lies in one of the ranges. */
void picture_addresses_replace(char *bytes, size_t size);

#endif
