"""A trace of more than a few waves' instructions: gauges, summaries, the user's source and offsets."""

import json
import re
from collections import Counter

import pytest

from tests.run.snippets import EXAMPLES, PROLOGUE, arguments
from tests.support.tools import llvm, needs_llvm, wavesim, wavesim_json
from tests.viz.kernels import events_of, record

SAXPY = ["--grid", 4096, *arguments("f32:2", "buffer:1M", "buffer:1M")]


@pytest.fixture(scope="module")
def saxpy(tmp_path_factory):
    trace = tmp_path_factory.mktemp("saxpy") / "trace.json"
    return trace, wavesim_json("run", EXAMPLES / "saxpy.s", *SAXPY, "--trace", trace)


def test_gauges_add_up_to_the_report(saxpy):
    trace, report = saxpy
    rows = [event["args"] for event in events_of(trace, name="wavesim_row")]
    means = Counter()
    for bar in events_of(trace, cat="bar"):
        means[rows[bar["args"]["row"]]["name"]] += bar["args"]["value"] * bar["dur"] / report["cycles"]
    expected = {name: 100 * each["busy"] for name, each in (report["units"] | report["traffic"]).items()}
    expected = {name: busy for name, busy in expected.items() if busy}
    assert means == pytest.approx({"occupancy": report["occupancy"]["average"], **expected}, abs=0.1)


def test_the_timeline_says_what_bounds_the_kernel(saxpy):
    trace, report = saxpy
    assert report["bound"]["text"] in wavesim("view", trace, "--text", status=0).stdout


def test_the_last_workgroup_of_a_large_grid_is_recorded(saxpy):
    trace, report = saxpy
    workgroups = sorted({wave["args"]["workgroup"] for wave in events_of(trace, name="wavesim_wave")})
    assert workgroups[:16] == list(range(16)) and len(workgroups) == 20 and workgroups[-1] == 4095
    assert events_of(trace)[0]["args"]["end"] == report["cycles"]


def test_the_users_source_is_in_the_trace(saxpy):
    sources = [event["args"] for event in events_of(saxpy[0], name="wavesim_source")]
    [source] = [each for each in sources if each["role"] == "high-level"]
    assert source["text"] == (EXAMPLES / "saxpy.cl").read_text()
    statements = [event["args"] for event in events_of(saxpy[0], name="wavesim_statement")]
    [fmac] = [each for each in statements if each["text"].startswith("v_fmac")]
    assert fmac["origin_source"] == source["source"]
    assert "a * x[i]" in source["text"].splitlines()[fmac["origin_line"] - 1]


def test_a_source_that_is_missing_or_too_short_is_left_out(tmp_path):
    text = (EXAMPLES / "saxpy.s").read_text().replace("saxpy.cl", "mine.cl")
    for source in None, "one line\n":
        if source:
            (tmp_path / "mine.cl").write_text(source)
        trace, _ = record(tmp_path, text)
        assert not any("origin_line" in each["args"] for each in events_of(trace, name="wavesim_statement"))
        wavesim("view", trace, "--text", status=0)


@needs_llvm
def test_a_code_object_has_the_offsets_that_run_prints(tmp_path):
    target = ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1201", "-filetype=obj"]
    llvm("llvm-mc", *target, EXAMPLES / "saxpy.s", "-o", tmp_path / "saxpy.o")
    wait = wavesim_json("run", tmp_path / "saxpy.o")["waits"][0]
    text = wavesim("view", tmp_path / "saxpy.o", "--text", status=0).stdout
    assert f"+{wait['offset']:#x}  {wait['instruction']}" in text
    assert f"held by +{wait['held_by']['offset']:#x}  " in text and not re.search(r"line \d", text)


@needs_llvm
def test_a_listing_says_where_a_branch_goes(tmp_path):
    code = "k:\ns_nop 0\n.Lagain:\ns_cmp_eq_u32 0, 1\ns_cbranch_scc1 .Lagain\ns_endpgm\n"
    target = ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1201", "-filetype=obj"]
    llvm("llvm-mc", *target, "-o", tmp_path / "k.o", stdin=code)
    wavesim("run", tmp_path / "k.o", "--trace", tmp_path / "k.json", status=0)
    (listing,) = events_of(tmp_path / "k.json", name="wavesim_source")
    assert re.findall(r"(s_\w+).* ; to (.*)", listing["args"]["text"]) == [("s_cbranch_scc1", "+0x4")]


CHAIN = "v_add_f32 v2, v2, v0\n" * 200
# Each trip is over 400 events. The limit is met after half of them.
LONG = f"""{PROLOGUE}s_mov_b32 s8, 4500
.Lnext:
{CHAIN}global_load_b32 v3, v1, s[4:5]
s_wait_loadcnt 0
s_sub_co_u32 s8, s8, 1
s_cmp_lg_u32 s8, 0
s_cbranch_scc1 .Lnext
global_load_b32 v4, v1, s[6:7]
s_wait_loadcnt 0
v_mov_b32 v5, v4
s_endpgm
"""


def header_and_summaries(trace):
    """The file is large, so only these lines are parsed."""
    with open(trace, encoding="utf-8") as lines:
        kept = [line for line in lines if '"wavesim_trace"' in line or '"summary"' in line]
    header, *summaries = (json.loads(line.rstrip(",\n")) for line in kept)
    return header["args"], summaries


def test_a_long_run_is_summarised_to_its_end(tmp_path):
    trace, report = record(tmp_path, LONG)
    header, summaries = header_and_summaries(trace)
    assert header["end"] == report["cycles"] and not header["cut_short"]
    assert 0.4 < header["detail_end"] / header["end"] < 0.7 and len(summaries) < 2000
    ends = [each["ts"] + each["dur"] for each in summaries]
    assert ends == [each["ts"] for each in summaries[1:]] + [header["end"]]
    loads = sum(each["dur"] for each in summaries if each["name"] == "LOADcnt")
    share = 1 - header["detail_end"] / header["end"]
    assert loads == pytest.approx(share * report["stalls"]["LOADcnt"], rel=0.01)


def test_a_late_violation_is_in_detail_and_what_comes_before_in_summary(tmp_path):
    trace, report = record(tmp_path, LONG.replace("s_wait_loadcnt 0\nv_mov", "v_mov"))
    header, summaries = header_and_summaries(trace)
    assert (header["start"], summaries[0]["ts"]) == (0, 0)
    assert header["detail_start"] > 0.99 * report["cycles"]
    text = wavesim("view", trace, "--text", status=0).stdout
    assert "in detail from" in text and "the cause is in flight at the use" in text
