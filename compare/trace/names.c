#include "compare/trace/names.h"

#include <fnmatch.h>
#include <string.h>

#include "common/text.h"
#include "common/vocabulary.h"
#include "compare/words.h"

enum { MOST_PATTERNS = 16 };

/* What the layer and Mesa's drivers call their spans, from the *_tracepoints.py of each. RADV names
 * most of its own after Vulkan commands. A kind belongs to the first group that it matches, and the
 * groups of passes stand in order of preference as the default event. */
static const struct group {
    const char *family; /* the name that --event knows them all by */
    enum kind_role role;
    const char *patterns[MOST_PATTERNS];
} groups[] = {
    /* Panfrost's passes have two halves. */
    {"render_pass", ROLE_PASS, {"render_pass", "vertex_tiler", "fragment"}},
    {"compute",
     ROLE_PASS,
     {"compute", "compute_indirect", "dispatch*", "job_csd", "job_cpu_csd_indirect"}},
    {"trace_rays", ROLE_PASS, {"trace_rays", "rays", "tracerays*"}},
    {"job_cl", ROLE_PASS, {"job_cl"}},

    {NULL, ROLE_CPU, {UTC_CPU_KIND_PREFIX "*"}},
    /* The steps of a render pass on Turnip and Freedreno. */
    {NULL,
     ROLE_PART,
     {"draw_ib*", "*binning_ib", "gmem_*", "sysmem_*", "generic_clear", "custom_resolve", "tile*",
      "*_tile", "clears", "prologue", "state_restore", "vsc_overflow_test"}},
    /* State and bookkeeping on ANV, PanVK and V3DV. */
    {NULL, ROLE_PART, {"xfb", "sba", "btp", "write_buffer_marker", "sync??_add", "job_cpu_*"}},
    /* ANV's trace_copy saves u_trace's own timestamps, in a later submit. */
    {NULL,
     ROLE_WAIT,
     {"*barrier*", "stall", "*_wait", "flush_cache", "*event2", "waitevents2", "trace_copy*"}},
    {"label", ROLE_LABEL, {"*label*", "*annotation*", "*marker*"}},
    {NULL, ROLE_LABEL, {"frame"}},
    {"cmd_buffer", ROLE_CONTAINER, {"cmd_buffer", "cmdbuf", "batch"}},
    {NULL, ROLE_CONTAINER, {"*cmd_buffer*", "secondary", "meta"}},

    {"draw", ROLE_WORK, {"draw*", "*_draw"}},
    {"accel_build", ROLE_WORK, {"accel_build", "as_build", "as_copy", "*accelerationstructure*"}},
    {"transfer",
     ROLE_WORK,
     {"transfer", "blorp", "job_tfu", "blit*", "clear*", "copy*", "fill*", "resolve*",
      "update*buffer", "updatememory*"}},
};

static const struct group *group_of(const char *kind)
{
    for (const struct group *group = groups; group < groups + COUNT_OF(groups); group++) {
        for (const char *const *pattern = group->patterns; *pattern; pattern++) {
            bool may_match = **pattern == '*' || **pattern == *kind;
            if (may_match && (strcmp(*pattern, kind) == 0 || fnmatch(*pattern, kind, 0) == 0))
                return group;
        }
    }
    return NULL;
}

/* RADV's and PanVK's render passes are reported under the name that the other drivers use. */
static const char *shared_name(const char *kind)
{
    return strcasecmp(kind, "rendering") == 0 || strcasecmp(kind, "render") == 0 ? "render_pass"
                                                                                 : kind;
}

static enum edge split_verb(const char *name, const char **kind)
{
    static const struct {
        const char *verb;
        enum edge edge;
    } verbs[] = {{"start_", EDGE_START}, {"begin_", EDGE_START}, {"end_", EDGE_END}};

    for (size_t i = 0; i < COUNT_OF(verbs); i++) {
        if (text_starts_with(name, verbs[i].verb) && name[strlen(verbs[i].verb)]) {
            *kind = shared_name(name + strlen(verbs[i].verb));
            return verbs[i].edge;
        }
    }
    return EDGE_NONE;
}

enum edge name_split(const char *name, const char **kind)
{
    *kind = name;
    /* Freedreno marks where each tile starts, and never where it ends. */
    if (strcmp(name, "start_tile") == 0)
        return EDGE_NONE;
    enum edge edge = split_verb(name, kind);
    const char *after_driver = strchr(name, '_');
    return edge == EDGE_NONE && after_driver ? split_verb(after_driver + 1, kind) : edge;
}

const char *name_end_of(const char *start)
{
    const char *kind;
    if (name_split(start, &kind) != EDGE_START)
        return NULL;
    const char *verb = split_verb(start, &kind) == EDGE_START ? start : strchr(start, '_') + 1;
    return words("%.*send%s", (int)(verb - start), start, strchr(verb, '_'));
}

const char *kind_family(const char *kind)
{
    const struct group *group = group_of(kind);
    return group ? group->family : NULL;
}

bool kind_answers_to(const char *kind, const char *wanted)
{
    const char *family = kind_family(kind);
    return strcasecmp(wanted, "all") == 0 || strcasecmp(shared_name(wanted), kind) == 0 ||
           (family && strcasecmp(wanted, family) == 0);
}

enum kind_role kind_role_of(const char *kind)
{
    const struct group *group = group_of(kind);
    return group ? group->role : ROLE_WORK;
}

int kind_default_rank(const char *kind)
{
    const struct group *group = group_of(kind);
    if (group && group->role > ROLE_WORK)
        return KIND_NEVER_DEFAULT;
    return group && group->role == ROLE_PASS ? (int)(group - groups) : (int)COUNT_OF(groups);
}
