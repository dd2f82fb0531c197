#include "sim/run/races/publications.h"

#include "sim/check/inspection.h"
#include "sim/findings/advice.h"
#include "sim/run/inquiry.h"

static void check_flag(struct inquiry *inquiry, const struct gpu_wave *writer)
{
    FOR_EACH_WAVE(wave, writer->group) {
        const struct access_record *store = &wave->store_at_signal;
        const struct mark *mark =
            store->tick && wave != writer ? clock_mark(writer->order.known, wave->number) : NULL;
        if (!mark || store->tick > mark->ticks[ISSUED] || store->tick <= mark->ticks[DONE_STORES] ||
            g_hash_table_contains(inquiry->early_flags, GUINT_TO_POINTER(mark->statement)))
            continue;
        const struct program *program = wave->code->program;
        struct finding *finding = finding_new(
            &rule_barrier_global_store, program, mark->statement, NULL,
            "a store may still be in flight here, and another wave then writes a flag that can overtake it");
        finding_add_note(finding, program, store->statement, "wave %u stores here",
                         (unsigned)(wave - wave->group->waves));
        finding_add_note(finding, program, writer->statement, "wave %u writes the flag here",
                         (unsigned)(writer - wave->group->waves));
        struct wait wait = wait_none();
        wait_tighten(&wait, COUNTER_STORE, 0);
        finding_suggest_wait(finding, program, mark->statement, &wait);
        g_hash_table_insert(inquiry->early_flags, GUINT_TO_POINTER(mark->statement), finding);
    }
}

void publications_write(struct gpu *gpu, struct gpu_wave *wave, const struct access_form *form,
                        bool is_uniform)
{
    if (form->scope < SCOPE_DEV || form->returns || !gpu->inquiry->detector.wgp_mode)
        return;
    if (is_uniform)
        check_flag(gpu->inquiry, wave);
    if (form->kind == ACCESS_STORE)
        wave->wide_store =
            (struct access_record){wave->number, wave->order.own.ticks[ISSUED], wave->statement};
}

void publications_report(struct inquiry *inquiry)
{
    for (unsigned i = 0; i < inquiry->findings->len; i++) {
        const struct finding *finding = inquiry->findings->pdata[i];
        g_hash_table_remove(inquiry->early_flags, GUINT_TO_POINTER(finding->place.statement));
    }
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, inquiry->early_flags);
    for (void *finding; g_hash_table_iter_next(&iterator, NULL, &finding); g_hash_table_iter_steal(&iterator))
        g_ptr_array_add(inquiry->findings, finding);
}
