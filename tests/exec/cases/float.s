v_mov_b32 v0, 0x7fc00000
v_mov_b32 v1, -2.0
v_fma_f32 v2, |v1|, -v1, 0.5 mul:2      ; => v2=9.0
v_mul_f32 v2, v1, v1 div:2              ; => v2=2.0
v_add_f32 v2, v0, v1 clamp              ; => v2=0
v_max_num_f32 v2, v0, v1                ; => v2=-2.0
v_maximum_f32 v2, v0, v1                ; => v2=0x7fc00000
v_min_num_f32 v2, 0, 0x80000000         ; => v2=0x80000000
v_med3_num_f32 v2, 4.0, v0, v1          ; => v2=-2.0
v_mul_dx9_zero_f32 v2, 0, v0            ; => v2=0
v_cmp_class_f32 s0, 0x7f800001, 1       ; => s0=-1
v_cmp_class_f16 s0, 0x8001, 16          ; => s0=-1
v_cmp_class_f64 s0, -1.0, 0x3f7         ; => s0=0
v_cvt_i32_f32 v2, v0                    ; => v2=0
v_cvt_u32_f32 v2, v1                    ; => v2=0
v_cvt_i32_f32 v2, 1e10                  ; => v2=0x7fffffff
v_cvt_nearest_i32_f32 v2, -2.5          ; => v2=-2
v_cvt_f32_ubyte2 v2, v0                 ; => v2=192.0
v_cvt_off_f32_i4 v2, 9                  ; => v2=-0.4375
v_cvt_pk_norm_i16_f32 v2, v1, 0.5       ; => v2=0x40008001
v_fract_f32 v2, -1e-20                  ; => v2=0x3f7fffff
v_frexp_exp_i32_f32 v2, v1              ; => v2=2
v_sin_f32 v2, 0.5                       ; => v2=0
v_cos_f32 v2, 1000.5                    ; => v2=-1.0
v_cubeid_f32 v2, 1.0, v1, 0.5           ; => v2=3.0

; A literal is the upper half of a double.
v_add_f64 v[2:3], 0x40080000, 0.5       ; => v2=0 v3=0x400c0000
v_mul_f64 v[2:3], 0.15915494309189532, 1.0 ; => v2=0x6dc9c882 v3=0x3fc45f30
v_trig_preop_f64 v[2:3], 1.0, 0         ; => v2=0x6dc9c882 v3=0x3fe45f30

; The default descriptor flushes f32 denormals. The approximations always do.
v_mul_f32 v2, 0x80800000, 0.5           ; => v2=0x80000000
v_cmp_eq_f32 s0, 1, 0                   ; => s0=-1
s_denorm_mode 15
v_mul_f32 v2, 0x80800000, 0.5           ; => v2=0x80400000
v_rcp_f32 v2, v2                        ; => v2=0xff800000
v_exp_f32 v2, -130.0                    ; => v2=0

s_round_mode 1
v_add_f32 v2, 1.0, 1e-30                ; => v2=0x3f800001
v_rndne_f32 v2, 2.5                     ; => v2=2.0
s_round_mode 12
v_add_f64 v[2:3], 1.0, 0x81000000       ; => v2=-1 v3=0x3fefffff
v_cvt_f16_f32 v4, 1e10                  ; => v4=0x7bff
s_round_mode 0
v_cvt_f16_f32 v4, 1e10                  ; => v4=0x7c00

; One rounding: through a double, the sum would land on a tie and go down.
v_mov_b32 v2, 0x3f800800
v_fma_f32 v2, v2, v2, 1e-30             ; => v2=0x3f801001

v_mov_b32 v0, 0x4200c000                ; 3 and -2
v_pk_fma_f16 v2, v0, v0, 1.0 op_sel_hi:[1,0,0] neg_lo:[1,0,0] ; => v2=0xc500c200
v_fma_mix_f32 v2, -v0, |v0|, 0.5 op_sel:[1,0,0] op_sel_hi:[1,1,0] ; => v2=-5.5
v_fma_mixhi_f16 v4, v2, 2.0, 1.0 op_sel_hi:[0,1,0] ; => v4=0xc9007c00
v_mul_f16 v4.l, v0.h, v0.h              ; => v4=0xc9004880
v_pack_b32_f16 v2, -v0, 1.0 op_sel:[1,0,0] ; => v2=0x3c00c200
v_dot2_f32_f16 v2, v0, v0, 1.0 neg_hi:[1,0,0] ; => v2=-4.0
v_dual_dot2acc_f32_f16 v2, v0, v0 :: v_dual_mov_b32 v3, v1 ; => v2=9.0
v_dot2_f32_bf16 v2, v0, v0, 0           ; => v2=1028.0

v_cvt_pk_fp8_f32 v4, 448.0, -1.0 op_sel:[0,0,1] ; => v4=0xb87e4880
v_cvt_f32_fp8 v2, v4 byte_sel:2         ; => v2=448.0
v_cvt_pk_f32_fp8_e64 v[2:3], v4 op_sel:[1,0] ; => v2=448.0 v3=-1.0
v_cvt_sr_bf8_f32 v4, 1.125, -1 byte_sel:1 ; => v4=0xb87e3d80
v_cvt_sr_bf8_f32 v4, 1.125, 0           ; => v4=0xb87e3d3c
v_mov_b32 v3, 0x3800
v_dot4_f32_fp8_bf8 v2, v3, 0x4000, 0.5  ; => v2=2.5

; Bits 1029 to 1081 of 2/pi, scaled by 2^128.
v_trig_preop_f64 v[2:3], 0x7d000000, 2  ; => v2=0xde294a4b v3=0x7941ce7
