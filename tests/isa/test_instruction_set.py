"""The instruction tables, held against what llvm-mc decodes and assembles over the whole encoding space."""

import re
import struct
from pathlib import Path

import pytest

from tests.support.tools import ROOT, SANITIZED, cached_file, llvm, needs_llvm, wavesim, wavesim_json

pytestmark = needs_llvm

# The bits that mark an encoding, and where its opcode lies. Generations that moved it have a row each.
ENCODINGS = [
    (0x80000000, 23, 7), (0xBE800000, 8, 8), (0xBF000000, 16, 8), (0x00000100, 25, 6), (0x7E000100, 9, 8),
    (0x7E000000, 9, 8), (0x7C000100, 17, 8), (0xD0000000, 16, 11), (0xCC004000, 16, 8), (0xCD000000, 16, 7),
    (0xCE000000, 20, 2), (0xD8000000, 17, 9), (0xF4000000, 13, 6), (0xF4000000, 18, 8), (0xC0020000, 18, 8),
    (0xC400007C, 14, 8), (0xEC00007C, 14, 12), (0xD0400000, 14, 8), (0xD0C00000, 14, 8), (0xD3C00010, 14, 8),
    (0xE4400000, 14, 8), (0xE7C00000, 14, 8), (0xE0000000, 18, 8), (0xE8000000, 15, 4), (0xDC000000, 14, 11),
    (0xF0000F00, 18, 8), (0xF0001100, 18, 8), (0xF8000000, 0, 1), (0xC8000100, 17, 9),
]  # fmt: skip
# What follows: operands that are all zero, vector sources, wide ones set apart, and `off`.
OPERAND_WORDS = [0, 0x101, 0x20501, 0x04020501, 0x1C622110, 0x007C0000, 0x007F0000]
TARGETS = ["gfx1201"] if SANITIZED else ["gfx1201", "gfx1250", "gfx1100", "gfx1030", "gfx950"]


def llvm_mc(target, *options, stdin):
    return llvm("llvm-mc", "-triple=amdgcn-amd-amdhsa", f"-mcpu={target}", *options, stdin=stdin, check=False)


def instruction_lines(text):
    return [line.split(";")[0].strip() for line in text.splitlines() if re.match(r"\t[a-z]", line)]


def sweep(target):
    words = [(base | opcode << shift, operands, 0) for base, shift, bits in ENCODINGS
             for opcode in range(1 << bits) for operands in OPERAND_WORDS]  # fmt: skip
    blocks = "".join(f"[{' '.join(map(hex, struct.pack('<3I', *three)))}]\n" for three in words)
    decoded = dict.fromkeys(instruction_lines(llvm_mc(target, "-disassemble", stdin=blocks).stdout))
    # The later words of a block that is not one long instruction are noise, and a few of each kind will do.
    kinds = {}
    for line in decoded:
        kinds.setdefault(re.sub(r"0x\w+|\b([vsa]\[?)?[\d:]+", r"\1", line), []).append(line)
    return llvm_mc(
        target, stdin="\n".join(line for lines in kinds.values() for line in lines[:: len(lines) // 4 + 1])
    ).stdout


@pytest.fixture(scope="module", params=TARGETS)
def instruction_set(request):
    """A target, and lines that LLVM both prints and takes back."""
    path = cached_file(
        Path(__file__).read_text() + request.param, ".txt", lambda to: to.write_text(sweep(request.param))
    )
    lines = instruction_lines(path.read_text())
    return request.param, [
        line for line in lines if not re.search(r"^s_c?branch|^s_call|^s_subvector|Invalid", line)
    ]


def mnemonics_of(target):
    names = re.findall(r'\{"(gfx[^"]+)", FAMILY', (ROOT / "isa/target.c").read_text())
    table = (ROOT / "isa/parser/opcode_table.inc").read_text()
    rows = re.findall(r'\{"(\w+)", (\d+|"\w+"), (0x\w+)\}', table)
    own = [(name, meaning) for name, meaning, mask in rows if int(mask, 16) >> names.index(target) & 1]
    return {name for name, meaning in own if meaning.isdigit()}, {name for name, _ in own}


def test_every_instruction_is_read(instruction_set):
    target, lines = instruction_set
    result = wavesim("check", "--target", target, "--max-findings=0", "-", stdin="\n".join(lines))
    assert result.stderr == ""


def test_the_sweep_reaches_nearly_every_mnemonic(instruction_set):
    target, lines = instruction_set
    swept = {
        re.sub("_e32|_e64|_dpp|_sdwa", "", half.split()[0]) for line in lines for half in line.split("::")
    }
    own, _ = mnemonics_of(target)
    assert len(own & swept) >= (0.97 if target == "gfx1201" else 0.85) * len(own), sorted(own - swept)


@pytest.mark.parametrize("target", TARGETS)
def test_llvm_knows_every_spelling(target):
    names = sorted(name for name in mnemonics_of(target)[1] if not name.startswith("v_dual"))
    assert not re.findall("error: (invalid instruction|instruction not supported on).*\n(.*)",
                          llvm_mc(target, "-mattr=+real-true16", stdin="\n".join(names)).stderr)  # fmt: skip


def test_every_printed_register_is_seen(instruction_set):
    """With a load pending into the last register of any operand, the instruction must be a finding."""
    target, lines = instruction_set
    loads = {"v": "flat_load_dword v{}, v[250:251]", "s": "s_load_dword s{}, s[100:101], 0"}
    trials = {}
    for line in lines:
        for position, (file, number) in enumerate(re.findall(r"\b([vs])(?:\[\d+:)?(\d+)\b", line)):
            if int(number) < (256 if file == "v" else 100) and not re.search(r"\blds\b", line):
                trials[line.split()[0], position, file] = f"{loads[file].format(number)}\n{line}\ns_endpgm"
    source = "".join(f".type k{i},@function\nk{i}: {text}\n" for i, text in enumerate(trials.values()))
    findings = wavesim_json("check", "--target", target, "-", stdin=source)["findings"]
    caught = {finding["kernel"] for finding in findings if finding["rule"] == "missing-wait"}
    assert [text for i, text in enumerate(trials.values()) if f"k{i}" not in caught] == []
