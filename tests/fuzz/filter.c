/* The input is an expression, then optionally a NUL and the params of side B. */
#include <string.h>

#include "compare/filter/filter.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char row[] = "width=640, height=0, hasDepth=true, drawCount=-12, scale=1.5, "
                              "reason=, shaders=9f3c01aa52e07b14, label=shadow/\xc3\xa9 \xff, ";
    char *input = xstrndup((const char *)data, size), *error = NULL;
    size_t skipped = strlen(input) < size ? strlen(input) + 1 : size;
    const char *rest = (const char *)data + skipped;
    struct params *a = params_parse(row, strlen(row));
    struct params *b = params_parse(rest, strnlen(rest, size - skipped));

    struct filter *filter = filter_create(input, &error);
    if (!filter == !error)
        abort();
    if (filter) {
        struct strings warnings = {0};
        bool forward = filter_keeps(filter, &(struct filter_subject){"w", "compute", 1, 2, a, b});
        bool again = filter_keeps(filter, &(struct filter_subject){"w", "compute", 1, 2, a, b});
        error = filter_check(filter);
        if (!error && forward != again)
            abort();
        filter_add_warnings(filter, &warnings);
        strings_finish(&warnings);
    }
    filter_destroy(filter);
    free(error);
    free(a);
    free(b);
    free(input);
    return 0;
}
