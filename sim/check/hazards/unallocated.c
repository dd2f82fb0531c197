/* Registers that a wave does not have: beyond its allocation, or after it has given them back. */
#include "isa/allocation.h"
#include "isa/vgpr_banks.h"
#include "sim/check/flow/solver.h"
#include "sim/check/footprints.h"
#include "sim/check/hazards/common.h"
#include "sim/check/hazards/passes.h"

struct ownership {
    uint32_t released_at; /* 1 + a statement that gave the VGPRs back on some path, or 0. */
    uint32_t banks;
};

/* A use of a register beyond a limit. */
struct excess {
    const struct operand *operand;
    const struct register_limit *limit;
    const char *file;
    uint16_t reg, count;
    bool is_certain; /* No rounding up would cover it. */
};

struct allocation_pass {
    struct inspection *inspection;
    struct register_allocation allocation;
    GTree *excesses;                   /* By statement. */
    unsigned vgpr_end, agprs_from_top; /* Of those that the kernel uses. */
};

static struct excess excess_of(const struct register_allocation *allocation, const struct operand_use *use,
                               unsigned banks)
{
    unsigned reg = use_in_bank(use, banks), start = reg >= REG_AGPR   ? REG_AGPR
                                                    : reg >= REG_VGPR ? REG_VGPR
                                                                      : REG_SGPR;
    const struct register_limit *limit = start == REG_AGPR   ? &allocation->agprs
                                         : start == REG_VGPR ? &allocation->vgprs
                                                             : &allocation->sgprs;
    unsigned end = reg + use->count - start;
    if (end <= limit->asked || (reg >= REG_VCC && reg < REG_VGPR))
        return (struct excess){0};
    return (struct excess){
        use->operand, limit,      start == REG_AGPR ? "AGPRs" : start == REG_VGPR ? "VGPRs" : "SGPRs",
        reg,          use->count, end > limit->granted};
}

static void report_released(struct inspection *inspection, struct ownership *ownership, uint32_t statement,
                            const struct operand_use *use)
{
    struct finding *finding =
        inspection_report(inspection, &rule_unallocated_register, statement, use->operand,
                          "%s uses %s after the wave has given its VGPRs back", use->half->opcode->name,
                          register_name(use->first, use->count).text);
    if (finding)
        finding_add_note(finding, inspection->program, ownership->released_at - 1,
                         "they are given back here");
    if (!program_allows(inspection->program, statement, rule_unallocated_register.name))
        ownership->released_at = 0;
}

static void judge(struct allocation_pass *pass, struct ownership *ownership, uint32_t statement)
{
    FOR_EACH_USE(use, instruction_at(pass->inspection, statement), true, OPERAND_READ | OPERAND_WRITTEN) {
        if (ownership->released_at && register_is_vector(use.first))
            report_released(pass->inspection, ownership, statement, &use);
        struct excess excess = excess_of(&pass->allocation, &use, ownership->banks);
        const struct excess *kept =
            excess.operand ? g_tree_lookup(pass->excesses, GUINT_TO_POINTER(statement)) : NULL;
        if (excess.operand && (!kept || excess.is_certain > kept->is_certain))
            g_tree_insert(pass->excesses, GUINT_TO_POINTER(statement), g_memdup2(&excess, sizeof excess));
    }
}

/* LLVM avoids this on gfx90a. For gfx125x AMD has only proposed that it should, so that is a warning. */
static void judge_last_vgpr(const struct allocation_pass *pass, unsigned banks, uint32_t statement)
{
    const struct instruction *instruction = instruction_at(pass->inspection, statement);
    FOR_EACH_USE(use, instruction->dual ? instruction->dual : instruction, true, OPERAND_READ) {
        unsigned reg = use_in_bank(&use, banks);
        if (use.count != 1 || reg + 1 != REG_VGPR + pass->allocation.vgprs.granted)
            continue;
        struct finding *finding = inspection_report(
            pass->inspection, &rule_unallocated_register, statement, use.operand,
            "%s gets a wrong value from %s, the wave's last VGPR, since it reads the next one too",
            use.half->opcode->name, register_name(reg, 1).text);
        if (finding && instruction->dual)
            finding->severity = SEVERITY_WARNING;
    }
}

static bool concerns(const struct register_allocation *allocation, const struct footprint *footprint)
{
    unsigned vgpr_end = footprint_vgpr_end(footprint);
    return (footprint->flags & (FOOTPRINT_SETS_BANKS | FOOTPRINT_DEALLOCATES | FOOTPRINT_UNLISTED)) ||
           ((footprint->flags & FOOTPRINT_READS_ON) && vgpr_end >= allocation->vgprs.granted) ||
           ((footprint->read | footprint->written) & scalars_from(0, REG_VCC)) >>
               MIN(allocation->sgprs.asked, REG_VCC) ||
           vgpr_end > allocation->vgprs.asked || footprint->agpr_end > allocation->agprs.asked;
}

static void walk(void *context, void *state, uint32_t first, uint32_t end)
{
    struct allocation_pass *pass = context;
    struct ownership *ownership = state;
    const struct footprint *block = block_footprint(pass->inspection, first, end);
    if (!ownership->released_at && !ownership->banks && !concerns(&pass->allocation, block))
        return;
    for (uint32_t i = first; i < end; i++) {
        const struct footprint *footprint = footprint_at(pass->inspection, i);
        if (!ownership->released_at && !ownership->banks && !concerns(&pass->allocation, footprint))
            continue;
        unsigned flags = footprint->flags;
        judge(pass, ownership, i);
        if (flags & FOOTPRINT_READS_ON)
            judge_last_vgpr(pass, ownership->banks, i);
        if (flags & FOOTPRINT_SETS_BANKS)
            ownership->banks = MAX(banks_set_by(pass->inspection, i, ownership->banks), 0);
        if (flags & FOOTPRINT_DEALLOCATES)
            ownership->released_at = i + 1;
    }
}

static bool join(G_GNUC_UNUSED void *context, void *into_state, const void *from_state,
                 G_GNUC_UNUSED bool goes_back)
{
    struct ownership *into = into_state;
    const struct ownership *from = from_state;
    bool changed = !into->released_at && from->released_at;
    into->released_at = changed ? from->released_at : into->released_at;
    return changed;
}

/* One count in the descriptor is the cause of them all, so the gravest stands for the rest. */
static void report_excesses(const struct allocation_pass *pass)
{
    struct inspection *inspection = pass->inspection;
    GTree *excesses = pass->excesses;
    GTreeNode *chosen = g_tree_node_first(excesses);
    for (GTreeNode *node = chosen; node; node = g_tree_node_next(node))
        if (((const struct excess *)g_tree_node_value(node))->is_certain) {
            chosen = node;
            break;
        }
    const struct excess *excess = g_tree_node_value(chosen);
    /* From gfx90a on, a VGPR past the offset of the AGPRs is one of them, which does no harm if that lies
     * idle. */
    bool is_agpr = !excess->is_certain && (inspection->program->target->features & TARGET_GFX90A);
    if (is_agpr && pass->vgpr_end - excess->limit->asked <= REG_COUNT - REG_AGPR - pass->agprs_from_top)
        return;
    uint32_t statement = GPOINTER_TO_UINT(g_tree_node_key(chosen));
    g_autofree char *others = other_places(g_tree_nnodes(excesses));
    struct finding *finding =
        inspection_report(inspection, &rule_unallocated_register, statement, excess->operand,
                          "%s uses %s, but the descriptor allocates %u %s%s%s",
                          instruction_at(inspection, statement)->opcode->name,
                          register_name(excess->reg, excess->count).text, excess->limit->asked, excess->file,
                          excess->is_certain ? ""
                          : is_agpr          ? ", and the AGPRs come next"
                                             : ", and only some chips round that up far enough",
                          others);
    if (!finding)
        return;
    finding->severity = excess->is_certain ? SEVERITY_ERROR : SEVERITY_WARNING;
    finding->repeats = g_tree_nnodes(excesses) - 1;
}

void check_allocation(struct inspection *inspection)
{
    const struct footprint *whole = inspection->whole;
    static const struct analysis analysis = {sizeof(struct ownership), .walk = walk, .join = join};
    struct register_allocation allocation = allocation_of(inspection->program->target, inspection->function);
    /* Nearly every kernel is within its allocation, and that shows without following its paths. */
    if (!concerns(&allocation, whole))
        return;
    g_autoptr(GTree) excesses = statement_tree_new(g_free);
    struct allocation_pass pass = {inspection, allocation, excesses, footprint_vgpr_end(whole),
                                   whole->agprs_from_top};
    solve(inspection, inspection->body, &analysis, &pass, &(struct ownership){0});
    if (g_tree_nnodes(excesses))
        report_excesses(&pass);
}
