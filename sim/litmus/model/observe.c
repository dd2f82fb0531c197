#include "sim/litmus/model/observe.h"

#include "sim/litmus/model/future.h"

uint32_t model_lds_writers(const struct model *model, unsigned location)
{
    uint32_t workgroups = 0;
    FOR_EACH_BIT(t, model_users(model, location, true))
        workgroups |= 1U << model->test->threads[t].workgroup;
    return workgroups;
}

static uint64_t final_value(struct model *model, unsigned location)
{
    if (model->test->locations[location].in_lds) {
        uint32_t writers = model_lds_writers(model, location);
        return writers ? model_line(model, location)->values[__builtin_ctz(writers)]
                       : model->test->locations[location].initial;
    }
    const struct line_head *head = model_head(model, location);
    return (model->incoherent & LOCATION_BIT(location)) && !head->is_dirty ? head->memory : head->gl2;
}

/* A word is wherever the layout has put it. */
static void read_word(struct model *model, const struct shared_line *line, unsigned word, uint8_t *out)
{
    struct byte_tables *tables = &model->core->surroundings.bytes;
    uint64_t place = line->line + (uint64_t)word * WORD_BYTES;
    unsigned home = line->home[word], writer = __builtin_ctz(line->writers[word]);
    if (home < model->test->location_count) {
        const struct location *location = &model->test->locations[home];
        uint8_t bytes[LINE_BYTES];
        location_unpack(tables, location, final_value(model, home), bytes);
        memcpy(out, bytes + (place - location->address), WORD_BYTES);
        return;
    }
    struct store_editor reader = {
        tables, home == PRIVATE_WORD
                    ? automaton_store(model->automata[writer], model_thread(model, writer)->node)
                    : model_data(model)[DATA_GLOBAL]};
    memcpy(out, store_at(&reader, place, false), WORD_BYTES);
    store_close(&reader);
}

/* The store of the words that have been written among these. */
static uint32_t final_store(struct model *model, uint64_t first, uint64_t size)
{
    struct surroundings *surroundings = &model->core->surroundings;
    struct store_editor editor = {&surroundings->bytes};
    pthread_mutex_lock(&surroundings->lock);
    for (unsigned i = 0; i < surroundings->sharing.lines->len; i++) {
        const struct shared_line *line = surroundings->sharing.lines->pdata[i];
        for (unsigned word = 0; word < LINE_WORDS && line->line - first < size; word++) {
            uint64_t place = line->line + (uint64_t)word * WORD_BYTES;
            uint8_t bytes[WORD_BYTES];
            if (line->writers[word])
                read_word(model, line, word, bytes);
            if (line->writers[word] && memcmp(store_at(&editor, place, false), bytes, WORD_BYTES) != 0)
                memcpy(store_at(&editor, place, true), bytes, WORD_BYTES);
        }
    }
    pthread_mutex_unlock(&surroundings->lock);
    return store_close(&editor);
}

static uint32_t final_buffer(struct model *model, unsigned argument)
{
    const struct region *buffer = litmus_buffer(&model->test->launch->launch, argument);
    return final_store(model, buffer->address, buffer->size);
}

static void read_store(void *editor, uint64_t address, void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)bytes)[i] = *store_at(editor, address + i, false);
}

void model_check_results(struct model *model)
{
    struct model_core *core = model->core;
    struct store_editor reader = {&core->surroundings.bytes, final_store(model, 0, place_of(SPACE_LDS, 0))};
    struct expected_memory expected = model->options->expected;
    g_autofree char *differences =
        expected.differences(expected.context, (struct memory_reader){read_store, &reader});
    store_close(&reader);
    if (!differences)
        return;
    pthread_mutex_lock(&core->surroundings.lock);
    const char *why = intern_copy(&core->remarks, differences, strlen(differences) + 1);
    pthread_mutex_unlock(&core->surroundings.lock);
    model_obstruct(
        model, (struct obstacle){OBSTACLE_WRONG_RESULT, 0, model->test->launch->launch.kernel->first, why});
}

void model_ending(struct model *model, struct ending *ending)
{
    memset(ending->nodes, 0, sizeof ending->nodes);
    for (unsigned t = 0; t < model->test->thread_count && !model->is_kernel; t++)
        ending->nodes[t] = model_thread(model, t)->node;
    for (unsigned i = 0; i < model->test->observables->len; i++) {
        const struct observable *observable = litmus_observable(model->test, i);
        ending->values[i] = observable->thread != NO_THREAD ? 0
                            : model->is_kernel              ? final_buffer(model, observable->location)
                                                            : final_value(model, observable->location);
    }
}

bool ending_observe(const struct model *model, const struct ending *ending, uint64_t *values)
{
    for (unsigned i = 0; i < model->test->observables->len; i++) {
        const struct observable *observable = litmus_observable(model->test, i);
        uint32_t t = observable->thread;
        values[i] = t == NO_THREAD ? ending->values[i]
                                   : automaton_value(model->automata[t], ending->nodes[t], observable->range);
    }
    return litmus_filter(model->test, values);
}

bool model_observe(struct model *model, uint64_t *values)
{
    struct ending ending;
    model_ending(model, &ending);
    return ending_observe(model, &ending, values);
}
