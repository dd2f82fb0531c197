#include "sim/check/order/polls.h"

#include "sim/check/flow/search.h"
#include "sim/check/order/barrier_operations.h"
#include "sim/check/order/loop_sources.h"
#include "sim/check/paths/values.h"

struct poll_candidate {
    struct inspection *inspection;
    const struct routine *routine;
    struct polling_load poll;
    bool spills, is_met;
    uint8_t sources[LONGEST_POLLING_LOOP];
    GArray *elsewhere; /* See struct loop_question. */
};

static bool is_in_loop(const struct poll_candidate *candidate, uint32_t statement)
{
    return statement >= candidate->poll.first && statement < candidate->poll.end;
}

static bool reads(const struct poll_candidate *candidate, uint32_t statement, enum loop_source source)
{
    return candidate->sources[statement - candidate->poll.first] & source;
}

/* Marks the nodes that lead back to `head` without passing one before it. Returns whether `from` does. */
static bool leads_back(const struct routine *routine, uint32_t head, uint32_t from, bool *is_member)
{
    memset(is_member, false, routine->nodes->len);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t i = routine->nodes->len; i-- > head;) {
            const struct node *node = routine_node(routine, i);
            for (uint32_t k = 0; k < node->successor_count && !is_member[i]; k++) {
                uint32_t next = routine_successor(routine, node, k);
                has_grown |= is_member[i] = next == head || is_member[next];
            }
        }
    }
    return is_member[from];
}

/* A loop's blocks need not stand together. Lists the statements of the innermost one that its text lacks. */
static void find_elsewhere(struct poll_candidate *candidate)
{
    const struct routine *routine = candidate->routine;
    const struct blocks *blocks = candidate->inspection->blocks;
    uint32_t count = routine->nodes->len, poll = 0;
    while (poll < count && routine_node(routine, poll)->block != block_of(blocks, candidate->poll.statement))
        poll++;
    g_autofree bool *is_member = g_new0(bool, count);
    bool is_found = false;
    for (uint32_t head = poll + 1; poll < count && !is_found && head-- > 0;)
        is_found = routine_node(routine, head)->predecessors > 1 &&
                   inspection_spend(candidate->inspection, count) &&
                   leads_back(routine, head, poll, is_member);
    for (uint32_t i = 0; is_found && i < count; i++) {
        const struct block *block = &blocks->all[routine_node(routine, i)->block];
        for (uint32_t k = block->first; is_member[i] && k < block->end && !is_in_loop(candidate, k); k++)
            g_array_append_val(candidate->elsewhere, k);
    }
}

static bool stands_elsewhere(const struct poll_candidate *candidate, uint32_t statement)
{
    for (unsigned i = 0; i < candidate->elsewhere->len; i++)
        if (g_array_index(candidate->elsewhere, uint32_t, i) == statement)
            return true;
    return false;
}

static bool leaves_loop(const struct poll_candidate *candidate, uint32_t index)
{
    if (index >= candidate->inspection->program->statement_count)
        return true;
    if (!is_in_loop(candidate, index))
        return !stands_elsewhere(candidate, index);
    const struct statement *statement = &candidate->inspection->program->statements[index];
    enum action action = statement->instruction->opcode->action;
    return action == ACTION_END || (action == ACTION_JUMP && !is_in_loop(candidate, statement->target) &&
                                    leaves_loop(candidate, statement->target));
}

static bool decides_exit(const struct poll_candidate *candidate)
{
    for (uint32_t i = candidate->poll.first; i < candidate->poll.end; i++) {
        const struct statement *statement = &candidate->inspection->program->statements[i];
        if (statement->instruction->opcode->action == ACTION_BRANCH && reads(candidate, i, FROM_THE_LOAD) &&
            (leaves_loop(candidate, statement->target) || leaves_loop(candidate, i + 1)))
            return true;
    }
    return false;
}

/* Any load that is not hoisted has a poll's address, so for a cached one the loop must do nothing else. It
 * may also load its bound again on each trip, and compare that with a counter. */
static bool does_nothing_else(const struct poll_candidate *candidate)
{
    for (uint32_t i = candidate->poll.first; i < candidate->poll.end; i++) {
        const struct opcode *opcode = instruction_at(candidate->inspection, i)->opcode;
        if (opcode->action == ACTION_ATOMIC || action_is_call(opcode->action) ||
            (opcode->action == ACTION_LOAD && reads(candidate, i, FROM_THIS_TRIP)) ||
            (opcode->relation && reads(candidate, i, FROM_THE_LOAD) && reads(candidate, i, FROM_PROGRESS)))
            return false;
    }
    return !candidate->spills;
}

/* With no descriptor it is only a guess that a pointer is to the arguments, which never change. */
static bool loads_argument(struct inspection *inspection, uint32_t statement)
{
    const struct instruction *load = instruction_at(inspection, statement);
    return load->opcode->unit == UNIT_SMEM && inspection->function->has_descriptor &&
           value_of_register(inspection, statement + 1, load->operands[0].reg)->kind == VALUE_ARGUMENT;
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
        if (action == ACTION_MATRIX ||
            (action == ACTION_STORE && !is_spill_or_reload(candidate->inspection, i)))
            return false;
        candidate->spills |= action == ACTION_STORE;
    }
    return true;
}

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

/* It is the same on each trip, unlike a compare-and-swap that retries an update, or a walk over an array. */
static bool is_steady(struct poll_candidate *candidate)
{
    const struct polling_load *poll = &candidate->poll;
    loop_sources_find(candidate->inspection,
                      &(struct loop_question){poll->first, poll->end, poll->statement, candidate->spills,
                                              candidate->elsewhere},
                      candidate->sources);
    return !reads(candidate, poll->statement, FROM_THIS_TRIP) &&
           (!poll->is_cached || does_nothing_else(candidate));
}

/* The loop's text alone rules out nearly all. */
static bool is_poll(struct poll_candidate *candidate)
{
    candidate->elsewhere = NULL;
    if (!is_steady(candidate) || !comes_round(candidate))
        return false;
    g_autoptr(GArray) elsewhere = candidate->elsewhere = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    find_elsewhere(candidate);
    return (!elsewhere->len || is_steady(candidate)) && decides_exit(candidate) &&
           !loads_argument(candidate->inspection, candidate->poll.statement);
}

static void find_in_loop(struct inspection *inspection, const struct routine *routine, uint32_t first,
                         uint32_t end, GArray *polls)
{
    struct poll_candidate candidate = {inspection, routine, {.first = first, .end = end}};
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
        if (!is_listed(polls, i) && is_poll(&candidate))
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
            find_in_loop(inspection, routine, blocks[start].first, blocks[GPOINTER_TO_UINT(last)].end, polls);
    }
}

void polls_find(struct inspection *inspection, GArray *polls)
{
    for (unsigned i = 0; i < inspection->routines->len && inspection_has(inspection, ACTION_BRANCH); i++)
        find_in_routine(inspection, inspection->routines->pdata[i], polls);
}
