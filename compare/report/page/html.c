#include "compare/report/page/html.h"

#include "common/diag.h"
#include "compare/report/page/html_data.h"
#include "compare/report/page/page.h"
#include "compare/report/views/digest.h"
#include "compare/report/views/sentences.h"

static const unsigned char body[] = {
#include "compare/report/page/comparison.html.inc"
    0};

/* One script, in which a file may use those before it. */
/* clang-format off */
static const unsigned char script[] = {
#include "compare/report/page/summary.js.inc"
#include "compare/report/page/scatter.js.inc"
#include "compare/report/page/names.js.inc"
#include "compare/report/page/pictures.js.inc"
#include "compare/report/page/table.js.inc"
#include "compare/report/page/distribution.js.inc"
#include "compare/report/page/detail.js.inc"
#include "compare/report/page/address.js.inc"
#include "compare/report/page/main.js.inc"
    0};
/* clang-format on */

static void list_sentences(struct strings *sentences, const struct result *result)
{
    array_each (comparison, &result->comparisons) {
        struct digest digest;
        digest_init(&digest, result, comparison);
        strings_add(sentences, digest.answer);
        array_each (fact, &digest.facts)
            strings_add(sentences, *fact);
        if (comparison->passes)
            array_add(sentences, describe_pass_counts(comparison, result->criteria.margin));
        digest_finish(&digest);
    }
    array_each (sentence, &result->missing)
        strings_add(sentences, *sentence);
}

void html_write_result(struct output *output, const struct result *result,
                       const struct table *table)
{
    (void)table;
    if (table_flags_given(output->options))
        diag_warn("the table flags do not change an HTML report; sort and search in the page");
    struct strings sentences = {0};
    list_sentences(&sentences, result);
    page_write(output->stream, &(struct page){body, script, &sentences, html_data_write, result});
    strings_finish(&sentences);
}
