; A masked copy through a swizzle, as Triton makes it. Lane n fetches for lane n ^ 5, with that lane's test. The lanes
; whose test fails store a default where their data would have gone.
.amdgcn_target "amdgcn-amd-amdhsa--gfx950"
  s_load_dword s8, s[0:1], 0
  s_waitcnt lgkmcnt(0)
  v_and_b32 v1, 63, v0
  v_xor_b32 v2, 5, v1
  v_readfirstlane_b32 s9, v0
  v_cmp_gt_i32 s[4:5], s8, v0
  s_lshl_b32 s9, s9, 2
  s_mov_b32 m0, s9
  s_nop 1
  v_lshrrev_b64 v[4:5], v2, s[4:5]
  v_and_b32 v4, 1, v4
  v_cmp_eq_u32 vcc, 1, v4
  s_and_saveexec_b64 s[6:7], vcc
  global_load_lds_dword v1, s[0:1]
  s_or_b64 exec, exec, s[6:7]
  s_xor_b64 s[4:5], s[4:5], -1
  s_and_saveexec_b64 s[6:7], s[4:5]
  v_lshl_add_u32 v4, v2, 2, s9
  ds_write_b32 v4, v1
  s_or_b64 exec, exec, s[6:7]
  s_endpgm
