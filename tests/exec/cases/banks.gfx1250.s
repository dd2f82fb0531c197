; The fields are, from the low bits up, of the three sources and the result.
v_mov_b32 v1, 1
s_set_vgpr_msb 0x40
v_mov_b32 v1, 2                         ; => v1=1 v257=2
s_set_vgpr_msb 0x40c1
v_add_nc_u32 v255, v1, v1               ; => v1023=3
s_getreg_b32 s0, hwreg(HW_REG_MODE, 12, 8) ; => s0=7
v_dual_mov_b32 v2, v1 :: v_dual_mov_b32 v3, 9 ; => v770=2 v771=9
s_mov_b32 m0, 2
v_movreld_b32 v4, v1                    ; => v774=2
s_branch .Lkept
.Lkept:
v_mov_b32 v1, 4                         ; => v769=4

; One instruction cannot run with two settings.
s_set_vgpr_msb 0
.Lagain:
v_mov_b32 v1, 5
s_set_vgpr_msb 0x40
s_branch .Lagain                        ; => stop=unsupported
s_set_vgpr_msb 0
s_mov_b32 s0, 1
s_setreg_b32 hwreg(HW_REG_MODE, 12, 8), s0 ; => stop=unsupported
v_mov_b32 v1, 6
s_set_vgpr_msb 0

s_add_pc_i64 .Lskipped-.Ladded
.Ladded:
s_trap 2
.Lskipped:
s_call_i64 s[30:31], .Lfunction
s_branch .Lend
.Lfunction:
s_getreg_b32 s0, hwreg(HW_REG_IB_STS2, 6, 4) ; => s0=0
s_set_pc_i64 s[30:31]
.Lend:
s_nop 0
