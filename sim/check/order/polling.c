/* A poll that a cache may answer for ever; and one that is followed by a load that the cache may answer with
 * data from before the flag. */
#include "sim/check/flow/search.h"
#include "sim/check/order/barrier_operations.h"
#include "sim/check/order/polls.h"
#include "sim/check/passes.h"
#include "sim/check/paths/pointers.h"
#include "sim/check/paths/values.h"
#include "sim/check/values/launch.h"
#include "sim/findings/advice.h"
#include "sim/lower/lower.h"

struct acquire {
    struct inspection *inspection;
    GArray *polls;
    const struct polling_load *poll;
    bool may_be_in_lds;
    uint32_t stale_load;
};

static struct cache_effect cache_effect_at(const struct inspection *inspection, uint32_t statement)
{
    return cache_effect_of(memory_system_of(inspection->program->target),
                           instruction_at(inspection, statement), MEMORY_FINE);
}

/* Not a repair: whose writes the wave is meant to see is for the author to say. */
static void suggest_invalidate(struct inspection *inspection, struct finding *finding, enum scope scope)
{
    struct lowering lowering = lowering_for(inspection->program->target, inspection->function);
    struct sequence sequence =
        lower_fence(&lowering, (struct fence){ORDERING_ACQUIRE, scope == SCOPE_SYS ? SYNC_SYSTEM : SYNC_AGENT,
                                              ADDRESS_SPACE_GLOBAL});
    g_autoptr(GString) code = g_string_new(NULL);
    for (unsigned i = 0; i < sequence.count; i++)
        if (sequence.steps[i].kind == SEQUENCE_INVALIDATE)
            g_string_append_printf(code, "%s%s", code->len ? "\n" : "", sequence.steps[i].text);
    finding_suggest(finding, inspection->program, finding->place.statement, "before", code->str);
}

/* A flat load that may be from LDS has no cache in its way. */
static void judge_cached_poll(struct inspection *inspection, const struct polling_load *poll)
{
    const struct instruction *instruction = instruction_at(inspection, poll->statement);
    bool is_scalar = instruction->opcode->unit == UNIT_SMEM;
    for (uint32_t i = poll->first; i < poll->end; i++)
        if (cache_effect_at(inspection, i).invalidates & CACHE_BIT(is_scalar ? CACHE_SCALAR : CACHE_GL0))
            return;
    if (memory_reached(inspection, poll->statement) != REACHES_GLOBAL)
        return;
    struct finding *finding = inspection_report(
        inspection, &rule_cached_poll, poll->statement, NULL,
        "%s polls through a cache that nothing in the loop invalidates, so it may see the old value for ever",
        instruction->opcode->name);
    if (!finding)
        return;
    const char *bits = memory_system_of(inspection->program->target)->spelling.load[SCOPE_DEV];
    finding_add_note(
        finding, inspection->program, poll->end - 1,
        "the loop goes round here until the value changes; give the load `%s`, or invalidate on each trip",
        is_scalar && !target_is_gfx12(inspection->program->target) ? "glc" : bits + 1);
}

struct buffer_origins {
    const struct function *function;
    const struct kernel_metadata *metadata; /* May be NULL. */
    bool any_read_only;
};

static bool is_writable_buffer(void *context, const struct value *leaf)
{
    struct buffer_origins *origins = context;
    origins->any_read_only |= is_launch_data_pointer(origins->function, leaf);
    for (unsigned i = 0;
         leaf->kind == VALUE_ARGUMENT && origins->metadata && i < origins->metadata->arguments->len; i++) {
        const struct kernel_argument *argument =
            &g_array_index(origins->metadata->arguments, struct kernel_argument, i);
        if (leaf->number != argument->offset + 4 || !argument->is_buffer)
            continue;
        origins->any_read_only |= argument->is_read_only;
        return !argument->is_read_only;
    }
    return false;
}

/* Goes by the high word of the base: of the descriptor or the scalar address, and else of the vector one. */
static bool is_of_read_only_memory(struct inspection *inspection, uint32_t load)
{
    const struct instruction *instruction = instruction_at(inspection, load);
    const struct operand *base = NULL;
    for (unsigned i = instruction->has_result; i < instruction->explicit_count; i++)
        base = instruction->operands[i].count >= 2 ? &instruction->operands[i] : base;
    struct buffer_origins origins = {inspection->function, inspection_metadata(inspection, true)};
    return base &&
           !value_depends_on(inspection, value_of_operand(inspection, load, base, 1), is_writable_buffer,
                             &origins) &&
           origins.any_read_only;
}

static bool is_scoped_poll(const struct acquire *acquire, uint32_t statement)
{
    for (unsigned i = 0; i < acquire->polls->len; i++) {
        const struct polling_load *poll = &g_array_index(acquire->polls, struct polling_load, i);
        if (poll->statement == statement && !poll->is_cached)
            return true;
    }
    return false;
}

static enum search_step visit_after_poll(void *context, uint32_t statement)
{
    struct acquire *acquire = context;
    struct inspection *inspection = acquire->inspection;
    const struct instruction *instruction = instruction_at(inspection, statement);
    const struct opcode *opcode = instruction->opcode;
    /* s_wakeup reaches only the wave's own workgroup: these waves meet in LDS, which needs no invalidate. */
    if (opcode->action == ACTION_INDIRECT_CALL || (opcode->stem == STEM_WAKEUP && acquire->may_be_in_lds))
        return SEARCH_END_PATH;
    if (!unit_is_vmem(opcode->unit) && opcode->unit != UNIT_SMEM)
        return SEARCH_ON;
    unsigned tag = effects_for(inspection, instruction)->tag;
    if (invalidates_for_device(inspection->program->target, instruction) ||
        ((tag & TAG_POLL) && is_scoped_poll(acquire, statement)))
        return SEARCH_END_PATH;
    bool is_cached_read = opcode->action == ACTION_LOAD && !(tag & TAG_POLL) &&
                          ((GLOBAL_OPERATIONS | FLAT_OPERATIONS) >> tag_operation(tag) & 1);
    if (!is_cached_read || (statement >= acquire->poll->first && statement < acquire->poll->end) ||
        !(memory_reached(inspection, statement) & REACHES_GLOBAL) ||
        is_of_read_only_memory(inspection, statement))
        return SEARCH_ON;
    acquire->stale_load = statement;
    return SEARCH_STOP;
}

static void judge_acquire(struct acquire *acquire)
{
    struct inspection *inspection = acquire->inspection;
    uint32_t poll = acquire->poll->statement;
    unsigned reach = memory_reached(inspection, poll);
    acquire->may_be_in_lds = reach & REACHES_LDS;
    acquire->stale_load = NO_STATEMENT;
    if (reach & REACHES_GLOBAL)
        search_after(inspection, poll, visit_after_poll, acquire);
    if (acquire->stale_load == NO_STATEMENT)
        return;
    struct finding *finding =
        inspection_report(inspection, &rule_acquire_invalidate, acquire->stale_load, NULL,
                          "%s may hit a stale line: nothing invalidates the cache after the polling loop",
                          instruction_at(inspection, acquire->stale_load)->opcode->name);
    if (!finding)
        return;
    finding_add_note(finding, inspection->program, poll, "the flag is polled here");
    suggest_invalidate(inspection, finding, cache_effect_at(inspection, poll).scope);
}

void check_polling_loops(struct inspection *inspection)
{
    g_autoptr(GArray) polls = g_array_new(FALSE, FALSE, sizeof(struct polling_load));
    polls_find(inspection, polls);
    struct acquire acquire = {inspection, polls};
    for (unsigned i = 0; i < polls->len; i++) {
        acquire.poll = &g_array_index(polls, struct polling_load, i);
        if (acquire.poll->is_cached)
            judge_cached_poll(inspection, acquire.poll);
        else
            judge_acquire(&acquire);
    }
}
