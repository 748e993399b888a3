#include "compare/mesa/rules.h"

void mesa_rules_apply(struct analysis_options *options)
{
    options->selection.exact_params = true;
}
