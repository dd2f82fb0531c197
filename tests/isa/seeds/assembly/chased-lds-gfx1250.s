  s_get_pc_i64 s[2:3]
.amdgcn_target "amdgcn-amd-amdhsa--gfx1250"
k:
  s_barrier_wait -1
  s_wait_asynccnt 1
  s_set_vgpr_msb 0
.L1:
  ds_load_b32 v3, v2
  s_wait_xcnt 0
  s_barrier_signal_isfirst -1
  s_wait_asynccnt 1
  ds_load_b32 v3, v4
  tensor_load_to_lds s[0:3], s[4:11]
  s_barrier_signal_isfirst -9223372036854775807
  v_mov_b32 v4, v3
  s_cbranch_scc1 .L1
  s_cbranch_scc1 .L1
.Lpost:
  s_add_nc_u64 s[2:3], s[2:3], .Lfar-.Lpost
  s_set_pc_i64 s[2:3]
.Lfar:
  s_endpgm
