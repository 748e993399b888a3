/* The tables of a shader summary. Each borrows from it. */
#ifndef UTC_SHADER_TABLES_H
#define UTC_SHADER_TABLES_H

#include "compare/analysis/shaders.h"
#include "compare/report/table/table.h"

/* A row for each statistic that differs in some shader, or with all for every one. */
void shader_tables_statistics(struct table *table, const struct shader_summary *summary,
                              const struct criteria *criteria, bool all);

struct shader_row {
    struct table_row row;
    const struct comparison *comparison;
    const struct compared_shader *shader;
    double ns[SIDES]; /* what a frame spends in its passes; NAN if it has none */
};

/* Starts a table of shaders, whose statistics are its rows' params. */
void shader_tables_begin(struct table *table, bool one_side);
/* Adds those that differ, or with all every one. */
void shader_tables_add(struct table *table, const struct result *result,
                       const struct comparison *comparison, const struct shader_summary *summary,
                       bool all);

#endif
