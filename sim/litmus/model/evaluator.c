#include "sim/litmus/model/evaluator.h"

#include <inttypes.h>

/* The barrier of the whole workgroup; the others are for traps and for later processors. */
enum { WORKGROUP_BARRIER = -1 };

uint32_t evaluator_save(struct control *control, uint32_t statement)
{
    struct evaluator *evaluator = control->evaluator;
    const struct kept_register *kept = (const struct kept_register *)evaluator->kept->data;
    evaluator->node[NODE_STATEMENT] = statement;
    evaluator->node[NODE_MODE] = evaluator->wave.mode;
    for (unsigned i = 0; i < evaluator->kept->len; i++) {
        uint32_t *value = evaluator_register(evaluator, kept[i].reg);
        if (control->earliest[statement] >= kept[i].needed_before)
            *value = 0;
        evaluator->node[NODE_REGISTERS + i] = *value;
    }
    size_t size = (NODE_REGISTERS + evaluator->kept->len) * sizeof(uint32_t);
    evaluator->loaded = intern(&evaluator->nodes, evaluator->node, size);
    if (evaluator->loaded == evaluator->events->len)
        g_ptr_array_add(evaluator->events, NULL);
    return evaluator->loaded;
}

uint32_t evaluator_load(struct evaluator *evaluator, uint32_t node)
{
    const uint32_t *words = evaluator->nodes.entries[node];
    if (evaluator->loaded != node) {
        const struct kept_register *kept = (const struct kept_register *)evaluator->kept->data;
        evaluator->wave.mode = words[NODE_MODE];
        for (unsigned i = 0; i < evaluator->kept->len; i++)
            *evaluator_register(evaluator, kept[i].reg) = words[NODE_REGISTERS + i];
        evaluator->loaded = node;
    }
    return words[NODE_STATEMENT];
}

G_GNUC_PRINTF(4, 5)
static struct thread_event stop(struct control *control, enum event_kind kind, uint32_t statement,
                                const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *why = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    control->evaluator->loaded = NO_NODE;
    return (struct thread_event){kind, statement,
                                 .why = arena_string(&control->evaluator->arena, why, strlen(why))};
}

static unsigned counters_of(const struct control *control, uint32_t statement)
{
    const struct effects *effects = &control->effects[statement];
    unsigned counted = 0;
    for (unsigned i = 0; i < effects->event_count; i++)
        counted |= 1u << control->rules.streams[effects->events[i].stream].counter;
    return counted & ((1u << MODEL_COUNTERS) - 1);
}

static uint64_t stored_value(const struct access *access)
{
    return access->data.word[0][0] | (access->size > 4 ? (uint64_t)access->data.word[1][0] << 32 : 0);
}

/* The event of a load, store or atomic, without its `next`. */
static struct thread_event describe_access(struct control *control, const struct operation *operation,
                                           uint32_t statement)
{
    struct access access;
    access_describe(operation, &control->evaluator->wave, &access);
    const struct access_part *part = &access.parts[0];
    struct thread_event event = {EVENT_REQUEST, statement, .request = control->sites[statement].request};
    if (!access.lanes)
        return (struct thread_event){EVENT_COMPUTE, statement};

    unsigned size = access.size * __builtin_popcountll(access.lanes);
    bool in_lds = part->lanes[SPACE_LDS];
    if (access.part_count != 1 || size > sizeof(uint64_t))
        return stop(control, EVENT_UNDECIDED, statement,
                    "accesses more than one location; an access here is of at most 8 bytes at one address");
    if (part->lanes[SPACE_SCRATCH])
        return stop(control, EVENT_UNDECIDED, statement,
                    "uses scratch memory, which a litmus test does not have");
    if (!in_lds && !part->lanes[SPACE_GLOBAL])
        return stop(control, EVENT_STRAY, statement, "accesses memory outside its buffer descriptor's range");
    if (in_lds && control->thread->is_host)
        return stop(control, EVENT_STRAY, statement, "is a host thread, and cannot reach LDS");
    int location = litmus_location_at(control->test, in_lds, part->address[0]);
    if (location < 0)
        return stop(control, EVENT_STRAY, statement,
                    "accesses %saddress 0x%" PRIx64 ", where no location starts", in_lds ? "LDS " : "",
                    part->address[0]);
    const struct location *named = &control->test->locations[location];
    if (in_lds && size > sizeof(uint32_t) && !named->is_wide)
        return stop(control, EVENT_STRAY, statement,
                    "accesses 8 bytes of %s; declare it as 'lds uint64_t %s'", named->name, named->name);

    struct request *request = &event.request;
    request->location = location;
    request->size = size;
    if (in_lds) {
        request->path = PATH_LDS;
        request->counter = COUNTER_DS;
    }
    if (request->kind == REQUEST_STORE) {
        request->value = stored_value(&access) & request_bits(request);
    } else if (request->kind == REQUEST_ATOMIC) {
        struct atomic_operands operands = atomic_operands(operation, &access, 0, 0);
        request->value = operands.value;
        request->second = operands.second;
    }
    control->found_site |= !(control->sites[statement].locations & LOCATION_BIT(location));
    control->sites[statement].locations |= LOCATION_BIT(location);
    return event;
}

static struct thread_event describe_barrier(struct control *control, const struct instruction *instruction,
                                            uint32_t statement)
{
    if (control->thread->is_host)
        return stop(control, EVENT_UNDECIDED, statement, "is a host thread, and has no barrier");
    const struct operand *id = &instruction->operands[0];
    if (id->kind != OPERAND_INTEGER || (int16_t)id->integer != WORKGROUP_BARRIER ||
        counters_of(control, statement))
        return stop(control, EVENT_UNDECIDED, statement,
                    "uses a barrier other than by s_barrier_signal -1 and s_barrier_wait -1");
    bool signals = instruction->opcode->action == ACTION_BARRIER_SIGNAL;
    return (struct thread_event){signals ? EVENT_SIGNAL : EVENT_BARRIER_WAIT, statement};
}

static bool is_machine_event(const struct control *control, uint32_t statement)
{
    const struct program *program = control->thread->program;
    if (statement >= program->statement_count)
        return true;
    enum action action = program->statements[statement].instruction->opcode->action;
    return control->sites[statement].is_request || action == ACTION_WAIT || action == ACTION_BARRIER_SIGNAL ||
           action == ACTION_BARRIER_WAIT;
}

/* A node holds lane 0 of the registers that instructions name, and nothing else. */
static bool is_modelled(const struct operation *operation)
{
    const struct opcode *opcode = operation->instruction->opcode;
    bool leaves_by_address = opcode->action >= ACTION_CALL && opcode->action != ACTION_END;
    return operation->understood && !leaves_by_address && !(opcode->traits & OPCODE_INDEXED) &&
           opcode->stem != STEM_WRITELANE;
}

static bool has_one_lane(const struct evaluator *evaluator)
{
    return wave_exec(&evaluator->wave) <= 1;
}

/* Executes up to the next statement that concerns the machine, or past one that only counts. */
static struct thread_event compute(struct control *control, uint32_t statement)
{
    struct evaluator *evaluator = control->evaluator;
    uint32_t end = control->thread->program->statement_count;
    struct thread_event event = {EVENT_COMPUTE, statement};
    while (!event.counted && !is_machine_event(control, statement)) {
        const struct operation *operation = decoder_operation(&evaluator->decoder, statement);
        const struct opcode *opcode = operation->instruction->opcode;
        if (!is_modelled(operation))
            return stop(control, EVENT_UNDECIDED, statement, "executes %s, which litmus does not model",
                        opcode->name);
        if (evaluator->budget == 0)
            return stop(control, EVENT_UNDECIDED, statement,
                        "has computed for too long; is there a loop here that does not end?");
        evaluator->budget--;
        struct step step = execute(operation, &evaluator->wave, statement);
        if (step.outcome > OUTCOME_END || evaluator->wave.unknown)
            return stop(control, EVENT_UNDECIDED, statement, "cannot be followed past this %s", opcode->name);
        if (!has_one_lane(evaluator))
            return stop(control, EVENT_UNDECIDED, statement, "turns on lanes other than the first");
        control->exits[statement] |= step.outcome == OUTCOME_TAKEN ? LEFT_BY_TARGET : LEFT_BY_NEXT;
        event.counted = counters_of(control, statement);
        statement = step.outcome == OUTCOME_END ? end : step.statement;
    }
    event.next = evaluator_save(control, statement);
    return event;
}

struct thread_event evaluator_run(struct control *control, uint32_t statement)
{
    if (statement >= control->thread->program->statement_count)
        return (struct thread_event){EVENT_END, statement};
    if (!is_machine_event(control, statement))
        return compute(control, statement);

    const struct operation *operation = decoder_operation(&control->evaluator->decoder, statement);
    struct thread_event event = {EVENT_WAIT, statement};
    if (operation->accesses_memory)
        event = describe_access(control, operation, statement);
    else if (control->sites[statement].is_request)
        event = (struct thread_event){EVENT_REQUEST, statement, .request = control->sites[statement].request};
    else if (operation->instruction->opcode->action == ACTION_WAIT)
        memcpy(event.wait, control->effects[statement].wait.count, sizeof event.wait);
    else
        event = describe_barrier(control, operation->instruction, statement);
    if (event.kind < EVENT_END) {
        event.counted = counters_of(control, statement);
        event.next = evaluator_save(control, statement + 1);
    }
    return event;
}

void evaluator_guess_sites(struct control *control)
{
    struct evaluator *evaluator = control->evaluator;
    for (uint32_t i = 0; i < control->thread->program->statement_count && has_one_lane(evaluator); i++) {
        const struct operation *operation = decoder_operation(&evaluator->decoder, i);
        if (operation->accesses_memory)
            describe_access(control, operation, i);
        else if (is_modelled(operation))
            execute(operation, &evaluator->wave, i);
    }
    evaluator->loaded = NO_NODE;
}
