/* The input is read both as the trace of an inspecting run and as a stored picture. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/inspection.h"
#include "common/picture.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void decode(struct picture *picture)
{
    enum { MOST_PIXELS = 1 << 14 }; /* more would only slow the search */
    if ((size_t)picture->width * picture->height <= MOST_PIXELS) {
        free(picture_floats(picture));
        free(picture_rgb(picture));
    }
    picture_finish(picture);
}

/* Loose bytes in a row's format reach the decoder sooner than a search finds them packed. */
static void check_file(void *data, enum stored_kind kind, struct stored_file file,
                       const struct inspected_output *found)
{
    (void)kind;
    if ((!file.hash && !file.reason) || (file.hash && strpbrk(file.hash, "./")))
        abort();
    struct picture picture;
    if (found && found->format && picture_init(&picture, found->format, 2, 1)) {
        picture.texels = xmemdup(data, picture_size(&picture));
        decode(&picture);
    }
}

static void read_as_trace(const char *path, const uint8_t *data, size_t size)
{
    uint8_t texels[64] = {0};
    size_t count = size < sizeof(texels) ? size : sizeof(texels);
    memcpy(texels, data + size - count, count);

    struct inspection inspection;
    free(inspection_read(&inspection, path));
    inspection_visit_files(&inspection, check_file, texels);
    inspection_find_span(&inspection, "1");
    array_each (span, &inspection.spans) {
        array_each (use, &span->uses) {
            if (use->pipeline != MAP_NONE && !inspection.pipelines.items[use->pipeline].used)
                abort();
        }
    }
    inspection_finish(&inspection);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int fd = memfd_create("input", 0);
    if (write(fd, data, size) != (ssize_t)size)
        abort();
    char *path = xasprintf("/proc/self/fd/%d", fd);
    read_as_trace(path, data, size);

    struct picture picture;
    char *problem = picture_read(&picture, path);
    if (!problem == !picture.texels)
        abort();
    if (!problem)
        decode(&picture);
    free(problem);
    free(path);
    close(fd);
    return 0;
}
