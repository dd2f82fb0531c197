#include "tests/check/rule_cases.h"

#define LOAD "global_load_b32 v1, v0, s[0:1]|"
#define USE "v_mov_b32 v2, v1"
#define FAULT " ; missing-wait error|"
#define WAITS "s_wait_loadcnt_dscnt 0|s_wait_expcnt 0|s_wait_samplecnt 0|s_wait_bvhcnt 0|s_wait_kmcnt 0|"
#define FUNCTION ".globl f|.type f,@function|f: "
#define RETURN "s_setpc_b64 s[30:31]"
#define POINT_AT(label) \
    "s_getpc_b64 s[8:9]|s_add_co_i32 s10, " label ", 4|s_add_co_u32 s8, s8, s10|s_add_co_ci_u32 s9, s9, 0|"

RULE_CASES(branches_and_loops, {NULL, LOAD "s_cbranch_execz skip|s_wait_loadcnt 0|skip: " USE FAULT},
           {NULL, "top: " USE FAULT LOAD "s_cbranch_scc1 top"}, {NULL, LOAD "s_branch end|" USE "|end:"},
           {NULL, LOAD "s_trap 2|" USE FAULT}, {NULL, LOAD "s_endpgm|second: " USE "|s_endpgm"},
           {NULL, "s_endpgm|second: " LOAD USE FAULT "s_endpgm"},
           {NULL, LOAD "1: s_cbranch_scc1 1f|s_cbranch_vccz 1b|s_endpgm|1: " USE FAULT})

#define LOAD_IF_ZERO "s_cmp_eq_u32 s4, 0|s_cbranch_scc0 a|" LOAD "a: "

RULE_CASES(tests_of_one_value, {NULL, LOAD_IF_ZERO "s_cmp_eq_u32 s4, 0|s_cbranch_scc1 b|" USE "|b:"},
           {NULL,
            LOAD_IF_ZERO "s_mov_b32 s5, s4|s_mov_b32 s4, 9|s_cmp_gt_u32 s5, 3|s_cbranch_scc0 b|" USE "|b:"},
           {NULL, LOAD_IF_ZERO "s_cmp_eq_u32 s4, 0|s_cbranch_scc0 b|" USE FAULT "b:"},
           {NULL, LOAD_IF_ZERO "s_cmp_lt_i32 s4, 1|s_cbranch_scc0 b|" USE FAULT "b:"},
           {NULL, LOAD_IF_ZERO "s_cmp_eq_u32 s5, 0|s_cbranch_scc1 b|" USE FAULT "b:"},
           {NULL, LOAD_IF_ZERO "s_add_co_u32 s4, s4, 1|s_cmp_eq_u32 s4, 0|s_cbranch_scc1 b|" USE FAULT "b:"},
           {NULL, "top: s_add_co_u32 s4, s4, 1|s_cmp_eq_u32 s4, 0|s_cbranch_scc1 b|" USE FAULT
                  "b: s_cmp_eq_u32 s4, 0|s_cbranch_scc0 top|s_wait_loadcnt 0|" LOAD "s_branch top"})

RULE_CASES(
    long_branches,
    {NULL, LOAD "s_getpc_b64 s[8:9]|.Lpc: s_add_co_u32 s8, s8, (far-.Lpc)&4294967295|s_add_co_ci_u32 s9, s9, "
                "(far-.Lpc)>>32|"
                "s_setpc_b64 s[8:9]|s_wait_loadcnt 0|far: " USE FAULT},
    {NULL, LOAD POINT_AT("far") "s_setpc_b64 s[8:9]|s_wait_loadcnt 0|far: " USE FAULT},
    {NULL,
     "back: " USE FAULT LOAD
     "s_getpc_b64 s[8:9]|s_add_co_i32 s10, back, 4|s_cmp_ge_i32 s10, 0|s_cbranch_scc1 up|s_abs_i32 s10, s10|"
     "s_sub_co_u32 s8, s8, s10|s_sub_co_ci_u32 s9, s9, 0|s_setpc_b64 s[8:9]|up: s_add_co_u32 s8, s8, "
     "s10|s_add_co_ci_u32 s9, s9, 0|s_setpc_b64 s[8:9]"},
    {"gfx1250", "ds_load_b32 v1, v0|s_add_pc_i64 far-.Lpc|.Lpc: s_wait_dscnt 0|far: " USE FAULT},
    {NULL, "s_getpc_b64 s[8:9]|s_xor_b32 s8, s8, s4|s_setpc_b64 s[8:9] ; undecided note|s_endpgm"})

RULE_CASES(calling_convention, {NULL, FUNCTION WAITS USE "|" RETURN}, {NULL, FUNCTION USE FAULT RETURN},
           {NULL, FUNCTION WAITS LOAD RETURN FAULT},
           {NULL, FUNCTION WAITS "global_store_b32 v0, v1, s[0:1]|global_inv|" RETURN},
           {NULL, FUNCTION WAITS LOAD "s_setpc_b64 s[16:17]"},
           {NULL, FUNCTION WAITS
            "global_store_b32 v0, v1, s[0:1] scope:SCOPE_SYS ; sys-store error s_wait_storecnt 0|" RETURN},
           {NULL, LOAD "s_swappc_b64 s[30:31], s[4:5]|" USE "|s_endpgm"},
           {NULL, "s_load_b64 s[4:5], s[0:1], 0|s_swappc_b64 s[30:31], s[4:5]" FAULT "s_endpgm"},
           {NULL, "s_swappc_b64 s[20:21], s[4:5] ; undecided note|s_endpgm"},
           /* The usual link does not make a function of a place that is none. */
           {NULL, POINT_AT("sub") "s_swappc_b64 s[30:31], s[8:9]|" USE FAULT "s_endpgm|sub: " LOAD RETURN},
           {NULL,
            POINT_AT(".Lsub") "s_cbranch_scc1 .Lgo|s_nop 0|.Lgo: s_swappc_b64 s[30:31], s[8:9]|" USE FAULT
                              "s_endpgm|.Lsub: " LOAD RETURN})

RULE_CASES(subroutines,
           {NULL, "s_call_b64 s[20:21], sub|" USE FAULT "s_endpgm|sub: " LOAD "s_setpc_b64 s[20:21]"},
           {NULL, LOAD "s_call_b64 s[20:21], sub|" USE FAULT "s_endpgm|sub: v_nop|s_setpc_b64 s[20:21]"},
           {NULL,
            LOAD "s_call_b64 s[20:21], sub|" USE "|s_endpgm|sub: s_wait_loadcnt 0|s_setpc_b64 s[20:21]"},
           /* Each return goes back to its own call. */
           {NULL, "s_call_b64 s[20:21], sub|" USE "|" LOAD
                  "s_call_b64 s[20:21], sub|s_endpgm|sub: v_nop|s_setpc_b64 s[20:21]"},
           {NULL, ".type sub,@function|sub: " USE "|" RETURN "|k: s_call_b64 s[30:31], sub|s_endpgm"},
           {NULL, ".type sub,@function|sub: " USE FAULT RETURN
                  "|k: s_call_b64 s[30:31], sub|s_swappc_b64 s[30:31], s[4:5]|s_endpgm"},
           {NULL, "s_cbranch_scc1 other|" POINT_AT("one") "s_branch go|other: " POINT_AT(
                      "two") "go: " LOAD "s_swappc_b64 s[20:21], s[8:9]|s_endpgm|"
                             "one: s_setpc_b64 s[20:21]|two: " USE FAULT "s_setpc_b64 s[20:21]"},
           {NULL, "s_call_b64 s[20:21], outer|" USE FAULT
                  "s_endpgm|outer: s_mov_b64 s[22:23], s[20:21]|s_call_b64 s[20:21], inner|"
                  "s_setpc_b64 s[22:23]|inner: " LOAD "s_setpc_b64 s[20:21]"},
           {NULL, "s_call_b64 s[20:21], sub|s_endpgm|sub: s_call_b64 s[20:21], sub|s_setpc_b64 s[20:21]"})
