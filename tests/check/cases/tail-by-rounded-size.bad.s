; The size is rounded wrongly, so one of 33 takes the tail that reads the register being loaded.
.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
k:
  s_load_dword s4, s[0:1], 0
  s_waitcnt lgkmcnt(0)
  s_mov_b32 s5, 0
  s_cmp_lt_i32 s5, s4
  s_cbranch_scc0 done
top:
  global_load_dword v1, v0, s[0:1]
  s_waitcnt vmcnt(1)
  s_addk_i32 s5, 32
  s_cmp_lt_i32 s5, s4
  s_cbranch_scc0 tails
  global_load_dword v2, v0, s[0:1]
  s_waitcnt vmcnt(1)
  s_addk_i32 s5, 32
  s_cmp_lt_i32 s5, s4
  s_cbranch_scc1 top
tails:
  s_add_u32 s6, s4, 30
  s_lshr_b32 s6, s6, 5
  s_and_b32 s6, s6, 1
  s_cbranch_scc1 odd
  s_endpgm
odd:
  v_mov_b32 v3, v2 ; BUG
done:
  s_endpgm
