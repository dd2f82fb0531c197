"""What `exec` tells a tuner."""

import json

from tests.hip.programs import execute, program
from tests.support.tools import needs

pytestmark = needs("clang-22")


def test_each_kernel_has_its_bound_and_on_request_the_whole_report():
    brief = execute(program(), "barrier", status=0).stderr
    assert "Bound by " in brief and "Occupancy" not in brief
    whole = execute(program(), "barrier", options=["--profile"], status=0).stderr
    assert "Occupancy" in whole and "Costliest source lines" in whole and "program.hip:" in whole


def test_json_has_the_longest_launch_and_slack_changes_no_result():
    plain = execute(program(), "barrier", options=["--format", "json"], status=0)
    slack = execute(program(), "barrier", options=["--format", "json", "--slack"], status=0)
    assert plain.stdout == slack.stdout
    for before, after in zip(*(json.loads(result.stderr)["kernels"] for result in (plain, slack))):
        launch = after["longest_launch"]
        assert isinstance(launch.pop("slack"), list) and before == after
        assert launch["cycles"] * 1.07 >= after["cycles"] / after["launches"] and launch["source_lines"]
