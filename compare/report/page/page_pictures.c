#include "compare/report/page/page_pictures.h"

#include <inttypes.h>
#include <math.h>

#include "compare/analysis/parallel.h"
#include "compare/picture/preview.h"
#include "compare/report/table/words.h"
#include "compare/report/views/picture_sentences.h"

/* In the page's bytes. The thumbnails come first, and count toward the second limit too. */
enum { THUMBNAILS_LIMIT = 4 << 20, IMAGES_LIMIT = 16 << 20 };
/* Flat pictures take little room, so this bounds the time for each of the two kinds: as many pixels
 * as 250 frames of 1080p have. */
#define MOST_PIXELS_READ 520e6
/* A thumbnail has twice the size at which it is shown, for dense screens, unless there are too many
 * to fit like that. A picture that is shrunk keeps its worst part in full. */
enum { THUMBNAIL_WIDTH = 48, THUMBNAIL_HEIGHT = 28, MOST_DENSE_THUMBNAILS = 400 };
enum { VIEW_SIDE = 800, PART_SIDE = 160 };
/* The most important pictures are not shrunk, if they fit in these bytes beyond the limits above.
 */
enum { MOST_WHOLE_VIEWS = 2, WHOLE_VIEW_LIMIT = 10 << 20, MOST_WHOLE_PIXELS = 2560 * 1600 };
/* An image has only what a display shows, so the very values of the worst part come as numbers. */
enum { VALUES_SIDE = 24 };
enum { MOST_VIEWS_OF_A_PASS = 8, BATCH = 16 };

/* A view has all of each image, and then the worst part of each. */
enum image { IMAGE_A, IMAGE_B, IMAGE_DIFFERENCE, IMAGES };

struct job {
    const struct shot *shot;
    enum size { THUMBNAIL, DENSE_THUMBNAIL, SHRUNK, WHOLE } size;
    /* The order of importance. */
    int tier;
    double impact;
    size_t number;
    json_t *view; /* the outcome, whose images are PNG files in base 64 */
};
typedef ARRAY(struct job) job_list;

/* ---- Making images ---- */

/* The stored picture, or else its thumbnail. Step is how many pixels across one of it stands for.
 */
static struct preview read_side(const struct shot *shot, enum side side, uint32_t *step)
{
    const struct inspected_output *output = shot->sides[side];
    *step = 1;
    if (!output || !output->checksum)
        return (struct preview){0};
    char *path = shot_file(shot, output->checksum);
    for (uint32_t run = 0; !path && run < INSPECTION_RUNS; run++) {
        path = shot->runs[side][run] ? shot_file(shot, shot->runs[side][run]->thumbnail) : NULL;
        *step = thumbnail_step(output->width, output->height);
    }
    struct preview preview = path ? preview_read(path) : (struct preview){0};
    free(path);
    return preview;
}

static json_t *image_json(const struct preview *preview, const struct area *part, uint32_t factor,
                          const uint8_t *gaps)
{
    char *text = preview_encode(preview, part, factor, gaps);
    json_t *image = json_text(text);
    free(text);
    return image;
}

static uint32_t start_around(uint32_t middle, uint32_t length, uint32_t whole)
{
    uint32_t start = middle > length / 2 ? middle - length / 2 : 0;
    return start < whole - length ? start : whole - length;
}

static struct area worst_area(const struct shot *shot, const struct picture *picture, uint32_t side)
{
    const struct output_difference *difference = &shot->judgement.difference;
    uint32_t width = picture->width < side ? picture->width : side,
             height = picture->height < side ? picture->height : side;
    return (struct area){start_around(difference->x, width, picture->width),
                         start_around(difference->y, height, picture->height), width, height};
}

static json_t *area_json(struct area area)
{
    return json_pack("[iiii]", (int)area.x, (int)area.y, (int)area.width, (int)area.height);
}

/* One text: pixels row by row with semicolons between them, and blanks between their channels. */
static json_t *values_json(const struct picture *picture, struct area area)
{
    char *text;
    size_t length;
    FILE *out = xmemstream(&text, &length);
    const struct texel_format *format = &picture->format;
    for (size_t i = 0; i < (size_t)area.width * area.height; i++) {
        size_t x = area.x + i % area.width, y = area.y + i / area.width;
        float values[4];
        picture_texel(picture, x, y, values);
        for (uint32_t c = 0; c < format->channels; c++) {
            if (format->range == TEXEL_FLOAT || format->is_depth)
                fprintf(out, "%.7g", values[c]);
            else
                fprintf(out, "%" PRId64, picture_integer(picture, x, y, c));
            fputc(c + 1 < format->channels ? ' ' : ';', out);
        }
    }
    fclose(out);
    json_t *values = json_text(text);
    free(text);
    return values;
}

static void add_difference(json_t *view, const struct shot *shot,
                           const struct preview previews[SIDES], uint32_t factor)
{
    json_t *images = json_object_get(view, "images");
    struct picture pictures[SIDES] = {{0}}, *a = &pictures[SIDE_A], *b = &pictures[SIDE_B];
    bool whole = true;
    for (enum side side = SIDE_A; side < SIDES; side++) {
        char *path = shot_file(shot, shot->sides[side]->checksum);
        free(path ? picture_read(&pictures[side], path) : NULL);
        free(path);
        whole &= pictures[side].texels && previews[side].width == pictures[side].width &&
                 previews[side].height == pictures[side].height;
    }
    if (whole && pictures_are_comparable(a, b)) {
        uint8_t *gaps = picture_gaps(a, b, shot->opaque);
        struct area part = worst_area(shot, a, PART_SIDE), area = worst_area(shot, a, VALUES_SIDE);
        json_array_set_new(images, IMAGE_DIFFERENCE, image_json(previews, NULL, factor, gaps));
        for (enum image image = 0; image < IMAGES && factor > 1; image++)
            json_array_append_new(images, image_json(&previews[image == IMAGE_B], &part, 1,
                                                     image == IMAGE_DIFFERENCE ? gaps : NULL));
        JSON_ADD(view, {"part", factor > 1 ? area_json(part) : NULL},
                 {"values",
                  json_pack("[ooo]", values_json(a, area), values_json(b, area), area_json(area))});
        free(gaps);
    }
    picture_finish(a);
    picture_finish(b);
}

/* Whether the page's red, green and blue are the stored ones. */
static bool shows_as_stored(const struct inspected_output *output)
{
    struct texel_format format;
    return texel_format_parse(&format, output->format) && format.range == TEXEL_UNORM &&
           format.bytes == format.channels && format.channels >= 3 && format.fields[0].bits == 8;
}

static json_t *make_view(const struct shot *shot, enum size *size)
{
    bool alike = shot->judgement.verdict == PICTURE_IDENTICAL;
    json_t *sides = json_array(), *images = json_array();
    struct preview previews[SIDES] = {{0}};
    uint32_t steps[SIDES] = {0}, factors[SIDES] = {0};
    for (enum side side = SIDE_A; side < (alike ? SIDE_B : SIDES); side++) {
        previews[side] = read_side(shot, side, &steps[side]);
        if ((uint64_t)previews[side].width * previews[side].height > MOST_WHOLE_PIXELS)
            *size = SHRUNK;
    }
    for (enum side side = SIDE_A; side < (alike ? SIDE_B : SIDES); side++) {
        const struct inspected_output *output = shot->sides[side];
        factors[side] = *size == WHOLE ? 1 : preview_factor(&previews[side], VIEW_SIDE, VIEW_SIDE);
        json_array_append_new(images, image_json(&previews[side], NULL, factors[side], NULL));
        json_array_append_new(sides, previews[side].rgb
                                         ? json_pack("{s[ii] si sb}", "size", (int)output->width,
                                                     (int)output->height, "step",
                                                     (int)(steps[side] * factors[side]), "asStored",
                                                     shows_as_stored(output))
                                         : json_null());
    }
    if (alike) {
        json_array_append(images, json_array_get(images, IMAGE_A));
        json_array_append(sides, json_array_get(sides, SIDE_A));
    }
    json_array_append_new(images, json_null());
    json_t *view = JSON_OBJECT_OF({"sides", sides}, {"images", images});
    if (shot->judgement.difference.differing)
        add_difference(view, shot, previews, factors[SIDE_A]);
    free(previews[SIDE_A].rgb);
    free(previews[SIDE_B].rgb);
    return view;
}

static void do_job(void *jobs, size_t number)
{
    struct job *job = (struct job *)jobs + number;
    if (job->size < SHRUNK) {
        uint32_t step, density = job->size == DENSE_THUMBNAIL ? 2 : 1;
        const struct inspected_output *b = job->shot->sides[SIDE_B];
        struct preview preview = read_side(job->shot, b && b->checksum ? SIDE_B : SIDE_A, &step);
        step = preview_factor(&preview, density * THUMBNAIL_WIDTH, density * THUMBNAIL_HEIGHT);
        job->view = json_pack("{s[o]}", "images", image_json(&preview, NULL, step, NULL));
        free(preview.rgb);
        return;
    }
    job->view = make_view(job->shot, &job->size);
    if (job->size == WHOLE && json_dumpb(job->view, NULL, 0, 0) > WHOLE_VIEW_LIMIT) {
        json_decref(job->view);
        job->size = SHRUNK;
        job->view = make_view(job->shot, &job->size);
    }
}

/* ---- Choosing them ---- */

static const char *key_of(const struct shot *shot, enum size size)
{
    return words("%" PRIx64 " %d %d", shot_contents(shot), shot->judgement.verdict, size < SHRUNK);
}

static bool is_picture(const struct shot *shot)
{
    const struct inspected_output *a = shot->sides[SIDE_A];
    return shot->output->kind == OUTPUT_PICTURE && (shot->output->checksum || (a && a->checksum));
}

/* A thumbnail tells which pass is meant, so it is of the first attachment unless another differs.
 */
static const struct shot *shot_for_thumbnail(const struct shot_list *shots)
{
    const struct shot *lead = shot_list_lead(shots);
    if (lead && lead->judgement.verdict == PICTURE_DIFFERENT && is_picture(lead))
        return lead;
    array_each (shot, shots) {
        if (is_picture(*shot))
            return *shot;
    }
    return NULL;
}

/* With the presented images goes the first fault, if it belongs to no pass. */
static struct shot_list shots_to_show(const struct workload_facts *facts,
                                      const struct shot_list *shots)
{
    struct shot_list list = shot_list_leads(shots);
    const struct shot *passless =
        shots == &facts->presented ? shot_list_lead(&facts->passless) : NULL;
    if (passless && judgement_fails(&passless->judgement) && !shot_is_presented(passless))
        array_add(&list, passless);
    size_t kept = 0;
    array_each (shot, &list) {
        if (is_picture(*shot) && kept < MOST_VIEWS_OF_A_PASS)
            list.items[kept++] = *shot;
    }
    list.len = kept;
    return list;
}

/* The first picture that differs, then others that do, then one of each pass, then the rest. */
static void add_views(job_list *jobs, const struct workload *workload,
                      const struct shot_list *shots, double impact, bool is_first)
{
    struct shot_list list = shots_to_show(workload->facts, shots);
    array_each (shot, &list) {
        bool differs = (*shot)->judgement.verdict == PICTURE_DIFFERENT;
        int tier = shot != list.items ? 3 : !differs ? 2 : !is_first;
        array_add(jobs, (struct job){*shot, SHRUNK, tier, impact, .number = jobs->len});
    }
    array_finish(&list);
}

static void list_jobs(job_list *thumbnails, job_list *views, const struct workload *workload)
{
    add_views(views, workload, &workload->facts->presented, INFINITY, false);
    array_each (item, &workload->passes) {
        const struct finding *pass = *item;
        const struct shot_list *shots = &pass->facts->shots;
        /* As the table's rows stand: those that changed first. */
        double impact = fabs(finding_frame_delta(pass));
        impact = pass->verdict > VERDICT_SAME ? impact : -1 / (1 + impact);
        add_views(views, workload, shots, impact, pass == workload->pictures.first_pass);
        const struct shot *thumbnail = shot_for_thumbnail(shots);
        if (thumbnail)
            array_add(thumbnails,
                      (struct job){thumbnail, THUMBNAIL,
                                   .tier = thumbnail->judgement.verdict != PICTURE_DIFFERENT,
                                   .impact = impact, .number = thumbnails->len});
    }
}

static int most_important_first(const void *left, const void *right)
{
    const struct job *a = left, *b = right;
    int order = ORDER(a->tier, b->tier);
    order = order ? order : ORDER(b->impact, a->impact);
    return order ? order : ORDER(a->number, b->number);
}

/* Moves the view's images to the pool. False if they do not fit. */
static bool keep_outcome(struct page_pictures *pictures, const struct job *job)
{
    struct page_pool *pool = &pictures->images;
    size_t bytes = pool->bytes, limit = pool->limit;
    pool->limit = job->size == WHOLE ? SIZE_MAX : limit;
    json_t *places = page_pool_add(pool, json_incref(json_object_get(job->view, "images")));
    pool->limit = limit;
    pool->bytes = job->size == WHOLE ? bytes : pool->bytes;
    for (enum side side = SIDE_A; side < SIDES; side++)
        pool->bytes +=
            json_string_length(json_array_get(json_object_get(job->view, "values"), side));
    if (places)
        json_object_set(pictures->made, key_of(job->shot, job->size),
                        JSON_ADD(job->view, {"images", places}));
    json_decref(job->view);
    return places;
}

/* Works through them a few at a time, until one does not fit. */
static void run_jobs(struct page_pictures *pictures, job_list *jobs, size_t limit)
{
    struct map started = {0};
    double pixels = 0;
    bool full = false;
    pictures->images.limit = limit;
    array_sort(jobs, most_important_first);
    for (size_t next = 0; next < jobs->len && !full;) {
        struct job batch[BATCH];
        size_t count = 0;
        for (; next < jobs->len && count < BATCH && pixels < MOST_PIXELS_READ; next++) {
            struct job job = jobs->items[next];
            if (++*map_slot(&started, hash_name(0, key_of(job.shot, job.size))))
                continue;
            pixels += (double)job.shot->output->width * job.shot->output->height;
            if (job.size == THUMBNAIL && jobs->len <= MOST_DENSE_THUMBNAILS)
                job.size = DENSE_THUMBNAIL;
            if (job.size == SHRUNK && started.len <= MOST_WHOLE_VIEWS)
                job.size = WHOLE;
            batch[count++] = job;
        }
        parallel_for(count, do_job, batch);
        full = pixels >= MOST_PIXELS_READ;
        for (size_t i = 0; i < count; i++)
            full |= !keep_outcome(pictures, &batch[i]);
    }
    array_each (job, jobs)
        pictures->left_out |= !json_object_get(pictures->made, key_of(job->shot, job->size));
    map_finish(&started);
    array_finish(jobs);
}

void page_pictures_init(struct page_pictures *pictures, const struct result *result)
{
    *pictures = (struct page_pictures){.made = json_object()};
    job_list thumbnails = {0}, views = {0};
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads) {
            if (workload->facts)
                list_jobs(&thumbnails, &views, workload);
        }
    }
    page_pool_init(&pictures->images, 0);
    run_jobs(pictures, &thumbnails, THUMBNAILS_LIMIT);
    run_jobs(pictures, &views, IMAGES_LIMIT);
}

/* ---- For the page ---- */

json_t *page_pictures_thumbnail(const struct page_pictures *pictures, const struct finding *pass)
{
    const struct shot *shot = shot_for_thumbnail(&pass->facts->shots);
    json_t *made = shot ? json_object_get(pictures->made, key_of(shot, THUMBNAIL)) : NULL;
    return json_incref(json_array_get(json_object_get(made, "images"), 0));
}

json_t *page_pictures_views(const struct page_pictures *pictures,
                            const struct workload_facts *facts, const struct shot_list *shots)
{
    json_t *views = json_array();
    struct shot_list list = shots_to_show(facts, shots);
    array_each (shot, &list) {
        const struct judgement *judgement = &(*shot)->judgement;
        const struct output_difference *difference = &judgement->difference;
        json_t *made = json_object_get(pictures->made, key_of(*shot, SHRUNK));
        json_t *view = JSON_ADD(made ? json_copy(made) : json_object(),
                                {"name", json_text(words_printable(describe_shot(*shot)))});
        if (made && workload_facts_have_both(facts))
            JSON_ADD(view, {"verdict", json_text(picture_verdict_name(judgement->verdict))},
                     {"words", json_text(words_printable(describe_judgement(judgement)))},
                     {"gaps", json_text(describe_gaps(*shot))});
        if (made && difference->differing)
            json_put(view, "worst", json_pack("[ii]", (int)difference->x, (int)difference->y));
        json_array_append_new(views, view);
    }
    array_finish(&list);
    return views;
}

void page_pictures_write(struct page_pictures *pictures, struct json_stream *stream)
{
    json_decref(pictures->made);
    page_pool_write(&pictures->images, stream, "images");
}
