; After https://github.com/ROCm/aiter/pull/5561: the count before a tile's barrier leaves part of that tile in flight.
.amdgcn_target "amdgcn-amd-amdhsa--gfx950"
  s_load_dword s5, s[0:1], 0
  v_lshlrev_b32 v1, 2, v0
  v_xor_b32 v2, 0x100, v1
  v_readfirstlane_b32 s4, v1
  s_waitcnt lgkmcnt(0)
.macro copy_tile
  s_mov_b32 m0, s4
  s_nop 0
  buffer_load_dword v1, s[8:11], 0 offen lds
  s_add_u32 m0, s4, 0x1000
  s_nop 0
  buffer_load_dword v1, s[12:15], 0 offen lds
  s_xor_b32 s4, s4, 0x2000
.endm
  copy_tile
top:
  copy_tile
.if MENDED
  s_waitcnt vmcnt(2)
.else
  s_waitcnt vmcnt(3)
.endif
  s_barrier ; BUG barrier-lds-store error
  ds_read_b32 v3, v2
  ds_read_b32 v4, v2 offset:0x1000
  v_xor_b32 v2, 0x2000, v2
  s_waitcnt lgkmcnt(0)
  v_fmac_f32 v5, v3, v4
  s_barrier
  s_sub_u32 s5, s5, 1
  s_cmp_lg_u32 s5, 0
  s_cbranch_scc1 top
  s_waitcnt vmcnt(0)
  global_store_dword v1, v5, s[2:3]
  s_endpgm
