#include "tests/check/rule_cases.h"

#define LOAD(reg) "global_load_b32 " reg ", v0, s[0:1]|"
#define OLD_LOAD(reg) "global_load_dword " reg ", v0, s[0:1]|"
#define SAMPLE(reg) "image_sample " reg ", [v0, v1], s[0:7], s[8:11] dmask:1 dim:SQ_RSRC_IMG_2D|"
#define TIMES_7(line) line line line line line line line
#define EXPORT "export mrt0 v8, off, off, off|"

RULE_CASES(
    results_on_gfx120x,
    {NULL, LOAD("v1") LOAD("v2") "v_mov_b32 v3, v1 ; missing-wait error s_wait_loadcnt 1"},
    {NULL,
     LOAD("v1") LOAD(
         "v2") "s_wait_loadcnt 1|v_mov_b32 v3, v1|v_mov_b32 v2, 0 ; missing-wait error s_wait_loadcnt 0"},
    {NULL, LOAD("v1") "global_inv|s_wait_loadcnt 1|v_mov_b32 v3, v1"},
    {NULL,
     LOAD("v1") "global_store_b32 v0, v2, s[0:1]|s_wait_loadcnt 1|v_mov_b32 v3, v1 ; missing-wait error"},
    {NULL, LOAD("v1") "s_wait_loadcnt 64|v_mov_b32 v3, v1"},
    {NULL, LOAD("v1") "s_waitcnt lgkmcnt(3)|v_mov_b32 v3, v1"},
    {NULL, LOAD("v1") "s_wait_idle|v_mov_b32 v3, v1"},
    {NULL, LOAD("v1") "s_wait_event 0|s_delay_alu 1|v_mov_b32 v3, v1 ; missing-wait error"},
    {NULL, LOAD("v1") "global_load_b32 v1, v0, s[0:1] ; missing-wait error"},
    {NULL, LOAD("v1") "global_store_b32 v0, v1, s[0:1] ; missing-wait error"},
    {NULL, LOAD("v3") "v_dual_mov_b32 v4, v0 :: v_dual_fmac_f32 v3, v1, v2 ; missing-wait error"},
    {NULL, "global_store_b32 v0, v1, s[0:1]|v_mov_b32 v1, 0|v_mov_b32 v0, 0"},
    {NULL, "global_atomic_add_u32 v2, v0, v1, s[0:1] th:TH_ATOMIC_RETURN|s_wait_storecnt 0|v_mov_b32 v3, v2 "
           "; missing-wait error s_wait_loadcnt 0"},
    {NULL, "buffer_atomic_add_u32 v2, off, s[0:3], null|v_mov_b32 v3, v2"},
    {NULL,
     "buffer_atomic_add_u32 v2, off, s[0:3], null th:TH_ATOMIC_RETURN|v_mov_b32 v3, v2 ; missing-wait error"},
    {NULL,
     "ds_load_b32 v1, v0|ds_load_b32 v1, v0 offset:4|s_wait_dscnt 1|v_mov_b32 v2, v1 ; missing-wait error"},
    {NULL, "ds_load_b32 v1, v0|ds_load_b32 v2, v1 ; missing-wait error"},
    {NULL, "flat_load_b32 v2, v[0:1]|flat_load_b32 v3, v[0:1]|v_mov_b32 v4, v2 ; missing-wait error "
           "s_wait_loadcnt_dscnt 0x101"},
    {NULL, "s_load_b32 s4, s[0:1], 0|s_load_b32 s5, s[0:1], 4|s_wait_kmcnt 1|s_mov_b32 s6, s4 ; missing-wait "
           "error s_wait_kmcnt 0"},
    {NULL,
     SAMPLE("v4") LOAD("v5") "s_wait_loadcnt 0|v_mov_b32 v6, v4 ; missing-wait error s_wait_samplecnt 0"},
    {NULL, "image_bvh8_intersect_ray v[10:19], [v[0:1], v[2:3], v[4:6], v[7:9], v20], s[0:3]|v_mov_b32 v21, "
           "v8 ; missing-wait error s_wait_bvhcnt 0"},
    {NULL, "global_load_d16_b16 v1, v0, s[0:1]|global_load_d16_hi_b16 v1, v0, s[0:1]|s_wait_loadcnt "
           "1|v_mov_b16 v2.l, v1.l ; missing-wait error s_wait_loadcnt 0"},
    {"gfx1250", "ds_load_u16_d16 v1, v0|global_load_d16_hi_b16 v1, v0, s[0:1] ; missing-wait error"})

RULE_CASES(
    hidden_registers,
    {NULL, "s_load_b32 vcc_lo, s[0:1], 0|v_div_fmas_f32 v0, v1, v2, v3 ; missing-wait error"},
    {NULL, "s_load_b32 vcc_hi, s[0:1], 0|v_div_fmas_f32 v0, v1, v2, v3"},
    {NULL,
     "v_cmp_eq_u32 s[4:5], 0, v0|s_load_b32 vcc_hi, s[0:1], 0|s_cbranch_vccz end ; missing-wait error|end:"},
    {NULL, "s_barrier_signal_isfirst -1|s_barrier_wait -1|s_cselect_b32 s0, 1, 0"},
    {NULL, "s_barrier_signal_isfirst -1|s_barrier_wait 0|s_add_co_u32 s0, 1, s0 ; missing-wait error "
           "s_wait_kmcnt 0"},
    {NULL, "s_mov_b32 m0, 5|" LOAD("v9") "v_movrels_b32 v1, v4 ; missing-wait error"})

RULE_CASES(exports_and_embedded_waits,
           {NULL, EXPORT "v_mov_b32 v1, v8|v_mov_b32 v8, 0 ; missing-wait error s_wait_expcnt 0"},
           {NULL, EXPORT "s_mov_b32 exec_lo, -1 ; missing-wait error"},
           {NULL, "export mrt0 v1, off, off, off|" TIMES_7(EXPORT) "v_mov_b32 v1, 0"},
           {NULL,
            "export pos0 v1, off, off, off|" EXPORT "s_wait_expcnt 1|v_mov_b32 v1, 0 ; missing-wait error"},
           {NULL, "export prim v1, off, off, off|" EXPORT
                  "s_wait_expcnt 1|v_mov_b32 v1, 0 ; disputed-order warning"},
           {NULL, "s_load_b32 s8, s[0:1], 0|s_sendmsg_rtn_b32 s2, sendmsg(MSG_RTN_GET_DOORBELL)|"
                  "s_sendmsg sendmsg(MSG_INTERRUPT)|s_wait_kmcnt 1|s_mov_b32 s3, s2 ; disputed-order warning|"
                  "s_mov_b32 s5, s2|s_mov_b32 s4, s8 ; missing-wait error s_wait_kmcnt 0"},
           {NULL, "ds_param_load v2, attr0.x|ds_param_load v3, attr0.y|v_interp_p10_f32 v4, v2, v0, v2 "
                  "wait_exp:1|v_interp_p10_f32 v5, v3, v0, v3 wait_exp:7 ; missing-wait error"},
           {NULL, "ds_param_load v2, attr0.x|v_interp_p10_f32 v4, v2, v0, v2"})

RULE_CASES(
    one_cause_gives_one_finding,
    {NULL, LOAD("v1") "v_mov_b32 v2, v1 ; missing-wait error|v_mov_b32 v3, v1|v_mov_b32 v4, v1"},
    {NULL, LOAD("v1") LOAD("v2") "v_mov_b32 v3, v1 ; missing-wait error|v_mov_b32 v4, v2"},
    {NULL, LOAD("v1") LOAD("v2") "// wavesim: allow missing-wait|v_mov_b32 v3, v1 ; missing-wait "
                                 "error|v_mov_b32 v4, v2 ; missing-wait error"},
    {NULL,
     LOAD(
         "v1") "s_cbranch_scc1 other|v_mov_b32 v2, v1 ; missing-wait error|s_endpgm|other: v_mov_b32 v3, v1"},
    {NULL,
     LOAD("v1") "v_mov_b32 v2, v1 ; missing-wait error|" LOAD("v3") "v_mov_b32 v4, v3 ; missing-wait error"})

RULE_CASES(
    older_targets,
    {"gfx900", OLD_LOAD("v1") "global_store_dword v0, v2, s[0:1]|s_waitcnt vmcnt(1)|v_mov_b32 v3, v1"},
    {"gfx1030", OLD_LOAD("v1") "global_store_dword v0, v2, s[0:1]|s_waitcnt vmcnt(1)|v_mov_b32 v3, v1 ; "
                               "missing-wait error s_waitcnt vmcnt(0)"},
    {"gfx900", OLD_LOAD("v1") OLD_LOAD("v1") "s_waitcnt 0x0f70|v_mov_b32 v3, v1"},
    {"gfx900", OLD_LOAD("v1") "s_waitcnt 0x4f70|v_mov_b32 v3, v1 ; missing-wait error"},
    {"gfx900", "flat_load_dword v2, v[0:1]|flat_load_dword v3, v[0:1]|v_mov_b32 v4, v2 ; missing-wait error "
               "s_waitcnt vmcnt(0) lgkmcnt(0)"},
    {"gfx900", "ds_read_b32 v1, v0|s_load_dword s4, s[0:1], 0|s_waitcnt lgkmcnt(1)|v_mov_b32 v2, v1 ; "
               "missing-wait error"},
    {"gfx900", "ds_read_b32 v1, v0|s_load_dword s4, s[0:1], 0|ds_read_b32 v2, v0|s_waitcnt "
               "lgkmcnt(1)|v_mov_b32 v3, v1"},
    {"gfx940", OLD_LOAD("v1") "v_mov_b32 v3, v1 ; missing-wait error"},
    {"gfx90a",
     "global_load_dwordx4 a[0:3], v0, s[0:1]|v_mov_b32 v1, v2|v_accvgpr_read v1, a2 ; missing-wait error"},
    {"gfx90a", "k: v_mov_b32 v1, 0|flat_load_dword v2, v[0:1]|s_waitcnt vmcnt(0)|v_mov_b32 v3, "
               "v2|s_endpgm|.amdhsa_kernel "
               "k|.amdhsa_tg_split 1|.end_amdhsa_kernel"},
    {"gfx90a", ".type f,@function|f: s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)|flat_load_dword v2, "
               "v[0:1]|s_waitcnt vmcnt(0)|"
               "v_mov_b32 v0, v2|s_setpc_b64 s[30:31]|k: s_endpgm|.amdhsa_kernel k|.amdhsa_tg_split "
               "1|.end_amdhsa_kernel"},
    {"gfx1100", LOAD("v4") SAMPLE("v5") "s_waitcnt vmcnt(1)|v_mov_b32 v6, v4"},
    {"gfx1100",
     LOAD("v4") "image_sample v4, v[0:1], s[0:7], s[8:11] dmask:1 dim:SQ_RSRC_IMG_2D ; missing-wait error"},
    {"gfx1100", SAMPLE("v4") SAMPLE("v4")},
    {"gfx1150",
     SAMPLE("v4") "image_sample v4, v[0:1], s[0:7], s[8:11] dmask:1 dim:SQ_RSRC_IMG_2D ; missing-wait error"},
    {"gfx1100", LOAD("v1") "s_waitcnt_vmcnt null, 0|v_mov_b32 v2, v1"},
    {"gfx1100", LOAD("v1") "s_waitcnt_vmcnt s4, 0|v_mov_b32 v2, v1 ; missing-wait error"},
    {"gfx1030", "ds_add_u32 v0, v1 gds|v_mov_b32 v1, 0 ; missing-wait error s_waitcnt expcnt(0)"})

#define STORE "global_store_b32 v2, v3, s[4:5]|"

RULE_CASES(
    replay_and_banks_on_gfx1250,
    {"gfx1250", STORE LOAD("v5") "v_mov_b32 v3, 0 ; missing-wait error s_wait_xcnt 1"},
    {"gfx1250", STORE "s_mov_b32 s4, 0 ; missing-wait error"},
    {"gfx1250", STORE "s_mov_b32 exec_lo, 0 ; missing-wait error"},
    {"gfx1250", STORE "s_wait_storecnt 0|v_mov_b32 v3, 0"},
    {"gfx1250", STORE "s_wait_loadcnt 0|v_mov_b32 v3, 0 ; missing-wait error"},
    {"gfx1250", STORE LOAD("v5") "s_wait_loadcnt 0|v_mov_b32 v3, 0"},
    {"gfx1250",
     STORE "s_load_b32 s8, s[0:1], 0|v_mov_b32 v3, 0|s_mov_b32 s0, 0 ; missing-wait error s_wait_xcnt 0"},
    {"gfx1250", STORE LOAD("v3") "v_mov_b32 v2, 0"},
    {"gfx1250", "s_set_vgpr_msb 0x40|" LOAD("v4") "s_set_vgpr_msb 0x4000|v_mov_b32 v5, v4|s_set_vgpr_msb "
                                                  "4|v_add_f32 v5, v6, v4 ; missing-wait error"},
    {"gfx1250",
     "s_set_vgpr_msb 0x80|ds_load_b32 v4, v0|s_set_vgpr_msb 0x8008|ds_store_b32 v0, v4 ; missing-wait error"},
    {"gfx1250", "s_cbranch_scc1 join|s_set_vgpr_msb 1|join: v_mov_b32 v0, 0|v_mov_b32 v0, v1 ; undecided "
                "note|v_mov_b32 v0, v1"},
    {"gfx1250", "s_cbranch_scc1 join|s_set_vgpr_msb 1|join: s_set_vgpr_msb 0|v_mov_b32 v0, v1"})

#define EXPERT "s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2|"

RULE_CASES(
    expert_scheduling,
    {NULL, EXPERT "v_mov_b32 v1, 0|v_mov_b32 v2, v1|ds_store_b32 v0, v1 ; missing-wait error "
                  "s_wait_alu depctr_va_vdst(1)"},
    {NULL, EXPERT "v_rcp_f32 v1, v0|v_mov_b32 v2, 0|s_wait_alu depctr_va_vdst(1)|ds_store_b32 v0, v1 "
                  "; missing-wait error"},
    {NULL,
     EXPERT "v_mov_b32 v1, 0|v_cvt_f64_u32 v[2:3], v0|s_wait_alu depctr_va_vdst(1)|ds_store_b32 v0, v1"},
    {NULL, EXPERT "ds_store_b32 v0, v1|v_mov_b32 v1, 0 ; missing-wait error s_wait_alu depctr_vm_vsrc(0)"},
    {NULL, EXPERT "ds_store_b32 v0, v1|s_wait_dscnt 0|v_mov_b32 v1, 0"},
    {NULL, EXPERT "ds_store_b32 v0, v1|s_wait_loadcnt 0|v_mov_b32 v1, 0 ; missing-wait error"},
    {NULL, EXPERT LOAD(
               "v2") "global_store_b32 v0, v1, s[0:1]|s_wait_loadcnt 0|v_mov_b32 v1, 0 ; missing-wait error"},
    {NULL, EXPERT "v_fma_f64 v[2:3], 0, 0, 0|v_mov_b32 v1, 0|s_wait_alu depctr_va_vdst(1)|ds_store_b32 v0, "
                  "v2 ; missing-wait error"},
    {NULL,
     EXPERT "v_cvt_f64_u32 v[2:3], v0|v_mov_b32 v1, 0|s_wait_alu depctr_va_vdst(1)|ds_store_b32 v0, v2 ; "
            "disputed-order warning"},
    {NULL,
     EXPERT "s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 0|v_mov_b32 v1, 0|ds_store_b32 v0, v1"})

RULE_CASES(
    slack,
    {NULL, LOAD("v1") LOAD("v2") "s_wait_loadcnt 0 ; slack note|v_mov_b32 v3, v1|s_wait_loadcnt 0 ; slack "
                                 "note|v_mov_b32 v3, v2"},
    {NULL,
     LOAD("v1") "s_wait_loadcnt 0|s_cbranch_scc1 end|v_mov_b32 v3, v1|end: s_wait_dscnt 0 ; slack note"},
    {NULL, "ds_store_b32 v0, v1|s_wait_dscnt 0|s_barrier_signal -1|s_barrier_wait -1|ds_load_b32 v2, "
           "v0|s_wait_kmcnt 0 ; slack note"})
