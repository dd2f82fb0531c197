/* The life of an instruction, which `take_step` and `issue` tell in order: it is held until its operands are
 * there and its counters allow it, takes an ALU, takes effect, joins its counters, and moves its wave on. */
#include "sim/run/machine/issue.h"

#include "sim/run/machine/barrier.h"
#include "sim/run/machine/named_barriers.h"
#include "sim/run/machine/passages.h"
#include "sim/run/machine/requests/copies.h"
#include "sim/run/machine/requests/requests.h"

/* With the lead of an instruction, it stays within a port's window. */
enum { MAX_IDLE_LEAD = PORT_WORDS * 64 * 3 / 4 };

enum { UNTIMED_TURN = 1024 /* instructions */, UNTIMED_ROUND = 1 << 26 };

#define FOR_EACH_COUNTER(counter, mask) FOR_EACH_LANE(counter, (mask) & TIMED_COUNTER_MASK)

#define FOR_EACH_JOINING(joining, decoded)                      \
    for (const struct joining *(joining) = (decoded)->joinings; \
         (joining) < (decoded)->joinings + (decoded)->joining_count; (joining)++)

/* Time in a queue is kept apart, to be charged to whatever filled that. */
static void stall_for(struct gpu *gpu, struct gpu_wave *wave, enum counter counter,
                      const struct counted *gate)
{
    if (gate->done <= wave->cycle)
        return;
    uint64_t queued = MIN(gate->done - wave->cycle, gate->queued);
    struct access_tally *tally = wave->code->tallies[gate->statement].access;
    gpu_stall_and_charge(gpu, wave, counter, gate->done, &tally->awaited);
    tally->awaited -= queued;
    gpu->queued[gate->queue] += queued;
}

G_GNUC_NO_INLINE static void hold_for_wait(struct gpu *gpu, struct gpu_wave *wave,
                                           const struct effects *effects)
{
    const struct counted *last = NULL;
    unsigned reason = __builtin_ctz(effects->waited);
    FOR_EACH_COUNTER(counter, effects->waited) {
        const struct counted *gate = counter_gate(&wave->counters[counter], effects->wait.count[counter]);
        if (gate && gate->done > (last ? last->done : wave->cycle)) {
            last = gate;
            reason = counter;
        }
    }
    NOTIFY(gpu, waiting, wave, last ? last->done - wave->cycle : 0, reason, last);
    if (last)
        stall_for(gpu, wave, reason, last);
}

/* Moves the wave's cycle on to when the counters let its statement issue. Returns whether it then relies on
 * requests that may not have been performed yet. */
static ALWAYS_INLINE bool hold_for_counters(struct gpu *gpu, struct gpu_wave *wave,
                                            const struct timed_instruction *decoded)
{
    unsigned awaited = decoded->effects.waited;
    if (awaited & TIMED_COUNTER_MASK)
        hold_for_wait(gpu, wave, &decoded->effects);
    FOR_EACH_JOINING(joining, decoded) {
        const struct counted *gate = counter_gate(&wave->counters[joining->counter], joining->room);
        if (gate) {
            stall_for(gpu, wave, joining->counter, gate);
            awaited |= 1 << joining->counter;
        }
    }
    return wave->requests > 0 && (awaited & (1 << COUNTER_LOAD | 1 << COUNTER_STORE));
}

/* Moves the wave's cycle on to when its statement could issue. Returns whether it may do so now, ahead of the
 * rest of the GPU. `idle` adds up the cycles that the wave has spent waiting since it was woken. Those take
 * nothing from other waves, so they do not count against work on the wave's own registers. */
static ALWAYS_INLINE bool hold(struct gpu *gpu, struct gpu_wave *wave,
                               const struct timed_instruction *decoded, uint64_t *idle, enum issue_form form)
{
    if (form != FORM_INERT && G_UNLIKELY(decoded->timing.slot_end > wave->pipeline.slot_count))
        pipeline_grow(&wave->pipeline, wave->code->slots.given + 1);
    gpu_stall(gpu, wave, STALL_DEPENDENCY,
              form == FORM_INERT ? wave->pipeline.interlocks[decoded->timing.interlock]
                                 : pipeline_ready(&wave->pipeline, &decoded->timing, wave->cycle));
    if (form == FORM_ANY && decoded->is_counted) {
        if (G_UNLIKELY(gpu->jitter.is_wild) && decoded->timing.is_memory)
            wave->cycle += jitter_delay(&gpu->jitter, wave->is_host ? gpu->machine->gl2_latency
                                                                    : gpu->machine->lds_load_latency);
        if (G_UNLIKELY(gpu->holds.style == HOLD_AT_ACCESSES) && decoded->kind == ISSUE_ACCESS)
            wave->cycle += holds_access(&gpu->holds);
        uint64_t before = wave->cycle;
        if (hold_for_counters(gpu, wave, decoded) || gpu->jitter.is_wild)
            return wave->cycle <= gpu->now;
        *idle = MIN(*idle + wave->cycle - before, MAX_IDLE_LEAD);
        if (decoded->timing.is_memory)
            return wave->cycle <= gpu->now + decoded->max_lead;
    }
    return wave->cycle <= gpu->now + decoded->max_lead + *idle;
}

/* Announces what a wait for the threshold proves. Scalar loads return in any order. */
static inline void credit_wait(struct gpu *gpu, struct gpu_wave *wave, enum counter counter,
                               unsigned threshold)
{
    const struct counted *gate = counter_gate(&wave->counters[counter], threshold);
    if (counter == COUNTER_KM ? threshold == 0 : gate != NULL)
        NOTIFY(gpu, waited, wave, counter, counter == COUNTER_KM ? wave->tick : gate->tick);
}

G_GNUC_NO_INLINE static void pass_wait(struct gpu *gpu, struct gpu_wave *wave, const struct effects *effects)
{
    FOR_EACH_COUNTER(counter, effects->waited) {
        credit_wait(gpu, wave, counter, effects->wait.count[counter]);
        counter_retire(&wave->counters[counter], effects->wait.count[counter]);
    }
    if (effects->wait.count[COUNTER_VM_VSRC] == 0)
        NOTIFY(gpu, waited, wave, COUNTER_VM_VSRC, wave->tick);
}

void gpu_assume_wait(struct gpu *gpu, struct gpu_wave *wave, const struct wait *wait)
{
    requests_hurry(gpu, wave);
    FOR_EACH_COUNTER(counter, wait_counters(wait))
        credit_wait(gpu, wave, counter, wait->count[counter]);
}

static inline void join_counters(struct gpu *gpu, struct gpu_wave *wave,
                                 const struct timed_instruction *decoded, const struct completion *completion)
{
    FOR_EACH_JOINING(joining, decoded) {
        enum counter counter = joining->counter;
        struct counter_queue *queue = &wave->counters[counter];
        if (G_UNLIKELY(queue->total > joining->room)) {
            credit_wait(gpu, wave, counter, joining->room);
            counter_retire(queue, joining->room);
        }
        struct queueing queueing =
            counter == COUNTER_DS ? completion->lds_queueing : completion->other_queueing;
        struct counted operation = {counter == COUNTER_DS ? completion->lds : completion->other,
                                    wave->tick,
                                    wave->statement,
                                    queueing.cycles,
                                    queueing.resource,
                                    joining->weight};
        if (G_UNLIKELY(counter == COUNTER_X))
            operation.done = MIN(operation.done, wave->cycle + gpu->machine->source_read_latency);
        uint64_t done = counter_add(queue, operation, joining->is_ordered);
        gpu->last_done = MAX(gpu->last_done, done);
        if (completion->stages)
            trace_operation_count(completion->stages, counter, joining->weight, done);
    }
}

/* For what is counted but has no address here. */
static void time_without_access(const struct gpu *gpu, const struct gpu_wave *wave,
                                const struct timed_instruction *decoded, struct completion *completion)
{
    const struct machine *machine = gpu->machine;
    enum unit unit = decoded_opcode(decoded)->unit;
    completion->lds = wave->cycle + machine->lds_load_latency;
    completion->other =
        wave->cycle + (unit_is_vmem(unit) ? machine->gl2_latency : machine->scalar_cache_latency);
    if (completion->stages && (unit == UNIT_DS || unit_is_vmem(unit)))
        trace_operation_stage(completion->stages, unit == UNIT_DS ? TRACE_LDS : TRACE_GL2, TRACE_PASS,
                              wave->cycle);
}

static void announce_stages(struct gpu *gpu, struct gpu_wave *wave, const struct completion *completion)
{
    struct trace_operation *stages = completion->stages;
    uint64_t served = MAX(completion->lds, completion->other);
    if (stages->stage_count > 0 && served < stages->end)
        trace_operation_stage(stages, TRACE_QUEUED, TRACE_PASS, served);
    NOTIFY(gpu, staged, wave, stages);
}

static void signal_barrier(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded)
{
    bool is_first = barrier_signal(gpu, wave);
    if (decoded->effects.event_count > 0)
        wave_set_scc(&wave->registers, is_first);
}

/* Everything but plain instructions and barrier waits. */
G_GNUC_NO_INLINE static struct step issue_counted(struct gpu *gpu, struct gpu_wave *wave,
                                                  const struct timed_instruction *decoded)
{
    struct step step = {OUTCOME_NEXT, wave->statement + 1};
    struct trace_operation stages;
    struct completion completion = {wave->cycle + 1, wave->cycle + 1, wave->has_stages ? &stages : NULL};
    if (completion.stages)
        stages = (struct trace_operation){.statement = wave->statement, .start = wave->cycle};
    wave->tick += decoded->effects.event_count > 0;
    wave->outside_steps += decoded->kind != ISSUE_CACHE_CONTROL;

    if (decoded->kind == ISSUE_ACCESS) {
        request_access(gpu, wave, decoded, &completion);
    } else if (decoded->kind == ISSUE_CACHE_CONTROL) {
        request_cache_control(gpu, wave, decoded, &completion);
    } else if (decoded->kind == ISSUE_BARRIER_SIGNAL) {
        signal_barrier(gpu, wave, decoded);
        completion.other = wave->cycle + gpu->machine->barrier_latency;
    } else if (decoded->kind == ISSUE_COPY) {
        copy_issue(gpu, wave, decoded, &completion);
    } else if (decoded->kind == ISSUE_NAMED_BARRIER) {
        named_barrier_issue(gpu, wave, decoded->operation->instruction);
        completion.other = wave->cycle + gpu->machine->barrier_latency;
    } else {
        step = execute(decoded->operation, &wave->registers, wave->statement);
        time_without_access(gpu, wave, decoded, &completion);
        if (decoded->operation->clobbers_memory)
            gpu->hierarchy.memory->clobbered_by = wave->statement;
    }
    join_counters(gpu, wave, decoded, &completion);
    if (completion.stages && decoded->effects.event_count > 0)
        announce_stages(gpu, wave, &completion);
    return step;
}

/* A wave keeps its slot until all that it has issued is done. */
static void begin_ending(struct gpu *gpu, struct gpu_wave *wave)
{
    unsigned last = 0;
    FOR_EACH_COUNTER(counter, wave->code->counters_joined)
        if (counter_drained(&wave->counters[counter]) > counter_drained(&wave->counters[last]))
            last = counter;
    const struct counted *gate = counter_gate(&wave->counters[last], 0);
    if (gate)
        stall_for(gpu, wave, last, gate);
    wave->state = WAVE_ENDING;
}

/* A snippet may be the body of a function, which nothing has called. */
static bool returns_from_snippet(const struct gpu_wave *wave, const struct timed_instruction *decoded)
{
    const uint32_t *address = &wave->registers.scalar[REG_RETURN_ADDRESS];
    return !wave->code->is_kernel && decoded_opcode(decoded)->action == ACTION_INDIRECT_JUMP &&
           decoded->operation->instruction->operands[0].reg == REG_RETURN_ADDRESS && !address[0] &&
           !address[1];
}

G_GNUC_NO_INLINE static void go_no_further(struct gpu *gpu, struct gpu_wave *wave,
                                           const struct timed_instruction *decoded, struct step step)
{
    static const enum fault_kind faults[] = {[OUTCOME_TRAP] = FAULT_TRAP,
                                             [OUTCOME_LOST] = FAULT_LOST,
                                             [OUTCOME_UNKNOWN] = FAULT_UNKNOWN_VALUE,
                                             [OUTCOME_UNSUPPORTED] = FAULT_UNSUPPORTED};
    if (step.outcome == OUTCOME_END || (step.outcome == OUTCOME_LOST && returns_from_snippet(wave, decoded)))
        begin_ending(gpu, wave);
    else
        gpu_fault(gpu, wave, (struct wave_fault){faults[step.outcome], "what happens next", step.statement});
    NOTIFY(gpu, issued, wave, wave->cycle + 1, NO_STATEMENT);
    wave->cycle++;
}

/* Returns when the statement issues. */
static ALWAYS_INLINE uint64_t take_alu(struct gpu *gpu, struct gpu_wave *wave,
                                       const struct timed_instruction *decoded, enum issue_form form)
{
    struct tally *tally = wave_tally(wave);
    tally->executions++;
    if (form == FORM_INERT)
        return wave->cycle;
    uint64_t cycle = pipeline_issue(&wave->pipeline, wave->alus, gpu->machine, &decoded->timing, wave->cycle);
    gpu_stall_and_charge(gpu, wave, STALL_BUSY, cycle, &tally->queued);
    return cycle;
}

static ALWAYS_INLINE void announce_watched(struct gpu *gpu, struct gpu_wave *wave,
                                           const struct timed_instruction *decoded)
{
    const struct register_set *watched = &wave->watch.registers;
    if ((decoded->names_high_vgprs ? register_sets_meet(&decoded->registers, watched)
                                   : register_sets_meet_in(&decoded->registers, watched, LOW_SET_WORDS)) &&
        !register_watch_overwrite(&wave->watch, &code_register_bits(wave->code, decoded)->summary,
                                  wave_exec(&wave->registers)))
        NOTIFY(gpu, using_watched, wave, decoded);
}

/* `form` is the statement's own and `is_timed` the machine's, as constants. */
static ALWAYS_INLINE void issue(struct gpu *gpu, struct gpu_wave *wave,
                                const struct timed_instruction *decoded, enum issue_form form, bool is_timed)
{
    gpu->instructions++;
    uint64_t cycle = is_timed ? take_alu(gpu, wave, decoded, form) : wave->cycle;
    struct tally *tally = wave_tally(wave);
    if (form == FORM_ANY && decoded->effects.waited)
        pass_wait(gpu, wave, &decoded->effects);
    if (form == FORM_ANY || register_digests_meet(decoded->digest, wave->heeded))
        NOTIFY(gpu, issuing, wave, decoded);
    if (form != FORM_INERT) {
        announce_watched(gpu, wave, decoded);
        wave->registers.clock = is_timed ? cycle : gpu->instructions;
    }

    struct step step = {OUTCOME_NEXT, wave->statement + 1};
    if (form == FORM_PLAIN || (form == FORM_ANY && decoded->kind == ISSUE_PLAIN))
        step = execute(decoded->operation, &wave->registers, wave->statement);
    else if (form == FORM_ANY && decoded->kind < ISSUE_INERT)
        step = issue_counted(gpu, wave, decoded);
    else if (form == FORM_ANY && decoded->kind == ISSUE_UNSUPPORTED)
        step.outcome = OUTCOME_UNSUPPORTED;

    if (G_UNLIKELY(step.outcome > OUTCOME_TAKEN)) {
        go_no_further(gpu, wave, decoded, step);
        return;
    }
    uint64_t until = is_timed ? cycle + decoded->timing.occupancy : cycle;
    NOTIFY(gpu, issued, wave, until, step.statement);
    wave->cycle = until;
    if (G_UNLIKELY(step.statement >= wave->end)) {
        begin_ending(gpu, wave);
        return;
    }
    wave->statement = step.statement;
    if (is_timed && step.outcome == OUTCOME_TAKEN)
        gpu_stall_and_charge(gpu, wave, STALL_OTHER, cycle + gpu->machine->branch_taken, &tally->stalled);
    else if (is_timed && form == FORM_ANY && decoded->is_branch)
        gpu_stall_and_charge(gpu, wave, STALL_OTHER, cycle + gpu->machine->branch_not_taken, &tally->stalled);
}

/* What a statement means for its wave's turn. A wave that is parked is scheduled by whatever it waits for. */
enum turn { TURN_GOES_ON, TURN_ENDS, TURN_PARKS };

static ALWAYS_INLINE enum turn take_step(struct gpu *gpu, struct gpu_wave *wave,
                                         const struct timed_instruction *decoded, uint64_t *idle,
                                         enum issue_form form, bool is_timed)
{
    if (is_timed && !wave->is_held && !hold(gpu, wave, decoded, idle, form))
        return TURN_ENDS;
    wave->is_held = false;
    if (form == FORM_ANY && decoded->kind == ISSUE_BARRIER_WAIT && !barrier_pass(gpu, wave))
        return TURN_PARKS;
    if (form == FORM_ANY && (decoded->kind == ISSUE_NAMED_WAIT || decoded->kind == ISSUE_CLUSTER_WAIT) &&
        !named_barrier_pass(gpu, wave))
        return TURN_PARKS;
    if (form == FORM_ANY && decoded->may_spin) {
        gpu->has_polled = true;
        NOTIFY(gpu, polling, wave);
        if (wave->state == WAVE_ASLEEP)
            return TURN_PARKS;
    }
    issue(gpu, wave, decoded, form, is_timed);
    return wave->state == WAVE_RUNNING && !gpu->is_stopped ? TURN_GOES_ON : TURN_ENDS;
}

/* What is left of `take_step` for a statement of a passage. False if the turn ends. */
static ALWAYS_INLINE bool time_computed(struct gpu *gpu, struct gpu_wave *wave,
                                        const struct timed_instruction *decoded, uint64_t *idle,
                                        enum issue_form form)
{
    if (!wave->is_held && !hold(gpu, wave, decoded, idle, form))
        return false;
    wave->is_held = false;
    gpu->instructions++;
    uint64_t until = take_alu(gpu, wave, decoded, form) + decoded->timing.occupancy;
    NOTIFY(gpu, issued, wave, until, wave->statement + 1);
    wave->cycle = until;
    wave->statement++;
    return true;
}

static ALWAYS_INLINE enum turn time_passage(struct gpu *gpu, struct gpu_wave *wave, uint64_t *idle)
{
    for (const struct timed_instruction **next = &wave->code->by_statement[wave->statement];
         wave->computed > 0; wave->computed--, next++)
        if (!((*next)->form == FORM_INERT ? time_computed(gpu, wave, *next, idle, FORM_INERT)
                                          : time_computed(gpu, wave, *next, idle, FORM_PLAIN)))
            return TURN_ENDS;
    return TURN_GOES_ON;
}

static ALWAYS_INLINE enum turn take_timed_step(struct gpu *gpu, struct gpu_wave *wave, uint64_t *idle)
{
    const struct timed_instruction *decoded = code_at(wave->code, wave->statement);
    if (decoded->form == FORM_ANY)
        return take_step(gpu, wave, decoded, idle, FORM_ANY, true);
    if (!wave->computed)
        wave->computed = passage_compute(gpu, wave, UINT64_MAX);
    if (wave->computed)
        return time_passage(gpu, wave, idle);
    return decoded->form == FORM_INERT ? take_step(gpu, wave, decoded, idle, FORM_INERT, true)
                                       : take_step(gpu, wave, decoded, idle, FORM_PLAIN, true);
}

/* The turn ends when the machine has issued `end` instructions. */
static ALWAYS_INLINE enum turn take_untimed_step(struct gpu *gpu, struct gpu_wave *wave, uint64_t end)
{
    const struct timed_instruction *decoded = code_at(wave->code, wave->statement);
    if (decoded->form == FORM_ANY)
        return take_step(gpu, wave, decoded, NULL, FORM_ANY, false);
    unsigned computed = passage_compute(gpu, wave, end - gpu->instructions);
    gpu->instructions += computed;
    wave->statement += computed;
    if (computed)
        return TURN_GOES_ON;
    return decoded->form == FORM_INERT ? take_step(gpu, wave, decoded, NULL, FORM_INERT, false)
                                       : take_step(gpu, wave, decoded, NULL, FORM_PLAIN, false);
}

/* A wave that uses up its turn goes behind all the others. */
G_GNUC_NO_INLINE static enum turn take_untimed_turn(struct gpu *gpu, struct gpu_wave *wave)
{
    bool is_held_often = gpu->holds.style == HOLD_AT_ACCESSES;
    uint64_t end =
        gpu->instructions + (is_held_often ? 1 + holds_access(&gpu->holds) % UNTIMED_TURN : UNTIMED_TURN);
    wave->cycle = MAX(wave->cycle, gpu->now);
    enum turn turn = TURN_GOES_ON;
    while (turn == TURN_GOES_ON && gpu->instructions < end)
        turn = take_untimed_step(gpu, wave, end);
    if (turn == TURN_GOES_ON)
        wave->cycle += is_held_often ? 1 + holds_access(&gpu->holds) : UNTIMED_ROUND;
    return turn;
}

void gpu_run_wave(struct gpu *gpu, struct gpu_wave *wave)
{
    g_assert(wave->state == WAVE_RUNNING);
    enum turn turn = TURN_GOES_ON;
    if (gpu->is_untimed)
        turn = take_untimed_turn(gpu, wave);
    else
        for (uint64_t idle = 0; turn == TURN_GOES_ON;)
            turn = take_timed_step(gpu, wave, &idle);
    wave->is_held = true;
    if (turn != TURN_PARKS)
        gpu_schedule(gpu, wave);
}
