#include "compare/inspect/reasons.h"

#include <string.h>

#include "common/alloc.h"
#include "common/inspection.h"

const char *reason_in_words(const char *reason)
{
    static const struct {
        const char *reason, *words;
    } clauses[] = {
        {REASON_NOT_INSPECTED, "not inspected"},
        {REASON_NOT_JOINED, "no work of the inspecting run is surely this pass"},
        {REASON_NO_OUTPUTS, "it has no output that was read back"},
        {REASON_NOT_REACHED,
         "one side wrote nothing in that frame; choose others with --inspect-frames"},
        {REASON_ON_THE_WAY,
         "it is only a step on the way, and what the frame leaves behind agrees"},
        {REASON_ELSEWHERE,
         "the candidate leaves it in another resource; debug names would tell if that is meant"},
        {REASON_NO_CONTENTS,
         "the checksums differ, but the contents were not kept; raise --inspect-limit"},
        {INSPECTION_ATTACHMENTS_ONLY,
         "this inspection saw only attachments; run utc-gather --again"},
        {REASON_EACH_TILE, "this driver counts geometry again for each tile"},
        {REASON_OTHER_SHAPE, "another size or kind of format"},
        {REASON_LOST, "the candidate no longer leaves it behind"},
        {REASON_NOT_IN_FRAMES, "nothing was read back in the chosen frames"},
        {REASON_NO_PARTNER, "only one side has it in that frame"},
        {REASON_SEEN_ONCE, "the sides differ, but no second run shows that each is stable"},
        {REASON_GUESS, "the pairing is a guess"},
        {REASON_UNDEFINED, "nothing was loaded or drawn, so its contents are undefined"},
        {REASON_UNREADABLE, "its file is missing or damaged; run utc-gather --inspect"},
        {"no_statistics_query", "the driver has no pipeline statistics"},
        {"application_query", "the program's own query was active"},
        {"mesh_shading", "mesh shaders have other counters"},
        {"kind_of_work", "Vulkan counts no work of this kind"},
        {"no_result", "the driver gave no result"},
        {"no_executable_properties", "the driver lacks VK_KHR_pipeline_executable_properties"},
        {"pipeline_binary", "the program uses pipeline binaries"},
        {"shader_object", "Vulkan gives none for shader objects"},
        {"deferred", "its creation was deferred"},
        {"no_spirv", "it was not given as SPIR-V"},
        {"not_text", "the driver gives it as binary data"},
        {"read_only", "the pass only reads it"},
        {"transient", "it is transient"},
        {"stencil_only", "this inspection did not read stencil back"},
        {"upload", "it holds what the program uploaded"},
        {"at_frame_end", "it was read back at the end of the frame"},
        {"unfinished", "the work did not finish"},
        {"out_of_memory", "the layer ran out of memory"},
        {"aliased", "another resource has taken its memory"},
        {"driver_data", "its buffer may also hold acceleration structures or descriptors"},
        {"other_queue", "another queue family owns it"},
        {"work_limit", "the frame has more outputs than the layer reads back"},
        {"format", "its format is not supported"},
        {"image_usage", "the image cannot be made a source of copies"},
        {"image_kind", "a copy would disturb the image"},
        {"too_large", "it has too many pixels"},
        {"recorded_early", "it was recorded long before its frame"},
        {"cannot_write", "its file could not be written"},
        {"not_stored", "the pass does not store it"},
        {"multisampled", "it is multisampled"},
        {"memory_limit", "it did not fit in the layer's memory"},
        {"disk_limit", "it did not fit in --inspect-limit"},
    };
    for (size_t i = 0; i < COUNT_OF(clauses); i++) {
        if (strcmp(reason, clauses[i].reason) == 0)
            return clauses[i].words;
    }
    return reason;
}

bool reason_is_harmless(const char *reason)
{
    return !strcmp(reason, REASON_NOT_STORED) || !strcmp(reason, REASON_READ_ONLY) ||
           !strcmp(reason, REASON_MULTISAMPLED) || !strcmp(reason, "transient") ||
           !strcmp(reason, "upload") || !strcmp(reason, UTC_REASON_AT_FRAME_END);
}
