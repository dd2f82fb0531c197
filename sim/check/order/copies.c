/* LDS that is used while a copy to or from it is in flight. */
#include "sim/check/order/exposures.h"

static void judge_access(struct order_check *order, const struct exposure *exposures, unsigned count,
                         enum overlap wanted)
{
    struct inspection *inspection = order->inspection;
    uint32_t statement = exposures->statement;
    const struct claim *found = NULL;
    struct wait mend = wait_none();
    for (const struct exposure *exposure = exposures; exposure < exposures + count; exposure++) {
        const struct claim *copy = &exposure->operation;
        if (lds_overlap(order_access_of(order, copy), order_access_at(order, statement)) < wanted ||
            order_has_blamed(order, copy->statement))
            continue;
        found = found ? found : copy;
        claim_mend(copy, &inspection->rules, &mend);
    }
    if (!found)
        return;
    const struct opcode *opcode = instruction_at(inspection, statement)->opcode;
    struct finding *finding = inspection_report(
        inspection, &rule_lds_copy, statement, NULL,
        wanted == OVERLAP_SURELY ? "%s %s LDS while a copy %s the same address may still be in flight"
                                 : "%s %s LDS while a copy %s LDS may still be in flight, and the addresses "
                                   "are not provably apart",
        opcode->name, opcode->action == ACTION_LOAD ? "reads" : "overwrites",
        tag_operation(found->reg) == OPERATION_COPY_TO_LDS ? "to" : "from");
    if (!finding)
        return;
    finding->severity = wanted == OVERLAP_SURELY ? SEVERITY_ERROR : SEVERITY_WARNING;
    order_explain(order, finding, found, &mend);
    order_blame(order, exposures, count, &mend);
}

void judge_copies(struct order_check *order)
{
    exposures_sort(order->at_accesses);
    for (enum overlap wanted = OVERLAP_SURELY; wanted != OVERLAP_NEVER; wanted--)
        for (unsigned i = 0, count; i < order->at_accesses->len; i += count) {
            count = exposures_at_one_statement(order->at_accesses, i);
            judge_access(order, &g_array_index(order->at_accesses, struct exposure, i), count, wanted);
        }
}
