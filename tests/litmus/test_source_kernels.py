"""What `wavesim litmus` tells the author of a kernel in OpenCL or HIP."""

import re

import pytest

from tests.litmus.test_kernels import PROVED, explore, rules
from tests.object.forms import write
from tests.support.tools import needs_llvm

pytestmark = needs_llvm

# Each body starts on line 7.
START = """#define DEVICE memory_scope_device
#define GROUP memory_scope_work_group
#define RELAXED memory_order_relaxed
kernel void k(global atomic_int *flag, global int *data) {
    local atomic_int near; local int plain;
    int item = get_local_id(0), group = get_group_id(0);
"""
FENCE = "`atomic_work_item_fence(..., memory_scope_device)`"
LOCK = """if (item) return;
while (atomic_exchange_explicit(flag, 1, {}, {}));
*data += 1;
atomic_store_explicit(flag, 0, {}, DEVICE);"""
ACQUIRE, RELEASE, RELAXED = "memory_order_acquire", "memory_order_release", "memory_order_relaxed"


def source(folder, body, *options, grid=2, block=64, status=1):
    path = write(folder / "k.cl", f"{START}{body}\n}}\n")
    launch = ["--grid", grid, "--block", block, "--arg", "buffer:1K", "--arg", "buffer:1K"]
    return explore(path, *launch, *options, status=status)


def notes(output):
    return {(int(line), note) for line, note in re.findall(r"k\.(?:cl|hip):(\d+):\d+: note: (.*)", output)}


@pytest.mark.parametrize("orders, line, advice, repair", [
    ((RELAXED, "DEVICE", RELEASE), 8, f"a device-wide acquire such as {FENCE} is missing after this",
     f"{FENCE} before k.cl:9"),
    # The two stores make a clause, which has the line of the first.
    ((ACQUIRE, "DEVICE", RELAXED), 9, f"a device-wide release such as {FENCE} is missing after this",
     f"{FENCE} after k.cl:9"),
    ((ACQUIRE, "GROUP", RELEASE), 8, "make both accesses atomic at the device's scope",
     "an atomic or fence of the device's scope at k.cl:8"),
])
def test_advice_and_repair_are_in_the_words_of_the_source(tmp_path, orders, line, advice, repair):
    output = source(tmp_path, LOCK.format(*orders), "--repair")
    assert (line, advice) in notes(output) and repair in output.split("In the source, that takes")[1]


@pytest.mark.parametrize("target", ["gfx1201", "gfx1250"])
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_repair_mends_the_source_and_not_the_compiler(tmp_path, target, level):
    options = ["--repair", "--target", target, f"--clang-option={level}", "--max-states", 200000]
    body = LOCK.format(RELAXED, "DEVICE", RELEASE)
    assert source(tmp_path, body, *options).endswith(f"that takes\n  {FENCE} before k.cl:9\n")


def test_a_poll_that_is_too_narrow_is_widened(tmp_path):
    body = "if (group) atomic_store(flag, 1); else while (!atomic_load_explicit(flag, RELAXED, GROUP));"
    output = source(tmp_path, body, "--repair", block=1)
    assert output.endswith("that takes\n  an atomic or fence of the device's scope at k.cl:7\n")


def test_a_scope_that_is_too_narrow_is_reported_where_it_is(tmp_path):
    for narrow in [0, 1]:
        body = f"if (item) return; if (group == {narrow})\n"
        body += "atomic_fetch_add_explicit(flag, 1, RELAXED, GROUP);\n"
        body += "else *data = atomic_load_explicit(flag, RELAXED, DEVICE);"
        assert re.search(r"k.cl:8:\d+: error: .* and needs scope:SCOPE_DEV", source(tmp_path, body))


@pytest.mark.parametrize("target", ["gfx1201", "gfx1250"])
def test_a_read_that_overtakes_a_flag_needs_more_than_a_release(tmp_path, target):
    body = f"""atomic_store_explicit(flag + group, 1, {RELEASE}, DEVICE);
        if (!atomic_load_explicit(flag + 1 - group, {ACQUIRE}, DEVICE))
            *data += 1;"""
    advice = f"a device-wide seq_cst fence such as {FENCE} is missing {{}} this"
    found = notes(source(tmp_path, body, "--target", target, block=1))
    assert found & {(7, advice.format("after")), (8, advice.format("before"))}


def test_a_barrier_that_lacks_its_fence_is_named(tmp_path):
    body = "data[item] = 1;\n__builtin_amdgcn_s_barrier();\ndata[item ^ 32] = 2;"
    advice = "this barrier does not wait for that access: it needs a fence for global memory"
    assert (8, advice) in notes(source(tmp_path, body, grid=1))


@pytest.mark.parametrize("lines", [[], ["--clang-option=-gno-column-info"]])
def test_no_repair_makes_a_plain_load_pass_for_an_acquire(tmp_path, lines):
    body = "if (!item) plain = *data + 1; __atomic_signal_fence(__ATOMIC_SEQ_CST); data[1 + item] = plain;"
    output = source(tmp_path, body, "--repair", *lines, grid=1)
    assert "no fence would help: this takes a `barrier()`" in output and "Repair: there is none" in output


@pytest.mark.parametrize("target", ["gfx1201", "gfx1250"])
@pytest.mark.parametrize("word, space", [("&near", "local"), ("flag", "global")])
def test_relaxed_atomics_that_look_like_plain_accesses_do_not_race(tmp_path, target, word, space):
    body = f"""if (!item) atomic_store_explicit({word}, 0, RELAXED, GROUP);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        if (item % 32 == 0) atomic_store_explicit({word}, item + 1, RELAXED, GROUP);
        else data[item] = {{}};"""
    options = ["--target", target, "--clang-option=-mcumode"]
    atomic = body.format(f"atomic_load_explicit({word}, RELAXED, GROUP)")
    assert PROVED in source(tmp_path, atomic, *options, "--strict", grid=1, status=0)
    plain = source(tmp_path, body.format(f"*({space} int *){word}"), *options, grid=1)
    assert rules(plain) == ["lds-race" if space == "local" else "global-race"]
    assert "-gline-tables-only" in source(tmp_path, atomic, *options, "--clang-option=-g0", grid=1)


@pytest.mark.parametrize("barrier, status", [("barrier(CLK_LOCAL_MEM_FENCE);", 0), ("", 1)])
def test_a_flag_in_lds_needs_a_barrier_after_it_is_cleared(tmp_path, barrier, status):
    body = f"""if (!item) atomic_store_explicit(&near, 0, RELAXED, GROUP); {barrier}
        if (!item) atomic_store_explicit(&near, 1, {RELEASE}, GROUP);
        if (item == 32) while (!atomic_load_explicit(&near, {ACQUIRE}, GROUP));"""
    output = source(tmp_path, body, grid=1, status=status)
    assert rules(output) == ["unwritten-value"] * status and ("witness of" in output) == status


@pytest.mark.parametrize("grid, block", [(1, 2), (2, 64)])
@pytest.mark.parametrize("lock", [
    f"while (atomic_exchange_explicit(flag, 1, {ACQUIRE}, DEVICE)); *data += 1; atomic_store(flag, 0);",
    "int t = atomic_fetch_add(flag, 1); while (atomic_load(flag + 1) != t); atomic_store(flag + 1, t + 1);",
], ids=["exchange", "ticket"])
def test_a_lock_that_lanes_of_one_wave_contend_for_is_explained(tmp_path, lock, grid, block):
    output = source(tmp_path, lock, grid=grid, block=block)
    assert rules(output) == ["possible-hang"] and re.search(r"lane 0 of wave .* has left this loop", output)


def test_a_deadlock_says_what_each_wave_polls(tmp_path):
    body = "if (item == 1) for (int i = 0; i < 2; i++) while (atomic_exchange(flag + (group ^ i), 1));"
    output = source(tmp_path, body + "if (item == 1) atomic_store(flag, 0), atomic_store(flag + 1, 0);")
    assert sorted(re.findall(r"could then poll byte (\d) .* for ever", output)) == ["0", "4"]
    assert "lane" not in output.replace(str(tmp_path), "")


def test_a_hang_says_who_wrote_what_is_polled(tmp_path):
    output = source(tmp_path, "if (!item)\nwhile (atomic_exchange(flag, 1));")
    assert re.search(r"k.cl:8:\d+: note: the value .* was written here by wave 0 .*, which has ended", output)
    output = source(tmp_path, "if (!item) while (!atomic_load(flag));")
    assert "note: nothing has changed the word that this polls" in output


def test_a_deadlock_that_needs_no_weak_step_is_shown_without_one(tmp_path):
    body = """if (item) return;
        data[group] = 1;
        atomic_store_explicit(flag + 32 + group, 1, RELAXED, DEVICE);
        int ticket = atomic_fetch_add_explicit(flag, 1, RELAXED, DEVICE);
        while (!atomic_load_explicit(flag + 33 + ticket, RELAXED, DEVICE));"""
    assert "witness of the hang (no step is weak" in source(tmp_path, body)


@pytest.mark.parametrize("target", ["gfx1201", "gfx1250"])
@pytest.mark.parametrize("before, after, line, advice", [
    (0, 1, 9, "if it signals for both, a `barrier()` is missing before it"),
    (1, 0, 11, "if that waits for both, a `barrier()` is missing after its wait"),
])
def test_a_wave_that_signals_or_waits_for_its_workgroup_needs_a_barrier(tmp_path, target, before, after, line,
                                                                        advice):
    body = f"""if (!group) {{ data[item] = 1;
        if ({before}) work_group_barrier(CLK_GLOBAL_MEM_FENCE, DEVICE);
        if (!item) atomic_store(flag, 1);
        }} else {{
        if (!item) while (!atomic_load(flag));
        if ({after}) work_group_barrier(CLK_GLOBAL_MEM_FENCE, DEVICE);
        data[64 + item] = data[63 - item]; }}"""
    output = source(tmp_path, body, "--target", target)
    assert [at for at, note in notes(output) if note.endswith(advice)] == [line]


@pytest.mark.parametrize("target", ["gfx1201", "gfx1250"])
def test_a_fence_that_has_no_part_in_a_race_is_not_blamed(tmp_path, target):
    body = """if (!item) { data[64] = 1; atomic_store(flag, 1); plain = atomic_fetch_add(flag, 1); }
        __atomic_signal_fence(__ATOMIC_SEQ_CST); data[item] = plain;"""
    output = source(tmp_path, body, "--target", target, grid=1)
    assert "no fence would help" in output and "no step is weak" in output


def test_a_trap_comes_with_the_race_that_causes_it(tmp_path):
    body = """if (!item) plain = atomic_fetch_add(flag, 1) + 1;
        __atomic_signal_fence(__ATOMIC_SEQ_CST); if (!plain) __builtin_trap();"""
    assert rules(source(tmp_path, body, "--clang-option=-O0", grid=1)) == ["lds-race", "trap"]


def test_a_witness_shows_the_word_that_is_accessed_and_not_its_neighbour(tmp_path):
    body = """if (item) return;
        if (group) { atomic_store((global atomic_long *)flag, 0x700000005); return; }
        if (atomic_load(flag + 1)) __builtin_trap();"""
    assert "load of byte 4 of argument 0 (flag) read 7 from" in source(tmp_path, body)


def test_unoptimised_code_is_told_by_the_lines_that_call_a_header(tmp_path):
    header = "static __device__ int swap(int *p, int v) { return __atomic_exchange_n(p, v, 0); }\n"
    write(tmp_path / "include/hip/swap.h", header)
    text = "#include <hip/swap.h>\n__global__ void k(int *p) {\n"
    text += "while (swap(p, 1));\np[64]++;\nswap(p, 0);\n}\n"
    launch = [write(tmp_path / "k.hip", text), "-I", tmp_path / "include", "--clang-option=-O0"]
    output = explore(*launch, "--grid", 2, "--block", 1, "--arg", "buffer:1K", status=1)
    assert re.findall(r"from (\S+)\)", output)[:3] == ["k.hip:3", "k.hip:5", "k.hip:3"]
    assert (5, "a device-wide release such as `__threadfence()` is missing before this") in notes(output)
    output = explore(*launch, "--grid", 1, "--block", 2, "--arg", "buffer:1K", status=1)
    assert re.match(r".*k.hip:3:\d+: error: .*possible-hang", output) and "swap.h" not in output


def test_the_waits_that_clang_22_leaves_out_on_gfx1250_neither_fail_a_lock_nor_hide_its_fault(tmp_path):
    output = source(tmp_path, LOCK.format(ACQUIRE, "DEVICE", RELEASE), "--target", "gfx1250", status=0)
    assert PROVED in output and ("warning" in output) == ("LLVM 23 adds the waits" in output)
    output = source(tmp_path, LOCK.format(RELAXED, "DEVICE", RELEASE), "--target", "gfx1250")
    assert rules(output) == ["stale-read"] and "device-wide acquire" in output
