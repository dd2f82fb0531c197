"""Compiled kernels whose conflicts are meant, beside faulty ones that look alike."""

import random
from pathlib import Path

import pytest

from tests.run.snippets import arguments
from tests.support.tools import llvm, needs_llvm, wavesim_json

CASES = Path(__file__).parent / "races"
RACE, LDS_ERROR, LDS_WARNING = {"error global-race"}, {"error lds-race"}, {"warning lds-race"}
pytestmark = needs_llvm


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    folder = tmp_path_factory.mktemp("intent")
    source = folder / "intent.cl"
    header = (CASES / "gpu.h").read_text()
    source.write_text((CASES / "intent.cl").read_text().replace('#include "gpu.h"', header))
    (folder / "noise").write_bytes(random.Random(1).randbytes(2048))
    launch = ["--grid", 4, *arguments("buffer:2K", f"buffer:@{folder}/noise", "buffer:256")]

    def findings(kernel, *options, shows_macros=True):
        path = folder / f"{''.join(options)}{shows_macros}.s"
        if not path.exists():
            machine = ["--target=amdgcn-amd-amdhsa", "-mcpu=gfx1201", "-nogpulib", "-cl-std=CL2.0"]
            text = source if shows_macros else CASES / source.name
            llvm("clang", *machine, "-w", "-S", *options, text, "-o", path)
        report = wavesim_json("run", path, "--kernel", kernel, *launch)
        return {f"{finding['severity']} {finding['rule']}" for finding in report["findings"]}

    return findings


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize(
    "kernel, found",
    [
        ("peek_max", set()),
        ("peek_lds", set()),
        ("peek_bit", set()),
        ("peek_claim", set()),
        ("peek_kept", RACE),
        ("peek_add", RACE),
        ("peek_is_a_poll", {"error narrow-scope"}),
    ],
)
def test_a_peek_may_only_be_compared(judge, kernel, found, level):
    assert judge(kernel, level) == found


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize(
    "kernel, found",
    [
        ("progress", set()),
        ("found", set()),
        ("labels", set()),
        ("count_early", LDS_ERROR),
        ("half_atomic", LDS_ERROR),
        ("other_groups", {"error narrow-scope"}),
    ],
)
def test_the_source_says_which_accesses_are_relaxed_atomics(judge, kernel, found, level):
    assert judge(kernel, level, "-gline-tables-only") == found


@pytest.mark.parametrize(
    "kernel, found",
    [("progress", LDS_WARNING), ("count_early", LDS_ERROR), ("half_atomic", LDS_ERROR)],
)
def test_a_macro_from_a_header_that_may_be_an_atomic_gives_a_warning(judge, kernel, found):
    assert judge(kernel, "-O2", "-gline-tables-only", shows_macros=False) == found


@pytest.mark.parametrize("kernel", ["progress", "count_early", "first_store", "bins_early"])
def test_with_no_source_a_conflict_is_an_error(judge, kernel):
    assert judge(kernel, "-O2") == LDS_ERROR
