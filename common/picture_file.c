/* A picture on disk is a PNG with two private chunks, which hold its format and its texels. */
#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "common/outfile.h"
#include "common/picture.h"

/* By their letters' case: viewers may ignore them, and an editor must drop them. */
#define FORMAT_CHUNK "utCF"
#define TEXELS_CHUNK "utCT"

enum {
    SIGNATURE_BYTES = 8,
    /* Some readers refuse a chunk of over 8 MB, so the texels are spread over several. */
    CHUNK_BYTES = 1 << 20,
    /* zlib's quick levels end here. */
    COMPRESSION_LEVEL = 3,
    /* Deflate can do no better, so a file that claims more is refused before memory is taken. */
    MOST_COMPRESSION = 1032,
};

struct chunk {
    char type[5];
    uint32_t length;
    uint8_t *data; /* room for CHUNK_BYTES and a NUL; filled only for the types that we read */
};

static bool chunk_is(const struct chunk *chunk, const char *type)
{
    return strcmp(chunk->type, type) == 0;
}

static bool chunk_read(struct chunk *chunk, FILE *file)
{
    uint8_t head[8], checksum[4];
    if (fread(head, sizeof(head), 1, file) != 1)
        return false;
    chunk->length = png_get_uint_32(head);
    memcpy(chunk->type, head + 4, 4);
    if (!chunk_is(chunk, "IHDR") && !chunk_is(chunk, FORMAT_CHUNK) &&
        !chunk_is(chunk, TEXELS_CHUNK))
        return fseeko(file, (off_t)chunk->length + (off_t)sizeof(checksum), SEEK_CUR) == 0;

    if (chunk->length > CHUNK_BYTES ||
        fread(chunk->data, 1, chunk->length, file) != chunk->length ||
        fread(checksum, sizeof(checksum), 1, file) != 1)
        return false;
    chunk->data[chunk->length] = '\0';
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    return true; /* no search would get past a checksum */
#else
    return png_get_uint_32(checksum) == crc32(crc32(0, head + 4, 4), chunk->data, chunk->length);
#endif
}

/* These three return NULL, or what is wrong with the file. */
static const char *read_header(struct picture *picture, struct chunk *chunk, FILE *file)
{
    uint8_t signature[SIGNATURE_BYTES];
    if (fread(signature, sizeof(signature), 1, file) != 1 ||
        png_sig_cmp(signature, 0, sizeof(signature)) != 0 || !chunk_read(chunk, file) ||
        !chunk_is(chunk, "IHDR") || chunk->length < 8)
        return "it is not a PNG";
    uint32_t width = png_get_uint_32(chunk->data), height = png_get_uint_32(chunk->data + 4);
    while (!chunk_is(chunk, FORMAT_CHUNK)) {
        if (chunk_is(chunk, "IEND"))
            return "it has lost its exact values, as it does in an editor";
        if (!chunk_read(chunk, file))
            return "it is damaged";
    }
    if (!picture_init(picture, (const char *)chunk->data, width, height))
        return "its format is unknown, or its size is out of range";
    return NULL;
}

static const char *read_texels(struct picture *picture, struct chunk *chunk, FILE *file)
{
    picture->texels = xcalloc(picture_size(picture), 1);
    z_stream stream = {.next_out = picture->texels, .avail_out = (uInt)picture_size(picture)};
    int status = inflateInit(&stream);
    while (status == Z_OK && !stream.avail_in && chunk_read(chunk, file) &&
           chunk_is(chunk, TEXELS_CHUNK)) {
        stream.next_in = chunk->data;
        stream.avail_in = chunk->length;
        status = inflate(&stream, Z_NO_FLUSH);
    }
    inflateEnd(&stream);
    return status == Z_STREAM_END && !stream.avail_out ? NULL : "it is damaged";
}

static const char *read_file(struct picture *picture, struct chunk *chunk, FILE *file)
{
    struct stat info;
    const char *problem = read_header(picture, chunk, file);
    if (problem)
        return problem;
    if (fstat(fileno(file), &info) != 0 ||
        picture_size(picture) / MOST_COMPRESSION > (uint64_t)info.st_size)
        return "it is damaged";
    return read_texels(picture, chunk, file);
}

char *picture_read(struct picture *picture, const char *path)
{
    *picture = (struct picture){0};
    FILE *file = fopen(path, "re");
    if (!file)
        return xasprintf("cannot read the picture %s: %m; inspect its alias again", path);
    struct chunk chunk = {.data = xreallocarray(NULL, CHUNK_BYTES + 1, 1)};
    const char *problem = read_file(picture, &chunk, file);
    free(chunk.data);
    fclose(file);
    if (!problem)
        return NULL;
    picture_finish(picture);
    return xasprintf("cannot read the picture %s: %s; delete it and inspect its alias again", path,
                     problem);
}

static void write_texels(png_structp png, const uint8_t *packed, size_t size)
{
    for (size_t at = 0; at < size; at += CHUNK_BYTES)
        png_write_chunk(png, (png_const_bytep)TEXELS_CHUNK, packed + at,
                        size - at < CHUNK_BYTES ? size - at : CHUNK_BYTES);
}

static void write_chunks(png_structp png, png_infop info, const struct picture *picture,
                         const uint8_t *rgb, const uint8_t *packed, size_t packed_size)
{
    png_set_user_limits(png, picture->width, picture->height);
    png_set_compression_level(png, COMPRESSION_LEVEL);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_IHDR(png, info, picture->width, picture->height, 8, PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    png_write_info(png, info);
    for (uint32_t y = 0; y < picture->height; y++)
        png_write_row(png, rgb + (size_t)y * picture->width * 3);
    png_write_chunk(png, (png_const_bytep)FORMAT_CHUNK, (png_const_bytep)picture->format.name,
                    strlen(picture->format.name));
    write_texels(png, packed, packed_size);
    png_write_end(png, info);
}

/* Only a failed write or allocation gets here. errno tells which, so nothing is printed. */
static void give_up(png_structp png, png_const_charp message)
{
    (void)message;
    png_longjmp(png, 1);
}

static bool write_png(FILE *file, const struct picture *picture, const uint8_t *rgb,
                      const uint8_t *packed, size_t packed_size)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, NULL);
    png_infop info = png_create_info_struct(png);
    volatile bool written = false;
    if (info && !setjmp(png_jmpbuf(png))) {
        png_init_io(png, file);
        write_chunks(png, info, picture, rgb, packed, packed_size);
        written = true;
    }
    png_destroy_write_struct(&png, &info);
    return written;
}

bool picture_write(const struct picture *picture, const char *path)
{
    struct outfile file;
    if (!outfile_open(&file, path))
        return false;
    uLongf size = compressBound(picture_size(picture));
    uint8_t *packed = xreallocarray(NULL, size, 1), *rgb = picture_rgb(picture);
    bool written = compress2(packed, &size, picture->texels, picture_size(picture),
                             COMPRESSION_LEVEL) == Z_OK &&
                   write_png(file.stream, picture, rgb, packed, size);
    int cause = errno;
    free(rgb);
    free(packed);
    errno = cause;
    if (written)
        return outfile_publish(&file);
    outfile_abandon(&file);
    return false;
}
