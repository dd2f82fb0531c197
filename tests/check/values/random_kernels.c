/* `check` against an exhaustive search: small random kernels whose branches all follow from two small inputs
 * are run on every input, with the scoreboard beside them. */
#include "sim/check/check.h"
#include "sim/exec/execute.h"
#include "sim/findings/rules.h"
#include "sim/scoreboard.h"
#include "tests/check/values/dice.h"
#include "tests/support/unit.h"

enum { FIRST_INPUTS = 8, SECOND_INPUTS = 4, LONGEST_RUN = 1500, DEEPEST = 3 };

/* s is a working scalar, n a small number, v a loaded register, r a relation, T a test that sets SCC, B a
 * block, L this statement's label, C its loop counter, M its saved mask, and A one of the labels that lie
 * anywhere. */
static const char *const plain[] = {
    "global_load_b32 $v, v0, s[0:1]",
    "global_load_b32 $v, v0, s[0:1]",
    "ds_load_b32 $v, v0",
    "global_store_b32 v0, v0, s[0:1]",
    "s_wait_loadcnt $n",
    "s_wait_loadcnt 1",
    "s_wait_dscnt $n",
    "s_wait_loadcnt_dscnt 0",
    "v_mov_b32 v9, $v",
    "v_mov_b32 v9, $v",
    "s_mov_b32 $s, $s",
    "s_mov_b32 $s, $n",
    "s_add_co_u32 $s, $s, $n",
    "s_sub_co_u32 $s, $s, $s",
    "s_xor_b32 $s, $s, $n",
    "s_lshr_b32 $s, $s, 1",
    "$T|s_cselect_b32 $s, $s, $n",
    "v_writelane_b32 v1, $s, $n",
    "v_readlane_b32 $s, v1, $n",
    "v_add_nc_u32 v2, $s, v2",
    "v_mov_b32 v2, $s",
    "s_cbranch_execz $L|v_readfirstlane_b32 $s, v2|$L:",
};
/* NOLINTBEGIN(bugprone-suspicious-missing-comma): the longer ones take two lines. */
static const char *const nested[] = {
    "$T|s_cbranch_scc1 $L|$B|$L:",
    "$T|s_cbranch_scc0 $L|$B|$L:",
    "$T|s_cbranch_scc1 $L|$B|s_branch $Le|$L:|$B|$Le:",
    "v_cmp_$r_u32 vcc_lo, $s, $n|s_cbranch_vccnz $L|$B|$L:",
    "$T|s_cselect_b32 $M, -1, 0|$B|s_and_b32 vcc_lo, exec_lo, $M|s_cbranch_vccz $L|$B|$L:",
    "v_cmp_$r_u32 vcc_lo, $s, v0|s_and_saveexec_b32 $M, vcc_lo|s_cbranch_execz $L|$B|$L:|s_or_b32 exec_lo, "
    "exec_lo, $M",
    "v_cmp_$r_u32 vcc_lo, $n, v2|s_and_saveexec_b32 $M, vcc_lo|$B|s_mov_b32 exec_lo, $M",
    "s_and_b32 $C, $s, 7|$L:|$B|s_sub_co_u32 $C, $C, 1|s_cbranch_scc0 $L",
    "s_mov_b32 $C, 0|$L:|s_cmp_eq_u32 $C, $n|s_cbranch_scc0 $Le|$B|$Le:|$B|s_add_co_u32 $C, $C, "
    "1|s_cmp_lg_u32 $C, 6|s_cbranch_scc1 $L",
    "s_mov_b32 $C, 0|s_add_co_u32 $M, $s, $n|$L:|$B|s_add_co_u32 $C, $C, 1|s_cmp_lt_i32 $C, "
    "$M|s_cbranch_scc0 $Le|$B|"
    "s_add_co_u32 $C, $C, 1|s_cmp_lt_i32 $C, $M|s_cbranch_scc1 $L|$Le:|s_bitcmp1_b32 $M, 0|s_cbranch_scc1 "
    "$Lo|$B|$Lo:",
    "s_mov_b32 $C, 0|s_lshl_b32 $M, $s, 1|$L:|$B|s_add_co_u32 $C, $C, 4|s_cmp_lt_u32 $C, $M|s_cbranch_scc1 "
    "$L|"
    "s_add_co_u32 $M, $M, $n|s_and_b32 $M, $M, 4|s_cbranch_scc1 $Le|$B|$Le:",
    "$L:|$B|s_add_co_u32 $s, $s, 2|s_cmp_lt_u32 $s, 9|s_cbranch_scc1 $L",
};
static const char *const outermost[] = {
    "s_call_b64 s[20:21], one",
    "s_call_b64 s[20:21], two",
    "$T|s_cbranch_scc1 $A",
    ("s_getpc_b64 s[22:23]|$L:|$T|s_mov_b32 s24, one-$L|s_cmov_b32 s24, two-$L|s_add_co_u32 s22, s22, "
     "s24|s_add_co_ci_u32 s23, s23, 0|"
     "s_swappc_b64 s[20:21], s[22:23]"),
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */
static const char *const tests[] = {"s_cmp_$r_u32 $s, $n", "s_cmp_$r_i32 $s, $n", "s_cmp_eq_u32 s4, 1",
                                    "s_cmp_$r_u32 $s, $s", "s_bitcmp1_b32 $s, 0", "s_and_b32 s8, $s, $n"};

struct kernel_writer {
    GRand *random;
    GString *text;
    unsigned depth, label, *labels;
};

static void fill(void *context, char letter);

static void write_block(struct kernel_writer writer, unsigned length)
{
    for (writer.depth++; length > 0; length--) {
        int kind = g_rand_int_range(writer.random, 0, 10);
        writer.label = ++*writer.labels;
        append_filled(writer.text,
                      kind < 3 && writer.depth < DEEPEST ? PICK(writer.random, nested)
                      : kind == 3 && writer.depth == 1   ? PICK(writer.random, outermost)
                                                         : PICK(writer.random, plain),
                      fill, &writer);
    }
}

static void fill(void *context, char letter)
{
    static const char *const relations[] = {"eq", "lt", "ge"};
    struct kernel_writer *writer = context;
    unsigned choice = g_rand_int_range(writer->random, 0, 4);
    if (letter == 'B')
        write_block(*writer, 1 + choice % 3);
    else if (letter == 'T')
        append_filled(writer->text, PICK(writer->random, tests), fill, writer);
    else if (letter == 'r')
        g_string_append(writer->text, PICK(writer->random, relations));
    else if (letter == 'C' || letter == 'M')
        g_string_append_printf(writer->text, "s%u", (letter == 'C' ? 10 : 14) + writer->depth);
    else if (letter == 'L' || letter == 'A')
        g_string_append_printf(writer->text, letter == 'L' ? ".L%u" : ".Lany%u",
                               letter == 'L' ? writer->label : choice);
    else
        g_string_append_printf(writer->text,
                               letter == 'n'   ? "%u"
                               : letter == 's' ? "s%u"
                                               : "v%u",
                               letter == 'n'   ? choice
                               : letter == 's' ? 4 + choice % 3
                                               : 10 + choice);
}

/* With a comment on each line that allows a missing wait, none is taken to be mended, and each place is its
 * own finding. */
static char *random_kernel(GRand *random, bool allows)
{
    GString *text = g_string_new("k:\ns_and_b32 s4, s2, 7\ns_and_b32 s5, s3, 3\ns_mov_b32 s6, s4\nv_mov_b32 "
                                 "v1, 0\nv_mov_b32 v2, s5\n");
    struct kernel_writer writer = {random, text, .labels = &(unsigned){0}};
    for (unsigned i = 0; i < 4; i++) {
        g_string_append_printf(text, ".Lany%u:\n", i);
        write_block(writer, 3);
    }
    writer.depth = 1;
    append_filled(text, "s_endpgm|one:|$B|s_setpc_b64 s[20:21]|two:|$B|s_setpc_b64 s[20:21]", fill, &writer);
    g_string_replace(text, "\n\n", "\n", 0);
    if (allows) {
        g_string_replace(text, "\n", " ; wavesim: allow missing-wait\n", 0);
        g_string_replace(text, ": ; wavesim: allow missing-wait", ":", 0);
    }
    return g_string_free(text, FALSE);
}

/* Appends the hazards of one run. */
static void run_once(const struct program *program, struct decoder *decoder, unsigned input, GArray *hazards)
{
    const struct function *kernel = program_function(program, 0);
    struct counter_rules rules;
    struct scoreboard board = {0};
    struct wave wave;
    counter_rules_init(&rules, program, kernel);
    wave_init(&wave, false, &kernel->descriptor);
    wave.scalar[2] = input % FIRST_INPUTS;
    wave.scalar[3] = input / FIRST_INPUTS;
    wave_set_mask(&wave, REG_EXEC, UINT32_MAX);
    for (unsigned lane = 0; lane < wave.lanes; lane++)
        wave_vgpr(&wave, 0)[lane] = lane;
    struct step step = {OUTCOME_NEXT, 0};
    for (unsigned count = 0; step.outcome != OUTCOME_END && count < LONGEST_RUN; count++) {
        const struct instruction *instruction = program->statements[step.statement].instruction;
        struct effects effects = effects_of(&rules, instruction);
        scoreboard_step(&board, &rules, step.statement, instruction, &effects, hazards);
        step = effects.event_count
                   ? (struct step){OUTCOME_NEXT, step.statement + 1}
                   : execute(decoder_operation(decoder, step.statement), &wave, step.statement);
        g_assert(step.outcome <= OUTCOME_END);
    }
    scoreboard_clear(&board);
    wave_clear(&wave);
}

struct path_tally {
    unsigned real, unreal, undecided;
};

/* Marks each statement at which some input meets a hazard. */
static void search_exhaustively(const struct program *program, bool *is_real)
{
    g_autoptr(GArray) hazards = g_array_new(FALSE, FALSE, sizeof(struct hazard));
    struct decoder decoder;
    decoder_init(&decoder, program, false);
    for (unsigned input = 0; input < FIRST_INPUTS * SECOND_INPUTS; input++)
        run_once(program, &decoder, input, hazards);
    for (unsigned i = 0; i < hazards->len; i++)
        is_real[g_array_index(hazards, struct hazard, i).statement] = true;
    decoder_clear(&decoder);
}

static void compare(const char *text, bool allows, struct path_tally *tally)
{
    struct program *program = unit_program("gfx1201", text);
    g_autofree bool *is_real = g_new0(bool, program->statement_count),
                    *is_reported = g_new0(bool, program->statement_count);
    search_exhaustively(program, is_real);
    g_autoptr(GArray) reports = check_program(program, &(struct check_options){0});
    const GPtrArray *findings = g_array_index(reports, struct function_report, 0).findings;
    bool has_finding = false, is_undecided = false;
    for (unsigned i = 0; i < findings->len; i++) {
        const struct finding *finding = findings->pdata[i];
        bool is_hazard = finding->rule == &rule_missing_wait || finding->is_unproven;
        has_finding |= is_hazard;
        is_reported[finding->place.statement] |= is_hazard;
        is_undecided |= finding->rule == &rule_undecided;
    }
    tally->undecided += is_undecided;
    for (uint32_t i = 0; i < program->statement_count; i++) {
        if (is_real[i] && !(allows ? is_reported[i] : has_finding))
            ck_abort_msg("line %u is missed in\n%.3000s", program->statements[i].line, text);
        tally->real += is_real[i];
        tally->unreal += is_reported[i] && !is_real[i];
    }
    program_free(program);
}

LOOP_TEST(no_hazard_is_missed_and_few_are_unreal, 2)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    struct path_tally tally = {0};
    for (int round = 0; round < 300; round++) {
        g_autofree char *text = random_kernel(random, _i);
        compare(text, _i, &tally);
    }
    ck_assert_uint_gt(tally.real, 200);
    ck_assert_uint_lt(tally.unreal, tally.real / 10);
    ck_assert_uint_le(tally.undecided, 3);
}

static enum severity gravest_finding(const struct program *program, unsigned path_effort)
{
    g_autoptr(GArray) reports = check_program(program, &(struct check_options){.path_effort = path_effort});
    const GPtrArray *findings = g_array_index(reports, struct function_report, 0).findings;
    enum severity gravest = SEVERITY_NOTE;
    for (unsigned i = 0; i < findings->len && gravest != SEVERITY_ERROR; i++) {
        const struct finding *finding = findings->pdata[i];
        if (finding->severity == SEVERITY_ERROR || finding->severity == SEVERITY_UNDECIDED)
            gravest = finding->severity;
    }
    return gravest;
}

TEST(a_limit_gives_the_same_verdict_or_undecided)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    unsigned undecided_though_clean = 0, undecided_though_faulty = 0;
    for (int round = 0; round < 150; round++) {
        g_autofree char *text = random_kernel(random, false);
        struct program *program = unit_program("gfx1201", text);
        enum severity usual = gravest_finding(program, 0), limited = gravest_finding(program, 1 + round % 60);
        ck_assert_msg(limited == usual || limited == SEVERITY_UNDECIDED, "%.3000s", text);
        undecided_though_clean += limited != usual && usual == SEVERITY_NOTE;
        undecided_though_faulty += limited != usual && usual == SEVERITY_ERROR;
        program_free(program);
    }
    ck_assert_uint_gt(undecided_though_clean, 0);
    ck_assert_uint_gt(undecided_though_faulty, 0);
}
