#include "layer/base/config.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/experiment_vocabulary.h"
#include "layer/base/system.h"
#include "layer/base/vector.h"

struct layer_config layer_config;

static bool copy_whole(char *to, size_t size, const char *from)
{
    size_t length = strlen(from);
    if (length < size)
        memcpy(to, from, length + 1);
    return length < size;
}

static bool is_word(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && !memcmp(text, word, length);
}

static uint32_t kinds_named(const char *text, size_t length)
{
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        if (is_word(text, length, kind_word(kind)))
            return 1u << kind;
    }
    if (is_word(text, length, UTC_EVENTS_CPU))
        return CPU_KINDS;
    return is_word(text, length, "all") ? (1u << KIND_COUNT) - 1 : 0;
}

/* The well-spelt words of a list still count. */
static bool parse_events(struct layer_config *config, const char *text)
{
    uint32_t kinds = 0;
    bool known = true;
    while (*(text += strspn(text, ", "))) {
        size_t length = strcspn(text, ", ");
        uint32_t named = kinds_named(text, length);
        known = known && named;
        kinds |= named;
        text += length;
    }
    /* Batches are always timed, so the word is kept only to say that nothing else is. */
    uint32_t others = kinds & ~(1u << KIND_BATCH);
    if (kinds)
        config->kinds = others ? others : kinds;
    return known && kinds;
}

static bool parse_frame_end(struct layer_config *config, const char *text)
{
    const size_t prefix = strlen(FRAME_LABEL_PREFIX);
    bool is_label = !strncmp(text, FRAME_LABEL_PREFIX, prefix) && text[prefix];
    bool is_submit = !strcmp(text, "submit");
    if (!is_label && !is_submit)
        return !strcmp(text, "present");
    if (!copy_whole(config->frame_end, sizeof config->frame_end, text))
        return false;
    config->frame_rule = is_label ? FRAME_AT_LABEL : FRAME_AT_SUBMIT;
    return true;
}

/* Steps over a number, if there is one and it fits. */
static const char *parse_bound(const char *text, uint64_t *bound)
{
    if (*text < '0' || *text > '9')
        return text;
    char *end;
    errno = 0;
    *bound = strtoull(text, &end, 10);
    return errno ? text : end;
}

static bool parse_frames(struct layer_config *config, const char *text)
{
    uint64_t first = 0, last = UINT64_MAX;
    if (!strcmp(text, "all"))
        return true;
    text = parse_bound(text, &first);
    if (*text != ':' || *parse_bound(text + 1, &last) || first > last)
        return false;
    config->first_frame = first;
    config->last_frame = last;
    return true;
}

static bool parse_switch(bool *on, const char *text)
{
    *on = !strcmp(text, "1");
    return *on || !strcmp(text, "0");
}

static bool parse_serialize(struct layer_config *config, const char *text)
{
    return parse_switch(&config->serialize, text);
}

static bool parse_groups(struct layer_config *config, const char *text)
{
    return parse_switch(&config->groups, text);
}

static bool parse_no_vsync(struct layer_config *config, const char *text)
{
    return parse_switch(&config->no_vsync, text);
}

static bool parse_no_replace(struct layer_config *config, const char *text)
{
    return parse_switch(&config->no_replace, text);
}

static bool parse_path(struct layer_config *config, const char *text)
{
    return copy_whole(config->path, sizeof config->path, text);
}

static bool parse_turns(struct layer_config *config, const char *text)
{
    return copy_whole(config->turns, sizeof config->turns, text);
}

static bool parse_loaded(struct layer_config *config, const char *text)
{
    return copy_whole(config->loaded, sizeof config->loaded, text);
}

static bool parse_inspect(struct layer_config *config, const char *text)
{
    return config->inspect =
               copy_whole(config->inspect_folder, sizeof config->inspect_folder, text);
}

static bool parse_inspect_frames(struct layer_config *config, const char *text)
{
    return frame_list_parse(&config->picture_frames, text);
}

static bool parse_inspect_limit(struct layer_config *config, const char *text)
{
    uint64_t mebibytes = 0;
    if (*parse_bound(text, &mebibytes) || !mebibytes || mebibytes > UTC_INSPECT_HIGHEST_LIMIT)
        return false;
    config->inspect_limit = mebibytes << 20;
    return true;
}

#define X(id, name) name ", "
static const struct variable {
    const char *name;
    bool (*parse)(struct layer_config *config, const char *text);
    const char *expected;
} variables[] = {
    {UTC_ENV_TRACEFILE, parse_path, "a shorter path"},
    {UTC_ENV_EVENTS, parse_events,
     "a comma list of " UTC_KINDS(X) UTC_EVENTS_BATCH ", " UTC_EVENTS_CPU " or all"},
    {UTC_ENV_FRAME_END, parse_frame_end, "present, submit or label:NAME"},
    {UTC_ENV_FRAMES, parse_frames, "FIRST:LAST, such as 10:20"},
    {UTC_ENV_SERIALIZE, parse_serialize, "0 or 1"},
    {UTC_ENV_GROUPS, parse_groups, "0 or 1"},
    {UTC_ENV_NO_VSYNC, parse_no_vsync, "0 or 1"},
    {UTC_ENV_NO_REPLACE, parse_no_replace, "0 or 1"},
    {UTC_ENV_TURNS, parse_turns, "a shorter path"},
    {UTC_ENV_LOADED, parse_loaded, "a shorter path"},
    {UTC_ENV_INSPECT, parse_inspect, "a shorter path"},
    {UTC_ENV_INSPECT_FRAMES, parse_inspect_frames, FRAME_LIST_FORM},
    {UTC_ENV_INSPECT_LIMIT, parse_inspect_limit, "a number of MiB, such as 4096"},
};
#undef X

void config_init(struct layer_config *config)
{
    *config = (struct layer_config){
        /* Newer loaders load a layer that is asked for by name whatever its manifest says. */
        .disabled = secure_getenv(UTC_ENV_DISABLE),
        .kinds = 1u << KIND_RENDER_PASS | 1u << KIND_COMPUTE | 1u << KIND_TRACE_RAYS,
        .experiment = secure_getenv(UTC_ENV_EXPERIMENT),
        .frame_end = "present",
        .last_frame = UINT64_MAX,
        .inspect_limit = (uint64_t)UTC_INSPECT_DEFAULT_LIMIT << 20,
    };
    if (config->disabled)
        return;
    if (!getcwd(config->folder, sizeof config->folder))
        copy_whole(config->folder, sizeof config->folder, ".");

    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *text = secure_getenv(variables[i].name);
        if (text && *text && !variables[i].parse(config, text))
            system_notice("%s=%.200s is not understood: expected %s", variables[i].name, text,
                          variables[i].expected);
    }
    /* The stamps of these kinds would stand within the groups. */
    if (config->groups)
        config->kinds &= ~(1u << KIND_LABEL | 1u << KIND_CMD_BUFFER | 1u << KIND_DRAW);
    if (!config->kinds)
        config->kinds = 1u << KIND_BATCH;
}

static void load_once(void)
{
    config_init(&layer_config);
}

void config_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_once);
}
