#include "sim/run/observers/missing_waits.h"

#include "sim/findings/hazard_findings.h"
#include "sim/run/machine/issue.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { STEPS_REMEMBERED = 2, LEAST_STATEMENT_SLOTS = 256, MAX_SPARE_BOARDS = 1 << 15 };

/* Thousands of waves take the same path, and a scoreboard depends on nothing else. So each wave's note is a
 * pointer to one of a few shared boards, and the steps between those that have no hazard are remembered. */
struct wait_observer {
    struct observer observer;
    struct run_log *log;
    const struct counter_rules *rules;
    GHashTable *boards; /* struct scoreboard, each different */
    struct known_step {
        struct scoreboard *from, *to;
        uint32_t statement;
        uint32_t idle_events;
        struct register_digest heeded;
    } (*steps)[STEPS_REMEMBERED]; /* By the low bits of the statement. */
    uint32_t slot_mask;
    struct scoreboard draft;
    GArray *hazards;  /* struct hazard, each pair of statements once */
    GHashTable *seen; /* Those pairs. */
};

static guint hash_board(gconstpointer key)
{
    const struct scoreboard *board = key;
    return XXH3_64bits(board->claims, board->count * sizeof board->claims[0]);
}

static gboolean boards_equal(gconstpointer left, gconstpointer right)
{
    const struct scoreboard *a = left, *b = right;
    return a->count == b->count && a->expert_mode == b->expert_mode &&
           (a->count == 0 || memcmp(a->claims, b->claims, a->count * sizeof a->claims[0]) == 0);
}

static struct scoreboard *share(struct wait_observer *self, const struct scoreboard *board)
{
    struct scoreboard *shared = g_hash_table_lookup(self->boards, board);
    if (!shared) {
        shared = g_new0(struct scoreboard, 1);
        scoreboard_copy(shared, board);
        g_hash_table_add(self->boards, shared);
    }
    return shared;
}

/* Keeps only the boards that waves hold. */
static void renew_boards(struct wait_observer *self)
{
    g_autoptr(GHashTable) old = self->boards;
    self->boards = g_hash_table_new_full(hash_board, boards_equal, scoreboard_free, NULL);
    g_free(self->steps);
    self->steps = g_malloc0_n(self->slot_mask + 1, sizeof *self->steps);
    for (const GList *link = self->observer.gpu->workgroups.head; old && link; link = link->next)
        FOR_EACH_WAVE(wave, (struct workgroup *)link->data)
            if (wave->state != WAVE_ENDED)
                wave->notes[self->observer.slot] = share(self, wave->notes[self->observer.slot]);
}

static void workgroup_started(struct observer *observer, struct workgroup *group)
{
    struct wait_observer *self = (struct wait_observer *)observer;
    struct scoreboard *empty = share(self, &(struct scoreboard){0});
    self->rules = &group->waves[0].code->rules;
    FOR_EACH_WAVE(wave, group)
        wave->notes[observer->slot] = empty;
}

/* The wave goes on as if each wait had been there, so that one missing wait is one finding and the rest of
 * the run is still judged. */
static void take_hazards(struct wait_observer *self, struct gpu_wave *wave, unsigned first)
{
    for (unsigned i = first; i < self->hazards->len;) {
        const struct hazard *hazard = &g_array_index(self->hazards, struct hazard, i++);
        /* That rule is often allowed, and must not then hide a missing release. */
        if (hazard->kind != HAZARD_SYS_STORE)
            gpu_assume_wait(self->observer.gpu, wave, &hazard->mend);
        /* A statement and a cause may conflict on two counters at once, as with a flat load. */
        uint64_t pair = ((uint64_t)hazard->statement << 32 | hazard->cause) ^ (uint64_t)hazard->stream << 58;
        if (g_hash_table_add(self->seen, GSIZE_TO_POINTER(pair)))
            recorder_violation(self->log->recorder,
                               (struct trace_point){wave->number, hazard->statement, wave->cycle},
                               (struct trace_point){wave->number, hazard->cause, TRACE_FOREVER});
        else
            g_array_remove_index(self->hazards, --i);
    }
}

/* A simple instruction that names none of these leaves the board as it is. */
static struct register_digest heeded_by(const struct gpu *gpu, const struct scoreboard *board)
{
    if (gpu->takes_long_way || gpu->heeds_everything || board->expert_mode || board->vgpr_msbs ||
        board->unwritable[REG_SCC / 64] >> REG_SCC % 64 & 1)
        return (struct register_digest){UINT64_MAX, UINT64_MAX};
    struct register_digest digest = {UINT64_C(1) << REG_ANY % 64};
    register_digest_add(&digest, board->unwritable, G_N_ELEMENTS(board->unwritable), REG_VGPR / 64);
    return digest;
}

G_GNUC_NO_INLINE static void take_new_step(struct wait_observer *self, struct gpu_wave *wave,
                                           const struct timed_instruction *decoded, uint32_t idle_events)
{
    if (g_hash_table_size(self->boards) > self->observer.gpu->live_waves + MAX_SPARE_BOARDS)
        renew_boards(self);
    struct scoreboard *from = wave->notes[self->observer.slot];
    bool is_indexed = decoded_opcode(decoded)->traits & OPCODE_INDEXED;
    unsigned first = self->hazards->len;
    struct effects effects = decoded->effects;
    FOR_EACH_BIT(event, idle_events)
        effects.events[event].hold = HOLD_NOTHING;
    scoreboard_copy(&self->draft, from);
    self->draft.index_offset = is_indexed ? MIN(wave->registers.scalar[REG_M0], MAX_VGPRS) : 0;
    bool has_hazard = scoreboard_step(&self->draft, self->rules, wave->statement,
                                      decoded->operation->instruction, &effects, self->hazards);
    struct scoreboard *to = boards_equal(from, &self->draft) ? from : share(self, &self->draft);
    wave->notes[self->observer.slot] = to;
    wave->heeded = heeded_by(self->observer.gpu, to);
    take_hazards(self, wave, first);
    if (!has_hazard && !is_indexed) {
        struct known_step *steps = self->steps[wave->statement & self->slot_mask];
        memmove(steps + 1, steps, (STEPS_REMEMBERED - 1) * sizeof *steps);
        steps[0] = (struct known_step){from, to, wave->statement, idle_events, wave->heeded};
    }
}

/* A flat access's result comes only on the counters of the spaces that its lanes go to. Returns a bit for
 * each of its other events. */
G_GNUC_NO_INLINE static uint32_t idle_events_of(struct gpu_wave *wave,
                                                const struct timed_instruction *decoded)
{
    struct access access;
    if (access_describe(decoded->operation, &wave->registers, &access).lanes || !access.lanes)
        return 0;
    uint64_t in_lds = access_lanes_in(&access, SPACE_LDS);
    uint32_t idle = 0;
    for (unsigned i = 0; i < decoded->effects.event_count; i++) {
        const struct counter_event *event = &decoded->effects.events[i];
        idle |= (event->hold == HOLD_RESULTS && in_lds == (event->stream == STREAM_LDS ? 0 : access.lanes))
                << i;
    }
    return idle;
}

static void issuing(struct observer *observer, struct gpu_wave *wave, const struct timed_instruction *decoded)
{
    struct wait_observer *self = (struct wait_observer *)observer;
    const struct known_step *steps = self->steps[wave->statement & self->slot_mask];
    uint32_t idle_events = G_UNLIKELY(decoded->is_flat_load) ? idle_events_of(wave, decoded) : 0;
    for (unsigned i = 0; i < STEPS_REMEMBERED; i++)
        if (steps[i].from == wave->notes[observer->slot] && steps[i].statement == wave->statement &&
            steps[i].idle_events == idle_events) {
            wave->notes[observer->slot] = steps[i].to;
            wave->heeded = steps[i].heeded;
            return;
        }
    take_new_step(self, wave, decoded, idle_events);
}

static void concluded(struct observer *observer)
{
    struct wait_observer *self = (struct wait_observer *)observer;
    hazard_findings(self->log->program, self->rules, self->hazards, NULL, NULL, self->log->findings);
}

static void cleared(struct observer *observer)
{
    struct wait_observer *self = (struct wait_observer *)observer;
    g_hash_table_unref(self->boards);
    g_free(self->steps);
    scoreboard_clear(&self->draft);
    g_array_unref(self->hazards);
    g_hash_table_unref(self->seen);
}

void observe_missing_waits(struct gpu *gpu, const struct function *kernel, struct run_log *log)
{
    static const struct observer_hooks hooks = {.workgroup_started = workgroup_started,
                                                .issuing = issuing,
                                                .concluded = concluded,
                                                .cleared = cleared};
    struct wait_observer *self = gpu_add_observer(gpu, sizeof *self, &hooks);
    self->log = log;
    self->slot_mask = (1U << g_bit_storage(MAX(kernel->end - kernel->first, LEAST_STATEMENT_SLOTS - 1))) - 1;
    self->hazards = g_array_new(FALSE, FALSE, sizeof(struct hazard));
    self->seen = g_hash_table_new(hash_of_number, NULL);
    renew_boards(self);
}
