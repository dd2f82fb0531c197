/* A loop that polls a flag, followed by a load that the cache may answer with data from before the flag. */
#include "sim/check/flow/search.h"
#include "sim/check/passes.h"
#include "sim/findings/advice.h"
#include "sim/lower/lower.h"
#include "sim/memory_system.h"

/* A polling loop does little else. */
enum { LONGEST_POLLING_LOOP = 160 };

struct polling_loop {
    uint32_t first, end;
};

struct polled_registers {
    bool has[REG_COUNT];
};

/* A vector instruction's result does not follow from EXEC in any way that matters here. */
static bool is_input(const struct instruction *instruction, const struct operand *operand)
{
    return (operand->flags & OPERAND_READ) &&
           !(operand->reg == REG_EXEC && (operand->flags & OPERAND_HIDDEN) &&
             instruction->opcode->unit > UNIT_SALU);
}

static bool reads_any(const struct instruction *instruction, const struct polled_registers *set)
{
    for (unsigned i = 0; i < instruction->operand_count; i++)
        for (unsigned k = 0;
             k < instruction->operands[i].count && is_input(instruction, &instruction->operands[i]); k++)
            if (set->has[instruction->operands[i].reg + k])
                return true;
    return false;
}

static void set_results(const struct instruction *instruction, struct polled_registers *set, bool value)
{
    for (unsigned i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].flags & OPERAND_WRITTEN)
            memset(&set->has[instruction->operands[i].reg], value, instruction->operands[i].count);
}

static void propagate(const struct instruction *instruction, struct polled_registers *set)
{
    for (; instruction; instruction = instruction->dual)
        set_results(instruction, set, reads_any(instruction, set));
}

/* Unlike a compare-and-swap that retries an update, or a walk over an array, a poll repeats the same access.
 */
static bool repeats_itself(const struct inspection *inspection, struct polling_loop loop, uint32_t poll)
{
    struct polled_registers varying = {0};
    for (uint32_t i = loop.first; i < loop.end; i++)
        for (const struct instruction *half = instruction_at(inspection, i); half; half = half->dual)
            set_results(half, &varying, true);
    /* The first round clears what is set afresh from constants further down. */
    for (uint32_t i = 0, length = loop.end - loop.first; i < length + poll - loop.first; i++) {
        const struct instruction *instruction = instruction_at(inspection, loop.first + i % length);
        if (instruction->opcode->unit >= UNIT_DS)
            set_results(instruction, &varying, true);
        else
            propagate(instruction, &varying);
    }
    return !reads_any(instruction_at(inspection, poll), &varying);
}

static bool decides_exit(const struct inspection *inspection, struct polling_loop loop, uint32_t poll)
{
    struct polled_registers derived = {0};
    set_results(instruction_at(inspection, poll), &derived, true);
    uint32_t length = loop.end - loop.first;
    for (uint32_t step = 1; step < length; step++) {
        uint32_t at = loop.first + (poll - loop.first + step) % length;
        const struct statement *statement = &inspection->program->statements[at];
        bool bounds_loop = statement->target <= loop.first || statement->target >= loop.end;
        if (statement->instruction->opcode->action == ACTION_BRANCH && bounds_loop &&
            reads_any(statement->instruction, &derived))
            return true;
        propagate(statement->instruction, &derived);
    }
    return false;
}

struct acquire {
    struct inspection *inspection;
    GHashTable *polls; /* The struct polling_loop of each, by statement. */
    uint32_t poll;
};

static enum scope reach_of(const struct inspection *inspection, uint32_t statement)
{
    const struct memory_system *system = memory_system_of(inspection->program->target);
    return cache_effect_of(system, instruction_at(inspection, statement), MEMORY_FINE).scope;
}

static void report(const struct acquire *acquire, uint32_t load)
{
    struct inspection *inspection = acquire->inspection;
    struct finding *finding =
        inspection_report(inspection, &rule_acquire_invalidate, load, NULL,
                          "%s may hit a stale line: nothing invalidates the cache after the polling loop",
                          instruction_at(inspection, load)->opcode->name);
    if (!finding)
        return;
    finding_add_note(finding, inspection->program, acquire->poll, "the flag is polled here");
    struct lowering lowering = lowering_for(inspection->program->target, inspection->function);
    bool is_system = reach_of(inspection, acquire->poll) == SCOPE_SYS;
    struct sequence sequence =
        lower_fence(&lowering, (struct fence){ORDERING_ACQUIRE, is_system ? SYNC_SYSTEM : SYNC_AGENT,
                                              ADDRESS_SPACE_GLOBAL});
    g_autoptr(GString) code = g_string_new(NULL);
    for (unsigned i = 0; i < sequence.count; i++)
        if (sequence.steps[i].kind == SEQUENCE_INVALIDATE)
            g_string_append_printf(code, "%s%s", code->len ? "\n" : "", sequence.steps[i].text);
    /* Not a repair: whether the load was meant to see the flag's data is for the author to say. */
    finding_suggest(finding, inspection->program, load, "before", code->str);
}

static enum search_step visit_after_poll(void *context, uint32_t statement)
{
    const struct acquire *acquire = context;
    const struct instruction *instruction = instruction_at(acquire->inspection, statement);
    enum action action = instruction->opcode->action;
    enum operation_kind operation = tag_operation(effects_for(acquire->inspection, instruction)->tag);
    bool is_wide = operation != OPERATION_OTHER && reach_of(acquire->inspection, statement) >= SCOPE_DEV;
    if (((operation == OPERATION_INVALIDATE || action == ACTION_WRITE_BACK_INVALIDATE) && is_wide) ||
        action == ACTION_INDIRECT_CALL || g_hash_table_contains(acquire->polls, GUINT_TO_POINTER(statement)))
        return SEARCH_END_PATH;
    const struct polling_loop *loop = g_hash_table_lookup(acquire->polls, GUINT_TO_POINTER(acquire->poll));
    if (action != ACTION_LOAD || is_wide ||
        (operation != OPERATION_GLOBAL_READ && operation != OPERATION_FLAT_READ) ||
        (statement >= loop->first && statement < loop->end))
        return SEARCH_ON;
    report(acquire, statement);
    return SEARCH_STOP;
}

/* A loop that stores is doing work of its own, whatever it reads. */
static bool only_waits(const struct inspection *inspection, struct polling_loop loop)
{
    for (uint32_t i = loop.first; i < loop.end; i++) {
        const struct opcode *opcode = instruction_at(inspection, i)->opcode;
        if (opcode->action == ACTION_STORE && opcode->unit != UNIT_SCRATCH)
            return false;
    }
    return true;
}

struct circuit {
    struct polling_loop loop;
    uint32_t poll;
    bool closes;
};

static enum search_step visit_in_loop(void *context, uint32_t statement)
{
    struct circuit *circuit = context;
    circuit->closes = statement == circuit->poll;
    return circuit->closes                                                     ? SEARCH_STOP
           : statement >= circuit->loop.first && statement < circuit->loop.end ? SEARCH_ON
                                                                               : SEARCH_END_PATH;
}

/* A branch may go back without making a loop, when a block was moved out of line. */
static bool comes_round(struct inspection *inspection, struct polling_loop loop, uint32_t poll)
{
    struct circuit circuit = {loop, poll};
    search_after(inspection, poll, visit_in_loop, &circuit);
    return circuit.closes;
}

static void find_polls(struct acquire *acquire, struct polling_loop loop, GArray *found)
{
    struct inspection *inspection = acquire->inspection;
    for (uint32_t i = loop.first; i < loop.end; i++) {
        const struct instruction *instruction = instruction_at(inspection, i);
        if (instruction->opcode->unit >= UNIT_SMEM &&
            (effects_for(inspection, instruction)->tag & TAG_POLL) &&
            !g_hash_table_contains(acquire->polls, GUINT_TO_POINTER(i)) &&
            repeats_itself(inspection, loop, i) && decides_exit(inspection, loop, i) &&
            comes_round(inspection, loop, i)) {
            g_hash_table_insert(acquire->polls, GUINT_TO_POINTER(i), g_memdup2(&loop, sizeof loop));
            g_array_append_val(found, i);
        }
    }
}

static void find_polls_in(struct acquire *acquire, const struct routine *routine, GArray *found)
{
    const struct block *blocks = acquire->inspection->blocks->all;
    /* A loop ends at the last of the branches back to its start. */
    g_autoptr(GHashTable) last_blocks = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < routine->nodes->len; i++) {
        uint32_t block = routine_node(routine, i)->block;
        void *start = GUINT_TO_POINTER(blocks[block].target);
        if (blocks[block].target <= block && routine_node(routine, i)->exit == EXIT_ONWARD &&
            block >= GPOINTER_TO_UINT(g_hash_table_lookup(last_blocks, start)))
            g_hash_table_insert(last_blocks, start, GUINT_TO_POINTER(block));
    }
    for (uint32_t i = 0; i < routine->nodes->len && g_hash_table_size(last_blocks); i++) {
        uint32_t start = routine_node(routine, i)->block;
        void *last;
        if (!g_hash_table_lookup_extended(last_blocks, GUINT_TO_POINTER(start), NULL, &last))
            continue;
        struct polling_loop loop = {blocks[start].first, blocks[GPOINTER_TO_UINT(last)].end};
        if (loop.end - loop.first <= LONGEST_POLLING_LOOP && only_waits(acquire->inspection, loop))
            find_polls(acquire, loop, found);
    }
}

void check_polling_loops(struct inspection *inspection)
{
    if (!inspection_has(inspection, ACTION_BRANCH))
        return;
    g_autoptr(GHashTable) polls = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    struct acquire acquire = {inspection, polls};
    for (unsigned i = 0; i < inspection->routines->len; i++)
        find_polls_in(&acquire, inspection->routines->pdata[i], found);
    for (unsigned i = 0; i < found->len; i++) {
        acquire.poll = g_array_index(found, uint32_t, i);
        search_after(inspection, acquire.poll, visit_after_poll, &acquire);
    }
}
