"""`wavesim run` beside llvm-mca, which times the same loop and executes nothing."""

import json
import re
import shutil
import subprocess

from tests.support.tools import ROOT

MATMUL = ROOT / "examples" / "kernels" / "matmul.s"
ITERATIONS = 1000
GOAL = 50


def matmul(bench, size):
    """The measurement, and the wave instructions that it covers."""
    buffers = ["--arg", f"buffer:{4 * size * size}"] * 3
    command = [
        bench.wavesim, "run", MATMUL, "--grid", f"{size // 16},{size // 16}", *buffers, "--arg", f"u32:{size}"
    ]
    report = subprocess.run([*command, "--format", "json"], capture_output=True, check=True).stdout
    return bench.measure(*command), json.loads(report)["instructions"]


def run(bench):
    ours, instructions = matmul(bench, 256)
    rate = instructions / ours.cpu_seconds
    text = f"{rate / 1e6:.1f} million instructions a second, {ours.peak_mib:.0f} MiB"
    bench.report("run: 256x256 tiled matmul", text)

    small, few = matmul(bench, 112)
    growth = ours.cpu_seconds / small.cpu_seconds * 10 / (instructions / few)
    bench.report("run: ten times the instructions", f"{growth:.1f} times the time (goal 15)", growth <= 15)

    if not shutil.which("llvm-mca-22"):
        bench.skip("run: beside llvm-mca", "llvm-mca-22 is not installed")
        return
    loop = re.search(
        r"^(\.LBB\w+):.*Inner Loop Header.*\n((?:.*\n)*?\s*s_cbranch\w+ \1\n)", MATMUL.read_text(), re.M
    )
    (bench.scratch / "loop.s").write_text(f"{loop[1]}:\n{loop[2]}")
    options = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx1201", f"-iterations={ITERATIONS}"]
    peer = bench.measure("llvm-mca-22", *options, bench.scratch / "loop.s", runs=3)
    peer_rate = ITERATIONS * len(re.findall(r"^\t[a-z]", loop[2], re.M)) / peer.cpu_seconds
    text = f"llvm-mca times {peer_rate:,.0f} a second: {rate / peer_rate:.0f} times as fast (goal {GOAL})"
    bench.report("run: beside llvm-mca", text, rate >= GOAL * peer_rate)
