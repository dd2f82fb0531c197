#include "sim/run/races/races.h"

#include "sim/findings/advice.h"
#include "sim/run/races/detector.h"
#include "sim/run/races/polls.h"
#include "sim/run/races/verdicts.h"

struct race_observer {
    struct observer observer;
    struct run_log *log;
    unsigned clock_depth;
    struct detector detector;
    struct shadow shadow; /* Of global memory. */
    struct polls polls;
    GHashTable *early_flags; /* Findings, by statement. */
};

struct wave_notes {
    struct wave_order order;
    GArray *handovers; /* Of accesses that are still to be performed. */
    struct access_record wide_store,
        store_at_signal; /* Its latest at SCOPE_DEV or wider, and that as of its signal. */
};

struct workgroup_notes {
    struct shadow shadow;
    struct quiet_reads *quiet;
    struct release *gathered[2]; /* What the signals publish: for the phase under way, and for the next. */
    struct release *published;
    struct wave_notes waves[];
};

static struct wave_notes *notes_of(const struct observer *observer, const struct gpu_wave *wave)
{
    struct wave_notes *notes = wave->notes[observer->slot];
    notes->order.own.ticks[ISSUED] = wave->tick;
    return notes;
}

static void workgroup_started(struct observer *observer, struct workgroup *group)
{
    struct race_observer *self = (struct race_observer *)observer;
    struct workgroup_notes *notes = g_malloc0(sizeof *notes + group->wave_count * sizeof notes->waves[0]);
    group->notes[observer->slot] = notes;
    notes->shadow.keeper = &self->detector.lds_histories;
    notes->quiet = quiet_reads_new(group->waves[0].number, group->wave_count);
    for (unsigned i = 0; i < group->wave_count; i++) {
        group->waves[i].notes[observer->slot] = &notes->waves[i];
        order_init(&notes->waves[i].order, group->waves[i].number, group->number, self->clock_depth);
        notes->quiet->users[i].order = &notes->waves[i].order;
    }
}

static void workgroup_removed(struct observer *observer, struct workgroup *group)
{
    struct workgroup_notes *notes = group->notes[observer->slot];
    for (struct wave_notes *wave = notes->waves; wave < notes->waves + group->wave_count; wave++) {
        order_clear(&wave->order);
        for (unsigned i = 0; wave->handovers && i < wave->handovers->len; i++)
            release_unref(g_array_index(wave->handovers, struct handover, i).release);
        g_clear_pointer(&wave->handovers, g_array_unref);
    }
    release_unref(notes->gathered[0]);
    release_unref(notes->gathered[1]);
    release_unref(notes->published);
    shadow_clear(&notes->shadow, true);
    quiet_reads_free(notes->quiet);
    g_free(notes);
}

/* A signal publishes only what its wave has waited for. */
static void publish(struct observer *observer, struct gpu_wave *wave, enum channel channel)
{
    struct workgroup_notes *group = wave->group->notes[observer->slot];
    struct release *release = order_release(&notes_of(observer, wave)->order, channel, wave->statement);
    release_join(&group->gathered[wave->signals > wave->group->barrier.completed], release);
    release_unref(release);
}

static void wave_ended(struct observer *observer, struct gpu_wave *wave)
{
    struct workgroup_notes *group = wave->group->notes[observer->slot];
    group->quiet->users[wave_index(wave)].order = NULL;
    if (wave->group->live > 0)
        publish(observer, wave, THROUGH_END);
}

static void barrier_signalled(struct observer *observer, struct gpu_wave *wave)
{
    struct wave_notes *notes = notes_of(observer, wave);
    publish(observer, wave, THROUGH_BARRIER);
    notes->order.is_in_window = true;
    notes->order.barrier_tick = wave->tick + 1;
    notes->store_at_signal = notes->wide_store;
}

static void barrier_opened(struct observer *observer, struct workgroup *group)
{
    struct workgroup_notes *notes = group->notes[observer->slot];
    if (notes->gathered[0]) {
        release_unref(notes->published);
        notes->published = notes->gathered[0];
    }
    notes->gathered[0] = g_steal_pointer(&notes->gathered[1]);
}

static void barrier_passed(struct observer *observer, struct gpu_wave *wave)
{
    struct workgroup_notes *group = wave->group->notes[observer->slot];
    struct wave_order *order = &notes_of(observer, wave)->order;
    order->is_in_window = false;
    order_acquire(order, group->published, wave->statement);
}

static void waited(struct observer *observer, struct gpu_wave *wave, enum counter counter, uint32_t tick)
{
    struct wave_order *order = &notes_of(observer, wave)->order;
    order_waited(order, counter, tick);
    /* Operations that have read their registers are in the CU's queues, ahead of other waves' later ones. */
    if (counter == COUNTER_VM_VSRC && !((struct race_observer *)observer)->detector.wgp_mode)
        order_waited(order, COUNTER_DS, tick);
}

static void invalidated(struct observer *observer, struct gpu_wave *wave, const struct cache_effect *effect)
{
    order_invalidate(&notes_of(observer, wave)->order, effect->invalidates, wave->statement);
}

/* A flag for a reader outside the launch, written while data that another wave stored for that reader may
 * still be in flight. With no reader here there is no conflict to meet, so the intent is read from the
 * scopes. */
static void check_flag(struct race_observer *self, const struct gpu_wave *writer)
{
    FOR_EACH_WAVE(wave, writer->group) {
        const struct access_record *store = &notes_of(&self->observer, wave)->store_at_signal;
        const struct mark *mark =
            store->tick && wave != writer
                ? clock_mark(notes_of(&self->observer, writer)->order.known, wave->number)
                : NULL;
        if (!mark || store->tick > mark->ticks[ISSUED] || store->tick <= mark->ticks[DONE_STORES] ||
            g_hash_table_contains(self->early_flags, GUINT_TO_POINTER(mark->statement)))
            continue;
        const struct program *program = wave->code->program;
        struct finding *finding = finding_new(
            &rule_barrier_global_store, program, mark->statement, NULL,
            "a store may still be in flight here, and another wave then writes a flag that can overtake it");
        finding_add_note(finding, program, store->statement, "wave %u stores here", wave_index(wave));
        finding_add_note(finding, program, writer->statement, "wave %u writes the flag here",
                         wave_index(writer));
        struct wait wait = wait_none();
        wait_tighten(&wait, COUNTER_STORE, 0);
        finding_suggest_wait(finding, program, mark->statement, &wait);
        g_hash_table_insert(self->early_flags, GUINT_TO_POINTER(mark->statement), finding);
    }
}

static void follow_publication(struct race_observer *self, const struct access_event *event)
{
    const struct access_form *form = &event->operation->access;
    if (event->space != SPACE_GLOBAL || form->scope < SCOPE_DEV || form->returns || !self->detector.wgp_mode)
        return;
    if (footprint_is_uniform(event->footprint, event->size))
        check_flag(self, event->wave);
    if (form->kind == ACCESS_STORE)
        notes_of(&self->observer, event->wave)->wide_store =
            (struct access_record){event->wave->number, event->tick, event->statement};
}

static struct shadow *shadow_of(struct race_observer *self, const struct access_event *event)
{
    struct workgroup_notes *group = event->wave->group->notes[self->observer.slot];
    return event->space == SPACE_LDS ? &group->shadow : &self->shadow;
}

static void access_issued(struct observer *observer, const struct access_event *event)
{
    struct race_observer *self = (struct race_observer *)observer;
    struct gpu_wave *wave = event->wave;
    struct workgroup_notes *group = wave->group->notes[observer->slot];
    struct wave_notes *notes = notes_of(observer, wave);
    struct conflicts *conflicts = &self->detector.conflicts;
    if (event->space == SPACE_SCRATCH)
        return;
    struct observed_access observed = {&notes->order,
                                       shadow_of(self, event),
                                       event->space == SPACE_LDS ? group->quiet : NULL,
                                       event->space,
                                       event->statement,
                                       wave->cycle,
                                       &event->operation->access,
                                       event->access,
                                       event->size,
                                       event->footprint};
    struct handover handover = detector_issue(&self->detector, &observed);
    if (wave->last_address == event->footprint->extents[0].start && observed.form->returns &&
        wave->last_space == event->space && wave->last_load != NO_STATEMENT &&
        wave->last_load != event->statement)
        conflicts->reread_by[wave->last_load] = event->statement + 1;
    follow_publication(self, event);
    if (handover.may_be_poll && !(conflicts->roles[event->statement] & ROLE_POLL) &&
        polls_examine(&self->polls, observer->gpu, event, handover.value_written))
        races_note_poll(self, event->statement);
    if (!handover.release && !handover.acquires)
        return;
    if (!notes->handovers)
        notes->handovers = g_array_new(FALSE, FALSE, sizeof handover);
    g_array_append_val(notes->handovers, handover);
}

static void access_performed(struct observer *observer, const struct access_event *event)
{
    struct wave_notes *notes = event->wave->notes[observer->slot];
    for (unsigned i = 0; notes->handovers && event->space != SPACE_SCRATCH && i < notes->handovers->len;
         i++) {
        struct handover *handover = &g_array_index(notes->handovers, struct handover, i);
        if (handover->expectation.tick == event->tick &&
            (handover->expectation.milestone == DONE_LDS) == (event->space == SPACE_LDS)) {
            detector_perform(handover, &notes->order, shadow_of((struct race_observer *)observer, event),
                             event->footprint);
            g_array_remove_index_fast(notes->handovers, i);
            return;
        }
    }
}

void races_note_poll(struct race_observer *self, uint32_t statement)
{
    self->detector.conflicts.roles[statement] |= ROLE_POLL;
}

/* A barrier that let such a store pass gets a warning, unless a finding stands there already. */
static void concluded(struct observer *observer)
{
    struct race_observer *self = (struct race_observer *)observer;
    GPtrArray *findings = self->log->findings;
    conflicts_report(&self->detector.conflicts, observer->gpu->hierarchy.memory, self->log->recorder,
                     findings);
    for (unsigned i = 0; i < findings->len; i++)
        g_hash_table_remove(self->early_flags,
                            GUINT_TO_POINTER(((struct finding *)findings->pdata[i])->place.statement));
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, self->early_flags);
    for (void *finding; g_hash_table_iter_next(&iterator, NULL, &finding); g_hash_table_iter_steal(&iterator))
        g_ptr_array_add(findings, finding);
}

static void cleared(struct observer *observer)
{
    struct race_observer *self = (struct race_observer *)observer;
    shadow_clear(&self->shadow, false);
    detector_clear(&self->detector);
    polls_clear(&self->polls);
    g_hash_table_unref(self->early_flags);
}

struct race_observer *observe_races(struct gpu *gpu, const struct prepared_launch *launch,
                                    struct run_log *log)
{
    static const struct observer_hooks hooks = {
        .workgroup_started = workgroup_started,
        .workgroup_removed = workgroup_removed,
        .wave_ended = wave_ended,
        .waited = waited,
        .access_issued = access_issued,
        .access_performed = access_performed,
        .invalidated = invalidated,
        .barrier_signalled = barrier_signalled,
        .barrier_opened = barrier_opened,
        .barrier_passed = barrier_passed,
        .concluded = concluded,
        .cleared = cleared,
    };
    struct race_observer *self = gpu_add_observer(gpu, sizeof *self, &hooks);
    self->log = log;
    self->clock_depth = clock_depth_for(launch->workgroups * launch->waves_per_workgroup);
    detector_init(&self->detector, log->program, launch->waves_per_workgroup, launch->wgp_mode);
    self->detector.conflicts.values_assumed = launch->layout.values_assumed;
    self->shadow.keeper = &self->detector.global_histories;
    self->early_flags = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)finding_free);
    return self;
}
