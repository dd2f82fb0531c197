/* The reader's shortcuts, held against the long way. */
#include "tests/isa/both_ways.h"
#include "tests/support/unit.h"

/* R is a register's number, P a pair's, Q a quad's, N an integer and L a name. */
static const char *const outlines[] = {
    "v_add_f32 vR, sR, vR",
    "v_fma_f32 vR, -vR, |sR|, -|vR| clamp",
    "v_add_f16 vR.l, vR.h, vR.l",
    "v_add_co_ci_u32 vR, vcc_lo, N, vR, vcc_lo",
    "v_cndmask_b32 vR, N, vR",
    "v_mad_co_u64_u32 v[P], null, N, vR, s[P]",
    "v_mul_f32 vR, 0.5, vR mul:2",
    "v_mov_b32 vR, N row_shr:1",
    "v_dual_mov_b32 vR, N :: v_dual_cndmask_b32 vR, exec_lo, vR",
    "s_add_co_u32 sR, N, sR",
    "s_add_co_u32 sR, m0, N *2",
    "s_add_co_u32 sR, N + N, - N",
    "s_add_co_u32 sR, sR, L@rel32@lo+N",
    "v_mov_b32 vR, L@abs32@lo",
    "s_mov_b32 sR, L",
    "s_mov_b64 [ sR , sR ], N",
    "s_load_b128 s[Q], s[P], N",
    "s_load_b32 sR, s[P], sR offset:N",
    "s_cbranch_scc0 L",
    "s_cbranch_scc1 L ",
    "s_branch N",
    "s_wait_loadcnt N",
    "s_waitcnt N",
    "s_version N",
    "s_setreg_b32 hwreg(1, N, 1), sR",
    "global_load_b32 vR, v[P], off offset:N scope:SCOPE_DEV",
    "global_atomic_add_u32 vR, vR, vR, s[P] offset:N th:TH_ATOMIC_RETURN",
    "ds_load_2addr_b32 v[P], vR offset1:N offset0:N",
    "ds_load_b32 vR vR  offset:N ; wavesim: allow missing-wait",
    "image_load v[Q], [vR, vR, vR], s[0:7] dmask:0xf dim:SQ_RSRC_IMG_3D",
    "export null vR, off, vR, off",
    "S_WAITCNT_FENCE_soft R, R, R",
};

static void append_filled(GString *out, const char *outline, GRand *random, bool may_be_odd)
{
    static const char *const integers[] = {"0",    "1",          "64",          "65",    "-16",
                                           "-17",  "0x40",       "0xffffffff",  "65536", "010",
                                           "-0x1", "4294967296", "-0x80000001", "1f",    "1e3"};
    static const char *const indices[] = {"0",   "1",   "2",   "4",   "9",   "10", "32",  "100",
                                          "101", "102", "106", "255", "256", "07", "1000"};
    static const char *const names[] = {".La", ".Lb", ".Lnumber", ".La+4", ".Lnone", "number", "v1", "clamp"};
    for (const char *at = outline; *at; at++) {
        bool is_hole = !g_ascii_isupper(at[1]) && at[1] != '_' &&
                       (at == outline || (!g_ascii_isupper(at[-1]) && at[-1] != '_'));
        int first = g_rand_int_range(random, 0, may_be_odd ? 130 : 25) * (may_be_odd ? 2 : 4);
        if (is_hole && *at == 'R')
            g_string_append(out,
                            indices[g_rand_int_range(random, 0, may_be_odd ? G_N_ELEMENTS(indices) : 9)]);
        else if (is_hole && *at == 'N')
            g_string_append(out,
                            integers[g_rand_int_range(random, 0, may_be_odd ? G_N_ELEMENTS(integers) : 8)]);
        else if (is_hole && *at == 'L')
            g_string_append(out, names[g_rand_int_range(random, 0, may_be_odd ? G_N_ELEMENTS(names) : 3)]);
        else if (is_hole && (*at == 'P' || *at == 'Q'))
            g_string_append_printf(out, "%d:%d", first, first + (*at == 'P' ? 1 : 3));
        else
            g_string_append_c(out, *at);
    }
}

LOOP_TEST(a_shape_gives_what_the_parser_gives, G_N_ELEMENTS(outlines))
{
    enum { PROGRAMS = 60, LINES = 6 };
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    for (unsigned i = 0; i < PROGRAMS; i++) {
        GString *source = g_string_new(".La:\n");
        for (unsigned line = 1; line <= LINES; line++) {
            g_string_append_printf(source, "number = %u\n.Lnumber = %u\n", line - 1, line - 1);
            append_filled(source, outlines[_i], random, line == LINES);
            g_string_append_c(source, '\n');
        }
        g_autoptr(GBytes) text = g_string_free_to_bytes(g_string_append(source, ".Lb: s_endpgm\n"));
        struct problems problems = {0};
        program_free(read_both_ways(text, &(struct needs_assembler){0}, &problems));
        problems_clear(&problems);
    }
}

TEST(a_remark_counts_on_a_line_of_debugging_information)
{
    static const char source[] = "\t.loc\t1 2 3 ; wavesim: fence .acquire .agent .global\n"
                                 "\t.loc\t1 2 4 // wavesim: allow missing-wait\n"
                                 "\ts_mov_b32 s0, .Lsize\n\ts_endpgm\n"
                                 "\t.section\t.debug_info\n.Lsize:\n\t.byte\t1 ; a comment\n";
    g_autoptr(GBytes) text = g_bytes_new_static(source, strlen(source));
    struct problems problems = {0};
    struct program *program = read_both_ways(text, &(struct needs_assembler){0}, &problems);
    ck_assert_uint_eq(program->statement_count, 3);
    ck_assert(program_allows(program, 1, "missing-wait"));
    program_free(program);
}

TEST(lines_are_indexed_as_they_are_taken)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned length = 0; length < 3 * 4096; length += length % 4096 == 2 ? 4092 : 1) {
        g_autofree char *letters = g_malloc(length + 1);
        for (unsigned i = 0; i < length; i++)
            letters[i] = "x\n\r"[g_rand_int_range(random, 0, 2 + length % 2)];
        struct span rest = {letters, length}, line;
        g_autoptr(GArray) starts = text_line_starts(rest);
        unsigned count = 0;
        for (; span_next_line(&rest, &line); count++)
            g_assert_cmpuint(g_array_index(starts, uint32_t, count), ==, line.start - letters);
        ck_assert_uint_eq(starts->len, count);
    }
}
