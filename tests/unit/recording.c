#include "tests/unit/recording.h"

#include <zlib.h>

#include "tests/unit/unit.h"

void recording_init(struct recording *recording, const char *path)
{
    *recording = (struct recording){0};
    gzFile file = gzopen(path, "rb");
    assert_non_null(file);
    char line[4096], *at;
    assert_non_null(gzgets(file, line, sizeof(line)));
    while (gzgets(file, line, sizeof(line))) {
        recording->runs = (uint32_t)strtoul(line, &at, 10) + 1;
        recording->frames = (uint32_t)strtoul(at + 1, &at, 10) + 1;
        for (recording->passes = 0; *at == ','; recording->passes++)
            array_add(&recording->ns, strtod(at + 1, &at));
    }
    gzclose(file);
    assert_int_equal(recording->ns.len, recording->runs * recording->frames * recording->passes);
}
