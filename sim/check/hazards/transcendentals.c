/* On gfx110x, LLVM and Mesa wait before a VALU reads a recent result of a transcendental. AMD's guide and
 * libraries do not, so this is a warning, given once a kernel. */
#include "isa/register_uses.h"
#include "sim/check/flow/solver.h"
#include "sim/check/hazards/common.h"
#include "sim/check/hazards/passes.h"
#include "sim/findings/advice.h"

/* A result is safe after this many VALU instructions, or after two more transcendentals. */
enum { VGPRS = 256, VALU_WINDOW = 6 };

/* By half register. Bit N says that the window is open for N + 1 more VALU instructions, so paths join as
 * bits. */
struct recent_results {
    uint8_t newest[2 * VGPRS], older[2 * VGPRS];
    uint8_t any;
};

struct transcendental_pass {
    struct inspection *inspection;
    GArray *reads; /* struct unguarded_read */
};

static bool names_half(const struct operand_use *use, unsigned half)
{
    return operand_halves(use->operand) >> half % 2 & 1;
}

/* The first VGPR that the instruction reads too soon, or 0. */
static unsigned early_source(const struct recent_results *results, const struct instruction *instruction)
{
    FOR_EACH_USE(use, instruction, true, OPERAND_READ)
        for (unsigned half = 2 * (use.first - REG_VGPR);
             half < 2 * VGPRS && use_covers(&use, REG_VGPR + half / 2); half++)
            if (names_half(&use, half) && (results->newest[half] | results->older[half]))
                return REG_VGPR + half / 2;
    return 0;
}

static void step_valu(struct transcendental_pass *pass, struct recent_results *results, uint32_t statement)
{
    const struct instruction *instruction = instruction_at(pass->inspection, statement);
    unsigned reg = results->any ? early_source(results, instruction) : 0;
    if (reg) {
        g_array_append_vals(pass->reads,
                            &(struct unguarded_read){statement, reg, wait_on(COUNTER_VA_VDST, 0)}, 1);
        *results = (struct recent_results){0};
    }
    if (results->any)
        for (size_t i = 0; i < sizeof *results; i++)
            ((uint8_t *)results)[i] >>= 1;
    if (instruction->opcode->action != ACTION_TRANSCENDENTAL)
        return;
    memcpy(results->older, results->newest, sizeof results->older);
    memset(results->newest, 0, sizeof results->newest);
    results->any |= 1 << (VALU_WINDOW - 1);
    FOR_EACH_USE(use, instruction, true, OPERAND_WRITTEN)
        for (unsigned half = 2 * (use.first - REG_VGPR);
             half < 2 * VGPRS && use_covers(&use, REG_VGPR + half / 2); half++)
            results->newest[half] = names_half(&use, half) << (VALU_WINDOW - 1);
}

static void walk(void *context, void *state, uint32_t first, uint32_t end)
{
    struct transcendental_pass *pass = context;
    struct recent_results *results = state;
    for (uint32_t i = first; i < end; i++) {
        const struct instruction *instruction = instruction_at(pass->inspection, i);
        if (instruction->opcode->unit == UNIT_VALU)
            step_valu(pass, results, i);
        else if (results->any && waits_for_every_valu(pass->inspection, instruction))
            *results = (struct recent_results){0};
    }
}

static void report(struct inspection *inspection, GArray *reads)
{
    unsigned places;
    const struct unguarded_read *first =
        unguarded_reads_settle(inspection, &rule_pipeline_hazard, reads, &places);
    const struct instruction *instruction = instruction_at(inspection, first->statement);
    g_autofree char *others = other_places(places);
    struct finding *finding =
        inspection_report(inspection, &rule_pipeline_hazard, first->statement,
                          operand_with(instruction, first->reg, OPERAND_READ),
                          "%s reads %s too soon after a transcendental wrote it%s", instruction->opcode->name,
                          register_name(first->reg, 1).text, others);
    if (!finding)
        return;
    finding->severity = SEVERITY_WARNING;
    finding->repeats = places - 1;
    note_earlier_use(inspection, finding, 1 << UNIT_VALU, first->reg, OPERAND_WRITTEN,
                     "is written here; LLVM and Mesa wait for it, and AMD's guide and libraries do not");
    finding_suggest_wait(finding, inspection->program, first->statement, &first->wait);
}

void check_transcendental_uses(struct inspection *inspection)
{
    static const struct analysis analysis = {sizeof(struct recent_results), .walk = walk};
    if (!(inspection->program->target->features & TARGET_TRANS_USE_HAZARD) ||
        !inspection_has(inspection, ACTION_TRANSCENDENTAL))
        return;
    g_autoptr(GArray) reads = g_array_new(FALSE, FALSE, sizeof(struct unguarded_read));
    solve(inspection, inspection->body, &analysis, &(struct transcendental_pass){inspection, reads},
          &(struct recent_results){0});
    if (reads->len)
        report(inspection, reads);
}
