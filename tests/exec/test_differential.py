"""Generated kernels give the same values in `wavesim run` as on the host."""

import os
import struct

import pytest

from tests.support.kernels import compile_for_gpu, generate
from tests.support.tools import llvm, needs_llvm, wavesim, wavesim_json

TRUE16 = ["-Xclang", "-target-feature", "-Xclang", "+real-true16"]
PRELOAD = ["-mllvm", "-amdgpu-kernarg-preload-count=8"]
# Clang's options, and whether waves have 64 lanes. The target is gfx1201 unless the name starts with another.
BUILDS = {
    "O2": (["-O2"], False),
    "O2-wave64": (["-O2"], True),
    "O0": (["-O0"], False),
    "O0-wave64": (["-O0"], True),
    "O2-true16": (["-O2", *TRUE16], False),
    "Os-cumode": (["-Os", "-mcumode"], False),
    "gfx1250-O0": (["-O0"], False),
    "gfx1250-O2": (["-O2", *PRELOAD], False),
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
    target = "gfx1250" if build.startswith("gfx1250") else "gfx1201"
    assembly = module.assembly(target, *options, wave64=wave64)
    for kernel in module.kernels:
        assert wavesim_json("run", assembly, *kernel.run_options(tmp_path), status=0)["findings"] == []
        same = kernel.dumped(tmp_path) == module.run_on_host(kernel)
        assert same, f"{kernel.name} in {assembly}"


@needs_llvm
def test_a_kernel_that_needs_every_bank_of_vgprs(tmp_path):
    """The volatile accesses keep 800 values alive at once."""
    source = """kernel __attribute__((reqd_work_group_size(32, 1, 1))) void turn(volatile global uint *rows) {
        uint held[800];
        rows += __builtin_amdgcn_workitem_id_x();
        _Pragma("unroll") for (uint i = 0; i < 800; i++) held[i] = rows[32 * i];
        _Pragma("unroll") for (uint i = 0; i < 800; i++) rows[32 * i] = held[799 - i] * 3 + held[i / 2]; }"""
    path = compile_for_gpu(source, "gfx1250", "-O2", language="cl")
    assert "/*v800*/" in path.read_text()
    data = tmp_path / "rows"
    data.write_bytes(struct.pack("<25600I", *range(25600)))
    wavesim_json("run", path, "--arg", f"buffer:@{data}", "--dump", f"0={data}", status=0)
    expected = [(32 * (799 - i) + lane) * 3 + 32 * (i // 2) + lane for i in range(800) for lane in range(32)]
    assert data.read_bytes() == struct.pack("<25600I", *expected)


@needs_llvm
def test_workgroups_know_their_place_in_a_cluster(tmp_path):
    source = """define amdgpu_kernel void @k(ptr addrspace(1) %out) "amdgpu-cluster-dims"="2,3,1" {
        %x = call i32 @llvm.amdgcn.workgroup.id.x()
        %y = call i32 @llvm.amdgcn.workgroup.id.y()
        %member = call i32 @llvm.amdgcn.cluster.workgroup.flat.id()
        %place = getelementptr [4 x i32], ptr addrspace(1) %out, i32 %y, i32 %x
        store i32 %member, ptr addrspace(1) %place
        ret void }"""
    path, out = tmp_path / "k.s", tmp_path / "out"
    llvm("llc", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx1250", "-o", path, stdin=source)
    wavesim("run", path, "--grid", "4,3", "--arg", "buffer:48", "--dump", f"0={out}", status=0)
    assert struct.unpack("<12I", out.read_bytes()) == (0, 1, 0, 1, 2, 3, 2, 3, 4, 5, 4, 5)
    assert "whole clusters of 2,3,1" in wavesim("run", path, "--grid", 3, status=2).stderr
