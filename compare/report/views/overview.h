/* A comparison as a document for people, with the answer first. Text and Markdown share it. */
#ifndef UTC_OVERVIEW_H
#define UTC_OVERVIEW_H

#include "compare/analysis/result.h"
#include "compare/report/formats/output.h"

/* table is NULL unless a table flag was given: then it stands in for the sections. */
void overview_write(struct output *output, const struct result *result, const struct table *table);

#endif
