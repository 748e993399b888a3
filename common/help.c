/* --help, laid out from a program's option table. */
#include <string.h>

#include "common/options.h"

enum { HELP_COLUMN = 30, PAGE_WIDTH = 100 };

static void print_row(FILE *out, const char *term, const char *help)
{
    int column = fprintf(out, "  %s", term);
    if (column > HELP_COLUMN - 2)
        column = PAGE_WIDTH;
    while (*help) {
        int length = (int)strcspn(help, " ");
        if (column + 1 + length > PAGE_WIDTH) {
            fputc('\n', out);
            column = 0;
        }
        column += fprintf(out, "%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "",
                          length, help);
        help += length;
        help += strspn(help, " ");
    }
    fputc('\n', out);
}

static void print_entries(FILE *out, const char *title, const struct option_entry *entry)
{
    if (entry)
        fprintf(out, "\n%s:\n", title);
    for (; entry && entry->name; entry++)
        print_row(out, entry->name, entry->help);
}

void program_print_help(const struct program *program, int command, FILE *out)
{
    fprintf(out, "%s: %s\n", program->name, program->summary);
    print_entries(out, "Usage", program->usage);

    const char *heading = NULL;
    options_each (option, program) {
        if (option->type == OPTION_HEADING) {
            heading = option->help;
        } else if (command < 0 || option_is_for(option, (unsigned)command)) {
            if (heading)
                fprintf(out, "\n%s:\n", heading);
            heading = NULL;
            char *term = option_term(option);
            print_row(out, term, option->help);
            free(term);
        }
    }
    print_entries(out, "Environment", program->variables);

    fputs("\nExamples:\n", out);
    for (const struct option_entry *example = program->examples; example->name; example++)
        fprintf(out, "  # %s\n  %s\n", example->help, example->name);
    print_entries(out, "Exit status", program->statuses);
}
