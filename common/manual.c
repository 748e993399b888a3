/* The man page, and the flag tables of docs/. */
#include "common/manual.h"

#include <string.h>

#include "common/version.h"
#include "common/vocabulary.h"

static const struct {
    const char *name;
    int section;
} pages[] = {{"utc-gather", 1}, {"utc-compare", 1}, {UTC_LAYER_NAME, 7}};

/* One input line, after a macro if there is one. What roff would restyle stays fit to paste. */
static void roff_line(FILE *out, const char *macro, const char *text)
{
    static const char special[] = "-\\\"'`~^\n";
    static const char *const escapes[] = {"\\-",   "\\e",   "\\(dq", "\\(aq",
                                          "\\(ga", "\\(ti", "\\(ha", "\n.PP\n"};
    fprintf(out, "%s%s%s", macro, *macro ? " " : "", *text == '.' ? "\\&" : "");
    for (; *text; text++) {
        const char *found = strchr(special, *text);
        if (found)
            fputs(escapes[found - special], out);
        else
            fputc(*text, out);
    }
    fputc('\n', out);
}

static void roff_item(FILE *out, const char *term, const char *help)
{
    roff_line(out, ".TP\n.B", term);
    roff_line(out, "", help);
}

static void roff_entries(FILE *out, const char *title, const struct option_entry *entry)
{
    if (entry)
        roff_line(out, ".SH", title);
    for (; entry && entry->name; entry++)
        roff_item(out, entry->name, entry->help);
}

/* An option's help, and the commands that take it where not all do. The caller frees it. */
static char *describe(const struct program *program, const struct option_row *option)
{
    if (!option->commands)
        return xstrdup(option->help);
    struct strings names = {0};
    for (unsigned i = 0; program->commands[i].name; i++) {
        if (option_is_for(option, i))
            strings_add(&names, program->commands[i].name);
    }
    char *list = strings_join(&names, ", "), *text = xasprintf("%s For: %s.", option->help, list);
    free(list);
    strings_finish(&names);
    return text;
}

struct markup {
    void (*heading)(FILE *out, const char *title);
    void (*item)(FILE *out, const char *term, const char *help);
};

static void print_options(const struct program *program, const struct markup *markup, FILE *out)
{
    options_each (option, program) {
        if (option->type == OPTION_HEADING) {
            markup->heading(out, option->help);
            continue;
        }
        char *term = option_term(option), *help = describe(program, option);
        markup->item(out, term, help);
        free(help);
        free(term);
    }
}

static void roff_heading(FILE *out, const char *title)
{
    roff_line(out, ".SS", title);
}

static void roff_see_also(const struct program *program, FILE *out)
{
    fputs(".SH SEE ALSO\n", out);
    for (size_t i = 0; i < COUNT_OF(pages); i++) {
        char *reference = xasprintf("%s (%d),", pages[i].name, pages[i].section);
        if (strcmp(pages[i].name, program->name) != 0)
            roff_line(out, ".BR", reference);
        free(reference);
    }
    fputs("and the full manual in\n.I share/doc/utc\nbelow the same prefix.\n", out);
}

void manual_print_roff(const struct program *program, FILE *out)
{
    fprintf(out, ".TH %s %d \"\" \"utc %s\"\n.nh\n.ad l\n", program->name, program->options ? 1 : 7,
            UTC_VERSION);
    char *name = xasprintf("%s - %s", program->name, program->summary);
    fputs(".SH NAME\n", out);
    roff_line(out, "", name);
    free(name);
    roff_entries(out, "SYNOPSIS", program->usage);
    if (program->description) {
        fputs(".SH DESCRIPTION\n", out);
        roff_line(out, "", program->description);
    }
    if (program->options) {
        fputs(".SH OPTIONS\n", out);
        print_options(program, &(struct markup){roff_heading, roff_item}, out);
    }
    roff_entries(out, "ENVIRONMENT", program->variables);
    roff_entries(out, "EXIT STATUS", program->statuses);
    fputs(".SH EXAMPLES\n", out);
    for (const struct option_entry *example = program->examples; example->name; example++) {
        fputs(".TP\n", out);
        roff_line(out, "", example->help);
        roff_line(out, ".nf\n.B", example->name);
        fputs(".fi\n", out);
    }
    roff_see_also(program, out);
}

static void markdown_heading(FILE *out, const char *title)
{
    fprintf(out, "\n| %s | |\n|---|---|\n", title);
}

static void markdown_cell(FILE *out, const char *text, const char *special)
{
    for (; *text; text++)
        fprintf(out, "%s%c", strchr(special, *text) ? "\\" : "", *text);
}

static void markdown_item(FILE *out, const char *term, const char *help)
{
    fputs("| `", out);
    markdown_cell(out, term, "|");
    fputs("` | ", out);
    markdown_cell(out, help, "|*<`\\");
    fputs(" |\n", out);
}

void manual_print_markdown(const struct program *program, FILE *out)
{
    fprintf(out, "\n## %s\n", program->name);
    print_options(program, &(struct markup){markdown_heading, markdown_item}, out);
}
