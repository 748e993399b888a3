#include "compare/report/formats/output.h"

#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/diag.h"
#include "common/text.h"
#include "compare/report/formats/formats.h"

static const struct format formats[] = {
    {"text", ".txt", text_write_table, .line = text_write_line, .id = FORMAT_TEXT},
    {"markdown", ".md", markdown_write_table, markdown_write_line, .is_kept = true,
     .id = FORMAT_MARKDOWN},
    {"csv", ".csv", .table = csv_write_table, .id = FORMAT_CSV},
    {"json", .extension = ".json", .id = FORMAT_JSON},
    {"html", .extension = ".html", .id = FORMAT_HTML},
    {"gnuplot", ".dat", .table = gnuplot_write_table, .id = FORMAT_GNUPLOT},
};

const char *report_format_name(int format)
{
    return format < FORMATS ? formats[format].name : NULL;
}

int report_format_of_path(const char *path)
{
    for (size_t i = 0; path && i < COUNT_OF(formats); i++) {
        if (text_ends_with(path, formats[i].extension))
            return (int)i;
    }
    return 0;
}

const struct format *output_format(const struct report_options *options)
{
    return &formats[options->gnuplot ? FORMAT_GNUPLOT : options->format];
}

enum audience format_audience(const struct format *format)
{
    return format->line ? FOR_PEOPLE : FOR_PROGRAMS;
}

bool output_is_default(const struct report_options *options)
{
    return output_format(options) == formats && !table_flags_given(options);
}

bool output_is_bare(const struct output *output)
{
    return !output->format->line || output->options->no_header;
}

static bool wants_color(int mode, bool terminal)
{
    if (mode != COLOR_AUTO)
        return mode == COLOR_ALWAYS;
    const char *no_color = getenv("NO_COLOR"), *term = getenv("TERM");
    return terminal && !(no_color && *no_color) && !(term && strcmp(term, "dumb") == 0);
}

void output_open(struct output *output, const struct report_options *options)
{
    *output = (struct output){.format = output_format(options), .options = options};
    output->stream = outfile_open_or_exit(&output->file, options->output);

    int fd = fileno(output->stream);
    struct winsize size;
    bool terminal = isatty(fd);
    output->color = wants_color(options->color, terminal);
    if (terminal && ioctl(fd, TIOCGWINSZ, &size) == 0)
        output->width = size.ws_col;
}

void output_record(struct output *output, const struct report_options *options)
{
    static const struct format recording = {.table = record_table, record_line, .is_kept = true};
    *output = (struct output){.format = &recording, .options = options, .blocks = json_array()};
}

static bool is_hidden(const struct output *output)
{
    return output->folded && !output->format->is_kept && !output->options->verbose &&
           !output->options->all;
}

void output_publish(struct output *output)
{
    if (output->format->line)
        output->format->line(output, BLOCK_NONE, "");
    outfile_publish_or_exit(&output->file);
}

void output_text(struct output *output, enum block block, const char *text)
{
    if (!text)
        return;
    output->folded |= block == BLOCK_FOLD;
    if (!is_hidden(output))
        output->format->line(output, block, words_printable(text));
    output->previous = block;
}

void output_line(struct output *output, enum block block, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    output_text(output, block, words_take(xvasprintf(format, args)));
    va_end(args);
}

void output_table(struct output *output, const struct table *table)
{
    if (!is_hidden(output))
        output->format->table(output, table);
    output->previous = BLOCK_TABLE;
}

void output_section(struct output *output, const struct table *table)
{
    if (table->rows.len)
        output_table(output, table);
    if (table->omitted)
        output_line(output, BLOCK_TEXT, "... and %s%s",
                    words_count(table->omitted, words("more %s", table->kind->noun)),
                    output->options->top ? "" : " (--all shows them)");
}

void output_lines(struct output *output, enum block block, const struct strings *sentences)
{
    array_each (sentence, sentences)
        output_text(output, block, *sentence);
}

void output_warnings(struct output *output, const struct strings *warnings)
{
    if (!output->format->is_kept || !warnings->len)
        return;
    output_line(output, BLOCK_HEADING, "Warnings");
    output_lines(output, BLOCK_ITEM, warnings);
}

void output_export(const char *folder, const char *name, struct table table)
{
    if (!outfile_make_folders(folder))
        diag_fatal("cannot make the folder %s: %s; give --export-dir one that you can write to",
                   folder, strerror(errno));
    struct report_options options = {FORMAT_CSV, .output = words("%s/%s.csv", folder, name)};
    struct output output;
    table_arrange(&table, NULL, FOR_PROGRAMS);
    output_open(&output, &options);
    output_table(&output, &table);
    output_publish(&output);
    table_finish(&table);
}
