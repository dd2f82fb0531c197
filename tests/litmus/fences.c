/* Soft fences: what they need, and their expansion. test_lower.py compares the sequences with llc's. */
#include "sim/lower/expand.h"
#include "sim/lower/lower.h"
#include "tests/support/unit.h"

TEST(a_system_fence_writes_back_then_waits_then_invalidates)
{
    struct lowering lowering = lowering_for(target_default(), NULL);
    struct sequence sequence =
        lower_fence(&lowering, (struct fence){ORDERING_ACQ_REL, SYNC_SYSTEM, ADDRESS_SPACE_GLOBAL});
    ck_assert_uint_eq(sequence.count, 3);
    ck_assert_int_eq(sequence.steps[0].kind, SEQUENCE_WRITE_BACK);
    ck_assert_uint_eq(sequence.steps[1].counters,
                      1 << COUNTER_LOAD | 1 << COUNTER_STORE | 1 << COUNTER_SAMPLE | 1 << COUNTER_BVH);
    ck_assert_str_eq(sequence.steps[2].text, "global_inv scope:SCOPE_SYS");
    ck_assert_int_eq(sequence.steps[2].scope, SCOPE_SYS);
}

TEST(expansion_keeps_lines_labels_and_branches)
{
    struct program *program = unit_program(NULL, "s_cbranch_scc0 done\n"
                                                 "again: S_WAITCNT_FENCE_soft .acquire, .agent, .global\n"
                                                 "; wavesim: fence .acquire, .wavefront, .global\n"
                                                 "s_cbranch_scc1 again\n"
                                                 "done: s_endpgm\n");
    program_expand_fences(program);
    ck_assert_uint_eq(program->statement_count, 7);
    ck_assert_str_eq(program_mnemonic(program, 3), "global_inv");
    ck_assert_uint_eq(program->statements[3].line, 2);
    ck_assert_str_eq(program_mnemonic(program, 4), "s_nop");
    ck_assert_uint_eq(program->statements[0].target, 6);
    ck_assert_uint_eq(program->statements[5].target, 1);
    ck_assert_str_eq(program_label_at(program, 6), "done");
    ck_assert_uint_eq(program_function_at(program, 6)->end, 7);
    program_free(program);
}

LOOP_TEST(an_lds_release_waits_for_copies_only_where_there_are_some, 2)
{
    g_autofree char *text = g_strconcat(_i ? "global_load_lds_dword v[0:1], off\n" : "s_nop 0\n",
                                        "S_WAITCNT_FENCE_soft .release, .workgroup, .lds\n", NULL);
    struct program *program = unit_program("gfx942", text);
    program_expand_fences(program);
    struct wait wait = wait_decode(program->target, program->statements[1].instruction);
    ck_assert_uint_eq(wait_counters(&wait), 1 << COUNTER_DS | _i << COUNTER_LOAD);
    program_free(program);
}
