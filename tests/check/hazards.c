#include "tests/check/rule_cases.h"

#define TRACK "v_mov_b32 v1, s5|"
#define WRITE "s_mov_b32 s4, 1|"
#define READ "v_mov_b32 v1, s4"
#define WARNS " ; sgpr-hazard warning"
#define TIMES_4(line) line line line line
#define SALU "s_mov_b32 s20, 0|"

RULE_CASES(sgprs_on_gfx120x, {NULL, WRITE READ},
           {NULL, TRACK WRITE READ WARNS " s_wait_alu depctr_sa_sdst(0)|" WRITE READ},
           {NULL, TRACK WRITE "s_mov_b32 s6, s4" WARNS}, {NULL, TRACK WRITE "s_wait_alu 0xfffe|" READ},
           {NULL, TRACK WRITE "s_wait_alu 0xff9e|" READ},
           {NULL, TRACK WRITE "s_wait_alu depctr_va_sdst(0)|" READ WARNS},
           {NULL, TRACK WRITE "s_load_b32 s9, s[0:1], 0|" READ},
           {NULL, TRACK WRITE TIMES_4(SALU) TIMES_4(SALU) READ WARNS},
           {NULL, TRACK WRITE TIMES_4(SALU) TIMES_4(SALU) TIMES_4(SALU) READ},
           {NULL, TRACK TIMES_4("ds_nop|") WRITE READ},
           {NULL, TRACK "v_readfirstlane_b32 s4, v0|" READ WARNS " s_wait_alu depctr_va_sdst(0)"},
           {NULL, TRACK "v_readfirstlane_b32 s4, v0|s_mov_b32 s6, s4|" READ},
           {NULL, "top: v_cmp_eq_u32 vcc_lo, 0, v0|v_cndmask_b32 v1, 0, v0, vcc_lo" WARNS
                  " s_wait_alu depctr_va_vcc(0)|s_cbranch_scc1 top"},
           {"gfx1250", TRACK WRITE READ},
           {"gfx1100",
            "v_cndmask_b32 v1, 0, v0, s[4:5]|" WRITE READ WARNS " s_waitcnt_depctr depctr_sa_sdst(0)"},
           {"gfx1100", "v_cndmask_b32 v1, 0, v0, s4|" WRITE READ})

#define LOAD "global_load_dword v1, v0, s[4:5]|"
#define STORE "global_store_dword v0, v1, s[4:5]|"
#define TOO_SOON "s_mov_b32 s4, 1 ; vmem-scalar-write error"

RULE_CASES(scalar_writes_on_gfx10_1, {"gfx1010", LOAD "s_nop 7|" TOO_SOON}, {"gfx1030", LOAD WRITE},
           {"gfx1010", LOAD "v_nop|" WRITE}, {"gfx1010", STORE "s_waitcnt_depctr 0xffe3|" WRITE},
           {"gfx1010", LOAD "s_waitcnt vmcnt(0)|" WRITE}, {"gfx1010", STORE "s_waitcnt 0|" TOO_SOON},
           {"gfx1010", STORE "s_waitcnt_vscnt null, 0|" WRITE},
           {"gfx1010", STORE "s_load_dword s4, s[0:1], 0 ; vmem-scalar-write error"},
           {"gfx1010",
            "ds_write_b32 v0, v1|s_waitcnt vmcnt(0)|s_mov_b32 exec_lo, 0 ; vmem-scalar-write error"},
           {"gfx1010", "ds_write_addtid_b32 v1|s_waitcnt vmcnt(0)|s_mov_b32 m0, 0 ; vmem-scalar-write error"},
           {"gfx1010", "ds_write_b32 v0, v1|s_waitcnt lgkmcnt(0)|s_mov_b32 exec_lo, 0"},
           {"gfx1010",
            "flat_load_dword v2, v[0:1]|s_waitcnt vmcnt(0)|s_mov_b32 exec_lo, 0 ; vmem-scalar-write error"},
           {"gfx1010", STORE "s_and_saveexec_b32 s8, vcc_lo ; vmem-scalar-write note"},
           {"gfx1010", "s_cbranch_scc1 join|" STORE "join: " TOO_SOON})

#define HAZARD " ; pipeline-hazard error"
#define WAVE64 "v_cmp_eq_u32 vcc, 0, v0|"
#define VALU "v_mov_b32 v9, 0|"

RULE_CASES(
    other_pipeline_hazards,
    {"gfx900", "s_mov_b32 vcc_lo, 0|s_cbranch_vccz end" HAZARD " s_mov_b64 vcc, vcc|end:"},
    {"gfx900", "s_mov_b32 vcc_lo, 0|s_mov_b64 vcc, vcc|s_cbranch_vccz end|end:"},
    {"gfx1010", "s_load_dword s8, s[4:5], 0|v_readfirstlane_b32 s4, v0" HAZARD " s_mov_b32 null, 0"},
    {"gfx1010", "s_load_dword s8, s[4:5], 0|" SALU "v_readfirstlane_b32 s4, v0"},
    {"gfx1010", "s_mov_b32 s0, exec_lo|v_cmpx_eq_u32 0, v0" HAZARD},
    {"gfx1010", "s_mov_b32 s0, exec_lo|v_cmp_eq_u32 vcc_lo, 0, v0|v_cmpx_eq_u32 0, v0"},
    {"gfx1010", "ds_write_b32 v0, v2|s_branch on|on: global_load_dword v1, v0, s[4:5]" HAZARD
                " s_waitcnt_vscnt null, 0"},
    {"gfx1010", "ds_write_b32 v0, v2|" LOAD},
    {"gfx1100", "v_rcp_f32 v1, v0|" TIMES_4(VALU) VALU "v_mov_b32 v2, v1 ; pipeline-hazard warning"},
    {"gfx1100", "v_rcp_f32 v1, v0|" TIMES_4(VALU) VALU VALU "v_mov_b32 v2, v1"},
    {"gfx1100", "v_rcp_f32 v1, v0|v_rcp_f32 v3, v0|v_rcp_f32 v4, v0|v_mov_b32 v2, v1"},
    {"gfx1100", "v_rcp_f16 v1.l, v0.l|v_add_f16 v2.l, v1.h, v0.h"},
    {"gfx1100",
     "v_rcp_f16 v1.h, v0.l|v_mov_b32 v2, v1 ; pipeline-hazard warning s_waitcnt_depctr depctr_va_vdst(0)|"
     "v_rcp_f32 v1, v0|v_mov_b32 v2, v1"},
    {"gfx1100", WAVE64 "v_mov_b32 v1, 0|s_mov_b64 exec, -1|s_cbranch_scc1 on|" TIMES_4(
                    VALU) "on: v_mov_b32 v2, 0|v_add_f32 v3, v1, v2" HAZARD},
    {"gfx1100", WAVE64 "top: v_mov_b32 v2, 0|v_add_f32 v3, v1, v2" HAZARD
                       "|v_mov_b32 v1, 0|s_not_b64 exec, exec|s_cbranch_execnz top"},
    {"gfx1100",
     WAVE64 "v_mov_b32 v1, 0|s_mov_b64 exec, -1|" VALU VALU VALU "v_mov_b32 v2, 0|v_add_f32 v3, v1, v2"},
    {"gfx1100", WAVE64 "v_mov_b32 v1, 0|s_mov_b64 exec, -1|v_mov_b32 v2, 0|" VALU VALU
                       "v_mov_b32 v3, 0|v_add3_u32 v4, v1, v2, v3 ; pipeline-hazard warning"},
    {"gfx1100", WAVE64 "v_mov_b32 v1, 0|s_mov_b64 exec, -1|v_mov_b32 v2, 0|" VALU
                       "v_mov_b32 v3, 0|v_add3_u32 v4, v1, v2, v3" HAZARD},
    {"gfx942", "v_fma_mixhi_f16 v3, v1, v2, v0 op_sel_hi:[0,0,1]|v_pk_add_f16 v0, v3, v3"},
    {"gfx942", "v_fma_mixhi_f16 v3, v1, v2, v0 op_sel_hi:[1,0,0]|v_pk_add_f16 v0, v3, v3 ; "
               "disputed-wait-state warning"},
    {"gfx1150", "v_rcp_f32 v1, v0|v_mov_b32 v2, v1"},
    {"gfx1100", "v_cmp_eq_u32 vcc, 0, v0|v_mov_b32 v1, 0|s_mov_b64 exec, -1|v_mov_b32 v2, 0|v_add_f32 v3, "
                "v1, v2" HAZARD},
    {"gfx1100",
     "v_cmp_eq_u32 vcc, 0, v0|v_mov_b32 v1, 0|v_mov_b32 v2, 0|s_mov_b64 exec, -1|v_add_f32 v3, v1, v2"},
    {NULL, "v_mov_b32 v2, v1|" VALU "ds_param_load v1, attr0.x wait_va_vdst:2" HAZARD
           " s_wait_alu depctr_va_vdst(1)"},
    {NULL, "v_mov_b32 v2, v1|" VALU "ds_param_load v1, attr0.x wait_va_vdst:1"},
    {NULL, "ds_store_b32 v0, v1|ds_param_load v1, attr0.x wait_va_vdst:15 wait_vm_vsrc:1" HAZARD
           " s_wait_alu depctr_vm_vsrc(0)"},
    {"gfx1250", "s_getreg_b32 s0, hwreg(HW_REG_STATUS)" HAZARD},
    {"gfx1250", "s_wait_alu 0|s_getreg_b32 s0, hwreg(HW_REG_STATUS)"},
    {"gfx1250", "s_wait_alu 0xffe3|ds_atomic_async_barrier_arrive_b64 v0" HAZARD})
