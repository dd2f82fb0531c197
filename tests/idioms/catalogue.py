"""The idioms in this folder's OpenCL files, each right and with each of its faults.

A fault is one of the machine code, so those that only WGP mode exposes start with WGP_."""

import re
from pathlib import Path

from tests.idioms.case import Case

FOLDER = Path(__file__).parent
FAMILIES = ["barriers", "atomics", "locks", "flags", "queues"]
DEFINITION = re.compile(r"^IDIOM\((\w+), ([\w, ]+)\)\n\{\n.*?^\}\n", re.M | re.S)

# By name: the faults, and the text.
IDIOMS = {
    match[1]: (match[2].split(", "), match[0])
    for family in FAMILIES
    for match in DEFINITION.finditer((FOLDER / f"{family}.cl").read_text())
}
FAULTS = sorted({fault for faults, _ in IDIOMS.values() for fault in faults})
PRELUDE = f"enum {{ NONE, {', '.join(FAULTS)} }};\n" + (FOLDER / "prelude.cl").read_text()


def variant(name, fault, build):
    kernel = f"{name}_{fault}"
    macros = {"NAME": kernel, "BODY": f"{kernel}_body", "fault": fault}
    source = "".join(f"#undef {macro}\n#define {macro} {value}\n" for macro, value in macros.items())
    results = [1] * (build.grid * build.block) if fault == "NONE" else None
    return Case(kernel, source + IDIOMS[name][1], results)


def idiom_cases(name, build):
    faults = [fault for fault in IDIOMS[name][0] if not (build.cu_mode and fault.startswith("WGP_"))]
    return [variant(name, fault, build) for fault in ["NONE", *faults]]
