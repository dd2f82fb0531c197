#include "sim/run/liveness/loops.h"

#include "isa/register_uses.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* In instructions. The watch slows a run down, so it is on for only a part of the time. */
enum { PATIENCE = 5000, PATIENCE_PER_WAVE = 400, PHASE_FRACTION = 8 };

/* A wave's note: its state at a backward jump, kept to see whether it comes round again. */
struct lap {
    uint32_t round; /* The rest is valid only in this round of the watch. */
    uint32_t jumps, statement;
    uint64_t hash;
    bool repeats;
};

/* Whether the instruction names a steering register with the flag. With `mark`, all such become steering
 * registers, and the result says whether any was new. */
static bool visit_operands(struct loop_watch *watch, const struct instruction *instruction, bool wave64,
                           enum operand_flag flag, bool mark)
{
    bool found = false;
    FOR_EACH_USE(use, instruction, wave64, flag)
        for (unsigned reg = use.first; reg < MIN(use.first + use.count, G_N_ELEMENTS(watch->steers)); reg++) {
            found |= watch->steers[reg] != mark;
            watch->steers[reg] |= mark;
        }
    return found;
}

/* Its result may differ with the same operands and the same memory. */
static bool is_unpredictable(const struct timed_instruction *decoded)
{
    const struct opcode *opcode = decoded_opcode(decoded);
    return !decoded->operation->understood || decoded->kind == ISSUE_BARRIER_SIGNAL ||
           opcode->stem == STEM_GETREG || opcode->action == ACTION_MESSAGE;
}

enum slicing { SLICE_SAME, SLICE_GREW, SLICE_HOPELESS };

static enum slicing slice_statement(struct loop_watch *watch, const struct timed_instruction *decoded,
                                    bool wave64)
{
    const struct instruction *instruction = decoded->operation->instruction;
    const struct opcode *opcode = instruction->opcode;
    bool is_access = decoded->kind == ISSUE_ACCESS;
    bool is_shared = is_access && opcode->unit != UNIT_SCRATCH;
    bool is_scratch = is_access && (opcode->unit == UNIT_SCRATCH || opcode->unit == UNIT_FLAT);
    bool writes_steering = visit_operands(watch, instruction, wave64, OPERAND_WRITTEN, false);
    if ((opcode->traits & OPCODE_INDEXED) || decoded->kind == ISSUE_COPY ||
        decoded->kind == ISSUE_NAMED_BARRIER || (writes_steering && is_unpredictable(decoded)))
        return SLICE_HOPELESS;

    bool grew =
        writes_steering && ((is_shared && !watch->shared_steers) || (is_scratch && !watch->scratch_steers));
    watch->shared_steers |= writes_steering && is_shared;
    watch->scratch_steers |= writes_steering && is_scratch;
    bool stores_steering = is_access && decoded->operation->access.kind != ACCESS_LOAD &&
                           ((is_shared && watch->shared_steers) || (is_scratch && watch->scratch_steers));
    if (writes_steering || stores_steering || action_transfers_control(opcode->action))
        grew |= visit_operands(watch, instruction, wave64, OPERAND_READ, true);
    return grew ? SLICE_GREW : SLICE_SAME;
}

/* Finds what can steer the running statements, so that a counter that nothing looks at does not hide a loop.
 */
static bool slice(struct loop_watch *watch, struct code *code)
{
    memset(watch->steers, 0, sizeof watch->steers);
    watch->shared_steers = watch->scratch_steers = false;
    for (bool grew = true; grew;) {
        grew = false;
        for (unsigned i = watch->running->len; i-- > 0;) {
            const struct timed_instruction *decoded =
                code_at(code, g_array_index(watch->running, uint32_t, i));
            enum slicing slicing = slice_statement(watch, decoded, code->rules.wave64);
            if (slicing == SLICE_HOPELESS)
                return false;
            grew |= slicing == SLICE_GREW;
        }
    }
    g_array_set_size(watch->steering, 0);
    for (uint16_t reg = 0; reg < (uint16_t)G_N_ELEMENTS(watch->steers); reg++)
        if (watch->steers[reg] && (reg <= REG_SCC || register_is_vector(reg)))
            g_array_append_val(watch->steering, reg);
    return true;
}

static void begin_survey(struct loop_watch *watch, const struct program *program)
{
    if (!watch->is_running) {
        watch->is_running = g_new0(bool, program->statement_count);
        watch->running = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        watch->steering = g_array_new(FALSE, FALSE, sizeof(uint16_t));
    }
    for (unsigned i = 0; i < watch->running->len; i++)
        watch->is_running[g_array_index(watch->running, uint32_t, i)] = false;
    g_array_set_size(watch->running, 0);
    watch->phase = WATCH_SURVEY;
}

static void give_up(struct loop_watch *watch)
{
    watch->phase = WATCH_OFF;
    watch->failures++;
}

static uint64_t hash_steering(const struct loop_watch *watch, struct gpu_wave *wave)
{
    uint64_t hash = wave->statement;
    for (unsigned i = 0; i < watch->steering->len; i++) {
        unsigned reg = g_array_index(watch->steering, uint16_t, i);
        if (register_is_vector(reg))
            hash = XXH3_64bits_withSeed(wave_vgpr(&wave->registers, reg - REG_VGPR),
                                        wave->registers.lanes * sizeof(uint32_t), hash);
        else
            hash = XXH3_64bits_withSeed(&wave->registers.scalar[reg], sizeof(uint32_t), hash);
    }
    return watch->scratch_steers ? XXH3_64bits_withSeed(wave->scratch.bytes, wave->scratch.size, hash) : hash;
}

static void issued(struct observer *observer, struct gpu_wave *wave, G_GNUC_UNUSED uint64_t until,
                   uint32_t next)
{
    struct loop_watch *watch = (struct loop_watch *)observer;
    if (watch->phase == WATCH_OFF || next == NO_STATEMENT)
        return;
    if (watch->phase == WATCH_SURVEY) {
        if (!watch->is_running[wave->statement])
            g_array_append_val(watch->running, wave->statement);
        watch->is_running[wave->statement] = true;
        return;
    }
    if (!watch->is_running[wave->statement] ||
        (watch->shared_steers && observer->gpu->changes != watch->changes)) {
        give_up(watch);
        return;
    }
    if (!wave->notes[observer->slot])
        wave->notes[observer->slot] = g_new0(struct lap, 1);
    struct lap *lap = wave->notes[observer->slot];
    if (lap->round != watch->round)
        *lap = (struct lap){.round = watch->round};
    if (next > wave->statement || lap->repeats)
        return;
    /* Brent's method: the state is kept at each power of two, and so a cycle of any length is found. */
    uint64_t hash = hash_steering(watch, wave);
    lap->repeats = lap->jumps > 0 && hash == lap->hash;
    lap->statement = wave->statement;
    if (__builtin_popcount(++lap->jumps) == 1)
        lap->hash = hash;
}

/* NULL if the wave has taken no step in this round. */
static const struct lap *lap_of(const struct loop_watch *watch, const struct gpu_wave *wave)
{
    const struct lap *lap = wave->notes[watch->observer.slot];
    return lap && lap->round == watch->round ? lap : NULL;
}

static bool has_come_round(const struct loop_watch *watch, const struct gpu_wave *wave)
{
    return wave->state != WAVE_ENDED && lap_of(watch, wave) && lap_of(watch, wave)->repeats;
}

/* A wave that waits at a barrier stays there, unless a wave in a loop signals it. Then it takes a step in
 * this round sooner or later, and has to come round itself. */
static bool all_come_round(const struct gpu *gpu, const struct loop_watch *watch)
{
    FOR_EACH_RESIDENT_WAVE(wave, gpu) {
        bool is_parked = wave->state == WAVE_AT_BARRIER && !lap_of(watch, wave);
        if (wave->state != WAVE_ENDED && !is_parked && !has_come_round(watch, wave))
            return false;
    }
    return true;
}

void loop_watch_review(struct loop_watch *watch, uint64_t idle)
{
    struct gpu *gpu = watch->observer.gpu;
    struct code *code = ((struct workgroup *)gpu->workgroups.head->data)->waves[0].code;
    if (idle == 0) {
        watch->phase = WATCH_OFF;
        watch->failures = 0;
    }
    uint64_t patience = (PATIENCE + (uint64_t)PATIENCE_PER_WAVE * gpu->live_waves) << watch->failures;
    enum watch_phase before = watch->phase;
    if (before == WATCH_OFF) {
        if (idle > patience)
            begin_survey(watch, code->program);
    } else if (before == WATCH_SURVEY) {
        if (gpu->instructions >= watch->phase_end && slice(watch, code))
            watch->phase = WATCH_TEST;
        watch->changes = gpu->changes;
    } else if (before == WATCH_SETTLE) {
        watch->phase = gpu->now > watch->settled ? WATCH_CONFIRM : WATCH_SETTLE;
    } else if (all_come_round(gpu, watch)) {
        watch->phase = before == WATCH_TEST ? WATCH_SETTLE : WATCH_PROVEN;
        watch->settled = gpu->last_done;
        gpu->is_stopped |= watch->phase == WATCH_PROVEN;
    }
    if (watch->phase != before) {
        watch->phase_end = gpu->instructions + patience / PHASE_FRACTION;
        watch->round += watch->phase == WATCH_TEST || watch->phase == WATCH_CONFIRM;
    } else if (before != WATCH_OFF && before != WATCH_SETTLE && gpu->instructions >= watch->phase_end) {
        give_up(watch);
    }
    if (!watch->observer.hooks.issued != (watch->phase == WATCH_OFF)) {
        watch->observer.hooks.issued = watch->phase == WATCH_OFF ? NULL : issued;
        gpu_list_listeners(gpu);
    }
}

uint32_t loop_watch_poll_of(const struct loop_watch *watch, const struct gpu_wave *wave)
{
    const struct recent_load *load = wave_recent_load(wave, 0);
    bool polls = watch->phase == WATCH_PROVEN && has_come_round(watch, wave) && watch->shared_steers &&
                 load && watch->is_running[load->statement];
    return polls ? load->statement : NO_STATEMENT;
}

static struct finding *endless_loop(const struct loop_watch *watch, const struct gpu_wave *wave,
                                    uint32_t poll)
{
    const struct program *program = wave->code->program;
    unsigned index = wave - wave->group->waves;
    if (poll == NO_STATEMENT)
        return finding_new(
            &rule_endless_loop, program, lap_of(watch, wave)->statement, NULL,
            "wave %u of workgroup %u can never leave this loop: nothing that steers it changes", index,
            wave->group->number);
    g_autofree char *location =
        space_describe(watch->observer.gpu->hierarchy.memory, wave_recent_load(wave, 0)->space,
                       wave_recent_load(wave, 0)->address);
    struct finding *finding =
        finding_new(&rule_endless_loop, program, poll, NULL,
                    "wave %u of workgroup %u polls %s for ever: no wave that can run changes what it reads",
                    index, wave->group->number, location);
    finding_add_note(finding, program, lap_of(watch, wave)->statement, "the loop goes back here");
    enum stem operation = program->statements[poll].instruction->opcode->operation;
    if ((operation == STEM_SWAP || operation == STEM_COMPARE_SWAP) &&
        __builtin_popcountll(wave_exec(&wave->registers)) > 1)
        finding_add_note(finding, program, poll,
                         "several work-items of this wave try for it at once; one that takes a lock cannot "
                         "go on until the others have left the loop, so let one of each wave take it");
    return finding;
}

static void note_who_is_held_up(const struct loop_watch *watch, uint32_t workgroups_unstarted,
                                const struct gpu_wave *looping, struct finding *finding)
{
    const struct program *program = looping->code->program;
    FOR_EACH_WAVE(wave, looping->group)
        if (wave->state == WAVE_AT_BARRIER && !has_come_round(watch, wave)) {
            finding_add_note(finding, program, wave->statement, "wave %u waits for it at this barrier",
                             wave_index(wave));
            break;
        }
    if (workgroups_unstarted > 0)
        finding_add_note(finding, program, finding->place.statement,
                         "%u more workgroups cannot start until some of the %u resident ones end",
                         workgroups_unstarted, watch->observer.gpu->workgroups.length);
}

static struct finding *error_at(const GPtrArray *findings, uint32_t statement)
{
    for (unsigned i = 0; i < findings->len; i++) {
        struct finding *finding = findings->pdata[i];
        if (finding->place.statement == statement && finding->rule == &rule_narrow_scope &&
            finding->severity == SEVERITY_ERROR)
            return finding;
    }
    return NULL;
}

/* Other waves may well be waiting for the first, so its loop is the one finding. */
void loop_watch_report(const struct loop_watch *watch, struct run_log *log, uint32_t workgroups_unstarted)
{
    const struct gpu_wave *first = NULL;
    FOR_EACH_RESIDENT_WAVE(wave, watch->observer.gpu)
        if (!first && watch->phase == WATCH_PROVEN && has_come_round(watch, wave))
            first = wave;
    if (!first)
        return;
    uint32_t poll = loop_watch_poll_of(watch, first);
    struct finding *finding = error_at(log->findings, poll);
    if (finding) {
        finding_add_note(finding, first->code->program, poll,
                         "in this run it does, and the launch never ends");
        return;
    }
    finding = endless_loop(watch, first, poll);
    note_who_is_held_up(watch, workgroups_unstarted, first, finding);
    run_log_add(log, first, finding);
}

static void workgroup_removed(struct observer *observer, struct workgroup *group)
{
    FOR_EACH_WAVE(wave, group)
        g_free(wave->notes[observer->slot]);
}

static void cleared(struct observer *observer)
{
    struct loop_watch *watch = (struct loop_watch *)observer;
    g_free(watch->is_running);
    g_clear_pointer(&watch->running, g_array_unref);
    g_clear_pointer(&watch->steering, g_array_unref);
}

struct loop_watch *observe_loops(struct gpu *gpu)
{
    return gpu_add_observer(
        gpu, sizeof(struct loop_watch),
        &(struct observer_hooks){.workgroup_removed = workgroup_removed, .cleared = cleared});
}
