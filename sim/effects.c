#include "sim/effects.h"

static const struct {
    enum counter counter, old_counter; /* From GFX12 on, and before. */
    bool ordered;
} streams[STREAM_COUNT] = {
    [STREAM_LOAD] = {COUNTER_LOAD, COUNTER_LOAD, true},
    [STREAM_SAMPLE] = {COUNTER_SAMPLE, COUNTER_LOAD, true},
    [STREAM_BVH] = {COUNTER_BVH, COUNTER_LOAD, true},
    [STREAM_STORE] = {COUNTER_STORE, COUNTER_STORE, true},
    [STREAM_LDS] = {COUNTER_DS, COUNTER_DS, true},
    [STREAM_GDS] = {COUNTER_DS, COUNTER_DS, true},
    [STREAM_SCALAR] = {COUNTER_KM, COUNTER_DS, false},
    [STREAM_MESSAGE] = {COUNTER_KM, COUNTER_DS, true},
    [STREAM_FLAT_VM] = {COUNTER_LOAD, COUNTER_LOAD, false},
    [STREAM_FLAT_LGKM] = {COUNTER_DS, COUNTER_DS, false},
    [STREAM_EXPORT_PIXEL] = {COUNTER_EXP, COUNTER_EXP, true},
    [STREAM_EXPORT_POSITION] = {COUNTER_EXP, COUNTER_EXP, true},
    [STREAM_EXPORT_PARAMETER] = {COUNTER_EXP, COUNTER_EXP, true},
    [STREAM_LDS_DIRECT] = {COUNTER_EXP, COUNTER_EXP, true},
    [STREAM_GDS_SOURCES] = {COUNTER_EXP, COUNTER_EXP, true},
    [STREAM_REPLAY_VMEM] = {COUNTER_X, COUNTER_X, true},
    [STREAM_REPLAY_SMEM] = {COUNTER_X, COUNTER_X, false},
    [STREAM_ASYNC_LOAD] = {COUNTER_ASYNC, COUNTER_ASYNC, true},
    [STREAM_ASYNC_STORE] = {COUNTER_ASYNC, COUNTER_ASYNC, true},
    [STREAM_TENSOR] = {COUNTER_TENSOR, COUNTER_TENSOR, true},
    [STREAM_DISPUTED_REPLY] = {COUNTER_KM, COUNTER_DS, true},
    [STREAM_DISPUTED_COLOUR] = {COUNTER_EXP, COUNTER_EXP, true},
    [STREAM_DISPUTED_PRIMITIVE] = {COUNTER_EXP, COUNTER_EXP, true},
    [STREAM_DISPUTED_DUAL_SOURCE] = {COUNTER_EXP, COUNTER_EXP, true},
    [STREAM_VALU] = {COUNTER_VA_VDST, COUNTER_VA_VDST, true},
    [STREAM_VALU_TRANSCENDENTAL] = {COUNTER_VA_VDST, COUNTER_VA_VDST, true},
    [STREAM_VALU_DOUBLE] = {COUNTER_VA_VDST, COUNTER_VA_VDST, true},
    [STREAM_VALU_MATRIX] = {COUNTER_VA_VDST, COUNTER_VA_VDST, true},
    [STREAM_SOURCES_DS] = {COUNTER_VM_VSRC, COUNTER_VM_VSRC, true},
    [STREAM_SOURCES_FLAT] = {COUNTER_VM_VSRC, COUNTER_VM_VSRC, true},
    [STREAM_SOURCES_BUFFER] = {COUNTER_VM_VSRC, COUNTER_VM_VSRC, true},
};

/* A launch leaves REPLAY_MODE at 0. Code with no descriptor may be cut from a kernel that set it. */
static bool keeps_replay_mode(const struct program *program, const struct function *function)
{
    enum { REPLAY_MODE_BIT = 25 };
    for (uint32_t i = function->first; i < function->end; i++) {
        const struct instruction *instruction = program->statements[i].instruction;
        enum action action = instruction->opcode->action;
        if (action_is_call(action))
            return false;
        struct hwreg_field field =
            hwreg_decode(action == ACTION_SET_MODE ? instruction->operands[0].integer : 0);
        if (field.id == HWREG_MODE && REPLAY_MODE_BIT - field.offset < field.width &&
            (instruction->operands[1].kind != OPERAND_INTEGER ||
             (instruction->operands[1].integer >> (REPLAY_MODE_BIT - field.offset) & 1)))
            return false;
    }
    return true;
}

void counter_rules_init(struct counter_rules *rules, const struct program *program,
                        const struct function *function)
{
    const struct target *target = program->target;
    const uint32_t *field = function->descriptor.field;
    *rules = (struct counter_rules){
        .program = program,
        .target = target,
        .wave64 = function->wave64,
        .flat_is_global = field[DESCRIPTOR_TG_SPLIT],
        .replays_one_group = target->family == FAMILY_GFX125X && function->has_descriptor &&
                             keeps_replay_mode(program, function),
        .vmem_in_order =
            target->family == FAMILY_GFX9 || (!target_is_gfx12(target) && field[DESCRIPTOR_MEMORY_ORDERED]),
    };
    for (unsigned i = 0; i < STREAM_COUNT; i++) {
        enum counter counter = target_is_gfx12(target) ? streams[i].counter : streams[i].old_counter;
        rules->streams[i].counter = counter;
        rules->streams[i].limit = counter_limit(target, counter);
        rules->streams[i].ordered = streams[i].ordered;
    }
}

static void add_event(struct effects *effects, enum stream stream, enum hold hold, unsigned weight)
{
    g_assert(effects->event_count < MAX_COUNTER_EVENTS);
    effects->events[effects->event_count++] = (struct counter_event){stream, hold, weight};
}

static enum hold results_of(const struct instruction *instruction)
{
    return instruction->has_result ? HOLD_RESULTS : HOLD_NOTHING;
}

static enum operation_kind vmem_operation(const struct counter_rules *rules,
                                          const struct instruction *instruction)
{
    enum unit unit = instruction->opcode->unit;
    bool is_flat = unit == UNIT_FLAT && !rules->flat_is_global;
    switch (instruction->opcode->action) {
    case ACTION_LOAD:
        if (instruction_has(instruction, MODIFIER_LDS))
            return OPERATION_COPY_TO_LDS;
        return is_flat ? OPERATION_FLAT_READ : unit == UNIT_SCRATCH ? OPERATION_OTHER : OPERATION_GLOBAL_READ;
    case ACTION_SAMPLE:
    case ACTION_BVH:
        return OPERATION_GLOBAL_READ;
    case ACTION_STORE:
    case ACTION_ATOMIC:
        return is_flat                ? OPERATION_FLAT_WRITE
               : unit == UNIT_SCRATCH ? OPERATION_SCRATCH_WRITE
                                      : OPERATION_GLOBAL_WRITE;
    case ACTION_COPY_TO_LDS:
    case ACTION_ASYNC_TO_LDS:
        return OPERATION_COPY_TO_LDS;
    case ACTION_ASYNC_FROM_LDS:
        return OPERATION_COPY_FROM_LDS;
    case ACTION_WRITE_BACK:
    case ACTION_WRITE_BACK_INVALIDATE:
        return OPERATION_WRITE_BACK;
    case ACTION_INVALIDATE:
        return OPERATION_INVALIDATE;
    default:
        return OPERATION_OTHER;
    }
}

/* STREAM_COUNT for what is not counted. */
static enum stream vmem_stream(const struct counter_rules *rules, const struct instruction *instruction)
{
    const struct target *target = rules->target;
    enum stream stores = target->family == FAMILY_GFX9 ? STREAM_LOAD : STREAM_STORE;
    switch (instruction->opcode->action) {
    case ACTION_SAMPLE:
        return rules->vmem_in_order ? STREAM_LOAD : STREAM_SAMPLE;
    case ACTION_BVH:
        return rules->vmem_in_order ? STREAM_LOAD : STREAM_BVH;
    case ACTION_ATOMIC:
        return instruction->has_result ? STREAM_LOAD : stores;
    case ACTION_STORE:
    case ACTION_WRITE_BACK:
    case ACTION_WRITE_BACK_INVALIDATE:
        return stores;
    case ACTION_INVALIDATE:
        /* The older invalidates are not known to age a load. */
        return target_is_gfx12(target) || (target->features & TARGET_GFX942) ? STREAM_LOAD : STREAM_COUNT;
    case ACTION_ASYNC_TO_LDS:
        return STREAM_ASYNC_LOAD;
    case ACTION_ASYNC_FROM_LDS:
        return STREAM_ASYNC_STORE;
    case ACTION_PREFETCH:
        return STREAM_COUNT;
    default:
        return STREAM_LOAD;
    }
}

/* With a wrong address it fetches another line or is dropped, and no result changes. */
static bool is_speculative_prefetch(const struct instruction *instruction)
{
    enum { CERTAIN_REGULAR = 1, CERTAIN_HIGH_PRIORITY = 3 };
    if (instruction->opcode->action != ACTION_PREFETCH)
        return false;
    int64_t hint = instruction_modifier(instruction, MODIFIER_TH, 0);
    return hint != CERTAIN_REGULAR && hint != CERTAIN_HIGH_PRIORITY;
}

static void add_vmem(struct effects *effects, const struct counter_rules *rules,
                     const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    enum family family = rules->target->family;
    enum stream stream = vmem_stream(rules, instruction);
    bool is_addressed_flat = opcode->unit >= UNIT_GLOBAL;
    effects->tag = vmem_operation(rules, instruction);
    if (is_speculative_prefetch(instruction))
        effects->flags |= EFFECT_ONLY_HINTS;
    effects->expert_event =
        (struct counter_event){is_addressed_flat ? STREAM_SOURCES_FLAT : STREAM_SOURCES_BUFFER,
                               effects->flags & EFFECT_ONLY_HINTS ? HOLD_NOTHING : HOLD_SOURCES, 1};
    if (stream == STREAM_COUNT)
        return;
    bool may_reach_lds = opcode->unit == UNIT_FLAT && !rules->flat_is_global;
    add_event(effects, may_reach_lds && family == FAMILY_GFX9 ? STREAM_FLAT_VM : stream,
              results_of(instruction), 1);
    if (may_reach_lds)
        add_event(effects, family == FAMILY_GFX9 ? STREAM_FLAT_LGKM : STREAM_LDS, results_of(instruction), 1);
    if (family == FAMILY_GFX125X && action_accesses_memory(opcode->action))
        add_event(effects, STREAM_REPLAY_VMEM, HOLD_SOURCES, 1);
    if (family == FAMILY_GFX120X && opcode->action == ACTION_STORE &&
        instruction_scope(instruction) == SCOPE_SYS)
        effects->flags |= EFFECT_SYS_STORE;
}

static void add_ds(struct effects *effects, const struct instruction *instruction)
{
    enum action action = instruction->opcode->action;
    effects->expert_event = (struct counter_event){STREAM_SOURCES_DS, HOLD_SOURCES, 1};
    if (action == ACTION_ASYNC_ARRIVE) {
        add_event(effects, STREAM_ASYNC_LOAD, HOLD_NOTHING, 1);
    } else if (instruction_has(instruction, MODIFIER_GDS)) {
        add_event(effects, STREAM_GDS, results_of(instruction), 1);
        add_event(effects, STREAM_GDS_SOURCES, HOLD_SOURCES, 1);
    } else {
        add_event(effects, STREAM_LDS, results_of(instruction), 1);
        if (action != ACTION_NO_ACCESS)
            effects->tag = action == ACTION_LOAD ? OPERATION_LDS_READ : OPERATION_LDS_WRITE;
    }
}

static void add_smem(struct effects *effects, const struct counter_rules *rules,
                     const struct instruction *instruction)
{
    enum action action = instruction->opcode->action;
    if (action == ACTION_PREFETCH)
        return;
    add_event(effects, STREAM_SCALAR, results_of(instruction),
              instruction->has_result && instruction->operands[0].count > 1 ? 2 : 1);
    if (rules->target->family == FAMILY_GFX125X && action_accesses_memory(action))
        add_event(effects, STREAM_REPLAY_SMEM, HOLD_SOURCES, 1);
}

static void add_export(struct effects *effects, const struct instruction *instruction)
{
    int64_t target = instruction->operands[0].integer;
    if (target >= EXPORT_PARAMETER) {
        add_event(effects, STREAM_EXPORT_PARAMETER, HOLD_SOURCES, 1);
    } else if (target >= EXPORT_POSITION && target < EXPORT_PRIMITIVE) {
        add_event(effects, STREAM_EXPORT_POSITION, HOLD_SOURCES, 1);
    } else {
        add_event(effects, STREAM_EXPORT_PIXEL, HOLD_SOURCES, 1);
        add_event(effects,
                  target < EXPORT_POSITION     ? STREAM_DISPUTED_COLOUR
                  : target == EXPORT_PRIMITIVE ? STREAM_DISPUTED_PRIMITIVE
                                               : STREAM_DISPUTED_DUAL_SOURCE,
                  HOLD_SOURCES, 0);
    }
}

static void add_scalar(struct effects *effects, const struct counter_rules *rules,
                       const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    enum action action = opcode->action;
    if (action == ACTION_MESSAGE) {
        /* One count leaves when the message is sent, and one when the reply comes. */
        add_event(effects, STREAM_MESSAGE, results_of(instruction), instruction->has_result ? 2 : 1);
        if (instruction->has_result)
            add_event(effects, STREAM_DISPUTED_REPLY, HOLD_RESULTS, 0);
    } else if (action == ACTION_BARRIER_STATE || opcode->stem == STEM_BARRIER_SIGNAL_ISFIRST) {
        add_event(effects, STREAM_SCALAR, HOLD_RESULTS, 1);
    }
    if (action == ACTION_SET_MODE || action == ACTION_SET_VGPR_MSB || opcode->stem == STEM_GPR_IDX_ON ||
        opcode->stem == STEM_GPR_IDX_OFF)
        effects->flags |= EFFECT_SETS_MODE;
    if (action == ACTION_BARRIER_WAIT)
        effects->flags |= EFFECT_BARRIER_WAIT;
    if (rules->target->family == FAMILY_GFX125X &&
        (action_transfers_control(action) || (opcode->traits & OPCODE_ENDS_REPLAY)))
        effects->flags |= EFFECT_ENDS_REPLAY;
}

static enum stream valu_stream(enum action action)
{
    switch (action) {
    case ACTION_TRANSCENDENTAL:
        return STREAM_VALU_TRANSCENDENTAL;
    case ACTION_DOUBLE:
        return STREAM_VALU_DOUBLE;
    case ACTION_MATRIX:
    case ACTION_DOT:
        return STREAM_VALU_MATRIX;
    default:
        return STREAM_VALU;
    }
}

/* A WMMA with scales is two instructions, of which the first loads those. */
static unsigned valu_weight(const struct instruction *instruction)
{
    enum { OPERANDS_WITH_SCALES = 6 };
    return 1 + (instruction->opcode->action == ACTION_MATRIX &&
                instruction->explicit_count == OPERANDS_WITH_SCALES);
}

/* Before gfx11 the message's number means something else. */
bool deallocates_vgprs(const struct target *target, const struct instruction *instruction)
{
    return instruction->opcode->stem == STEM_SENDMSG && target->family >= FAMILY_GFX11 &&
           !instruction->has_result && (uint8_t)instruction->operands[0].integer == MESSAGE_DEALLOC_VGPRS;
}

struct effects effects_of(const struct counter_rules *rules, const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    struct effects effects = {.wait = wait_decode(rules->target, instruction)};
    switch (opcode->unit) {
    case UNIT_NONE:
        break;
    case UNIT_VALU:
        effects.expert_event =
            (struct counter_event){valu_stream(opcode->action), HOLD_RESULTS, valu_weight(instruction)};
        break;
    case UNIT_CONTROL:
    case UNIT_SALU:
        add_scalar(&effects, rules, instruction);
        break;
    case UNIT_SMEM:
        add_smem(&effects, rules, instruction);
        break;
    case UNIT_DS:
        add_ds(&effects, instruction);
        break;
    case UNIT_LDS_DIRECT:
        add_event(&effects, STREAM_LDS_DIRECT, HOLD_RESULTS, 1);
        break;
    case UNIT_EXPORT:
        add_export(&effects, instruction);
        break;
    case UNIT_TENSOR:
        effects.tag = vmem_operation(rules, instruction);
        add_event(&effects, STREAM_TENSOR, HOLD_NOTHING, 1);
        break;
    default:
        add_vmem(&effects, rules, instruction);
    }
    effects.waited = wait_counters(&effects.wait);
    return effects;
}
