#include "sim/run/liveness/loops.h"

#include "sim/findings/rules.h"
#include "sim/run/inquiry.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* In units of work. The watch slows a run down, so it is on for only a part of the time. */
enum { PATIENCE = 20000, PATIENCE_PER_WAVE = 1600, PHASE_FRACTION = 8 };

void loop_watch_clear(struct loop_watch *watch)
{
    g_free(watch->is_running);
    g_clear_pointer(&watch->running, g_array_unref);
    g_clear_pointer(&watch->steering, g_array_unref);
}

/* Whether the instruction names a steering register with the flag. With `mark`, all such become steering
 * registers, and the result says whether any was new. */
static bool visit_operands(struct loop_watch *watch, const struct instruction *instruction, bool wave64,
                           enum operand_flag flag, bool mark)
{
    bool found = false;
    for (const struct instruction *half = instruction; half; half = half->dual)
        for (const struct operand *operand = half->operands; operand < half->operands + half->operand_count;
             operand++) {
            unsigned end = MIN(operand->reg + operand_width(operand, wave64), G_N_ELEMENTS(watch->steers));
            for (unsigned reg = operand->reg; (operand->flags & flag) && reg < end; reg++) {
                found |= watch->steers[reg] != mark;
                watch->steers[reg] |= mark;
            }
        }
    return found;
}

/* Its result may differ with the same operands and the same memory. */
static bool is_unpredictable(const struct timed_instruction *decoded)
{
    const struct opcode *opcode = decoded_opcode(decoded);
    return !decoded->operation->understood || decoded->kind == ISSUE_BARRIER_SIGNAL ||
           g_str_has_prefix(opcode->name, "s_getreg") || opcode->action == ACTION_MESSAGE;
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
    if ((opcode->traits & OPCODE_INDEXED) || (writes_steering && is_unpredictable(decoded)))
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

void loop_watch_step(struct gpu *gpu, struct gpu_wave *wave, uint32_t next)
{
    struct loop_watch *watch = &gpu->inquiry->loops;
    if (watch->phase == WATCH_SURVEY) {
        if (!watch->is_running[wave->statement])
            g_array_append_val(watch->running, wave->statement);
        watch->is_running[wave->statement] = true;
        return;
    }
    if (!watch->is_running[wave->statement] || (watch->shared_steers && gpu->changes != watch->changes)) {
        give_up(watch);
        return;
    }
    struct lap *lap = &wave->lap;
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

static bool has_come_round(const struct loop_watch *watch, const struct gpu_wave *wave)
{
    return wave->state != WAVE_ENDED && wave->lap.round == watch->round && wave->lap.repeats;
}

/* A wave that waits at a barrier stays there, unless a wave in a loop signals it. Then it takes a step in
 * this round sooner or later, and has to come round itself. */
static bool all_come_round(const struct gpu *gpu, const struct loop_watch *watch)
{
    for (const GList *link = gpu->workgroups.head; link; link = link->next)
        FOR_EACH_WAVE(wave, (struct workgroup *)link->data) {
            bool is_parked = wave->state == WAVE_AT_BARRIER && wave->lap.round != watch->round;
            if (wave->state != WAVE_ENDED && !is_parked && !has_come_round(watch, wave))
                return false;
        }
    return true;
}

void loop_watch_review(struct gpu *gpu, uint64_t idle_work)
{
    struct loop_watch *watch = &gpu->inquiry->loops;
    if (idle_work == 0) {
        watch->phase = WATCH_OFF;
        watch->failures = 0;
    }
    uint64_t patience = (PATIENCE + (uint64_t)PATIENCE_PER_WAVE * gpu->live_waves) << watch->failures;
    enum watch_phase before = watch->phase;
    if (before == WATCH_OFF) {
        if (idle_work > patience)
            begin_survey(watch, gpu->inquiry->code->program);
    } else if (before == WATCH_SURVEY) {
        if (gpu->work >= watch->phase_end && slice(watch, gpu->inquiry->code))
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
        watch->phase_end = gpu->work + patience / PHASE_FRACTION;
        watch->round += watch->phase == WATCH_TEST || watch->phase == WATCH_CONFIRM;
    } else if (before != WATCH_OFF && before != WATCH_SETTLE && gpu->work >= watch->phase_end) {
        give_up(watch);
    }
}

/* The load that the wave's loop waits on, or NO_STATEMENT. */
static uint32_t poll_of(const struct loop_watch *watch, const struct gpu_wave *wave)
{
    bool polls =
        watch->shared_steers && wave->last_load != NO_STATEMENT && watch->is_running[wave->last_load];
    return polls ? wave->last_load : NO_STATEMENT;
}

void loop_watch_mark_polls(struct gpu *gpu)
{
    const struct loop_watch *watch = &gpu->inquiry->loops;
    for (const GList *link = gpu->workgroups.head; link && watch->phase == WATCH_PROVEN; link = link->next)
        FOR_EACH_WAVE(wave, (struct workgroup *)link->data)
            if (has_come_round(watch, wave) && poll_of(watch, wave) != NO_STATEMENT)
                gpu->inquiry->detector.conflicts.roles[poll_of(watch, wave)] |= ROLE_POLL;
}

static struct finding *endless_loop(const struct gpu *gpu, const struct gpu_wave *wave, uint32_t poll)
{
    const struct program *program = wave->code->program;
    unsigned index = wave - wave->group->waves;
    if (poll == NO_STATEMENT)
        return finding_new(
            &rule_endless_loop, program, wave->lap.statement, NULL,
            "wave %u of workgroup %u can never leave this loop: nothing that steers it changes", index,
            wave->group->number);
    g_autofree char *location = space_describe(gpu->hierarchy.memory, wave->last_space, wave->last_address);
    struct finding *finding =
        finding_new(&rule_endless_loop, program, poll, NULL,
                    "wave %u of workgroup %u polls %s for ever: no wave that can run changes what it reads",
                    index, wave->group->number, location);
    finding_add_note(finding, program, wave->lap.statement, "the loop goes back here");
    return finding;
}

static void note_who_is_held_up(const struct gpu *gpu, const struct gpu_wave *looping,
                                struct finding *finding)
{
    const struct program *program = looping->code->program;
    FOR_EACH_WAVE(wave, looping->group)
        if (wave->state == WAVE_AT_BARRIER && !has_come_round(&gpu->inquiry->loops, wave)) {
            finding_add_note(finding, program, wave->statement, "wave %u waits for it at this barrier",
                             (unsigned)(wave - wave->group->waves));
            break;
        }
    if (gpu->inquiry->workgroups_unstarted > 0)
        finding_add_note(finding, program, finding->place.statement,
                         "%u more workgroups cannot start until some of the %u resident ones end",
                         gpu->inquiry->workgroups_unstarted, gpu->workgroups.length);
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
void loop_watch_report(struct gpu *gpu)
{
    const struct loop_watch *watch = &gpu->inquiry->loops;
    const struct gpu_wave *first = NULL;
    for (const GList *link = gpu->workgroups.head; link && watch->phase == WATCH_PROVEN; link = link->next)
        FOR_EACH_WAVE(wave, (struct workgroup *)link->data)
            if (!first && has_come_round(watch, wave))
                first = wave;
    if (!first)
        return;
    uint32_t poll = poll_of(watch, first);
    struct finding *finding = error_at(gpu->inquiry->findings, poll);
    if (finding) {
        finding_add_note(finding, first->code->program, poll,
                         "in this run it does, and the launch never ends");
        return;
    }
    finding = endless_loop(gpu, first, poll);
    note_who_is_held_up(gpu, first, finding);
    inquiry_add(gpu->inquiry, first, finding);
}
