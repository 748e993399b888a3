#include "compare/mesa/text.h"

#include <csv.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "common/diag.h"
#include "common/outfile.h"
#include "common/text.h"
#include "compare/mesa/python.h"

/* In the script's order of operations, so that it rounds the same. */
static double percent_change(const double ns[SIDES])
{
    if (ns[SIDE_A] == ns[SIDE_B])
        return 0;
    return ns[SIDE_A] > 0 ? (ns[SIDE_B] - ns[SIDE_A]) / ns[SIDE_A] * 100.0 : INFINITY;
}

static const char *sign_of(double percent)
{
    return percent < 0 ? "Δ" : "∇";
}

/* An event that A and one B both have. */
struct entry {
    const struct finding *finding;
    size_t place; /* by workload and number */
};
typedef ARRAY(struct entry) entry_list;

static entry_list list_entries(const struct comparison *comparison)
{
    entry_list entries = {0};
    array_each (workload, &comparison->workloads) {
        array_each (finding, &workload->events)
            array_add(&entries, (struct entry){*finding, entries.len});
    }
    return entries;
}

/* Unlike a difference elsewhere, volatile keys count and keys that only B has do not. */
static bool differs_in_b(const struct event *event, struct param of_a)
{
    const char *other = params_get(event->sides[SIDE_B].params, of_a.key);
    return !other || strcmp(other, of_a.value) != 0;
}

/* ---- Text ---- */

static void write_identity(FILE *out, const char *workload, const char *start_event, uint32_t index)
{
    fprintf(out, "[%s] %s [%" PRIu32 "] ", words_printable(workload), words_printable(start_event),
            index);
}

static void write_differences(FILE *out, const struct event *event, enum side side,
                              const char *alias)
{
    bool first = true;
    params_each (param, event->sides[SIDE_A].params) {
        if (!differs_in_b(event, param))
            continue;
        if (first)
            fprintf(out, "\t%s: {", alias);
        python_write_pair(out, param.key, params_get(event->sides[side].params, param.key), first);
        first = false;
    }
    fputs(first ? "" : "}\n", out);
}

static void write_entry(FILE *out, const struct finding *finding, const char *const aliases[SIDES])
{
    const struct event *event = &finding->event;
    double percent = percent_change(finding->mean_ns);
    write_identity(out, event->workload, event->start_event, event->sides[SIDE_A].index);
    fprintf(out, "%s %.1f%% ks: %s pval: %.4f\n", sign_of(percent), percent,
            python_float(finding->ks.statistic).text, finding->ks.pvalue);
    for (int side = 0; side < SIDES; side++) {
        fprintf(out, "\tmeasurements_%s: ", aliases[side]);
        python_write_tuple(out, &event->sides[side].samples);
        fputc('\n', out);
    }
    fputc('\t', out);
    python_write_dict(out, event->sides[SIDE_A].params);
    fputc('\n', out);
    for (enum side side = SIDE_A; side < SIDES; side++)
        write_differences(out, event, side, aliases[side]);
    fputc('\n', out);
}

static int by_percent(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    int order = ORDER(percent_change(a->finding->mean_ns), percent_change(b->finding->mean_ns));
    return order ? order : ORDER(a->place, b->place);
}

/* The events that have one verdict, or any for VERDICTS. */
struct section {
    const char *heading;
    enum verdict verdict;
    size_t count;
    double ns[SIDES];
};

static bool belongs(const struct entry *entry, const struct section *section)
{
    return section->verdict == VERDICTS || section->verdict == entry->finding->verdict;
}

static void write_comparison(FILE *out, const struct result *result,
                             const struct comparison *comparison)
{
    struct section all = {"ALL:\n", .verdict = VERDICTS},
                   helped = {"\nHELPED:\n", .verdict = VERDICT_HELPED},
                   hurt = {"\nHURT:\n", .verdict = VERDICT_HURT},
                   *const sections[] = {&all, &helped, &hurt};
    const char *const aliases[SIDES] = {words_printable(result->alias_a),
                                        words_printable(comparison->alias_b)};
    entry_list entries = list_entries(comparison), sorted = list_entries(comparison);
    array_sort(&sorted, by_percent);
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        fputs(sections[i]->heading, out);
        array_each (entry, &sorted) {
            if (belongs(entry, sections[i]))
                write_entry(out, entry->finding, aliases);
        }
        array_each (entry, &entries) {
            sections[i]->count += belongs(entry, sections[i]);
            for (int side = 0; side < SIDES && belongs(entry, sections[i]); side++)
                sections[i]->ns[side] += entry->finding->mean_ns[side];
        }
    }
    const char *a = aliases[SIDE_A], *b = aliases[SIDE_B];
    fprintf(out, "TOTAL: %zu %s %.5f%%\n", all.count, sign_of(percent_change(all.ns)),
            percent_change(all.ns));
    fprintf(out, "TOTAL HELPED: %zu Δ %.1f%% (where '%s' is faster than '%s')\n", helped.count,
            percent_change(helped.ns), b, a);
    fprintf(out, "TOTAL HURT: %zu ∇ %.1f%% (where '%s' is slower than '%s')\n", hurt.count,
            percent_change(hurt.ns), b, a);
    fprintf(out, "FILTER: %s\n", result->filter ? words_printable(result->filter) : "None");
    array_finish(&entries);
    array_finish(&sorted);
}

void mesa_print(FILE *out, const struct result *result)
{
    array_each (comparison, &result->comparisons)
        write_comparison(out, result, comparison);
}

void mesa_write_span(FILE *out, const char *workload, const char *start_event, uint32_t index,
                     uint64_t duration_ns, const struct params *params)
{
    write_identity(out, workload, start_event, index);
    fprintf(out, "\n\tmeasurement_0: %" PRIu64 "\tdesc: ", duration_ns);
    python_write_dict(out, params);
    fputs("\n\n", out);
}

/* ---- CSV ---- */

struct sheet {
    FILE *out;
    struct key_list all, differing;
    bool in_row;
};

static PRINTF_LIKE(2, 3) void write_field(struct sheet *sheet, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *raw = xvasprintf(format, args), *text = text_for_spreadsheet(words_printable(raw));
    va_end(args);
    fputs(sheet->in_row ? "\t" : "", sheet->out);
    csv_fwrite(sheet->out, text, strlen(text));
    sheet->in_row = true;
    free(text);
    free(raw);
}

static void write_param(struct sheet *sheet, const struct params *params, const char *key)
{
    const char *value = params_get(params, key);
    write_field(sheet, "%s", value ? value : "");
}

static void end_row(struct sheet *sheet)
{
    fputc('\n', sheet->out);
    sheet->in_row = false;
}

static void write_header(struct sheet *sheet, const char *alias_a, const char *alias_b)
{
    write_field(sheet, "workload");
    write_field(sheet, "event_idx");
    write_field(sheet, "event_name");
    write_field(sheet, "mean_%s", alias_a);
    write_field(sheet, "mean_%s", alias_b);
    write_field(sheet, "mean_diff");
    write_field(sheet, "ks_statistic");
    write_field(sheet, "pvalue");
    array_each (key, &sheet->all.keys)
        write_field(sheet, "%s", *key);
    array_each (key, &sheet->differing.keys) {
        write_field(sheet, "%s_%s", *key, alias_a);
        write_field(sheet, "%s_%s", *key, alias_b);
    }
    end_row(sheet);
}

static void write_row(struct sheet *sheet, const struct finding *finding)
{
    const struct event *event = &finding->event;
    const struct params *a = event->sides[SIDE_A].params, *b = event->sides[SIDE_B].params;
    const double *mean = finding->mean_ns;
    char rounded[32];
    snprintf(rounded, sizeof(rounded), "%.4f", finding->ks.pvalue);

    write_field(sheet, "%s", event->workload);
    write_field(sheet, "%" PRIu32, event->sides[SIDE_A].index);
    write_field(sheet, "%s", event->start_event);
    write_field(sheet, "%.0f", trunc(mean[SIDE_A]));
    write_field(sheet, "%.0f", trunc(mean[SIDE_B]));
    write_field(sheet, "%.0f", trunc(mean[SIDE_B] - mean[SIDE_A]) + 0.0); /* never -0 */
    write_field(sheet, "%s", python_float(finding->ks.statistic).text);
    write_field(sheet, "%s", python_float(strtod(rounded, NULL)).text);
    array_each (key, &sheet->all.keys)
        write_param(sheet, a, *key);
    array_each (key, &sheet->differing.keys) {
        struct param param = {*key, params_get(a, *key)};
        bool differs = param.value && differs_in_b(event, param);
        write_param(sheet, differs ? a : NULL, *key);
        write_param(sheet, differs ? b : NULL, *key);
    }
    end_row(sheet);
}

void mesa_save_result(const char *path, const struct result *result)
{
    const struct comparison *first = result->comparisons.items;
    if (result->comparisons.len > 1)
        diag_warn("%s holds %s alone, since Mesa's layout has room for one B; --format csv holds "
                  "them all",
                  path, first->alias_b);
    struct outfile file;
    struct sheet sheet = {.out = outfile_open_or_exit(&file, path)};
    entry_list entries = list_entries(first);
    array_each (entry, &entries) {
        params_each (param, entry->finding->event.sides[SIDE_A].params) {
            key_list_add(&sheet.all, param.key);
            if (differs_in_b(&entry->finding->event, param))
                key_list_add(&sheet.differing, param.key);
        }
    }
    write_header(&sheet, result->alias_a, first->alias_b);
    array_each (entry, &entries)
        write_row(&sheet, entry->finding);
    outfile_publish_or_exit(&file);
    key_list_finish(&sheet.all);
    key_list_finish(&sheet.differing);
    array_finish(&entries);
}
