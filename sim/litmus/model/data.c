#include "sim/litmus/model/data.h"

#include "sim/litmus/model/future.h"
#include "sim/litmus/model/races.h"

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
        if (write->bytes &&
            (write->threads[CACHE_SCALAR] | write->threads[CACHE_GL0] | write->threads[CACHE_GL1]))
            writes[kept++] = *write;
    qsort(writes, kept, sizeof *writes, compare_writes);
    model_data(model)[DATA_MISSED] =
        kept ? intern(&model->core->missed_writes, writes, kept * sizeof *writes) + 1 : 0;
}

static void apply_invalidate(const struct model *model, unsigned thread, const struct request *request,
                             uint32_t threads[CACHE_GL2])
{
    if (request_uses(request, CACHE_SCALAR))
        threads[CACHE_SCALAR] &= ~model->peers[thread];
    if (request_uses(request, CACHE_GL1))
        threads[CACHE_GL1] &= ~model->peers[thread];
    if (request_uses(request, CACHE_GL0))
        threads[CACHE_GL0] = (threads[CACHE_GL0] & ~model->neighbours[thread]) |
                             (threads[CACHE_GL1] & model->neighbours[thread]);
}

/* The read keeps its place behind the wave's vector invalidates, though they have yet to happen. */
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
            if (request_invalidates(older) && older->path == PATH_VECTOR && older->phase == PHASE_ISSUED)
                apply_invalidate(model, thread, older, write.threads);
        for (enum cache_level level = CACHE_GL2; level-- > 0;)
            if ((write.threads[level] >> thread & 1) && request_may_hit(model, request, level))
                races_check_stale(model, thread, request, level, write.bytes, write.statement);
    }
}

void data_issue(struct model *model, unsigned thread, const struct request *request)
{
    const struct transfer *transfer = request->transfer;
    if (request_reads(request) && request->path != PATH_LDS)
        check_freshness(model, thread, request);
    uint32_t *store = &model_data(
        model)[request->path == PATH_LDS ? DATA_LDS + model->test->threads[thread].workgroup : DATA_GLOBAL];
    struct store_editor editor = {&model->core->surroundings.bytes, *store};
    uint64_t found[MAX_PIECES];
    for (unsigned i = 0; i < transfer->piece_count; i++)
        found[i] = piece_perform(transfer->operation, &transfer->pieces[i],
                                 store_at(&editor, transfer->pieces[i].place, request_writes(request)));
    *store = store_close(&editor);
    data_note_write(model, thread, request);
    if (request->returns) {
        struct thread_state *state = model->thread_drafts[thread];
        state->node = reply_node(automaton_reply(model->automata[thread], state->node, transfer, found));
    }
}

void data_note_write(struct model *model, unsigned thread, const struct request *request)
{
    if (!request_writes(request) || request->path == PATH_LDS)
        return;
    const struct transfer *transfer = request->transfer;
    unsigned count;
    g_autofree struct missed_write *writes = copy_missed_writes(model, &count);
    for (unsigned i = 0; i < count; i++)
        if (writes[i].homes & transfer->homes)
            writes[i].bytes =
                byte_set_minus(&model->core->surroundings.bytes, writes[i].bytes, transfer->bytes);
    uint32_t all = UINT32_MAX >> (32 - model->test->thread_count);
    writes[count] = (struct missed_write){
        transfer->bytes,
        transfer->homes,
        {[CACHE_SCALAR] = all,
         [CACHE_GL0] = all & ~model->neighbours[thread],
         [CACHE_GL1] = model->switches & SWITCH_GL1_BUFFER ? 0 : all & ~model->peers[thread]},
        request->statement};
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

void data_forget_unread(struct model *model)
{
    unsigned count;
    const struct missed_write *writes = data_missed_writes(model, &count);
    g_autofree struct missed_write *changed = NULL;
    for (unsigned i = 0; i < count; i++)
        for (enum cache_level level = 0; level < CACHE_GL2; level++)
            FOR_EACH_BIT(t, writes[i].threads[level]) {
                if (model_node(model, t)->future->reads_from[level] & writes[i].homes)
                    continue;
                changed = changed ? changed : copy_missed_writes(model, &count);
                changed[i].threads[level] &= ~(1U << t);
            }
    if (changed)
        data_set_missed_writes(model, changed, count);
}
