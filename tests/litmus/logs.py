"""Reading herd's and litmus7's logs, and running wavesim on tests that are given as text."""

import os
import re
from collections import namedtuple

from tests.support.tools import ROOT, SANITIZED, wavesim

EXAMPLES = ROOT / "examples" / "litmus"
SAMPLES = ROOT / "tests" / "litmus"
FIRST, COUNT = map(int, os.environ.get("WAVESIM_SEEDS", "0:60" if SANITIZED else "0:200").split(":"))
SEEDS = range(FIRST, FIRST + COUNT)

Block = namedtuple("Block", "states verdict rest")
BLOCK = re.compile(r"(\S+).*\n(?:States|Histogram).*\n((?:.*\n)*?)((?:Loop )?(?:Ok|No|Undef))\n((?s:.*))")


def blocks(log):
    """Each test's block, by its name. `rest` has whatever follows the verdict."""
    matches = map(BLOCK.match, re.split(r"^Test ", log, flags=re.M)[1:])
    return {
        match[1]: Block(
            {re.sub(r"^\d+ *[*:]>", "", line) for line in match[2].splitlines()}, match[3], match[4]
        )
        for match in matches
    }


def litmus(text, *options, status=None):
    return wavesim("litmus", *options, "-", stdin=text, status=status)


def block_of(text, *options, status=None):
    (block,) = blocks(litmus(text, *options, status=status).stdout).values()
    return block


def gfx12(*threads, state="", question="", header=""):
    """A test on x (s[0:1]) and y (s[2:3]), with 1 in v1. A thread is 'PLACEMENT:CODE'."""
    text = f"GFX12 test\n{header}\n{{ *:s[0:1]=x; *:s[2:3]=y; *:v1=1; {state} }}\n"
    for number, thread in enumerate(threads):
        place, code = thread.split(":", 1)
        text += f"P{number}@{place} {{\n{code}\n}}\n"
    return f"{text}{question}\n"
