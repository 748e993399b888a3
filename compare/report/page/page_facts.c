#include "compare/report/page/page_facts.h"

#include "common/text.h"
#include "compare/analysis/pictures.h"
#include "compare/report/page/page_json.h"
#include "compare/report/views/highlights.h"

enum { SECTIONS_LIMIT = 8 << 20 };

void page_facts_init(struct page_facts *facts, const struct result *result)
{
    *facts = (struct page_facts){0};
    page_pictures_init(&facts->pictures, result);
    page_pool_init(&facts->sections, SECTIONS_LIMIT);
}

static void put_if_any(json_t *object, const char *key, const struct strings *texts)
{
    if (texts->len)
        json_put(object, key, page_texts(texts));
}

static json_t *section_data(const struct explanation_section *section)
{
    json_t *rows = json_array();
    array_each (row, &section->rows)
        json_array_append_new(
            rows, json_pack("[oooo]", page_text(row->label), page_text(row->sides[SIDE_A]),
                            page_text(row->sides[SIDE_B]), page_text(row->change)));
    json_t *object = json_pack("{soso}", "title", page_text(section->title), "rows", rows);
    put_if_any(object, "sentences", &section->sentences);
    put_if_any(object, "files", &section->files);
    put_if_any(object, "diff", &section->diff);
    return object;
}

static json_t *sections_data(struct page_facts *facts, const struct explained_pass *subject,
                             const struct findings *draws)
{
    struct explanation explanation = {0};
    json_t *sections = json_array();
    if (subject->pass->facts) {
        explanation_add_work(&explanation, subject);
        explanation_add_pipelines(&explanation, subject, &facts->diffs, false);
        explanation_add_pictures(&explanation, subject, false);
    }
    array_each (section, &explanation)
        json_array_append_new(sections, section_data(section));
    explanation_finish(&explanation);
    if (draws) {
        struct table table;
        highlights_draws(&table, subject, draws, false);
        char *title = table.omitted ? xasprintf("Draws: the %zu of %zu that changed most",
                                                table.rows.len, draws->len)
                                    : xstrdup("Draws");
        json_array_append_new(sections, json_pack("{soso}", "title", page_text_and_free(title),
                                                  "table", page_table(&table)));
        table_finish(&table);
    }
    return sections;
}

void page_facts_put(struct page_facts *facts, json_t *object, const struct explained_pass *subject,
                    const struct draw_index *index)
{
    const struct finding *pass = subject->pass;
    const struct findings *draws = draw_index_find(index, pass);
    if (pass->facts) {
        json_t *thumbnail = page_pictures_thumbnail(&facts->pictures, pass);
        json_put(object, "thumbnail", thumbnail ? thumbnail : json_null());
        json_put(object, "picture", json_text(picture_verdict_name(pass_picture(pass).verdict)));
        json_put(object, "views",
                 page_pictures_views(&facts->pictures, pass->facts->workload, &pass->facts->shots));
    }
    if (pass == subject->workload->pictures.first_pass)
        json_put(object, "differsFirst", json_true());
    if (!pass->facts && !draws)
        return;
    json_t *places = facts->passes_left_out
                         ? NULL
                         : page_pool_add(&facts->sections, sections_data(facts, subject, draws));
    facts->passes_left_out += !places;
    json_put(object, "sections", places ? places : json_null());
}

static json_t *describe_left_out(const struct page_facts *facts)
{
    const struct page_pictures *pictures = &facts->pictures;
    struct strings parts = {0};
    if (pictures->thumbnails_left_out)
        strings_addf(&parts, "%zu thumbnail%s", pictures->thumbnails_left_out,
                     text_plural(pictures->thumbnails_left_out));
    if (pictures->views_left_out)
        strings_addf(&parts, "%zu picture%s", pictures->views_left_out,
                     text_plural(pictures->views_left_out));
    if (facts->passes_left_out)
        strings_addf(&parts, "the counts and pipelines of %zu pass%s", facts->passes_left_out,
                     facts->passes_left_out == 1 ? "" : "es");
    if (!parts.len)
        return json_null();
    char *list = strings_join_and_finish(&parts, ", ");
    json_t *text = json_text_and_free(
        xasprintf("To bound its size, this page leaves out: %s. --filter or --trace-name makes "
                  "room, and utc-compare explain has them all.",
                  list));
    free(list);
    return text;
}

void page_facts_write(struct page_facts *facts, struct json_stream *stream)
{
    json_stream_add(stream, "leftOut", describe_left_out(facts));
    json_stream_add(stream, "sections", page_pool_take(&facts->sections));
    json_stream_add(stream, "images", page_pictures_take(&facts->pictures));
    diff_cache_finish(&facts->diffs);
}
