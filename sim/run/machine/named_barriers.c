#include "sim/run/machine/named_barriers.h"

static struct named_barrier *barrier_at(struct workgroup *group, unsigned number)
{
    if (!group->named)
        group->named = g_new0(struct named_barrier, CLUSTER_BARRIER + 1);
    return &group->named[number];
}

unsigned named_barrier_awaited(const struct gpu_wave *wave)
{
    enum issue_kind kind = code_at(wave->code, wave->statement)->kind;
    return kind == ISSUE_CLUSTER_WAIT ? CLUSTER_BARRIER : kind == ISSUE_NAMED_WAIT ? wave->joined : 0;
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
        wave->openings[number == CLUSTER_BARRIER] += number == CLUSTER_BARRIER || wave->joined == number;
        if (wave->state == WAVE_AT_BARRIER && named_barrier_awaited(wave) == number)
            gpu_wake(gpu, wave, barrier->opens);
    }
}

static void give_signal(struct gpu *gpu, struct gpu_wave *wave, unsigned number, bool tells_if_first)
{
    const struct named_barrier *own = barrier_at(wave->group, number);
    uint32_t signaller = 1U << (number == CLUSTER_BARRIER ? wave->group->member : wave_index(wave));
    if (tells_if_first)
        wave_set_scc(&wave->registers, own->signals == 0);
    if (own->signallers & signaller)
        gpu_fault(gpu, wave, (struct wave_fault){FAULT_SIGNALS_TWICE});
    NOTIFY(gpu, named_signalled, wave, number);
    wave->tick++;
    FOR_EACH_IN_CLUSTER(group, wave->group) {
        struct named_barrier *barrier = barrier_at(group, number);
        barrier->signals++;
        barrier->signallers |= signaller;
        barrier->last_signal = MAX(barrier->last_signal, wave->cycle);
        open_if_complete(gpu, group, number);
        if (number != CLUSTER_BARRIER)
            break;
    }
}

static void signal_cluster(struct gpu *gpu, struct gpu_wave *wave, bool tells_if_first)
{
    if (gpu->cluster_size == 0)
        gpu_fault(gpu, wave, (struct wave_fault){FAULT_NO_CLUSTER});
    else if (gpu->cluster_size > 1)
        give_signal(gpu, wave, CLUSTER_BARRIER, tells_if_first);
}

void cluster_join(struct gpu *gpu, struct workgroup *group, struct workgroup *before)
{
    barrier_at(group, CLUSTER_BARRIER)->members = gpu->cluster_size;
    if (!before)
        return;
    group->member = before->member + 1;
    group->peer = before->peer;
    before->peer = group;
}

void cluster_leave(struct gpu *gpu, struct workgroup *group)
{
    struct workgroup *last = group;
    for (; last->peer != group; last = last->peer) {
        struct named_barrier *barrier = barrier_at(last->peer, CLUSTER_BARRIER);
        barrier->members--;
        barrier->signals -= barrier->signallers >> group->member & 1;
        open_if_complete(gpu, last->peer, CLUSTER_BARRIER);
    }
    last->peer = group->peer;
    group->peer = group;
}

static void leave(struct gpu *gpu, struct gpu_wave *wave)
{
    unsigned number = wave->joined;
    struct named_barrier *barrier = barrier_at(wave->group, number);
    wave->joined = wave->openings[0] = 0;
    wave_set_scc(&wave->registers, number && --barrier->members == 0);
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
    struct barrier_operand named = barrier_operand_of(instruction, &wave->registers);
    unsigned number = named.number, members = named.members;
    if (unknown.lanes)
        gpu_fault(gpu, wave, (struct wave_fault){FAULT_UNKNOWN_VALUE, "the barrier", unknown.origin});
    if (named.number == CLUSTER_BARRIER_ID && instruction->opcode->action == ACTION_BARRIER_SIGNAL)
        signal_cluster(gpu, wave, stem == STEM_BARRIER_SIGNAL_ISFIRST);
    if (number > NAMED_BARRIERS || wave->group->wave_count == 1)
        return;
    if (stem == STEM_BARRIER_JOIN) {
        wave->openings[0] = wave->joined == number ? wave->openings[0] : 0;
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
    unsigned number = named_barrier_awaited(wave);
    uint32_t *openings = &wave->openings[number == CLUSTER_BARRIER];
    if (number == 0 || (number == CLUSTER_BARRIER && gpu->cluster_size <= 1))
        return true;
    if (*openings == 0) {
        wave->state = WAVE_AT_BARRIER;
        return false;
    }
    if (*openings > 1)
        gpu_fault(gpu, wave, (struct wave_fault){FAULT_MISSES_PHASE});
    *openings = 0;
    uint64_t opens = barrier_at(wave->group, number)->opens;
    NOTIFY(gpu, waiting, wave, opens - MIN(opens, wave->cycle), STALL_BARRIER, NULL);
    NOTIFY(gpu, named_passed, wave, number);
    gpu_stall(gpu, wave, STALL_BARRIER, MAX(opens, gpu->now));
    return true;
}
