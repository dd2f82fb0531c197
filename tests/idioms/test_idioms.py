"""A seeded sample of the kernels with known truth. `scripts/bench idioms` runs them all."""

import itertools

import pytest

from tests.idioms.accesses import access_case
from tests.idioms.case import all_builds
from tests.idioms.catalogue import IDIOMS, idiom_cases
from tests.idioms.judge import RIGHT, verdicts
from tests.support.tools import needs_llvm

BUILDS = all_builds(seed=0)


def test_there_are_at_least_forty_idioms():
    assert len(IDIOMS) >= 40


@needs_llvm
@pytest.mark.parametrize("build", BUILDS, ids=str)
def test_run_agrees_with_the_truth(build, tmp_path):
    """Between them, the builds take each idiom once, right and with one of its faults."""
    cases = [access_case(number, build) for number in range(2)]
    for name in itertools.islice(IDIOMS, BUILDS.index(build), None, len(BUILDS)):
        right, *broken = idiom_cases(name, build)
        cases += [right, *build.random(name).sample(broken, min(len(broken), 1))]
    judged = verdicts(cases, build, tmp_path)
    assert {kernel: verdict for kernel, verdict in judged.items() if verdict not in RIGHT} == {}


@needs_llvm
def test_every_fault_is_found_in_unrolled_code(tmp_path):
    build = next(build for build in BUILDS if build.level == 3)
    cases = [case for name in IDIOMS for case in idiom_cases(name, build) if case.results is None]
    judged = verdicts(cases, build, tmp_path)
    assert [kernel for kernel, verdict in judged.items() if verdict not in RIGHT] == []
