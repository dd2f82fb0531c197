#include "sim/run/machine/code.h"

#include "isa/register_uses.h"
#include "sim/exec/number.h"
#include "sim/run/machine/counters.h"
#include "sim/run/memory/gather.h"

/* Switching between waves is most of a run's cost, so they run ahead: less far on what the whole GPU shares.
 */
enum { LOCAL_LEAD = 128, GLOBAL_LEAD = 48 };
/* In statements. A turn often ends at a wait for a load, so there the guess stops sooner. */
enum { LOOK_AHEAD = 48, LOOK_PAST_WAITS = 16 };
enum { MEMORY_COUNTER_MASK = TIMED_COUNTER_MASK | 1 << COUNTER_VM_VSRC };

void code_init(struct code *code, const struct program *program, const struct function *function,
               const struct machine *machine)
{
    *code = (struct code){
        .program = program,
        .machine = machine,
        .is_kernel = function->is_kernel,
        .by_statement = g_new0(const struct timed_instruction *, program->statement_count),
        .tallies = g_new0(struct tally, program->statement_count + 1),
        .bits_by_id = g_new0(const struct register_bits *, program->instruction_count),
        .passages = g_new0(const struct passage *, program->statement_count),
        .passage_lengths = g_new0(uint8_t, program->statement_count),
        .met = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
        .bank_stalls = {.first = NO_STATEMENT},
        .near_uses = g_new0(struct near_uses, program->statement_count + 1),
        .by_id = g_new0(const struct timed_instruction *, program->instruction_count),
    };
    counter_rules_init(&code->rules, program, function);
    decoder_init(&code->decoder, program, function->wave64);
}

void code_clear(struct code *code)
{
    g_free(code->by_statement);
    g_free(code->by_id);
    g_free(code->bits_by_id);
    g_free(code->passages);
    g_free(code->passage_lengths);
    g_free(code->tallies);
    g_clear_pointer(&code->met, g_array_unref);
    g_free(code->near_uses);
    shapes_clear(&code->shapes);
    decoder_clear(&code->decoder);
    arena_clear(&code->arena);
}

void code_reset_tallies(struct code *code)
{
    for (unsigned i = 0; i < code->met->len; i++) {
        struct tally *tally = &code->tallies[g_array_index(code->met, uint32_t, i)];
        *tally = (struct tally){.access = tally->access};
        if (tally->access)
            *tally->access = (struct access_tally){0};
    }
}

/* On gfx120x, the other barrier belongs to the trap handler. */
static bool names_workgroup_barrier(const struct instruction *instruction)
{
    return instruction->explicit_count > 0 && instruction->operands[0].kind == OPERAND_INTEGER &&
           (int16_t)instruction->operands[0].integer == WORKGROUP_BARRIER_ID;
}

/* For what only gfx1250 has; otherwise ISSUE_PLAIN. */
static enum issue_kind newer_kind_of(const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    if (opcode_copies(opcode))
        return ISSUE_COPY;
    if (opcode->stem == STEM_BARRIER_INIT || opcode->stem == STEM_BARRIER_JOIN ||
        opcode->stem == STEM_BARRIER_LEAVE)
        return ISSUE_NAMED_BARRIER;
    if ((opcode->action != ACTION_BARRIER_SIGNAL && opcode->action != ACTION_BARRIER_WAIT) ||
        names_workgroup_barrier(instruction))
        return ISSUE_PLAIN;
    if (opcode->action == ACTION_BARRIER_SIGNAL)
        return ISSUE_NAMED_BARRIER;
    int16_t number = (int16_t)instruction->operands[0].integer;
    return number == CLUSTER_BARRIER_ID ? ISSUE_CLUSTER_WAIT : number > 0 ? ISSUE_NAMED_WAIT : ISSUE_INERT;
}

static enum issue_kind kind_of(const struct code *code, const struct timed_instruction *decoded)
{
    const struct instruction *instruction = decoded->operation->instruction;
    if (code->program->target->family == FAMILY_GFX125X && newer_kind_of(instruction) != ISSUE_PLAIN)
        return newer_kind_of(instruction);
    switch (instruction->opcode->action) {
    case ACTION_INVALIDATE:
    case ACTION_WRITE_BACK:
    case ACTION_WRITE_BACK_INVALIDATE:
        return ISSUE_CACHE_CONTROL;
    case ACTION_BARRIER_SIGNAL:
        return names_workgroup_barrier(instruction) ? ISSUE_BARRIER_SIGNAL : ISSUE_UNSUPPORTED;
    case ACTION_BARRIER_WAIT:
        return names_workgroup_barrier(instruction) ? ISSUE_BARRIER_WAIT : ISSUE_UNSUPPORTED;
    case ACTION_BARRIER:
    case ACTION_SOFT_FENCE:
        return ISSUE_UNSUPPORTED;
    default:
        if (instruction->opcode->action == ACTION_WAIT || decoded->timing.issue == 0)
            return ISSUE_INERT;
        if (decoded->operation->accesses_memory)
            return ISSUE_ACCESS;
        return decoded->effects.event_count > 0 ? ISSUE_COUNTED : ISSUE_PLAIN;
    }
}

static void list_joinings(const struct counter_rules *rules, struct timed_instruction *decoded)
{
    for (unsigned i = 0; i < decoded->effects.event_count; i++) {
        const struct counter_event *event = &decoded->effects.events[i];
        unsigned stream = event->stream;
        if (event->weight > 0)
            decoded->joinings[decoded->joining_count++] = (struct joining){
                rules->streams[stream].counter, event->weight, rules->streams[stream].limit - event->weight,
                rules->streams[stream].ordered};
    }
}

static struct register_set registers_named(const struct instruction *instruction, bool wave64)
{
    struct register_set set = {0};
    FOR_EACH_USE(use, instruction, wave64, OPERAND_READ | OPERAND_WRITTEN)
        for (unsigned i = 0; i < use.count; i++)
            register_set_put(&set, use.first + i, true);
    register_set_put(&set, REG_ANY,
                     instruction->opcode->stem == STEM_SENDMSG ||
                         (instruction->opcode->traits & OPCODE_INDEXED) ||
                         instruction_uses(instruction, wave64, OPERAND_WRITTEN, REG_TTMP, TTMP_COUNT));
    return set;
}

static enum issue_form form_of(const struct timed_instruction *decoded)
{
    if (decoded->is_counted || decoded->is_branch || decoded->timing.is_memory)
        return FORM_ANY;
    if (decoded->kind == ISSUE_INERT && decoded->timing.alu == ALU_NONE &&
        !register_sets_meet(&decoded->registers, &decoded->registers))
        return FORM_INERT;
    return decoded->kind == ISSUE_PLAIN ? FORM_PLAIN : FORM_ANY;
}

/* What equal instructions have in common. */
static const struct timed_instruction *decode_instruction(struct code *code, uint32_t statement)
{
    const struct instruction *instruction = code->program->statements[statement].instruction;
    if (!code->by_id[instruction->id]) {
        const struct opcode *opcode = instruction->opcode;
        struct timed_instruction *decoded = ARENA_NEW(&code->arena, struct timed_instruction, 1);
        decoded->operation = decoder_operation(&code->decoder, statement);
        decoded->id = instruction->id;
        decoded->registers = registers_named(instruction, code->rules.wave64);
        for (unsigned i = LOW_SET_WORDS; i < REGISTER_SET_WORDS; i++)
            decoded->names_high_vgprs |= decoded->registers.words[i] != 0;
        decoded->effects = effects_of(&code->rules, instruction);
        register_digest_add(&decoded->digest, decoded->registers.words, REGISTER_SET_WORDS, SCALAR_SET_WORDS);
        decoded->digest.scalar |= (uint64_t)(decoded->effects.flags != 0) << REG_ANY % 64;
        list_joinings(&code->rules, decoded);
        for (unsigned i = 0; i < decoded->joining_count; i++)
            code->counters_joined |= 1U << decoded->joinings[i].counter;
        decoded->caches = cache_effect_of(code->machine->system, instruction, MEMORY_FINE);
        decoded->timing =
            issue_timing_of(code->machine, instruction, code->rules.wave64, &code->slots, &code->arena);
        decoded->gather = gather_new(decoded->operation, &code->arena);
        decoded->loads_scalars = access_is_plain_scalar_load(decoded->operation);
        decoded->kind = kind_of(code, decoded);
        decoded->max_lead =
            opcode->unit == UNIT_SMEM || opcode->unit == UNIT_TENSOR || unit_is_vmem(opcode->unit)
                ? GLOBAL_LEAD
                : LOCAL_LEAD;
        decoded->is_counted =
            (decoded->effects.waited & MEMORY_COUNTER_MASK) || decoded->effects.event_count > 0;
        /* A wait for the ALUs alone concerns only an observer that heeds everything. */
        decoded->digest.scalar |= (uint64_t)(decoded->effects.waited != 0) << (REG_ANY - 1) % 64;
        decoded->is_branch = opcode->action == ACTION_BRANCH;
        const struct access_form *form = &decoded->operation->access;
        decoded->is_flat_load = decoded->kind == ISSUE_ACCESS && form->returns && opcode->unit == UNIT_FLAT;
        decoded->may_spin = decoded->kind == ISSUE_ACCESS && form->returns && !form->scalar &&
                            form->scope >= scope_passing(code->machine->system, CACHE_GL1);
        decoded->form = form_of(decoded);

        code->by_id[instruction->id] = decoded;
    }
    return code->by_id[instruction->id];
}

const struct timed_instruction *code_decode(struct code *code, uint32_t statement)
{
    const struct timed_instruction *decoded = decode_instruction(code, statement);
    g_array_append_val(code->met, statement);
    if (decoded->kind > ISSUE_PLAIN && decoded->kind < ISSUE_INERT)
        code->tallies[statement].access = ARENA_NEW(&code->arena, struct access_tally, 1);
    unsigned stall =
        decoded->timing.alu == ALU_VECTOR
            ? bank_stall_at(&code->bank_stalls, code->machine, code->program, statement, code->rules.wave64)
            : 0;
    if (stall > 0) {
        struct timed_instruction *slower = arena_copy(&code->arena, decoded, sizeof *decoded);
        issue_timing_add_bank_stall(&slower->timing, stall);
        decoded = slower;
    }
    return code->by_statement[statement] = decoded;
}

void code_replace_wait(struct code *code, uint32_t statement, const struct wait *wait)
{
    struct timed_instruction *decoded = arena_copy(&code->arena, code_at(code, statement), sizeof *decoded);
    decoded->effects.wait = *wait;
    decoded->effects.waited = wait_counters(wait);
    if (!decoded->effects.waited)
        decoded->timing = (struct issue_timing){0};
    code->by_statement[statement] = decoded;
}

void code_look_ahead(struct code *code, uint32_t statement)
{
    struct near_uses uses = {0};
    uint32_t end = MIN(statement + LOOK_AHEAD, code->program->statement_count);
    for (uint32_t i = statement; i < end; i++) {
        const struct instruction *instruction = code->program->statements[i].instruction;
        struct effects effects = effects_of(&code->rules, instruction);
        uses.counters |= effects.waited;
        for (unsigned k = 0; k < effects.event_count; k++)
            uses.counters |= 1U << code->rules.streams[effects.events[k].stream].counter;
        enum action action = instruction->opcode->action;
        if (action == ACTION_END || (i > statement && action == ACTION_BARRIER_WAIT))
            break;
        if (i > statement && (effects.waited & 1 << COUNTER_LOAD))
            end = MIN(end, statement + LOOK_PAST_WAITS);
        FOR_EACH_USE(use, instruction, false, OPERAND_READ | OPERAND_WRITTEN)
            if (use.first - REG_VGPR < 64)
                uses.vgprs |= low_bits(use.count) << (use.first - REG_VGPR);
    }
    code->near_uses[statement] =
        (struct near_uses){uses.vgprs ? uses.vgprs : 1, uses.counters & TIMED_COUNTER_MASK};
}

bool code_is_like_volatile(struct code *code, uint32_t statement)
{
    const struct access_form *form = &code_at(code, statement)->operation->access;
    if (form->kind == ACCESS_ATOMIC || form->scope != SCOPE_SYS ||
        statement + 1 == code->program->statement_count)
        return false;
    struct effects next = effects_of(&code->rules, code->program->statements[statement + 1].instruction);
    return next.wait.count[form->returns ? COUNTER_LOAD : COUNTER_STORE] == 0;
}
