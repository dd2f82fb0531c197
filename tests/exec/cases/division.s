s_denorm_mode 15
v_mov_b32 v0, 1.0
v_mov_b32 v1, 0x0f800000                ; 2^-96
v_div_scale_f32 v2, s0, v1, v1, v0      ; => v2=0x2f800000 s0=-1
v_div_scale_f32 v2, s0, v0, v1, v0      ; => v2=1.0 s0=-1
v_div_scale_f32 v2, s0, v1, v0, v1      ; => v2=0x2f800000 s0=-1
v_div_scale_f32 v2, s0, v0, v0, v1      ; => v2=1.0 s0=-1
v_div_scale_f32 v2, s0, v0, v0, 0       ; => v2=0xffc00000 s0=-1
v_div_scale_f32 v2, s0, 0x7e800000, 0x7e800000, 0x7e800000 ; => v2=0x5e800000 s0=0
v_div_scale_f32 v2, s0, v1, v1, 0x0c000000 ; => v2=0x2f800000 s0=0
v_div_scale_f32 v2, s0, v1, v1, 0x0c800000 ; => v2=0x0f800000 s0=0

; A quotient from 2 upwards was scaled down, and a smaller one up.
s_mov_b32 vcc_lo, 1
v_div_fmas_f32 v2, 0, 0, v0             ; => v2=0x1f800000 v2[1]=1.0
v_div_fmas_f32 v2, 0, 0, 2.0            ; => v2=0x60000000
v_div_fmas_f32 v2, 0x7f000000, 4.0, 0   ; => v2=0x60000000
v_div_fmas_f64 v[2:3], 0, 0, 1.0        ; => v3=0x37f00000
v_div_fmas_f64 v[2:3], 0x7fe00000, 4.0, 0 ; => v3=0x78000000

v_mov_b32 v3, 0x7f800001
v_div_fixup_f32 v2, v0, v3, 0xffc00002  ; => v2=0xffc00002
v_div_fixup_f32 v2, v3, -1.0, v0        ; => v2=0xff800000
s_round_mode 15
v_div_fixup_f32 v2, v3, -1.0, v0        ; => v2=0xff7fffff
s_denorm_mode 0
v_div_fixup_f32 v2, 5, v0, v0           ; => v2=5
v_div_fixup_f32 v2, v0, 5, v0           ; => v2=0x7f800000
