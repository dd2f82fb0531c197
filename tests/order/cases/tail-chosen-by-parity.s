; The loop is unrolled over two buffers. The low bit of the count picks the tail that reads the older one.
.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"
.macro half written
  ds_store_b32 v1, v0 offset:\written
  s_wait_dscnt 1
  s_barrier_signal -1
  s_barrier_wait -1
  s_add_co_i32 s6, s6, 1
  s_cmp_lt_i32 s6, s5
.endm
  s_load_b32 s5, s[0:1], 0
  v_lshlrev_b32 v1, 2, v0
  v_xor_b32 v2, 0x80, v1
  s_mov_b32 s6, 0
  s_wait_kmcnt 0
  s_cmp_lt_u32 s5, 1
  s_cbranch_scc1 tails
top:
  half 0
  s_cbranch_scc0 out
  half 4096
  s_cbranch_scc1 top
out:
  s_cmp_eq_u32 s2, 0
  s_cbranch_scc1 end
tails:
  s_and_b32 s7, s5, 1
  s_cmp_eq_u32 s7, 1
  s_cbranch_scc1 odd
  ds_load_b32 v3, v2
  s_endpgm
odd:
  ds_load_b32 v3, v2 offset:4096
end:
  s_endpgm
