"""`wavesim view` with no display."""

import json
import os
import re
import shutil
import struct
import subprocess

import pytest

from tests.support.tools import BUILD, ROOT, WAVESIM, llvm, needs_llvm, wavesim
from tests.viz.kernels import STALE_READ, TWO_FAULTS, needs_viewer, pipelined_loop, record

# Written by the first release. It must open in every later one, so it is never regenerated.
STORED = ROOT / "tests/viz/seeds/trace/version-1.json"
SAXPY = ROOT / "examples/kernels/saxpy-missing-wait.s"
NO_DISPLAY = {
    name: value
    for name, value in os.environ.items()
    if name not in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
}


def draw(picture, *arguments, **options):
    """Returns the picture's width and height."""
    wavesim("view", *arguments, "--png", picture, status=0, env=NO_DISPLAY, **options)
    content = picture.read_bytes()
    assert content.startswith(b"\x89PNG")
    return struct.unpack(">II", content[16:24])


def test_text_explains_a_missing_wait(tmp_path):
    trace, _ = record(tmp_path, TWO_FAULTS)
    text = wavesim("view", trace, "--text", status=0).stdout
    assert "reads v2 while its load may still be in flight [missing-wait]" in text
    assert "held by line 5  global_load_b32 v1" in text
    row = next(line for line in text.splitlines() if "wg 0 wave 0" in line)
    assert row.index("KK") < row.index("LL") < row.index("!") and len(row) <= 100
    assert wavesim("view", tmp_path / "kernel.s", "--text", status=0).stdout == text


def test_a_stored_trace_still_opens():
    text = wavesim("view", STORED, "--text", status=0).stdout
    assert "[lds-race]" in text and "line 3  s_barrier_signal -1" in text


def test_a_trace_may_be_reformatted_piped_and_added_to():
    document = json.loads(STORED.read_text())
    document["traceEvents"].append({"ph": "X", "cat": "later", "name": "unknown", "pid": 99, "ts": 0})
    document["otherData"] = {"by": ["someone"]}
    saved = "\ufeff" + json.dumps(document, indent=2, sort_keys=True).replace("\n", "\r\n")
    assert wavesim("view", "-", "--text", stdin=saved).stdout == wavesim("view", STORED, "--text").stdout


def test_two_runs_are_compared(tmp_path):
    for name, iterations in [("before.s", 8), ("after.s", 4)]:
        (tmp_path / name).write_text(pipelined_loop(iterations))
    options = ["--text", "--arg", "buffer:65536"]
    text = wavesim("view", tmp_path / "before.s", tmp_path / "after.s", *options, status=0).stdout
    assert text.count("Costliest stalls") == 2 and "cycles shorter (-" in text


@needs_llvm
def test_a_code_object_is_shown_with_a_listing(tmp_path):
    code = tmp_path / "saxpy.o"
    llvm("llvm-mc", "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1201", "-filetype=obj", SAXPY, "-o", code)
    text = wavesim("view", code, "--text", status=0).stdout
    assert "! use:" in text and "v_fmac_f32" in text


@pytest.mark.parametrize(
    "damage, complaint",
    [
        (lambda text: text[: len(text) // 2], "truncated"),
        (lambda text: "", "not a trace"),
        (lambda text: '{"version": 1, "findings": []}', "not a trace"),
        (lambda text: '{"traceEvents": []}', "no events"),
        (lambda text: '{"traceEvents": [{"ph": "X", "name": "main"}]}', "not written by wavesim"),
        (lambda text: '{"traceEvents": [' + "[" * 200000 + "\n]}\n", "not valid JSON"),
        (lambda text: text.replace('"version":1', '"version":2'), "format version 2"),
        (lambda text: text.replace('"statement":1', '"statement":999'), '"statement" is missing or out of'),
        (lambda text: text.replace('"line":2', '"line":999'), "a line that its source lacks"),
        (lambda text: text.replace('"ts":0', '"ts":-1e300'), '"ts" is missing or out of range'),
    ],
)
def test_bad_traces_are_refused(tmp_path, damage, complaint):
    trace = tmp_path / "bad.json"
    trace.write_text(damage(STORED.read_text()))
    result = wavesim("view", trace, "--text", status=2)
    assert complaint in result.stderr and "bad.json" in result.stderr and not result.stdout


@pytest.mark.parametrize(
    "arguments, complaint",
    [
        ([], "one file, or two"),
        (["absent.json", "--text"], "absent.json"),
        ([STORED], "no display"),
        ([STORED, "--size", "10x10"], "--size takes"),
        ([STORED, "--size", "16000x16000"], "million pixels"),
        ([STORED, "--scale", "nan"], "--scale takes"),
        ([STORED, "--text", "--columns", "3"], "--columns takes"),
        ([STORED, "--text", "--range", "9-1"], "--range takes"),
        ([STORED, "--text", "--range", "100000-"], "outside the trace"),
    ],
)
def test_bad_usage(arguments, complaint):
    assert complaint in wavesim("view", *arguments, status=2, env=NO_DISPLAY).stderr


def test_text_needs_no_viewer(tmp_path):
    alone = shutil.copy(WAVESIM, tmp_path)
    assert subprocess.run([alone, "view", STORED, "--text"], capture_output=True).returncode == 0
    command = [alone, "view", STORED, "--png", tmp_path / "x.png"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 2 and "SDL2" in result.stderr


@needs_viewer
def test_the_viewer_is_found_wherever_the_two_are_moved(tmp_path):
    (tmp_path / "bin").mkdir()
    for name in ["wavesim", "wavesim-viewer"]:
        shutil.copy(BUILD / "cli" / name, tmp_path / "bin")
    (tmp_path / "link").symlink_to(tmp_path / "bin/wavesim")
    subprocess.run([tmp_path / "link", "view", STORED, "--png", tmp_path / "x.png"], check=True)
    assert (tmp_path / "x.png").stat().st_size > 10000


@needs_viewer
def test_pictures_have_the_size_and_range_asked_for(tmp_path):
    picture = tmp_path / "picture.png"
    assert draw(picture, SAXPY)[0] >= 1400
    assert draw(picture, STORED, STORED, "--size", "700x500", "--scale", "1.5") == (1050, 750)
    contents = set()
    for options in [[], ["--range", "0-20"], ["--range", "20-"]]:
        assert draw(picture, "-", "--size", "800x400", *options, stdin=STORED.read_text()) == (800, 400)
        contents.add(picture.read_bytes())
    assert len(contents) == 3


@needs_viewer
def test_a_failure_leaves_no_picture(tmp_path):
    (tmp_path / "cut.json").write_text(STORED.read_text()[:-100])
    assert "truncated" in wavesim("view", tmp_path / "cut.json", "--png", tmp_path / "x.png", status=2).stderr
    assert "cannot write" in wavesim("view", STORED, "--png", tmp_path / "absent/x.png", status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["cut.json"]


def test_a_witness_has_the_steps_that_litmus_tells(tmp_path):
    test, trace = tmp_path / "mp.litmus", tmp_path / "mp.json"
    test.write_text(STALE_READ)
    told = re.findall(r"(\d+)\. (.*) \(line", wavesim("litmus", "--witness", "--trace", trace, test).stdout)
    text = wavesim("view", test, "--text", status=0).stdout
    assert len(told) == 4 and re.findall(r"(\d+)\. at \d+: (.*?)(?: \(weak\))?\n", text) == told
    assert "stale line" in next(line for line in text.splitlines() if "(weak)" in line)
    assert wavesim("view", trace, "--text", status=0).stdout == text
