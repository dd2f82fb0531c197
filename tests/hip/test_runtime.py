"""The runtime does what HIP documents, and reaches every program that asks for it."""

import json
import re
import subprocess

import pytest

from tests.hip.programs import EXPORTS, SOURCE, compiled, execute, line_of, linked, program, report_of
from tests.hip.programs import source_lines, stand_in
from tests.support.tools import BUILD, needs_llvm, wavesim

pytestmark = needs_llvm


@pytest.mark.parametrize("scene", ["variables", "copies", "timing", "errors", "host_modes", "nodes", "pools"])
def test_a_scene_passes_its_own_checks(scene):
    assert report_of(program(), scene, status=0)["findings"] == []


def test_a_bad_pointer_gets_its_error_code_and_a_finding():
    findings = report_of(program(), "bad_pointers", status=1)["findings"]
    places = [(finding["rule"], source_lines(finding)[0]) for finding in findings]
    assert places == [("out-of-bounds", line_of(mark)) for mark in ("PAST THE END", "UNMAPPED")]


def test_no_call_crashes_on_nulls_or_on_what_is_no_handle():
    """A callback is the program's own to get right, and the compiler makes the calls that start with `__`.
    hipCreateChannelDesc returns a structure."""
    names = re.findall(r"\b(hip(?!.*(?:HostFunc|Callback|ChannelDesc))\w+);", EXPORTS.read_text())
    result = execute(program(), "nonsense", input="\n".join(names))
    assert result.returncode < 4 and result.stdout.count("\n") == 64 * len(names), result.stdout[-50:]


def test_an_interrupted_program_still_gets_its_findings():
    script = '"$0" barrier broken; kill -TERM $PPID; exec sleep 60'
    assert "[lds-race]" in execute("sh", "-c", script, program(), status=143).stderr


def test_a_kernel_can_print_allocate_and_find_its_grid_barrier():
    result = execute(program(), "services", status=0)
    assert result.stdout == "42 ok\n" * 2 and "no findings" in result.stderr


def test_the_device_is_the_one_that_the_program_was_built_for():
    assert execute(program(), "device", status=0).stdout == "gfx1201 32\n"
    assert execute(program(target="gfx1200"), "device", status=0).stdout == "gfx1200 16\n"


@pytest.mark.parametrize("scene", ["barrier", "event", "variables", "services", "clusters"])
def test_a_program_for_gfx1250_runs_too(scene):
    report = report_of(program(target="gfx1250"), scene, status=0)
    assert report["findings"] == [] and report["kernels"][0]["target"] == "gfx1250"


def test_code_for_another_target_is_named():
    result = execute(program(), "launches", 1, options=["--target", "gfx1200"], status=2)
    assert "no machine code for gfx1200" in result.stderr


def test_a_module_is_loaded_from_a_file(tmp_path):
    module = compiled(SOURCE, "--cuda-device-only")
    assert report_of(program(), "module", module, status=0)["launches"] == 1
    (tmp_path / "cut.co").write_bytes(module.read_bytes()[:5000])
    assert "cut.co: error:" in execute(program(), "module", tmp_path / "cut.co", status=2).stderr


def test_the_seventh_soname_is_served_even_past_an_rpath(tmp_path):
    (tmp_path / "libamdhip64.so.7").symlink_to(stand_in("libamdhip64.so.7"))
    pinned = linked(compiled(SOURCE), "-Wl,--disable-new-dtags,-rpath,$ORIGIN", soname="libamdhip64.so.7")
    (tmp_path / "app").write_bytes(pinned.read_bytes())
    (tmp_path / "app").chmod(0o755)
    assert report_of(tmp_path / "app", "barrier", status=0)["launches"] == 4


def test_kernels_may_lie_in_a_shared_library():
    library = linked(compiled(SOURCE), "-shared")
    (finding,) = report_of(linked(library), "event", "broken", status=1)["findings"]
    assert finding["rule"] == "stream-race"


def test_every_listed_name_is_exported_and_nothing_else():
    listed = subprocess.check_output(
        ["nm", "-D", "--defined-only", BUILD / "api/hip/libamdhip64.so.6"], text=True
    )
    assert set(re.findall(r" [TW] (\w+)@@hip_", listed)) == set(re.findall(r"(\w+);", EXPORTS.read_text()))
    assert not re.findall(r" [TW] \w+$", listed, re.M)


def test_the_status_is_the_programs_own_unless_that_is_zero():
    execute(program(), status=0)
    execute("sh", "-c", '"$0" barrier broken; exit 7', program(), status=7)
    assert "cannot start absent" in execute("absent", status=2).stderr
    assert "after '--'" in wavesim("exec", "true", status=2).stderr


def test_a_command_that_never_uses_hip_does_not_pass():
    assert "nothing was judged" in execute("true", status=2).stderr


def test_cycles_are_counted_only_when_asked_for():
    plain, timed = (report_of(program(), "barrier", options=options) for options in ([], ["--timed"]))
    assert "cycles" not in plain and plain["instructions"] == timed["instructions"]
    assert timed["cycles"] > 0 and timed["kernels"][0]["longest_launch"]["bound"]
    assert ", not timed:" in execute(program(), "barrier").stderr


def test_the_report_and_a_trace_go_to_files_whatever_folder_the_program_works_in(tmp_path):
    options = [
        "--format",
        "sarif",
        "-o",
        "out.sarif",
        "--kernel",
        "reverse",
        "--launch",
        2,
        "--trace",
        "t.json",
    ]
    script = 'cd / && "$0" barrier broken'
    assert execute("sh", "-c", script, program(), options=options, cwd=tmp_path, status=1).stderr == ""
    assert json.loads((tmp_path / "out.sarif").read_text())["runs"][0]["results"][0]["ruleId"] == "lds-race"
    assert wavesim("view", "--text", tmp_path / "t.json", status=0).stdout.startswith("reverse")
    options = ["--launch", 4, "--trace", tmp_path / "none.json"]
    assert "never came to launch 4" in execute(program(), "barrier", options=options, status=2).stderr
