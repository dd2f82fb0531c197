"""`check` beside llvm-mc, how it grows, and how many mutants it catches."""

from collections import Counter

from tests.check import corpus, mutants, shapes
from tests.support.tools import ROOT

MOST_GROWTH = 15


def speed(bench):
    inputs = {
        "generated kernels, -O2": corpus.kernels(20, 600, "gfx1201", "-O2"),
        "generated kernels, -O2 -g": corpus.kernels(21, 200, "gfx1201", "-O2", "-g"),
        "generated kernels, -O0": corpus.kernels(22, 100, "gfx1201", "-O0"),
        "libclc, -O2": corpus.libclc("sin|pow|tgamma|erf|fmod|atan2|vload|vstore|async", "gfx1201", "-O2"),
    }
    for name, path in inputs.items():
        ours = bench.measure(bench.wavesim, "check", "-j1", path, runs=9, statuses=(0, 1))
        peer = bench.measure(
            "llvm-mc-22", "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1201", "-filetype=null", path, runs=2
        )
        bench.compare(f"check: {name}", ours, "llvm-mc", peer, 20)
    small = bench.measure(bench.wavesim, "check", ROOT / "examples/kernels/saxpy.s", runs=200)
    bench.report(
        "check: saxpy.s, whole process", f"{small.seconds * 1e3:.2f} ms (goal 3)", small.seconds < 3e-3
    )


def growth(bench):
    for shape in shapes.SHAPES:
        # Each of those barriers is a fault with dozens of stores in flight, which takes much memory.
        largest = 60_000 if shape == "barriers" else 600_000
        for command in ("check", "fix"):
            taken = []
            for size in (largest // 10, largest):
                path = bench.scratch / "shape.s"
                path.write_text(shapes.kernel(shape, size))
                taken.append(bench.measure(bench.wavesim, command, path, runs=3, statuses=(0, 1)))
            time, memory = taken[1].cpu_seconds / taken[0].cpu_seconds, taken[1].peak_mib / taken[0].peak_mib
            text = f"{taken[1].cpu_seconds:.2f} s, {taken[1].peak_mib:.0f} MiB: "
            text += f"{time:.1f} and {memory:.1f} times a tenth"
            bench.report(
                f"{command}: {largest:,} instructions of {shape}", text, max(time, memory) <= MOST_GROWTH
            )


def mutation(bench):
    for target in corpus.FAMILIES:
        made = mutants.mutate(corpus.kernels(23, 20, target, "-O2"), target)
        early = [mutant for mutant in made if mutants.reads_too_early(mutant, target)]
        caught, early_caught = (sum(mutant.is_caught for mutant in some) for some in (made, early))
        text = f"{caught} of {len(made)} ({caught / len(made):.0%}); "
        text += f"of those that surely read early, {early_caught} of {len(early)}"
        bench.report(f"mutants caught on {target}", text, early_caught == len(early))
        for kind, count in Counter(
            mutants.kind_of_survivor(mutant) for mutant in made if not mutant.is_caught
        ).most_common():
            bench.report("", f"{count} {kind}")


def run(bench):
    speed(bench)
    growth(bench)
    mutation(bench)
