#include "isa/text/reader.h"
#include "isa/fence.h"
#include "isa/waits.h"
#include "tests/support/unit.h"

static void append_registers(GString *out, const struct instruction *instruction, unsigned access)
{
    for (; instruction; instruction = instruction->dual)
        for (unsigned i = 0; i < instruction->operand_count; i++) {
            const struct operand *operand = &instruction->operands[i];
            if (operand->count && (operand->flags & access) &&
                !(operand->reg == REG_EXEC && access == OPERAND_READ))
                g_string_append_printf(out, " %s", register_name(operand->reg, operand->count).text);
        }
}

/* What is written, then what is read, EXEC apart. */
static const struct {
    const char *text, *roles;
} roles[] = {
    {"v_add_co_ci_u32 v0, vcc_lo, v1, v2, s4", " v0 vcc_lo < v1 v2 s4"},
    {"v_cmp_eq_u32 0, v3", " vcc_lo < v3"},
    {"v_cndmask_b32 v0, v1, v2", " v0 < v1 v2 vcc_lo"},
    {"v_cmpx_eq_u32 0, v3", " exec_lo < v3"},
    {"v_fmac_f32 v0, -|v1|, abs(s2)", " v0 < v0 v1 s2"},
    {"v_pk_fmac_f16 v0, v1, v2", " v0 < v0 v1 v2"},
    {"v_mov_b32_dpp v0, v1 row_shr:1", " v0 < v0 v1"},
    {"v_swap_b32 v0, v1", " v0 v1 < v0 v1"},
    {"v_mad_co_u64_u32 v[0:1], null, s2, v3, v[4:5]", " v[0:1] < s2 v3 v[4:5]"},
    {"v_div_fmas_f32 v0, v1, v2, v3", " v0 < v1 v2 v3 vcc_lo"},
    {"v_movreld_b32 v0, v1", " v0 < v1 m0"},
    {"v_dual_cndmask_b32 v0, v2, v3 :: v_dual_fmac_f32 v1, v4, v5", " v0 v1 < v2 v3 vcc_lo v1 v4 v5"},
    {"s_and_saveexec_b32 s0, s1", " s0 exec_lo scc < s1"},
    {"s_cselect_b32 s0, ttmp9, 0", " s0 < ttmp9 scc"},
    {"s_bitset1_b32 s0, 3", " s0 < s0"},
    {"s_mul_i32 s0, s1, s2", " s0 < s1 s2"},
    {"s_buffer_load_dword s0, s[4:7]", " s0 < s[4:7]"},
    {"s_mov_b64 [s2,s3], exec", " s[2:3] <"},
    {"ds_storexchg_rtn_b32 v0, v1, v2", " v0 < v1 v2"},
    {"ds_store_addtid_b32 v1", " < v1 m0"},
    {"ds_bvh_stack_push4_pop1_rtn_b32 v0, v1, v2, v[4:7]", " v0 v1 < v1 v2 v[4:7]"},
    {"global_load_d16_hi_b16 v0, v1, s[0:1]", " v0 < v1 s[0:1]"},
    {"buffer_atomic_add_u32 v0, off, s[0:3], null th:TH_ATOMIC_RETURN", " v0 < v0 s[0:3]"},
    {"image_load v[0:4], [v5, v9], s[0:7] dmask:0xf dim:SQ_RSRC_IMG_2D tfe", " v[0:4] < v5 v9 s[0:7]"},
    {".set base, 4\n.set next, base + 2\nDS_LOAD_B64 V[next+0:next+1] v[base] OFFSET:8*4 // no commas",
     " v[6:7] < v4"},
};

LOOP_TEST(operands_have_their_roles, G_N_ELEMENTS(roles))
{
    struct program *program = unit_program(NULL, roles[_i].text);
    g_autoptr(GString) found = g_string_new(NULL);
    append_registers(found, program->statements[0].instruction, OPERAND_WRITTEN);
    append_registers(g_string_append(found, " <"), program->statements[0].instruction, OPERAND_READ);
    ck_assert_str_eq(found->str, roles[_i].roles);
    program_free(program);
}

static const struct {
    const char *text;
    unsigned line, column;
    const char *message;
} rejections[] = {
    {"s_nop 0\n  v_ad_f32 v0, v1, v2", 2, 3, "did you mean 'v_add_f32'?"},
    {"s_waitcnt_vscnt null, 0", 1, 1, "not an instruction of gfx1201"},
    {"v_mov_b32 v256, 0", 1, 11, "the last one is v255"},
    {"s_mov_b32 s106, 0", 1, 11, "the last one is s105"},
    {"s_mov_b64 s[1:2], 0", 1, 11, "a multiple of 2"},
    {"v_mov_b32 v[3:2], 0", 1, 11, "is not a range"},
    {"v_mov_b32 a0, 0", 1, 11, "no accumulation registers"},
    {"global_load_b64 v2, v0, s[0:1]", 1, 17, "takes 2 VGPRs here"},
    {"image_load v4, v0, s[0:7] dmask:0xf dim:SQ_RSRC_IMG_1D", 1, 12, "writes 4 registers"},
    {"v_add_f32 v0, v1", 1, 1, "takes 3 operands, not 2"},
    {"v_add_f32 v0, v1, vv2", 1, 19, "'vv2' is not a register"},
    {"global_load_b32 v2, v0, s[0:1] ofset:4", 1, 32, "did you mean 'offset'?"},
    {"global_inv scope:SCOPE_DEVICE", 1, 18, "did you mean 'SCOPE_DEV'?"},
    {"global_load_b32 v2, v0, s[0:1] glc", 1, 32, "has no 'glc' modifier"},
    {"global_atomic_add_u32 v2, v0, v1, s[0:1]", 1, 1, "needs both a destination"},
    {"s_wait_loadcnt", 1, 1, "takes 1 operand"},
    {"s_wait_alu depctr_sa_sdst(2)", 1, 27, "out of range"},
    {"v_dual_mov_b32 v0, v1", 1, 22, "a second v_dual instruction"},
    {"loop: s_branch lop", 1, 16, "did you mean 'loop'?"},
    {"a: s_nop 0\na: s_nop 0", 2, 1, "already defined"},
    {"s_mov_b32 s0, 1/0", 1, 17, "division by zero"},
    {".set a, b\n.set b, a\ns_mov_b32 s0, a", 3, 15, "cannot be worked out"},
    {".amdgcn_target \"amdgcn-amd-amdhsa--gfx1202\"", 1, 17, "unknown target 'gfx1202'"},
    {".glbl k", 1, 1, "did you mean '.globl'?"},
    {"s_nop 0\n/* open\ns_nop 0", 2, 0, "ends before the closing */"},
    {"#if 0\ns_nop 0\n#endif", 1, 2, "C preprocessor"},
    {"; wavesim: fence .release, .device, .global", 1, 28, "expected a scope"},
    {"; wavesim: alow sys-store", 1, 12, "did you mean 'allow'?"},
};

LOOP_TEST(bad_text_gets_a_located_error, G_N_ELEMENTS(rejections))
{
    g_autoptr(GBytes) text = g_bytes_new_static(rejections[_i].text, strlen(rejections[_i].text));
    struct problems problems = {0};
    ck_assert_ptr_null(assembly_read(&(struct assembly){"test.s", text}, NULL, &problems));
    const struct problem *problem = &problems.kept[0];
    ck_assert_msg(strstr(problem->message, rejections[_i].message) && problem->line == rejections[_i].line &&
                      problem->column == rejections[_i].column,
                  "%s gave %u:%u: %s", rejections[_i].text, problem->line, problem->column, problem->message);
    problems_clear(&problems);
}

static const struct {
    const char *text;
    int64_t value;
} immediates[] = {
    {"s_mov_b32 s0, 1 + 2 * 3 - (8 >> 1)", 3},
    {"s_mov_b32 s0, 1 + 1 & 2", 1},
    {"s_mov_b32 s0, 010 + 0b11 + 0x1F", 42},
    {"s_mov_b32 s0, ~0 + !0 + (2 > 1)", -1},
    {"s_mov_b32 s0, later\nlater = 7", 7},
    {"s_getreg_b32 s0, hwreg(HW_REG_MODE, 4, 2)", 0x0901},
    {"s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 1)", 0x122},
    {"s_wait_alu depctr_sa_sdst(0)", 0xff9e},
    {"s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)", 0x91},
};

LOOP_TEST(immediates_are_those_of_the_assembler, G_N_ELEMENTS(immediates))
{
    struct program *program = unit_program(NULL, immediates[_i].text);
    const struct instruction *instruction = program->statements[0].instruction;
    ck_assert_int_eq(instruction->operands[instruction->explicit_count - 1].integer, immediates[_i].value);
    program_free(program);
}

TEST(waits_survive_being_spelt_and_read_on_every_target)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (unsigned round = 0; round < 20 * target_count; round++) {
        const struct target *target = &targets[round % target_count];
        struct wait wanted = wait_none(), found = wait_none();
        for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
            if (counter_limit(target, counter) && g_rand_boolean(random))
                wanted.count[counter] = g_rand_int_range(random, 0, (int)counter_limit(target, counter));
        g_autofree char *code = wait_code(target, &wanted);
        struct program *program = unit_program(target->name, code);
        for (uint32_t i = 0; i < program->statement_count; i++) {
            struct wait one = wait_decode(target, program->statements[i].instruction);
            wait_combine(&found, &one);
        }
        ck_assert_msg(memcmp(&wanted, &found, sizeof found) == 0, "%s: %s", target->name, code);
        program_free(program);
    }
}

static const char *const fences[][2] = {
    {"S_WAITCNT_FENCE_soft 5, 3, 15", ".release, .workgroup, .atomic"},
    {"s_waitcnt_fence_soft .ACQ_REL .agent .lds.global", ".acq_rel, .agent, .global.lds"},
    {"// wavesim: fence seq_cst, system, 7", ".seq_cst, .system, .flat"},
    {"; wavesim: fence 0, 0, 0", ".not_atomic, .none, .none"},
};

LOOP_TEST(fences_are_printed_canonically, G_N_ELEMENTS(fences))
{
    struct program *program = unit_program(NULL, fences[_i][0]);
    g_autoptr(GString) text = g_string_new(NULL);
    fence_format(fence_of(program->statements[0].instruction), text);
    ck_assert_str_eq(text->str, fences[_i][1]);
    program_free(program);
}

TEST(a_location_has_the_calls_that_it_was_inlined_by)
{
    struct program *program = unit_program(
        NULL, ".file 0 \"/src\" \"k.cl\"\n.file 1 \"/usr\" \"a.h\"\n"
              ".loc 1 7 2 ; a.h:7:2 @[ b c.h:3 @[ k.cl:4:5 ] ]\ns_nop 0\n.loc 0 9 1 ; k.cl:9:1\ns_endpgm\n"
              ".file 2 \"/opt\" \"b c.h\"\n");
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t i = 0; i < program->statement_count; i++) {
        for (uint32_t at = program->statements[i].origin; at;) {
            const struct origin *origin = &g_array_index(program->origins, struct origin, at - 1);
            g_string_append_printf(text, "%s:%u:%u ", origin->file, origin->line, origin->column);
            at = origin->inlined_at;
        }
    }
    ck_assert_str_eq(text->str, "/usr/a.h:7:2 /opt/b c.h:3:0 /src/k.cl:4:5 /src/k.cl:9:1 ");
    program_free(program);
}

TEST(a_kernel_that_preloads_arguments_is_entered_past_its_prologue)
{
    static const char *const prologues[] = {"s_load_dword s2, s[0:1], 0\ns_branch .Lbody\n.p2align 8",
                                            "s_trap 2\ns_nop 0\n.fill 62, 4, 0xbf800000"};
    for (size_t i = 0; i < G_N_ELEMENTS(prologues); i++) {
        g_autofree char *text =
            g_strconcat(".amdgcn_target \"gfx942\"\nk:\n", prologues[i],
                        "\n.Lbody: s_endpgm\n.amdhsa_kernel k\n"
                        ".amdhsa_user_sgpr_kernarg_segment_ptr 1\n"
                        ".amdhsa_user_sgpr_kernarg_preload_length 1\n.end_amdhsa_kernel\n",
                        NULL);
        struct program *program = unit_program(NULL, text);
        ck_assert_uint_eq(program_function(program, 0)->entry, 2);
        ck_assert_uint_eq(descriptor_user_sgprs(&program_function(program, 0)->descriptor), 3);
        program_free(program);
    }
}

TEST(variables_are_listed_and_their_pointers_move)
{
    struct program *program =
        unit_program(NULL, "s_endpgm\n.data\nalias:\ntable: .quad next, next - table\nnext: .long 7\n");
    const struct variable *alias = program_variable(program, "alias"),
                          *next = program_variable(program, "next");
    ck_assert(alias->size == 16 && next->size == 4 && next->address == alias->address + 16);
    program_relocate(program, 1);
    program_relocate(program, UINT64_C(1) << 40);
    uint64_t words[2];
    memcpy(words, text_of(g_array_index(program->segments, struct segment, 0).bytes).start, sizeof words);
    ck_assert_uint_eq(words[0], (UINT64_C(1) << 40) + next->address);
    ck_assert_uint_eq(words[1], 16);
    program_free(program);
}

TEST(descriptors_data_and_source_lines_are_kept)
{
    struct program *program =
        unit_program(NULL, ".file 1 \"/src\" \"a;b.cl\"\n.type k,@function\nk:\n.loc 1 12 4\ns_endpgm\n"
                           ".section .rodata,\"a\"\ntable: .short 1, 2\n.zero 1\n.asciz \"\\101\\n\"\n"
                           ".amdhsa_kernel k\n.amdhsa_wavefront_size32 0\n.amdhsa_group_segment_fixed_size "
                           "2*512\n.end_amdhsa_kernel\n");
    const struct function *kernel = program_function(program, 0);
    ck_assert(kernel->is_kernel && kernel->wave64);
    ck_assert_uint_eq(kernel->descriptor.field[DESCRIPTOR_LDS_SIZE], 1024);
    const struct origin *origin =
        &g_array_index(program->origins, struct origin, program->statements[0].origin - 1);
    ck_assert_str_eq(origin->file, "/src/a;b.cl");
    ck_assert_uint_eq(origin->line, 12);
    struct span data = text_of(g_array_index(program->segments, struct segment, 0).bytes);
    ck_assert(span_equal(data, (struct span){"\1\0\2\0\0A\n", 8}));
    program_free(program);
}
