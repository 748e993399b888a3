#include "compare/report/page/page.h"

#include <string.h>

#include "common/diag.h"
#include "common/text.h"

/* Unsigned, because the build writes the bytes as numbers up to 255. */
static const unsigned char frame[] = {
#include "compare/report/page/page.html.inc"
    0};

static const unsigned char style[] = {
#include "compare/report/page/page.css.inc"
    0};

/* clang-format off */
static const unsigned char shared_script[] = {
#include "compare/report/page/text.js.inc"
#include "compare/report/page/plot.js.inc"
#include "compare/report/page/figures.js.inc"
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

static void write_data(FILE *out, const struct page *page)
{
    FILE *inert = fopencookie(out, "w", (cookie_io_functions_t){.write = write_inert});
    if (!inert)
        diag_fatal("out of memory while writing HTML");
    page->write_data(inert, page->context);
    fclose(inert);
}

void page_write(FILE *out, const struct page *page)
{
    const char *rest = copy_until(out, (const char *)frame, "/* page.css */");
    fputs((const char *)style, out);
    rest = copy_until(out, rest, "<!-- sentences -->");
    array_each (sentence, page->sentences) {
        fputs("<p>", out);
        write_text(out, *sentence);
        fputs("</p>", out);
    }
    rest = copy_until(out, rest, "<!-- body -->");
    fputs((const char *)page->body, out);
    rest = copy_until(out, rest, "/* data */");
    write_data(out, page);
    rest = copy_until(out, rest, "/* scripts */");
    fputs((const char *)shared_script, out);
    fputs((const char *)page->script, out);
    fputs(rest, out);
}
