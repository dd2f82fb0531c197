; Literals of 64 bits.
s_mov_b64 s[0:1], 0x123456789           ; => s0=0x23456789 s1=1
s_mov_b64 s[0:1], -17                   ; => s0=-17 s1=-1
s_mov_b64 s[0:1], 0x80000000            ; => s0=0x80000000 s1=0
s_ashr_i64 s[0:1], 0x80000000, 4        ; => s0=0x08000000 s1=0
s_mov_b64 s[0:1], lit(-17)              ; => s1=0
v_mov_b64 v[0:1], 0
v_add_f64 v[2:3], 0.1, v[0:1]           ; => v2=0x9999999a v3=0x3fb99999
v_add_f64 v[2:3], 0x40100000, v[0:1]    ; => v2=0 v3=0x40100000
v_add_f64 v[2:3], lit64(5), v[0:1]      ; => v2=5 v3=0
v_fmaak_f64 v[2:3], 0, v[0:1], 0.1      ; => v2=0x9999999a
v_cmp_lt_i64 vcc_lo, 0x80000000, v[0:1] ; => vcc_lo=0
v_cmp_lt_i64 s0, 0x80000000, v[0:1]     ; => s0=-1

v_add_nc_u64 v[2:3], 0x1ffffffff, v[2:3] ; => v2=0x99999999 v3=0x3fb9999b
v_mad_nc_i64_i32 v[2:3], -3, 5, 1       ; => v2=-14 v3=-1
v_mul_u64 v[2:3], 0x100000001, v[2:3]   ; => v2=-14 v3=-15
v_add_nc_u64 v[4:5], v[2:3], v[2:3] clamp ; => v4=-1 v5=-1
v_sub_nc_u64 v[4:5], 1, v[2:3] clamp    ; => v4=0 v5=0
v_max_i64 v[4:5], v[2:3], 1             ; => v4=1 v5=0
v_max_u64 v[4:5], v[2:3], 1             ; => v5=-15
v_lshl_add_u64 v[4:5], v[2:3], 1, 28    ; => v4=0 v5=-28
v_add_max_i32 v4, 0x7fffffff, 2, 0      ; => v4=0x7fffffff
v_add_min_u32 v4, -1, 2, 9              ; => v4=9
v_pk_add_max_i16 v4, 0x7fff8000, -1, -5 ; => v4=0x7ffefffb
v_add_max_i32 v4, 1, 2, 0 clamp         ; => v4=unknown
v_mov_b32 v4, 0x12340000
v_ashr_pk_i8_i32 v4, -1000, 64, 2       ; => v4=0x12341080
v_sat_pk4_i4_i8 v4, 0x80fd0370          ; => v4=0x12348d37
v_prng_b32 v4, 0x80000001               ; => v4=199

v_mov_b32 v0, 0xf0
v_mov_b32 v1, 0xcc
v_bitop3_b32 v4, v0, v1, 0xaa bitop3:0x96 ; => v4=0x96
v_dual_mov_b32 v3, v4 :: v_dual_bitop2_b32 v4, v1, v0 bitop3:0x14 ; => v3=0x96 v4=0x3c
v_dual_cndmask_b32 v4, v0, v1, s0 :: v_dual_lshlrev_b32 v5, 4, v1 ; => v4=0xcc v5=0xcc0

; A pair of f32 is two VGPRs, or one scalar twice.
v_mov_b32 v0, 1.0
v_mov_b32 v1, 3.0
s_mov_b64 s[0:1], 0x41200000
v_pk_add_f32 v[2:3], v[0:1], s[0:1] op_sel_hi:[1,0] ; => v2=11.0 v3=13.0
v_pk_mul_f32 v[0:1], v[0:1], v[2:3] op_sel:[1,0] op_sel_hi:[0,1] neg_hi:[0,1] ; => v0=33.0 v1=-13.0
v_pk_fma_f32 v[0:1], v[0:1], 2.0, v[2:3] op_sel_hi:[1,0,1] ; => v0=77.0 v1=-13.0

v_cvt_pk_bf16_f32 v4, v0, v1            ; => v4=0xc150429a
v_pk_mul_bf16 v5, v4, 2.0 op_sel:[0,1]  ; => v5=0xc1d0431a
v_fma_mix_f32_bf16 v5, v4, v0, v4 op_sel:[1,0,0] op_sel_hi:[1,0,1] ; => v5=-924.0
v_fma_mixhi_bf16 v4, v1, 2.0, 0         ; => v4=0xc1d0429a
v_cvt_f32_bf16 v5, v4                   ; => v5=77.0
v_cvt_pk_f16_f32 v4, 1.0, -2.0          ; => v4=0xc0003c00
v_cvt_pk_fp8_f16 v4, v4                 ; => v4=0xc000c038
v_cvt_pk_f16_fp8 v5, v4                 ; => v5=0xc0003c00
v_cvt_f32_fp8_e64 v5, v4 clamp          ; => v5=unknown
v_tanh_f32 v5, 0x42c80000               ; => v5=1.0

v_mbcnt_lo_u32_b32 v0, -1, 0
v_add_nc_u32 v1, 100, v0
v_permlane_bcast_b32 v2, v0, 11, 8      ; => v2=3 v2[31]=27
v_permlane_up_b32 v2, v0, 2, 8          ; => v2[9]=9 v2[10]=8
v_permlane_down_b32 v2, v0, 2, 8        ; => v2[13]=15 v2[14]=14
v_permlane_xor_b32 v2, v0, 9, 8         ; => v2=0 v2[9]=0
v_permlane_idx_gen_b32 v2, v1, 8        ; => v2=16 v2[17]=84
v_permlane16_swap_b32 v0, v1            ; => v0[1]=1 v0[17]=101 v1[1]=17 v1[17]=117

; Rows of 1, -2, 5, 100 and zeros are halved. Only the exponent of the scale counts.
v_mov_b64 v[8:9], 0x56404500c0003c00
v_mov_b64 v[10:11], 0
v_mov_b64 v[12:13], 0x3c0000000000
v_cvt_scalef32_pk8_fp8_f16 v[4:5], v[8:11], 0x40400000 ; => v4=0x6442b830 v5=0
v_cvt_scalef32_pk8_fp4_f16 v4, v[8:11], 2.0 ; => v4=0x74a1
v_cvt_scalef32_pk16_fp6_f16 v[4:6], v[8:15], 2.0 ; => v4=0x7d2a04 v5=0x40000000 v6=0
