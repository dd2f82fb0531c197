; Carries, borrows and overflow.
s_add_co_u32 s0, -1, 2                  ; => s0=1 scc=1
s_add_co_ci_u32 s0, -1, 0               ; => s0=0 scc=1
s_add_co_i32 s0, -1, 2                  ; => s0=1 scc=0
s_add_co_i32 s0, 0x7fffffff, 1          ; => s0=0x80000000 scc=1
s_sub_co_ci_u32 s0, 5, 5                ; => s0=-1 scc=1
s_sub_co_i32 s0, 1, 2                   ; => s0=-1 scc=0
s_addk_co_i32 s0, 0xfffe                ; => s0=-3 scc=0
s_mulk_i32 s0, 0xfffe                   ; => s0=6
s_lshl4_add_u32 s0, 0x10000000, 3       ; => s0=3 scc=1
s_mul_hi_i32 s0, -2, 3                  ; => s0=-1 scc=1
s_absdiff_i32 s0, 0x80000000, 1         ; => s0=0x7fffffff
s_abs_i32 s0, 0x80000000                ; => s0=0x80000000 scc=1
s_min_i32 s0, 3, 3                      ; => scc=0
s_max_u32 s0, -1, 3                     ; => s0=-1 scc=1

; An inline constant is extended by its sign, and a literal as the operand's type says.
s_mov_b64 s[0:1], -16                   ; => s0=-16 s1=-1
s_mov_b64 s[0:1], 0xffffffff            ; => s0=-1 s1=0
s_ashr_i64 s[0:1], 0x80000000, 4        ; => s0=0xf8000000 s1=-1
s_mov_b64 s[0:1], 1.0                   ; => s0=0 s1=0x3ff00000
s_mov_b64 s[0:1], src_shared_base       ; => s0=0 s1=0x10000
s_mul_u64 s[0:1], -1, 3                 ; => s0=-3 s1=-1

; SCC looks at the result's own bits only.
s_lshl_b32 s0, 2, 31                    ; => s0=0 scc=0
s_not_b32 s0, -1                        ; => s0=0 scc=0
s_lshl_b64 s[0:1], 2, 95                ; => s0=0 s1=1 scc=1
s_cselect_b32 s0, 4, 5                  ; => s0=4
s_cmovk_i32 s0, 0x8000                  ; => s0=-32768
s_bitcmp0_b32 1, 32                     ; => scc=0
s_cmov_b32 s0, 9                        ; => s0=-32768
s_bitset1_b32 s0, 33                    ; => s0=-32766

s_bfe_i32 s0, s0, 0x4000c               ; => s0=-8 scc=1
s_bfe_u32 s0, -1, 0x280004              ; => s0=0x0fffffff
s_bfe_i32 s0, -1, 5                     ; => s0=0 scc=0
s_bfm_b64 s[0:1], 4, 30                 ; => s0=0xc0000000 s1=3
s_clz_i32_u64 s2, s[0:1]                ; => s2=30
s_ctz_i32_b64 s2, 0                     ; => s2=-1
s_cls_i32 s2, -2                        ; => s2=31
s_cls_i32_i64 s2, -1                    ; => s2=-1
s_bcnt0_i32_b64 s2, s[0:1]              ; => s2=60
s_brev_b64 s[0:1], 6                    ; => s0=0 s1=0x60000000
s_wqm_b32 s0, 0x80000102                ; => s0=0xf0000f0f
s_quadmask_b32 s0, s0                   ; => s0=0x85
s_bitreplicate_b64_b32 s[0:1], 0x80000005 ; => s0=0x33 s1=0xc0000000
s_pack_hl_b32_b16 s0, s1, s0            ; => s0=0x33c000
s_sext_i32_i16 s0, s0                   ; => s0=0xffffc000

s_fmamk_f32 s0, 2.0, 0x40400000, 1.0    ; => s0=7.0
s_cvt_pk_rtz_f16_f32 s0, 0x3f803fff, s0 ; => s0=0x47003c01
s_cvt_hi_f32_f16 s1, s0                 ; => s1=7.0
s_add_f16 s0, s0, s0                    ; => s0=0x4001
s_cmp_nlt_f32 0x7fc00000, s1            ; => scc=1
v_s_rcp_f32 s0, -|4.0|                  ; => s0=-0.25

s_mov_b32 m0, 2
s_movreld_b32 s10, 7                    ; => s10=0 s12=7
s_movrels_b32 s0, s10                   ; => s0=7
