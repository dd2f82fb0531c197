/* gfx11's wave64 may forward the wrong lanes to a VALU that reads two VGPRs, if one was written just before a
 * scalar write of EXEC and the other just after. At most 2 VALUs lie between the writes, and 4 after them. */
#include "isa/register_uses.h"
#include "sim/check/flow/solver.h"
#include "sim/check/hazards/common.h"
#include "sim/check/hazards/passes.h"

enum { BETWEEN_WRITES = 2, AFTER_WRITES = 4 };

/* The start of the sequence, as some path has it. */
struct forwarding {
    uint32_t statement;     /* That wrote `before`. */
    uint16_t before, after; /* The two VGPRs; `after` is 0 until it is written. */
    uint16_t is_exec_written;
    uint16_t valus; /* Since the later write. */
};

static GArray *list_of(void *state)
{
    GArray **list = state;
    return *list = *list ? *list : g_array_new(FALSE, FALSE, sizeof(struct forwarding));
}

static struct forwarding *item(const GArray *list, unsigned index)
{
    return &g_array_index(list, struct forwarding, index);
}

static void clear(void *state)
{
    g_clear_pointer((GArray **)state, g_array_unref);
}

static bool add(GArray *list, const struct forwarding *new)
{
    for (unsigned i = 0; i < list->len; i++)
        if (memcmp(&item(list, i)->before, &new->before, sizeof *new - sizeof new->statement) == 0)
            return false;
    g_array_append_vals(list, new, 1);
    return true;
}

static bool join(G_GNUC_UNUSED void *context, void *into, const void *from, G_GNUC_UNUSED bool goes_back)
{
    const GArray *other = *(GArray *const *)from;
    bool changed = false;
    for (unsigned i = 0; other && i < other->len; i++)
        changed |= add(list_of(into), item(other, i));
    return changed;
}

static void copy(void *to, const void *from)
{
    g_array_set_size(list_of(to), 0);
    join(NULL, to, from, false);
}

static void forget(G_GNUC_UNUSED void *context, void *state, G_GNUC_UNUSED uint32_t statement)
{
    g_array_set_size(list_of(state), 0);
}

static bool uses(const struct instruction *instruction, unsigned access, unsigned reg)
{
    return instruction_uses(instruction, true, access, reg, 1);
}

static bool is_completed_by(const struct inspection *inspection, const struct forwarding *begun,
                            uint32_t statement)
{
    const struct instruction *reader = instruction_at(inspection, statement);
    return begun->after && uses(reader, OPERAND_READ, begun->before) &&
           uses(reader, OPERAND_READ, begun->after);
}

/* Whether a third source was written later still. LLVM then counts from that one, and Mesa does not. */
static bool is_disputed(const struct inspection *inspection, const struct forwarding *begun,
                        uint32_t statement)
{
    const struct instruction *reader = instruction_at(inspection, statement);
    uint32_t first = inspection->blocks->all[block_of(inspection->blocks, statement)].first;
    for (uint32_t i = statement, left = begun->valus; left && i-- > first;) {
        const struct instruction *between = instruction_at(inspection, i);
        if (between->opcode->unit != UNIT_VALU)
            continue;
        left--;
        FOR_EACH_USE(use, between, true, OPERAND_WRITTEN)
            if (register_is_vector(use.first) &&
                instruction_uses(reader, true, OPERAND_READ, use.first, use.count))
                return true;
    }
    return false;
}

static void report(struct inspection *inspection, const struct forwarding *begun, uint32_t statement)
{
    const struct instruction *reader = instruction_at(inspection, statement);
    struct finding *finding = inspection_report(
        inspection, &rule_pipeline_hazard, statement, operand_with(reader, begun->before, OPERAND_READ),
        "%s reads %s and another VGPR, just after they were written on either side of a change of EXEC",
        reader->opcode->name, register_name(begun->before, 1).text);
    if (!finding)
        return;
    finding_add_note(finding, inspection->program, begun->statement,
                     "%s is written here, and %s after the change", register_name(begun->before, 1).text,
                     register_name(begun->after, 1).text);
    if (is_disputed(inspection, begun, statement)) {
        finding->severity = SEVERITY_WARNING;
        finding_add_note(finding, inspection->program, statement,
                         "Mesa waits here; LLVM does not, since a third source was written later");
    }
    struct wait wait = wait_on(COUNTER_VA_VDST, 0);
    inspection_mend(inspection, finding, &wait);
}

static void add_for_results(GArray *list, const struct instruction *instruction, struct forwarding begun)
{
    uint16_t *written = begun.before ? &begun.after : &begun.before;
    FOR_EACH_USE(use, instruction, true, OPERAND_WRITTEN)
        for (*written = use.first; register_is_vector(use.first) && use_covers(&use, *written); ++*written)
            g_array_append_val(list, begun);
}

static void step_valu(struct inspection *inspection, GArray *list, uint32_t statement)
{
    const struct instruction *instruction = instruction_at(inspection, statement);
    const struct forwarding *gravest = NULL;
    for (unsigned i = 0; i < list->len; i++)
        if (is_completed_by(inspection, item(list, i), statement) &&
            (!gravest || is_disputed(inspection, gravest, statement)))
            gravest = item(list, i);
    if (gravest) {
        report(inspection, gravest, statement);
        /* To assume the wait that a mere warning asks for could hide an error further on. */
        if (!program_allows(inspection->program, statement, rule_pipeline_hazard.name) &&
            (inspection->options->repairs || !is_disputed(inspection, gravest, statement)))
            g_array_set_size(list, 0);
    }
    for (unsigned i = list->len; i-- > 0;) {
        struct forwarding begun = *item(list, i);
        bool is_overwritten = uses(instruction, OPERAND_WRITTEN, begun.before) ||
                              (begun.after && uses(instruction, OPERAND_WRITTEN, begun.after));
        if (!is_overwritten && begun.is_exec_written && !begun.after)
            add_for_results(list, instruction,
                            (struct forwarding){begun.statement, begun.before, .is_exec_written = true});
        if (is_overwritten || ++item(list, i)->valus > (begun.after ? AFTER_WRITES : BETWEEN_WRITES))
            g_array_remove_index_fast(list, i);
    }
    add_for_results(list, instruction, (struct forwarding){statement});
}

static void walk(void *inspection, void *state, uint32_t first, uint32_t end)
{
    GArray *list = list_of(state);
    for (uint32_t i = first; i < end; i++) {
        const struct instruction *instruction = instruction_at(inspection, i);
        if (instruction->opcode->unit == UNIT_VALU)
            step_valu(inspection, list, i);
        else if (list->len && waits_for_every_valu(inspection, instruction))
            list->len = 0;
        else if (instruction->opcode->unit == UNIT_SALU &&
                 instruction_uses(instruction, true, OPERAND_WRITTEN, REG_EXEC, 2))
            for (unsigned k = 0; k < list->len; k++)
                item(list, k)->is_exec_written = true;
    }
}

void check_partial_forwarding(struct inspection *inspection)
{
    static const struct analysis analysis = {sizeof(GArray *), .walk = walk,   .join = join,
                                             .copy = copy,     .clear = clear, .after_call = forget};
    if (inspection->program->target->family != FAMILY_GFX11 || !inspection->rules.wave64)
        return;
    GArray *list = NULL;
    solve(inspection, inspection->body, &analysis, inspection, &list);
    clear(&list);
}
