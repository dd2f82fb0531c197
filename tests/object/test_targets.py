"""What differs between targets and between versions of the tools."""

import struct

import pytest

from tests.object import forms
from tests.object.forms import check, errors, write
from tests.support.tools import needs_llvm, wavesim

pytestmark = needs_llvm

FAULT = "s_load_b32 s4, s[0:1], 0\nv_mov_b32 v0, s4\ns_endpgm\n"


@pytest.mark.parametrize(
    "text, fitting",
    [
        ("s_load_dword s4, s[0:1], 0\ns_waitcnt lgkmcnt(0)", "gfx900 to gfx1036"),
        ("global_load_b32 v1, v[2:3], off\ns_waitcnt vmcnt(0)", "gfx1100 to gfx1172"),
        ("global_load_dword v1, v[2:3], off sc0", "gfx942, gfx950"),
        (".rept 2\nds_read_b32 v1, v0\n.endr", "gfx900 to gfx1036"),
        ("s_wait_xcnt 0", "gfx1250, gfx1251"),
        ("0000000000000000 <k>:\ns_waitcnt vmcnt(0) // 000000000000: BF8C0F70", "gfx900 to gfx1172"),
    ],
)
def test_another_generation_is_refused_with_the_targets_that_fit(text, fitting):
    text += "\ns_endpgm\n"
    assert f"the code fits {fitting}\n" in wavesim("check", "-", stdin=text, status=2).stderr
    wavesim("check", "-", "--target", fitting.replace(",", "").split()[0], stdin=text, status=0)


@pytest.mark.parametrize(
    "text",
    [
        "s_add_u32 s0, s0, 1\nglobal_load_b32 v1, v[2:3], off",
        "s_load_dword s4, s[0:1], 0\ns_wait_kmcnt 0",
        "global_load_dword v1, v[2:3], off scope:SCOPE_DEV",
    ],
)
def test_gfx12_code_may_use_older_names(text):
    check("-", stdin=text + "\ns_endpgm\n", status=0)


@pytest.mark.parametrize(
    "target, machine, like",
    [("gfx1154", 0x57, "gfx1153"), ("gfx1170", 0x5D, "gfx1153"), ("gfx12-5-generic", 0x5B, "gfx1250")],
)
def test_targets_of_llvm_23(tmp_path, target, machine, like):
    code = forms.assemble(FAULT, tmp_path / "k.o", like).read_bytes()
    code = code[:48] + bytes([machine]) + code[49:]
    bundle = forms.raw_bundle({target: code}).replace(b"-amdgcn-", b"-amdgpu-")
    text = f'.amdgcn_target "amdgpu11.70-amd-amdhsa-unknown-{target}"\n{FAULT}'
    for content in [code, bundle, text, f".if 1\n{text}.endif"]:
        report = check(write(tmp_path / "input", content), status=1)
        assert [verdict["target"] for verdict in report["verdicts"]] == [target]


def test_gfx117x_has_narrower_matrices(tmp_path):
    check("-", "--target=gfx1170", stdin="v_wmma_f32_16x16x16_fp8_fp8 v[0:7], v[8:9], v[10:11], 0", status=0)
    code = forms.assemble("v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], 0", tmp_path / "k.o", "gfx1153")
    code = code.read_bytes()
    assert "does not know the matrix" in wavesim(
        "check", write(tmp_path / "k.o", code[:48] + b"\x5d" + code[49:]), status=3
    ).stdout


def test_offload_binary_with_several_entries(tmp_path):
    codes = [forms.assemble(FAULT, tmp_path / name, name).read_bytes() for name in ["gfx1100", "gfx1201"]]
    start, entries = 32 + 40 * len(codes), b""
    for code in codes:
        entries += struct.pack("<HHI4Q", 1, 4, 0, 0, 0, start, len(code))
        start += len(code)
    binary = b"\x10\xff\x10\xad" + struct.pack("<I3Q", 2, start, 32, len(codes)) + entries + b"".join(codes)
    assert len(errors(check(write(tmp_path / "k.bin", binary), status=1), "rule")) == 2


# As AMD's own assembler encodes them, with unused fields at zero.
@pytest.mark.parametrize(
    "load, words, name",
    [
        ("s_load_b32 s40, s[0:1], 0", "0xd0310000, 0, 0x7c7c2824", "tensor_load_to_lds"),
        ("s_load_b32 s52, s[0:1], 0", "0xd0314000, 0x100000, 0x34302824", "tensor_store_from_lds"),
        ("ds_load_b32 v16, v0", "0xcc880000, 0x1a024110", "v_wmma_f32_32x16x128_f4"),
        ("ds_load_b32 v82, v0", "0xcc350000, 0x0002a56c, 0xcc330000, 0x04024110", "v_wmma_scale_f32_16"),
        ("ds_load_b32 v83, v0", "0xcc3a0000, 0x0402a56c, 0xcc880000, 0x1a024110", "v_wmma_scale16_f32_32x16"),
    ],
)
def test_gfx1250_words_that_llvm_refuses(tmp_path, load, words, name):
    report = check(forms.assemble(f"{load}\n.long {words}\ns_endpgm", tmp_path / "k.o", "gfx1250"), status=1)
    assert errors(report, "message")[0].startswith(name)
    assert (report["summary"]["instructions"], report["summary"]["undecided"]) == (3, 0)


# Stores the word that `pointer` points at.
RELOCATED = """\
s_load_b64 s[8:9], s[0:1], 0
s_getpc_b64 s[4:5]
s_add_u32 s4, s4, pointer@rel32@lo+4
s_addc_u32 s5, s5, pointer@rel32@hi+12
s_load_b64 s[4:5], s[4:5], 0
s_wait_kmcnt 0
s_load_b32 s6, s[4:5], 0
s_wait_kmcnt 0
v_mov_b32 v1, s6
global_store_b32 v0, v1, s[8:9]
s_endpgm
.data
.globl word
.zero 4000
word: .long 1, 0x12345678, 3
.zero 300
.quad word + 8
pointer: .quad word + 4
.text"""


@pytest.mark.parametrize("options", [[], ["--crel"]])
def test_relocations_in_either_form(tmp_path, options):
    text = forms.kernel(RELOCATED).replace("next_free_sgpr 8", "next_free_sgpr 16")
    text = text.replace(".end_amdhsa", ".amdhsa_user_sgpr_kernarg_segment_ptr 1\n.end_amdhsa")
    code, dump = forms.assemble(text, tmp_path / "k.o", "gfx1201", *options), tmp_path / "dump"
    wavesim("run", code, "--block=1", "--arg=buffer:4", f"--dump=0={dump}", status=0)
    assert dump.read_bytes() == struct.pack("<I", 0x12345678)


@pytest.mark.parametrize(
    "target, text, status",
    [
        ("gfx900", "s_load_dwordx2 flat_scratch, s[0:1], 0\nscratch_load_dword v1, off, s4", 1),
        ("gfx90a", "s_load_dword flat_scratch_hi, s[0:1], 0\nflat_load_dword v1, v[2:3]", 1),
        ("gfx900", "s_load_dwordx2 flat_scratch, s[0:1], 0\nglobal_load_dword v1, v[2:3], off", 0),
        ("gfx900", "s_load_dword vcc_hi, s[0:1], 0\ns_mov_b32 s4, src_vccz", 1),
        ("gfx1030", "s_load_dword vcc_lo, s[0:1], 0\nv_mov_b32 v1, vccz", 1),
        ("gfx1030", "s_load_dword vcc_lo, s[0:1], 0\nv_mov_b32 v1, src_execz", 0),
    ],
)
def test_hidden_reads(target, text, status):
    check("-", "--target", target, stdin=text + "\ns_endpgm", status=status)


@pytest.mark.parametrize(
    "field, value, reads_v257",
    [("0, 4", 0x4000, ["gfx1250"]), ("14, 2", 1, ["gfx1251"]), ("0, 20", 0x4000, ["gfx1250", "gfx1251"])],
)
def test_a_write_to_mode_sets_banks_by_the_targets_rule(field, value, reads_v257):
    text = "s_set_vgpr_msb 0x40\nds_load_b32 v1, v0\ns_set_vgpr_msb 0x4000\n"
    text += f"s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, {field}), {value}\nv_mov_b32 v2, v1\ns_endpgm"
    for target in ["gfx1250", "gfx1251"]:
        check("-", "--target", target, stdin=text, status=int(target in reads_v257))


@pytest.mark.parametrize(
    "target, text",
    [
        ("gfx1250", "flat_atomic_cmpswap_b32 v0, v[2:3], s[2:3]"),
        ("gfx1030", "exp null off, off, off, off done vm"),
        ("gfx1030", "image_sample off, v0, s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_1D"),
        ("gfx1030", "image_msaa_load v5, v[1:3], s[8:15] dmask:0x1 dim:SQ_RSRC_IMG_2D_MSAA"),
        ("gfx942", "global_load_dword v4, v[2:3], off nosc0 nont"),
        ("gfx900", "s_mov_b32 s4, SCRATCH_RSRC_DWORD0"),
        ("gfx1201", "s_add_co_u32 s2, s2, V2@rel32@lo+4"),
        ("gfx1201", "s_load_b32 s5, s[2:3], 0 scope:2"),
        ("gfx1251", "v_pk_add_f64 v[4:7], v[8:11], v[12:15]"),
    ],
)
def test_rare_spellings_of_llvm(target, text):
    check("-", "--target", target, stdin=text + "\ns_endpgm", status=0)


def test_listing_of_llvm_23_names_its_target(tmp_path):
    def listed(target, name):
        text = forms.listing(forms.assemble(f"k:\ns_waitcnt 0\n{FAULT}", tmp_path / "k.o", target))
        return text.replace("amdgpu\n", f'amdgpu\n\t.amdgcn_target "amdgpu-amd-amdhsa-unknown-{name}"\n', 1)

    text = listed("gfx1100", "gfx1100")
    assert [verdict["target"] for verdict in check("-", stdin=text, status=1)["verdicts"]] == ["gfx1100"]
    assert "already for gfx1100" in wavesim("check", "-", stdin=text + listed("gfx1201", "gfx1201")).stderr
    for unknown in [listed("gfx1100", "gfx1310"), '.amdgcn_target "gfx1310"\ns_newer 1\n']:
        assert wavesim("check", "-", stdin=unknown, status=2).stderr.count("error:") == 1
