; After https://github.com/ROCm/rocm-systems/pull/9949: a group's sync drained ASYNCcnt only past its barrier.
.amdgcn_target "amdgcn-amd-amdhsa--gfx1250"
  v_lshlrev_b32 v1, 2, v0
  v_xor_b32 v2, 0x80, v1
  global_load_async_to_lds_b32 v1, v1, s[0:1]
  s_wait_dscnt 0
.if MENDED
  s_wait_asynccnt 0
.endif
  s_barrier_signal -1 ; BUG barrier-lds-store error
  s_barrier_wait -1
  s_wait_asynccnt 0
  ds_load_b32 v3, v2
  s_wait_dscnt 0
  global_store_b32 v1, v3, s[2:3]
  s_endpgm
