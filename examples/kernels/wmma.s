; c = a * b on the matrix unit, from half to float. Launch it with a grid of n / 16 by n / 16.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"
	.amdhsa_code_object_version 6
	.text
	.protected	wmma                    ; -- Begin function wmma
	.globl	wmma
	.p2align	8
	.type	wmma,@function
wmma:                                   ; @wmma
; %bb.0:
	s_clause 0x1
	s_load_b96 s[4:6], s[0:1], 0x10
	s_load_b128 s[0:3], s[0:1], 0x0
	v_lshrrev_b32_e32 v1, 1, v0
	v_and_b32_e32 v19, 15, v0
	s_lshl_b32 s7, ttmp7, 4
	s_lshl_b32 s8, ttmp9, 4
	s_mov_b32 s9, 0
	v_and_b32_e32 v8, 8, v1
	s_wait_kmcnt 0x0
	s_cmp_eq_u32 s6, 0
	s_cbranch_scc1 .LBB0_3
; %bb.1:
	v_lshrrev_b32_e32 v0, 4, v0
	v_mul_lo_u32 v1, s6, v8
	v_dual_mov_b32 v15, 0 :: v_dual_add_nc_u32 v2, 2, v8
	v_add_nc_u32_e32 v3, 3, v8
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_1) | instid1(VALU_DEP_4)
	v_mul_lo_u32 v0, s6, v0
	v_add_nc_u32_e32 v4, 4, v8
	v_mad_co_u64_u32 v[9:10], null, s6, v2, s[8:9]
	v_add3_u32 v20, s8, s6, v1
	v_add_nc_u32_e32 v1, 5, v8
	v_add_nc_u32_e32 v2, 6, v8
	v_dual_mov_b32 v6, v15 :: v_dual_mov_b32 v7, v15
	v_lshl_add_u32 v21, v0, 3, s8
	v_mov_b32_e32 v0, v15
	v_mad_co_u64_u32 v[10:11], null, s6, v3, s[8:9]
	v_mad_co_u64_u32 v[11:12], null, s6, v4, s[8:9]
	v_mad_co_u64_u32 v[12:13], null, s6, v1, s[8:9]
	v_dual_mov_b32 v4, v15 :: v_dual_add_nc_u32 v1, 7, v8
	v_mov_b32_e32 v3, v15
	v_mad_co_u64_u32 v[13:14], null, s6, v2, s[8:9]
	v_dual_mov_b32 v5, v15 :: v_dual_add_nc_u32 v2, s7, v19
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_1) | instid1(VALU_DEP_3)
	v_mad_co_u64_u32 v[16:17], null, s6, v1, s[8:9]
	v_mov_b32_e32 v1, v15
	v_mad_co_u64_u32 v[17:18], null, s6, v2, v[8:9]
	v_mov_b32_e32 v2, v15
	s_lshl_b32 s10, s6, 4
.LBB0_2:                                ; =>This Inner Loop Header: Depth=1
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_3) | instid1(VALU_DEP_4)
	v_dual_mov_b32 v23, v15 :: v_dual_add_nc_u32 v14, s9, v17
	v_add_nc_u32_e32 v22, v19, v21
	v_add_nc_u32_e32 v25, v19, v9
	v_dual_mov_b32 v26, v15 :: v_dual_mov_b32 v29, v15
	v_lshlrev_b64_e32 v[34:35], 1, v[14:15]
	v_add_nc_u32_e32 v28, v19, v11
	v_lshlrev_b64_e32 v[36:37], 1, v[22:23]
	v_dual_mov_b32 v24, v15 :: v_dual_mov_b32 v27, v15
	v_mov_b32_e32 v31, v15
	v_add_nc_u32_e32 v32, v19, v13
	v_dual_mov_b32 v33, v15 :: v_dual_add_nc_u32 v30, 6, v14
	v_lshlrev_b64_e32 v[38:39], 1, v[25:26]
	v_add_nc_u32_e32 v26, 4, v14
	v_add_nc_u32_e32 v23, 2, v14
	v_lshlrev_b64_e32 v[28:29], 1, v[28:29]
	v_add_co_u32 v25, vcc_lo, s0, v34
	v_lshlrev_b64_e32 v[32:33], 1, v[32:33]
	v_lshlrev_b64_e32 v[40:41], 1, v[26:27]
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v26, null, s1, v35, vcc_lo
	v_add_co_u32 v34, vcc_lo, s2, v36
	v_lshlrev_b64_e32 v[23:24], 1, v[23:24]
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v35, null, s3, v37, vcc_lo
	v_add_co_u32 v36, vcc_lo, s2, v38
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v37, null, s3, v39, vcc_lo
	v_add_co_u32 v28, vcc_lo, s2, v28
	v_lshlrev_b64_e32 v[30:31], 1, v[30:31]
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v29, null, s3, v29, vcc_lo
	v_add_co_u32 v32, vcc_lo, s2, v32
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v33, null, s3, v33, vcc_lo
	v_add_co_u32 v23, vcc_lo, s0, v23
	global_load_u16 v22, v[25:26], off
	global_load_u16 v26, v[34:35], off
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v24, null, s1, v24, vcc_lo
	v_add_co_u32 v34, vcc_lo, s0, v40
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v35, null, s1, v41, vcc_lo
	v_add_co_u32 v30, vcc_lo, s0, v30
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v31, null, s1, v31, vcc_lo
	s_clause 0x1
	global_load_u16 v28, v[28:29], off
	global_load_u16 v29, v[32:33], off
	s_clause 0x2
	global_load_u16 v23, v[23:24], off
	global_load_u16 v24, v[34:35], off
	global_load_u16 v25, v[30:31], off
	global_load_u16 v27, v[36:37], off
	v_add_nc_u32_e32 v32, v19, v20
	v_dual_mov_b32 v33, v15 :: v_dual_add_nc_u32 v30, 1, v14
	v_dual_mov_b32 v31, v15 :: v_dual_mov_b32 v36, v15
	v_add_nc_u32_e32 v35, v19, v10
	v_add_nc_u32_e32 v38, v19, v12
	v_mov_b32_e32 v39, v15
	v_lshlrev_b64_e32 v[40:41], 1, v[32:33]
	v_mov_b32_e32 v34, v15
	v_lshlrev_b64_e32 v[42:43], 1, v[35:36]
	v_add_nc_u32_e32 v33, 3, v14
	v_dual_mov_b32 v37, v15 :: v_dual_add_nc_u32 v36, 5, v14
	v_add_nc_u32_e32 v14, 7, v14
	v_lshlrev_b64_e32 v[38:39], 1, v[38:39]
	v_lshlrev_b64_e32 v[30:31], 1, v[30:31]
	v_add_co_u32 v40, vcc_lo, s2, v40
	v_lshlrev_b64_e32 v[32:33], 1, v[33:34]
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v41, null, s3, v41, vcc_lo
	v_add_co_u32 v42, vcc_lo, s2, v42
	v_lshlrev_b64_e32 v[34:35], 1, v[36:37]
	v_lshlrev_b64_e32 v[36:37], 1, v[14:15]
	v_add_nc_u32_e32 v14, v19, v16
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v43, null, s3, v43, vcc_lo
	v_add_co_u32 v38, vcc_lo, s2, v38
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v39, null, s3, v39, vcc_lo
	v_add_co_u32 v30, vcc_lo, s0, v30
	v_lshlrev_b64_e32 v[44:45], 1, v[14:15]
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v31, null, s1, v31, vcc_lo
	v_add_co_u32 v32, vcc_lo, s0, v32
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v33, null, s1, v33, vcc_lo
	v_add_co_u32 v34, vcc_lo, s0, v34
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v35, null, s1, v35, vcc_lo
	v_add_co_u32 v36, vcc_lo, s0, v36
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v37, null, s1, v37, vcc_lo
	v_add_co_u32 v44, vcc_lo, s2, v44
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v45, null, s3, v45, vcc_lo
	v_add_nc_u32_e32 v20, s10, v20
	v_add_nc_u32_e32 v9, s10, v9
	v_add_nc_u32_e32 v10, s10, v10
	v_add_nc_u32_e32 v11, s10, v11
	v_add_nc_u32_e32 v12, s10, v12
	v_add_nc_u32_e32 v13, s10, v13
	v_add_nc_u32_e32 v21, s10, v21
	v_add_nc_u32_e32 v16, s10, v16
	s_add_co_i32 s9, s9, 16
	s_wait_loadcnt 0x7
	global_load_d16_hi_b16 v22, v[30:31], off
	s_wait_loadcnt 0x7
	global_load_d16_hi_b16 v26, v[40:41], off
	s_wait_loadcnt 0x2
	s_clause 0x2
	global_load_d16_hi_b16 v27, v[42:43], off
	global_load_d16_hi_b16 v28, v[38:39], off
	global_load_d16_hi_b16 v29, v[44:45], off
	s_clause 0x2
	global_load_d16_hi_b16 v23, v[32:33], off
	global_load_d16_hi_b16 v24, v[34:35], off
	global_load_d16_hi_b16 v25, v[36:37], off
	s_wait_alu depctr_sa_sdst(0)
	s_cmp_lt_u32 s9, s6
	s_wait_loadcnt 0x0
	v_wmma_f32_16x16x16_f16 v[0:7], v[22:25], v[26:29], v[0:7]
	s_cbranch_scc1 .LBB0_2
	s_branch .LBB0_4
.LBB0_3:
	v_mov_b32_e32 v7, 0
	s_delay_alu instid0(VALU_DEP_1)
	v_dual_mov_b32 v6, v7 :: v_dual_mov_b32 v5, v7
	v_dual_mov_b32 v4, v7 :: v_dual_mov_b32 v3, v7
	v_dual_mov_b32 v2, v7 :: v_dual_mov_b32 v1, v7
	v_mov_b32_e32 v0, v7
.LBB0_4:
	v_or_b32_e32 v9, s8, v19
	v_add_nc_u32_e32 v8, s7, v8
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_mad_co_u64_u32 v[8:9], null, v8, s6, v[9:10]
	v_mov_b32_e32 v9, 0
	v_lshlrev_b64_e32 v[10:11], 2, v[8:9]
	v_add_nc_u32_e32 v8, s6, v8
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_4)
	v_lshlrev_b64_e32 v[12:13], 2, v[8:9]
	v_add_nc_u32_e32 v8, s6, v8
	v_add_co_u32 v10, vcc_lo, s4, v10
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v11, null, s5, v11, vcc_lo
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_4) | instid1(VALU_DEP_3)
	v_lshlrev_b64_e32 v[14:15], 2, v[8:9]
	v_add_nc_u32_e32 v8, s6, v8
	v_add_co_u32 v12, vcc_lo, s4, v12
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v13, null, s5, v13, vcc_lo
	v_lshlrev_b64_e32 v[16:17], 2, v[8:9]
	v_add_nc_u32_e32 v8, s6, v8
	s_clause 0x1
	global_store_b32 v[10:11], v0, off
	global_store_b32 v[12:13], v1, off
	v_add_co_u32 v14, vcc_lo, s4, v14
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v15, null, s5, v15, vcc_lo
	v_lshlrev_b64_e32 v[0:1], 2, v[8:9]
	v_add_nc_u32_e32 v8, s6, v8
	v_add_co_u32 v10, vcc_lo, s4, v16
	global_store_b32 v[14:15], v2, off
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v11, null, s5, v17, vcc_lo
	v_lshlrev_b64_e32 v[12:13], 2, v[8:9]
	v_add_nc_u32_e32 v8, s6, v8
	v_add_co_u32 v0, vcc_lo, s4, v0
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v1, null, s5, v1, vcc_lo
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_4) | instid1(VALU_DEP_3)
	v_lshlrev_b64_e32 v[14:15], 2, v[8:9]
	v_add_nc_u32_e32 v8, s6, v8
	v_add_co_u32 v12, vcc_lo, s4, v12
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v13, null, s5, v13, vcc_lo
	v_lshlrev_b64_e32 v[8:9], 2, v[8:9]
	v_add_co_u32 v14, vcc_lo, s4, v14
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v15, null, s5, v15, vcc_lo
	s_delay_alu instid0(VALU_DEP_3)
	v_add_co_u32 v8, vcc_lo, s4, v8
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v9, null, s5, v9, vcc_lo
	s_clause 0x4
	global_store_b32 v[10:11], v3, off
	global_store_b32 v[0:1], v4, off
	global_store_b32 v[12:13], v5, off
	global_store_b32 v[14:15], v6, off
	global_store_b32 v[8:9], v7, off
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel wmma
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 28
		.amdhsa_user_sgpr_count 2
		.amdhsa_user_sgpr_dispatch_ptr 0
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_wavefront_size32 1
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_enable_private_segment 0
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 1
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 46
		.amdhsa_next_free_sgpr 11
		.amdhsa_reserve_vcc 1
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_fp16_overflow 0
		.amdhsa_workgroup_processor_mode 1
		.amdhsa_memory_ordered 1
		.amdhsa_forward_progress 1
		.amdhsa_inst_pref_size 12
		.amdhsa_round_robin_scheduling 0
		.amdhsa_exception_fp_ieee_invalid_op 0
		.amdhsa_exception_fp_denorm_src 0
		.amdhsa_exception_fp_ieee_div_zero 0
		.amdhsa_exception_fp_ieee_overflow 0
		.amdhsa_exception_fp_ieee_underflow 0
		.amdhsa_exception_fp_ieee_inexact 0
		.amdhsa_exception_int_div_zero 0
	.end_amdhsa_kernel
	.text
.Lfunc_end0:
	.size	wmma, .Lfunc_end0-wmma
                                        ; -- End function
	.set wmma.num_vgpr, 46
	.set wmma.num_agpr, 0
	.set wmma.numbered_sgpr, 11
	.set wmma.num_named_barrier, 0
	.set wmma.private_seg_size, 0
	.set wmma.uses_vcc, 1
	.set wmma.uses_flat_scratch, 0
	.set wmma.has_dyn_sized_stack, 0
	.set wmma.has_recursion, 0
	.set wmma.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 1416
; TotalNumSgprs: 13
; NumVgprs: 46
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 5
; NumSGPRsForWavesPerEU: 13
; NumVGPRsForWavesPerEU: 46
; Occupancy: 16
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 2
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.text
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 0
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.addrsig
	.amdgpu_metadata
---
amdhsa.kernels:
  - .args:
      - .address_space:  global
        .is_const:       true
        .name:           a
        .offset:         0
        .size:           8
        .type_name:      'half*'
        .value_kind:     global_buffer
      - .address_space:  global
        .is_const:       true
        .name:           b
        .offset:         8
        .size:           8
        .type_name:      'half*'
        .value_kind:     global_buffer
      - .address_space:  global
        .name:           c
        .offset:         16
        .size:           8
        .type_name:      'float*'
        .value_kind:     global_buffer
      - .name:           n
        .offset:         24
        .size:           4
        .type_name:      uint
        .value_kind:     by_value
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 28
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 32
    .name:           wmma
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 32
      - 1
      - 1
    .sgpr_count:     13
    .sgpr_spill_count: 0
    .symbol:         wmma.kd
    .uses_dynamic_stack: false
    .vgpr_count:     46
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1201
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
