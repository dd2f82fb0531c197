"""Runs the ```console blocks of a Markdown page in one shell, as if from the repository's root."""

import os
import re
import subprocess
from dataclasses import dataclass

from tests.support.tools import ROOT, WAVESIM

CONSOLE_BLOCK = re.compile(r"^```console\n(.*?)^```", re.M | re.S)
# A command goes on past a trailing backslash or pipe, and to the end of a here-document.
COMMAND = re.compile(
    r"^\$ ((?:.*[\\|]\n)*(?:.*<<-? ?['\"]?(\w+).*\n(?:.*\n)*?\2|.*))\n((?:(?!\$ ).*\n)*)", re.M
)
# These install or build wavesim, run the tests or benchmarks, or open a window.
NOT_RUN = re.compile(
    r"^(?:\S+=\S* )*(?:sudo|git clone|ninja|meson (?:install|dist)|\.ci/run|scripts/(?!run\b))"
    r"|^meson setup \S+(?: -\S+)*(?: &&|$)"
    r"|(?:wavesim|scripts/run) view (?!.*--(?:png|text|help))",
    re.S,
)
END_OF_OUTPUT = "\x1e"


@dataclass
class Step:
    command: str
    shown: str
    output: str = ""
    status: int | None = None


def steps_of(page):
    blocks = CONSOLE_BLOCK.findall(page)
    assert all(block.startswith("$ ") for block in blocks), "a console block starts with a command"
    found = [Step(match[1], match[3]) for block in blocks for match in COMMAND.finditer(block)]
    return [step for step in found if not NOT_RUN.search(step.command)]


def run_steps(steps, folder):
    """Fills in each step's output and status. Whatever the steps write, to /tmp too, stays in `folder`."""
    checkout, scratch = folder / "checkout", folder / "scratch"
    checkout.mkdir()
    scratch.mkdir()
    for entry in ROOT.iterdir():
        (checkout / entry.name).symlink_to(entry)
    script = "last=0\n"
    for step in steps:
        command = re.sub(r"(?<![\w/.])/tmp\b", str(scratch), step.command.replace("scripts/run", "wavesim"))
        script += f"(exit $last)\n{command}\nlast=$?; printf '{END_OF_OUTPUT}%s{END_OF_OUTPUT}' $last\n"
    (folder / "steps.sh").write_text(script)
    result = subprocess.run(
        ["bash", folder / "steps.sh"],
        cwd=checkout,
        env=os.environ | {"PATH": f"{WAVESIM.parent}:{os.environ['PATH']}", "LC_ALL": "C.UTF-8"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=600,
    )
    pieces = result.stdout.replace(str(scratch), "/tmp").split(END_OF_OUTPUT)
    for step, output, status in zip(steps, pieces[::2], pieces[1::2]):
        step.output, step.status = output, int(status)


def matches(shown, output):
    """A line of "..." stands for any lines, and "..." within a line for any text."""
    pattern = ""
    for line in shown.rstrip().splitlines():
        words = ".*".join(map(re.escape, line.rstrip().expandtabs().split("...")))
        pattern += r"(?:.*\n)*?" if line.strip() == "..." else words + "\n"
    lines = "".join(line.rstrip().expandtabs() + "\n" for line in output.rstrip().splitlines())
    return re.fullmatch(pattern, lines) is not None
