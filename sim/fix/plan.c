#include "sim/fix/plan.h"

#include "sim/effects.h"

static void find_clauses(struct plan *plan)
{
    const struct program *program = plan->program;
    uint32_t clause = NO_STATEMENT, left = 0;
    for (uint32_t i = 0; i < program->statement_count; i++) {
        const struct instruction *instruction = program->statements[i].instruction;
        plan->clause_of[i] = left ? clause : NO_STATEMENT;
        left -= left && instruction->size;
        if (clause_length(instruction)) {
            clause = i;
            left = clause_length(instruction);
        }
    }
}

/* A line that the assembler expands once can have code put before its first statement and after its last. */
static void find_editable(struct plan *plan)
{
    const struct program *program = plan->program;
    const struct statement *statements = program->statements;
    uint32_t lines = g_array_index(program->sources, struct source, 0).line_starts->len;
    g_autofree uint8_t *runs = g_new0(uint8_t, lines + 1);
    for (uint32_t i = 0; i < program->statement_count; i++)
        if (statements[i].line <= lines && (i == 0 || statements[i - 1].line != statements[i].line))
            runs[statements[i].line] += runs[statements[i].line] < 2;
    for (uint32_t i = 0; i < program->statement_count; i++) {
        bool is_own = statements[i].line && statements[i].line <= lines && runs[statements[i].line] == 1;
        plan->is_editable_before[i] = is_own && (i == 0 || statements[i - 1].line != statements[i].line);
        /* A fence in a comment shares the line of the instruction before it. */
        bool ends_line = i + 1 == program->statement_count || statements[i + 1].line != statements[i].line ||
                         !program->expanded;
        plan->is_editable_after[i] = is_own && ends_line;
    }
}

void plan_init(struct plan *plan, const struct program *program)
{
    uint32_t count = program->statement_count;
    *plan = (struct plan){program,
                          blocks_new(program),
                          g_new0(struct plan_entry *, count),
                          g_new(uint32_t, count),
                          g_new(bool, count),
                          g_new(bool, count),
                          g_new0(bool, count),
                          g_new0(uint16_t, count)};
    find_clauses(plan);
    find_editable(plan);
}

void plan_clear(struct plan *plan)
{
    for (uint32_t i = 0; i < plan->program->statement_count; i++)
        if (plan->entries[i]) {
            g_free(plan->entries[i]->before.code);
            g_free(plan->entries[i]->before.slots);
            g_free(plan->entries[i]->after.code);
            g_free(plan->entries[i]);
        }
    blocks_free(plan->blocks);
    g_free(plan->entries);
    g_free(plan->clause_of);
    g_free(plan->is_editable_before);
    g_free(plan->is_editable_after);
    g_free(plan->is_tolerated);
    g_free(plan->spared);
}

struct plan_entry *plan_entry_at(struct plan *plan, uint32_t statement)
{
    if (!plan->entries[statement])
        plan->entries[statement] =
            g_memdup2(&(struct plan_entry){{wait_none()}, {wait_none()}}, sizeof(struct plan_entry));
    return plan->entries[statement];
}

/* A wait may not stand inside a clause. Before it, the clause's own operations have not been counted yet. */
static struct repair hoisted_out_of_clause(const struct plan *plan, struct repair repair)
{
    uint32_t clause = plan->clause_of[repair.statement];
    if (clause == NO_STATEMENT || repair.after || (repair.cause > clause && repair.cause < repair.statement))
        return repair;
    struct counter_rules rules;
    counter_rules_init(&rules, plan->program, program_function_at(plan->program, clause));
    for (uint32_t i = clause + 1; i < repair.statement; i++) {
        struct effects effects = effects_of(&rules, plan->program->statements[i].instruction);
        for (unsigned k = 0; k < effects.event_count; k++) {
            uint8_t *count = &repair.wait.count[rules.streams[effects.events[k].stream].counter];
            *count -= *count > 0 && *count != WAIT_NONE;
        }
    }
    repair.statement = clause;
    return repair;
}

static void append_lines(char **code, const char *more)
{
    g_autofree char *earlier = *code;
    *code = earlier ? g_strconcat(earlier, "\n", more, NULL) : g_strdup(more);
}

bool plan_add(struct plan *plan, const struct repair *wanted, bool locks)
{
    const struct repair hoisted = hoisted_out_of_clause(plan, *wanted), *repair = &hoisted;
    if (!(repair->after ? plan->is_editable_after : plan->is_editable_before)[repair->statement])
        return false;
    struct plan_entry *entry = plan_entry_at(plan, repair->statement);
    struct addition *addition = repair->after ? &entry->after : &entry->before;
    struct wait before = addition->wait;
    wait_combine(&addition->wait, &repair->wait);
    addition->locked |= locks ? wait_counters(&repair->wait) : 0;
    bool is_new_code = repair->code && !(addition->code && g_str_has_suffix(addition->code, repair->code));
    if (is_new_code)
        append_lines(&addition->code, repair->code);
    return is_new_code || memcmp(&before, &addition->wait, sizeof before) != 0;
}

bool plan_add_slots(struct plan *plan, const struct repair *repair)
{
    /* Slots before a clause leave it whole, but do not part one member from another. */
    uint32_t clause = plan->clause_of[repair->statement];
    uint32_t statement =
        clause != NO_STATEMENT && clause + 1 == repair->statement ? clause : repair->statement;
    if (!plan->is_editable_before[statement])
        return false;
    append_lines(&plan_entry_at(plan, statement)->before.slots, repair->code);
    return true;
}

bool plan_spare(struct plan *plan, const struct repair *repair)
{
    uint32_t first = repair->cause < repair->statement ? repair->cause + 1 : repair->statement;
    for (uint32_t i = first; i <= repair->statement; i++)
        plan->spared[i] |= wait_counters(&repair->wait);
    bool is_news = !plan->is_tolerated[repair->statement];
    plan->is_tolerated[repair->statement] = true;
    return is_news;
}

bool plan_must_spare(const struct plan *plan, const struct repair *repair)
{
    return plan->spared[MIN(repair->statement + repair->after, plan->program->statement_count - 1)] &
           wait_counters(&repair->wait);
}
