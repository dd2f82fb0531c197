#!/usr/bin/env python3
"""Checks the rules of docs/architecture.md that no compiler does. Run it from the repository's root."""

import graphlib
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from os.path import dirname
from pathlib import Path

# A file may include from its own row's folder and from the rows above it. Folders in one row stay apart.
LAYERS = [
    ["base/"],
    ["isa/"],
    ["traces/"],
    ["sim/", "viz/"],
    ["sim/exec/", "sim/lower/", "sim/findings/"],
    ["sim/check/", "sim/run/"],
    ["sim/fix/", "sim/launch_file/", "sim/litmus/", "sim/process/", "sim/slack/"],
    ["api/", "cli/"],
]
INCLUDE = re.compile(r'^#include "(.*)"', re.M)
STRUCT = re.compile(r"^\s*(?:static |const )*struct (\w+) \{", re.M)
# The tables of semantics are keyed by mnemonic.
KNOWS_MNEMONICS = ("isa/", "sim/exec/")
STRING_TEST = r"\b(?:str(?:n?cmp|str|r?chr)|g_strv?_\w+|g_ascii_str\w+|span_(?:is|starts_with\w*))\("
MNEMONIC = r"opcode(?:->|\.)name"
TAKES_APART = re.compile(
    rf"{STRING_TEST}[^;()]*(?:\([^;()]*\)[^;()]*)?{MNEMONIC}|{MNEMONIC}\s*[\[+]"
    rf"|\*\w+ = [\w>.()\[\], -]*{MNEMONIC};"
    rf'|{STRING_TEST}[^;()]*"(?:(?:s|v|ds|global|flat|buffer|image)_\w*|_[bfiu]\d+)"'
)


def place_of(path: str) -> tuple[int, str]:
    """The row and the folder of LAYERS that hold a file."""
    places = [(row, folder) for row, folders in enumerate(LAYERS) for folder in folders]
    return max((place for place in places if path.startswith(place[1])), key=lambda place: len(place[1]))


def upward_includes(sources: dict[str, str]) -> Iterator[str]:
    for path, text in sources.items():
        for included in INCLUDE.findall(text):
            ours, theirs = place_of(path), place_of(included)
            if theirs != ours and theirs[0] >= ours[0]:
                yield f"{path}: {ours[1]} may not include {included}"


def circles(uses: dict[str, set[str]]) -> Iterator[list[str]]:
    while True:
        try:
            graphlib.TopologicalSorter(uses).prepare()
            return
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            yield circle
            uses[circle[0]].remove(circle[1])


def circular_includes(sources: dict[str, str]) -> Iterator[str]:
    """Among modules (a source file with its header), and among folders of which neither holds the other."""
    uses: dict[str, set[str]] = defaultdict(set)
    for path, text in sources.items():
        for included in INCLUDE.findall(text):
            ours, theirs = dirname(path) + "/", dirname(included) + "/"
            if path[:-2] != included[:-2]:
                uses[path[:-2]].add(included[:-2])
            if not ours.startswith(theirs) and not theirs.startswith(ours):
                uses[ours].add(theirs)
    for circle in circles(uses):
        yield f"{circle[0]}: includes go in a circle: {' -> '.join(circle)}"


def ambiguous_tags(sources: dict[str, str]) -> Iterator[str]:
    homes = defaultdict(list)
    for path, text in sources.items():
        for tag in STRUCT.findall(text):
            homes[tag].append(path)
    for tag, paths in homes.items():
        if len(paths) > 1:
            yield f"{paths[0]}: struct {tag} means something else in {', '.join(paths[1:])}"


def parsed_mnemonics(sources: dict[str, str]) -> Iterator[str]:
    for path, text in sources.items():
        if not path.startswith(KNOWS_MNEMONICS):
            for match in TAKES_APART.finditer(text):
                line = text.count("\n", 0, match.start()) + 1
                yield f"{path}:{line}: a mnemonic is only printed here; give struct opcode the property"


def main() -> int:
    listed = subprocess.check_output(["git", "ls-files", "*.[ch]", ":!tests", ":!examples"], text=True)
    sources = {path: Path(path).read_text(encoding="utf-8") for path in listed.split()}
    checks = upward_includes, circular_includes, ambiguous_tags, parsed_mnemonics
    faults = [fault for check in checks for fault in check(sources)]
    for fault in faults:
        print(fault, file=sys.stderr)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
