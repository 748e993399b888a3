/* Plain text. On a terminal it is fitted to the width; elsewhere nothing is cut or wrapped. */
#include <ctype.h>
#include <string.h>
#include <sys/param.h>

#include "common/text.h"
#include "compare/report/formats/formats.h"
#include "compare/report/formats/width.h"

#define BOLD "\033[1m"
#define DIM "\033[2m"
#define GREEN "\033[32m"
#define RED "\033[31m"
#define PLAIN "\033[0m"

enum {
    WIDEST_PADDING = 60, /* one long label does not push every other row aside */
    NARROWEST_TEXT = 22, /* rather than cut text shorter, a row takes two lines */
    INDENT = 4,
};

static void set_style(const struct output *output, const char *style)
{
    if (output->color && style)
        fputs(style, output->stream);
}

/* With its leading blanks. A duration's unit stays with its number. */
static size_t word_length(const char *text)
{
    static const char *const units[] = {" ns", " µs", " ms", " s"};
    size_t blanks = strspn(text, " "), length = blanks + strcspn(text + blanks, " ");
    for (size_t i = 0; i < COUNT_OF(units) && isdigit((unsigned char)text[length - 1]); i++) {
        const char *rest = text + length;
        if (text_starts_with(rest, units[i]) && !isalpha((unsigned char)rest[strlen(units[i])]))
            return length + 1 + strcspn(rest + 1, " ");
    }
    return length;
}

/* Lines after the first start with indent blanks. */
static void write_wrapped(const struct output *output, const char *text, size_t used, size_t indent)
{
    for (const char *word = text; *word;) {
        size_t blanks = strspn(word, " "), length = word_length(word);
        size_t width = width_of_part(word, length);
        if (output->width && word != text && used + width > output->width) {
            fprintf(output->stream, "\n%*s%.*s", (int)indent, "", (int)(length - blanks),
                    word + blanks);
            used = indent + width - blanks;
        } else {
            fwrite(word, 1, length, output->stream);
            used += width;
        }
        word += length;
    }
}

void text_write_line(struct output *output, enum block block, const char *text)
{
    if (block == BLOCK_NONE)
        return;
    bool bold = block == BLOCK_HEADING || block == BLOCK_ANSWER || block == BLOCK_FOLD;
    bool apart = bold || block == BLOCK_CAPTION ||
                 (block != output->previous && (block == BLOCK_VERBATIM || block == BLOCK_ASIDE));
    if (apart && output->previous != BLOCK_NONE)
        fputc('\n', output->stream);

    const char *bullet = block == BLOCK_ITEM ? "- " : "";
    const char *style = bold ? BOLD : block == BLOCK_ASIDE ? DIM : NULL;
    if (block == BLOCK_CODE && (*text == '+' || *text == '-'))
        style = *text == '+' ? GREEN : RED;
    set_style(output, style);
    fputs(bullet, output->stream);
    if (block == BLOCK_VERBATIM || block == BLOCK_CODE)
        fputs(text, output->stream);
    else
        write_wrapped(output, text, strlen(bullet), strlen(bullet));
    set_style(output, style ? PLAIN : NULL);
    fputc('\n', output->stream);
}

/* ---- Tables ---- */

struct layout {
    const struct table *table;
    size_t *widths; /* for each shown column */
    size_t gap;
    size_t widest_text; /* longer text is cut; 0 if none is */
    size_t second_line; /* the column that starts one; 0 if rows take one line */
};

static bool is_text(const struct table *table, size_t column)
{
    return cell_type_is_text(table->shown.items[column].type);
}

/* Scripts get one line a row. */
static bool is_note(const struct table *table, size_t column)
{
    return table->shown.items[column].type == CELL_NOTE && !table->no_header && column > 0;
}

/* Text at the end of a row needs no padding, and may run on. */
static bool runs_on(const struct table *table, size_t column)
{
    return column + 1 == table->shown.len && is_text(table, column);
}

/* The heading where row is NULL. A dash holds the place of an empty cell for awk. */
static const char *text_at(const struct table *table, size_t column, const struct table_row *row)
{
    const char *text = table_cell(table, &table->shown.items[column], row, FOR_PEOPLE);
    return *text || !table->no_header ? text : "-";
}

static void measure(struct layout *layout, const struct table_row *row)
{
    for (size_t column = 0; column < layout->table->shown.len; column++) {
        if (!is_note(layout->table, column) && !runs_on(layout->table, column)) {
            size_t width = width_of(text_at(layout->table, column, row));
            layout->widths[column] = MAX(layout->widths[column], MIN(width, WIDEST_PADDING));
        }
    }
}

static size_t room_of(const struct layout *layout, size_t column)
{
    bool is_cut = layout->widest_text && is_text(layout->table, column) &&
                  (!layout->second_line || column < layout->second_line);
    return MIN(layout->widths[column], is_cut ? layout->widest_text : SIZE_MAX);
}

static size_t line_width(const struct layout *layout, size_t first, size_t end)
{
    size_t width = 0;
    for (size_t column = first; column < end; column++) {
        if (!is_note(layout->table, column))
            width += room_of(layout, column) + (column > first ? layout->gap : 0);
    }
    return width;
}

/* Cuts the text of the columns before end as little as will make them fit, if anything will. */
static bool squeeze(struct layout *layout, size_t end, size_t room)
{
    struct layout tight = *layout;
    for (tight.widest_text = WIDEST_PADDING; tight.widest_text >= NARROWEST_TEXT;
         tight.widest_text--) {
        for (tight.gap = 2; tight.gap > 0; tight.gap--) {
            if (line_width(&tight, 0, end) <= room) {
                *layout = tight;
                return true;
            }
        }
    }
    return false;
}

static void fit(struct layout *layout, size_t room)
{
    size_t count = layout->table->shown.len;
    if (squeeze(layout, count, room))
        return;
    for (size_t column = 1; column < count; column++) {
        if (layout->table->shown.items[column - 1].type == CELL_TITLE)
            layout->second_line = column;
    }
    if (!layout->second_line)
        return;
    squeeze(layout, layout->second_line, room);
    if (INDENT + line_width(layout, layout->second_line, count) > room)
        layout->gap = 1;
}

static void write_cells(const struct output *output, const struct layout *layout,
                        const struct table_row *row, size_t first, size_t end)
{
    static const char *const colors[VERDICTS] = {[VERDICT_HELPED] = GREEN, [VERDICT_HURT] = RED};
    const char *style = !row ? DIM : row->is_total ? BOLD : colors[row->verdict];
    const struct table *table = layout->table;
    size_t blanks = first ? INDENT : 0; /* held back, so that no line ends in one */
    size_t used = 0;
    set_style(output, style);
    for (size_t column = first; column < end; column++) {
        if (is_note(table, column))
            continue;
        const char *text = text_at(table, column, row);
        size_t room = room_of(layout, column);
        if (layout->widest_text && room >= NARROWEST_TEXT)
            text = width_elide(text, room);
        size_t width = room ? width_of(text) : 0, padding = room > width ? room - width : 0;
        blanks += is_text(table, column) ? 0 : padding;
        if (*text) {
            fprintf(output->stream, "%*s", (int)blanks, "");
            used += blanks;
            if (runs_on(table, column) && !table->no_header)
                write_wrapped(output, text, used,
                              used + NARROWEST_TEXT <= output->width ? used : INDENT);
            else
                fputs(text, output->stream);
            used += width;
            blanks = 0;
        }
        blanks += layout->gap + (is_text(table, column) ? padding : 0);
    }
    set_style(output, style ? PLAIN : NULL);
    fputc('\n', output->stream);
}

static void write_row(const struct output *output, const struct layout *layout,
                      const struct table_row *row)
{
    const struct table *table = layout->table;
    if (layout->second_line)
        write_cells(output, layout, row, 0, layout->second_line);
    write_cells(output, layout, row, layout->second_line, table->shown.len);
    for (size_t column = 0; row && column < table->shown.len; column++) {
        const char *note = is_note(table, column) ? text_at(table, column, row) : "";
        if (*note) {
            fprintf(output->stream, "%*s", INDENT, "");
            write_wrapped(output, note, INDENT, INDENT);
            fputc('\n', output->stream);
        }
    }
}

void text_write_table(struct output *output, const struct table *table)
{
    struct layout layout = {table, xcalloc(table->shown.len, sizeof(size_t)), .gap = 2};
    if (!table->no_header)
        measure(&layout, NULL);
    array_each (row, &table->rows)
        measure(&layout, *row);
    if (output->width && !table->no_header)
        fit(&layout, output->width);

    if (output->previous == BLOCK_ANSWER || output->previous == BLOCK_ITEM ||
        output->previous == BLOCK_TABLE)
        fputc('\n', output->stream);
    if (!table->no_header && table->shown.len)
        write_row(output, &layout, NULL);
    array_each (row, &table->rows)
        write_row(output, &layout, *row);
    free(layout.widths);
}
