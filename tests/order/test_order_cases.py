"""Small kernels in which `; BUG RULE SEVERITY` marks each line that has a finding.

Those in reports/ follow public bug reports, and hold the upstream fix under `.if MENDED`."""

import re
from pathlib import Path

import pytest

from tests.support.tools import ROOT, wavesim, wavesim_json

CASES = sorted((Path(__file__).parent / "cases").glob("*.s"))
CASES += [ROOT / "tests/run/races/async-store-source-refill.good.s"]
REPORTS = sorted((Path(__file__).parent / "reports").glob("*.s"))


def marked(source):
    marks = (re.search(r"; BUG (\S+) (\S+)", line) for line in source.splitlines())
    return [(number, *mark.groups()) for number, mark in enumerate(marks, 1) if mark]


def found(source, *options):
    report = wavesim_json("check", "-", *options, stdin=source)
    assert report["summary"]["undecided"] == 0
    return [(finding["line"], finding["rule"], finding["severity"]) for finding in report["findings"]
            if finding["severity"] != "note"]


@pytest.mark.parametrize("path", CASES + REPORTS, ids=lambda path: path.stem)
def test_the_marked_lines_and_no_others_have_findings(path):
    assert found(path.read_text(), "--defsym", "MENDED=0") == marked(path.read_text())


@pytest.mark.parametrize("path", REPORTS, ids=lambda path: path.stem)
def test_the_upstream_fix_is_clean(path):
    assert found(path.read_text(), "--defsym", "MENDED=1") == []


def test_a_ring_that_run_shows_to_lack_a_barrier():
    bad, good = (ROOT / f"tests/run/races/tensor-ring-no-barrier.{kind}.s" for kind in ("bad", "good"))
    assert [rule for _, rule, _ in found(bad.read_text())] == ["missing-barrier"]
    assert found(good.read_text()) == []


def test_many_barriers_hide_nothing():
    source = (Path(__file__).parent / "cases/producer-consumer-loop.s").read_text()
    source = source.replace("s_endpgm", "s_barrier_signal -1\ns_barrier_wait -1\n" * 300 + "s_endpgm")
    assert found(source) == marked(source)
    assert found(wavesim("fix", "-", stdin=source, status=0).stdout) == []


@pytest.mark.parametrize("edit", [("s_cmp_eq_u32 s7, 1", "s_cmp_eq_u32 s7, 0"), ("half 4096", "half 0"),
                                  ("  s_cbranch_scc0 out\n  half 4096\n", "")])
def test_a_tail_that_can_read_the_newer_buffer(edit):
    source = (Path(__file__).parent / "cases/tail-chosen-by-parity.s").read_text().replace(*edit)
    assert {rule for _, rule, _ in found(source)} == {"barrier-lds-store"}


@pytest.mark.parametrize("odd, rules", [(1, set()), (0, {"barrier-lds-store"})])
def test_a_tail_chosen_by_a_count_that_each_tile_loads_anew(odd, rules):
    source = (Path(__file__).parent / "cases/tail-chosen-by-parity.s").read_text()
    next_tile = ("  s_wait_dscnt 0\n  s_barrier_signal -1\n  s_barrier_wait -1\n  s_add_co_i32 s8, s8, 4\n"
                 "  s_cmp_lt_i32 s8, s3\n  s_cbranch_scc1 tile\n")
    source = source.replace("  s_load_b32 s5, s[0:1], 0\n", "  s_mov_b32 s8, 0\ntile:\n  s_load_b32 s5, s[0:1], s8\n")
    source = source.replace("  s_endpgm\nodd:", "  s_branch end\nodd:").replace("end:\n", "end:\n" + next_tile)
    assert {rule for _, rule, _ in found(source.replace("s7, 1", f"s7, {odd}"))} == rules


@pytest.mark.parametrize("last, rules", [(3, set()), (2, {"barrier-lds-store"})])
def test_four_tails_chosen_by_a_rounded_size(last, rules):
    """Copy N fills buffer N, and the tail after it reads the one before."""
    copies = "".join(f"ds_store_b32 v1, v0 offset:{4096 * copy}\ns_wait_dscnt 1\ns_barrier_signal -1\ns_barrier_wait -1\n"
                     "s_add_co_i32 s6, s6, 32\ns_cmp_lt_i32 s6, s5\ns_cbranch_scc0 tails\n" for copy in range(4))
    choice = "".join(f"s_cmp_eq_u32 s7, {remainder}\ns_cbranch_scc1 tail{tail}\n"
                     for tail, remainder in enumerate([1, 2, last]))
    tails = "".join(f"tail{tail}:\nds_load_b32 v3, v2 offset:{4096 * ((tail + 3) % 4)}\ns_endpgm\n" for tail in (3, 0, 1, 2))
    source = ('.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"\ns_load_b32 s5, s[0:1], 0\nv_lshlrev_b32 v1, 2, v0\n'
              "v_xor_b32 v2, 0x80, v1\ns_mov_b32 s6, 0\ns_wait_kmcnt 0\ns_cmp_lt_i32 s6, s5\ns_cbranch_scc0 end\n"
              f"top:\n{copies}s_branch top\ntails:\ns_add_co_u32 s7, s5, 31\ns_lshr_b32 s7, s7, 5\ns_and_b32 s7, s7, 3\n"
              f"{choice}{tails}end:\ns_endpgm\n")
    assert {rule for _, rule, _ in found(source)} == rules
