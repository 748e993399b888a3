#include "compare/trace/capacity.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/diag.h"

#define REMEDY "choose fewer with --frames FIRST:LAST or --event KIND"

/* Over 15 GB of the shortest rows, and far from what a span's 32-bit numbers can count. */
enum { SPAN_LIMIT = 250000000 };
/* Where memory runs out, Linux kills a process without a word. So reading stops at this share of
 * it, and the rest is left for the analysis. */
#define SHARE_FOR_READING 0.6

struct limit {
    uint64_t bytes;
    const char *origin;
};

static struct limit resident_limit;   /* beyond which we would be killed */
static struct limit allocation_limit; /* at which allocations fail */

/* It guards the limits too, until they are found. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const char *largest_path;
static size_t largest_spans;

/* UINT64_MAX if the file has no such number. */
static __attribute__((format(scanf, 2, 0))) uint64_t read_number(const char *path,
                                                                 const char *format)
{
    uint64_t number;
    FILE *file = fopen(path, "re");
    bool found = file && fscanf(file, format, &number) == 1;
    if (file)
        fclose(file);
    return found ? number : UINT64_MAX;
}

static void lower(struct limit *limit, uint64_t bytes, const char *origin)
{
    if (bytes < limit->bytes)
        *limit = (struct limit){bytes, origin};
}

static uint64_t process_limit(unsigned resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : UINT64_MAX;
}

/* It allocates nothing, and keeps the lock so that only one thread speaks. */
static void refuse(const struct limit *limit)
{
    pthread_mutex_lock(&lock);
    fprintf(stderr,
            "%s: error: %s: too many spans for the memory limit of %" PRIu64
            " MiB (%s), with %zu read from this file; " REMEDY ", or allow more memory\n",
            program_invocation_short_name, largest_path, limit->bytes >> 20, limit->origin,
            largest_spans);
    exit(EXIT_BAD_INPUT);
}

static void refuse_allocation(void)
{
    refuse(&allocation_limit);
}

static void find_limits(void)
{
    resident_limit = (struct limit){
        (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE), "this machine's"};
    allocation_limit = resident_limit;
    lower(&resident_limit, read_number("/sys/fs/cgroup/memory.max", "%" SCNu64),
          "this container's");
    lower(&resident_limit, process_limit(RLIMIT_RSS), "ulimit -m");
    lower(&allocation_limit, SIZE_MAX, "the address space");
    lower(&allocation_limit, process_limit(RLIMIT_AS), "ulimit -v");
    lower(&allocation_limit, process_limit(RLIMIT_DATA), "ulimit -d");
    alloc_on_failure(refuse_allocation);
}

void capacity_check(const struct trace *trace)
{
    const char *path = words_printable(trace->path);
    pthread_mutex_lock(&lock);
    if (!resident_limit.origin)
        find_limits();
    if (trace->spans.len >= largest_spans) {
        largest_spans = trace->spans.len;
        largest_path = path;
    }
    pthread_mutex_unlock(&lock);
    if (trace->spans.len > SPAN_LIMIT || trace->frames.len > SPAN_LIMIT)
        diag_fatal("%s: more than the limit of %d million spans or frames in one file; " REMEDY,
                   trace->path, SPAN_LIMIT / 1000000);

    uint64_t pages = read_number("/proc/self/statm", "%*s %" SCNu64);
    double resident = pages == UINT64_MAX ? 0 : (double)pages * (double)sysconf(_SC_PAGESIZE);
    if (resident > SHARE_FOR_READING * (double)resident_limit.bytes)
        refuse(&resident_limit);
}
