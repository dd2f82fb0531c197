; Each trip takes 32 items into one of four buffers. The size, rounded up, picks the tail that reads the one before.
.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"
.macro quarter written
  ds_store_b32 v1, v0 offset:\written
  s_wait_dscnt 1
  s_barrier_signal -1
  s_barrier_wait -1
  s_add_co_i32 s6, s6, 32
  s_cmp_lt_i32 s6, s5
  s_cbranch_scc0 tails
.endm
.macro tail name, read
\name:
  ds_load_b32 v3, v2 offset:\read
  s_endpgm
.endm
  s_load_b32 s5, s[0:1], 0
  v_lshlrev_b32 v1, 2, v0
  v_xor_b32 v2, 0x80, v1
  s_mov_b32 s6, 0
  s_wait_kmcnt 0
  s_cmp_lt_i32 s6, s5
  s_cbranch_scc0 end
top:
  quarter 0
  quarter 4096
  quarter 8192
  quarter 12288
  s_branch top
tails:
  s_add_co_u32 s7, s5, 31
  s_lshr_b32 s7, s7, 5
  s_and_b32 s7, s7, 3
  s_cmp_eq_u32 s7, 1
  s_cbranch_scc1 one
  s_cmp_eq_u32 s7, 2
  s_cbranch_scc1 two
  s_cmp_eq_u32 s7, 3
  s_cbranch_scc1 three
  tail none, 8192
  tail one, 12288
  tail two, 0
  tail three, 4096
end:
  s_endpgm
