#include "sim/litmus/model/model.h"

#define NO_LINE UINT32_MAX

struct model *model_new(const struct litmus_test *test, const struct litmus_options *options)
{
    struct model *model = g_new0(struct model, 1);
    model->test = test;
    model->switches = options->switches | test->switches;
    model->reductions = REDUCTIONS_ALL & ~options->unreduced;
    model->state_words = test->thread_count + test->location_count;
    model->slot_count = test->workgroup_count * SLOTS_PER_WORKGROUP;
    model->controls = g_new(struct control, test->thread_count);
    model->line_drafts = g_new(struct line_state, test->location_count);
    for (unsigned t = 0; t < test->thread_count; t++) {
        const struct litmus_thread *thread = &test->threads[t];
        control_init(&model->controls[t], test, t, model->reductions & REDUCTION_REGISTERS);
        model->has_loop |= model->controls[t].has_loop;
        model->thread_drafts[t] = g_malloc(thread_state_size(MAX_REQUESTS));
        model->futures[t] = g_new(struct future, thread->program->statement_count + 1);
        for (unsigned peer = 0; peer < test->thread_count && !thread->is_host; peer++)
            if (!test->threads[peer].is_host && test->threads[peer].workgroup == thread->workgroup)
                model->peers[t] |= 1u << peer;
    }
    return model;
}

void model_free(struct model *model)
{
    for (unsigned t = 0; t < model->test->thread_count; t++) {
        control_clear(&model->controls[t]);
        g_free(model->thread_drafts[t]);
        g_free(model->futures[t]);
    }
    intern_clear(&model->thread_states);
    intern_clear(&model->lines);
    g_free(model->controls);
    g_free(model->line_drafts);
    g_free(model);
}

size_t model_bytes(const struct model *model)
{
    size_t bytes = model->thread_states.bytes + model->lines.bytes;
    for (unsigned t = 0; t < model->test->thread_count; t++)
        bytes += control_bytes(&model->controls[t]);
    return bytes;
}

void model_load(struct model *model, const uint32_t *state)
{
    memcpy(model->state, state, model->state_words * sizeof *state);
    model->obstacle.kind = OBSTACLE_NONE;
    model->edited_threads = model->unsettled_threads = 0;
    model->edited_lines = 0;
}

struct thread_state *model_edit_thread(struct model *model, unsigned thread)
{
    if (!(model->edited_threads >> thread & 1)) {
        const struct thread_state *state = model_thread(model, thread);
        memcpy(model->thread_drafts[thread], state, thread_state_size(state->count));
        model->edited_threads |= 1u << thread;
    }
    model->unsettled_threads |= 1u << thread;
    return model->thread_drafts[thread];
}

const struct line_state *model_line(struct model *model, unsigned location)
{
    uint32_t number = model->state[model->test->thread_count + location];
    if (!(model->edited_lines & LOCATION_BIT(location)) && model->drafted[location] != number) {
        line_fetch(&model->line_drafts[location], model->slot_count, &model->lines, number);
        model->drafted[location] = number;
    }
    return &model->line_drafts[location];
}

struct line_state *model_edit_line(struct model *model, unsigned location)
{
    model_line(model, location);
    model->edited_lines |= LOCATION_BIT(location);
    model->drafted[location] = NO_LINE;
    return &model->line_drafts[location];
}

void model_obstruct(struct model *model, struct obstacle obstacle)
{
    if (model->obstacle.kind == OBSTACLE_NONE)
        model->obstacle = obstacle;
}

bool model_is_final(const struct model *model)
{
    for (unsigned t = 0; t < model->test->thread_count; t++)
        if (model_thread(model, t)->count || !model_has_ended(model, t))
            return false;
    return true;
}

uint32_t model_lds_writers(const struct model *model, unsigned location)
{
    uint32_t workgroups = 0;
    for (unsigned t = 0; t < model->test->thread_count; t++)
        if (model->futures[t][0].footprint.writes & LOCATION_BIT(location))
            workgroups |= 1u << model->test->threads[t].workgroup;
    return workgroups;
}

static uint64_t final_value(struct model *model, unsigned location)
{
    const struct line_state *line = model_line(model, location);
    if (model->test->locations[location].in_lds) {
        uint32_t writers = model_lds_writers(model, location);
        return writers ? line->values[__builtin_ctz(writers)] : model->test->locations[location].initial;
    }
    bool is_in_memory = (model->incoherent & LOCATION_BIT(location)) && !line->head.is_dirty;
    return is_in_memory ? line->head.memory : line->head.gl2;
}

bool model_observe(struct model *model, uint64_t *values)
{
    for (unsigned i = 0; i < model->test->observables->len; i++) {
        const struct observable *observable = litmus_observable(model->test, i);
        uint32_t t = observable->thread;
        values[i] = t == NO_THREAD ? final_value(model, observable->location)
                                   : control_register(&model->controls[t], model_thread(model, t)->node,
                                                      observable->range);
    }
    return litmus_filter(model->test, values);
}
