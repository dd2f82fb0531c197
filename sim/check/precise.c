/* Precise memory: each access is waited for at once, so that a fault is reported at the right instruction. */
#include "sim/check/flow/graph.h"
#include "sim/check/passes.h"
#include "sim/findings/advice.h"

static struct wait wait_needed(struct inspection *inspection, const struct instruction *instruction)
{
    const struct effects *effects = effects_for(inspection, instruction);
    struct wait wait = wait_none();
    for (unsigned i = 0; i < effects->event_count; i++) {
        enum counter counter = inspection->rules.streams[effects->events[i].stream].counter;
        if (counter < COUNTER_EXP)
            wait_tighten(&wait, counter, 0);
    }
    return wait;
}

static void judge_access(struct inspection *inspection, uint32_t statement)
{
    const struct program *program = inspection->program;
    if (!action_accesses_memory(instruction_at(inspection, statement)->opcode->action))
        return;
    struct wait needed = wait_needed(inspection, instruction_at(inspection, statement));
    for (uint32_t i = statement + 1;
         i < program->statement_count && instruction_at(inspection, i)->opcode->action == ACTION_WAIT; i++)
        for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
            if (effects_for(inspection, instruction_at(inspection, i))->wait.count[counter] == 0)
                needed.count[counter] = WAIT_NONE;
    if (wait_counters(&needed) == 0)
        return;
    struct finding *finding = inspection_report(inspection, &rule_precise_memory, statement, NULL,
                                                "%s is not followed directly by a wait for it",
                                                instruction_at(inspection, statement)->opcode->name);
    if (!finding)
        return;
    g_autofree char *code = wait_code(program->target, &needed);
    finding_suggest(finding, program, statement, "after", code);
    inspection_add_repair(inspection, (struct repair){&rule_precise_memory, statement, true, needed});
}

void check_precise_memory(struct inspection *inspection)
{
    if (inspection->options->precise_memory)
        routines_for_each_statement(inspection, judge_access);
}
