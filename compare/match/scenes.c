/* Matching by label and shape. Patterns that show the same scene share tracks. Each side's
 * commonest pattern of a scene is its guide: the two guides are aligned with each other, loosely,
 * and every other pattern with its own side's guide. In a replay, each frame is a scene. */
#include <assert.h>
#include <math.h>

#include "compare/match/pattern.h"
#include "compare/match/tracks.h"

enum { MOST_CANDIDATES = 64 };
#define OTHER_SCENE_COST 1.15

struct scene {
    struct pattern *guides[SIDES];
    uint64_t group;
};

/* Lists of parts for alignment_init. */
struct rules {
    unsigned across[7];    /* A against B, where the change under test may alter anything */
    unsigned recurring[3]; /* within a side: a pattern that keeps coming is what it looks like */
    unsigned passing[4];   /* within a side: a one-off is a variation on its guide */
    unsigned role, outline;
};

static const struct rules rules_of[] = {
    [MATCH_AUTO] = {{BY_EVERYTHING, BY_EVERYTHING & ~BY_WORK, BY_EVERYTHING & ~BY_SHADERS,
                     BY_LABEL | BY_FORM, BY_LABEL, BY_RENAMING},
                    {BY_EVERYTHING, BY_ROLE},
                    {BY_EVERYTHING, BY_ROLE, BY_LABEL | BY_FORM},
                    BY_ROLE,
                    BY_LABEL | BY_FORM},
    [MATCH_SHAPE] = {{BY_EVERYTHING & ~BY_LABEL, BY_FORM | BY_SHADERS, BY_FORM | BY_WORK, BY_FORM},
                     {BY_EVERYTHING & ~BY_LABEL, BY_FORM | BY_SHADERS},
                     {BY_EVERYTHING & ~BY_LABEL, BY_FORM | BY_SHADERS, BY_FORM},
                     BY_FORM | BY_SHADERS,
                     BY_FORM},
    [MATCH_LABEL] = {{BY_LABEL}, {BY_LABEL}, {BY_LABEL}, BY_LABEL, BY_LABEL},
};

struct scenes {
    struct tracks *tracks;
    const struct rules *rules;
    enum frame_model model;
    ARRAY(struct scene) list;
    ARRAY(uint32_t) waiting[SIDES]; /* scenes that had no guide on that side when they were made */
    struct map by_key; /* the latest scene with an event of this key, or frame number */
    struct map extras; /* scene, key and occurrence to a track */
    ARRAY(const struct pattern *) users; /* beside tracks: the last pattern to take each */
};

static bool is_sound(const struct pattern *pattern)
{
    return !pattern->any->holed;
}

/* NULL when the scene has only the other side's frames so far. */
static struct pattern *own_guide(const struct scene *scene, const struct pattern *pattern)
{
    for (int side = 0; side < SIDES; side++) {
        if (pattern->first[side] && scene->guides[side])
            return scene->guides[side];
    }
    return NULL;
}

static struct pattern *any_guide(const struct scene *scene, const struct pattern *pattern)
{
    assert(scene);
    struct pattern *own = own_guide(scene, pattern);
    return own ? own : scene->guides[scene->guides[SIDE_A] ? SIDE_A : SIDE_B];
}

static bool has_labels(const struct sequence *events)
{
    for (uint32_t i = 0; i < events->len; i++) {
        if (events->shapes[i].parts[PART_LABEL])
            return true;
    }
    return false;
}

static void align_with(struct alignment *alignment, const struct scenes *scenes,
                       const struct scene *scene, struct pattern *pattern)
{
    const struct rules *rules = scenes->rules;
    struct pattern *guide = any_guide(scene, pattern);
    const struct sequence *a = pattern_events(guide), *b = pattern_events(pattern);
    bool across = !own_guide(scene, pattern);
    const unsigned *levels = across            ? rules->across
                             : pattern->recurs ? rules->recurring
                                               : rules->passing;
    if (across && rules == &rules_of[MATCH_AUTO] && has_labels(a) != has_labels(b))
        levels = rules_of[MATCH_SHAPE].across;

    /* Where draw counts drift, two that happen to be equal say nothing. */
    if ((!across || scenes->model == FRAMES_LIVE) && sequences_agree(a, b, rules->role)) {
        alignment_init_by_index(alignment, a->len, b->len);
        return;
    }
    if (across) {
        pattern_measure(guide);
        pattern_measure(pattern);
    }
    alignment_init(alignment, a, b, levels, across ? TIES_BY_TIME : TIES_BY_ORDER);
}

/* Pooling two such scenes would make an event's time depend on how long a run dwelt on each. */
static bool costs_apart(const struct scenes *scenes, struct pattern *guide, struct pattern *pattern,
                        const struct alignment *alignment)
{
    if (!pattern->steady || scenes->rules == &rules_of[MATCH_LABEL])
        return false;
    pattern_measure(guide);
    pattern_measure(pattern);
    const struct sequence *a = &guide->events, *b = &pattern->events;
    for (uint32_t j = 0; j < b->len; j++) {
        uint32_t i = alignment->partner[j];
        if (i != MAP_NONE && a->shapes[i].parts[PART_WORK] != b->shapes[j].parts[PART_WORK] &&
            fabs(a->log_time[i] - b->log_time[j]) > log(OTHER_SCENE_COST))
            return true;
    }
    return false;
}

/* How well a pattern fits a scene; 0 or less if it does not belong there. */
static double fit(const struct scenes *scenes, const struct scene *scene, struct pattern *pattern)
{
    struct pattern *guide = any_guide(scene, pattern);
    if (guide->any->lane != pattern->any->lane)
        return 0;
    struct alignment alignment;
    align_with(&alignment, scenes, scene, pattern);
    double longer = guide->any->len > pattern->any->len ? guide->any->len : pattern->any->len;
    double share = alignment.matched / longer, alike = 0;
    for (uint32_t j = 0; j < pattern->any->len; j++) {
        uint32_t i = alignment.partner[j];
        alike += i != MAP_NONE && shape_key(&guide->events.shapes[i], scenes->rules->role) ==
                                      shape_key(&pattern->events.shapes[j], scenes->rules->role);
    }
    bool mostly_tied = 2 * alignment.ties > pattern->any->len;
    bool apart_in_cost =
        own_guide(scene, pattern) && costs_apart(scenes, guide, pattern, &alignment);
    alignment_finish(&alignment);

    if (apart_in_cost)
        return 0;
    if (own_guide(scene, pattern)) {
        bool belongs =
            pattern->recurs ? share >= 0.5 && !mostly_tied : share >= 0.5 || !is_sound(pattern);
        return belongs ? share + alike / longer : 0;
    }
    /* Among scenes that fit equally, take the one that comes at the same point of the run. */
    double apart = abs((int)guide->any->position - (int)pattern->any->position);
    bool belongs = share >= 0.5 || scenes->model == FRAMES_REPEATED;
    return belongs ? share + alike / longer + 0.01 / (1 + apart) : 0;
}

struct candidates {
    uint32_t scenes[2 * MOST_CANDIDATES];
    size_t len;
};

static void consider(struct candidates *candidates, uint32_t scene, size_t limit)
{
    for (size_t i = 0; i < candidates->len; i++) {
        if (candidates->scenes[i] == scene)
            return;
    }
    if (scene != MAP_NONE && candidates->len < limit)
        candidates->scenes[candidates->len++] = scene;
}

/* A bounded number of scenes worth aligning with, which keeps the whole near-linear. */
static void find_candidates(struct candidates *candidates, const struct scenes *scenes,
                            struct pattern *pattern)
{
    enum { COMMONEST = 2, SHARING_A_KEY = 8 };
    const struct sequence *events = pattern_events(pattern);
    for (uint32_t i = 0; i < scenes->list.len && i < COMMONEST; i++)
        consider(candidates, i, SHARING_A_KEY);
    const unsigned levels[] = {scenes->rules->role, scenes->rules->outline};
    for (size_t level = 0; level < COUNT_OF(levels); level++) {
        for (uint32_t i = 0; i < events->len; i++) {
            uint64_t key = shape_key(&events->shapes[i], levels[level]) + pattern->any->lane;
            consider(candidates, map_get(&scenes->by_key, key), SHARING_A_KEY);
        }
    }
    for (int side = 0; side < SIDES; side++) {
        array_each (scene, &scenes->waiting[side]) {
            if (!pattern->first[side] || candidates->len >= MOST_CANDIDATES)
                break;
            if (!scenes->list.items[*scene].guides[side])
                consider(candidates, *scene, MOST_CANDIDATES);
        }
    }
}

static uint32_t choose_scene(const struct scenes *scenes, struct pattern *pattern)
{
    if (scenes->model == FRAMES_REPLAY)
        return map_get(&scenes->by_key, pattern->any->identity);

    struct candidates candidates = {0};
    find_candidates(&candidates, scenes, pattern);
    uint32_t best = MAP_NONE;
    double best_fit = 0;
    for (size_t i = 0; i < candidates.len; i++) {
        double this_fit = fit(scenes, &scenes->list.items[candidates.scenes[i]], pattern);
        if (this_fit > best_fit) {
            best_fit = this_fit;
            best = candidates.scenes[i];
        }
    }
    return best;
}

static uint32_t open_scene(struct scenes *scenes, struct pattern *pattern)
{
    uint32_t number = (uint32_t)scenes->list.len;
    array_add(&scenes->list, (struct scene){.group = tracks_group_of(pattern->any)});
    if (scenes->model == FRAMES_REPLAY) {
        *map_slot(&scenes->by_key, pattern->any->identity) = number;
        return number;
    }
    for (int side = 0; side < SIDES; side++) {
        if (!pattern->first[side])
            array_add(&scenes->waiting[side], number);
    }
    const struct sequence *events = pattern_events(pattern);
    for (uint32_t i = 0; i < events->len; i++) {
        uint32_t lane = pattern->any->lane;
        *map_slot(&scenes->by_key, shape_key(&events->shapes[i], scenes->rules->role) + lane) =
            number;
        *map_slot(&scenes->by_key, shape_key(&events->shapes[i], scenes->rules->outline) + lane) =
            number;
    }
    return number;
}

/* An event that the guide lacks shares a track with those like it in the scene's other patterns. */
static void place_extras(struct scenes *scenes, uint32_t scene, const struct pattern *pattern,
                         uint32_t *assignment, const bool *unplaceable)
{
    struct map occurrences = {0};
    for (uint32_t j = 0; j < pattern->any->len; j++) {
        if (assignment[j] != MAP_NONE || (unplaceable && unplaceable[j]))
            continue;
        uint64_t key = shape_key(&pattern->events.shapes[j], scenes->rules->role) + scene;
        uint32_t *track;
        do {
            track = map_slot(&scenes->extras, hash_number(key, ++*map_slot(&occurrences, key)));
        } while (*track != MAP_NONE && scenes->users.items[*track] == pattern);
        if (*track == MAP_NONE) {
            *track = tracks_add(scenes->tracks, scenes->list.items[scene].group);
            array_add(&scenes->users, pattern);
        }
        assignment[j] = *track;
    }
    map_finish(&occurrences);
}

static void follow_guide(struct scenes *scenes, uint32_t number, struct pattern *pattern,
                         uint32_t *assignment)
{
    const struct scene *scene = &scenes->list.items[number];
    const struct frame *guide = any_guide(scene, pattern)->any;
    bool across = !own_guide(scene, pattern);
    struct alignment alignment;
    align_with(&alignment, scenes, scene, pattern);
    /* With nothing in common but their number, as at another resolution, the index is the best
     * guess. */
    if (across && !alignment.matched && guide->len == pattern->any->len &&
        scenes->rules == &rules_of[MATCH_AUTO]) {
        alignment_finish(&alignment);
        alignment_init_by_index(&alignment, guide->len, guide->len);
    }
    scenes->tracks->aligned |= across && !alignment.by_index;
    scenes->tracks->placed_by_time += across ? alignment.ties : 0;

    /* A look-alike may be any of its kin when rows are lost, or when nothing else marks the frame.
     */
    bool guessing = !is_sound(pattern) || (!across && 2 * alignment.ties > pattern->any->len);
    for (uint32_t j = 0; j < pattern->any->len; j++) {
        uint32_t i = alignment.partner[j];
        alignment.tied[j] =
            (alignment.tied[j] && guessing) || (i == MAP_NONE && !is_sound(pattern));
        if (i != MAP_NONE && !alignment.tied[j])
            assignment[j] = guide->tracks[i];
    }
    /* The alignment has already refused the guide's other events. */
    for (uint32_t i = 0; i < guide->len; i++) {
        if (guide->tracks[i] != MAP_NONE)
            scenes->users.items[guide->tracks[i]] = pattern;
    }
    place_extras(scenes, number, pattern, assignment, alignment.tied);
    alignment_finish(&alignment);
}

static void place_pattern(struct scenes *scenes, struct pattern *pattern)
{
    uint32_t len = pattern_events(pattern)->len, number = choose_scene(scenes, pattern);
    uint32_t *assignment = tracks_new_assignment(scenes->tracks, len);
    if (number == MAP_NONE) {
        number = open_scene(scenes, pattern);
        place_extras(scenes, number, pattern, assignment, NULL);
    } else {
        follow_guide(scenes, number, pattern, assignment);
    }
    array_each (member, &pattern->members)
        (*member)->tracks = assignment;

    bool guides = false;
    for (int side = 0; side < SIDES; side++) {
        const struct frame *frame = pattern->first[side];
        for (uint32_t j = 0; frame && j < len; j++) {
            if (assignment[j] != MAP_NONE)
                tracks_offer(scenes->tracks, assignment[j], frame, j, frame_span(frame, j)->index);
        }
        if (frame && !scenes->list.items[number].guides[side]) {
            scenes->list.items[number].guides[side] = pattern;
            guides = true;
        }
    }
    if (!guides || scenes->model == FRAMES_REPLAY)
        pattern_release_events(pattern);
}

void tracks_assign_by_shape(struct tracks *tracks, struct frames *frames, enum frame_model model,
                            enum match_method method)
{
    struct scenes scenes = {.tracks = tracks, .rules = &rules_of[method], .model = model};
    struct patterns patterns;
    patterns_init(&patterns, frames, model);
    array_each (pattern, &patterns.list)
        place_pattern(&scenes, pattern);

    patterns_finish(&patterns);
    array_finish(&scenes.list);
    array_finish(&scenes.waiting[SIDE_A]);
    array_finish(&scenes.waiting[SIDE_B]);
    array_finish(&scenes.users);
    map_finish(&scenes.by_key);
    map_finish(&scenes.extras);
}
