#include "gather/results/agreement.h"

#include <inttypes.h>
#include <unistd.h>

#include "common/inspection.h"
#include "common/outfile.h"
#include "common/text.h"
#include "gather/base/hash.h"
#include "gather/base/path.h"

static uint64_t checksum_of(const struct inspected_output *output)
{
    return output->checksum ? strtoull(output->checksum, NULL, 16) : 0;
}

/* A hash of the frame, and of the part of a resource that the output is. */
static uint64_t place_of(const struct inspected_output *output)
{
    const uint64_t numbers[] = {output->frame,
                                output->context,
                                output->aspect,
                                output->level,
                                output->slice,
                                output->offset,
                                inspected_output_is_by(output, UTC_BY_PRESENT)};
    return hash_text(hash_bytes(0, numbers, sizeof numbers),
                     output->resource ? output->resource : "");
}

/* One checksum in one place. Equal contents elsewhere, or overwritten later, are another claim. */
struct claim {
    uint64_t checksum;
    enum stored_kind kind;
    uint32_t runs, last_run; /* how many make it, and the latest of them, from 1 */
};

struct agreement {
    uint32_t runs;
    ARRAY(struct claim) claims;
    struct map claim_places;
    struct map disputed; /* by checksum */
};

static void agreement_add(struct agreement *agreement, const struct inspection *inspection)
{
    struct map overwritten = {0};
    agreement->runs++;
    for (size_t i = inspection->outputs.len; i--;) {
        const struct inspected_output *output = &inspection->outputs.items[i];
        if (!output->checksum)
            continue;
        uint32_t *later = map_slot(&overwritten, place_of(output));
        uint64_t key = hash_number(hash_number(place_of(output), *later), checksum_of(output));
        *later = 0;
        uint32_t *place = map_slot(&agreement->claim_places, key);
        if (*place == MAP_NONE) {
            *place = (uint32_t)agreement->claims.len;
            array_add(&agreement->claims,
                      (struct claim){.checksum = checksum_of(output),
                                     .kind = output->kind == OUTPUT_BUFFER ? STORED_BUFFER
                                                                           : STORED_PICTURE});
        }
        struct claim *claim = &agreement->claims.items[*place];
        claim->runs += claim->last_run != agreement->runs;
        claim->last_run = agreement->runs;
    }
    map_finish(&overwritten);
}

static bool is_stored(const char *folder, const struct claim *claim)
{
    char *hash = xasprintf("%016" PRIx64, claim->checksum);
    char *path = inspection_stored_path(folder, claim->kind, hash);
    bool stored = access(path, F_OK) == 0;
    free(path);
    free(hash);
    return stored;
}

/* A dispute ends once the contents are stored. A run that cannot be read has no say. */
static void agreement_init(struct agreement *agreement, const char *folder)
{
    *agreement = (struct agreement){0};
    char *inspect = path_join(folder, INSPECTION_FOLDER);
    struct strings names = {0};
    results_list(inspect, false, &names);
    array_each (name, &names) {
        if (!text_ends_with(*name, ".csv"))
            continue;
        struct inspection inspection;
        char *path = path_join(inspect, *name), *problem = inspection_read(&inspection, path);
        if (!problem)
            agreement_add(agreement, &inspection);
        inspection_finish(&inspection);
        free(problem);
        free(path);
    }
    array_each (claim, &agreement->claims) {
        if (claim->runs < agreement->runs && !is_stored(folder, claim))
            *map_slot(&agreement->disputed, claim->checksum) = 0;
    }
    strings_finish(&names);
    free(inspect);
}

static void agreement_finish(struct agreement *agreement)
{
    array_finish(&agreement->claims);
    map_finish(&agreement->claim_places);
    map_finish(&agreement->disputed);
}

static int compare_checksums(const void *one, const void *other)
{
    uint64_t a = *(const uint64_t *)one, b = *(const uint64_t *)other;
    return (a > b) - (a < b);
}

bool agreement_write(const char *folder, const char *findings)
{
    struct agreement agreement;
    agreement_init(&agreement, folder);
    /* A first 0 tells the layer that there are runs to differ from, even if nothing is agreed. */
    uint64_t *agreed = xcalloc(agreement.claims.len + 1, sizeof *agreed);
    size_t count = agreement.runs > 0;
    array_each (claim, &agreement.claims) {
        if (map_get(&agreement.disputed, claim->checksum) == MAP_NONE)
            agreed[count++] = claim->checksum;
    }
    qsort(agreed, count, sizeof *agreed, compare_checksums);

    struct outfile file;
    char *path = path_join(findings, UTC_AGREED_FILE);
    bool written = outfile_make_folders(findings) && outfile_open(&file, path);
    if (written) {
        fwrite(agreed, sizeof *agreed, count, file.stream);
        written = outfile_publish(&file);
    }
    free(path);
    free(agreed);
    agreement_finish(&agreement);
    return written;
}

bool inspections_lack_contents(const char *folder, const char *alias, uint32_t run)
{
    struct agreement agreement;
    struct inspection inspection;
    char *path = inspection_path(folder, alias, run, RESULTS_TRACE);
    agreement_init(&agreement, folder);
    free(inspection_read(&inspection, path));
    bool lacks = false;
    array_each (output, &inspection.outputs)
        lacks |= output->checksum && output->file.reason &&
                 strcmp(output->file.reason, UTC_REASON_NOT_KEPT) == 0 &&
                 map_get(&agreement.disputed, checksum_of(output)) != MAP_NONE;
    inspection_finish(&inspection);
    agreement_finish(&agreement);
    free(path);
    return lacks;
}

/* The order and the repeats of pipelines make no difference. */
static uint64_t hash_shaders(const struct inspection *inspection)
{
    struct map seen = {0};
    uint64_t sum = 0;
    array_each (pipeline, &inspection->pipelines) {
        if (!pipeline->used)
            continue;
        uint64_t hash = hash_text(hash_text(0, pipeline->shaders ? pipeline->shaders : ""),
                                  pipeline->variant ? pipeline->variant : "");
        uint32_t *slot = map_slot(&seen, hash);
        sum += *slot == MAP_NONE ? hash : 0;
        *slot = 0;
    }
    map_finish(&seen);
    return sum;
}

/* Maps the Nth output in each place to its index. */
static void index_outputs(struct map *index, const struct inspection *inspection, uint64_t *keys)
{
    struct map counts = {0};
    for (uint32_t i = 0; i < inspection->outputs.len; i++) {
        uint64_t place = place_of(&inspection->outputs.items[i]);
        uint64_t key = hash_number(place, ++*map_slot(&counts, place));
        *map_slot(index, key) = i;
        if (keys)
            keys[i] = key;
    }
    map_finish(&counts);
}

enum { EARLIER, REPEATED, TWIN, SIDES };

static char *find_other_output(const struct inspection runs[SIDES])
{
    struct map indices[SIDES] = {0};
    size_t count = runs[EARLIER].outputs.len;
    uint64_t *keys = xcalloc(count + 1, sizeof *keys);
    for (int side = 0; side < SIDES; side++)
        index_outputs(&indices[side], &runs[side], side == EARLIER ? keys : NULL);

    char *phrase = NULL;
    for (size_t i = 0; i < count && !phrase; i++) {
        const struct inspected_output *output = &runs[EARLIER].outputs.items[i];
        bool agrees[SIDES];
        for (int side = 0; side < SIDES; side++) {
            uint32_t place = map_get(&indices[side], keys[i]);
            agrees[side] = place != MAP_NONE &&
                           checksum_of(&runs[side].outputs.items[place]) == checksum_of(output);
        }
        if (output->checksum && agrees[TWIN] && !agrees[REPEATED])
            phrase =
                xasprintf("its %s differ in frame %" PRIu64,
                          output->kind == OUTPUT_BUFFER ? "buffers" : "pictures", output->frame);
    }
    if (!phrase && count == runs[TWIN].outputs.len && count != runs[REPEATED].outputs.len)
        phrase = xstrdup("it writes other outputs");
    for (int side = 0; side < SIDES; side++)
        map_finish(&indices[side]);
    free(keys);
    return phrase;
}

char *inspections_differ(const char *earlier, const char *repeated, const char *twin)
{
    const char *const paths[SIDES] = {earlier, repeated, twin ? twin : earlier};
    struct inspection runs[SIDES] = {0};
    char *phrase = NULL;
    for (int side = 0; side < SIDES && !phrase; side++)
        phrase = inspection_read(&runs[side], paths[side]);
    uint64_t shaders = hash_shaders(&runs[EARLIER]);
    if (!phrase && shaders == hash_shaders(&runs[TWIN]) && shaders != hash_shaders(&runs[REPEATED]))
        phrase = xstrdup("its shaders differ");
    if (!phrase)
        phrase = find_other_output(runs);
    for (int side = 0; side < SIDES; side++)
        inspection_finish(&runs[side]);
    return phrase;
}
