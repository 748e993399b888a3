/* Completion scripts for bash and zsh. */
#include <string.h>

#include "common/manual.h"
#include "common/text.h"

enum completion {
    COMPLETE_NOTHING,
    COMPLETE_CHOICE,
    COMPLETE_FILE,
    COMPLETE_DIR,
    COMPLETE_COMMAND
};

static enum completion completion_of(const struct option_row *option)
{
    const char *value = option->value ? option->value : "";
    if (text_ends_with(value, "FILE"))
        return COMPLETE_FILE;
    if (text_ends_with(value, "DIR"))
        return COMPLETE_DIR;
    if (text_ends_with(value, "COMMAND"))
        return COMPLETE_COMMAND;
    /* Capitals stand for a value; small letters are the value itself. */
    return option->type == OPTION_CHOICE || (*value >= 'a' && *value <= 'z') ? COMPLETE_CHOICE
                                                                             : COMPLETE_NOTHING;
}

/* Separated by spaces. The caller frees it. */
static char *choices_of(const struct option_row *option)
{
    char *choices = option_value_text(option);
    for (char *bar = choices; (bar = strchr(bar, '|'));)
        *bar = ' ';
    return choices;
}

static void print_spellings(FILE *out, const struct option_row *option, const char *separator)
{
    char *flags = option_spellings(option, separator);
    fputs(flags, out);
    free(flags);
}

static void print_commands(FILE *out, const struct program *program, const char *separator)
{
    for (const struct option_entry *command = program->commands; command->name; command++)
        fprintf(out, "%s%s", command == program->commands ? "" : separator, command->name);
}

static void bash_values(FILE *out, const struct program *program)
{
    static const char *const actions[] = {[COMPLETE_NOTHING] = "-W ''",
                                          [COMPLETE_FILE] = "-f",
                                          [COMPLETE_DIR] = "-d",
                                          [COMPLETE_COMMAND] = "-c"};
    options_each (option, program) {
        if (option->type == OPTION_HEADING || option->type == OPTION_FLAG)
            continue;
        fputs("    ", out);
        print_spellings(out, option, " | ");
        char *choices = choices_of(option);
        if (completion_of(option) == COMPLETE_CHOICE)
            fprintf(out, ") how=(-W '%s') ;;\n", choices);
        else
            fprintf(out, ") how=(%s) ;;\n", actions[completion_of(option)]);
        free(choices);
    }
}

static void bash_flags(FILE *out, const struct program *program)
{
    for (unsigned i = 0; program->commands[i].name; i++) {
        fprintf(out, "        %s) how=(-W '", program->commands[i].name);
        options_each (option, program) {
            if (option->name && option_is_for(option, i)) {
                print_spellings(out, option, " ");
                fputc(' ', out);
            }
        }
        fputs("') ;;\n", out);
    }
}

/* Bash splits words at = and :, so the flag of --icd=new:a.json lies four words back. */
static const char bash_opening[] =
    "() {\n"
    "    local word=$2 flag= named= how=(-f) i=$COMP_CWORD\n"
    "    [[ ${COMP_WORDS[i]} == [=:] ]] || ((i--))\n"
    "    [[ ${COMP_WORDS[i]} == : ]] && ((i -= 2))\n"
    "    [[ ${COMP_WORDS[i]} == = ]] && ((i--))\n"
    "    flag=${COMP_WORDS[i]}\n"
    "    for ((i = 1; i < COMP_CWORD; i++)); do\n"
    "        case ${COMP_WORDS[i]} in\n"
    "        --) flag=--; ((i + 1 < COMP_CWORD)) || how=(-c); break ;;\n"
    "        ";

void completion_print_bash(const struct program *program, FILE *out)
{
    fprintf(out, "_%s%s", program->name, bash_opening);
    print_commands(out, program, " | ");
    fputs(") named=${named:-${COMP_WORDS[i]}} ;;\n        esac\n    done\n"
          "    case $flag in\n    --) ;;\n",
          out);
    bash_values(out, program);
    fprintf(out, "    *) [[ $word == -* ]] && case ${named:-%s} in\n", program->commands->name);
    bash_flags(out, program);
    fputs("        esac\n        [[ $named || $word == -* ]] || how=(-W '", out);
    print_commands(out, program, " ");
    fprintf(out,
            "') ;;\n    esac\n"
            "    [[ $how == -W ]] || compopt -o filenames 2>/dev/null\n"
            "    mapfile -t COMPREPLY < <(compgen \"${how[@]}\" -- \"$word\")\n"
            "}\ncomplete -F _%s %s\n",
            program->name, program->name);
}

/* Text inside a single-quoted specification of _arguments. */
static void zsh_text(FILE *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", out);
        else
            fprintf(out, "%s%c", strchr("[]:\\", *text) ? "\\" : "", *text);
    }
}

static void zsh_value(FILE *out, const struct option_row *option)
{
    static const char *const actions[] = {
        [COMPLETE_NOTHING] = " ",
        [COMPLETE_FILE] = "{compset -P \"*\\:\"; _files}",
        [COMPLETE_DIR] = "_files -/",
        [COMPLETE_COMMAND] = "{compset -P \"*\\:\"; _command_names -e}",
    };
    char *choices = choices_of(option);
    fputc(':', out);
    zsh_text(out, option->value ? option->value : option->name);
    if (completion_of(option) == COMPLETE_CHOICE)
        fprintf(out, ":(%s)", choices);
    else
        fprintf(out, ":%s", actions[completion_of(option)]);
    free(choices);
}

static void zsh_option(FILE *out, const struct program *program, const struct option_row *option)
{
    char *spellings = option_spellings(option, " ");
    for (char *rest = spellings, *flag; (flag = strsep(&rest, " "));) {
        if (option->commands) {
            fputs("[[ $named == (", out);
            for (unsigned i = 0; program->commands[i].name; i++)
                fprintf(out, "%s|", option_is_for(option, i) ? program->commands[i].name : "");
            fputs(") ]] && ", out);
        }
        bool has_value = option->type != OPTION_FLAG;
        fprintf(out, "specs+='%s%s%s[", option->type == OPTION_LIST ? "*" : "", flag,
                has_value && flag[1] == '-' ? "=" : "");
        zsh_text(out, option->help);
        fputc(']', out);
        if (has_value)
            zsh_value(out, option);
        fputs("'\n", out);
    }
    free(spellings);
}

void completion_print_zsh(const struct program *program, FILE *out)
{
    fprintf(out,
            "#compdef %s\nlocal -a specs\nlocal -i end=$words[(i)--]\n"
            "if ((end < CURRENT)); then\n"
            "    shift $end words\n    ((CURRENT -= end))\n    _normal\n    return\nfi\n"
            "local named=${words[(r)(",
            program->name);
    print_commands(out, program, "|");
    fprintf(out, ")]:-%s}\n", program->commands->name);
    options_each (option, program) {
        if (option->name)
            zsh_option(out, program, option);
    }
    fputs("_arguments : $specs '1:command:(", out);
    print_commands(out, program, " ");
    fputs(")' '*:file:_files'\n", out);
}
