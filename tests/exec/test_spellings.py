"""Assembly text computes what the object that llvm-mc makes of it computes, however it is spelt."""

import os
import random

import pytest

from tests.exec import spellings
from tests.support.tools import llvm, needs_llvm, wavesim

pytestmark = needs_llvm

SPELLINGS_OF_EACH = 12


def results(path, lines, folder):
    size = spellings.STEP_BYTES
    buffers = ["--arg", f"buffer:{size * len(lines)}", "--arg", f"buffer:@{folder}/inputs"]
    wavesim("run", path, "--block", 32, *buffers, "--dump", f"0={folder}/results", status=0)
    with open(folder / "results", "rb") as dump:
        return [dump.read(size) for _ in lines]


@pytest.mark.parametrize("seed", range(int(os.environ.get("WAVESIM_SEEDS", 1))))
@pytest.mark.parametrize("target", ["gfx1201", "gfx1250"])
def test_text_and_object_execute_alike(seed, target, tmp_path):
    chance = random.Random(seed)
    templates = spellings.templates(target)
    lines = [spellings.respell(line, chance) for line in templates * SPELLINGS_OF_EACH]
    lines = spellings.legal(lines, target)
    assert len(templates) > 600 and len(lines) > 4 * len(templates)
    (tmp_path / "inputs").write_bytes(chance.randbytes(2048))
    (tmp_path / "k.s").write_text(spellings.kernel(lines, target))
    llvm("llvm-mc", *spellings.options(target), "-filetype=obj", tmp_path / "k.s", "-o", tmp_path / "k.o")
    text, binary = (results(tmp_path / name, lines, tmp_path) for name in ("k.s", "k.o"))
    assert len(set(text)) > len(templates)
    assert [line for line, one, other in zip(lines, text, binary) if one != other] == []
