.amdgcn_target "amdgcn-amd-amdhsa--gfx1200"
.file 1 "order.cl"
k:
  .loc 1 3 7
  v_and_b32 v0, 63, v0
  v_lshlrev_b32 v2, 2, v0
  v_mad_u32_u24 v3, v0, 4, 256
0:
  ds_store_2addr_b32 v2, v1, v1 offset0:1 offset1:2
  global_store_b32 v2, v1, s[4:5]
  ; wavesim: fence .release, .workgroup, .global.lds
  s_barrier_signal -1
  s_barrier_wait -1
  ; wavesim: fence .acquire, .agent, .global
  ds_load_b64 v[4:5], v3 offset:8
  s_and_saveexec_b32 s6, vcc_lo
  s_cbranch_execz 1f
  global_wb scope:SCOPE_SYS
  global_atomic_add_u32 v6, v2, v1, s[4:5] th:TH_ATOMIC_RETURN scope:SCOPE_SYS
  s_wait_loadcnt 0
  global_inv scope:SCOPE_SYS
1:
  s_or_b32 exec_lo, exec_lo, s6
  s_add_co_i32 s7, s7, -1
  s_cmp_lg_u32 s7, 0
  s_cbranch_scc1 0b
  scratch_store_b32 off, v6, s32 offset:4
  s_endpgm
