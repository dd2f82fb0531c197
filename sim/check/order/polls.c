#include "sim/check/order/polls.h"

#include "isa/register_uses.h"
#include "sim/check/flow/search.h"
#include "sim/check/order/barrier_operations.h"
#include "sim/check/paths/lookup.h"
#include "sim/check/paths/pointers.h"
#include "sim/check/paths/values.h"

/* A polling loop does little else. */
enum { LONGEST_POLLING_LOOP = 160, DEEPEST_ADDRESS = 12 };

struct poll_candidate {
    struct inspection *inspection;
    struct polling_load poll;
    bool spills; /* The loop stores to its stack, so what it reloads may change. */
    bool is_met;
};

static bool is_in_loop(const struct poll_candidate *candidate, uint32_t statement)
{
    return statement >= candidate->poll.first && statement < candidate->poll.end;
}

static const struct value *value_read(struct inspection *inspection, uint32_t statement,
                                      const struct operand_use *use, unsigned word)
{
    return value_of_operand(inspection, statement, use->operand, word);
}

/* A vector instruction's result does not follow from EXEC in any way that matters here. */
static bool is_input(const struct operand_use *use)
{
    return use->first != REG_EXEC || !(use->operand->flags & OPERAND_HIDDEN) ||
           use->half->opcode->unit <= UNIT_SALU;
}

static bool is_reload(struct inspection *inspection, uint32_t statement)
{
    const struct opcode *opcode = instruction_at(inspection, statement)->opcode;
    return opcode->unit >= UNIT_BUFFER && memory_reached(inspection, statement) == REACHES_SCRATCH;
}

static bool may_vary(const struct poll_candidate *candidate, const struct value *value, unsigned depth)
{
    if (value->kind == VALUE_JOIN)
        return is_in_loop(candidate, lookup_of(candidate->inspection)->sites.all[value->site].first);
    if (value->kind == VALUE_RESULT)
        return is_in_loop(candidate, value->statement) &&
               (candidate->spills || !is_reload(candidate->inspection, value->statement));
    for (unsigned i = 0; i < 3 && value->operands[i] && value->site; i++)
        if (depth == 0 || may_vary(candidate, value->operands[i], depth - 1))
            return true;
    return false;
}

/* Unlike a compare-and-swap that retries an update, or a walk over an array. */
static bool repeats_itself(const struct poll_candidate *candidate, uint32_t statement)
{
    struct inspection *inspection = candidate->inspection;
    FOR_EACH_USE(use, instruction_at(inspection, statement), inspection->rules.wave64, OPERAND_READ)
        for (unsigned word = 0; word < use.count && is_input(&use); word++)
            if (may_vary(candidate, value_read(inspection, statement, &use, word), DEEPEST_ADDRESS))
                return false;
    return true;
}

static bool is_polled_value(void *context, const struct value *leaf)
{
    struct poll_candidate *candidate = context;
    struct inspection *inspection = candidate->inspection;
    uint32_t poll = candidate->poll.statement;
    candidate->is_met = leaf->kind == VALUE_RESULT && leaf->statement == poll;
    /* With no descriptor it is only a guess that the pointer is to the arguments, which never change. */
    if (leaf->kind == VALUE_ARGUMENT && !inspection->function->has_descriptor)
        candidate->is_met = leaf == value_of_register(inspection, poll + 1,
                                                      instruction_at(inspection, poll)->operands[0].reg);
    return candidate->is_met;
}

static bool follows_from_poll(struct poll_candidate *candidate, const struct value *value)
{
    candidate->is_met = false;
    return value_depends_on(candidate->inspection, value, is_polled_value, candidate) && candidate->is_met;
}

static bool reads_poll(struct poll_candidate *candidate, uint32_t statement)
{
    struct inspection *inspection = candidate->inspection;
    FOR_EACH_USE(use, instruction_at(inspection, statement), inspection->rules.wave64, OPERAND_READ)
        if (is_input(&use) && follows_from_poll(candidate, value_read(inspection, statement, &use, 0)))
            return true;
    return false;
}

static bool decides_exit(struct poll_candidate *candidate)
{
    for (uint32_t i = candidate->poll.first; i < candidate->poll.end; i++) {
        const struct statement *statement = &candidate->inspection->program->statements[i];
        bool bounds_loop =
            statement->target == candidate->poll.first || !is_in_loop(candidate, statement->target);
        if (statement->instruction->opcode->action == ACTION_BRANCH && bounds_loop &&
            reads_poll(candidate, i))
            return true;
    }
    return false;
}

/* A loop may also load its bound again on each trip, and compare that with a counter. */
static bool is_compared_with_progress(struct poll_candidate *candidate)
{
    struct inspection *inspection = candidate->inspection;
    for (uint32_t i = candidate->poll.first; i < candidate->poll.end; i++) {
        const struct instruction *instruction = instruction_at(inspection, i);
        if (!instruction->opcode->relation || !reads_poll(candidate, i))
            continue;
        FOR_EACH_USE(use, instruction, inspection->rules.wave64, OPERAND_READ) {
            const struct value *value = value_read(inspection, i, &use, 0);
            if (is_input(&use) && may_vary(candidate, value, DEEPEST_ADDRESS) &&
                !follows_from_poll(candidate, value))
                return true;
        }
    }
    return false;
}

/* Any load that is not hoisted has a poll's address, so for a cached one the loop must do nothing else. */
static bool does_nothing_else(struct poll_candidate *candidate)
{
    for (uint32_t i = candidate->poll.first; i < candidate->poll.end; i++) {
        enum action action = instruction_at(candidate->inspection, i)->opcode->action;
        if (action == ACTION_ATOMIC || action == ACTION_CALL || action == ACTION_INDIRECT_CALL ||
            (action == ACTION_LOAD && !repeats_itself(candidate, i)))
            return false;
    }
    return !candidate->spills && !is_compared_with_progress(candidate);
}

static enum search_step visit_in_loop(void *context, uint32_t statement)
{
    struct poll_candidate *candidate = context;
    candidate->is_met = statement == candidate->poll.statement;
    return candidate->is_met ? SEARCH_STOP : is_in_loop(candidate, statement) ? SEARCH_ON : SEARCH_END_PATH;
}

/* A branch may go back without making a loop, when a block was moved out of line. */
static bool comes_round(struct poll_candidate *candidate)
{
    candidate->is_met = false;
    search_after(candidate->inspection, candidate->poll.statement, visit_in_loop, candidate);
    return candidate->is_met;
}

/* The sources do not say that a nontemporal load hits. */
static bool is_cached_load(const struct inspection *inspection, const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    if (opcode->action != ACTION_LOAD || !instruction->has_result || opcode->unit == UNIT_IMAGE ||
        opcode->unit == UNIT_SCRATCH || (opcode->unit != UNIT_SMEM && !unit_is_vmem(opcode->unit)))
        return false;
    return cache_effect_of(memory_system_of(inspection->program->target), instruction, MEMORY_FINE).scope ==
               SCOPE_CU &&
           !instruction_has(instruction, MODIFIER_SLC) && !instruction_has(instruction, MODIFIER_NT) &&
           !instruction_has(instruction, MODIFIER_TH);
}

/* A loop that stores is doing work of its own, whatever it reads. Notes whether it spills. */
static bool only_waits(struct poll_candidate *candidate)
{
    for (uint32_t i = candidate->poll.first; i < candidate->poll.end; i++) {
        enum action action = instruction_at(candidate->inspection, i)->opcode->action;
        if (action == ACTION_MATRIX || (action == ACTION_STORE && !is_reload(candidate->inspection, i)))
            return false;
        candidate->spills |= action == ACTION_STORE;
    }
    return true;
}

/* Looks at the instructions alone, so that the values of most functions are never asked for. */
static bool could_be_cached_poll(const struct poll_candidate *candidate)
{
    enum { LONGEST_IDLE_LOOP = 48, MOST_LOADS = 3 };
    unsigned loads = 0;
    for (uint32_t i = candidate->poll.first; i < candidate->poll.end; i++) {
        enum action action = instruction_at(candidate->inspection, i)->opcode->action;
        if (action > ACTION_LOAD && action <= ACTION_ASYNC_FROM_LDS)
            return false;
        loads += action == ACTION_LOAD;
    }
    return loads <= MOST_LOADS && candidate->poll.end - candidate->poll.first <= LONGEST_IDLE_LOOP;
}

static bool is_listed(const GArray *polls, uint32_t statement)
{
    for (unsigned i = polls->len; i-- > 0;)
        if (g_array_index(polls, struct polling_load, i).statement == statement)
            return true;
    return false;
}

static void find_in_loop(struct inspection *inspection, uint32_t first, uint32_t end, GArray *polls)
{
    struct poll_candidate candidate = {inspection, {.first = first, .end = end}};
    bool may_be_cached = could_be_cached_poll(&candidate);
    for (uint32_t i = first; i < end; i++) {
        const struct instruction *instruction = instruction_at(inspection, i);
        if (instruction->opcode->unit < UNIT_SMEM)
            continue;
        candidate.poll.statement = i;
        candidate.poll.is_cached = !(effects_for(inspection, instruction)->tag & TAG_POLL);
        if (candidate.poll.is_cached && !(may_be_cached && is_cached_load(inspection, instruction)))
            continue;
        if (!only_waits(&candidate))
            return;
        if (!is_listed(polls, i) && comes_round(&candidate) && repeats_itself(&candidate, i) &&
            decides_exit(&candidate) && (!candidate.poll.is_cached || does_nothing_else(&candidate)))
            g_array_append_val(polls, candidate.poll);
    }
}

static void find_in_routine(struct inspection *inspection, const struct routine *routine, GArray *polls)
{
    const struct block *blocks = inspection->blocks->all;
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
        if (g_hash_table_lookup_extended(last_blocks, GUINT_TO_POINTER(start), NULL, &last) &&
            blocks[GPOINTER_TO_UINT(last)].end - blocks[start].first <= LONGEST_POLLING_LOOP)
            find_in_loop(inspection, blocks[start].first, blocks[GPOINTER_TO_UINT(last)].end, polls);
    }
}

void polls_find(struct inspection *inspection, GArray *polls)
{
    for (unsigned i = 0; i < inspection->routines->len && inspection_has(inspection, ACTION_BRANCH); i++)
        find_in_routine(inspection, inspection->routines->pdata[i], polls);
}
