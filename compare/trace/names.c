#include "compare/trace/names.h"

#include <fnmatch.h>
#include <string.h>

#include "common/text.h"

/* In order of preference as the default event. */
static const struct known_kind {
    const char *name;
    const char *family;
    bool renamed; /* reported under the family's name */
} known_kinds[] = {
    {"render_pass", "render_pass", true},
    {"rendering", "render_pass", true}, /* RADV */
    {"render", "render_pass", true},    /* PanVK */
    {"compute", "compute", false},
    {"dispatch", "compute", false},
    {"job_csd", "compute", false}, /* V3DV */
    {"compute_indirect", "compute", false},
    {"dispatch_indirect", "compute", false}, /* PanVK */
    {"trace_rays", "trace_rays", false},
    {"rays", "trace_rays", false}, /* ANV */
    {"job_cl", "job_cl", false},
};

/* A kind has the role of the first of these that its name matches. */
static const struct {
    const char *pattern;
    enum kind_role role;
} roles[] = {
    {"cpu_*", ROLE_CPU},        {"*label*", ROLE_LABEL},   {"*annotation*", ROLE_LABEL},
    {"*marker*", ROLE_LABEL},   {"frame", ROLE_LABEL},     {"*cmd_buffer*", ROLE_CONTAINER},
    {"cmdbuf", ROLE_CONTAINER}, {"batch", ROLE_CONTAINER}, {"draw*", ROLE_PART},
    {"*_draw", ROLE_PART},      {"*tile*", ROLE_PART},     {"*_wait", ROLE_PART},
};

static const struct known_kind *find_known(const char *kind)
{
    for (size_t i = 0; i < COUNT_OF(known_kinds); i++) {
        if (strcasecmp(known_kinds[i].name, kind) == 0)
            return &known_kinds[i];
    }
    return NULL;
}

static const char *shared_name(const char *kind)
{
    const struct known_kind *known = find_known(kind);
    return known && known->renamed ? known->family : kind;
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
    enum edge edge = split_verb(name, kind);
    const char *after_driver = strchr(name, '_');
    return edge == EDGE_NONE && after_driver ? split_verb(after_driver + 1, kind) : edge;
}

char *name_end_of(const char *start)
{
    const char *kind;
    if (name_split(start, &kind) != EDGE_START)
        return NULL;
    const char *verb = split_verb(start, &kind) == EDGE_START ? start : strchr(start, '_') + 1;
    return xasprintf("%.*send%s", (int)(verb - start), start, strchr(verb, '_'));
}

bool kind_answers_to(const char *kind, const char *wanted)
{
    const struct known_kind *known = find_known(kind);
    return strcasecmp(wanted, "all") == 0 || strcasecmp(shared_name(wanted), kind) == 0 ||
           (known && strcasecmp(wanted, known->family) == 0);
}

enum kind_role kind_role_of(const char *kind)
{
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        if (fnmatch(roles[i].pattern, kind, 0) == 0)
            return roles[i].role;
    }
    return find_known(kind) ? ROLE_PASS : ROLE_WORK;
}

int kind_default_rank(const char *kind)
{
    const struct known_kind *known = find_known(kind);
    if (!known)
        return kind_role_of(kind) == ROLE_WORK ? (int)COUNT_OF(known_kinds) : KIND_NEVER_DEFAULT;
    return (int)(find_known(known->family) - known_kinds);
}
