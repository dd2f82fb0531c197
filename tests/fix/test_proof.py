"""`fix` never writes a file in which a distance has gone wrong."""

import subprocess

import pytest

from tests.fix.test_fix import LOAD, USE, sides
from tests.support.tools import llvm, needs_llvm, wavesim

FAULT = f"{LOAD}\n{USE}\n"
NO_LLVM = ["--llvm", "/nonexistent"]
TABLE = "table:\n.long 0x11111111, 0x22222222, 0x33333333, 0x44444444\n"
FETCH = "s_load_b32 s6, s[4:5], {}\ns_wait_kmcnt 0\n"
GET_PC = "s_getpc_b64 s[4:5]\nhere:\n"


def add(amount):
    return f"s_add_u32 s4, s4, {amount}\ns_addc_u32 s5, s5, 0\n"


def fix(source, *options, status):
    result = wavesim("fix", "--target", "gfx1201", *options, "-", stdin=source, status=status)
    if status == 2:
        assert result.stdout == "" and "nothing was changed" in result.stderr
    else:
        llvm("llvm-mc", "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1201", "-filetype=obj", "-o", "/dev/null",
             stdin=result.stdout)
    return result


def far_branch(words, target="far", filler="v_nop\n"):
    """The branch passes over so many words, of which the fault is four."""
    return f"s_cbranch_scc1 {target}\n{FAULT}{filler * (words - 4)}far:\ns_endpgm\n"


@needs_llvm
@pytest.mark.parametrize("target", ["far", "{}"])
def test_a_branch_may_reach_its_limit_and_no_further(target):
    fix(far_branch(32766, target.format(32766)), status=0)
    assert "<stdin>:1" in fix(far_branch(32767, target.format(32767)), status=2).stderr


@needs_llvm
def test_filler_counts_towards_a_branch():
    fix(f"s_cbranch_scc1 far\n{FAULT}s_endpgm\n.fill 32762, 4, 0xbf800000\nfar:\ns_endpgm\n", status=2)


@needs_llvm
def test_without_llvm_it_goes_by_bounds():
    assert "was not assembled" in fix(far_branch(100), *NO_LLVM, status=0).stderr
    fix(far_branch(32767), *NO_LLVM, status=2)
    fix(f"{GET_PC}{FETCH.format(32)}{FAULT}s_endpgm\n", *NO_LLVM, status=2)
    fix(f"{GET_PC}{add('on-here')}{FAULT}s_setpc_b64 s[4:5]\non:\ns_endpgm\n", *NO_LLVM, status=0)


FRAMES = {
    "bare": lambda code: code,
    "undecodable table": lambda code: code.replace("0x11111111", "0xffffffff"),
    "table outside": lambda code: ".type k,@function\nk:\n" + code.replace("table:", ".size k, .-k\ntable:")
    if code.endswith(TABLE) and ".rodata" not in code
    else code,
}

# In each, the fault stands between the PC and what a number leads to.
BROKEN_DISTANCES = {
    "added": f"{GET_PC}{add(40)}{FETCH.format(0)}{FAULT}s_endpgm\n{TABLE}",
    "by a constant's name": f".set far, 40\n{GET_PC}{add('far')}{FETCH.format(0)}{FAULT}s_endpgm\n{TABLE}",
    "as the load's offset": f"{GET_PC}{FETCH.format(32)}{FAULT}s_endpgm\n{TABLE}",
    "from a register": f"s_movk_i32 s7, 40\n{GET_PC}{add('s7')}{FETCH.format(0)}{FAULT}s_endpgm\n{TABLE}",
    "after a branch": f"{GET_PC}s_cbranch_scc1 on\non:\n{FETCH.format(36)}{FAULT}s_endpgm\n{TABLE}",
    "for a vector load": f"{GET_PC}global_load_b32 v9, v0, s[4:5] offset:32\n{FAULT}s_endpgm\n{TABLE}",
    "aligned, with the fault before": f"{FAULT}{GET_PC}{FETCH.format(44)}s_endpgm\n.p2align 6\n{TABLE}",
    "backwards": f"s_branch on\n{TABLE}on:\n{FAULT}{GET_PC}s_sub_u32 s4, s4, 36\ns_subb_u32 s5, s5, 0\n"
    f"{FETCH.format(0)}s_endpgm\n",
    "a jump": f"{GET_PC}{add(32)}s_cbranch_scc1 on\ns_setpc_b64 s[4:5]\non:\n{FAULT}v_nop\ns_endpgm\n",
    "a jump table": f"s_cbranch_scc1 cases\n{GET_PC}{add('cases-here')}{add('s8')}"
    f"s_setpc_b64 s[4:5]\ncases:\n{FAULT}s_endpgm\n",
    "a return that skips": f"s_call_b64 s[4:5], f\n{FAULT}s_endpgm\nf:\n{add(16)}s_cbranch_scc1 back\n"
    f"s_sub_u32 s4, s4, 16\nback:\ns_setpc_b64 s[4:5]\n",
}


@needs_llvm
@pytest.mark.parametrize("name", BROKEN_DISTANCES)
@pytest.mark.parametrize("frame", FRAMES)
def test_a_distance_that_would_break_is_refused(name, frame):
    assert "worked out from the PC" in fix(FRAMES[frame](BROKEN_DISTANCES[name]), status=2).stderr


@needs_llvm
@pytest.mark.parametrize("nops, added", [(0, "36"), (8, "72")])
def test_a_number_added_to_the_pc_follows_its_instruction_in_code_with_numeric_branches(nops, added):
    """From 65 on, the number takes a word of its own."""
    skipped = "v_nop\n" * nops
    code = f"{GET_PC}{add(32 + 4 * nops)}s_cbranch_scc1 1\ns_setpc_b64 s[4:5]\n{FAULT}{skipped}s_endpgm\n"
    assert f"s4, s4, {added}\n" in fix(code.replace("s_add_u32", "s_add_co_u32"), status=0).stdout


SOUND_DISTANCES = {
    "by labels": f"{GET_PC}{add('table-here')}{FETCH.format(4)}{FAULT}s_endpgm\n{TABLE}",
    "by labels, aligned": f"{GET_PC}{add('table-here')}{FETCH.format(4)}{FAULT}s_endpgm\n.p2align 6\n{TABLE}",
    "with the fault before": f"{FAULT}{GET_PC}{FETCH.format(16)}s_endpgm\n{TABLE}",
    "in another section": f"{GET_PC}{add('table@rel32@lo+4')}{FETCH.format('s8')}{FAULT}s_endpgm\n"
    f".section .rodata\n{TABLE}",
    "just before another section": f"{GET_PC}{add('table@rel32@lo-4')}v_mov_b32 v9, s4\n{FAULT}s_endpgm\n"
    f".section .rodata\n{TABLE}",
    "either way": f"{GET_PC}s_add_i32 s6, on, 4\ns_cmp_ge_i32 s6, 0\ns_cbranch_scc1 ahead\ns_abs_i32 s6, s6\n"
    f"s_sub_u32 s4, s4, s6\ns_subb_u32 s5, s5, 0\ns_setpc_b64 s[4:5]\nahead:\n{add('s6')}s_cbranch_vccz in\n"
    f"s_setpc_b64 s[4:5]\nin:\n{FAULT}on:\ns_endpgm\n",
    "indexed": f"{GET_PC}{add('table-here')}global_load_b32 v9, v0, s[4:5]\n{FAULT}s_endpgm\n{TABLE}",
    "with padding that shrinks": f".if 1\n.endif\n{FAULT}.p2align 6\ntop:\ns_cbranch_scc1 top\ns_endpgm\n",
    "with padding that grows": f"{FAULT}.p2align 4\ntop:\ns_cbranch_scc1 top\ns_endpgm\n",
}


@needs_llvm
@pytest.mark.parametrize("name", SOUND_DISTANCES)
@pytest.mark.parametrize("frame", FRAMES)
def test_a_distance_that_holds_is_no_obstacle(name, frame):
    result = wavesim("fix", "--target", "gfx1201", "-", stdin=FRAMES[frame](SOUND_DISTANCES[name]))
    assert f"{LOAD}\ns_wait_loadcnt 0\n{USE}" in result.stdout, result.stderr


@needs_llvm
@pytest.mark.parametrize(
    "use",
    [
        "v_mov_b32 v4, s4",
        "v_pk_mov_b32 v[4:5], s[4:5], s[4:5] op_sel:[0,1]",
        "v_cmpx_ne_u64 vcc, s[4:5], v[4:5]",
    ],
)
def test_the_address_of_a_function_may_be_copied_and_compared(use):
    code = "s_getpc_b64 s[4:5]\nhere:\ns_add_u32 s4, s4, callee-here\ns_addc_u32 s5, s5, 0\n"
    code += f"{use}\nglobal_load_dword v1, v0, s[0:1]\nv_mov_b32 v2, v1\ns_endpgm\n"
    code += "callee:\ns_waitcnt 0\ns_setpc_b64 s[30:31]\n"
    assert "vmcnt(0)" in wavesim("fix", "--target", "gfx90a", "-", stdin=code, status=0).stdout


@needs_llvm
def test_a_kernel_that_was_aligned_by_counting_is_not_moved():
    def kernel(name, body):
        return (
            f".text\n{name}:\n{body}.rodata\n.p2align 6\n.amdhsa_kernel {name}\n.amdhsa_next_free_vgpr 8\n"
            ".amdhsa_next_free_sgpr 8\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n.end_amdhsa_kernel\n"
        )

    source = kernel("a", FAULT + "v_nop\n" * 59 + "s_endpgm\n") + kernel("b", "s_endpgm\n")
    assert "would not be aligned" in fix(source, status=2).stderr
    fix(source.replace("b:", ".p2align 8\nb:"), status=0)


@needs_llvm
def test_force_zero_puts_nothing_into_a_table():
    source = SOUND_DISTANCES["indexed"] + ".long 0x7e000301\n.long 0x7e000302\n"
    result = wavesim("fix", "--force-zero", "-", stdin=source)
    assert result.stdout.partition("table:")[2] == source.partition("table:")[2], result.stderr


@needs_llvm
def test_source_code_is_never_replaced_by_assembly(tmp_path):
    source = "kernel void k(global int *p) { p[0] = p[1]; }\n"
    (tmp_path / "k.cl").write_text(source)
    wavesim("fix", "--precise-memory", "--in-place", tmp_path / "k.cl", status=2)
    assert (tmp_path / "k.cl").read_text() == source


@needs_llvm
@pytest.mark.parametrize("distance, status", [("far-here", 0), ("16", 2), ("lit64(16)", 2), ("top-here", 0)])
def test_the_long_branch_of_gfx1250(distance, status):
    source = f"top:\ns_cbranch_scc0 here\ns_add_pc_i64 {distance}\nhere:\n{FAULT}far:\ns_endpgm\n"
    wavesim("fix", "--target", "gfx1250", "-", stdin=source, status=status)


def test_a_count_that_is_a_symbol_is_not_rewritten():
    before, after = sides(f".set depth, 1|{LOAD}|s_wait_loadcnt depth|+s_wait_loadcnt 0|{USE}")
    assert wavesim("fix", "-", stdin=before, status=0).stdout == after


@pytest.mark.parametrize("name", ["a b.s", " é \"q\"\\.s", "tab\tand\nbreak.s"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("tool", [["patch", "--quiet", "-p0"], ["git", "apply", "-p0"]], ids=["patch", "git"])
def test_a_diff_applies_whatever_the_name(name, mark, tool, tmp_path):
    before, after = sides(f"{LOAD}|+s_wait_loadcnt 0|{USE}")
    (tmp_path / name).write_text(mark + before)
    diff = wavesim("fix", "--diff", name, cwd=tmp_path, status=0).stdout
    subprocess.run(tool, input=diff, text=True, cwd=tmp_path, check=True)
    assert (tmp_path / name).read_text() == mark + after
