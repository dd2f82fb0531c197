"""Generated kernels give the same values in `wavesim run` as on the host."""

import os

import pytest

from tests.support.kernels import generate
from tests.support.tools import needs_llvm, wavesim_json

TRUE16 = ["-Xclang", "-target-feature", "-Xclang", "+real-true16"]
# Clang's options, and whether waves have 64 lanes.
BUILDS = {
    "O2": (["-O2"], False),
    "O2-wave64": (["-O2"], True),
    "O0": (["-O0"], False),
    "O0-wave64": (["-O0"], True),
    "O2-true16": (["-O2", *TRUE16], False),
    "Os-cumode": (["-Os", "-mcumode"], False),
}
# For a longer search: WAVESIM_SEEDS=500 pytest-3 tests/exec/test_differential.py
# Read the assembly before blaming the simulator. LLVM 22 turns an f32 product that is rounded to f16 into
# v_fma_mixlo_f16 with an addend of +0, which loses a negative zero (seeds 158, 268, 303 and 324), and with
# true16 it can lose copysign's second argument.
SEEDS = range(int(os.environ.get("WAVESIM_SEEDS", 3)))


@needs_llvm
@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("seed", SEEDS)
def test_values_match_the_host(seed, build, tmp_path):
    module = generate(seed, kernels=4)
    options, wave64 = BUILDS[build]
    assembly = module.assembly("gfx1201", *options, wave64=wave64)
    for kernel in module.kernels:
        assert wavesim_json("run", assembly, *kernel.run_options(tmp_path), status=0)["findings"] == []
        same = kernel.dumped(tmp_path) == module.run_on_host(kernel)
        assert same, f"{kernel.name} in {assembly}"
