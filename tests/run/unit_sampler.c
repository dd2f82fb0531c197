#include "sim/run/sampling/sampler.h"
#include "tests/support/unit.h"

enum { DATA = 0x1000, FLAG = 0x2000, SEEDS = 600 };

static const struct {
    const char *release, *acquire;
    bool reader_is_host, is_weak;
} hand_offs[] = {
    {"s_wait_storecnt 0", "global_inv scope:SCOPE_DEV", false, false},
    {"s_nop 0", "global_inv scope:SCOPE_DEV", false, true},
    {"s_wait_storecnt 0", "s_nop 0", false, true},
    {"global_wb scope:SCOPE_SYS\n s_wait_storecnt 0", "s_nop 0", true, false},
    {"s_wait_storecnt 0", "s_nop 0", true, true},
};

LOOP_TEST(only_a_hand_off_with_a_step_missing_shows_the_flag_before_the_data, G_N_ELEMENTS(hand_offs))
{
    g_autofree char *writes = g_strdup_printf("global_store_b32 v0, v1, s[0:1]\n %s\n"
                                              "global_store_b32 v0, v1, s[2:3] scope:SCOPE_SYS\n",
                                              hand_offs[_i].release);
    g_autofree char *reads =
        g_strdup_printf("global_load_b32 v2, v0, s[2:3] scope:SCOPE_DEV\n s_wait_loadcnt 0\n %s\n"
                        "global_load_b32 v3, v0, s[0:1]\n",
                        hand_offs[_i].acquire);
    struct program *writer = unit_program(NULL, writes), *reader = unit_program(NULL, reads);
    const struct sampled_register registers[] = {{0, DATA}, {2, FLAG}, {REG_VGPR + 1, 1}};
    const struct sampled_thread threads[] = {
        {writer, 0, writer->statement_count, false, 0, 0, registers, G_N_ELEMENTS(registers)},
        {reader, 0, reader->statement_count, hand_offs[_i].reader_is_host, 1, 0, registers,
         G_N_ELEMENTS(registers)},
    };
    const struct sampled_location locations[] = {{false, DATA}, {false, FLAG}};
    struct machine machine = machine_for_target(target_default());
    struct sampler *sampler = sampler_new(&(struct sampled_test){&machine, threads, 2, locations, 2});

    bool seen[2][2] = {0};
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        ck_assert_int_eq(sampler_run(sampler, seed), SAMPLE_FINISHED);
        ck_assert_uint_eq(sampler_location(sampler, 0, 0), 1);
        seen[sampler_register(sampler, 1, REG_VGPR + 2)][sampler_register(sampler, 1, REG_VGPR + 3)] = true;
    }
    ck_assert(seen[0][0] && seen[1][1]);
    ck_assert(seen[1][0] == hand_offs[_i].is_weak);
    sampler_free(sampler);
    program_free(writer);
    program_free(reader);
}
