#include "layer/inspect/chain.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "layer/base/system.h"
#include "layer/inspect/commands.h"

/* Four times the longest struct that can extend a device or a pipeline in Vulkan 1.4. */
enum { LONGEST_LINK = 1024, SMALLEST_PAGE = 4096 };

struct link_copy {
    struct link_copy *older;
    union {
        VkBaseInStructure base;
        _Alignas(8) char bytes[LONGEST_LINK];
    };
};

/*
 * A struct does not say how long it is, and drivers gain new ones every month. So more than enough
 * is copied, through a pipe: the kernel refuses a page that cannot be read, where memcpy would
 * crash. The system call is made directly, since a sanitizer would object to the length.
 */
static bool copy_unknown(char *to, const char *from)
{
    size_t in_page = SMALLEST_PAGE - (uintptr_t)from % SMALLEST_PAGE;
    size_t first = in_page < LONGEST_LINK ? in_page : LONGEST_LINK;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK))
        return false;
    ends[1] = system_avoid_standard_streams(ends[1]);
    syscall(SYS_write, ends[1], from, first);
    syscall(SYS_write, ends[1], from + first, LONGEST_LINK - first);
    bool copied = read(ends[0], to, LONGEST_LINK) >= (ssize_t)first;
    close(ends[0]);
    close(ends[1]);
    return copied;
}

void *chain_edit(struct chain_copies *copies, const void **chain, const void *link, size_t size)
{
    VkBaseInStructure *previous = NULL;
    for (const VkBaseInStructure *next = *chain;; next = next->pNext) {
        struct link_copy *copy = calloc(1, sizeof *copy);
        if (!copy)
            return NULL;
        copy->older = copies->newest;
        copies->newest = copy;
        if (next == link)
            memcpy(copy->bytes, link, size);
        else if (!copy_unknown(copy->bytes, (const char *)next))
            return NULL;

        if (previous)
            previous->pNext = &copy->base;
        else
            *chain = &copy->base;
        previous = &copy->base;
        if (next == link)
            return copy->bytes;
    }
}

void chain_copies_finish(struct chain_copies *copies)
{
    for (struct link_copy *copy; (copy = copies->newest);) {
        copies->newest = copy->older;
        free(copy);
    }
}

VkFlags64 chain_flags(const void *chain, VkStructureType type, VkFlags own)
{
    const struct wide_flags *wide = chain_find(chain, type);
    return wide ? wide->flags : own;
}

bool chain_add_flags(struct chain_copies *copies, const void **chain, VkStructureType type,
                     VkFlags *own, VkFlags more)
{
    const struct wide_flags *chained = chain_find(*chain, type);
    if (!chained) {
        *own |= more;
        return true;
    }
    struct wide_flags *wide = chain_edit(copies, chain, chained, sizeof *wide);
    if (wide)
        wide->flags |= more;
    return wide;
}
