; The output modifier scales the rounded result, and makes zeros and denormals +0.
s_denorm_mode 15
v_mul_f32 v1, 0x80000000, 1.0 mul:2     ; => v1=0
v_mul_f32 v1, 0x80400000, 1.0 mul:4     ; => v1=0
v_mul_f32 v1, 0x80800000, 1.0 div:2     ; => v1=0x80000000
v_mul_f32 v1, 0x7f000000, 2.0 div:2     ; => v1=0x7f800000
v_cvt_pk_rtz_f16_f32 v1, 1.0, 2.0 mul:2 ; => v1=0x40003c00
s_round_mode 15
v_mul_f32 v1, 0x7f000000, 1.0 mul:2     ; => v1=0x7f7fffff
v_mul_f64 v[2:3], 0x7fe00000, 1.0 mul:4 ; => v2=-1 v3=0x7fefffff
v_cvt_pk_u8_f32 v1, 2.75, 1, -1         ; => v1=0xffff02ff
s_round_mode 0
v_cvt_pk_u8_f32 v1, 2.75, 1, 0          ; => v1=0x300

; Some instructions flush whatever MODE says, and some never flush their result.
v_fma_dx9_zero_f32 v1, 0x400000, 1.0, 0 ; => v1=0
v_fma_dx9_zero_f32 v1, 0, 1.0, 0x80000000 ; => v1=0
v_mul_dx9_zero_f32 v1, 0x400000, 1.0    ; => v1=0x400000
v_cubeid_f32 v1, -5.0e-40, 0, 0         ; => v1=4.0
v_cubema_f32 v1, 0, 0, 0x80000001       ; => v1=0
v_cubesc_f32 v1, 7, 0, 1.0              ; => v1=7
s_denorm_mode 5
v_max_num_f32 v1, 7, 0                  ; => v1=7
v_med3_num_f32 v1, 7, 0, 1.0            ; => v1=7
v_pack_b32_f16 v1, 1, 2                 ; => v1=0x20001
v_add_f32 v1, 7, 0                      ; => v1=0

; A result is too small to keep if it would be with an exponent of any size.
v_mov_b32 v2, 0x3f7fffff
v_mul_f32 v1, 0x00800000, v2            ; => v1=0
v_mul_f32 v1, 0x00800000, 1.0           ; => v1=0x00800000
v_cvt_f16_f32 v1.l, 0x387fe000          ; => v1=0x00800000
v_cvt_f16_f32 v1.l, 0x387ff000          ; => v1=0x00800400

; DS float atomics follow the denormal mode, and others do not.
s_denorm_mode 0
v_mov_b32 v0, 0
v_mov_b32 v2, 0x100
ds_store_b32 v0, v2
ds_add_f32 v0, v2
ds_load_b32 v1, v0                      ; => v1=0
ds_pk_add_bf16 v0, v0
ds_max_num_f32 v0, v2
ds_load_b32 v1, v0                      ; => v1=0
global_store_b32 v0, v2, s[0:1]
global_atomic_add_f32 v0, v2, s[0:1]
global_load_b32 v1, v0, s[0:1]          ; => v1=0x2100
s_denorm_mode 1
ds_max_num_f32 v0, v2
ds_load_b32 v1, v0                      ; => v1=0x100

; The first NaN source is passed on, unless the product is invalid.
v_mov_b32 v2, 0x7f800001
v_mov_b32 v3, 0xffc00002
s_denorm_mode 15
v_add_f32 v1, v2, v3                    ; => v1=0x7fc00001
v_mul_f32 v1, v3, v2                    ; => v1=0xffc00002
v_fma_f32 v1, 1.0, v3, v2               ; => v1=0xffc00002
v_fma_f32 v1, 1.0, 1.0, v2              ; => v1=0x7fc00001
v_fma_f32 v1, 0, 0x7f800000, v2         ; => v1=0xffc00000
v_log_f32 v1, -1.0                      ; => v1=0xffc00000
v_cvt_floor_i32_f32 v1, v2              ; => v1=0x7fffffff
v_cvt_nearest_i32_f32 v1, v3            ; => v1=0x80000000
v_cvt_pk_fp8_f32 v1.l, v2, v3           ; => v1=0x8000ffff
v_cvt_pk_bf8_f32 v1.l, v2, v3           ; => v1=0x8000fefe
v_cvt_f32_bf8 v1, 0x7d                  ; => v1=0xffc00000

; FP16_OVFL
v_mov_b32 v1, 0
v_cvt_sr_fp8_f32 v1, 1000.0, v0         ; => v1=0x7f
v_cvt_sr_bf8_f32 v1, 1e6, v0            ; => v1=0x7c
s_setreg_imm32_b32 hwreg(HW_REG_MODE), 0xfffffff0
s_getreg_b32 s2, hwreg(HW_REG_MODE)     ; => s2=0x098000f0
v_cvt_sr_fp8_f32 v1, 1000.0, v0         ; => v1=0x7e
v_ldexp_f16 v1.l, 1.0, 0x7000           ; => v1=0x7bff
v_exp_f16 v1.l, 0x7000                  ; => v1=0x7bff
v_dot2_f16_f16 v1.l, 0x5c005c00, 0x5c005c00, 0 ; => v1=0x7bff
v_rcp_f16 v1.l, 0                       ; => v1=0x7bff
v_rsq_f16 v1.l, 0x8000                  ; => v1=0xfbff
v_log_f16 v1.l, 0                       ; => v1=0xfbff
v_log_f16 v1.l, 0x7c00                  ; => v1=0x7c00
v_rcp_f32 v1, 0                         ; => v1=0x7f800000
v_med3_num_f32 v1, 0x80000000, 0, 0x80000000 ; => v1=0x80000000
s_round_mode 2
v_sin_f32 v1, 0x80000002                ; => v1=0x8000000d
v_sin_f32 v1, 0x80000003                ; => v1=0x80000013
v_sin_f32 v1, 0x80000004                ; => v1=0x80000019
