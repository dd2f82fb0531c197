"""Writes the man page and the shell completions: generate.py WAVESIM isa/target.c FOLDER."""

import sys
from pathlib import Path

import completions
import man_page
from interface import read_interface

WRITERS = {
    "wavesim.1": man_page.write,
    "wavesim": completions.bash,
    "_wavesim": completions.zsh,
    "wavesim.fish": completions.fish,
}

if __name__ == "__main__":
    program, target_table, folder = map(Path, sys.argv[1:])
    interface = read_interface(program, target_table)
    for name, write in WRITERS.items():
        (folder / name).write_text("\n".join(write(interface)) + "\n", encoding="utf-8")
