"""Each kind of violation on bare snippets, and what must stay quiet."""

import re
import shlex
import struct
import textwrap

import pytest

from tests.run.snippets import BARRIER, EXAMPLES, PROLOGUE, arguments, line_of, places, run, without
from tests.support.tools import wavesim, wavesim_json

RULES = [
    "lds-race", "global-race", "lane-race", "stale-read", "narrow-scope", "barrier-deadlock",
    "endless-loop", "out-of-bounds", "trap", "missing-wait", "sys-store",
]
SAMPLE = "image_sample v[4:7], v[0:1], s[8:15], s[16:19] dmask:0xf dim:SQ_RSRC_IMG_2D\ns_wait_samplecnt 0\n"


@pytest.mark.parametrize("rule", RULES)
def test_the_examples_of_explain(rule):
    examples = re.split(r"^(?:Wrong|Right):\n\n", wavesim("explain", rule).stdout, flags=re.M)[1:]
    found = []
    for code in map(textwrap.dedent, examples):
        options = re.match(r"; wavesim run(.*)", code)
        found.append([name for name, _ in places(run(code, *shlex.split(options[1] if options else "")))])
    assert found == [[rule], []]


def test_a_register_is_early_even_if_its_data_has_long_arrived():
    code = f"{PROLOGUE}global_load_b32 v2, v1, s[4:5]\ns_sleep 127\nv_mov_b32 v3, v2\n"
    assert places(run(code, status=1)) == [("missing-wait", line_of(code, "v_mov"))]


def test_a_missing_wait_for_a_pointer_is_one_finding():
    code = without(f"{PROLOGUE}global_store_b32 v1, v0, s[4:5]\n", "s_wait_kmcnt")
    assert places(run(code, *arguments("buffer:128", "buffer:0"), status=1)) == [("missing-wait", 4)]


@pytest.mark.parametrize("counter", ["load", "ds"])
@pytest.mark.parametrize("aperture, needed", [("s5", "load"), ("0x10000", "ds")])
def test_a_flat_load_needs_the_counter_of_its_space(aperture, needed, counter):
    code = f"{PROLOGUE}v_mov_b32 v2, {aperture}\nflat_load_b32 v3, v[1:2]\n"
    code += f"s_wait_{counter}cnt 0\nv_not_b32 v4, v3\n"
    assert places(run(code)) == ([] if counter == needed else [("missing-wait", line_of(code, "v_not"))])


WINDOW = "ds_store_b32 v1, v0\ns_wait_dscnt 0\n"
ASIDE = "ds_store_b32 v1, v0 offset:512\n"
PEEK = "v_xor_b32 v2, 0x80, v1\nds_load_b32 v3, v2\ns_wait_dscnt 0\n"


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "code, rules",
    [
        (f"{WINDOW}s_barrier_signal -1\nv_nop\ns_barrier_wait -1\n{PEEK}", []),
        (f"{WINDOW}s_barrier_signal -1\ns_sleep 50\n{PEEK}s_barrier_wait -1\n", ["lds-race"]),
        (f"s_barrier_signal -1\n{WINDOW}s_barrier_wait -1\ns_sleep 50\n{PEEK}", ["lds-race"]),
        (f"{PEEK}{BARRIER}{WINDOW}", []),
        (f"{without(PEEK, 's_wait')}{BARRIER}{WINDOW}", ["lds-race"]),
        (f"{WINDOW}{BARRIER}{PEEK}s_barrier_signal -1\n{WINDOW}s_barrier_wait -1\n", ["lds-race"]),
        (f"{WINDOW}{ASIDE}{BARRIER}{PEEK}", []),
        (f"ds_store_b32 v1, v0\n{ASIDE}s_wait_dscnt 1\n{BARRIER}{PEEK}", []),
        (f"{ASIDE}ds_store_b32 v1, v0\ns_wait_dscnt 1\n{BARRIER}{PEEK}", ["lds-race"]),
    ],
)
def test_split_barriers(code, rules, seed):
    assert [rule for rule, _ in places(run(PROLOGUE + code, "--seed", seed))] == rules


def test_one_early_reader_among_many_workgroups_is_remembered():
    read = "v_mov_b32 v2, 0\nglobal_load_b32 v3, v2, s[4:5]\ns_wait_loadcnt 0\n"
    last_writes = "s_cmp_eq_u32 ttmp9, 1\ns_cbranch_scc0 .Lend\n"
    last_writes += "v_cmpx_eq_u32 0, v0\nglobal_store_b32 v2, v0, s[4:5]\n"
    code = f"{PROLOGUE}{read}{BARRIER}{last_writes}.Lend:\ns_endpgm\n"
    assert places(run(code, "--grid", 2, "--block", 1024)) == [("global-race", line_of(code, "global_load"))]


def test_a_scalar_load_does_not_follow_a_vector_store():
    code = f"{PROLOGUE}global_store_b32 v1, v0, s[4:5]\ns_wait_storecnt 0\ns_dcache_inv\ns_wait_kmcnt 0x0\n"
    code += "s_load_b32 s8, s[4:5], 0x4\n"
    assert places(run(code)) == []
    for step in ("s_wait_storecnt", "s_dcache_inv", "s_wait_kmcnt 0x0"):
        assert places(run(without(code, step))) == [("stale-read", line_of(code, "s_load_b32"))]


def test_a_flag_for_a_reader_outside_the_launch():
    code = f"{PROLOGUE}global_store_b32 v1, v0, s[4:5] scope:SCOPE_DEV\ns_wait_storecnt 0\n{BARRIER}"
    code += "v_cmpx_eq_u32 0, v0\nglobal_store_b32 v1, v0, s[6:7] scope:SCOPE_DEV\n"
    assert places(run(code)) == []
    found = places(run(without(code, "s_wait_storecnt"), status=0))
    assert found == [("barrier-global-store", line_of(code, "s_barrier_signal"))]


@pytest.mark.parametrize(
    "machine, invalidate, rules, value",
    [
        ("{}", "", ["stale-read"], 0),
        ("{}", "global_inv scope:SCOPE_SE", ["stale-read"], 7),
        ('{"gl1_bytes": 131072}', "global_inv scope:SCOPE_SE", ["stale-read"], 0),
        ('{"gl1_bytes": 131072}', "global_inv scope:SCOPE_DEV", [], 7),
    ],
)
def test_a_stale_read_returns_the_old_value(machine, invalidate, rules, value, tmp_path):
    code = f"""{PROLOGUE}
        v_mov_b32 v2, 7
        s_cmp_eq_u32 ttmp9, 0
        s_cbranch_scc1 .Lreader
        s_sleep 50
        global_store_b32 v1, v2, s[4:5]
        s_wait_storecnt 0
        global_store_b32 v1, v2, s[6:7] scope:SCOPE_DEV
        s_endpgm
    .Lreader:
        global_load_b32 v4, v1, s[4:5] offset:4
    .Lpoll:
        global_load_b32 v3, v1, s[6:7] scope:SCOPE_DEV
        s_wait_loadcnt 0
        v_cmp_eq_u32 vcc_lo, 0, v3
        s_cbranch_vccnz .Lpoll
        {invalidate}
        global_load_b32 v3, v1, s[4:5]
        s_wait_loadcnt 0
        global_store_b32 v1, v3, s[6:7] offset:4
        s_endpgm
    """
    (tmp_path / "machine.json").write_text(machine)
    options = [
        "--grid", 2, "--block", 1, "--machine", tmp_path / "machine.json", "--dump", f"1={tmp_path}/out"
    ]
    assert [rule for rule, _ in places(run(code, *options, *arguments("buffer:8", "buffer:8")))] == rules
    assert struct.unpack("<II", (tmp_path / "out").read_bytes()) == (7, value)


POLL = ".Lpoll:\nglobal_load_b32 v3, v2, s[4:5] scope:SCOPE_DEV\ns_add_co_u32 s9, s9, 1\ns_wait_loadcnt 0\n"
POLL += "v_cmp_eq_u32 vcc_lo, 0, v3\ns_cbranch_vccnz .Lpoll\n"


@pytest.mark.parametrize(
    "code",
    [
        ".Lloop:\ns_branch .Lloop\n",
        ".Lloop:\nv_add_nc_u32 v2, 1, v2\nglobal_store_b32 v1, v2, s[4:5]\ns_branch .Lloop\n",
        f".Lloop:\n{BARRIER}s_branch .Lloop\n",
        ".Lloop:\ns_add_co_u32 s8, s8, 2\ns_and_b32 s8, s8, 63\ns_cmp_lg_u32 s8, 1\ns_cbranch_scc1 .Lloop\n",
        POLL,
        f"v_cmp_gt_u32 vcc_lo, 32, v0\ns_cbranch_vccz .Lwait\n{POLL}.Lwait:\n{BARRIER}",
    ],
)
def test_endless_loops(code):
    report = run(f"{PROLOGUE}{code}s_endpgm\n", status=1)
    assert [rule for rule, _ in places(report)] == ["endless-loop"] and not report["finished"]


def test_waiting_for_a_workgroup_that_cannot_start():
    code = f"{PROLOGUE}s_cmp_eq_u32 ttmp9, 99\ns_cbranch_scc1 .Lset\n{POLL}"
    code += ".Lset:\nv_mov_b32 v3, 1\nglobal_store_b32 v2, v3, s[4:5] scope:SCOPE_DEV\ns_endpgm\n"
    assert places(run(code, "--grid", 100, "--block", 32, status=0)) == []
    (finding,) = run(code, "--grid", 100, "--block", 32, "--lds", "64K", status=1)["findings"]
    assert "36 more workgroups cannot start" in finding["notes"][-1]["message"]


def test_a_long_wait_for_a_slow_wave_is_not_endless():
    count = "s_mov_b32 s8, 60000\n.Lcount:\ns_sub_co_u32 s8, s8, 1\n"
    count += "s_cmp_lg_u32 s8, 0\ns_cbranch_scc1 .Lcount\n"
    code = f"{PROLOGUE}s_cmp_eq_u32 ttmp9, 0\ns_cbranch_scc1 .Lpoll\n{count}"
    code += f"v_mov_b32 v3, 1\nglobal_store_b32 v2, v3, s[4:5] scope:SCOPE_DEV\ns_endpgm\n{POLL}s_endpgm\n"
    assert places(run(code, "--grid", 2, status=0)) == []


def test_a_loop_that_is_not_proven_endless_is_undecided():
    code = ".Lloop:\ns_add_co_u32 s8, s8, 2\ns_cmp_lg_u32 s8, 1\ns_cbranch_scc1 .Lloop\ns_endpgm\n"
    assert [rule for rule, _ in places(run(code, "--max-instructions", 500000, status=3))] == ["undecided"]


def counted_loop(step, bound):
    return f".Lloop:\ns_add_co_u32 s8, s8, {step}\ns_cmp_lg_u32 s8, {bound}\ns_cbranch_scc1 .Lloop\n"


def test_a_run_stops_when_no_wave_has_ended_for_long():
    report = run(counted_loop(2, 1), "--grid", 100000, "--time-limit", 0.05, status=3)
    assert "no wave has ended for 0.05 seconds" in report["findings"][0]["message"]


def test_the_time_limit_starts_anew_whenever_a_wave_ends():
    assert run(counted_loop(1, 3), "--grid", 100000, "--time-limit", 0.05, status=0)["finished"]


def test_waves_that_spin_for_long_cost_no_more():
    short, long = (wavesim_json("run", EXAMPLES / "chain.s", "--grid", n, status=0) for n in (40, 400))
    assert long["instructions"] < 12 * short["instructions"]
    assert 9 < long["cycles"] / short["cycles"] < 11


def test_a_lock_wakes_one_of_its_waiters(tmp_path):
    code = f"{PROLOGUE}s_mov_b32 exec_lo, 1\nv_mov_b32 v4, 1\n.Lretry:\n"
    code += "global_atomic_swap_b32 v3, v2, v4, s[4:5] th:TH_ATOMIC_RETURN scope:SCOPE_DEV\n"
    code += "s_wait_loadcnt 0\nv_cmp_ne_u32 vcc_lo, 0, v3\ns_cbranch_vccnz .Lretry\n"
    code += "global_inv scope:SCOPE_DEV\nglobal_load_b32 v3, v2, s[6:7]\ns_wait_loadcnt 0\n"
    code += "v_add_nc_u32 v3, 1, v3\nglobal_store_b32 v2, v3, s[6:7]\ns_wait_storecnt 0\n"
    code += "global_store_b32 v2, v2, s[4:5] scope:SCOPE_DEV\ns_endpgm\n"
    options = [*arguments("buffer:4", "buffer:4"), "--dump", f"1={tmp_path / 'count'}"]
    assert run(code, "--grid", 300, *options, status=0)["instructions"] < 300 * 200
    assert (tmp_path / "count").read_bytes() == struct.pack("I", 300)


def test_a_spin_that_counts_its_trips_is_not_put_to_sleep():
    code = f"{PROLOGUE}.Lpoll:\nglobal_load_b32 v3, v2, s[4:5] scope:SCOPE_DEV\ns_wait_loadcnt 0\n"
    code += "s_add_co_u32 s8, s8, 1\ns_cmp_lg_u32 s8, 500\ns_cbranch_scc1 .Lpoll\ns_endpgm\n"
    assert [wait["executions"] for wait in run(code, status=0)["waits"] if wait["line"] in (5, 6)] == [500]


def test_waves_that_have_ended_hold_no_barrier():
    code = f"v_cmp_gt_u32 vcc_lo, 32, v0\ns_cbranch_vccz .Lend\n{BARRIER}{BARRIER}.Lend:\ns_endpgm\n"
    assert places(run(code, "--block", 128, status=0)) == []


def test_one_wave_skips_its_signal():
    code = "v_cmp_gt_u32 vcc_lo, 32, v0\ns_cbranch_vccz .Lwait\n"
    code += "s_barrier_signal -1\n.Lwait:\ns_barrier_wait -1\n"
    assert places(run(code, status=1)) == [("barrier-deadlock", 5)]


@pytest.mark.parametrize(
    "access, options, words",
    [
        ("global_load_b32 v2, v1, s[4:5] offset:2", [], "byte 126 of argument 0, which has 128 bytes"),
        ("global_load_b32 v2, v1, s[6:7] offset:-4", [], "byte -4 of argument 1"),
        ("s_load_b64 s[8:9], s[4:5], 0x7c", [], "byte 128 of argument 0"),
        ("global_store_b32 v[2:3], v0, off", [], "at a null pointer"),
        ("ds_store_b32 v1, v0", ["--lds", 64], "LDS offset 64, but the workgroup has 64 bytes"),
    ],
)
def test_out_of_bounds(access, options, words):
    buffers = arguments("buffer:128", "buffer:128")
    (finding,) = run(PROLOGUE + access, *options, *buffers, status=1)["findings"]
    assert finding["rule"] == "out-of-bounds" and words in finding["message"]


def test_a_fault_names_its_work_item_by_row_and_column():
    code = "v_bfe_u32 v1, v0, 10, 10\nv_lshlrev_b32 v1, 6, v1\n"
    code += "s_load_b64 s[4:5], s[0:1], 0\ns_wait_kmcnt 0\nglobal_load_b32 v2, v1, s[4:5]\n"
    (finding,) = run(code, "--block", "8,4", *arguments("buffer:128"), status=1)["findings"]
    assert finding["notes"][-1]["message"] == "first met in work-item 0,2 of workgroup 0"


@pytest.mark.parametrize(
    "use, status",
    [
        ("v_add_f32 v8, v4, v4", 0),
        ("global_store_b32 v1, v4, s[6:7]", 0),
        ("global_store_b32 v1, v4, s[4:5]", 3),
        ("global_store_b32 v1, v4, s[4:5]\nglobal_store_b32 v1, v0, s[4:5]", 0),
        ("global_load_b32 v8, v4, s[4:5]", 3),
        ("v_cmp_eq_u32 vcc_lo, 0, v4\ns_cbranch_vccz .Lend\n.Lend:", 3),
        ("ds_store_b32 v1, v4\nds_load_b32 v8, v1\ns_wait_dscnt 0\nglobal_store_b32 v1, v8, s[4:5]", 3),
        ("scratch_store_b32 v1, v4, off\nscratch_load_b32 v8, v1, off\ns_wait_idle\nds_load_b32 v9, v8", 3),
    ],
)
def test_an_unknown_value_matters_only_where_it_shows(use, status, tmp_path):
    options = [*arguments("buffer:128", "buffer:128"), "--dump", f"0={tmp_path}/out"]
    run(f"{PROLOGUE}{SAMPLE}{use}\ns_endpgm\n", *options, status=status)


def test_an_allowed_sys_store_hides_no_missing_release():
    write = "v_mov_b32 v3, 1\nglobal_store_b32 v1, v3, s[6:7]\n"
    write += "global_store_b32 v2, v3, s[4:5] scope:SCOPE_SYS\n"
    read = f"{POLL}global_inv scope:SCOPE_DEV\nglobal_load_b32 v3, v1, s[6:7]\n"
    code = f"{PROLOGUE}s_cmp_eq_u32 ttmp9, 0\ns_cbranch_scc1 .Lpoll\n{write}s_endpgm\n{read}s_endpgm\n"
    assert places(run(code, "--grid", 2, "--allow", "sys-store")) == [
        ("stale-read", line_of(code, "SCOPE_SYS"))
    ]


def test_findings_can_be_allowed():
    code = f"{PROLOGUE}global_store_b32 v1, v0, s[4:5]\nglobal_store_b32 v1, v0, s[6:7] scope:SCOPE_SYS"
    run(code, status=1)
    run(code, "--allow", "sys-store", status=0)
    run(code + " ; wavesim: allow sys-store the two are unrelated", status=0)


@pytest.mark.parametrize("lanes, rules", [(1, []), (32, ["endless-loop"])])
def test_lanes_of_one_wave_cannot_wait_for_each_other_at_a_lock(lanes, rules):
    code = f"{PROLOGUE}v_mov_b32 v2, 0\nv_mov_b32 v3, 1\n.Lagain:\n"
    code += "global_atomic_swap_b32 v4, v2, v3, s[4:5] th:TH_ATOMIC_RETURN scope:SCOPE_DEV\n"
    code += "s_wait_loadcnt 0\nv_cmpx_ne_u32 0, v4\ns_cbranch_execnz .Lagain\n"
    findings = run(code, "--block", lanes)["findings"]
    assert [finding["rule"] for finding in findings] == rules
    assert all("let one of each wave take it" in finding["notes"][-1]["message"] for finding in findings)
