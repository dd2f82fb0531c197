#include "sim/check/order/workgroup/slice.h"

#include "base/bits.h"
#include "base/sorted.h"
#include "isa/register_uses.h"
#include "isa/vgpr_banks.h"
#include "sim/check/flow/search.h"
#include "sim/check/order/barrier_operations.h"
#include "sim/check/order/workgroup/addresses.h"
#include "sim/check/paths/values.h"
#include "sim/register_bits.h"

enum need { NEED_NONE, NEED_CONTROL, NEED_ADDRESS };

/* The others are subsets of `all`. */
struct needs {
    uint64_t all[REGISTER_WORDS], addresses[REGISTER_WORDS];
    uint64_t remainders[REG_VGPR / 64], dividends[REG_VGPR / 64];
};

/* The first and last of the waits for a barrier that can come next. Zeroed, there are none. */
struct next_waits {
    uint32_t inverted_first, last;
};

struct block_slice {
    uint32_t index;
    struct statement_slice *statements;
    GSList *predecessors;
    struct needs at_exit;
    struct next_waits from_start, from_end;
    bool has_event, matters, is_queued;
};

static void block_slice_clear(void *block)
{
    g_slist_free(((struct block_slice *)block)->predecessors);
}

static struct block_slice *block_at(const struct slice *slice, uint32_t block)
{
    return g_hash_table_lookup(slice->blocks, GUINT_TO_POINTER(block));
}

/* Forwards. */

/* A guess, which costs only precision where it is wrong: an OR or a move ends a branch. */
static bool is_narrowed_after(const struct instruction *instruction, bool was_narrowed)
{
    enum stem stem = instruction->opcode->stem;
    if (stem == STEM_CMPX || stem == STEM_CMPX_CLASS || stem == STEM_SAVEEXEC || stem == STEM_WREXEC)
        return true;
    if (!instruction->has_result || (instruction->operands[0].reg & ~1U) != REG_EXEC)
        return was_narrowed;
    return stem != STEM_OR && stem != STEM_MOV;
}

static unsigned indexing_after(const struct instruction *instruction, unsigned roles)
{
    enum { INDEXES_RESULT = 8 };
    enum stem stem = instruction->opcode->stem;
    if (stem != STEM_GPR_IDX_ON && stem != STEM_GPR_IDX_MODE)
        return stem == STEM_GPR_IDX_OFF ? 0 : roles & (ROLE_INDEXED | ROLE_SCATTERS);
    bool scatters = instruction->operands[instruction->explicit_count - 1].integer & INDEXES_RESULT;
    return ROLE_INDEXED | (scatters ? ROLE_SCATTERS : 0);
}

static unsigned statement_roles(struct slice *slice, uint32_t statement, unsigned modes)
{
    const struct instruction *instruction = instruction_at(slice->inspection, statement);
    unsigned roles = instruction->opcode->unit == UNIT_VALU ? modes : modes & ROLE_NARROWED;
    if (g_hash_table_size(slice->assumed_waits) &&
        g_hash_table_contains(slice->assumed_waits, GUINT_TO_POINTER(statement)))
        roles |= ROLE_ASSUMES;
    slice->sleeps |= instruction->opcode->stem == STEM_SLEEP;
    if (instruction->opcode->action < ACTION_LOAD && instruction->opcode->stem != STEM_BARRIER_JOIN)
        return roles;
    const struct effects *effects = effects_for(slice->inspection, instruction);
    bool is_event = (slice->tracked >> tag_operation(effects->tag) & 1) ||
                    barrier_operation_of(instruction) != BARRIER_NO_OPERATION;
    return roles | (is_event ? ROLE_EVENT : 0) | (effects->waited || effects->event_count ? ROLE_COUNTS : 0);
}

/* Takes the modes at the block's start from the first path that gets there, and returns those at its end. */
static struct statement_slice survey_block(struct slice *slice, struct block_slice *block,
                                           struct statement_slice modes)
{
    const struct block *extent = &slice->inspection->blocks->all[block->index];
    /* Only an address in LDS is of much use once it differs between the arms of a branch. */
    bool keeps_lanes = slice->tracked & LDS_OPERATIONS;
    bool has_banks = slice->inspection->program->target->family == FAMILY_GFX125X;
    for (uint32_t i = extent->first; i < extent->end; i++) {
        const struct instruction *instruction = instruction_at(slice->inspection, i);
        unsigned roles = statement_roles(slice, i, modes.roles);
        block->statements[i - extent->first] = (struct statement_slice){roles, modes.vgpr_msbs};
        block->has_event |= (roles & ROLE_EVENT) != 0;
        modes.roles =
            (keeps_lanes && is_narrowed_after(instruction, modes.roles & ROLE_NARROWED) ? ROLE_NARROWED : 0) |
            indexing_after(instruction, modes.roles);
        if (has_banks && instruction->opcode->action == ACTION_SET_MODE && instruction->operands[1].count)
            modes.vgpr_msbs = values_banks_after(slice->inspection, i).ones;
        else if (has_banks)
            modes.vgpr_msbs = banks_after(instruction, modes.vgpr_msbs);
    }
    return modes;
}

static struct block_slice *add_block(struct slice *slice, uint32_t index, struct statement_slice modes)
{
    const struct block *extent = &slice->inspection->blocks->all[index];
    struct block_slice *block = ARENA_NEW(&slice->arena, struct block_slice, 1);
    block->index = index;
    block->statements = ARENA_NEW(&slice->arena, struct statement_slice, extent->end - extent->first);
    block->statements[0] = modes;
    g_hash_table_insert(slice->blocks, GUINT_TO_POINTER(index), block);
    return block;
}

/* Lists the blocks in the order that they are met. */
static void survey(struct slice *slice, GPtrArray *met)
{
    const struct routine *body = slice->inspection->body;
    g_ptr_array_add(met, add_block(slice, body->entry, (struct statement_slice){0}));
    if (body->second_entry)
        g_ptr_array_add(met, add_block(slice, routine_node(body, body->second_entry)->block,
                                       (struct statement_slice){0}));
    for (unsigned i = 0; i < met->len; i++) {
        struct block_slice *block = met->pdata[i];
        struct statement_slice modes = survey_block(slice, block, block->statements[0]);
        const GArray *successors = blocks_after(slice->inspection, block->index);
        for (unsigned k = 0; successors && k < successors->len; k++) {
            uint32_t index = g_array_index(successors, uint32_t, k);
            struct block_slice *next = block_at(slice, index);
            if (!next)
                g_ptr_array_add(met, next = add_block(slice, index, modes));
            next->predecessors = g_slist_prepend(next->predecessors, block);
        }
    }
}

/* Backwards. */

static enum need need_of(const struct needs *needs, unsigned reg)
{
    return register_is_in(needs->all, reg) + register_is_in(needs->addresses, reg);
}

static void set_need(struct needs *needs, unsigned reg, enum need need)
{
    registers_assign(needs->all, reg, reg + 1, need >= NEED_CONTROL);
    registers_assign(needs->addresses, reg, reg + 1, need >= NEED_ADDRESS);
}

static void add_need(struct needs *needs, const struct operand_use *use, struct statement_slice statement,
                     enum need need)
{
    for (unsigned reg = use_in_bank(use, statement.vgpr_msbs), end = MIN(reg + use->count, REG_COUNT);
         reg < end; reg++)
        set_need(needs, reg, MAX(need_of(needs, reg), (reg & ~1U) == REG_EXEC ? NEED_CONTROL : need));
}

/* Returns the greatest need among the results. */
static enum need take_results(struct needs *needs, const struct instruction *instruction, bool wave64,
                              struct statement_slice statement)
{
    enum need greatest = NEED_NONE;
    FOR_EACH_USE(use, instruction, wave64, OPERAND_WRITTEN) {
        unsigned first = use_in_bank(&use, statement.vgpr_msbs);
        if (!registers_in(needs->all, first, MIN(use.count, MOST_REGISTERS_TESTED)))
            continue;
        bool keeps_lanes = (statement.roles & ROLE_NARROWED) && register_is_vector(first);
        for (unsigned reg = first; reg < MIN(first + use.count, REG_COUNT); reg++) {
            enum need need = need_of(needs, reg);
            greatest = MAX(greatest, need);
            if (!register_is_vector(reg)) {
                registers_assign(needs->remainders, reg, reg + 1, false);
                registers_assign(needs->dividends, reg, reg + 1, false);
            }
            set_need(needs, reg, keeps_lanes ? MIN(need, NEED_CONTROL) : NEED_NONE);
        }
    }
    return greatest;
}

/* A division is a high product with a factor that is a power of two over the divisor, rounded up. 0 if it is
 * none. */
static unsigned odd_divisor_of(const struct instruction *instruction)
{
    enum { GREATEST_DIVISOR = 10 };
    if (instruction->opcode->unit != UNIT_SALU || instruction->opcode->stem != STEM_MUL_HI)
        return 0;
    const struct operand *factor = &instruction->operands[instruction->operands[2].count ? 1 : 2];
    for (uint32_t divisor = 3; !factor->count && divisor <= GREATEST_DIVISOR; divisor++)
        if ((divisor & (divisor - 1)) && divisor * (uint32_t)factor->integer - 1 < divisor)
            return divisor >> __builtin_ctz(divisor);
    return 0;
}

bool takes_remainder(const struct instruction *instruction)
{
    enum stem stem = instruction->opcode->stem;
    if (instruction->opcode->unit != UNIT_SALU)
        return false;
    for (unsigned i = 1; stem == STEM_AND && i < instruction->explicit_count; i++) {
        const struct operand *mask = &instruction->operands[i];
        if (!mask->count && (mask->integer == 1 || mask->integer == 3))
            return true;
    }
    return stem == STEM_BITCMP0 || stem == STEM_BITCMP1 || odd_divisor_of(instruction);
}

/* Whether it copies, rounds or scales a count for one of the set. */
static bool prepares_count(const uint64_t *counts, const struct instruction *instruction)
{
    enum stem stem = instruction->opcode->stem;
    bool is_with_constant = (stem == STEM_ADD || stem == STEM_LSHR) && instruction->explicit_count >= 3 &&
                            !instruction->operands[2].count;
    return instruction->opcode->unit == UNIT_SALU &&
           (is_with_constant || stem == STEM_MOV || stem == STEM_ADDK) &&
           register_is_in(counts, instruction->operands[0].reg);
}

static void step_back(struct slice *slice, struct needs *needs, const struct instruction *instruction,
                      struct statement_slice *statement)
{
    const struct opcode *opcode = instruction->opcode;
    bool wave64 = slice->inspection->rules.wave64;
    unsigned divisor = odd_divisor_of(instruction);
    bool reads_count = takes_remainder(instruction) || prepares_count(needs->remainders, instruction);
    bool reads_dividend = divisor || (slice->divisor && prepares_count(needs->dividends, instruction));
    enum need of_sources = take_results(needs, instruction, wave64, *statement), of_address = NEED_NONE;
    /* An indexed write may be to any register. */
    if (of_sources || (opcode->traits & OPCODE_INDEXED) || (statement->roles & ROLE_SCATTERS))
        statement->roles |= ROLE_COMPUTES;
    /* Of a load, all that can be known is whether the waves get the same. */
    if (opcode->unit >= UNIT_SMEM)
        of_sources = MIN(of_sources, NEED_CONTROL);
    if (action_transfers_control(opcode->action) ||
        ((statement->roles & ROLE_EVENT) && opcode->unit < UNIT_SMEM))
        of_sources = MAX(of_sources, NEED_CONTROL);
    else if (statement->roles & ROLE_EVENT)
        of_address = LDS_OPERATIONS >> tag_operation(effects_for(slice->inspection, instruction)->tag) & 1
                         ? NEED_ADDRESS
                         : NEED_CONTROL;
    if (!of_sources && !of_address)
        return;
    slice->divisor = divisor ? divisor : slice->divisor;
    FOR_EACH_USE(use, instruction, wave64, OPERAND_READ) {
        bool is_address =
            of_address && (use.first == REG_EXEC || operand_is_address(instruction, use.operand));
        add_need(needs, &use, *statement,
                 MAX(of_sources, !is_address                   ? NEED_NONE
                                 : opcode->unit == UNIT_TENSOR ? NEED_CONTROL
                                                               : of_address));
        if (reads_count)
            registers_assign(needs->remainders, use.first, use.first + 1, true);
        if (reads_dividend)
            registers_assign(needs->dividends, use.first, use.first + 1, true);
    }
    if (of_address && opcode->unit == UNIT_TENSOR)
        set_need(needs, tensor_address_register(instruction), NEED_ADDRESS);
    FOR_EACH_USE(use, instruction, wave64, OPERAND_WRITTEN)
        if (register_is_vector(use.first) && need_of(needs, use_in_bank(&use, statement->vgpr_msbs)))
            statement->roles |= ROLE_UPDATES;
}

static void keep_live(struct slice *slice, const struct needs *needs, uint32_t statement)
{
    unsigned count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(needs->all); i++)
        count += __builtin_popcountll(needs->all[i]);
    struct live_registers *live = arena_alloc(&slice->arena, sizeof *live + count * sizeof *live->of);
    for (size_t i = 0; i < G_N_ELEMENTS(needs->all); i++)
        FOR_EACH_BIT(bit, needs->all[i]) {
            bool is_scalar = i < G_N_ELEMENTS(needs->remainders);
            live->of[live->count++] = (struct live_register){
                64 * i + bit, needs->addresses[i] >> bit & 1, is_scalar && (needs->remainders[i] >> bit & 1),
                is_scalar && (needs->dividends[i] >> bit & 1) ? slice->divisor : 0};
        }
    g_hash_table_insert(slice->live_at, GUINT_TO_POINTER(statement), live);
}

/* Returns the needs at the block's start. The last visit has them all. */
static struct needs slice_block(struct slice *slice, struct block_slice *block)
{
    const struct block *extent = &slice->inspection->blocks->all[block->index];
    struct needs needs = block->at_exit;
    block->from_start = block->from_end;
    for (uint32_t i = extent->end; i-- > extent->first;) {
        const struct instruction *instruction = instruction_at(slice->inspection, i);
        struct statement_slice *statement = &block->statements[i - extent->first];
        step_back(slice, &needs, instruction, statement);
        bool waits = (statement->roles & ROLE_EVENT) && waits_at_barrier(instruction);
        /* A barrier in a subroutine is another one for each call. */
        if (waits || (instruction->opcode->action == ACTION_CALL && block->from_start.last))
            block->from_start = (struct next_waits){~i, i};
        if (waits || i == extent->first)
            keep_live(slice, &needs, i);
    }
    return needs;
}

static bool unite_needs(struct needs *into, const struct needs *from)
{
    uint64_t gained = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(into->all); i++) {
        gained |= (from->all[i] & ~into->all[i]) | (from->addresses[i] & ~into->addresses[i]);
        into->all[i] |= from->all[i];
        into->addresses[i] |= from->addresses[i];
    }
    for (size_t i = 0; i < G_N_ELEMENTS(into->remainders); i++) {
        gained |= (from->remainders[i] & ~into->remainders[i]) | (from->dividends[i] & ~into->dividends[i]);
        into->remainders[i] |= from->remainders[i];
        into->dividends[i] |= from->dividends[i];
    }
    return gained;
}

static bool unite_waits(struct next_waits *into, struct next_waits from)
{
    struct next_waits before = *into;
    *into = (struct next_waits){MAX(into->inverted_first, from.inverted_first), MAX(into->last, from.last)};
    return memcmp(&before, into, sizeof before) != 0;
}

static int compare_latest_first(const void *left, const void *right)
{
    const struct block_slice *a = *(void *const *)left, *b = *(void *const *)right;
    return COMPARE(b->index, a->index);
}

static void spread_needs(struct slice *slice, GPtrArray *blocks)
{
    g_ptr_array_sort(blocks, compare_latest_first);
    for (bool is_settled = false; !is_settled;) {
        is_settled = true;
        for (unsigned i = 0; i < blocks->len; i++) {
            struct block_slice *block = blocks->pdata[i];
            const struct block *extent = &slice->inspection->blocks->all[block->index];
            if (!block->is_queued && (block->matters || !block->has_event))
                continue;
            block->matters = true;
            block->is_queued = false;
            struct needs needs = slice_block(slice, block);
            for (const GSList *link = block->predecessors; link; link = link->next) {
                struct block_slice *earlier = link->data;
                earlier->is_queued |= unite_needs(&earlier->at_exit, &needs) || !earlier->matters;
                earlier->is_queued |= unite_waits(&earlier->from_end, block->from_start);
                is_settled &= !earlier->is_queued || earlier->index < block->index;
            }
            if (!inspection_spend(slice->inspection, extent->end - extent->first))
                return;
        }
    }
}

void slice_init(struct slice *slice, struct inspection *inspection, unsigned tracked,
                GHashTable *assumed_waits)
{
    *slice = (struct slice){
        .inspection = inspection,
        .tracked = tracked,
        .assumed_waits = assumed_waits,
        .blocks = g_hash_table_new_full(NULL, NULL, NULL, block_slice_clear),
        .live_at = g_hash_table_new(NULL, NULL),
    };
    g_autoptr(GPtrArray) blocks = g_ptr_array_new();
    survey(slice, blocks);
    spread_needs(slice, blocks);
}

void slice_clear(struct slice *slice)
{
    g_hash_table_unref(slice->blocks);
    g_hash_table_unref(slice->live_at);
    arena_clear(&slice->arena);
}

const struct statement_slice *slice_of_block(const struct slice *slice, uint32_t block)
{
    const struct block_slice *found = block_at(slice, block);
    return found && found->matters ? found->statements : NULL;
}

bool slice_chooses_barrier(const struct slice *slice, uint32_t index)
{
    const struct block_slice *block = block_at(slice, index);
    const GArray *successors = blocks_after(slice->inspection, index);
    for (unsigned i = 0; successors && i < successors->len; i++) {
        struct next_waits waits = block_at(slice, g_array_index(successors, uint32_t, i))->from_start;
        if (unite_waits(&waits, block->from_end))
            return true;
    }
    return false;
}

const struct live_registers *slice_live_at(const struct slice *slice, uint32_t statement)
{
    return g_hash_table_lookup(slice->live_at, GUINT_TO_POINTER(statement));
}
