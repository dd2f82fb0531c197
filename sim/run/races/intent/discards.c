#include "sim/run/races/intent/discards.h"

#include "isa/register_uses.h"
#include "sim/run/races/detector.h"

/* A value that spreads further than this counts as used, as does the oldest of too many. */
enum { MAX_HOLDERS = 6, MAX_STEPS = 24, MAX_TRAILS = 256 };

struct value_holder {
    unsigned reg;
    uint64_t lanes; /* For a scalar register, all. */
};

/* Where one word of a load's result has got to. Its lanes stay apart, or else they count as used. */
struct value_trail {
    uint32_t tick;
    unsigned word, lane; /* A scalar load's words are lanes of word 0. */
    bool is_scalar;
    uint64_t unused; /* The lanes that were loaded and have not been used so far. */
    unsigned steps, holder_count;
    struct value_holder holders[MAX_HOLDERS];
};

/* A wave's note is a GArray of its trails, oldest first, or NULL. */
struct discard_observer {
    struct observer observer;
    struct discard_search *search;
};

static void end_trail(struct discard_observer *self, const struct gpu_wave *wave, GArray *trails,
                      unsigned index)
{
    struct discard_search *search = self->search;
    struct value_trail trail = g_array_index(trails, struct value_trail, index);
    g_array_remove_index(trails, index);
    void *key = access_key(wave->number, trail.tick);
    if (trail.unused) {
        if (!g_hash_table_contains(search->unwanted, key))
            g_hash_table_insert(search->unwanted, key, g_new0(struct unwanted_words, 1));
        struct unwanted_words *unwanted = g_hash_table_lookup(search->unwanted, key);
        unwanted->lanes[trail.word] |= trail.is_scalar ? UINT64_C(1) << trail.lane : trail.unused;
        search->has_found_one_in_question |= g_hash_table_contains(search->in_question, key);
    }
    for (unsigned i = index - (index > 0); i <= index && i < trails->len; i++)
        if (g_array_index(trails, struct value_trail, i).tick == trail.tick)
            return;
    if (g_hash_table_remove(search->in_question, key) && g_hash_table_size(search->in_question) == 0)
        self->observer.gpu->is_stopped |= !search->has_found_one_in_question;
}

/* The lanes in which the instruction's result depends on the operand. */
static uint64_t lanes_taking(const struct operand_use *use, const struct wave *wave)
{
    const struct instruction *half = use->half;
    unsigned index = use->operand - half->operands;
    if (half->opcode->stem == STEM_CSELECT && (index == 1 || index == 2))
        return (index == 1) == (wave->scalar[REG_SCC] != 0) ? UINT64_MAX : 0;
    if (half->opcode->stem != STEM_CNDMASK || (index != 1 && index != 2))
        return UINT64_MAX;
    const struct operand *choice = half->explicit_count > 3 ? &half->operands[3] : NULL;
    if (choice && choice->kind != OPERAND_REGISTER)
        return UINT64_MAX;
    uint64_t chosen = wave_mask(wave, choice ? choice->reg : REG_VCC);
    return index == 2 ? chosen : ~chosen;
}

/* Whether each lane's result comes from that lane alone, and goes nowhere but to registers like the load's.
 */
static bool keeps_to_itself(const struct instruction *half, bool is_scalar)
{
    const struct opcode *opcode = half->opcode;
    if (opcode->unit != (is_scalar ? UNIT_SALU : UNIT_VALU) || opcode->action > ACTION_DOUBLE ||
        (opcode->traits & OPCODE_INDEXED) || !half->has_result)
        return false;
    if (is_scalar)
        return half->operands[0].reg < REG_M0 && opcode->stem != STEM_SAVEEXEC && opcode->stem != STEM_WREXEC;
    return !half->writes_scalar && !instruction_crosses_lanes(half);
}

static bool is_overwritten(const struct operand_use *use, bool is_scalar)
{
    const struct opcode *opcode = use->half->opcode;
    bool is_partial = operand_halves(use->operand) != HALF_BOTH || (use->operand->flags & OPERAND_READ) ||
                      (opcode->traits & (OPCODE_INDEXED | OPCODE_D16)) || opcode->stem == STEM_CMOV ||
                      opcode->stem == STEM_CMOVK;
    return !is_partial &&
           (is_scalar || (!instruction_crosses_lanes(use->half) && type_bits(opcode->type) != 16));
}

static void hold(struct value_trail *trail, unsigned reg, uint64_t lanes)
{
    unsigned i = 0;
    while (i < trail->holder_count && trail->holders[i].reg != reg)
        i++;
    if (i == MAX_HOLDERS)
        trail->unused &= ~lanes;
    else if (i == trail->holder_count)
        trail->holders[trail->holder_count++] = (struct value_holder){reg, lanes};
    else
        trail->holders[i].lanes |= lanes;
}

/* Returns the lanes in which this half of an instruction passes the value on to its results. */
static uint64_t read_by(struct value_trail *trail, const struct instruction *half, const struct wave *wave)
{
    bool is_own_lane = !trail->is_scalar && !instruction_crosses_lanes(half);
    uint64_t read = 0;
    FOR_EACH_USE(use, half, wave->lanes == MAX_LANES, OPERAND_READ)
        for (unsigned i = 0; use.half == half && i < trail->holder_count; i++)
            if (use_covers(&use, trail->holders[i].reg) || (half->opcode->traits & OPCODE_INDEXED))
                read |= trail->holders[i].lanes &
                        (is_own_lane ? wave_exec(wave) & lanes_taking(&use, wave)
                         : trail->is_scalar && lanes_taking(&use, wave) == 0 ? 0
                                                                             : UINT64_MAX);
    if (read && (!keeps_to_itself(half, trail->is_scalar) || ++trail->steps > MAX_STEPS))
        trail->unused &= ~read;
    return read & trail->unused;
}

/* Returns whether any of the value is still held and unused. */
static bool follow(struct value_trail *trail, const struct instruction *instruction, const struct wave *wave)
{
    bool wave64 = wave->lanes == MAX_LANES;
    uint64_t passed[] = {read_by(trail, instruction, wave),
                         instruction->dual ? read_by(trail, instruction->dual, wave) : 0};
    FOR_EACH_USE(use, instruction, wave64, OPERAND_WRITTEN) {
        for (unsigned i = 0; i < trail->holder_count; i++)
            if (use_covers(&use, trail->holders[i].reg) && is_overwritten(&use, trail->is_scalar))
                trail->holders[i].lanes &= trail->is_scalar ? 0 : ~wave_exec(wave);
        for (unsigned k = 0; passed[use.half != instruction] && k < use.count; k++)
            hold(trail, use.first + k, passed[use.half != instruction]);
    }
    unsigned kept = 0;
    for (unsigned i = 0; i < trail->holder_count; i++)
        if (trail->holders[i].lanes & trail->unused)
            trail->holders[kept++] = trail->holders[i];
    trail->holder_count = kept;
    return kept > 0;
}

static void issuing(struct observer *observer, struct gpu_wave *wave, const struct timed_instruction *decoded)
{
    GArray *trails = wave->notes[observer->slot];
    for (unsigned i = trails ? trails->len : 0; i-- > 0;)
        if (!follow(&g_array_index(trails, struct value_trail, i), decoded->operation->instruction,
                    &wave->registers))
            end_trail((struct discard_observer *)observer, wave, trails, i);
}

static void access_issued(struct observer *observer, const struct access_event *event)
{
    struct discard_observer *self = (struct discard_observer *)observer;
    struct gpu_wave *wave = event->wave;
    if (!g_hash_table_contains(self->search->statements, GUINT_TO_POINTER(event->statement)))
        return;
    if (!wave->notes[observer->slot])
        wave->notes[observer->slot] = g_array_new(FALSE, FALSE, sizeof(struct value_trail));
    GArray *trails = wave->notes[observer->slot];
    const struct operand *result = &event->operation->instruction->operands[0];
    bool is_scalar = event->operation->access.scalar;
    uint64_t lanes = is_scalar ? UINT64_MAX : wave_exec(&wave->registers);
    for (unsigned i = 0; i < result->count; i++) {
        struct value_trail trail = {event->tick, is_scalar ? 0 : i,         i, is_scalar, lanes, 0,
                                    1,           {{result->reg + i, lanes}}};
        g_array_append_val(trails, trail);
    }
    while (trails->len > MAX_TRAILS) {
        g_array_index(trails, struct value_trail, 0).unused = 0;
        end_trail(self, wave, trails, 0);
    }
}

static void wave_ended(struct observer *observer, struct gpu_wave *wave)
{
    struct discard_observer *self = (struct discard_observer *)observer;
    GArray *trails = wave->notes[observer->slot];
    while (trails && trails->len > 0) {
        struct value_trail *trail = &g_array_index(trails, struct value_trail, trails->len - 1);
        for (unsigned i = 0; self->search->keeps_last_values && i < trail->holder_count; i++)
            trail->unused &= ~trail->holders[i].lanes;
        end_trail(self, wave, trails, trails->len - 1);
    }
}

static void workgroup_removed(struct observer *observer, struct workgroup *group)
{
    FOR_EACH_WAVE(wave, group)
        if (wave->notes[observer->slot])
            g_array_unref(wave->notes[observer->slot]);
}

void observe_discards(struct gpu *gpu, struct discard_search *search)
{
    static const struct observer_hooks hooks = {.issuing = issuing,
                                                .access_issued = access_issued,
                                                .wave_ended = wave_ended,
                                                .workgroup_removed = workgroup_removed};
    struct discard_observer *self = gpu_add_observer(gpu, sizeof *self, &hooks);
    self->search = search;
    gpu->heeds_everything = true;
}
