#include "tests/viz/sample.h"

#include "tests/support/unit.h"
#include "viz/navigate.h"

static const char PROGRAM[] = "sample:\n"
                              "  s_load_b128 s[4:7], s[0:1], 0x0\n"
                              "  s_wait_kmcnt 0\n"
                              "  global_load_b32 v1, v0, s[4:5]\n"
                              "  global_load_b32 v2, v0, s[6:7] scope:SCOPE_DEV\n"
                              "  s_wait_loadcnt 1\n"
                              "  ds_store_b32 v0, v1\n"
                              "  v_add_f32 v3, v2, v3 ; too early\n"
                              "  s_wait_dscnt 0\n"
                              "  s_barrier_signal -1\n"
                              "  s_barrier_wait -1\n"
                              "  s_wait_loadcnt 0\n"
                              "  global_store_b32 v0, v3, s[4:5]\n"
                              "  s_endpgm\n";

static const struct rule rule_early = {"missing-wait", SEVERITY_ERROR},
                         rule_race = {"lds-race", SEVERITY_WARNING};

struct toy_wave {
    struct track *track;
    uint64_t now;
    uint64_t done[COUNTER_COUNT][2]; /* When the two latest operations end, the younger second. */
};

static void issue(struct toy_wave *wave, uint32_t statement)
{
    if (wave->track)
        track_instruction(wave->track, statement, wave->now, wave->now + 1);
    wave->now++;
}

static void stall(struct toy_wave *wave, uint32_t statement, unsigned reason, uint64_t until)
{
    if (wave->track)
        track_stall(wave->track, statement, reason, wave->now, until);
    wave->now = MAX(wave->now, until);
}

static void start_access(struct toy_wave *wave, uint32_t statement, enum counter counter, GRand *random)
{
    static const enum trace_level path[] = {TRACE_GL0, TRACE_GL2, TRACE_MALL, TRACE_MEMORY};
    struct trace_operation operation = {.statement = statement, .start = wave->now};
    uint64_t time = wave->now;
    int depth = counter <= COUNTER_STORE ? g_rand_int_range(random, 0, G_N_ELEMENTS(path)) : 0;
    for (int i = 0; i <= depth; i++) {
        enum trace_level level = counter == COUNTER_DS   ? TRACE_LDS
                                 : counter == COUNTER_KM ? TRACE_SCALAR_CACHE
                                                         : path[i];
        trace_operation_stage(&operation, level, i == depth ? TRACE_HIT : TRACE_MISS, time);
        time += g_rand_int_range(random, 20, counter == COUNTER_DS ? 40 : 200);
    }
    uint64_t *done = wave->done[counter];
    done[0] = done[1];
    done[1] = MAX(time, done[0]);
    trace_operation_stage(&operation, TRACE_QUEUED, TRACE_PASS, time);
    trace_operation_count(&operation, counter, 1, done[1]);
    if (wave->track)
        track_operation(wave->track, &operation);
    issue(wave, statement);
}

static void wait_for(struct toy_wave *wave, uint32_t statement, enum counter counter, unsigned threshold)
{
    const uint64_t *done = wave->done[counter];
    if (wave->track)
        track_wait(wave->track, statement, counter, threshold, (done[0] > wave->now) + (done[1] > wave->now),
                   wave->now);
    stall(wave, statement, counter, done[1 - threshold]);
    issue(wave, statement);
}

static void run_iteration(struct toy_wave *waves, GRand *random, uint64_t *use_time)
{
    uint64_t meeting = 0;
    for (struct toy_wave *wave = waves; wave < waves + SAMPLE_WORKGROUP_WAVES; wave++) {
        start_access(wave, SAMPLE_LOAD_A, COUNTER_LOAD, random);
        start_access(wave, SAMPLE_LOAD_B, COUNTER_LOAD, random);
        wait_for(wave, SAMPLE_WAIT_A, COUNTER_LOAD, 1);
        start_access(wave, SAMPLE_LDS_STORE, COUNTER_DS, random);
        stall(wave, SAMPLE_USE_B, STALL_DEPENDENCY, wave->now + 4);
        *use_time = wave->now;
        issue(wave, SAMPLE_USE_B);
        wait_for(wave, SAMPLE_WAIT_LDS, COUNTER_DS, 0);
        issue(wave, SAMPLE_SIGNAL);
        meeting = MAX(meeting, wave->now);
    }
    for (struct toy_wave *wave = waves; wave < waves + SAMPLE_WORKGROUP_WAVES; wave++) {
        stall(wave, SAMPLE_BARRIER_WAIT, STALL_BARRIER, meeting + 10);
        issue(wave, SAMPLE_BARRIER_WAIT);
        wait_for(wave, SAMPLE_WAIT_B, COUNTER_LOAD, 0);
    }
}

static void add_findings(struct recorder *recorder, const struct program *program, uint32_t wave,
                         uint64_t time, GPtrArray *findings)
{
    struct finding *race =
        finding_new(&rule_race, program, SAMPLE_LDS_STORE, NULL, "two waves store to one word of LDS");
    g_ptr_array_add(findings, race);
    recorder_violation(recorder, (struct trace_point){wave, SAMPLE_LDS_STORE, time - 5},
                       (struct trace_point){wave - 3, SAMPLE_LDS_STORE, TRACE_FOREVER});
    struct finding *early = finding_new(&rule_early, program, SAMPLE_USE_B, NULL,
                                        "v_add_f32 reads v2 while its load may still be in flight");
    finding_add_note(early, program, SAMPLE_LOAD_B, "v2 is loaded here");
    g_ptr_array_add(findings, early);
    recorder_violation(recorder, (struct trace_point){wave, SAMPLE_USE_B, time},
                       (struct trace_point){wave, SAMPLE_LOAD_B, TRACE_FOREVER});
}

struct trace *sample_trace(struct sample_trace sample)
{
    struct program *program = unit_program(NULL, PROGRAM);
    struct recorder *recorder = recorder_new(&sample.selection, TRACE_CYCLES);
    g_autoptr(GRand) random = g_rand_new_with_seed(sample.seed);
    uint32_t count = sample.workgroups * SAMPLE_WORKGROUP_WAVES;
    g_autofree struct toy_wave *waves = g_new0(struct toy_wave, count);
    for (uint32_t i = 0; i < count; i++) {
        struct trace_placement placement = {i, i / SAMPLE_WORKGROUP_WAVES,
                                            i / SAMPLE_WORKGROUP_WAVES * 2 + i % 2, i / 2 % 2};
        waves[i] = (struct toy_wave){recorder_add_wave(recorder, program, placement, NULL), i};
        start_access(&waves[i], SAMPLE_ARGUMENTS, COUNTER_KM, random);
        wait_for(&waves[i], SAMPLE_WAIT_ARGUMENTS, COUNTER_KM, 0);
    }
    uint64_t use_time = 0, end = 0;
    for (unsigned i = 0; i < sample.iterations * sample.workgroups; i++)
        run_iteration(&waves[i % sample.workgroups * SAMPLE_WORKGROUP_WAVES], random, &use_time);
    for (uint32_t i = 0; i < count; i++) {
        start_access(&waves[i], SAMPLE_STORE, COUNTER_STORE, random);
        issue(&waves[i], SAMPLE_END);
        end = MAX(end, waves[i].done[COUNTER_STORE][1]);
    }
    g_autoptr(GPtrArray) findings = findings_new();
    if (sample.has_findings)
        add_findings(recorder, program, count - 1, use_time, findings);
    struct trace *trace = recorder_finish(recorder, "sample", "a toy machine", end, findings);
    program_free(program);
    return trace;
}

static float advance_of(G_GNUC_UNUSED void *context, enum font font, G_GNUC_UNUSED gunichar character)
{
    return 0.6F * font_styles[font].size;
}

struct metrics sample_metrics(void)
{
    return (struct metrics){advance_of, NULL};
}

void sample_view(struct view *view, struct trace *const *traces, unsigned count, float width, float height)
{
    const struct view_settings settings = {0};
    view_init(view, traces, count, &settings);
    view->metrics = sample_metrics();
    view->is_interactive = true;
    view_resize(view, width, height);
    navigate_open(view, &settings);
}
