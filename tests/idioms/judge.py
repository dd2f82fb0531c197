"""Compiles cases, runs them, and compares what `wavesim run` says with their truth."""

import json
import struct

from tests.idioms.catalogue import PRELUDE
from tests.support.kernels import compile_for_gpu
from tests.support.tools import wavesim

SCHEDULES = 8
RIGHT = {"clean", "error", "warning", "found in another schedule"}
# Accesses of several widths reach the same bytes.
OPTIONS = ["-cl-std=CL2.0", "-fno-strict-aliasing", "-w", "-mllvm", "-amdgpu-internalize-symbols"]


def compile_cases(cases, build):
    source = PRELUDE + "".join(case.source for case in cases)
    options = [*OPTIONS, *build.options]
    return compile_for_gpu(source, build.target, *options, wave64=build.lanes == 64, language="cl")


def command(path, case, build):
    buffers = [f"--arg=buffer:{size}" for size in (4 * build.grid * build.block, "64K", "16K")]
    return ["run", path, "--kernel", case.kernel, "--grid", build.grid, *buffers, "--format", "json", "-j", 1]


def gravest(*arguments):
    """One of "error", "doubted race", "warning", "undecided" and "clean"."""
    result = wavesim(*arguments)
    assert result.returncode != 2, result.stderr
    findings = json.loads(result.stdout)["findings"]
    kinds = {"undecided" if each["rule"] == "undecided" else each["severity"] for each in findings}
    if "error" not in kinds and any(each["rule"] in ("lds-race", "global-race") for each in findings):
        return "doubted race"
    return next((kind for kind in ("error", "warning", "undecided") if kind in kinds), "clean")


def judge_fault(arguments):
    first = gravest(*arguments)
    if first in ("error", "doubted race"):
        return first
    later = gravest(*arguments, "--seeds", SCHEDULES)
    if later not in ("error", "warning"):
        return "missed"
    return "warning" if first == "warning" else "found in another schedule"


def judge_correct(arguments, results, dump):
    outcome = gravest(*arguments, "--seeds", SCHEDULES, "--dump", f"0={dump}")
    if outcome != "clean":
        return f"false {outcome}"
    return "clean" if dump.read_bytes() == struct.pack(f"<{len(results)}I", *results) else "wrong result"


def verdicts(cases, build, scratch):
    """By kernel. Those in RIGHT agree with its truth."""
    path = compile_cases(cases, build)
    return {
        case.kernel: judge_fault(command(path, case, build))
        if case.results is None
        else judge_correct(command(path, case, build), case.results, scratch / "results")
        for case in cases
    }
