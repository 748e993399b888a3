/* All that is known of one pass, as JSON. */
#include <math.h>

#include "compare/report/views/diff.h"
#include "compare/report/views/explanation.h"
#include "compare/report/views/json_findings.h"
#include "compare/report/views/picture_sentences.h"

static json_t *pass_json(const struct change_row *row, bool with_files)
{
    json_t *object = json_finding(row);
    json_put_params(object, row);
    json_put_facts(object, row->finding, with_files);
    return object;
}

static json_t *gap_json(const struct output_difference *difference, const struct gap *gap)
{
    if (!difference->differing)
        return json_null();
    json_t *object = difference->of_buffer
                         ? json_pack("{sI}", "element", (json_int_t)gap->x)
                         : json_pack("{sIsIsi}", "x", (json_int_t)gap->x, "y", (json_int_t)gap->y,
                                     "channel", (int)gap->channel);
    /* JSON has no NaN or infinity, so those are text. */
    for (enum side side = SIDE_A; side < SIDES; side++)
        json_put(object, json_side_key(side),
                 isfinite(gap->values[side]) ? json_number(gap->values[side])
                                             : json_sprintf("%g", gap->values[side]));
    return object;
}

static json_t *output_json(const struct shot *shot, enum side side)
{
    const struct inspected_output *output = shot->sides[side];
    if (!output || !output->checksum)
        return json_null();
    json_t *file = json_text(shot_path(shot, side));
    if (output->kind == OUTPUT_BUFFER)
        return json_pack("{sosIsI}", "file", file, "offset", (json_int_t)output->offset, "size",
                         (json_int_t)output->size);
    return JSON_OBJECT_OF({"file", file}, {"width", json_integer(output->width)},
                          {"height", json_integer(output->height)},
                          {"format", json_text(output->format)});
}

static json_t *shots_json(const struct shot_list *shots)
{
    json_t *array = json_array();
    array_each (item, shots) {
        const struct shot *shot = *item;
        const struct output_difference *difference = &shot->judgement.difference;
        json_t *worst = difference->differing && !difference->of_buffer
                            ? json_pack("{sisi}", "x", (int)difference->x, "y", (int)difference->y)
                            : json_null();
        json_array_append_new(
            array, JSON_ADD(json_judgement(&shot->judgement), {"name", json_text(shot_name(shot))},
                            {"frame", json_number((double)shot->output->frame)},
                            {"attachment", json_integer(shot->output->attachment)},
                            {"layer", json_integer(shot->output->layer)}, {"worst_at", worst},
                            {"first_gap", gap_json(difference, &difference->first)},
                            {"largest_gap", gap_json(difference, &difference->largest)},
                            {"a", output_json(shot, SIDE_A)}, {"b", output_json(shot, SIDE_B)}));
    }
    return array;
}

static json_t *diffs_json(const struct pass_facts *facts, struct strings *warnings)
{
    json_t *array = json_array();
    for (size_t i = 0; facts && i < facts->pipelines.len; i++) {
        array_each (shader, facts->pipelines.items[i].shaders) {
            const struct file_diff *diff = shader_diff(shader, facts->workload);
            if (diff && diff->problem)
                strings_add_once(warnings, diff->problem);
            else if (diff)
                json_array_append_new(
                    array,
                    JSON_OBJECT_OF({"pipeline", json_integer((json_int_t)i)},
                                   {"shader", json_text(shader->name)},
                                   {"of", json_text(diff->form ? diff->form : "disassembly")},
                                   {"lines", json_texts(&diff->lines)}));
        }
    }
    return array;
}

json_t *explanation_json(const struct change_row *row, struct strings *warnings)
{
    const struct pass_facts *facts = row->finding->facts;
    struct table table = {.kind = &passes_kind};
    tables_add(&table, row->result, row->comparison, row->workload, &row->finding->draws);
    json_t *draws = table.rows.len ? json_array() : json_null();
    array_each (draw, &table.rows)
        json_array_append_new(draws, pass_json((const void *)*draw, false));
    table_finish(&table);
    return JSON_OBJECT_OF(
        {"aliases", json_aliases(row->result, row->comparison)}, {"pass", pass_json(row, true)},
        {"pictures", facts ? shots_json(&facts->shots) : json_null()},
        {"presented", facts ? shots_json(&facts->workload->presented) : json_null()},
        {"diffs", diffs_json(facts, warnings)}, {"draws", draws});
}
