#include "sim/check/flow/blocks.h"

#include "isa/waits.h"
#include "sim/check/flow/values.h"

/* How far past an s_getpc its arithmetic is followed. */
enum { POINTER_REACH = 64 };

/* A transfer whose way is settled by the constants before it. */
struct settled {
    uint32_t statement;
    uint32_t
        target; /* A statement, or NO_STATEMENT for another file. For a branch, the only way that it goes. */
};

struct block_builder {
    struct blocks *blocks;
    const struct program *program;
    uint8_t *entries; /* By statement: how many direct transfers lead there, up to 2. */
    GArray *getpcs;   /* uint32_t statements */
    GArray *settled;  /* struct settled */
};

static void add_leader(struct block_builder *builder, uint32_t statement)
{
    if (statement < builder->program->statement_count)
        builder->blocks->leaders[statement / 64] |= UINT64_C(1) << statement % 64;
}

static void survey(struct block_builder *builder, unsigned index)
{
    const struct program *program = builder->program;
    const struct function *function = program_function(program, index);
    uint64_t actions = 0;
    uint32_t units = 0;
    add_leader(builder, function->first);
    builder->entries[function->first] = 2;
    for (uint32_t i = function->first; i < function->end; i++) {
        const struct statement *statement = &program->statements[i];
        const struct opcode *opcode = statement->instruction->opcode;
        actions |= UINT64_C(1) << opcode->action;
        units |= 1U << opcode->unit;
        if (opcode->action < ACTION_GET_PC)
            continue;
        if (opcode->action == ACTION_GET_PC)
            g_array_append_val(builder->getpcs, i);
        else
            add_leader(builder, i + 1);
        if (action_has_target(opcode->action) && statement->target < program->statement_count) {
            add_leader(builder, statement->target);
            builder->entries[statement->target] += builder->entries[statement->target] < 2;
        }
    }
    builder->blocks->actions[index] = actions;
    builder->blocks->units[index] = units;
}

/* False if the value is not the address of an instruction, here or in another file. */
static bool code_at(const struct program *program, struct value_range address, uint32_t *target)
{
    if (!range_is_constant(address))
        return false;
    *target = program_statement_at(program, address.least);
    return *target != NO_STATEMENT || address.least >= EXTERNAL_ADDRESS;
}

static void settle(struct block_builder *builder, uint32_t statement, uint32_t target)
{
    struct settled settled = {statement, target};
    g_array_append_val(builder->settled, settled);
    add_leader(builder, target);
}

static bool is_entered_only_by_branch(const struct block_builder *builder, uint32_t statement)
{
    if (statement == 0 || statement >= builder->program->statement_count)
        return false;
    enum action before = builder->program->statements[statement - 1].instruction->opcode->action;
    return builder->entries[statement] == 1 && (before == ACTION_JUMP || before == ACTION_INDIRECT_JUMP);
}

/* Generators that do not know a long branch's direction test the sign of its distance. Gives where to go on.
 */
static uint32_t follow_branch(struct block_builder *builder, uint32_t index,
                              const struct scalar_values *values)
{
    const struct statement *statement = &builder->program->statements[index];
    enum stem stem = statement->instruction->opcode->stem;
    if ((stem != STEM_CBRANCH_SCC0 && stem != STEM_CBRANCH_SCC1) || !range_is_constant(values->of[REG_SCC]))
        return NO_STATEMENT;
    bool taken = values->of[REG_SCC].least == (stem == STEM_CBRANCH_SCC1);
    if (taken ? statement->target <= index || !is_entered_only_by_branch(builder, statement->target)
              : builder->entries[index + 1])
        return NO_STATEMENT;
    settle(builder, index, taken ? statement->target : index + 1);
    return taken ? statement->target : index + 1;
}

static void follow_getpc(struct block_builder *builder, uint32_t start)
{
    const struct program *program = builder->program;
    struct scalar_values values;
    scalar_values_forget(&values);
    struct code_pointer pointer = {start, program->statements[start].instruction->operands[0].reg};
    struct value_range address = range_unknown();
    bool is_consumed = false;
    for (uint32_t i = start, steps = 0; i < program->statement_count && steps < POINTER_REACH;) {
        const struct instruction *instruction = program->statements[i].instruction;
        enum action action = instruction->opcode->action;
        /* Adding waits must not put a target out of reach. */
        steps += action != ACTION_WAIT;
        uint32_t target;
        if (action == ACTION_INDIRECT_JUMP || action == ACTION_INDIRECT_CALL) {
            const struct operand *operand = &instruction->operands[instruction->explicit_count - 1];
            if (code_at(program, scalar_values_read(&values, operand), &target))
                settle(builder, i, target);
            is_consumed = action == ACTION_INDIRECT_JUMP && operand->reg == pointer.reg;
        }
        uint32_t next = action == ACTION_BRANCH ? follow_branch(builder, i, &values) : NO_STATEMENT;
        if (next != NO_STATEMENT) {
            i = next;
            continue;
        }
        if (action_transfers_control(action) ||
            (action == ACTION_GET_PC && i != start && instruction->operands[0].reg == pointer.reg))
            break;
        scalar_values_step(&values, &program->statements[i]);
        /* Writes to the high word are part of the sum, until the pair is used for something else. */
        if (instruction->has_result && (instruction->operands[0].reg & ~1U) == pointer.reg) {
            if (!range_is_constant(values.of[pointer.reg]))
                break;
            address = values.of[pointer.reg];
            pointer.statement = i;
        }
        if (builder->entries[++i])
            break;
    }
    if (!is_consumed && code_at(program, address, &pointer.target)) {
        g_array_append_val(builder->blocks->pointers, pointer);
        add_leader(builder, pointer.target);
    }
}

static void settle_relative_jumps(struct block_builder *builder, const struct function *function)
{
    for (uint32_t i = function->first; i < function->end; i++) {
        const struct statement *statement = &builder->program->statements[i];
        const struct instruction *instruction = statement->instruction;
        uint32_t target;
        if (instruction->opcode->action != ACTION_RELATIVE_JUMP ||
            instruction->operands[0].kind != OPERAND_INTEGER)
            continue;
        uint32_t next = i + 1 < builder->program->statement_count ? statement[1].address
                                                                  : statement->address + instruction->size;
        if (code_at(builder->program, range_constant(next + (uint64_t)instruction->operands[0].integer),
                    &target))
            settle(builder, i, target);
    }
}

static void aim(struct blocks *blocks, struct block *block, uint32_t target)
{
    block->leaves_program = target == NO_STATEMENT;
    block->target = target < blocks->program->statement_count ? block_of(blocks, target) : NO_BLOCK;
}

static void make_block(struct blocks *blocks, struct block *block, const struct function *function)
{
    const struct statement *last = &blocks->program->statements[block->end - 1];
    enum action action = last->instruction->opcode->action;
    bool goes_on = !action_transfers_control(action) || action == ACTION_BRANCH || action == ACTION_CALL ||
                   action == ACTION_INDIRECT_CALL;
    /* Compilers let a function that cannot return run off its end. */
    block->falls_through = goes_on && block->end < function->end;
    block->target = NO_BLOCK;
    if (action_has_target(action))
        aim(blocks, block, last->target);
}

static void make_blocks(struct block_builder *builder)
{
    struct blocks *blocks = builder->blocks;
    const struct program *program = builder->program;
    uint32_t words = program->statement_count / 64 + 1;
    for (uint32_t i = 0; i < words; i++) {
        blocks->leaders_before[i] = blocks->count;
        blocks->count += __builtin_popcountll(blocks->leaders[i]);
    }
    struct block *block = blocks->all = g_new0(struct block, blocks->count + 1);
    for (uint32_t i = 0; i < words; i++)
        for (uint64_t left = blocks->leaders[i]; left; left &= left - 1)
            block++->first = i * 64 + __builtin_ctzll(left);
    block->first = program->statement_count;

    for (uint32_t i = 0, function = 0; i < blocks->count; i++) {
        block = &blocks->all[i];
        function += block->first >= program_function(program, function)->end;
        block->end = block[1].first;
        block->function = function;
        make_block(blocks, block, program_function(program, function));
    }
    for (unsigned i = 0; i < builder->settled->len; i++) {
        struct settled settled = g_array_index(builder->settled, struct settled, i);
        block = &blocks->all[block_of(blocks, settled.statement)];
        aim(blocks, block, settled.target);
        block->falls_through &=
            program->statements[settled.statement].instruction->opcode->action != ACTION_BRANCH;
    }
}

static bool opens_with_full_wait(const struct program *program, const struct function *function)
{
    struct wait wait = wait_none();
    for (uint32_t i = function->first;
         i < function->end && program->statements[i].instruction->opcode->action == ACTION_WAIT; i++) {
        struct wait next = wait_decode(program->target, program->statements[i].instruction);
        wait_combine(&wait, &next);
    }
    for (unsigned counter = 0; counter <= COUNTER_EXP; counter++)
        if (counter != COUNTER_STORE && counter_limit(program->target, counter) && wait.count[counter] != 0)
            return false;
    return true;
}

/* A function that only this file can call, and that does not open as compiled ones do, has its own agreement
 * with its callers. */
static void mark_called(struct blocks *blocks, uint32_t block)
{
    uint32_t index = blocks->all[block].function;
    const struct function *function = program_function(blocks->program, index);
    if (blocks->all[block].first == function->first && !function->is_kernel && !function->is_global)
        blocks->is_subroutine[index] = !opens_with_full_wait(blocks->program, function);
}

static void find_subroutines(struct blocks *blocks)
{
    for (uint32_t i = 0; i < blocks->count; i++) {
        const struct block *block = &blocks->all[i];
        if (block->target != NO_BLOCK && blocks->all[block->target].function != block->function)
            mark_called(blocks, block->target);
    }
    for (unsigned i = 0; i < blocks->pointers->len; i++) {
        uint32_t target = g_array_index(blocks->pointers, struct code_pointer, i).target;
        if (target != NO_STATEMENT)
            mark_called(blocks, block_of(blocks, target));
    }
}

static int compare_pointers(const void *a, const void *b)
{
    uint32_t left = ((const struct code_pointer *)a)->statement,
             right = ((const struct code_pointer *)b)->statement;
    return (left > right) - (left < right);
}

struct blocks *blocks_new(const struct program *program)
{
    unsigned functions = program->functions->len, words = program->statement_count / 64 + 1;
    struct blocks *blocks = g_new(struct blocks, 1);
    *blocks = (struct blocks){
        .program = program,
        .pointers = g_array_new(FALSE, FALSE, sizeof(struct code_pointer)),
        .is_subroutine = g_new0(bool, functions),
        .actions = g_new(uint64_t, functions),
        .units = g_new(uint32_t, functions),
        .leaders = g_new0(uint64_t, words),
        .leaders_before = g_new(uint32_t, words),
    };
    g_autofree uint8_t *entries = g_new0(uint8_t, program->statement_count + 1);
    g_autoptr(GArray) getpcs = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) settled = g_array_new(FALSE, FALSE, sizeof(struct settled));
    struct block_builder builder = {blocks, program, entries, getpcs, settled};
    for (unsigned i = 0; i < functions; i++) {
        survey(&builder, i);
        if (blocks->actions[i] >> ACTION_RELATIVE_JUMP & 1)
            settle_relative_jumps(&builder, program_function(program, i));
    }
    for (unsigned i = 0; i < getpcs->len; i++)
        follow_getpc(&builder, g_array_index(getpcs, uint32_t, i));
    g_array_sort(blocks->pointers, compare_pointers);
    make_blocks(&builder);
    find_subroutines(blocks);
    return blocks;
}

void blocks_free(struct blocks *blocks)
{
    g_free(blocks->all);
    g_array_unref(blocks->pointers);
    g_free(blocks->is_subroutine);
    g_free(blocks->actions);
    g_free(blocks->units);
    g_free(blocks->leaders);
    g_free(blocks->leaders_before);
    g_free(blocks);
}

bool block_starts_convention(const struct blocks *blocks, uint32_t block)
{
    uint32_t index = blocks->all[block].function;
    const struct function *function = program_function(blocks->program, index);
    return blocks->all[block].first == function->first && !blocks->is_subroutine[index] &&
           (function->is_declared || !function->is_kernel);
}

bool blocks_hold_declared_to_convention(struct blocks *blocks)
{
    bool changed = false;
    for (unsigned i = 0; i < blocks->program->functions->len; i++)
        if (blocks->is_subroutine[i] && program_function(blocks->program, i)->is_declared) {
            blocks->is_subroutine[i] = false;
            changed = true;
        }
    return changed;
}
