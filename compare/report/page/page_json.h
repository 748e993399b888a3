/* Values for the data of a page. Each function returns a new reference. */
#ifndef UTC_PAGE_JSON_H
#define UTC_PAGE_JSON_H

#include "compare/report/formats/json_value.h"

/* With control and direction characters spelt out, which would be invisible or would reorder their
 * neighbours. NULL becomes null. */
json_t *page_text(const char *text);
json_t *page_text_and_free(char *text);
json_t *page_texts(const struct strings *list);
/* For placing and sorting only. A figure that is shown comes as text, so that it is rounded once.
 */
json_t *page_number(double number);
/* An arranged table, with the very cells that the text report has. */
json_t *page_table(const struct table *table);

#endif
