"""Small kernels, and helpers to trace them."""

import json

import pytest

from tests.support.tools import BUILD, wavesim

needs_viewer = pytest.mark.skipif(
    not (BUILD / "cli" / "wavesim-viewer").exists(), reason="the viewer was not built"
)

# Line 8 uses v2 too early, and line 16 uses v5 too early.
TWO_FAULTS = """\
faulty:
  s_load_b128 s[4:7], s[0:1], 0x0
  v_lshlrev_b32 v0, 2, v0
  s_wait_kmcnt 0
  global_load_b32 v1, v0, s[4:5]
  global_load_b32 v2, v0, s[6:7] offset:4096
  s_wait_loadcnt 1
  v_add_f32 v3, v1, v2
  s_mov_b32 s8, 100
.Lspin:
  v_add_f32 v3, v3, v3
  s_sub_co_i32 s8, s8, 1
  s_cmp_lg_u32 s8, 0
  s_cbranch_scc1 .Lspin
  ds_load_b32 v5, v0
  v_add_f32 v3, v3, v5
  global_store_b32 v0, v3, s[4:5] ; wavesim: allow unwritten-value only the waits matter
  s_endpgm
"""

# The store of line 3 is in flight at the barrier, and the other wave reads it on line 6.
BARRIER_RACE = """\
  v_lshlrev_b32 v1, 2, v0
  v_xor_b32 v2, 0x80, v1
  ds_store_b32 v1, v0
  s_barrier_signal -1
  s_barrier_wait -1
  ds_load_b32 v4, v2
  s_wait_dscnt 0
  s_endpgm
"""

STALE_READ = """\
GFX12 MP
{ x=0; f=0; *:s[0:1]=f; *:s[2:3]=x; 0:v1=1; }
P0 {
  global_store_b32 v0, v1, s[2:3]
  s_wait_storecnt 0
  global_store_b32 v0, v1, s[0:1] scope:SCOPE_DEV
}
P1 {
  global_load_b32 v10, v0, s[0:1] scope:SCOPE_DEV
  s_wait_loadcnt 0
  global_load_b32 v11, v0, s[2:3]
}
exists (1:v10=1 /\\ 1:v11=0)
"""


def pipelined_loop(iterations):
    """Keeps several loads in flight, with LDS traffic and a barrier in each iteration."""
    return f"""\
loop:
  s_load_b64 s[4:5], s[0:1], 0x0
  v_lshlrev_b32 v0, 2, v0
  v_mov_b32 v6, v0
  s_mov_b32 s8, {iterations}
  s_wait_kmcnt 0
  global_load_b32 v1, v6, s[4:5]
.Lnext:
  global_load_b32 v2, v6, s[4:5] offset:1024
  global_load_b32 v3, v6, s[4:5] offset:2048 scope:SCOPE_DEV
  s_wait_loadcnt 2
  ds_store_b32 v0, v1
  v_add_nc_u32 v6, 512, v6
  global_load_b32 v1, v6, s[4:5]
  s_wait_loadcnt_dscnt 0x100
  v_fmac_f32 v4, v2, v3
  s_barrier_signal -1
  s_barrier_wait -1
  s_sub_co_i32 s8, s8, 1
  s_cmp_lg_u32 s8, 0
  s_cbranch_scc1 .Lnext
  s_wait_loadcnt 0
  s_endpgm
"""


def record(folder, text, *options, name="kernel"):
    """Runs a kernel, and returns the path of its trace and the run's JSON report."""
    kernel, trace = folder / f"{name}.s", folder / f"{name}.json"
    kernel.write_bytes(text if isinstance(text, bytes) else text.encode())
    result = wavesim("run", kernel, "--format", "json", "--trace", trace, *options)
    assert trace.exists(), result.stderr
    return trace, json.loads(result.stdout)


def events_of(trace, **wanted):
    events = json.loads(trace.read_text(encoding="utf-8"))["traceEvents"]
    return [event for event in events if all(event.get(key) == value for key, value in wanted.items())]
