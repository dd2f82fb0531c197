#include "sim/check/flow/search.h"

static void add_edge(GHashTable *edges, uint32_t from, uint32_t to)
{
    GArray *successors = g_hash_table_lookup(edges, GUINT_TO_POINTER(from));
    if (!successors)
        g_hash_table_insert(edges, GUINT_TO_POINTER(from),
                            successors = g_array_sized_new(FALSE, FALSE, sizeof to, 2));
    g_array_append_val(successors, to);
}

static void add_edges_of(GHashTable *edges, const struct routine *routine, const struct node *node)
{
    for (uint32_t i = 0; i < node->callee_count; i++) {
        const struct routine *callee = routine->callees->pdata[node->callees + i];
        add_edge(edges, node->block, callee->entry);
        for (uint32_t k = 0; k < callee->nodes->len && node->successor_count; k++)
            if (routine_node(callee, k)->exit == EXIT_RETURN)
                add_edge(edges, routine_node(callee, k)->block, node->block + 1);
    }
    for (uint32_t i = 0; i < node->successor_count && (node->exit != EXIT_CALL || node->calls_by_convention);
         i++)
        add_edge(edges, node->block, routine_node(routine, routine_successor(routine, node, i))->block);
}

const GArray *blocks_after(struct inspection *inspection, uint32_t block)
{
    if (!inspection->edges) {
        inspection->edges = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
        for (unsigned i = 0; i < inspection->routines->len; i++) {
            const struct routine *routine = inspection->routines->pdata[i];
            for (uint32_t k = 0; k < routine->nodes->len; k++)
                add_edges_of(inspection->edges, routine, routine_node(routine, k));
        }
    }
    return g_hash_table_lookup(inspection->edges, GUINT_TO_POINTER(block));
}

static void queue_block(uint32_t *marks, uint32_t block, uint32_t seen, GArray *queue)
{
    if (marks[block] != seen)
        g_array_append_val(queue, block);
    marks[block] = seen;
}

/* Most searches meet only plain branches, and so never need the table of edges. */
static void queue_successors(struct inspection *inspection, uint32_t index, uint32_t seen, GArray *queue)
{
    const struct blocks *blocks = inspection->blocks;
    const struct block *block = &blocks->all[index];
    uint32_t *marks = inspection->workspace->marks;
    if (block_exit(blocks, index)->opcode->action >= ACTION_CALL ||
        (block->target != NO_BLOCK && block_starts_convention(blocks, block->target))) {
        const GArray *next = blocks_after(inspection, index);
        for (unsigned i = 0; next && i < next->len; i++)
            queue_block(marks, g_array_index(next, uint32_t, i), seen, queue);
        return;
    }
    if (block->target != NO_BLOCK)
        queue_block(marks, block->target, seen, queue);
    if (block->falls_through)
        queue_block(marks, index + 1, seen, queue);
}

void search_after(struct inspection *inspection, uint32_t statement, search_visitor visit, void *context)
{
    uint32_t seen = inspection_fresh_marks(inspection, 1);
    uint32_t start = block_of(inspection->blocks, statement);
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_val(queue, start);
    for (unsigned head = 0; head < queue->len; head++) {
        uint32_t index = g_array_index(queue, uint32_t, head);
        const struct block *block = &inspection->blocks->all[index];
        enum search_step step = SEARCH_ON;
        uint32_t first = head ? block->first : statement + 1, at = first;
        while (step == SEARCH_ON && at < block->end)
            step = visit(context, at++);
        if (!inspection_spend(inspection, at - first + 1) || step == SEARCH_STOP)
            return;
        if (step == SEARCH_ON)
            queue_successors(inspection, index, seen, queue);
    }
}
