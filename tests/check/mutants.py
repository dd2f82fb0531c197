"""Deletes or loosens one wait at a time in compiler output, and judges each mutant without wavesim's help."""

import re
from collections import Counter
from dataclasses import dataclass

from tests.support.tools import wavesim_json

WAIT = re.compile(r"s_wait(cnt|_[a-z_]+cnt)")
OLD_NAMES = {"vm": "load", "lgkm": "ds", "vs": "store"}
ORDERING = re.compile(r"s_barrier|atomic|_inv|_wb|scope:|\b(glc|dlc|sc0|sc1)\b|s_sendmsg")


@dataclass
class Mutant:
    lines: list
    index: int  # Of the wait.
    change: str  # What stands there instead.
    is_caught: bool = False


def functions_of(text):
    """Each function's labels and instructions."""
    for body in re.findall(r"^\t\.type\t\S+,@function\n.*?:.*?\n(.*?)^\.Lfunc_end", text, re.S | re.M):
        lines = [line.split(";")[0].strip() for line in body.split("\t.section")[0].splitlines()]
        yield [line for line in lines if line and (line[0] != "." or line.endswith(":"))]


def counts_of(line):
    """What a wait waits for, by counter."""
    name, _, operand = line.partition(" ")
    if name == "s_waitcnt":
        return {
            OLD_NAMES.get(counter, counter): int(n)
            for counter, n in re.findall(r"(\w+)cnt\((\d+)\)", operand)
        }
    if not WAIT.match(name) or "depctr" in name:
        return {}
    counters = re.findall(r"([a-z]+)cnt", name.removeprefix("s_wait").replace("cnt_vs", "vs"))
    value = int(operand.split()[-1], 0)
    return {
        OLD_NAMES.get(counter, counter): value >> 8 * i & 63 for i, counter in enumerate(reversed(counters))
    }


def changes_of(line):
    yield "s_nop 0"
    if line.startswith("s_waitcnt "):
        yield re.sub(r"\((\d+)\)", lambda count: f"({int(count[1]) + 1})", line)
    else:
        yield re.sub(r"0x\w+", lambda count: hex(int(count[0], 0) + (0x101 if "cnt_ds" in line else 1)), line)


def registers_in(text):
    ranges = re.findall(r"\b([vsa])(?:(\d+)\b|\[(\d+):(\d+)\])", text)
    return {(file, n) for file, one, a, b in ranges for n in range(int(one or a), int(one or b) + 1)}


def counters_of(line, is_gfx12):
    """The counters that an instruction may raise."""
    name = line.split()[0]
    if re.match("s_(buffer_)?load|s_sendmsg", name):
        return ["km" if is_gfx12 else "ds"]
    vector = ["sample" if is_gfx12 and re.match("image_(sample|gather)", name) else "load"]
    return {"ds": ["ds"], "flat": ["load", "ds"], "global": vector, "scratch": vector, "buffer": vector,
            "image": vector}.get(name.split("_")[0], [])  # fmt: skip


def reads_too_early(mutant, target):
    """Whether an instruction in the wait's basic block surely reads a register whose load no wait covers.

    Every operation that may be on a counter is taken to age the load, so this errs towards "no"."""
    start = mutant.index
    while start > 0 and not re.search(r":$|^s_(c?branch|swap_?pc|set_?pc)", mutant.lines[start - 1]):
        start -= 1
    pending = []  # Registers, counter, age.
    for index in range(start, len(mutant.lines)):
        line = mutant.change if index == mutant.index else mutant.lines[index]
        if re.search(r":$|^s_(c?branch|swap_?pc|set_?pc|endpgm)", line) and index > mutant.index:
            return False
        counts = counts_of(line)
        pending = [load for load in pending if load[2] < min(counts.get(load[1], 99), 15)]
        first, _, sources = line.partition(",")
        if any(registers_in(sources.split("::")[0]) & load[0] for load in pending):
            return True
        for counter in counters_of(line, target.startswith("gfx12")):
            pending = [(load[0], load[1], load[2] + (load[1] == counter != "km")) for load in pending]
            if re.search("_load|ds_read|_sample", first):
                pending.append((registers_in(first), counter, 0))
    return False


def kind_of_survivor(mutant):
    """A rough reason why nothing may depend on the wait."""
    is_code = [i for i, line in enumerate(mutant.lines) if not re.search("^s_(wait|delay|nop)|:$", line)]
    before = next((mutant.lines[i] for i in reversed(is_code) if i < mutant.index), "")
    after = next((mutant.lines[i] for i in is_code if i > mutant.index), "")
    if not before or re.match("s_set_?pc|s_swap_?pc", after):
        return "at a function's entry, a call or a return"
    if ORDERING.search(before) or ORDERING.search(after):
        return "beside a barrier, atomic, fence or volatile access"
    if "xcnt" in mutant.lines[mutant.index]:
        return "an XCNT wait that something else does too"
    return "stronger or earlier than the registers need"


def mutate(path, target):
    """Every mutant of the file, checked."""
    mutants, parts = [], []

    def add(name, lines):
        body = "\n".join(lines).replace(".L", f".L{name}_")
        parts.append(f".globl {name}\n.type {name},@function\n{name}:\n{body}\n")

    for number, lines in enumerate(functions_of(path.read_text())):
        add(f"original{number}", lines)
        for index, line in enumerate(lines):
            for change in changes_of(line) if counts_of(line) else []:
                add(f"mutant{len(mutants)}", [change if i == index else old for i, old in enumerate(lines)])
                mutants.append((number, Mutant(lines, index, change)))
    report = wavesim_json("check", "--target", target, "-", stdin="".join(parts))
    assert not report["unreadable"], report["unreadable"]
    weight = Counter()
    for finding in report["findings"]:
        weight[finding["kernel"]] += (finding["severity"] != "note") * len(
            finding.get("mend", "?").split("\n")
        )
    for index, (number, mutant) in enumerate(mutants):
        mutant.is_caught = weight[f"mutant{index}"] > weight[f"original{number}"]
    return [mutant for _, mutant in mutants]
