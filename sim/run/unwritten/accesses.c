#include "sim/run/unwritten/accesses.h"

static bool only_data_lacks(const struct trial_subject *subject, struct moved_registers moved)
{
    for (unsigned i = 0; i < subject->field_count; i++)
        if (subject->fields[i].reg - moved.first >= moved.count &&
            registers_lack(subject->registers, subject->fields[i].reg))
            return false;
    return subject->operation->access.kind == ACCESS_STORE;
}

void accesses_follow(struct unwritten_observer *self, struct gpu_wave *wave, struct trial_subject *subject,
                     struct moved_registers moved)
{
    uint64_t lanes = wave_exec(subject->wave);
    if (subject_reads_unwritten(subject, lanes)) {
        self->stored_from = only_data_lacks(subject, moved) ? moved : (struct moved_registers){0};
        uint64_t astray =
            self->stored_from.count ? 0 : trial_access(subject, &self->spare, &self->stored.bits);
        if (astray)
            report_unwritten_use(&self->reports, wave, USE_ADDRESS, subject->origin,
                                 subject->operation->access.scalar ? 0 : astray);
        self->stored.origin = subject->origin;
        self->storing = wave;
        self->storing_tick = wave->tick + 1;
    }
    subject_define_results(subject, lanes);
}

static struct unwritten_memories memories_of(const struct unwritten_observer *self,
                                             const struct gpu_wave *wave)
{
    return (struct unwritten_memories){&notes_of(self, wave->group->waves)->lds,
                                       &notes_of(self, wave)->scratch, self->observer.gpu->hierarchy.memory};
}

/* Copies the rows of a spill back to its registers; false for any other load. */
static bool reload(struct unwritten_observer *self, const struct access_event *event,
                   struct moved_registers moved)
{
    struct unwritten_registers *registers = &notes_of(self, event->wave)->registers;
    const struct unwritten_row *rows = memories_rows(memories_of(self, event->wave), event);
    if (!rows || !moved.count || moved.first + moved.count > registers->end)
        return false;
    uint64_t lanes = access_lanes_in(event->access, SPACE_SCRATCH) & registers->watch->lanes;
    for (unsigned i = 0; i < moved.count; i++) {
        if (!(rows[i].lanes & lanes))
            continue;
        struct unwritten_row *row = registers_row(registers, moved.first + i);
        struct unwritten_origin here = {event->statement, SPACE_SCRATCH,
                                        event->footprint->extents[0].start + 4 * i};
        row_copy(row, &rows[i], lanes);
        row->origin = rows[i].origin.statement != NO_STATEMENT ? rows[i].origin : here;
        registers_settle(registers, moved.first + i);
    }
    return true;
}

G_GNUC_NO_INLINE static void follow_load(struct unwritten_observer *self, const struct access_event *event)
{
    struct gpu_wave *wave = event->wave;
    struct access described;
    struct access_event whole = *event;
    if (!whole.access) {
        lane_pattern_load(event->pattern, event->base, event->space, &described);
        whole.access = &described;
    }
    const struct register_bits *uses = code_register_bits(wave->code, code_at(wave->code, event->statement));
    struct unwritten_data data;
    if (reload(self, &whole, uses->moved) || !memories_read(memories_of(self, wave), &whole, &data))
        return;
    struct trial_subject subject = {event->operation,  event->statement, uses->fields,
                                    uses->field_count, &wave->registers, &notes_of(self, wave)->registers,
                                    data.origin};
    trial_complete(&subject, &self->spare, whole.access->lanes, &data.bits);
}

/* The same registers, whatever their offsets are. A store's data is its second operand. */
static bool store_through_one_address(const struct instruction *one, const struct instruction *other)
{
    bool is_same = other->opcode->action == ACTION_STORE && other->opcode->unit == one->opcode->unit &&
                   other->explicit_count == one->explicit_count;
    for (unsigned i = 0; is_same && i < one->explicit_count; i++)
        is_same = i == 1 || one->operands[i].reg == other->operands[i].reg;
    return is_same;
}

/* A compiler that copies a structure field by field gives its padding a small store of its own, which it
 * would otherwise have merged with the one beside it. */
static bool is_piece_of_structure(const struct program *program, uint32_t statement)
{
    enum { REACH = 64 };
    const struct instruction *store = program->statements[statement].instruction;
    int32_t start = instruction_modifier(store, MODIFIER_OFFSET, 0), size = store->opcode->access.size;
    for (uint32_t at = statement - MIN(statement, REACH);
         size <= 4 && at < MIN(statement + REACH, program->statement_count); at++) {
        const struct instruction *other = program->statements[at].instruction;
        int32_t distance = instruction_modifier(other, MODIFIER_OFFSET, 0) - start;
        if (distance && store_through_one_address(store, other) && distance <= size &&
            -distance <= other->opcode->access.size)
            return true;
    }
    return false;
}

/* A structure with padding has some bytes that hold nothing at all, and the others are whole. */
static void judge_global_store(struct unwritten_observer *self, const struct access_event *event)
{
    const struct access *access = event->access;
    bool is_store = event->operation->access.kind == ACCESS_STORE;
    unsigned bytes = is_store ? access->size * access->part_count : sizeof(uint32_t) * MAX_ACCESS_WORDS;
    uint64_t lacking = 0, padded = 0, blank = 0;
    FOR_EACH_LANE(lane, access_lanes_in(access, SPACE_GLOBAL)) {
        unsigned whole = 0, empty = 0;
        for (unsigned byte = 0; byte < bytes; byte++) {
            uint8_t bits = self->stored.bits.word[byte / 4][lane] >> byte % 4 * 8;
            whole += bits == 0;
            empty += bits == UINT8_MAX;
        }
        lacking |= (uint64_t)(whole < bytes) << lane;
        padded |= (uint64_t)(is_store && whole + empty == bytes) << lane;
        blank |= (uint64_t)(whole == 0) << lane;
    }
    if (padded & blank && !is_piece_of_structure(self->reports.log->program, event->statement))
        padded &= ~blank;
    uint64_t certain = lacking & ~padded;
    if (lacking)
        report_unwritten_use(&self->reports, event->wave, certain ? USE_STORE : USE_PART_OF_STORE,
                             self->stored.origin, certain ? certain : lacking);
}

/* Copies the rows of the registers that are stored to those of a spill, and returns true. For any other
 * store, it copies them to `stored`. */
static bool spill(struct unwritten_observer *self, const struct access_event *event)
{
    struct unwritten_row *rows = memories_rows(memories_of(self, event->wave), event);
    uint64_t lanes = access_lanes_in(event->access, event->space);
    for (unsigned i = 0; i < self->stored_from.count; i++) {
        unsigned reg = self->stored_from.first + i;
        const struct unwritten_row *row = registers_row(&notes_of(self, event->wave)->registers, reg);
        if (!rows) {
            FOR_EACH_LANE(lane, lanes)
                self->stored.bits.word[i][lane] = row_bits(row, lane);
            continue;
        }
        row_copy(&rows[i], row, lanes);
        if (row->lanes & lanes)
            rows[i].origin = row_origin(row, reg, event->statement);
    }
    return rows;
}

/* As a sum into a buffer that nobody cleared. The other atomics may be what gives the bits their value. */
static void judge_global_update(struct unwritten_observer *self, const struct access_event *event)
{
    enum stem operation = event->operation->instruction->opcode->operation;
    struct unwritten_data old;
    if (operation == STEM_SWAP || operation == STEM_COMPARE_SWAP || operation == STEM_AND ||
        operation == STEM_OR || !memories_may_lack(memories_of(self, event->wave), event) ||
        !memories_read(memories_of(self, event->wave), event, &old))
        return;
    uint64_t lanes = 0;
    FOR_EACH_LANE(lane, event->access->lanes)
        lanes |= (uint64_t)((old.bits.word[0][lane] | old.bits.word[1][lane]) != 0) << lane;
    report_unwritten_use(&self->reports, event->wave, USE_UPDATE, old.origin, lanes);
}

/* Mostly, all of global memory counts as written. */
static bool is_followed(const struct observer *observer, const struct access_event *event)
{
    return event->space != SPACE_GLOBAL || observer->gpu->hierarchy.memory->has_unwritten;
}

void accesses_write_issued(struct observer *observer, const struct access_event *event)
{
    struct unwritten_observer *self = (struct unwritten_observer *)observer;
    const struct access_form *form = &event->operation->access;
    bool lacks = self->storing == event->wave && self->storing_tick == event->tick;
    if (lacks && self->stored_from.count && spill(self, event))
        return;
    if (lacks && event->space == SPACE_GLOBAL)
        judge_global_store(self, event);
    if (!is_followed(observer, event))
        return;
    struct unwritten_memories memories = memories_of(self, event->wave);
    if (form->kind == ACCESS_ATOMIC && event->space == SPACE_GLOBAL)
        judge_global_update(self, event);
    if (form->returns && !event->is_copy && memories_may_lack(memories, event))
        follow_load(self, event);
    memories_write(memories, event, lacks ? &self->stored : NULL);
}

void accesses_performed(struct observer *observer, const struct access_event *event)
{
    struct unwritten_observer *self = (struct unwritten_observer *)observer;
    if (event->operation->access.kind == ACCESS_LOAD && !event->is_copy && is_followed(observer, event) &&
        memories_may_lack(memories_of(self, event->wave), event))
        follow_load(self, event);
}
