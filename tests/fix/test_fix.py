"""`wavesim fix` on small texts, where every byte of the result is known."""

import subprocess

import pytest

from tests.support.tools import WAVESIM, llvm, needs_llvm, wavesim

LOAD = "global_load_b32 v1, v0, s[0:1]"
SECOND = "global_load_b32 v2, v0, s[0:1] offset:4"
USE = "v_mov_b32 v3, v1"
GFX942 = '.amdgcn_target "amdgcn-amd-amdhsa--gfx942"'

# '|' separates lines. A line that starts with '+' is only in the result, and one with '-' only in the input.
CASES = {
    "weakest": f"{LOAD}|{SECOND}|+s_wait_loadcnt 1|{USE} ; kept",
    "nothing to do": f"{LOAD}|s_wait_loadcnt 0x0|s_wait_dscnt 0|{USE}",
    "tightened": f"{LOAD}|-\ts_wait_loadcnt 0x1 // why|+\ts_wait_loadcnt 0 // why|s_delay_alu 1|{USE}",
    "combined": f"{LOAD}|ds_load_b32 v2, v0|+s_wait_loadcnt_dscnt 0x0|v_add_f32 v3, v1, v2",
    "joined to another": f"{LOAD}|ds_load_b32 v2, v0|-s_wait_dscnt 0|"
    "+s_wait_loadcnt_dscnt 0x0|v_add_f32 v3, v1, v2",
    "old counters": f"{GFX942}|global_load_dword v1, v0, s[0:1]|-s_waitcnt lgkmcnt(2)|"
    f"+s_waitcnt vmcnt(0) lgkmcnt(2)|{USE}",
    "after the label": f"{LOAD}|s_cbranch_scc1 on|s_wait_dscnt 1|-on: {USE}|+on: s_wait_loadcnt 0|+{USE}",
    "one wait for a loop": f"{SECOND}|top:|+s_wait_loadcnt 0|{USE}|v_mov_b32 v4, v2|"
    f"{LOAD}|s_cbranch_scc1 top",
    "before the clause": f"{LOAD}|+s_wait_loadcnt 0|s_clause 1|{SECOND}|global_load_b32 v4, v1, s[0:1]",
    "clause ended": f"-s_clause 2|+s_clause 0x1|{LOAD}|{SECOND}|+s_wait_loadcnt 1|"
    "global_load_b32 v4, v1, s[0:1]",
    "barrier covers the register": "ds_load_b32 v1, v0|ds_store_b32 v0, v2|+s_wait_dscnt 0|"
    f"s_barrier_signal -1|s_barrier_wait -1|{USE}|ds_load_b32 v4, v0",
    "fence": "global_store_b32 v0, v1, s[0:1]|; wavesim: fence .acq_rel, .system, .global|"
    "+global_wb scope:SCOPE_SYS|+s_wait_storecnt 0|+global_inv scope:SCOPE_SYS|s_endpgm",
    "allowed": f"{LOAD}|{USE} ; wavesim: allow missing-wait on purpose",
    "huge addend": "v_mov_b32 v1, s4|s_getpc_b64 s[4:5]|+s_wait_alu depctr_sa_sdst(0)|"
    "-s_add_co_u32 s4, s4, t@rel32@lo+9223372036854775807|"
    "+s_add_co_u32 s4, s4, t@rel32@lo+9223372036854775811",
    "pc-relative": "v_mov_b32 v1, s4|s_getpc_b64 s[4:5]|+s_wait_alu depctr_sa_sdst(0)|"
    "-s_add_co_u32 s4, s4, t@rel32@lo+4|-s_add_co_ci_u32 s5, s5, t@rel32@hi+12|"
    "+s_add_co_u32 s4, s4, t@rel32@lo+8|+s_add_co_ci_u32 s5, s5, t@rel32@hi+16",
}


def sides(case, line_break="\n"):
    lines = case.split("|")
    return [
        "".join(line.lstrip(own) + line_break for line in lines if line[0] != other)
        for own, other in ("-+", "+-")
    ]


@pytest.mark.parametrize("name", CASES)
def test_the_result_is_exact_and_stays_so(name):
    before, after = sides(CASES[name])
    assert wavesim("fix", "-", stdin=before, status=0).stdout == after
    assert wavesim("fix", "-", stdin=after, status=0).stdout == after


@pytest.mark.parametrize("name", CASES)
def test_the_diff_applies(name, tmp_path):
    before, after = (side.rstrip("\n") for side in sides(CASES[name]))
    (tmp_path / "k.s").write_text(before)
    diff = wavesim("fix", "--diff", "k.s", cwd=tmp_path, status=0).stdout
    subprocess.run(["patch", "--quiet", "-p0"], input=diff, text=True, cwd=tmp_path, check=True)
    assert (tmp_path / "k.s").read_text() == after


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_in_place_keeps_encoding_line_breaks_and_mode(encoding, tmp_path):
    before, after = sides(f"; café|  {LOAD}|+  s_wait_loadcnt 0|  {USE}", "\r\n")
    path = tmp_path / "k.s"
    path.write_bytes(before.encode(encoding))
    path.chmod(0o640)
    assert subprocess.run([WAVESIM, "fix", "--in-place", path], capture_output=True).stdout == b""
    assert path.read_bytes() == after.encode(encoding)
    assert path.stat().st_mode & 0o777 == 0o640 and list(tmp_path.iterdir()) == [path]


def test_precise_memory_waits_on_just_the_counters_concerned():
    before, after = sides(
        f"-s_clause 1|+s_nop 0|{LOAD}|+s_wait_loadcnt 0|{SECOND}|-s_wait_dscnt 0|+s_wait_loadcnt_dscnt 0x0|"
        "flat_store_b32 v[4:5], v1|+s_wait_storecnt_dscnt 0x0|ds_swizzle_b32 v6, v0|global_inv"
    )
    assert wavesim("fix", "--precise-memory", "-", stdin=before, status=0).stdout == after


def test_force_zero_waits_before_every_instruction():
    wait = "+s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)"
    before, after = sides(f"{GFX942}|{wait}|v_nop|{wait}|s_endpgm")
    assert wavesim("fix", "--force-zero", "-", stdin=before, status=0).stdout == after
    assert wavesim("fix", "--force-zero", "-", stdin=after, status=0).stdout == after


@needs_llvm
def test_numeric_branch_offsets_follow_the_code():
    before, after = sides(
        f"-s_cbranch_scc1 5|+s_cbranch_scc1 6|{LOAD}|+s_wait_loadcnt 0|{USE}|"
        "-s_cbranch_vccz -5|+s_cbranch_vccz -6|s_endpgm"
    )
    assert wavesim("fix", "-", stdin=before, status=0).stdout == after


@needs_llvm
def test_a_computed_distance_is_never_left_wrong():
    source = f"s_cbranch_scc1 2+2\n{LOAD}\n{USE}\ns_endpgm\n"
    result = wavesim("fix", "-", stdin=source, status=2)
    assert result.stdout == "" and "write it with a label" in result.stderr


@needs_llvm
def test_it_says_what_it_cannot_mend_inside_a_macro():
    source = f".macro fetch\n{LOAD}\n{USE}\n.endm\nfetch\ns_wait_loadcnt 0\nfetch\n"
    result = wavesim("fix", "-", stdin=source, status=1)
    assert result.stdout == source and "Could not mend" in result.stderr and "[missing-wait]" in result.stderr


@needs_llvm
def test_compiled_code_is_refused(tmp_path):
    llvm(
        "llvm-mc",
        "-triple=amdgcn-amd-amdhsa",
        "-mcpu=gfx1201",
        "-filetype=obj",
        "-o",
        tmp_path / "k.o",
        stdin=LOAD,
    )
    assert "fix its source" in wavesim("fix", tmp_path / "k.o", status=2).stderr


def test_a_call_keeps_its_target_however_many_waits_come_between():
    address = "s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, f@rel32@lo+4\ns_addc_u32 s5, s5, f@rel32@hi+12\n"
    work = "ds_load_b32 v1, v0\nv_mov_b32 v2, v1\n" * 25
    call = "s_swappc_b64 s[30:31], s[4:5]\ns_endpgm\nf:\ns_setpc_b64 s[30:31]\n"
    fixed = wavesim("fix", "--target", "gfx1100", "-", stdin=address + work + call, status=0).stdout
    assert fixed.count("s_waitcnt lgkmcnt(0)") == 25


def test_what_is_only_undecided_is_not_called_unmended():
    result = wavesim("fix", "--target", "gfx1201", "-", stdin="s_setpc_b64 s[4:5]\ns_endpgm\n", status=3)
    assert "[undecided]" in result.stderr and "Could not mend" not in result.stderr
