/* Where a report goes, and in which format. A document for people is a series of lines and tables.
 * Text and Markdown print them as they come; JSON and the page hold a recording of them. */
#ifndef UTC_OUTPUT_H
#define UTC_OUTPUT_H

#include "common/outfile.h"
#include "compare/report/table/table.h"

/* The parts of a document for people. */
enum block {
    BLOCK_NONE, /* before the first and after the last */
    BLOCK_HEADING,
    BLOCK_ANSWER, /* the one sentence to read */
    BLOCK_TEXT,
    BLOCK_CAPTION, /* leads in to a table */
    BLOCK_ITEM,
    BLOCK_FOLD,  /* all that follows is folded away behind this text; plain text needs --verbose */
    BLOCK_ASIDE, /* small print */
    BLOCK_VERBATIM, /* a line that scripts look for */
    BLOCK_CODE,     /* a path or a line of code, which is never wrapped */
    BLOCK_TABLE,
};

struct output;

struct format {
    const char *name;
    const char *extension;
    /* An arranged table. NULL where the format is not made of tables. */
    void (*table)(struct output *output, const struct table *table);
    /* One line of printable text. Set for the formats that people read as a document. */
    void (*line)(struct output *output, enum block block, const char *text);
    enum format_id id;
    bool is_kept; /* read away from the terminal, so it repeats the warnings, and has a fold */
};

struct output {
    struct outfile file;
    FILE *stream;
    const struct format *format;
    const struct report_options *options;
    bool color;
    size_t width; /* of the terminal; 0 if there is none */
    enum block previous;
    bool folded;
    json_t *blocks; /* what was recorded */
};

/* NULL after the last. */
const char *report_format_name(int format);
/* The format that a file's extension suggests; text if none does, or for NULL. */
int report_format_of_path(const char *path);

const struct format *output_format(const struct report_options *options);
enum audience format_audience(const struct format *format);
/* Text, with no table flag: what --mesa replaces. */
bool output_is_default(const struct report_options *options);
/* Whether a document gives way to its rows alone, for a script. */
bool output_is_bare(const struct output *output);

/* Both exit on failure. Check the flags first: nothing may exit between the two. */
void output_open(struct output *output, const struct report_options *options);
void output_publish(struct output *output);

/* In place of both: the lines and tables go into output->blocks, which the caller takes. */
void output_record(struct output *output, const struct report_options *options);

/* Nothing, for NULL. */
void output_text(struct output *output, enum block block, const char *text);
PRINTF_LIKE(3, 4)
void output_line(struct output *output, enum block block, const char *format, ...);
void output_table(struct output *output, const struct table *table);
/* Also says how many rows were cut. */
void output_section(struct output *output, const struct table *table);
/* A line for each sentence. */
void output_lines(struct output *output, enum block block, const struct strings *sentences);
void output_warnings(struct output *output, const struct strings *warnings);

/* Arranges a table in full, writes it to FOLDER/NAME.csv and finishes it. */
void output_export(const char *folder, const char *name, struct table table);

#endif
