"""Small kernels after public bug reports.

NAME.bad.s has one fault, on the line marked BUG; NAME.good.s has none."""

from pathlib import Path

import pytest

from tests.support.tools import wavesim, wavesim_json

CASES = sorted((Path(__file__).parent / "cases").glob("*.s"))
WARNINGS = {"acquire-without-inv", "lds-read-before-barrier", "partials-store-before-barrier"}


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_the_marked_line_and_no_other_has_a_finding(path):
    severity = "warning" if path.name.split(".")[0] in WARNINGS else "error"
    lines = path.read_text().splitlines()
    expected = [(number, severity) for number, line in enumerate(lines, 1) if "; BUG" in line]
    report = wavesim_json("check", "--strict", path, status=len(expected))
    assert [(finding["line"], finding["severity"]) for finding in report["findings"]] == expected


@pytest.mark.parametrize("path", [path for path in CASES if ".bad" in path.name], ids=lambda path: path.stem)
def test_fix_mends_it(path):
    fixed = wavesim("fix", path, status=0).stdout
    # An invalidate is not a wait, so fix leaves it to the author.
    wavesim("check", "--strict", "-", stdin=fixed, status=int(path.name.startswith("acquire")))
    assert wavesim("fix", "-", stdin=fixed).stdout == fixed


def test_a_finding_explains_itself():
    source = """.file 1 "saxpy.cl"
global_load_b32 v2, v0, s[0:1]
global_load_b32 v3, v0, s[2:3]
s_cbranch_execz skip
s_wait_loadcnt 0
skip: s_wait_loadcnt 2
.loc 1 7 12
  v_fmac_f32 v4, s6, v2
"""
    assert (
        wavesim("check", "-", stdin=source, status=1).stdout
        == """\
<stdin>: note: it names no target, so gfx1201 is assumed; --target chooses another
<stdin>:8:3: error: v_fmac_f32 reads v2 while its load may still be in flight [missing-wait]
    8 |   v_fmac_f32 v4, s6, v2
      |                      ^~
<stdin>:2:1: note: v2 is loaded here; 1 younger operation is on LOADcnt; 3 instructions lie between
<stdin>:4:1: note: on the path where this branch is taken to skip
<stdin>:6:7: note: this wait is too weak: it lets LOADcnt stay at 2
<stdin>:8:3: note: insert `s_wait_loadcnt 1` before this line
saxpy.cl:7:12: note: the instruction was compiled from here
Checked 1 kernel, 6 instructions: 1 error.
"""
    )


@pytest.mark.parametrize("target, use, reason", [
    ("gfx1100", "v_cvt_f32_f16 v2, v1.l", "disturb the VALU's half"),
    ("gfx1250", "ds_store_b16 v0, v1", "with SRAM ECC"),
    ("gfx1100", "v_cvt_f32_f16 v2, v1.h", None),
    ("gfx1100", "v_mov_b32 v2, v1", None),
])
def test_a_finding_says_why_the_other_half_matters(target, use, reason):
    source = f"global_load_d16_hi_b16 v1, v0, s[0:1]\n{use}\n"
    report = wavesim("check", "--target", target, "-", stdin=source, status=1).stdout
    assert reason in report if reason else "16-bit half" not in report
