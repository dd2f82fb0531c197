"""Kernels of random loads, stores and atomics between barriers. Listing every byte that every work-item
touches tells whether they race, and what they compute if they do not."""

import itertools
from collections import defaultdict
from dataclasses import dataclass

from tests.idioms.case import Case

TYPES = {1: "uchar", 2: "ushort", 4: "uint", 8: "ulong"}
REGION_BYTES = 2048
PHASES, TRIES_IN_A_PHASE = 4, 6
SPREAD = 0x9E3779B97F4A7C15


@dataclass(frozen=True)
class Access:
    kind: str  # "load", "store" or "add"
    memory: str  # "lds" or "data"
    size: int
    items: range  # Which work-items of a workgroup take part,
    groups: range  # and which workgroups.
    element: tuple  # The factors of t and g, and a constant.
    salt: int

    def address(self, t, g):
        by_item, by_group, first = self.element
        return (t * by_item + g * by_group + first) * self.size % REGION_BYTES

    def value(self, t, g):
        return ((t + 1024 * g + self.salt) * SPREAD % 2**64) >> (64 - 8 * self.size)

    def touched(self):
        """Each byte, with the work-item and what it stores there."""
        for g, t in itertools.product(self.groups, self.items):
            region, start = g if self.memory == "lds" else "data", self.address(t, g)
            for i, byte in enumerate(self.value(t, g).to_bytes(self.size, "little")):
                yield (region, start + i), (g, t, byte)

    def text(self):
        space = "local" if self.memory == "lds" else "global"
        index = "(t * {} + g * {} + {})".format(*self.element) + f" % {REGION_BYTES // self.size}"
        place = f"(({space} {TYPES[self.size]} *){self.memory})[{index}]"
        value = f"(t + 1024 * g + {self.salt}) * {SPREAD}UL >> {64 - 8 * self.size}"
        action = {
            "load": f"sum = sum * 31 + {place} + ((ulong){place} >> 32)",
            "store": f"{place} = {value}",
            "add": f"add(&{place}, {value}, RELAXED, DEVICE)",
        }[self.kind]
        tests = [
            f"{name} - {span.start} < {span.stop - span.start} && ({name} - {span.start}) % {span.step} == 0"
            for name, span in (("t", self.items), ("g", self.groups))
        ]
        return f"    if ({' && '.join(tests)})\n        {action};\n"


def random_access(chance, build):
    kind = chance.choice(["load", "load", "store", "store", "add"])
    first_item, first_group = chance.randrange(build.block), chance.randrange(build.grid)
    count = chance.choice([1, 7, 32, 70, build.block])
    memory = chance.choice(["lds", "data"])
    return Access(
        kind,
        memory,
        chance.choice([4, 8] if kind == "add" else list(TYPES)),
        range(first_item, min(first_item + count, build.block), chance.choice([1, 1, 3])),
        range(first_group, build.grid if chance.random() < 0.5 else first_group + 1),
        (chance.choice([0, 1, 1, 1, 2, 5, 33]), chance.choice([0, 1, 64]), chance.randrange(REGION_BYTES)),
        chance.randrange(1 << 20),
    )


def conflicts(access, phase, history):
    """For each conflict that the access would add, whether it is beyond doubt: between waves of either size,
    and not between stores of one value."""
    own = defaultdict(list)
    for place, (g, t, byte) in access.touched():
        for other, other_phase, other_g, other_t, other_byte in history.get(place, []) + own[place][-2:]:
            kinds = {access.kind, other.kind}
            ordered = other_g == g and (other_t == t or other_phase != phase)
            harmless = kinds == {"load"} or (kinds == {"add"} and other.size == access.size)
            if not ordered and not harmless:
                apart = (g, t // 64) != (other_g, other_t // 64)
                yield apart and kinds != {"add"} and (kinds != {"store"} or byte != other_byte)
        own[place].append((access, phase, g, t, byte))


def random_phases(chance, build, racy):
    """Lists of accesses that do not conflict, but for one if the kernel is to be racy."""
    phases, history = [[] for _ in range(PHASES)], defaultdict(list)
    for phase in sorted(list(range(PHASES)) * TRIES_IN_A_PHASE):
        access = random_access(chance, build)
        if next(conflicts(access, phase, history), None) is None:
            phases[phase].append(access)
            for place, who in access.touched():
                history[place].append((access, phase, *who))
    while racy:
        access, phase = random_access(chance, build), chance.randrange(PHASES)
        # Most accesses that conflict with themselves are too easy to find.
        if next(conflicts(access, phase, {}), None) is None and any(conflicts(access, phase, history)):
            phases[phase].insert(chance.randint(0, len(phases[phase])), access)
            break
    return phases


def results_of(phases, build):
    memories, sums = defaultdict(lambda: bytearray(REGION_BYTES)), defaultdict(int)
    for access in itertools.chain(*phases):
        for g, t in itertools.product(access.groups, access.items):
            memory = memories[g if access.memory == "lds" else "data"]
            place = slice(access.address(t, g), access.address(t, g) + access.size)
            held = int.from_bytes(memory[place], "little")
            if access.kind == "load":
                sums[g, t] = sums[g, t] * 31 + held + (held >> 32)
            else:
                value = access.value(t, g) + (held if access.kind == "add" else 0)
                memory[place] = (value % 256**access.size).to_bytes(access.size, "little")
    items = itertools.product(range(build.grid), range(build.block))
    return [(sums[g, t] + memories[g][t]) % 2**32 for g, t in items]


def access_case(number, build):
    """Those with odd numbers race."""
    racy = number % 2 == 1
    phases = random_phases(build.random(number), build, racy)
    kernel = f"accesses_{number}_{'RACE' if racy else 'NONE'}"
    body = "    barrier();\n".join("".join(access.text() for access in phase) for phase in phases)
    source = f"""KERNEL {kernel}(global uint *out, global uchar *data, global uint *unused)
{{
    local ulong lds[{REGION_BYTES // 8}];
    uint t = __builtin_amdgcn_workitem_id_x(), g = __builtin_amdgcn_workgroup_id_x(), sum = 0;
    for (uint i = t; i < {REGION_BYTES // 8}; i += BLOCK)
        lds[i] = 0;
    barrier();
{body}    barrier();
    out[g * BLOCK + t] = sum + ((local uchar *)lds)[t];
}}
"""
    return Case(kernel, source, None if racy else results_of(phases, build))
