.amdgcn_target "amdgcn-amd-amdhsa--gfx1250"
; The flag is polled with a cached load and the invalidate comes only after the loop, so
; the wave can see the old value for ever.
k:
  s_load_b128 s[4:7], s[0:1], 0x0
  v_lshlrev_b32 v1, 2, v0
  s_wait_kmcnt 0
  v_mov_b32 v2, 0
.Lpoll:
  global_load_b32 v3, v2, s[4:5] ; BUG cached-poll warning
  s_wait_loadcnt 0
  v_cmp_eq_u32 vcc_lo, 0, v3
  s_cbranch_vccnz .Lpoll
  global_inv scope:SCOPE_DEV
  s_wait_loadcnt 0
  global_load_b32 v4, v1, s[4:5] offset:1024
  s_wait_loadcnt 0
  global_store_b32 v1, v4, s[6:7]
  s_endpgm
