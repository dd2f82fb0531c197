.amdgcn_target "amdgcn-amd-amdhsa--gfx1250"
; One wave in each workgroup. The early exit jumps over the wait of the cluster barrier,
; so that path signals twice with no wait between.
k:
  s_load_b32 s2, s[0:1], 0x10
  s_load_b128 s[4:7], s[0:1], 0x0
  v_lshlrev_b32 v1, 2, v0
  s_wait_kmcnt 0
  s_barrier_signal -3
  v_mov_b32 v4, 0
  s_cmp_eq_u32 s2, 0
  s_cbranch_scc1 .Ltail
  global_load_b32 v4, v1, s[4:5]
  s_wait_loadcnt 0
  s_barrier_wait -3
.Ltail:
  s_barrier_signal -3 ; BUG barrier-pairing error
  s_barrier_wait -3
  global_store_b32 v1, v4, s[6:7]
  s_endpgm
