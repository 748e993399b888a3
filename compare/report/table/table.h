/* A table of anything, for every format. A row is one object of the JSON, and a column is a path
 * into it, so a figure is the same in every format. A column that the JSON lacks has a getter. */
#ifndef UTC_TABLE_H
#define UTC_TABLE_H

#include <jansson.h>

#include "compare/report/table/describe.h"
#include "compare/report/table/report_options.h"

/* A kind of row that needs more begins with this. */
struct table_row {
    json_t *object;                     /* owned; NULL where the kind makes it on demand */
    const struct params *params[SIDES]; /* borrowed; any key of them can be a column */
    const struct params *facts[SIDES];  /* further such keys, which * does not stand for */
    const char **keys;                  /* of a group: its value for each of table.keys, or NULL */
    enum verdict verdict;               /* gives the row its colour */
    uint16_t section;                   /* --top counts each section by itself */
    bool is_total;
};

enum cell_type {
    CELL_TEXT,
    CELL_TITLE,  /* text, after which a narrow terminal may break the row */
    CELL_NOTE,   /* text that a terminal shows under the row */
    CELL_FIGURE, /* text made of our own numbers and words, which is aligned as a number */
    CELL_COUNT,
    CELL_NUMBER,
    CELL_DURATION,
    CELL_DELTA,
    CELL_CHANGE,
    CELL_SHARE,
    CELL_INTERVAL, /* programs get the columns low and high instead */
    CELL_STATISTIC,
    CELL_PVALUE,
};

/* Where text is set it is what is shown. A cell with neither that nor a number is empty. */
struct cell {
    double number, high;
    const char *text;
};

struct column {
    const char *name; /* NULL ends a list */
    enum cell_type type;
    bool mostly_zero; /* as good as empty while it is zero */
    bool if_varied;   /* as good as empty while all rows agree */
    bool if_filled;   /* it is left out while it is empty */
    /* "a.mean", or "a.index|b.index" for the first that there is. NULL stands for the name. */
    const char *path;
    const char *heading; /* for people, where it is not the name */
    const char *also;    /* a second name */
    struct cell (*get)(const void *row, const struct column *column);
    size_t which; /* for a getter that serves several columns */
};

struct table_kind {
    const char *noun; /* what a row is */
    size_t row_size;  /* 0 for a plain struct table_row */
    const struct column *columns;
    bool has_params; /* so it also has params_columns */
    /* The default columns for people, less those that stay empty, and for programs. NULL stands for
     * them all, * for every param, and ?NAME for one that is shown if it has a value. */
    const char *brief, *full;
    const char *rank; /* the default order for people, and for --top; may be NULL */
    const char *id;   /* the column that names a row, so that a page can link it; may be NULL */
    /* Makes a row's object when it is read, where there may be too many to keep. */
    json_t *(*object)(const void *row);
    /* Adds the members that no column reads, when the row is written as JSON; may be NULL. */
    void (*complete)(json_t *object, const void *row);
};

struct table {
    const struct table_kind *kind;
    ARRAY(struct table_row *) rows; /* after table_arrange, the totals are the last of them */
    ARRAY(struct table_row *) totals;
    ARRAY(struct column) keys; /* the columns it was grouped by; + in a default list */
    ARRAY(struct column) shown;
    struct strings implied; /* columns that people are told some other way */
    ARRAY(void *) owned;    /* memory that rows borrow, and that is freed with the table */
    size_t omitted;         /* rows cut by table_arrange */
    bool no_header;
    bool params_by_side; /* * stands for a.KEY and b.KEY */
};

/* Each returns a row that the table owns, zeroed but for the object, which it takes. */
NEVER_NULL void *table_add(struct table *table);
NEVER_NULL void *table_add_json(struct table *table, json_t *object);
/* Makes a total of the last row. That is shown only under --total. */
void table_end_with_total(struct table *table);
void table_keep_rows(struct table *table, bool (*keeps)(const void *row));
void table_finish(struct table *table);

/* Splits a list of names that was given to flag. Exits if it is empty. */
struct strings table_split_names(const char *list, const char *flag);
/* A column or a param, as the user names it after flag. Exits with the valid names otherwise. */
struct column table_find(const struct table *table, const char *name, const char *flag);

enum audience { FOR_PEOPLE, FOR_PROGRAMS };

bool table_flags_given(const struct report_options *options);
/* Applies --sort, --top, --total, --columns and --no-header. NULL stands for none of them. */
void table_arrange(struct table *table, const struct report_options *options,
                   enum audience audience);

/* ---- order.c ---- */

/* A stable sort by a list such as "workload,-change". Empty cells come last. */
void table_sort(struct table *table, const char *list, const char *flag);
/* --group-by: add_up adds a row to the table for the members that agree in the columns within and
 * in those of keys, which become table.keys. Finishes the members. Exits on an unknown key. */
void table_group(struct table *table, struct table members, const char *within, const char *keys,
                 void (*add_up)(struct table *table, struct table_row *const *rows, size_t count));

/* ---- cell.c ---- */

struct cell cell_of_number(double number);
struct cell cell_of_text(const char *text); /* which may be NULL */
struct cell cell_read(const struct table *table, const struct column *column,
                      const struct table_row *row);
/* Numbers come before text, and text before empty cells. */
int cell_compare(const struct cell *a, const struct cell *b);
bool cell_is_empty(const struct cell *cell);
bool cell_type_is_text(enum cell_type type);
/* In units that suit people, or in full. A number in full is valid until the next call. */
NEVER_NULL const char *cell_text(struct cell cell, enum cell_type type, enum audience audience);
/* The same for a shown column, safe on a terminal, and with a total marked as one. The heading
 * where row is NULL. */
NEVER_NULL const char *table_cell(const struct table *table, const struct column *column,
                                  const struct table_row *row, enum audience audience);
/* With its unit: "a_ns". */
const char *column_full_name(const struct column *column);
void row_destroy(struct table_row *row);

/* Define a getter over row, a ROW_TYPE. Its cell is empty unless the condition holds. */
#define GETTER(name, condition, value)                                                             \
    static struct cell name(const void *item, const struct column *column)                         \
    {                                                                                              \
        const ROW_TYPE *row = item;                                                                \
        (void)column;                                                                              \
        return (condition) ? (value) : cell_of_text(NULL);                                         \
    }
#define TEXT_GETTER(name, condition, text) GETTER(name, condition, cell_of_text(text))
#define NUMBER_GETTER(name, condition, number)                                                     \
    GETTER(name, condition, cell_of_number((double)(number)))

/* A's params, or else B's. */
const struct params *row_params(const struct table_row *row);
/* The param or fact at the column's path, of the side that which names, or for SIDES of either. */
struct cell cell_get_param(const void *item, const struct column *column);
/* label, shape, shader and params */
extern const struct column params_columns[];

#endif
