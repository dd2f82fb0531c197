.amdgcn_target "amdgcn-amd-amdhsa--gfx1010"
k:
  global_store_dword v0, v1, s[4:5] glc dlc
  s_load_dword s6, s[4:5], 0
  v_readfirstlane_b32 s4, v0
  ds_write_b32 v0, v1
  s_cbranch_execz skip
  s_waitcnt_depctr 0xffe3
  buffer_load_short_d16_hi v2, off, s[8:11], s6 // half
  v_cmpx_eq_u32 0, v2
  v_permlane16_b32 v3, v2, s0, s1
skip:
  s_waitcnt_vscnt null, 0
  s_barrier
  buffer_gl0_inv
  s_mov_b32 m0, 1
  v_movrels_b32 v4, v2
  s_endpgm
  s_code_end
