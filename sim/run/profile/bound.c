#include "sim/run/profile/bound.h"

#include "sim/run/profile/words.h"

/* A resource is the bound if it is this busy, and a cause is named if it has this much of the resource. */
static const double SATURATED = 0.7, NOTABLE = 0.25;
/* The matrix unit is the bound, and not the VALU whose slots it takes, if it has this many of them. */
static const double MOSTLY = 0.6;

struct sentence {
    const struct profile *profile;
    struct bound bound;
    GString *out;
};

static const struct opcode *opcode_of(const struct profile *profile, const struct instruction_cost *cost)
{
    return profile->program->statements[cost->statement].instruction->opcode;
}

/* How busy those are that the launch can use. */
static double pressure_on(const struct profile *profile, enum resource resource)
{
    if (resource == RESOURCE_ATOMICS)
        return MIN(part_of((double)profile->busiest_atomic_unit, (double)profile->cycles), 1);
    double peak = resource_peak_for(&profile->machine, resource, profile->occupancy.wgps);
    return MIN(part_of((double)profile->demand[resource], peak * (double)profile->cycles), 1);
}

/* Some demand on a resource, and the instruction that has most of it. */
struct suspect {
    const char *key, *words;
    double demand, most;
    uint32_t statement;
};

static void add_demand(struct suspect *suspect, uint32_t statement, double demand)
{
    suspect->demand += demand;
    if (demand > suspect->most) {
        suspect->most = demand;
        suspect->statement = statement;
    }
}

enum { SUSPECT_DOUBLE = WASTE_KINDS, SUSPECT_MULTIPLY, SUSPECT_SINGLE_ISSUE, SUSPECT_NARROW, SUSPECT_COUNT };

/* What would make the instruction cheaper for the resource; SUSPECT_COUNT if nothing is known to. */
static unsigned slowness_of(const struct profile *profile, const struct opcode *opcode,
                            enum resource resource)
{
    if (resource == RESOURCE_LDS || resource == RESOURCE_GL0)
        return opcode->access.size == 1 || opcode->access.size == 2 ? SUSPECT_NARROW : SUSPECT_COUNT;
    if (resource != RESOURCE_VALU)
        return SUSPECT_COUNT;
    if (opcode->rate == RATE_DOUBLE || opcode->rate == RATE_QUARTER)
        return opcode->rate == RATE_DOUBLE ? SUSPECT_DOUBLE : SUSPECT_MULTIPLY;
    return (opcode->traits & OPCODE_EITHER_ALU) && !profile->wave64 ? SUSPECT_SINGLE_ISSUE : SUSPECT_COUNT;
}

static struct suspect main_suspect(const struct profile *profile, enum resource resource)
{
    struct suspect suspects[SUSPECT_COUNT + 1] = {
        [WASTE_UNCOALESCED] = {waste_key(WASTE_UNCOALESCED), "uncoalesced accesses"},
        [WASTE_LDS_BANKS] = {waste_key(WASTE_LDS_BANKS), "bank conflicts"},
        [WASTE_ATOMICS] = {waste_key(WASTE_ATOMICS), "atomics that contend for the same lines"},
        [WASTE_VGPR_BANKS] = {waste_key(WASTE_VGPR_BANKS), "VGPR bank conflicts"},
        [WASTE_SCRATCH] = {waste_key(WASTE_SCRATCH), "scratch memory, as for spills"},
        [SUSPECT_DOUBLE] = {"double-precision", "double precision"},
        [SUSPECT_MULTIPLY] = {"integer-multiply", "integer multiplies, at a quarter of the rate"},
        [SUSPECT_SINGLE_ISSUE] = {"single-issue", "instructions that VOPD or wave64 would issue in pairs"},
        [SUSPECT_NARROW] = {"narrow-accesses", "accesses of less than a word a lane"},
    };
    struct suspect any = {.statement = NO_STATEMENT};
    for (unsigned i = 0; i < profile->wastes->len; i++) {
        const struct waste *waste = &g_array_index(profile->wastes, struct waste, i);
        add_demand(&suspects[waste->kind], waste->statement, waste->demand[resource]);
    }
    FOR_EACH_COST(cost, profile) {
        double demand = (double)(cost->use.demand[resource] -
                                 (resource == RESOURCE_VALU ? cost->executions * cost->bank_stall : 0));
        add_demand(&suspects[slowness_of(profile, opcode_of(profile, cost), resource)], cost->statement,
                   demand);
        add_demand(&any, cost->statement, demand);
    }
    /* Waste comes before slowness, unless that is much the greater. */
    const struct suspect *main = suspects;
    for (unsigned i = 1; i < SUSPECT_COUNT; i++)
        main = suspects[i].demand > main->demand * (i >= WASTE_KINDS && main < suspects + WASTE_KINDS ? 2 : 1)
                   ? &suspects[i]
                   : main;
    return main->demand >= NOTABLE * (double)profile->demand[resource] && main->demand > 0 ? *main : any;
}

static void name_place(struct sentence *sentence, const char *words, uint32_t statement)
{
    sentence->bound.statement = statement;
    if (statement == NO_STATEMENT)
        return;
    g_string_append_printf(sentence->out, "%s %s at ", words,
                           program_mnemonic(sentence->profile->program, statement));
    append_place(sentence->profile->program, statement, sentence->out);
}

static void name_occupancy(struct sentence *sentence)
{
    const struct profile *profile = sentence->profile;
    g_string_append_printf(sentence->out, "; occupancy is %.3g of %u waves a SIMD, ", profile->occupancy.most,
                           profile->machine.waves_per_simd);
    append_occupancy_limit(profile, sentence->out);
}

static void tell_resource(struct sentence *sentence, enum resource resource)
{
    const struct profile *profile = sentence->profile;
    if (resource == RESOURCE_VALU &&
        (double)profile->demand[RESOURCE_MATRIX] >= MOSTLY * (double)profile->demand[resource])
        resource = RESOURCE_MATRIX;
    const char *name = sentence->bound.by = resource_name(resource);
    double percent = 100 * pressure_on(profile, resource);
    if (resource_carries_bytes(resource))
        g_string_append_printf(sentence->out, "%s bandwidth (%.0f%% of peak)", name, percent);
    else
        g_string_append_printf(sentence->out, "%s%s (%s%.0f%% busy)", resource == RESOURCE_LDS ? "" : "the ",
                               name, resource == RESOURCE_ATOMICS ? "one is " : "", percent);
    struct suspect suspect = main_suspect(profile, resource);
    sentence->bound.cause = suspect.key;
    if (resource == RESOURCE_DISPATCHER)
        g_string_append(sentence->out, ": each wave has too little to do");
    else if (suspect.key)
        g_string_append_printf(sentence->out, ": %.0f%% of that goes to %s",
                               100 * suspect.demand / (double)profile->demand[resource], suspect.words);
    name_place(sentence, suspect.key ? ", most of all" : ", used most by", suspect.statement);
    if (profile->occupancy.wgps < machine_wgps(&profile->machine))
        name_occupancy(sentence);
}

enum delay {
    DELAY_LOADS,
    DELAY_STORES,
    DELAY_SCRATCH,
    DELAY_SCALAR,
    DELAY_LDS,
    DELAY_BARRIERS,
    DELAY_RESULTS,
    DELAY_BRANCHES,
    DELAY_ISSUE,
    DELAY_COUNT
};

static enum delay awaited_as(const struct opcode *opcode)
{
    if (opcode->unit == UNIT_SCRATCH)
        return DELAY_SCRATCH;
    if (opcode->unit == UNIT_DS)
        return DELAY_LDS;
    if (opcode->unit <= UNIT_SMEM)
        return DELAY_SCALAR;
    return opcode->action == ACTION_STORE || opcode->action == ACTION_WRITE_BACK ? DELAY_STORES : DELAY_LOADS;
}

static enum delay stalled_as(const struct opcode *opcode)
{
    if (opcode->action == ACTION_BARRIER_WAIT)
        return DELAY_BARRIERS;
    return action_transfers_control(opcode->action) ? DELAY_BRANCHES : DELAY_RESULTS;
}

/* Time that waves spend other than in queues. The key is what bounds the kernel if that is the longest. */
static struct suspect main_delay(const struct profile *profile, enum delay *kind)
{
    struct suspect delays[DELAY_COUNT] = {
        [DELAY_LOADS] = {"memory latency", "waiting for loads and atomics"},
        [DELAY_STORES] = {"memory latency", "waiting for stores"},
        [DELAY_SCRATCH] = {"memory latency", "waiting for scratch memory, as for spills"},
        [DELAY_SCALAR] = {"memory latency", "waiting for scalar loads"},
        [DELAY_LDS] = {"LDS latency", "waiting for LDS"},
        [DELAY_BARRIERS] = {"barriers", "waiting for other waves"},
        [DELAY_RESULTS] = {"dependencies", "waiting for ALU results"},
        [DELAY_BRANCHES] = {"branches", "branching"},
        [DELAY_ISSUE] = {"issue", "issuing instructions, one after another"},
    };
    FOR_EACH_COST(cost, profile) {
        const struct opcode *opcode = opcode_of(profile, cost);
        add_demand(&delays[awaited_as(opcode)], cost->statement, (double)cost->use.awaited);
        add_demand(&delays[stalled_as(opcode)], cost->statement, (double)cost->stalled);
        add_demand(&delays[DELAY_ISSUE], cost->statement, (double)cost->issuing);
    }
    *kind = 0;
    for (enum delay delay = 1; delay < DELAY_COUNT; delay++)
        *kind = delays[delay].demand > delays[*kind].demand ? delay : *kind;
    return delays[*kind];
}

/* More loads at a time, or wider ones, hide the latency. */
static void name_loads_in_flight(struct sentence *sentence)
{
    enum { FEW_LOADS = 2, WORD = 4 };
    const struct profile *profile = sentence->profile;
    double loads = 0, bytes = 0, latency = 0;
    FOR_EACH_COST(cost, profile) {
        const struct opcode *opcode = opcode_of(profile, cost);
        if (opcode->action != ACTION_LOAD || awaited_as(opcode) != DELAY_LOADS)
            continue;
        loads += (double)cost->executions;
        bytes += (double)cost->executions * opcode->access.size;
        latency += (double)cost->use.latency;
    }
    double in_flight = part_of(latency, (double)profile->stalls[COUNTER_LOAD]);
    if (in_flight < 1 || bytes == 0)
        return;
    bool is_narrow = bytes < WORD * loads;
    if (is_narrow || in_flight < FEW_LOADS)
        sentence->bound.cause = is_narrow ? "narrow-accesses" : "few-loads-in-flight";
    g_string_append_printf(sentence->out, ", with %.1f loads of %.3g byte%s a lane in flight at a time",
                           in_flight, bytes / loads, bytes == loads ? "" : "s");
}

static void tell_delay(struct sentence *sentence, enum delay kind, const struct suspect *delay)
{
    const struct profile *profile = sentence->profile;
    sentence->bound.by = delay->key;
    sentence->bound.cause = kind == DELAY_SCRATCH ? waste_key(WASTE_SCRATCH) : NULL;
    g_string_append_printf(sentence->out, "%s: waves spend %.0f%% of their time %s", delay->key,
                           100 * part_of(delay->demand, (double)profile->wave_cycles), delay->words);
    name_place(sentence, ", most of all",
               delay->demand > 0 && kind != DELAY_ISSUE ? delay->statement : NO_STATEMENT);
    if (kind == DELAY_LOADS)
        name_loads_in_flight(sentence);
    if (profile->occupancy.limit != LIMITED_BY_WAVE_SLOTS)
        name_occupancy(sentence);
}

struct bound bound_of(const struct profile *profile)
{
    enum resource busiest = RESOURCE_DISPATCHER, fullest = RESOURCE_DISPATCHER;
    for (enum resource resource = busiest + 1; resource < RESOURCE_COUNT; resource++) {
        busiest = pressure_on(profile, resource) > pressure_on(profile, busiest) ? resource : busiest;
        fullest = profile->queued[resource] > profile->queued[fullest] ? resource : fullest;
    }
    enum delay kind;
    struct suspect delay = main_delay(profile, &kind);
    struct sentence sentence = {profile, .out = g_string_new("Bound by ")};
    if (pressure_on(profile, busiest) >= SATURATED)
        tell_resource(&sentence, busiest);
    else if ((double)profile->queued[fullest] > delay.demand)
        tell_resource(&sentence, fullest);
    else
        tell_delay(&sentence, kind, &delay);
    sentence.bound.text = g_string_free(g_string_append_c(sentence.out, '.'), FALSE);
    return sentence.bound;
}
