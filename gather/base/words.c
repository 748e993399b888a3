#include "gather/base/words.h"

#include <string.h>

#include "common/diag.h"
#include "common/text.h"

#define BLANKS " \t\r\n"

/* Copies one word without its quoting. Returns where it ended, or NULL if it never does. */
static const char *take_word(const char *text, char *out)
{
    char quote = '\0';
    for (; *text && (quote || !strchr(BLANKS, *text)); text++) {
        if (*text == quote) {
            quote = '\0';
        } else if (!quote && (*text == '\'' || *text == '"')) {
            quote = *text;
        } else if (*text == '\\' && (!quote || (quote == '"' && strchr("\"\\$`\n", text[1])))) {
            if (!*++text)
                return NULL;
            if (*text != '\n')
                *out++ = *text;
        } else {
            *out++ = *text;
        }
    }
    *out = '\0';
    return quote ? NULL : text;
}

bool words_split(struct strings *words, const char *text)
{
    char *word = xstrdup(text);
    while (text && *(text += strspn(text, BLANKS))) {
        if (text_starts_with(text, "\\\n"))
            text += 2;
        else if ((text = take_word(text, word)))
            strings_add(words, word);
    }
    free(word);
    return text != NULL;
}

void words_split_flag(struct strings *words, const char *flag, const char *text)
{
    size_t first = words->len;
    if (!words_split(words, text))
        diag_fatal("--%s %s: a quote or backslash is left open; close it", flag, text);
    if (words->len == first || !*words->items[first])
        diag_fatal("--%s is empty; give it a command or leave it out", flag);
}

/* Whether the place in the word is the {NAME} of a NAME=VALUE. */
static bool is_placeholder(const char *word, const char *place, const char *var)
{
    size_t length = strcspn(var, "=");
    return *place == '{' && (place == word || place[-1] != '$') &&
           strncmp(place + 1, var, length) == 0 && place[1 + length] == '}';
}

void words_substitute(struct strings *words, const struct strings *from, const struct strings *vars)
{
    array_each (word, from) {
        char *text;
        size_t length;
        FILE *out = xmemstream(&text, &length);
        for (const char *place = *word; *place; place++) {
            const char *found = NULL;
            array_each (var, vars)
                found = is_placeholder(*word, place, *var) ? *var : found;
            if (found) {
                fputs(strchr(found, '=') + 1, out);
                place = strchr(place, '}');
            } else {
                fputc(*place, out);
            }
        }
        fclose(out);
        array_add(words, text);
    }
}

bool words_use(const struct strings *words, const char *var)
{
    array_each (word, words) {
        for (const char *place = *word; (place = strchr(place, '{')); place++) {
            if (is_placeholder(*word, place, var))
                return true;
        }
    }
    return false;
}

void words_append(struct strings *words, const struct strings *more)
{
    array_each (word, more)
        strings_add(words, *word);
}

void words_add_flag(struct strings *words, const char *flag, const char *value)
{
    if (value) {
        strings_add(words, flag);
        strings_add(words, value);
    }
}

char *words_quote(const struct strings *words)
{
    struct strings quoted = {0};
    array_each (word, words)
        array_add(&quoted, text_shell_quote(*word));
    char *line = strings_join(&quoted, " ");
    strings_finish(&quoted);
    return line;
}
