"""Opens traces of a million events, and draws them at every zoom."""

import subprocess

from tests.support.tools import BUILD, ROOT, wavesim
from tests.viz.kernels import pipelined_loop

OPEN_SECONDS, OPEN_MIB, FRAME_MILLISECONDS = 3, 500, 16
FRAME_TIMER = BUILD / "tests/viz/time-frames"


def launches(scratch):
    """The same number of events, spread over few waves and over many."""
    short, long = scratch / "short-loop.s", scratch / "long-loop.s"
    short.write_text(pipelined_loop(1200))
    long.write_text(pipelined_loop(32000))
    kernels = ROOT / "examples/kernels"
    matrices = ["--arg", f"buffer:{256 * 256 * 4}"] * 3 + ["--arg", "u32:256"]
    return {
        "1 wave of a loop": [long, "--block", 32],
        "32 waves of a loop": [short, "--block", 1024],
        "300 waves of matmul": [kernels / "matmul.s", "--grid", "16,16", *matrices, "--trace-waves", "0-299"],
        "every wave of saxpy": [kernels / "saxpy.s", "--grid", 10000, "--trace-waves", "all"],
    }


def run(bench):
    if not FRAME_TIMER.exists():
        bench.skip("view", "the viewer was not built")
        return
    trace = bench.scratch / "trace.json"
    for name, launch in launches(bench.scratch).items():
        wavesim("run", *launch, "--trace", trace, "--trace-limit", 1050000)
        with trace.open("rb") as lines:
            events = sum(1 for _ in lines) - 2
        opened = bench.measure(bench.wavesim, "view", trace, "--png", bench.scratch / "trace.png", runs=3)
        text = f"{events:,} events in {opened.cpu_seconds:.2f} s, {opened.peak_mib:.0f} MiB"
        is_met = opened.cpu_seconds < OPEN_SECONDS and opened.peak_mib < OPEN_MIB
        bench.report(f"view --png, {name}", text, is_met)

        frames = sorted(map(float, subprocess.check_output([FRAME_TIMER, trace]).split()))
        text = f"worst {frames[-1]:.1f} ms, median {frames[len(frames) // 2]:.1f} ms"
        bench.report(f"view at 1920x1080, {name}", text, frames[-1] < FRAME_MILLISECONDS)
