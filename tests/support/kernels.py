"""A seeded generator of race-free kernels, in C that clang compiles for both the GPU and the host.

    module = generate(seed, kernels=8)                    # module.source is the C text
    path = module.assembly("gfx1201", "-O2", wave64=True)  # compiled once, and kept in the test cache
    for kernel in module.kernels:
        wavesim("run", path, *kernel.run_options(folder))  # dumps the results into the folder
        assert kernel.dumped(folder) == module.run_on_host(kernel)

Kernels mix arithmetic in every type, divergent and uniform control flow, LDS and global exchanges across
barriers, private arrays, generic pointers, atomics, direct and indirect calls, and constant tables. With
`gpu_only` they also have volatile, nontemporal, d16 and buffer accesses, ordered atomics, fences and
cross-lane operations; these have no host version, but are still free of races. All compile for gfx900 to
gfx1250. LLVM 22 now and then breaks the `sys-store` rule in them.

`python3 -m tests.support.kernels SEED` prints a module's source.
"""

import ctypes
import functools
import random
import sys
from dataclasses import dataclass
from pathlib import Path

from tests.support.generator.expressions import COMMON_TYPES, INPUT_BYTES, TABLE_SIZE
from tests.support.generator.statements import OUT_WORDS, TOTALS_BYTES, Body
from tests.support.tools import cached_file, llvm

SOURCES = Path(__file__).parent / "generator"
INPUT = random.Random(0).randbytes(INPUT_BYTES)
GRID = 2
# These leave C no freedom in how it computes.
EXACT = ["-w", "-fwrapv", "-fno-strict-aliasing", "-fno-math-errno", "-ffp-contract=off"]
EXACT += ["-Xclang", "-ffloat16-excess-precision=none", "-Xclang", "-fbfloat16-excess-precision=none"]


def compile_cached(source, suffix, *options, language="c"):
    """The path of what clang makes of C text."""
    def make(path):
        llvm("clang", "-x", language, "-", *EXACT, *options, "-o", path, stdin=source)

    return cached_file((source, options, language), suffix, make)


def compile_for_gpu(source, target="gfx1201", *options, wave64=False, language="c"):
    """The path of the assembly. Targets before gfx1010 always have 64 lanes, and gfx1250 always 32."""
    machine = ["--target=amdgcn-amd-amdhsa", f"-mcpu={target}", *(["-mwavefrontsize64"] if wave64 else [])]
    return compile_cached(source, ".s", *machine, "-nogpulib", "-S", *options, language=language)


@dataclass(frozen=True)
class Kernel:
    """Takes the input, a zeroed buffer with a part for each work-item, zeroed atomic totals, and a number."""

    name: str
    block: int
    salt: int

    @property
    def out_bytes(self):
        return 4 * OUT_WORDS * GRID * self.block

    def run_options(self, folder):
        """What follows `wavesim run FILE`."""
        (folder / "in.bin").write_bytes(INPUT)
        buffers = [f"@{folder}/in.bin", self.out_bytes, TOTALS_BYTES]
        return [
            *("--kernel", self.name, "--grid", str(GRID), "--block", str(self.block)),
            *(word for buffer in buffers for word in ("--arg", f"buffer:{buffer}")),
            *("--arg", f"u32:{self.salt}"),
            *("--dump", f"1={folder}/out.bin", "--dump", f"2={folder}/totals.bin"),
        ]

    def dumped(self, folder):
        return (folder / "out.bin").read_bytes(), (folder / "totals.bin").read_bytes()


@dataclass(frozen=True)
class Module:
    source: str
    kernels: tuple

    def assembly(self, target="gfx1201", *options, wave64=False):
        """`options` are clang's, such as -O2, -g or -mcumode."""
        return compile_for_gpu(self.source, target, *options, wave64=wave64)

    @functools.cached_property
    def host_library(self):
        source = self.source + (SOURCES / "host.c").read_text()
        return ctypes.CDLL(str(compile_cached(source, ".so", "-shared", "-fPIC", "-lm")))

    def run_on_host(self, kernel):
        """What `Kernel.dumped` should give."""
        library = self.host_library
        out, totals = ctypes.create_string_buffer(kernel.out_bytes), ctypes.create_string_buffer(TOTALS_BYTES)
        library.host_launch(library[kernel.name], GRID, kernel.block, INPUT, out, totals, kernel.salt)
        return out.raw, totals.raw


def write_function(rng, name, type_, functions):
    body = Body(rng, functions, gpu_only=False)
    body.varying["u32"] += ["id", "hash"]
    body.varying[type_].append("argument")
    body.uniform["u32"].append("5u")
    body.emit("u32 hash = id;")
    body.declare(rng.choice(COMMON_TYPES), uniform=False)
    body.statements(rng.randint(1, 3))
    body.emit(f"return {body.value(type_, 1)} + ({type_})(hash % 99);")
    return f"CALLED {type_} {name}(GLOBAL const u32 *in, u32 id, {type_} argument)\n{{\n{body.text()}\n}}\n"


def write_kernel(rng, kernel, functions, statements, gpu_only):
    body = Body(rng, functions, gpu_only, kernel.block)
    body.varying["u32"] += ["id", "local", "hash"]
    body.uniform["u32"] += ["salt", "group"]
    body.emit(f"SHARED u32 own[{kernel.block}];")
    body.emit(f"u32 local = LOCAL_ID, group = GROUP_ID, id = group * {kernel.block} + local, hash = id;")
    body.emit(f"GLOBAL u32 *mine = out + id * {OUT_WORDS};")
    body.emit("own[local] = id;")
    for index, type_ in enumerate(rng.choices(COMMON_TYPES, k=9)):
        body.declare(type_, uniform=index < 3)
    body.statements(statements)
    body.emit("mine[0] = mix(hash, own[local]);")
    parameters = "GLOBAL const u32 *restrict in, GLOBAL u32 *out, GLOBAL u32 *totals, u32 salt"
    return f"KERNEL({kernel.block}) {kernel.name}({parameters})\n{{\n{body.text()}\n}}\n"


def generate(seed, kernels=1, statements=24, gpu_only=False):
    """A module of kernels named k0, k1, ..., each of about that many statements."""
    rng = random.Random(seed)
    values = ", ".join(str(rng.randint(-30000, 30000)) for _ in range(TABLE_SIZE))
    parts = [(SOURCES / "prelude.h").read_text(), f"static const i32 table[] = {{{values}}};\n"]
    functions = []
    for index, type_ in enumerate(["u32", rng.choice(COMMON_TYPES), "u32", rng.choice(COMMON_TYPES)]):
        parts.append(write_function(rng, f"function{index}", type_, functions[-1:]))
        functions.append((f"function{index}", type_))
    made = [Kernel(f"k{i}", rng.choice([64, 80, 96, 128]), rng.getrandbits(31)) for i in range(kernels)]
    parts += [write_kernel(rng, kernel, functions, statements, gpu_only) for kernel in made]
    return Module("\n".join(parts), tuple(made))


if __name__ == "__main__":
    print(generate(int(sys.argv[1])).source)
