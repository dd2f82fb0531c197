/* VGPR accesses that gfx11 and gfx120x do not interlock: parameter loads, transcendental results, and
 * forwarding across a change of EXEC. */
#include "isa/register_uses.h"
#include "sim/check/flow/solver.h"
#include "sim/check/hazards/wording.h"
#include "sim/check/passes.h"

enum { VGPRS = 256, VALU_DEPTH = 15, TRANS_VALU_WINDOW = 6, TRANS_TRANS_WINDOW = 2, FORWARDING_WINDOW = 8 };

/* The windows count down, by register, so joining takes the larger. */
struct vgpr_state {
    uint8_t valu_use[VGPRS], follows_trans[VGPRS],
        read_late[VGPRS]; /* The last has a bit for each counter. */
    uint8_t trans_valus[VGPRS], trans_others[VGPRS];
    uint8_t trans_active, exec_window;
};

struct vgpr_pass {
    struct inspection *inspection;
    bool loads_parameters, has_trans_hazard, has_forwarding_hazard;
};

struct vgpr_list {
    unsigned count;
    uint8_t numbers[VGPRS];
};

static void list_vgprs(const struct instruction *instruction, unsigned flags, struct vgpr_list *list)
{
    list->count = 0;
    FOR_EACH_USE(use, instruction, true, flags)
        for (unsigned i = 0; i < use.count && register_is_vector(use.first) && list->count < VGPRS; i++)
            list->numbers[list->count++] = use.first + i - REG_VGPR;
}

static void count_down(uint8_t *windows)
{
    for (unsigned i = 0; i < VGPRS; i++)
        windows[i] -= windows[i] > 0;
}

static void wait_for_valus(const struct vgpr_pass *pass, struct vgpr_state *state, unsigned count)
{
    for (unsigned i = 0; i < VGPRS && pass->loads_parameters; i++)
        if (count == 0 || (VALU_DEPTH - state->valu_use[i] >= (int)count && !state->follows_trans[i]))
            state->valu_use[i] = state->follows_trans[i] = 0;
    if (count == 0) {
        memset(state->trans_valus, 0, VGPRS);
        state->trans_active = state->exec_window = 0;
    }
}

static void report(struct vgpr_pass *pass, uint32_t statement, unsigned vgpr, struct wait wait,
                   const char *complaint)
{
    const struct instruction *instruction = instruction_at(pass->inspection, statement);
    unsigned reg = REG_VGPR + vgpr;
    bool reads = instruction->opcode->unit == UNIT_VALU;
    struct finding *finding = inspection_report(
        pass->inspection, &rule_pipeline_hazard, statement,
        operand_with(instruction, reg, reads ? OPERAND_READ : OPERAND_WRITTEN), "%s %s %s %s",
        instruction->opcode->name, reads ? "reads" : "overwrites", register_name(reg, 1).text, complaint);
    if (!finding)
        return;
    note_earlier_use(pass->inspection, finding, 1 << UNIT_VALU | LATE_READING_UNITS, reg,
                     OPERAND_WRITTEN | (reads ? 0 : OPERAND_READ), "is used here");
    inspection_mend(pass->inspection, finding, &wait);
}

static bool writes_exec_by_salu(const struct instruction *instruction)
{
    return instruction->opcode->unit == UNIT_SALU &&
           instruction_uses(instruction, true, OPERAND_WRITTEN, REG_EXEC, 2);
}

/* Va is written; EXEC is; Vb is; and both are read. At most 2 VALUs lie between the writes, and 4 after them.
 * The pattern is a few instructions long, and is looked for along the fall-through path. Returns Va, or -1.
 */
static int partly_forwarded(const struct vgpr_pass *pass, uint32_t statement)
{
    enum { REACH = 64, BETWEEN_WRITES = 2, AFTER_WRITES = 4 };
    const struct instruction *reader = instruction_at(pass->inspection, statement);
    bool is_settled[VGPRS] = {0}, passed_exec = false;
    int valus = 0, second_write = -1;
    uint32_t first = pass->inspection->function->first;
    for (uint32_t i = statement, stop = look_back_to(statement, REACH, first); i-- > stop;) {
        const struct instruction *instruction = instruction_at(pass->inspection, i);
        enum unit unit = instruction->opcode->unit;
        if (unit >= UNIT_DS || instruction->opcode->action > ACTION_BRANCH ||
            effects_for(pass->inspection, instruction)->wait.count[COUNTER_VA_VDST] == 0)
            break;
        passed_exec |= second_write >= 0 && writes_exec_by_salu(instruction);
        struct vgpr_list written;
        list_vgprs(instruction, OPERAND_WRITTEN, &written);
        for (unsigned k = 0; k < written.count; k++) {
            unsigned vgpr = written.numbers[k];
            if (is_settled[vgpr] || !operand_with(reader, REG_VGPR + vgpr, OPERAND_READ))
                continue;
            is_settled[vgpr] = true;
            if (passed_exec)
                return second_write <= AFTER_WRITES && valus - second_write - 1 <= BETWEEN_WRITES ? (int)vgpr
                                                                                                  : -1;
            second_write = valus;
        }
        valus += unit == UNIT_VALU;
    }
    return -1;
}

static void track_transcendentals(struct vgpr_pass *pass, struct vgpr_state *state, uint32_t statement)
{
    const struct instruction *instruction = instruction_at(pass->inspection, statement);
    struct vgpr_list list;
    if (state->trans_active) {
        list_vgprs(instruction, OPERAND_READ, &list);
        for (unsigned i = 0; i < list.count; i++)
            if (state->trans_valus[list.numbers[i]] && state->trans_others[list.numbers[i]]) {
                report(pass, statement, list.numbers[i], wait_on(COUNTER_VA_VDST, 0),
                       "too soon after a transcendental wrote it");
                wait_for_valus(pass, state, 0);
            }
        count_down(state->trans_valus);
        state->trans_active -= state->trans_active > 0;
    }
    if (instruction->opcode->action != ACTION_TRANSCENDENTAL)
        return;
    count_down(state->trans_others);
    state->trans_active = TRANS_VALU_WINDOW;
    list_vgprs(instruction, OPERAND_WRITTEN, &list);
    for (unsigned i = 0; i < list.count; i++) {
        state->trans_valus[list.numbers[i]] = TRANS_VALU_WINDOW;
        state->trans_others[list.numbers[i]] = TRANS_TRANS_WINDOW;
    }
}

static void track_uses(struct vgpr_state *state, const struct instruction *instruction)
{
    count_down(state->valu_use);
    memset(state->read_late, 0, VGPRS);
    struct vgpr_list used;
    list_vgprs(instruction, OPERAND_READ | OPERAND_WRITTEN, &used);
    for (unsigned i = 0; i < used.count; i++) {
        state->valu_use[used.numbers[i]] = VALU_DEPTH;
        state->follows_trans[used.numbers[i]] = 0;
    }
    /* Transcendentals run beside the others, so after one the count says nothing. */
    for (unsigned i = 0; i < VGPRS; i++)
        state->follows_trans[i] =
            state->valu_use[i] &&
            (state->follows_trans[i] || instruction->opcode->action == ACTION_TRANSCENDENTAL);
}

static void step_valu(struct vgpr_pass *pass, struct vgpr_state *state, uint32_t statement)
{
    int vgpr = state->exec_window ? partly_forwarded(pass, statement) : -1;
    if (vgpr >= 0) {
        report(pass, statement, vgpr, wait_on(COUNTER_VA_VDST, 0),
               "and another VGPR, just after they were written on either side of a change of EXEC");
        wait_for_valus(pass, state, 0);
    }
    state->exec_window -= state->exec_window > 0;
    if (pass->has_trans_hazard)
        track_transcendentals(pass, state, statement);
    if (pass->loads_parameters)
        track_uses(state, instruction_at(pass->inspection, statement));
}

static void step_parameter_load(struct vgpr_pass *pass, struct vgpr_state *state, uint32_t statement)
{
    unsigned vgpr = instruction_at(pass->inspection, statement)->operands[0].reg - REG_VGPR;
    struct wait wait = wait_none();
    if (state->valu_use[vgpr])
        wait_tighten(&wait, COUNTER_VA_VDST,
                     state->follows_trans[vgpr] ? 0 : VALU_DEPTH - state->valu_use[vgpr]);
    if (state->read_late[vgpr])
        wait_tighten(&wait, COUNTER_VM_VSRC, 0);
    if (wait_counters(&wait))
        report(pass, statement, vgpr, wait, "while an earlier instruction may still use it");
}

static void step_wait(const struct vgpr_pass *pass, struct vgpr_state *state, const struct wait *wait)
{
    if (wait->count[COUNTER_VA_VDST] != WAIT_NONE)
        wait_for_valus(pass, state, wait->count[COUNTER_VA_VDST]);
    unsigned kept = 0;
    for (unsigned counter = 0; counter < LATE_READ_COUNTERS; counter++)
        kept |= (wait->count[counter] != 0 && wait->count[COUNTER_VM_VSRC] != 0) << counter;
    for (unsigned i = 0; i < VGPRS; i++)
        state->read_late[i] &= kept;
}

static void step_memory(struct vgpr_pass *pass, struct vgpr_state *state,
                        const struct instruction *instruction)
{
    wait_for_valus(pass, state, 0);
    if (!pass->loads_parameters)
        return;
    if (instruction->opcode->unit == UNIT_EXPORT)
        memset(state->read_late, 0, VGPRS);
    const struct effects *effects = effects_for(pass->inspection, instruction);
    unsigned counters = 0;
    for (unsigned i = 0; i < effects->event_count; i++)
        counters |= 1U << pass->inspection->rules.streams[effects->events[i].stream].counter;
    struct vgpr_list used;
    list_vgprs(instruction, OPERAND_READ | OPERAND_WRITTEN, &used);
    for (unsigned i = 0; i < used.count; i++)
        state->read_late[used.numbers[i]] |= counters % (1U << LATE_READ_COUNTERS);
}

static void walk(void *context, void *state_pointer, uint32_t first, uint32_t end)
{
    struct vgpr_pass *pass = context;
    struct vgpr_state *state = state_pointer;
    for (uint32_t i = first; i < end; i++) {
        const struct instruction *instruction = instruction_at(pass->inspection, i);
        enum unit unit = instruction->opcode->unit;
        if (instruction->opcode->action == ACTION_WAIT || unit == UNIT_LDS_DIRECT)
            step_wait(pass, state, &effects_for(pass->inspection, instruction)->wait);
        if (unit == UNIT_VALU)
            step_valu(pass, state, i);
        else if (unit == UNIT_LDS_DIRECT)
            step_parameter_load(pass, state, i);
        else if (unit >= UNIT_DS)
            step_memory(pass, state, instruction);
        else if (pass->has_forwarding_hazard && writes_exec_by_salu(instruction))
            state->exec_window = FORWARDING_WINDOW;
    }
}

static bool join(G_GNUC_UNUSED void *context, void *into_state, const void *from_state,
                 G_GNUC_UNUSED bool goes_back)
{
    struct vgpr_state before = *(struct vgpr_state *)into_state, *into = into_state;
    for (size_t i = 0; i < sizeof before; i++)
        ((uint8_t *)into)[i] = MAX(((uint8_t *)into)[i], ((const uint8_t *)from_state)[i]);
    for (unsigned i = 0; i < VGPRS; i++)
        into->read_late[i] = before.read_late[i] | ((const struct vgpr_state *)from_state)->read_late[i];
    return memcmp(&before, into, sizeof before) != 0;
}

void check_vgpr_hazards(struct inspection *inspection)
{
    static const struct analysis analysis = {sizeof(struct vgpr_state), .walk = walk, .join = join};
    const struct target *target = inspection->program->target;
    struct vgpr_pass pass = {
        .inspection = inspection,
        .loads_parameters = inspection->units >> UNIT_LDS_DIRECT & 1,
        .has_trans_hazard =
            (target->features & TARGET_TRANS_USE_HAZARD) && inspection_has(inspection, ACTION_TRANSCENDENTAL),
        .has_forwarding_hazard = target->family == FAMILY_GFX11 && inspection->rules.wave64,
    };
    if (pass.loads_parameters || pass.has_trans_hazard || pass.has_forwarding_hazard)
        solve(inspection, inspection->body, &analysis, &pass, &(struct vgpr_state){0});
}
