#include "compare/report/page/page_pictures.h"

#include <math.h>

#include "compare/analysis/parallel.h"
#include "compare/picture/preview.h"
#include "compare/report/page/page_json.h"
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
enum { MOST_VIEWS_OF_A_PASS = 8, BATCH = 16 };

enum image { IMAGE_A, IMAGE_B, IMAGE_DIFFERENCE, IMAGES };

struct job {
    const struct shot *shot;
    const struct workload_facts *facts;
    bool is_thumbnail, is_dense;
    /* The order of importance. */
    int tier;
    double impact;
    size_t number;
    /* The outcome. */
    char *whole[IMAGES], *part[IMAGES];
    uint32_t x, y, width, height; /* of that part */
};
typedef ARRAY(struct job) job_list;

/* ---- Making images ---- */

static enum side shown_side(const struct shot *shot)
{
    return shot_picture(shot, SIDE_B) ? SIDE_B : SIDE_A;
}

static char *path_of(const struct job *job, enum side side)
{
    const struct inspected_picture *picture = shot_picture(job->shot, side);
    return picture ? inspection_stored_path(job->facts->aliases[side]->folder, STORED_PICTURE,
                                            picture->file.hash)
                   : NULL;
}

static struct preview read_side(const struct job *job, enum side side)
{
    char *path = path_of(job, side);
    struct preview preview = path ? preview_read(path) : (struct preview){0};
    free(path);
    return preview;
}

static uint32_t start_around(uint32_t middle, uint32_t length, uint32_t whole)
{
    uint32_t start = middle > length / 2 ? middle - length / 2 : 0;
    return start < whole - length ? start : whole - length;
}

static void add_part(struct job *job, const struct preview *const images[IMAGES])
{
    const struct preview *a = images[IMAGE_A];
    job->width = a->width < PART_SIDE ? a->width : PART_SIDE;
    job->height = a->height < PART_SIDE ? a->height : PART_SIDE;
    job->x = start_around(job->shot->judgement.x, job->width, a->width);
    job->y = start_around(job->shot->judgement.y, job->height, a->height);
    for (enum image image = 0; image < IMAGES; image++)
        job->part[image] =
            preview_encode(preview_cut(images[image], job->x, job->y, job->width, job->height));
}

static void add_difference(struct job *job, const struct preview *a, const struct preview *b)
{
    struct picture pictures[SIDES];
    for (enum side side = SIDE_A; side < SIDES; side++) {
        char *path = path_of(job, side);
        free(picture_read(&pictures[side], path));
        free(path);
    }
    if (pictures[SIDE_A].texels && pictures[SIDE_B].texels &&
        pictures_are_comparable(&pictures[SIDE_A], &pictures[SIDE_B])) {
        struct picture_difference difference;
        picture_difference_init(&difference, &pictures[SIDE_A], &pictures[SIDE_B],
                                shot_any_picture(job->shot)->opaque);
        uint32_t factor = preview_factor(a, VIEW_SIDE, VIEW_SIDE);
        struct preview ground = preview_shrink(a, factor);
        job->whole[IMAGE_DIFFERENCE] =
            preview_encode(preview_of_difference(&difference, &ground, factor));
        preview_finish(&ground);
        if (factor > 1) {
            struct preview full = preview_of_difference(&difference, a, 1);
            add_part(job, (const struct preview *const[]){a, b, &full});
            preview_finish(&full);
        }
        picture_difference_finish(&difference);
    }
    picture_finish(&pictures[SIDE_A]);
    picture_finish(&pictures[SIDE_B]);
}

static char *encode_within(const struct preview *preview, uint32_t width, uint32_t height)
{
    return preview_encode(preview_shrink(preview, preview_factor(preview, width, height)));
}

static void do_job(void *context, size_t number)
{
    struct job *job = (struct job *)context + number;
    const struct judgement *judgement = &job->shot->judgement;
    if (job->is_thumbnail) {
        struct preview shown = read_side(job, shown_side(job->shot));
        uint32_t density = job->is_dense ? 2 : 1;
        job->whole[0] =
            encode_within(&shown, density * THUMBNAIL_WIDTH, density * THUMBNAIL_HEIGHT);
        preview_finish(&shown);
        return;
    }
    bool alike = judgement->verdict == PICTURE_IDENTICAL;
    struct preview a = read_side(job, SIDE_A),
                   b = alike ? (struct preview){0} : read_side(job, SIDE_B);
    job->whole[IMAGE_A] = encode_within(&a, VIEW_SIDE, VIEW_SIDE);
    job->whole[IMAGE_B] =
        alike ? xstrdup_or_null(job->whole[IMAGE_A]) : encode_within(&b, VIEW_SIDE, VIEW_SIDE);
    if (judgement->located && a.rgb && b.rgb && a.width == b.width && a.height == b.height)
        add_difference(job, &a, &b);
    preview_finish(&a);
    preview_finish(&b);
}

/* ---- Choosing them ---- */

static uint64_t key_of(const struct shot *shot, bool is_thumbnail)
{
    return hash_number(shot_contents(shot), shot->judgement.verdict * 2u + is_thumbnail);
}

static bool has_file(const struct shot *shot)
{
    return shot_any_picture(shot)->file.hash;
}

/* A thumbnail tells which pass is meant, so it is of the first attachment unless another differs.
 */
static const struct shot *shot_for_thumbnail(const struct shots *shots)
{
    if (shots_verdict(shots) == PICTURE_DIFFERENT)
        return shots->lead;
    array_each (shot, shots) {
        if (has_file(shot))
            return shot;
    }
    return NULL;
}

static shot_list shots_to_show(const struct shots *shots)
{
    shot_list list = shots_leads(shots);
    size_t kept = 0;
    array_each (shot, &list) {
        if (has_file(*shot) && kept < MOST_VIEWS_OF_A_PASS)
            list.items[kept++] = *shot;
    }
    list.len = kept;
    return list;
}

/* The first picture that differs, then others that do, then one of each pass, then the rest. */
static void add_views(job_list *jobs, const struct workload *workload, const struct shots *shots,
                      double impact, bool is_first)
{
    shot_list list = shots_to_show(shots);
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
        const struct shots *shots = &pass->facts->shots;
        /* As the table's rows stand: those that changed first. */
        double impact = fabs(finding_frame_delta(pass));
        impact = pass->verdict > VERDICT_SAME ? impact : -1 / (1 + impact);
        add_views(views, workload, shots, impact, pass == workload->pictures.first_pass);
        const struct shot *thumbnail = shot_for_thumbnail(shots);
        if (thumbnail)
            array_add(thumbnails, (struct job){thumbnail, workload->facts, true,
                                               .tier = shots_verdict(shots) != PICTURE_DIFFERENT,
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
    for (size_t i = 0; i < (job->is_thumbnail ? 1 : job->width ? 2 * IMAGES : IMAGES); i++)
        json_array_append_new(
            images, json_text_and_free(i < IMAGES ? job->whole[i] : job->part[i - IMAGES]));
    json_t *places = page_pool_add(&pictures->images, images);
    if (!places)
        return false;
    *map_slot(&pictures->places, key_of(job->shot, job->is_thumbnail)) =
        (uint32_t)json_array_size(pictures->made);
    json_t *made = json_pack("{so}", "images", places);
    if (job->width)
        json_put(made, "part",
                 json_pack("[IIII]", (json_int_t)job->x, (json_int_t)job->y, (json_int_t)job->width,
                           (json_int_t)job->height));
    json_array_append_new(pictures->made, made);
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
            const struct inspected_picture *picture = shot_any_picture(job->shot);
            if (++*map_slot(&started, key_of(job->shot, job->is_thumbnail)))
                continue;
            pixels += (double)picture->width * picture->height;
            batch[count++] = *job;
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
                            const struct workload_facts *facts, const struct shots *shots)
{
    json_t *views = json_array();
    shot_list list = shots_to_show(shots);
    array_each (item, &list) {
        const struct shot *shot = *item;
        const struct inspected_picture *picture = shot_any_picture(shot);
        json_t *made = find_made(pictures, shot, false),
               *view = made ? json_copy(made) : json_object();
        json_put(view, "name", page_text_and_free(describe_shot(shot, shots == &facts->presented)));
        if (made) {
            json_put(view, "verdict", json_text(picture_verdict_name(shot->judgement.verdict)));
            json_put(view, "words", page_text_and_free(describe_judgement(&shot->judgement)));
            json_put(view, "size",
                     json_pack("[II]", (json_int_t)picture->width, (json_int_t)picture->height));
        }
        if (made && shot->judgement.located)
            json_put(
                view, "worst",
                json_pack("[II]", (json_int_t)shot->judgement.x, (json_int_t)shot->judgement.y));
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
