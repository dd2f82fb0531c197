; Unknown values spread by lane, and go when they are overwritten.
s_mov_b32 exec_lo, 2
image_load v[0:1], v2, s[0:7] dmask:3 dim:SQ_RSRC_IMG_1D ; => v0=0 v0[1]=unknown v1[1]=unknown
s_mov_b32 exec_lo, -1
v_add_f32 v2, 1.0, v0                   ; => v2=1.0 v2[1]=unknown
v_mov_b32 v3, v0 row_shr:1              ; => v3[1]=0 v3[2]=unknown
v_dual_mov_b32 v2, 1 :: v_dual_mov_b32 v3, v2 ; => v2[1]=1 v3[1]=unknown
v_add_nc_u16 v3, 1, 1                   ; => v3[1]=unknown
v_pk_add_u16 v3, 1, 1                   ; => v3[1]=2
v_pk_add_u16 v3, v0, 1                  ; => v3[1]=unknown
v_writelane_b32 v3, 4, 1                ; => v3[1]=4
v_readlane_b32 s0, v0, 0                ; => s0=0
v_readlane_b32 s0, v0, 1                ; => s0=unknown
v_mov_b32 v3, s0                        ; => v3=unknown
ds_load_b32 v3, v8                      ; => v3=0x03020100
ds_bpermute_b32 v3, v0, v8              ; => v3=0 v3[1]=unknown
v_wmma_f32_16x16x16_f16 v[8:15], v[0:3], v[4:7], 0 ; => v15[31]=unknown
s_getreg_b32 s1, hwreg(HW_REG_STATUS)   ; => s1=unknown

; They stop the wave where they would steer it.
global_load_b32 v3, v0, s[2:3]          ; => stop=unknown
s_cmp_eq_u32 s0, 0                      ; => scc=unknown
s_cbranch_scc1 next                     ; => stop=unknown
next:
s_setpc_b64 s[0:1]                      ; => stop=unknown
s_setreg_b32 hwreg(HW_REG_MODE), s0     ; => stop=unknown
v_cmpx_eq_u32 0, v0                     ; => stop=unknown

; But not from a lane that is off.
s_mov_b32 exec_lo, 1
v_cmp_eq_u32 vcc_lo, 0, v0              ; => vcc_lo=1
global_load_b32 v3, v0, s[2:3]          ; => v3=0x03020100
s_mov_b32 m0, s0
v_movreld_b32 v20, 1                    ; => v19=0 v200=unknown
