#include "sim/run/machine/named_barriers.h"

enum { NUMBER_MASK = 31, MEMBERS_SHIFT = 16, MEMBERS_MASK = 127, CLUSTER_BARRIER = -3 };

static struct named_barrier *barrier_at(struct workgroup *group, unsigned number)
{
    if (!group->named)
        group->named = g_new0(struct named_barrier, NAMED_BARRIERS + 1);
    return &group->named[number];
}

static void open_if_complete(struct gpu *gpu, struct workgroup *group, unsigned number)
{
    struct named_barrier *barrier = barrier_at(group, number);
    if (barrier->signals == 0 || barrier->signals != barrier->members)
        return;
    barrier->signals = barrier->signallers = 0;
    barrier->opens = barrier->last_signal + gpu->machine->barrier_latency - 1;
    NOTIFY(gpu, named_opened, group, number);
    FOR_EACH_WAVE(wave, group) {
        wave->openings += wave->joined == number;
        if (wave->joined == number && wave->state == WAVE_AT_BARRIER &&
            code_at(wave->code, wave->statement)->kind == ISSUE_NAMED_WAIT) {
            wave->state = WAVE_RUNNING;
            event_queue_push(&gpu->events, MAX(barrier->opens, gpu->now), &wave->event);
        }
    }
}

static void set_scc(struct gpu_wave *wave, bool value)
{
    wave->registers.scalar[REG_SCC] = value;
    wave_set_unknown(&wave->registers, REG_SCC, UINT64_MAX, (struct unknown){0});
}

static void give_signal(struct gpu *gpu, struct gpu_wave *wave, unsigned number, bool tells_if_first)
{
    struct named_barrier *barrier = barrier_at(wave->group, number);
    if (tells_if_first)
        set_scc(wave, barrier->signals == 0);
    if (barrier->signallers >> wave_index(wave) & 1)
        gpu_fault(gpu, wave, (struct wave_fault){FAULT_SIGNALS_TWICE});
    NOTIFY(gpu, named_signalled, wave, number);
    wave->tick++;
    barrier->signals++;
    barrier->signallers |= 1U << wave_index(wave);
    barrier->last_signal = MAX(barrier->last_signal, wave->cycle);
    open_if_complete(gpu, wave->group, number);
}

static void leave(struct gpu *gpu, struct gpu_wave *wave)
{
    unsigned number = wave->joined;
    struct named_barrier *barrier = barrier_at(wave->group, number);
    wave->joined = wave->openings = 0;
    set_scc(wave, number && --barrier->members == 0);
    if (number)
        open_if_complete(gpu, wave->group, number);
}

void named_barrier_issue(struct gpu *gpu, struct gpu_wave *wave, const struct instruction *instruction)
{
    enum stem stem = instruction->opcode->stem;
    if (stem == STEM_BARRIER_LEAVE) {
        leave(gpu, wave);
        return;
    }
    const struct operand *operand = &instruction->operands[0];
    struct unknown unknown = wave_unknown_range(&wave->registers, operand->reg, operand->count);
    uint32_t m0 = operand->count ? wave->registers.scalar[REG_M0] : 0,
             members = m0 >> MEMBERS_SHIFT & MEMBERS_MASK;
    uint32_t number = operand->count ? m0 & NUMBER_MASK : (uint32_t)operand->integer;
    if (unknown.lanes)
        gpu_fault(gpu, wave, (struct wave_fault){FAULT_UNKNOWN_VALUE, "the barrier", unknown.origin});
    if ((int16_t)number == CLUSTER_BARRIER)
        gpu_fault(gpu, wave, (struct wave_fault){FAULT_UNSUPPORTED});
    if (number > NAMED_BARRIERS || wave->group->wave_count == 1)
        return;
    if (stem == STEM_BARRIER_JOIN) {
        wave->openings = wave->joined == number ? wave->openings : 0;
        wave->joined = number;
    } else if (number > 0) {
        struct named_barrier *barrier = barrier_at(wave->group, number);
        barrier->members = members ? members : barrier->members;
        if (stem == STEM_BARRIER_INIT)
            barrier->signals = barrier->signallers = 0;
        else
            give_signal(gpu, wave, number, stem == STEM_BARRIER_SIGNAL_ISFIRST);
    }
}

bool named_barrier_pass(struct gpu *gpu, struct gpu_wave *wave)
{
    if (!wave->joined)
        return true;
    if (wave->openings == 0) {
        wave->state = WAVE_AT_BARRIER;
        return false;
    }
    if (wave->openings > 1)
        gpu_fault(gpu, wave, (struct wave_fault){FAULT_MISSES_PHASE});
    wave->openings = 0;
    uint64_t opens = barrier_at(wave->group, wave->joined)->opens;
    NOTIFY(gpu, waiting, wave, opens - MIN(opens, wave->cycle), STALL_BARRIER, NO_STATEMENT);
    NOTIFY(gpu, named_passed, wave);
    gpu_stall(gpu, wave, STALL_BARRIER, MAX(opens, gpu->now));
    return true;
}
