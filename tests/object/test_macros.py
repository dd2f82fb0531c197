"""Assembly that goes through LLVM's assembler."""

import pytest

from tests.object import forms
from tests.object.forms import check, errors, line_of, write
from tests.support.tools import needs_llvm, wavesim

pytestmark = needs_llvm

FAULTS = {
    "macro": """\
.set vgprData, 4
.macro USE dst:req src:req
  v_add_nc_u32 v[\\dst+0] 0x4 v[\\src] // no commas
.endm
.macro .outer
  s_nop 0
  USE 9, vgprData+1
.endm
global_load_b64 v[vgprData:vgprData+1], v0, s[0:1]
USE 8, 7
.outer ; BUG
s_endpgm
""",
    "rept": """\
global_load_b32 v3, v0, s[0:1]
i = 0
.rept 4
  s_nop 0
  v_mov_b32 v9, v[i] ; BUG
  i = i + 1
.endr
s_endpgm
""",
    "words": """\
global_load_b32 v1, v0, s[0:1]
/* a comment
   s_wait_loadcnt 0
*/ .long 0x7e000200 + (2 << 17) + 257 ; BUG
s_endpgm
""",
    "numeric branch": """\
global_load_b32 v1, v0, s[0:1]
s_cbranch_scc0 3
s_mov_b32 s4, 0x12345678
s_wait_loadcnt 0
v_mov_b32 v2, v1 ; BUG
s_endpgm
""",
    "number added to the PC": """\
s_load_b32 s4, s[0:1], 0
s_getpc_b64 s[6:7]
s_add_co_u32 s6, s6, 20
s_add_co_ci_u32 s7, s7, 0
s_setpc_b64 s[6:7]
v_nop
s_wait_kmcnt 0
v_mov_b32 v0, s4 ; BUG
s_endpgm
""",
    "number added to a label's address": """\
s_load_b32 s4, s[0:1], 0
s_mov_b32 s8, 8
s_getpc_b64 s[6:7]
.Lhere:
s_add_co_u32 s6, s6, .Ltable-.Lhere
s_add_co_ci_u32 s7, s7, 0
s_add_co_u32 s6, s6, s8
s_add_co_ci_u32 s7, s7, 0
s_setpc_b64 s[6:7]
.Ltable:
v_nop
s_wait_kmcnt 0
v_mov_b32 v0, s4 ; BUG
s_endpgm
""",
    "number added to a return address": """\
s_load_b32 s4, s[0:1], 0
s_call_b64 s[6:7], .Lskip
v_nop
s_wait_kmcnt 0
v_mov_b32 v0, s4 ; BUG
s_endpgm
.Lskip: s_add_co_u32 s6, s6, 8
s_add_co_ci_u32 s7, s7, 0
s_setpc_b64 s[6:7]
""",
    "interrupting section": """\
s_load_b32 s4, s[0:1], 0
.pushsection .text.cold, "ax"
s_endpgm
.popsection
v_mov_b32 v0, s4 ; BUG
s_endpgm
""",
    "section that is left and resumed": """\
s_branch .Lcold
.pushsection .text.cold, "ax"
.Lcold: s_load_b32 s4, s[0:1], 0
.popsection
s_endpgm
.section .text.cold, "ax"
v_mov_b32 v0, s4 ; BUG
s_endpgm
""",
    "label before another section": """\
s_load_b32 s4, s[0:1], 0
s_branch .Lon
.Lon:
.section .text.cold, "ax"
s_endpgm
.previous
v_mov_b32 v0, s4 ; BUG
s_endpgm
""",
    "subsection": """\
s_load_b32 s4, s[0:1], 0
.text 1
s_endpgm
.text 0
v_mov_b32 v0, s4 ; BUG
s_endpgm
""",
    "location counter": """\
entry: s_load_b64 ttmp[2:3], ttmp[14:15], 0x0
.rept (64 - ((. - entry) % 64)) / 4
  s_nop 0
.endr
.check_x: s_mov_b32 ttmp4, ttmp2 ; BUG
s_endpgm
""",
    "wave64": """\
.if 1
s_load_b32 s5, s[0:1], 0
v_cmp_eq_u32 vcc, v0, v1
v_cndmask_b32 v1, 0, 1, s[4:5] ; BUG
.endif
s_endpgm
""",
    "other sections": """\
.amdgcn_target "amdgcn-amd-amdhsa-unknown-gfx1200"
.print "hello"
.section .bss,"aw",@nobits
counter: .long 0
.text
s_load_b32 s4, s[0:1], 0
.rept 1
v_mov_b32 v0, s4 ; BUG
.endr
s_endpgm
""",
    "typed loosely": """\
\ufeff.TEXT\r
; déjà vu\r
K:\tGLOBAL_LOAD_B32 V1 V0 S[0:1] OFFSET:4 scope:scope_dev\r
   S_CBRANCH_SCC0 1\r
   S_WAIT_LOADCNT 0X0\r
   V_DUAL_MOV_B32\u00a0V2, V1 :: V_DUAL_MOV_B32 V3, VCC_LO ; BUG\r
   S_ENDPGM""",
}


@pytest.mark.parametrize("name", FAULTS)
def test_finding_points_at_the_users_line(tmp_path, name):
    report = check(write(tmp_path / "k.s", FAULTS[name]), status=1)
    assert errors(report, "rule", "line") == [("missing-wait", line_of(FAULTS[name]))]


# The jump skips the wait. By the sizes that plain text guesses, it would come to it.
SKIPPING_JUMP = """\
s_load_b32 s4, s[0:1], 0
s_getpc_b64 s[6:7]
s_mov_b64 s[8:9], s[6:7]
s_add_co_u32 s8, s8, 24
s_add_co_ci_u32 s9, s9, 0
s_setpc_b64 s[8:9]
v_nop
s_wait_kmcnt 0
v_mov_b32 v0, s4
s_endpgm
"""


@pytest.mark.parametrize("command", [["check"], ["run", "--arg", "buffer:4"]])
def test_a_jump_by_guessed_sizes_is_undecided(tmp_path, command):
    wavesim(*command, write(tmp_path / "plain.s", SKIPPING_JUMP), status=3)
    wavesim(*command, write(tmp_path / "assembled.s", f".if 1\n{SKIPPING_JUMP}.endif"), status=1)


def test_without_llvm_the_line_that_needs_it_is_named(tmp_path):
    path = write(tmp_path / "k.s", FAULTS["number added to the PC"])
    complaint = wavesim("check", "--llvm", "/nonexistent", path, status=2).stderr
    assert "k.s:2: error: LLVM is needed for a number that is added to the PC" in complaint


def test_finding_shows_the_expansion_and_the_line_in_the_macro(tmp_path):
    output = wavesim("check", write(tmp_path / "k.s", FAULTS["macro"]), status=1).stdout
    assert "v9, 4, v5" in output
    assert "k.s:3:3: note: the instruction stands here in the macro" in output


def test_includes_and_definitions(tmp_path):
    body = "\ufeff.if CAREFUL\r\ns_wait_loadcnt 0\r\n.endif\r\nv_mov_b32 v2, v1 ; BUG\r\n"
    included = write(tmp_path / "lib" / "body.inc", body)
    guarded = '.ifndef LOADED\nLOADED = 1\n.include "load.inc"\nglobal_load_b32 v1, v0, s[0:1]\n.endif'
    write(tmp_path / "load.inc", guarded)
    text = '.include "load.inc"\n.if 0\n.include "absent.inc"\n.endif\n.include "body.inc"\ns_endpgm\n'
    main = write(tmp_path / "k.s", text)
    report = check(main, f"-I{included.parent}", "--defsym", "CAREFUL=0", status=1)
    assert errors(report, "file", "line") == [(str(included), line_of(body))]
    check(main, "-I", included.parent, "--defsym", "CAREFUL=0x1", status=0)
    assert "k.s:5:" in (result := wavesim("check", main, status=2).stderr) and "-I" in result
    assert "body.inc:1:" in (result := wavesim("check", main, "-I", included.parent, status=2).stderr)
    assert "--defsym" in result


def test_target_reaches_the_assembler(tmp_path):
    text = ".if .amdgcn.gfx_generation_number == 9\ns_load_dword s4, s[0:1], 0\n.else\n"
    text += "s_wait_kmcnt 0\n.endif\n"
    text += "s_mov_b32 s5, s4\ns_endpgm"
    check(write(tmp_path / "k.s", text), status=0)
    check(tmp_path / "k.s", "--target", "gfx942", status=1)
    write(tmp_path / "target.inc", '.amdgcn_target "amdgcn-amd-amdhsa--gfx90a:xnack-"')
    check(write(tmp_path / "k.s", f'.include "target.inc"\n{text}'), status=1)


def test_descriptor_may_assume_no_xnack(tmp_path):
    text = forms.kernel(".rept 1\ns_endpgm\n.endr").replace("wavefront_size32 1", "reserve_xnack_mask 0")
    check(write(tmp_path / "k.s", text), "--target", "gfx906", status=0)


@pytest.mark.parametrize(
    "text, message",
    [
        (".macro M\nv_mov_b32 v0\n.endm\ns_nop 0\nM ; BUG\n", "for instruction, in `v_mov_b32 v0`"),
        (".rept 2\ns_nop 0\n.endr\nv_mov_b32 v0, vv1 ; BUG\n", "'vv1' is not a register"),
        (".macro M\nM\n.endm\nM ; BUG\n", "nested"),
        ('.if 1\n.error "too wide" ; BUG\n.endif\n', "too wide"),
        (".if 1\ns_nop 0 ; wavesim: fence .relase, .agent, .global ; BUG\n.endif\n", "an ordering"),
    ],
)
def test_errors_are_located(tmp_path, text, message):
    first = wavesim("check", write(tmp_path / "k.s", text), status=2).stderr.splitlines()[0]
    assert f"k.s:{line_of(text)}:" in first and message in first


def test_allowances(tmp_path):
    text = """\
.macro BOTH
  v_mov_b32 v8, v1 ; wavesim: allow missing-wait just this one
  s_load_b32 s4, s[0:1], 0
  v_mov_b32 v8, s4
.endm
global_load_b32 v1, v0, s[0:1]
BOTH ; BUG
global_load_b32 v3, v0, s[0:1]
; wavesim: allow missing-wait the next line
v_mov_b32 v8, v3
s_endpgm
"""
    assert errors(check(write(tmp_path / "k.s", text), status=1), "line") == [line_of(text)]


@pytest.mark.parametrize("fence", ["; wavesim: fence", "S_WAITCNT_FENCE_soft"])
@pytest.mark.parametrize("skipped", [False, True])
def test_soft_fence_keeps_its_side_of_a_label(tmp_path, fence, skipped):
    """Only the path that branches has a store in flight."""
    pair = [f"{fence} .release, .workgroup, .lds", "after:"]
    lines = ["ds_store_b32 v0, v1", "s_cbranch_scc0 after", "s_wait_dscnt 0", *pair[:: 1 if skipped else -1]]
    text = "\n".join([*lines, "s_nop 0", "s_endpgm"])
    plain = check(write(tmp_path / "plain.s", f"\n{text}"), status=int(not skipped))
    expanded = check(write(tmp_path / "macro.s", f".if 1\n{text}\n.endif"), status=int(not skipped))
    assert errors(expanded, "rule", "line") == errors(plain, "rule", "line")


@pytest.mark.parametrize(
    "text, message",
    [
        ("N = 2000\n.rept N * 1000000\ns_nop 0\n.endr\n", "k.s:2:1: error: a .rept may repeat at most"),
        (".if 1\n.zero 300 << 20\n.endif\n", "more than the limit of 256 MiB of output"),
    ],
)
def test_endless_expansion_is_refused(tmp_path, text, message):
    assert message in wavesim("check", write(tmp_path / "k.s", text), status=2).stderr


@pytest.mark.parametrize("count", [0, 1])
def test_altmacro_parameters_may_be_named_after_counters(tmp_path, count):
    text = ".altmacro\n.macro wait vmcnt\ns_waitcnt vmcnt(\\vmcnt)\n.endm\n"
    text += f"global_load_dword v1, v[2:3], off\nwait {count}\nv_mov_b32 v0, v1\ns_endpgm\n"
    check(write(tmp_path / "k.s", text), "--target", "gfx906", status=count)


def test_one_line_may_declare_several_names(tmp_path):
    text = ".if 1\n.globl first, second\ns_mov_b32 s0, first\ns_mov_b32 s1, second\ns_endpgm\n.endif\n"
    check("--target", "gfx1201", write(tmp_path / "k.s", text), status=0)
