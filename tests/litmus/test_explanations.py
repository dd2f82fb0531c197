"""Witnesses, --repair and --minimize."""

import re

import pytest

from tests.litmus.logs import EXAMPLES, SAMPLES, block_of, blocks, gfx12, litmus
from tests.support.tools import wavesim


def example(name):
    return (EXAMPLES / f"{name}.litmus").read_text()


@pytest.mark.parametrize(
    "name, words",
    [
        ("rules/acquire-invalidate", ["P1's load of data hit a stale line in CU 2's GL0"]),
        ("rules/acquire-early", ["before its earlier load of flag had returned", "hit a stale line"]),
        ("rules/barrier-lds-store", ["overtaking P0's store to x, which was still in flight at the barrier"]),
        ("rules/release-write-back", ["in a dirty line that had not been written back"]),
        ("shapes/LB+agent+broken", ["P0's store to x wrote 1 to GL2, overtaking its earlier load of y"]),
        ("hardware/scalar-cache", ["hit a stale line in WGP 0's scalar cache"]),
    ],
)
def test_a_witness_marks_the_weak_steps_and_no_others(name, words):
    weak = re.findall(r"^\*.*", litmus(example(name), "--witness", status=0).stdout, re.M)
    assert len(weak) == len(words) and all(phrase in line for phrase, line in zip(words, weak))


def test_a_witness_is_shown_by_default_only_when_an_expectation_fails():
    text = example("rules/acquire-invalidate")
    assert "witness" not in litmus(text, status=0).stdout
    assert "witness" in litmus(text.replace("exists", "~exists"), status=1).stdout
    assert "witness" not in litmus(text.replace("exists", "~exists"), "--no-witness", status=1).stdout


def test_one_change_undoes_each_sample_that_one_change_broke():
    found = blocks(
        wavesim("litmus", "--repair", *sorted((SAMPLES / "gfx12").glob("*+weak*")), status=0).stdout
    )
    broken = [block.rest for block in found.values() if block.verdict == "Ok"]
    assert len(broken) > 30 and all("Repair: 1 change forbids" in rest for rest in broken)


@pytest.mark.parametrize(
    "name, added",
    [
        ("rules/acquire-early", ["s_wait_loadcnt 0"]),
        ("rules/acquire-invalidate", ["global_inv scope:SCOPE_DEV"]),
        ("rules/barrier-lds-read", ["s_wait_dscnt 0"]),
        ("shapes/MP+system+broken", ["global_wb scope:SCOPE_SYS"]),
        ("shapes/MP+cu+broken", ["s_wait_storecnt 0", "s_wait_loadcnt 0", "global_inv scope:SCOPE_SE"]),
        ("hardware/scalar-cache", ["s_load_b32 s2, s[0:1], 0 scope:SCOPE_SE"]),
    ],
)
def test_the_repaired_text_differs_by_just_the_repair(name, added):
    text = example(name)
    repaired = litmus(text, "--repair", "--emit", status=0).stdout
    assert block_of(repaired).verdict == "No"
    lines = repaired.splitlines()
    for line in text.splitlines():
        if line in lines:
            lines.remove(line)
    assert [line.strip() for line in lines] == added


def test_a_repair_goes_after_a_label_and_keeps_the_line_ends(tmp_path):
    text = example("rules/acquire-invalidate").replace("  global_load_b32 v3", "done: global_load_b32 v3")
    (tmp_path / "in.litmus").write_text(text, newline="\r\n")
    wavesim("litmus", "--repair", tmp_path / "in.litmus", "-o", tmp_path / "in.litmus", status=0)
    assert b"done: global_inv scope:SCOPE_DEV\r\nglobal_load_b32 v3" in (tmp_path / "in.litmus").read_bytes()


def test_outcomes_that_need_no_repair_or_have_none():
    assert "none is needed" in litmus(example("shapes/MP+agent"), "--repair", status=0).stdout
    assert "there is none" in litmus(example("hardware/coarse-memory"), "--repair", status=0).stdout
    assert not litmus(example("hardware/coarse-memory"), "--repair", "--emit", status=1).stdout
    large = (SAMPLES / "c11" / "scaling" / "SB10+rlx.litmus").read_text()
    assert "Repair: undecided" in litmus(large, "--repair", "--max-states", 3000, status=3).stdout


def test_minimize_says_what_each_part_prevents():
    output = litmus(
        (EXAMPLES / "c11" / "MP+release+acquire.litmus").read_text(), "--minimize", status=0
    ).stdout
    assert re.search(r"not needed +P0, line \d+: `global_wb", output)
    assert re.search(
        r"  needed +P0, line \d+: `s_wait_storecnt 0`\n +it prevents 1:r0=0; .*overtaking", output
    )
    assert re.search(r"  needed +P1, line \d+: `s_wait_loadcnt 0`\n +without it, v_cmp_eq_u32 reads", output)
    assert re.search(
        r"too wide +P1, line \d+: `global_inv scope:SCOPE_SYS`\n +scope:SCOPE_DEV is enough", output
    )


@pytest.mark.parametrize("name", ["hardware/spin-lock", "hardware/soft-fences", "shapes/WRC+system"])
def test_a_minimized_test_still_holds_and_has_nothing_to_spare(name):
    minimized = litmus(example(name), "--minimize", "--emit", status=0).stdout
    assert len(minimized) < len(example(name))
    output = litmus(minimized, "--minimize", status=0).stdout
    assert "\nOk\n" in output and "[possible-hang]" not in output and "not needed" not in output


def test_a_fence_in_a_comment_goes_with_its_comment():
    text = gfx12("wg 0:s_nop 0 ; wavesim: fence .release, .agent, .global", question="~exists (x=1)")
    assert "s_nop 0 \n}" in litmus(text, "--minimize", "--emit", status=0).stdout
