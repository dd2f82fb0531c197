.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
ps:
  lds_param_load v1, attr0.x wait_vdst:15
  v_interp_p10_f32 v2, v1, v0, v1 wait_exp:0
  v_rcp_f32 v3, v2
  v_cndmask_b32 v4, v3, v2, s[2:3]
  s_mov_b64 s[2:3], exec
  image_load v[4:7], v[0:1], s[8:15] dmask:0xf dim:SQ_RSRC_IMG_2D unorm
  v_mov_b16 v8.h, v4.l
  exp mrt0 v4, v5, off, off done
  s_sendmsg_rtn_b32 s2, sendmsg(MSG_RTN_GET_DOORBELL)
  ds_swizzle_b32 v4, v4 offset:swizzle(SWAP,1)
  s_waitcnt expcnt(0)
  s_cbranch_scc0 ps
  s_endpgm
