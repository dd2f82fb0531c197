#include "sim/litmus/model/reductions/symmetry.h"

#include "sim/litmus/model/kernel/data.h"

void model_swap_workgroups(const struct model *model, unsigned first, unsigned second, uint32_t *words)
{
    for (uint32_t ours = model->peers[first], theirs = model->peers[second]; ours;
         ours &= ours - 1, theirs &= theirs - 1) {
        uint32_t word = words[__builtin_ctz(ours)];
        words[__builtin_ctz(ours)] = words[__builtin_ctz(theirs)];
        words[__builtin_ctz(theirs)] = word;
    }
}

static bool is_in_order(const struct model *model, unsigned first, unsigned second)
{
    for (uint32_t ours = model->peers[first], theirs = model->peers[second]; ours;
         ours &= ours - 1, theirs &= theirs - 1)
        if (model->state[__builtin_ctz(ours)] != model->state[__builtin_ctz(theirs)])
            return model->state[__builtin_ctz(ours)] < model->state[__builtin_ctz(theirs)];
    return true;
}

/* Where each thread and workgroup goes. */
struct renaming {
    uint8_t threads[LITMUS_MAX_THREADS], workgroups[LITMUS_MAX_THREADS];
};

static void rename_line(struct model *model, const struct renaming *renaming, unsigned location)
{
    const struct litmus_test *test = model->test;
    const struct line_state *old = model_line(model, location);
    struct line_state line;
    line.head = old->head;
    line.head.queue_length = 0;
    for (unsigned i = 0; i < old->head.queue_length; i++) {
        struct queue_entry entry = {renaming->threads[old->queue[i].thread], old->queue[i].kind};
        line_insert(&line, line_queue(&line, test, entry.thread).end, entry);
    }
    memcpy(line.values, old->values, old->head.value_count * sizeof *line.values);
    size_t slots = workgroup_slots(test);
    for (unsigned workgroup = 0; workgroup < test->workgroup_count; workgroup++) {
        memcpy(&line.stale[renaming->workgroups[workgroup] * slots], &old->stale[workgroup * slots], slots);
        memcpy(&line.unseen[renaming->workgroups[workgroup] * slots], &old->unseen[workgroup * slots], slots);
        if (test->locations[location].in_lds)
            line.values[renaming->workgroups[workgroup]] = old->values[workgroup];
    }
    model->state[test->thread_count + location] = line_store(&line, model->slot_count, &model->core->lines);
}

static void rename_data(struct model *model, const struct renaming *renaming)
{
    uint32_t *lds = &model_data(model)[DATA_LDS], old[LITMUS_MAX_THREADS];
    memcpy(old, lds, model->test->workgroup_count * sizeof *lds);
    for (unsigned workgroup = 0; workgroup < model->test->workgroup_count; workgroup++)
        lds[renaming->workgroups[workgroup]] = old[workgroup];
    unsigned count;
    const struct missed_write *writes = data_missed_writes(model, &count);
    if (count == 0)
        return;
    g_autofree struct missed_write *renamed = g_memdup2(writes, count * sizeof *writes);
    for (unsigned i = 0; i < count; i++)
        for (enum cache_level level = 0; level < CACHE_LEVEL_COUNT; level++) {
            renamed[i].threads[level] = 0;
            FOR_EACH_BIT(t, writes[i].threads[level])
                renamed[i].threads[level] |= 1U << renaming->threads[t];
        }
    data_set_missed_writes(model, renamed, count);
}

void model_sort_twins(struct model *model, uint32_t *origins)
{
    const struct litmus_test *test = model->test;
    for (unsigned t = 0; t < test->thread_count; t++)
        origins[t] = t;
    bool has_moved = false;
    for (unsigned t = 0; t < test->thread_count; t++)
        for (int twin = model_leads_workgroup(model, t) ? model_next_twin(model, t) : -1; twin >= 0;
             twin = model_next_twin(model, twin))
            if (!is_in_order(model, t, twin)) {
                model_swap_workgroups(model, t, twin, model->state);
                model_swap_workgroups(model, t, twin, origins);
                has_moved = true;
            }
    if (!has_moved)
        return;
    struct renaming renaming = {0};
    for (unsigned t = 0; t < test->thread_count; t++) {
        renaming.threads[origins[t]] = t;
        if (model->peers[t])
            renaming.workgroups[test->threads[origins[t]].workgroup] = test->threads[t].workgroup;
    }
    for (unsigned location = 0; location < test->location_count; location++)
        if (model_head(model, location)->queue_length || model_head(model, location)->value_count)
            rename_line(model, &renaming, location);
    if (model->is_kernel)
        rename_data(model, &renaming);
}
