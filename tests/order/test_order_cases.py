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


NEXT_TILE = """end:
  s_wait_dscnt 0
  s_barrier_signal -1
  s_barrier_wait -1
  s_add_co_i32 s8, s8, 4
  s_cmp_lt_i32 s8, s3
  s_cbranch_scc1 tile
"""


@pytest.mark.parametrize("odd, rules", [(1, set()), (0, {"barrier-lds-store"})])
def test_a_tail_chosen_by_a_count_that_each_tile_loads_anew(odd, rules):
    source = (Path(__file__).parent / "cases/tail-chosen-by-parity.s").read_text()
    source = source.replace("s_load_b32 s5, s[0:1], 0", "s_mov_b32 s8, 0\ntile: s_load_b32 s5, s[0:1], s8")
    source = source.replace("s_endpgm\nodd:", "s_branch end\nodd:").replace("end:\n", NEXT_TILE)
    assert {rule for _, rule, _ in found(source.replace("s7, 1", f"s7, {odd}"))} == rules


@pytest.mark.parametrize("edit", [("u32 s7, 3", "u32 s2, 3"), ("s5, 31", "s5, 32")])
def test_a_wrong_choice_among_four_tails(edit):
    source = (Path(__file__).parent / "cases/tail-chosen-by-rounded-size.s").read_text().replace(*edit)
    assert {rule for _, rule, _ in found(source)} == {"barrier-lds-store"}


@pytest.mark.parametrize("edit", [("s_xor_b64 s[4:5], s[4:5], -1", ""), ("v4, v2, 2, s9", "v4, v1, 2, s9"),
                                  ("v[4:5], v2,", "v[4:5], v1,"), ("v4, v1\n", "v4, v1 offset:4\n"),
                                  ("s_xor_b64 s[4:5], s[4:5], -1", "v_cmp_lt_i32 s[4:5], s8, v2")])
def test_a_default_that_can_meet_its_masked_copy(edit):
    source = (Path(__file__).parent / "cases/masked-copy-with-default.s").read_text().replace(*edit)
    assert [finding[1:] for finding in found(source)] == [("lds-copy", "error")]


FLAG = "global_store_b32 v1, v0, s[4:5] scope:SCOPE_DEV"


@pytest.mark.parametrize("way", [[], ["--no-shortcuts"]])
@pytest.mark.parametrize("count, end, status", [(2, "", 0), (2, FLAG, 1), (4, "", 0), (4, FLAG, 3)])
def test_a_rough_walk_passes_only_what_has_no_fault(count, end, status, way):
    store = "global_store_b32 v1, v0, s[2:3]"
    arms = "".join(f"s_bitcmp1_b32 s30, {n}\ns_cbranch_scc1 tail{n}\ns_bitcmp1_b32 s8, {n}\n"
                   f"s_cbranch_scc1 skip{n}\n{store}\ns_barrier_signal -1\ns_barrier_wait -1\nskip{n}:\n"
                   for n in range(count))
    tails = "".join(f"tail{n}: {store}\ns_branch skip{n}\n" for n in range(count))
    source = (f"s_load_b32 s8, s[0:1], 0\ns_wait_kmcnt 0\nv_lshlrev_b32 v1, 2, v0\nloop:\n{arms}"
              f"s_sub_co_u32 s8, s8, 1\ns_cbranch_scc0 loop\n{end}\ns_endpgm\n{tails}")
    wavesim("check", "--strict", *way, "-", stdin=source, status=status)
