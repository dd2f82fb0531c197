#include "sim/check/hazards/shortfalls.h"

#include "sim/check/hazards/common.h"
#include "sim/findings/advice.h"

static const uint32_t RESULT_PARTS =
    PART(VECTOR_RESULT) | PART(SCALAR_RESULT) | PART(EXEC_RESULT) | PART(M0_RESULT) | PART(SCRATCH_ALIAS);

void shortfall_combine(struct shortfall *worst, const struct shortfall *other)
{
    slot_counts missing = slots_most(worst->missing, other->missing);
    if (!worst->row || other->doubt < worst->doubt ||
        (other->doubt == worst->doubt && other->needed - other->passed >= worst->needed - worst->passed))
        *worst = *other;
    worst->missing = missing;
}

slot_counts shortfall_mend_slots(const struct shortfall *shortfall)
{
    slot_counts slots = shortfall->missing;
    slots[SLOT_VALU] = MAX(slots[SLOT_VALU], slots[SLOT_REAL_VALU]);
    for (enum slot_kind kind = 0; kind < SLOT_SGPR_WRITE; kind++)
        slots[SLOT_ANY] = MAX(slots[SLOT_ANY], slots[kind]);
    slots[SLOT_AFTER_ATOMIC] = slots[SLOT_NOT_VMEM] = slots[SLOT_NOT_SMEM] = slots[SLOT_ANY];
    return slots;
}

const struct rule *shortfall_rule(const struct shortfall *shortfall)
{
    if (shortfall->row->standing == STANDING_REPLAY)
        return &rule_xnack_clause;
    return shortfall->doubt == DOUBT_NONE ? &rule_wait_state : &rule_disputed_wait_state;
}

static char *mend_code(const struct inspection *inspection, const struct shortfall *shortfall)
{
    slot_counts slots = shortfall_mend_slots(shortfall);
    GString *code = g_string_new(NULL);
    if (slots[SLOT_SGPR_WRITE]) {
        struct wait wait = wait_on(COUNTER_SA_SDST, 0);
        wait_tighten(&wait, COUNTER_VA_SDST, 0);
        g_autofree char *text = wait_code(inspection->program->target, &wait);
        g_string_append_printf(code, "%s\n", text);
    }
    /* A permute reads its source next, so no load of that can be pending. */
    if (slots[SLOT_REAL_VALU]) {
        struct register_name source =
            register_name(instruction_at(inspection, shortfall->statement)->operands[1].reg, 1);
        g_string_append_printf(code, "v_mov_b32 %s, %s\n", source.text, source.text);
    }
    for (unsigned i = slots[SLOT_REAL_VALU]; i < slots[SLOT_VALU]; i++)
        g_string_append(code, "v_nop\n");
    for (int left = slots[SLOT_ANY] - slots[SLOT_VALU]; left > 0; left -= LONGEST_NOP)
        g_string_append_printf(code, "s_nop %d\n", MIN(left, LONGEST_NOP) - 1);
    return g_string_free(g_string_truncate(code, code->len - 1), FALSE);
}

static const char *verb_for(const struct operand_role *role, uint32_t row_parts)
{
    uint32_t parts = role->parts & row_parts;
    return parts & ~RESULT_PARTS ? "reads" : "writes";
}

static struct register_name overlap_name(const struct shortfall *shortfall)
{
    unsigned first = shortfall->overlap.first / 2;
    return register_name(first, (shortfall->overlap.end + 1) / 2 - first);
}

/* "v_mul_f32 reads v3 too soon after v_rcp_f32 writes it" */
static char *describe_pair(const struct inspection *inspection, const struct shortfall *shortfall)
{
    const struct wait_row *row = shortfall->row;
    const struct opcode *first = instruction_at(inspection, shortfall->cause)->opcode,
                        *second = instruction_at(inspection, shortfall->statement)->opcode;
    if (shortfall->first->parts & PART(HARDWARE_REGISTER))
        return g_strdup_printf("%s uses a hardware register too soon after %s writes it", second->name,
                               first->name);
    if (!shortfall->first->operand)
        return g_strdup_printf("%s comes too soon after %s", second->name, first->name);
    const char *first_verb = verb_for(shortfall->first, row->first.parts);
    if (!shortfall->second->operand)
        return g_strdup_printf("%s comes too soon after %s %s %s", second->name, first->name, first_verb,
                               overlap_name(shortfall).text);
    return g_strdup_printf("%s %s %s too soon after %s %s it", second->name,
                           verb_for(shortfall->second, row->second.parts), overlap_name(shortfall).text,
                           first->name, first_verb);
}

static char *describe_need(const struct shortfall *shortfall)
{
    static const char *const slot_names[SLOT_KIND_COUNT] = {[SLOT_ANY] = "wait state",
                                                            [SLOT_VALU] = "VALU instruction",
                                                            [SLOT_REAL_VALU] =
                                                                "VALU instruction other than v_nop",
                                                            [SLOT_AFTER_ATOMIC] = "wait state",
                                                            [SLOT_SGPR_WRITE] = "other SGPR write"};
    if (shortfall->row->standing == STANDING_REPLAY)
        return g_strdup("a replay of their clause would find an address overwritten");
    g_autofree char *passed =
        shortfall->passed ? g_strdup_printf("only %u", shortfall->passed) : g_strdup("none");
    return g_strdup_printf("%u %s%s must come between them, and %s %s", shortfall->needed,
                           slot_names[shortfall->row->kind], plural(shortfall->needed), passed,
                           shortfall->passed > 1 ? "do" : "does");
}

static const char *const doubt_notes[] = {
    [DOUBT_NONE] = "",
    [DOUBT_SOURCES] = "",
    [DOUBT_STEPPING] = "; later steppings of the chip need fewer",
    [DOUBT_EARLY_RESULT] = "; but shipped libraries rely on its first results coming sooner",
    [DOUBT_STALL] =
        "; but the instructions here take longer than one wait state each, as shipped libraries rely on",
    [DOUBT_XNACK] = ", and matters only when XNACK is on",
};

static void report(struct inspection *inspection, const struct shortfall *shortfall, unsigned places)
{
    g_autofree char *pair = describe_pair(inspection, shortfall), *need = describe_need(shortfall),
                    *others = other_places(places), *code = mend_code(inspection, shortfall);
    struct finding *finding = inspection_report(inspection, shortfall_rule(shortfall), shortfall->statement,
                                                shortfall->second->operand, "%s: %s%s", pair, need, others);
    if (!finding)
        return;
    finding->severity = shortfall->doubt == DOUBT_NONE ? SEVERITY_ERROR : SEVERITY_WARNING;
    finding->repeats = places - 1;
    finding_add_note(finding, inspection->program, shortfall->cause,
                     "the count starts here; the rule is from %s%s", shortfall->row->source,
                     doubt_notes[shortfall->doubt]);
    if (!shortfall->path && shortfall->cause < shortfall->statement)
        finding->distance = shortfall->statement - shortfall->cause;
    if (shortfall->path ||
        block_of(inspection->blocks, shortfall->cause) != block_of(inspection->blocks, shortfall->statement))
        path_describe(inspection, shortfall->path, finding);
    finding_suggest(finding, inspection->program, shortfall->statement, "before", code);
}

void shortfalls_report(struct inspection *inspection, const struct shortfall *all, unsigned count)
{
    struct {
        const struct shortfall *first;
        unsigned count;
    } doubtful[2] = {0}; /* One for each rule. */
    for (unsigned i = 0; i < count; i++) {
        const struct rule *rule = shortfall_rule(&all[i]);
        if (inspection->options->repairs)
            inspection_add_repair(inspection, (struct repair){rule, all[i].statement, .wait = wait_none(),
                                                              .code = mend_code(inspection, &all[i])});
        if (all[i].doubt == DOUBT_NONE)
            report(inspection, &all[i], 1);
        else if (doubtful[rule == &rule_xnack_clause].count++ == 0)
            doubtful[rule == &rule_xnack_clause].first = &all[i];
    }
    for (size_t i = 0; i < G_N_ELEMENTS(doubtful); i++)
        if (doubtful[i].count)
            report(inspection, doubtful[i].first, doubtful[i].count);
}
