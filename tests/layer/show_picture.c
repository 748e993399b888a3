/*
 * show-picture FILE.png, or FILE.raw FORMAT WIDTH HEIGHT as the layer leaves it. Prints the pixels
 * in the order of the rows, with N equal ones in a row as PIXEL*N.
 */
#include <stdlib.h>
#include <string.h>

#include "common/diag.h"
#include "common/picture.h"

static void read_raw(struct picture *picture, char **words)
{
    FILE *file = fopen(words[0], "re");
    if (!file ||
        !picture_init(picture, words[1], strtoul(words[2], NULL, 10), strtoul(words[3], NULL, 10)))
        diag_fatal("cannot read %s as %s", words[0], words[1]);
    picture->texels = xcalloc(picture_size(picture), 1);
    if (fread(picture->texels, picture_size(picture), 1, file) != 1 || fgetc(file) != EOF)
        diag_fatal("%s has the wrong size", words[0]);
    fclose(file);
}

int main(int argc, char **argv)
{
    struct picture picture;
    if (argc != 2 && argc != 5)
        diag_fatal("give FILE.png, or FILE.raw FORMAT WIDTH HEIGHT");
    char *problem = argc == 2 ? picture_read(&picture, argv[1]) : NULL;
    if (problem)
        diag_fatal("%s", problem);
    if (argc == 5)
        read_raw(&picture, argv + 1);

    float *values = picture_floats(&picture);
    size_t channels = picture.format.channels, count = (size_t)picture.width * picture.height;
    for (size_t at = 0, equal; at < count; at += equal) {
        const float *pixel = values + at * channels;
        for (equal = 1; at + equal < count; equal++) {
            if (memcmp((const char *)pixel, (const char *)(pixel + equal * channels),
                       channels * sizeof(float)) != 0)
                break;
        }
        for (size_t i = 0; i < channels; i++)
            printf("%s%.7g", i ? "," : at ? " " : "", pixel[i]);
        if (equal > 1)
            printf("*%zu", equal);
    }
    putchar('\n');
    free(values);
    picture_finish(&picture);
    return 0;
}
