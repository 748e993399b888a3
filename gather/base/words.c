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

void words_append(struct strings *words, const struct strings *more)
{
    array_each (word, more)
        strings_add(words, *word);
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
