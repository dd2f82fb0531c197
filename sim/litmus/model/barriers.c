#include "sim/litmus/model/barriers.h"

#include "sim/exec/barrier.h"

struct counted_barrier {
    uint32_t signallers; /* Threads; for a cluster's, the first of each workgroup. */
    uint16_t members, signals;
};

/* A state has as much of this as it has workgroups. The first of a cluster's has that barrier as its number
 * 0. */
struct barrier_counts {
    struct wave_at_barriers {
        uint8_t joined;
        uint8_t openings[2]; /* Of that and of its cluster's, since it last waited for each. */
    } waves[LITMUS_MAX_THREADS];
    struct counted_barrier by_workgroup[LITMUS_MAX_THREADS][NAMED_BARRIERS + 1];
};

static const char signals_twice[] =
    "signals this barrier again too soon, so it can open before another wave has arrived";

static size_t counts_size(const struct model *model)
{
    return offsetof(struct barrier_counts, by_workgroup) +
           model->test->workgroup_count * sizeof(struct counted_barrier[NAMED_BARRIERS + 1]);
}

static const struct barrier_counts *current_counts(const struct model *model)
{
    static const struct barrier_counts zeros;
    uint32_t number = model->state[model->state_words - 1];
    return number ? intern_entry(&model->core->barriers, number - 1) : &zeros;
}

static void set_counts(struct model *model, const struct barrier_counts *counts)
{
    model->state[model->state_words - 1] = intern(&model->core->barriers, counts, counts_size(model)) + 1;
}

/* A kernel's wave ends only when its requests are done. */
static bool has_left(const struct model *model, unsigned thread)
{
    if (!model_has_ended(model, thread) || model_is_held(model, thread))
        return false;
    const struct thread_state *state = model_thread(model, thread);
    for (unsigned i = 0; i < state->count && model->is_kernel; i++)
        if (!request_is_acknowledged(&state->requests[i]))
            return false;
    return true;
}

int thread_holding_barrier(const struct model *model, unsigned thread)
{
    FOR_EACH_BIT(peer, model->peers[thread])
        if (!model_thread(model, peer)->signals && !has_left(model, peer))
            return (int)peer;
    return -1;
}

static bool is_signalled(const struct model *model, unsigned thread)
{
    FOR_EACH_BIT(peer, model->peers[thread])
        if (model_thread(model, peer)->signals)
            return true;
    return false;
}

static void mispair(struct model *model, unsigned thread, uint32_t statement, const char *why)
{
    model_obstruct(model, (struct obstacle){OBSTACLE_PAIRING, thread, statement, why});
}

static bool is_alone(const struct model *model, unsigned thread, bool in_cluster)
{
    return in_cluster ? model->mates[thread] == model->peers[thread] : model->peers[thread] == 1U << thread;
}

void barrier_signal_workgroup(struct model *model, unsigned thread, uint32_t statement)
{
    struct thread_state *state = model_edit_thread(model, thread);
    if (model->holds_stores && (state->signals || state->releases) && !is_alone(model, thread, false))
        mispair(model, thread, statement, signals_twice);
    state->signals++;
}

/* The hardware has one bit for the openings. A kernel counts to two, to report a phase that is missed. */
static void open_barrier(struct model *model, struct barrier_counts *counts, unsigned thread, unsigned number)
{
    const struct litmus_thread *placed = &model->test->threads[thread];
    struct counted_barrier *barrier =
        &counts->by_workgroup[number ? placed->workgroup : placed->engine][number];
    barrier->signals = barrier->signallers = 0;
    FOR_EACH_BIT(t, number ? model->peers[thread] : model->mates[thread]) {
        uint8_t *openings = &counts->waves[t].openings[number == 0];
        if (number == 0 || counts->waves[t].joined == number)
            *openings = MIN(*openings + 1, 1 + model->is_kernel);
    }
    model->value_read = true;
}

/* A workgroup that has ended is no member, and its signal does not count. */
static void complete_cluster(struct model *model, unsigned thread)
{
    unsigned engine = model->test->threads[thread].engine;
    const struct counted_barrier *barrier = &current_counts(model)->by_workgroup[engine][0];
    uint32_t members = 0;
    FOR_EACH_BIT(t, barrier->signals ? model->mates[thread] : 0)
        members |= (uint32_t)!has_left(model, t) << __builtin_ctz(model->peers[t]);
    if (!members ||
        barrier->signals - __builtin_popcount(barrier->signallers & ~members) < __builtin_popcount(members))
        return;
    struct barrier_counts counts;
    memcpy(&counts, current_counts(model), counts_size(model));
    open_barrier(model, &counts, thread, 0);
    set_counts(model, &counts);
}

void model_complete_barriers(struct model *model, unsigned thread)
{
    while (is_signalled(model, thread) && thread_holding_barrier(model, thread) < 0)
        FOR_EACH_BIT(peer, model->peers[thread]) {
            struct thread_state *state = model_edit_thread(model, peer);
            state->releases += state->signals > 0;
            state->signals -= state->signals > 0;
        }
    if (model->core->surroundings.counts_signals && model->mates[thread])
        complete_cluster(model, thread);
}

static const struct opcode *opcode_of(const struct request *request)
{
    return request->transfer->operation->instruction->opcode;
}

static int number_of(const struct request *request)
{
    return (int)request->transfer->pieces[0].value;
}

uint64_t barrier_request_uses(const struct request *request)
{
    return USES_BARRIER | (number_of(request) == CLUSTER_BARRIER_ID ? USES_CLUSTER : 0);
}

/* Where a wait looks for an opening, or NULL if it does nothing. */
static const uint8_t *awaited_openings(const struct model *model, const struct barrier_counts *counts,
                                       unsigned thread, int number)
{
    bool in_cluster = number == CLUSTER_BARRIER_ID;
    bool is_real = in_cluster || (number > 0 && counts->waves[thread].joined);
    return is_real && !is_alone(model, thread, in_cluster) ? &counts->waves[thread].openings[in_cluster]
                                                           : NULL;
}

bool barrier_request_waits(const struct model *model, unsigned thread, const struct request *request)
{
    const uint8_t *openings = opcode_of(request)->action == ACTION_BARRIER_WAIT
                                  ? awaited_openings(model, current_counts(model), thread, number_of(request))
                                  : NULL;
    return openings && !*openings;
}

/* A request, and the counts that it is changing. */
struct barrier_step {
    struct model *model;
    unsigned thread;
    const struct request *request;
    struct barrier_counts counts;
};

static void set_scc(const struct barrier_step *step, uint64_t value)
{
    struct thread_state *state = model_edit_thread(step->model, step->thread);
    state->node = reply_node(
        automaton_reply(step->model->automata[step->thread], state->node, step->request->transfer, &value));
}

static void open_if_complete(struct barrier_step *step, unsigned number)
{
    const struct counted_barrier *barrier =
        &step->counts.by_workgroup[step->model->test->threads[step->thread].workgroup][number];
    if (barrier->signals && barrier->signals == barrier->members)
        open_barrier(step->model, &step->counts, step->thread, number);
}

/* A litmus file goes on after a second signal, to show what comes of it. */
static void count_signal(struct barrier_step *step, struct counted_barrier *barrier, unsigned signaller)
{
    if (opcode_of(step->request)->stem == STEM_BARRIER_SIGNAL_ISFIRST)
        set_scc(step, barrier->signals == 0);
    if (step->model->is_kernel && (barrier->signallers >> signaller & 1))
        mispair(step->model, step->thread, step->request->statement, signals_twice);
    barrier->signals++;
    barrier->signallers |= 1U << signaller;
}

static void pass(struct barrier_step *step)
{
    const uint8_t *openings =
        awaited_openings(step->model, &step->counts, step->thread, number_of(step->request));
    if (openings && *openings > 1)
        mispair(step->model, step->thread, step->request->statement,
                "has missed a phase: its barrier has opened twice since it last waited");
    step->counts.waves[step->thread].openings[number_of(step->request) == CLUSTER_BARRIER_ID] &=
        openings ? 0 : UINT8_MAX;
}

static void use_named(struct barrier_step *step, unsigned number)
{
    enum stem stem = opcode_of(step->request)->stem;
    struct wave_at_barriers *wave = &step->counts.waves[step->thread];
    number = stem == STEM_BARRIER_LEAVE ? wave->joined : number;
    struct counted_barrier *barrier =
        &step->counts.by_workgroup[step->model->test->threads[step->thread].workgroup][number];
    if (stem == STEM_BARRIER_JOIN || stem == STEM_BARRIER_LEAVE) {
        unsigned joined = stem == STEM_BARRIER_JOIN ? number : 0;
        wave->openings[0] = wave->joined == joined ? wave->openings[0] : 0;
        wave->joined = joined;
        if (stem == STEM_BARRIER_JOIN)
            return;
        set_scc(step, number && --barrier->members == 0);
    } else if (number) {
        unsigned members = step->request->transfer->pieces[0].second;
        barrier->members = members ? members : barrier->members;
        if (stem == STEM_BARRIER_INIT)
            barrier->signals = barrier->signallers = 0;
        else
            count_signal(step, barrier, step->thread);
    }
    if (number)
        open_if_complete(step, number);
}

static bool lacks_cluster_size(const struct model *model)
{
    const struct prepared_launch *launch = model->test->launch;
    return launch && launch->workgroups > 1 && !launch_cluster_size(launch);
}

void barrier_request_execute(struct model *model, unsigned thread, const struct request *request)
{
    struct barrier_step step;
    step.model = model;
    step.thread = thread;
    step.request = request;
    const struct opcode *opcode = opcode_of(request);
    int number = number_of(request);
    model->value_read = false;
    if (number == WORKGROUP_BARRIER_ID && opcode->action == ACTION_BARRIER_SIGNAL) {
        if (opcode->stem == STEM_BARRIER_SIGNAL_ISFIRST)
            set_scc(&step, !is_signalled(model, thread));
        barrier_signal_workgroup(model, thread, request->statement);
        return;
    }
    if (number == CLUSTER_BARRIER_ID && lacks_cluster_size(model))
        model_obstruct(model, (struct obstacle){OBSTACLE_UNDECIDED, thread, request->statement,
                                                "uses the barrier of a cluster, whose size the kernel does "
                                                "not state; give it with --cluster"});
    if (!model->core->surroundings.counts_signals)
        return;
    memcpy(&step.counts, current_counts(model), counts_size(model));
    if (opcode->action == ACTION_BARRIER_WAIT)
        pass(&step);
    else if (number == CLUSTER_BARRIER_ID && opcode->action == ACTION_BARRIER_SIGNAL &&
             !is_alone(model, thread, true))
        count_signal(&step, &step.counts.by_workgroup[model->test->threads[thread].engine][0],
                     __builtin_ctz(model->peers[thread]));
    else if (number >= 0 && number <= NAMED_BARRIERS &&
             (!is_alone(model, thread, false) || opcode->stem == STEM_BARRIER_LEAVE))
        use_named(&step, number);
    set_counts(model, &step.counts);
}
