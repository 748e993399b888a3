#include "gather/host/library.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "common/text.h"
#include "gather/base/path.h"
#include "gather/host/environment.h"

enum { LONGEST_BUILD_ID = 64, CHUNK_BYTES = 1 << 16 };

typedef ElfW(Ehdr) elf_header;
typedef ElfW(Phdr) elf_segment;
typedef ElfW(Nhdr) elf_note;

extern const elf_header __ehdr_start; /* this program's own, from the linker */

static bool read_at(int file, void *buffer, size_t size, uint64_t offset)
{
    return pread(file, buffer, size, (off_t)offset) == (ssize_t)size;
}

static enum library_kind read_header(int file, elf_header *header)
{
    if (!read_at(file, header, sizeof(*header), 0) || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
        return LIBRARY_INVALID;
    if (header->e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS])
        return LIBRARY_OTHER_WORD_SIZE;
    return header->e_machine == __ehdr_start.e_machine ? LIBRARY_NATIVE : LIBRARY_OTHER_PROCESSOR;
}

enum library_kind library_kind_of(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return LIBRARY_INVALID;
    elf_header header;
    enum library_kind kind = read_header(file, &header);
    close(file);
    return kind;
}

bool library_is_program(const char *path)
{
    /* Merely opening a pipe or a device could disturb the workload. */
    struct stat info;
    int file =
        stat(path, &info) == 0 && S_ISREG(info.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    char start[SELFMAG + 1] = "";
    read_at(file, start, SELFMAG, 0);
    close(file);
    return strcmp(start, ELFMAG) == 0 || text_starts_with(start, "MZ") ||
           text_starts_with(start, "#!");
}

static char *find_build_id(int file, const elf_segment *segment)
{
    uint64_t mask = segment->p_align == 8 ? 7 : 3, end = segment->p_offset + segment->p_filesz;
    elf_note note;
    for (uint64_t at = segment->p_offset; at < end && read_at(file, &note, sizeof(note), at);) {
        uint64_t name = at + sizeof(note), value = (name + note.n_namesz + mask) & ~mask;
        unsigned char owner[sizeof(ELF_NOTE_GNU)], id[LONGEST_BUILD_ID];
        if (note.n_type == NT_GNU_BUILD_ID && note.n_descsz <= sizeof(id) &&
            read_at(file, owner, sizeof(owner), name) &&
            memcmp(owner, ELF_NOTE_GNU, sizeof(owner)) == 0 &&
            read_at(file, id, note.n_descsz, value))
            return text_hex(id, note.n_descsz);
        at = (value + note.n_descsz + mask) & ~mask;
    }
    return NULL;
}

static uint64_t hash_contents(int file)
{
    char *chunk = xcalloc(CHUNK_BYTES, 1);
    uint64_t hash = 0;
    for (ssize_t length; (length = read(file, chunk, CHUNK_BYTES)) > 0;)
        hash = XXH64(chunk, (size_t)length, hash);
    free(chunk);
    return hash;
}

/* Every run asks, so a file is read again only when it has changed. */
static char *hash_as_build_id(int file)
{
    struct hashed {
        struct stat info;
        uint64_t hash;
    };
    static ARRAY(struct hashed) seen;
    struct stat info;
    if (fstat(file, &info) != 0 || !S_ISREG(info.st_mode))
        return NULL;
    const struct hashed *known = NULL;
    for (size_t i = seen.len; i-- > 0 && !known;) {
        const struct hashed *entry = &seen.items[i];
        if (entry->info.st_dev == info.st_dev && entry->info.st_ino == info.st_ino &&
            entry->info.st_size == info.st_size && entry->info.st_ctime == info.st_ctime &&
            entry->info.st_ctim.tv_nsec == info.st_ctim.tv_nsec)
            known = entry;
    }
    if (!known)
        known = array_push(&seen, (struct hashed){info, hash_contents(file)});
    return xasprintf("%016" PRIx64 "-contents", known->hash);
}

char *library_contents(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    char *hash = file < 0 ? NULL : hash_as_build_id(file);
    if (file >= 0)
        close(file);
    return hash;
}

char *library_build_id(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return NULL;
    char *id = NULL;
    elf_header header;
    size_t count = read_header(file, &header) == LIBRARY_NATIVE ? header.e_phnum : 0;
    for (size_t i = 0; i < count && !id; i++) {
        elf_segment segment;
        if (read_at(file, &segment, sizeof(segment), header.e_phoff + i * sizeof(segment)) &&
            segment.p_type == PT_NOTE)
            id = find_build_id(file, &segment);
    }
    if (!id)
        id = hash_as_build_id(file);
    close(file);
    return id;
}

static void add_system_folders(struct strings *folders)
{
    void *self = dlopen(NULL, RTLD_LAZY);
    Dl_serinfo size;
    if (!self || dlinfo(self, RTLD_DI_SERINFOSIZE, &size) != 0)
        return;
    Dl_serinfo *search = xcalloc(1, size.dls_size + sizeof(size));
    *search = size;
    const Dl_serpath *entries = search->dls_serpath;
    if (dlinfo(self, RTLD_DI_SERINFO, search) == 0) {
        for (unsigned i = 0; i < search->dls_cnt; i++)
            strings_add(folders, entries[i].dls_name);
    }
    free(search);
    dlclose(self);
}

char *library_find(const char *name, const struct strings *environment)
{
    if (strchr(name, '/'))
        return realpath(name, NULL);
    struct strings folders = {0};
    const char *search = environment_get(environment, "LD_LIBRARY_PATH");
    strings_split(&folders, search ? search : "", ':');
    add_system_folders(&folders);
    char *found = path_find(&folders, name, R_OK);
    char *real = found ? realpath(found, NULL) : NULL;
    free(found);
    strings_finish(&folders);
    return real;
}
