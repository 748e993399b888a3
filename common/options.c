#include "common/options.h"

#include <math.h>
#include <string.h>

#include "common/diag.h"
#include "common/outfile.h"
#include "common/text.h"
#include "common/version.h"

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

static const struct option_row *find_option(const struct program *program, const char *flag)
{
    for (const struct option_row *option = program->options; option->type; option++) {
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
    strings_split(&names, "help version", ' ');
    for (const struct option_row *option = program->options; option->type; option++) {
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

/* Takes the flag at argv[0], and returns how many words it used. */
static int take_flag(struct arguments *arguments, const struct program *program, char **argv,
                     void *settings)
{
    const char *equals = argv[0][1] == '-' ? strchr(argv[0], '=') : NULL;
    char *flag = xstrndup(argv[0], equals ? (size_t)(equals - argv[0]) : strlen(argv[0]));
    const struct option_row *option = find_option(program, flag);
    if (!option)
        refuse_flag(program, flag);
    free(flag);
    strings_add_once(&arguments->given, option->name);

    void *field = (char *)settings + option->offset;
    if (option->type == OPTION_FLAG) {
        if (equals)
            diag_fatal("--%s takes no value; leave out '%s'", option->name, equals);
        *(bool *)field = true;
        return 1;
    }
    const char *value = equals ? equals + 1 : argv[1];
    if (!value || (!equals && strcmp(value, "--") == 0))
        diag_fatal("--%s needs a value: --%s %s", option->name, option->name,
                   option_value_text(option));
    store(option, field, value);
    return equals ? 1 : 2;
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

/* The flags that every program has print something and end it. */
static void answer_builtin(const struct program *program, int command, const char *word)
{
    struct outfile file;
    FILE *out = outfile_open_or_exit(&file, NULL);
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        program_print_help(program, command, out);
    else if (strcmp(word, "--version") == 0)
        fprintf(out, "%s %s\n", program->name, UTC_VERSION);
    else
        return;
    outfile_publish_or_exit(&file);
    exit(EXIT_SUCCESS);
}

static void check_flags_suit_command(const struct arguments *arguments,
                                     const struct program *program)
{
    for (const struct option_row *option = program->options; option->type; option++) {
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
            answer_builtin(program, named ? (int)arguments->command : -1, word);
            argv += take_flag(arguments, program, argv, settings);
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
}
