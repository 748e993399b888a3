/* Markdown as GitLab and GitHub read it. */
#include <ctype.h>
#include <string.h>

#include "compare/report/formats/formats.h"

static bool is_word(char c)
{
    return isalnum((unsigned char)c);
}

/* Whether the character at c could be markup, a bare link, an emoji, or a reference to an issue. */
static bool needs_backslash(const char *text, const char *c)
{
    switch (*c) {
    case '_':
        return c == text || !is_word(c[-1]) || !is_word(c[1]);
    case ':':
    case '%':
    case '!':
        return is_word(c[1]) || c[1] == '/' || c[1] == '+' || c[1] == '-';
    case '.':
        if (c > text && (size_t)(c - text) == strspn(text, "0123456789") && c[1] == ' ')
            return true;
        return c - text >= 3 && strncasecmp(c - 3, "www", 3) == 0;
    case '-':
    case '+':
        return c == text && !is_word(c[1]);
    default:
        return strchr("\\`*[]|~#$^{}", *c);
    }
}

static void write_escaped(FILE *out, const char *text)
{
    for (const char *c = text; *c; c++) {
        if (*c == '<')
            fputs("&lt;", out);
        else if (*c == '>')
            fputs("&gt;", out);
        else if (*c == '&')
            fputs("&amp;", out);
        else if (*c == '@') /* a backslash does not stop a mention; a word joiner does */
            fputs("@&#8288;", out);
        else
            fprintf(out, "%s%c", needs_backslash(text, c) ? "\\" : "", *c);
    }
}

static bool is_fenced(enum block block)
{
    return block == BLOCK_VERBATIM || block == BLOCK_CODE;
}

static void begin_block(struct output *output, enum block block)
{
    if (block == output->previous && (block == BLOCK_ITEM || is_fenced(block)))
        return;
    if (is_fenced(output->previous))
        fputs("```\n", output->stream);
    if (output->previous != BLOCK_NONE && block != BLOCK_NONE)
        fputc('\n', output->stream);
    if (is_fenced(block))
        fputs(block == BLOCK_CODE ? "```diff\n" : "```text\n", output->stream);
    if (block == BLOCK_NONE && output->folded)
        fputs("\n</details>\n", output->stream);
}

void markdown_write_line(struct output *output, enum block block, const char *text)
{
    static const char *const marks[BLOCK_TABLE][2] = {
        [BLOCK_HEADING] = {"### ", ""},
        [BLOCK_ANSWER] = {"**", "**"},
        [BLOCK_ITEM] = {"- ", ""},
        [BLOCK_FOLD] = {"<details><summary>", "</summary>"},
    };
    begin_block(output, block);
    if (block == BLOCK_NONE)
        return;
    fputs(*marks[block] ? marks[block][0] : "", output->stream);
    /* Indented by four, backquotes cannot end the fence. */
    if (is_fenced(block))
        fprintf(output->stream, "%s%s", text[strspn(text, " ")] == '`' ? "    " : "", text);
    else
        write_escaped(output->stream, text);
    fprintf(output->stream, "%s\n", *marks[block] ? marks[block][1] : "");
}

/* The header where row is NULL. */
static void write_row(FILE *out, const struct table *table, const struct table_row *row)
{
    array_each (column, &table->shown) {
        const char *text = table_cell(table, column, row, FOR_PEOPLE);
        fputs("| ", out);
        if (!row || cell_type_is_text(column->type) || *text == '<')
            write_escaped(out, text);
        else
            fputs(text, out);
        fputc(' ', out);
    }
    fputs("|\n", out);
}

void markdown_write_table(struct output *output, const struct table *table)
{
    begin_block(output, BLOCK_TABLE);
    if (!table->no_header) {
        write_row(output->stream, table, NULL);
        array_each (column, &table->shown)
            fputs(cell_type_is_text(column->type) ? "|---" : "|--:", output->stream);
        fputs("|\n", output->stream);
    }
    array_each (row, &table->rows)
        write_row(output->stream, table, *row);
}
