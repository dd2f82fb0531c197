"""A person can work through a report on a library: alike findings are shown once, under short names."""

import os
import pty
import re
import subprocess

import pytest

from tests.release.snippets import BROKEN, TARGET, WARNED, kernel, write
from tests.release.test_reports import annotations, sarif_run
from tests.support.tools import WAVESIM, llvm, needs, needs_llvm, wavesim, wavesim_json

LONG_NAME = "Cijk_" + "Ailk_Bljk_" * 60 + "WG32_4_1"
HEADER = """
static inline __attribute__((device, always_inline)) void meet() { __builtin_amdgcn_s_barrier(); }
"""
SOURCE = """#include "include/hip/meet.h"
template <class T> __attribute__((global)) void turn(T *data) {
    static __attribute__((shared)) T tile[256];
    unsigned i = __builtin_amdgcn_workitem_id_x();
    tile[i] = data[i];
    meet();
    data[i] = tile[(i + 33) % 256];
}
template __attribute__((global)) void turn(float *);
template __attribute__((global)) void turn(double *);
"""


def fault(register):
    return f"s_load_b32 s{register}, s[0:1], 0\nv_mov_b32 v0, s{register}\n"


def assemble(path, code, target="gfx1201"):
    options = ["-triple=amdgcn-amd-amdhsa", f"-mcpu={target}", "-filetype=obj"]
    llvm("llvm-mc", *options, "-o", path, stdin=code)
    return path


def test_one_fault_in_many_kernels_is_shown_once_and_counted():
    code = TARGET + "".join(kernel(f"k{i}", fault(4 + i % 50) + WARNED * (i < 7)) for i in range(200))
    text = wavesim("check", "-", stdin=code, status=1).stdout
    assert (text.count("error:"), text.count("warning:")) == (1, 1) and len(text) < 4000
    assert "200 findings like this, in 200 kernels for gfx1201" in text
    assert re.search(r"^missing-wait +error +200 +200 +1\nsgpr-hazard +warning +7 +7 +1$", text, re.M)
    assert wavesim("check", "--all", "-", stdin=code, status=1).stdout.count("error:") == 200
    assert len(wavesim_json("check", "-", stdin=code)["findings"]) == 207
    assert len(annotations(wavesim("check", "--format", "github", "-", stdin=code).stdout)) == 207


def test_each_line_of_one_kernel_and_each_kind_of_fault_is_shown():
    other = "ds_load_b32 v1, v0\nv_mov_b32 v2, v1\n"
    code = TARGET + kernel("a", fault(4) + fault(5)) + kernel("b", other)
    assert wavesim("check", "-", stdin=code, status=1).stdout.count("error:") == 3


def test_under_a_limit_errors_come_before_warnings():
    code = TARGET + kernel("a", WARNED) + kernel("b", BROKEN)
    report = wavesim_json("check", "--max-findings", 1, "-", stdin=code, status=1)
    assert [finding["rule"] for finding in report["findings"]] == ["missing-wait"]


@needs_llvm
def test_a_long_name_appears_once_shortened_and_with_its_targets(tmp_path):
    assemble(tmp_path / "a.o", kernel(LONG_NAME, fault(4) + fault(5)))
    assemble(tmp_path / "b.o", kernel(LONG_NAME, fault(4).replace("load_b32", "load_dword")), "gfx942")
    text = wavesim("check", ".", cwd=tmp_path, status=1).stdout
    (name,) = re.findall(r"Cijk[\w.]*", text)
    assert len(name) <= 72 and name.endswith("WG32_4_1") and "(gfx1201) [missing-wait]" in text
    assert "3 findings like this, in 2 kernels for gfx1201 and gfx942; the next in this one at +0x14" in text
    chosen = wavesim_json("check", "--kernel", name.replace("...", "*"), tmp_path / "b.o", status=1)
    assert chosen["findings"][0]["kernel"] == LONG_NAME


@needs_llvm
def test_the_trips_of_an_unrolled_loop_are_alike_in_a_binary(tmp_path):
    uses = ["v_add_f32 v0, s4, v0", "v_mul_f32 v0, s4, v0", "v_mov_b32 v0, s4"]
    trips = [f".loc 1 {i + 1} 1\ns_load_b32 s4, s[0:1], 0\n{use}\n" for i, use in enumerate(uses)]
    path = assemble(tmp_path / "k.o", kernel("k", '.file 1 "k.s"\n' + "".join(trips)))
    assert wavesim("check", path, status=1).stdout.count("error:") == 1
    assert len(sarif_run(path)["results"]) == 3


@needs("clang-22")
def test_compiled_code_is_reported_at_the_users_own_lines(tmp_path):
    (tmp_path / "include/hip").mkdir(parents=True)
    (tmp_path / "include/hip/meet.h").write_text(HEADER)
    (tmp_path / "turn.hip").write_text(SOURCE)
    for target in "gfx1201", "gfx1100":
        options = ["-nogpuinc", "-nogpulib", "--cuda-device-only", "-O2", "-gline-tables-only", "-c"]
        options += [f"--offload-arch={target}", "-o", tmp_path / f"{target}.o"]
        llvm("clang", *options, tmp_path / "turn.hip")
    files = ["gfx1201.o", "gfx1100.o"]
    text = wavesim("check", *files, cwd=tmp_path, status=1).stdout
    assert text.startswith("turn.hip:6:5: error:") and text.count("error:") == 1 and "meet.h" not in text
    assert all(f"{n} | {SOURCE.splitlines()[n - 1]}" in text for n in (5, 6, 7))
    assert "4 findings like this, in 4 kernels for gfx1201 and gfx1100" in text
    (result,) = sarif_run(*files, cwd=tmp_path)["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("turn.hip", 6)
    assert result["occurrenceCount"] == 4


@needs_llvm
def test_only_source_code_is_quoted(tmp_path):
    (tmp_path / "notes.txt").write_text("private\n")
    assemble(tmp_path / "k.o", kernel("k", f'.file 1 "{tmp_path}/notes.txt"\n.loc 1 1 1\n{BROKEN}'))
    text = wavesim("check", "k.o", cwd=tmp_path, status=1).stdout
    assert text.startswith("notes.txt:1:1: error:") and "private" not in text


@pytest.mark.parametrize("way, shown", [("build", "k.cl"), ("absent", "k.cl"), ("link", "deep/k.cl")])
def test_a_source_path_has_no_detour(tmp_path, way, shown):
    (tmp_path / "build").mkdir()
    (tmp_path / "deep/build").mkdir(parents=True)
    (tmp_path / "link").symlink_to("deep/build")
    (tmp_path / "deep/k.cl").write_text("")
    code = kernel("k", f'.file 1 "{way}/../k.cl"\n.loc 1 1 1\n{BROKEN}')
    (finding,) = wavesim_json("check", "-", stdin=code, cwd=tmp_path, status=1)["findings"]
    assert finding["source"]["file"] == shown


def fingerprints(code):
    return [result["partialFingerprints"]["wavesim/v1"] for result in sarif_run("-", stdin=code)["results"]]


def test_fingerprints_are_distinct_and_stay_when_lines_move():
    before = fingerprints(TARGET + kernel("k", BROKEN * 2))
    after = fingerprints(TARGET + kernel("new", BROKEN) + kernel("k", "v_nop\n" + BROKEN * 2))
    assert len(set(after)) == 3 and after[1:] == before


def test_sarif_keeps_within_what_github_takes_and_says_what_it_left_out():
    code = TARGET + kernel("w", WARNED) + "".join(kernel(f"k{i}", BROKEN) for i in range(25002))
    run = sarif_run("-", stdin=code, status=1)
    assert len(run["results"]) == 25000 and {result["level"] for result in run["results"]} == {"error"}
    (invocation,) = run["invocations"]
    (notification,) = invocation["toolExecutionNotifications"]
    assert invocation["executionSuccessful"]
    assert "1 of sgpr-hazard (warning), 2 of missing-wait (error)" in notification["message"]["text"]


def test_progress_shows_on_a_terminal_while_an_input_is_slow_and_is_then_erased(tmp_path):
    first = write(tmp_path / "a.s", kernel("a", BROKEN))
    reader, terminal = pty.openpty()
    command = [WAVESIM, "check", first, "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=terminal) as process:
        shown = b""
        while b"Checking file 2 of 2; 1 kernel" not in shown:
            shown += os.read(reader, 1000)
        printed, _ = process.communicate((TARGET + kernel("b", BROKEN)).encode())
    os.write(terminal, b"end")
    while not shown.endswith(b"end"):
        shown += os.read(reader, 1000)
    os.close(terminal)
    os.close(reader)
    assert shown.endswith(b"\r\x1b[Kend") and printed.endswith(b"2 errors.\n")
