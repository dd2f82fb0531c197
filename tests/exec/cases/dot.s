; neg_hi is abs() of the addend, and clamp does nothing.
v_mov_b32 v3, -2.0
v_dot4_f32_fp8_fp8 v1, v0, v0, v3 neg_hi:[0,0,1] ; => v1=2.0
v_dot4_f32_bf8_fp8 v1, v0, v0, 4.0 neg_lo:[0,0,1] neg_hi:[0,0,1] ; => v1=-4.0
v_dot2_f32_f16 v1, v0, v0, v3 neg_hi:[0,0,1] clamp ; => v1=2.0
v_mov_b32 v2, 0x04030201
v_dot4_u32_u8 v1, v2, v2, 0             ; => v1=30
v_dot4_i32_iu8 v1, v2, -1, 0x80000005 neg_lo:[0,1,0] clamp ; => v1=0x80000000
v_mad_co_u64_u32 v[4:5], s0, 2, 2, -1 clamp ; => v4=-1 v5=-1
v_mad_co_i64_i32 v[4:5], s0, 2, -2, -1 clamp ; => v4=-5 v5=-1

; 1024 - 1024 + 2^-17: the addend is below the last place that the products leave.
v_mov_b32 v2, 0xd0005000
v_mov_b32 v4, 0x50005000
v_dot2_f32_f16 v1, v2, v4, 0x37000000   ; => v1=0
v_dot2_f32_f16 v1, v2, v4, 0x38800000   ; => v1=0x38800000
; Products are rounded down: 1 - 2^-48 loses a whole unit, and 1 + 2^-48 gains none.
v_mov_b32 v2, 0x00013c00
v_dot2_f32_f16 v1, v2, v2, 0            ; => v1=1.0
v_dot2_f32_f16 v1, v2, v2, 0 neg_hi:[1,0,0] ; => v1=0x3f7fffff
; Zero is positive, and a bf16 result is truncated.
v_dot2_f32_f16 v1, 0x80008000, v2, neg(0) ; => v1=0
v_mov_b32 v2, 0x3bc03f80
v_dot2_bf16_bf16 v1.l, v2, 1.0, 0       ; => v1=0x3f80

v_mov_b32 v3, 0x7f800001
v_dot2_f32_f16 v1, 0x7e00, v4, v3       ; => v1=0xffc00a3d
v_dot2_f32_f16 v1, 0x7c00, v0, v3       ; => v1=0xffc00000
v_dot2_f32_f16 v1, 0x7c00, v4, v3       ; => v1=0x7fc00001
v_dot2_f32_f16 v1, 0xfc00, v4, 1.0      ; => v1=0xff800000
v_dot4_f32_bf8_bf8 v1, 0x7c, v0, 0      ; => v1=0xffc00a3d

; A matrix instruction rounds after every four products: 2048 + 1 + 1 + 1 + 1 stays 2048 in f16.
v_mov_b32 v4, 0x3c00
v_mov_b32 v5, 0
v_mov_b32 v6, v4
v_mov_b32 v7, 0
v_mov_b32 v8, 0x68006800
v_wmma_f16_16x16x16_f16 v[8:11], v[4:7], v[4:7], v[8:11] ; => v8=0x68006800 v9=0x44004400
