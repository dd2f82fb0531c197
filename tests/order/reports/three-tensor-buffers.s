; After https://github.com/ROCm/rocm-libraries/pull/11779: with a third buffer the barrier before the refill was left
; out, but each trip fills the buffer that the trip before it read.
.amdgcn_target "amdgcn-amd-amdhsa--gfx1250"
  s_load_b96 s[4:6], s[0:1], 0
  v_lshlrev_b32 v1, 2, v0
  v_xor_b32 v2, 0x80, v1
  v_readfirstlane_b32 s2, v1
  s_wait_kmcnt 0
  ; The descriptor: a row of 32 words for each wave, to the LDS address in s9.
  s_mov_b32 s8, 1
  s_mov_b32 s9, s2
  s_mov_b32 s10, s4
  s_or_b32 s11, s5, 0x80000000
  s_mov_b32 s12, 0x20000
  s_mov_b32 s13, 0x200000
  s_mov_b32 s14, 0x10000
  s_mov_b32 s15, 0x200000
  s_mov_b32 s16, 1
  s_mov_b32 s17, 32
  s_mov_b64 s[18:19], 0
  tensor_load_to_lds s[8:11], s[12:19]
  s_add_co_u32 s9, s2, 0x1000
  tensor_load_to_lds s[8:11], s[12:19]
  s_mov_b32 s20, 0
  s_mov_b32 s21, 0x2000
top:
  s_add_co_u32 s9, s2, s21
  tensor_load_to_lds s[8:11], s[12:19] ; BUG missing-barrier warning
  s_wait_tensorcnt 2
  s_barrier_signal -1
  s_barrier_wait -1
  v_add_nc_u32 v3, s20, v2
  ds_load_b32 v4, v3
  s_wait_dscnt 0
  v_add_f32 v5, v5, v4
.if MENDED
  s_barrier_signal -1
  s_barrier_wait -1
.endif
  s_mov_b32 s21, s20
  s_add_co_u32 s20, s20, 0x1000
  s_cmp_eq_u32 s20, 0x3000
  s_cselect_b32 s20, 0, s20
  s_sub_co_u32 s6, s6, 1
  s_cmp_lg_u32 s6, 0
  s_cbranch_scc1 top
  s_wait_tensorcnt 0
  global_store_b32 v1, v5, s[4:5]
  s_endpgm
