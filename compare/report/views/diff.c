#include "compare/report/views/diff.h"

#include <string.h>

#include "common/spirv_text.h"
#include "compare/match/lcs.h"
#include "compare/words.h"

enum { CONTEXT_LINES = 3 };

/* The lines of a text. */
struct text {
    ARRAY(const char *) starts;
    ARRAY(uint64_t) hashes;
};

static struct text split_lines(const char *rest)
{
    struct text text = {0};
    array_reserve(&text.starts, 1);
    while (*rest) {
        size_t length = strcspn(rest, "\n");
        array_add(&text.starts, rest);
        array_add(&text.hashes, hash_bytes(0, rest, length));
        rest += length + (rest[length] == '\n');
    }
    return text;
}

/* One line of the whole comparison, with how many lines of each text come before it. */
struct edit {
    char sign;
    uint32_t a, b;
    const char *line;
};
typedef ARRAY(struct edit) edit_list;

static edit_list find_edits(const char *text_a, const char *text_b)
{
    struct text a = split_lines(text_a), b = split_lines(text_b);
    uint32_t n = (uint32_t)a.hashes.len, m = (uint32_t)b.hashes.len;
    uint32_t *partner = xcalloc(m, sizeof(*partner));
    lcs(a.hashes.items, n, b.hashes.items, m, partner);
    edit_list edits = {0};
    for (uint32_t i = 0, j = 0, shared = 0; i < n || j < m; shared++) {
        while (shared < m && partner[shared] == MAP_NONE)
            shared++;
        for (; i < (shared < m ? partner[shared] : n); i++)
            array_add(&edits, (struct edit){'-', i, j, a.starts.items[i]});
        for (; j < shared && j < m; j++)
            array_add(&edits, (struct edit){'+', i, j, b.starts.items[j]});
        if (shared < m)
            array_add(&edits, (struct edit){' ', i++, j++, b.starts.items[shared]});
    }
    free(partner);
    array_finish(&a.starts);
    array_finish(&a.hashes);
    array_finish(&b.starts);
    array_finish(&b.hashes);
    return edits;
}

static void add_hunk(struct strings *lines, const struct edit *first, const struct edit *end)
{
    uint32_t in_a = end[-1].a + (end[-1].sign != '+') - first->a,
             in_b = end[-1].b + (end[-1].sign != '-') - first->b;
    strings_addf(lines, "@@ -%u,%u +%u,%u @@", first->a + (in_a > 0), in_a, first->b + (in_b > 0),
                 in_b);
    for (const struct edit *edit = first; edit < end; edit++) {
        strings_addf(lines, "%c%.*s", edit->sign, (int)strcspn(edit->line, "\n"), edit->line);
        for (char *tab = *array_last(lines); (tab = strchr(tab, '\t'));)
            *tab = ' ';
    }
}

static void diff_texts(struct strings *lines, const char *a, const char *b)
{
    edit_list edits = find_edits(a, b);
    for (size_t first = 0; first < edits.len; first++) {
        if (edits.items[first].sign == ' ')
            continue;
        size_t last = first;
        for (size_t i = first; i < edits.len && i <= last + 1 + 2 * (size_t)CONTEXT_LINES; i++)
            last = edits.items[i].sign == ' ' ? last : i;
        size_t end = last + 1 + CONTEXT_LINES < edits.len ? last + 1 + CONTEXT_LINES : edits.len;
        add_hunk(lines, edits.items + (first > CONTEXT_LINES ? first - CONTEXT_LINES : 0),
                 edits.items + end);
        first = last;
    }
    array_finish(&edits);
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

const char *form_path(const struct shader_pair *shader, const struct form_pair *form,
                      enum side side, const struct workload_facts *facts)
{
    if (!form->files[side] || !form->files[side]->hash)
        return NULL;
    return words_take(inspection_stored_path(facts->aliases[side]->folder,
                                             shader->is_source ? STORED_SHADER : STORED_DISASSEMBLY,
                                             form->files[side]->hash));
}

/* Many passes share a shader, so diffs are kept until the program ends, as words are. */
const struct file_diff *shader_diff(const struct shader_pair *shader,
                                    const struct workload_facts *facts)
{
    static ARRAY(struct file_diff) diffs;
    static struct map places;
    if (!shader->other_code)
        return NULL;
    const char *paths[] = {form_path(shader, shader->last_form, SIDE_A, facts),
                           form_path(shader, shader->last_form, SIDE_B, facts)};
    uint32_t *place = map_slot(&places, hash_name(hash_name(0, paths[0]), paths[1]));
    if (*place == MAP_NONE) {
        *place = (uint32_t)diffs.len;
        struct file_diff *diff = array_push(&diffs, (struct file_diff){0});
        (shader->is_source ? diff_modules : diff_files)(diff, paths);
    }
    return &diffs.items[*place];
}
