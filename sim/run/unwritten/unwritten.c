#include "sim/run/unwritten/unwritten.h"

#include "isa/allocation.h"
#include "sim/run/unwritten/accesses.h"
#include "sim/run/unwritten/choices.h"

static void workgroup_started(struct observer *observer, struct workgroup *group)
{
    struct unwritten_observer *self = (struct unwritten_observer *)observer;
    FOR_EACH_WAVE(wave, group) {
        struct wave_notes *own = notes_of(self, wave);
        wave->watch = (struct register_watch){self->unset, wave_exec(&wave->registers), self->vgprs};
        own->registers.watch = &wave->watch;
        own->registers.end = REG_VGPR + MIN(self->vgprs, MAX_VGPRS);
        own->freed_by = NO_STATEMENT;
    }
}

static void workgroup_removed(struct observer *observer, struct workgroup *group)
{
    struct unwritten_observer *self = (struct unwritten_observer *)observer;
    FOR_EACH_WAVE(wave, group) {
        registers_clear(&notes_of(self, wave)->registers);
        unwritten_scratch_clear(&notes_of(self, wave)->scratch);
    }
    g_free(notes_of(self, group->waves)->lds.written.bytes);
    self->storing = NULL;
}

/* False if the instruction reaches a VGPR that the wave does not have. */
static bool check_allocation(struct unwritten_observer *self, struct gpu_wave *wave,
                             const struct trial_subject *subject)
{
    struct wave_notes *notes = notes_of(self, wave);
    const struct instruction *instruction = subject->operation->instruction;
    unsigned end = fields_vgpr_end(subject->fields, subject->field_count);
    bool has_them = end <= wave->watch.vgprs;
    if (!has_them)
        report_unallocated(&self->reports, wave, end - 1, notes->freed_by);
    if (instruction->has_result && instruction->operands[0].count &&
        register_is_trap_temporary(instruction->operands[0].reg))
        report_trap_write(&self->reports, wave, instruction->operands[0].reg);
    if (instruction->opcode->stem == STEM_SENDMSG &&
        (uint8_t)instruction->operands[0].integer == MESSAGE_DEALLOC_VGPRS) {
        notes->freed_by = wave->statement;
        wave->watch.vgprs = 0;
        memset(&wave->watch.registers.words[SCALAR_SET_WORDS], UINT8_MAX, MAX_VGPRS / 8);
    }
    return has_them;
}

/* The lanes that an instruction that crosses lanes is known to keep to: a compiler's spills of SGPRs name
 * one. */
static uint64_t lanes_reached(const struct trial_subject *subject)
{
    const struct instruction *instruction = subject->operation->instruction;
    enum stem stem = instruction->opcode->stem;
    uint64_t active = wave_exec(subject->wave);
    if (stem == STEM_READFIRSTLANE && active)
        return active & -active;
    if ((stem == STEM_READLANE || stem == STEM_WRITELANE) && instruction->operands[2].kind == OPERAND_INTEGER)
        return UINT64_C(1) << (instruction->operands[2].integer & (subject->wave->lanes - 1));
    return UINT64_MAX;
}

/* Which lanes such an instruction writes may depend on its data. */
static bool results_lack(struct trial_subject *subject)
{
    for (unsigned i = 0; i < subject->field_count; i++) {
        unsigned reg = subject->fields[i].reg;
        if (subject->fields[i].written && register_is_vector(reg) &&
            registers_lack(subject->registers, reg)) {
            subject->origin = registers_row(subject->registers, reg)->origin;
            return true;
        }
    }
    return false;
}

/* A shortcut for how compilers multiply and add 32 bits: in 64, with nothing in the addend's upper half. */
static bool follow_wide_sum(const struct trial_subject *subject, uint64_t lanes)
{
    const struct instruction *instruction = subject->operation->instruction;
    const struct operand *operands = instruction->operands;
    if (instruction->opcode->stem != STEM_MAD || instruction->explicit_count != 5 ||
        instruction->modifier_count || operands[1].kind != OPERAND_NULL || operands[4].count != 2 ||
        !register_is_vector(operands[4].reg) || operands[0].reg + 1U >= subject->registers->end)
        return false;
    unsigned upper = operands[4].reg + 1;
    for (const struct register_field *field = subject->fields; field < subject->fields + subject->field_count;
         field++)
        if (field->read && field->reg != upper && registers_lack(subject->registers, field->reg) &&
            row_lacks(registers_row(subject->registers, field->reg),
                      register_is_vector(field->reg) ? lanes : 1, field->read))
            return false;
    struct unwritten_row addend = *registers_row(subject->registers, upper);
    if (addend.each || addend.common != UINT32_MAX || (operands[2].count && operands[2].reg == upper) ||
        (operands[3].count && operands[3].reg == upper))
        return false;
    subject_define_results(subject, lanes);
    struct unwritten_row *result = registers_row(subject->registers, operands[0].reg + 1);
    row_copy(result, &addend, lanes);
    result->origin = subject->origin;
    registers_settle(subject->registers, operands[0].reg + 1);
    return true;
}

static void follow_computation(struct unwritten_observer *self, struct gpu_wave *wave,
                               struct trial_subject *subject, bool crosses_lanes)
{
    uint64_t lanes = crosses_lanes ? lanes_reached(subject) : wave_exec(subject->wave);
    if (!subject_reads_unwritten(subject, lanes) &&
        !(crosses_lanes && lanes == UINT64_MAX && results_lack(subject))) {
        subject_define_results(subject, lanes);
        return;
    }
    if (!self->observer.gpu->takes_long_way && follow_wide_sum(subject, lanes))
        return;
    bool steers = trial_compute(subject, &self->spare);
    uint64_t steered = 0;
    for (unsigned half = 0; half < subject->wave->lanes / 32; half++) {
        if (registers_lack(subject->registers, REG_EXEC + half))
            steered |= (uint64_t)row_bits(registers_row(subject->registers, REG_EXEC + half), 0) << 32 * half;
        register_set_put(&wave->watch.registers, REG_EXEC + half, false);
    }
    if (steers || (steered && !choice_begin(self, wave, steered, subject->origin)))
        report_unwritten_use(&self->reports, wave, USE_BRANCH, subject->origin, steered);
}

static void using_watched(struct observer *observer, struct gpu_wave *wave,
                          const struct timed_instruction *decoded)
{
    struct unwritten_observer *self = (struct unwritten_observer *)observer;
    const struct register_bits *uses = code_register_bits(wave->code, decoded);
    const struct operation *operation = decoded->operation;
    struct trial_subject subject = {operation,         wave->statement,  uses->fields,
                                    uses->field_count, &wave->registers, &notes_of(self, wave)->registers};
    struct register_field indexed[MAX_INDEXED_FIELDS];
    if (operation->understood && (decoded_opcode(decoded)->traits & OPCODE_INDEXED)) {
        subject.fields = indexed;
        subject.field_count = operation_indexed_fields(operation, &wave->registers, indexed);
    }
    if (!check_allocation(self, wave, &subject) || !operation->understood || decoded->kind > ISSUE_ACCESS)
        subject_define_results(&subject, wave_exec(&wave->registers));
    else if (decoded->kind == ISSUE_ACCESS)
        accesses_follow(self, wave, &subject, uses->moved);
    else
        follow_computation(self, wave, &subject, uses->crosses_lanes);
    if (notes_of(self, wave)->choice.lanes)
        choice_follow(self, wave);
}

static void cleared(struct observer *observer)
{
    struct unwritten_observer *self = (struct unwritten_observer *)observer;
    wave_clear(&self->spare);
    reports_clear(&self->reports);
}

void observe_unwritten(struct gpu *gpu, const struct prepared_launch *launch, struct run_log *log)
{
    static const struct observer_hooks hooks = {
        .workgroup_started = workgroup_started,
        .workgroup_removed = workgroup_removed,
        .using_watched = using_watched,
        .write_issued = accesses_write_issued,
        .access_performed = accesses_performed,
        .cleared = cleared,
    };
    struct unwritten_observer *self = gpu_add_observer(gpu, sizeof *self, &hooks);
    const struct function *kernel = launch->launch.kernel;
    unsigned most = target_vgprs(log->program->target);
    self->vgprs =
        kernel->has_descriptor ? MIN(allocation_of(log->program->target, kernel).vgprs.asked, most) : most;
    self->observer.wave_note_bytes = sizeof(struct wave_notes);
    reports_init(&self->reports, log, launch);
    wave_init(&self->spare, kernel->wave64, &kernel->descriptor);
    wave_grow(&self->spare, most);
    for (unsigned reg = 0; reg < REG_VGPR + MAX_VGPRS; reg++)
        if (reg <= REG_SCC || register_is_vector(reg))
            register_set_put(&self->unset, reg, !launch_sets_register(&launch->launch, reg));
    register_set_put(&self->unset, REG_ANY, true);
}
