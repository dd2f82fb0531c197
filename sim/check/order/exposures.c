#include "sim/check/order/exposures.h"

#include "sim/check/flow/search.h"
#include "sim/findings/advice.h"

const struct lds_access *order_access_at(const struct order_check *order, uint32_t statement)
{
    return order->accesses ? g_hash_table_lookup(order->accesses, GUINT_TO_POINTER(statement)) : NULL;
}

/* An operation with no class stands for others too, which may be anywhere. */
const struct lds_access *order_access_of(const struct order_check *order, const struct claim *operation)
{
    return operation->reg >> TAG_ADDRESS_SHIFT ? order_access_at(order, operation->statement) : NULL;
}

void order_explain(struct order_check *order, struct finding *finding, const struct claim *operation,
                   const struct wait *mend)
{
    struct inspection *inspection = order->inspection;
    const struct opcode *opcode = instruction_at(inspection, operation->statement)->opcode;
    finding_add_note(
        finding, inspection->program, operation->statement, "%s%s may still be on %s",
        action_transfers_control(opcode->action) ? "a store made in this " : "this ", opcode->name,
        counter_name(inspection->program->target, inspection->rules.streams[operation->stream].counter));
    note_path(inspection, finding, operation->statement, operation->stream, finding->place.statement);
    inspection_mend(inspection, finding, mend);
}

void order_blame(struct order_check *order, const struct exposure *exposures, unsigned count,
                 const struct wait *mend)
{
    if (!order->blamed)
        order->blamed = g_hash_table_new(NULL, NULL);
    for (const struct exposure *exposure = exposures; exposure < exposures + count; exposure++)
        if (exposure->operation.age >=
            mend->count[order->inspection->rules.streams[exposure->operation.stream].counter])
            g_hash_table_add(order->blamed, GUINT_TO_POINTER(exposure->operation.statement));
}

bool order_has_blamed(const struct order_check *order, uint32_t operation)
{
    return order->blamed && g_hash_table_contains(order->blamed, GUINT_TO_POINTER(operation));
}

/* By statement, and then the youngest first. */
static int compare_exposures(const void *left, const void *right)
{
    const struct exposure *a = left, *b = right;
    if (a->statement != b->statement)
        return a->statement < b->statement ? -1 : 1;
    return a->operation.age - b->operation.age;
}

void exposures_sort(GArray *exposures)
{
    g_array_sort(exposures, compare_exposures);
}

unsigned exposures_at_one_statement(const GArray *exposures, unsigned first)
{
    const struct exposure *all = (const struct exposure *)exposures->data;
    unsigned end = first;
    while (end < exposures->len && all[end].statement == all[first].statement)
        end++;
    return end - first;
}
