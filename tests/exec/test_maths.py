"""Division and square roots bit for bit, and libclc's functions against the host's, on awkward numbers."""

import ctypes
import ctypes.util
import math
import random
import struct
from pathlib import Path

import pytest

from tests.support.kernels import compile_for_gpu
from tests.support.tools import needs_llvm, wavesim

pytestmark = needs_llvm

LIBCLC = Path("/usr/lib/clc/amdgcn-amd-amdhsa.bc")
LIBM = ctypes.CDLL(ctypes.util.find_library("m"))
COUNT = 4096
BOTH_TARGETS = pytest.mark.parametrize("target", ["gfx1201", "gfx1250"])
# The code for `struct`, and the bits of the exponent and the mantissa.
FORMATS = {"half": ("e", 5, 10), "float": ("f", 8, 23), "double": ("d", 11, 52)}
# The error in units of the last place that OpenCL allows.
TOLERANCES = {
    "sin": 4, "cos": 4, "tan": 5, "atan": 5, "asin": 4, "exp": 3, "exp2": 3, "log": 3, "log1p": 2, "tanh": 5,
    "erf": 16, "pow": 16, "atan2": 6, "hypot": 4, "fmod": 0, "remainder": 0,
}
# libclc 22 gets these wrong on any machine when the second argument is denormal or huge.
MODERATE_ONLY = {"pow", "fmod", "remainder"}
BINARY = {"pow", "atan2", "hypot", "fmod", "remainder"}


def awkward_numbers(type_, seed, moderate_only=False):
    """Moderate numbers, any others, and those with extreme exponents or few mantissa bits."""
    code, exponent_bits, mantissa_bits = FORMATS[type_]
    rng, top = random.Random(seed), 2**exponent_bits - 1
    numbers = []
    for _ in range(COUNT):
        exponents = [top // 2 + rng.randint(-4, 4)]
        if not moderate_only:
            exponents += [rng.randint(0, top), rng.choice([0, 1, top - 2, top - 1, top])]
        mantissa = rng.getrandbits(mantissa_bits) & rng.choice([-1, -1, 3, 3 << mantissa_bits - 2])
        word = (rng.getrandbits(1) << exponent_bits | rng.choice(exponents)) << mantissa_bits | mantissa
        numbers += struct.unpack(code, word.to_bytes(struct.calcsize(code), "little"))
    return [math.nan if math.isnan(number) else number for number in numbers]


def kernel(name, type_, expression):
    return f"""kernel void {name}(global {type_} *x, global const {type_} *y) {{
        uint i = __builtin_amdgcn_workgroup_id_x() * 256 + __builtin_amdgcn_workitem_id_x();
        {type_} a = x[i], b = y[i];
        x[i] = {expression};
    }}\n"""


def compile_opencl(source, target, *options):
    source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + source
    return compile_for_gpu(source, target, "-O2", *options, language="cl")


def worst_error(assembly, name, type_, reference, tmp_path):
    """In units of the last place, with the arguments that gave it."""
    code = FORMATS[type_][0]
    a, b = awkward_numbers(type_, 1), awkward_numbers(type_, 2, name.removeprefix("k_") in MODERATE_ONLY)
    x, y = tmp_path / "x.bin", tmp_path / "y.bin"
    x.write_bytes(struct.pack(f"{COUNT}{code}", *a))
    y.write_bytes(struct.pack(f"{COUNT}{code}", *b))
    launch = ["--kernel", name, "--grid", COUNT // 256, "--block", 256, "--dump", f"0={x}"]
    wavesim("run", assembly, *launch, "--arg", f"buffer:@{x}", "--arg", f"buffer:@{y}", status=0)
    results = struct.unpack(f"{COUNT}{code}", x.read_bytes())
    return max((abs(rank(code, r) - rank(code, reference(*pair))), *pair) for r, *pair in zip(results, a, b))


def rank(code, value):
    """The place of the nearest number of a format in the order of all of them."""
    if math.isnan(value):
        return 2**70
    try:
        magnitude = struct.pack(code, abs(value))
    except OverflowError:
        magnitude = struct.pack(code, math.inf)
    return int.from_bytes(magnitude, "little") * int(math.copysign(1, value))


def divide(a, b):
    return a / b if b else a * math.copysign(math.inf, b)


def libm(name):
    """The host's function, as one of two arguments."""
    count = 2 if name in BINARY else 1
    function = ctypes.CFUNCTYPE(*[ctypes.c_double] * (count + 1))((name, LIBM))
    return lambda *arguments: function(*arguments[:count])


@BOTH_TARGETS
@pytest.mark.parametrize("type_", FORMATS)
def test_division_and_square_root_are_correctly_rounded(type_, target, tmp_path):
    source = kernel("quotient", type_, "a / b") + kernel("root", type_, "__builtin_elementwise_sqrt(a)")
    assembly = compile_opencl(source, target, "-cl-fp32-correctly-rounded-divide-sqrt")
    for name, reference in (("quotient", divide), ("root", libm("sqrt"))):
        error, *arguments = worst_error(assembly, name, type_, reference, tmp_path)
        assert error == 0, (name, arguments)


@pytest.mark.skipif(not LIBCLC.exists(), reason="libclc is not installed")
@BOTH_TARGETS
@pytest.mark.parametrize("name", TOLERANCES)
@pytest.mark.parametrize("type_", ["float", "double"])
def test_libclc_is_as_accurate_as_opencl_demands(type_, name, target, tmp_path):
    source = "".join(kernel(f"k_{f}", type_, f"{f}(a, b)" if f in BINARY else f"{f}(a)") for f in TOLERANCES)
    assembly = compile_opencl(source, target, "-Xclang", "-mlink-builtin-bitcode", "-Xclang", str(LIBCLC))
    error, *arguments = worst_error(assembly, f"k_{name}", type_, libm(name), tmp_path)
    assert error <= TOLERANCES[name], arguments
