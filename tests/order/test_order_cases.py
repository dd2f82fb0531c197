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
