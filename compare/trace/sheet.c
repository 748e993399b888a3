#include "compare/trace/sheet.h"

#include <csv.h>
#include <ctype.h>
#include <string.h>

static void add_field(void *bytes, size_t length, void *fields)
{
    array_add((struct strings *)fields, xstrndup(bytes ? bytes : "", length));
}

/* Spaces belong to a label that was split at its comma, so libcsv must leave them. */
static int never(unsigned char c)
{
    (void)c;
    return 0;
}

static void split(const char *text, size_t length, char delimiter, struct strings *fields)
{
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)delimiter);
    csv_set_space_func(&parser, never);
    csv_set_blk_size(&parser, length + 1);
    csv_parse(&parser, text, length, add_field, NULL, fields);
    csv_fini(&parser, add_field, NULL, fields);
    csv_free(&parser);

    while (fields->len && !(*array_last(fields))[strspn(*array_last(fields), " \t")])
        free(fields->items[--fields->len]);
}

static char guess_delimiter(struct line line)
{
    for (bool quoted = false; line.at < line.end; line.at++) {
        quoted ^= *line.at == '"';
        if (!quoted && strchr(",;\t", *line.at))
            return *line.at;
    }
    return ',';
}

static char *trimmed(char *field)
{
    size_t length = strlen(field);
    while (length && strchr(" \t\"", field[length - 1]))
        field[--length] = '\0';
    return field + strspn(field, " \t\"");
}

static void write_params(FILE *out, const struct strings *fields, size_t first)
{
    for (size_t i = first; i < fields->len; i++) {
        const char *field = fields->items[i], *word = field + strspn(field, " ");
        if (i > first)
            fputs(params_starts_pair(word, strlen(word)) ? ", " : ",", out);
        fputs(params_starts_pair(word, strlen(word)) ? word : field, out);
    }
    if (first < fields->len)
        fputs(", ", out);
}

/* Takes "1234", also from a cell that shows decimals: "1234.00". */
static bool write_number(FILE *out, const char *field)
{
    size_t digits = strspn(field, "0123456789");
    const char *rest = field + digits;
    fprintf(out, "%.*s,", (int)digits, field);
    return !*rest || (strchr(".,", *rest) && (!strcmp(rest + 1, "0") || !strcmp(rest + 1, "00")));
}

static bool is_scientific(const char *field)
{
    size_t mantissa = strspn(field, "0123456789.,");
    return mantissa && tolower((unsigned char)field[mantissa]) == 'e' &&
           strspn(field + mantissa + 1, "+0123456789") >= 2;
}

static enum sheet_line restore_row(struct sheet *sheet, struct strings *fields, struct row *row)
{
    if (fields->len < sheet->first_column + 4)
        return SHEET_OTHER;
    char **field = fields->items + sheet->first_column;
    if (is_scientific(trimmed(field[2])))
        return SHEET_ROUNDED;

    size_t length;
    free(sheet->restored);
    FILE *out = xmemstream(&sheet->restored, &length);
    bool numeric = true;
    for (size_t i = 0; i < 3; i++)
        numeric = numeric && write_number(out, trimmed(field[i]));
    fprintf(out, "%s,", trimmed(field[3]));
    write_params(out, fields, sheet->first_column + 4);
    fclose(out);
    return numeric && row_parse(row, sheet->restored, length) ? SHEET_ROW : SHEET_OTHER;
}

static bool take_header(struct sheet *sheet, const struct strings *fields)
{
    for (size_t i = 0; i + 4 <= fields->len; i++) {
        /* The prefix may be the byte order mark of a file that was appended. */
        if (strcasestr(fields->items[i], "frame") && strcasestr(fields->items[i + 1], "batch") &&
            strcasestr(fields->items[i + 2], "time") && !strchr(fields->items[i], '=')) {
            sheet->first_column = i;
            return true;
        }
    }
    return false;
}

enum sheet_line sheet_read(struct sheet *sheet, struct line line, struct row *row)
{
    struct strings fields = {0};
    split(line.at, line_length(line), guess_delimiter(line), &fields);
    if (fields.len == 1) {
        /* A spreadsheet that expects another delimiter keeps the whole row in one cell. */
        struct strings cell = fields;
        fields = (struct strings){0};
        split(cell.items[0], strlen(cell.items[0]), ',', &fields);
        strings_finish(&cell);
    }

    enum sheet_line kind = !fields.len                   ? SHEET_EMPTY
                           : take_header(sheet, &fields) ? SHEET_HEADER
                                                         : restore_row(sheet, &fields, row);
    strings_finish(&fields);
    return kind;
}

/* Mesa follows each pair with ", " and quotes nothing, though a label may hold any quote. */
static bool was_rewritten(const char *text, size_t length)
{
    for (const char *at = text + 1, *end = text + length;
         (at = memchr(at, '"', (size_t)(end - at))) && ++at < end;) {
        if (at[-2] == ',' && (*at == ' ' || params_starts_pair(at, (size_t)(end - at))))
            return true;
    }
    return text[0] == '"' || length < 2 || memcmp(text + length - 2, ", ", 2) != 0;
}

struct params *sheet_parse_params(const char *text, size_t length)
{
    if (length == 0 || !was_rewritten(text, length))
        return params_parse(text, length);

    while (length && strchr(";\t", text[length - 1]))
        length--;
    struct strings fields = {0};
    split(text, length, ',', &fields);
    char *restored;
    FILE *out = xmemstream(&restored, &length);
    write_params(out, &fields, 0);
    fclose(out);
    struct params *params = params_parse(restored, length);
    free(restored);
    strings_finish(&fields);
    return params;
}
