/* Values that no path has written, followed until they reach memory, an address or a branch. */
#include "isa/allocation.h"
#include "isa/vgpr_banks.h"
#include "sim/check/flow/solver.h"
#include "sim/check/footprints.h"
#include "sim/check/hazards/classes.h"
#include "sim/check/hazards/common.h"
#include "sim/check/hazards/dependence.h"
#include "sim/check/hazards/passes.h"

/* What is so on every path. A zeroed state knows of nothing empty. */
struct register_contents {
    uint64_t empty[REGISTER_WORDS];     /* They hold nothing, or what was computed from nothing. */
    uint64_t unwritten[REGISTER_WORDS]; /* Those of them that hold nothing. */
    uint64_t banks;
};

/* The read that a meaningless value goes back to. */
struct empty_read {
    uint32_t statement;
    uint16_t reg, count;
    const struct operand *operand;
};

static const char A_BRANCH[] = "a branch";

struct empty_use {
    struct empty_read origin;
    const char *what;
};

struct contents_pass {
    struct inspection *inspection;
    GTree *uses;                /* struct empty_use, by statement. A later visit may take one back. */
    struct empty_read *origins; /* By register: of the last meaningless value that any visit gave it. */
};

/* One half of an instruction, with its operands looked up. */
struct looked_up {
    uint32_t statement;
    const struct instruction *instruction;
    uint16_t first[MAX_OPERAND_ROLES], count[MAX_OPERAND_ROLES];
    empty_words empty[MAX_OPERAND_ROLES];
};

static void fill(struct register_contents *contents, unsigned first, unsigned end)
{
    registers_assign(contents->empty, first, end, false);
    registers_assign(contents->unwritten, first, end, false);
}

static void look_up(struct looked_up *found, const struct register_contents *contents, uint32_t statement,
                    const struct instruction *instruction, bool wave64)
{
    found->statement = statement;
    found->instruction = instruction;
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        const struct operand *operand = &instruction->operands[i];
        found->first[i] = banked_register(instruction, operand, contents->banks);
        found->count[i] = operand->count ? operand_width(operand, wave64) : 0;
        found->empty[i] = registers_in(contents->empty, found->first[i], found->count[i]);
    }
}

static struct empty_read origin_of(const struct contents_pass *pass, const struct register_contents *contents,
                                   const struct looked_up *found, unsigned index)
{
    empty_words unwritten = registers_in(contents->unwritten, found->first[index], found->count[index]);
    if (!unwritten)
        return pass->origins[found->first[index] + __builtin_ctz(found->empty[index])];
    unsigned skipped = __builtin_ctz(unwritten);
    return (struct empty_read){found->statement, found->first[index] + skipped,
                               __builtin_ctzll(~((uint64_t)unwritten >> skipped)),
                               &found->instruction->operands[index]};
}

/* A spill may save a register that holds nothing. Before gfx11 it may be a buffer store, through s[0:3]. */
static bool may_be_spill(const struct function *kernel, const struct instruction *instruction)
{
    const uint32_t *field = kernel->descriptor.field;
    return instruction->opcode->unit == UNIT_SCRATCH ||
           (instruction->opcode->unit == UNIT_BUFFER && field[DESCRIPTOR_PRIVATE_SEGMENT_BUFFER] &&
            (field[DESCRIPTOR_SCRATCH_SIZE] || field[DESCRIPTOR_DYNAMIC_STACK]));
}

static bool is_stored_data(const struct instruction *instruction, unsigned index)
{
    const struct opcode *opcode = instruction->opcode;
    if (opcode->action != ACTION_STORE && opcode->action != ACTION_ATOMIC)
        return false;
    if (opcode->unit == UNIT_BUFFER || opcode->unit == UNIT_IMAGE || opcode->unit == UNIT_SMEM ||
        (opcode->traits & OPCODE_ADDS_LANE))
        return index == 0;
    return index > instruction->has_result && register_is_vector(instruction->operands[index].reg);
}

/* What the operand is for, if it matters that it holds something. */
static const char *purpose_of(const struct function *kernel, const struct instruction *instruction,
                              unsigned index)
{
    const struct opcode *opcode = instruction->opcode;
    const struct operand *operand = &instruction->operands[index];
    if (action_transfers_control(opcode->action))
        return A_BRANCH;
    if (opcode->stem == STEM_CMPX || opcode->stem == STEM_CMPX_CLASS ||
        (opcode->stem == STEM_SAVEEXEC && opcode->operation == STEM_AND))
        return "EXEC";
    if (opcode->action < ACTION_LOAD || opcode->action > ACTION_ASYNC_ARRIVE)
        return NULL;
    if (is_stored_data(instruction, index))
        return may_be_spill(kernel, instruction) ? NULL : "memory";
    /* The addresses and descriptors of images and tensors have words that are not used. */
    bool has_padding = opcode->unit == UNIT_IMAGE || (opcode->unit == UNIT_TENSOR && index > 0);
    return has_padding || (operand->flags & OPERAND_WRITTEN) ? NULL : "an address";
}

static void note_uses(struct contents_pass *pass, const struct register_contents *contents,
                      const struct looked_up *found)
{
    const struct instruction *instruction = found->instruction;
    /* A wave of 32 lanes ignores the high half of a mask. */
    empty_words heeded =
        instruction->opcode->stem == STEM_SAVEEXEC && !pass->inspection->rules.wave64 ? 1 : ~(empty_words)0;
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        if (!(found->empty[i] & heeded) || !(instruction->operands[i].flags & OPERAND_READ))
            continue;
        struct empty_use use = {origin_of(pass, contents, found, i),
                                purpose_of(pass->inspection->function, instruction, i)};
        if (use.what) {
            g_tree_insert(pass->uses, GUINT_TO_POINTER(found->statement), g_memdup2(&use, sizeof use));
            return;
        }
    }
}

/* Of the last source that holds nothing: the first may be only the old value of the result. */
static struct empty_read blamed_read(const struct contents_pass *pass,
                                     const struct register_contents *contents, const struct looked_up *found)
{
    unsigned index = found->instruction->operand_count - 1;
    while (!found->empty[index] || !(found->instruction->operands[index].flags & OPERAND_READ))
        index--;
    return origin_of(pass, contents, found, index);
}

static void write_results(struct contents_pass *pass, struct register_contents *contents,
                          const struct looked_up *found)
{
    const struct instruction *instruction = found->instruction;
    enum unit unit = instruction->opcode->unit;
    empty_words spoiled = unit == UNIT_VALU || unit == UNIT_SALU
                              ? empty_results(instruction, found->empty, pass->inspection->rules.wave64)
                              : 0;
    struct empty_read origin = spoiled ? blamed_read(pass, contents, found) : (struct empty_read){0};
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        if (!(instruction->operands[i].flags & OPERAND_WRITTEN))
            continue;
        fill(contents, found->first[i], found->first[i] + found->count[i]);
        for (unsigned word = 0, reg = found->first[i]; word < found->count[i] && spoiled; word++, reg++)
            if ((spoiled >> word & 1) && (reg < REG_EXEC || reg >= REG_SCC)) {
                registers_assign(contents->empty, reg, reg + 1, true);
                pass->origins[reg] = origin;
            }
    }
}

static bool reads_empty(const struct register_contents *contents, const struct instruction *instruction,
                        bool wave64)
{
    FOR_EACH_USE(use, instruction, wave64, OPERAND_READ)
        if (registers_in(contents->empty, use.first, use.count))
            return true;
    return false;
}

static void step(struct contents_pass *pass, struct register_contents *contents, uint32_t statement)
{
    const struct instruction *instruction = instruction_at(pass->inspection, statement);
    bool wave64 = pass->inspection->rules.wave64;
    if (!contents->banks && !reads_empty(contents, instruction, wave64)) {
        FOR_EACH_USE(use, instruction, wave64, OPERAND_WRITTEN)
            fill(contents, use.first, use.first + use.count);
        return;
    }
    struct looked_up found, second_half;
    look_up(&found, contents, statement, instruction, wave64);
    if (instruction->dual)
        look_up(&second_half, contents, statement, instruction->dual, wave64);
    note_uses(pass, contents, &found);
    write_results(pass, contents, &found);
    if (instruction->dual)
        write_results(pass, contents, &second_half);
}

/* After these, any register of a file may have been written. */
static void step_indirection(struct inspection *inspection, struct register_contents *contents,
                             uint32_t statement)
{
    const struct opcode *opcode = instruction_at(inspection, statement)->opcode;
    if (opcode->action == ACTION_SET_MODE || opcode->action == ACTION_SET_VGPR_MSB) {
        int banks = banks_set_by(inspection, statement, contents->banks);
        if (banks < 0)
            fill(contents, REG_VGPR, REG_COUNT);
        contents->banks = MAX(banks, 0);
    } else if (opcode->stem != STEM_MOVRELS) {
        bool is_scalar = opcode->unit == UNIT_SALU && opcode->stem != STEM_GPR_IDX_ON;
        fill(contents, is_scalar ? REG_SGPR : REG_VGPR, is_scalar ? REG_VCC : REG_COUNT);
    }
}

static inline bool touches_empty(const struct register_contents *contents, const struct footprint *footprint)
{
    return contents->banks || footprint_meets(footprint, contents->empty);
}

static void forget_uses(GTree *uses, uint32_t first, uint32_t end)
{
    for (GTreeNode *node; (node = g_tree_lower_bound(uses, GUINT_TO_POINTER(first))) &&
                          GPOINTER_TO_UINT(g_tree_node_key(node)) < end;)
        g_tree_remove(uses, g_tree_node_key(node));
}

static void walk(void *context, void *contents, uint32_t first, uint32_t end)
{
    enum { INDIRECTION = FOOTPRINT_SETS_BANKS | FOOTPRINT_INDEXES };
    struct contents_pass *pass = context;
    const struct footprint *block = block_footprint(pass->inspection, first, end);
    forget_uses(pass->uses, first, end);
    if (!touches_empty(contents, block) && !(block->flags & INDIRECTION))
        return;
    for (uint32_t i = first; i < end; i++) {
        const struct footprint *footprint = footprint_at(pass->inspection, i);
        if (touches_empty(contents, footprint))
            step(pass, contents, i);
        if (footprint->flags & INDIRECTION)
            step_indirection(pass->inspection, contents, i);
    }
}

static bool join(G_GNUC_UNUSED void *context, void *into_state, const void *from_state,
                 G_GNUC_UNUSED bool goes_back)
{
    struct register_contents *into = into_state, before = *into;
    const struct register_contents *from = from_state;
    for (unsigned i = 0; i < REGISTER_WORDS; i++) {
        into->empty[i] &= from->empty[i];
        into->unwritten[i] &= from->unwritten[i];
    }
    if (into->banks != from->banks)
        fill(into, REG_VGPR, REG_COUNT);
    return memcmp(&before, into, sizeof before) != 0;
}

/* A register beyond the allocation has a finding of its own. */
static struct register_contents contents_at_launch(const struct inspection *inspection)
{
    struct register_allocation allocation = allocation_of(inspection->program->target, inspection->function);
    struct register_contents contents = {0};
    registers_assign(contents.empty, allocation.set_sgprs, MIN(allocation.sgprs.asked, REG_VCC), true);
    registers_assign(contents.empty, REG_VCC, REG_VCC + 2, true);
    registers_assign(contents.empty, REG_M0, REG_M0 + 1, true);
    registers_assign(contents.empty, REG_SCC, REG_SCC + 1, true);
    registers_assign(contents.empty, REG_VGPR + allocation.set_vgprs,
                     MIN(REG_VGPR + allocation.vgprs.asked, REG_AGPR), true);
    registers_assign(contents.empty, REG_AGPR, MIN(REG_AGPR + allocation.agprs.asked, REG_COUNT), true);
    memcpy(contents.unwritten, contents.empty, sizeof contents.empty);
    return contents;
}

/* The descriptor may still ask for the workgroup's numbers in SGPRs, where GFX12 no longer puts them. */
static bool was_workgroup_number(const struct inspection *inspection, unsigned reg)
{
    const struct descriptor *descriptor = &inspection->function->descriptor;
    unsigned axis = reg - descriptor_user_sgprs(descriptor);
    return target_is_gfx12(inspection->program->target) && axis < 3 &&
           descriptor->field[DESCRIPTOR_WORKGROUP_ID_X + axis];
}

/* Returns whether later reads of the same registers need no finding. */
static bool report(struct inspection *inspection, uint32_t statement, const struct empty_use *use)
{
    const struct empty_read *read = &use->origin;
    struct finding *finding =
        inspection_report(inspection, &rule_unwritten_value, read->statement, read->operand,
                          "%s reads %s, which nothing has written, and the value reaches %s",
                          instruction_at(inspection, read->statement)->opcode->name,
                          register_name(read->reg, read->count).text, use->what);
    if (finding && statement != read->statement)
        finding_add_note(finding, inspection->program, statement, "it reaches %s here", use->what);
    if (finding && was_workgroup_number(inspection, read->reg))
        finding_add_note(finding, inspection->program, read->statement,
                         "on GFX12 the workgroup's numbers are in ttmp9 and ttmp7");
    return !program_allows(inspection->program, read->statement, rule_unwritten_value.name);
}

/* Code that was ported to GFX12 may still compute with the old workgroup numbers, and then discard the
 * result. So for them a branch alone is no sign of harm. */
static void report_all(struct inspection *inspection, GTree *uses)
{
    uint64_t reported[REGISTER_WORDS] = {0};
    for (GTreeNode *node = g_tree_node_first(uses); node; node = g_tree_node_next(node)) {
        const struct empty_use *use = g_tree_node_value(node);
        unsigned reg = use->origin.reg;
        if (registers_in(reported, reg, 1) ||
            (use->what == A_BRANCH && was_workgroup_number(inspection, reg)))
            continue;
        registers_assign(reported, reg, reg + use->origin.count,
                         report(inspection, GPOINTER_TO_UINT(g_tree_node_key(node)), use));
    }
}

void check_unwritten_values(struct inspection *inspection)
{
    static const struct analysis analysis = {sizeof(struct register_contents), .walk = walk, .join = join};
    if (!inspection->function->has_descriptor)
        return;
    g_autoptr(GTree) uses = statement_tree_new(g_free);
    g_autofree struct empty_read *origins = g_new(struct empty_read, REG_COUNT);
    struct register_contents contents = contents_at_launch(inspection);
    solve(inspection, inspection->body, &analysis, &(struct contents_pass){inspection, uses, origins},
          &contents);
    report_all(inspection, uses);
}
