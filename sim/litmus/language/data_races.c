#include "sim/litmus/language/data_races.h"

/* Fewer than the machine gets, as each is far larger. */
enum { USUAL_MAX_STATES = 300000 };

struct language_search {
    struct language_machine machine;
    struct intern_table states;
    GArray *pending;
    size_t head_size, cells_size; /* Of the parts of a state that are in use. */
};

static void store_state(struct language_search *search)
{
    char bytes[sizeof(struct language_state)];
    memcpy(mempcpy(bytes, &search->machine.state, search->head_size), search->machine.state.cells,
           search->cells_size);
    bool is_new;
    uint32_t number = intern_noting(&search->states, bytes, search->head_size + search->cells_size, &is_new);
    if (is_new)
        g_array_append_val(search->pending, number);
}

static void load_state(struct language_search *search, uint32_t number)
{
    const char *bytes = intern_entry(&search->states, number);
    memcpy(&search->machine.state, bytes, search->head_size);
    memcpy(search->machine.state.cells, bytes + search->head_size, search->cells_size);
}

/* Of twins that are alone in their workgroups and have not yet taken a step, any could be the first to. */
static bool waits_for_twin(const struct language_search *search, unsigned thread)
{
    const struct model *model = search->machine.model;
    const struct language_state *first = intern_entry(&search->states, 0), *now = &search->machine.state;
    uint32_t earlier = model->twins[thread] & ((1U << thread) - 1);
    if (!earlier || model_has_mates(model, thread))
        return false;
    unsigned twin = g_bit_storage(earlier) - 1;
    return !memcmp(&now->threads[twin], &first->threads[twin], sizeof *now->threads) &&
           !memcmp(&now->threads[thread], &first->threads[thread], sizeof *now->threads);
}

static void expand_state(struct language_search *search, uint32_t number)
{
    struct language_machine *machine = &search->machine;
    load_state(search, number);
    for (unsigned t = 0; t < machine->model->test->thread_count && !machine->race.verdict; t++) {
        unsigned choices = waits_for_twin(search, t) ? 0 : language_choices(machine, t);
        for (unsigned choice = 0; choice < choices && !machine->race.verdict; choice++) {
            if (language_step(machine, t, choice))
                store_state(search);
            load_state(search, number);
        }
    }
}

struct language_race language_find_race(const struct litmus_test *test, const struct litmus_options *options)
{
    if (!test->source)
        return (struct language_race){RACE_NONE};
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autofree struct language_search *search = g_new0(struct language_search, 1);
    struct language_race *race = &search->machine.race;
    language_start(&search->machine, test->source, options);
    search->pending = pending;
    search->head_size =
        offsetof(struct language_state, threads) + test->thread_count * sizeof(struct language_thread);
    search->cells_size = search->machine.cell_count * sizeof(struct language_cell);
    store_state(search);
    while (pending->len && !race->verdict) {
        uint32_t number = g_array_index(pending, uint32_t, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        expand_state(search, number);
        if (search->states.count > (options->max_states ? options->max_states : USUAL_MAX_STATES) &&
            !race->verdict)
            race->verdict = RACE_UNDECIDED;
    }
    language_clear(&search->machine);
    intern_clear(&search->states);
    return *race;
}
