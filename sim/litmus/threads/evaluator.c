#include "sim/litmus/threads/evaluator.h"

#include "sim/litmus/threads/accesses.h"
#include "sim/litmus/threads/barriers.h"
#include "sim/litmus/threads/copies.h"
#include "sim/litmus/threads/nodes.h"
#include "sim/litmus/threads/pieces.h"

/* In instructions. Early turns are short, since most long ones are polls of words not yet known to be shared.
 */
enum { SHORTEST_TURN = 32, LONGEST_TURN = 50000 };

/* A thread that computes for longer than this is taken to be stuck. A kernel's waves have theirs together. */
enum { THREAD_BUDGET = 2000000, KERNEL_BUDGET = 100000000 };

static unsigned counter_of_stream(const struct automaton *automaton, enum stream stream)
{
    if (stream >= STREAM_ASYNC_LOAD && stream <= STREAM_TENSOR)
        return MODEL_ASYNC_LOAD + stream - STREAM_ASYNC_LOAD;
    unsigned counter = automaton->rules.streams[stream].counter;
    return counter <= COUNTER_KM ? counter : UNCOUNTED;
}

/* Whether the wave waits for the statement before it can make another access. */
static bool is_awaited_at_once(const struct program *program, uint32_t statement, enum counter counter)
{
    while (++statement < program->statement_count) {
        const struct instruction *instruction = program->statements[statement].instruction;
        const struct opcode *opcode = instruction->opcode;
        if (wait_decode(program->target, instruction).count[counter] == 0)
            return true;
        if (opcode->unit > UNIT_VALU || action_transfers_control(opcode->action))
            break;
    }
    return false;
}

static void describe_cache_operation(const struct automaton *automaton, struct access_site *site)
{
    const struct surroundings *surroundings = automaton->surroundings;
    struct request *request = &site->request;
    request->is_passable = surroundings->test->holds_stores && !surroundings->orders_cache_operations &&
                           request_invalidates(request) && request_uses(request, CACHE_GL1) &&
                           !is_awaited_at_once(automaton->program, request->statement, request->counter);
}

static const struct access_site *site_at(struct automaton *automaton, uint32_t statement)
{
    struct access_site *site = &automaton->sites[statement];
    if (site->is_described)
        return site;
    const struct operation *operation = decoder_operation(&automaton->decoder, statement);
    enum unit unit = operation->instruction->opcode->unit;
    enum action action = operation->instruction->opcode->action;
    struct cache_effect effect =
        cache_effect_of(automaton->surroundings->test->system, operation->instruction, MEMORY_FINE);
    enum path path = automaton->is_host  ? PATH_HOST
                     : unit == UNIT_SMEM ? PATH_SCALAR
                     : unit == UNIT_DS   ? PATH_LDS
                                         : PATH_VECTOR;
    site->is_described = true;
    site->request = (struct request){.statement = statement,
                                     path,
                                     .scope = effect.scope,
                                     .counter = UNCOUNTED,
                                     .caches = effect.answered_by | effect.invalidates | effect.writes_back};
    if (operation->instruction->opcode->traits & OPCODE_MULTICAST)
        site->request.caches &= ~CACHE_BIT(CACHE_GL0);
    if (action >= ACTION_INVALIDATE && action <= ACTION_WRITE_BACK_INVALIDATE) {
        site->is_request = !automaton->is_host && (unit == UNIT_SMEM || unit_is_vmem(unit));
        site->request.kind = REQUEST_INVALIDATE + action - ACTION_INVALIDATE;
    }
    struct effects effects = effects_of(&automaton->rules, operation->instruction);
    for (unsigned i = 0; i < effects.event_count; i++) {
        unsigned counter = counter_of_stream(automaton, effects.events[i].stream);
        site->counted |= counter < MODEL_COUNTERS ? 1U << counter : 0;
        if (counter < MODEL_COUNTERS && (counter != COUNTER_DS || unit == UNIT_DS))
            site->request.counter = counter;
    }
    if (site->is_request)
        describe_cache_operation(automaton, site);
    return site;
}

/* gfx1250's two ports keep no order, so it orders nothing there that operations have read their sources. */
static bool awaits_entry(const struct automaton *automaton, const struct wait *wait)
{
    return wait->count[COUNTER_VM_VSRC] == 0 && !automaton->surroundings->test->holds_stores;
}

/* A kernel's wave passes a wait by itself if it can have no request on those counters. */
static bool may_be_held(const struct automaton *automaton, const struct instruction *instruction)
{
    if (!automaton->is_kernel || !automaton->unwaited)
        return !automaton->is_kernel;
    struct wait wait = wait_decode(automaton->program->target, instruction);
    FOR_EACH_BIT(counter, automaton->unwaited)
        if (wait.count[hardware_counter(counter)] != WAIT_NONE)
            return true;
    return awaits_entry(automaton, &wait);
}

static void describe_wait(struct automaton *automaton, const struct instruction *instruction,
                          struct thread_event *event)
{
    struct wait wait = wait_decode(automaton->program->target, instruction);
    event->awaits_entry = awaits_entry(automaton, &wait);
    event->kind = EVENT_WAIT;
    for (unsigned counter = 0; counter < MODEL_COUNTERS; counter++) {
        event->wait[counter] = wait.count[hardware_counter(counter)];
        automaton->unwaited &= event->wait[counter] ? UINT_MAX : ~(1U << counter);
    }
}

/* A litmus thread's node holds lane 0 of the registers that instructions name, and nothing else. */
static bool is_modelled(const struct automaton *automaton, const struct operation *operation)
{
    const struct opcode *opcode = operation->instruction->opcode;
    bool leaves_by_address = opcode->action >= ACTION_CALL && opcode->action != ACTION_END;
    bool needs_whole_wave =
        leaves_by_address || (opcode->traits & OPCODE_INDEXED) || opcode->stem == STEM_WRITELANE;
    return operation->understood && (automaton->is_kernel || !needs_whole_wave);
}

/* The abstract machine has no time, and its waves are on no particular SIMD. */
static bool reads_time_or_position(struct automaton *automaton, const struct operation *operation,
                                   uint32_t statement)
{
    const struct instruction *instruction = operation->instruction;
    if (instruction->opcode->stem != STEM_GETREG &&
        !(instruction->opcode->action == ACTION_MESSAGE && instruction->has_result))
        return false;
    struct wave *wave = &automaton->wave;
    uint32_t results[2];
    for (unsigned i = 2; i-- > 0;) {
        wave->hardware_id = wave->clock = i ? UINT64_MAX : 0;
        execute(operation, wave, statement);
        results[i] = wave->scalar[instruction->operands[0].reg];
    }
    return results[0] != results[1];
}

/* HIP's function prints a message and traps. Its caller is the better place for the finding. */
static bool reports_failed_assertion(const struct program *program, uint32_t statement)
{
    return g_str_equal(program_function_at(program, statement)->name, "__assert_fail");
}

/* Returns the statement that follows. */
static uint32_t compute(struct automaton *automaton, const struct operation *operation,
                        struct thread_event *event)
{
    const struct opcode *opcode = operation->instruction->opcode;
    uint32_t statement = event->statement;
    if (!is_modelled(automaton, operation) || reads_time_or_position(automaton, operation, statement))
        return event_stop(automaton, event, EVENT_UNDECIDED, "executes %s, which litmus does not model",
                          opcode->name);
    struct step step = execute(operation, &automaton->wave, statement);
    if (step.outcome == OUTCOME_TRAP)
        event_stop(automaton, event, EVENT_TRAP, "reaches %s", opcode->name);
    else if (step.outcome == OUTCOME_TAKEN && !action_has_target(opcode->action) &&
             reports_failed_assertion(automaton->program, step.statement))
        event_stop(automaton, event, EVENT_TRAP, "fails this assertion");
    else if (step.outcome == OUTCOME_LOST)
        event_stop(automaton, event, EVENT_UNDECIDED, "goes to code that is not in this file, with %s",
                   opcode->name);
    else if (step.outcome > OUTCOME_END || automaton->wave.unknown)
        event_stop(automaton, event, EVENT_UNDECIDED, "cannot be followed past this %s", opcode->name);
    else if (!automaton->is_kernel && wave_exec(&automaton->wave) > 1)
        event_stop(automaton, event, EVENT_UNDECIDED, "turns on lanes other than the first");
    automaton->sites[statement].exits |= step.outcome == OUTCOME_TAKEN ? LEFT_BY_TARGET : LEFT_BY_NEXT;
    if (step.outcome == OUTCOME_TAKEN && !action_has_target(opcode->action))
        intern(&automaton->jumps, &(struct jump){statement, step.statement}, sizeof(struct jump));
    return step.outcome == OUTCOME_END ? automaton->program->statement_count : step.statement;
}

/* Executes the event's statement, and returns the one that follows. The event stays EVENT_COMPUTE unless the
 * machine has a part in it. */
static uint32_t run_statement(struct automaton *automaton, struct thread_event *event)
{
    uint32_t statement = event->statement, next = statement + 1;
    const struct access_site *site = site_at(automaton, statement);
    const struct operation *operation = decoder_operation(&automaton->decoder, statement);
    enum action action = operation->instruction->opcode->action;
    if (operation->accesses_memory) {
        access_issue(automaton, statement, event);
    } else if (site->is_request) {
        event->requests = &site->request;
        event->request_count = 1;
    } else if (action == ACTION_WAIT) {
        if (may_be_held(automaton, operation->instruction))
            describe_wait(automaton, operation->instruction, event);
    } else if (opcode_uses_barrier(operation->instruction->opcode)) {
        barrier_describe(automaton, operation, event);
    } else if (opcode_copies(operation->instruction->opcode)) {
        copy_describe(automaton, operation->instruction, event);
    } else {
        next = compute(automaton, operation, event);
    }
    if (event->request_count && event->kind == EVENT_COMPUTE) {
        event->kind = EVENT_REQUEST;
        automaton->unwaited |= automaton->is_kernel ? site->counted : 0;
    }
    FOR_EACH_BIT(counter, site->counted)
        event->counted[counter] += event->counted[counter] < UINT8_MAX;
    return next;
}

/* What a thread computes before a request belongs to the request's event. A wait holds the thread at a node
 * of its own, so that what it has computed by then is not part of its state. */
static bool needs_own_event(struct automaton *automaton, uint32_t statement)
{
    if (statement >= automaton->program->statement_count)
        return true;
    const struct instruction *instruction = automaton->program->statements[statement].instruction;
    enum action action = instruction->opcode->action;
    return action == ACTION_BARRIER_WAIT || (action == ACTION_WAIT && may_be_held(automaton, instruction));
}

struct thread_event evaluator_run(struct automaton *automaton, uint32_t node)
{
    uint32_t statement = node_load(automaton, node);
    struct thread_event event = {statement < automaton->program->statement_count ? EVENT_COMPUTE : EVENT_END,
                                 statement};
    uint64_t turn_end = automaton->executed + CLAMP(automaton->executed / 8, SHORTEST_TURN, LONGEST_TURN);
    while (event.kind == EVENT_COMPUTE) {
        event.statement = statement;
        event.length++;
        statement = run_statement(automaton, &event);
        if (event.kind != EVENT_COMPUTE || needs_own_event(automaton, statement))
            break;
        if (++automaton->executed > (automaton->is_kernel ? KERNEL_BUDGET : THREAD_BUDGET))
            event_stop(automaton, &event, EVENT_UNDECIDED,
                       "has computed for too long; is there a loop here that does not end?");
        else if (automaton->is_kernel && automaton->executed >= turn_end && statement <= event.statement)
            event.kind = EVENT_PAUSE;
    }
    for (unsigned use = 0; use < PRIVATE_USE_COUNT && automaton->is_kernel; use++)
        event.touched[use] = byte_set_take(&automaton->surroundings->bytes, automaton->touched[use]);
    if (event.kind < EVENT_END)
        event.next = node_save(automaton, statement, node, NULL);
    if (automaton->wave.unknown)
        g_clear_pointer(&automaton->wave.unknown, g_free);
    return event;
}

void evaluator_replay(struct automaton *automaton, uint32_t node, instruction_visitor visit, void *context)
{
    uint32_t statement = node_load(automaton, node);
    for (uint32_t i = 0; i < node_note(automaton, node)->event->length; i++) {
        visit(context, statement, decoder_operation(&automaton->decoder, statement), &automaton->wave);
        statement = run_statement(automaton, &(struct thread_event){EVENT_COMPUTE, statement});
    }
    for (unsigned use = 0; use < PRIVATE_USE_COUNT; use++)
        g_array_set_size(automaton->touched[use], 0);
    g_clear_pointer(&automaton->wave.unknown, g_free);
}
