"""OpenCL C and HIP as input."""

import os
import struct

import pytest

from tests.object.forms import check, write
from tests.support.tools import needs_llvm, wavesim

pytestmark = needs_llvm

NO_ROCM = {**os.environ, "ROCM_PATH": "/nonexistent", "HIP_PATH": "/nonexistent"}
SOURCES = {
    "k.cl": """\
#include "factor.h"
kernel void scale(global int *out) {
    local int shared[64];
    shared[get_local_id(0)] = get_global_id(0) * FACTOR + OFFSET;
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = shared[get_local_id(0) ^ 63];
}
""",
    "k.hip": """\
#include "factor.h"
__global__ __launch_bounds__(64) void scale(int *out) {
    int i = __builtin_amdgcn_workitem_id_x() + 64 * __builtin_amdgcn_workgroup_id_x();
    out[i] = (i ^ 63) * FACTOR + OFFSET;
}
""",
}


@pytest.fixture(params=SOURCES)
def arguments(request, tmp_path):
    write(tmp_path / "my headers/factor.h", "#define FACTOR 3\n")
    source = write(tmp_path / request.param, SOURCES[request.param])
    return [source, "-I", tmp_path / "my headers", "-DOFFSET=5"]


def test_run_compiles_with_includes_and_macros(tmp_path, arguments):
    launch = ["--kernel=scale", "--grid=2", "--block=64", "--arg=buffer:512", f"--dump=0={tmp_path}/out"]
    wavesim("run", *arguments, *launch, status=0, env=NO_ROCM)
    assert (tmp_path / "out").read_bytes() == struct.pack("<128i", *((i ^ 63) * 3 + 5 for i in range(128)))


def test_check_compiles_for_each_target(arguments):
    report = check(*arguments, "--target=gfx942,gfx1100", status=0, env=NO_ROCM)
    assert [verdict["target"] for verdict in report["verdicts"]] == ["gfx942", "gfx1100"]


def test_fix_gives_assembly_and_leaves_the_source(arguments):
    assert "s_endpgm" in wavesim("fix", *arguments, status=0, env=NO_ROCM).stdout
    wavesim("fix", "--in-place", *arguments, status=2, env=NO_ROCM)
    assert arguments[0].read_text() == SOURCES[arguments[0].name]


def test_compile_errors_are_located(arguments):
    stderr = wavesim("check", *arguments[:3], status=2, env=NO_ROCM).stderr
    assert stderr.startswith(f"{arguments[0]}:4:") and "undeclared identifier 'OFFSET'" in stderr
    assert "name its folder with -I" in wavesim("check", arguments[0], status=2, env=NO_ROCM).stderr
    assert "no-clang was not found" in wavesim("check", *arguments, "--clang=no-clang", status=2).stderr


def test_a_finding_names_the_line_that_called_a_librarys_inlined_function(tmp_path):
    write(tmp_path / "usr/include/hip/bump.h", "static int bump(int x) {\n  return 3 + x;\n}\n")
    source = "#include <hip/bump.h>\nkernel void k(global int *p) {\n  int x;\n"
    source += '  __asm volatile("global_load_b32 %0, %1, off" : "=v"(x) : "v"(p));\n  *p = bump(x);\n}\n'
    arguments = [write(tmp_path / "k.cl", source), "-I", tmp_path / "usr/include"]
    assert "k.cl:5:8: error" in wavesim("check", *arguments, status=1, env=NO_ROCM).stdout


def test_hip_has_its_indices_where_no_device_library_knows_the_target(tmp_path):
    header = "#define __global__ __attribute__((global))\n"
    header += "".join(
        f'extern "C" __attribute__((device)) unsigned long __ockl_get_{name}(unsigned);\n'
        for name in ["local_id", "group_id", "local_size", "num_groups"]
    )
    write(tmp_path / "rocm/include/hip/hip_runtime.h", header)
    write(tmp_path / "rocm/include/hip/hip_version.h", "#define HIP_VERSION_MAJOR 6\n")
    source = "#include <hip/hip_runtime.h>\n__global__ void k(int *p) {\n"
    source += "p[__ockl_get_group_id(0) * __ockl_get_local_size(0) + __ockl_get_local_id(0)] =\n"
    source += "__ockl_get_num_groups(0); }\n"
    launch = ["--target=gfx1250", "--grid=3", "--block=5", "--arg=buffer:60", f"--dump=0={tmp_path}/out"]
    launch += ["-I", tmp_path / "rocm/include", "--clang-option=-nogpuinc"]
    wavesim("run", write(tmp_path / "k.hip", source), *launch, status=0, env=NO_ROCM)
    assert (tmp_path / "out").read_bytes() == struct.pack("<15i", *[3] * 15)
