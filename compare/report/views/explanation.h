/* All that is known of one pass, as sections of text that the terminal, Markdown and the page show
 * alike. It holds application text as it came. */
#ifndef UTC_EXPLANATION_H
#define UTC_EXPLANATION_H

#include "compare/analysis/result.h"
#include "compare/report/formats/output.h"
#include "compare/report/views/diff.h"

struct explained_pass {
    const struct result *result;
    const struct comparison *comparison;
    const struct workload *workload;
    const struct finding *pass;
};

/* Any cell may be NULL. */
struct section_row {
    char *label, *sides[SIDES], *change;
};

/* Its parts are shown in this order. */
struct explanation_section {
    char *title;
    ARRAY(struct section_row) rows;
    bool is_text; /* the rows hold the application's text, and not figures */
    struct strings sentences;
    struct strings files; /* each a few words and then a path */
    struct strings diff;
};

struct explanation {
    struct explanation_section *items;
    size_t len, capacity;
};

/* Each adds its sections. Without all, long lists are cut, and say so. */
void explanation_add_times(struct explanation *explanation, const struct explained_pass *subject);
void explanation_add_params(struct explanation *explanation, const struct explained_pass *subject);
void explanation_add_work(struct explanation *explanation, const struct explained_pass *subject);
void explanation_finish(struct explanation *explanation);

/* A new section with this title. It moves when the next is added. */
PRINTF_LIKE(2, 3)
struct explanation_section *explanation_add(struct explanation *explanation, const char *format,
                                            ...);
/* For each side that has a path, or once for both if they have the same. Takes the paths. */
void explanation_add_files(struct explanation_section *section,
                           const struct explained_pass *subject, const char *what,
                           char *paths[SIDES]);
/* A row of two numbers and their change. Nothing if both are NAN. */
void explanation_add_amounts(struct explanation_section *section, const char *label, double a,
                             double b);
void explanation_add_counts(struct explanation_section *section,
                            const struct explained_pass *subject,
                            const struct work_done *const sides[SIDES]);
/* 1 in a profile, and otherwise SIDES. */
enum side explained_sides(const struct explained_pass *subject);
const char *explained_alias(const struct explained_pass *subject, enum side side);

/* ---- explanation_write.c ---- */

/* draws may be NULL. */
void explanation_write(struct output *output, const struct explained_pass *subject,
                       const struct findings *draws, struct diff_cache *diffs);

/* ---- explanation_pictures.c ---- */

void explanation_add_pictures(struct explanation *explanation, const struct explained_pass *subject,
                              bool all);
/* "attachment 1 layer 2, frame 3". The caller frees it. */
NEVER_NULL char *describe_shot(const struct shot *shot);

/* ---- explanation_pipelines.c ---- */

void explanation_add_pipelines(struct explanation *explanation,
                               const struct explained_pass *subject, struct diff_cache *diffs,
                               bool all);
/* Of a stage's source; NULL unless it was edited. */
const struct file_diff *stage_diff(struct diff_cache *diffs, const struct stage_pair *stage,
                                   const struct workload_facts *facts);
/* Of a shader's last form; NULL unless that differs. */
const struct file_diff *shader_diff(struct diff_cache *diffs, const struct shader_pair *shader,
                                    const struct workload_facts *facts);

#endif
