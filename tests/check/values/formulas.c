/* The formulas against the instructions as `run` executes them, on random runs of code and random registers.
 */
#include "sim/check/values/registers.h"
#include "sim/exec/execute.h"
#include "tests/check/values/dice.h"
#include "tests/check/values/evaluation.h"
#include "tests/support/unit.h"

enum { SCALARS = 8, VECTORS = 4, LENGTH = 6 };

/* s and v are registers, S and V pairs, x a scalar or a constant, k a 16-bit constant, n a small one, m a
 * mask, w the width of one and r a relation. */
static const char *const templates[] = {
    "s_mov_b32 $s, $x",
    "s_mov_b64 $S, $S",
    "s_mov_b64 $S, -3",
    "s_movk_i32 $s, $k",
    "s_cmov_b32 $s, $x",
    "s_cmovk_i32 $s, $k",
    "s_cselect_b32 $s, $x, $s",
    "s_cselect_b64 $S, -1, 0",
    "s_sext_i32_i8 $s, $s",
    "s_sext_i32_i16 $s, $s",
    "s_abs_i32 $s, $s",
    "s_add_co_u32 $s, $s, $x",
    "s_add_co_i32 $s, $x, $s",
    "s_add_co_ci_u32 $s, $s, $x",
    "s_addk_co_i32 $s, $k",
    "s_add_nc_u64 $S, $S, $S",
    "s_sub_co_u32 $s, $s, $x",
    "s_sub_co_ci_u32 $s, $x, $s",
    "s_sub_nc_u64 $S, $S, $S",
    "s_mul_i32 $s, $s, $x",
    "s_mulk_i32 $s, $k",
    "s_mul_hi_u32 $s, $s, $x",
    "s_mul_u64 $S, $S, $S",
    "s_min_i32 $s, $s, $x",
    "s_max_u32 $s, $s, $x",
    "s_not_b32 $s, $s",
    "s_not_b64 $S, $S",
    "s_and_b32 $s, $s, $x",
    "s_or_b32 $s, $s, $x",
    "s_xor_b64 $S, $S, $S",
    "s_nand_b32 $s, $s, $x",
    "s_nor_b32 $s, $s, $x",
    "s_xnor_b32 $s, $s, $x",
    "s_and_not1_b32 $s, $x, $s",
    "s_or_not1_b64 $S, $S, $S",
    "s_lshl_b32 $s, $s, $x",
    "s_lshr_b32 $s, $s, $x",
    "s_ashr_i32 $s, $s, $x",
    "s_lshl_b64 $S, $S, $n",
    "s_lshr_b64 $S, $S, $n",
    "s_ashr_i64 $S, $S, $n",
    "s_lshl2_add_u32 $s, $s, $x",
    "s_lshl4_add_u32 $s, $s, $x",
    "s_bfe_u32 $s, $s, 0x50003",
    "s_bfe_i32 $s, $s, 0xc0019",
    "s_bfm_b32 $s, $x, $s",
    "s_bitset0_b32 $s, $x",
    "s_bitset1_b32 $s, $x",
    "s_pack_ll_b32_b16 $s, $s, $x",
    "s_pack_lh_b32_b16 $s, $s, $x",
    "s_pack_hl_b32_b16 $s, $s, $x",
    "s_pack_hh_b32_b16 $s, $s, $x",
    "s_cmp_$r_u32 $s, $x",
    "s_cmp_$r_i32 $x, $s",
    "s_cmp_lg_u32 $s, $x",
    "s_cmp_eq_u64 $S, $S",
    "s_cmp_lg_u64 $S, 0",
    "s_bitcmp0_b32 $s, $x",
    "s_bitcmp1_b64 $S, $n",
    "s_and_saveexec_$w $m, $m",
    "s_or_saveexec_$w $m, $m",
    "s_and_not0_saveexec_$w $m, $m",
    "s_and_not1_wrexec_$w $m, $m",
    "v_mov_b32 $v, $x",
    "v_cndmask_b32 $v, $v, $v, $m",
    "v_add_nc_u32 $v, $x, $v",
    "v_subrev_nc_u32 $v, $x, $v",
    "v_add_co_u32 $v, $m, $v, $x",
    "v_sub_co_u32 $v, $m, $v, $v",
    "v_add_co_ci_u32 $v, $m, $v, $v, $m",
    "v_subrev_co_ci_u32 $v, $m, $v, $v, $m",
    "v_add3_u32 $v, $v, $x, $v",
    "v_mul_lo_u32 $v, $v, $x",
    "v_mul_u32_u24 $v, $x, $v",
    "v_mul_i32_i24 $v, $x, $v",
    "v_mul_hi_u32_u24 $v, $x, $v",
    "v_mad_i32_i24 $v, $v, $x, $v",
    "v_mad_u32_u16 $v, $v, $v, $v",
    "v_mad_co_u64_u32 $V, null, $v, $x, $V",
    "v_max_i32 $v, $x, $v",
    "v_min_u32 $v, $x, $v",
    "v_or3_b32 $v, $v, $x, $v",
    "v_xor3_b32 $v, $v, $x, $v",
    "v_and_or_b32 $v, $v, $x, $v",
    "v_xad_u32 $v, $v, $x, $v",
    "v_lshlrev_b32 $v, $x, $v",
    "v_ashrrev_i32 $v, $x, $v",
    "v_lshlrev_b64 $V, $n, $V",
    "v_lshl_add_u32 $v, $v, $n, $v",
    "v_add_lshl_u32 $v, $v, $v, $n",
    "v_lshl_or_b32 $v, $v, $n, $v",
    "v_alignbit_b32 $v, $v, $v, $n",
    "v_bfe_u32 $v, $v, $x, $n",
    "v_bfe_i32 $v, $v, $n, $n",
    "v_bfi_b32 $v, $x, $v, $v",
    "v_perm_b32 $v, $v, $v, 0xc050207",
    "v_mbcnt_lo_u32_b32 $v, -1, $v",
    "v_mbcnt_hi_u32_b32 $v, -1, $v",
    "v_cmp_$r_u32 $m, $v, $x",
    "v_cmp_$r_i32 $m, $x, $v",
    "v_cmp_ne_u32 $m, $s, $n",
    "v_cmp_$r_u64 $m, $V, $V",
    "v_cmp_$r_i64 $m, $V, $S",
    "v_cmp_$r_i16 $m, $v, $v",
    "v_cmpx_$r_u32 $x, $v",
    "v_readfirstlane_b32 $s, $v",
    "v_readlane_b32 $s, $v, $n",
    "v_readlane_b32 $s, $v, $s",
    "v_writelane_b32 $v, $s, $n",
    "v_add_nc_u32 $v, $v, $v clamp",
};

struct formula_case {
    GRand *random;
    GString *text;
    bool wave64;
    uint32_t scalars[REG_SCC + 1], vectors[VECTORS][MAX_LANES]; /* At the start. */
};

static void fill(void *context, char letter)
{
    static const char *const relations[] = {"eq", "lt", "le", "gt", "ge"};
    struct formula_case *test = context;
    bool is_vector = letter == 'v' || letter == 'V';
    unsigned reg = g_rand_int_range(test->random, 0, is_vector ? VECTORS : SCALARS);
    if (letter == 'r' || letter == 'w')
        g_string_append(test->text, letter == 'r'  ? PICK(test->random, relations)
                                    : test->wave64 ? "b64"
                                                   : "b32");
    else if (letter == 'S' || letter == 'V' || (letter == 'm' && test->wave64))
        g_string_append_printf(test->text, "%c[%u:%u]", is_vector ? 'v' : 's', reg & ~1U, reg | 1);
    else if (letter == 'k' || letter == 'n' || (letter == 'x' && g_rand_boolean(test->random)))
        g_string_append_printf(test->text, "%u",
                               interesting_number(test->random) & (letter == 'k'   ? 0xffff
                                                                   : letter == 'n' ? 63
                                                                                   : ~0U));
    else
        g_string_append_printf(test->text, "%c%u", is_vector ? 'v' : 's', reg);
}

static bool first_number(const void *context, const struct value *leaf, unsigned lane, uint32_t *number)
{
    const struct formula_case *test = context;
    if (leaf->kind == VALUE_LANE)
        *number = lane;
    else if (leaf->kind == VALUE_INITIAL)
        *number = register_is_vector(leaf->number) ? test->vectors[leaf->number - REG_VGPR][lane]
                                                   : test->scalars[leaf->number];
    return leaf->kind == VALUE_LANE || leaf->kind == VALUE_INITIAL;
}

static void start_wave(struct formula_case *test, struct wave *wave)
{
    struct descriptor descriptor = descriptor_default();
    wave_init(wave, test->wave64, &descriptor);
    for (unsigned reg = 0; reg < SCALARS; reg++)
        wave->scalar[reg] = interesting_number(test->random);
    wave->scalar[REG_SCC] = g_rand_boolean(test->random);
    wave_set_mask(wave, REG_EXEC, (uint64_t)g_rand_int(test->random) << 32 | g_rand_int(test->random));
    memcpy(test->scalars, wave->scalar, sizeof test->scalars);
    for (unsigned i = 0; i < VECTORS * wave->lanes; i++)
        wave_vgpr(wave, i / wave->lanes)[i % wave->lanes] = test->vectors[i / wave->lanes][i % wave->lanes] =
            interesting_number(test->random);
}

/* Returns how many registers had a formula. */
static unsigned compare(const struct formula_case *test, struct register_values *registers, struct wave *wave)
{
    static const unsigned compared[] = {0,
                                        1,
                                        2,
                                        3,
                                        4,
                                        5,
                                        6,
                                        7,
                                        REG_EXEC,
                                        REG_EXEC + 1,
                                        REG_SCC,
                                        REG_VGPR,
                                        REG_VGPR + 1,
                                        REG_VGPR + 2,
                                        REG_VGPR + 3};
    unsigned count = 0, lane = g_rand_int_range(test->random, 0, wave->lanes);
    for (const unsigned *reg = compared; reg < compared + G_N_ELEMENTS(compared); reg++) {
        uint32_t number,
            real = register_is_vector(*reg) ? wave_register(wave, *reg)[lane] : wave->scalar[*reg];
        const struct value *value = registers_read(registers, *reg);
        if (value->kind == VALUE_INITIAL ||
            !evaluate(value, &(struct leaf_numbers){first_number, test}, lane, &number))
            continue;
        if (number != real)
            ck_abort_msg("%s is %#x in lane %u, not %#x, after\n%s", register_name(*reg, 1).text, real, lane,
                         number, test->text->str);
        count++;
    }
    return count;
}

LOOP_TEST(formulas_give_what_instructions_do, 2)
{
    enum { ROUNDS = 2500 };
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autoptr(GString) text = g_string_new(NULL);
    struct formula_case test = {random, text, _i};
    unsigned compared = 0;
    for (int round = 0; round < ROUNDS; round++) {
        g_string_truncate(text, 0);
        for (int i = 0; i < LENGTH; i++)
            append_filled(text, PICK(random, templates), fill, &test);
        struct program *program = unit_program("gfx1201", text->str);
        struct register_values registers = {value_store_new(), program, .wave64 = test.wave64};
        struct decoder decoder;
        struct wave wave;
        decoder_init(&decoder, program, test.wave64);
        start_wave(&test, &wave);
        bool has_lanes = true;
        for (uint32_t i = 0; i < LENGTH && has_lanes; i++) {
            execute(decoder_operation(&decoder, i), &wave, i);
            registers_step(&registers, i, 1);
            has_lanes = wave_exec(&wave);
        }
        compared += compare(&test, &registers, &wave);
        wave_clear(&wave);
        decoder_clear(&decoder);
        value_store_free(registers.store);
        program_free(program);
    }
    ck_assert_uint_gt(compared, 4 * ROUNDS);
}
