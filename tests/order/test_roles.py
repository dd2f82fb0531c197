"""`run` judges `check` and `fix` on random kernels with roles, loops and subroutines."""

import os

import pytest

from tests.order.roles import LAUNCH, Kernel
from tests.support.tools import wavesim, wavesim_json

SEEDS = range(int(os.environ.get("WAVESIM_ROLE_KERNELS", 40)))


def races(source):
    report = wavesim_json("run", "-", *LAUNCH, "--seeds", 4, "--jobs", 1, "--all", stdin=source)
    return [finding for finding in report["findings"] if finding["severity"] != "note"]


def findings(source, runs_ahead):
    report = wavesim_json("check", "-", "--all", stdin=source)
    assert report["summary"]["undecided"] == 0
    # Such roles are taken to leave their loops on any trips, as docs/barriers.md says.
    excused = "missing-barrier" if runs_ahead else None
    return [finding for finding in report["findings"] if finding["rule"] != excused]


@pytest.mark.parametrize("seed", SEEDS)
def test_check_reports_what_run_shows_and_fix_mends_it(seed):
    kernel = Kernel(seed)
    source = kernel.text()
    assert findings(source, kernel.runs_ahead()) or not races(source)
    fixed = wavesim("fix", "-", stdin=source, status=0).stdout
    assert findings(fixed, kernel.runs_ahead()) == []
    assert races(fixed) == []


@pytest.mark.parametrize("seed", SEEDS)
def test_a_kernel_with_every_wait_is_clean(seed):
    kernel = Kernel(seed, careful=True)
    source = kernel.text()
    assert races(source) == []
    assert findings(source, kernel.runs_ahead()) == []
