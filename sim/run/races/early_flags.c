#include "sim/run/races/early_flags.h"

#include "sim/findings/advice.h"

struct flag_observer {
    struct observer observer;
    struct run_log *log;
    GHashTable *findings; /* By statement. */
};

/* A wave's note. */
struct wide_stores {
    uint32_t tick, statement; /* Of its latest at SCOPE_DEV or wider. No tick is none. */
    struct unwaited_signal {
        uint32_t number; /* Among the wave's signals, from 1. */
        uint32_t statement, store;
    } signals[2]; /* The latest that passed such a store, of even number and of odd. */
};

static void check_flag(struct flag_observer *self, const struct gpu_wave *writer)
{
    const struct program *program = self->log->program;
    FOR_EACH_WAVE(wave, writer->group) {
        const struct wide_stores *stores = wave->notes[self->observer.slot];
        const struct unwaited_signal *signal = &stores->signals[writer->barrier_waits % 2];
        if (wave == writer || signal->number != writer->barrier_waits ||
            g_hash_table_contains(self->findings, GUINT_TO_POINTER(signal->statement)))
            continue;
        struct finding *finding = finding_new(
            &rule_barrier_global_store, program, signal->statement, NULL,
            "a store may still be in flight here, and another wave then writes a flag that can overtake it");
        finding_add_note(finding, program, signal->store, "wave %u stores here", wave_index(wave));
        finding_add_note(finding, program, writer->statement, "wave %u writes the flag here",
                         wave_index(writer));
        struct wait wait = wait_none();
        wait_tighten(&wait, COUNTER_STORE, 0);
        finding_suggest_wait(finding, program, signal->statement, &wait);
        g_hash_table_insert(self->findings, GUINT_TO_POINTER(signal->statement), finding);
    }
}

static void write_issued(struct observer *observer, const struct access_event *event)
{
    const struct access_form *form = &event->operation->access;
    struct wide_stores *stores = event->wave->notes[observer->slot];
    if (event->space != SPACE_GLOBAL || form->scope < SCOPE_DEV || form->returns || event->is_copy)
        return;
    if (event->wave->barrier_waits > 0 && footprint_is_uniform(event->footprint, event->size))
        check_flag((struct flag_observer *)observer, event->wave);
    if (form->kind == ACCESS_STORE) {
        stores->tick = event->tick;
        stores->statement = event->statement;
    }
}

static void barrier_signalled(struct observer *observer, struct gpu_wave *wave)
{
    struct wide_stores *stores = wave->notes[observer->slot];
    const struct counter_queue *unwaited = &wave->counters[COUNTER_STORE];
    if (stores->tick && unwaited->count > 0 && counter_item(unwaited, 0)->tick <= stores->tick)
        stores->signals[(wave->signals + 1) % 2] =
            (struct unwaited_signal){wave->signals + 1, wave->statement, stores->statement};
}

static void concluded(struct observer *observer)
{
    struct flag_observer *self = (struct flag_observer *)observer;
    GPtrArray *findings = self->log->findings;
    for (unsigned i = 0; i < findings->len; i++)
        g_hash_table_remove(self->findings,
                            GUINT_TO_POINTER(((struct finding *)findings->pdata[i])->place.statement));
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, self->findings);
    for (void *finding; g_hash_table_iter_next(&iterator, NULL, &finding); g_hash_table_iter_steal(&iterator))
        g_ptr_array_add(findings, finding);
}

static void cleared(struct observer *observer)
{
    g_hash_table_unref(((struct flag_observer *)observer)->findings);
}

void observe_early_flags(struct gpu *gpu, struct run_log *log)
{
    static const struct observer_hooks hooks = {.write_issued = write_issued,
                                                .barrier_signalled = barrier_signalled,
                                                .concluded = concluded,
                                                .cleared = cleared};
    struct flag_observer *self = gpu_add_observer(gpu, sizeof *self, &hooks);
    self->observer.wave_note_bytes = sizeof(struct wide_stores);
    self->log = log;
    self->findings = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)finding_free);
}
