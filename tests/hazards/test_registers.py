"""Registers that hold nothing: beyond the allocation, given back, or never written."""

import pytest

from tests.hazards.snippets import check, kernel
from tests.support.tools import llvm, needs_llvm, wavesim_json

UNWRITTEN = " ; unwritten-value warning"
BEYOND = " ; unallocated-register error"
ROUNDED = " ; unallocated-register warning"
STORE = "|global_store_b32 v0, v1, s[0:1]"
OLD_STORE = "|global_store_dword v0, v1, s[0:1]"
DEALLOC = "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)"


@pytest.mark.parametrize("target, text", [
    # What a value may reach.
    ("gfx1201", f"v_fmac_f32 v1, v0, v0{UNWRITTEN}{STORE}"),
    ("gfx1201", f"v_add_nc_u32 v2, v3, v0{UNWRITTEN}|v_mul_lo_u32 v4, v2, v0|ds_load_b32 v1, v4"),
    ("gfx1201", f"s_mov_b64 s[4:5], s[0:1]|s_mov_b32 s6, 8|buffer_load_b32 v1, off, s[4:7], null{UNWRITTEN}"),
    ("gfx1201", f"s_cmp_eq_u32 s9, 0{UNWRITTEN}|s_cbranch_scc1 end|end:"),
    ("gfx1201", f"s_cbranch_scc1 end{UNWRITTEN}|end:"),
    ("gfx1201", f"v_cmp_eq_u32 vcc_lo, v0, v5{UNWRITTEN}|s_and_saveexec_b32 s4, vcc_lo"),
    ("gfx1201", f"v_cndmask_b32 v1, 0, v0, vcc_lo{UNWRITTEN}{STORE}"),
    ("gfx900", f"buffer_load_dword off, s[4:7], 0 lds{UNWRITTEN}"),
    ("gfx950", "ds_read_b128 v[4:7], v0|v_accvgpr_write_b32 a0, 0|s_waitcnt 0|v_mfma_f32_16x16x32_bf16 "
               f"v[8:11], v[4:7], v[4:7], v[8:11]{UNWRITTEN}|s_nop 7|ds_write_b128 v0, v[8:11]"),
    ("gfx1201", "v_add_nc_u32 v2, v3, v0|v_mov_b32 v1, 0" + STORE),
    ("gfx1201", "v_cmp_eq_u32 vcc_lo, 0, v0|s_and_saveexec_b64 s[4:5], vcc"),
    ("gfx1201", "scratch_store_b32 off, v5, off"),
    ("gfx1201", f"global_store_b32 v0, v1, s[0:1]{UNWRITTEN}{STORE}"),
    # Paths.
    ("gfx1201", f"s_cmp_eq_u32 s0, 0|top: v_add_f32 v1, v1, v0{UNWRITTEN}|s_cbranch_scc1 top{STORE}"),
    ("gfx1201", "s_cmp_eq_u32 s0, 0|s_cbranch_scc1 on|v_mov_b32 v1, 0|on:" + STORE),
    ("gfx1201", f"s_cmp_eq_u32 s0, 0|top:{STORE}|v_mov_b32 v1, 0|s_cbranch_scc1 top"),
    ("gfx1201", f"s_call_b64 s[4:5], sub{STORE}|s_endpgm|sub: v_mov_b32 v1, 0|s_setpc_b64 s[4:5]"),
    ("gfx1201", "s_mov_b32 m0, s0|v_movreld_b32 v0, v0" + STORE),
    ("gfx1250", f"s_set_vgpr_msb 0x40|v_mov_b32 v1, 0{BEYOND}|s_set_vgpr_msb 0x4000{STORE}{UNWRITTEN}"),
    # Results that do not depend on what is missing.
    ("gfx1201", "v_xor_b32 v1, v5, v5" + STORE),
    ("gfx1201", "v_and_b32 v1, 0, v5" + STORE),
    ("gfx1201", "v_perm_b32 v1, v5, v0, 0x01000100" + STORE),
    ("gfx1201", "v_cmp_eq_u32 vcc_lo, 0, v0|v_cndmask_b32 v1, v5, v0, vcc_lo" + STORE),
    ("gfx1201", "v_mad_co_u64_u32 v[1:2], null, v0, 3, v[0:1]" + STORE),
    ("gfx1201", "v_mov_b16 v1.l, v0.l" + STORE),
    ("gfx1201", "v_writelane_b32 v1, s0, 0" + STORE),
    ("gfx90a", "v_pk_mul_f32 v[2:3], v[0:1], v[0:1] op_sel_hi:[0,0]|global_store_dwordx2 v0, v[2:3], s[0:1]"),
    ("gfx90a", f"v_pk_mul_f32 v[2:3], v[0:1], v[0:1]{UNWRITTEN}|global_store_dword v0, v3, s[0:1]"),
    # What a launch sets.
    ("gfx1100", "v_mov_b32 v1, s2" + STORE),
    ("gfx1100", f"v_mov_b32 v1, s3{UNWRITTEN}{STORE}"),
    ("gfx1201", f"v_mov_b32 v1, s2{UNWRITTEN}{STORE}"),
    ("gfx1201", "v_mov_b32 v1, ttmp9" + STORE),
    # The allocation.
    ("gfx1201", f"v_mov_b32 v15, 0|v_mov_b32 v23, 0|v_mov_b32 v24, 0{BEYOND}|v_mov_b32 v99, 0"),
    ("gfx1201", f"v_mov_b32 v16, 0{ROUNDED}"),
    ("gfx1250", f"global_load_b128 v[14:17], v0, s[0:1]{BEYOND}"),
    ("gfx900", f"v_mov_b32 v16, 0{BEYOND}"),
    ("gfx900", f"s_mov_b32 s31, 0|s_mov_b32 s32, 0{BEYOND}"),
    ("gfx90a", f"v_lshlrev_b64 v[2:3], v14, 1|v_lshlrev_b64 v[2:3], v15, 1{BEYOND}"),
    ("gfx942", "v_lshlrev_b64 v[2:3], v15, 1"),
    ("gfx1250", f"v_dual_add_f64 v[2:3], v[4:5], v[6:7] :: v_dual_mov_b32 v9, v15{ROUNDED}"),
    ("gfx1030", "s_mov_b32 s100, 0"),
    ("gfx908", f"v_accvgpr_write_b32 a15, 0|v_accvgpr_write_b32 a16, 0{BEYOND}"),
    ("gfx1201", f"s_cbranch_execz on|{DEALLOC}|on: v_not_b32 v1, 0{BEYOND}|v_not_b32 v2, 0"),
    ("gfx1201", f"{DEALLOC}|s_mov_b32 s4, 0"),
])
def test_kernel(target, text):
    check(target, kernel(text))


@pytest.mark.parametrize("target, text, fields", [
    ("gfx900", "s_nop 0" + OLD_STORE + UNWRITTEN, {}),
    ("gfx900", "s_nop 0" + OLD_STORE, {"system_vgpr_workitem_id": 1}),
    ("gfx90a", "s_nop 0" + OLD_STORE + UNWRITTEN, {"system_vgpr_workitem_id": 1}),
    ("gfx942", f"v_accvgpr_write_b32 a3, 0|v_accvgpr_write_b32 a4, 0{BEYOND}", {"accum_offset": 12}),
    ("gfx942", "v_accvgpr_write_b32 a1, 0|v_mov_b32 v12, 0", {"accum_offset": 12}),
    ("gfx942", f"v_accvgpr_write_b32 a0, 0|v_mov_b32 v12, 0{ROUNDED}", {"accum_offset": 12}),
    ("gfx1201", "v_mov_b32 v200, 0", {"next_free_vgpr": "max(k.count, 1)"}),
])
def test_what_the_descriptor_says(target, text, fields):
    check(target, kernel(text, **fields))


def test_code_with_no_descriptor_may_find_anything_in_its_registers():
    check("gfx1201", "v_add_f32 v1, v200, v0" + STORE)


@needs_llvm
@pytest.mark.parametrize("target, fields", [
    ("gfx900", {}), ("gfx942", {"accum_offset": 16}), ("gfx1100", {}),
])
def test_a_code_object_has_the_findings_of_its_text(target, fields, tmp_path):
    text = kernel("s_mov_b32 s31, 0|s_mov_b32 s32, 0|ds_write_b32 v0, v15|v_mov_b32 v16, 0", **fields)
    (tmp_path / "k.s").write_text(".type k,@function\n" + text.replace("|", "\n") + "\n")
    llvm("llvm-mc", "-triple=amdgcn-amd-amdhsa", f"-mcpu={target}", "-filetype=obj", tmp_path / "k.s", "-o",
         tmp_path / "k.o")
    reports = [wavesim_json("check", "--target", target, tmp_path / name) for name in ("k.s", "k.o")]
    found = [[(f["rule"], f["severity"], f.get("repeats")) for f in report["findings"]] for report in reports]
    assert found[0] == found[1] and len(found[0]) == 2
