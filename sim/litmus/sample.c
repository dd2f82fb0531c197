#include "sim/litmus/sample.h"

#include "sim/litmus/model/observe.h"
#include "sim/run/sampling/sampler.h"

/* The sampler's locations are words, so each of the test's becomes two. A narrow one in LDS or an array has
 * no upper half. */
struct translation {
    struct sampled_thread threads[LITMUS_MAX_THREADS];
    struct sampled_location words[2 * LITMUS_MAX_LOCATIONS];
    unsigned first_word[LITMUS_MAX_LOCATIONS + 1];
    struct sampled_test test;
    struct arena arena;
};

static void translate_thread(struct translation *translation, const struct litmus_test *test,
                             const struct litmus_thread *thread)
{
    struct sampled_register *registers =
        ARENA_NEW(&translation->arena, struct sampled_register, 2 * thread->registers->len);
    unsigned count = 0;
    for (unsigned i = 0; i < thread->registers->len; i++) {
        const struct register_value *initial = &g_array_index(thread->registers, struct register_value, i);
        for (unsigned k = 0; k < initial->range.count; k++)
            registers[count++] =
                (struct sampled_register){initial->range.first + k, initial->value >> (32 * k)};
    }
    translation->threads[translation->test.thread_count++] = (struct sampled_thread){
        .program = thread->program,
        .end = thread->program->statement_count,
        .is_host = thread->is_host,
        .workgroup = thread->workgroup,
        .cluster = thread->engine,
        .cu = thread->cu % test->cus_per_workgroup,
        .registers = registers,
        .register_count = count,
    };
}

static void translate(struct translation *translation, const struct litmus_test *test)
{
    for (unsigned t = 0; t < test->thread_count; t++)
        translate_thread(translation, test, &test->threads[t]);
    unsigned count = 0;
    for (unsigned i = 0; i < test->location_count; i++) {
        const struct location *location = &test->locations[i];
        for (unsigned k = 0; k < ((location->in_lds || location->array_length) && !location->is_wide ? 1 : 2);
             k++)
            translation->words[count++] =
                (struct sampled_location){location->in_lds, location->address + k * sizeof(uint32_t),
                                          location->kind, location->initial >> (32 * k)};
        translation->first_word[i + 1] = count;
    }
    translation->test.threads = translation->threads;
    translation->test.locations = translation->words;
    translation->test.location_count = count;
}

static uint64_t observe(const struct model *model, const struct translation *translation,
                        struct sampler *sampler, const struct observable *observable)
{
    uint64_t value = 0;
    if (observable->thread != NO_THREAD) {
        for (unsigned k = 0; k < observable->range.count; k++)
            value |= (uint64_t)sampler_register(sampler, observable->thread, observable->range.first + k)
                     << (32 * k);
        return value;
    }
    uint32_t writers = model_lds_writers(model, observable->location);
    if (!writers)
        return model->test->locations[observable->location].initial;
    unsigned first = translation->first_word[observable->location];
    for (unsigned word = first; word < translation->first_word[observable->location + 1]; word++)
        value |= (uint64_t)sampler_location(sampler, word, __builtin_ctz(writers)) << (32 * (word - first));
    return value;
}

struct histogram litmus_sample(const struct model *model, const struct sampling *sampling)
{
    const struct litmus_test *test = model->test;
    struct machine usual = machine_for_target(test->target);
    struct translation translation = {.test.machine = sampling->machine ? sampling->machine : &usual};
    translate(&translation, test);
    struct sampler *sampler = sampler_new(&translation.test);
    struct histogram histogram = {.runs = g_array_new(FALSE, TRUE, sizeof(uint32_t))};
    for (uint32_t run = 0; run < sampling->runs; run++) {
        if (sampling->progress)
            g_atomic_int_set(sampling->progress, run);
        enum sample_end end = sampler_run(sampler, sampling->first_seed + run);
        histogram.hung += end == SAMPLE_HUNG;
        histogram.undecided += end == SAMPLE_UNDECIDED;
        if (end != SAMPLE_FINISHED)
            continue;
        uint64_t values[LITMUS_MAX_OBSERVED];
        for (unsigned i = 0; i < test->observables->len; i++)
            values[i] = observe(model, &translation, sampler, litmus_observable(test, i));
        if (!litmus_filter(test, values))
            continue;
        uint32_t state = intern(&histogram.states, values, final_state_size(test));
        g_array_set_size(histogram.runs, histogram.states.count);
        g_array_index(histogram.runs, uint32_t, state)++;
    }
    sampler_free(sampler);
    arena_clear(&translation.arena);
    return histogram;
}

void histogram_clear(struct histogram *histogram)
{
    intern_clear(&histogram->states);
    g_array_unref(histogram->runs);
}
