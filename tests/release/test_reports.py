"""The output formats of `check`, and that users' text stays text in each."""

import json
import os
import pty
import re
import subprocess
from urllib.parse import unquote

import pytest

from tests.release.snippets import BROKEN, CLEAN, TARGET, UNDECIDED, WARNED, kernel, write
from tests.support.tools import WAVESIM, llvm, needs_llvm, wavesim, wavesim_json

FORMATS = ["text", "json", "sarif", "github"]
AWKWARD_FILE = 'a b,c:d%0A#?"\\é{0}[x](1).s'
AWKWARD_KERNEL = "k{0} [x](1) %0A::é"


def sarif_run(*arguments, **options):
    log = json.loads(wavesim("check", "--format", "sarif", *arguments, **options).stdout)
    assert log["version"] == "2.1.0"
    (run,) = log["runs"]
    return run


def annotations(output):
    """Reads workflow commands as GitHub's runner does."""
    found = []
    for level, properties, message in re.findall(r"^\s*::(\w+) (.*?)::(.*)", output, re.M):
        pairs = (item.split("=", 1) for item in properties.split(","))
        found.append({name: unquote(value) for name, value in pairs} | {level: unquote(message)})
    return found


def test_json_has_the_fixed_fields():
    report = wavesim_json("check", "-", stdin=TARGET + kernel("k", BROKEN), status=1)
    (finding,) = report["findings"]
    assert report["version"] == 1
    expected = {"rule": "missing-wait", "severity": "error", "file": "<stdin>", "line": 5, "kernel": "k"}
    assert expected.items() <= finding.items() and "s4" in finding["message"]
    totals = {"kernels": 1, "instructions": 3, "errors": 1, "warnings": 0, "undecided": 0}
    assert totals.items() <= report["summary"].items()


def test_sarif_results_name_described_rules_and_their_levels():
    run = sarif_run("-", stdin=TARGET + kernel("a", BROKEN) + kernel("b", WARNED) + kernel("c", UNDECIDED))
    results = [(result["ruleId"], result["level"]) for result in run["results"]]
    assert results == [("missing-wait", "error"), ("sgpr-hazard", "warning"), ("undecided", "note")]
    described = [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert len(described) == len(set(described)) and {rule for rule, _ in results} <= set(described)
    assert run["invocations"][0]["executionSuccessful"]


def test_sarif_counts_columns_in_code_points():
    run = sarif_run("-", stdin=TARGET + "s_load_b32 s4, s[0:1], 0\n/* éé */ v_mov_b32 v0, s4\n")
    region = run["results"][0]["locations"][0]["physicalLocation"]["region"]
    assert region == {"startLine": 3, "startColumn": 10}


def test_awkward_names_survive_every_format(tmp_path):
    write(tmp_path / AWKWARD_FILE, kernel(f'"{AWKWARD_KERNEL}"', BROKEN))
    (finding,) = wavesim_json("check", AWKWARD_FILE, cwd=tmp_path)["findings"]
    assert (finding["file"], finding["kernel"]) == (AWKWARD_FILE, AWKWARD_KERNEL)

    (location,) = sarif_run(AWKWARD_FILE, cwd=tmp_path)["results"][0]["locations"]
    uri = location["physicalLocation"]["artifactLocation"]["uri"]
    assert re.fullmatch(r"[\w.%-]+", uri, re.A) and unquote(uri) == AWKWARD_FILE
    assert location["logicalLocations"][0]["name"] == AWKWARD_KERNEL

    output = wavesim("check", "--format", "github", "--verdicts", AWKWARD_FILE, cwd=tmp_path).stdout
    (annotation,) = annotations(output)
    assert (annotation["file"], annotation["line"]) == (AWKWARD_FILE, "5")
    assert "insert `s_wait_kmcnt 0`" in annotation["error"]


@pytest.mark.parametrize("form", FORMATS)
def test_control_characters_and_stray_bytes_in_names_are_replaced(form, tmp_path):
    name = os.fsdecode(b"a\n::error x::\x1b[2J\xff")
    write(tmp_path / f"{name}.s", kernel("k", BROKEN))
    command = [WAVESIM, "check", "--format", form, "--verdicts", f"{name}.s", f"{name}.absent"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert result.returncode == 2
    assert not re.search("\x1b|^::error x", result.stdout + result.stderr, re.M)
    if form in ("json", "sarif"):
        json.loads(result.stdout)


def test_no_name_becomes_a_workflow_command(tmp_path):
    write(tmp_path / "::error a::b.s", kernel('"##[error]b"', CLEAN))
    result = wavesim("check", "--format=github", "--verdicts", "::error a::b.s", "::error c::", cwd=tmp_path)
    (annotation,) = annotations(result.stdout + result.stderr)
    assert annotation["file"] == "::error c::"
    assert "##[" not in result.stdout


@needs_llvm
def test_a_code_object_is_located_by_offset_and_by_its_source_line(tmp_path):
    body = '.file 1 "src/k k.cl"\n.loc 1 7 3\n' + BROKEN
    source = write(tmp_path / "k.s", kernel(f'"{AWKWARD_KERNEL}"', body))
    options = ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1201", "-filetype=obj"]
    llvm("llvm-mc", *options, source, "-o", tmp_path / "k.o")
    run = sarif_run("k.o", cwd=tmp_path)
    (result,) = run["results"]
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "src/k%20k.cl" and place["region"]["startLine"] == 7
    address = result["relatedLocations"][0]["physicalLocation"]["address"]
    assert run["addresses"][address["parentIndex"]]["name"] == AWKWARD_KERNEL
    assert address["relativeAddress"] == 8
    (annotation,) = annotations(wavesim("check", "--format", "github", "k.o", cwd=tmp_path).stdout)
    assert annotation["file"].endswith("src/k k.cl") and annotation["line"] == "7"
    assert f"k.cl:7: {AWKWARD_KERNEL}+0x8: " in annotation["error"]


def test_an_unreadable_input_is_in_the_report_too(tmp_path):
    paths = [tmp_path / "absent.s", write(tmp_path / "k.s", kernel("k", BROKEN))]
    report = wavesim_json("check", *paths, status=2)
    assert [item["file"] for item in report["unreadable"]] == [str(paths[0])] and len(report["findings"]) == 1
    (invocation,) = sarif_run(*paths, status=2)["invocations"]
    assert not invocation["executionSuccessful"] and len(invocation["toolExecutionNotifications"]) == 1


def test_sarif_does_not_call_a_run_that_checked_nothing_successful():
    run = sarif_run("--kernel", "other", "-", stdin=TARGET + kernel("k", BROKEN), status=2)
    assert not run["invocations"][0]["executionSuccessful"]


@pytest.mark.parametrize("form", FORMATS)
def test_output_is_the_same_for_any_number_of_threads(form, tmp_path):
    bodies = [BROKEN * 40, CLEAN, WARNED, UNDECIDED, BROKEN]
    for i in range(9):
        write(tmp_path / f"{i}.s", "".join(kernel(f"k{k}", bodies[(i + k) % 5]) for k in range(9 - i)))
    for path in tmp_path, tmp_path / "0.s":
        command = ["check", "--format", form, "--verdicts", path]
        assert len({wavesim(*command, f"-j{jobs}", status=1).stdout for jobs in (1, 2, 16)}) == 1


def on_a_terminal(path, **variables):
    reader, terminal = pty.openpty()
    inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    subprocess.run([WAVESIM, "check", path], stdout=terminal, env=inherited | {"TERM": "xterm"} | variables)
    os.close(terminal)
    output = b""
    with open(reader, "rb", buffering=0) as stream:
        while not output.endswith(b"1 error.\r\n"):
            output += stream.read(1 << 16)
    return output.decode().replace("\r\n", "\n")


def test_colour_is_for_terminals_that_want_it(tmp_path):
    path = write(tmp_path / "k.s", kernel("k", BROKEN))
    plain, coloured = wavesim("check", path).stdout, on_a_terminal(path)
    assert coloured != plain == re.sub(r"\x1b\[[\d;]*m", "", coloured)
    assert on_a_terminal(path, NO_COLOR="1") == on_a_terminal(path, TERM="dumb") == plain
