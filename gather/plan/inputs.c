#include "gather/plan/inputs.h"

#include <string.h>
#include <sys/stat.h>

#include "gather/base/path.h"
#include "gather/base/words.h"
#include "gather/host/environment.h"
#include "gather/host/library.h"
#include "gather/plan/replayer.h"

/* What stands around a file's name within a word. The name may hold a few of them itself. */
#define SEPARATORS "=,:;@ \t\n'\"<>()"
enum { MOST_SEPARATORS_IN_NAME = 8 };

void series_add_input(const struct series *series, struct record_inputs *inputs, const char *path)
{
    if (record_inputs_find(inputs, path))
        return;
    const char *file = mirror_resolve(&series->mirror, path);
    char *build_id = library_build_id(file);
    if (build_id)
        array_add(inputs, (struct record_input){xstrdup(path), build_id, library_contents(file)});
}

/* Any word may be the real program, as after env, sh or wine. */
void series_find_inputs(const struct series *series, const struct record_inputs *known,
                        struct record_inputs *inputs)
{
    const char *search = alias_search_path(series->alias);
    array_each (word, &series->command) {
        bool is_capture = series->capture ? word == array_last(&series->command)
                                          : replayer_plays(&series->command, *word);
        char *path = is_capture ? NULL : path_find_program(*word, series->working_folder, search);
        if (!path)
            path = path_join(series->working_folder, *word);
        if (is_capture || word == series->command.items || library_is_program(path))
            series_add_input(series, inputs, path);
        free(path);
    }
    array_each (input, known)
        series_add_input(series, inputs, input->path);
}

static bool is_file(const struct series *series, const char *path)
{
    struct stat info;
    return !path_below(path, "/proc") && !path_below(path, "/sys") && !path_below(path, "/dev") &&
           stat(mirror_resolve(&series->mirror, path), &info) == 0 && S_ISREG(info.st_mode);
}

/* A path that the mirror can hold. Takes the path. */
static char *without_dots(char *path)
{
    char *real = strstr(path, "/../") ? realpath(path, NULL) : NULL;
    if (real)
        free(path);
    return real ? real : path;
}

/* The file with the longest name that begins the text, or NULL. Sets length to that of the name,
 * or else to that of the text up to its first separator. */
static char *find_file_at(const struct series *series, const char *text, size_t *length)
{
    char *found = NULL;
    size_t end = *length = strcspn(text, SEPARATORS);
    for (int i = 0; end && i <= MOST_SEPARATORS_IN_NAME; i++) {
        char *name = xstrndup(text, end),
             *path = without_dots(path_join(series->working_folder, name));
        if (is_file(series, path)) {
            free(found);
            found = xstrdup(path);
            *length = end;
        }
        free(path);
        free(name);
        end = text[end] ? end + 1 + strcspn(text + end + 1, SEPARATORS) : 0;
    }
    return found;
}

/* Returns the word with the mirror's copies in it, and adds its files to paths. */
static char *read_word(const struct series *series, const char *word, struct strings *paths)
{
    char *text;
    size_t size, length;
    FILE *out = xmemstream(&text, &size);
    while (*word) {
        char *path = find_file_at(series, word, &length);
        char *copy = path ? mirror_place(&series->mirror, path) : NULL;
        fwrite(copy ? copy : word, 1, copy ? strlen(copy) : length, out);
        word += length;
        if (*word)
            fputc(*word++, out);
        strings_take(paths, path);
        free(copy);
    }
    fclose(out);
    return text;
}

/* Even a hash of a password could give it away. */
void series_find_named_files(const struct series *series, struct strings *paths)
{
    array_each (word, &series->command) {
        struct strings found = {0};
        free(read_word(series, *word, &found));
        bool after_secret_flag = word > series->command.items && *word[-1] == '-' &&
                                 **word != '-' && environment_looks_secret(word[-1]);
        array_each (path, &found) {
            if (!after_secret_flag && !(**word == '-' && environment_looks_secret(*word)) &&
                !environment_looks_secret(basename(*path)))
                strings_add_once(paths, *path);
        }
        strings_finish(&found);
    }
}

void series_command(const struct series *series, struct strings *command)
{
    struct strings paths = {0};
    words_append(command, &series->alias->wrapper);
    array_each (word, &series->command)
        array_add(command, series->mirror.root ? read_word(series, *word, &paths) : xstrdup(*word));
    strings_finish(&paths);
}
