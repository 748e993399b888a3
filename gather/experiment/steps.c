/*
 * A step alters every pass that it can at once, so every image may then hold garbage. Shaders that
 * still run their own code must not turn that into loops or indirect work. A pass in which some
 * shader has side effects is left as it is, and so is each module that it uses.
 */
#include "gather/experiment/steps.h"

#include "gather/experiment/ablate.h"
#include "gather/experiment/flow.h"

struct shader {
    const char *hash;       /* of the program's own module; NULL if there is no SPIR-V */
    struct spirv_code code; /* of what runs, which an edit may have replaced */
    struct flow flow;
    bool is_fragment, is_before_raster;
    bool frozen;     /* it may not be altered */
    bool feeds_more; /* somewhere, another stage lies between it and the rasteriser */
    bool altered[WHY_STEPS];
};

struct planner {
    struct why_steps *steps;
    const struct survey *survey;
    ARRAY(struct shader) shaders; /* the first stands for all that have no SPIR-V */
};

static const char *own_hash(const struct inspected_stage *stage)
{
    return stage->replaces ? stage->replaces : stage->spirv.hash;
}

static struct shader *shader_of(const struct planner *planner, const struct inspected_stage *stage)
{
    array_each (shader, &planner->shaders) {
        if (shader->hash && own_hash(stage) && strcmp(shader->hash, own_hash(stage)) == 0)
            return shader;
    }
    return planner->shaders.items;
}

static void replace_with_copy(struct alterations *alterations, const char *hash,
                              const struct spirv_code *code)
{
    struct spirv_code copy = {0};
    spirv_code_append(&copy, code->items, code->len);
    alterations_replace(alterations, hash, &copy);
}

/* The order of the stages before the rasteriser, from 1. It is 0 for the others. */
static size_t place_before_raster(const struct inspected_stage *stage)
{
    static const char *const stages[] = {"vertex",   "tess_control", "tess_evaluation",
                                         "geometry", "task",         "mesh"};
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (strcmp(stage->stage, stages[i]) == 0)
            return i + 1;
    }
    return 0;
}

static const struct inspected_stage *last_before_raster(const struct inspected_pipeline *pipeline)
{
    const struct inspected_stage *last = NULL;
    array_each (stage, &pipeline->stages) {
        if (place_before_raster(stage) > (last ? place_before_raster(last) : 0))
            last = stage;
    }
    return last;
}

static void add_shader(struct planner *planner, const struct inspected_stage *stage,
                       const char *folder)
{
    struct shader shader = {.hash = own_hash(stage)};
    char *path = inspection_stored_path(folder, STORED_SHADER, stage->spirv.hash);
    char *problem = spirv_code_read(&shader.code, path);
    struct spirv module = spirv_code_view(&shader.code);
    shader.flow = flow_of(&module);
    shader.frozen = shader.flow.writes_buffers || shader.flow.writes_images;
    if (!problem)
        array_add(&planner->shaders, shader);
    free(problem);
    free(path);
}

static void read_shaders(struct planner *planner, const char *folder)
{
    array_add(&planner->shaders, (struct shader){.frozen = true});
    array_each (pipeline, &planner->survey->inspection.pipelines) {
        for (size_t i = 0; pipeline->used && i < pipeline->stages.len; i++) {
            const struct inspected_stage *stage = &pipeline->stages.items[i];
            if (stage->spirv.hash && !shader_of(planner, stage)->hash)
                add_shader(planner, stage, folder);
            struct shader *shader = shader_of(planner, stage);
            shader->is_fragment |= strcmp(stage->stage, "fragment") == 0;
            shader->is_before_raster |= place_before_raster(stage) > 0;
            shader->feeds_more |=
                place_before_raster(stage) && stage != last_before_raster(pipeline);
            if (!shader->hash)
                planner->steps->refused =
                    "a shader has no SPIR-V, so nothing shows that it is safe";
            /* An edit holds in every step. */
            for (size_t step = 0; shader->hash && stage->replaces && step < WHY_STEPS; step++)
                replace_with_copy(&planner->steps->alterations[step], shader->hash, &shader->code);
        }
    }
}

static const struct inspected_pipeline *pipeline_at(const struct planner *planner, uint32_t place)
{
    static const struct inspected_pipeline unknown;
    return place == MAP_NONE ? &unknown : &planner->survey->inspection.pipelines.items[place];
}

static bool has_side_effects(const struct planner *planner, const struct surveyed_pass *pass)
{
    bool found = false;
    array_each (place, &pass->pipelines) {
        found |= *place == MAP_NONE;
        array_each (stage, &pipeline_at(planner, *place)->stages) {
            const struct flow *flow = &shader_of(planner, stage)->flow;
            found |= flow->writes_buffers || flow->writes_images;
        }
    }
    return found;
}

static void freeze_side_effects(struct planner *planner, struct strings *frozen_pipelines)
{
    array_each (pass, &planner->survey->passes) {
        if (!has_side_effects(planner, pass))
            continue;
        array_each (place, &pass->pipelines) {
            const struct inspected_pipeline *pipeline = pipeline_at(planner, *place);
            if (pipeline->shaders)
                strings_add_once(frozen_pipelines, pipeline->shaders);
            array_each (stage, &pipeline->stages)
                shader_of(planner, stage)->frozen = true;
        }
    }
}

/* Takes the code. */
static void alter(struct planner *planner, struct shader *shader, enum why_step step,
                  struct spirv_code *code)
{
    alterations_replace(&planner->steps->alterations[step], shader->hash, code);
    shader->altered[step] = true;
}

/* Where it gets no other alteration, it is made trivial, so that its own code meets no garbage. */
static void alter_fragment_shader(struct planner *planner, struct shader *shader)
{
    struct spirv module = spirv_code_view(&shader->code);
    struct spirv_code trivial = {0}, cached = {0};
    struct alterations *alterations = planner->steps->alterations;
    if (!ablate_shading(&trivial, &module))
        return;
    replace_with_copy(&alterations[STEP_NO_PIXELS], shader->hash, &trivial);
    if (!shader->flow.reads_images)
        shader->altered[STEP_CACHED] = true;
    else if (!(shader->flow.steers & FROM_IMAGE) && ablate_textures(&cached, &module))
        alter(planner, shader, STEP_CACHED, &cached);
    else
        replace_with_copy(&alterations[STEP_CACHED], shader->hash, &trivial);
    alter(planner, shader, STEP_NO_SHADING, &trivial);
}

static void alter_shaders(struct planner *planner)
{
    array_each (shader, &planner->shaders) {
        struct spirv module = spirv_code_view(&shader->code);
        struct spirv_code code = {0};
        if (!shader->frozen && shader->is_fragment)
            alter_fragment_shader(planner, shader);
        else if (!shader->frozen && shader->is_before_raster && !shader->feeds_more &&
                 ablate_pixels(&code, &module))
            alter(planner, shader, STEP_NO_PIXELS, &code);
    }
}

/* Returns why garbage in images could change how much work is done, or NULL. */
static const char *find_hazard(const struct planner *planner)
{
    unsigned garbage = planner->survey->copies_pixels_out ? FROM_STORAGE : 0, loops = 0;
    array_each (shader, &planner->shaders) {
        const struct flow *flow = &shader->flow;
        if (flow->ends_loops & FROM_IMAGE && !shader->altered[STEP_NO_SHADING])
            return "a shader that has to keep running loops on what it reads from an image";
        if (flow->writes_buffers && (flow->reads_images || shader->is_fragment))
            garbage |= FROM_STORAGE | FROM_UNIFORM;
        if (flow->reads_images && shader->is_before_raster)
            garbage |= FROM_INPUT;
        loops |= flow->ends_loops;
    }
    if (garbage & FROM_STORAGE && planner->survey->has_indirect_work)
        return "what is drawn can reach buffers, and the workload has indirect work";
    return garbage & loops ? "what is drawn can reach values that a shader loops on" : NULL;
}

/* A module that other pipelines need as it is can still be altered in this one alone. */
static bool move_vertices(const struct planner *planner, const struct inspected_pipeline *pipeline)
{
    const struct inspected_stage *last = last_before_raster(pipeline);
    const struct shader *shader = last ? shader_of(planner, last) : NULL;
    if (!shader || !shader->hash || shader->altered[STEP_NO_PIXELS])
        return shader && shader->hash;
    struct spirv module = spirv_code_view(&shader->code);
    struct replacement own = {0};
    if (!ablate_pixels(&own.code, &module))
        return false;
    own.hash = xstrdup(pipeline->shaders);
    array_add(&planner->steps->alterations[STEP_NO_PIXELS].vertices, own);
    return true;
}

static void judge_fragments(const struct planner *planner,
                            const struct inspected_pipeline *pipeline, struct pass_steps *pass)
{
    array_each (stage, &pipeline->stages) {
        const struct shader *shader = shader_of(planner, stage);
        if (strcmp(stage->stage, "fragment") != 0)
            continue;
        pass->reads_textures |= shader->flow.reads_images;
        if (!shader->altered[STEP_NO_SHADING])
            pass->missing[STEP_NO_SHADING] = pass->missing[STEP_CACHED] =
                shader->frozen ? "it shares a shader with a pass that has side effects"
                               : "its fragment shader cannot be altered";
        else if (!shader->altered[STEP_CACHED])
            pass->missing[STEP_CACHED] =
                "what its shader reads from textures decides its further work";
    }
}

static void judge_pass(const struct planner *planner, const struct surveyed_pass *surveyed,
                       const struct strings *frozen_pipelines, struct pass_steps *pass)
{
    if (has_side_effects(planner, surveyed)) {
        for (size_t step = 0; step < STEP_ALL; step++)
            pass->missing[step] = "one of its shaders has side effects";
        pass->reads_textures = true;
        return;
    }
    array_each (place, &surveyed->pipelines) {
        const struct inspected_pipeline *pipeline = pipeline_at(planner, *place);
        judge_fragments(planner, pipeline, pass);
        if (!pipeline->shaders || strings_has(frozen_pipelines, pipeline->shaders)) {
            pass->missing[STEP_NO_DRAWS] = pass->missing[STEP_NO_PIXELS] =
                "it shares a pipeline with a pass that has side effects";
            continue;
        }
        strings_add_once(&planner->steps->alterations[STEP_NO_DRAWS].no_draws, pipeline->shaders);
        if (!move_vertices(planner, pipeline))
            pass->missing[STEP_NO_PIXELS] = "its vertices cannot be moved";
    }
}

void why_steps_init(struct why_steps *steps, const struct survey *survey, const char *folder)
{
    *steps = (struct why_steps){.passes = xcalloc(survey->passes.len + 1, sizeof(*steps->passes))};
    struct planner planner = {steps, survey, .shaders = {0}};
    struct strings frozen_pipelines = {0};
    read_shaders(&planner, folder);
    freeze_side_effects(&planner, &frozen_pipelines);
    alter_shaders(&planner);
    for (size_t i = 0; i < survey->passes.len; i++)
        judge_pass(&planner, &survey->passes.items[i], &frozen_pipelines, &steps->passes[i]);
    if (!steps->refused)
        steps->refused =
            survey->passes.len ? find_hazard(&planner) : "it has no render pass that draws";

    strings_finish(&frozen_pipelines);
    array_each (shader, &planner.shaders)
        array_finish(&shader->code);
    array_finish(&planner.shaders);
}

void why_steps_finish(struct why_steps *steps)
{
    for (size_t step = 0; step < WHY_STEPS; step++)
        alterations_finish(&steps->alterations[step]);
    free(steps->passes);
}
