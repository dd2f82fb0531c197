#include "sim/check/flow/solver.h"

/* Nodes are taken in sweeps, each in reverse postorder, so a fact crosses any nest of loops in few visits. */
struct solver {
    struct inspection *inspection;
    struct routine *routine;
    const struct analysis *analysis;
    void *context;
    void **states; /* By node. Kept where paths may join again; elsewhere until the node is visited. */
    bool *is_queued;
    uint64_t *heap; /* Sweep, then node. */
    uint32_t heap_size, sweep;
    void *returned;
};

static void copy_state(const struct analysis *analysis, void *to, const void *from)
{
    if (analysis->copy)
        analysis->copy(to, from);
    else
        memcpy(to, from, analysis->state_size);
}

static void *duplicate(const struct analysis *analysis, const void *state)
{
    void *copy = analysis->copy ? g_malloc0(analysis->state_size) : g_malloc(analysis->state_size);
    copy_state(analysis, copy, state);
    return copy;
}

static void release(const struct analysis *analysis, void *state)
{
    if (state && analysis->clear)
        analysis->clear(state);
    g_free(state);
}

static bool unite_bits(uint8_t *restrict into, const uint8_t *restrict from, size_t size)
{
    uint8_t gained = 0;
    for (size_t i = 0; i < size; i++) {
        gained |= from[i] & ~into[i];
        into[i] |= from[i];
    }
    return gained;
}

/* `*into` is NULL until some path gets there. */
static bool merge(const struct solver *solver, void **into, const void *from, bool goes_back)
{
    if (!*into) {
        *into = duplicate(solver->analysis, from);
        return true;
    }
    if (solver->analysis->join)
        return solver->analysis->join(solver->context, *into, from, goes_back);
    return unite_bits(*into, from, solver->analysis->state_size);
}

static void enqueue(struct solver *solver, uint32_t node, bool goes_back)
{
    if (solver->is_queued[node])
        return;
    solver->is_queued[node] = true;
    g_assert(solver->states[node] && solver->heap_size < solver->routine->nodes->len);
    uint64_t key = (uint64_t)(solver->sweep + goes_back) << 32 | node;
    uint32_t at = solver->heap_size++;
    for (; at > 0 && solver->heap[(at - 1) / 2] > key; at = (at - 1) / 2)
        solver->heap[at] = solver->heap[(at - 1) / 2];
    solver->heap[at] = key;
}

static uint32_t dequeue(struct solver *solver)
{
    uint64_t *heap = solver->heap, least = heap[0], moved = heap[--solver->heap_size];
    uint32_t at = 0;
    for (uint32_t child; (child = 2 * at + 1) < solver->heap_size; at = child) {
        child += child + 1 < solver->heap_size && heap[child + 1] < heap[child];
        if (heap[child] >= moved)
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
    solver->sweep = least >> 32;
    solver->is_queued[(uint32_t)least] = false;
    return (uint32_t)least;
}

/* Generated code calls the same few subroutines again and again, mostly in the same state. */
static bool solve_callee(const struct solver *solver, struct routine *callee, void *state)
{
    const struct analysis *analysis = solver->analysis;
    size_t size = analysis->state_size;
    if (analysis->copy)
        return solve(solver->inspection, callee, analysis, solver->context, state);
    if (callee->memo_analysis != analysis || memcmp(callee->memo, state, size) != 0) {
        callee->memo = memcpy(g_realloc(callee->memo, 2 * size), state, size);
        callee->memo_analysis = analysis;
        callee->memo_returns = solve(solver->inspection, callee, analysis, solver->context,
                                     memcpy((char *)callee->memo + size, state, size));
    }
    memcpy(state, (char *)callee->memo + size, size);
    return callee->memo_returns;
}

static void apply_convention(const struct solver *solver, void *state, uint32_t statement)
{
    if (solver->analysis->after_call)
        solver->analysis->after_call(solver->context, state, statement);
    else
        memset(state, 0, solver->analysis->state_size);
}

/* False if no callee comes back. */
static bool call(const struct solver *solver, const struct node *node, void *state, uint32_t statement)
{
    const struct analysis *analysis = solver->analysis;
    void *after = NULL, *inside = NULL;
    /* A call with no callee is one that no path reaches. */
    bool may_be_unchanged = !node->callee_count && !node->calls_by_convention;
    for (uint32_t i = 0; i < node->callee_count + node->calls_by_convention; i++) {
        struct routine *callee =
            i < node->callee_count ? solver->routine->callees->pdata[node->callees + i] : NULL;
        if (callee && analysis->passes_through && analysis->passes_through(solver->context, state, callee)) {
            may_be_unchanged = true;
            continue;
        }
        if (inside)
            copy_state(analysis, inside, state);
        else
            inside = duplicate(analysis, state);
        if (!callee)
            apply_convention(solver, inside, statement);
        if (!callee || solve_callee(solver, callee, inside))
            merge(solver, &after, inside, false);
    }
    if (after && may_be_unchanged)
        merge(solver, &state, after, false);
    else if (after)
        copy_state(analysis, state, after);
    bool returns = after || may_be_unchanged;
    release(analysis, inside);
    release(analysis, after);
    return returns;
}

static void leave(struct solver *solver, const struct node *node, void *state, uint32_t statement)
{
    bool is_body = solver->routine == solver->inspection->body;
    if (node->exit == EXIT_RETURN && is_body && solver->analysis->at_return)
        solver->analysis->at_return(solver->context, state, statement);
    if (node->exit == EXIT_RETURN && !is_body)
        merge(solver, &solver->returned, state, false);
    if (node->jumps_by_convention && !is_body) {
        void *after = duplicate(solver->analysis, state);
        apply_convention(solver, after, statement);
        merge(solver, &solver->returned, after, false);
        release(solver->analysis, after);
    }
}

/* Returns the node to go straight on to with the same state, or NO_BLOCK. */
static uint32_t visit(struct solver *solver, uint32_t index, void *state)
{
    const struct node *node = routine_node(solver->routine, index);
    const struct block *block = &solver->inspection->blocks->all[node->block];
    if (!inspection_spend(solver->inspection, block->end - block->first + node->callee_count))
        return NO_BLOCK;
    solver->analysis->walk(solver->context, state, block->first, block->end);
    if (node->exit == EXIT_CALL && !call(solver, node, state, block->end - 1))
        return NO_BLOCK;
    leave(solver, node, state, block->end - 1);

    uint32_t onward = NO_BLOCK;
    for (uint32_t i = 0; i < node->successor_count; i++) {
        uint32_t next = routine_successor(solver->routine, node, i);
        const struct node *successor = routine_node(solver->routine, next);
        const void *passed =
            solver->analysis->along_edge
                ? solver->analysis->along_edge(solver->context, state, node->block, successor->block)
                : state;
        if (successor->predecessors == 1 && i + 1 == node->successor_count) {
            onward = next;
            if (passed != state)
                copy_state(solver->analysis, state, passed);
        } else if (merge(solver, &solver->states[next], passed, next <= index)) {
            enqueue(solver, next, next <= index);
        }
    }
    return onward;
}

bool solve(struct inspection *inspection, struct routine *routine, const struct analysis *analysis,
           void *context, void *state)
{
    uint32_t count = routine->nodes->len;
    g_autofree void **states = g_new0(void *, count);
    g_autofree bool *is_queued = g_new0(bool, count);
    g_autofree uint64_t *heap = g_new(uint64_t, count);
    struct solver solver = {inspection, routine, analysis, context, states, is_queued, heap};
    merge(&solver, &states[0], state, false);
    enqueue(&solver, 0, false);
    if (routine->second_entry) {
        merge(&solver, &states[routine->second_entry], state, false);
        enqueue(&solver, routine->second_entry, false);
    }
    while (solver.heap_size) {
        uint32_t node = dequeue(&solver);
        copy_state(analysis, state, states[node]);
        if (routine_node(routine, node)->predecessors == 1 || node < routine->first_in_loop)
            release(analysis, g_steal_pointer(&states[node]));
        while (node != NO_BLOCK)
            node = visit(&solver, node, state);
    }
    for (uint32_t i = 0; i < count; i++)
        release(analysis, states[i]);
    if (!solver.returned)
        return false;
    copy_state(analysis, state, solver.returned);
    release(analysis, solver.returned);
    return true;
}
