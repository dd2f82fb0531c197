"""A kernel whose truth is known, and a way to compile it."""

import itertools
import random
from dataclasses import dataclass


@dataclass(frozen=True)
class Case:
    """Takes a word of results for each work-item, and two zeroed buffers."""

    kernel: str
    source: str
    results: list | None  # None if the kernel has a fault.


@dataclass(frozen=True)
class Build:
    level: int
    lanes: int
    cu_mode: bool
    seed: int
    target: str = "gfx1201"

    def __str__(self):
        shape = f"wave{self.lanes}-{'cu' if self.cu_mode else 'wgp'}"
        return f"O{self.level}-{shape if self.target == 'gfx1201' else self.target}-{self.seed}"

    def random(self, purpose):
        return random.Random(f"{self} {purpose}")

    @property
    def block(self):
        return self.random("block").choice([128, 256])

    @property
    def grid(self):
        return self.random("grid").choice([4, 8])

    @property
    def options(self):
        chance = self.random("macros")
        macros = {
            "BLOCK": self.block,
            "GRID": self.grid,
            "T": chance.choice(["uint", "ushort", "ulong", "float", "double"]),
            "STEP": chance.randint(1, 3),
            "BASE": chance.randint(1, 50),
            "LINKAGE": f"__attribute__(({chance.choice(['always_inline'] * 3 + ['noinline'])}))",
        }
        mode = ["-mcumode"] if self.cu_mode else []
        return [f"-O{self.level}", *mode, *(f"-D{name}={value}" for name, value in macros.items())]


def all_builds(seed):
    """gfx1250 has only wave32, and a workgroup's waves share one cache, as in CU mode."""
    builds = [Build(*choice, seed) for choice in itertools.product(range(4), [32, 64], [False, True])]
    return builds + [Build(level, 32, True, seed, "gfx1250") for level in range(4)]
