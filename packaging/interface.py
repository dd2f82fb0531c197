"""Reads the commands, options and rules of wavesim from its own help."""

import os
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

OPTION = re.compile(r"  (?:-(\w), )?--([\w-]+)(?:=(\S+))? +(.*)")
# A row of a table in a command's description: "  SCOPE  workgroup, agent, system".
VOCABULARY = re.compile(r"^  ([A-Z]+)  +([^;\n]*)", re.M)

Vocabulary = dict[str, list[str]]


@dataclass
class Value:
    """What an option or an argument takes."""

    words: list[str] = field(default_factory=list)
    files: bool = False
    folders: bool = False


@dataclass
class Option:
    letter: str | None
    name: str
    placeholder: str | None
    help: str
    value: Value


@dataclass
class Command:
    name: str
    summary: str
    arguments: str
    description: str
    value: Value
    options: list[Option]
    examples: list[str]


@dataclass
class Interface:
    version: str
    summary: str
    commands: list[Command]
    rules: list[tuple[str, str, str]]  # The name, severity and summary.


def listed_words(text: str) -> list[str]:
    """The words of a list such as "Choose: one (the default), two or three"; none if it is prose."""
    words = re.split(r", | or ", re.sub(r" \(.*?\)", "", text).rpartition(": ")[2])
    return words if len(words) > 1 and all(re.fullmatch(r"[a-z][a-z0-9_-]*", word) for word in words) else []


def value_of(placeholder: str, help_text: str, vocabulary: Vocabulary) -> Value:
    if placeholder in vocabulary:
        return Value(vocabulary[placeholder])
    if re.fullmatch(r"[a-z|]+", placeholder):
        return Value(placeholder.split("|"))
    if re.search(r"FILE|OUT|PATH", placeholder):
        return Value(files=True)
    return Value(listed_words(help_text), folders=placeholder == "DIR")


def read_command(name: str, summary: str, text: str, shared: Vocabulary) -> Command:
    parts = re.fullmatch(r"Usage:\n.*?\] (.*?)\n\n(.*?)\n\nHelp Options:\n(.*)Examples:\n(.*)", text, re.S)
    assert parts, f"the help of {name} has an unknown layout"
    arguments, description, option_lines, examples = parts.groups()
    vocabulary = shared | {key: listed_words(words) for key, words in VOCABULARY.findall(description)}
    options = [
        Option(letter or None, long, placeholder or None, words, value_of(placeholder, words, vocabulary))
        for letter, long, placeholder, words in OPTION.findall(option_lines)
    ]
    words = [word for key in re.findall(r"[A-Z]+", arguments) for word in vocabulary.get(key, [])]
    value = Value(words, files="FILE" in arguments)
    lines = [line.strip() for line in examples.strip().splitlines()]
    return Command(name, summary, arguments, description, value, options, lines)


def read_interface(program: Path, target_table: Path) -> Interface:
    def ask(*arguments: str) -> str:
        environment = os.environ | {"LC_ALL": "C.UTF-8", "LANGUAGE": "C"}
        return subprocess.check_output([program.resolve(), *arguments], encoding="utf-8", env=environment)

    overview = ask("--help")
    rules = re.findall(r"^(\S+) +(exit \d|\w+) +(.*)", ask("explain"), re.M)
    targets = re.findall(r'\{"(gfx[\w-]+)",', target_table.read_text(encoding="utf-8"))
    vocabulary = {
        "RULE": [rule[0] for rule in rules],
        "RULE=LEVEL": [f"{rule[0]}={level}" for rule in rules for level in ("error", "warning", "note")],
        "gfxNNN": targets,
        "T": targets,
    }
    commands = [
        read_command(name, summary, ask(name, "--help"), vocabulary)
        for name, summary in re.findall(r"^  ([a-z]+) +(.*)", overview, re.M)
    ]
    return Interface(ask("--version").split()[-1], overview.splitlines()[0], commands, rules)
