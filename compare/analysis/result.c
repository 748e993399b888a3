#include "compare/analysis/result.h"

static void workload_finish(struct workload *workload)
{
    free(workload->name);
    free(workload->error);
    for (int side = 0; side < SIDES; side++) {
        struct provenance *provenance = &workload->sides[side].provenance;
        free(provenance->device);
        free(provenance->driver);
        free(provenance->driver_path);
        free(provenance->driver_build_id);
        free(provenance->host);
    }
    array_each (finding, &workload->findings)
        finding_finish(finding);
    array_finish(&workload->findings);
    array_each (event, &workload->unmatched)
        event_finish(event);
    array_finish(&workload->unmatched);
    strings_finish(&workload->names);
}

void result_finish(struct result *result)
{
    array_each (comparison, &result->comparisons) {
        array_each (workload, &comparison->workloads)
            workload_finish(workload);
        array_finish(&comparison->workloads);
        free(comparison->alias_b);
    }
    array_finish(&result->comparisons);
    free(result->alias_a);
    strings_finish(&result->notes);
    strings_finish(&result->warnings);
}
