#include "sim/litmus/model/control.h"

#include "isa/register_uses.h"
#include "sim/litmus/model/evaluator.h"

/* A thread that computes for longer than this is taken to be stuck. */
enum { INSTRUCTION_BUDGET = 2000000 };

static struct access_site describe_site(struct control *control, uint32_t statement)
{
    static const uint8_t kinds[] = {
        [ACCESS_LOAD] = REQUEST_LOAD, [ACCESS_STORE] = REQUEST_STORE, [ACCESS_ATOMIC] = REQUEST_ATOMIC};
    const struct operation *operation = decoder_operation(&control->evaluator->decoder, statement);
    enum unit unit = operation->instruction->opcode->unit;
    enum action action = operation->instruction->opcode->action;
    struct access_site site = {.request = {.statement = statement, .counter = UNCOUNTED}};
    struct request *request = &site.request;
    request->path = unit == UNIT_SMEM ? PATH_SCALAR : unit == UNIT_DS ? PATH_LDS : PATH_VECTOR;
    struct cache_effect effect = cache_effect_of(control->test->system, operation->instruction, MEMORY_FINE);
    request->scope = effect.scope;
    request->caches = effect.answered_by | effect.invalidates | effect.writes_back;
    if (operation->accesses_memory) {
        site.is_request = true;
        request->kind = kinds[operation->access.kind];
        request->returns = operation->access.returns;
    } else if (action >= ACTION_INVALIDATE && action <= ACTION_WRITE_BACK_INVALIDATE) {
        site.is_request = !control->thread->is_host && (unit == UNIT_SMEM || unit_is_vmem(unit));
        request->kind = REQUEST_INVALIDATE + action - ACTION_INVALIDATE;
    }
    if (control->thread->is_host)
        request->path = PATH_HOST;

    const struct effects *effects = &control->effects[statement];
    for (unsigned i = 0; i < effects->event_count; i++) {
        unsigned counter = control->rules.streams[effects->events[i].stream].counter;
        if (counter < MODEL_COUNTERS && (counter != COUNTER_DS || unit == UNIT_DS))
            request->counter = counter;
    }
    return site;
}

static void describe_statements(struct control *control)
{
    const struct program *program = control->thread->program;
    uint32_t count = program->statement_count;
    for (uint32_t i = 0; i < count; i++) {
        control->effects[i] = effects_of(&control->rules, program->statements[i].instruction);
        control->sites[i] = describe_site(control, i);
        for (unsigned counter = 0; counter < MODEL_COUNTERS; counter++)
            if (control->effects[i].wait.count[counter] != WAIT_NONE)
                control->largest_wait[counter] =
                    MAX(control->largest_wait[counter], control->effects[i].wait.count[counter]);
    }

    control->earliest[count] = count;
    for (uint32_t i = count; i-- > 0;) {
        const struct statement *statement = &program->statements[i];
        uint32_t target =
            action_has_target(statement->instruction->opcode->action) ? statement->target : count;
        control->has_loop |= target <= i;
        control->earliest[i] = MIN(MIN(i, target), control->earliest[i + 1]);
    }
    for (uint32_t i = 0; i < count; i++)
        control->earliest[i] = control->earliest[control->earliest[i]];
}

enum { USABLE_REGISTERS = REG_VGPR + MAX_VGPRS };

static void choose_kept_registers(struct control *control, unsigned thread, bool forget_dead)
{
    const struct program *program = control->thread->program;
    uint32_t needed_before[USABLE_REGISTERS] = {[REG_EXEC] = UINT32_MAX, UINT32_MAX};
    bool is_written[USABLE_REGISTERS] = {0};
    for (uint32_t i = 0; i < program->statement_count; i++)
        FOR_EACH_USE(use, program->statements[i].instruction, control->rules.wave64,
                     OPERAND_READ | OPERAND_WRITTEN)
            for (unsigned reg = use.first; reg < MIN(use.first + use.count, USABLE_REGISTERS); reg++) {
                is_written[reg] |= (use.operand->flags & OPERAND_WRITTEN) != 0;
                if (use.operand->flags & OPERAND_READ)
                    needed_before[reg] = MAX(needed_before[reg], i + 1);
            }
    for (unsigned i = 0; i < control->test->observables->len; i++) {
        const struct observable *observable = litmus_observable(control->test, i);
        for (unsigned k = 0; observable->thread == thread && k < observable->range.count; k++)
            needed_before[observable->range.first + k] = UINT32_MAX;
    }
    for (unsigned reg = 0; reg < USABLE_REGISTERS; reg++)
        if (is_written[reg]) {
            struct kept_register kept = {reg, forget_dead ? needed_before[reg] : UINT32_MAX};
            g_array_append_val(control->evaluator->kept, kept);
        }
}

static void start_wave(struct control *control, const struct function *function)
{
    struct evaluator *evaluator = control->evaluator;
    wave_init(&evaluator->wave, function->wave64, &function->descriptor);
    evaluator->wave.scalar[REG_EXEC] = 1;
    const GArray *registers = control->thread->registers;
    for (unsigned i = 0; i < registers->len; i++) {
        const struct register_value *initial = &g_array_index(registers, struct register_value, i);
        for (unsigned k = 0; k < initial->range.count; k++)
            *evaluator_register(evaluator, initial->range.first + k) = initial->value >> (32 * k);
    }
    control->start = evaluator_save(control, 0);
}

void control_init(struct control *control, const struct litmus_test *test, unsigned thread,
                  bool forget_dead_registers)
{
    const struct program *program = test->threads[thread].program;
    struct function empty = {.is_kernel = true, .descriptor = descriptor_default()};
    const struct function *function = program->statement_count ? program_function(program, 0) : &empty;
    struct evaluator *evaluator = g_new0(struct evaluator, 1);
    struct arena *arena = &evaluator->arena;
    uint32_t count = program->statement_count + 1;
    *control = (struct control){
        .test = test,
        .thread = &test->threads[thread],
        .effects = ARENA_NEW(arena, struct effects, count),
        .sites = ARENA_NEW(arena, struct access_site, count),
        .earliest = ARENA_NEW(arena, uint32_t, count),
        .exits = ARENA_NEW(arena, uint8_t, count),
        .evaluator = evaluator,
    };
    counter_rules_init(&control->rules, program, function);
    for (unsigned counter = 0; counter < MODEL_COUNTERS; counter++)
        control->counter_limits[counter] = counter_limit(program->target, counter);
    decoder_init(&evaluator->decoder, program, function->wave64);
    evaluator->kept = g_array_new(FALSE, FALSE, sizeof(struct kept_register));
    evaluator->events = g_ptr_array_new();
    evaluator->delivered = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    evaluator->budget = INSTRUCTION_BUDGET;

    describe_statements(control);
    choose_kept_registers(control, thread, forget_dead_registers);
    evaluator->node = ARENA_NEW(arena, uint32_t, NODE_REGISTERS + evaluator->kept->len);
    start_wave(control, function);
    evaluator_guess_sites(control);
}

void control_clear(struct control *control)
{
    struct evaluator *evaluator = control->evaluator;
    decoder_clear(&evaluator->decoder);
    wave_clear(&evaluator->wave);
    g_array_unref(evaluator->kept);
    g_ptr_array_unref(evaluator->events);
    g_array_unref(evaluator->delivered);
    intern_clear(&evaluator->nodes);
    intern_clear(&evaluator->deliveries);
    arena_clear(&evaluator->arena);
    g_free(evaluator);
}

const struct thread_event *control_event(struct control *control, uint32_t node)
{
    struct evaluator *evaluator = control->evaluator;
    if (!evaluator->events->pdata[node]) {
        struct thread_event event = evaluator_run(control, evaluator_load(evaluator, node));
        evaluator->events->pdata[node] = arena_copy(&evaluator->arena, &event, sizeof event);
    }
    return evaluator->events->pdata[node];
}

uint32_t control_deliver(struct control *control, uint32_t node, uint32_t statement, uint64_t value)
{
    struct evaluator *evaluator = control->evaluator;
    uint32_t key[] = {node, statement, (uint32_t)value, value >> 32};
    uint32_t delivery = intern(&evaluator->deliveries, key, sizeof key);
    if (delivery == evaluator->delivered->len) {
        const struct operation *operation = decoder_operation(&evaluator->decoder, statement);
        uint32_t position = evaluator_load(evaluator, node);
        struct access_data data = {.word[0][0] = (uint32_t)value};
        uint64_t lanes = 1;
        /* A scalar load presents its second word as a second lane. */
        if (operation->access.scalar && operation->instruction->operands[0].count == 2) {
            data.word[0][1] = value >> 32;
            lanes = 3;
        } else {
            data.word[1][0] = value >> 32;
        }
        access_complete(operation, &evaluator->wave, lanes, &data);
        uint32_t after = evaluator_save(control, position);
        g_array_append_val(evaluator->delivered, after);
    }
    return g_array_index(evaluator->delivered, uint32_t, delivery);
}

uint64_t control_atomic(struct control *control, const struct request *request, uint64_t old)
{
    const struct operation *operation = decoder_operation(&control->evaluator->decoder, request->statement);
    return atomic_apply(operation, old, (struct atomic_operands){request->value, request->second});
}

uint32_t control_statement(const struct control *control, uint32_t node)
{
    return ((const uint32_t *)control->evaluator->nodes.entries[node])[NODE_STATEMENT];
}

uint64_t control_register(const struct control *control, uint32_t node, struct register_range range)
{
    evaluator_load(control->evaluator, node);
    uint64_t value = 0;
    for (unsigned k = 0; k < range.count; k++)
        value |= (uint64_t)*evaluator_register(control->evaluator, range.first + k) << (32 * k);
    return value;
}

bool control_sets(const struct control *control, unsigned reg)
{
    const GArray *kept = control->evaluator->kept, *initial = control->thread->registers;
    for (unsigned i = 0; i < kept->len; i++)
        if (g_array_index(kept, struct kept_register, i).reg == reg)
            return true;
    for (unsigned i = 0; i < initial->len; i++) {
        struct register_range range = g_array_index(initial, struct register_value, i).range;
        if (reg - range.first < range.count)
            return true;
    }
    return false;
}

size_t control_bytes(const struct control *control)
{
    const struct evaluator *evaluator = control->evaluator;
    return evaluator->nodes.bytes + evaluator->deliveries.bytes +
           evaluator->nodes.count * sizeof(struct thread_event);
}
