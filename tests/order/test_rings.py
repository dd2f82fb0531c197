"""Compiled pipelines of copies: the right ones are clean, and those that wait one stage late are not."""

import itertools
import os
from pathlib import Path

import pytest

from tests.support.tools import cached_file, llvm, needs_llvm, wavesim_json

TEMPLATE = Path(__file__).parent / "rings.cl"
FORMS = "REMAINDER EPILOGUE STRIDE INNER_LOOP GUARDED TAIL WRAPPED ADVANCED ROTATED".split()
LEVEL = os.environ.get("WAVESIM_RING_LEVEL", "-O2")


def compiled(target, variants):
    source = "".join(f"#define {form} {number}\n" for number, form in enumerate(FORMS, 1))
    for name, variant in variants.items():
        macros = dict(zip(("FORM", "N", "INT", "LOOSE"), variant), NAME=name)
        source += "".join(f"#undef {macro}\n#define {macro} {value}\n" for macro, value in macros.items())
        source += TEMPLATE.read_text()
    options = f"-x cl -cl-std=CL2.0 --target=amdgcn--amdhsa -mcpu={target} -nogpulib -w {LEVEL} -S -".split()
    return cached_file((source, options), ".s", lambda to: llvm("clang", *options, "-o", to, stdin=source))


@needs_llvm
@pytest.mark.parametrize("target", ["gfx950", "gfx1250"])
def test_only_the_late_waits_are_reported(target):
    variants = itertools.product(FORMS, range(2, 7), ("int", "uint"), (0, 1))
    variants = {"ring_" + "_".join(map(str, variant)): variant for variant in variants}
    report = wavesim_json("check", compiled(target, variants), "--all", "--kernel", "ring_*")
    assert report["summary"]["undecided"] == 0
    late = {name for name, variant in variants.items() if variant[-1]}
    assert sorted({finding["kernel"] for finding in report["findings"]} - late) == []
    errors = {finding["kernel"] for finding in report["findings"] if finding["severity"] == "error"}
    assert sorted(late - errors) == []
