"""Compiler output with its waits stripped and put back by `fix`, beside the compiler's own."""

from tests.check import corpus
from tests.fix.stripping import count_waits, strip
from tests.support.tools import wavesim, wavesim_json


def refit(bench, path):
    fixed = bench.scratch / "fixed.s"
    wavesim("fix", "--allow", "sys-store", "-", "-o", fixed, stdin=strip(path.read_text()), status=0)
    return fixed


def compare_waits(bench, name, path, fixed, has_goal=True):
    ours, theirs = count_waits(fixed.read_text()), count_waits(path.read_text())
    bench.report(f"fix: waits in {name}", f"{ours}; LLVM {theirs}", ours <= theirs if has_goal else None)


def run(bench):
    for target in corpus.FAMILIES:
        path = corpus.kernels(23, 20, target, "-O2")
        compare_waits(bench, f"{target} kernels, -O2", path, refit(bench, path), target == "gfx1200")
    module = corpus.module(24, 20, gpu_only=False)
    for level in ("-O0", "-O2"):
        path = module.assembly("gfx1201", level)
        fixed = refit(bench, path)
        compare_waits(bench, f"gfx1201 kernels, {level}", path, fixed)
        cycles = {path: 0, fixed: 0}
        for kernel in module.kernels:
            for program in cycles:
                cycles[program] += wavesim_json("run", program, *kernel.run_options(bench.scratch))["cycles"]
            assert kernel.dumped(bench.scratch) == module.run_on_host(kernel)
        bench.report(f"fix: cycles of those kernels, {level}", f"{cycles[fixed]}; LLVM {cycles[path]}")
