/* What an instruction does, whatever its unit, types and generation: s_addc_u32, s_add_co_ci_u32 and
 * v_addc_co_u32 are all STEM_ADD_CARRY. Each row lists the spellings that are left of a mnemonic once its
 * prefix, types, relation and variant words are taken out. What has no row is STEM_OTHER. */
#pragma once

/* clang-format off */
#define STEMS(X) \
    /* Moves and selects. The K forms have a 16-bit constant, and read their destination if they need to. */ \
    X(MOV, "mov") X(MOVK, "movk") X(CMOV, "cmov") X(CMOVK, "cmovk") X(PACKED_MOV, "") \
    X(CSELECT, "cselect") X(CNDMASK, "cndmask") X(SWAP, "swap swaprel wrxchg storexchg") \
    X(MOVRELS, "movrels") X(MOVRELD, "movreld") X(MOVRELSD, "movrelsd") X(MOVRELSD_2, "movrelsd_2") \
    X(ACCVGPR_READ, "accvgpr_read") X(ACCVGPR_WRITE, "accvgpr_write") X(ACCVGPR_MOV, "accvgpr_mov") \
    /* Arithmetic. A carry out shows in the operands, not in the stem. */ \
    X(ADD, "add add_co add_nc") X(ADDK, "addk addk_co") X(ADD_CARRY, "addc addc_co add_co_ci") \
    X(SUB, "sub sub_co sub_nc") X(SUB_BORROW, "subb subb_co sub_co_ci") \
    X(SUBREV, "subrev subrev_co subrev_nc rsub") X(SUBREV_BORROW, "subbrev_co subrev_co_ci") \
    X(MUL, "mul mul_lo") X(MULK, "mulk") X(MUL_HI, "mul_hi") X(MAD, "mad mad_co mad_nc") X(MAC, "mac") \
    X(FMA, "fma") X(FMAC, "fmac") X(ADD3, "add3 add3_nc") X(ABS, "abs") X(ABSDIFF, "absdiff") \
    X(MIN, "min min_num") X(MAX, "max max_num") X(MIN3, "min3 min3_num") X(MAX3, "max3 max3_num") \
    X(MED3, "med3 med3_num") X(QSAD, "qsad_pk mqsad mqsad_pk") \
    X(MIX, "fma_mix mad_mix") X(MIX_LO, "fma_mixlo mad_mixlo") X(MIX_HI, "fma_mixhi mad_mixhi") \
    X(DIV_FMAS, "div_fmas") X(DIV_SCALE, "div_scale") X(RCP, "rcp rcp_iflag") X(TRUNC, "trunc") \
    X(CVT, "cvt") X(CVT_PK, "cvt_pk") X(CVT_SR, "cvt_sr") X(PERM_PK16, "perm_pk16") \
    X(CVT_SCALE, "cvt_scalef32 cvt_scalef32_pk cvt_scalef32_sr cvt_scalef32_sr_pk") \
    /* Bits. NOT0 and NOT1 name the source that is inverted. */ \
    X(AND, "and") X(OR, "or") X(XOR, "xor") X(NOT, "not") X(NAND, "nand") X(NOR, "nor") X(XNOR, "xnor") \
    X(AND_NOT0, "and_not0 andn1") X(AND_NOT1, "and_not1 andn2") \
    X(OR_NOT0, "or_not0 orn1") X(OR_NOT1, "or_not1 orn2") \
    X(OR3, "or3") X(XOR3, "xor3") X(AND_OR, "and_or") X(XOR_ADD, "xad xor_add") \
    X(BITOP2, "bitop2") X(BITOP3, "bitop3") \
    X(LSHL, "lshl") X(LSHR, "lshr") X(ASHR, "ashr") \
    X(LSHLREV, "lshlrev") X(LSHRREV, "lshrrev") X(ASHRREV, "ashrrev") \
    X(LSHL_ADD, "lshl_add") X(ADD_LSHL, "add_lshl") X(LSHL_OR, "lshl_or") X(LSHL1_ADD, "lshl1_add") \
    X(LSHL2_ADD, "lshl2_add") X(LSHL3_ADD, "lshl3_add") X(LSHL4_ADD, "lshl4_add") \
    X(BFE, "bfe") X(BFI, "bfi") X(BFM, "bfm") X(BREV, "brev bfrev") X(SEXT, "sext") X(PERM, "perm") \
    X(ALIGNBIT, "alignbit") X(ALIGNBYTE, "alignbyte") X(BITSET0, "bitset0") X(BITSET1, "bitset1") \
    X(BCNT0, "bcnt0") X(BCNT1, "bcnt1") X(BCNT_ADD, "bcnt") X(CTZ, "ctz ff1 ffbl") X(WQM, "wqm") \
    X(PACK_LL, "pack_ll") X(PACK_LH, "pack_lh") X(PACK_HL, "pack_hl") X(PACK_HH, "pack_hh") \
    /* Compares, which have a `relation`, and other tests. */ \
    X(CMP, "cmp") X(CMPK, "cmpk") X(CMPX, "cmpx") X(CMP_CLASS, "cmp_class") X(CMPX_CLASS, "cmpx_class") \
    X(BITCMP0, "bitcmp0") X(BITCMP1, "bitcmp1") \
    /* These have an `operation`. */ \
    X(SAVEEXEC, "") X(WREXEC, "") X(ATOMIC, "") \
    /* Operations that only atomics have. */ \
    X(COMPARE_SWAP, "cmpswap cmpst cmpstore") X(COND_SWAP, "condxchg32") X(INC, "inc") X(DEC, "dec") \
    X(COND_SUB, "cond_sub") X(SUB_CLAMP, "sub_clamp csub") X(MSKOR, "mskor") X(APPEND, "append") \
    X(CONSUME, "consume") X(ORDERED_ADD, "ordered_add") X(BARRIER_ARRIVE, "barrier_arrive") \
    X(BVH_STACK, "bvh_stack bvh_stack_push4_pop1 bvh_stack_push8_pop1 bvh_stack_push8_pop2") \
    /* Across lanes. */ \
    X(READLANE, "readlane") X(READFIRSTLANE, "readfirstlane") X(WRITELANE, "writelane") \
    X(MBCNT_LO, "mbcnt_lo") X(MBCNT_HI, "mbcnt_hi") X(PERMLANE_SWAP, "permlane16_swap permlane32_swap") \
    X(PERMLANE, "permlane16 permlanex16 permlane16_var permlanex16_var permlane64 permlane_bcast " \
                "permlane_up permlane_down permlane_xor permlane_idx_gen") \
    X(PERMUTE, "permute") X(BPERMUTE, "bpermute bpermute_fi") X(SWIZZLE, "swizzle") \
    /* Matrices, which have a `matrix` shape, and dot products. */ \
    X(MFMA, "mfma mfma_scale") X(SMFMAC, "smfmac") X(WMMA, "wmma wmma_scale wmma_scale16") \
    X(SWMMAC, "swmmac") X(LOAD_SCALE, "mfma_ld_scale wmma_ld_scale_paired wmma_ld_scale16_paired") \
    X(DOT, "dot2 dot4 dot8") X(DOT_ACCUMULATE, "dot2c dot2acc dot4c dot8c") \
    /* Caches. */ \
    X(INV, "inv") X(WB, "wb") X(WBINV, "wbinv") X(GL0_INV, "gl0_inv") X(GL1_INV, "gl1_inv") \
    X(WBINVL1, "wbinvl1 wbinvl1_vol") X(INVL2, "invl2") X(WBL2, "wbl2") X(ICACHE_INV, "icache_inv") \
    X(DCACHE_INV, "dcache_inv dcache_inv_vol") X(DCACHE_WB, "dcache_wb dcache_wb_vol") \
    /* Program control and the wave's state. */ \
    X(CBRANCH_SCC0, "cbranch_scc0") X(CBRANCH_SCC1, "cbranch_scc1") X(CBRANCH_VCCZ, "cbranch_vccz") \
    X(CBRANCH_VCCNZ, "cbranch_vccnz") X(CBRANCH_EXECZ, "cbranch_execz") X(CBRANCH_EXECNZ, "cbranch_execnz") \
    X(NOP, "nop") X(SLEEP, "sleep") X(SLEEP_VAR, "sleep_var") X(CLAUSE, "clause") X(DELAY_ALU, "delay_alu") \
    X(WAIT_ALU, "wait_alu waitcnt_depctr") X(WAIT_IDLE, "wait_idle") X(WAITCNT, "waitcnt") \
    X(VERSION, "version") X(TRAP, "trap") \
    X(ENDPGM, "endpgm endpgm_saved endpgm_ordered_ps_done") X(CODE_END, "code_end") X(RFE, "rfe rfe_restore") \
    X(GETREG, "getreg") X(SETREG, "setreg setreg_imm32") X(SETVSKIP, "setvskip") X(SETPRIO, "setprio") \
    X(SETHALT, "sethalt") X(WAKEUP, "wakeup") X(ROUND_MODE, "round_mode") X(DENORM_MODE, "denorm_mode") \
    X(SENDMSG, "sendmsg sendmsghalt") X(TTRACEDATA, "ttracedata") X(ALLOC_VGPR, "alloc_vgpr") \
    X(CLOCK, "memtime memrealtime get_shader_cycles") X(BARRIER_SIGNAL_ISFIRST, "barrier_signal_isfirst") \
    X(BARRIER_INIT, "barrier_init") X(BARRIER_JOIN, "barrier_join") X(BARRIER_LEAVE, "barrier_leave") \
    X(GPR_IDX_ON, "set_gpr_idx_on") X(GPR_IDX_OFF, "set_gpr_idx_off") \
    X(GPR_IDX_IDX, "set_gpr_idx_idx") X(GPR_IDX_MODE, "set_gpr_idx_mode") \
    X(GWS, "gws_barrier gws_init gws_sema_br gws_sema_p gws_sema_v gws_sema_release_all")
/* clang-format on */

enum stem {
    STEM_OTHER,
#define X(name, spellings) STEM_##name,
    STEMS(X)
#undef X
        STEM_COUNT
};
