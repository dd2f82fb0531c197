"""What `run` tells a tuner."""

import json

import pytest

from tests.run.snippets import BARRIER, EXAMPLES, PROLOGUE, arguments, kernel, line_of, run
from tests.support.tools import llvm, needs, needs_llvm, wavesim, wavesim_json
from tests.timing import tunings

SAXPY = [EXAMPLES / "saxpy.s", "--grid", 1024, *arguments("f32:2", "buffer:256K", "buffer:256K")]


@needs("clang-22")
@pytest.mark.parametrize("tuning", tunings.TUNINGS, ids=lambda tuning: tuning.name)
def test_a_tuning_is_faster_and_its_cause_was_named(tuning):
    before, after = tuning.reports()
    assert after["cycles"] * 1.3 < before["cycles"]
    assert tuning.cause in before["bound"]["text"] and tuning.cause not in after["bound"]["text"]


@needs("clang-22")
def test_a_queue_is_charged_to_the_store_that_fills_it():
    report = tunings.report("transpose_direct", "16,16")
    store = line_of(tunings.SOURCE.read_text(), "out[x * SIDE + y] = value")
    wait = report["waits"][0]
    assert wait["instruction"].startswith("s_wait_loadcnt")
    assert (wait["held_by"]["source_line"], wait["queue"]) == (store, "GL2")
    assert report["costs"][0]["source_line"] == report["source_lines"][0]["line"] == store
    [waste] = report["avoidable"]
    assert [waste[key] for key in ("kind", "source_line", "taken", "needed")] == ["uncoalesced", store, 32, 1]
    assert waste["cycles"] > report["wave_cycles"] / 3


@pytest.mark.parametrize("name", ["matmul", "histogram", "chain", "wmma", "collatz"])
@pytest.mark.parametrize("seed", [0, 5])
def test_every_cycle_of_every_wave_is_charged_once(name, seed, tmp_path):
    options = ["--grid", 2, "--seed", seed, "--trace", tmp_path / "trace.json"]
    report = wavesim_json("run", EXAMPLES / f"{name}.s", *options)
    spans = {}
    for event in json.loads((tmp_path / "trace.json").read_text())["traceEvents"]:
        if event.get("cat") in ("issue", "stall"):
            spans.setdefault(event["pid"], [event["ts"], 0])[1] = event["ts"] + event["dur"]
    lifetimes = sum(end - start for start, end in spans.values())
    assert report["wave_cycles"] == pytest.approx(lifetimes, rel=0.002)
    costs = report["costs"]
    assert sum(cost["cycles"] for cost in costs) == pytest.approx(report["wave_cycles"], abs=len(costs))
    assert sum(cost["executions"] for cost in costs) == report["instructions"]


def test_bytes_at_each_level():
    traffic = wavesim_json("run", *SAXPY)["traffic"]
    assert traffic["GL0"]["bytes"] == 3 * 256 * 1024
    for level in "GL1", "GL2", "MALL", "memory":
        assert traffic[level]["bytes"] == pytest.approx(3 * 256 * 1024, rel=0.01)
    assert traffic["memory"]["busy"] > 0.6 > traffic["MALL"]["busy"] > traffic["GL2"]["busy"]


def test_how_busy_each_unit_was():
    body = "v_rcp_f32 v1, v0\ns_add_co_u32 s2, s0, s1\nv_add_f32 v2, v0, v0\nds_load_b32 v3, v4\n"
    report = run(body * 10, "--grid", 32, "--block", 128)
    cycles = {name: unit["cycles"] / 1280 for name, unit in report["units"].items() if unit["cycles"]}
    assert cycles == {"dispatcher": 0.1, "scalar ALU": 1, "vector ALU": 2, "transcendental unit": 4, "LDS": 2}
    assert report["units"]["vector ALU"]["busy"] == pytest.approx(20 / report["cycles"], abs=1e-4)


@pytest.mark.parametrize(
    "fields, grid, block, most, limit, enough",
    [
        ({}, 512, 256, 16, "wave-slots", None),
        ({}, 64, 256, 4, "grid", None),
        ({}, 512, 768, 12, "workgroup-size", None),
        ({"next_free_vgpr": 130}, 512, 128, 10, "vgprs", 120),
        ({"next_free_vgpr": 100, "wavefront_size32": 0}, 512, 256, 7, "vgprs", 96),
        ({"group_segment_fixed_size": 40000}, 512, 256, 6, "lds", 32768),
    ],
)
def test_occupancy_and_what_limits_it(fields, grid, block, most, limit, enough):
    code = kernel("s_sleep 100\ns_endpgm\n", **fields)
    occupancy = run(code, "--grid", grid, "--block", block)["occupancy"]
    assert (occupancy["most"], occupancy["limit"], occupancy.get("enough")) == (most, limit, enough)
    assert 0.7 * most < occupancy["average"] <= most


def test_each_conflict_is_at_its_own_line():
    code = PROLOGUE + "v_lshlrev_b32 v2, 7, v0\nv_lshlrev_b32 v3, 3, v0\nds_store_b32 v1, v0\n"
    code += "ds_store_b32 v2, v0 offset:4096\nds_store_b32 v3, v0 offset:8192\ns_wait_dscnt 0\n"
    code += "global_load_b32 v4, v1, s[4:5]\nglobal_load_b32 v5, v2, s[6:7]\ns_wait_loadcnt 0\n"
    found = {(each["line"], each["kind"], each["taken"]) for each in run(code)["avoidable"]}
    assert found == {
        (line_of(code, "offset:4096"), "lds-bank-conflict", 32),
        (line_of(code, "offset:8192"), "lds-bank-conflict", 2),
        (line_of(code, "v5, v2"), "uncoalesced", 32),
    }


@pytest.mark.parametrize(
    "body, options, by, cause",
    [
        ("s_endpgm\n", ["--grid", 50000], "dispatcher", None),
        (BARRIER * 50, ["--block", 64], "barriers", None),
        ("ds_load_b32 v2, v1\ns_wait_dscnt 0\n" * 50, [], "LDS latency", None),
        ("v_mul_lo_u32 v2, v1, v0\n" * 50, ["--block", 128], "vector ALU", "integer-multiply"),
        ("v_wmma_f32_16x16x16_f16 v[8:15], v[0:3], v[4:7], 0\n" * 50, ["--block", 256], "matrix unit", None),
        (
            "".join(f"v_fma_f32 v1, v{i}, v{i + 4}, v{i + 8}\n" for i in range(4, 240, 12)) * 3,
            ["--block", 128],
            "vector ALU",
            "vgpr-bank-conflict",
        ),
    ],
    ids=range(6),
)
def test_other_bounds(body, options, by, cause):
    bound = run(body, *options)["bound"]
    assert (bound["by"], bound.get("cause")) == (by, cause)


def test_source_lines_add_up_and_are_quoted():
    report = wavesim_json("run", *SAXPY)
    for line in report["source_lines"]:
        own = [cost["cycles"] for cost in report["costs"] if cost.get("source_line") == line["line"]]
        assert line["cycles"] == pytest.approx(sum(own), abs=len(own))
    costliest = report["source_lines"][0]["line"]
    quote = (EXAMPLES / "saxpy.cl").read_text().splitlines()[costliest - 1].strip()
    assert f"saxpy.cl:{costliest}: {quote}\n" in wavesim("run", *SAXPY).stdout


def test_all_costs_lists_every_instruction_in_order():
    text = wavesim("run", "-", "--all-costs", stdin="v_mov_b32 v1, 0\n" * 12).stdout
    rows = text.split("\nInstructions\n")[1].splitlines()[1:]
    assert [row.split()[3] for row in rows] == [f"{line}:" for line in range(1, 13)]


@needs_llvm
def test_a_code_object_has_offsets_and_source_lines(tmp_path):
    target = ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1201", "-filetype=obj"]
    llvm("llvm-mc", *target, EXAMPLES / "saxpy.s", "-o", tmp_path / "saxpy.o")
    text, binary = wavesim_json("run", *SAXPY), wavesim_json("run", tmp_path / "saxpy.o", *SAXPY[1:])
    assert binary["costs"][0]["offset"] > 0 and binary["costs"][0]["line"] == 0
    ours, theirs = ([line["cycles"] for line in report["source_lines"]] for report in (binary, text))
    assert ours == theirs != []


SLACK = f"""{PROLOGUE}global_load_b32 v2, v1, s[4:5]
s_wait_loadcnt 0 ; early
global_load_b32 v3, v1, s[6:7]
s_wait_dscnt 0
s_wait_loadcnt 0
v_add_f32 v2, v2, v3
s_endpgm
"""


def test_slack_saves_what_the_edit_would():
    report = run(SLACK, "--slack")
    early, idle = report["slack"]
    assert (early["line"], early["enough"], early["goes_wrong"]) == (line_of(SLACK, "early"), "", False)
    edited = run(SLACK.replace("s_wait_loadcnt 0 ; early", ""))
    assert early["cycles_saved"] == report["cycles"] - edited["cycles"] > 700
    assert idle["line"] == line_of(SLACK, "dscnt") and "cycles_saved" not in idle
    assert "slack" not in edited


def test_slack_says_when_a_run_needs_the_wait():
    code = f"{PROLOGUE}global_store_b32 v1, v0, s[4:5]\ns_wait_storecnt 0\n{BARRIER}"
    code += "global_inv scope:SCOPE_SE\nv_xor_b32 v1, 128, v1\nglobal_load_b32 v2, v1, s[4:5]\n"
    code += "s_wait_loadcnt 0\nv_mov_b32 v3, v2\ns_endpgm\n"
    report = run(code, "--block", 64, "--slack", *arguments("buffer:256", "buffer:4"), status=0)
    [wait] = report["slack"]
    assert wait["line"] == line_of(code, "storecnt") and wait["goes_wrong"]


def test_slack_leaves_the_memory_of_a_launch_file_alone():
    path = EXAMPLES.parent / "launches" / "saxpy.json"
    assert wavesim_json("run", path, "--slack", status=0)["results"] == wavesim_json("run", path)["results"]
