#include "sim/run/profile/profile.h"

#include "base/sorted.h"
#include "sim/run/machine/dispatch.h"
#include "traces/user_source.h"

/* A contiguous access that straddles one line more than it need is not worth a word. */
static const double LEAST_LINE_EXCESS = 1.5;
/* Over the operation that a wait was for. */
static const double LEAST_BLAME_EXCESS = 2;

struct profile *profile_new(const struct dispatcher *dispatcher)
{
    struct profile *profile = g_new(struct profile, 1);
    *profile = (struct profile){
        .program = dispatcher->code->program,
        .machine = *dispatcher->code->machine,
        .wave64 = dispatcher->code->rules.wave64,
        .occupancy = occupancy_of(dispatcher),
        .instructions = g_array_new(FALSE, FALSE, sizeof(struct instruction_cost)),
        .wastes = g_array_new(FALSE, FALSE, sizeof(struct waste)),
        .waits = g_array_new(FALSE, FALSE, sizeof(struct wait_cost)),
    };
    return profile;
}

void profile_free(struct profile *profile)
{
    g_array_unref(profile->instructions);
    g_array_unref(profile->wastes);
    g_array_unref(profile->waits);
    g_clear_pointer(&profile->slack, g_array_unref);
    g_free(profile);
}

static void add_instruction(struct profile *profile, struct code *code, uint32_t statement)
{
    const struct tally *tally = &code->tallies[statement];
    const struct issue_timing *timing = &code_at(code, statement)->timing;
    struct instruction_cost cost = {statement, tally->executions,
                                    .issuing = tally->executions * timing->occupancy,
                                    .stalled = tally->stalled, .bank_stall = timing->bank_stall};
    if (tally->access)
        cost.use = *tally->access;
    issue_timing_add_demand(timing, tally->executions, cost.use.demand);
    uint64_t cycles = cost.issuing + cost.stalled + cost.use.awaited;
    cost.cycles = (double)cycles;
    g_array_append_val(profile->instructions, cost);

    profile->wave_cycles += cycles;
    profile->queued[timing->alu == ALU_SCALAR   ? RESOURCE_SALU
                    : timing->alu == ALU_VECTOR ? RESOURCE_VALU
                                                : RESOURCE_TRANSCENDENTAL] += tally->queued;
    for (unsigned resource = 0; resource < RESOURCE_COUNT; resource++)
        profile->demand[resource] += cost.use.demand[resource];
    profile->lds_accesses += cost.use.lds_accesses;
    profile->lds_conflict_cycles += cost.use.passes - cost.use.fewest_passes;
}

/* The time in queues that so much demand is charged with. */
static double queue_charge(const struct profile *profile, enum resource resource, double demand)
{
    return (double)profile->queued[resource] * part_of(demand, (double)profile->demand[resource]);
}

static void add_waste(struct profile *profile, const struct instruction_cost *cost, struct waste waste)
{
    waste.statement = cost->statement;
    waste.taken /= (double)cost->executions;
    waste.needed /= (double)cost->executions;
    for (unsigned resource = 0; resource < RESOURCE_COUNT; resource++)
        waste.cycles += queue_charge(profile, resource, waste.demand[resource]);
    g_array_append_val(profile->wastes, waste);
}

static void find_memory_waste(struct profile *profile, const struct instruction_cost *cost)
{
    const struct access_tally *use = &cost->use;
    bool is_scratch = profile->program->statements[cost->statement].instruction->opcode->unit == UNIT_SCRATCH;
    struct waste waste = {WASTE_UNCOALESCED, .taken = (double)use->lines,
                          .needed = (double)use->fewest_lines};
    if (is_scratch)
        waste = (struct waste){WASTE_SCRATCH, .cycles = cost->cycles};
    else if (waste.taken < waste.needed * LEAST_LINE_EXCESS)
        return;
    for (unsigned resource = RESOURCE_GL0; resource < RESOURCE_COUNT; resource++)
        waste.demand[resource] =
            MAX((double)use->demand[resource] - waste.needed * profile->machine.gl0_line_bytes, 0);
    add_waste(profile, cost, waste);
}

/* Atomics contend within a wave, or between waves that keep to a few lines. */
static void find_atomic_waste(struct profile *profile, const struct instruction_cost *cost)
{
    const struct access_tally *use = &cost->use;
    double spread = part_of((double)profile->demand[RESOURCE_ATOMICS] / CHANNEL_COUNT,
                            (double)profile->busiest_atomic_unit);
    double useful = spread * part_of((double)use->lines, (double)use->turns);
    struct waste waste = {WASTE_ATOMICS, .taken = (double)use->turns, .needed = (double)use->lines};
    waste.demand[RESOURCE_ATOMICS] = (double)use->demand[RESOURCE_ATOMICS] * (1 - useful);
    if (useful < 0.5 && profile->queued[RESOURCE_ATOMICS] > 0)
        add_waste(profile, cost, waste);
}

static void find_wastes(struct profile *profile, const struct instruction_cost *cost)
{
    const struct access_tally *use = &cost->use;
    if (use->lines > 0)
        find_memory_waste(profile, cost);
    if (use->turns > 0)
        find_atomic_waste(profile, cost);
    if (use->passes > use->fewest_passes)
        add_waste(profile, cost,
                  (struct waste){WASTE_LDS_BANKS, .taken = (double)use->passes,
                                 .needed = (double)use->fewest_passes,
                                 .demand[RESOURCE_LDS] = (double)(use->passes - use->fewest_passes)});
    double stalls = (double)cost->executions * cost->bank_stall, slots = (double)use->demand[RESOURCE_VALU];
    if (stalls > 0)
        add_waste(profile, cost,
                  (struct waste){WASTE_VGPR_BANKS, .cycles = stalls, .taken = slots, .needed = slots - stalls,
                                 .demand[RESOURCE_VALU] = stalls});
}

static int compare_cycles(double left, double right, uint32_t left_place, uint32_t right_place)
{
    return left != right ? COMPARE(right, left) : COMPARE(left_place, right_place);
}

static int compare_instructions(const void *left, const void *right)
{
    const struct instruction_cost *a = left, *b = right;
    return compare_cycles(a->cycles, b->cycles, a->statement, b->statement);
}

static int compare_wastes(const void *left, const void *right)
{
    const struct waste *a = left, *b = right;
    return compare_cycles(a->cycles, b->cycles, a->statement, b->statement);
}

void profile_take(struct profile *profile, const struct gpu *gpu, const struct dispatcher *dispatcher)
{
    struct code *code = dispatcher->code;
    profile->cycles = gpu->now;
    memcpy(profile->stalls, gpu->stalls, sizeof profile->stalls);
    memcpy(profile->queued, gpu->queued, sizeof profile->queued);
    memcpy(profile->caches, gpu->hierarchy.uses, sizeof profile->caches);
    for (unsigned i = 0; i < CHANNEL_COUNT; i++)
        profile->busiest_atomic_unit =
            MAX(profile->busiest_atomic_unit, gpu->hierarchy.atomic_units[i].busy_cycles);
    profile->demand[RESOURCE_DISPATCHER] = (uint64_t)dispatcher->started *
                                           dispatcher->launch->waves_per_workgroup *
                                           gpu->machine->dispatch_interval;
    for (unsigned i = 0; i < code->met->len; i++) {
        uint32_t statement = g_array_index(code->met, uint32_t, i);
        if (code->tallies[statement].executions > 0)
            add_instruction(profile, code, statement);
    }
    for (unsigned resource = 0; resource < RESOURCE_COUNT; resource++)
        profile->wave_cycles += profile->queued[resource];
    for (unsigned i = 0; i < profile->instructions->len; i++) {
        struct instruction_cost *cost = &g_array_index(profile->instructions, struct instruction_cost, i);
        find_wastes(profile, cost);
        for (unsigned resource = 0; resource < RESOURCE_COUNT; resource++)
            if (cost->use.demand[resource])
                cost->cycles += queue_charge(profile, resource, (double)cost->use.demand[resource]);
    }
    g_array_sort(profile->instructions, compare_instructions);
    g_array_sort(profile->wastes, compare_wastes);
}

double profile_busy(const struct profile *profile, enum resource resource)
{
    double most = resource_peak(&profile->machine, resource) * (double)profile->cycles;
    return MIN(part_of((double)profile->demand[resource], most), 1);
}

double profile_waves_per_simd(const struct profile *profile)
{
    return part_of((double)profile->wave_cycles,
                   (double)profile->cycles * machine_wgps(&profile->machine) * SIMDS_PER_WGP);
}

uint32_t profile_blame(const struct profile *profile, const struct wait_cost *wait, enum resource *queue)
{
    *queue = RESOURCE_NONE;
    if (wait->held_by == NO_STATEMENT || wait->queued * 2 <= wait->cycles)
        return wait->held_by;
    uint64_t own = 0, most = 0;
    uint32_t filler = wait->held_by;
    FOR_EACH_COST(cost, profile) {
        uint64_t demand = cost->use.demand[wait->queue];
        own = cost->statement == wait->held_by ? demand : own;
        filler = demand > most ? cost->statement : filler;
        most = MAX(most, demand);
    }
    if ((double)most <= LEAST_BLAME_EXCESS * (double)own)
        return wait->held_by;
    *queue = wait->queue;
    return filler;
}

static int compare_places(const void *left, const void *right)
{
    const struct source_cost *a = left, *b = right;
    return a->line != b->line ? COMPARE(a->line, b->line) : strcmp(a->file, b->file);
}

static int compare_sources(const void *left, const void *right)
{
    const struct source_cost *a = left, *b = right;
    return compare_cycles(a->cycles, b->cycles, a->line, b->line);
}

GArray *profile_by_source(const struct profile *profile)
{
    GArray *array = g_array_new(FALSE, FALSE, sizeof(struct source_cost));
    FOR_EACH_COST(cost, profile) {
        struct origin origin = user_origin(profile->program, cost->statement);
        if (origin.line)
            g_array_append_val(
                array, ((struct source_cost){origin.file, origin.line, cost->cycles, cost->executions}));
    }
    g_array_sort(array, compare_places);
    struct source_cost *lines = (struct source_cost *)array->data;
    unsigned count = 0;
    for (unsigned i = 0; i < array->len; i++) {
        if (count == 0 || compare_places(&lines[count - 1], &lines[i]) != 0) {
            lines[count++] = lines[i];
            continue;
        }
        lines[count - 1].cycles += lines[i].cycles;
        lines[count - 1].instructions += lines[i].instructions;
    }
    g_array_sort(g_array_set_size(array, count), compare_sources);
    return array;
}
