/* A shortcut gives what its formula gives. */
#include "sim/exec/alu/alu.h"
#include "sim/exec/execute.h"
#include "sim/exec/mode.h"
#include "tests/support/unit.h"

#include <math.h>

static const char *const instructions[] = {
    "v_mov_b32 v3, s4",
    "v_cndmask_b32 v3, -v0, |v1|, s[4:5]",
    "v_add_co_ci_u32 v3, vcc, v0, v1, s[4:5]",
    "v_subrev_co_u32 v3, vcc, v0, v1",
    "v_sub_nc_i32 v3, v0, v1",
    "v_mul_hi_i32 v3, v0, v1",
    "v_mul_hi_u32_u24 v3, v0, v1",
    "v_mul_hi_i32_i24 v3, v0, v1",
    "v_mad_i32_i24 v3, v0, v1, v2",
    "v_min_u32 v3, v0, v1",
    "v_max_i32 v3, v0, v1",
    "v_cmp_le_i32 vcc, v0, v1",
    "v_cmp_gt_u32 vcc, v0, v1",
    "v_xnor_b32 v3, v0, v1",
    "v_ashrrev_i32 v3, v0, v1",
    "v_lshrrev_b32 v3, v0, v1",
    "v_add_lshl_u32 v3, v0, v1, v2",
    "v_bfe_i32 v3, v0, v1, v2",
    "v_bfe_u32 v3, v0, v1, v2",
    "v_lshlrev_b64 v[2:3], v0, v[1:2]",
    "v_lshlrev_b64 v[3:4], v0, s[4:5]",
    "v_lshrrev_b64 v[3:4], v0, s[4:5]",
    "v_lshrrev_b64 v[2:3], 7, v[0:1]",
    "v_mad_co_u64_u32 v[2:3], vcc, v0, s6, v[1:2]",
    "v_mad_co_u64_u32 v[3:4], vcc, v0, -2, -1",
    "v_add_f32 v3, -v0, |v1|",
    "v_subrev_f32 v3, v0, v1",
    "v_mul_f32 v3, v0, v1",
    "v_fma_f32 v3, v0, v1, -v2",
    "v_min_num_f32 v3, v0, v1",
    "v_max_num_f32 v3, v0, -v1",
    "v_minimum_f32 v3, v0, v1",
    "v_maximum_f32 v3, v0, v1",
    "v_cmp_nge_f32 vcc, v0, v1",
    "v_cmp_eq_f32 vcc, v0, v1",
};

static uint32_t awkward_word(GRand *random)
{
    static const uint32_t edges[] = {0, 1, 31, 0x7fffff, 0x800000, 0x3f000000, 0x7f800000, 0x7fffffff};
    uint32_t edge = edges[g_rand_int_range(random, 0, G_N_ELEMENTS(edges))] | g_rand_int(random) << 31;
    return g_rand_boolean(random) ? edge : g_rand_int(random);
}

static void run_on_noise(computation *compute, const struct alu_plan *plan, struct wave *wave, bool wave64,
                         unsigned seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    struct descriptor descriptor = descriptor_default();
    wave_init(wave, wave64, &descriptor);
    wave->mode = seed % 4 << MODE_DENORM_32;
    for (unsigned index = 0; index < 5; index++) {
        wave->scalar[4 + index] = g_rand_int(random);
        for (unsigned lane = 0; lane < wave->lanes; lane++)
            wave_vgpr(wave, index)[lane] = awkward_word(random);
    }
    compute(plan, wave, seed % 3 ? wave_all_lanes(wave) : wave_mask(wave, 6));
}

LOOP_TEST(shortcuts_agree_with_formulas, 2 * G_N_ELEMENTS(instructions))
{
    bool wave64 = _i % 2;
    g_autoptr(GString) text = g_string_new(instructions[_i / 2]);
    if (!wave64) {
        g_string_replace(text, "vcc", "vcc_lo", 0);
        g_string_replace(text, "|, s[4:5]", "|, s4", 0);
        g_string_replace(text, "v1, s[4:5]", "v1, s4", 0);
    }
    struct program *program = unit_program(NULL, text->str);
    struct decoder decoder;
    decoder_init(&decoder, program, wave64);
    const struct decoded_operation *decoded = decoded_of(decoder_operation(&decoder, 0));
    const struct alu_plan *quick = decoded->plan;
    struct alu_plan plain = *quick;
    ck_assert(plain.passes[0].shortcut || decoded->compute == alu_compute_wide);
    struct formula bare = *plain.passes[0].formula;
    bare.integers = NULL;
    bare.reals = NULL;
    plain.passes[0].formula = &bare;
    plain.passes[0].shortcut = NULL;

    for (unsigned seed = 0; seed < 48; seed++) {
        struct wave one, other;
        run_on_noise(decoded->compute, quick, &one, wave64, seed);
        run_on_noise(alu_compute, &plain, &other, wave64, seed);
        ck_assert_uint_eq(wave_mask(&one, REG_VCC), wave_mask(&other, REG_VCC));
        for (unsigned lane = 0; lane < one.lanes; lane++) {
            uint32_t a = wave_vgpr(&one, 3)[lane], b = wave_vgpr(&other, 3)[lane];
            if (a != b &&
                !(plain.passes[0].type == F32 && isnan(float_from_bits(a)) && isnan(float_from_bits(b))))
                ck_abort_msg("%s: %#x, not %#x", text->str, a, b);
        }
        wave_clear(&one);
        wave_clear(&other);
    }
    decoder_clear(&decoder);
    program_free(program);
}
