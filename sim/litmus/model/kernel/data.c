#include "sim/litmus/model/kernel/data.h"

#include "sim/litmus/model/engine.h"
#include "sim/litmus/model/future.h"
#include "sim/litmus/model/kernel/races.h"

const struct missed_write *data_missed_writes(struct model *model, unsigned *count)
{
    uint32_t number = model->is_kernel ? model_data(model)[DATA_MISSED] : 0;
    const struct missed_write *writes = number ? intern_entry(&model->core->missed_writes, number - 1) : NULL;
    *count = writes ? interned_size(writes) / sizeof *writes : 0;
    return writes;
}

/* With room for one more. */
static struct missed_write *copy_missed_writes(struct model *model, unsigned *count)
{
    const struct missed_write *writes = data_missed_writes(model, count);
    struct missed_write *copy = g_new(struct missed_write, *count + 1);
    return writes ? memcpy(copy, writes, *count * sizeof *copy) : copy;
}

/* The sets are disjoint, so their first lines tell them apart. */
static int compare_writes(const void *a, const void *b)
{
    return memcmp(((const struct missed_write *)a)->bytes, ((const struct missed_write *)b)->bytes,
                  sizeof(struct line_bytes));
}

void data_set_missed_writes(struct model *model, struct missed_write *writes, unsigned count)
{
    unsigned kept = 0;
    for (const struct missed_write *write = writes; write < writes + count; write++)
        if (write->bytes && (write->threads[CACHE_SCALAR] | write->threads[CACHE_GL0] |
                             write->threads[CACHE_GL1] | write->threads[CACHE_GL2]))
            writes[kept++] = *write;
    qsort(writes, kept, sizeof *writes, compare_writes);
    model_data(model)[DATA_MISSED] =
        kept ? intern(&model->core->missed_writes, writes, kept * sizeof *writes) + 1 : 0;
}

static void apply_invalidate(const struct model *model, unsigned thread, const struct request *request,
                             uint32_t *threads)
{
    if (request_uses(request, CACHE_SCALAR))
        threads[CACHE_SCALAR] &= ~model->peers[thread];
    if (request_uses(request, CACHE_GL1))
        threads[CACHE_GL1] &= ~model->mates[thread];
    if (request_uses(request, CACHE_GL0))
        threads[CACHE_GL0] = (threads[CACHE_GL0] & ~model->neighbours[thread]) |
                             (threads[CACHE_GL1] & model->neighbours[thread]);
}

/* The read keeps its place behind the wave's vector invalidates, though they have yet to happen. A write too
 * may miss one that another shader engine holds, and be overwritten by it. */
static void check_freshness(struct model *model, unsigned thread, const struct request *request)
{
    const struct thread_state *state = model_thread(model, thread);
    unsigned count;
    const struct missed_write *writes = data_missed_writes(model, &count);
    for (unsigned i = 0; i < count; i++) {
        struct missed_write write = writes[i];
        if (!(write.homes & request->transfer->homes) ||
            !byte_sets_meet(request->transfer->bytes, write.bytes).mask)
            continue;
        for (const struct request *older = state->requests; older < state->requests + state->count; older++)
            if (request_invalidates(older) && older->path == PATH_VECTOR && older->phase == PHASE_ISSUED &&
                !older->is_passable)
                apply_invalidate(model, thread, older, write.threads);
        for (enum cache_level level = CACHE_LEVEL_COUNT; level-- > 0;)
            if ((write.threads[level] >> thread & 1) &&
                (level == CACHE_GL2 || request_may_hit(model, request, level)))
                races_check_stale(model, thread, request, level, write.bytes, write.statement);
    }
}

void data_issue(struct model *model, unsigned thread, const struct request *request, uint64_t *found)
{
    const struct transfer *transfer = request->transfer;
    uint32_t *store = &model_data(
        model)[request->path == PATH_LDS ? DATA_LDS + model->test->threads[thread].workgroup : DATA_GLOBAL];
    struct store_editor editor = {&model->core->surroundings.bytes, *store};
    bool matters = request_reads(request);
    for (unsigned i = 0; i < transfer->piece_count; i++) {
        found[i] = piece_perform(transfer->operation, &transfer->pieces[i],
                                 store_at(&editor, transfer->pieces[i].place, request_writes(request)));
        matters |= model->holds_stores && found[i] != transfer->pieces[i].value;
    }
    *store = store_close(&editor);
    if (matters && request->path != PATH_LDS)
        check_freshness(model, thread, request);
    data_note_write(model, thread, request);
    if (request->returns) {
        struct thread_state *state = model->thread_drafts[thread];
        state->node = reply_node(automaton_reply(model->automata[thread], state->node, transfer, found));
    }
}

/* Only one order of atomics that commute is tried. In another, the earlier could have been the last. */
static void merge_atomics(struct missed_write *later, const struct missed_write *earlier)
{
    for (enum cache_level level = 0; level < CACHE_GL2; level++) {
        if (earlier->threads[level] & ~later->threads[level])
            later->statement = NO_STATEMENT;
        later->threads[level] |= earlier->threads[level];
    }
    if (earlier->statement == NO_STATEMENT)
        later->statement = NO_STATEMENT;
}

void data_note_write(struct model *model, unsigned thread, const struct request *request)
{
    if (!request_writes(request) || request->path == PATH_LDS)
        return;
    const struct transfer *transfer = request->transfer;
    unsigned count;
    g_autofree struct missed_write *writes = copy_missed_writes(model, &count);
    uint32_t all = litmus_all_threads(model->test);
    writes[count] = (struct missed_write){
        transfer->bytes,
        transfer->homes,
        {[CACHE_SCALAR] = all,
         [CACHE_GL0] = all & ~model->neighbours[thread],
         [CACHE_GL1] = model->switches & SWITCH_GL1_BUFFER ? 0 : all & ~model->mates[thread],
         [CACHE_GL2] = request_is_near(model, request) ? all & ~model->mates[thread] : 0},
        request->statement};
    for (struct missed_write *old = writes; old < writes + count; old++) {
        if (!(old->homes & transfer->homes))
            continue;
        const struct byte_set *left =
            byte_set_minus(&model->core->surroundings.bytes, old->bytes, transfer->bytes);
        if (left != old->bytes && request->kind == REQUEST_ATOMIC && !request->returns)
            merge_atomics(&writes[count], old);
        old->bytes = left;
    }
    data_set_missed_writes(model, writes, count + 1);
}

void data_invalidate(struct model *model, unsigned thread, const struct request *request)
{
    if (!data_is_stale(model, thread, request))
        return;
    unsigned count;
    g_autofree struct missed_write *writes = copy_missed_writes(model, &count);
    for (unsigned i = 0; i < count; i++)
        apply_invalidate(model, thread, request, writes[i].threads);
    data_set_missed_writes(model, writes, count);
}

bool data_is_stale(struct model *model, unsigned thread, const struct request *invalidate)
{
    unsigned count;
    const struct missed_write *writes = data_missed_writes(model, &count);
    for (unsigned i = 0; i < count; i++) {
        struct missed_write after = writes[i];
        apply_invalidate(model, thread, invalidate, after.threads);
        for (enum cache_level level = 0; level < CACHE_GL2; level++)
            if (writes[i].threads[level] & ~after.threads[level])
                return true;
    }
    return false;
}

static bool is_held_by(const struct missed_write *write, unsigned thread)
{
    return write->threads[CACHE_GL2] && !(write->threads[CACHE_GL2] >> thread & 1);
}

uint64_t data_held_homes(struct model *model, unsigned thread)
{
    unsigned count;
    const struct missed_write *writes = data_missed_writes(model, &count);
    uint64_t homes = 0;
    for (unsigned i = 0; i < count; i++)
        homes |= is_held_by(&writes[i], thread) ? writes[i].homes : 0;
    return homes;
}

/* Until now, other engines' caches could fetch the old values again. */
void data_write_back(struct model *model, unsigned thread)
{
    if (!data_held_homes(model, thread))
        return;
    unsigned count;
    g_autofree struct missed_write *writes = copy_missed_writes(model, &count);
    for (struct missed_write *write = writes; write < writes + count; write++) {
        if (!is_held_by(write, thread))
            continue;
        for (enum cache_level level = 0; level < CACHE_GL2; level++)
            if (level != CACHE_GL1 || !(model->switches & SWITCH_GL1_BUFFER))
                write->threads[level] |= write->threads[CACHE_GL2];
        write->threads[CACHE_GL2] = 0;
    }
    data_set_missed_writes(model, writes, count);
}

/* Of the threads that may have missed the write at the level, those to which that can still matter. Those
 * outside its engine go together, as they also tell which engine that is. */
static uint32_t still_concerned(const struct model *model, const struct missed_write *write,
                                enum cache_level level)
{
    uint32_t threads = 0;
    FOR_EACH_BIT(t, write->threads[level]) {
        const struct future *future = model_node(model, t)->future;
        uint64_t homes = level == CACHE_GL2 ? future->use[FUTURE_ALL].reads | future->use[FUTURE_ALL].writes
                                            : future->reads_from[level];
        threads |= (uint32_t)((homes & write->homes) != 0) << t;
    }
    return level == CACHE_GL2 && threads ? write->threads[level] : threads;
}

void data_forget_unread(struct model *model)
{
    unsigned count;
    const struct missed_write *writes = data_missed_writes(model, &count);
    g_autofree struct missed_write *changed = NULL;
    for (unsigned i = 0; i < count; i++)
        for (enum cache_level level = 0; level < CACHE_LEVEL_COUNT; level++) {
            uint32_t threads = still_concerned(model, &writes[i], level);
            if (threads == writes[i].threads[level])
                continue;
            changed = changed ? changed : copy_missed_writes(model, &count);
            changed[i].threads[level] = threads;
        }
    if (changed)
        data_set_missed_writes(model, changed, count);
}
