"""Files that release 0.1.0 wrote still open, whole. They are never regenerated."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.tools import BUILD, SANITIZED, wavesim, wavesim_json

STORED = Path(__file__).parent / "0.1.0"


def test_trace():
    text = wavesim("view", "--text", STORED / "trace.json", status=0).stdout
    assert "1,203 cycles, 2 waves" in text
    assert "1,197  line 6  s_wait_kmcnt 0" in text
    assert (text.count("[missing-wait]"), text.count("[lds-race]")) == (2, 1)
    assert "cause: wg 0 wave 0, cycle 602, line 7  global_load_b32 v1, v0, s[2:3]" in text
    assert "line 9: insert `s_wait_dscnt 0` before this line" in text


def test_witness():
    text = wavesim("view", "--text", STORED / "witness.json", status=0).stdout
    assert "ends in 1:v2=1; 1:v3=0; (11 ticks, 2 waves)" in text
    assert "1. at 1: P0's store to x wrote 1 to GL2" in text
    assert "5. at 10: P1's load of x hit a stale line in CU 2's GL0" in text


def test_litmus_file():
    log = wavesim("litmus", STORED / "mp.litmus", status=0).stdout
    assert "Observation MP+agent+broken Sometimes 1 3" in log


def test_baseline_accepts_what_it_was_written_for_and_no_more(tmp_path):
    for name in "kernel.s", "baseline.json":
        shutil.copy(STORED / name, tmp_path)
    kernel, baseline = tmp_path / "kernel.s", tmp_path / "baseline.json"
    assert wavesim_json("check", kernel, status=1)["summary"]["errors"] == 3
    wavesim("check", "--baseline", baseline, kernel, status=0)
    kernel.write_text(kernel.read_text().replace("\ts_wait_kmcnt 0\n", ""))
    wavesim("check", "--baseline", baseline, kernel, status=1)


def test_machine_file_keeps_every_figure():
    figures = json.loads((STORED / "machine.json").read_text())
    printed = wavesim("run", "--machine", STORED / "machine.json", "--print-machine", status=0).stdout
    del figures["version"]
    assert figures.items() <= json.loads(printed).items()
    assert "on stored (" in wavesim("run", STORED / "kernel.s", "--machine", STORED / "machine.json").stdout


@pytest.mark.skipif(SANITIZED, reason="a sanitized library needs a sanitized program")
def test_a_program_built_with_its_header_gets_what_its_library_gave(tmp_path):
    library = BUILD / "api/libwavesim.so.0"
    command = ["cc", STORED / "caller.c", library, f"-Wl,-rpath,{library.parent}", "-o", tmp_path / "caller"]
    subprocess.run(command, check=True)
    assert subprocess.check_output(tmp_path / "caller", text=True) == (STORED / "caller.txt").read_text()
