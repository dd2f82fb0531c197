"""Compiler output to check: generated kernels, libclc's functions, and shaders."""

import functools
from pathlib import Path

from tests.support.kernels import generate
from tests.support.tools import cached_file, llvm

SOURCES = Path(__file__).parent / "sources"
LIBCLC = Path("/usr/lib/clc/amdgcn-amd-amdhsa.bc")
# One of each kind of counter, cache and hazard.
FAMILIES = ["gfx900", "gfx90a", "gfx942", "gfx1010", "gfx1030", "gfx1100", "gfx1200", "gfx1250"]


def cached(tool, *arguments, suffix=".s", key=""):
    return cached_file((tool, arguments, key), suffix, lambda path: llvm(tool, *arguments, "-o", path))


def libclc(pattern, target, *options):
    """The functions whose unmangled names match."""
    subset = cached("llvm-extract", f"--rfunc=^_Z[0-9]+({pattern})", "--recursive", LIBCLC, suffix=".bc")
    return cached("llc", f"-mcpu={target}", *options, subset)


def shaders(name, target, *options):
    source = SOURCES / f"{name}.ll"
    return cached(
        "llc", "-mtriple=amdgcn--amdpal", f"-mcpu={target}", *options, source, key=source.read_text()
    )


@functools.cache
def module(seed, kernels, gpu_only=True):
    return generate(seed, kernels=kernels, gpu_only=gpu_only)


def kernels(seed, count, target, *options, wave64=False):
    return module(seed, count).assembly(target, *options, wave64=wave64)
