"""`fix` with a launch: it inserts what the run asks for, which `check` cannot know."""

import json

import pytest

from tests.run.snippets import EXAMPLES, PROLOGUE, run, without
from tests.support.tools import wavesim

CHAIN = (EXAMPLES / "chain.s").read_text()
# The flag is an ordinary word to `check`.
HAND_OFF = PROLOGUE + """s_cmp_eq_u32 ttmp9, 0
s_cbranch_scc0 .Lpoll
global_store_b32 v1, v0, s[4:5]
v_mov_b32 v2, 1
global_store_b32 v1, v2, s[6:7] scope:SCOPE_DEV
s_endpgm
.Lpoll:
global_load_b32 v3, v1, s[6:7] scope:SCOPE_DEV
s_wait_loadcnt 0
v_cmp_eq_u32 vcc_lo, 0, v3
s_cbranch_vccnz .Lpoll
READ
global_store_b32 v1, v4, s[4:5] offset:512
s_endpgm
"""
READS = [
    "global_load_b32 v4, v1, s[4:5]\ns_wait_loadcnt 0",
    "s_load_b32 s8, s[4:5], 0\ns_wait_kmcnt 0\nv_mov_b32 v4, s8",
]


@pytest.mark.parametrize("read", READS)
def test_both_ends_of_a_hand_off_are_mended(read):
    code, launch = HAND_OFF.replace("READ", read), ["--grid", 2, "--block", 32]
    assert run(wavesim("fix", "-", stdin=code).stdout, *launch, status=1)["findings"]
    mended = wavesim("fix", "-", *launch, stdin=code, status=0).stdout
    assert "s_wait_storecnt 0" in mended and run(mended, *launch, "--seeds", 4, status=0)["findings"] == []
    assert wavesim("fix", "-", *launch, stdin=mended, status=0).stdout == mended


def test_a_launch_file_has_its_program_mended(tmp_path):
    program, path = tmp_path / "chain.s", tmp_path / "launch.json"
    program.write_text(without(CHAIN, "global_inv scope:SCOPE_DEV"))
    launch = {"grid": 3, "arguments": ["&data", "&flags"]}
    buffers = {"data": {"count": 256}, "flags": {"count": 12}}
    path.write_text(
        json.dumps({"wavesim_launch": 1, "program": "chain.s", "buffers": buffers, "launches": [launch]})
    )
    wavesim("run", path, status=1)
    wavesim("fix", "--in-place", path, status=0)
    wavesim("run", path, status=0)


def test_what_no_wait_mends_is_reported_and_a_bad_launch_writes_nothing():
    code = PROLOGUE + "ds_store_b32 v1, v0\nv_xor_b32 v2, 128, v1\nds_load_b32 v2, v2\ns_wait_dscnt 0\n"
    code += "global_store_b32 v1, v2, s[4:5]\ns_endpgm\n"
    assert "[lds-race]" in wavesim("fix", "-", "--block", 64, stdin=code, status=1).stderr
    assert wavesim("fix", "-", "--arg", "u32:1", stdin=CHAIN, status=2).stdout == ""
