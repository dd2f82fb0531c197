"""Compiled matrix kernels are clean, and with any one run of s_nop or v_nop removed they are not."""

import re
from pathlib import Path

import pytest

from tests.support.kernels import compile_cached
from tests.support.tools import needs_llvm, wavesim_json

SOURCE = (Path(__file__).parent / "matrix_kernels.cl").read_text()
TARGETS = ["gfx1201", "gfx1250", "gfx90a", "gfx942", "gfx950"]
NOP_RUN = re.compile(r"(?:^\s*[sv]_nop\b.*\n)+", re.M)
KERNEL = re.compile(r"^(\w+):.*?^\.Lfunc_end", re.M | re.S)
WITHOUT_VOPD = ["-mllvm", "-amdgpu-enable-vopd=0"]

pytestmark = needs_llvm


def compiled(target, *options):
    machine = ["--target=amdgcn-amd-amdhsa", f"-mcpu={target}", "-mllvm", "-amdgpu-internalize-symbols"]
    return compile_cached(SOURCE, ".s", *machine, "-cl-std=CL2.0", "-nogpulib", "-S", *options, language="cl")


def write_mutants(text, folder):
    """The Nth file lacks the Nth run of every kernel. Returns the files and kernels that were changed."""
    runs = {kernel[1]: list(NOP_RUN.finditer(text, *kernel.span())) for kernel in KERNEL.finditer(text)}
    mutants = set()
    for index in range(max(map(len, runs.values()))):
        path, mutated = folder / f"{index}.s", text
        for name, found in reversed(runs.items()):
            if index < len(found):
                mutated = mutated[: found[index].start()] + mutated[found[index].end():]
                mutants.add((str(path), name))
        path.write_text(mutated)
    return mutants


def mutant_rate(target, folder):
    """How many mutants are caught, and how many there are."""
    caught = total = 0
    for level in ("-O1", "-O3"):
        path = compiled(target, level, *(WITHOUT_VOPD if target == "gfx1250" else []))
        assert not wavesim_json("check", path)["findings"]
        (folder / level).mkdir()
        mutants = write_mutants(path.read_text(), folder / level)
        found = wavesim_json("check", "-j", "1", folder / level)["findings"]
        flagged = {(finding["file"], finding["kernel"]) for finding in found if finding["severity"] != "note"}
        assert flagged <= mutants
        caught, total = caught + len(flagged), total + len(mutants)
    return caught, total


@pytest.mark.parametrize("target", TARGETS)
def test_removed_nops_are_caught(target, tmp_path):
    """The rest are s_nops before a lane mask or carry is read, and v_nops that others make needless."""
    caught, total = mutant_rate(target, tmp_path)
    print(f"{target}: {caught} of {total}")
    assert total >= 8
    assert caught >= 0.95 * total


def test_llvm_22_overlooks_what_a_vopd_pair_writes():
    """Later releases guard these places."""
    findings = wavesim_json("check", compiled("gfx1250", "-O3"))["findings"]
    kinds = {(finding["rule"], finding["instruction"][:6]) for finding in findings}
    assert kinds == {("wait-state", "v_dual")}
