"""Conflicts that are faults, those that are excused, and where the line between them runs."""

import re
import resource
import struct
from pathlib import Path

import pytest

from tests.run.snippets import BARRIER, EXAMPLES, PROLOGUE, arguments, kernel, line_of, places, run, without
from tests.support.kernels import compile_for_gpu
from tests.support.tools import SANITIZED, needs_llvm, wavesim, wavesim_json

CASES = Path(__file__).parent / "races"
BUFFERS = arguments(*["buffer:64K"] * 3)


def compiled(name, *options):
    source = (CASES / name).read_text().replace('#include "gpu.h"', (CASES / "gpu.h").read_text())
    return compile_for_gpu(source, "gfx1201", "-cl-std=CL2.0", "-w", "-O2", *options, language="cl")


def verdicts(report):
    return [(finding["severity"], finding["rule"]) for finding in report["findings"]]


@needs_llvm
@pytest.mark.parametrize(
    "name, grid, buffers, found",
    [
        ("append", 8, 2, [("error", "global-race")]),
        ("read_then_add", 1, 1, [("error", "lds-race")]),
        ("lanes", 1, 1, [("warning", "lane-race")]),
        ("doubles", 4, 1, [("error", "global-race")]),
        ("many_readers", 32, 3, [("error", "global-race")]),
        ("visited", 2, 1, []),
        ("try_flag", 32, 2, []),
        ("clear_then_count", 1, 1, []),
    ],
)
@pytest.mark.parametrize("way", [[], ["--no-shortcuts"], ["--untimed"]])
def test_compiled_kernels(name, grid, buffers, found, way):
    launch = ["--kernel", name, "--grid", grid, *BUFFERS[: 2 * buffers], *way]
    assert verdicts(wavesim_json("run", compiled("idioms.cl"), *launch)) == found


@needs_llvm
def test_a_fault_that_needs_another_order_comes_with_its_seed():
    launch = ["run", compiled("idioms.cl"), "--kernel", "off_by_one", "--grid", 32, *BUFFERS]
    assert wavesim_json(*launch)["findings"] == []
    report = wavesim_json(*launch, "--seeds", 8, "-j", 1, status=1)
    assert report == wavesim_json(*launch, "--seeds", 8, "-j", 3) and report["schedules"] == 8
    for finding in report["findings"]:
        assert finding["notes"][-1]["message"] == f"--seed {finding['seed']} shows this"
        again = wavesim_json(*launch, "--seed", finding["seed"], status=1)["findings"]
        assert finding["message"] in [other["message"] for other in again]


@needs_llvm
@pytest.mark.parametrize("name", ["ticket_lock", "test_then_swap_lock", "swap_loop"])
@pytest.mark.parametrize("way", [[], ["--untimed"]])
def test_contention_costs_in_proportion(name, way, tmp_path):
    instructions = []
    for grid in (100, 1000):
        launch = ["--kernel", name, "--grid", grid, *BUFFERS[:4], "--dump", f"0={tmp_path}/total", *way]
        report = wavesim_json("run", compiled("contention.cl"), *launch, status=0)
        assert report["findings"] == []
        assert struct.unpack_from("I", (tmp_path / "total").read_bytes()) == (grid,)
        instructions.append(report["instructions"])
    assert instructions[1] < 15 * instructions[0]


@pytest.mark.parametrize("name", ["flag-in-each-lane.s", "poll-with-invalidate.s"])
def test_hand_offs_that_are_right(name):
    assert places(run((CASES / name).read_text(), "--grid", 2, "--block", 32, *BUFFERS)) == []


@pytest.mark.parametrize("change", [("global_inv scope:SCOPE_DEV", ""), ("DEV\n  s_wait", "SE\n  s_wait")])
def test_a_poll_must_invalidate_far_enough(change):
    code = (CASES / "poll-with-invalidate.s").read_text().replace(*change, 1)
    found = places(run(code, "--grid", 2, "--block", 32))
    assert ("narrow-scope", line_of(code, "global_load_b32 v3")) in found


def by_workgroup(*codes):
    """v2 is 0 and v3 is 1. Later workgroups wait a while."""
    code = f"{PROLOGUE}v_mov_b32 v2, 0\nv_mov_b32 v3, 1\ns_mov_b32 exec_lo, 1\n"
    for number, own in enumerate(codes):
        code += f"s_cmp_lg_u32 ttmp9, {number}\ns_cbranch_scc1 .Lnot{number}\n" + "s_sleep 60\n" * number
        code += f"{own}s_endpgm\n.Lnot{number}:\n"
    return code + "s_endpgm\n"


def rules_by_workgroup(*codes):
    code = kernel(by_workgroup(*codes), private_segment_fixed_size=4)
    report = run(code, "--grid", len(codes), "--block", 32, *BUFFERS[:4])
    return [rule for rule, _ in places(report)]


LOAD = "global_load_b32 v4, v2, s[4:5]\ns_wait_loadcnt 0\n"
KEEP = "global_store_b32 v2, v4, s[6:7]\n"
STORE_ONE, STORE_ZERO = "global_store_b32 v2, v3, s[4:5]\n", "global_store_b32 v2, v2, s[4:5]\n"
ADD = "global_atomic_add_u32 v2, v3, s[4:5] scope:SCOPE_DEV\n"


@pytest.mark.parametrize(
    "first, second, rules",
    [
        (STORE_ONE, STORE_ONE, []),
        (STORE_ONE * 2, STORE_ONE, []),
        (STORE_ONE, STORE_ZERO, ["global-race"]),
        (STORE_ZERO + STORE_ONE, STORE_ONE, ["global-race"]),
        (LOAD + KEEP + STORE_ONE, STORE_ONE, ["global-race"]),
        (STORE_ONE, "global_store_b8 v2, v2, s[4:5] offset:1\n", []),
        (STORE_ONE, "global_store_b8 v2, v3, s[4:5] offset:1\n", ["global-race"]),
    ],
)
def test_stores_of_equal_bytes_excuse_only_each_other(first, second, rules):
    assert rules_by_workgroup(first, second) == rules_by_workgroup(second, first) == rules


WIDE = "global_load_b64 v[4:5], v2, s[4:5]\ns_wait_loadcnt 0\n"
COMPARE, SELECT = f"{LOAD}v_cmp_eq_u32 s8, 0, v4\n", f"v_cndmask_b32 v4, 0, 1, s8\n{KEEP}"
SPILL, RELOAD = "scratch_store_b32 off, v4, off\n", "scratch_load_{} v4, off, off\ns_wait_loadcnt 0\n"
SCALAR = "s_load_b64 s[8:9], s[4:5], 0x0\ns_wait_kmcnt 0\n"


@pytest.mark.parametrize(
    "reader, is_used",
    [
        (LOAD, False),
        (LOAD + KEEP, True),
        (f"{LOAD}v_mov_b32 v4, 0\n{KEEP}", False),
        (f"{LOAD}v_mul_lo_u32 v4, 0, v4\n{KEEP}", True),
        (f"{LOAD}v_not_b32 v5, v4\ns_mov_b32 vcc_lo, 0\nv_cndmask_b32 v4, v2, v5, vcc_lo\n{KEEP}", False),
        (f"{LOAD}v_not_b32 v5, v4\ns_mov_b32 vcc_lo, 1\nv_cndmask_b32 v4, v2, v5, vcc_lo\n{KEEP}", True),
        (f"{LOAD}v_cmpx_eq_u32 0, v4\n", True),
        (f"{LOAD}s_mov_b32 exec_lo, 2\nv_mov_b32 v4, 0\ns_mov_b32 exec_lo, 1\n{KEEP}", True),
        (f"{LOAD}s_mov_b32 exec_lo, 2\nv_readlane_b32 s8, v4, 0\n", True),
        (f"{WIDE}v_mov_b32 v4, v5\n{KEEP}", False),
        (f"{WIDE}v_mov_b32 v5, v4\n{KEEP}", True),
        (f"{SCALAR}v_mov_b32 v4, s9\n{KEEP}", False),
        (f"{SCALAR}v_mov_b32 v4, s8\n{KEEP}", True),
        (f"{SCALAR}v_add_nc_u32 v4, s8, v2\nv_mov_b32 v4, 0\n{KEEP}", False),
        (f"{SCALAR}v_mov_b32 v4, s8\nv_readfirstlane_b32 s8, v4\nv_mov_b32 v4, s8\n{KEEP}", True),
        (f"{LOAD}{SPILL}v_mov_b32 v4, 0\n{KEEP}", False),
        (f"{LOAD}{SPILL}v_mov_b32 v4, 0\n{RELOAD.format('b32')}{KEEP}", True),
        (f"{LOAD}{SPILL}v_mov_b32 v4, 0\n{RELOAD.format('u8')}{KEEP}", True),
        (f"{LOAD}{SPILL}v_mov_b32 v4, 0\n{SPILL}{RELOAD.format('b32')}{KEEP}", False),
        (f"{SCALAR}s_cmp_eq_u32 s8, 0\ns_cbranch_scc0 0\n", True),
        (f"{COMPARE}s_mov_b32 s9, 0\ns_and_b32 s8, s8, s9\n{SELECT}", False),
        (f"{COMPARE}s_mov_b32 s9, 1\ns_and_b32 s8, s8, s9\n{SELECT}", True),
        (f"{COMPARE}s_mov_b32 s9, 1\ns_or_b32 s8, s9, s8\n{SELECT}", False),
        (f"{COMPARE}s_mov_b32 s9, 1\ns_and_not1_b32 s8, s8, s9\n{SELECT}", False),
        (f"{COMPARE}s_mov_b32 s9, 1\ns_and_not1_b32 s8, s9, s8\n{SELECT}", True),
        (f"{COMPARE}s_and_b32 s9, s8, exec_lo\ns_cbranch_scc0 0\n", True),
        (f"{COMPARE}s_and_saveexec_b32 s9, s8\n", True),
    ],
)
def test_a_load_races_only_if_its_value_is_used(reader, is_used):
    rules = ["global-race"] * is_used
    assert rules_by_workgroup(reader, STORE_ONE) == rules_by_workgroup(STORE_ONE, reader) == rules


def test_one_use_of_a_load_is_enough():
    select = f"s_mov_b32 s8, 0\n.Lagain:\n{LOAD}s_mov_b32 vcc_lo, s8\n"
    select += f"v_cndmask_b32 v4, v2, v4, vcc_lo\n{KEEP}"
    loop = select + "s_xor_b32 s8, s8, 1\ns_cbranch_scc1 .Lagain\n"
    assert rules_by_workgroup(STORE_ONE, loop) == ["global-race"]


SWAP = "v_mov_b32 v7, v4\nv_add_nc_u32 v6, 1, v4\n"
SWAP += "global_atomic_cmpswap_b32 v4, v2, v[6:7], s[4:5] th:TH_ATOMIC_RETURN scope:SCOPE_DEV\n"
SWAP += "s_wait_loadcnt 0\n"
SWAP_LOOP = f".Lretry:\n{SWAP}v_cmp_ne_u32 vcc_lo, v4, v7\ns_cbranch_vccnz .Lretry\n"


@pytest.mark.parametrize(
    "code, rules",
    [
        (LOAD + SWAP_LOOP, []),
        (LOAD + SWAP + KEEP, ["global-race"]),
        (LOAD + KEEP + SWAP_LOOP, ["global-race"]),
        (f"{LOAD}v_mov_b32 v8, v4\n{LOAD}{SWAP_LOOP}v_mov_b32 v4, v8\n{KEEP}", ["global-race"]),
        (f"{LOAD}v_mov_b32 v8, v4\nv_mov_b32 v4, 9\n{SWAP_LOOP}v_mov_b32 v4, v8\n{KEEP}", ["global-race"]),
        (LOAD + ADD + KEEP, ["global-race"]),
    ],
)
def test_a_swap_loop_excuses_only_its_own_first_load(code, rules):
    assert rules_by_workgroup(code, ADD) == rules_by_workgroup(ADD, code) == rules


def test_a_swap_that_fails_hands_nothing_on():
    swap = "s_wait_storecnt 0\nv_mov_b32 v6, 7\nv_mov_b32 v7, {}\n"
    swap += "global_atomic_cmpswap_b32 v2, v[6:7], s[6:7] scope:SCOPE_DEV\n"
    take = f"global_load_b32 v4, v2, s[6:7] scope:SCOPE_DEV\ns_wait_loadcnt 0\n{STORE_ZERO}"
    assert rules_by_workgroup(STORE_ONE + swap.format(0), take) == []
    assert rules_by_workgroup(STORE_ONE + swap.format(5), take) == ["global-race"]


def test_dead_code_changes_no_verdict():
    code = (CASES / "flag-in-each-lane.s").read_text()
    for racy in (code, without(code, "s_wait_storecnt")):
        endings = "", "global_inv scope:SCOPE_DEV\n"
        reports = [run(racy + dead, "--grid", 2, "--block", 32) for dead in endings]
        assert places(reports[0]) == places(reports[1]) and bool(places(reports[0])) == (racy != code)


def test_volatile_orders_nothing():
    write = f"{STORE_ONE.strip()} scope:SCOPE_SYS\ns_wait_storecnt 0\n"
    read = LOAD.replace("\n", " scope:SCOPE_SYS\n", 1)
    report = run(by_workgroup(write, read + KEEP), "--grid", 2, *BUFFERS)
    assert verdicts(report) == [("warning", "global-race")]
    poll = f".Lpoll:\n{read}v_cmp_eq_u32 vcc_lo, 0, v4\ns_cbranch_vccnz .Lpoll\n"
    assert rules_by_workgroup(write, poll) == []
    assert rules_by_workgroup(without(write, "s_wait"), read + KEEP) == []


@pytest.mark.parametrize("address", ["v_xor_b32 v2, 0xb4, v1", "v_sub_nc_u32 v2, 0xfc, v1"])
@pytest.mark.parametrize("reads_first", [False, True])
def test_a_race_names_both_work_items_and_their_order(address, reads_first):
    read, write = f"{address}\nds_load_b32 v3, v2\ns_wait_dscnt 0\n", "ds_store_b32 v1, v0\n"
    pause = "s_sleep 20\n"
    code = PROLOGUE + (read + pause + write if reads_first else write + pause + read)
    (finding,) = run(code, "--block", 64, "--allow", "unwritten-value")["findings"]
    pattern = r"work-item (\d+) \(wave (\d) of workgroup 0\)"
    named = re.search(rf"{pattern} reads LDS offset (\d+)", finding["message"])
    reader, wave, offset = map(int, named.groups())
    writer = int(re.match(pattern, finding["notes"][0]["message"])[1])
    assert offset == 4 * writer == (4 * reader ^ 0xB4 if "xor" in address else 0xFC - 4 * reader)
    assert wave == reader // 32 != writer // 32
    assert finding["notes"][0]["message"].endswith(f"came {'second' if reads_first else 'first'} in this run")


def test_an_allowed_race_hides_no_other():
    reads = LOAD.replace("\n", " ; wavesim: allow global-race a hint\n", 1).replace("v4", "v5")
    reads = f"{without(reads, 's_wait')}{LOAD}v_add_nc_u32 v4, v4, v5\n{KEEP}"
    assert rules_by_workgroup(STORE_ONE, reads) == ["global-race"]


SHARED = "v_and_b32 v2, 12, v1\nglobal_load_b32 v4, v2, s[4:5]\ns_wait_loadcnt 0\n"


@pytest.mark.parametrize(
    "code, words",
    [
        ("v_and_b32 v2, 12, v1\nds_store_b32 v2, v0", "work-items 0 and 4 (wave 0 of workgroup 0) writes"),
        ("v_and_b32 v2, 12, v1\nds_store_b32 v2, v2", None),
        ("v_lshlrev_b32 v2, 1, v0\nglobal_store_b32 v2, v0, s[4:5]", "writes different values to byte 2"),
        ("v_mov_b32 v2, 0\nv_lshlrev_b32 v3, 8, v0\nds_store_b8 v2, v3", None),
        ("v_mov_b32 v2, 0\nglobal_store_b32 v2, v0, s[4:5] scope:SCOPE_DEV", None),
        (f"{SHARED}v_add_nc_u32 v4, 1, v4\nglobal_store_b32 v2, v4, s[4:5]", "one update is lost"),
        (f"{SHARED}v_or_b32 v4, 1, v4\nglobal_store_b32 v2, v4, s[4:5]", None),
        (f"{SHARED}v_add_nc_u32 v4, 1, v4\nglobal_store_b32 v2, v4, s[6:7]", None),
        (f"{SHARED}v_cmpx_eq_u32 0, v4\nv_mov_b32 v4, 1\nglobal_store_b32 v2, v4, s[4:5]", None),
        (f"{SCALAR}v_add_nc_u32 v4, s8, 1\nv_mov_b32 v2, 0\nglobal_store_b32 v2, v4, s[4:5]", "is lost"),
    ],
)
def test_lanes_that_store_to_one_place(code, words):
    findings = run(PROLOGUE + code, *BUFFERS, status=0)["findings"]
    assert [finding["rule"] for finding in findings] == ["lane-race"] * bool(words)
    assert not words or words in findings[0]["message"]


def test_an_untimed_run_has_the_values_and_findings_but_no_cycles(tmp_path):
    code = f"{PROLOGUE}ds_store_b32 v1, v0\n{BARRIER}v_xor_b32 v2, 0x80, v1\n"
    code += "ds_load_b32 v3, v2\ns_wait_dscnt 0\n"
    code += "global_store_b32 v1, v3, s[4:5]\n"
    timed = run(code, *BUFFERS, "--dump", f"0={tmp_path}/timed", status=1)
    untimed = run(code, *BUFFERS, "--dump", f"0={tmp_path}/untimed", "--untimed", status=1)
    assert places(untimed) == places(timed) and untimed["instructions"] == timed["instructions"]
    assert (untimed["cycles"], untimed["timed"], untimed["waits"]) == (0, False, [])
    assert (tmp_path / "timed").read_bytes() == (tmp_path / "untimed").read_bytes()
    refused = wavesim("run", "-", "--untimed", "--trace", tmp_path / "trace", stdin=code, status=2)
    assert "needs timing" in refused.stderr


@pytest.mark.skipif(SANITIZED, reason="the sanitizers need all of the address space")
def test_running_out_of_memory_is_undecided():
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (100 << 20, 100 << 20))

    launch = ["--grid", 1000000, *arguments("f32:1", "buffer:1G", "buffer:1G")]
    assert "out of memory" in wavesim("run", EXAMPLES / "saxpy.s", *launch, status=3, preexec_fn=limit).stderr


@pytest.mark.parametrize("result", ["s8", "s9", "s10"])
def test_two_racing_loads_do_not_mask_each_other(result):
    code = PROLOGUE + f"""v_xor_b32 v2, 128, v1
v_mov_b32 v5, 7
ds_store_b32 v1, v5
ds_store_b32 v1, v5 offset:256
ds_load_b32 v3, v2
ds_load_b32 v4, v2 offset:256
s_wait_dscnt 0
v_cmp_eq_u32 s8, 9, v3
v_cmp_eq_u32 s9, 9, v4
s_and_b32 {result}, s8, s9
v_cndmask_b32 v5, 0, 1, {result}
global_store_b32 v1, v5, s[4:5]
s_endpgm
"""
    assert ("error", "lds-race") in verdicts(run(kernel(code, group_segment_fixed_size=512), "--block", 64))


PEEK = """
ds_store_b32 v9, v9
s_wait_dscnt 0
{barrier}
ds_load_b32 v2, v9
s_wait_dscnt 0
v_cmpx_gt_u32 v0, v2
ds_{atomic}_u32 v9, v0
s_mov_b32 exec_lo, -1
{use}
s_endpgm
"""


@pytest.mark.parametrize(
    "atomic, use, barrier, is_race",
    [
        ("max", "", BARRIER, False),
        ("max", "global_store_b32 v1, v2, s[4:5]", BARRIER, True),
        ("max", "", "", True),
        ("add", "", BARRIER, True),
    ],
)
def test_a_peek_before_a_maximum_may_only_be_compared(atomic, use, barrier, is_race):
    code = kernel(PROLOGUE + "v_mov_b32 v9, 0" + PEEK.format(atomic=atomic, use=use, barrier=barrier))
    assert {rule for rule, _ in places(run(code, "--block", 96))} == ({"lds-race"} if is_race else set())


@pytest.mark.parametrize("first, is_race", [(0, True), (4, False)])
def test_what_was_read_from_a_place_does_not_excuse_a_racing_read_of_it(first, is_race):
    """As in `ok = slot == 1; barrier(); ok &= slot == 1`, while another wave writes the slot again."""
    code = f"{PROLOGUE}v_mov_b32 v8, 0\nv_mov_b32 v9, 0\nds_store_b64 v9, v[8:9]\ns_wait_dscnt 0\n{BARRIER}"
    code += f"ds_load_b32 v2, v9 offset:{first}\ns_wait_dscnt 0\nv_cmp_eq_u32 s8, 1, v2\n{BARRIER}"
    code += "v_cmpx_eq_u32 32, v0\nds_store_b32 v9, v0\ns_mov_b32 exec_lo, -1\n"
    code += "ds_load_b32 v2, v9\ns_wait_dscnt 0\nv_cmp_eq_u32 s9, 1, v2\ns_and_b32 s8, s8, s9\n"
    code += "v_cndmask_b32 v2, 0, 1, s8\nglobal_store_b32 v1, v2, s[4:5]\ns_endpgm\n"
    report = run(kernel(code), "--block", 64)
    assert {rule for rule, _ in places(report)} == ({"lds-race"} if is_race else set())


def test_a_poll_that_only_a_later_write_overtakes_is_still_a_poll():
    """The count is at 2 already, so the poll passes at once. It then goes on to 3."""
    code = f"{PROLOGUE}v_mov_b32 v9, 0\nv_mov_b32 v8, 2\nds_store_b32 v9, v8\ns_wait_dscnt 0\n{BARRIER}"
    code += "v_readfirstlane_b32 s8, v0\ns_cmp_eq_u32 s8, 0\ns_cbranch_scc1 .Lpoll\n"
    code += "global_load_b32 v2, v1, s[4:5]\ns_wait_loadcnt 0\n"
    code += "v_mov_b32 v8, 3\nds_store_b32 v9, v8\ns_endpgm\n"
    code += ".Lpoll:\nds_load_b32 v2, v9\ns_wait_dscnt 0\nv_cmp_gt_u32 vcc_lo, 2, v2\n"
    assert places(run(kernel(code + "s_cbranch_vccnz .Lpoll\ns_endpgm\n"), "--block", 64)) == []
    once = run(kernel(code + "s_cbranch_vccnz .Lend\n.Lend:\ns_endpgm\n"), "--block", 64)
    assert [rule for rule, _ in places(once)] == ["lds-race"]
