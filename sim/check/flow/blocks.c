#include "sim/check/flow/blocks.h"

#include "base/sorted.h"
#include "isa/register_uses.h"
#include "isa/waits.h"
#include "sim/check/values/formulas.h"
#include "sim/check/values/launch.h"

/* How far past an s_getpc its arithmetic is followed. */
enum { POINTER_REACH = 64 };
enum { LONGEST_INSTRUCTION = 20 };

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
    struct value_store *store;
    GArray *settled; /* struct settled */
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
    add_leader(builder, function->entry);
    builder->entries[MIN(function->entry, program->statement_count)] = 2;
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

/* False if it is not the address of an instruction, here or in another file. */
static bool code_at(const struct program *program, uint32_t address, uint32_t *target)
{
    *target = program_statement_at(program, address);
    return *target != NO_STATEMENT ? program_address_is_sure(program, *target) : address >= EXTERNAL_ADDRESS;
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

/* The statements since an s_getpc that write scalars. Values are worked out only when they are read. */
struct pointer_trail {
    const struct block_builder *builder;
    uint32_t statements[POINTER_REACH];
    const struct value *results[POINTER_REACH]; /* The last that was asked of each, and its register. */
    unsigned result_registers[POINTER_REACH];
    unsigned length;
    int effort;
};

static struct register_reader reader_of(struct pointer_trail *trail);

static const struct value *read_trail(void *context, unsigned reg)
{
    struct pointer_trail *trail = context;
    const struct program *program = trail->builder->program;
    unsigned length = trail->length, at = length;
    while (at > 0 && !instruction_uses(program->statements[trail->statements[at - 1]].instruction, true,
                                       OPERAND_WRITTEN, reg, 1))
        at--;
    if (at-- == 0)
        return register_leaf(trail->builder->store, VALUE_INITIAL, reg, 0, 0);
    if (!trail->results[at] || trail->result_registers[at] != reg) {
        const struct statement *statement = &program->statements[trail->statements[at]];
        struct register_reader reader = reader_of(trail);
        trail->length = at;
        bool is_followed = statement->instruction->opcode->unit == UNIT_SALU && trail->effort-- > 0;
        const struct value *result = is_followed ? formula_result(&reader, statement, reg) : NULL;
        trail->length = length;
        trail->results[at] = result ? result : register_leaf(reader.store, VALUE_RESULT, reg, at, 0);
        trail->result_registers[at] = reg;
    }
    return trail->results[at];
}

static struct register_reader reader_of(struct pointer_trail *trail)
{
    return (struct register_reader){
        trail->builder->store, trail->builder->program->target, true, 0, read_trail, .context = trail};
}

/* Generators that do not know a long branch's direction test the sign of its distance. Gives where to go on.
 */
static uint32_t follow_branch(struct block_builder *builder, uint32_t index, struct pointer_trail *trail)
{
    const struct statement *statement = &builder->program->statements[index];
    struct register_reader reader = reader_of(trail);
    enum stem stem = statement->instruction->opcode->stem;
    const struct value *test = stem == STEM_CBRANCH_SCC0 || stem == STEM_CBRANCH_SCC1
                                   ? formula_branch(&reader, statement->instruction)
                                   : NULL;
    if (!test || !value_is_constant(test) ||
        (test->number ? statement->target <= index || !is_entered_only_by_branch(builder, statement->target)
                      : builder->entries[index + 1]))
        return NO_STATEMENT;
    settle(builder, index, test->number ? statement->target : index + 1);
    return test->number ? statement->target : index + 1;
}

/* Returns whether it is a jump through the pointer's own register. */
static bool follow_transfer(struct block_builder *builder, uint32_t index, struct pointer_trail *trail,
                            unsigned reg)
{
    const struct instruction *instruction = builder->program->statements[index].instruction;
    enum action action = instruction->opcode->action;
    if (action != ACTION_INDIRECT_JUMP && action != ACTION_INDIRECT_CALL)
        return false;
    const struct operand *operand = &instruction->operands[instruction->explicit_count - 1];
    uint32_t address, target;
    if (operand->count && value_is_code_address(read_trail(trail, operand->reg), &address) &&
        code_at(builder->program, address, &target))
        settle(builder, index, target);
    return action == ACTION_INDIRECT_JUMP && operand->reg == reg;
}

static void follow_getpc(struct block_builder *builder, uint32_t start)
{
    const struct program *program = builder->program;
    struct pointer_trail trail = {builder, .effort = 4 * POINTER_REACH};
    struct code_pointer pointer = {start, program->statements[start].instruction->operands[0].reg};
    uint32_t address = 0, next;
    bool is_consumed = false;
    for (uint32_t i = start, steps = 0; i < program->statement_count && steps < POINTER_REACH;) {
        const struct instruction *instruction = program->statements[i].instruction;
        enum action action = instruction->opcode->action;
        /* Adding waits must not put a target out of reach. */
        steps += action != ACTION_WAIT;
        next = action == ACTION_BRANCH && pointer.statement == start ? follow_branch(builder, i, &trail)
                                                                     : NO_STATEMENT;
        if (next != NO_STATEMENT) {
            i = next;
            continue;
        }
        is_consumed = follow_transfer(builder, i, &trail, pointer.reg);
        if (action_transfers_control(action) || (instruction->opcode->traits & OPCODE_INDEXED) ||
            (action == ACTION_GET_PC && i != start && instruction->operands[0].reg == pointer.reg))
            break;
        if (instruction->writes_scalar && action != ACTION_WAIT)
            trail.statements[trail.length++] = i;
        /* Writes to the high word are part of the sum, until the pair is used for something else. */
        if (instruction->has_result && (instruction->operands[0].reg & ~1U) == pointer.reg) {
            if (!value_is_code_address(read_trail(&trail, pointer.reg), &next))
                break;
            address = next;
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

static void follow_getpcs(struct block_builder *builder)
{
    enum { GETPCS_PER_STORE = 256 };
    for (unsigned first = 0; first < builder->getpcs->len; first += GETPCS_PER_STORE) {
        builder->store = value_store_new();
        for (unsigned i = first; i < MIN(first + GETPCS_PER_STORE, builder->getpcs->len); i++)
            follow_getpc(builder, g_array_index(builder->getpcs, uint32_t, i));
        value_store_free(builder->store);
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
        if (code_at(builder->program, next + instruction->operands[0].integer, &target))
            settle(builder, i, target);
    }
}

static void aim(struct blocks *blocks, struct block *block, uint32_t target)
{
    block->leaves_program = target == NO_STATEMENT;
    block->target = target < blocks->program->statement_count ? block_of(blocks, target) : NO_BLOCK;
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

/* A compiler says where a function stops: with a label in text, and with its size, before the padding, in an
 * object. */
static bool is_closed(const struct program *program, const struct function *function)
{
    const struct statement *last = &program->statements[function->end - 1];
    for (uint32_t line = last->line + 1; last->line && line < last[1].line; line++)
        if (span_starts_with(program_source_line(program, line).text, ".Lfunc_end"))
            return true;
    return !last->line && last[1].address > last->address + LONGEST_INSTRUCTION;
}

/* Compilers let a function that cannot return run off its end, after a call, a trap or a branch that is
 * always taken. A function that opens as compiled ones do would wait for everything anyway. */
static bool runs_on(const struct program *program, const struct function *function)
{
    uint32_t last = function->end - 1;
    while (last > function->first && program->statements[last].instruction->opcode->stem == STEM_NOP)
        last--;
    const struct opcode *opcode = program->statements[last].instruction->opcode;
    const struct function *next = function->end < program->statement_count ? function + 1 : NULL;
    return next && !is_closed(program, function) && !opens_with_full_wait(program, next) &&
           opcode->stem != STEM_TRAP &&
           (!action_transfers_control(opcode->action) ||
            (opcode->action == ACTION_BRANCH && !next->has_descriptor));
}

static void make_block(struct blocks *blocks, struct block *block, const struct function *function)
{
    const struct statement *last = &blocks->program->statements[block->end - 1];
    enum action action = last->instruction->opcode->action;
    bool goes_on = !action_transfers_control(action) || action == ACTION_BRANCH || action_is_call(action);
    block->falls_through = goes_on && (block->end < function->end || runs_on(blocks->program, function));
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

static bool has_end(const struct program *program, const struct function *function)
{
    for (uint32_t i = function->first; i < function->end; i++)
        if (program->statements[i].instruction->opcode->stem == STEM_ENDPGM)
            return true;
    return false;
}

/* A function that only this file can call, and that does not open as compiled ones do, has its own agreement
 * with its callers. */
bool block_would_be_subroutine(const struct blocks *blocks, uint32_t block)
{
    uint32_t index = blocks->all[block].function;
    const struct function *function = program_function(blocks->program, index);
    /* With no descriptor, one that returns through some other register than the usual was taken for a kernel.
     */
    bool only_jumps_away = !function->has_descriptor &&
                           (blocks->actions[index] >> ACTION_INDIRECT_JUMP & 1) &&
                           !has_end(blocks->program, function);
    return blocks->all[block].first == function->first && !blocks->is_subroutine[index] &&
           !function->is_global && (!function->is_kernel || only_jumps_away) &&
           !(blocks->holds_to_convention && function->is_declared) &&
           !opens_with_full_wait(blocks->program, function);
}

static void mark_called(struct blocks *blocks, uint32_t block)
{
    blocks->is_subroutine[blocks->all[block].function] |= block_would_be_subroutine(blocks, block);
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

unsigned blocks_subroutine_count(const struct blocks *blocks)
{
    unsigned count = 0;
    for (unsigned i = 0; i < blocks->program->functions->len; i++)
        count += blocks->is_subroutine[i];
    return count;
}

static bool is_conventional(const struct blocks *blocks)
{
    for (unsigned i = 0; i < blocks->pointers->len; i++) {
        uint32_t target = g_array_index(blocks->pointers, struct code_pointer, i).target;
        if (target != NO_STATEMENT && !block_starts_convention(blocks, block_of(blocks, target)))
            return false;
    }
    return blocks_subroutine_count(blocks) == 0;
}

static int compare_pointers(const void *a, const void *b)
{
    const struct code_pointer *left = a, *right = b;
    return COMPARE(left->statement, right->statement);
}

static struct blocks *blocks_with_leaders(const struct program *program, const GArray *leaders)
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
    struct block_builder builder = {blocks, program, entries, getpcs, .settled = settled};
    for (unsigned i = 0; i < functions; i++) {
        survey(&builder, i);
        if (blocks->actions[i] >> ACTION_RELATIVE_JUMP & 1)
            settle_relative_jumps(&builder, program_function(program, i));
    }
    for (unsigned i = 0; leaders && i < leaders->len; i++) {
        add_leader(&builder, g_array_index(leaders, uint32_t, i));
        entries[g_array_index(leaders, uint32_t, i)] = 2;
    }
    follow_getpcs(&builder);
    g_array_sort(blocks->pointers, compare_pointers);
    make_blocks(&builder);
    find_subroutines(blocks);
    return blocks;
}

struct blocks *blocks_new(const struct program *program)
{
    struct blocks *blocks = blocks_with_leaders(program, NULL);
    blocks->is_conventional = is_conventional(blocks);
    return blocks;
}

struct blocks *blocks_cut_again(struct blocks *blocks, const GArray *leaders)
{
    struct blocks *finer = blocks_with_leaders(blocks->program, leaders);
    memcpy(finer->is_subroutine, blocks->is_subroutine, blocks->program->functions->len * sizeof(bool));
    finer->holds_to_convention = blocks->holds_to_convention;
    for (unsigned i = 0; i < leaders->len; i++)
        mark_called(finer, block_of(finer, g_array_index(leaders, uint32_t, i)));
    blocks_free(blocks);
    return finer;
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

uint32_t pointers_before(const struct blocks *blocks, uint32_t statement)
{
    return COUNT_UP_TO(blocks->pointers->data, blocks->pointers->len, struct code_pointer, statement,
                       statement - 1);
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
    blocks->holds_to_convention = true;
    for (unsigned i = 0; i < blocks->program->functions->len; i++)
        if (blocks->is_subroutine[i] && program_function(blocks->program, i)->is_declared) {
            blocks->is_subroutine[i] = false;
            changed = true;
        }
    return changed;
}
