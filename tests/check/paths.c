/* Paths that cannot be taken, each beside one that can. */
#include "tests/check/rule_cases.h"

#define LOAD "global_load_b32 v1, v0, s[0:1]|"
#define OLD_LOAD "global_load_dword v1, v0, s[0:1]|"
#define USE "v_mov_b32 v2, v1"
#define FAULT " ; missing-wait error|"
#define LOAD_IF_TWO "s_cmp_eq_u32 s4, 2|s_cbranch_scc0 a|" OLD_LOAD "a: "
#define KERNEL(fields)                                                                              \
    "s_endpgm|.rodata|.amdhsa_kernel k|.amdhsa_next_free_vgpr 32|.amdhsa_next_free_sgpr 32|" fields \
    ".end_amdhsa_kernel"
#define ARGUMENTS ".amdhsa_user_sgpr_kernarg_segment_ptr 1|"

RULE_CASES(related_tests, {"gfx900", LOAD_IF_TWO "s_bitcmp1_b32 s4, 0|s_cbranch_scc0 b|" USE "|b:"},
           {"gfx900", LOAD_IF_TWO "s_bitcmp1_b32 s4, 1|s_cbranch_scc0 b|" USE FAULT "b:"},
           {"gfx900", LOAD_IF_TWO "s_add_u32 s5, s4, 7|s_cmp_lt_i32 s5, 9|s_cbranch_scc0 b|" USE "|b:"},
           {"gfx900", LOAD_IF_TWO "s_add_u32 s5, s4, 6|s_cmp_lt_i32 s5, 9|s_cbranch_scc0 b|" USE FAULT "b:"},
           {"gfx900", LOAD_IF_TWO "v_cmp_ne_u32 vcc, s4, 2|s_cbranch_vccz b|" USE "|b:"},
           {"gfx900", LOAD_IF_TWO "v_cmp_ne_u32 vcc, s4, v0|s_cbranch_vccz b|" USE FAULT "b:"},
           {"gfx900", "s_cmp_lt_u32 s4, s5|s_cselect_b64 s[8:9], -1, 0|s_cbranch_scc0 a|" OLD_LOAD
                      "a: s_add_u32 s4, s6, s7|s_and_b64 vcc, exec, s[8:9]|s_cbranch_vccnz b|" USE "|b:"},
           {"gfx900", "s_cmp_lt_u32 s4, s5|s_cbranch_scc0 a|" OLD_LOAD
                      "a: s_cmp_eq_u32 s5, s4|s_cbranch_scc0 b|" USE "|b:"},
           {"gfx900", "s_mov_b32 s5, 0|s_cmp_eq_u64 s[6:7], 0|s_cbranch_scc1 a|" OLD_LOAD
                      "s_mov_b32 s5, 1|a: s_cmp_eq_u32 s5, 1|s_cbranch_scc1 b|" USE "|b:"},
           {"gfx900", "v_cmp_lt_u32 vcc, 5, v0|s_and_saveexec_b64 s[8:9], vcc|s_cbranch_execz a|" OLD_LOAD
                      "a: s_cbranch_execz b|s_waitcnt vmcnt(0)|b: s_mov_b64 exec, s[8:9]|" USE},
           /* The wait that is asked for is the one that the path which can be taken needs. */
           {"gfx900", OLD_LOAD
            "s_cmp_eq_u32 s4, 1|s_cbranch_scc1 a|global_load_dword v3, v0, s[0:1]|a: s_cmp_eq_u32 s4, 1|"
            "s_cbranch_scc1 b|" USE " ; missing-wait error s_waitcnt vmcnt(1)|b:"},
           /* A use that is refuted hides no later one. */
           {"gfx900", LOAD_IF_TWO "s_cmp_eq_u32 s4, 2|s_cbranch_scc1 b|" USE "|b: " USE FAULT})

#define HALVES(bit)                                                                                    \
    "s_cmp_lt_u32 s4, 2|s_cbranch_scc1 end|s_mov_b32 s5, s4|top: " OLD_LOAD                            \
    "s_sub_u32 s5, s5, 1|s_cmp_eq_u32 s5, 0|"                                                          \
    "s_cbranch_scc1 out|s_waitcnt vmcnt(0)|s_sub_u32 s5, s5, 1|s_cmp_eq_u32 s5, 0|s_cbranch_scc0 top|" \
    "out: s_bitcmp1_b32 s4, 0|s_cbranch_scc" bit " end|" USE

RULE_CASES(loop_counts, {"gfx900", HALVES("1") "|end:"}, {"gfx900", HALVES("0") FAULT "end:"},
           {"gfx900", "s_mov_b32 s5, 0|top: s_cmp_eq_u32 s5, 0|s_cbranch_scc0 a|" USE "|a: " OLD_LOAD
                      "s_add_u32 s5, s5, 1|s_cmp_lg_u32 s5, 100|s_cbranch_scc1 top"},
           {"gfx900", "s_mov_b32 s5, 0|top: s_cmp_eq_u32 s5, 99|s_cbranch_scc0 a|" USE FAULT "a: " OLD_LOAD
                      "s_add_u32 s5, s5, 1|s_cmp_lg_u32 s5, 100|s_cbranch_scc1 top"})

#define ADD_TO_PC(reg) "s_add_u32 s8, s8, " reg "|s_addc_u32 s9, s9, 0|"

RULE_CASES(
    computed_jumps,
    {"gfx900",
     "s_getpc_b64 s[8:9]|pc: s_cmp_eq_u32 s4, 0|s_mov_b32 s5, one-pc|s_cmov_b32 s5, two-pc|" ADD_TO_PC("s5")
         OLD_LOAD "s_setpc_b64 s[8:9]|one: s_waitcnt vmcnt(0)|two: " USE FAULT "s_endpgm"},
    /* A table, whose second entry lies inside a block. */
    {"gfx900",
     "s_getpc_b64 s[8:9]|pc: s_and_b32 s5, s4, 1|s_lshl_b32 s5, s5, 2|s_add_u32 s5, s5, table-pc|" ADD_TO_PC(
         "s5") OLD_LOAD "s_setpc_b64 s[8:9]|table: s_waitcnt vmcnt(0)|" USE FAULT "s_endpgm"},
    {"gfx900",
     "s_getpc_b64 s[8:9]|pc: " ADD_TO_PC("tail-pc") "s_call_b64 s[10:11], helper|" USE FAULT
                                                    "s_endpgm|helper: s_setpc_b64 s[8:9]|tail: " OLD_LOAD
                                                    "s_setpc_b64 s[10:11]"},
    {"gfx900", "s_call_b64 s[8:9], other|top: " USE FAULT "s_swappc_b64 s[8:9], s[8:9]|s_branch top|"
               "other: " OLD_LOAD "s_swappc_b64 s[8:9], s[8:9]|s_branch other"},
    {"gfx900", "s_cmp_eq_u32 s4, 0|s_cbranch_scc1 a|s_getpc_b64 s[8:9]|pc: " ADD_TO_PC(
                   "b-pc") "a: s_cmp_eq_u32 s4, 0|s_cbranch_scc1 b|s_setpc_b64 s[8:9]|b: s_endpgm"},
    {"gfx900",
     "s_cmp_eq_u32 s4, 0|s_cbranch_scc1 a|s_getpc_b64 s[8:9]|pc: " ADD_TO_PC(
         "b-pc") "a: s_cmp_eq_u32 s4, 1|s_cbranch_scc1 b|s_setpc_b64 s[8:9] ; undecided note|b: s_endpgm"},
    {"gfx900",
     ".type sub,@function|sub: " USE FAULT "s_setpc_b64 s[20:21]|.globl k|.type k,@function|k: " OLD_LOAD
     "s_call_b64 s[20:21], sub|s_endpgm"})

#define FLAT_FROM(source)                                                                             \
    "k: s_load_dwordx2 s[2:3], s[0:1], 0|s_waitcnt lgkmcnt(0)|v_mov_b32 v4, s2|v_mov_b32 v5, " source \
    "|flat_load_dword v1, v[4:5]|s_waitcnt vmcnt(0)|" USE
#define TIMES_8(text) text text text text text text text text

RULE_CASES(flat_pointers,
           {"gfx900", FLAT_FROM("s3") "|" KERNEL(ARGUMENTS ".amdhsa_group_segment_fixed_size 64|")},
           {"gfx900", FLAT_FROM("src_shared_base") FAULT KERNEL(ARGUMENTS)},
           {"gfx900", FLAT_FROM("src_private_base") "|" KERNEL(ARGUMENTS)}, {"gfx900", FLAT_FROM("v9") FAULT},
           {"gfx900", "flat_load_dword v1, v[4:5]|" TIMES_8(
                          TIMES_8("global_store_dword v0, v3, s[0:1]|")) "s_waitcnt lgkmcnt(0)|" USE},
           {"gfx900", "flat_load_dword v1, v[4:5]|" TIMES_8(
                          TIMES_8("flat_store_dword v[4:5], v3|")) "s_waitcnt lgkmcnt(0)|" USE
                                                                   " ; disputed-order warning"},
           {"gfx900", "flat_load_dword v1, v[4:5]|" TIMES_8(
                          "global_store_dword v0, v3, s[0:1]|") "s_waitcnt lgkmcnt(0)|" USE FAULT})

RULE_CASES(harmless_overlaps, {"gfx1100", "global_load_d16_hi_b16 v1, v0, s[0:1]|ds_store_b16 v0, v1"},
           {"gfx1100", "global_load_d16_hi_b16 v1, v0, s[0:1]|ds_store_b16_d16_hi v0, v1" FAULT},
           {"gfx1100", "global_load_d16_hi_b16 v1, v0, s[0:1]|v_mov_b16 v2.l, v1.l" FAULT},
           {"gfx900", "s_load_dwordx2 s[4:5], s[0:1], 8|s_load_dword s5, s[0:1], 12"},
           {"gfx900", "s_load_dwordx2 s[4:5], s[0:1], 8|s_load_dword s5, s[0:1], 8" FAULT},
           {"gfx900", "s_load_dword s5, s[0:1], 8|s_add_u32 s0, s0, 4|s_load_dword s5, s[0:1], 8" FAULT})

#define INDEXED(mode, operands) "s_set_gpr_idx_on s4, gpr_idx(" mode ")|v_mov_b32 " operands
#define PENDING "global_load_dword v9, v0, s[0:1]|"

#define BY_TWELVE(factor) \
    "s_mul_hi_u32 s5, s4, " factor "|s_lshr_b32 s5, s5, 3|s_mul_i32 s5, s5, 12|s_sub_co_i32 m0, s4, s5|"

RULE_CASES(
    indexed_registers,
    {"gfx900", PENDING "s_mov_b32 s4, 5|" INDEXED("SRC0", "v1, v4") FAULT "s_set_gpr_idx_off"},
    {"gfx900", PENDING "s_mov_b32 s4, 5|" INDEXED("DST", "v1, v4") "|s_set_gpr_idx_off"},
    {"gfx900", PENDING INDEXED("DST", "v4, v1") " ; indexed-register warning|s_set_gpr_idx_off"},
    {"gfx900", PENDING "s_and_b32 s4, s4, 3|" INDEXED("DST", "v4, v1") "|s_set_gpr_idx_off"},
    {NULL, LOAD "s_mov_b32 s4, 1|s_cbranch_scc1 a|v_nop|a: s_mov_b32 m0, s4|v_movrels_b32 v3, v0" FAULT},
    {NULL, LOAD "s_mov_b32 m0, s4|v_movrels_b32 v3, v0 ; indexed-register warning"},
    {NULL, BY_TWELVE("0xaaaaaaab") "global_load_b32 v22, v0, s[0:1]|v_movrels_b32 v3, v10"},
    {NULL,
     BY_TWELVE(
         "0xaaaaaaab") "global_load_b32 v21, v0, s[0:1]|v_movrels_b32 v3, v10 ; indexed-register warning"},
    {NULL,
     BY_TWELVE(
         "0xaaaaaaac") "global_load_b32 v22, v0, s[0:1]|v_movrels_b32 v3, v10 ; indexed-register warning"})

#define SET_BANKS "s_setreg_b32 hwreg(HW_REG_MODE, 12, 8), s4|"
#define SET_REPLAY "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 25, 1), 1|"
#define REPLAYED "global_store_b32 v0, v0, s[0:1]|v_mov_b32 v0, 0"

RULE_CASES(modes_on_gfx1250, {"gfx1250", LOAD "s_mov_b32 s4, 4|" SET_BANKS USE},
           {"gfx1250", LOAD "s_mov_b32 s4, 1|" SET_BANKS USE FAULT},
           {"gfx1250", LOAD SET_BANKS "v_mov_b32 v2, v3 ; undecided note"},
           {"gfx1250", "k: " REPLAYED "|" KERNEL(ARGUMENTS)},
           {"gfx1250", "k: " SET_REPLAY REPLAYED FAULT KERNEL(ARGUMENTS)},
           {"gfx1250", "k: s_load_b32 s4, s[0:1], 0|s_load_b32 s0, s[0:1], 4" FAULT KERNEL(ARGUMENTS)})

#define NEXT_SYMBOL ".globl next|.type next,@function|next: " USE

RULE_CASES(running_on, {NULL, "k: " LOAD NEXT_SYMBOL FAULT "s_endpgm"},
           {NULL, "k: " LOAD ".Lfunc_end0:|" NEXT_SYMBOL "|s_endpgm"},
           {NULL, "k: " LOAD "s_trap 2|" NEXT_SYMBOL "|s_endpgm"})
