/* Once a VALU has read an SGPR, later writes to it are not interlocked. That is any read on gfx120x, and a
 * read as a lane mask in gfx11's wave64. LLVM and Mesa know of different things that clear it; either is
 * accepted. */
#include "sim/check/flow/solver.h"
#include "sim/check/hazards/classes.h"
#include "sim/check/hazards/common.h"
#include "sim/check/hazards/passes.h"
#include "sim/check/scalar_set.h"
#include "sim/findings/advice.h"

/* By Mesa's account, a scalar write has landed this many scalar instructions later. */
enum { SALU_WRITE_LIFE = 11, NOPS_TO_FORGET = 4 };

#define GUARDED scalars_from(0, REG_M0 - 1)
#define VCC scalars_from(REG_VCC, 2)

struct sgpr_state {
    scalar_set tracked, valu_written;
    /* What the SALU wrote, by how many scalar instructions ago. */
    scalar_set salu_written[SALU_WRITE_LIFE];
};

struct sgpr_pass {
    struct inspection *inspection;
    bool masks_only;
    GArray *reads; /* struct unguarded_read */
};

/* The state inside a block, where `salu_written` is a ring, and `any_salu` at least its union. */
struct sgpr_walker {
    struct sgpr_pass *pass;
    struct sgpr_state *state;
    unsigned newest, nops;
    scalar_set any_salu;
};

static void clear_salu(struct sgpr_walker *walker)
{
    if (walker->any_salu)
        memset(walker->state->salu_written, 0, sizeof walker->state->salu_written);
    walker->any_salu = 0;
}

/* A write reaches the SALU one instruction sooner than it does the VALU. */
static scalar_set salu_pending(const struct sgpr_walker *walker, bool for_valu)
{
    const scalar_set *written = walker->state->salu_written;
    unsigned oldest = walker->newest ? walker->newest - 1 : SALU_WRITE_LIFE - 1;
    scalar_set pending = 0;
#pragma GCC unroll SALU_WRITE_LIFE
    for (unsigned i = 0; i < SALU_WRITE_LIFE; i++)
        pending |= for_valu || i != oldest ? written[i] : 0;
    return pending;
}

static void judge_reads(struct sgpr_walker *walker, uint32_t statement, scalar_set read, bool is_valu)
{
    struct sgpr_state *state = walker->state;
    scalar_set by_salu = read & walker->any_salu ? read & salu_pending(walker, is_valu) : 0;
    scalar_set by_valu = is_valu ? read & state->valu_written : 0;
    if (!by_salu && !by_valu)
        return;
    struct unguarded_read site = {statement, lowest_scalar(by_salu | by_valu), wait_none()};
    site.wait.count[COUNTER_SA_SDST] = by_salu ? 0 : WAIT_NONE;
    site.wait.count[COUNTER_VA_SDST] = by_valu & ~VCC ? 0 : WAIT_NONE;
    site.wait.count[COUNTER_VA_VCC] = by_valu & VCC ? 0 : WAIT_NONE;
    g_array_append_val(walker->pass->reads, site);
    if (by_salu)
        clear_salu(walker);
    state->valu_written &= (by_valu & ~VCC ? 0 : ~VCC) | (by_valu & VCC ? 0 : VCC);
}

static inline void check_reads(struct sgpr_walker *walker, uint32_t statement, scalar_set read, bool is_valu)
{
    if (read & (walker->any_salu | (is_valu ? walker->state->valu_written : 0)))
        judge_reads(walker, statement, read, is_valu);
}

/* A new write to VCC takes the place of the last. */
static void replace_vcc(struct sgpr_walker *walker, scalar_set written)
{
    if (!(written & VCC))
        return;
    walker->state->valu_written &= ~VCC;
    for (unsigned i = 0; i < SALU_WRITE_LIFE && (walker->any_salu & VCC); i++)
        walker->state->salu_written[i] &= ~VCC;
}

static scalar_set lane_mask_read(const struct instruction *instruction)
{
    if (instruction->opcode->stem == STEM_DIV_FMAS)
        return VCC;
    const struct operand *mask = lane_mask_of(instruction);
    return mask && mask->reg < REG_FLAT_SCRATCH ? scalars_from(mask->reg, operand_width(mask, true)) & GUARDED
                                                : 0;
}

/* Any other scalar or literal operand pushes the mask out of the pipeline. */
static bool reads_scalar_or_literal(const struct instruction *instruction)
{
    bool found = instruction->reads_scalar;
    for (unsigned i = 0; i < instruction->explicit_count; i++)
        found |= operand_is_literal(&instruction->operands[i]);
    return found;
}

static void step_valu(struct sgpr_walker *walker, uint32_t statement, const struct instruction *instruction)
{
    static const scalar_set EVEN = ~(scalar_set)0 / 3;
    struct sgpr_state *state = walker->state;
    if (!instruction->reads_scalar && !instruction->writes_scalar && !walker->pass->masks_only)
        return;
    const struct footprint *use = footprint_of(walker->pass->inspection, instruction);
    scalar_set read = use->read & GUARDED, written = use->written & GUARDED;
    check_reads(walker, statement, read, true);
    if (!walker->pass->masks_only)
        state->tracked |= read | (read & EVEN) << 1 | (read >> 1 & EVEN);
    else if (reads_scalar_or_literal(instruction))
        state->tracked = lane_mask_read(instruction);
    if (!written)
        return;
    clear_salu(walker);
    replace_vcc(walker, written);
    if (walker->pass->masks_only)
        state->tracked &= ~written;
    else
        state->valu_written |= written & state->tracked;
}

static void step_salu(struct sgpr_walker *walker, uint32_t statement, const struct instruction *instruction)
{
    struct sgpr_state *state = walker->state;
    const struct footprint *use = footprint_of(walker->pass->inspection, instruction);
    scalar_set used = (use->read | use->written) & GUARDED;
    state->valu_written &= (used & ~VCC ? 0 : ~VCC) | (used & VCC ? 0 : VCC);
    /* A branch on SCC or VCC waits for scalar writes by itself. */
    if (instruction->opcode->action == ACTION_BRANCH && !(use->read & ~GUARDED))
        clear_salu(walker);
    check_reads(walker, statement, use->read & GUARDED, false);
    if (instruction->opcode->unit == UNIT_CONTROL)
        return;
    replace_vcc(walker, use->written);
    walker->newest = walker->newest ? walker->newest - 1 : SALU_WRITE_LIFE - 1;
    state->salu_written[walker->newest] = use->written & state->tracked;
    walker->any_salu |= use->written & state->tracked;
    if (walker->pass->masks_only)
        state->tracked &= ~use->written;
}

static void step_wait(struct sgpr_walker *walker, const struct wait *wait)
{
    if (wait->count[COUNTER_SA_SDST] == 0) {
        clear_salu(walker);
        if (walker->pass->masks_only)
            walker->state->tracked = 0;
    }
    walker->state->valu_written &=
        (wait->count[COUNTER_VA_SDST] ? ~VCC : 0) | (wait->count[COUNTER_VA_VCC] ? VCC : 0);
}

static void walk(void *context, void *state, uint32_t first, uint32_t end)
{
    struct sgpr_walker walker = {context, state};
    struct inspection *inspection = walker.pass->inspection;
    walker.any_salu = salu_pending(&walker, true);
    for (uint32_t i = first; i < end; i++) {
        const struct instruction *instruction = instruction_at(inspection, i);
        enum unit unit = instruction->opcode->unit;
        walker.nops = unit == UNIT_DS && instruction->opcode->stem == STEM_NOP ? walker.nops + 1 : 0;
        if (unit == UNIT_VALU) {
            step_valu(&walker, i, instruction);
        } else if (instruction->opcode->action == ACTION_WAIT) {
            step_wait(&walker, &effects_for(inspection, instruction)->wait);
        } else if (unit == UNIT_SALU ||
                   (unit == UNIT_CONTROL && instruction->opcode->action == ACTION_BRANCH)) {
            step_salu(&walker, i, instruction);
        } else if (unit == UNIT_SMEM || unit_is_vmem(unit)) {
            clear_salu(&walker);
            walker.state->valu_written = 0;
            if (walker.pass->masks_only)
                walker.state->tracked &= ~footprint_of(inspection, instruction)->written;
        } else if (walker.nops >= (unsigned)NOPS_TO_FORGET << inspection->rules.wave64) {
            walker.state->tracked = 0;
        }
    }
    if (!walker.any_salu || !walker.newest)
        return;
    scalar_set *written = walker.state->salu_written, ring[2 * SALU_WRITE_LIFE];
    memcpy(ring, written, sizeof ring / 2);
    memcpy(ring + SALU_WRITE_LIFE, written, sizeof ring / 2);
    memcpy(written, ring + walker.newest, sizeof ring / 2);
}

/* Nothing is known of the code on the other side of a call or return, so nothing may be pending. */
static void cross_boundary(void *context, void *state_pointer, uint32_t statement)
{
    struct sgpr_pass *pass = context;
    struct sgpr_state *state = state_pointer;
    /* The newest write is the transfer's own. */
    state->salu_written[0] = 0;
    struct sgpr_walker walker = {pass, state, .any_salu = GUARDED};
    if (!pass->masks_only)
        check_reads(&walker, statement, GUARDED, true);
    *state = (struct sgpr_state){.tracked = pass->masks_only ? 0 : GUARDED};
}

static void report(struct inspection *inspection, GArray *reads)
{
    unsigned places;
    const struct unguarded_read *first =
        unguarded_reads_settle(inspection, &rule_sgpr_hazard, reads, &places);
    const struct instruction *instruction = instruction_at(inspection, first->statement);
    const struct operand *operand = operand_with(instruction, first->reg, OPERAND_READ);
    g_autofree char *others = other_places(places);
    struct finding *finding = inspection_report(inspection, &rule_sgpr_hazard, first->statement, operand,
                                                "%s %s %s before an s_wait_alu has covered the write to it%s",
                                                instruction->opcode->name, operand ? "reads" : "passes on",
                                                register_name(first->reg, 1).text, others);
    note_earlier_use(inspection, finding, 1 << UNIT_SALU | 1 << UNIT_VALU, first->reg, OPERAND_WRITTEN,
                     "is written here, after a vector instruction may have read it or its pair");
    finding->repeats = places - 1;
    finding_suggest_wait(finding, inspection->program, first->statement, &first->wait);
}

void check_sgpr_hazards(struct inspection *inspection)
{
    static const struct analysis analysis = {sizeof(struct sgpr_state), .walk = walk,
                                             .after_call = cross_boundary, .at_return = cross_boundary};
    enum family family = inspection->program->target->family;
    bool masks_only = family == FAMILY_GFX11 && inspection->rules.wave64;
    if (family != FAMILY_GFX120X && !masks_only)
        return;
    g_autoptr(GArray) reads = g_array_new(FALSE, FALSE, sizeof(struct unguarded_read));
    struct sgpr_pass pass = {inspection, masks_only, reads};
    struct sgpr_state state = {.tracked = inspection->function->is_kernel || masks_only ? 0 : GUARDED};
    solve(inspection, inspection->body, &analysis, &pass, &state);
    if (reads->len)
        report(inspection, reads);
}
