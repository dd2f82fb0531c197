"""Each kind of row in the table of wait states, at its exact count, and on every kind of path."""

import pytest

from tests.hazards.snippets import check, findings_by_kernel
from tests.support.tools import llvm, needs_llvm, wavesim

RDNA4_WMMA = "v_wmma_f16_16x16x16_f16 v[0:3], v[4:7], v[8:11], 0"
F16_WMMA = "v_wmma_f32_16x16x32_f16 v[0:7], v[8:15], v[16:23], v[24:31]"
SPARSE = "v_swmmac_f32_16x16x64_f16 v[0:7], v[8:15], v[16:31], v32"
INTEGER_WMMA = "v_wmma_i32_16x16x64_iu8 v[0:7], v[8:15], v[16:23], v[0:7]"
MFMA_16 = "v_mfma_f32_16x16x16f16 a[0:3], v[0:1], v[2:3], a[4:7]"
MFMA_32 = "v_mfma_f32_32x32x8f16 a[0:15], v[0:1], v[2:3], a[16:31]"
MFMA_4 = "v_mfma_f32_4x4x4f16 a[0:3], v[0:1], v[2:3], a[0:3]"
SECOND = "v_mfma_f32_16x16x16f16 a[8:11], "
SGEMM = "v_mfma_f32_16x16x4f32 a[0:3], v0, v1, a[0:3]"
DGEMM = "v_mfma_f64_16x16x4f64 v[0:7], v[8:9], v[10:11], v[0:7]"
SCALED = "v_mfma_f32_16x16x128_f8f6f4 a[0:3], "
READ_A0 = "v_accvgpr_read_b32 v9, a0"
READ_A3 = "v_accvgpr_read_b32 v9, a3"
DPP = "v_add_f32_dpp v2, v1, v3 row_shr:1"
CMPX = "v_cmpx_eq_u32 vcc, 0, v0"
WIDE_STORE = "buffer_store_dwordx4 v[0:3], off, s[0:3], "

# The first instruction, the second, and for each target how many slots must lie between. 0 is no hazard.
BY_V_NOP = [
    (RDNA4_WMMA, "v_wmma_f16_16x16x16_f16 v[12:15], v[4:7], v[0:3], 0", {"gfx1201": 1}),
    (RDNA4_WMMA, "v_wmma_f16_16x16x16_f16 v[0:3], v[4:7], v[8:11], v[0:3]", {"gfx1201": 0}),
    (RDNA4_WMMA, "v_swmmac_f16_16x16x32_f16 v[12:15], v[4:7], v[16:23], v3", {"gfx1201": 1}),
    ("v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], 0",
     "v_wmma_f32_16x16x16_f16 v[24:31], v[0:7], v[8:15], 0", {"gfx1100": 1}),
    (F16_WMMA, "v_wmma_f32_16x16x32_f16 v[32:39], v[0:7], v[16:23], 0", {"gfx1250": 5, "gfx1251": 9}),
    (F16_WMMA, "v_wmma_f32_16x16x32_f16 v[0:7], v[8:15], v[16:23], v[0:7]", {"gfx1250": 0}),
    (F16_WMMA, "v_add_f32 v40, v7, v7", {"gfx1250": 4, "gfx1251": 8}),
    (F16_WMMA, "v_exp_f32 v40, v7", {"gfx1250": 4}),
    (F16_WMMA, "v_mov_b32 v0, 0", {"gfx1250": 4}),
    (F16_WMMA, "v_dual_mov_b32 v40, 0 :: v_dual_mov_b32 v23, 0", {"gfx1250": 4}),
    (F16_WMMA, "v_mov_b32 v31, 0", {"gfx1250": 4}),
    (F16_WMMA, "v_mov_b32 v40, v8", {"gfx1250": 0}),
    (F16_WMMA, "global_store_b32 v40, v0, s[0:1]", {"gfx1250": 0}),
    (INTEGER_WMMA, "v_mov_b32 v40, v0", {"gfx1250": 8, "gfx1251": 16}),
    (SPARSE, "v_mov_b32 v32, 0", {"gfx1250": 2, "gfx1251": 8}),
    (SPARSE, "v_swmmac_f32_16x16x64_f16 v[40:47], v[8:15], v[16:31], v1", {"gfx1250": 3}),
    ("v_wmma_f32_16x16x4_f32 v[0:7], v[8:9], v[10:11], 0", "v_mov_b32 v40, v0", {"gfx1250": 0}),
    ("v_rcp_f32 v1, v0", "v_mov_b32 v2, v1", {"gfx1250": 1, "gfx1201": 0}),
    ("v_rcp_f32 v1, v0", "v_mov_b32 v0, 0", {"gfx1250": 1}),
    ("v_cmpx_eq_u32 0, v0", "v_permlane16_b32 v1, v2, s0, s1", {"gfx1100": 1, "gfx1201": 1, "gfx1250": 1}),
]
BY_S_NOP = [
    ("s_setreg_imm32_b32 hwreg(1, 0, 4), 3", "s_set_vgpr_msb 0x40", {"gfx1250": 1}),
    ("s_setreg_imm32_b32 hwreg(26, 0, 2), 0", "s_set_vgpr_msb 0x40", {"gfx1250": 0}),
    ("s_setprio 1", "s_getreg_b32 s0, hwreg(4)", {"gfx1201": 1}),
    ("global_atomic_fmax v[0:1], v2, off", "s_denorm_mode 0", {"gfx1010": 3, "gfx1030": 3}),
    ("image_sample_d v0, [v1, v3, v5, v7, v9, v11], s[0:7], s[8:11] dmask:1 dim:SQ_RSRC_IMG_2D",
     "buffer_load_dword v20, off, s[0:3], 0 offset:4", {"gfx1010": 1, "gfx1030": 0}),
    ("s_setreg_b32 hwreg(1, 0, 4), s0", "s_getreg_b32 s1, hwreg(1)", {"gfx900": 2, "gfx1030": 0}),
    ("s_setreg_b32 hwreg(1, 0, 4), s0", "s_getreg_b32 s1, hwreg(2)", {"gfx900": 0}),
    ("s_setreg_b32 hwreg(1, 0, 4), s0", "s_setreg_b32 hwreg(1, 4, 4), s0", {"gfx90a": 2}),
    ("s_setreg_b32 hwreg(3), s0", "s_rfe_b64 s[2:3]", {"gfx900": 1}),
    ("s_setreg_b32 hwreg(1, 28, 1), s0", "v_mov_b32 v0, 0", {"gfx900": 2}),
    ("s_setreg_b32 hwreg(1), s0", "v_mov_b32 v0, 0", {"gfx900": 0}),
    ("s_setvskip s0, 0", "s_getreg_b32 s1, hwreg(1)", {"gfx900": 2}),
    ("s_mov_b32 m0, 0", "s_sendmsg 1", {"gfx900": 1, "gfx1010": 0}),
    ("s_mov_b32 m0, 0", "s_movrels_b32 s0, s1", {"gfx942": 1}),
    ("s_mov_b32 m0, 0", "ds_write_addtid_b32 v0", {"gfx942": 1}),
    ("s_mov_b32 m0, 0", "ds_write_b32 v0, v1", {"gfx942": 0}),
    ("v_cmp_eq_u32 vcc, 0, v0", "v_mov_b32 v1, src_vccz", {"gfx900": 5}),
    (CMPX, "v_mov_b32 v1, src_execz", {"gfx900": 5}),
    ("v_readfirstlane_b32 s0, v0", "v_readlane_b32 s1, v1, s0", {"gfx900": 4, "gfx942": 4, "gfx1201": 0}),
    ("v_readfirstlane_b32 s0, v0", "v_writelane_b32 v1, s0, 3", {"gfx90a": 0, "gfx942": 2}),
    ("v_div_scale_f32 v0, vcc, v1, v2, v1", "v_div_fmas_f32 v3, v4, v5, v6", {"gfx906": 4}),
    ("v_readfirstlane_b32 s1, v0", "global_store_dword v1, v2, s[0:1]", {"gfx908": 5, "gfx1030": 0}),
    ("v_add_co_u32 v0, vcc, v1, v2", "v_addc_co_u32 v3, vcc, v4, v5, vcc", {"gfx942": 0}),
    (CMPX, DPP, {"gfx900": 5}),
    (CMPX, "v_readfirstlane_b32 s0, v1", {"gfx90a": 0, "gfx942": 4}),
    (CMPX, "v_permlane32_swap_b32 v1, v2", {"gfx950": 4}),
    (CMPX, MFMA_16, {"gfx908": 4, "gfx90a": 4}),
    ("v_mov_b32 v1, 0", DPP, {"gfx900": 2, "gfx950": 2, "gfx1100": 0}),
    ("v_mov_b32 v3, 0", DPP, {"gfx900": 0}),
    ("v_mov_b32 v1, 0", "v_readfirstlane_b32 s0, v1", {"gfx90a": 0, "gfx942": 1}),
    ("v_mov_b32 v1, 0", "v_permlane16_swap_b32 v1, v2", {"gfx950": 2}),
    ("v_mov_b32 v1, 0", MFMA_16, {"gfx908": 2, "gfx90a": 2, "gfx950": 2}),
    (WIDE_STORE + "0", "v_mov_b32 v3, 0", {"gfx900": 1, "gfx942": 2, "gfx1030": 0}),
    (WIDE_STORE + "s4", "v_mov_b32 v3, 0", {"gfx90a": 0, "gfx950": 1}),
    ("global_store_dwordx3 v[4:5], v[0:2], off", "v_mov_b32 v4, 0", {"gfx942": 0}),
    ("global_store_dwordx2 v[4:5], v[0:1], off", "v_mov_b32 v0, 0", {"gfx942": 0}),
    ("v_exp_f32 v1, v0", "v_mul_f32 v2, v1, v1", {"gfx90a": 0, "gfx942": 1}),
    ("v_exp_f32 v1, v0", "v_rcp_f32 v2, v1", {"gfx942": 0}),
    ("v_mov_b32_sdwa v1, v0 dst_sel:WORD_1", "v_mov_b32 v2, v1", {"gfx90a": 0, "gfx942": 1}),
    ("v_mov_b32_sdwa v1, v0 dst_sel:DWORD", "v_mov_b32 v2, v1", {"gfx942": 0}),
    ("v_cvt_pk_fp8_f32 v1, v0, v0 op_sel:[0,0,1]", "v_mov_b32 v2, v1", {"gfx942": 1}),
    ("v_pk_mul_f32 v[0:1], v[2:3], v[4:5] op_sel:[1,1]", "v_mov_b32 v2, v1", {"gfx942": 0}),
    ("v_dot2_f32_f16 v0, v1, v2, v0", "v_dot2_f32_f16 v0, v1, v2, v0", {"gfx90a": 0}),
    ("v_dot2_f32_f16 v0, v1, v2, v0", "v_mov_b32 v3, v0", {"gfx906": 0, "gfx90a": 3}),
    (MFMA_16, READ_A3, {"gfx908": 10, "gfx90a": 11, "gfx942": 7, "gfx950": 8}),
    (MFMA_32, "v_accvgpr_read_b32 v9, a15", {"gfx908": 18, "gfx90a": 19, "gfx942": 11, "gfx950": 12}),
    (MFMA_4, READ_A3, {"gfx908": 4, "gfx90a": 5, "gfx950": 5}),
    (MFMA_16, "v_accvgpr_write_b32 a3, 0", {"gfx908": 7, "gfx90a": 11}),
    (MFMA_32, "v_accvgpr_write_b32 a31, 0", {"gfx908": 13, "gfx90a": 15, "gfx942": 7}),
    (MFMA_16, "ds_write_b32 v4, a3", {"gfx90a": 11, "gfx950": 8}),
    (MFMA_16, SECOND + "v[0:1], v[2:3], a[0:3]", {"gfx908": 0, "gfx90a": 0, "gfx950": 0}),
    (MFMA_16, SECOND + "v[0:1], v[2:3], a[2:5]", {"gfx908": 2, "gfx90a": 8, "gfx942": 5}),
    (MFMA_16, SECOND + "a[0:1], v[2:3], a[8:11]", {"gfx908": 4, "gfx90a": 11, "gfx942": 7}),
    (MFMA_4, MFMA_4, {"gfx90a": 0, "gfx942": 2}),
    ("v_accvgpr_write_b32 a4, 0", MFMA_16, {"gfx908": 1, "gfx90a": 2}),
    (SGEMM, READ_A3, {"gfx90a": 11, "gfx942": 10}),
    (SCALED + "v[0:7], v[8:15], 0", READ_A3, {"gfx950": 12}),
    (SCALED + "v[0:3], v[8:11], 0 cbsz:4 blgp:4", READ_A3, {"gfx950": 8}),
    ("v_smfmac_f32_16x16x32_f16 v[0:3], v[4:5], v[6:9], v10", "v_mov_b32 v11, v3", {"gfx942": 7}),
    (DGEMM, DGEMM, {"gfx90a": 0, "gfx950": 0}),
    (DGEMM, "v_mov_b32 v12, v7", {"gfx90a": 11, "gfx950": 19}),
    (DGEMM, "ds_write_b32 v12, v7", {"gfx90a": 18}),
    (DGEMM, "v_fma_f64 v[12:13], v[14:15], v[14:15], 0", {"gfx942": 2}),
]
CASES = [(filler, first, second, target, count)
         for filler, pairs in (("v_nop", BY_V_NOP), ("s_nop 0", BY_S_NOP))
         for first, second, counts in pairs for target, count in counts.items()]
TARGETS = sorted({case[3] for case in CASES})


def kernels_for(target):
    """For each case: nothing between the two, one slot too few, and just enough."""
    return [(case, between, [case[1], *[case[0]] * between, case[2]])
            for case in CASES if case[3] == target for between in sorted({0, max(case[4] - 1, 0), case[4]})]


def slots_in(code):
    return sum(int(line.split()[1]) + 1 if line.startswith("s_nop") else 1 for line in code.splitlines())


@pytest.mark.parametrize("target", TARGETS)
def test_each_row_asks_for_exactly_its_count(target):
    kernels = kernels_for(target)
    results = findings_by_kernel(target, [lines for _, _, lines in kernels])
    for (case, between, _), found in zip(kernels, results):
        found = [(f["rule"], f["mend"][:5], slots_in(f["mend"])) for f in found if "wait-state" in f["rule"]]
        missing = case[4] - between
        assert found == [("wait-state", case[0][:5], missing)] * (missing > 0), (case, between)


@needs_llvm
@pytest.mark.parametrize("target", TARGETS)
def test_the_cases_assemble(target):
    text = "\n".join(line for _, _, lines in kernels_for(target) for line in lines)
    llvm("llvm-mc", "-triple=amdgcn-amd-amdhsa", f"-mcpu={target}", stdin=text)


FILL = "v_mov_b32 v60, 0|"
BANK_1 = "s_set_vgpr_msb 0x40|"
TEST = "s_cmp_eq_u32 s0, 0|"
PERMLANE = "v_permlane16_b32 v1, v2, s0, s1"


@pytest.mark.parametrize("target, text", [
    # Paths.
    ("gfx942", f"{MFMA_16}|s_cbranch_scc1 on|s_nop 7|on: {READ_A0} ; wait-state error s_nop 5"),
    ("gfx942", f"{MFMA_16}|s_nop 5|s_cbranch_scc1 on|s_nop 7|on: {READ_A0}"),
    ("gfx942", f"top: {READ_A0} ; wait-state error s_nop 5|{MFMA_16}|s_cbranch_scc1 top"),
    ("gfx942", f"{MFMA_16}|s_branch far|{READ_A0}|far: s_nop 7|{READ_A0}"),
    ("gfx942", f"s_call_b64 s[4:5], sub|{READ_A0} ; wait-state error s_nop 5|s_endpgm|"
               f"sub: {MFMA_16}|s_setpc_b64 s[4:5]"),
    ("gfx90a", f"{MFMA_32}|{READ_A0} ; wait-state error s_nop 15 / s_nop 2|v_accvgpr_read_b32 v10, a1"),
    # Only paths that can be taken count.
    ("gfx942", f"{TEST}s_cbranch_scc1 one|{MFMA_16}|one: {TEST}s_cbranch_scc0 end|{READ_A0}|end:"),
    ("gfx942", f"{TEST}s_cbranch_scc1 one|{MFMA_16}|one: {TEST}s_cbranch_scc1 end|{READ_A0}"
               " ; wait-state error s_nop 4|end:"),
    ("gfx942", f"{TEST}s_cbranch_scc1 one|{MFMA_16}|one: s_cbranch_scc1 two|s_nop 1|two: {READ_A0}"
               " ; wait-state error s_nop 3"),
    # What counts as a slot.
    ("gfx1250", f"{F16_WMMA}|s_nop 7|s_mov_b32 s0, 0|{FILL}v_mov_b32 v40, v0"
                " ; wait-state error v_nop / v_nop / v_nop"),
    ("gfx1010", f"v_cmpx_eq_u32 0, v0|v_nop|{PERMLANE} ; wait-state error v_mov_b32 v2, v2"),
    ("gfx1010", f"v_cmpx_eq_u32 0, v0|{FILL}{PERMLANE}"),
    ("gfx1030", f"global_atomic_fmax v[0:1], v2, off|{FILL}s_denorm_mode 0"),
    ("gfx1250", "s_mov_b32 s102, 0|s_nop 15|s_mov_b32 s0, src_flat_scratch_base_lo ; wait-state error "
                "s_wait_alu depctr_sa_sdst(0) depctr_va_sdst(0)"),
    ("gfx1250", "s_mov_b32 s102, 0|" + "s_mov_b32 s1, 0|" * 10 + "s_mov_b32 s0, src_flat_scratch_base_lo"),
    ("gfx90a", f"v_mov_b32 v20, 0|{DGEMM}|ds_write_b32 v21, v20 ; wait-state error s_nop 0"),
    ("gfx90a", f"v_mov_b32 v20, 0|{FILL}ds_write_b32 v21, v20"),
    # Which registers overlap.
    ("gfx1250", f"{F16_WMMA}|{BANK_1}v_mov_b32 v0, 0"),
    ("gfx1250", f"{BANK_1}{F16_WMMA}|s_set_vgpr_msb 0x4001|v_mov_b32 v40, v0 ; wait-state error"),
    ("gfx1250", f"{F16_WMMA}|s_mov_b32 s4, 1|s_setreg_b32 hwreg(1, 12, 8), s4|v_mov_b32 v0, 0"),
    ("gfx1250", "v_rcp_f16 v1.l, v0.l|v_add_f16 v2.l, v1.h, v1.h"),
    ("gfx942", "v_readlane_b32 s4, v0, 1|s_and_b32 s4, s4, 255|v_mul_lo_u32 v1, v2, s4"),
    # Doubts, which are reported once a kernel.
    ("gfx1250", "v_rcp_f32 v1, v0|s_nop 0|v_mov_b32 v2, v1 ; disputed-wait-state warning v_nop|"
                "v_rcp_f32 v1, v0|s_nop 0|v_mov_b32 v2, v1"),
    ("gfx1250", "v_wmma_f32_16x16x64_fp8_fp8 v[0:7], v[8:15], v[16:23], 0|v_nop|v_mov_b32 v40, v0"
                " ; disputed-wait-state warning v_nop / v_nop / v_nop"),
    ("gfx942", f"{MFMA_32}|" + "v_mfma_f32_32x32x8f16 a[32:47], v[0:1], v[2:3], a[32:47]|" * 2 + READ_A0 +
               " ; disputed-wait-state warning s_nop 8"),
    ("gfx942", f"{MFMA_16}|s_nop 3|{READ_A0} ; disputed-wait-state warning s_nop 2|s_nop 1|{READ_A3}"),
    ("gfx942", f"{MFMA_16}|s_nop 3|{READ_A0} ; disputed-wait-state warning|{READ_A3} ; wait-state error"),
    ("gfx942", f"{MFMA_16}|s_nop 2|{READ_A0} ; wait-state error s_nop 3"),
    ("gfx942", "s_mov_b32 m0, 0|global_load_lds_dword v[0:1], off ; disputed-wait-state warning s_nop 0"),
    ("gfx942", "s_mov_b32 m0, 0|buffer_load_dword v0, s[0:3], 0 offen lds"),
    ("gfx90a", f"v_mov_b32 v0, 0|{SECOND}v[4:5], v[6:7], 0|{MFMA_16}"),
    ("gfx942", "v_cmp_eq_u32 vcc, 0, v0|v_cndmask_b32 v1, 0, v2, vcc ; disputed-wait-state warning s_nop 0"),
    ("gfx942", f"{MFMA_16}|ds_read_b32 a0, v9 ; disputed-wait-state warning|"
               "v_accvgpr_read_b32 v9, a1 ; wait-state error"),
    # Clauses.
    ("gfx942:xnack+", "global_load_dword v2, v0, s[0:1]|global_load_dword v3, v1, s[0:1]|"
                      "global_load_dword v0, v1, s[0:1] ; xnack-clause error s_nop 0"),
    ("gfx942:xnack+", "s_load_dwordx2 s[0:1], s[0:1], 0|s_load_dword s4, s[2:3], 0 ; xnack-clause error"),
    ("gfx942:xnack+", "s_load_dword s4, s[0:1], 0|ds_write_b32 v0, v0|s_load_dword s0, s[0:1], 0"),
    ("gfx942:xnack-", "s_load_dword s4, s[0:1], 0|s_load_dword s0, s[0:1], 0"),
    ("gfx942", "s_load_dword s4, s[0:1], 0|s_load_dword s0, s[0:1], 0"),
])
def test_snippet(target, text):
    check(target, text)


def test_an_allowed_place_hides_no_later_one():
    text = f"{MFMA_16}\n{READ_A0} ; wavesim: allow wait-state measured\nv_accvgpr_read_b32 v10, a1\n"
    assert ":3:1: error" in wavesim("check", "--target", "gfx942", "-", stdin=text, status=1).stdout


def test_fix_inserts_the_fewest_slots(tmp_path):
    lines = [MFMA_16, "ds_read_b32 v8, v4", "v_accvgpr_read_b32 v8, a0", READ_A0, "s_endpgm"]
    (tmp_path / "k.s").write_text("\n".join(lines) + "\n")
    wavesim("fix", "--target", "gfx942", tmp_path / "k.s", "-o", tmp_path / "out.s", status=0)
    fixed = [line.split(";")[0].strip() for line in (tmp_path / "out.s").read_text().splitlines()]
    assert fixed == lines[:2] + ["s_waitcnt lgkmcnt(0)", "s_nop 4"] + lines[2:]
