/* A history as JSON. docs/schema/history.schema.json describes it. */
#ifndef UTC_HISTORY_JSON_H
#define UTC_HISTORY_JSON_H

#include "compare/history/history.h"

void history_write_json(FILE *out, const struct history *history);

#endif
