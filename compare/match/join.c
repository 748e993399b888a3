#include "compare/match/join.h"

/* The parts that can differ between a pass's executions, and each choice of them. */
enum { MAY_VARY = BY_WORK | BY_TARGET, LOOK = BY_EVERYTHING & ~MAY_VARY };
static const unsigned variations[] = {0, BY_WORK, BY_TARGET, MAY_VARY};

/* What a span is recognised by in a frame that no timed run has, the most telling first. */
enum clue {
    CLUE_NEIGHBOURS, /* its look, its rank among how many look-alikes, and the look before them */
    CLUE_LOOK,
    CLUES
};

static uint64_t number_key(const struct frame *frame)
{
    return hash_number((uint64_t)frame->lane * SIDES + frame->side, frame_source(frame)->number);
}

/* From the shapes as matching sees them, so without the parts that one side lacks. */
static uint64_t contents_key(const struct frame *frame, unsigned parts)
{
    uint64_t key = hash_number(0, frame->lane);
    for (uint32_t i = 0; i < frame->len; i++) {
        struct shape shape = frame_shape(frame, i);
        key = hash_number(key, shape_key(&shape, parts));
    }
    return key;
}

static struct joined_run *run_of(const struct join *join, const struct frame *frame)
{
    return &join->runs[frame->side][frame->run];
}

/* ---- Frames ---- */

/* The shift that lines up a side's frames with the other's, if all its runs agree on one. */
static int32_t usual_offset(const struct frames *timed, enum side side)
{
    const struct frame *first = NULL;
    array_each (frame, &timed->list) {
        if (frame->side != side || frame->lane != timed->main_lane)
            continue;
        first = first ? first : frame;
        if (frame->offset != first->offset)
            return 0;
    }
    return first ? first->offset : 0;
}

static void describe_frames(const struct join *join, const struct frames *timed)
{
    struct map sampled = {0};
    array_each (frame, &timed->list) {
        if (!frame->omitted)
            *map_slot(&sampled, number_key(frame)) = 0;
    }
    const int32_t offsets[SIDES] = {usual_offset(timed, SIDE_A), usual_offset(timed, SIDE_B)};
    array_each (frame, &join->frames.list) {
        struct joined_run *run = run_of(join, frame);
        run->frames[frame->source] = (struct joined_frame){
            true, map_get(&sampled, number_key(frame)) != MAP_NONE, frame->lane,
            frame->lane == timed->main_lane ? offsets[frame->side] : 0};
        uint64_t contents = contents_key(frame, LOOK);
        for (uint32_t i = 0; i < frame->len; i++)
            run->spans[frame->spans[i]].spot = hash_number(contents, i);
    }
    map_finish(&sampled);
}

static struct joined_run unjoined_run(const struct trace *trace)
{
    struct joined_run run = {xcalloc(trace->spans.len, sizeof(*run.spans)),
                             xcalloc(trace->frames.len, sizeof(*run.frames))};
    for (size_t span = 0; span < trace->spans.len; span++)
        run.spans[span].pass = run.spans[span].event = MAP_NONE;
    return run;
}

void join_init(struct join *join, struct matching *matching, const struct match_input *input,
               const struct frames *timed)
{
    *join = (struct join){.runs = matching->joined};
    for (enum side side = SIDE_A; side < SIDES; side++) {
        matching->joined_count[side] = input->untimed_count[side];
        matching->joined[side] = xcalloc(input->untimed_count[side], sizeof(struct joined_run));
        for (uint32_t i = 0; i < input->untimed_count[side]; i++)
            matching->joined[side][i] = unjoined_run(input->untimed[side][i]);
    }
    frames_init_untimed(&join->frames, input, timed);
    if (join->frames.list.len)
        describe_frames(join, timed);
}

void join_finish(struct join *join)
{
    frames_finish(&join->frames);
}

/* ---- What the timed spans became ---- */

struct precedents {
    const struct join_target *target;
    struct map frames; /* to a timed frame with those contents */
    struct map spans;  /* from a clue and the steady parts to a place in the list, or MAP_SEVERAL */
};

static uint64_t frame_key(const struct precedents *precedents, const struct frame *frame)
{
    return hash_number(contents_key(frame, BY_EVERYTHING),
                       precedents->target->of_events ? number_key(frame) : frame->side);
}

static uint32_t place_of(const struct join_target *target, const struct frame *frame, uint32_t i)
{
    return frame->tracks[i] == MAP_NONE ? MAP_NONE : target->places[frame->tracks[i]];
}

void join_place_timed(struct matching *matching, const struct join_target *target)
{
    const struct indexed_trace *run_trace = target->timed->traces;
    for (enum side side = SIDE_A; side < SIDES; side++) {
        matching->timed_count[side] = target->timed->runs[side];
        matching->timed[side] = xcalloc(matching->timed_count[side], sizeof(struct joined_run));
        for (uint32_t run = 0; run < matching->timed_count[side]; run++)
            matching->timed[side][run] = unjoined_run(run_trace++->trace);
    }
    array_each (frame, &target->timed->list) {
        struct joined_run *run = &matching->timed[frame->side][frame->run];
        run->frames[frame->source] = (struct joined_frame){true, true, frame->lane, frame->offset};
        for (uint32_t i = 0; i < frame->len; i++)
            run->spans[frame->spans[i]] =
                (struct joined_span){place_of(target, frame, i), MAP_NONE, frame->signature + i};
    }
}

struct clues {
    uint64_t of[CLUES];
};

/* A new array, with an item for each span. */
static struct clues *find_clues(const struct join_target *target, const struct frame *frame)
{
    struct clues *clues = xcalloc(frame->len, sizeof(*clues));
    struct map counts = {0};
    uint64_t before = 0;
    for (uint32_t i = 0; i < frame->len; i++) {
        struct shape shape = frame_shape(frame, i);
        uint64_t look = hash_number(shape_key(&shape, LOOK), frame->lane * SIDES + frame->side);
        look = target->by_index ? hash_number(look, frame_span(frame, i)->index) : look;
        if (i && clues[i - 1].of[CLUE_LOOK] != look)
            before = clues[i - 1].of[CLUE_LOOK];
        clues[i].of[CLUE_LOOK] = look;
        clues[i].of[CLUE_NEIGHBOURS] =
            hash_number(hash_number(look, before), ++*map_slot(&counts, look));
    }
    for (struct clues *own = clues; own < clues + frame->len; own++)
        own->of[CLUE_NEIGHBOURS] =
            hash_number(own->of[CLUE_NEIGHBOURS], map_get(&counts, own->of[CLUE_LOOK]));
    map_finish(&counts);
    return clues;
}

static uint64_t span_key(uint64_t clue, const struct shape *shape, unsigned varying)
{
    return hash_number(clue, shape_key(shape, MAY_VARY & ~varying) + varying);
}

/* A span that got no pass itself casts doubt on all that are like it. */
static void learn_spans(struct precedents *precedents, const struct frame *frame)
{
    const struct join_target *target = precedents->target;
    struct clues *clues = find_clues(target, frame);
    for (uint32_t i = 0; i < frame->len; i++) {
        uint32_t place = place_of(target, frame, i);
        unsigned varying = place == MAP_NONE || target->by_index
                               ? MAY_VARY
                               : target->list->items[place].varying_parts & MAY_VARY;
        struct shape shape = frame_shape(frame, i);
        for (enum clue clue = 0; clue < CLUES; clue++) {
            uint32_t *known =
                map_slot(&precedents->spans, span_key(clues[i].of[clue], &shape, varying));
            bool agrees = place != MAP_NONE && (*known == MAP_NONE || *known == place);
            *known = agrees ? place : MAP_SEVERAL;
        }
    }
    free(clues);
}

static void learn(struct precedents *precedents)
{
    const struct join_target *target = precedents->target;
    array_each (frame, &target->timed->list) {
        if (!frame->tracks || frame->damaged || frame->holed)
            continue;
        uint32_t *known = map_slot(&precedents->frames, frame_key(precedents, frame));
        if (*known != MAP_NONE)
            continue;
        *known = (uint32_t)(frame - target->timed->list.items);
        if (!target->of_events)
            learn_spans(precedents, frame);
    }
}

/* ---- Joining ---- */

static uint32_t recognise(const struct precedents *precedents, const struct clues *clues,
                          const struct shape *shape)
{
    for (enum clue clue = 0; clue < CLUES; clue++) {
        uint32_t found = MAP_NONE;
        for (size_t i = 0; i < COUNT_OF(variations); i++) {
            uint32_t place =
                map_get(&precedents->spans, span_key(clues->of[clue], shape, variations[i]));
            if (place != MAP_NONE)
                found = found == MAP_NONE ? place : MAP_SEVERAL;
        }
        if (found < MAP_SEVERAL)
            return found;
    }
    return MAP_NONE;
}

/* A frame that the timed runs leave out, such as one that loads a scene, may hold other work that
 * only looks like a pass. So it must be just like a timed frame. */
static void join_frame(const struct precedents *precedents, const struct frame *frame,
                       struct joined_run *run)
{
    const struct join_target *target = precedents->target;
    uint32_t twin = map_get(&precedents->frames, frame_key(precedents, frame));
    if (frame->holed || (twin == MAP_NONE && !run->frames[frame->source].sampled))
        return;
    struct clues *clues = twin == MAP_NONE ? find_clues(target, frame) : NULL;
    for (uint32_t i = 0; i < frame->len; i++) {
        struct joined_span *span = &run->spans[frame->spans[i]];
        struct shape shape = frame_shape(frame, i);
        *(target->of_events ? &span->event : &span->pass) =
            clues ? recognise(precedents, &clues[i], &shape)
                  : place_of(target, &target->timed->list.items[twin], i);
    }
    free(clues);
}

void join_assign(const struct join *join, const struct join_target *target)
{
    struct precedents precedents = {.target = target};
    if (join->frames.list.len)
        learn(&precedents);
    array_each (frame, &join->frames.list)
        join_frame(&precedents, frame, run_of(join, frame));
    map_finish(&precedents.frames);
    map_finish(&precedents.spans);
}
