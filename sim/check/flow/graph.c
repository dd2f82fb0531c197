#include "sim/check/flow/graph.h"

void routines_for_each_statement(struct inspection *inspection,
                                 void (*visit)(struct inspection *inspection, uint32_t statement))
{
    for (unsigned i = 0; i < inspection->routines->len; i++) {
        const struct routine *routine = inspection->routines->pdata[i];
        for (uint32_t k = 0; k < routine->nodes->len; k++) {
            const struct block *block = &inspection->blocks->all[routine_node(routine, k)->block];
            for (uint32_t statement = block->first; statement < block->end; statement++)
                visit(inspection, statement);
        }
    }
}
