"""The number of threads changes nothing that is printed."""

import pytest

from tests.support.tools import ROOT, wavesim


@pytest.mark.parametrize(
    "command, folder", [("check", "tests/check/cases"), ("litmus", "examples/litmus/shapes")]
)
def test_output_is_the_same_for_any_number_of_jobs(command, folder):
    outcomes = set()
    for jobs in (1, 3, 64):
        result = wavesim(command, "-j", jobs, folder, "absent", cwd=ROOT, status=2)
        assert result.stdout
        outcomes.add((result.stdout, result.stderr))
    assert len(outcomes) == 1
