"""The standard shapes, and replacement code sequences."""

import re

import pytest

from tests.litmus.logs import EXAMPLES, blocks
from tests.support.tools import wavesim


def broken_by(tmp_path, text, *options, status):
    (tmp_path / "sequences").write_bytes(text.encode())
    result = wavesim(
        "litmus", "-j1", "--shapes", "--sequences", tmp_path / "sequences", *options, status=status
    )
    return re.findall(r"^(\S+) breaks: ", result.stdout, re.M), result.stdout + result.stderr


@pytest.mark.parametrize("target", ["gfx1201", "gfx1250"])
def test_llvm_forbids_every_shape_and_none_has_a_race(tmp_path, target):
    wavesim("litmus", "--save-shapes", tmp_path / "shapes", "--target", target, status=0)
    found = blocks(wavesim("litmus", "-j1", "--strict", tmp_path / "shapes", status=0).stdout)
    assert len(found) > 800 and {block.verdict for block in found.values()} == {"Ok"}


def test_every_shape_needs_its_sequences(tmp_path):
    bare = "".join(f"{kind}:\n access\n" for kind in ["load", "store", "rmw", "cmpxchg"]) + "fence:\n"
    names, _ = broken_by(tmp_path, bare, status=1)
    assert {name.rsplit("+", 3)[0] for name in names if name.endswith("+sc+agent+wgp")} == set(
        "MP LB S WRC ISA2 SB R 2+2W RWC IRIW".split()
    )


def test_what_lower_prints_can_be_pasted_in_and_breaks_nothing(tmp_path):
    words = "store release system global"
    text = f"\ufeff# Unchanged, in a café\r\n{words.upper()} :\r\n" + wavesim("lower", *words.split()).stdout
    assert not broken_by(tmp_path, text, status=0)[0]
    names, output = broken_by(tmp_path, re.sub("global_wb.*", "", text), status=1)
    assert "MP+ra+plain+system+wgp" in names and all("system" in name for name in names)
    assert "dirty line" in output


def test_a_release_in_cu_mode_needs_its_wait_only_for_a_wider_one_to_follow():
    output = wavesim(
        "litmus", "--shapes", "--sequences", EXAMPLES / "sequences" / "cu-release.txt", status=1
    ).stdout
    names = re.findall(r"^(\S+) breaks: ", output, re.M)
    assert "ISA2+ra+workgroup-agent+cu" in names and all("+workgroup-" in name for name in names)


def test_llvm_22_fails_on_gfx1250_only_where_cache_operations_keep_no_order(tmp_path):
    text, target = (EXAMPLES / "sequences" / "gfx1250-llvm22.txt").read_text(), ["--target", "gfx1250"]
    assert "MP+ra+plain+agent+gfx1250" in broken_by(tmp_path, text, *target, status=1)[0]
    broken_by(tmp_path, text, *target, "--model", "ordered-cache-ops", status=0)


def test_a_release_to_the_agent_writes_back_for_its_whole_cluster(tmp_path):
    text = "store release agent:\n s_wait_idle\n access\n"
    broken = broken_by(tmp_path, text, "--target", "gfx1250", status=1)
    assert "ISA2+ra+plain+cluster-agent+gfx1250" in broken[0]


def test_a_sequence_that_no_test_uses_does_not_pass(tmp_path):
    assert (
        "sequences:1: note: no test uses" in broken_by(tmp_path, "load acquire cluster:\naccess", status=3)[1]
    )


@pytest.mark.parametrize(
    "text, complaint",
    [
        ("", "no sequence"),
        ("s_wait_loadcnt 0", "expected the name of a sequence"),
        ("load aquire:\naccess", "sequences:1:6: error: 'aquire' is not"),
        ("acquire:\n", "name an operation"),
        ("load:\ns_wait_loadcnt 0", "has no access"),
        ("fence:\naccess", "a fence has no access"),
        ("load:\naccess\ns_wait_lodcnt 0", "sequences:3:"),
        ("load:\naccess\nv_mov_b32 v1, 0", "may not write a register"),
    ],
)
def test_a_bad_file_gets_a_located_error(tmp_path, text, complaint):
    assert complaint in broken_by(tmp_path, text, status=2)[1]
