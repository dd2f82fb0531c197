; Counts bytes with LDS atomics, then adds each workgroup's counts with device-scope atomics.
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"
	.amdhsa_code_object_version 6
	.text
	.protected	histogram               ; -- Begin function histogram
	.globl	histogram
	.p2align	8
	.type	histogram,@function
histogram:                              ; @histogram
; %bb.0:
	v_dual_mov_b32 v2, 0 :: v_dual_lshlrev_b32 v1, 2, v0
	s_clause 0x1
	s_load_b32 s7, s[0:1], 0x10
	s_load_b128 s[0:3], s[0:1], 0x0
	s_mov_b32 s5, 0
	ds_store_b32 v1, v2
	s_wait_dscnt 0x0
	s_barrier_signal -1
	s_wait_kmcnt 0x0
	s_cmp_eq_u32 s7, 0
	s_barrier_wait -1
	global_inv scope:SCOPE_SE
	s_cbranch_scc1 .LBB0_8
; %bb.1:
	s_and_b32 s4, s7, 7
	s_mul_i32 s6, s7, ttmp9
	s_cmp_lt_u32 s7, 8
	s_mov_b32 s8, -1
	s_cbranch_scc1 .LBB0_5
; %bb.2:
	v_lshl_or_b32 v2, s6, 8, v0
	s_and_b32 s7, s7, -8
	s_delay_alu instid0(VALU_DEP_1)
	v_dual_mov_b32 v3, 1 :: v_dual_add_nc_u32 v2, 0x400, v2
.LBB0_3:                                ; =>This Inner Loop Header: Depth=1
	s_delay_alu instid0(VALU_DEP_1)
	v_add_nc_u32_e32 v4, 0xfffffc00, v2
	v_add_nc_u32_e32 v5, 0xfffffd00, v2
	s_add_co_i32 s5, s5, 8
	s_wait_alu depctr_sa_sdst(0)
	s_cmp_lg_u32 s7, s5
	global_load_u8 v4, v4, s[0:1]
	s_wait_loadcnt 0x0
	v_lshlrev_b32_e32 v4, 2, v4
	ds_add_u32 v4, v3
	global_load_u8 v4, v5, s[0:1]
	v_add_nc_u32_e32 v5, 0xfffffe00, v2
	s_wait_loadcnt 0x0
	v_lshlrev_b32_e32 v4, 2, v4
	ds_add_u32 v4, v3
	global_load_u8 v4, v5, s[0:1]
	v_add_nc_u32_e32 v5, 0xffffff00, v2
	s_wait_loadcnt 0x0
	v_lshlrev_b32_e32 v4, 2, v4
	ds_add_u32 v4, v3
	global_load_u8 v4, v5, s[0:1]
	v_add_nc_u32_e32 v5, 0x100, v2
	s_wait_loadcnt 0x0
	v_lshlrev_b32_e32 v4, 2, v4
	ds_add_u32 v4, v3
	global_load_u8 v4, v2, s[0:1]
	s_wait_loadcnt 0x0
	v_lshlrev_b32_e32 v4, 2, v4
	ds_add_u32 v4, v3
	global_load_u8 v4, v5, s[0:1]
	v_add_nc_u32_e32 v5, 0x200, v2
	s_wait_loadcnt 0x0
	v_lshlrev_b32_e32 v4, 2, v4
	ds_add_u32 v4, v3
	global_load_u8 v4, v5, s[0:1]
	v_add_nc_u32_e32 v5, 0x300, v2
	v_add_nc_u32_e32 v2, 0x800, v2
	s_wait_loadcnt 0x0
	v_lshlrev_b32_e32 v4, 2, v4
	ds_add_u32 v4, v3
	global_load_u8 v4, v5, s[0:1]
	s_wait_loadcnt 0x0
	v_lshlrev_b32_e32 v4, 2, v4
	ds_add_u32 v4, v3
	s_cbranch_scc1 .LBB0_3
; %bb.4:
	s_cmp_lg_u32 s4, 0
	s_cselect_b32 s8, -1, 0
.LBB0_5:
	s_delay_alu instid0(SALU_CYCLE_1)
	s_and_b32 vcc_lo, exec_lo, s8
	s_cbranch_vccz .LBB0_8
; %bb.6:
	s_add_co_i32 s5, s5, s6
	v_mov_b32_e32 v2, 1
	v_lshl_or_b32 v0, s5, 8, v0
.LBB0_7:                                ; =>This Inner Loop Header: Depth=1
	global_load_u8 v3, v0, s[0:1]
	v_add_nc_u32_e32 v0, 0x100, v0
	s_add_co_i32 s4, s4, -1
	s_wait_alu depctr_sa_sdst(0)
	s_cmp_lg_u32 s4, 0
	s_wait_loadcnt 0x0
	v_lshlrev_b32_e32 v3, 2, v3
	ds_add_u32 v3, v2
	s_cbranch_scc1 .LBB0_7
.LBB0_8:
	s_wait_loadcnt_dscnt 0x0
	s_barrier_signal -1
	s_barrier_wait -1
	global_inv scope:SCOPE_SE
	ds_load_b32 v0, v1
	s_wait_dscnt 0x0
	global_atomic_add_u32 v1, v0, s[2:3] scope:SCOPE_DEV
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel histogram
		.amdhsa_group_segment_fixed_size 1024
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 20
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
		.amdhsa_system_sgpr_workgroup_id_y 0
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 6
		.amdhsa_next_free_sgpr 9
		.amdhsa_reserve_vcc 1
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_fp16_overflow 0
		.amdhsa_workgroup_processor_mode 1
		.amdhsa_memory_ordered 1
		.amdhsa_forward_progress 1
		.amdhsa_inst_pref_size 5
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
	.size	histogram, .Lfunc_end0-histogram
                                        ; -- End function
	.set histogram.num_vgpr, 6
	.set histogram.num_agpr, 0
	.set histogram.numbered_sgpr, 9
	.set histogram.num_named_barrier, 0
	.set histogram.private_seg_size, 0
	.set histogram.uses_vcc, 1
	.set histogram.uses_flat_scratch, 0
	.set histogram.has_dyn_sized_stack, 0
	.set histogram.has_recursion, 0
	.set histogram.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 572
; TotalNumSgprs: 11
; NumVgprs: 6
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 1024 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 0
; NumSGPRsForWavesPerEU: 11
; NumVGPRsForWavesPerEU: 6
; Occupancy: 16
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 2
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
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
        .name:           in
        .offset:         0
        .size:           8
        .type_name:      'uchar*'
        .value_kind:     global_buffer
      - .address_space:  global
        .name:           bins
        .offset:         8
        .size:           8
        .type_name:      'uint*'
        .value_kind:     global_buffer
      - .name:           per_item
        .offset:         16
        .size:           4
        .type_name:      uint
        .value_kind:     by_value
    .group_segment_fixed_size: 1024
    .kernarg_segment_align: 8
    .kernarg_segment_size: 20
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 256
    .name:           histogram
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 256
      - 1
      - 1
    .sgpr_count:     11
    .sgpr_spill_count: 0
    .symbol:         histogram.kd
    .uses_dynamic_stack: false
    .vgpr_count:     6
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1201
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
