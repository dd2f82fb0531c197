"""What `run --trace` and `litmus --trace` write."""

import base64
from collections import Counter, defaultdict

import pytest

from tests.support.tools import wavesim
from tests.viz.kernels import BARRIER_RACE, TWO_FAULTS, events_of, pipelined_loop, record


@pytest.fixture(scope="module", params=[0, 7])
def loop(request, tmp_path_factory):
    options = ["--grid", 2, "--block", 128, "--seed", request.param]
    return record(tmp_path_factory.mktemp("loop"), pipelined_loop(12), *options)


def counter_history(trace):
    samples = defaultdict(list)
    for event in events_of(trace, ph="C"):
        samples[event["pid"], event["name"]].append((event["ts"], event["args"]["value"]))
    return lambda pid, counter, time: ([0] + [value for at, value in samples[pid, counter] if at <= time])[-1]


def test_counters_are_what_the_simulator_saw_at_each_wait(loop):
    value_at = counter_history(loop[0])
    waits = events_of(loop[0], cat="wait")
    assert {wait["args"]["value"] for wait in waits} >= {1, 2, 3}
    for wait in waits:
        assert value_at(wait["pid"], wait["args"]["counter"], wait["ts"]) == wait["args"]["value"], wait


def test_a_wave_stalls_until_its_counter_reaches_the_threshold(loop):
    value_at = counter_history(loop[0])
    thresholds = {
        (wait["args"]["statement"], wait["args"]["counter"]): wait["args"]["threshold"]
        for wait in events_of(loop[0], cat="wait")
    }
    stalls = [stall for stall in events_of(loop[0], cat="stall") if stall["name"].endswith("cnt")]
    assert len(stalls) > 100
    for stall in stalls:
        threshold = thresholds[stall["args"]["statement"], stall["name"]]
        end = stall["ts"] + stall["dur"]
        assert value_at(stall["pid"], stall["name"], end - 1) > threshold, stall
        assert value_at(stall["pid"], stall["name"], end) <= threshold, stall


def test_totals_are_those_of_the_report(loop):
    trace, report = loop
    assert len(events_of(trace, cat="issue")) == report["instructions"]
    assert events_of(trace)[0]["args"]["run_end"] == report["cycles"]
    stalled = Counter()
    for stall in events_of(trace, cat="stall"):
        stalled[stall["name"]] += stall["dur"]
    for name in ["LOADcnt", "KMcnt", "barrier"]:
        assert stalled[name] == report["stalls"][name] > 0


def test_slices_nest_and_arrows_end_on_them(loop):
    """Perfetto drops a slice that straddles another, and an arrow whose end is on none."""
    threads = defaultdict(list)
    for event in events_of(loop[0], ph="X"):
        threads[event["tid"]].append((event["ts"], event["ts"] + event["dur"]))
    for spans in threads.values():
        open_ends = []
        for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
            open_ends = [other for other in open_ends if other > start]
            assert all(end <= other for other in open_ends)
            open_ends.append(end)
    starts, finishes = events_of(loop[0], ph="s"), events_of(loop[0], ph="f")
    assert starts and [flow["id"] for flow in starts] == [flow["id"] for flow in finishes]
    for flow in starts + finishes:
        assert any(start <= flow["ts"] < end for start, end in threads[flow["tid"]])


def test_source_text_survives(tmp_path):
    comments = '; "quotes" \\u0041 \\ </script> ]}, é 😀 \x1b[2J\t%s%n\r\n'.encode() + b"; caf\xe9 \xff\n"
    text = TWO_FAULTS.encode() + comments + b"; " + "é".encode() * 20000
    trace, _ = record(tmp_path, text, name='a "b" \\ é')
    pieces = [event["args"] for event in events_of(trace, name="wavesim_source")]
    decoded = [piece.get("text", "").encode() + base64.b64decode(piece.get("base64", "")) for piece in pieces]
    assert b"".join(decoded) == text
    assert pieces[0]["path"].endswith('a "b" \\ é.s')
    assert "\x1b" not in wavesim("view", trace, "--text", status=0).stdout


def test_findings_join_cause_and_use(tmp_path):
    trace, report = record(tmp_path, TWO_FAULTS)
    lines = [event["args"]["line"] for event in events_of(trace, name="wavesim_statement")]
    findings = [event["args"] for event in events_of(trace, cat="finding")]
    assert [finding["message"] for finding in findings] == [found["message"] for found in report["findings"]]
    joined = [[lines[finding[end]["statement"]] for end in ["cause", "use"]] for finding in findings]
    assert joined == [[6, 8], [15, 16]]
    issues = {(event["args"]["statement"], event["ts"]) for event in events_of(trace, cat="issue")}
    assert all((f[end]["statement"], f[end]["time"]) in issues for f in findings for end in ["cause", "use"])


def test_waves_and_cycles_can_be_chosen(tmp_path):
    options = ["--grid", 20, "--block", 64, "--trace-waves", "1,34-35", "--trace-cycles", "2000-3000"]
    trace, _ = record(tmp_path, pipelined_loop(20), *options)
    assert [event["args"]["number"] for event in events_of(trace, name="wavesim_wave")] == [1, 34, 35]
    assert all(2000 <= event["ts"] < 3000 for event in events_of(trace, cat="issue"))


def test_a_long_run_is_bounded_and_says_so(tmp_path):
    kernel, trace = tmp_path / "loop.s", tmp_path / "loop.json"
    kernel.write_text(pipelined_loop(50))
    result = wavesim("run", kernel, "--grid", 20, "--block", 64, "--trace", trace, "--trace-limit", 5000)
    assert "holds 32 of 40 waves" in result.stderr and "the trace is full" in result.stderr
    assert 4000 < len(events_of(trace)) < 7000


def test_a_violation_in_a_late_wave_is_recorded(tmp_path):
    text = """
      s_cmp_eq_u32 ttmp9, 70
      s_cbranch_scc0 .Lend
      ds_load_b32 v1, v0
      v_mov_b32 v2, v1
    .Lend:
      s_endpgm
    """
    trace, _ = record(tmp_path, text, "--grid", 100, "--block", 32)
    (finding,) = events_of(trace, cat="finding")
    assert finding["args"]["use"]["wave"] == 70 and finding["pid"] > 0


@pytest.mark.parametrize(
    "option, value",
    [("waves", "3-1"), ("waves", ""), ("waves", "1,,2"), ("cycles", "5"), ("cycles", "a-b"), ("limit", "0")],
)
def test_bad_selections_are_refused(tmp_path, option, value):
    result = wavesim("view", tmp_path / "any.s", "--text", f"--trace-{option}={value}", status=2)
    assert f"--trace-{option} takes" in result.stderr


def test_a_barrier_race_has_both_accesses_and_the_barrier(tmp_path):
    trace, _ = record(tmp_path, BARRIER_RACE, "--block", 64)
    lines = [event["args"]["line"] for event in events_of(trace, name="wavesim_statement")]
    (finding,) = [event["args"] for event in events_of(trace, cat="finding")]
    cause, site, use = finding["cause"], finding["site"], finding["use"]
    assert [lines[point["statement"]] for point in (cause, site, use)] == [3, 4, 6]
    assert cause["wave"] == site["wave"] != use["wave"]
    assert cause["time"] < site["time"] < use["time"]


@pytest.mark.parametrize(
    "text, options",
    [
        ("s_barrier_wait -1\ns_endpgm\n", []),
        ("s_nop 0\ns_trap 2\n", []),
        (".Lagain:\ns_branch .Lagain\n", []),
        (TWO_FAULTS.replace("loadcnt 1", "loadcnt 0"), ["--arg", "buffer:4", "--arg", "buffer:4"]),
    ],
    ids=["deadlock", "trap", "endless", "out-of-bounds"],
)
def test_what_ends_a_run_is_on_the_timeline(tmp_path, text, options):
    trace, report = record(tmp_path, text, *options)
    findings = events_of(trace, cat="finding")
    assert len(findings) == len(report["findings"]) > 0
    assert all(finding["pid"] > 0 for finding in findings)
