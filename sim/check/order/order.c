#include "sim/check/order/order.h"

#include "sim/check/order/barrier_operations.h"
#include "sim/check/order/faults.h"
#include "sim/check/order/report.h"
#include "sim/check/order/workgroup/workgroup.h"
#include "sim/findings/hazard_findings.h"
#include "sim/lower/lower.h"

struct order_check {
    struct inspection *inspection;
    GHashTable *faults; /* NULL until there is one. */
    /* Sets of OPERATION_BIT: all that the function has, and those that may be in flight at a signal. */
    unsigned operations, at_signals;
    bool copies_may_conflict, has_barrier, has_flags, has_device_invalidate;
    bool has_split_barrier;  /* A signal or wait that does not stand in the usual pair. */
    bool has_other_meetings; /* Waves may wait for each other by other means than a barrier for all. */
};

struct order_check *order_new(struct inspection *inspection)
{
    return g_memdup2(&(struct order_check){inspection}, sizeof(struct order_check));
}

/* An instruction that must not be issued while operations of some kind are in flight. */
static void exclude(struct order_check *order, const struct scoreboard *board, struct order_fault fault,
                    unsigned operations, unsigned tag_bits)
{
    for (const struct claim *claim = board->claims; claim < board->claims + board->count; claim++) {
        if (!claim_marks(claim, operations) || (claim->reg & tag_bits) != tag_bits)
            continue;
        if (!order->faults)
            order->faults = order_faults_new();
        fault.cause = claim->statement;
        fault.stream = claim->stream;
        fault.age = claim->age;
        order_faults_add(order->faults, &fault);
    }
}

/* On gfx10 and gfx11 that takes two instructions, of which one alone is a workgroup's acquire. */
static bool may_acquire_for_device(const struct target *target, const struct instruction *instruction)
{
    return (target->family >= FAMILY_GFX10_1 && target->family <= FAMILY_GFX11) ||
           invalidates_for_device(target, instruction);
}

static void observe_exclusions(struct order_check *order, const struct scoreboard *board, uint32_t statement,
                               unsigned tag)
{
    const struct target *target = order->inspection->program->target;
    const struct instruction *instruction = instruction_at(order->inspection, statement);
    /* Only LLVM's memory model says that buffer_wbl2 needs the wait, and LLVM 22 itself often drops it. */
    enum severity of_write_back = target_is_gfx12(target) ? SEVERITY_ERROR : SEVERITY_WARNING;
    if (tag & TAG_FLAG)
        exclude(order, board, (struct order_fault){statement, FAULT_WRITE_BACK, .severity = of_write_back},
                OPERATION_BIT(WRITE_BACK), 0);
    else if (tag_operation(tag) == OPERATION_INVALIDATE && may_acquire_for_device(target, instruction))
        exclude(order, board, (struct order_fault){statement, FAULT_FLAG_READ, .severity = SEVERITY_WARNING},
                GLOBAL_OPERATIONS | FLAT_OPERATIONS, TAG_POLL);
    else if (deallocates_vgprs(target, instruction))
        exclude(order, board,
                (struct order_fault){statement, FAULT_SCRATCH_STORE, .severity = SEVERITY_ERROR},
                OPERATION_BIT(SCRATCH_WRITE), 0);
}

/* A flat access is an LDS one on the counter for LDS, and a global one on the other. */
static unsigned operations_in_flight(const struct order_check *order, const struct scoreboard *board)
{
    unsigned operations = 0;
    for (const struct claim *claim = board->claims; claim < board->claims + board->count; claim++) {
        unsigned operation = claim->count ? 0 : 1U << tag_operation(claim->reg);
        if ((operation & FLAT_OPERATIONS) &&
            order->inspection->rules.streams[claim->stream].counter != COUNTER_DS)
            operation = operation & WRITING_OPERATIONS ? OPERATION_BIT(GLOBAL_WRITE) : 0;
        operations |= operation;
    }
    return operations;
}

/* Whether the next operation on a barrier, going by `step` within the block, is that on the workgroup's. */
static bool has_partner(const struct inspection *inspection, uint32_t statement, int step,
                        enum barrier_operation wanted)
{
    const struct block *block = &inspection->blocks->all[block_of(inspection->blocks, statement)];
    for (uint32_t i = statement + step; i - block->first < block->end - block->first; i += step) {
        const struct instruction *instruction = instruction_at(inspection, i);
        if (barrier_operation_of(instruction) != BARRIER_NO_OPERATION)
            return barrier_operation_of(instruction) == wanted &&
                   barrier_id(instruction) == BARRIER_ID_WORKGROUP;
    }
    return false;
}

static void observe_barrier(struct order_check *order, const struct scoreboard *board, uint32_t statement,
                            enum barrier_operation operation)
{
    const struct instruction *instruction = instruction_at(order->inspection, statement);
    bool is_signal = operation == BARRIER_SIGNAL;
    if (is_signal || operation == BARRIER_SIGNAL_AND_WAIT)
        order->at_signals |= operations_in_flight(order, board);
    order->has_barrier = true;
    order->has_other_meetings |= barrier_id(instruction) >= 0;
    if (operation != BARRIER_SIGNAL_AND_WAIT && !order->has_split_barrier)
        order->has_split_barrier = barrier_id(instruction) != BARRIER_ID_WORKGROUP ||
                                   !has_partner(order->inspection, statement, is_signal ? 1 : -1,
                                                is_signal ? BARRIER_WAIT : BARRIER_SIGNAL);
}

unsigned order_observe(struct order_check *order, const struct scoreboard *board, uint32_t statement,
                       unsigned tag)
{
    const struct instruction *instruction = instruction_at(order->inspection, statement);
    const struct opcode *opcode = instruction->opcode;
    enum barrier_operation on_barrier = barrier_operation_of(instruction);
    unsigned operation = 1U << tag_operation(tag);
    if (on_barrier != BARRIER_NO_OPERATION)
        observe_barrier(order, board, statement, on_barrier);
    order->operations |= operation;
    order->has_device_invalidate |= operation == OPERATION_BIT(INVALIDATE) &&
                                    invalidates_for_device(order->inspection->program->target, instruction);
    order->has_flags |= (tag & TAG_FLAG) != 0;
    order->has_other_meetings |=
        opcode->operation == STEM_BARRIER_ARRIVE || opcode->action == ACTION_ASYNC_ARRIVE;
    if ((order->operations & COPY_OPERATIONS) && (operation & (LDS_OPERATIONS | FLAT_OPERATIONS)) &&
        !order->copies_may_conflict)
        order->copies_may_conflict =
            operations_in_flight(order, board) &
            (operation & COPY_OPERATIONS ? LDS_OPERATIONS | FLAT_OPERATIONS : COPY_OPERATIONS);
    observe_exclusions(order, board, statement, tag);
    /* One with no scope reaches no cache, and is no release. LLVM 23 starts gfx1250 kernels with it. */
    if (operation == OPERATION_BIT(WRITE_BACK) &&
        !cache_effect_of(memory_system_of(order->inspection->program->target), instruction, MEMORY_FINE)
             .writes_back)
        return OPERATION_OTHER;
    return tag;
}

/* The kinds of access that the walk must follow, a bit each. */
static unsigned operations_to_track(const struct order_check *order)
{
    const struct inspection *inspection = order->inspection;
    const struct target *target = inspection->program->target;
    unsigned tracked = 0, in_lds = LDS_OPERATIONS | FLAT_OPERATIONS;
    if (order->copies_may_conflict || (order->at_signals & (LDS_OPERATIONS | OPERATION_BIT(FLAT_WRITE))) ||
        ((order->operations & COPY_OPERATIONS) && order->has_barrier))
        tracked |= in_lds;
    /* The waves of one CU see each other's accesses in order. */
    bool may_be_used = order->has_flags || (order->operations & OPERATION_BIT(GLOBAL_WRITE));
    if ((order->at_signals & OPERATION_BIT(GLOBAL_WRITE)) && may_be_used &&
        target->family >= FAMILY_GFX10_1 && lowering_for(target, inspection->function).spans_cus)
        tracked |= GLOBAL_OPERATIONS | FLAT_OPERATIONS;
    if ((order->at_signals & OPERATION_BIT(INVALIDATE)) && order->has_device_invalidate &&
        target->family == FAMILY_GFX120X)
        tracked |= OPERATION_BIT(INVALIDATE) | OPERATION_BIT(GLOBAL_READ) | OPERATION_BIT(FLAT_READ);
    return tracked;
}

/* A struct wait for each statement before which a register needs one. One cause gives one finding. */
static GHashTable *waits_assumed(const struct program *program, const GArray *hazards)
{
    GHashTable *waits = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (unsigned i = 0; i < hazards->len; i++) {
        const struct hazard *hazard = &g_array_index(hazards, struct hazard, i);
        struct wait *wait = g_hash_table_lookup(waits, GUINT_TO_POINTER(hazard->statement));
        if (hazard_rule(hazard) != &rule_missing_wait ||
            program_allows(program, hazard->statement, rule_missing_wait.name))
            continue;
        if (wait)
            wait_combine(wait, &hazard->mend);
        else
            g_hash_table_insert(waits, GUINT_TO_POINTER(hazard->statement),
                                g_memdup2(&hazard->mend, sizeof *wait));
    }
    return waits;
}

static void follow_waves(const struct order_check *order, unsigned tracked, const GArray *hazards)
{
    struct inspection *inspection = order->inspection;
    g_autoptr(GHashTable) waits = waits_assumed(inspection->program, hazards);
    struct slice slice;
    slice_init(&slice, inspection, tracked, waits);
    struct workgroup_question question = {order->has_barrier && !order->has_other_meetings && !slice.sleeps,
                                          order->operations & COPY_OPERATIONS, order->has_split_barrier};
    bool is_complete = false;
    g_autoptr(GHashTable) faults =
        inspection->budget < 0 ? NULL : find_workgroup_faults(&slice, question, &is_complete);
    slice_clear(&slice);
    if (faults)
        report_order_faults(inspection, faults);
    if (!is_complete)
        inspection_report(
            inspection, &rule_undecided, inspection->function->first, NULL,
            "undecided: the ways in which this function's waves can meet at barriers were too many "
            "to follow");
}

void order_finish(struct order_check *order, const GArray *hazards)
{
    unsigned tracked = operations_to_track(order);
    if (order->faults) {
        report_order_faults(order->inspection, order->faults);
        g_hash_table_unref(order->faults);
    }
    if (tracked || order->has_split_barrier)
        follow_waves(order, tracked, hazards);
    g_free(order);
}
