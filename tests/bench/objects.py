"""`check` on code objects, beside the time that llvm-objdump takes just to list them."""

from tests.object import forms
from tests.support.kernels import generate
from tests.support.tools import llvm

LIBRARY = "hipblaslt-hgemm-gfx1201.co"
MODULES = 16
LIBRARY_PEAK_MIB = 300


def compare(bench, name, ours, listed, goal=None, runs=7):
    checking = bench.measure(bench.wavesim, "check", "-j1", ours, statuses=(0, 1))
    listing = bench.measure("llvm-objdump-22", "-d", *listed, runs=runs)
    bench.compare(name, checking, "llvm-objdump", listing, goal)
    return checking


def compiled_objects(bench, target):
    folder = bench.scratch / f"objects-{target}"
    folder.mkdir()
    objects = []
    for seed in range(MODULES):
        text = generate(seed, kernels=8, gpu_only=True).assembly(target, "-O2").read_text()
        objects.append(forms.assemble(text, folder / f"{seed}.o", target))
    # The modules use the same names, which does no harm to a file that is never loaded.
    linked = forms.link(bench.scratch / f"all-{target}.hsaco", *objects, "-z", "muldefs")
    compare(bench, f"check, {target} library of {MODULES} compiled modules", linked, [linked], goal=2)
    compare(bench, f"check, {target} folder of those modules", folder, objects, goal=2)
    # Loading libLLVM is most of either program's time here.
    compare(bench, f"check, one {target} module", objects[0], objects[:1])


def library(bench):
    path = next(bench.data.rglob(LIBRARY), None) if bench.data else None
    if not path:
        bench.skip("check, hipBLASLt library", f"--data has no {LIBRARY}")
        return
    unbundled = bench.scratch / "library.hsaco"
    entry = f"--targets=hipv4-{forms.TRIPLE}--gfx1201"
    llvm("clang-offload-bundler", "--unbundle", "--type=o", entry, f"--input={path}", f"--output={unbundled}")
    peak = compare(bench, "check, hipBLASLt library", path, [unbundled], goal=20, runs=1).peak_mib
    bench.report("check, hipBLASLt library: memory", f"{peak:.0f} MiB", peak < LIBRARY_PEAK_MIB)


def run(bench):
    for target in ["gfx1201", "gfx942"]:
        compiled_objects(bench, target)
    library(bench)
