#include "common/options.h"

#include <math.h>
#include <string.h>

#include "common/diag.h"
#include "common/manual.h"
#include "common/outfile.h"
#include "common/text.h"
#include "common/version.h"

static const struct {
    const char *name;
    void (*print)(const struct program *program, FILE *out);
} generators[] = {
    {"man", manual_print_roff},
    {"markdown", manual_print_markdown},
    {"bash", completion_print_bash},
    {"zsh", completion_print_zsh},
    {0},
};

static const char *generator_name(int which)
{
    return generators[which].name;
}

enum { BUILTIN_HEADING, BUILTIN_HELP, BUILTIN_VERSION, BUILTIN_GENERATE, BUILTIN_END };

/* Each prints something and ends the program. */
static const struct option_row builtins[] = {
    [BUILTIN_HEADING] = {OPTION_HEADING, .help = "About the program"},
    [BUILTIN_HELP] = {OPTION_FLAG, "help", .letter = 'h', .help = "Show the help."},
    [BUILTIN_VERSION] = {OPTION_FLAG, "version", .help = "Show the version."},
    [BUILTIN_GENERATE] = {OPTION_CHOICE, "generate", .choice = generator_name,
                          .help =
                              "Print the man page, the flags as tables, or a shell's completion."},
    [BUILTIN_END] = {0},
};

const struct option_row *option_next(const struct option_row *option)
{
    option++;
    return option->type ? option : option == &builtins[BUILTIN_END] ? NULL : builtins;
}

bool option_is_for(const struct option_row *option, unsigned command)
{
    return !option->commands || (option->commands >> command & 1);
}

char *option_value_text(const struct option_row *option)
{
    if (option->type != OPTION_CHOICE)
        return xstrdup(option->value ? option->value : "");
    struct strings choices = {0};
    for (int i = 0; option->choice(i); i++)
        strings_add(&choices, option->choice(i));
    char *text = strings_join(&choices, "|");
    strings_finish(&choices);
    return text;
}

char *option_spellings(const struct option_row *option, const char *separator)
{
    struct strings names = {0};
    if (option->letter)
        strings_addf(&names, "-%c", option->letter);
    strings_addf(&names, "--%s", option->name);
    if (option->also)
        strings_addf(&names, "--%s", option->also);
    char *text = strings_join(&names, separator);
    strings_finish(&names);
    return text;
}

char *option_term(const struct option_row *option)
{
    char *flags = option_spellings(option, ", "), *value = option_value_text(option);
    char *term = xasprintf("%s%s%s", flags, *value ? " " : "", value);
    free(value);
    free(flags);
    return term;
}

static const struct option_row *find_option(const struct program *program, const char *flag)
{
    options_each (option, program) {
        if (option->type == OPTION_HEADING)
            continue;
        if (flag[1] != '-' ? flag[1] == option->letter && !flag[2]
                           : strcmp(flag + 2, option->name) == 0 ||
                                 (option->also && strcmp(flag + 2, option->also) == 0))
            return option;
    }
    return NULL;
}

static _Noreturn void refuse_flag(const struct program *program, const char *flag)
{
    struct strings names = {0};
    options_each (option, program) {
        if (option->name)
            strings_add(&names, option->name);
        if (option->also)
            strings_add(&names, option->also);
    }
    const char *nearest = text_nearest(flag + strspn(flag, "-"), &names);
    if (nearest)
        diag_fatal("unknown flag %s; did you mean --%s?", flag, nearest);
    diag_fatal("unknown flag %s; '%s --help' lists the flags", flag, program->name);
}

static bool within_limits(const struct option_row *option, double value)
{
    return isfinite(value) && value >= option->min && (option->max == 0 || value <= option->max);
}

static _Noreturn void refuse_number(const struct option_row *option, const char *value)
{
    const char *kind = option->type == OPTION_COUNT ? "a whole number" : "a number";
    if (option->max == 0)
        diag_fatal("--%s takes %s, %.10g or more, not '%s'", option->name, kind, option->min,
                   value);
    diag_fatal("--%s takes %s from %.10g to %.10g, not '%s'", option->name, kind, option->min,
               option->max, value);
}

static void store_number(const struct option_row *option, double *field, const char *value)
{
    char *end;
    *field = strtod(value, &end);
    bool percent = strcmp(option->value, "PCT") == 0 && strcmp(end, "%") == 0;
    if (end == value || (*end && !percent) || !within_limits(option, *field))
        refuse_number(option, value);
}

static void store_choice(const struct option_row *option, int *field, const char *value)
{
    for (*field = 0; option->choice(*field); ++*field) {
        if (strcmp(option->choice(*field), value) == 0)
            return;
    }
    diag_fatal("--%s takes %s, not '%s'", option->name, option_value_text(option), value);
}

static void store(const struct option_row *option, void *field, const char *value)
{
    const char *expected;
    switch (option->type) {
    case OPTION_FLAG:
        *(bool *)field = true;
        break;
    case OPTION_STRING:
        *(const char **)field = value;
        break;
    case OPTION_LIST:
        strings_add(field, value);
        break;
    case OPTION_COUNT:
        if (!text_to_u64(value, field) || !within_limits(option, (double)*(uint64_t *)field))
            refuse_number(option, value);
        break;
    case OPTION_NUMBER:
        store_number(option, field, value);
        break;
    case OPTION_CHOICE:
        store_choice(option, field, value);
        break;
    case OPTION_CALLBACK:
        if ((expected = option->parse(field, value)))
            diag_fatal("--%s takes %s, not '%s'", option->name, expected, value);
        break;
    default:
        break;
    }
}

static void answer_builtin(const struct program *program, int command,
                           const struct option_row *option, const char *value)
{
    struct outfile file;
    FILE *out = outfile_open_or_exit(&file, NULL);
    if (option == &builtins[BUILTIN_HELP]) {
        program_print_help(program, command, out);
    } else if (option == &builtins[BUILTIN_VERSION]) {
        fprintf(out, "%s %s\n", program->name, UTC_VERSION);
    } else if (option == &builtins[BUILTIN_GENERATE]) {
        int which;
        store_choice(option, &which, value);
        generators[which].print(program, out);
    } else {
        return;
    }
    outfile_publish_or_exit(&file);
    exit(EXIT_SUCCESS);
}

static void note_value(struct arguments *arguments, const struct option_row *option,
                       const char *value)
{
    const char *earlier = value;
    array_each (flag, &arguments->flags)
        earlier = flag->option == option ? flag->value : earlier;
    array_add(&arguments->flags, (struct given_flag){option, value});
    strings_add_once(&arguments->given, option->name);
    if (option->type == OPTION_LIST || option->repeat == REPEAT_ALLOWED ||
        strcmp(earlier, value) == 0)
        return;
    if (option->repeat == REPEAT_REFUSED)
        diag_fatal("--%s takes one value, but was given '%s' and '%s'; run the command once for "
                   "each",
                   option->name, earlier, value);
    diag_warn("--%s takes one value, so '%s' replaces '%s'", option->name, value, earlier);
}

/* Takes the flag at argv[0], and returns how many words it used. Command is -1 if none is named. */
static int take_flag(struct arguments *arguments, const struct program *program, int command,
                     char **argv, void *settings)
{
    const char *equals = argv[0][1] == '-' ? strchr(argv[0], '=') : NULL;
    char *flag = xstrndup(argv[0], equals ? (size_t)(equals - argv[0]) : strlen(argv[0]));
    const struct option_row *option = find_option(program, flag);
    if (!option)
        refuse_flag(program, flag);
    free(flag);

    bool has_value = option->type != OPTION_FLAG;
    const char *value = equals ? equals + 1 : has_value ? argv[1] : "";
    if (equals && !has_value)
        diag_fatal("--%s takes no value; leave out '%s'", option->name, equals);
    if (!value || (!equals && strcmp(value, "--") == 0))
        diag_fatal("--%s needs a value: --%s %s", option->name, option->name,
                   option_value_text(option));
    answer_builtin(program, command, option, value);
    store(option, (char *)settings + option->offset, value);
    note_value(arguments, option, value);
    return has_value && !equals ? 2 : 1;
}

static bool take_command(struct arguments *arguments, const struct program *program,
                         const char *word)
{
    for (unsigned i = 0; program->commands && program->commands[i].name; i++) {
        if (strcmp(program->commands[i].name, word) == 0) {
            arguments->command = i;
            return true;
        }
    }
    return false;
}

static void check_flags_suit_command(const struct arguments *arguments,
                                     const struct program *program)
{
    options_each (option, program) {
        if (option->name && !option_is_for(option, arguments->command) &&
            strings_has(&arguments->given, option->name)) {
            const char *command = program->commands[arguments->command].name;
            diag_fatal("%s does not take --%s; '%s %s --help' lists its flags", command,
                       option->name, program->name, command);
        }
    }
}

void arguments_parse(struct arguments *arguments, const struct program *program, char **argv,
                     void *settings)
{
    *arguments = (struct arguments){0};
    bool named = false;
    for (argv++; *argv && !arguments->rest;) {
        const char *word = *argv;
        if (strcmp(word, "--") == 0) {
            arguments->rest = argv + 1;
        } else if (word[0] == '-' && word[1]) {
            int command = named ? (int)arguments->command : -1;
            argv += take_flag(arguments, program, command, argv, settings);
        } else {
            if (!named && !arguments->operands.len && take_command(arguments, program, word))
                named = true;
            else
                strings_add(&arguments->operands, word);
            argv++;
        }
    }
    check_flags_suit_command(arguments, program);
}

void arguments_finish(struct arguments *arguments)
{
    strings_finish(&arguments->operands);
    strings_finish(&arguments->given);
    array_finish(&arguments->flags);
}
