"""`fix` mends what a wait can mend among the faults of barriers and copies, and leaves the rest."""

import pytest

from tests.fix.test_fix import sides
from tests.support.tools import wavesim

BARRIER = "s_barrier_signal -1|s_barrier_wait -1"
COPY = "global_load_async_to_lds_b32 v1, v2, s[0:1]"
CASES = {
    "a copy that is waited for too late": f"{COPY}|+s_wait_asynccnt 0|{BARRIER}|s_wait_asynccnt 0|"
    "ds_load_b32 v3, v4",
    "a store over a copy": f"{COPY}|+s_wait_asynccnt 0|ds_store_b32 v1, v3",
    "a copy over the source of another": "global_store_async_from_lds_b32 v2, v1, s[2:3]|"
    f"+s_wait_asynccnt 0|{COPY}",
}


@pytest.mark.parametrize("name", CASES)
def test_the_wait_goes_where_it_is_needed(name):
    before, after = sides(CASES[name])
    assert wavesim("fix", "--target", "gfx1250", "-", stdin=before, status=0).stdout == after
    wavesim("check", "--target", "gfx1250", "--strict", "-", stdin=after, status=0)


def test_a_barrier_is_never_inserted():
    source = "s_barrier_wait -1\ns_endpgm\n"
    result = wavesim("fix", "-", stdin=source, status=1)
    assert result.stdout == source and "Could not mend" in result.stderr
