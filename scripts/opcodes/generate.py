#!/usr/bin/env python3
"""Writes isa/parser/opcode_table.inc from each of VERSIONS. Needs clang-N, llvm-N and llvm-N-dev of each.

describe.cpp gives each opcode's operands and roles; llvm-mc says which targets accept which spellings.
isa/parser/forms.h describes the notation.
"""

import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# People still have what the older one prints, so a spelling stays when the newer one drops it.
VERSIONS = (22, 23)

# For each generation: the processor to print its opcodes for, and the pattern that their names match.
GENERATIONS = {
    "gfx9": ("gfx950", "_(vi|gfx9|gfx90a|gfx940)|^IMAGE.*_V[0-9]+$"),
    "gfx10": ("gfx1030", "_gfx10|^V_ILLEGAL"),
    "gfx11": ("gfx1100", "_gfx11|^V_ILLEGAL"),
    "gfx12": ("gfx1200", "_gfx12|^V_ILLEGAL"),
}

# Aliases that are no generation's own mnemonic, as patterns to rewrite the real one with.
EXTRA_SPELLINGS = [
    (r"^image_(bvh.*)", r"\1"),
    (r"^ds_rsub", "ds_subrev"),
    (r"_atomic_sub_clamp_u32", "_atomic_csub_u32"),
    (r"^(image_atomic_m..)_flt", r"\1_num_flt"),
    (r"^(s_...)_nc_u64", r"\1_u64"),
    (r"^(v_accvgpr_.*)_b32", r"\1"),
    (r"^v_add3_u32", "v_add3_nc_u32"),
    (r"^v_xad_u32", "v_xor_add_u32"),
    (r"^(v_cmpx?)_t_", r"\1_tru_"),
    (r"^v_fma_mix_f32", "v_fma_mix_f32_f16"),
    (r"^(v_s?mfmac?_.32_\d+x\d+x\d+)_(.*)", lambda match: match[1] + match[2].replace("_", "")),
    (r"_load_tr(\d+)_(b\d+)", r"_load_\2_tr_b\1"),
    (r"_load_tr\d+_", "_load_tr_"),
]

# Where LLVM's descriptions are incomplete: the real access to the first operand.
FIRST_OPERAND = [
    (r"^(s_bitset|s_cmov|v_pk_fmac_f16)", "+"),
    (r"^[sv]_movrel(d|sd)", "="),
    (r"^(?!image).*_(load|read).*d16", "="),
    # Whether these return depends on a modifier, which the parser looks at.
    (r"^(buffer|image|s|s_buffer)_atomic", ""),
    (r"^image_(?!store)", "="),
]
DS_USES_M0 = r"addtid|append|consume|gws|ordered_count"
HIDDEN = {"EXEC": "e", "VCC": "v", "SCC": "s", "M0": "m"}
SUFFIX = re.compile(r"(_e32|_e64)?(_dpp|_sdwa)?$")


@dataclass(frozen=True)
class Target:
    name: str
    version: int


@dataclass(frozen=True)
class Slot:
    access: str
    accepts: str
    width: int


@dataclass(frozen=True)
class Form:
    slots: tuple[Slot, ...]
    reads: str
    writes: str


def spell_register(name: str) -> str:
    """VGPR2_VGPR3 is v[2:3], and VGPR0_HI16 is v0.h."""
    numbers: list[str] = re.findall(r"GPR(\d+)", name)
    if not numbers:
        return name.lower()
    half = {"LO16": ".l", "HI16": ".h"}.get(name[-4:], "")
    return name[0].lower() + (f"[{numbers[0]}:{numbers[-1]}]" if len(numbers) > 1 else numbers[0] + half)


def slots_by_register(operands: str) -> dict[str, Slot]:
    slots: dict[str, Slot] = {}
    for operand in operands.split():
        name, accepts, width, access = operand.split("/")
        earlier = slots.get(spell_register(name))
        if earlier:
            slots[spell_register(name)] = Slot("+" if earlier.access else "", earlier.accepts, earlier.width)
        else:
            slots[spell_register(name)] = Slot("=" if access == "w" else "", accepts or "s", int(width))
    return slots


def printed_operands(text: str) -> list[str]:
    text = re.sub(r"\([^()]*\)|:\[.*?\]", "", text)
    pieces = [(piece.split() or [""])[0] for piece in text.partition(" ")[2].split(",")]
    is_modifier = re.match(r"\w+:|gds|lds", pieces[-1])
    return pieces[:-1] if is_modifier or " " not in text else pieces


def read_form(name: str, text: str, registers: dict[str, Slot], uses: str, definitions: str) -> Form:
    reads, writes = ({HIDDEN[r] for r in listed.split() if r in HIDDEN} for listed in (uses, definitions))
    printed = printed_operands(text)
    slots = []
    for position, operand in enumerate(printed):
        if operand in ("vcc", "vcc_lo"):
            is_result = position < len(printed) - 1
            (writes if is_result else reads).discard("v")
            slots.append(Slot("=" if is_result else "", "m", 1))
        elif operand == "m0":
            reads.discard("m")
            slots.append(Slot("", "s", 1))
        else:
            slots.append(registers.get(operand, Slot("", {"off": "o", "null": "s"}.get(operand, "c"), 1)))
    if name in ("exp", "export"):
        slots = [Slot("", "c", 1)] + [Slot("", "vo", 1)] * 4
        reads.discard("m")
    if name.startswith("image_") and slots:
        descriptors = 2 if re.match("image_(sample|gather|get_lod)", name) else 1
        slots = [Slot("", "va", 0)] * 2 + [Slot("", "s", 0)] * descriptors
    if re.match(
        "ds_gws_(barrier|init|sema_br)", name
    ):  # On CDNA, LLVM describes a pair and prints half of it.
        slots = [Slot("", "va", 1)]
    if name == "s_endpgm":
        slots = [Slot("", "c", 1)]
    if name.startswith("v_dual") and not (name == "v_dual_cndmask_b32" and len(slots) == 3):
        reads.discard("v")
    if name.startswith("ds_") and not re.search(DS_USES_M0, name):
        reads.discard("m")
    access = next((access for pattern, access in FIRST_OPERAND if re.match(pattern, name)), None)
    if access is not None and slots:
        slots[0] = Slot(access, slots[0].accepts, slots[0].width)
    slots = [Slot(slot.access, "m", 1) if slot.accepts == "m" else slot for slot in slots]
    return Form(tuple(slots), "".join(sorted(reads)), "".join(sorted(writes)))


def notation(forms: set[Form]) -> str:
    """Forms that differ only in what their operands accept become one."""
    merged: dict[tuple[object, ...], Form] = {}
    for form in sorted(forms, key=repr):
        shape: tuple[object, ...]
        shape = tuple((slot.width, slot.accepts == "o", slot.accepts == "m") for slot in form.slots)
        # A flat atomic with a result can have the widths of one with a scalar base.
        shape += tuple(bool(slot.access) for slot in form.slots[:1])
        other = merged.get(shape, form)
        slots = tuple(
            Slot(max(a.access, b.access, key=["", "=", "+"].index), a.accepts + b.accepts, a.width)
            for a, b in zip(form.slots, other.slots)
        )
        merged[shape] = Form(slots, form.reads + other.reads, form.writes + other.writes)

    def letters(text: str) -> str:
        return "".join(sorted(set(text)))

    return "|".join(
        " ".join(f"{slot.access}{letters(slot.accepts)}{slot.width}" for slot in form.slots)
        + f";{letters(form.reads)};{letters(form.writes)}"
        for form in merged.values()
    )


def describe(describer: Path, generation: str, samples: dict[str, list[str]]) -> dict[str, set[Form]]:
    """The forms of each mnemonic. Adds the operands that it was printed with to `samples`."""
    plain: dict[str, set[Form]] = defaultdict(set)
    variants: dict[str, set[Form]] = defaultdict(set)
    for line in subprocess.check_output([str(describer), *GENERATIONS[generation]], text=True).splitlines():
        opcode, whole, operands, uses, definitions = line.split("\t")
        for text in whole.split(" :: ") if whole and "pad_s_nop" not in opcode else []:
            name = SUFFIX.sub("", text.split()[0], count=1)
            # DPP and SDWA forms add only a read of the destination, which the parser sees from the modifiers.
            forms = variants if re.search("_dpp|_sdwa", opcode) else plain
            forms[name].add(read_form(name, text, slots_by_register(operands), uses, definitions))
            if forms is plain and len(samples[name]) < 400:
                samples[name].append(text.partition(" ")[2])
    return {**variants, **plain}


def assemble(target: Target, lines: list[str], features: str = "") -> tuple[dict[int, str], dict[int, str]]:
    """What llvm-mc printed for each line that it took, and its complaint about each other one."""
    # LLVM 23 prints a directive before the first instruction.
    source = "s_nop 0\n" + "".join(f"L{index}: {line}\n" for index, line in enumerate(lines))
    command = [f"llvm-mc-{target.version}", "-triple=amdgcn-amd-amdhsa", f"-mcpu={target.name}"]
    command.append(f"-mattr={features}")
    result = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    printed = re.findall(r"^L(\d+):\n\t([a-z]\w*)", result.stdout, re.MULTILINE)
    refused = re.findall(r"^<stdin>:(\d+):\d+: error: (.*)", result.stderr, re.MULTILINE)
    return {int(index): name for index, name in printed}, {int(line) - 2: why for line, why in refused}


def operands_to_try(name: str, samples: list[str]) -> list[str]:
    if name.startswith("image_atomic"):
        return [f"v0, v1, s[0:7] dmask:1 {extra}" for extra in ("unorm", "dim:SQ_RSRC_IMG_1D")]
    if name in ("exp", "export"):
        return ["mrt0 off, off, off, off"]
    few = [operands.partition(" wait_")[0] for operands in dict.fromkeys(samples)][:8]
    # The samples' registers overlap and their masks have one size, which some instructions do not allow.
    apart = [re.sub(r"([va])\[(\d+):(\d+)\]", spread, operands) for operands in few]
    return few + apart + [operands.replace("vcc", "vcc_lo") for operands in few]


def spread(match: re.Match[str]) -> str:
    first = match.start() // 4 * 16 % 224
    return f"{match[1]}[{first}:{first + int(match[3]) - int(match[2])}]"


def resolve(target: Target, forms: dict[str, set[Form]], samples: dict[str, list[str]]) -> dict[str, str]:
    """Each spelling that the target accepts, with the mnemonic that it stands for."""
    names = sorted(samples)
    _, refused = assemble(target, names)
    absent = {
        names[index] for index, why in refused.items() if re.search("not supported on|invalid instr", why)
    }
    if re.match("gfx1[12]", target.name):  # Some exist only for the 16-bit halves of registers.
        _, refused = assemble(target, names, "+real-true16")
        absent -= {names[index] for index, why in refused.items() if "too few operands" in why}
    # Some VOPD instructions exist only as the second of a pair.
    seconds = sorted(name for name in absent if name.startswith("v_dual"))
    paired, _ = assemble(target, [f"v_dual_mov_b32 v255, v254 :: {name} v0, v1, v2" for name in seconds])
    known = sorted(set(names) - absent | {seconds[index] for index in paired})
    trials = [(name, operands) for name in known for operands in operands_to_try(name, samples[name])]
    printed, _ = assemble(target, [f"{name} {operands}" for name, operands in trials])
    meaning = {name: name for name in known if name in forms}
    meaning.update({trials[index][0]: SUFFIX.sub("", name, count=1) for index, name in printed.items()})
    for name in set(known) - set(meaning):
        real = [other for other in meaning.values() if name in extra_spellings(other)]
        assert real, f"{target} takes {name}, but as what?"
        meaning[name] = real[0]
    return meaning


def extra_spellings(name: str) -> set[str]:
    return {re.sub(pattern, new, name) for pattern, new in EXTRA_SPELLINGS} - {name}  # type: ignore


def survey(version: int, targets: list[tuple[str, str]]) -> Iterator[tuple[int, str, str, set[Form]]]:
    """For each target's number: a spelling, the mnemonic that it stands for, and that one's forms."""
    samples: dict[str, list[str]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        describer = Path(scratch) / "describe"
        flags = subprocess.check_output([f"llvm-config-{version}", "--cxxflags"], text=True).split()
        source = Path(__file__).with_name("describe.cpp")
        subprocess.check_call([f"clang++-{version}", *flags, source, "-o", describer, f"-lLLVM-{version}"])
        forms = {generation: describe(describer, generation, samples) for generation in GENERATIONS}
    for name in list(samples):
        for spelling in extra_spellings(name):
            samples[spelling] = samples[spelling] + samples[name]
    command = [f"llvm-mc-{version}", "-triple=amdgcn", "-mcpu=help"]
    known = subprocess.run(command, input="", capture_output=True, text=True, check=False).stderr.split()
    for bit, (target, generation) in enumerate(targets):
        own = forms[f"gfx{generation}"]
        meanings = resolve(Target(target, version), own, samples) if target in known else {}
        yield from ((bit, spelling, name, own.get(name, set())) for spelling, name in meanings.items())


def main() -> None:
    targets = re.findall(r'\{"(gfx[^"]+)", FAMILY_GFX(9|1\d)', (ROOT / "isa/target.c").read_text())
    meanings: dict[tuple[int, str], str] = {}
    forms: dict[tuple[int, str], set[Form]] = defaultdict(set)
    for version in VERSIONS:
        for bit, spelling, name, its_forms in survey(version, targets):
            # A spelling keeps the meaning that it had first, which the tables of semantics know it by.
            meanings.setdefault((bit, spelling), meanings.get((bit, name), name))
            forms[bit, meanings[bit, spelling]] |= its_forms
    rows: dict[tuple[str, str, str], int] = defaultdict(int)
    for (bit, spelling), name in meanings.items():
        row = (name, "", notation(forms[bit, name])) if name == spelling else (spelling, name, "")
        rows[row] |= 1 << bit
    write_table(rows, len(targets))


def write_table(rows: dict[tuple[str, str, str], int], target_count: int) -> None:
    notations = sorted({forms for _, _, forms in rows if forms})
    order = sorted(rows)
    lines = ["/* Generated by scripts/opcodes/generate.py from LLVM 22 and 23. Do not edit. */", ""]
    lines += [
        f"enum {{ TABLE_TARGET_COUNT = {target_count} }};",
        "",
        "static const char *const form_notations[] = {",
    ]
    lines += [f'    /* {index} */ "{forms}",' for index, forms in enumerate(notations)]
    lines += ["};", "", "static const struct mnemonic_row mnemonic_rows[] = {"]
    for name, real, forms in order:
        if forms:
            lines.append(f'    {{"{name}", {notations.index(forms)}, {rows[name, real, forms]:#x}}},')
    lines += ["};", "", "static const struct alias_row alias_rows[] = {"]
    lines += [
        f'    {{"{name}", "{real}", {rows[name, real, forms]:#x}}},' for name, real, forms in order if real
    ]
    (ROOT / "isa/parser/opcode_table.inc").write_text("\n".join(lines + ["};", ""]))


if __name__ == "__main__":
    main()
