#include "sim/check/inspection.h"

#include "base/sorted.h"
#include "sim/findings/advice.h"
#include "sim/findings/rules.h"
#include "sim/memory_system.h"

static unsigned synchronising_tag(const struct target *target, const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    bool is_global =
        opcode->unit == UNIT_SMEM || (unit_is_vmem(opcode->unit) && opcode->unit != UNIT_SCRATCH);
    if (!is_global || opcode->action < ACTION_LOAD || opcode->action > ACTION_ATOMIC ||
        cache_effect_of(memory_system_of(target), instruction, MEMORY_FINE).scope < SCOPE_DEV)
        return 0;
    return instruction->has_result ? TAG_POLL : opcode->action == ACTION_LOAD ? 0 : TAG_FLAG;
}

const struct effects *inspection_learn_effects(struct inspection *inspection,
                                               const struct instruction *instruction)
{
    struct workspace *workspace = inspection->workspace;
    struct effects effects = effects_of(&inspection->rules, instruction);
    if (effects.event_count)
        effects.tag |= synchronising_tag(inspection->program->target, instruction);
    /* Most instructions are plain arithmetic, and can share one entry. */
    const struct effects **recent = &workspace->recent_effects[instruction->opcode->unit];
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): unequal padding costs only a second entry. */
    if (!*recent || memcmp(*recent, &effects, sizeof effects) != 0)
        *recent = arena_copy(&workspace->arena, &effects, sizeof effects);
    return workspace->effects[instruction->id] = *recent;
}

const struct kernel_metadata *inspection_metadata(const struct inspection *inspection, bool with_arguments)
{
    GHashTable **all = &inspection->workspace->metadata[with_arguments];
    if (!*all) {
        struct problems ignored = {0};
        *all = with_arguments ? kernel_metadata_read_all(inspection->program, &ignored)
                              : kernel_metadata_read_sizes(inspection->program);
        problems_clear(&ignored);
    }
    return g_hash_table_lookup(*all, inspection->function->name);
}

uint32_t inspection_fresh_marks(struct inspection *inspection, uint32_t count)
{
    struct workspace *workspace = inspection->workspace;
    if (workspace->last_mark >= UINT32_MAX - count) {
        memset(workspace->marks, 0, inspection->blocks->count * sizeof *workspace->marks);
        workspace->last_mark = 0;
    }
    workspace->last_mark += count;
    return workspace->last_mark - count + 1;
}

bool inspection_spend(struct inspection *inspection, uint32_t statements)
{
    inspection->budget -= statements;
    if (inspection->budget < 0)
        inspection_report(inspection, &rule_undecided, inspection->function->first, NULL,
                          "undecided: the paths of this function were too many to follow to the end");
    return inspection->budget >= 0;
}

static int compare_statements(const void *a, const void *b, G_GNUC_UNUSED void *unused)
{
    return COMPARE(GPOINTER_TO_UINT(a), GPOINTER_TO_UINT(b));
}

GTree *statement_tree_new(GDestroyNotify free_value)
{
    return g_tree_new_full(compare_statements, NULL, NULL, free_value);
}

struct finding *inspection_report(struct inspection *inspection, const struct rule *rule, uint32_t statement,
                                  const struct operand *operand, const char *format, ...)
{
    unsigned index = 0;
    while (rule_at(index) != rule)
        index++;
    if (!g_hash_table_add(inspection->reported, pair_key(index, statement)))
        return NULL;

    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    struct finding *finding = finding_new(rule, inspection->program, statement, operand, "%s", message);
    g_ptr_array_add(inspection->report->findings, finding);
    return finding;
}

void inspection_add_repair(struct inspection *inspection, struct repair repair)
{
    if (inspection->options->repairs)
        g_array_append_val(inspection->report->repairs, repair);
    else
        g_free(repair.code);
}

void inspection_mend(struct inspection *inspection, struct finding *finding, const struct wait *wait)
{
    finding_suggest_wait(finding, inspection->program, finding->place.statement, wait);
    inspection_add_repair(inspection,
                          (struct repair){finding->rule, finding->place.statement, .wait = *wait});
}

void inspection_mend_with(struct inspection *inspection, struct finding *finding, const char *code)
{
    finding_suggest(finding, inspection->program, finding->place.statement, "before", code);
    inspection_add_repair(inspection, (struct repair){finding->rule, finding->place.statement,
                                                      .wait = wait_none(), .code = g_strdup(code)});
}
