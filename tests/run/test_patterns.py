"""Compiled synchronisation: no finding when it is right, and the right one when it is broken."""

import re
import struct
from pathlib import Path

import pytest

from tests.support.kernels import compile_for_gpu
from tests.support.tools import SANITIZED, needs_llvm, wavesim_json

pytestmark = needs_llvm

SOURCE = (Path(__file__).parent / "patterns.inc").read_text()
RIGHT = re.findall(r"^RIGHT\((\w+), (\d+)\)", SOURCE, re.M)
BROKEN = re.findall(r"^BROKEN\((\w+), (\w+), ([\w-]+)\)", SOURCE, re.M)
BUILDS = {
    "O2": ["-O2"],
    "O0": ["-O0"],
    "O2-cu": ["-O2", "-mcumode"],
    "O1-wave64": ["-O1", "-mwavefrontsize64"],
    "gfx1250": ["-O2"],
}
SEEDS = [0, 1]
if SANITIZED:
    BUILDS, SEEDS = {name: BUILDS[name] for name in ("O0", "O2-cu")}, [1]


def run(build, kernel, seed, *options, status):
    path = compile_for_gpu(SOURCE, "gfx1250" if build == "gfx1250" else "gfx1201", *BUILDS[build])
    launch = ["--kernel", kernel, "--grid", 4, "--block", 128, *["--arg", "buffer:4K"] * 3]
    return wavesim_json("run", path, *launch, "--seed", seed, *options, status=status)


@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("pattern, value", RIGHT)
def test_right(build, pattern, value, tmp_path):
    for seed in SEEDS:
        report = run(build, f"{pattern}_right", seed, "--dump", f"0={tmp_path}/out", status=0)
        assert report["findings"] == []
        assert struct.unpack_from("<I", (tmp_path / "out").read_bytes())[0] == int(value)


@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("pattern, fault, rule", BROKEN)
def test_broken(build, pattern, fault, rule):
    for seed in SEEDS:
        findings = run(build, f"{pattern}_{fault}", seed, status=1)["findings"]
        assert [finding["rule"] for finding in findings] == [rule]
