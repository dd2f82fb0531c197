#include "sim/litmus/model/engine.h"

unsigned engine_count_stores(struct model *model, unsigned thread, unsigned location)
{
    if (model_head(model, location)->queue_length == 0 || !model->mates[thread])
        return 0;
    const struct line_state *line = model_line(model, location);
    struct queue_range range = line_queue(line, model->test, thread);
    unsigned count = 0;
    for (unsigned i = range.first; i < range.end; i++)
        count += entry_writes(line->queue[i]);
    return count;
}

uint64_t engine_value(struct model *model, unsigned thread, unsigned location, unsigned age)
{
    const struct line_state *line = model_line(model, location);
    unsigned stores = engine_stores(model, thread, location);
    if (age >= stores)
        return line_value(line, age - stores);
    uint64_t value = line->head.gl2;
    for (unsigned i = line_queue(line, model->test, thread).first; stores > age; i++) {
        if (!entry_writes(line->queue[i]))
            continue;
        const struct thread_state *owner = model_thread(model, line->queue[i].thread);
        value = model_value_after(model, &owner->requests[request_at_position(model, location, i)], value);
        stores--;
    }
    return value;
}

unsigned engine_oldest_age(struct model *model, unsigned thread, unsigned location, enum cache_level level)
{
    const struct line_head *head = model_head(model, location);
    if (!head->value_count && !head->has_unseen)
        return 0;
    const struct line_state *line = model_line(model, location);
    unsigned slot = cache_slot(model->test, thread, level), unseen = line->unseen[slot];
    return unseen < engine_stores(model, thread, location) ? unseen : unseen + line->stale[slot];
}

void engine_note_read(struct model *model, unsigned thread, unsigned location, enum cache_level level,
                      unsigned age)
{
    struct line_state *line = model_edit_line(model, location);
    unsigned slot = cache_slot(model->test, thread, level),
             unseen = MIN(age, engine_stores(model, thread, location));
    line->unseen[slot] = unseen;
    line->stale[slot] = age - unseen;
    uint8_t *in_gl1 = &line->stale[cache_slot(model->test, thread, CACHE_GL1)];
    if (level == CACHE_GL0)
        *in_gl1 = MIN(*in_gl1, age - unseen);
}

/* The first thread of each workgroup in the thread's shader engine. */
static uint32_t leaders(const struct model *model, unsigned thread)
{
    uint32_t found = 0;
    FOR_EACH_BIT(mate, model->mates[thread])
        found |= 1U << __builtin_ctz(model->peers[mate]);
    return found;
}

void engine_note_queued(struct model *model, unsigned thread, unsigned location)
{
    struct line_state *line = model_edit_line(model, location);
    line->head.has_unseen = true;
    FOR_EACH_BIT(leader, leaders(model, thread))
        for (enum cache_level level = 0; level < CACHE_GL1; level++)
            line->unseen[cache_slot(model->test, leader, level)]++;
    engine_note_read(model, thread, location, CACHE_GL0, 0);
}

void engine_note_written(struct model *model, unsigned thread, unsigned location)
{
    struct line_state *line = model_edit_line(model, location);
    unsigned left = engine_stores(model, thread, location);
    FOR_EACH_BIT(leader, leaders(model, thread))
        for (enum cache_level level = 0; level < CACHE_GL2; level++) {
            unsigned slot = cache_slot(model->test, leader, level);
            if (line->unseen[slot] > left)
                line->unseen[slot]--;
            else
                line->stale[slot] = 0;
        }
}
