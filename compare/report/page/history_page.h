/* A history as a page, with a chart of each workload and pass. */
#ifndef UTC_HISTORY_PAGE_H
#define UTC_HISTORY_PAGE_H

#include "compare/history/history.h"

void history_write_page(FILE *out, const struct history *history);

#endif
