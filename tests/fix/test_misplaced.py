"""A wait for a load that has slipped before a use would make the kernel always wrong."""

import pytest

from tests.fix.test_fix import LOAD, sides
from tests.support.tools import wavesim, wavesim_json

OLD = "ds_load_b64 v[2:3], v0|s_wait_dscnt 0"
NEW = "ds_load_b64 v[2:3], v0 offset:8"
READ = "v_add_f32 v4, v2, v3"
MISPLACED = {
    "straight": f"{OLD}|{NEW}|{READ}",
    "other faults are mended": f"{LOAD}|{OLD}|{NEW}|{READ}|+s_wait_loadcnt 0|v_mov_b32 v7, v1|"
    "ds_load_b32 v9, v0|+s_wait_dscnt 0|v_mov_b32 v5, v9",
    "no other wait covers it": f"{OLD}|{NEW}|ds_load_b32 v9, v0|v_mov_b32 v5, v9|{READ}",
    "read on another path": f"{OLD}|s_cbranch_scc1 other|{NEW}|{READ}|s_endpgm|other:|{READ}",
}
WELL_PLACED = {
    "read before": f"{OLD}|{READ}|{NEW}|+s_wait_dscnt 0|{READ}",
    "half read before": f"{OLD}|v_mov_b32 v5, v3|{NEW}|+s_wait_dscnt 0|{READ}",
    "both values are dead": f"{OLD}|{NEW}|+s_wait_dscnt 0|v_mov_b32 v2, 0|v_mov_b32 v4, v2",
    "other lanes": f"{OLD}|s_not_b32 exec_lo, exec_lo|{NEW}|+s_wait_dscnt 0|{READ}",
    "other half": "ds_load_u16_d16 v2, v0|s_wait_dscnt 0|ds_load_u16_d16_hi v2, v1|+s_wait_dscnt 0|" + READ,
    "an argument for another path": "s_load_b32 s4, s[0:1], 0|s_wait_kmcnt 0|s_cbranch_scc1 other|"
    "s_load_b32 s4, s[0:1], 4|other:|+s_wait_kmcnt 0|s_mov_b32 s5, s4",
}


@pytest.mark.parametrize("name", MISPLACED)
def test_a_load_that_may_be_misplaced_is_left(name):
    before, after = sides(MISPLACED[name])
    result = wavesim("fix", "-", stdin=before, status=1)
    assert result.stdout == after and "may be misplaced" in result.stderr
    findings = wavesim_json("check", "-", stdin=after, status=1)["findings"]
    if name != "no other wait covers it":
        assert [(finding["instruction"], "mend" in finding) for finding in findings] == [(READ, False)]


@pytest.mark.parametrize("name", WELL_PLACED)
def test_a_reload_that_is_well_placed_gets_its_wait(name):
    before, after = sides(WELL_PLACED[name])
    assert wavesim("fix", "-", stdin=before, status=0).stdout == after
