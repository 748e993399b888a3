#include "tests/unit/scratch.h"

#include <ftw.h>
#include <unistd.h>

#include "common/outfile.h"
#include "gather/base/path.h"
#include "tests/unit/unit.h"

int scratch_enter(void **state)
{
    *state = path_join(getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp", "utc-unit-XXXXXX");
    return !mkdtemp(*state) || chdir(*state);
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    (void)info, (void)type, (void)walk;
    return remove(path);
}

int scratch_leave(void **state)
{
    int failed = chdir("/") || nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return failed;
}

void scratch_write(const char *path, const char *text)
{
    char *parent = path_parent(path);
    assert_true(outfile_make_folders(parent));
    struct outfile file;
    fputs(text, outfile_open_or_exit(&file, path));
    assert_true(outfile_publish(&file));
    free(parent);
}
