#include "sim/run/observers/costs.h"

#include "base/sorted.h"
#include "sim/run/machine/gpu.h"

enum { PAGE_COSTS = 64 };

struct cost_observer {
    struct observer observer;
    struct pages costs; /* By statement. */
    GArray *waits;
};

/* A running vote, which the queue that has most of the cycles is sure to win. */
static void note_queue(struct wait_cost *cost, enum resource queue, int64_t cycles)
{
    cost->queued += cycles;
    cost->queue_lead += queue == cost->queue ? cycles : -cycles;
    if (cost->queue_lead < 0) {
        cost->queue = queue;
        cost->queue_lead = -cost->queue_lead;
    }
}

static void waiting(struct observer *observer, struct gpu_wave *wave, uint64_t cycles, unsigned reason,
                    const struct counted *gate)
{
    struct wait_cost *cost = pages_get(&((struct cost_observer *)observer)->costs,
                                       wave->statement / PAGE_COSTS, PAGE_COSTS * sizeof *cost);
    cost += wave->statement % PAGE_COSTS;
    if (cost->executions == 0 || cycles > cost->longest) {
        cost->statement = wave->statement;
        cost->reason = reason;
        cost->held_by = gate ? gate->statement : NO_STATEMENT;
        cost->longest = cycles;
    }
    cost->executions++;
    cost->cycles += cycles;
    if (gate && gate->queued)
        note_queue(cost, gate->queue, (int64_t)MIN(cycles, gate->queued));
}

static int compare_costs(const void *left, const void *right)
{
    const struct wait_cost *a = left, *b = right;
    return a->cycles == b->cycles ? COMPARE(a->statement, b->statement) : COMPARE(b->cycles, a->cycles);
}

static void keep_costs(void *page, void *waits)
{
    for (const struct wait_cost *cost = page; cost < (struct wait_cost *)page + PAGE_COSTS; cost++)
        if (cost->executions > 0)
            g_array_append_val(waits, *cost);
}

static void concluded(struct observer *observer)
{
    struct cost_observer *self = (struct cost_observer *)observer;
    pages_clear(&self->costs, keep_costs, self->waits);
    g_array_sort(self->waits, compare_costs);
}

/* A run that is given up never concludes. */
static void cleared(struct observer *observer)
{
    pages_clear(&((struct cost_observer *)observer)->costs, NULL, NULL);
}

void observe_costs(struct gpu *gpu, GArray *waits)
{
    struct cost_observer *self = gpu_add_observer(
        gpu, sizeof *self,
        &(struct observer_hooks){.waiting = waiting, .concluded = concluded, .cleared = cleared});
    self->waits = waits;
}
