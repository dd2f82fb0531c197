"""`fix` puts back the wait states of compiled matrix kernels, with no slot to spare."""

import re

import pytest

from tests.hazards.test_nop_mutants import NOP_RUN, TARGETS, WITHOUT_VOPD, compiled
from tests.support.tools import needs_llvm, wavesim, wavesim_json

NOP = re.compile(r"^\s*(?:s_nop (\d+)|v_nop)\n", re.M)


def slots(text):
    return sum(int(count or 0) + 1 for count in NOP.findall(text))


def with_one_slot_less(text, nop):
    shorter = f"\ts_nop {int(nop[1]) - 1}\n" if int(nop[1] or 0) else ""
    return text[:nop.start()] + shorter + text[nop.end():]


@needs_llvm
@pytest.mark.parametrize("target", TARGETS)
def test_every_slot_is_needed(target, tmp_path):
    original = compiled(target, *WITHOUT_VOPD).read_text()
    fixed = wavesim("fix", "-", stdin=NOP_RUN.sub("", original), status=0).stdout
    assert 0 < slots(fixed) <= slots(original)
    nops = list(NOP.finditer(fixed))
    for i, nop in enumerate(nops):
        (tmp_path / f"{i}.s").write_text(with_one_slot_less(fixed, nop))
    faulty = {finding["file"] for finding in wavesim_json("check", "-j1", tmp_path)["findings"]}
    assert len(faulty) == len(nops)
