#include "layer/retire/kept_contents.h"

#include <stdlib.h>

#include "layer/base/hash.h"
#include "layer/gpu/picture_addresses.h"
#include "layer/write/enum_names.h"
#include "layer/write/stored_file.h"

enum {
    /* A run keeps this much of contents that are not known to differ, and as much of thumbnails.
     * So a small workload has all its pictures, and a large one costs little. */
    ALLOWANCE = 16 << 20,
    /* A file counts for at least this much, which also bounds their number. */
    LEAST_FILE_BYTES = 16 << 10,
};

enum budget { BUDGET_LIMIT, BUDGET_UNASKED, BUDGET_THUMBNAILS, BUDGETS };

/* Each chosen frame has an equal share of each budget, for all devices together. */
static struct {
    _Alignas(8) _Atomic uint64_t bytes;
} spent[FRAME_LIST_MOST][BUDGETS];

static bool spend(uint32_t place, enum budget budget, uint64_t bytes, uint64_t reserved)
{
    uint64_t all = budget == BUDGET_LIMIT ? layer_config.inspect_limit : ALLOWANCE;
    bytes = bytes < LEAST_FILE_BYTES ? LEAST_FILE_BYTES : bytes;
    if (atomic_fetch_add(&spent[place][budget].bytes, bytes) + bytes + reserved <=
        all / layer_config.picture_frames.count)
        return true;
    spent[place][budget].bytes -= bytes;
    return false;
}

/* What UTC_AGREED_FILE holds. The checksums are NULL if there is no such file. */
static const uint64_t *agreed;
static size_t agreed_count;

static void read_agreed(void)
{
    size_t size = 0;
    agreed = stored_file_read(UTC_AGREED_FILE, &size);
    agreed_count = size / sizeof *agreed;
}

static int compare_checksums(const void *one, const void *other)
{
    uint64_t a = *(const uint64_t *)one, b = *(const uint64_t *)other;
    return (a > b) - (a < b);
}

static bool is_asked_for(uint64_t checksum)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_agreed);
    return !agreed || (agreed_count && !bsearch(&checksum, agreed, agreed_count, sizeof *agreed,
                                                compare_checksums));
}

static void remove_incidentals(const struct picture_copy *copy, char *bytes, size_t size)
{
    /* A copy leaves the top byte of 24-bit depth undefined. */
    for (size_t at = 3; copy->format == VK_FORMAT_X8_D24_UNORM_PACK32 && at < size; at += 4)
        bytes[at] = 0;
    for (size_t i = 0; i < MOST_BLANKS; i++)
        memset(bytes + copy->blanks[i].start, 0, (size_t)copy->blanks[i].size);

    size_t skipped = (size_t)(-copy->range.start % sizeof(uint64_t));
    if (copy->buffer && size > skipped)
        picture_addresses_replace(bytes + skipped, size - skipped);
}

/* With these and the size, equal checksums mean equal shapes too. A buffer has neither. */
static uint64_t checksum_of(VkFormat format, uint32_t width, const char *bytes, size_t size)
{
    return hash_memory(hash_step(hash_step(0, format), width), bytes, size);
}

static uint64_t store_thumbnail(const struct picture_copy *copy, const char *texels, uint32_t place)
{
    uint32_t step = thumbnail_step(copy->extent.width, copy->extent.height);
    uint32_t width = thumbnail_side(copy->extent.width, step);
    uint32_t height = thumbnail_side(copy->extent.height, step);
    size_t texel = vk_format_bytes(copy->format), size = texel * width * height;
    char *small = step > 1 && spend(place, BUDGET_THUMBNAILS, size, 0) ? malloc(size) : NULL;
    if (!small)
        return 0;
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++)
            memcpy(small + (y * width + x) * texel,
                   texels + (y * copy->extent.width + x) * step * texel, texel);
    }
    uint64_t hash = checksum_of(copy->format, width, small, size);
    enum reason reason = stored_file_write(STORED_PICTURE, hash, small, size);
    free(small);
    return reason ? 0 : hash;
}

struct kept_contents kept_contents_store(const struct picture_copy *copy,
                                         const struct device *device, uint64_t frame)
{
    char *bytes = (char *)copy->slice.block->buffer.bytes + copy->slice.offset;
    size_t size = (size_t)picture_copy_bytes(copy);
    remove_incidentals(copy, bytes, size);
    struct kept_contents kept = {.checksum =
                                     checksum_of(copy->format, copy->extent.width, bytes, size)};

    enum stored_kind kind = copy->buffer ? STORED_BUFFER : STORED_PICTURE;
    if (stored_file_exists(kind, kept.checksum))
        return kept;
    uint32_t place = picture_frames_before(frame + 1) - 1;
    bool presented = !strcmp(copy->by, UTC_BY_PRESENT);
    if (!presented && !spend(place, BUDGET_UNASKED, size, 0) && !is_asked_for(kept.checksum))
        kept.why_no_file = REASON_NOT_KEPT;
    else if (!spend(place, BUDGET_LIMIT, size,
                    presented ? 0 : device->picture_frames.present_bytes))
        kept.why_no_file = REASON_DISK_LIMIT;
    else
        kept.why_no_file = stored_file_write(kind, kept.checksum, bytes, size);
    if (kept.why_no_file && !copy->buffer)
        kept.thumbnail = store_thumbnail(copy, bytes, place);
    return kept;
}
