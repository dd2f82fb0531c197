v_mov_b32 v0, 0x80017fff
v_add_nc_u32 v1, v0, v0 clamp           ; => v1=-1
v_sub_nc_i32 v1, v0, 0x7fffffff clamp   ; => v1=0x80000000
v_sub_co_u32 v1, s0, 1, v0 clamp        ; => v1=0 s0=-1
v_subrev_co_ci_u32 v1, null, 1, 5, s0   ; => v1=3
v_mad_co_u64_u32 v[2:3], s0, -1, -1, -1 ; => v2=0 v3=-2 s0=-1
v_mad_co_i64_i32 v[2:3], s0, -1, 3, 4   ; => v2=1 v3=0 s0=0
v_mul_i32_i24 v1, 0x1ffffff, v0         ; => v1=-98303
v_med3_i32 v1, 7, v0, -3                ; => v1=-3
v_minmax_u32 v1, 7, v0, 9               ; => v1=9
v_bfe_i32 v1, v0, 28, 8                 ; => v1=-8
v_alignbyte_b32 v1, 0x11, v0, 5         ; => v1=0x1180017f
v_perm_b32 v1, v0, 0, 0x0b0c0d05        ; => v1=0xff00ff7f
v_sad_u8 v1, v0, 1, 1                   ; => v1=511
v_msad_u8 v1, v0, 1, 1                  ; => v1=255
v_lerp_u8 v1, v0, 0, 1                  ; => v1=0x40003f80
v_dot4_i32_iu8 v1, v0, v0, 0 neg_lo:[1,0,0] ; => v1=-509
v_dot4_u32_u8 v1, v0, v0, -2 clamp      ; => v1=-1
v_dot8_i32_iu4 v1, v0, -1, 0 neg_lo:[1,1,0] ; => v1=3

; A 16-bit result leaves the other half of its register alone.
v_mov_b32 v1, 0x11112222
v_add_nc_i16 v1, v0, 1 clamp            ; => v1=0x11117fff
v_add_nc_u16 v1, v0, 2 op_sel:[1,0,1]   ; => v1=0x80037fff
v_ashrrev_i16 v1.l, 17, v0.h            ; => v1=0x8003c000
v_swap_b16 v1.h, v1.l                   ; => v1=0xc0008003
v_mad_i32_i16 v1, v0, 2, 1 op_sel:[1,0,0,0] ; => v1=-65533
v_sat_pk_u8_i16 v1, v0                  ; => v1=0xffff00ff
v_cvt_pk_i16_i32 v1, v0, 5              ; => v1=0x58000

; Both halves are read before either is written. An inline constant is not repeated in the upper half.
v_pk_add_u16 v0, v0, 1 op_sel:[1,0] op_sel_hi:[0,0] ; => v0=0x80008002
v_pk_add_u16 v1, v0, 1                  ; => v1=0x80008003
v_pk_sub_i16 v1, v0, v0 op_sel:[0,1] clamp ; => v1=2
v_dual_mov_b32 v0, v1 :: v_dual_add_nc_u32 v1, v0, v1 ; => v0=2 v1=0x80008004

s_mov_b32 m0, 100
v_movreld_b32 v10, v0                   ; => v10=0 v110=2
v_movrels_b32 v1, v10                   ; => v1=2
s_mov_b32 m0, -1
v_movreld_b32 v10, 9                    ; => v0=2 v9=0
