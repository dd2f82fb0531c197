/* Which operands conflict with which claims, and what an instruction claims. */
#include "sim/scoreboard.h"

#include "isa/indexing.h"
#include "isa/register_uses.h"
#include "isa/vgpr_banks.h"

enum { EXPERT_MODE = 2, SCHED_MODE_BITS = 2 };

static const uint64_t EXPERT_STREAMS = STREAM_BIT(STREAM_COUNT) - STREAM_BIT(STREAM_VALU);

struct board_step {
    struct scoreboard *board;
    const struct counter_rules *rules;
    uint32_t statement;
    const struct effects *effects;
    GArray *hazards;
    struct wait mend;
    struct claim disputed;
    bool found, has_dispute, overwrites_replayed;
};

/* Registers that an operand names, after banking and indexing. */
struct use {
    const struct instruction *instruction;
    const struct operand *operand;
    unsigned reg, count;
};

static inline struct use use_of(const struct board_step *step, const struct instruction *instruction,
                                const struct operand *operand)
{
    struct use use = {instruction, operand, operand->reg, operand_width(operand, step->rules->wave64)};
    if (step->board->vgpr_msbs)
        use.reg = banked_register(instruction, operand, step->board->vgpr_msbs);
    if (step->board->index_offset) {
        uint32_t m0 = step->board->index_offset;
        uint32_t bits =
            index_bits_of(instruction, operand, step->board->indexes_vgprs ? m0 >> GPR_INDEX_MODE_SHIFT : 0);
        use.reg = MIN((uint64_t)use.reg + index_in(m0, bits), REG_COUNT - use.count);
    }
    return use;
}

/* The data of a store of one or two bytes is half a register, as the result of a d16 load is. */
static unsigned half_of(const struct instruction *instruction, const struct operand *operand)
{
    const struct opcode *opcode = instruction->opcode;
    bool is_data =
        opcode->action == ACTION_STORE && operand == &instruction->operands[opcode->unit != UNIT_BUFFER];
    if (is_data && (opcode->traits & OPCODE_D16_HIGH))
        return DETAIL_HIGH;
    if (is_data && opcode->access.size && opcode->access.size <= 2)
        return DETAIL_LOW;
    return (operand->flags & OPERAND_LOW ? DETAIL_LOW : 0) |
           (operand->flags & OPERAND_HIGH ? DETAIL_HIGH : 0);
}

static unsigned detail_of(const struct instruction *instruction, const struct operand *operand)
{
    const struct opcode *opcode = instruction->opcode;
    unsigned detail = half_of(instruction, operand);
    if (!unit_is_vmem(opcode->unit))
        return detail;
    if (opcode->traits & OPCODE_POINT_SAMPLE)
        detail |= DETAIL_POINT_SAMPLE;
    return detail | (opcode->unit == UNIT_FLAT         ? DETAIL_FLAT
                     : opcode->action == ACTION_SAMPLE ? DETAIL_SAMPLE
                     : opcode->action == ACTION_BVH    ? DETAIL_BVH
                                                       : DETAIL_PLAIN);
}

/* Whether a memory instruction's write to a pending register is sure to land after the pending one. */
static bool lands_in_order(const struct board_step *step, const struct claim *claim, unsigned detail)
{
    const struct target *target = step->rules->target;
    enum stream stream = step->effects->events[0].stream;
    if (stream == STREAM_LDS)
        return claim->stream == STREAM_LDS;
    if (target_is_gfx12(target) || step->rules->streams[claim->stream].counter != COUNTER_LOAD)
        return false;
    /* Under TG_SPLIT a flat instruction is a global one. */
    unsigned older = claim->detail,
             newer = step->rules->flat_is_global && (detail & DETAIL_FLAT) ? DETAIL_PLAIN : detail;
    if ((target->features & TARGET_POINT_SAMPLE) && ((older | newer) & DETAIL_POINT_SAMPLE) &&
        !(older & DETAIL_FLAT))
        return false;
    return (newer & DETAIL_KINDS) && (older & (DETAIL_FLAT | (newer & DETAIL_KINDS)));
}

/* Where a scalar load would have put register 0, in bytes from its base. */
static int64_t displacement_of(const struct instruction *load)
{
    int64_t immediate = load->operands[2].kind == OPERAND_INTEGER ? load->operands[2].integer : 0;
    return immediate + instruction_modifier(load, MODIFIER_OFFSET, 0) - 4 * load->operands[0].reg;
}

static bool is_plain_scalar_load(const struct instruction *load)
{
    return load->opcode->unit == UNIT_SMEM && load->opcode->action == ACTION_LOAD &&
           load->explicit_count == 3 && load->opcode->access.size >= 4 &&
           load->modifier_count == instruction_has(load, MODIFIER_OFFSET);
}

/* Two scalar loads of the same word into one register may land in either order. */
static bool loads_same_words(const struct board_step *step, const struct claim *claim,
                             const struct instruction *load)
{
    enum { REACH = 256 };
    const struct statement *statements = step->rules->program->statements;
    if (!is_plain_scalar_load(load) || claim->last_cause || claim->statement >= step->statement ||
        step->statement - claim->statement > REACH)
        return false;
    const struct instruction *earlier = statements[claim->statement].instruction;
    bool is_same = is_plain_scalar_load(earlier) && displacement_of(earlier) == displacement_of(load);
    for (unsigned k = 1; k < 3 && is_same; k++) {
        const struct operand *address = &load->operands[k];
        is_same = address->count == earlier->operands[k].count &&
                  (!address->count || address->reg == earlier->operands[k].reg);
        for (uint32_t i = claim->statement; i < step->statement && is_same; i++) {
            const struct instruction *between = statements[i].instruction;
            is_same = !action_transfers_control(between->opcode->action) &&
                      !(between->opcode->traits & OPCODE_INDEXED) &&
                      !(address->count && instruction_uses(between, step->rules->wave64, OPERAND_WRITTEN,
                                                           address->reg, address->count));
        }
    }
    return is_same;
}

/* Where the hardware waits for XCNT after each run of accesses, only one of the same run can overwrite a
 * source too soon. */
static bool has_left_replay_group(const struct board_step *step, const struct claim *claim)
{
    if (!step->rules->replays_one_group || step->rules->streams[claim->stream].counter != COUNTER_X)
        return false;
    for (uint32_t i = step->statement; i > claim_last_cause(claim); i--) {
        enum unit unit = step->rules->program->statements[i].instruction->opcode->unit;
        if (claim->stream == STREAM_REPLAY_SMEM ? unit != UNIT_SMEM : !unit_is_vmem(unit))
            return true;
    }
    return false;
}

static bool is_on_other_half(const struct claim *claim, const struct use *use)
{
    enum { BOTH = DETAIL_LOW | DETAIL_HIGH };
    return ((claim->detail ^ half_of(use->instruction, use->operand)) & BOTH) == BOTH;
}

static bool conflicts(const struct board_step *step, const struct claim *claim, const struct use *use)
{
    enum unit unit = use->instruction->opcode->unit;
    unsigned flags = use->operand->flags;
    if (claim->hold == HOLD_SOURCES && !(flags & OPERAND_WRITTEN))
        return false;
    /* The VALU keeps its own interlocks even in expert mode. */
    if (step->rules->streams[claim->stream].counter == COUNTER_VA_VDST)
        return unit != UNIT_VALU && unit != UNIT_LDS_DIRECT && !(step->effects->flags & EFFECT_ONLY_HINTS);
    if (claim->hold == HOLD_SOURCES)
        return !has_left_replay_group(step, claim);
    if (unit < UNIT_DS)
        return (flags & OPERAND_READ) || !loads_same_words(step, claim, use->instruction);
    unsigned detail = detail_of(use->instruction, use->operand);
    if (is_on_other_half(claim, use) && !(step->rules->target->features & TARGET_SRAM_ECC))
        return false;
    return (flags & OPERAND_READ) || !step->effects->event_count || !lands_in_order(step, claim, detail);
}

static bool claim_is_disputed(const struct claim *claim)
{
    return stream_is_disputed(claim->stream) || (claim->detail & DETAIL_DISPUTED);
}

static bool is_disputed_with(const struct claim *claim, const void *reported)
{
    const struct claim *other = reported;
    return claim_is_disputed(claim) && claim->stream == other->stream && claim->age >= other->age;
}

static bool may_be_pending(const struct board_step *step, struct claim *claim)
{
    const struct claim_judge *judge = step->board->judge;
    return !judge || judge->may_be_pending(judge->context, claim, step->statement);
}

/* Returns the index of the claim before the one that takes its place. */
static uint32_t withdraw(struct scoreboard *board, uint32_t index)
{
    memmove(&board->claims[index], &board->claims[index + 1],
            (--board->count - index) * sizeof *board->claims);
    return index - 1;
}

static void report(struct board_step *step, const struct claim *claim, struct hazard hazard)
{
    hazard.statement = step->statement;
    hazard.cause = claim->statement;
    hazard.stream = claim->stream;
    hazard.age = claim->age;
    hazard.is_disputed = claim_is_disputed(claim);
    hazard.mend = wait_none();
    claim_mend(claim, step->rules, &hazard.mend);
    step->found = true;
    if (step->hazards)
        g_array_append_val(step->hazards, hazard);
}

/* The VALU keeps its own uses of a register in order, so whatever waits for the last write waits for all. */
static bool is_superseded(const struct board_step *step, struct claim *claim, const struct use *use,
                          unsigned first, unsigned end)
{
    if (step->rules->streams[claim->stream].counter != COUNTER_VA_VDST)
        return false;
    uint64_t overlap = ((UINT64_C(1) << (end - first)) - 1) << (first - claim->reg);
    if (use->instruction->opcode->unit == UNIT_VALU && (use->operand->flags & OPERAND_WRITTEN))
        claim->superseded |= overlap;
    return !(overlap & ~(uint64_t)claim->superseded);
}

static void search_claims(struct board_step *step, const struct use *use)
{
    struct scoreboard *board = step->board;
    bool any_overlap = false;
    for (uint32_t i = 0; i < board->count; i++) {
        struct claim *claim = &board->claims[i];
        unsigned first = MAX(claim->reg, use->reg),
                 end = MIN(claim->reg + claim->count, use->reg + use->count);
        any_overlap |= first < end;
        if (first >= end || is_superseded(step, claim, use, first, end) || !conflicts(step, claim, use))
            continue;
        /* Addresses are translated in order, so such an overwrite comes after every earlier replay. */
        if (claim->stream == STREAM_REPLAY_VMEM && unit_is_vmem(use->instruction->opcode->unit)) {
            step->overwrites_replayed = true;
            continue;
        }
        if (!may_be_pending(step, claim)) {
            i = withdraw(board, i);
            continue;
        }
        enum hazard_kind kind = claim->hold == HOLD_SOURCES          ? HAZARD_SOURCE
                                : use->operand->flags & OPERAND_READ ? HAZARD_READ
                                                                     : HAZARD_OVERWRITE;
        if (!step->found)
            step->mend = wait_none();
        /* To assume the wait that a mere warning asks for could hide an error further on. */
        if (claim_is_disputed(claim)) {
            step->has_dispute = true;
            step->disputed = *claim;
        } else {
            claim_mend(claim, step->rules, &step->mend);
        }
        report(step, claim,
               (struct hazard){kind, .operand = use->operand, .reg = first, .count = end - first,
                               .is_on_other_half = kind != HAZARD_SOURCE && is_on_other_half(claim, use)});
    }
    if (!any_overlap)
        claims_refresh(board);
}

static inline void check_operands(struct board_step *step, const struct instruction *instruction)
{
    const struct scoreboard *board = step->board;
    for (const struct operand *operand = instruction->operands, *end = operand + instruction->operand_count;
         operand < end; operand++) {
        struct use use = use_of(step, instruction, operand);
        if (registers_in(operand->flags & OPERAND_WRITTEN ? board->unwritable : board->unreadable, use.reg,
                         use.count))
            search_claims(step, &use);
    }
}

/* Left unmended, so that allowing this rule cannot hide a register hazard further on. */
static void check_sys_store(struct board_step *step)
{
    for (uint32_t i = 0; i < step->board->count; i++) {
        struct claim claim = step->board->claims[i];
        if (claim.count == 0 && (SYS_STORE_COUNTERS >> step->rules->streams[claim.stream].counter & 1) &&
            may_be_pending(step, &claim))
            report(step, &claim, (struct hazard){HAZARD_SYS_STORE});
    }
}

static int8_t barrier_named(const struct instruction *instruction)
{
    bool is_immediate = instruction->explicit_count == 1 && instruction->operands[0].kind == OPERAND_INTEGER;
    return is_immediate ? (int8_t)instruction->operands[0].integer : NO_BARRIER;
}

static void claim_operands(struct board_step *step, const struct instruction *instruction,
                           struct counter_event event, unsigned detail)
{
    bool is_expert = event.stream >= STREAM_VALU;
    bool frees_when_done = event.hold == HOLD_SOURCES && step->effects->event_count &&
                           (is_expert || step->rules->streams[event.stream].counter == COUNTER_X);
    /* Of the scalar sources, only a replay needs more than EXEC. */
    bool holds_scalars =
        event.hold == HOLD_RESULTS ? !is_expert : step->rules->streams[event.stream].counter == COUNTER_X;
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        const struct operand *operand = &instruction->operands[i];
        if (!operand->count ||
            !(operand->flags & (event.hold == HOLD_RESULTS ? OPERAND_WRITTEN : OPERAND_READ)) ||
            !(holds_scalars || register_is_vector(operand->reg) || (operand->reg == REG_EXEC && !is_expert)))
            continue;
        struct use use = use_of(step, instruction, operand);
        struct claim claim = {
            .statement = step->statement,
            .reg = use.reg,
            .count = use.count,
            .stream = event.stream,
            .hold = event.hold,
            .detail = event.hold == HOLD_RESULTS && !is_expert ? detail_of(instruction, operand) : detail,
            .done_stream = frees_when_done ? step->effects->events[0].stream : STREAM_COUNT,
            .barrier = operand->reg == REG_SCC ? barrier_named(instruction) : NO_BARRIER,
        };
        claims_add(step->board, &claim);
    }
}

static void mark_operation(struct scoreboard *board, uint32_t statement, enum stream stream, unsigned tag,
                           int8_t barrier)
{
    claims_add(board, &(struct claim){.statement = statement,
                                      .reg = tag,
                                      .stream = stream,
                                      .done_stream = STREAM_COUNT,
                                      .barrier = barrier});
}

static void issue(struct board_step *step, const struct instruction *instruction)
{
    const struct effects *effects = step->effects;
    for (unsigned i = 0; i < effects->event_count; i++)
        claims_age(step->board, step->rules, effects->events[i].stream);
    if (effects->event_count && action_accesses_memory(instruction->opcode->action) &&
        (step->board->expert_mode || step->rules->target->family == FAMILY_GFX125X))
        claims_age_sources(step->board, effects->events[0].stream);
    for (unsigned i = 0; i < effects->event_count; i++) {
        struct counter_event event = effects->events[i];
        /* Switching between scalar and vector memory waits for the other kind's translations. */
        if (event.stream == STREAM_REPLAY_VMEM || event.stream == STREAM_REPLAY_SMEM)
            claims_drop_streams(step->board,
                                STREAM_BIT(STREAM_REPLAY_VMEM + STREAM_REPLAY_SMEM - event.stream));
        else if (event.weight)
            mark_operation(step->board, step->statement, event.stream, effects->tag,
                           instruction->opcode->action == ACTION_BARRIER_SIGNAL ? barrier_named(instruction)
                                                                                : NO_BARRIER);
        if (event.hold != HOLD_NOTHING)
            claim_operands(step, instruction, event, 0);
    }
}

static bool is_long_wmma(const struct board_step *step, const struct instruction *instruction)
{
    enum { LEAST_RESULTS = 8 };
    return step->rules->target->family == FAMILY_GFX125X && instruction->opcode->action == ACTION_MATRIX &&
           instruction->operands[0].count >= LEAST_RESULTS;
}

/* Counts the instruction as younger in each stream that it cannot overtake. */
static void age_in_expert_mode(struct board_step *step, const struct instruction *instruction)
{
    struct counter_event event = step->effects->expert_event;
    uint64_t streams = STREAM_BIT(event.stream);
    if (event.stream == STREAM_VALU_DOUBLE)
        streams |= STREAM_BIT(STREAM_VALU);
    if (is_long_wmma(step, instruction))
        streams |=
            STREAM_BIT(STREAM_VALU) | STREAM_BIT(STREAM_VALU_TRANSCENDENTAL) | STREAM_BIT(STREAM_VALU_DOUBLE);
    for (; streams; streams &= streams - 1)
        claims_age(step->board, step->rules, __builtin_ctzll(streams));
    for (unsigned i = 1; i < event.weight; i++)
        claims_age(step->board, step->rules, event.stream);
}

/* A VALU instruction may read its sources as late as it writes its results. */
static void claim_for_valu(struct board_step *step, const struct instruction *instruction, enum stream stream,
                           unsigned detail)
{
    /* gfx1250's shipped kernels count on a WMMA reading its sources before any load can return. */
    unsigned source_detail = is_long_wmma(step, instruction) ? DETAIL_DISPUTED : detail;
    for (; instruction; instruction = instruction->dual) {
        claim_operands(step, instruction, (struct counter_event){stream, HOLD_RESULTS}, detail);
        claim_operands(step, instruction, (struct counter_event){stream, HOLD_SOURCES}, source_detail);
    }
}

static void issue_in_expert_mode(struct board_step *step, const struct instruction *instruction)
{
    struct counter_event event = step->effects->expert_event;
    age_in_expert_mode(step, instruction);
    if (event.hold == HOLD_SOURCES)
        claim_operands(step, instruction, event, 0);
    if (event.hold != HOLD_RESULTS)
        return;
    bool is_disputed =
        event.stream == STREAM_VALU_DOUBLE && (instruction->opcode->traits & OPCODE_MAIN_PIPELINE);
    claim_for_valu(step, instruction, event.stream, is_disputed ? DETAIL_DISPUTED : 0);
    if (is_disputed)
        claim_for_valu(step, instruction, STREAM_VALU, 0);
}

static void set_mode(struct scoreboard *board, const struct target *target,
                     const struct instruction *instruction)
{
    if (target->family == FAMILY_GFX125X) {
        unsigned other = banks_after(instruction, board->vgpr_msbs ^ board->uncertain_msbs);
        board->vgpr_msbs = banks_after(instruction, board->vgpr_msbs);
        board->uncertain_msbs = board->vgpr_msbs ^ other;
    }
    if (instruction->opcode->stem == STEM_GPR_IDX_ON || instruction->opcode->stem == STEM_GPR_IDX_OFF)
        board->indexes_vgprs = instruction->opcode->stem == STEM_GPR_IDX_ON;
    if (!target_is_gfx12(target) || instruction->opcode->action != ACTION_SET_MODE)
        return;
    struct hwreg_field field = hwreg_decode(instruction->operands[0].integer);
    if (field.id != HWREG_SCHED_MODE || field.offset >= SCHED_MODE_BITS ||
        field.offset + field.width < SCHED_MODE_BITS)
        return;
    /* A value that comes from a register may be the one that needs the waits. */
    const struct operand *value = &instruction->operands[1];
    board->expert_mode =
        value->kind != OPERAND_INTEGER || (((uint64_t)value->integer << field.offset) & EXPERT_MODE);
    if (!board->expert_mode)
        claims_drop_streams(board, EXPERT_STREAMS);
}

static bool is_for_barrier(const struct claim *claim, const void *barrier)
{
    return claim->barrier != NO_BARRIER && claim->barrier == *(const int8_t *)barrier;
}

static void finish_specials(struct board_step *step, const struct instruction *instruction)
{
    unsigned flags = step->effects->flags;
    if (flags & EFFECT_SYS_STORE)
        check_sys_store(step);
    if (flags & EFFECT_SETS_MODE)
        set_mode(step->board, step->rules->target, instruction);
    if (flags & EFFECT_BARRIER_WAIT)
        claims_drop_if(step->board, is_for_barrier, &(int8_t){barrier_named(instruction)});
}

bool scoreboard_step(struct scoreboard *board, const struct counter_rules *rules, uint32_t statement,
                     const struct instruction *instruction, const struct effects *effects, GArray *hazards)
{
    struct board_step step = {
        .board = board, .rules = rules, .statement = statement, .effects = effects, .hazards = hazards};
    if (effects->waited && board->expert_mode)
        claims_dispute_sources(board, &effects->wait);
    if (effects->waited)
        scoreboard_wait(board, rules, &effects->wait);
    if (effects->flags & EFFECT_ENDS_REPLAY)
        claims_drop_streams(board, STREAM_BIT(STREAM_REPLAY_VMEM) | STREAM_BIT(STREAM_REPLAY_SMEM));
    if (board->holds_registers) {
        check_operands(&step, instruction);
        if (instruction->dual)
            check_operands(&step, instruction->dual);
        if (step.found && !program_allows(rules->program, statement, MISSING_WAIT_RULE))
            scoreboard_wait(board, rules, &step.mend);
        if (step.has_dispute)
            claims_drop_if(board, is_disputed_with, &step.disputed);
        if (step.overwrites_replayed)
            claims_drop_streams(board, STREAM_BIT(STREAM_REPLAY_VMEM));
    }
    if (effects->flags)
        finish_specials(&step, instruction);
    if (effects->event_count)
        issue(&step, instruction);
    if (board->expert_mode && effects->expert_event.weight)
        issue_in_expert_mode(&step, instruction);
    board->index_offset = 0;
    return step.found;
}

static void claim_for_caller(struct scoreboard *board, const struct counter_rules *rules, struct claim claim)
{
    if (rules->streams[claim.stream].limit == 0)
        return;
    claim.statement = NO_STATEMENT;
    claim.done_stream = STREAM_COUNT;
    claim.barrier = NO_BARRIER;
    claims_add(board, &claim);
    mark_operation(board, NO_STATEMENT, claim.stream, OPERATION_OTHER, NO_BARRIER);
}

void scoreboard_enter_function(struct scoreboard *board, const struct counter_rules *rules)
{
    enum { VECTORS = REG_COUNT - REG_VGPR, AFTER_RETURN_ADDRESS = REG_RETURN_ADDRESS + 2 };
    static const struct claim claims[] = {
        {.reg = REG_VGPR, .count = VECTORS, .stream = STREAM_LOAD, .hold = HOLD_RESULTS},
        {.reg = REG_VGPR, .count = VECTORS, .stream = STREAM_LDS, .hold = HOLD_RESULTS},
        {.reg = REG_VGPR, .count = VECTORS, .stream = STREAM_SAMPLE, .hold = HOLD_RESULTS},
        {.reg = REG_VGPR, .count = VECTORS, .stream = STREAM_BVH, .hold = HOLD_RESULTS},
        {.reg = REG_VGPR, .count = VECTORS, .stream = STREAM_EXPORT_PIXEL, .hold = HOLD_SOURCES},
        {.reg = REG_SGPR, .count = REG_RETURN_ADDRESS, .stream = STREAM_SCALAR, .hold = HOLD_RESULTS},
        {.reg = AFTER_RETURN_ADDRESS,
         .count = REG_VCC - AFTER_RETURN_ADDRESS,
         .stream = STREAM_SCALAR,
         .hold = HOLD_RESULTS},
        {.reg = OPERATION_OTHER, .stream = STREAM_STORE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(claims); i++)
        claim_for_caller(board, rules, claims[i]);
}

void scoreboard_after_call(struct scoreboard *board, const struct counter_rules *rules, uint32_t statement)
{
    claims_drop_streams(board, ~STREAMS_KEPT_BY_CALLS);
    board->vgpr_msbs = board->uncertain_msbs = 0;
    /* The callee's spills. */
    if (rules->streams[STREAM_STORE].limit)
        mark_operation(board, statement, STREAM_STORE, OPERATION_SCRATCH_WRITE, NO_BARRIER);
}

void scoreboard_return(struct scoreboard *board, const struct counter_rules *rules, uint32_t statement,
                       GArray *hazards)
{
    struct board_step step = {board, rules, statement, .hazards = hazards};
    for (uint32_t i = 0; i < board->count; i++) {
        struct claim claim = board->claims[i];
        if (claim.count && rules->streams[claim.stream].counter <= COUNTER_EXP &&
            may_be_pending(&step, &claim))
            report(&step, &claim, (struct hazard){HAZARD_RETURN, .reg = claim.reg, .count = claim.count});
    }
}
