#include "sim/check/order/workgroup/steps.h"

#include "base/bits.h"
#include "isa/register_uses.h"
#include "isa/vgpr_banks.h"
#include "sim/check/order/workgroup/barriers.h"
#include "sim/check/paths/definitions.h"
#include "sim/check/paths/pointers.h"
#include "sim/check/paths/values.h"
#include "sim/check/values/arithmetic.h"
#include "sim/claims.h"

void stepper_init(struct stepper *stepper, const struct slice *slice, const struct walk_options *options)
{
    struct inspection *inspection = slice->inspection;
    struct value_store *store = value_store_new();
    struct condition_store *conditions = condition_store_new(store);
    *stepper = (struct stepper){
        inspection,
        slice,
        *options,
        order_faults_new(),
        g_hash_table_new(NULL, NULL),
        .addresses = {&stepper->items},
        .merger = {&stepper->items, conditions},
        .named_results =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free),
        .conditions = conditions,
        .registers = {store, inspection->program, values_launch_state(inspection), inspection->rules.wave64},
    };
    stepper->conflicts = (struct conflict_search){inspection, stepper->faults, options->finds_races,
                                                  &stepper->items, conditions};
    work_items_init(&stepper->items, store, options->work_items, inspection->rules.wave64, options->shape);
}

void stepper_clear(struct stepper *stepper)
{
    g_hash_table_unref(stepper->faults);
    g_hash_table_unref(stepper->performed);
    g_hash_table_unref(stepper->named_results);
    address_reader_clear(&stepper->addresses);
    known_misses_clear(&stepper->conflicts.misses);
    work_items_clear(&stepper->items);
    condition_store_free(stepper->conditions);
    value_store_free(stepper->registers.store);
}

/* Values. */

enum { MAX_SOURCE_WORDS = 12 };

/* What a result with no formula is computed from. It has no padding. */
struct result_sources {
    const struct opcode *opcode;
    uint64_t constants;
    uint32_t phase, word;
    const struct value *words[MAX_SOURCE_WORDS];
};

struct named_result {
    const struct value *leaf;
    uint32_t waves; /* Those that have loaded it. */
};

struct naming {
    struct stepper *stepper;
    struct result_sources sources;
    enum variation variation;
    uint32_t loading_waves; /* Of a load that may give a wave something else the next time; else none. */
};

static bool is_plain_computation(const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    enum stem stem = opcode->stem;
    /* Compiled code reads from there whether its workgroup is in a cluster. */
    if (stem == STEM_GETREG)
        return hwreg_decode(instruction->operands[1].integer).id == HWREG_IB_STS2;
    if (opcode->unit >= UNIT_SMEM)
        return opcode->action == ACTION_LOAD && opcode->unit != UNIT_SCRATCH && opcode->unit != UNIT_FLAT &&
               !(opcode->traits & (OPCODE_ADDS_LANE | OPCODE_TRANSPOSES));
    return !instruction_dpp_pattern(instruction) && opcode->action <= ACTION_DOUBLE && !instruction->dual &&
           !(opcode->traits & OPCODE_INDEXED) && stem != STEM_CLOCK &&
           (stem < STEM_READLANE || stem > STEM_SWIZZLE);
}

/* False if the result may depend on more than these. */
static bool gather_sources(struct naming *naming, const struct instruction *instruction)
{
    struct register_reader reader = registers_reader(&naming->stepper->registers);
    struct result_sources *sources = &naming->sources;
    unsigned count = 0;
    for (unsigned i = 0; i < instruction->modifier_count; i++)
        sources->constants = (sources->constants * 1000003 + instruction->modifiers[i].id) * 1000003 +
                             instruction->modifiers[i].value;
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        const struct operand *operand = &instruction->operands[i];
        sources->constants = (sources->constants * 1000003 + operand->flags) * 1000003 +
                             (operand->count ? 0 : operand->integer);
        bool only_masks =
            operand->reg == REG_EXEC && (operand->flags & OPERAND_HIDDEN) && !instruction->writes_scalar;
        if (!(operand->flags & OPERAND_READ) || only_masks)
            continue;
        for (unsigned k = 0; k < operand_width(operand, reader.wave64); k++) {
            if (count == MAX_SOURCE_WORDS || operand->kind == OPERAND_SOURCE)
                return false;
            sources->words[count] =
                reader.read(reader.context, banked_register(instruction, operand, reader.vgpr_msbs) + k);
            naming->variation = MAX(naming->variation, sources->words[count]->variation);
            count++;
        }
    }
    return true;
}

static const struct value *name_result(void *context, const struct value *leaf)
{
    struct naming *naming = context;
    struct value named = *leaf;
    named.kind = VALUE_JOIN;
    named.variation = MIN(leaf->variation, naming->variation);
    if (named.variation == VARIES_BY_LANE && naming->loading_waves)
        return leaf;
    g_autoptr(GBytes) key = g_bytes_new(&naming->sources, sizeof naming->sources);
    struct named_result *known = g_hash_table_lookup(naming->stepper->named_results, key);
    if (!known)
        g_hash_table_insert(naming->stepper->named_results, g_steal_pointer(&key),
                            known = g_new0(struct named_result, 1));
    if (!known->leaf || (known->waves & naming->loading_waves))
        *known = (struct named_result){value_leaf(naming->stepper->items.store, named)};
    known->waves |= naming->loading_waves;
    return known->leaf;
}

/* Waves that compute the same from the same sources agree, even where there is no formula, as in a division.
 * So do waves that load from one address between the same barriers, or at any time through the scalar cache,
 * which is for memory that does not change. */
static void compute(struct stepper *stepper, uint32_t phase, const struct wave_group *group,
                    struct statement_slice slice)
{
    uint32_t statement = group->statement;
    struct register_values *registers = &stepper->registers;
    const struct instruction *instruction = instruction_at(stepper->inspection, statement);
    const struct opcode *opcode = instruction->opcode;
    bool is_polled = effects_for(stepper->inspection, instruction)->tag & TAG_POLL;
    bool may_change = opcode->unit > UNIT_SMEM;
    struct naming naming = {
        stepper, {opcode, .phase = may_change ? phase : 0}, .loading_waves = may_change ? group->waves : 0};
    bool has_formula =
        opcode->unit < UNIT_SMEM && !instruction->modifier_count && arithmetic_is_known(opcode);
    bool can_name = !has_formula && is_plain_computation(instruction) && !is_polled &&
                    gather_sources(&naming, instruction);
    FOR_EACH_USE(use, instruction, registers->wave64, OPERAND_WRITTEN) {
        unsigned first = use_in_bank(&use, slice.vgpr_msbs);
        /* What the inactive lanes hold was not computed. */
        for (unsigned reg = first; reg < first + use.count && register_is_vector(reg); reg++)
            if (!(slice.roles & ROLE_UPDATES))
                registers->of[reg] = register_leaf(registers->store, VALUE_RESULT, reg, statement, 0);
    }
    uint32_t site = ++stepper->merger.last_site;
    registers_step(registers, statement, site);
    FOR_EACH_USE(use, instruction, registers->wave64, can_name ? OPERAND_WRITTEN : 0) {
        const struct value **results = &registers->of[use_in_bank(&use, slice.vgpr_msbs)];
        for (unsigned i = 0; i < use.count; i++, naming.sources.word++) {
            const struct value *named =
                results[i]->site == site
                    ? value_substitute(registers->store, results[i], site, name_result, &naming)
                    : NULL;
            results[i] = named ? named : results[i];
        }
    }
}

static void forget(struct stepper *stepper, unsigned first, unsigned end, uint32_t statement)
{
    uint32_t site = ++stepper->merger.last_site;
    for (unsigned reg = first; reg < end; reg++)
        stepper->registers.of[reg] = register_leaf(stepper->items.store, VALUE_RESULT, reg, statement, site);
}

/* An index is never negative, so the registers below an indexed result keep their values. */
static void compute_with_index(struct stepper *stepper, uint32_t statement, struct statement_slice slice)
{
    FOR_EACH_USE(use, instruction_at(stepper->inspection, statement), stepper->registers.wave64,
                 OPERAND_WRITTEN) {
        bool scatters = (slice.roles & ROLE_SCATTERS) && register_is_vector(use.first);
        forget(stepper, use.first,
               scatters ? MAX(REG_VGPR + 256, use.first + use.count) : use.first + use.count, statement);
    }
}

void settle_group(struct stepper *stepper, struct wave_group *group, uint32_t statement)
{
    group->statement = statement;
    group->live = slice_live_at(stepper->slice, statement);
    group->values = g_renew(const struct value *, group->values, group->live->count);
    for (unsigned i = 0; i < group->live->count; i++)
        group->values[i] = registers_read(&stepper->registers, group->live->of[i].reg);
}

void step_over_call(struct stepper *stepper, struct wave_group *group, uint32_t statement)
{
    const struct live_registers *live = slice_live_at(stepper->slice, statement + 1);
    for (unsigned i = 0; live && i < live->count; i++)
        if (!register_is_kept_by_calls(live->of[i].reg))
            forget(stepper, live->of[i].reg, live->of[i].reg + 1, statement);
    DROP_ACCESSES(group->in_flight, !(STREAMS_KEPT_BY_CALLS & STREAM_BIT(access->stream)));
    if (!stepper->options.has_split_barrier)
        return;
    group->barriers.unsure = UINT32_MAX;
    group->barriers.signalled = 0;
    group->barriers.joined = group->barriers.joined ? group->barriers.joined : NAMED_BARRIERS;
}

/* Counters. */

static void retire(const struct counter_rules *rules, GArray *in_flight, const struct wait *wait)
{
    DROP_ACCESSES(in_flight, access->age >= wait->count[rules->streams[access->stream].counter]);
}

static void count(const struct counter_rules *rules, GArray *in_flight, const struct effects *effects)
{
    if (effects->waited)
        retire(rules, in_flight, &effects->wait);
    for (unsigned i = 0; i < effects->event_count; i++) {
        enum stream stream = effects->events[i].stream;
        if (rules->streams[stream].ordered && effects->events[i].weight)
            DROP_ACCESSES(in_flight,
                          access->stream == stream && ++access->age >= rules->streams[stream].limit);
    }
}

/* Accesses. */

static unsigned traits_of(struct stepper *stepper, const struct instruction *instruction, unsigned tag)
{
    unsigned traits = tag & TAG_FLAG ? ACCESS_IS_FLAG : 0;
    if (instruction->opcode->unit == UNIT_TENSOR)
        return tensor_may_arrive(&stepper->addresses, &stepper->registers, instruction) ? ACCESS_ARRIVES : 0;
    return traits | (tag & TAG_POLL ? 0 : ACCESS_IS_CACHED);
}

/* A flat instruction is an access to LDS, and another to memory. Returns how many. */
static unsigned describe_accesses(struct stepper *stepper, const struct wave_group *group,
                                  struct tracked_access accesses[2])
{
    struct inspection *inspection = stepper->inspection;
    const struct instruction *instruction = instruction_at(inspection, group->statement);
    const struct effects *effects = effects_for(inspection, instruction);
    enum operation_kind kind = tag_operation(effects->tag);
    struct tracked_access access = {.statement = group->statement,
                                    .signal = NO_STATEMENT,
                                    .kind = kind,
                                    .stream = effects->events[0].stream,
                                    .traits = traits_of(stepper, instruction, effects->tag),
                                    .waves = group->waves};
    unsigned reach = (FLAT_OPERATIONS | GLOBAL_OPERATIONS) >> kind & 1
                         ? memory_reached(inspection, group->statement)
                         : REACHES_GLOBAL;
    access.bytes = reach_of_access(&stepper->addresses, &stepper->registers, instruction);
    unsigned count = 0;
    if (FLAT_OPERATIONS >> kind & 1) {
        bool writes = kind == OPERATION_FLAT_WRITE;
        accesses[0] = access;
        accesses[0].kind = writes ? OPERATION_LDS_WRITE : OPERATION_LDS_READ;
        accesses[0].stream = effects->events[1].stream;
        accesses[0].traits = reach == REACHES_LDS ? 0 : ACCESS_IS_FLAT;
        count = (reach & REACHES_LDS) && (stepper->slice->tracked >> accesses[0].kind & 1);
        access.traits |= ACCESS_IS_FLAT;
        access.kind = writes ? OPERATION_GLOBAL_WRITE : OPERATION_GLOBAL_READ;
    }
    if ((reach & REACHES_GLOBAL) && (stepper->slice->tracked >> access.kind & 1))
        accesses[count++] = access;
    return count;
}

/* An LDS read of one word by the whole wave is how a barrier in LDS is polled. */
static bool may_poll_lds(const struct tracked_access *access)
{
    const struct byte_pattern *pattern = access->bytes.pattern;
    return access->kind == OPERATION_LDS_READ &&
           (pattern->vague_waves || pattern->longest <= sizeof(uint64_t));
}

static void access_memory(struct stepper *stepper, struct workgroup_state *state, struct wave_group *group)
{
    struct tracked_access parts[2];
    unsigned part_count = describe_accesses(stepper, group, parts);
    for (unsigned i = 0; i < part_count; i++) {
        if (may_poll_lds(&parts[i]))
            DROP_ACCESSES(group->in_flight, access->traits & ACCESS_ARRIVES);
        find_conflicts(&stepper->conflicts, group, &parts[i]);
        if (stepper->options.finds_races && (parts[i].bytes.pattern->waves & group->waves))
            g_hash_table_add(stepper->performed, GUINT_TO_POINTER(group->statement));
    }
    const struct instruction *instruction = instruction_at(stepper->inspection, group->statement);
    count(&stepper->inspection->rules, group->in_flight, effects_for(stepper->inspection, instruction));
    for (unsigned i = 0; i < part_count; i++) {
        if (parts[i].kind != OPERATION_GLOBAL_READ)
            accesses_cover(group->in_flight, &parts[i]);
        if ((stepper->options.finds_missing_barriers || stepper->options.finds_races) &&
            (LDS_OPERATIONS >> parts[i].kind & 1))
            barriers_expose(state, group, &parts[i]);
    }
}

/* A wave's own invalidate comes before its later loads, whatever the other waves have in flight. */
static void invalidate(struct stepper *stepper, struct wave_group *group)
{
    const struct instruction *instruction = instruction_at(stepper->inspection, group->statement);
    const struct effects *effects = effects_for(stepper->inspection, instruction);
    count(&stepper->inspection->rules, group->in_flight, effects);
    if (!invalidates_for_device(stepper->inspection->program->target, instruction))
        return;
    DROP_ACCESSES(group->exposed, access->kind == OPERATION_INVALIDATE);
    accesses_cover(group->in_flight, &(struct tracked_access){.statement = group->statement,
                                                              .signal = NO_STATEMENT,
                                                              .kind = OPERATION_INVALIDATE,
                                                              .stream = effects->events[0].stream,
                                                              .waves = group->waves});
}

/* Barriers. */

/* M0 names a barrier in its low five bits, and may do so differently in each wave. */
static uint32_t barriers_named(struct stepper *stepper, const struct wave_group *group,
                               const struct instruction *instruction)
{
    if (instruction->opcode->stem == STEM_BARRIER_LEAVE)
        return 0;
    if (!instruction->explicit_count || instruction->operands[0].kind != OPERAND_REGISTER)
        return barrier_set(barrier_id(instruction));
    const struct item_table *ids =
        known_table(&stepper->items, value_with(stepper->items.store, VALUE_AND,
                                                registers_read(&stepper->registers, REG_M0), 31));
    uint32_t barriers = 0;
    FOR_EACH_BIT(wave, group->waves) {
        uint64_t id = table_entry_of_wave(&stepper->items, ids, wave);
        barriers |= id == UNKNOWN_ENTRY ? NAMED_BARRIERS : barrier_set((int)id);
    }
    return barriers;
}

static void step_event(struct stepper *stepper, struct workgroup_state *state, struct wave_group *group)
{
    const struct instruction *instruction = instruction_at(stepper->inspection, group->statement);
    const struct effects *effects = effects_for(stepper->inspection, instruction);
    enum barrier_operation operation = barrier_operation_of(instruction);
    if (operation != BARRIER_NO_OPERATION) {
        count(&stepper->inspection->rules, group->in_flight, effects);
        barriers_step(stepper->faults, state, group, operation, barriers_named(stepper, group, instruction));
    } else if (tag_operation(effects->tag) == OPERATION_INVALIDATE) {
        invalidate(stepper, group);
    } else {
        access_memory(stepper, state, group);
    }
}

static void step_counters(struct stepper *stepper, struct wave_group *group)
{
    const struct instruction *instruction = instruction_at(stepper->inspection, group->statement);
    count(&stepper->inspection->rules, group->in_flight, effects_for(stepper->inspection, instruction));
    for (unsigned i = 0; instruction->opcode->action == ACTION_ASYNC_ARRIVE && i < group->in_flight->len;
         i++) {
        struct tracked_access *access = &g_array_index(group->in_flight, struct tracked_access, i);
        access->traits |= access->stream == STREAM_ASYNC_LOAD ? ACCESS_ARRIVES : 0;
    }
}

static void pass_milestone(struct inspection *inspection, struct wave_group *group)
{
    const struct instruction *instruction = instruction_at(inspection, group->statement);
    for (unsigned i = 0; instruction->opcode->action >= ACTION_WAIT && i < group->in_flight->len; i++) {
        struct tracked_access *access = &g_array_index(group->in_flight, struct tracked_access, i);
        access->milestones =
            milestones_add(access->milestones, milestones_of(inspection, instruction, access->stream));
    }
}

unsigned step_group(struct stepper *stepper, struct workgroup_state *state, struct wave_group *group)
{
    uint32_t index = routine_node(group->frame->routine, group->node)->block;
    const struct block *block = &stepper->inspection->blocks->all[index];
    const struct statement_slice *slices = slice_of_block(stepper->slice, index);
    unsigned work = group->live->count / 8 + 1;
    for (unsigned i = 0; i < group->live->count; i++)
        stepper->registers.of[group->live->of[i].reg] = group->values[i];
    for (; group->statement < block->end; group->statement++) {
        struct statement_slice slice = slices[group->statement - block->first];
        stepper->registers.vgpr_msbs = slice.vgpr_msbs;
        if (slice.roles & ROLE_ASSUMES)
            retire(&stepper->inspection->rules, group->in_flight,
                   g_hash_table_lookup(stepper->slice->assumed_waits, GUINT_TO_POINTER(group->statement)));
        if (slice.roles & ROLE_EVENT)
            step_event(stepper, state, group);
        else if ((slice.roles & ROLE_COUNTS) && group->in_flight->len)
            step_counters(stepper, group);
        if ((slice.roles & (ROLE_EVENT | ROLE_COUNTS)) && group->in_flight->len)
            pass_milestone(stepper->inspection, group);
        if ((slice.roles & ROLE_COMPUTES) &&
            ((slice.roles & ROLE_INDEXED) ||
             instruction_at(stepper->inspection, group->statement)->opcode->stem == STEM_GPR_IDX_ON))
            compute_with_index(stepper, group->statement, slice);
        else if (slice.roles & ROLE_COMPUTES)
            compute(stepper, state->phase, group, slice);
        work += (slice.roles & (ROLE_EVENT | ROLE_COMPUTES)) != 0;
        if (group->barriers.awaited) {
            settle_group(stepper, group, group->statement);
            break;
        }
    }
    return work;
}
