"""A seeded generator of kernels whose waves play different roles, and that lack nothing but waits.

A kernel is a plan of phases with a barrier after each. In a phase each buffer of LDS is either written, by
each wave in its own part, or read, in the part of the next wave. The roles carry the plan out in code of
their own or in common code, with loops that start at different phases, and with barriers in subroutines.

`python3 -m tests.order.roles SEED` prints a kernel.
"""

import random
import sys

WAVES = 4
BUFFERS = 4
RESULTS = range(8, 8 + BUFFERS)
BARRIER = ["s_barrier_signal -1", "s_barrier_wait -1"]

# The arguments are a buffer and the number of trips.
# v1 is the work-item's word, v2 one of the next wave, s8 the wave.
START = """\
s_load_b96 s[4:6], s[0:1], 0
v_lshlrev_b32 v1, 2, v0
v_add_nc_u32 v2, 128, v1
v_and_b32 v2, 511, v2
v_lshrrev_b32 v3, 5, v0
v_readfirstlane_b32 s8, v3
s_wait_kmcnt 0""".splitlines()
DESCRIPTOR = f"""\
.amdhsa_kernel k
.amdhsa_user_sgpr_kernarg_segment_ptr 1
.amdhsa_kernarg_size 12
.amdhsa_group_segment_fixed_size {BUFFERS * 4096}
.amdhsa_wavefront_size32 1
.amdhsa_next_free_vgpr 16
.amdhsa_next_free_sgpr 32
.end_amdhsa_kernel""".splitlines()
LAUNCH = ["--block", 32 * WAVES, "--arg", "buffer:4096", "--arg", "u32:3"]


class Kernel:
    """With `careful`, each wave waits for everything at each barrier. Else some waits are weak or absent."""

    def __init__(self, seed, careful=False):
        self.dice = random.Random(seed)
        self.neglect = 0 if careful else self.dice.choice([0.1, 0.3])
        self.target = self.dice.choice(["gfx1201", "gfx1250"])
        self.labels = 0
        self.subroutines = []
        self.entries = set()
        self.before, self.loop, self.after = (self.phases(least) for least in (0, 1, 1))

    def phases(self, least):
        """For each phase, whether each buffer is written."""
        count = self.dice.randint(least, 3)
        return [[self.dice.random() < 0.5 for _ in range(BUFFERS)] for _ in range(count)]

    def label(self):
        self.labels += 1
        return f".L{self.labels}"

    def access(self, buffer, written):
        offset = buffer * 4096
        if not written:
            return [f"ds_load_b32 v{RESULTS[buffer]}, v2 offset:{offset}"]
        if self.target == "gfx1250" and buffer == 0:
            return ["global_load_async_to_lds_b32 v1, v1, s[4:5]"]
        return [f"ds_store_b32 v1, v0 offset:{offset}"]

    def by_some_waves(self, lines):
        skip = self.label()
        test = self.dice.choice(["s_cmp_eq_u32 s8, 0", "s_cmp_lt_u32 s8, 2", "s_bitcmp1_b32 s8, 0"])
        return [test, f"s_cbranch_scc{self.dice.randint(0, 1)} {skip}", *lines, f"{skip}:"]

    def called(self, lines, link):
        name = self.label()
        self.subroutines += [f"{name}:", *lines, f"s_setpc_b64 {link}"]
        return [f"s_call_b64 {link}, {name}"]

    def waits(self):
        lines = []
        for counter in ["dscnt", "asynccnt"][: 1 + (self.target == "gfx1250")]:
            if self.dice.random() >= self.neglect:
                lines.append(f"s_wait_{counter} 0")
            elif self.dice.random() < 0.3:
                lines += self.by_some_waves([f"s_wait_{counter} 0"])
            elif self.dice.random() < 0.5:
                lines.append(f"s_wait_{counter} 1")
        return lines

    def phase(self, plan):
        lines = []
        for buffer in self.dice.sample(range(BUFFERS), self.dice.randint(0, 3)):
            access = self.access(buffer, plan[buffer])
            lines += self.by_some_waves(access) if self.dice.random() < 0.3 else access
        lines += self.waits() + (self.meet if self.dice.random() < 0.3 else BARRIER)
        return self.called(lines, "s[20:21]") if self.dice.random() < 0.2 else lines

    def run_of(self, plans):
        return [line for plan in plans for line in self.phase(plan)]

    def role(self):
        """The loop's phases come round once more than it has trips, so a role can enter it at any."""
        top, entry = self.label(), self.dice.randint(0, len(self.loop))
        self.entries.add(entry)
        head, tail = self.loop[:entry], self.loop[entry:]
        again = ["s_add_co_u32 s10, s10, 1", "s_cmp_lt_u32 s10, s6", f"s_cbranch_scc1 {top}"]
        lines = self.run_of(self.before + head) + ["s_mov_b32 s10, 0", f"{top}:"]
        lines += self.run_of(tail + head) + again
        lines += self.run_of(tail + self.after) + ["s_wait_dscnt 0"]
        lines += [f"v_add_nc_u32 v0, v0, v{result}" for result in RESULTS]
        return lines + ["global_store_b32 v1, v0, s[4:5] offset:2048", "s_endpgm"]

    def runs_ahead(self):
        """Whether one role tests for the loop's end two barriers or more before another, or a whole trip."""
        return max(self.entries) - min(self.entries) >= min(2, len(self.loop))

    def text(self):
        self.meet = self.called(BARRIER, "s[22:23]")
        lines = [f'.amdgcn_target "amdgcn-amd-amdhsa--{self.target}"', "k:", *START]
        for buffer, result in enumerate(RESULTS):
            lines += [f"v_mov_b32 v{result}, 0", f"ds_store_b32 v1, v0 offset:{buffer * 4096}"]
        lines += ["s_wait_dscnt 0", *BARRIER]
        for waves in sorted(self.dice.sample(range(1, WAVES), self.dice.randint(0, 2))):
            others = self.label()
            lines += [f"s_cmp_lt_u32 s8, {waves}", f"s_cbranch_scc0 {others}", *self.role(), f"{others}:"]
        return "\n".join(lines + self.role() + self.subroutines + DESCRIPTOR) + "\n"


if __name__ == "__main__":
    print(Kernel(int(sys.argv[1])).text(), end="")
