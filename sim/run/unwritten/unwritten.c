#include "sim/run/unwritten/unwritten.h"

#include "isa/allocation.h"
#include "sim/run/unwritten/memories.h"
#include "sim/run/unwritten/trials.h"

/* What is known of an instruction before it runs. */
struct register_uses {
    struct register_set awkward; /* Unless the wave watches one of these, it only makes `written` so. */
    struct register_set written;
    struct register_field *fields;
    unsigned field_count, vgpr_end;
    bool crosses_lanes;
};

struct wave_notes {
    struct unwritten_registers registers;
    struct unwritten_scratch scratch;
    struct unwritten_lds lds; /* A workgroup's first wave keeps it. */
    uint32_t freed_by;        /* The statement that gave its VGPRs back, or NO_STATEMENT. */
};

struct unwritten_observer {
    struct observer observer;
    struct unwritten_reports reports;
    struct register_set unset; /* At launch. */
    unsigned vgprs;            /* That a wave has. */
    struct register_uses **by_id;
    struct wave spare;
    /* The unwritten bits of what a wave is about to store, with the tick that the access will have. */
    const struct gpu_wave *storing;
    uint32_t storing_tick;
    struct unwritten_data stored;
};

static struct wave_notes *notes_of(const struct unwritten_observer *self, const struct gpu_wave *wave)
{
    return wave->notes[self->observer.slot];
}

static void workgroup_started(struct observer *observer, struct workgroup *group)
{
    struct unwritten_observer *self = (struct unwritten_observer *)observer;
    FOR_EACH_WAVE(wave, group) {
        struct wave_notes *own = notes_of(self, wave);
        wave->watched = self->unset;
        own->registers.lacking = &wave->watched;
        own->registers.end = REG_VGPR + self->vgprs;
        own->registers.launched = wave_exec(&wave->registers);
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

static unsigned vgpr_end(const struct register_field *fields, unsigned count)
{
    unsigned end = REG_VGPR;
    for (unsigned i = 0; i < count; i++)
        end = MAX(end, fields[i].reg + 1U);
    return end - REG_VGPR;
}

static struct register_uses *study(const struct unwritten_observer *self,
                                   const struct timed_instruction *decoded)
{
    struct register_uses *uses = g_new0(struct register_uses, 1);
    uses->fields = operation_fields(decoded->operation, self->spare.lanes == 64, &uses->field_count);
    uses->crosses_lanes = instruction_crosses_lanes(decoded->operation->instruction);
    for (const struct register_field *field = uses->fields; field < uses->fields + uses->field_count;
         field++) {
        bool is_vector = register_is_vector(field->reg);
        bool is_whole = field->written == UINT32_MAX && !(is_vector && uses->crosses_lanes);
        register_set_put(&uses->awkward, field->reg, field->read || !is_whole);
        register_set_put(&uses->written, field->reg, is_whole);
    }
    uses->vgpr_end = vgpr_end(uses->fields, uses->field_count);
    register_set_put(&uses->awkward, REG_ANY,
                     register_set_has(&decoded->registers, REG_ANY) || uses->vgpr_end > self->vgprs);
    return uses;
}

static const struct register_uses *uses_of(struct unwritten_observer *self,
                                           const struct timed_instruction *decoded)
{
    struct register_uses **uses = &self->by_id[decoded->operation->instruction->id];
    return *uses ? *uses : (*uses = study(self, decoded));
}

/* False if the instruction reaches a VGPR that the wave does not have. */
static bool check_allocation(struct unwritten_observer *self, struct gpu_wave *wave,
                             const struct trial_subject *subject)
{
    struct wave_notes *notes = notes_of(self, wave);
    const struct instruction *instruction = subject->operation->instruction;
    unsigned end = vgpr_end(subject->fields, subject->field_count);
    bool has_them = end <= (notes->freed_by == NO_STATEMENT ? self->vgprs : 0);
    if (!has_them)
        report_unallocated(&self->reports, wave, end - 1, notes->freed_by);
    if (instruction->has_result && instruction->operands[0].count &&
        register_is_trap_temporary(instruction->operands[0].reg))
        report_trap_write(&self->reports, wave, instruction->operands[0].reg);
    if (instruction->opcode->stem == STEM_SENDMSG &&
        (uint8_t)instruction->operands[0].integer == MESSAGE_DEALLOC_VGPRS) {
        notes->freed_by = wave->statement;
        memset(&wave->watched.words[SCALAR_SET_WORDS], UINT8_MAX, MAX_VGPRS / 8);
    }
    return has_them;
}

static struct unwritten_origin origin_of(const struct unwritten_row *row, unsigned reg, uint32_t statement)
{
    return row->origin.statement != NO_STATEMENT ? row->origin
                                                 : (struct unwritten_origin){statement, NO_SPACE, reg};
}

/* Whether the instruction reads a bit that holds nothing, in these lanes. If so, the subject gets its origin.
 */
static bool reads_unwritten(struct trial_subject *subject, uint64_t lanes)
{
    for (const struct register_field *field = subject->fields; field < subject->fields + subject->field_count;
         field++) {
        if (!field->read || !registers_lack(subject->registers, field->reg))
            continue;
        const struct unwritten_row *row = registers_row(subject->registers, field->reg);
        uint32_t bits = field->is_lane_mask
                            ? (uint32_t)(lanes >> (subject->wave->lanes == 64 ? field->reg % 2 * 32 : 0))
                            : field->read;
        if (row_lacks(row, register_is_vector(field->reg) ? lanes : 1, bits)) {
            subject->origin = origin_of(row, field->reg, subject->statement);
            return true;
        }
    }
    return false;
}

static void define_results(const struct trial_subject *subject, uint64_t lanes)
{
    for (const struct register_field *field = subject->fields; field < subject->fields + subject->field_count;
         field++) {
        if (!field->written || !registers_lack(subject->registers, field->reg))
            continue;
        row_define(registers_row(subject->registers, field->reg), register_is_vector(field->reg) ? lanes : 1,
                   field->written);
        registers_settle(subject->registers, field->reg);
    }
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

static void follow_computation(struct unwritten_observer *self, struct gpu_wave *wave,
                               struct trial_subject *subject, bool crosses_lanes)
{
    uint64_t lanes = crosses_lanes ? lanes_reached(subject) : wave_exec(subject->wave);
    if (!reads_unwritten(subject, lanes) &&
        !(crosses_lanes && lanes == UINT64_MAX && results_lack(subject))) {
        define_results(subject, lanes);
        return;
    }
    bool steers = trial_compute(subject, &self->spare);
    uint64_t steered = 0;
    for (unsigned half = 0; half < subject->wave->lanes / 32; half++) {
        if (registers_lack(subject->registers, REG_EXEC + half))
            steered |= (uint64_t)row_bits(registers_row(subject->registers, REG_EXEC + half), 0) << 32 * half;
        register_set_put(&wave->watched, REG_EXEC + half, false);
    }
    if (steers || steered)
        report_unwritten_use(&self->reports, wave, USE_BRANCH, subject->origin, steered);
}

static void follow_access(struct unwritten_observer *self, struct gpu_wave *wave,
                          struct trial_subject *subject)
{
    uint64_t lanes = wave_exec(subject->wave);
    if (reads_unwritten(subject, lanes)) {
        uint64_t astray = trial_access(subject, &self->spare, &self->stored.bits);
        if (astray)
            report_unwritten_use(&self->reports, wave, USE_ADDRESS, subject->origin,
                                 subject->operation->access.scalar ? 0 : astray);
        self->stored.origin = subject->origin;
        self->storing = wave;
        self->storing_tick = wave->tick + 1;
    }
    define_results(subject, lanes);
}

G_GNUC_NO_INLINE static void follow(struct unwritten_observer *self, struct gpu_wave *wave,
                                    const struct timed_instruction *decoded, const struct register_uses *uses)
{
    const struct operation *operation = decoded->operation;
    struct trial_subject subject = {operation,         wave->statement,  uses->fields,
                                    uses->field_count, &wave->registers, &notes_of(self, wave)->registers};
    struct register_field indexed[MAX_INDEXED_FIELDS];
    if (operation->understood && (decoded_opcode(decoded)->traits & OPCODE_INDEXED)) {
        subject.fields = indexed;
        subject.field_count = operation_indexed_fields(operation, &wave->registers, indexed);
    }
    if (!check_allocation(self, wave, &subject) || !operation->understood || decoded->kind > ISSUE_ACCESS)
        define_results(&subject, wave_exec(&wave->registers));
    else if (decoded->kind == ISSUE_ACCESS)
        follow_access(self, wave, &subject);
    else
        follow_computation(self, wave, &subject, uses->crosses_lanes);
}

static void using_watched(struct observer *observer, struct gpu_wave *wave,
                          const struct timed_instruction *decoded)
{
    struct unwritten_observer *self = (struct unwritten_observer *)observer;
    const struct register_uses *uses = uses_of(self, decoded);
    const struct wave_notes *notes = notes_of(self, wave);
    bool has_every_lane =
        !(notes->registers.launched & ~wave_exec(&wave->registers)) && notes->freed_by == NO_STATEMENT;
    if ((has_every_lane || !uses->vgpr_end) && !register_sets_meet(&uses->awkward, &wave->watched))
        register_set_subtract(&wave->watched, &uses->written);
    else
        follow(self, wave, decoded, uses);
}

static struct unwritten_memories memories_of(const struct unwritten_observer *self,
                                             const struct gpu_wave *wave)
{
    return (struct unwritten_memories){&notes_of(self, wave->group->waves)->lds,
                                       &notes_of(self, wave)->scratch, self->observer.gpu->hierarchy.memory};
}

G_GNUC_NO_INLINE static void follow_load(struct unwritten_observer *self, const struct access_event *event)
{
    struct gpu_wave *wave = event->wave;
    struct access described;
    struct access_event whole = *event;
    if (!whole.access) {
        access_describe(event->operation, &wave->registers, &described);
        whole.access = &described;
    }
    struct unwritten_data data;
    if (!memories_read(memories_of(self, wave), &whole, &data))
        return;
    const struct register_uses *uses = uses_of(self, code_at(wave->code, event->statement));
    struct trial_subject subject = {event->operation,  event->statement, uses->fields,
                                    uses->field_count, &wave->registers, &notes_of(self, wave)->registers,
                                    data.origin};
    trial_complete(&subject, &self->spare, whole.access->lanes, &data.bits);
}

/* A structure with padding has some bytes that hold nothing at all, and the others are whole. */
static void judge_global_store(struct unwritten_observer *self, const struct access_event *event)
{
    const struct access *access = event->access;
    bool is_store = event->operation->access.kind == ACCESS_STORE;
    unsigned bytes = is_store ? access->size * access->part_count : sizeof(uint32_t) * MAX_ACCESS_WORDS;
    uint64_t lacking = 0, padded = 0;
    FOR_EACH_LANE(lane, access_lanes_in(access, SPACE_GLOBAL)) {
        unsigned whole = 0, empty = 0;
        for (unsigned byte = 0; byte < bytes; byte++) {
            uint8_t bits = self->stored.bits.word[byte / 4][lane] >> byte % 4 * 8;
            whole += bits == 0;
            empty += bits == UINT8_MAX;
        }
        lacking |= (uint64_t)(whole < bytes) << lane;
        padded |= (uint64_t)(is_store && whole > 0 && whole + empty == bytes) << lane;
    }
    uint64_t certain = lacking & ~padded;
    if (lacking)
        report_unwritten_use(&self->reports, event->wave, certain ? USE_STORE : USE_PART_OF_STORE,
                             self->stored.origin, certain ? certain : lacking);
}

/* Writes count from when they are issued, and loads from when they are performed, so that a load that is in
 * flight at the same time as a store is not blamed. */
static void write_issued(struct observer *observer, const struct access_event *event)
{
    struct unwritten_observer *self = (struct unwritten_observer *)observer;
    const struct access_form *form = &event->operation->access;
    struct unwritten_memories memories = memories_of(self, event->wave);
    bool lacks = self->storing == event->wave && self->storing_tick == event->tick;
    if (lacks && event->space == SPACE_GLOBAL)
        judge_global_store(self, event);
    if (form->returns && memories_may_lack(memories, event))
        follow_load(self, event);
    memories_write(memories, event, lacks ? &self->stored : NULL);
}

static void access_performed(struct observer *observer, const struct access_event *event)
{
    struct unwritten_observer *self = (struct unwritten_observer *)observer;
    if (event->operation->access.kind == ACCESS_LOAD &&
        memories_may_lack(memories_of(self, event->wave), event))
        follow_load(self, event);
}

static void cleared(struct observer *observer)
{
    struct unwritten_observer *self = (struct unwritten_observer *)observer;
    for (uint32_t id = 0; id < self->reports.log->program->instruction_count; id++) {
        g_free(self->by_id[id] ? self->by_id[id]->fields : NULL);
        g_free(self->by_id[id]);
    }
    g_free((void *)self->by_id);
    wave_clear(&self->spare);
    reports_clear(&self->reports);
}

void observe_unwritten(struct gpu *gpu, const struct prepared_launch *launch, struct run_log *log)
{
    static const struct observer_hooks hooks = {
        .workgroup_started = workgroup_started,
        .workgroup_removed = workgroup_removed,
        .using_watched = using_watched,
        .write_issued = write_issued,
        .access_performed = access_performed,
        .cleared = cleared,
    };
    struct unwritten_observer *self = gpu_add_observer(gpu, sizeof *self, &hooks);
    const struct function *kernel = launch->launch.kernel;
    self->vgprs = kernel->has_descriptor
                      ? MIN(allocation_of(log->program->target, kernel).vgprs.asked, MAX_VGPRS)
                      : MAX_VGPRS;
    self->by_id = g_new0(struct register_uses *, log->program->instruction_count);
    self->observer.wave_note_bytes = sizeof(struct wave_notes);
    reports_init(&self->reports, log, launch);
    wave_init(&self->spare, kernel->wave64, &kernel->descriptor);
    wave_grow(&self->spare, MAX_VGPRS);
    for (unsigned reg = 0; reg < REG_VGPR + MAX_VGPRS; reg++)
        if (reg <= REG_SCC || register_is_vector(reg))
            register_set_put(&self->unset, reg, !launch_sets_register(kernel, reg));
    register_set_put(&self->unset, REG_ANY, true);
}
