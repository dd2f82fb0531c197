#include "sim/run/races/detector.h"

#include "sim/run/launch/service_areas.h"
#include "sim/run/races/comparison.h"
#include "sim/run/races/inputs.h"
#include "sim/run/races/order/releases.h"
#include "sim/run/races/quiet_reads.h"

enum { MAX_FLAG_BYTES = 8 };

struct detector {
    struct observer observer;
    struct detection *detection;
    struct comparer comparer;
    struct knowledge_keeper keeper;
    struct record_pool pool;
    struct shadow shadow;   /* Of global memory. */
    GHashTable *workgroups; /* The resident ones' notes, by number. */
    unsigned conflicts_seen;
    bool is_hopeful, has_contention;
    struct input_buffers inputs;
    struct pending_write *spare_writes;
};

/* A wave's note is its struct wave_order. */
struct workgroup_notes {
    struct workgroup_order *order;
    struct knowledge *settled; /* A phase that every wave has passed. */
    struct shadow shadow;
    struct quiet_reads quiet;
};

static struct wave_order *order_of(const struct observer *observer, const struct gpu_wave *wave)
{
    struct wave_order *order = wave->notes[observer->slot];
    order->own.ticks[ISSUED] = wave->tick;
    return order;
}

static void workgroup_started(struct observer *observer, struct workgroup *group)
{
    struct detector *self = (struct detector *)observer;
    struct workgroup_notes *notes = g_new0(struct workgroup_notes, 1);
    notes->order = workgroup_order_new(&self->keeper, group->waves[0].number, group->wave_count);
    notes->quiet.users = g_new0(struct lds_user, group->wave_count);
    group->notes[observer->slot] = notes;
    g_hash_table_insert(self->workgroups, GUINT_TO_POINTER(group->number), notes);
    for (unsigned i = 0; i < group->wave_count; i++)
        group->waves[i].busiest_note = group->waves[i].notes[observer->slot] = &notes->order->waves[i];
}

/* Takes the write out of its list, and returns its release. */
static struct knowledge *take_pending(struct detector *self, struct pending_write **link)
{
    struct pending_write *write = *link;
    *link = write->next;
    write->next = self->spare_writes;
    self->spare_writes = write;
    return write->release;
}

static void workgroup_removed(struct observer *observer, struct workgroup *group)
{
    struct detector *self = (struct detector *)observer;
    struct workgroup_notes *notes = group->notes[observer->slot];
    g_hash_table_remove(self->workgroups, GUINT_TO_POINTER(group->number));
    for (unsigned i = 0; i < group->wave_count; i++)
        while (notes->order->waves[i].pending)
            knowledge_unref(take_pending(self, &notes->order->waves[i].pending));
    workgroup_order_free(notes->order);
    knowledge_unref(notes->settled);
    shadow_clear(&notes->shadow, &self->pool);
    quiet_reads_clear(&notes->quiet, group->wave_count);
    g_free(notes);
}

static void barrier_signalled(struct observer *observer, struct gpu_wave *wave)
{
    if (wave->group->live > 0)
        order_signal(order_of(observer, wave), wave->signals > wave->group->barrier.completed,
                     wave->state == WAVE_ENDED, wave->statement);
}

/* Whether the wave can access nothing more before it waits at a barrier. */
static bool is_bound_to_pass(const struct gpu_wave *wave)
{
    for (uint32_t next = wave->statement; wave->state != WAVE_ENDED; next++) {
        const struct timed_instruction *decoded = next < wave->end ? wave->code->by_statement[next] : NULL;
        if (!decoded || decoded->kind == ISSUE_BARRIER_WAIT)
            return decoded;
        if (decoded->kind != ISSUE_BARRIER_SIGNAL &&
            (decoded->form == FORM_ANY || action_transfers_control(decoded_opcode(decoded)->action)))
            return false;
    }
    return true;
}

static void barrier_opened(struct observer *observer, struct workgroup *group)
{
    struct workgroup_notes *notes = group->notes[observer->slot];
    bool all_have_passed = !observer->gpu->takes_long_way,
         all_will_pass = all_have_passed && ((struct detector *)observer)->is_hopeful;
    for (unsigned i = 0; i < group->wave_count; i++) {
        all_have_passed &=
            group->waves[i].state == WAVE_ENDED || notes->order->waves[i].phase == notes->order->published;
        all_will_pass = all_will_pass && is_bound_to_pass(&group->waves[i]);
    }
    if (all_have_passed)
        knowledge_assign(&notes->settled, notes->order->published);
    order_open_barrier(notes->order);
    if (all_will_pass)
        knowledge_assign(&notes->settled, notes->order->published);
    quiet_reads_settle(&notes->quiet, notes->order, notes->settled);
}

static void barrier_passed(struct observer *observer, struct gpu_wave *wave)
{
    order_pass_barrier(order_of(observer, wave), wave->statement);
}

static void waited(struct observer *observer, struct gpu_wave *wave, enum counter counter, uint32_t tick)
{
    struct wave_order *order = order_of(observer, wave);
    order_waited(order, counter, tick);
    /* Operations that have read their registers are in the CU's queues, ahead of other waves' later ones. */
    if (counter == COUNTER_VM_VSRC && ((struct detector *)observer)->comparer.workgroup_scope == SCOPE_CU)
        order_waited(order, COUNTER_DS, tick);
}

static void invalidated(struct observer *observer, struct gpu_wave *wave, const struct cache_effect *effect)
{
    order_invalidate(order_of(observer, wave), effect->invalidates, wave->statement);
}

static enum milestone milestone_of_copy(const struct opcode *opcode)
{
    if (opcode->unit == UNIT_TENSOR)
        return DONE_TENSORS;
    if (opcode->action == ACTION_ASYNC_FROM_LDS)
        return DONE_ASYNC_STORES;
    return opcode->action == ACTION_ATOMIC ? DONE_LDS : DONE_ASYNC_LOADS;
}

static void issuing(struct observer *observer, struct gpu_wave *wave, const struct timed_instruction *decoded)
{
    if (decoded->kind == ISSUE_COPY && decoded->joinings[0].counter == COUNTER_ASYNC)
        order_issue_async(order_of(observer, wave),
                          (struct async_copy){wave->tick + 1, milestone_of_copy(decoded_opcode(decoded))});
}

static void named_signalled(struct observer *observer, struct gpu_wave *wave, unsigned number)
{
    FOR_EACH_IN_CLUSTER(group, wave->group)
        if (group == wave->group || number == CLUSTER_BARRIER)
            order_signal_named(order_of(observer, wave),
                               ((struct workgroup_notes *)group->notes[observer->slot])->order, number,
                               wave->statement);
}

static void named_opened(struct observer *observer, struct workgroup *group, unsigned number)
{
    uint32_t members = 0;
    FOR_EACH_WAVE(wave, group)
        members |= (uint32_t)(wave->joined == number || number == CLUSTER_BARRIER) << wave_index(wave);
    order_open_named(((struct workgroup_notes *)group->notes[observer->slot])->order, number, members,
                     number == CLUSTER_BARRIER);
}

static void named_passed(struct observer *observer, struct gpu_wave *wave, unsigned number)
{
    order_pass_named(order_of(observer, wave), number == CLUSTER_BARRIER, wave->statement);
}

static uint8_t site_flags(const struct wave_order *order, const struct access_event *event)
{
    const struct access_form *form = &event->operation->access;
    bool is_uniform = event->size <= MAX_FLAG_BYTES && footprint_is_uniform(event->footprint, event->size);
    return (form->kind == ACCESS_ATOMIC || (form->scope > SCOPE_CU && !event->is_copy) ? SITE_ATOMIC : 0) |
           (is_uniform ? SITE_UNIFORM : 0) | (order->is_in_window ? SITE_IN_WINDOW : 0);
}

static struct record_site site_of(const struct wave_order *order, const struct access_event *event)
{
    const struct access_form *form = &event->operation->access;
    enum milestone milestone = event->is_copy ? milestone_of_copy(event->operation->instruction->opcode)
                               : event->space == SPACE_LDS ? DONE_LDS
                               : form->scalar              ? DONE_SCALAR
                               : form->returns             ? DONE_LOADS
                                                           : DONE_STORES;
    struct record_site site = {event->statement, form->kind, form->scope, milestone,
                               site_flags(order, event)};
    if (form->kind != ACCESS_STORE)
        return site;
    uint32_t word =
        event->access->data.word[0][__builtin_ctzll(access_lanes_in(event->access, event->space))];
    site.flags |= (word << (32 - 8 * MIN(event->size, 4)) == 0 ? SITE_STORES_ZERO : 0) |
                  (order->has_signalled ? SITE_AFTER_BARRIER : 0) |
                  (order->has_acquired ? SITE_AFTER_ACQUIRE : 0);
    if (form->scope == SCOPE_SYS && code_is_like_volatile(event->wave->code, event->statement))
        site.flags &= ~SITE_ATOMIC;
    return site;
}

/* The link to it, which is NULL once it has been performed. */
static struct pending_write **find_pending(struct wave_order *order, uint32_t tick)
{
    struct pending_write **link = &order->pending;
    while (*link && (*link)->tick != tick)
        link = &(*link)->next;
    return link;
}

/* Memory may hold a later write's bytes instead, but only one that conflicts with the store. */
static const uint8_t *recall_store(void *context, const struct access_event *now,
                                   const struct access_record *record, uint64_t line,
                                   uint8_t image[LINE_BYTES])
{
    struct detector *self = context;
    unsigned waves = now->wave->group->wave_count;
    const struct workgroup_notes *notes =
        now->space == SPACE_GLOBAL
            ? g_hash_table_lookup(self->workgroups, GUINT_TO_POINTER(record->wave / waves))
            : NULL;
    const struct pending_write *write =
        notes ? *find_pending(&notes->order->waves[record->wave % waves], record->tick) : NULL;
    if (write) {
        stored_in_line(write->access, SPACE_GLOBAL, line, image);
        return image;
    }
    return now->space == SPACE_LDS ? now->wave->group->lds.bytes + (line << LINE_SHIFT)
                                   : memory_to_read(self->observer.gpu->hierarchy.memory, line << LINE_SHIFT);
}

static const struct unwanted_words *unwanted_of(const struct detector *self, const struct access_event *event)
{
    GHashTable *unwanted = self->detection->unwanted;
    return unwanted && event->operation->access.kind == ACCESS_LOAD
               ? g_hash_table_lookup(unwanted, access_key(event->wave->number, event->tick))
               : NULL;
}

static void cut_into_pieces(const struct detector *self, const struct access_event *event,
                            struct line_pieces *pieces)
{
    if (self->is_hopeful) {
        pieces_of_footprint(pieces, event->footprint);
        return;
    }
    struct lane_pattern own;
    if (!event->pattern)
        lane_pattern_of(&own, event->access, event->space, event->base);
    pieces_of(pieces, event->pattern ? event->pattern : &own, event->base, unwanted_of(self, event));
}

/* Any read acquires what it reads. A plain one has that already, unless it conflicts with a write. */
static void hand_over(struct detector *self, const struct access_event *event,
                      const struct line_pieces *pieces, struct shadow *shadow, struct knowledge *release)
{
    const struct access_form *form = &event->operation->access;
    struct wave_order *order = event->wave->notes[self->observer.slot];
    struct expectation expectation = {NULL,
                                      event->space == SPACE_LDS ? DONE_LDS
                                      : form->scalar            ? DONE_SCALAR
                                                                : DONE_LOADS,
                                      event->tick, event->statement};
    for (const struct line_piece *piece = pieces->pieces;
         form->returns && piece < pieces->pieces + pieces->count; piece++) {
        struct shadow_line *line = shadow_line(shadow, event->space, piece->line);
        expectation.is_grid_barrier = piece->line == GRID_BARRIER_ADDRESS >> LINE_SHIFT;
        if (line->is_contended || form->kind == ACCESS_ATOMIC || form->scope > SCOPE_CU)
            releases_acquire(&line->releases, piece->bytes, order, expectation);
    }
    for (const struct line_piece *piece = pieces->pieces; release && piece < pieces->pieces + pieces->count;
         piece++)
        releases_publish(&shadow_line(shadow, event->space, piece->line)->releases, &self->keeper,
                         piece->bytes, release, form->kind == ACCESS_ATOMIC);
    knowledge_unref(release);
}

static void give_up(struct detector *self, enum hope fitting)
{
    self->detection->fitting_hope = MAX(self->detection->fitting_hope, fitting);
    self->observer.gpu->is_stopped |= self->detection->stops_in_vain;
}

static void give_up_at_a_fault(struct detector *self)
{
    const GPtrArray *conflicts = self->detection->conflicts->list;
    for (; self->conflicts_seen < conflicts->len; self->conflicts_seen++)
        if (!((const struct access_conflict *)conflicts->pdata[self->conflicts_seen])->stores_agree)
            give_up(self, NO_HOPE);
}

static void compare_and_record(struct detector *self, struct comparison *comparison,
                               const struct line_pieces *pieces, struct shadow *shadow)
{
    const struct access_event *event = comparison->event;
    const struct workgroup_notes *notes = event->wave->group->notes[self->observer.slot];
    uint32_t phases = notes->order->phases;
    const struct mark *signal = knowledge_own_mark(comparison->order->phase, event->wave->number);
    bool merges = comparison->site.kind == ACCESS_ATOMIC && event->space == SPACE_LDS &&
                  !comparison->order->is_in_window;
    struct record_summary summary = {event->space == SPACE_GLOBAL ? event->wave->group->wave_count : 0,
                                     !merges  ? UINT32_MAX
                                     : signal ? signal->ticks[ISSUED]
                                              : 0};
    for (const struct line_piece *piece = pieces->pieces; piece < pieces->pieces + pieces->count; piece++) {
        struct shadow_line *line = shadow_line(shadow, event->space, piece->line);
        comparison->site.spacing = piece->spacing;
        if (event->space == SPACE_LDS && notes->settled && line->pruned_at != phases) {
            shadow_prune(&self->pool, line, notes->settled);
            line->pruned_at = phases;
        }
        if (line->writes || (line->reads && comparison->site.kind != ACCESS_LOAD))
            compare_piece(comparison, piece, line);
        self->has_contention |= line->is_contended;
        shadow_add(&self->pool, comparison->site.kind == ACCESS_LOAD ? &line->reads : &line->writes,
                   &comparison->site,
                   &(struct access_record){piece->bytes, event->tick, event->wave->number, piece->lane},
                   self->is_hopeful ? &summary : NULL);
    }
    if (self->is_hopeful && self->conflicts_seen < conflicts_count(self->detection->conflicts))
        give_up_at_a_fault(self);
}

static void keep_pending(struct detector *self, struct wave_order *order, const struct access_event *event,
                         struct knowledge *release)
{
    struct pending_write *write =
        self->spare_writes ? self->spare_writes : ARENA_NEW(&self->pool.arena, struct pending_write, 1);
    self->spare_writes = write->next;
    *write = (struct pending_write){order->pending, event->tick, event->access, release};
    order->pending = write;
}

G_GNUC_NO_INLINE static void follow_access(struct detector *self, const struct access_event *event)
{
    const struct detection *detection = self->detection;
    const struct access_form *form = &event->operation->access;
    struct workgroup_notes *notes = event->wave->group->notes[self->observer.slot];
    struct wave_order *order = order_of(&self->observer, event->wave);
    bool is_in_lds = event->space == SPACE_LDS, writes = form->kind != ACCESS_LOAD;
    struct shadow *shadow = is_in_lds ? &notes->shadow : &self->shadow;
    notes->quiet.has_copies |= event->is_copy;
    if (is_in_lds)
        quiet_reads_disturb(&notes->quiet, order, writes, shadow, &self->pool);

    struct line_pieces pieces;
    cut_into_pieces(self, event, &pieces);
    struct comparison comparison = {&self->comparer, event, order, site_of(order, event)};
    compare_and_record(self, &comparison, &pieces, shadow);
    order->has_acquired |=
        comparison.reads_unordered || (form->returns && (comparison.site.flags & SITE_ATOMIC));
    if (comparison.reads_unordered && !self->is_hopeful)
        detection->on_unordered_read(detection->context, event, comparison.value_written);

    struct knowledge *release =
        writes && !self->is_hopeful && (!event->is_copy || form->kind == ACCESS_ATOMIC)
            ? order_release(order, comparison.site.milestone, event->statement)
            : NULL;
    if (is_in_lds && !self->is_hopeful)
        hand_over(self, event, &pieces, shadow, release);
    else if (!is_in_lds && writes && !(self->is_hopeful && self->observer.gpu->is_untimed))
        keep_pending(self, order, event, release);
}

static inline bool list_quietly(struct detector *self, const struct access_event *event)
{
    const struct access_form *form = &event->operation->access;
    const struct wave_order *order = event->wave->notes[self->observer.slot];
    struct workgroup_notes *notes = event->wave->group->notes[self->observer.slot];
    if (form->kind == ACCESS_ATOMIC)
        return self->is_hopeful && !event->is_copy && quiet_reads_add_atomic(&notes->quiet, order, event);
    struct quiet_read *read = form->kind == ACCESS_LOAD && event->pattern && !unwanted_of(self, event)
                                  ? quiet_reads_append(&notes->quiet, order)
                                  : NULL;
    if (read)
        *read = (struct quiet_read){event->pattern, event->statement,     event->tick,
                                    event->base,    .scope = form->scope, site_flags(order, event)};
    return read;
}

static inline bool is_left_to_inputs(struct detector *self, const struct access_event *event)
{
    const struct memory *memory = self->observer.gpu->hierarchy.memory;
    if (self->detection->hope != HOPE_FOR_INPUTS)
        return false;
    if (event->operation->access.kind == ACCESS_LOAD) {
        if (inputs_hold(&self->inputs, memory, event))
            return true;
        struct record_site site = site_of(event->wave->notes[self->observer.slot], event);
        return inputs_take_read(&self->inputs, memory, event, &site);
    }
    if (!inputs_take_write(&self->inputs, memory, event, &self->shadow, &self->pool))
        give_up(self, HOPE_FOR_BARRIERS);
    return false;
}

static void access_issued(struct observer *observer, const struct access_event *event)
{
    struct detector *self = (struct detector *)observer;
    if (event->space == SPACE_SCRATCH || self->detection->fitting_hope != self->detection->hope)
        return;
    if (event->space == SPACE_LDS ? !list_quietly(self, event) : !is_left_to_inputs(self, event))
        follow_access(self, event);
}

/* Only now is it clear which write a read of global memory sees. A compare-and-swap that fails writes
 * nothing. */
G_GNUC_NO_INLINE static void perform_global(struct detector *self, const struct access_event *event)
{
    struct pending_write **link = event->operation->access.kind == ACCESS_LOAD
                                      ? NULL
                                      : find_pending(event->wave->notes[self->observer.slot], event->tick);
    struct knowledge *release = link && *link ? take_pending(self, link) : NULL;
    if (self->is_hopeful)
        return;
    if (!event->changed && event->operation->instruction->opcode->operation == STEM_COMPARE_SWAP)
        knowledge_assign(&release, NULL);
    struct line_pieces pieces;
    cut_into_pieces(self, event, &pieces);
    hand_over(self, event, &pieces, &self->shadow, release);
}

static void access_performed(struct observer *observer, const struct access_event *event)
{
    struct detector *self = (struct detector *)observer;
    const struct access_form *form = &event->operation->access;
    if (event->space == SPACE_GLOBAL &&
        (form->kind != ACCESS_LOAD || form->scope > SCOPE_CU || self->has_contention))
        perform_global(self, event);
}

static void cleared(struct observer *observer)
{
    struct detector *self = (struct detector *)observer;
    shadow_clear(&self->shadow, &self->pool);
    arena_clear(&self->pool.arena);
    inputs_clear(&self->inputs);
    g_hash_table_unref(self->workgroups);
}

void observe_conflicts(struct gpu *gpu, struct detection *detection)
{
    static const struct observer_hooks hooks = {
        .workgroup_started = workgroup_started,
        .workgroup_removed = workgroup_removed,
        .wave_ended = barrier_signalled,
        .waited = waited,
        .access_issued = access_issued,
        .access_performed = access_performed,
        .invalidated = invalidated,
        .barrier_signalled = barrier_signalled,
        .barrier_opened = barrier_opened,
        .barrier_passed = barrier_passed,
        .named_signalled = named_signalled,
        .named_opened = named_opened,
        .named_passed = named_passed,
        .cleared = cleared,
    };
    g_assert(!gpu->jitter.is_wild); /* LDS is taken to be performed as it issues. */
    const struct memory_system *system = gpu->machine->system;
    const struct prepared_launch *launch = detection->launch;
    struct detector *self = gpu_add_observer(gpu, sizeof *self, &hooks);
    if (system->generation == GENERATION_GFX125X) {
        self->observer.hooks.issuing = issuing;
        gpu_list_listeners(gpu);
    }
    self->detection = detection;
    self->inputs.is_untimed = gpu->is_untimed;
    self->is_hopeful = detection->hope != NO_HOPE;
    detection->fitting_hope = detection->hope;
    self->comparer = (struct comparer){detection->conflicts,
                                       &self->pool,
                                       workgroup_scope(system, launch->wgp_mode),
                                       scope_passing(system, CACHE_GL1),
                                       scope_passing(system, CACHE_GL0),
                                       gpu->takes_long_way,
                                       recall_store,
                                       self,
                                       launch};
    self->keeper = (struct knowledge_keeper){
        clock_maker_for(launch->workgroups * launch->waves_per_workgroup), .is_eager = gpu->takes_long_way};
    self->shadow.has_releases = !self->is_hopeful;
    self->workgroups = g_hash_table_new(NULL, NULL);
}
