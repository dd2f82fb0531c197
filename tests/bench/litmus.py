"""`wavesim litmus` beside herd7, each listing every final state on one core.

herd7 is taken from the variable HERD7, or else from PATH.
"""

import os
import shutil

from tests.litmus.test_kernels import WEAKENED, example
from tests.support.tools import ROOT

SAMPLES = ROOT / "tests" / "litmus" / "c11"


def scaling(name):
    return [SAMPLES / "scaling" / f"{name}.litmus"]


def run(bench):
    herd = shutil.which(os.environ.get("HERD7", "herd7"))
    for name, files, goal in [
        ("the 55 classic tests", sorted((SAMPLES / "classic").glob("*.litmus")), 10),
        ("SB10+rlx", scaling("SB10+rlx"), 10),
        ("SB10+sc", scaling("SB10+sc"), None),
        ("CO4+rlx", scaling("CO4+rlx"), 10),
    ]:
        ours = bench.measure(bench.wavesim, "litmus", "-j1", *files, runs=15)
        if herd:
            peer = bench.measure(herd, "-c11", "-cat", "rc11.cat", *files, runs=3)
            bench.compare(f"litmus: {name}", ours, "herd7", peer, goal)
        else:
            bench.report(
                f"litmus: {name}", f"{ours.cpu_seconds * 1e3:.1f} ms; herd7 is absent: set HERD7 or PATH"
            )

    # herd7 takes minutes over this one.
    ours = bench.measure(bench.wavesim, "litmus", *scaling("CO5+rlx"))
    text = f"{ours.cpu_seconds * 1e3:.1f} ms, {ours.peak_mib:.0f} MiB (goal 10 s, 1 GiB)"
    bench.report("litmus: CO5+rlx", text, ours.cpu_seconds < 10 and ours.peak_mib < 1024)

    kernels(bench)


def kernels(bench):
    """Proves each example at the launch that it gives, and two at larger ones."""
    for name, grid, goal in [
        *((name, None, 2) for name in WEAKENED),
        ("ticket-lock", 6, 5),
        ("look-back", 5, 5),
    ]:
        command = example(name, grid=grid)
        ours = bench.measure(bench.wavesim, "litmus", "-j1", *command)
        text = f"{ours.cpu_seconds * 1e3:.1f} ms, {ours.peak_mib:.0f} MiB (goal {goal} s)"
        bench.report(f"litmus: {name}.cl, {command[2]} workgroups", text, ours.cpu_seconds < goal)
