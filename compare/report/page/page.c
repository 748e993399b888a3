#include "compare/report/page/page.h"

#include <string.h>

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
    page->write_data(out, page->context);
    rest = copy_until(out, rest, "/* scripts */");
    fputs((const char *)shared_script, out);
    fputs((const char *)page->script, out);
    fputs(rest, out);
}
