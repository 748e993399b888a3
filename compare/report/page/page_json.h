/* The names by which the history's page and the pictures still know these. */
#ifndef UTC_PAGE_JSON_H
#define UTC_PAGE_JSON_H

#include "compare/report/formats/json_value.h"

#define page_text json_printable
#define page_text_and_free json_printable_and_free
#define page_texts json_texts
#define page_number json_number
#define page_table json_table

#endif
