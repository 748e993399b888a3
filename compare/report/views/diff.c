#include "compare/report/views/diff.h"

#include <string.h>

#include "common/spirv_text.h"
#include "compare/match/lcs.h"

enum { CONTEXT_LINES = 3 };

struct text {
    ARRAY(const char *) starts; /* of each line */
    ARRAY(uint64_t) hashes;
};

static void text_init(struct text *text, const char *rest)
{
    *text = (struct text){0};
    while (*rest) {
        size_t length = strcspn(rest, "\n");
        array_add(&text->starts, rest);
        array_add(&text->hashes, hash_bytes(0, rest, length));
        rest += length + (rest[length] == '\n');
    }
}

static void text_finish(struct text *text)
{
    array_finish(&text->starts);
    array_finish(&text->hashes);
}

/* One line of the whole comparison, with how many lines of each text come before it. */
struct edit {
    char sign;
    uint32_t a, b;
};
typedef ARRAY(struct edit) edit_list;

static edit_list find_edits(const struct text *a, const struct text *b)
{
    uint32_t n = (uint32_t)a->hashes.len, m = (uint32_t)b->hashes.len;
    uint32_t *partner = xcalloc(m, sizeof(*partner));
    lcs(a->hashes.items, n, b->hashes.items, m, partner);
    edit_list edits = {0};
    for (uint32_t i = 0, j = 0, shared = 0; i < n || j < m; shared++) {
        while (shared < m && partner[shared] == MAP_NONE)
            shared++;
        for (; i < (shared < m ? partner[shared] : n); i++)
            array_add(&edits, (struct edit){'-', i, j});
        for (; j < shared && j < m; j++)
            array_add(&edits, (struct edit){'+', i, j});
        if (shared < m)
            array_add(&edits, (struct edit){' ', i++, j++});
    }
    free(partner);
    return edits;
}

static void add_hunk(struct strings *lines, const struct text texts[2], const struct edit *first,
                     const struct edit *end)
{
    uint32_t in_a = end[-1].a + (end[-1].sign != '+') - first->a,
             in_b = end[-1].b + (end[-1].sign != '-') - first->b;
    strings_addf(lines, "@@ -%u,%u +%u,%u @@", first->a + (in_a > 0), in_a, first->b + (in_b > 0),
                 in_b);
    for (const struct edit *edit = first; edit < end; edit++) {
        const char *line =
            edit->sign == '+' ? texts[1].starts.items[edit->b] : texts[0].starts.items[edit->a];
        strings_addf(lines, "%c%.*s", edit->sign, (int)strcspn(line, "\n"), line);
        for (char *tab = *array_last(lines); (tab = strchr(tab, '\t'));)
            *tab = ' ';
    }
}

void diff_texts(struct strings *lines, const char *a, const char *b)
{
    struct text texts[2];
    text_init(&texts[0], a);
    text_init(&texts[1], b);
    edit_list edits = find_edits(&texts[0], &texts[1]);
    for (size_t first = 0; first < edits.len; first++) {
        if (edits.items[first].sign == ' ')
            continue;
        size_t last = first;
        for (size_t i = first; i < edits.len && i <= last + 1 + 2 * (size_t)CONTEXT_LINES; i++)
            last = edits.items[i].sign == ' ' ? last : i;
        size_t end = last + 1 + CONTEXT_LINES < edits.len ? last + 1 + CONTEXT_LINES : edits.len;
        add_hunk(lines, texts, edits.items + (first > CONTEXT_LINES ? first - CONTEXT_LINES : 0),
                 edits.items + end);
        first = last;
    }
    array_finish(&edits);
    text_finish(&texts[0]);
    text_finish(&texts[1]);
}

static void diff_files(struct file_diff *diff, const char *const paths[2])
{
    char *a = file_read_whole(paths[0], NULL), *b = a ? file_read_whole(paths[1], NULL) : NULL;
    if (b)
        diff_texts(&diff->lines, a, b);
    else
        diff->problem = xasprintf("cannot read %s: %m; inspect its alias again", paths[a != NULL]);
    free(a);
    free(b);
}

/* Two modules can differ and yet have one source, as with other macros or another compiler. So the
 * forms are tried in turn until one shows a difference. */
static void diff_modules(struct file_diff *diff, const char *const paths[2])
{
    static const char *const forms[] = {[ORIGIN_EMBEDDED] = "source",
                                        [ORIGIN_DECOMPILED] = "decompiled source",
                                        [ORIGIN_ASSEMBLY] = "SPIR-V assembly"};
    struct spirv_code codes[2] = {{0}};
    for (int i = 0; i < 2 && !diff->problem; i++)
        diff->problem = spirv_code_read(&codes[i], paths[i]);
    diff->form = forms[ORIGIN_EMBEDDED];
    for (enum text_origin form = ORIGIN_EMBEDDED;
         form <= ORIGIN_ASSEMBLY && !diff->lines.len && !diff->problem;) {
        struct spirv_text texts[2] = {{0}};
        for (int i = 0; i < 2 && !diff->problem; i++) {
            struct spirv module = spirv_code_view(&codes[i]);
            diff->problem = spirv_text_init(&texts[i], &module, form);
            form = texts[i].origin > form ? texts[i].origin : form;
        }
        if (!diff->problem && texts[0].origin == texts[1].origin) {
            diff_texts(&diff->lines, texts[0].text, texts[1].text);
            diff->form = forms[form++];
        }
        free(texts[0].text);
        free(texts[1].text);
    }
    array_finish(&codes[0]);
    array_finish(&codes[1]);
}

const struct file_diff *diff_cache_get(struct diff_cache *cache, const char *path_a,
                                       const char *path_b, bool of_spirv)
{
    uint32_t *place = map_slot(
        &cache->places, hash_bytes(hash_bytes(0, path_a, strlen(path_a)), path_b, strlen(path_b)));
    if (*place != MAP_NONE)
        return &cache->diffs.items[*place];
    *place = (uint32_t)cache->diffs.len;
    struct file_diff *diff = array_push(&cache->diffs, (struct file_diff){0});
    (of_spirv ? diff_modules : diff_files)(diff, (const char *const[]){path_a, path_b});
    return diff;
}

void diff_cache_finish(struct diff_cache *cache)
{
    array_each (diff, &cache->diffs) {
        strings_finish(&diff->lines);
        free(diff->problem);
    }
    array_finish(&cache->diffs);
    map_finish(&cache->places);
}
