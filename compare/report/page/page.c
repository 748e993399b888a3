#include "compare/report/page/page.h"

#include <string.h>

#define DATA_MARKER "/* data */"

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

static void write_paragraph(FILE *out, const char *text)
{
    fputs("<p>", out);
    for (; *text; text++)
        fprintf(out, strchr("<>&\"'", *text) ? "&#%d;" : "%c", *text);
    fputs("</p>", out);
}

void page_begin(FILE *out, const unsigned char *body, const json_t *report)
{
    const char *rest = copy_until(out, (const char *)frame, "/* page.css */");
    fputs((const char *)style, out);
    rest = copy_until(out, rest, "<!-- sentences -->");
    for (size_t i = 0; i < json_array_size(report); i++) {
        const json_t *text = json_object_get(json_array_get(report, i), "text");
        if (text)
            write_paragraph(out, json_string_value(text));
    }
    rest = copy_until(out, rest, "<!-- body -->");
    fputs((const char *)body, out);
    copy_until(out, rest, DATA_MARKER);
}

void page_end(FILE *out, const unsigned char *script)
{
    const char *rest = strstr((const char *)frame, DATA_MARKER) + strlen(DATA_MARKER);
    rest = copy_until(out, rest, "/* scripts */");
    fprintf(out, "%s%s%s", shared_script, script, rest);
}
