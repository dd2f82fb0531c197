.amdgcn_target "amdgcn-amd-amdhsa--gfx942:xnack+"
vgprA = 4
k: /* a tile */
  s_mov_b32 m0, 0x100
  s_load_dwordx2 s[8:9], s[0:1], 16
loop:
  buffer_load_dword v1, s[4:7], 0 offen lds
  global_load_dwordx2 v[vgprA:vgprA+1], v[2:3], off sc0 sc1
  s_waitcnt vmcnt(1) & lgkmcnt(0)
  s_barrier
  ds_read_b128 a[0:3], v1 offset:16
  v_mfma_f32_4x4x1_16b_f32 a[0:3], v4, v5, a[0:3]
  v_mov_b32_dpp v6, v4 quad_perm:[0,1,2,3] row_mask:0xf
  v_add_f32_sdwa v6, -v4, |v5| dst_sel:WORD_1 src0_sel:BYTE_0
  s_set_gpr_idx_on s2, gpr_idx(SRC0)
  v_mov_b32 v7, v4
  s_set_gpr_idx_off
  ; wavesim: fence .seq_cst, .system, .global
  buffer_wbl2 sc1
  buffer_inv sc1
  s_cbranch_vccz loop
  s_getpc_b64 s[10:11]
  s_add_i32 s12, done, 4
  s_add_u32 s10, s10, s12
  s_addc_u32 s11, s11, 0
  s_setpc_b64 s[10:11]
.align 16
done:
  s_getreg_b32 s0, hwreg(HW_REG_MODE, 0, 4)
  s_endpgm
.data
.long done-k, 3 * (2 + 1)
.fill 2, 4, 0
.asciz "x\n"
