"""What `wavesim exec` finds within launches and between them."""

import re
import textwrap

import pytest

from tests.hip.programs import SOURCE, compiled, execute, line_of, linked, program, report_of, source_lines
from tests.support.tools import CACHE, SANITIZED, needs_llvm, wavesim

pytestmark = needs_llvm

FAULTS = {
    "barrier": "lds-race",
    "fence": "stale-read",
    "event": "stream-race",
    "pipeline": "stream-race",
    "refused": "refused-launch",
    "shifted": "unwritten-value",
    "null_stream": "stream-race",
    "host_waits": "stream-race",
    "host_reads": "stream-race",
    "signal_stack": "stream-race",
    "host_refills": "stream-race",
    "host_polls": "stream-race",
    "disjoint": "stream-race",
    "graph": "stream-race",
    "freed_on_stream": "stream-race",
    "freed": "out-of-bounds",
    "unwritten": "unwritten-value",
    "uncleared": "unwritten-value",
    "overrun": "out-of-bounds",
    "pageable": "out-of-bounds",
}


@pytest.mark.parametrize("scene", FAULTS)
def test_a_right_scene_is_clean(scene):
    report = report_of(program(), scene, status=0)
    assert report["findings"] == [] and report["launches"] > 0


@pytest.mark.parametrize("scene, rule", FAULTS.items())
def test_a_broken_scene_has_one_finding(scene, rule):
    report = report_of(program(), scene, "broken", options=["--strict"], status=1)
    assert [finding["rule"] for finding in report["findings"]] == [rule]
    assert report["program_status"] == 0


def test_a_dropped_barrier_is_reported_at_the_users_lines():
    (finding,) = report_of(program(), "barrier", "broken")["findings"]
    assert {line_of("TILE WRITTEN"), line_of("TILE READ"), line_of("REVERSE LAUNCHED")} <= {
        *source_lines(finding)
    }


def test_advice_is_given_in_the_sources_words():
    barrier = execute(program(), "barrier", "broken").stderr
    lines = f"line {line_of('TILE WRITTEN')} and line {line_of('TILE READ')}"
    assert f"a `__syncthreads()` is missing between {lines}" in barrier and "`tile` (LDS offset" in barrier
    fence = execute(program(), "fence", "broken").stderr
    assert f"program.hip:{line_of('FLAG SET')}:" in fence.splitlines()[0]
    assert "`__threadfence()` is missing before this" in fence and "the variable `message`" in fence


def test_a_call_into_hips_headers_stands_at_its_caller_without_optimisation():
    (finding,) = report_of(linked(compiled(SOURCE, "-O0")), "fence", "broken")["findings"]
    assert source_lines(finding)[0] == line_of("FLAG SET")


def test_a_dropped_event_names_both_launches_and_both_accesses():
    (finding,) = report_of(program(), "event", "broken")["findings"]
    marks = "TWICE LAUNCHED", "NUMBER LAUNCHED", "NUMBER WRITES", "TWICE READS"
    assert source_lines(finding)[:4] == [line_of(mark) for mark in marks]
    assert re.match(
        r"twice on stream 2 reads byte \d+ of .* which number on stream 1 writes", finding["message"]
    )
    assert f"`data` (from hipMalloc at program.hip:{line_of('ALLOCATED')})" in finding["message"]


def test_the_hosts_early_access_stands_at_its_line_even_within_memset():
    (finding,) = report_of(program(), "host_reads", "broken")["findings"]
    assert source_lines(finding)[:2] == [line_of("MANAGED READ"), line_of("MANAGED FILLED")]
    (finding,) = report_of(program(), "host_refills", "broken")["findings"]
    assert source_lines(finding)[0] == line_of("REFILLED") and "the host writes" in finding["message"]


def test_a_refused_launch_says_why():
    (finding,) = report_of(program(), "refused", "broken", status=1)["findings"]
    assert source_lines(finding) == [line_of("REFUSED")]
    assert re.match("number never runs with 1x1x1 blocks of 2048x1x1, .* at most 1024 ", finding["message"])


def test_a_kernel_is_told_that_its_memory_was_freed():
    assert "after it was freed" in execute(program(), "freed", "broken", status=1).stderr


def test_a_trap_fails_the_launch_until_the_device_is_reset():
    assert [finding["rule"] for finding in report_of(program(), "trap", status=1)["findings"]] == ["trap"]


def test_an_endless_poll_is_undecided_only_if_the_host_could_end_it():
    assert "waiting for the host" in execute(program(), "poll", status=3).stderr
    assert "[endless-loop]" in execute(program(), "poll", "broken", status=1).stderr


def test_a_callback_that_never_returns_is_undecided():
    (finding,) = report_of(program(), "gate", options=["--time-limit", 1], status=3)["findings"]
    assert finding["rule"] == "undecided" and source_lines(finding) == [line_of("GATE")]


def test_other_schedules_leave_the_programs_memory_alone():
    assert report_of(program(), "event", options=["--seeds", 4], status=0)["launches"] == 2
    assert "shows this" in execute(program(), "barrier", "broken", options=["--seeds", 4], status=1).stderr


def test_a_lacking_call_is_named_and_undecided():
    (finding,) = report_of(program(), "lacking", status=3)["findings"]
    assert "hipMallocArray" in finding["message"] and source_lines(finding) == [line_of("LACKING")]


def test_findings_survive_a_crash():
    result = execute(program(), "crash", status=99 if SANITIZED else 139)
    assert "[lds-race]" in result.stderr and "ended with status" in result.stderr


def test_a_cause_that_several_processes_meet_is_reported_once():
    script = '"$0" barrier broken; "$0" barrier broken & "$0" event broken; "$0" event broken; wait'
    report = report_of("sh", "-c", script, program(), status=1)
    assert sorted(finding["rule"] for finding in report["findings"]) == ["lds-race", "stream-race"]
    assert report["launches"] == 12


@pytest.mark.parametrize(
    "scene, options, status",
    [
        ("barrier", ["--kernel", "number"], 0),
        ("barrier", ["--kernel", "reverse"], 1),
        ("barrier", ["--kernel", "absent"], 2),
        ("event", ["--allow", "stream-race"], 0),
        ("event", ["--severity", "stream-race=warning"], 0),
        ("event", ["--severity", "stream-race=warning", "--strict"], 1),
    ],
)
def test_options_choose_what_counts(scene, options, status):
    execute(program(), scene, "broken", options=options, status=status)


@pytest.mark.parametrize("rule", ["stream-race", "use-after-free", "unwritten-copy", "refused-launch"])
def test_only_the_wrong_example_breaks_the_rule(rule):
    examples = re.split(r"^(?:Wrong|Right):\n\n", wavesim("explain", rule).stdout, flags=re.M)[1:]
    wrong, right = map(textwrap.dedent, examples)
    source = CACHE / f"{rule}.hip"
    source.write_text(
        "#include <hip/hip_runtime.h>\n__global__ void nothing() {}\nint main(int argc, char **) {\n"
        f"if (argc > 1) {{\n{wrong}}} else {{\n{right}}}}}"
    )
    both = linked(compiled(source))
    assert [finding["rule"] for finding in report_of(both, "wrong")["findings"]] == [rule]
    assert report_of(both, status=0)["findings"] == []
