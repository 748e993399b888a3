#include "compare/report/page/page_pictures.h"

#include <inttypes.h>
#include <math.h>

#include "compare/analysis/parallel.h"
#include "compare/picture/preview.h"
#include "compare/report/views/explanation.h"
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

enum image { IMAGE_A, IMAGE_B, IMAGE_DIFFERENCE, IMAGES };

struct area {
    uint32_t x, y, width, height;
};

struct job {
    const struct shot *shot;
    const struct workload_facts *facts;
    bool is_thumbnail, is_dense, is_whole;
    /* The order of importance. */
    int tier;
    double impact;
    size_t number;
    /* The outcome. */
    char *images[2 * IMAGES]; /* all of each, and then its worst part */
    json_t *view;
};
typedef ARRAY(struct job) job_list;

/* ---- Making images ---- */

/* The stored picture, or else its thumbnail. Step is how many pixels across one of it stands for.
 */
static struct preview read_side(const struct job *job, enum side side, uint32_t *step)
{
    const struct inspected_output *output = shot_output(job->shot, side);
    *step = 1;
    if (!output || !output->checksum)
        return (struct preview){0};
    char *path = stored_output_path(job->facts->aliases, OUTPUT_PICTURE, output->checksum);
    for (uint32_t run = 0; !path && run < INSPECTION_RUNS; run++) {
        const struct inspected_output *own = job->shot->outputs[side][run];
        path = own ? stored_output_path(job->facts->aliases, OUTPUT_PICTURE, own->thumbnail) : NULL;
        *step = thumbnail_step(output->width, output->height);
    }
    struct preview preview = path ? preview_read(path) : (struct preview){0};
    free(path);
    return preview;
}

static uint32_t start_around(uint32_t middle, uint32_t length, uint32_t whole)
{
    uint32_t start = middle > length / 2 ? middle - length / 2 : 0;
    return start < whole - length ? start : whole - length;
}

static struct area worst_area(const struct job *job, const struct picture *picture, uint32_t side)
{
    const struct output_difference *difference = &job->shot->judgement.difference;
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
    return json_text_and_free(text);
}

static void add_difference(struct job *job, const struct preview previews[SIDES], uint32_t factor)
{
    struct picture pictures[SIDES] = {{0}};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        char *path = stored_output_path(job->facts->aliases, OUTPUT_PICTURE,
                                        shot_output(job->shot, side)->checksum);
        free(path ? picture_read(&pictures[side], path) : NULL);
        free(path);
    }
    const struct picture *a = &pictures[SIDE_A], *b = &pictures[SIDE_B];
    if (a->texels && b->texels && pictures_are_comparable(a, b) && previews->width == a->width &&
        previews->height == a->height) {
        uint8_t *gaps = picture_gaps(a, b, job->shot->opaque);
        struct preview ground = preview_shrink(previews, factor);
        job->images[IMAGE_DIFFERENCE] =
            preview_encode(preview_of_gaps(gaps, a->width, a->height, &ground, factor));
        preview_finish(&ground);
        if (factor > 1) {
            struct preview full = preview_of_gaps(gaps, a->width, a->height, previews, 1);
            struct area part = worst_area(job, a, PART_SIDE);
            for (enum image image = 0; image < IMAGES; image++)
                job->images[IMAGES + image] =
                    preview_encode(preview_cut(image == IMAGE_DIFFERENCE ? &full : &previews[image],
                                               part.x, part.y, part.width, part.height));
            json_put(job->view, "part", area_json(part));
            preview_finish(&full);
        }
        struct area area = worst_area(job, a, VALUES_SIDE);
        json_put(job->view, "values",
                 json_pack("[ooo]", values_json(a, area), values_json(b, area), area_json(area)));
        free(gaps);
    }
    picture_finish(&pictures[SIDE_A]);
    picture_finish(&pictures[SIDE_B]);
}

/* Whether the page's red, green and blue are the stored ones. */
static bool shows_as_stored(const struct inspected_output *output)
{
    struct texel_format format;
    return texel_format_parse(&format, output->format) && format.range == TEXEL_UNORM &&
           format.bytes == format.channels && format.channels >= 3 && format.fields[0].bits == 8;
}

/* Returns the bytes of its images. */
static size_t make_view(struct job *job, const struct preview previews[SIDES],
                        const uint32_t steps[SIDES])
{
    json_t *sides = json_array();
    uint32_t factors[SIDES];
    job->view = json_pack("{so}", "sides", sides);
    for (enum side side = SIDE_A; side < SIDES; side++) {
        const struct inspected_output *output = shot_output(job->shot, side);
        factors[side] = job->is_whole ? 1 : preview_factor(&previews[side], VIEW_SIDE, VIEW_SIDE);
        bool alike = side == SIDE_B && job->shot->judgement.verdict == PICTURE_IDENTICAL;
        job->images[side] = alike ? xstrdup_or_null(job->images[SIDE_A])
                                  : preview_encode(preview_shrink(&previews[side], factors[side]));
        json_array_append_new(sides, alike ? json_incref(json_array_get(sides, 0))
                                     : previews[side].rgb
                                         ? json_pack("{s[ii] si sb}", "size", (int)output->width,
                                                     (int)output->height, "step",
                                                     (int)(steps[side] * factors[side]), "asStored",
                                                     shows_as_stored(output))
                                         : json_null());
    }
    if (job->shot->judgement.difference.differing && previews[SIDE_A].rgb && previews[SIDE_B].rgb &&
        previews[SIDE_A].width == previews[SIDE_B].width &&
        previews[SIDE_A].height == previews[SIDE_B].height)
        add_difference(job, previews, factors[SIDE_A]);
    size_t bytes = 0;
    for (size_t i = 0; i < COUNT_OF(job->images); i++)
        bytes += job->images[i] ? strlen(job->images[i]) : 0;
    return bytes;
}

static void do_job(void *context, size_t number)
{
    struct job *job = (struct job *)context + number;
    struct preview previews[SIDES] = {{0}};
    uint32_t steps[SIDES] = {0};
    if (job->is_thumbnail) {
        const struct inspected_output *b = shot_output(job->shot, SIDE_B);
        uint32_t density = job->is_dense ? 2 : 1;
        previews[0] = read_side(job, b && b->checksum ? SIDE_B : SIDE_A, steps);
        job->images[0] = preview_encode(
            preview_shrink(previews, preview_factor(previews, density * THUMBNAIL_WIDTH,
                                                    density * THUMBNAIL_HEIGHT)));
        job->view = json_object();
    } else {
        for (enum side side = SIDE_A;
             side < (job->shot->judgement.verdict == PICTURE_IDENTICAL ? SIDE_B : SIDES); side++) {
            previews[side] = read_side(job, side, &steps[side]);
            job->is_whole &=
                (uint64_t)previews[side].width * previews[side].height <= MOST_WHOLE_PIXELS;
        }
        if (make_view(job, previews, steps) > WHOLE_VIEW_LIMIT && job->is_whole) {
            for (enum image image = 0; image < IMAGES; image++)
                free(job->images[image]);
            json_decref(job->view);
            job->images[IMAGE_DIFFERENCE] = NULL;
            job->is_whole = false;
            make_view(job, previews, steps);
        }
    }
    preview_finish(&previews[SIDE_A]);
    preview_finish(&previews[SIDE_B]);
}

/* ---- Choosing them ---- */

static uint64_t key_of(const struct shot *shot, bool is_thumbnail)
{
    return hash_number(shot_contents(shot), shot->judgement.verdict * 2u + is_thumbnail);
}

static bool is_picture(const struct shot *shot)
{
    const struct inspected_output *a = shot_output(shot, SIDE_A), *any = shot_any_output(shot);
    return any->kind == OUTPUT_PICTURE && (any->checksum || (a && a->checksum));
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
    if (passless && judgement_fails(&passless->judgement) &&
        !inspected_output_is_by(shot_any_output(passless), UTC_BY_PRESENT))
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
        array_add(jobs, (struct job){*shot, workload->facts, .tier = tier, .impact = impact,
                                     .number = jobs->len});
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
                      (struct job){thumbnail, workload->facts, true,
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

/* Takes the job's images. False if they do not fit. */
static bool keep_outcome(struct page_pictures *pictures, struct job *job)
{
    json_t *images = json_array();
    size_t before = pictures->images.bytes, allowance = job->is_whole ? WHOLE_VIEW_LIMIT : 0;
    for (size_t i = 0; i < (job->is_thumbnail ? 1 : COUNT_OF(job->images)); i++)
        json_array_append_new(images, json_text_and_free(job->images[i]));
    pictures->images.limit += allowance;
    json_t *places = page_pool_add(&pictures->images, images);
    pictures->images.limit -= allowance;
    if (job->is_whole)
        pictures->images.limit += pictures->images.bytes - before;
    if (!places) {
        json_decref(job->view);
        return false;
    }
    const json_t *values = json_object_get(job->view, "values");
    for (enum side side = SIDE_A; side < SIDES; side++)
        pictures->images.bytes += json_string_length(json_array_get(values, side));
    *map_slot(&pictures->places, key_of(job->shot, job->is_thumbnail)) =
        (uint32_t)json_array_size(pictures->made);
    json_put(job->view, "images", places);
    json_array_append_new(pictures->made, job->view);
    return true;
}

static json_t *find_made(const struct page_pictures *pictures, const struct shot *shot,
                         bool is_thumbnail)
{
    return json_array_get(pictures->made, map_get(&pictures->places, key_of(shot, is_thumbnail)));
}

/* Works through them a few at a time, until one does not fit. Returns how many are left out. */
static size_t run_jobs(struct page_pictures *pictures, job_list *jobs)
{
    struct map started = {0};
    double pixels = 0;
    bool full = false;
    array_sort(jobs, most_important_first);
    for (size_t next = 0; next < jobs->len && !full;) {
        struct job batch[BATCH];
        size_t count = 0;
        for (; next < jobs->len && count < BATCH && pixels < MOST_PIXELS_READ; next++) {
            const struct job *job = &jobs->items[next];
            const struct inspected_output *picture = shot_any_output(job->shot);
            if (++*map_slot(&started, key_of(job->shot, job->is_thumbnail)))
                continue;
            pixels += (double)picture->width * picture->height;
            batch[count] = *job;
            batch[count++].is_whole = !job->is_thumbnail && started.len <= MOST_WHOLE_VIEWS;
        }
        parallel_for(count, do_job, batch);
        full = pixels >= MOST_PIXELS_READ;
        for (size_t i = 0; i < count; i++)
            full |= !keep_outcome(pictures, &batch[i]);
    }
    size_t left_out = 0;
    array_each (job, jobs)
        left_out += !find_made(pictures, job->shot, job->is_thumbnail);
    map_finish(&started);
    array_finish(jobs);
    return left_out;
}

void page_pictures_init(struct page_pictures *pictures, const struct result *result)
{
    *pictures = (struct page_pictures){.made = json_array()};
    job_list thumbnails = {0}, views = {0};
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads) {
            if (workload->facts)
                list_jobs(&thumbnails, &views, workload);
        }
    }
    array_each (job, &thumbnails)
        job->is_dense = thumbnails.len <= MOST_DENSE_THUMBNAILS;
    page_pool_init(&pictures->images, THUMBNAILS_LIMIT);
    pictures->thumbnails_left_out = run_jobs(pictures, &thumbnails);
    pictures->images.limit = IMAGES_LIMIT;
    pictures->views_left_out = run_jobs(pictures, &views);
}

/* ---- For the page ---- */

json_t *page_pictures_thumbnail(const struct page_pictures *pictures, const struct finding *pass)
{
    const struct shot *shot = shot_for_thumbnail(&pass->facts->shots);
    json_t *made = shot ? find_made(pictures, shot, true) : NULL;
    return json_incref(json_array_get(json_object_get(made, "images"), 0));
}

json_t *page_pictures_views(const struct page_pictures *pictures,
                            const struct workload_facts *facts, const struct shot_list *shots)
{
    json_t *views = json_array();
    struct shot_list list = shots_to_show(facts, shots);
    array_each (item, &list) {
        const struct shot *shot = *item;
        const struct output_difference *difference = &shot->judgement.difference;
        json_t *made = find_made(pictures, shot, false),
               *view = made ? json_copy(made) : json_object();
        json_put(view, "name", json_printable_and_free(describe_shot(shot)));
        if (made && workload_facts_have_both(facts)) {
            json_put(view, "verdict", json_text(picture_verdict_name(shot->judgement.verdict)));
            json_put(view, "words", json_printable_and_free(describe_judgement(&shot->judgement)));
            json_put(view, "gaps", json_text_and_free(describe_gaps(shot)));
        }
        if (made && difference->differing)
            json_put(view, "worst", json_pack("[ii]", (int)difference->x, (int)difference->y));
        json_array_append_new(views, view);
    }
    array_finish(&list);
    return views;
}

json_t *page_pictures_take(struct page_pictures *pictures)
{
    json_decref(pictures->made);
    map_finish(&pictures->places);
    return page_pool_take(&pictures->images);
}
