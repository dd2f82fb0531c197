"""The kernels of examples/tuning, before and after each tuning."""

from dataclasses import dataclass

from tests.run.snippets import EXAMPLES, arguments
from tests.support.kernels import compile_for_gpu
from tests.support.tools import wavesim_json

SOURCE = EXAMPLES.parent / "tuning" / "tunings.cl"


def assembly(wave64=False):
    options = ["-cl-std=CL2.0", "-O2", "-ffp-contract=fast", "-gline-tables-only", "-I", str(SOURCE.parent)]
    text = f'#line 1 "{SOURCE}"\n{SOURCE.read_text()}'
    return compile_for_gpu(text, "gfx1201", *options, wave64=wave64, language="cl")


def report(kernel, grid, *options, wave64=False):
    launch = ["--kernel", kernel, "--grid", grid, *arguments("buffer:16M", "buffer:16M")]
    return wavesim_json("run", assembly(wave64), *launch, *options, status=0)


@dataclass(frozen=True)
class Tuning:
    name: str
    before: str
    after: str
    grid: object
    cause: str  # As the report on `before` must word it.
    wave64_after: bool = False

    def reports(self):
        after = report(self.after, self.grid, wave64=self.wave64_after)
        return report(self.before, self.grid), after


TUNINGS = [
    Tuning("coalescing a transpose", "transpose_direct", "transpose_tiled", "16,16", "uncoalesced accesses"),
    Tuning("padding a tile", "tile_plain", "tile_padded", 128, "bank conflicts"),
    Tuning("arrays for fields", "field_of_structures", "field_as_array", 256, "uncoalesced accesses"),
    Tuning("prefetching", "sum_one_by_one", "sum_prefetched", 64, "1.0 loads of 4 bytes a lane in flight"),
    Tuning("wider loads", "copy_bytes", "copy_vectors", 32, "loads of 1 byte a lane"),
    Tuning("privatised atomics", "histogram_global", "histogram_private", 128, "atomics that contend"),
    Tuning("fewer registers", "chain_many_registers", "chain_lean", 512, "limited by its 256 VGPRs"),
    Tuning("less LDS", "chain_much_lds", "chain_lean", 512, "limited by its 40000 bytes of LDS"),
    Tuning("single precision", "polynomial_double", "polynomial", 64, "double precision"),
    Tuning("independent chains", "polynomial_one_chain", "polynomial", 32, "waiting for ALU results"),
    Tuning("wave64", "polynomial", "polynomial", 256, "VOPD or wave64", wave64_after=True),
    Tuning("an array in registers", "array_in_scratch", "array_in_registers", 128, "scratch memory"),
]
