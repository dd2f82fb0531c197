.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"
; The shape of HIP's printf: a system-scope release store while only a load of kernel arguments is in flight.
k:
  s_load_b64 s[4:5], s[0:1], 0
  s_wait_kmcnt 0
  s_load_b32 s6, s[0:1], 8
  v_mov_b32 v1, 0
  global_wb scope:SCOPE_SYS
  s_wait_storecnt 0
  global_store_b32 v1, v0, s[4:5] scope:SCOPE_SYS ; BUG sys-store warning
  s_wait_kmcnt 0
  s_endpgm
