; c = a * transpose(b) on gfx1250, with double-buffered tensor loads. Its grid is n / 32 by n / 32.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1250"
	.amdhsa_code_object_version 6
	.text
	.protected	gemm                    ; -- Begin function gemm
	.globl	gemm
	.p2align	8
	.type	gemm,@function
gemm:                                   ; @gemm
; %bb.0:
	s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 25, 1), 1
	s_clause 0x1
	s_load_b96 s[8:10], s[0:1], 0x10
	s_load_b128 s[16:19], s[0:1], 0x0
	s_lshl_b32 s11, ttmp7, 5
	v_readfirstlane_b32 s20, v0
	s_mov_b32 s7, 0
	s_lshl_b32 s22, ttmp9, 5
	s_mov_b32 s12, 1
	s_lshr_b32 s21, s20, 5
	s_wait_kmcnt 0x0
	s_mul_i32 s6, s10, s11
	s_delay_alu instid0(SALU_CYCLE_1)
	s_lshl_b64 s[0:1], s[6:7], 1
	s_mul_i32 s6, s10, s22
	s_add_nc_u64 s[16:17], s[16:17], s[0:1]
	s_lshl_b64 s[2:3], s[6:7], 1
	s_cmp_eq_u32 s21, 0
	s_add_nc_u64 s[18:19], s[18:19], s[2:3]
	s_cselect_b32 s23, -1, 0
	s_cmp_lg_u32 s21, 0
	s_cbranch_scc1 .LBB0_2
; %bb.1:
	s_mov_b32 s1, 0x200000
	s_or_b32 s15, s17, 0x80000000
	s_mov_b32 s13, s7
	s_mov_b32 s14, s16
	s_mov_b32 s4, 32
	s_mov_b32 s0, 0x10000
	s_mov_b32 s2, s1
	s_mov_b32 s3, s1
	s_mov_b32 s5, s10
	s_mov_b32 s6, s7
	;;#ASMSTART
	tensor_load_to_lds s[12:15], s[0:7]
	;;#ASMEND
	s_or_b32 s15, s19, 0x80000000
	s_movk_i32 s13, 0x1000
	s_mov_b32 s14, s18
	;;#ASMSTART
	tensor_load_to_lds s[12:15], s[0:7]
	;;#ASMEND
.LBB0_2:
	v_and_b32_e32 v8, 15, v0
	v_bfe_u32 v9, v0, 4, 1
	s_lshr_b32 s0, s20, 2
	s_lshl_b32 s1, s21, 4
	s_and_b32 s25, s0, 0x3ffffff0
	s_and_b32 s24, s1, 16
	s_cmp_eq_u32 s10, 0
	s_cbranch_scc1 .LBB0_7
; %bb.3:
	v_lshlrev_b32_e32 v0, 6, v8
	v_lshlrev_b32_e32 v1, 5, v9
	s_mov_b32 s21, 0
	s_mov_b32 s4, 32
	s_mov_b32 s1, 0x200000
	v_lshl_add_u32 v2, s25, 6, v0
	v_lshl_add_u32 v0, s24, 6, v0
	s_mov_b32 s0, 0x10000
	s_mov_b32 s2, s1
	s_mov_b32 s3, s1
	v_or_b32_e32 v10, v2, v1
	v_or3_b32 v11, v0, v1, 0x1000
	v_mov_b32_e32 v0, 0
	s_mov_b32 s5, s10
	s_mov_b32 s6, s21
	s_mov_b32 s7, s21
	s_mov_b32 s26, s4
	v_mov_b32_e32 v1, v0
	v_mov_b32_e32 v2, v0
	v_mov_b32_e32 v3, v0
	v_mov_b32_e32 v4, v0
	v_mov_b32_e32 v5, v0
	v_mov_b32_e32 v6, v0
	v_mov_b32_e32 v7, v0
	s_mov_b32 s28, 0
	s_branch .LBB0_5
.LBB0_4:                                ;   in Loop: Header=BB0_5 Depth=1
	s_lshl_b32 s13, s28, 11
	s_add_co_i32 s26, s26, 32
	v_nop
	v_nop
	v_nop
	v_nop
	v_add_nc_u32_e32 v16, s13, v10
	v_add_nc_u32_e32 v24, s13, v11
	s_and_b32 vcc_lo, exec_lo, s27
	s_mov_b32 s28, s29
	ds_load_b128 v[12:15], v16
	ds_load_b128 v[16:19], v16 offset:16
	ds_load_b128 v[20:23], v24
	ds_load_b128 v[24:27], v24 offset:16
	s_wait_dscnt 0x0
	v_wmma_f32_16x16x32_f16 v[0:7], v[12:19], v[20:27], v[0:7]
	s_cbranch_vccnz .LBB0_8
.LBB0_5:                                ; =>This Inner Loop Header: Depth=1
	s_wait_tensorcnt 0x0
	s_barrier_signal -1
	s_cmp_ge_u32 s26, s10
	s_cselect_b32 s27, -1, 0
	s_cmp_lt_u32 s26, s10
	s_cselect_b32 s13, -1, 0
	s_xor_b32 s29, s28, 1
	s_and_b32 s13, s23, s13
	s_delay_alu instid0(SALU_CYCLE_1)
	s_and_not1_b32 vcc_lo, exec_lo, s13
	s_barrier_wait -1
	s_cbranch_vccnz .LBB0_4
; %bb.6:                                ;   in Loop: Header=BB0_5 Depth=1
	s_sub_co_i32 s20, s26, 32
	s_lshl_b32 s13, s29, 11
	s_lshl_b64 s[30:31], s[20:21], 1
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_2) | instid1(SALU_CYCLE_1)
	s_add_nc_u64 s[14:15], s[16:17], s[30:31]
	s_add_nc_u64 s[30:31], s[18:19], s[30:31]
	s_add_nc_u64 s[14:15], s[14:15], 64
	s_bitset1_b32 s15, 31
	;;#ASMSTART
	tensor_load_to_lds s[12:15], s[0:7]
	;;#ASMEND
	s_add_nc_u64 s[14:15], s[30:31], 64
	s_addk_co_i32 s13, 0x1000
	s_bitset1_b32 s15, 31
	;;#ASMSTART
	tensor_load_to_lds s[12:15], s[0:7]
	;;#ASMEND
	s_branch .LBB0_4
.LBB0_7:
	v_mov_b32_e32 v7, 0
	s_delay_alu instid0(VALU_DEP_1)
	v_mov_b32_e32 v6, v7
	v_mov_b32_e32 v5, v7
	v_mov_b32_e32 v4, v7
	v_mov_b32_e32 v3, v7
	v_mov_b32_e32 v2, v7
	v_mov_b32_e32 v1, v7
	v_mov_b32_e32 v0, v7
.LBB0_8:
	s_add_co_i32 s25, s25, s11
	v_or3_b32 v8, v8, s22, s24
	v_lshl_or_b32 v9, v9, 3, s25
	s_mov_b32 s11, 0
	s_lshl_b32 s0, s10, 1
	s_mov_b32 s1, s11
	s_mul_i32 s2, s10, 3
	v_mad_u32 v8, v9, s10, v8
	v_mov_b32_e32 v9, 0
	s_mov_b32 s3, s11
	s_lshl_b32 s4, s10, 2
	s_mov_b32 s5, s11
	s_mul_i32 s6, s10, 5
	s_mov_b32 s7, s11
	s_mul_i32 s12, s10, 6
	s_mov_b32 s13, s11
	s_delay_alu instid0(VALU_DEP_2)
	v_lshl_add_u64 v[10:11], v[8:9], 2, s[8:9]
	global_store_b32 v8, v0, s[8:9] scale_offset
	s_wait_xcnt 0x0
	v_lshl_add_u64 v[8:9], s[10:11], 2, v[10:11]
	v_lshl_add_u64 v[12:13], s[0:1], 2, v[10:11]
	v_lshl_add_u64 v[14:15], s[2:3], 2, v[10:11]
	v_lshl_add_u64 v[16:17], s[4:5], 2, v[10:11]
	s_mul_i32 s10, s10, 7
	v_lshl_add_u64 v[18:19], s[6:7], 2, v[10:11]
	v_lshl_add_u64 v[20:21], s[12:13], 2, v[10:11]
	v_lshl_add_u64 v[10:11], s[10:11], 2, v[10:11]
	s_clause 0x6
	global_store_b32 v[8:9], v1, off
	global_store_b32 v[12:13], v2, off
	global_store_b32 v[14:15], v3, off
	global_store_b32 v[16:17], v4, off
	global_store_b32 v[18:19], v5, off
	global_store_b32 v[20:21], v6, off
	global_store_b32 v[10:11], v7, off
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel gemm
		.amdhsa_group_segment_fixed_size 8192
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 28
		.amdhsa_user_sgpr_count 2
		.amdhsa_user_sgpr_dispatch_ptr 0
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_kernarg_preload_length 0
		.amdhsa_user_sgpr_kernarg_preload_offset 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_wavefront_size32 1
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_enable_private_segment 0
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 1
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 28
		.amdhsa_next_free_sgpr 32
		.amdhsa_named_barrier_count 0
		.amdhsa_reserve_vcc 1
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_fp16_overflow 0
		.amdhsa_memory_ordered 1
		.amdhsa_forward_progress 1
		.amdhsa_inst_pref_size 7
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
	.size	gemm, .Lfunc_end0-gemm
                                        ; -- End function
	.set gemm.num_vgpr, 28
	.set gemm.num_agpr, 0
	.set gemm.numbered_sgpr, 32
	.set gemm.num_named_barrier, 0
	.set gemm.private_seg_size, 0
	.set gemm.uses_vcc, 1
	.set gemm.uses_flat_scratch, 0
	.set gemm.has_dyn_sized_stack, 0
	.set gemm.has_recursion, 0
	.set gemm.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 812
; TotalNumSgprs: 34
; NumVgprs: 28
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 8192 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 1
; NumSGPRsForWavesPerEU: 34
; NumVGPRsForWavesPerEU: 28
; NamedBarCnt: 0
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
    .group_segment_fixed_size: 8192
    .kernarg_segment_align: 8
    .kernarg_segment_size: 28
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 128
    .name:           gemm
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 128
      - 1
      - 1
    .sgpr_count:     34
    .sgpr_spill_count: 0
    .symbol:         gemm.kd
    .uses_dynamic_stack: false
    .vgpr_count:     28
    .vgpr_spill_count: 0
    .wavefront_size: 32
amdhsa.target:   amdgcn-amd-amdhsa--gfx1250
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
