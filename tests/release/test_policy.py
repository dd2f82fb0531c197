"""What decides whether `check` fails a build: severities, allowances, filters and baselines."""

import pytest

from tests.release.snippets import BROKEN, CLEAN, TARGET, UNDECIDED, WARNED, kernel
from tests.support.tools import wavesim, wavesim_json

LOAD, USE = BROKEN.splitlines()
MIXED = TARGET + "".join(
    kernel(name, body)
    for name, body in {"gemm_a": BROKEN, "gemm_b": WARNED, "jump": UNDECIDED, "copy": CLEAN}.items()
)


@pytest.mark.parametrize(
    "options, status",
    [
        ("", 1),
        ("--kernel copy", 0),
        ("--kernel gemm_b", 0),
        ("--kernel gemm_b --strict", 1),
        ("--kernel gemm_b --severity sgpr-hazard=error", 1),
        ("--kernel gemm_b --strict --severity sgpr-hazard=note", 0),
        ("--kernel gemm_a --severity missing-wait=warning", 0),
        ("--kernel gemm_? --strict --allow missing-wait,sgpr-hazard", 0),
        ("--kernel gemm_* --strict --allow missing-wait", 1),
        ("--kernel jump --kernel copy", 3),
        ("--kernel jump --strict", 3),
        ("--allow missing-wait", 3),
        ("--max-findings 0", 1),
    ],
)
def test_exit_status(options, status):
    wavesim("check", *options.split(), "-", stdin=MIXED, status=status)


@pytest.mark.parametrize(
    "options, complaint",
    [
        ("--allow missing-wat", "did you mean 'missing-wait'"),
        ("--allow undecided", "cannot be passed"),
        ("--severity undecided=note", "cannot be passed"),
        ("--severity missing-wait=fatal", "RULE=error"),
        ("--kernel gemm", "no kernel matches"),
        ("--format xml", "text, json, sarif, github"),
        ("--baseline absent.json", "absent.json"),
        ("-j0", "from 1"),
    ],
)
def test_bad_usage_passes_nothing(options, complaint):
    assert complaint in wavesim("check", *options.split(), "-", stdin=MIXED, status=2).stderr


def test_every_kernel_has_a_verdict():
    report = wavesim_json("check", "-", stdin=MIXED)
    verdicts = {item["kernel"]: item["verdict"] for item in report["verdicts"]}
    assert verdicts == {"gemm_a": "error", "gemm_b": "warning", "jump": "undecided", "copy": "clean"}
    line = "<stdin>: copy (gfx1201, 2 instructions): clean\n"
    assert line in wavesim("check", "--verdicts", "-", stdin=MIXED).stdout
    assert line not in wavesim("check", "-", stdin=MIXED).stdout


def test_totals_stay_exact_when_the_listing_is_cut():
    whole, cut = (wavesim_json("check", *options, "-", stdin=MIXED) for options in ([], ["--max-findings=1"]))
    assert cut["findings"] == whole["findings"][:1]
    assert cut["summary"] == whole["summary"] | {"unlisted": 2}


@pytest.mark.parametrize(
    "body, status",
    [
        (f"{LOAD}\n{USE} ; wavesim: allow missing-wait the value is unused\n", 0),
        (f"{LOAD}\n{USE} // WAVESIM: Allow missing-wait\r\n", 0),
        (f"{LOAD}\n; wavesim: allow missing-wait why\n; wavesim: allow slack why\n\n{USE}\n", 0),
        (f"{LOAD} ; wavesim: allow missing-wait on the wrong line\n{USE}\n", 1),
        (f"{LOAD}\n{USE} ; wavesim: allow sgpr-hazard another rule\n", 1),
        (f"{LOAD}\n{USE} ; wavesim: allow missing-wait only this line\nv_mov_b32 v1, s4\n", 1),
        (f"{LOAD}\ns_load_b32 s5, s[0:1], 4\n{USE} ; wavesim: allow missing-wait\nv_mov_b32 v1, s5\n", 1),
        (f"{LOAD}\n{USE} ; wavesim: allow missing-wat\n", 2),
        (f"{LOAD}\n{USE} ; wavesim: alow missing-wait\n", 2),
    ],
)
def test_a_comment_allows_one_rule_on_one_line(body, status):
    summary = wavesim_json("check", "-", stdin=TARGET + kernel("k", body), status=status)["summary"]
    assert status or summary["allowed"] == 1
