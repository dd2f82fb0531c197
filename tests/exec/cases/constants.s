; An inline float is an f16 in an f16 operand and in a 16-bit move, and an f32 in other 16-bit operands.
v_mov_b16 v1.l, 1.0                     ; => v1=0x3c00
v_cndmask_b16 v1.h, -2.0, 0, vcc_lo     ; => v1=0xc0003c00
v_add_nc_u16 v1.l, 0.15915494, 0        ; => v1=0xc000f983
v_pk_add_u16 v1, 1.0, 0                 ; => v1=0x3f800000
v_s_sqrt_f16 s1, 4.0                    ; => s1=0
v_s_rcp_f16 s1, 0x4000                  ; => s1=0x7c00
v_s_rcp_f16 s1, lit(0x4000)             ; => s1=0x3800
s_cvt_f32_f16 s1, -0.5                  ; => s1=-0.5
s_cvt_hi_f32_f16 s1, 4.0                ; => s1=4.0

; Most packed instructions find it in the low half only. The accumulating ones find it in both.
v_mov_b32 v2, 0x42004000
v_pk_mul_f16 v1, 1.0, v2                ; => v1=0x4000
v_pk_mul_f16 v1, 1.0, v2 op_sel_hi:[0,1] ; => v1=0x42004000
v_pk_fmac_f16 v1, 1.0, v2               ; => v1=0x46004400
v_pk_fmac_f16 v1, 0x3c00, v2            ; => v1=0x46004600
v_dot2_f32_f16 v1, 1.0, v2, 0           ; => v1=2.0
v_dual_dot2acc_f32_f16 v1, 1.0, v2 :: v_dual_mov_b32 v4, v7 ; => v1=7.0
v_dual_dot2acc_f32_f16 v1, 0x3c00, v2 :: v_dual_mov_b32 v4, v7 ; => v1=12.0
v_dot2_f16_f16 v4.l, 1.0, v2, 0.5       ; => v4=0x4580
v_mov_b32 v2, 0x40404000
v_dot2_f32_bf16 v1, 1.0, v2, 0          ; => v1=5.0
v_dual_dot2acc_f32_bf16 v1, -0.5, v2 :: v_dual_mov_b32 v4, v7 ; => v1=2.5
v_dot2_bf16_bf16 v4.l, 0.15915494, v2, 0 ; => v4=0x3f4a

; A mixed instruction's literal is written as an f16, and its inline constant fits how it is read.
v_fma_mix_f32 v1, 2.0, 1.5, 0 op_sel_hi:[0,1,0] ; => v1=3.0
v_fma_mix_f32 v1, 2.0, 1.0, 0 op_sel_hi:[1,0,0] ; => v1=2.0

s_mov_b64 s[2:3], -1                    ; => s2=-1 s3=-1
s_mov_b64 s[2:3], lit(-1)               ; => s2=-1 s3=0
