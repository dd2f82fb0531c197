#include "sim/run/machine/pipeline.h"

#include "base/rounding.h"
#include "isa/register_uses.h"

enum { SLEEP_UNIT = 64, SLEEP_MASK = 127, NOP_MASK = 15 };
/* No instruction names more, even with every operand at its widest. */
enum { MAX_REGISTERS_NAMED = 512 };

struct rate {
    uint32_t issue, latency;
};

static struct rate vector_rate(const struct machine *machine, const struct opcode *opcode)
{
    const struct rate rates[] = {
        [RATE_FULL] = {1, machine->valu_latency},
        [RATE_HALF] = {machine->half_rate_issue, machine->half_rate_latency},
        [RATE_QUARTER] = {machine->quarter_rate_issue, machine->quarter_rate_latency},
        [RATE_TRANSCENDENTAL] = {machine->transcendental_issue, machine->transcendental_latency},
        [RATE_DOUBLE] = {machine->double_issue, machine->double_latency},
        [RATE_MATRIX_16_BIT] = {machine->matrix_issue, machine->matrix_latency},
        [RATE_MATRIX_OTHER] = {machine->matrix_8bit_issue, machine->matrix_latency},
    };
    struct rate rate = rates[opcode->rate];
    if (opcode->traits & OPCODE_SCALAR_RESULT)
        rate.issue = 1;
    return rate;
}

/* A wave64 takes two passes, except through the matrix unit, whose work is the same, and where each of the
 * SIMD's two ALUs can take a half. */
uint32_t vector_issue_cycles(const struct machine *machine, const struct instruction *instruction,
                             bool wave64)
{
    const struct opcode *opcode = instruction->opcode;
    uint32_t pass = vector_rate(machine, opcode).issue;
    if (!wave64 || opcode->action == ACTION_MATRIX)
        return pass;
    bool is_simple = (opcode->traits & OPCODE_EITHER_ALU) && !instruction_crosses_lanes(instruction);
    return pass * (is_simple ? machine->wave64_simple_passes : 2);
}

static uint32_t control_cycles(const struct instruction *instruction)
{
    enum stem stem = instruction->opcode->stem;
    uint32_t operand = instruction->explicit_count > 0 ? instruction->operands[0].integer : 0;
    if (stem == STEM_DELAY_ALU)
        return 0;
    if (stem == STEM_SLEEP)
        return (operand & SLEEP_MASK) * SLEEP_UNIT + 1;
    return stem == STEM_NOP ? (operand & NOP_MASK) + 1 : 1;
}

static struct issue_timing classify(const struct machine *machine, const struct instruction *instruction,
                                    bool wave64)
{
    const struct opcode *opcode = instruction->opcode;
    struct issue_timing timing = {.reader = READER_OTHER, .issue = 1, .is_memory = opcode->unit >= UNIT_SMEM};
    if (opcode->unit == UNIT_VALU) {
        struct rate rate = vector_rate(machine, opcode);
        timing.alu = opcode->action == ACTION_TRANSCENDENTAL ? ALU_TRANSCENDENTAL : ALU_VECTOR;
        timing.reader = READER_VALU;
        timing.issue = vector_issue_cycles(machine, instruction, wave64);
        timing.latency = rate.latency + timing.issue - rate.issue;
        timing.drain =
            machine->valu_drain_latency + timing.latency - MIN(timing.latency, machine->valu_latency);
    } else if (opcode->unit == UNIT_SALU) {
        bool is_float = type_is_float(opcode->type) || type_is_float(opcode->source_type);
        timing.alu = ALU_SCALAR;
        timing.reader = action_transfers_control(opcode->action) ? READER_OTHER : READER_SALU;
        timing.latency = is_float ? machine->salu_float_latency : machine->salu_latency;
        timing.drain = timing.latency - 1 + machine->salu_drain_latency;
    } else if (opcode->unit == UNIT_CONTROL) {
        timing.issue = control_cycles(instruction);
        timing.interlock = timing.issue > 0 ? INTERLOCK_MEMORY : INTERLOCK_NONE;
    } else if (opcode->action != ACTION_INVALIDATE && opcode->action != ACTION_WRITE_BACK) {
        timing.interlock = opcode->unit == UNIT_SMEM ? INTERLOCK_SALU : INTERLOCK_VALU;
    }
    bool stores = unit_is_vmem(opcode->unit) && opcode->action == ACTION_STORE;
    timing.control_delay = stores ? machine->control_after_store : machine->control_after_memory;
    /* A transcendental takes one slot of the VALU, which other instructions then use while it runs. */
    timing.slots = timing.alu == ALU_TRANSCENDENTAL ? 1 : timing.issue;
    timing.is_matrix = opcode->action == ACTION_MATRIX;
    timing.occupancy = timing.is_matrix ? 1 : timing.slots;
    timing.queue_cycles = timing.is_matrix ? machine->matrix_queue_cycles : 0;
    return timing;
}

struct register_list {
    uint16_t count, items[MAX_REGISTERS_NAMED];
};

static void list_add(struct register_list *list, unsigned item)
{
    if (list->count < MAX_REGISTERS_NAMED)
        list->items[list->count++] = item;
}

static const uint16_t *list_keep(const struct register_list *list, uint16_t *count, struct arena *arena)
{
    *count = list->count;
    return list->count ? arena_copy(arena, list->items, list->count * sizeof list->items[0]) : NULL;
}

static uint64_t pair_bit(unsigned reg)
{
    return reg < REG_TTMP ? UINT64_C(1) << reg / 2 : 0;
}

struct register_lists {
    struct register_list reads, vector_writes, scalar_writes;
    struct register_slots *slots;
};

static unsigned first_slot(struct register_slots *slots, unsigned reg)
{
    if (slots->by_register[reg] == IDLE_SLOT) {
        slots->by_register[reg] = slots->given + 1;
        slots->given += register_is_vector(reg) ? 1 : READER_COUNT;
    }
    return slots->by_register[reg];
}

static void note_register(struct issue_timing *timing, struct register_lists *lists, unsigned reg,
                          unsigned flags)
{
    bool is_read = flags & OPERAND_READ, is_written = (flags & OPERAND_WRITTEN) && timing->alu != ALU_NONE;
    if (register_is_vector(reg) && reg < REG_VGPR + MAX_VGPRS) {
        /* Pairs that are 64 apart share a bit. */
        uint64_t pair = UINT64_C(1) << reg / 2 % 64;
        timing->sources |= is_read && timing->is_memory ? pair : 0;
        timing->overwrites |= is_written ? pair : 0;
        if (is_read)
            list_add(&lists->reads, first_slot(lists->slots, reg));
        if (is_written)
            list_add(&lists->vector_writes, first_slot(lists->slots, reg));
    } else if (reg <= REG_SCC) {
        timing->pairs_read |= is_read && timing->reader == READER_VALU ? pair_bit(reg) : 0;
        if (is_read)
            list_add(&lists->reads, first_slot(lists->slots, reg) + timing->reader);
        if (is_written) {
            list_add(&lists->scalar_writes, reg);
            list_add(&lists->scalar_writes, first_slot(lists->slots, reg));
        }
    }
}

struct issue_timing issue_timing_of(const struct machine *machine, const struct instruction *instruction,
                                    bool wave64, struct register_slots *slots, struct arena *arena)
{
    struct issue_timing timing = classify(machine, instruction, wave64);
    struct register_lists lists = {.slots = slots};
    FOR_EACH_USE(use, instruction, wave64, OPERAND_READ | OPERAND_WRITTEN)
        for (unsigned k = 0; k < use.count; k++)
            note_register(&timing, &lists, use.first + k, use.operand->flags);
    for (unsigned i = 0; i < READS_AT_ONCE; i++)
        timing.first_reads[i] = i < lists.reads.count ? lists.reads.items[i] : IDLE_SLOT;
    timing.reads = list_keep(&lists.reads, &timing.read_count, arena);
    timing.vector_writes = list_keep(&lists.vector_writes, &timing.vector_write_count, arena);
    timing.scalar_writes = list_keep(&lists.scalar_writes, &timing.scalar_write_count, arena);
    timing.scalar_write_count /= 2;
    timing.slot_end = slots->given + 1;
    return timing;
}

void issue_timing_add_demand(const struct issue_timing *timing, uint64_t executions, uint64_t *demand)
{
    if (timing->alu != ALU_NONE)
        demand[timing->alu == ALU_SCALAR ? RESOURCE_SALU : RESOURCE_VALU] += executions * timing->slots;
    if (timing->alu == ALU_TRANSCENDENTAL || timing->is_matrix)
        demand[timing->is_matrix ? RESOURCE_MATRIX : RESOURCE_TRANSCENDENTAL] += executions * timing->issue;
}

void issue_timing_add_bank_stall(struct issue_timing *timing, unsigned cycles)
{
    timing->bank_stall = cycles;
    timing->issue += cycles;
    timing->occupancy += cycles;
    timing->slots += cycles;
    timing->latency += cycles;
    timing->drain += cycles;
}

void pipeline_restart(struct pipeline *pipeline, uint64_t cycle)
{
    /* Times that are past hold nothing up. */
    bool is_past = true;
    for (unsigned reader = 0; reader < READER_COUNT; reader++)
        is_past &= pipeline->all_ready[reader] <= cycle;
    *pipeline = (struct pipeline){.ready = pipeline->ready, .slot_count = pipeline->slot_count};
    if (!is_past)
        memset(pipeline->ready, 0, pipeline->slot_count * sizeof *pipeline->ready);
}

void pipeline_grow(struct pipeline *pipeline, unsigned slot_count)
{
    enum { GRANULE = 16 };
    unsigned count = round_up(slot_count, GRANULE);
    pipeline->ready = g_renew(uint64_t, pipeline->ready, count);
    while (pipeline->slot_count < count)
        pipeline->ready[pipeline->slot_count++] = 0;
}

/* Once a VALU has read an SGPR pair, results written to it are no longer forwarded. */
void pipeline_write_scalars(struct pipeline *pipeline, const struct machine *machine,
                            const struct issue_timing *timing, uint64_t issue)
{
    bool by_salu = timing->alu == ALU_SCALAR;
    uint64_t forwarded = issue + (by_salu ? timing->latency : timing->issue);
    uint64_t drained = issue + timing->drain;
    uint64_t guarded = by_salu ? forwarded - 1 + machine->salu_hazard_latency : drained;
    for (unsigned i = 0; i < timing->scalar_write_count; i++) {
        unsigned reg = timing->scalar_writes[2 * i];
        uint64_t *by_reader = &pipeline->ready[timing->scalar_writes[2 * i + 1]];
        uint64_t ready = pipeline->pairs_read_by_valu & pair_bit(reg) ? guarded : forwarded;
        by_reader[READER_SALU] = by_salu ? ready : drained;
        by_reader[READER_VALU] = ready;
        by_reader[READER_OTHER] = drained;
    }
    for (unsigned reader = 0; reader < READER_COUNT; reader++)
        delay_until(&pipeline->all_ready[reader], MAX(drained, guarded));
    if (by_salu)
        pipeline->interlocks[INTERLOCK_SALU] = drained;
}
