"""`wavesim litmus` on compiled kernels."""

import json
import re
import struct

import pytest

from tests.litmus.logs import EXAMPLES, FIRST
from tests.litmus.random_kernels import BUFFER_BYTES, Kernel
from tests.litmus.test_lower import with_waits_of_llvm_23
from tests.support.kernels import compile_for_gpu, generate
from tests.support.tools import ROOT, SANITIZED, llvm, needs_llvm, wavesim

KERNELS = EXAMPLES / "kernels"
HEADER = (KERNELS / "atomics.h").read_text()
PROVED = "No execution of this launch traps"
WEAKENED = {
    "hand-off": ["stale-read", "global-race"],
    "dekker": ["global-race", "stale-read", "global-race"],
    "seqlock": ["trap"] * 4,
    "ticket-lock": ["stale-read", "global-race"],
    "deque": ["trap"] * 2,
    "look-back": ["global-race", "stale-read", "global-race"],
    "grid-barrier": ["global-race", "stale-read"],
}


def compiled(source, *options, wave64=False, target="gfx1201"):
    text = HEADER + "#line 1\n" + source.replace('#include "atomics.h"', "")
    flags = ["-cl-std=CL2.0", "-O2", "-gline-tables-only", *options]
    return compile_for_gpu(text, target, *flags, wave64=wave64, language="cl")


def example(name, weaken=0, *options, grid=None, target="gfx1201"):
    """What follows `wavesim litmus`. Each example gives its launch in its first comment."""
    source = (KERNELS / f"{name}.cl").read_text()
    launch = re.search(r"--grid.*\w", source)[0].split()
    path = compiled(source, f"-DWEAKEN={weaken}", *options, target=target)
    return [path, launch[0], grid or launch[1], *launch[2:]]


def explore(*arguments, status=None):
    return wavesim("litmus", "-j1", *arguments, status=status).stdout


def rules(output):
    return re.findall(r"(?:error|warning): .* \[([a-z-]+)\]$", output, re.M)


def contents(output, argument, size):
    """Each final state of a buffer that started as zeros."""
    states = set()
    for row in re.findall(r"^arg\d.*", output, re.M):
        state = bytearray(size)
        for first, values in re.findall(rf"arg{argument}\[(\d+)[.\d]*\]=([-\d,]+);", row):
            words = [int(word) for word in values.split(",")]
            struct.pack_into(f"<{len(words)}i", state, 4 * int(first), *words)
        states.add(bytes(state))
    return states


def body(code, *options, block=1, grid=2, flags=(), status=None):
    path = compiled(f"KERNEL({block}) k(global uint *p) {{ local uint l[128];\n{code} }}", *flags)
    return explore(path, "--grid", grid, "--arg", "buffer:16K", *options, status=status)


@needs_llvm
@pytest.mark.parametrize("name", WEAKENED)
def test_each_example_is_proved_and_fails_once_weakened(name):
    assert PROVED in explore(*example(name), "--strict", status=0)
    for number, rule in enumerate(WEAKENED[name], 1):
        output = explore(*example(name, number), status=1)
        assert rules(output) == [rule] and re.search(r"witness of the fault(?s:.*)\(line \d+, from ", output)


@needs_llvm
@pytest.mark.parametrize("name", ["hand-off", "ticket-lock", "look-back"])
@pytest.mark.parametrize("flags", [["-O0"], ["-mcumode"], ["-mwavefrontsize64"]], ids=" ".join)
def test_the_verdict_holds_however_it_is_compiled(name, flags):
    explore(*example(name, 0, *flags, grid=2), "--strict", status=0)
    explore(*example(name, 1, *flags, grid=2), status=1)


@needs_llvm
@pytest.mark.parametrize("name", WEAKENED)
def test_each_example_is_proved_on_gfx1250_with_the_waits_of_llvm_23(tmp_path, name):
    for weaken in [0, 1]:
        path, *launch = example(name, weaken, target="gfx1250", grid=2)
        if name == "grid-barrier":
            launch = [str(word).replace("u32:4", "u32:2") for word in launch]
        (tmp_path / "k.s").write_text(with_waits_of_llvm_23(path.read_text()))
        explore(tmp_path / "k.s", *launch, "--strict", status=weaken)
        if not weaken and name in ["dekker", "ticket-lock", "look-back"]:
            assert "LLVM 23 adds the waits" in explore(path, *launch, status=1)


@needs_llvm
def test_a_code_object_is_explored_like_its_text(tmp_path):
    path, *launch = example("seqlock", 1, grid=2)
    llvm("clang", "--target=amdgcn-amd-amdhsa", "-mcpu=gfx1201", "-c", path, "-o", tmp_path / "k.o")
    output = explore(tmp_path / "k.o", *launch, "--repair", status=1)
    assert "insert `s_wait_storecnt 0` before +0x" in output
    assert (
        "plain assembly"
        in wavesim("litmus", tmp_path / "k.o", *launch, "--repair", "--emit", status=2).stderr
    )


@needs_llvm
@pytest.mark.parametrize("name, weaken", [("hand-off", 1), ("dekker", 1), ("grid-barrier", 1)])
def test_a_repaired_kernel_is_proved(tmp_path, name, weaken):
    path, *launch = example(name, weaken, grid=2)
    launch = [word.replace("u32:4", "u32:2") if isinstance(word, str) else word for word in launch]
    wavesim("litmus", path, *launch, "--repair", "-o", tmp_path / "repaired.s", status=1)
    explore(tmp_path / "repaired.s", *launch, status=0)


@needs_llvm
def test_minimize_says_what_each_part_prevents():
    output = explore(*example("ticket-lock", grid=2), "--minimize", status=0)
    assert re.search(r"needed .*`global_inv scope:SCOPE_DEV`\n +without it, .* stale copy", output)
    assert re.search(r"needed .*`s_wait_storecnt 0x0`\n +without it, .* races with", output)


@needs_llvm
def test_the_timeline_of_a_fault_can_be_viewed(tmp_path):
    explore(*example("hand-off", 2), "--trace", tmp_path / "trace.json", status=1)
    assert json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert "global-race" in wavesim("view", "--text", tmp_path / "trace.json", status=0).stdout


@needs_llvm
def test_a_lock_can_be_taken_in_every_order():
    output = explore(*example("ticket-lock"), "--show", 2, "--show", 1, status=0)
    assert len(contents(output, 2, 32)) == 24 and contents(output, 1, 4) == {struct.pack("<i", 4)}


@needs_llvm
@pytest.mark.parametrize("target, level", [("gfx1201", "-O0"), ("gfx1201", "-O2"), ("gfx1250", "-O2")])
def test_generated_kernels_end_with_the_values_of_the_host(tmp_path, target, level):
    module = generate(FIRST, kernels=3, statements=10)
    for kernel in module.kernels:
        launch = kernel.run_options(tmp_path)[:-4]
        output = explore(module.assembly(target, level), *launch, "--show", 1, "--show", 2, status=0)
        out, totals = module.run_on_host(kernel)
        assert contents(output, 1, len(out)) == {out} and contents(output, 2, len(totals)) == {totals}


@pytest.mark.parametrize("target", ["gfx1201", "gfx1250"])
@pytest.mark.parametrize("first", range(FIRST, FIRST + (40 if SANITIZED else 120), 40))
def test_reductions_and_run_agree_on_random_kernels(tmp_path, first, target):
    statuses = set()
    for seed in range(first, first + 40):
        kernel, path = Kernel(seed, target), tmp_path / "k.s"
        path.write_text(kernel.text())
        launch = [path, *kernel.options(), "--allow", "unwritten-value"]
        ran = wavesim("run", *launch, "--dump", f"0={tmp_path / 'out'}")
        explored = wavesim("litmus", "-j1", *launch, "--show", 0)
        # `run` does not model all the order that gfx1250 lacks.
        assert explored.returncode in {ran.returncode, max(ran.returncode, target == "gfx1250")}, seed
        # The search has found it, and not the single run that follows.
        assert not explored.returncode or re.search(r"witness of|missing-wait", explored.stdout), seed
        states = contents(explored.stdout, 0, BUFFER_BYTES)
        assert explored.returncode or (tmp_path / "out").read_bytes() in states, seed
        reduction = ["all", "data", "order", "stale", "registers", "polls"][seed % 6]
        plain = wavesim("litmus", *launch, "--show", 0, "--no-reduce", reduction, "--max-states", 20000)
        assert plain.returncode in (explored.returncode, 3), seed
        assert plain.returncode or contents(plain.stdout, 0, BUFFER_BYTES) == states, seed
        statuses |= {plain.returncode}
    assert {0, 1} <= statuses


LOCAL = "__MEMORY_SCOPE_WRKGRP"
LOCAL_POLL = f"while (!__scoped_atomic_load_n(l, ACQUIRE, {LOCAL}));"
LOCAL_START = "l[ITEM] = 0; sync_workgroup();"
DEVICE = "__MEMORY_SCOPE_DEVICE"
RAISE = f"__scoped_atomic_fetch_max(p, GROUP + 1, RELAXED, {DEVICE})"
# Work-item 31 loads what the other wave stores.
NEIGHBOUR = LOCAL_START + "if (ITEM >= 32) l[ITEM] = 2;"
NEIGHBOUR += "uint next = *(volatile local uint *)&l[ITEM + 1 & 63]; p[ITEM] = ITEM < {} ? next : 7;"
BODIES = [
    ("p[0] += 1;", {}, "global-race"),
    ("p[0] = 1;", {}, None),
    ("uint slot = p[0]; add(p, 1, RELAXED); p[1 + GROUP] = slot;", {}, "global-race"),
    (
        "global ulong *m = (global ulong *)p; ulong old = *m, seen, want = (ulong)GROUP << 30;"
        "do { seen = old; if (seen >= want) break; old = __sync_val_compare_and_swap(m, seen, want); }"
        "while (old != seen);",
        {"grid": 3},
        None,
    ),
    ("uint old = p[0]; while (!swap_if(p, &old, old * 3 + 1));", {"grid": 3}, None),
    (f"__scoped_atomic_fetch_add(p, 1, RELAXED, {LOCAL});", {}, "narrow-scope"),
    ("if (GROUP) while (load(p, RELAXED) != 2); else store(p, 1, RELAXED);", {}, "possible-hang"),
    (
        f"if (GROUP) while (!__scoped_atomic_load_n(p, ACQUIRE, {LOCAL})); else store(p, 1, RELAXED);",
        {},
        "possible-hang",
    ),
    ("for (;;) __builtin_amdgcn_s_sleep(1);", {}, "possible-hang"),
    ("p[GROUP * 4096] = 1;", {}, "out-of-bounds"),
    ("((global char *)p)[GROUP * 64 + ITEM * 2 - GROUP * 63] = GROUP + 1;", {"block": 32}, None),
    ("l[ITEM] = ITEM; p[GROUP * 64 + ITEM] = l[63 - ITEM];", {"block": 64}, "lds-race"),
    ("l[p[64]] = ITEM / 32; sync_workgroup(); p[ITEM] = l[0];", {"block": 64, "grid": 1}, "lds-race"),
    (
        f"{LOCAL_START} if (ITEM == 0) {{ l[1] = 5; __scoped_atomic_store_n(l, 1, RELEASE, {LOCAL}); }}"
        f"if (ITEM == 32) {{ {LOCAL_POLL} assert(l[1] == 5); }}",
        {"block": 64},
        None,
    ),
    # These are found by the single run.
    ("add(l, 1, RELAXED); sync_workgroup(); p[GROUP] = l[0];", {}, "unwritten-value"),
    (
        f"while (__scoped_atomic_exchange_n(l, 1, ACQUIRE, {LOCAL})); p[GROUP] = 1;",
        {},
        "unwritten-value",
    ),
    # Whichever addition was the last, the other workgroup may have a stale line.
    *(
        (
            f"add(p, 1, RELAXED); if (GROUP == {reader}) {{ while (!load(p + 64, RELAXED));"
            "fence(RELEASE); p[128] = p[ITEM]; } else store(p + 64, 1, RELEASE);",
            {},
            "stale-read",
        )
        for reader in (0, 1)
    ),
    # Here the reader's own is the last.
    (
        "if (GROUP) { while (!load(p + 64, RELAXED)); add(p, 1, RELAXED); fence(RELEASE); p[128] = p[ITEM]; }"
        "else { add(p, 1, RELAXED); store(p + 64, 1, RELEASE); }",
        {},
        None,
    ),
    (f"if (GROUP + 1 > p[0]) {RAISE};", {"grid": 3}, None),
    (f"uint seen = p[0]; if (GROUP + 1 > seen) {RAISE};", {"flags": ["-O0"]}, None),
    (f"uint seen = p[0]; if (GROUP + 1 > seen) {RAISE}; p[64] = seen;", {"flags": ["-O0"]}, "global-race"),
    (f"if (!(p[0] & 1 << GROUP)) __scoped_atomic_fetch_or(p, 1 << GROUP, RELAXED, {DEVICE});", {}, None),
    (f"if (GROUP + 1 > p[ITEM / 8]) {RAISE};", {"block": 4}, None),
    (f"uint seen = p[0]; if (GROUP + 1 > seen) {RAISE}; p[64 + GROUP] = seen;", {}, "global-race"),
    ("if (GROUP + 1 > p[0]) add(p, GROUP + 1, RELAXED);", {}, "global-race"),
    # A peek may find an old value, and only an assertion can say that this matters.
    (f"if (2 > p[0]) {{ {RAISE}; assert(!add(p + 64, 1, RELAXED)); }}", {}, "trap"),
    (NEIGHBOUR.format(31), {"block": 64, "grid": 1}, None),
    (NEIGHBOUR.format(32), {"block": 64, "grid": 1}, "lds-race"),
    # Zero is written over zero, and the reader has no acquire.
    (
        "if (GROUP) { while (!load(p, RELAXED)); p[2] = p[1 + ITEM]; }"
        "else { p[1] = p[3]; store(p, 1, RELEASE); }",
        {},
        "stale-read",
    ),
    # A wave's store to many words may be seen in part.
    (
        "if (GROUP) assert(__builtin_amdgcn_ballot_w32(load(p + ITEM, RELAXED)) % 15 == 0);"
        "else store(p + ITEM, 1, RELAXED);",
        {"block": 4},
        "trap",
    ),
]


@needs_llvm
@pytest.mark.parametrize("code, launch, rule", BODIES, ids=range(len(BODIES)))
def test_small_kernels_get_their_verdicts(code, launch, rule):
    output = body(code, **launch, status=int(bool(rule)))
    assert rules(output) == [rule] * bool(rule)
    assert ("witness of" in output) == (rule not in [None, "unwritten-value"])


@needs_llvm
@pytest.mark.parametrize("expected, status", [({"fill": 2}, 0), ({"values": [2, 0]}, 1)])
def test_every_execution_is_held_to_a_launch_files_results(tmp_path, expected, status):
    source = "KERNEL(1) k(global uint *p) { if (add(p, 1, RELAXED)) p[1] = GROUP * STEP + 2; }"
    path = compiled(source, f"-DSTEP={-2 * status}")
    launch = {"wavesim_launch": 1, "program": str(path), "buffers": {"p": {"type": "u32", "count": 2}}}
    launch.update(launches=[{"grid": 2, "arguments": ["&p"]}], results={"p": {"expect": expected}})
    (tmp_path / "k.json").write_text(json.dumps(launch))
    output = explore(tmp_path / "k.json", "--trace", tmp_path / "trace.json", status=status)
    assert ("in some execution, p[1] is 2, not 0" if status else "Each ends with the results") in output


def test_a_tensor_gemm_is_proved_and_its_late_wait_is_mended():
    launch = "--arg buffer:32K --arg buffer:32K --arg buffer:64K --arg u32:128".split()
    explore(ROOT / "examples" / "kernels" / "tensor-gemm.s", *launch, status=0)
    output = explore(ROOT / "examples" / "kernels" / "tensor-gemm-late-wait.s", *launch, "--repair", status=1)
    assert rules(output) == ["lds-race"] and "insert `s_wait_tensorcnt 0`" in output


@needs_llvm
def test_a_failed_hip_assertion_stands_at_its_call():
    source = "__attribute__((noinline, optnone)) void __assert_fail(void) { __builtin_trap(); }\n"
    source += "KERNEL(1) k(global uint *p) { if (add(p, 1, RELAXED)) __assert_fail(); }"
    assert "fails this assertion [trap]" in explore(compiled(source), "--grid", 2, status=1)


@needs_llvm
@pytest.mark.parametrize("service, status, words", [(2, 0, "Searched 1 "), (3, 3, "other than printf")])
def test_a_call_to_the_host_is_answered_if_it_only_prints(service, status, words):
    """It pushes the first packet of the mailbox, whose address is a hidden argument, and polls it."""
    code = f"""global ulong *box = (global ulong *)((constant ulong *)__builtin_amdgcn_implicitarg_ptr())[10];
        global uint *packet = (global uint *)box[0];
        packet[4] = {service}; packet[5] = 1;
        store(box + 4, box[5] + 1, RELEASE);
        while (load(packet + 5, ACQUIRE));"""
    assert words in body(code, "--stats", grid=3, status=status)


@needs_llvm
def test_waves_that_spin_on_words_of_their_own_do_not_hold_the_search_up():
    """An MCS lock. Until its predecessor has come to release it, a wave's flag looks private."""
    code = """store(p + 16 + GROUP, 1, RELAXED);
        uint before = __scoped_atomic_exchange_n(p, GROUP + 1, SEQ_CST, __MEMORY_SCOPE_DEVICE);
        if (before) { store(p + 32 + before, GROUP + 1, RELEASE); while (load(p + 16 + GROUP, ACQUIRE)); }
        p[64] += 1;
        uint next, own = GROUP + 1;
        if (swap_if(p, &own, 0)) return;
        while (!(next = load(p + 33 + GROUP, ACQUIRE)));
        store(p + 15 + next, 0, RELEASE);"""
    assert PROVED in body(code, "--max-states", 100000, grid=4, status=0)


@needs_llvm
def test_a_histogram_needs_no_locations():
    code = "for (int i = 0; i < 4; i++) add(p + (ITEM * 37 + i * 101 + GROUP) % 1000, 1, RELAXED);"
    (state,) = contents(body(code, "--show", 0, "--max-states", 1000, block=128, grid=8, status=0), 0, 4000)
    assert sum(struct.unpack("<1000I", state)) == 4 * 128 * 8


@needs_llvm
def test_lanes_that_get_in_each_others_way_are_reported():
    assert rules(body("p[GROUP] += ITEM;", "--strict", block=2, status=1)) == ["lane-race"]
    lock = "while (__scoped_atomic_exchange_n(p, 1, ACQUIRE, __MEMORY_SCOPE_DEVICE)); store(p, 0, RELEASE);"
    assert "let one lane of a wave take the lock" in body(lock, block=2, grid=1, status=1)


@needs_llvm
def test_a_search_that_is_cut_short_still_reports_what_one_run_finds():
    code = "for (int i = 0; i < 9; i++) p[64 + GROUP] += add(p, 1, RELAXED); if (GROUP % 7 == 0) p[1] += 1;"
    output = body(code, "--max-states", 2, grid=8, status=1)
    assert rules(output) == ["global-race"] and "work-item" in output


@needs_llvm
def test_a_launch_with_no_grid_says_how_little_it_shows():
    output = explore(compiled("KERNEL(1) k(global int *p) { ++*p; }"), status=0)
    assert "nothing is shown about several" in output


@needs_llvm
def test_an_allowed_race_is_explored():
    output = body("p[0] += 1;", "--allow", "global-race,stale-read", "--show", 0, status=0)
    assert "States 2\narg0[0]=1;\narg0[0]=2;\n" in output


@needs_llvm
def test_lanes_and_private_memory_do_not_multiply_states():
    code = "for (int i = 0; i < 40; i++) p[64 + (GROUP * 40 + i) * 32 + ITEM] += i;"
    code += "assert(add(p + ITEM, 1, RELAXED) < 3);"
    few, some, many = (
        int(re.search(r"Searched (\d+)", body(code, "--stats", block=n, grid=3))[1]) for n in (2, 8, 32)
    )
    assert few == some == many < 1000


@needs_llvm
def test_a_loop_that_counts_is_explored_to_a_stated_bound():
    code = "if (GROUP) {{ uint n = 0; while (!load(p, RELAXED){}) n++; p[1] = n; assert(n != {}); }}"
    code += "else store(p, 1, RELAXED);"
    assert "for up to 5 that read the same value" in body(code.format("", 99), "--max-trips", 5, status=3)
    assert rules(body(code.format("", 99), status=1)) == ["trap"]
    assert "States 21\n" in body(code.format(" && n < 20", 99), "--show", 0, status=0)
    endless = body(code.format("", -1).replace("p, 1,", "p, 0,"), status=1)
    assert rules(endless) == ["endless-loop"]


@needs_llvm
def test_symmetry_changes_no_verdict():
    lock = "uint t = add(p, 1, RELAXED); while (load(p + 1, ACQUIRE) != t);"
    lock += "p[4 + t] = p[2]++; store(p + 1, t + 1, {});"
    outputs = [
        body(lock.format("RELEASE"), "--show", 0, "--stats", *more, grid=5, status=0)
        for more in ([], ["--no-reduce=symmetry"])
    ]
    few, many = (int(re.search(r"Searched (\d+)", output)[1]) for output in outputs)
    assert few * 10 < many and contents(outputs[0], 0, 64) == contents(outputs[1], 0, 64) != set()
    assert "issued the access that races" in body(lock.format("RELAXED"), grid=5, status=1)


@needs_llvm
@pytest.mark.parametrize(
    "options, status, words",
    [
        (["--grid", 33], 3, "explores at most 32"),
        (["--show", 3], 2, "not given as a buffer"),
        (["--runs", 5], 2, "not with a kernel"),
        (["--grid", 4, "--max-states", 50], 3, "Undecided: not every execution"),
    ],
)
def test_what_cannot_be_explored_is_not_passed(options, status, words):
    result = wavesim("litmus", *example("seqlock"), *options, status=status)
    assert words in result.stdout + result.stderr and PROVED not in result.stdout


@needs_llvm
@pytest.mark.parametrize("counter, order, rule", [
    ("record + 8", "RELEASE", None),
    ("record + 8", "RELAXED", "global-race"),
    ("p + 1024", "RELEASE", "stale-read"),
])
def test_only_rocms_grid_barrier_needs_no_acquire_after_its_wait(counter, order, rule):
    """Its counter is in a record whose address is a hidden argument."""
    code = f"""constant ulong *hidden = (constant ulong *)__builtin_amdgcn_implicitarg_ptr();
        global uint *record = (global uint *)hidden[11];
        p[GROUP * 64] = 1;
        add({counter}, 1, {order});
        while (load({counter}, RELAXED) < 2);
        __atomic_signal_fence(ACQUIRE);
        p[GROUP * 64 + 1] = p[(1 - GROUP) * 64];"""
    assert rules(body(code, status=int(bool(rule))))[:1] == [rule] * bool(rule)


@needs_llvm
@pytest.mark.parametrize("command", ["run", "litmus"])
@pytest.mark.parametrize(
    "load, rule",
    [
        ("__builtin_amdgcn_cluster_load_b32(theirs, 0, 0)", None),
        ("*theirs", "stale-read"),
        ("(__builtin_amdgcn_cluster_load_async_to_lds_b32(theirs, &l, 0, 0, 0), 0)", None),
        ("(__builtin_amdgcn_global_load_async_to_lds_b32(theirs, &l, 0, 0), 0)", "stale-read"),
    ],
)
def test_a_multicast_load_passes_the_workgroups_cache(command, load, rule):
    source = f"""KERNEL(1) k(global int *p) {{
        local int l;
        uint own = __builtin_amdgcn_cluster_workgroup_id_x() * 64;
        global int *theirs = p + 64 - own;
        p[own] = 5;
        __asm__ volatile("s_wait_storecnt 0\\n s_barrier_signal -3\\n s_barrier_wait -3" ::: "memory");
        p[own + 1] = {load};
        __builtin_amdgcn_s_wait_asynccnt(0); }}"""
    launch = ["--grid", 2, "--cluster", 2, "--arg", "buffer:1K"]
    result = wavesim(command, compiled(source, target="gfx1250"), *launch, status=int(bool(rule)))
    assert rules(result.stdout + result.stderr) == [rule] * bool(rule)
