/* Writes seeded traces in the shape of Turnip's, for aliases a and b. One pass in 20 is 10 % slower
 * under b. */
#include <errno.h>
#include <gsl/gsl_randist.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "common/array.h"
#include "common/diag.h"
#include "common/outfile.h"
#include "common/results.h"

struct pass {
    unsigned long width, draws, ns;
};

struct corpus {
    const char *folder;
    unsigned long workloads, frames, passes, loops;
    gsl_rng *random;
};

static void write_pass(FILE *out, const char *prefix, const struct pass *pass, uint64_t start,
                       uint64_t ns)
{
    const struct {
        uint64_t offset;
        const char *text;
    } inner[] = {
        {50, "start_binning_ib,"},
        {ns / 9, "end_binning_ib,"},
        {ns / 8, "start_draw_ib_gmem,"},
        {ns / 2, "end_draw_ib_gmem,"},
        {ns / 2 + 9, "start_gmem_store,format=R8G8B8A8_UNORM, fast_path=1, unaligned=0, "},
        {ns - 9, "end_gmem_store,"},
    };
    fprintf(out,
            "%s%" PRIu64 ",start_render_pass,width=%lu, height=%lu, attachment_count=2, "
            "numberOfBins=12, binWidth=320, binHeight=192, maxSamples=1, clearCPP=4, loadCPP=0, "
            "storeCPP=8, hasDepth=true, ubwc=yy, \n",
            prefix, start, pass->width, pass->width * 9 / 16);
    for (size_t i = 0; i < COUNT_OF(inner); i++)
        fprintf(out, "%s%" PRIu64 ",%s\n", prefix, start + inner[i].offset, inner[i].text);
    fprintf(out,
            "%s%" PRIu64 ",end_render_pass,tiledRender=true, tilingDisableReason=, drawCount=%lu, "
            "avgPerSampleBandwidth=8, lrz=true, lrzDisableReason=, \n",
            prefix, start + ns, pass->draws);
}

static void write_trace(const struct corpus *corpus, char *path, const struct pass *passes,
                        double slowdown)
{
    struct outfile file;
    FILE *out = outfile_open_or_exit(&file, path);
    uint64_t now = 1000000000000;
    fputs("frame,batch,time_ns,event,\n", out);
    for (unsigned long frame = 0; frame < corpus->frames; frame++) {
        for (unsigned long i = 0; i < corpus->passes; i++) {
            char prefix[48];
            snprintf(prefix, sizeof(prefix), "%lu,%lu,", frame, i / 50);
            double factor = (i % 20 == 3 ? slowdown : 1) + gsl_ran_gaussian(corpus->random, 0.01);
            uint64_t ns = (uint64_t)((double)passes[i].ns * factor);
            write_pass(out, prefix, &passes[i], now, ns);
            now += ns + 700;
        }
    }
    fputc('\n', out);
    outfile_publish_or_exit(&file);
    free(path);
}

static void write_workload(const struct corpus *corpus, unsigned long number)
{
    static const unsigned long widths[] = {256, 960, 1920};
    char *name = xasprintf("game%lu.rdc", number);
    char *folder = xasprintf("%s/%s", corpus->folder, name);
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        diag_fatal("cannot make %s: %m", folder);

    struct pass *passes = xcalloc(corpus->passes, sizeof(*passes));
    for (unsigned long i = 0; i < corpus->passes; i++) {
        passes[i].width = widths[gsl_rng_uniform_int(corpus->random, COUNT_OF(widths))];
        passes[i].draws = 1 + gsl_rng_uniform_int(corpus->random, 399);
        passes[i].ns = 20000 + gsl_rng_uniform_int(corpus->random, 1980000);
    }
    for (uint32_t loop = 0; loop < corpus->loops; loop++) {
        write_trace(corpus, results_path(corpus->folder, name, "a", loop, RESULTS_TRACE), passes,
                    1);
        write_trace(corpus, results_path(corpus->folder, name, "b", loop, RESULTS_TRACE), passes,
                    1.1);
    }
    free(passes);
    free(folder);
    free(name);
}

int main(int argc, char **argv)
{
    if (argc != 6)
        diag_fatal("usage: utc-corpus FOLDER WORKLOADS FRAMES PASSES LOOPS");
    struct corpus corpus = {argv[1],
                            strtoul(argv[2], NULL, 10),
                            strtoul(argv[3], NULL, 10),
                            strtoul(argv[4], NULL, 10),
                            strtoul(argv[5], NULL, 10),
                            gsl_rng_alloc(gsl_rng_mt19937)};
    mkdir(corpus.folder, 0777);
    for (unsigned long i = 0; i < corpus.workloads; i++)
        write_workload(&corpus, i);
    gsl_rng_free(corpus.random);
    return 0;
}
