#include "isa/waits.h"

static const struct {
    const char *name, *old_name;
    uint8_t limits[FAMILY_COUNT]; /* gfx9, 10.1, 10.3, 11, 120x, 125x */
} counters[COUNTER_COUNT] = {
    [COUNTER_LOAD] = {"LOADcnt", "vmcnt", {63, 63, 63, 63, 63, 63}},
    [COUNTER_STORE] = {"STOREcnt", "vscnt", {0, 63, 63, 63, 63, 63}},
    [COUNTER_DS] = {"DScnt", "lgkmcnt", {15, 63, 63, 63, 63, 63}},
    [COUNTER_KM] = {"KMcnt", NULL, {0, 0, 0, 0, 31, 31}},
    [COUNTER_SAMPLE] = {"SAMPLEcnt", NULL, {0, 0, 0, 0, 63, 0}},
    [COUNTER_BVH] = {"BVHcnt", NULL, {0, 0, 0, 0, 7, 0}},
    [COUNTER_EXP] = {"EXPcnt", "expcnt", {7, 7, 7, 7, 7, 0}},
    [COUNTER_X] = {"XCNT", NULL, {0, 0, 0, 0, 0, 63}},
    [COUNTER_ASYNC] = {"ASYNCcnt", NULL, {0, 0, 0, 0, 0, 63}},
    [COUNTER_TENSOR] = {"TENSORcnt", NULL, {0, 0, 0, 0, 0, 63}},
    [COUNTER_VA_VDST] = {"va_vdst", "va_vdst", {0, 15, 15, 15, 15, 15}},
    [COUNTER_VM_VSRC] = {"vm_vsrc", "vm_vsrc", {0, 7, 7, 7, 7, 7}},
    [COUNTER_VA_SDST] = {"va_sdst", "va_sdst", {0, 7, 7, 7, 7, 7}},
    [COUNTER_VA_VCC] = {"va_vcc", "va_vcc", {0, 1, 1, 1, 1, 1}},
    [COUNTER_SA_SDST] = {"sa_sdst", "sa_sdst", {0, 1, 1, 1, 1, 1}},
    [COUNTER_VA_SSRC] = {"va_ssrc", "va_ssrc", {0, 1, 1, 1, 1, 1}},
};

#define FIELDS(...) ((const struct wait_field[]){__VA_ARGS__, {0}})

static const struct wait_field dependency_fields[] = {
    {"depctr_sa_sdst", COUNTER_SA_SDST, 0, 1}, {"depctr_va_vdst", COUNTER_VA_VDST, 12, 4},
    {"depctr_va_sdst", COUNTER_VA_SDST, 9, 3}, {"depctr_va_ssrc", COUNTER_VA_SSRC, 8, 1},
    {"depctr_va_vcc", COUNTER_VA_VCC, 1, 1},   {"depctr_vm_vsrc", COUNTER_VM_VSRC, 2, 3},
    {"depctr_hold_cnt", COUNTER_COUNT, 7, 1},  {0},
};

/* In the order that wait_instructions tries them. */
static const struct wait_instruction {
    const char *mnemonic;
    unsigned families;
    const struct wait_field *fields;
    bool adds_sgpr; /* Its first operand is a register, usually null. */
} instructions[] = {
    {"s_wait_loadcnt_dscnt", ON_GFX12, FIELDS({NULL, COUNTER_LOAD, 8, 6}, {NULL, COUNTER_DS, 0, 6})},
    {"s_wait_storecnt_dscnt", ON_GFX12, FIELDS({NULL, COUNTER_STORE, 8, 6}, {NULL, COUNTER_DS, 0, 6})},
    {"s_wait_loadcnt", ON_GFX12, FIELDS({NULL, COUNTER_LOAD, 0, 6})},
    {"s_wait_storecnt", ON_GFX12, FIELDS({NULL, COUNTER_STORE, 0, 6})},
    {"s_wait_dscnt", ON_GFX12, FIELDS({NULL, COUNTER_DS, 0, 6})},
    {"s_wait_kmcnt", ON_GFX12, FIELDS({NULL, COUNTER_KM, 0, 5})},
    {"s_wait_samplecnt", ON_GFX120X, FIELDS({NULL, COUNTER_SAMPLE, 0, 6})},
    {"s_wait_bvhcnt", ON_GFX120X, FIELDS({NULL, COUNTER_BVH, 0, 3})},
    {"s_wait_expcnt", ON_GFX120X, FIELDS({NULL, COUNTER_EXP, 0, 3})},
    {"s_wait_xcnt", ON_GFX125X, FIELDS({NULL, COUNTER_X, 0, 6})},
    {"s_wait_asynccnt", ON_GFX125X, FIELDS({NULL, COUNTER_ASYNC, 0, 6})},
    {"s_wait_tensorcnt", ON_GFX125X, FIELDS({NULL, COUNTER_TENSOR, 0, 6})},
    {"s_wait_alu", ON_GFX12, dependency_fields},
    {"s_waitcnt", ON_GFX9,
     FIELDS({"vmcnt", COUNTER_LOAD, 0, 4, 14, 2}, {"expcnt", COUNTER_EXP, 4, 3},
            {"lgkmcnt", COUNTER_DS, 8, 4})},
    {"s_waitcnt", ON_GFX10,
     FIELDS({"vmcnt", COUNTER_LOAD, 0, 4, 14, 2}, {"expcnt", COUNTER_EXP, 4, 3},
            {"lgkmcnt", COUNTER_DS, 8, 6})},
    {"s_waitcnt", ON_GFX11 | ON_GFX120X,
     FIELDS({"vmcnt", COUNTER_LOAD, 10, 6}, {"expcnt", COUNTER_EXP, 0, 3}, {"lgkmcnt", COUNTER_DS, 4, 6})},
    {"s_waitcnt_vscnt", ON_GFX10 | ON_GFX11, FIELDS({NULL, COUNTER_STORE, 0, 6}), true},
    {"s_waitcnt_vmcnt", ON_GFX10 | ON_GFX11, FIELDS({NULL, COUNTER_LOAD, 0, 6}), true},
    {"s_waitcnt_lgkmcnt", ON_GFX10 | ON_GFX11, FIELDS({NULL, COUNTER_DS, 0, 6}), true},
    {"s_waitcnt_expcnt", ON_GFX10 | ON_GFX11, FIELDS({NULL, COUNTER_EXP, 0, 3}), true},
    {"s_waitcnt_depctr", ON_GFX10 | ON_GFX11, dependency_fields},
};

const char *counter_name(const struct target *target, enum counter counter)
{
    if (counter_limit(target, counter) == 0)
        return NULL;
    return target_is_gfx12(target) ? counters[counter].name : counters[counter].old_name;
}

unsigned counter_limit(const struct target *target, enum counter counter)
{
    return counters[counter].limits[target->family];
}

static const struct wait_instruction *find_instruction(const struct target *target, const char *mnemonic)
{
    for (size_t i = 0; i < G_N_ELEMENTS(instructions); i++)
        if ((instructions[i].families >> target->family & 1) &&
            g_str_equal(instructions[i].mnemonic, mnemonic))
            return &instructions[i];
    return NULL;
}

const struct wait_field *wait_fields(const struct target *target, const char *mnemonic)
{
    const struct wait_instruction *found = find_instruction(target, mnemonic);
    return found ? found->fields : NULL;
}

static unsigned low_bits(unsigned count)
{
    return (1U << count) - 1;
}

unsigned wait_field_limit(const struct wait_field *field)
{
    return low_bits(field->bits + field->high_bits);
}

unsigned wait_field_insert(const struct wait_field *field, unsigned immediate, unsigned count)
{
    immediate &= ~(low_bits(field->bits) << field->shift | low_bits(field->high_bits) << field->high_shift);
    return immediate | (count & low_bits(field->bits)) << field->shift |
           count >> field->bits << field->high_shift;
}

static unsigned field_extract(const struct wait_field *field, uint64_t immediate)
{
    return (immediate >> field->shift & low_bits(field->bits)) |
           (immediate >> field->high_shift & low_bits(field->high_bits)) << field->bits;
}

struct wait wait_none(void)
{
    struct wait wait;
    memset(&wait, WAIT_NONE, sizeof wait);
    return wait;
}

struct wait wait_on(enum counter counter, unsigned count)
{
    struct wait wait = wait_none();
    wait.count[counter] = count;
    return wait;
}

unsigned wait_counters(const struct wait *wait)
{
    unsigned waited = 0;
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
        waited |= (unsigned)(wait->count[counter] != WAIT_NONE) << counter;
    return waited;
}

void wait_tighten(struct wait *wait, enum counter counter, unsigned count)
{
    wait->count[counter] = MIN(wait->count[counter], count);
}

void wait_combine(struct wait *wait, const struct wait *other)
{
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
        wait_tighten(wait, counter, other->count[counter]);
}

/* A count of the counter's limit is no wait at all. */
static void add_count(struct wait *wait, const struct target *target, enum counter counter, unsigned count)
{
    if (counter < COUNTER_COUNT && count < counter_limit(target, counter))
        wait_tighten(wait, counter, count);
}

static void decode_explicit(struct wait *wait, const struct target *target,
                            const struct instruction *instruction)
{
    const char *name = instruction->opcode->name;
    const struct wait_instruction *found = find_instruction(target, name);
    /* GFX12 keeps the old s_waitcnt as another spelling of s_wait_idle, whatever its operand. */
    if (!found || (target_is_gfx12(target) && g_str_equal(name, "s_waitcnt"))) {
        for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
            add_count(wait, target, counter, 0);
        return;
    }
    if (found->adds_sgpr && instruction->operands[0].kind != OPERAND_NULL)
        return;
    int64_t immediate = instruction->operands[found->adds_sgpr].integer;
    for (const struct wait_field *field = found->fields; field->bits; field++)
        add_count(wait, target, field->counter, field_extract(field, immediate));
}

struct wait wait_decode(const struct target *target, const struct instruction *instruction)
{
    struct wait wait = wait_none();
    const struct opcode *opcode = instruction->opcode;
    if (opcode->action == ACTION_WAIT) {
        decode_explicit(&wait, target, instruction);
    } else if (opcode->unit == UNIT_LDS_DIRECT) {
        int32_t old_spelling = instruction_modifier(instruction, MODIFIER_WAIT_VDST, 0);
        add_count(&wait, target, COUNTER_VA_VDST,
                  instruction_modifier(instruction, MODIFIER_WAIT_VA_VDST, old_spelling));
        if (target_is_gfx12(target) && instruction_modifier(instruction, MODIFIER_WAIT_VM_VSRC, 0) == 0)
            add_count(&wait, target, COUNTER_VM_VSRC, 0);
    } else if ((opcode->traits & OPCODE_INTERPOLATES) && target->family >= FAMILY_GFX11) {
        add_count(&wait, target, COUNTER_EXP, instruction_modifier(instruction, MODIFIER_WAIT_EXP, 0));
    }
    return wait;
}

/* Named fields may be left out; a packed number is worth using only if it needs them all. */
static bool serves(const struct wait_instruction *instruction, const struct wait *wait)
{
    unsigned fields = 0, needed = 0;
    for (const struct wait_field *field = instruction->fields; field->bits; field++, fields++)
        needed += field->counter < COUNTER_COUNT && wait->count[field->counter] != WAIT_NONE;
    return instruction->fields->name ? needed > 0 : needed == fields;
}

/* Takes the counts that it spells out of `wait`. */
static char *spell(const struct wait_instruction *instruction, struct wait *wait)
{
    GString *text = g_string_new(instruction->mnemonic);
    unsigned immediate = 0;
    for (const struct wait_field *field = instruction->fields; field->bits; field++) {
        if (field->counter == COUNTER_COUNT || wait->count[field->counter] == WAIT_NONE)
            continue;
        if (field->name)
            g_string_append_printf(text, " %s(%u)", field->name, wait->count[field->counter]);
        immediate = wait_field_insert(field, immediate, wait->count[field->counter]);
        wait->count[field->counter] = WAIT_NONE;
    }
    if (!instruction->fields->name && instruction->fields[1].bits)
        g_string_append_printf(text, " 0x%x", immediate);
    else if (!instruction->fields->name)
        g_string_append(g_string_append(text, instruction->adds_sgpr ? " null, " : " "),
                        digits_of(immediate).text);
    return g_string_free(text, FALSE);
}

char **wait_instructions(const struct target *target, const struct wait *wait)
{
    struct wait left = *wait;
    GPtrArray *lines = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(instructions); i++)
        if ((instructions[i].families >> target->family & 1) && serves(&instructions[i], &left))
            g_ptr_array_add(lines, spell(&instructions[i], &left));
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_free(lines, FALSE);
}

char *wait_code(const struct target *target, const struct wait *wait)
{
    g_auto(GStrv) lines = wait_instructions(target, wait);
    return g_strjoinv("\n", lines);
}
