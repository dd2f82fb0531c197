"""What `exec` tells a tuner."""

import json

import pytest

from tests.hip.programs import execute, program, report_of
from tests.support.tools import needs, wavesim
from tests.viz.kernels import events_of

pytestmark = needs("clang-22")


def test_each_kernel_has_its_bound_and_on_request_the_whole_report():
    brief = execute(program(), "barrier", options=["--timed"], status=0).stderr
    assert "Bound by " in brief and "Occupancy" not in brief
    whole = execute(program(), "barrier", options=["--profile"], status=0).stderr
    assert "Occupancy" in whole and "Costliest source lines" in whole and "program.hip:" in whole


def test_json_has_the_longest_launch_and_slack_changes_no_result():
    plain = execute(program(), "barrier", options=["--format", "json", "--timed"], status=0)
    slack = execute(program(), "barrier", options=["--format", "json", "--slack"], status=0)
    assert plain.stdout == slack.stdout
    for before, after in zip(*(json.loads(result.stderr)["kernels"] for result in (plain, slack))):
        launch = after["longest_launch"]
        assert isinstance(launch.pop("slack"), list) and before == after
        assert launch["cycles"] * 1.07 >= after["cycles"] / after["launches"] and launch["source_lines"]


def test_a_trace_has_a_row_for_each_stream_and_kernel(tmp_path):
    trace = tmp_path / "trace.json"
    report = report_of(program(), "barrier", options=["--launch", 2, "--trace", trace], status=0)
    rows = [event["args"] for event in events_of(trace, name="wavesim_row")]
    bars = {"Streams": [], "Launches": []}
    for bar in events_of(trace, cat="bar"):
        bars.get(rows[bar["args"]["row"]]["group"], []).append(bar)
    assert len(bars["Launches"]) == report["launches"] <= len(bars["Streams"])
    recorded = sorted(bars["Launches"], key=lambda bar: bar["ts"])[2]
    assert [bar for bar in bars["Launches"] if bar["args"].get("recorded")] == [recorded]
    issues = [event["ts"] for event in events_of(trace, cat="issue")]
    # An empty launch takes 2.53 us.
    assert (min(issues) - recorded["ts"]) / 2970 == pytest.approx(2.53, abs=0.01)
    assert recorded["ts"] + recorded["dur"] - max(issues) in range(5)
    assert "Streams\n the null" in wavesim("view", trace, "--text", status=0).stdout


def test_a_trace_has_its_rows_even_down_a_pipe():
    events = json.loads(execute(program(), "event", options=["--trace", "/dev/stdout"], status=0).stdout)
    rows = [event["args"] for event in events["traceEvents"] if event["name"] == "wavesim_row"]
    assert {"stream 1", "stream 2", "occupancy"} <= {row["name"] for row in rows}
