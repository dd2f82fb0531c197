#include "sim/check/flow/graph.h"

struct footprint function_footprint(const struct inspection *inspection)
{
    struct footprint all = {0};
    for (unsigned i = 0; i < inspection->routines->len; i++) {
        const struct routine *routine = inspection->routines->pdata[i];
        for (uint32_t k = 0; k < routine->nodes->len; k++) {
            const struct block *block = &inspection->blocks->all[routine_node(routine, k)->block];
            footprint_add(&all, block_footprint(inspection, block->first, block->end));
        }
    }
    return all;
}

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

struct jump_targets *jump_targets_new(void)
{
    struct jump_targets *ways = g_new0(struct jump_targets, 1);
    ways->blocks = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    return ways;
}

void jump_targets_free(void *ways)
{
    g_array_unref(((struct jump_targets *)ways)->blocks);
    g_free(ways);
}

bool jump_targets_add(struct jump_targets *ways, uint32_t block)
{
    unsigned at = ways->blocks->len;
    while (at > 0 && g_array_index(ways->blocks, uint32_t, at - 1) > block)
        at--;
    bool is_new = at == 0 || g_array_index(ways->blocks, uint32_t, at - 1) != block;
    if (is_new)
        g_array_insert_val(ways->blocks, at, block);
    return is_new;
}

struct jump_targets *routine_jump(const struct routine *routine, uint32_t block)
{
    struct jump_targets *ways = g_hash_table_lookup(routine->jumps, GUINT_TO_POINTER(block));
    if (!ways)
        g_hash_table_insert(routine->jumps, GUINT_TO_POINTER(block), ways = jump_targets_new());
    return ways;
}
