#include "compare/pipeline/remarks.h"

#include <string.h>

#include "common/text.h"

void remarks_add(struct remarks *remarks, enum tone tone, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    array_add(remarks, (struct remark){.tone = tone, .text = xvasprintf(format, args)});
    va_end(args);
}

void remarks_count(struct remarks *remarks, enum tone tone, const char *before, size_t count,
                   const char *noun, const char *after)
{
    if (count)
        array_add(remarks, (struct remark){tone, xstrdup(before), count, noun, after, {0}});
}

static struct remark *find_or_add(struct remarks *all, const struct remark *like)
{
    array_each (remark, all) {
        if (remark->noun == like->noun && remark->after == like->after &&
            strcmp(remark->text, like->text) == 0)
            return remark;
    }
    return array_push(
        all, (struct remark){like->tone, xstrdup(like->text), 0, like->noun, like->after, {0}});
}

void remarks_merge(struct remarks *all, const struct remarks *some, const char *workload)
{
    array_each (remark, some) {
        struct remark *merged = find_or_add(all, remark);
        merged->count += remark->count;
        strings_add_once(&merged->workloads, workload);
    }
}

static char *name_workloads(const struct strings *names, size_t workloads)
{
    enum { MOST_NAMED = 3 };
    if (names->len >= workloads)
        return xstrdup("");
    struct strings named = *names;
    named.len = names->len < MOST_NAMED ? names->len : MOST_NAMED;
    char *list = strings_join(&named, ", ");
    char *text = names->len > named.len
                     ? xasprintf("%s and %zu more: ", list, names->len - named.len)
                     : xasprintf("%s: ", list);
    free(list);
    return text;
}

void remarks_say(const struct remarks *all, enum tone tone, size_t workloads,
                 struct strings *sentences)
{
    array_each (remark, all) {
        if (remark->tone != tone)
            continue;
        char *where = name_workloads(&remark->workloads, workloads);
        if (remark->noun)
            strings_addf(sentences, "%s%s %zu %s%s%s", where, remark->text, remark->count,
                         remark->noun, text_plural(remark->count), remark->after);
        else
            strings_addf(sentences, "%s%s", where, remark->text);
        free(where);
    }
}

void remarks_finish(struct remarks *remarks)
{
    array_each (remark, remarks) {
        free(remark->text);
        strings_finish(&remark->workloads);
    }
    array_finish(remarks);
}
