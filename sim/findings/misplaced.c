#include "sim/findings/misplaced.h"

#include "base/sorted.h"
#include "isa/register_uses.h"

/* A search that runs longer takes the load to be where it belongs, as most are. */
enum { SEARCH_LIMIT = 50000 };
/* A use that follows its load within so many instructions gets the old value in practice. */
enum { CLOSE_USE = 32 };

struct branch_edge {
    uint32_t target, source;
};

/* What a search makes of one statement. */
enum load_step { LOAD_STEP_ON, LOAD_STEP_FOUND, LOAD_STEP_READ, LOAD_STEP_OTHER };

struct load_search {
    unsigned first, count; /* The registers that it is about. */
    uint32_t found;        /* The first statement that was LOAD_STEP_FOUND. */
    unsigned outcomes;     /* A bit for each enum load_step that ended a path. */
    bool passed_wait;
};

void load_tracer_clear(struct load_tracer *tracer)
{
    g_clear_pointer(&tracer->branches, g_array_unref);
    g_clear_pointer(&tracer->is_suspect, g_free);
}

static const struct instruction *instruction_at(const struct load_tracer *tracer, uint32_t statement)
{
    return tracer->program->statements[statement].instruction;
}

static int compare_targets(const void *left, const void *right)
{
    const struct branch_edge *a = left, *b = right;
    return COMPARE(a->target, b->target);
}

static void push_predecessors(struct load_tracer *tracer, uint32_t statement, GArray *pending)
{
    const struct branch_edge *edges = (const struct branch_edge *)tracer->branches->data;
    unsigned index = 0;
    if (g_array_binary_search(tracer->branches, &(struct branch_edge){statement}, compare_targets, &index)) {
        while (index > 0 && edges[index - 1].target == statement)
            index--;
        for (; index < tracer->branches->len && edges[index].target == statement; index++)
            g_array_append_val(pending, edges[index].source);
    }
    if (statement > 0 && instruction_falls_through(instruction_at(tracer, statement - 1)))
        g_array_append_vals(pending, &(uint32_t){statement - 1}, 1);
}

static void push_successors(struct load_tracer *tracer, uint32_t statement, GArray *pending)
{
    uint32_t next[] = {tracer->program->statements[statement].target,
                       instruction_falls_through(instruction_at(tracer, statement)) ? statement + 1
                                                                                    : NO_STATEMENT};
    for (size_t i = 0; i < G_N_ELEMENTS(next); i++)
        if (next[i] < tracer->program->statement_count)
            g_array_append_val(pending, next[i]);
}

static bool is_whole_load(const struct instruction *instruction)
{
    return instruction->opcode->action == ACTION_LOAD && instruction->has_result &&
           !(instruction->opcode->traits & OPCODE_D16);
}

static bool is_outside(const struct load_tracer *tracer, uint32_t statement)
{
    return !tracer->function || statement < tracer->function->first || statement >= tracer->function->end;
}

/* Most loads follow a read of their registers in the same straight code, and need no search. */
static void find_suspects(struct load_tracer *tracer)
{
    const struct function *function = tracer->function;
    const struct branch_edge *edge = (const struct branch_edge *)tracer->branches->data;
    uint32_t read_after[REG_COUNT] = {0}, straight_from = function->first;
    tracer->is_suspect = g_new0(bool, function->end - function->first);
    for (uint32_t i = function->first, next_edge = 0; i < function->end; i++) {
        for (; next_edge < tracer->branches->len && edge[next_edge].target <= i; next_edge++)
            straight_from = i;
        const struct instruction *instruction = instruction_at(tracer, i);
        FOR_EACH_USE(use, instruction, true, OPERAND_READ)
            for (unsigned reg = use.first; reg < MIN(use.first + use.count, REG_COUNT); reg++)
                read_after[reg] = i + 1;
        for (unsigned k = 0; is_whole_load(instruction) && k < instruction->operands->count; k++) {
            tracer->is_suspect[i - function->first] |=
                read_after[instruction->operands->reg + k] <= straight_from;
            read_after[instruction->operands->reg + k] = 0;
        }
    }
}

static bool is_suspect(struct load_tracer *tracer, uint32_t load)
{
    if (load >= tracer->program->statement_count || !is_whole_load(instruction_at(tracer, load)))
        return false;
    if (is_outside(tracer, load)) {
        load_tracer_clear(tracer);
        tracer->function = program_function_at(tracer->program, load);
        tracer->branches = g_array_new(FALSE, FALSE, sizeof(struct branch_edge));
        for (uint32_t i = tracer->function->first; i < tracer->function->end; i++)
            if (tracer->program->statements[i].target != NO_STATEMENT)
                g_array_append_val(tracer->branches,
                                   ((struct branch_edge){tracer->program->statements[i].target, i}));
        g_array_sort(tracer->branches, compare_targets);
        find_suspects(tracer);
    }
    return tracer->is_suspect[load - tracer->function->first];
}

/* It may read any register, or change which lanes or which registers are meant. */
static bool obscures(const struct instruction *instruction, unsigned reg)
{
    enum action action = instruction->opcode->action;
    return action >= ACTION_CALL
               ? action != ACTION_END
               : action == ACTION_SET_VGPR_MSB || (instruction->opcode->traits & OPCODE_INDEXED) ||
                     (register_is_vector(reg) &&
                      instruction_uses(instruction, true, OPERAND_WRITTEN, REG_EXEC, 2));
}

static enum load_step step_at(const struct load_search *search, const struct instruction *instruction,
                              bool forwards)
{
    bool reads = instruction_uses(instruction, true, OPERAND_READ, search->first, search->count);
    bool writes = instruction_uses(instruction, true, OPERAND_WRITTEN, search->first, search->count);
    if (obscures(instruction, search->first) || (reads && (forwards || !writes)))
        return LOAD_STEP_READ;
    return !writes ? LOAD_STEP_ON : is_whole_load(instruction) ? LOAD_STEP_FOUND : LOAD_STEP_OTHER;
}

/* Follows every path from `start` to the first statement that touches the registers. */
static struct load_search search_from(struct load_tracer *tracer, uint32_t start, unsigned first,
                                      unsigned count, bool forwards)
{
    struct load_search search = {first, count, NO_STATEMENT};
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    (forwards ? push_successors : push_predecessors)(tracer, start, pending);
    for (unsigned next = 0; next < pending->len; next++) {
        uint32_t statement = g_array_index(pending, uint32_t, next), before = pending->len;
        if (!g_hash_table_add(visited, GUINT_TO_POINTER(statement)))
            continue;
        enum load_step step = next < SEARCH_LIMIT && !is_outside(tracer, statement)
                                  ? step_at(&search, instruction_at(tracer, statement), forwards)
                                  : LOAD_STEP_READ;
        if (step == LOAD_STEP_ON)
            (forwards ? push_successors : push_predecessors)(tracer, statement, pending);
        search.passed_wait |= instruction_at(tracer, statement)->opcode->action == ACTION_WAIT;
        if (step == LOAD_STEP_FOUND && search.found == NO_STATEMENT && statement != start)
            search.found = statement;
        if (step != LOAD_STEP_ON || pending->len == before)
            search.outcomes |= 1U << step;
    }
    return search;
}

static bool is_never_read(struct load_tracer *tracer, uint32_t load)
{
    const struct operand *result = instruction_at(tracer, load)->operands;
    for (unsigned i = 0; i < result->count; i++)
        if (search_from(tracer, load, result->reg + i, 1, true).outcomes & 1U << LOAD_STEP_READ)
            return false;
    return true;
}

/* Whether every path to `load` comes from a load of these registers, and reads none of them. */
static bool is_unread_on_the_way(struct load_tracer *tracer, uint32_t load, uint32_t earlier)
{
    const struct operand *result = instruction_at(tracer, earlier)->operands;
    for (unsigned i = 0; i < result->count; i++)
        if (search_from(tracer, load, result->reg + i, 1, false).outcomes != 1U << LOAD_STEP_FOUND)
            return false;
    return true;
}

/* The same load again gives the same value, or is a poll. One that passes a cache may be there for its own
 * sake. */
static bool is_harmless_to_lose(const struct instruction *earlier, const struct instruction *load)
{
    return span_equal(instruction_text(earlier), instruction_text(load)) ||
           instruction_scope(earlier) != SCOPE_CU || instruction_has(earlier, MODIFIER_GLC) ||
           instruction_has(earlier, MODIFIER_SC0) || instruction_has(earlier, MODIFIER_SC1);
}

static bool is_written_between(const struct load_tracer *tracer, uint32_t load, uint32_t use, unsigned reg)
{
    for (uint32_t i = load + 1; i < MIN(use, load + SEARCH_LIMIT); i++)
        if (instruction_uses(instruction_at(tracer, i), true, OPERAND_WRITTEN, reg, 1))
            return true;
    return false;
}

uint32_t load_overwritten_unread(struct load_tracer *tracer, uint32_t load, uint32_t use)
{
    if (!is_suspect(tracer, load))
        return NO_STATEMENT;
    const struct instruction *loading = instruction_at(tracer, load);
    for (unsigned reg = loading->operands->reg; reg < loading->operands->reg + loading->operands->count;
         reg++) {
        if (!instruction_uses(instruction_at(tracer, use), true, OPERAND_READ, reg, 1) ||
            instruction_uses(loading, true, OPERAND_READ, reg, 1))
            continue;
        struct load_search back = search_from(tracer, load, reg, 1, false);
        uint32_t earlier = back.found;
        if (earlier == NO_STATEMENT || is_harmless_to_lose(instruction_at(tracer, earlier), loading) ||
            is_written_between(tracer, load, use, reg))
            continue;
        /* A value that other paths read may just be one that was fetched ahead in vain, so it takes more
         * signs. */
        bool looks_slipped = register_is_vector(reg) && back.passed_wait && use > load &&
                             use - load <= CLOSE_USE &&
                             instruction_at(tracer, earlier)->opcode->unit == loading->opcode->unit;
        if ((looks_slipped && is_unread_on_the_way(tracer, load, earlier)) || is_never_read(tracer, earlier))
            return earlier;
    }
    return NO_STATEMENT;
}

uint32_t load_close_use_if_misplaced(struct load_tracer *tracer, uint32_t load)
{
    const struct instruction *loading = instruction_at(tracer, load);
    uint32_t end = is_suspect(tracer, load) ? MIN(load + 1 + CLOSE_USE, tracer->program->statement_count) : 0;
    for (uint32_t use = load + 1; use < end; use++)
        if (instruction_uses(instruction_at(tracer, use), true, OPERAND_READ, loading->operands->reg,
                             loading->operands->count))
            return load_overwritten_unread(tracer, load, use) == NO_STATEMENT ? NO_STATEMENT : use;
    return NO_STATEMENT;
}

void finding_note_misplaced(struct finding *finding, struct load_tracer *tracer, uint32_t load)
{
    uint32_t earlier = load_overwritten_unread(tracer, load, finding->place.statement);
    g_assert(earlier != NO_STATEMENT);
    const struct operand *lost = instruction_at(tracer, earlier)->operands;
    finding_add_note(finding, tracer->program, earlier,
                     "%s was loaded here before, and nothing has read that value yet",
                     register_name(lost->reg, lost->count).text);
    finding_add_note(finding, tracer->program, load,
                     "so this load may be misplaced: if the old value is meant, move it after the use, since "
                     "a wait would make the kernel always use the new one");
}
