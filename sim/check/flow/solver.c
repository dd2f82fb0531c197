#include "sim/check/flow/solver.h"

/* Nodes are taken in sweeps, each in reverse postorder, so a fact crosses any nest of loops in few visits. */
struct solver {
    struct inspection *inspection;
    struct routine *routine;
    const struct analysis *analysis;
    void *context;
    GPtrArray *spare; /* States that are free to be used again, which callees share. */
    void **states;    /* By node. Kept where paths may join again; elsewhere until the node is visited. */
    bool *is_queued;
    uint64_t *heap; /* Sweep, then node. */
    uint32_t heap_size, sweep;
    void *returned;
    /* Generated code calls the same few subroutines again and again, mostly in the same state. */
    const struct node *last_call;
    void *before_call, *after_call; /* The second is NULL if that call did not return. */
};

static void copy_state(const struct analysis *analysis, void *to, const void *from)
{
    if (analysis->copy)
        analysis->copy(to, from);
    else
        memcpy(to, from, analysis->state_size);
}

static void *duplicate(const struct solver *solver, const void *state)
{
    GPtrArray *spare = solver->spare;
    void *copy = spare->len ? spare->pdata[--spare->len] : g_malloc0(solver->analysis->state_size);
    copy_state(solver->analysis, copy, state);
    return copy;
}

static void release(const struct solver *solver, void *state)
{
    if (state)
        g_ptr_array_add(solver->spare, state);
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
        *into = duplicate(solver, from);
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

static bool solve_routine(struct solver solver, void *state);

static bool solve_afresh(const struct solver *solver, struct routine *callee, void *state)
{
    return solve_routine(
        (struct solver){solver->inspection, callee, solver->analysis, solver->context, solver->spare}, state);
}

static bool solve_callee(const struct solver *solver, struct routine *callee, void *state)
{
    const struct analysis *analysis = solver->analysis;
    size_t size = analysis->state_size;
    if (analysis->copy)
        return solve_afresh(solver, callee, state);
    if (callee->memo_analysis != analysis || memcmp(callee->memo, state, size) != 0) {
        callee->memo = memcpy(g_realloc(callee->memo, 2 * size), state, size);
        callee->memo_analysis = analysis;
        callee->memo_returns = solve_afresh(solver, callee, memcpy((char *)callee->memo + size, state, size));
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
            inside = duplicate(solver, state);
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
    release(solver, inside);
    release(solver, after);
    return returns;
}

static bool call_or_repeat(struct solver *solver, const struct node *node, void *state, uint32_t statement)
{
    size_t size = solver->analysis->state_size;
    if (solver->analysis->copy || node->calls_by_convention || node->callee_count < 2)
        return call(solver, node, state, statement);
    if (!solver->last_call || node->callees != solver->last_call->callees ||
        memcmp(state, solver->before_call, size) != 0) {
        release(solver, solver->before_call);
        release(solver, solver->after_call);
        solver->last_call = node;
        solver->before_call = duplicate(solver, state);
        solver->after_call = call(solver, node, state, statement) ? duplicate(solver, state) : NULL;
    } else if (solver->after_call) {
        memcpy(state, solver->after_call, size);
    }
    return solver->after_call;
}

static void leave(struct solver *solver, const struct node *node, void *state, uint32_t statement)
{
    bool is_body = solver->routine == solver->inspection->body;
    if (node->exit == EXIT_RETURN && is_body && solver->analysis->at_return)
        solver->analysis->at_return(solver->context, state, statement);
    if (node->exit == EXIT_RETURN && !is_body)
        merge(solver, &solver->returned, state, false);
    if (node->jumps_by_convention && !is_body) {
        void *after = duplicate(solver, state);
        apply_convention(solver, after, statement);
        merge(solver, &solver->returned, after, false);
        release(solver, after);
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
    if (node->exit == EXIT_CALL && !call_or_repeat(solver, node, state, block->end - 1))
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

static void sweep(struct solver *solver, void *state)
{
    const struct routine *routine = solver->routine;
    merge(solver, &solver->states[0], state, false);
    enqueue(solver, 0, false);
    if (routine->second_entry) {
        merge(solver, &solver->states[routine->second_entry], state, false);
        enqueue(solver, routine->second_entry, false);
    }
    while (solver->heap_size) {
        uint32_t node = dequeue(solver);
        copy_state(solver->analysis, state, solver->states[node]);
        if (routine_node(routine, node)->predecessors == 1 || node < routine->first_in_loop)
            release(solver, g_steal_pointer(&solver->states[node]));
        while (node != NO_BLOCK)
            node = visit(solver, node, state);
    }
}

static bool solve_routine(struct solver solver, void *state)
{
    uint32_t count = solver.routine->nodes->len;
    g_autofree uint64_t *room = solver.heap =
        g_malloc0_n(count, sizeof *room + sizeof(void *) + sizeof(bool));
    solver.states = (void **)(room + count);
    solver.is_queued = (bool *)(solver.states + count);
    sweep(&solver, state);
    for (uint32_t i = 0; i < count; i++)
        release(&solver, solver.states[i]);
    if (solver.returned)
        copy_state(solver.analysis, state, solver.returned);
    release(&solver, solver.returned);
    release(&solver, solver.before_call);
    release(&solver, solver.after_call);
    return solver.returned;
}

bool solve(struct inspection *inspection, struct routine *routine, const struct analysis *analysis,
           void *context, void *state)
{
    g_autoptr(GPtrArray) spare = g_ptr_array_new_with_free_func(g_free);
    bool returns = solve_routine((struct solver){inspection, routine, analysis, context, spare}, state);
    for (unsigned i = 0; analysis->clear && i < spare->len; i++)
        analysis->clear(spare->pdata[i]);
    return returns;
}
