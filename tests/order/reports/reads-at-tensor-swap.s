; After https://github.com/ROCm/rocm-libraries/pull/8760: reads are in flight at the barrier that frees their buffer.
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
  s_xor_b32 s9, s9, 0x1000
  tensor_load_to_lds s[8:11], s[12:19]
top:
  s_wait_tensorcnt 1
  s_barrier_signal -1
  s_barrier_wait -1
  ds_load_b32 v4, v2
  v_xor_b32 v2, 0x1000, v2
  s_xor_b32 s9, s9, 0x1000
.if MENDED
  s_wait_dscnt 0
.endif
  s_barrier_signal -1 ; BUG barrier-lds-read warning
  s_barrier_wait -1
  tensor_load_to_lds s[8:11], s[12:19]
  s_wait_dscnt 0
  v_add_f32 v5, v5, v4
  s_sub_co_u32 s6, s6, 1
  s_cmp_lg_u32 s6, 0
  s_cbranch_scc1 top
  s_wait_tensorcnt 0
  global_store_b32 v1, v5, s[4:5]
  s_endpgm
