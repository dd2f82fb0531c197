"""The number of threads changes nothing that is printed."""

import array
import json
import random
import re
import shutil

import pytest

from tests.support.tools import ROOT, SANITIZED, wavesim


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


# Threads meet in a library's first-use lock only as a process starts, and no sanitizer sees what that does to
# errno. So it takes many short processes.
STARTS = 20 if SANITIZED else 200


def test_litmus_survives_threads_that_start_together():
    tests = sorted((ROOT / "examples/litmus/shapes").glob("MP*"))
    for _ in range(STARTS):
        assert wavesim("litmus", "-j", 8, *tests, status=0).stdout


def test_check_survives_threads_that_start_together(tmp_path):
    for number in range(8):
        (tmp_path / f"{number}.s").write_text("S_WAITCNT_FENCE_soft 5, 4, 1\ns_endpgm\n")
    for _ in range(STARTS):
        assert wavesim("check", "-j", 8, "--target", "gfx1201", tmp_path, status=0).stderr == ""


def test_schedules_are_the_same_for_any_number_of_jobs():
    code = (ROOT / "examples/kernels/chain.s").read_text().replace("global_inv scope:SCOPE_DEV", "")
    launch = ["run", "-", "--grid", 4, "--seeds", 9]
    outputs = {wavesim(*launch, "-j", jobs, stdin=code, status=1).stdout for jobs in (1, 4)}
    assert len(outputs) == 1


def test_an_untimed_launch_is_the_same_for_any_number_of_jobs(tmp_path):
    launch = ["run", ROOT / "examples/kernels/histogram.s", "--untimed", "--grid", 64, "--format", "json"]
    (tmp_path / "in").write_bytes(random.Random(1).randbytes(64 << 10))
    launch += [f"--arg=buffer:@{tmp_path}/in", "--arg=buffer:1K", "--arg=u32:4", f"--dump=1={tmp_path}/bins"]
    outcomes = set()
    for jobs in (1, 2, 7):
        outcomes.add((wavesim(*launch, "-j", jobs, status=0).stdout, (tmp_path / "bins").read_bytes()))
    ((report, bins),) = outcomes
    assert json.loads(report)["shares"] > 1 and sum(array.array("I", bins)) == 64 << 10


def test_one_large_search_is_the_same_on_several_threads(tmp_path):
    relaxed = "memory_order_relaxed"
    body = f"int r = atomic_fetch_add_explicit(x, {{}}, {relaxed});"
    body += "while (atomic_load(x) < 4); int s = atomic_load(x);"
    threads = "".join(f"P{n} (atomic_int* x) {{ {body.format(n + 1)} }}\n" for n in range(5))
    (tmp_path / "large.litmus").write_text(f"C large\n{{}}\n{threads}locations [0:r; 1:s; 2:s; 3:r]")
    kernel = [ROOT / "examples/litmus/kernels/grid-barrier.cl", "--grid", 4, "--show", 1]
    kernel += ["--arg", "buffer:4", "--arg", "buffer:2K", "--arg", "u32:4"]
    for arguments in [[tmp_path / "large.litmus"], *[kernel] * bool(shutil.which("clang-22"))]:
        one, four = (wavesim("litmus", "-j", jobs, "--stats", *arguments, status=0).stdout for jobs in (1, 4))
        assert int(re.search(r"Searched (\d+)", one)[1]) > 12000
        assert re.sub("Searched.*", "", one) == re.sub("Searched.*", "", four)
