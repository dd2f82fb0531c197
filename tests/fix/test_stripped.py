"""`fix` puts back what compiled kernels need, with no more waits than LLVM used."""

import pytest

from tests.check import corpus
from tests.fix.stripping import count_waits, strip, without_waits
from tests.support.tools import llvm, needs_llvm, wavesim

pytestmark = needs_llvm


def refit(original, target, folder):
    text = original.read_text()
    wavesim("check", "--allow", "sys-store", "-", stdin=strip(text), status=1)
    fixed = folder / "fixed.s"
    wavesim("fix", "--allow", "sys-store", "-", "-o", fixed, stdin=strip(text), status=0)
    llvm("llvm-mc", "-triple=amdgcn-amd-amdhsa", f"-mcpu={target}", "-filetype=null", fixed)
    wavesim("check", "--strict", "--allow", "sys-store", fixed, status=0)
    assert without_waits(fixed.read_text()) == without_waits(text)
    assert count_waits(fixed.read_text()) <= count_waits(text)
    return fixed


@pytest.mark.parametrize("target", ["gfx900", "gfx942", "gfx1030", "gfx1100", "gfx1200", "gfx1250"])
def test_it_assembles_and_passes(target, tmp_path):
    refit(corpus.kernels(5, 5, target, "-O2"), target, tmp_path)


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_it_computes_the_same_values(level, tmp_path):
    module = corpus.module(7, 3, gpu_only=False)
    fixed = refit(module.assembly("gfx1201", level), "gfx1201", tmp_path)
    for kernel in module.kernels:
        wavesim("run", fixed, *kernel.run_options(tmp_path), status=0)
        assert kernel.dumped(tmp_path) == module.run_on_host(kernel)
