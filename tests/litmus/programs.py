"""Seeded random litmus tests."""

import copy
import random

SCOPES = ["", "", " scope:SCOPE_SE", " scope:SCOPE_DEV", " scope:SCOPE_SYS"]
BASES = {"x": "s[0:1]", "y": "s[2:3]"}
FLAT_ADDRESSES = ["v[20:21]", "v[22:23]", "v[24:25]"]
STATE = "*:s[0:1]=x; *:s[2:3]=y; *:v[20:21]=x; *:v[22:23]=y; *:v[24:25]=l; *:v26=l; *:v27=4096;"
# Tensor descriptors of one word, between l and x or y. With s[40:47], the copy then arrives at the cell.
GFX1250_STATE = (
    "lds uint64_t cell=0; *:v28=cell; *:s24=1; *:s25=l; *:s26=x; *:s28=1; *:s29=l; *:s30=y; *:s32=0x20000; "
    "*:s40=0x60000; *:s41=0x10001; "
    + " ".join(f"*:s{number}=0x10000;" for number in (33, 34, 35, 42, 43))
)
DRAIN = ["s_wait_loadcnt_dscnt 0", "s_wait_kmcnt 0"]


class Thread:
    """Builds one thread's code. Every result goes to a new register, which the test observes."""

    def __init__(self, rng, number, is_host):
        self.rng, self.number, self.is_host = rng, number, is_host
        self.lines, self.results, self.labels = [], [], 0

    def result(self, bank="v"):
        self.results.append(f"{bank}{10 + len(self.results)}")
        return self.results[-1]

    def label(self):
        self.labels += 1
        return f"L{self.labels}"

    def add(self, *lines):
        self.lines += lines

    def data(self):
        self.add(f"v_mov_b32 v2, {self.rng.randint(1, 2)}")

    def tail(self, offset=""):
        return self.rng.choice(list(BASES.values())) + offset + self.rng.choice(SCOPES)

    def load(self):
        self.add(f"global_load_b32 {self.result()}, v0, {self.tail()}")

    def store(self):
        self.data()
        self.add(f"global_store_b32 v0, v2, {self.tail()}")

    def atomic(self):
        self.data()
        operation, data = self.rng.choice([("add_u32", "v2"), ("swap_b32", "v2"), ("cmpswap_b32", "v[2:3]")])
        result, hint = (self.result() + ", ", " th:TH_ATOMIC_RETURN") if self.rng.random() < 0.6 else ("", "")
        base = self.rng.choice(list(BASES.values()))
        self.add(f"global_atomic_{operation} {result}v0, {data}, {base}{hint}{self.rng.choice(SCOPES)}")

    def acquire(self):
        self.add(*self.rng.choice([[], ["s_wait_loadcnt 0"]]), f"global_inv{self.rng.choice(SCOPES[2:])}")
        self.add(f"global_load_b32 {self.result()}, v0, {self.rng.choice(list(BASES.values()))}")

    def branch(self):
        label = self.label()
        self.load()
        self.add(*DRAIN, f"v_cmp_eq_u32 vcc_lo, 0, {self.results[-1]}", f"s_cbranch_vccnz {label}")
        self.store()
        self.add(f"{label}:")

    def poll(self):
        label = self.label()
        self.add(f"{label}:")
        self.load()
        self.add(*DRAIN, *self.rng.choice([[], [f"global_inv{self.rng.choice(SCOPES)}"]]))
        self.add(f"v_cmp_eq_u32 vcc_lo, 0, {self.results[-1]}", f"s_cbranch_vccnz {label}")

    def computed_address(self):
        """Stores to y only if it reads 1, so that no pass over the code alone can tell where it goes."""
        self.load()
        self.add(*DRAIN, f"v_cmp_eq_u32 vcc_lo, 1, {self.results[-1]}", "v_cndmask_b32 v4, 0, v27, vcc_lo")
        self.data()
        self.add(f"global_store_b32 v4, v2, s[0:1]{self.rng.choice(SCOPES)}")

    def lds(self):
        self.data()
        kind = self.rng.randrange(3)
        self.add(
            "ds_store_b32 v26, v2"
            if kind == 0
            else f"ds_load_b32 {self.result()}, v26"
            if kind == 1
            else f"ds_add_rtn_u32 {self.result()}, v26, v2"
        )

    def flat(self):
        self.data()
        address, scope = self.rng.choice(FLAT_ADDRESSES), self.rng.choice(SCOPES)
        is_load = self.rng.random() < 0.5
        self.add(
            f"flat_load_b32 {self.result()}, {address}{scope}"
            if is_load
            else f"flat_store_b32 {address}, v2{scope}"
        )

    def scalar(self):
        if self.rng.random() < 0.4:
            self.add("s_dcache_inv", f"s_wait_kmcnt {self.rng.choice([0, 0, 1])}")
        self.add(f"s_load_b32 {self.result('s')}, {self.tail(', 0')}")

    def order(self):
        rng = self.rng
        counter = rng.choice(["load", "load", "store", "store", "ds", "km"])
        wait = f"s_wait_{counter}cnt {rng.choice([0, 0, 0, 1])}"
        cache = f"global_{rng.choice(['inv', 'inv', 'wb', 'wbinv'])}{rng.choice(SCOPES[1:])}"
        fence = f"S_WAITCNT_FENCE_soft {rng.randint(4, 7)}, {rng.randint(3, 5)}, {rng.randint(1, 3)}"
        self.add(rng.choice([wait, wait, wait, cache, cache, fence, "s_wait_alu depctr_vm_vsrc(0)"]))


class Gfx1250Thread(Thread):
    def copy(self):
        rng = self.rng
        tensor = f"{rng.choice(['s[24:27]', 's[28:31]'])}, {rng.choice(['s[32:39]', 's[32:39]', 's[40:47]'])}"
        copies = [
            f"global_load_async_to_lds_b32 v26, v0, {self.tail()}",
            f"global_store_async_from_lds_b32 v0, v26, {self.tail()}",
            f"tensor_load_to_lds {tensor}",
            f"tensor_store_from_lds {tensor}",
        ]
        self.add(rng.choice(copies))
        counter = "tensor" if "tensor" in self.lines[-1] else "async"
        ends = [f"s_wait_{counter}cnt {count}" for count in (0, 0, 1)]
        self.add(rng.choice([*ends, "s_nop 0", "ds_atomic_async_barrier_arrive_b64 v28"]))
        if rng.random() < 0.5:
            self.add(f"ds_load_b32 {self.result()}, {rng.choice(['v26', 'v26', 'v28'])}")

    def barrier(self, kind):
        rng = self.rng
        if kind == "named":
            steps = ["s_mov_b32 m0, 0x20001", "s_barrier_join 1", "s_barrier_signal m0", "s_barrier_wait 1"]
            self.add(*steps[: rng.choice([3, 4, 4])], *rng.choice([[], [], ["s_barrier_leave", DRAIN[1]]]))
            return
        label = self.label()
        self.add("s_barrier_signal_isfirst -1", "s_barrier_wait -1", f"s_cbranch_scc0 {label}")
        self.add("s_barrier_signal -3", f"s_mov_b32 {self.result('s')}, 1", f"{label}:", "s_barrier_wait -3")


def gfx12_test(seed, target="gfx1201"):
    """Two or three threads that use every kind of operation between them, with no register hazard."""
    rng = random.Random(seed)
    accesses = 6 if target == "gfx1201" else 4  # With less order and with copies, there are far more states.
    count = rng.choice([2, 2, 3])
    places = [rng.choice(["wg 0", "wg 0", "wg 0, cu 0", "wg 1", "wg 2"]) for _ in range(count)]
    is_new = target == "gfx1250"
    if is_new:
        clustered = rng.choice([[], ["wg 0", "wg 1"], ["wg 0", "wg 1", "wg 2"]])
        places = [place[:4] + ", cluster 0" * (place[:4] in clustered) for place in places]
    if rng.random() < 0.3:
        places[rng.randrange(count)] = "host"
    kind_of_thread = Gfx1250Thread if is_new else Thread
    threads = [kind_of_thread(rng, number, place == "host") for number, place in enumerate(places)]
    barrier_at = rng.randrange(accesses) if rng.random() < 0.25 else None
    for step in range(accesses - 2 * (seed % 3 == 0 and count == 2)):
        if step == barrier_at:
            kind = rng.choice([None, "named", "cluster"]) if is_new else None
            for thread in (thread for thread in threads if not thread.is_host):
                thread.barrier(kind) if kind else thread.add("s_barrier_signal -1", "s_barrier_wait -1")
        thread = threads[step] if step < count else rng.choice(threads)
        kinds = [Thread.load] * 5 + [Thread.store] * 6 + [Thread.atomic] * 2
        kinds += [Thread.acquire, Thread.acquire, Thread.branch, Thread.computed_address] + [Thread.poll] * (
            step >= count
        )
        kinds += [] if thread.is_host else [Thread.lds, Thread.lds, Thread.flat, Thread.scalar]
        kinds += [Gfx1250Thread.copy] * 6 * (is_new and not thread.is_host)
        rng.choice(kinds)(thread)
        for _ in range(0 if thread.is_host else rng.choice([0, 0, 1, 2])):
            thread.order()
    declared = " ".join(f"{rng.choice(['fine', 'fine', 'coherent', 'coarse'])} {name}=0;" for name in BASES)
    if seed % 3 == 0 and count == 2:
        # A twin in a workgroup of its own, or a third wave for placements.
        threads.append(copy.copy(threads[-1]))
        threads[-1].number = count
        places.append(rng.choice(["wg 7", "wg 7", places[-1]]) if places[-1] != "host" else "host")
    state = f"{declared} lds l=0; {STATE} {GFX1250_STATE * is_new}"
    text = f"GFX12 random{seed}\nTarget={target}\n{{ {state} }}\n"
    for thread, place in zip(threads, places):
        text += f"P{thread.number}@{place} {{\n" + "".join(f"  {line}\n" for line in thread.lines) + "}\n"
    observed = [f"{thread.number}:{result}" for thread in threads for result in thread.results]
    return text + f"locations [{'; '.join(name for name in observed + list(BASES) if rng.random() < 0.9)}]\n"


def seq_cst_test(seed):
    """A C test in which every access is seq_cst, and the final states of its plain interleavings."""
    rng = random.Random(seed)
    kinds = ["load", "load", "store", "store", "fetch_add", "exchange", "swap", "copy", "guarded"]
    threads = [
        [
            (rng.choice(kinds), rng.choice("xyz"[: rng.randint(2, 3)]), rng.randint(1, 3))
            for _ in range(rng.randint(1, 3))
        ]
        for _ in range(rng.randint(2, 4))
    ]
    spellings = {
        "load": "r{i} = atomic_load({at});",
        "store": "atomic_store({at}, {value});",
        "fetch_add": "r{i} = atomic_fetch_add({at}, {value});",
        "exchange": "r{i} = atomic_exchange({at}, {value});",
        "swap": "r{i} = 1; if (atomic_compare_exchange_strong({at}, &r{i}, {value})) r{i} = -1;",
        "copy": "atomic_store({at}, r0 + {value});",
        "guarded": "if (r0 > 0 && r0 != {value}) r{i} = atomic_load({at}); else r{i} = 7;",
    }
    text = f"C interleaved{seed}\n{{}}\n"
    for number, steps in enumerate(threads):
        lines = [spellings[kind].format(i=i, at=at, value=value) for i, (kind, at, value) in enumerate(steps)]
        text += f"P{number} (atomic_int* x, atomic_int* y, atomic_int* z) {{\n  int r0, r1, r2;\n"
        text += "".join(f"  {line}\n" for line in lines) + "}\n"
    names = [f"{number}:r{i}" for number in range(len(threads)) for i in range(3)] + ["[x]", "[y]", "[z]"]
    states = {
        " ".join(f"{name}={value};" for name, value in zip(names, state)) for state in interleavings(threads)
    }
    return text + f"locations [{'; '.join(names)}]\n", states


def interpret(kind, value, old, first, register):
    """The register and the location after one step. `first` is the thread's r0."""
    return {
        "load": (old, old),
        "store": (register, value),
        "fetch_add": (old, old + value),
        "exchange": (old, value),
        "swap": (-1, value) if old == 1 else (old, old),
        "copy": (register, first + value),
        "guarded": (old if 0 < first != value else 7, old),
    }[kind]


def interleavings(threads):
    reached = {((0,) * len(threads), (0,) * (3 * len(threads) + 3))}
    for _ in range(sum(map(len, threads))):
        before, reached = reached, set()
        for positions, values in before:
            for number, i in enumerate(positions):
                if i < len(threads[number]):
                    kind, at, value = threads[number][i]
                    after, register, location = list(values), 3 * number + i, "xyz".index(at) - 3
                    after[register], after[location] = interpret(
                        kind, value, values[location], values[3 * number], values[register]
                    )
                    moved = tuple(position + (n == number) for n, position in enumerate(positions))
                    reached.add((moved, tuple(after)))
    return {values for _, values in reached}
