"""Builds HIP programs with clang alone, and runs them under `wavesim exec`."""

import json
import os
import subprocess
from pathlib import Path

from tests.support.tools import ROOT, SANITIZED, WAVESIM, cached_file, llvm

HERE = Path(__file__).parent
SOURCE = HERE / "program.hip"
HEADER = HERE / "include/hip/hip_runtime.h"
EXPORTS = ROOT / "api/hip/exports.map"
HIP = ["-x", "hip", "-nogpuinc", "-nogpulib", "-O2", "-gline-tables-only", "-w", "-I", HERE / "include"]
# A sanitized runtime can be loaded only into a program that brings the sanitizers.
LINKING = ["-fsanitize=address,undefined,fuzzer-no-link"] if SANITIZED else []


def stand_in(soname):
    """A library to link against, which has HIP's names and versions and is never loaded."""

    def make(path):
        names = [word.rstrip(";") for word in EXPORTS.read_text().split() if word.endswith(";")]
        source = "".join(f"void {name}(void) {{}}\n" for name in names if name.isidentifier())
        options = [f"-Wl,-soname,{soname}", f"-Wl,--version-script={EXPORTS}"]
        llvm("clang", "-x", "c", "-", "-w", "-shared", "-fPIC", *options, "-o", path, stdin=source)

    return cached_file((soname, EXPORTS.read_text()), ".so", make)


def compiled(source, *options, target="gfx1201"):
    def make(path):
        llvm("clang", *HIP, "-fPIC", f"--offload-arch={target}", *options, "-c", source, "-o", path)

    return cached_file((str(source), source.read_text(), HEADER.read_text(), options, target), ".o", make)


def linked(*inputs, soname="libamdhip64.so.6"):
    def make(path):
        llvm("clang", *inputs, stand_in(soname), *LINKING, "-o", path)

    return cached_file((inputs, stand_in(soname), LINKING), "", make)


def program(**options):
    return linked(compiled(SOURCE, **options))


def line_of(mark):
    (number,) = [
        n for n, line in enumerate(SOURCE.read_text().splitlines(), 1) if line.endswith(f"// {mark}")
    ]
    return number


def execute(*command, options=(), status=None, wavesim=WAVESIM, **how):
    # The runtime keeps its state until the process ends, as HIP's does.
    environment = {**os.environ, "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"}
    words = [str(word) for word in (wavesim, "exec", *options, "--", *command)]
    result = subprocess.run(words, capture_output=True, text=True, timeout=300, env=environment, **how)
    assert status in (None, result.returncode), f"{words}\n{result.stdout}{result.stderr[-3000:]}"
    return result


def report_of(*command, options=(), **how):
    return json.loads(execute(*command, options=["--format", "json", *options], **how).stderr)


def source_lines(finding):
    """The lines of the user's source that a finding names, its own first."""
    return [place.get("source", place)["line"] for place in [finding, *finding["notes"]]]
