; After https://github.com/triton-lang/triton/pull/11765: half of the waves run a barrier behind the others, and
; a bare barrier lets one half overwrite what the other is still reading.
.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
  s_load_dword s5, s[0:1], 0
  v_lshlrev_b32 v1, 2, v0
  v_xor_b32 v2, 0x400, v1
  v_readfirstlane_b32 s4, v0
  s_waitcnt lgkmcnt(0)
  s_bitcmp1_b32 s4, 8
  s_cbranch_scc0 top
  s_barrier
top:
  ds_read_b32 v3, v2
.if MENDED
  s_waitcnt lgkmcnt(0)
.endif
  s_barrier ; BUG barrier-lds-read warning
  s_waitcnt lgkmcnt(0)
  v_add_f32 v4, v4, v3
  s_barrier
  ds_write_b32 v1, v4
  s_waitcnt lgkmcnt(0)
  s_barrier
  s_barrier
  s_sub_u32 s5, s5, 1
  s_cmp_lg_u32 s5, 0
  s_cbranch_scc1 top
  s_endpgm
