#include "compare/report/page/page_pictures.h"

#include <inttypes.h>

#include "compare/analysis/parallel.h"
#include "compare/picture/preview.h"
#include "compare/report/page/page_pool.h"
#include "compare/report/views/picture_sentences.h"
#include "compare/words.h"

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

struct picture_job {
    const struct shot *shot;
    enum size { THUMBNAIL, DENSE_THUMBNAIL, SHRUNK, WHOLE } size;
    int rank;     /* the lowest are made first */
    json_t *view; /* the outcome, whose images are PNG files in base 64 */
};

/* ---- Making images ---- */

/* The stored picture, or else its thumbnail. Step is how many pixels across one of it stands for.
 */
static struct preview read_side(const struct shot *shot, enum side side, uint32_t *step)
{
    const struct inspected_output *output = shot->sides[side];
    *step = 1;
    if (!output || !output->checksum)
        return (struct preview){0};
    const char *path = shot_file(shot, output->checksum);
    for (uint32_t run = 0; !path && run < INSPECTION_RUNS; run++) {
        path = shot->runs[side][run] ? shot_file(shot, shot->runs[side][run]->thumbnail) : NULL;
        *step = thumbnail_step(output->width, output->height);
    }
    struct preview preview = path ? preview_read(path) : (struct preview){0};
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
        const char *path = shot_file(shot, shot->sides[side]->checksum);
        free(path ? picture_read(&pictures[side], path) : NULL);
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
    struct picture_job *job = ((struct picture_job **)jobs)[number];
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

/* ---- Asking for them ---- */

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

/* Returns its place. */
static json_t *ask(struct page_pictures *pictures, const struct shot *shot, enum size size,
                   int rank)
{
    uint64_t key = hash_number(hash_number(shot_contents(shot), shot->judgement.verdict), size);
    uint32_t *place = map_slot(&pictures->places, key);
    if (*place == MAP_NONE) {
        *place = (uint32_t)pictures->len;
        array_add(pictures, (struct picture_job){shot, size, .rank = rank});
    }
    if (rank < pictures->items[*place].rank)
        pictures->items[*place].rank = rank;
    return json_integer(*place);
}

static json_t *view_json(const struct shot *shot, bool compared)
{
    const struct judgement *judgement = &shot->judgement;
    const struct output_difference *difference = &judgement->difference;
    json_t *view = JSON_OBJECT_OF({"name", json_text(words_printable(describe_shot(shot)))});
    if (compared)
        JSON_ADD(view, {"verdict", json_text(picture_verdict_name(judgement->verdict))},
                 {"words", json_text(words_printable(describe_judgement(judgement)))},
                 {"gaps", json_text(describe_gaps(shot))});
    if (difference->differing)
        json_put(view, "worst", json_pack("[ii]", (int)difference->x, (int)difference->y));
    return view;
}

json_t *page_pictures_add(struct page_pictures *pictures, json_t *object,
                          const struct workload *workload, const struct finding *pass)
{
    const struct workload_facts *facts = workload->facts;
    json_t *views = json_array();
    JSON_ADD(object, {"views", views});
    if (!facts)
        return object;
    struct shot_list list = shot_list_leads(pass ? &pass->facts->shots : &facts->presented);
    /* With the presented images goes the first fault, if it belongs to no pass. */
    const struct shot *passless = pass ? NULL : shot_list_lead(&facts->passless);
    if (passless && judgement_fails(&passless->judgement) && !shot_is_presented(passless))
        array_add(&list, passless);
    /* The first picture that differs, then others that do, then one of each pass, then the rest. */
    bool is_first = pass && pass == workload->pictures.first_pass;
    array_each (shot, &list) {
        size_t count = json_array_size(views);
        int rank = count ? 3 : (*shot)->judgement.verdict == PICTURE_DIFFERENT ? !is_first : 2;
        if (is_picture(*shot) && count < MOST_VIEWS_OF_A_PASS)
            json_array_append_new(views, JSON_ADD(view_json(*shot, workload_facts_have_both(facts)),
                                                  {"place", ask(pictures, *shot, SHRUNK, rank)}));
    }
    array_finish(&list);
    const struct shot *small = pass ? shot_for_thumbnail(&pass->facts->shots) : NULL;
    if (small)
        json_put(object, "thumbnail",
                 ask(pictures, small, THUMBNAIL, small->judgement.verdict != PICTURE_DIFFERENT));
    if (pass)
        json_put(object, "picture", json_text(picture_verdict_name(pass_picture(pass).verdict)));
    return object;
}

/* ---- Fitting them in ---- */

static int lowest_rank_first(const void *left, const void *right)
{
    const struct picture_job *a = *(void *const *)left, *b = *(void *const *)right;
    return a->rank != b->rank ? ORDER(a->rank, b->rank) : ORDER(a, b);
}

/* Moves the view's images to the pool, or drops the view if they do not fit. */
static void keep_images(struct page_pool *pool, struct picture_job *job, size_t limit)
{
    size_t bytes = pool->bytes;
    pool->limit = job->size == WHOLE ? SIZE_MAX : limit;
    json_t *places = page_pool_add(pool, json_incref(json_object_get(job->view, "images")));
    pool->bytes = job->size == WHOLE ? bytes : pool->bytes;
    for (enum side side = SIDE_A; side < SIDES; side++)
        pool->bytes +=
            json_string_length(json_array_get(json_object_get(job->view, "values"), side));
    if (places)
        json_put(job->view, "images", places);
    else
        json_decref(job->view);
    job->view = places ? job->view : NULL;
}

/* Works through those of one size a few at a time, until one does not fit. */
static void run_jobs(struct page_pictures *pictures, struct page_pool *pool, enum size size,
                     size_t limit)
{
    ARRAY(struct picture_job *) jobs = {0};
    array_each (job, pictures) {
        if (job->size == size)
            array_add(&jobs, job);
    }
    array_sort(&jobs, lowest_rank_first);
    double pixels = 0;
    bool full = false;
    for (size_t first = 0, end = 0; first < jobs.len && !full; first = end) {
        for (; end < jobs.len && end < first + BATCH && pixels < MOST_PIXELS_READ; end++) {
            struct picture_job *job = jobs.items[end];
            pixels += (double)job->shot->output->width * job->shot->output->height;
            if (size == THUMBNAIL && jobs.len <= MOST_DENSE_THUMBNAILS)
                job->size = DENSE_THUMBNAIL;
            if (size == SHRUNK && end < MOST_WHOLE_VIEWS)
                job->size = WHOLE;
        }
        parallel_for(end - first, do_job, jobs.items + first);
        full = pixels >= MOST_PIXELS_READ;
        for (size_t i = first; i < end; i++) {
            keep_images(pool, jobs.items[i], limit);
            full |= !jobs.items[i]->view;
        }
    }
    array_finish(&jobs);
}

bool page_pictures_write(struct page_pictures *pictures, struct json_stream *stream)
{
    struct page_pool images = {0};
    bool left_out = false;
    run_jobs(pictures, &images, THUMBNAIL, THUMBNAILS_LIMIT);
    run_jobs(pictures, &images, SHRUNK, IMAGES_LIMIT);
    json_stream_open(stream, "pictures", '[');
    array_each (job, pictures) {
        left_out |= !job->view;
        json_stream_add(stream, NULL, job->view ? job->view : json_null());
    }
    json_stream_close(stream, ']');
    page_pool_write(&images, stream, "images");
    map_finish(&pictures->places);
    array_finish(pictures);
    return left_out;
}
