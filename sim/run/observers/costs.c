#include "sim/run/observers/costs.h"

#include "sim/run/machine/gpu.h"

struct cost_observer {
    struct observer observer;
    GArray *waits; /* By statement, until the run concludes. */
};

static void waiting(struct observer *observer, struct gpu_wave *wave, uint64_t cycles, unsigned reason,
                    uint32_t held_by)
{
    struct wait_cost *cost =
        &g_array_index(((struct cost_observer *)observer)->waits, struct wait_cost, wave->statement);
    if (cost->executions == 0 || cycles > cost->longest)
        *cost = (struct wait_cost){
            wave->statement, cost->executions, cost->cycles, reason, cycles ? held_by : NO_STATEMENT, cycles};
    cost->executions++;
    cost->cycles += cycles;
}

static int compare_costs(const void *left, const void *right)
{
    const struct wait_cost *a = left, *b = right;
    return (a->cycles < b->cycles) - (a->cycles > b->cycles);
}

static void concluded(struct observer *observer)
{
    GArray *waits = ((struct cost_observer *)observer)->waits;
    struct wait_cost *costs = (struct wait_cost *)waits->data;
    unsigned kept = 0;
    for (unsigned i = 0; i < waits->len; i++)
        if (costs[i].executions > 0)
            costs[kept++] = costs[i];
    g_array_sort(g_array_set_size(waits, kept), compare_costs);
}

void observe_costs(struct gpu *gpu, const struct program *program, GArray *waits)
{
    struct cost_observer *self = gpu_add_observer(
        gpu, sizeof *self, &(struct observer_hooks){.waiting = waiting, .concluded = concluded});
    self->waits = g_array_set_size(waits, program->statement_count);
}
