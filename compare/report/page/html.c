#include "compare/report/page/html.h"

#include <string.h>

#include "common/diag.h"
#include "common/text.h"
#include "compare/report/page/html_data.h"
#include "compare/report/table/describe.h"

/* Unsigned, because the build writes the bytes as numbers up to 255. */
static const unsigned char page[] = {
#include "compare/report/page/page.html.inc"
    0};

static const unsigned char style[] = {
#include "compare/report/page/page.css.inc"
    0};

/* One script, in which a file may use those before it. */
/* clang-format off */
static const unsigned char script[] = {
#include "compare/report/page/text.js.inc"
#include "compare/report/page/plot.js.inc"
#include "compare/report/page/summary.js.inc"
#include "compare/report/page/scatter.js.inc"
#include "compare/report/page/table.js.inc"
#include "compare/report/page/distribution.js.inc"
#include "compare/report/page/detail.js.inc"
#include "compare/report/page/main.js.inc"
    0};
/* clang-format on */

/* Copies the page up to a marker, and returns what follows the marker. */
static const char *copy_until(FILE *out, const char *rest, const char *marker)
{
    const char *found = strstr(rest, marker);
    fwrite(rest, 1, (size_t)(found - rest), out);
    return found + strlen(marker);
}

static void write_text(FILE *out, const char *text)
{
    char *printable = text_printable(text);
    for (const char *c = printable; *c; c++) {
        if (strchr("<>&\"'", *c))
            fprintf(out, "&#%d;", *c);
        else
            fputc(*c, out);
    }
    free(printable);
}

/* Some CI systems serve their artifacts with scripts turned off. */
static void write_totals(FILE *out, const struct result *result)
{
    array_each (comparison, &result->comparisons) {
        char *sentence = describe_answer(result, comparison);
        fputs("<p>", out);
        write_text(out, sentence);
        fprintf(out, " %zu hurt, %zu helped. ", comparison->total.verdicts[VERDICT_HURT],
                comparison->total.verdicts[VERDICT_HELPED]);
        write_text(out, describe_evidence(comparison->total.evidence));
        fputs("</p>", out);
        free(sentence);
    }
}

/* Only a '<' can end a script element early, and in JSON it occurs only within strings. */
static ssize_t write_inert(void *out, const char *bytes, size_t size)
{
    for (const char *end = bytes + size; bytes < end;) {
        const char *angle = memchr(bytes, '<', (size_t)(end - bytes));
        fwrite(bytes, 1, (size_t)((angle ? angle : end) - bytes), out);
        if (angle)
            fputs("\\u003c", out);
        bytes = angle ? angle + 1 : end;
    }
    return (ssize_t)size;
}

static void write_data(FILE *out, const struct result *result, const struct gate *gate)
{
    FILE *inert = fopencookie(out, "w", (cookie_io_functions_t){.write = write_inert});
    if (!inert)
        diag_fatal("out of memory while writing HTML");
    html_data_write(inert, result, gate);
    fclose(inert);
}

void html_write_result(struct output *output, const struct result *result,
                       const struct table *table)
{
    (void)table;
    if (table_flags_given(output->options))
        diag_warn("the table flags do not change an HTML report; sort and search in the page");

    FILE *out = output->stream;
    const char *rest = copy_until(out, (const char *)page, "/* page.css */");
    fputs((const char *)style, out);
    rest = copy_until(out, rest, "<!-- totals -->");
    write_totals(out, result);
    rest = copy_until(out, rest, "/* data */");
    write_data(out, result, &result->gate);
    rest = copy_until(out, rest, "/* scripts */");
    fputs((const char *)script, out);
    fputs(rest, out);
}
