/* A table of anything, for every format. A row is a struct that begins with struct table_row, and a
 * column says how to read one cell from it, or where the row's JSON has it. Cells are made only
 * when they are sorted or shown. */
#ifndef UTC_TABLE_H
#define UTC_TABLE_H

#include <jansson.h>
#include <stddef.h>

#include "common/array.h"
#include "compare/report/table/report_options.h"
#include "compare/stats/finding.h"

struct table_row {
    const struct params *params[SIDES]; /* borrowed; any key of them can be a column */
    const struct params *facts[SIDES];  /* further such keys, which * does not stand for */
    json_t *(*json)(const void *row);   /* makes its object, for columns that have a path */
    json_t *object;                     /* or that object itself, which the row owns */
    enum verdict verdict;               /* gives the row its colour */
    uint16_t section;                   /* --top counts each section by itself */
    bool is_total;
};

/* Without a getter or a path, a column reads this type at its offset in the row. */
enum cell_type {
    CELL_TEXT,   /* const char * */
    CELL_TITLE,  /* the same; a narrow terminal may break the row after it */
    CELL_NOTE,   /* the same; a terminal shows it under the row */
    CELL_FIGURE, /* the same, made of our own numbers and words: it is aligned as a number */
    CELL_COUNT,  /* size_t */
    CELL_NUMBER, /* double, like all that follow; NAN is an empty cell */
    CELL_DURATION,
    CELL_DELTA,
    CELL_CHANGE,
    CELL_SHARE,
    CELL_INTERVAL, /* two doubles; programs get the columns low and high instead */
    CELL_STATISTIC,
    CELL_PVALUE,
};

/* Where text is set it is what is shown, and the cell owns it. */
struct cell {
    double number, high;
    char *text;
};

struct column {
    const char *name; /* NULL ends a list */
    enum cell_type type;
    bool mostly_zero; /* as good as empty while it is zero */
    bool if_varied;   /* as good as empty while all rows agree */
    const char *path; /* in the row's JSON: "a.mean", or "a.index|b.index" for the first there is */
    size_t offset;
    struct cell (*get)(const void *row, const struct column *column);
    const char *heading; /* for people, where it is not the name */
    const char *also;    /* a second name */
    const char *key;     /* the param that it shows */
};

struct table_kind {
    const char *noun; /* what a row is */
    size_t row_size;
    const struct column *columns;
    const char *brief; /* the default columns for people; those that stay empty are left out */
    const char *full;  /* those for programs; * is every param, and ?NAME needs a value */
    const char *rank;  /* the default order for people, and for --top; may be NULL */
    const char *id;    /* the column that names a row, so that a page can link it; may be NULL */
};

struct table {
    const struct table_kind *kind;
    ARRAY(struct table_row *) rows; /* after table_arrange, the totals are the last of them */
    ARRAY(struct table_row *) totals;
    ARRAY(struct column) keys; /* the columns it was grouped by; + in a default list */
    ARRAY(struct column) shown;
    struct strings implied; /* columns that people are told some other way */
    ARRAY(void *) owned;    /* memory that columns and rows borrow */
    size_t omitted;         /* rows cut by table_arrange */
    bool no_header;
    bool params_by_side; /* * stands for a.KEY and b.KEY */
};

/* Each returns a zeroed row that the table owns. A total is shown only under --total. */
NEVER_NULL void *table_add(struct table *table);
NEVER_NULL void *table_add_total(struct table *table);
NEVER_NULL void *table_add_json(struct table *table, json_t *object); /* takes the object */
void table_keep_rows(struct table *table, bool (*keeps)(const struct table_row *row));
/* Memory, or a copy of text, that is freed with the table. */
void *table_own(struct table *table, void *memory);
NEVER_NULL const char *table_keep(struct table *table, const char *text);
void table_finish(struct table *table);

/* Splits a list of names that was given to flag. Exits if it is empty. */
void table_split_names(struct strings *names, const char *list, const char *flag);
/* A column or a param, as the user names it after flag. Exits with the valid names otherwise. */
struct column table_find(struct table *table, const char *name, const char *flag);

enum audience { FOR_PEOPLE, FOR_PROGRAMS };

bool table_flags_given(const struct report_options *options);
/* Applies --sort, --top, --total, --columns and --no-header. */
void table_arrange(struct table *table, const struct report_options *options,
                   enum audience audience);
/* A stable sort by a list such as "workload,-change". Empty cells come last. */
void table_sort(struct table *table, const char *order, const char *flag);

/* ---- cell.c ---- */

struct cell cell_of_number(double number);
struct cell cell_of_text(char *text); /* takes the text, which may be NULL */
/* NULL if there is none, or it is null. Valid until another row is read. */
json_t *row_member(const struct table_row *row, const char *path);
void row_destroy(struct table_row *row);
struct cell cell_read(const struct column *column, const struct table_row *row);
bool cell_is_empty(const struct cell *cell);
bool cell_type_is_text(enum cell_type type);
/* "nanoseconds", or NULL for a plain number. */
const char *cell_type_unit(enum cell_type type);
/* What the unit adds to a column's name for programs: "_ns". */
const char *cell_type_suffix(enum cell_type type);

/* A cell as text, in units that suit people or in full. The caller frees it. */
NEVER_NULL char *cell_format(const struct column *column, const struct table_row *row,
                             enum audience audience);
/* The same for a shown column, safe on a terminal, and with a total marked as one. */
NEVER_NULL char *table_cell(const struct table *table, const struct column *column,
                            const struct table_row *row, enum audience audience);
NEVER_NULL char *column_heading(const struct column *column, enum audience audience);

/* Define a getter over row, a ROW_TYPE. Its cell is empty unless the condition holds. */
#define GETTER(name, condition, value) static SHARED_GETTER(name, condition, value)
#define SHARED_GETTER(name, condition, value)                                                      \
    struct cell name(const void *item, const struct column *column)                                \
    {                                                                                              \
        const ROW_TYPE *row = item;                                                                \
        (void)column;                                                                              \
        return (condition) ? (value) : cell_of_text(NULL);                                         \
    }
#define TEXT_GETTER(name, condition, text) GETTER(name, condition, cell_of_text(xstrdup(text)))
#define NUMBER_GETTER(name, condition, number)                                                     \
    GETTER(name, condition, cell_of_number((double)(number)))

/* Getters over a row's params. */
struct cell cell_get_param(const void *row, const struct column *column);
struct cell cell_get_side_param(const void *row, const struct column *column); /* offset: side */
struct cell cell_get_label(const void *row, const struct column *column);
struct cell cell_get_shape(const void *row, const struct column *column);
struct cell cell_get_shader(const void *row, const struct column *column);
struct cell cell_get_params(const void *row, const struct column *column);
/* A param or a fact of one side, or NULL. */
const char *row_value(const struct table_row *row, enum side side, const char *key);
/* A's params, or else B's. */
const struct params *row_params(const struct table_row *row);

/* The columns of every table whose rows have params. */
/* clang-format off */
#define PARAM_COLUMNS                                                                              \
    {.name = "label", .type = CELL_TITLE, .get = cell_get_label},                                  \
    {.name = "shape", .type = CELL_TITLE, .get = cell_get_shape},                                  \
    {.name = "shader", .type = CELL_TEXT, .get = cell_get_shader},                                 \
    {.name = "params", .type = CELL_TEXT, .get = cell_get_params}
/* clang-format on */

#endif
