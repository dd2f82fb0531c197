.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"
.text
.set BASE, (1 << 2) + 4
.type helper,@function
helper:
  s_wait_loadcnt_dscnt 0
  flat_load_b32 v1, v[2:3] offset:BASE
  s_setpc_b64 s[30:31]
.size helper, .-helper
.globl k
.type k,@function
k:
  s_load_b128 s[4:7], s[0:1], 0x0
  s_getpc_b64 s[8:9]
  s_add_co_u32 s8, s8, helper@rel32@lo+4
  s_add_co_ci_u32 s9, s9, helper@rel32@hi+12
  s_swappc_b64 s[30:31], s[8:9]
  s_call_b64 s[20:21], .Lsub
  s_cmp_eq_u32 s2, 0
  s_cbranch_scc1 .L2
.L1:
  s_clause 1
  global_load_b64 v[4:5], v0, s[4:5] scope:SCOPE_DEV
  image_sample v[8:11], [v0, v1], s[8:15], s[16:19] dmask:0xf dim:SQ_RSRC_IMG_2D
  v_cmp_eq_u32 vcc_lo, 0, v4
  s_delay_alu instid0(VALU_DEP_1)
  s_cbranch_vccnz .L1
.L2:
  s_cmp_eq_u32 s2, 0
  s_cbranch_scc0 .L3
  v_dual_mov_b32 v6, v8 :: v_dual_add_f32 v7, s4, v5
  s_mov_b32 s4, 1.0
  s_wait_alu depctr_sa_sdst(0)
.L3:
  v_add_f32 v1, s4, v1 ; wavesim: allow sgpr-hazard
  s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
  s_endpgm
.Lsub:
  ds_load_b32 v3, v0
  s_setpc_b64 s[20:21]
.section .rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 12
  .amdhsa_next_free_sgpr 32
  .amdhsa_group_segment_fixed_size 256
  .amdhsa_workgroup_processor_mode 1
.end_amdhsa_kernel
