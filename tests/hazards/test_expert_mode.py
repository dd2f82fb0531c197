"""What expert scheduling mode leaves to software, between the VALU and memory instructions."""

import pytest

from tests.hazards.snippets import EXPERT, check

ERROR = " ; missing-wait error"
READ = "v_add_nc_u32 v5, v4, v0|"
LOAD = "ds_load_b32 v4, v2"
RDNA4_WMMA = "v_wmma_f32_16x16x16_f16 v[16:23], v[4:7], v[8:11], 0|"
WMMA = "v_wmma_f32_16x16x32_f16 v[16:23], v[4:11], v[8:15], 0|"
SCALED = "v_wmma_scale_f32_16x16x128_f8f6f4 v[40:47], v[48:63], v[64:79], 0, v80, v81|"
FILL = "v_mov_b32 v90, 0|"


def wait(count):
    return f"s_wait_alu depctr_va_vdst({count})"


@pytest.mark.parametrize("target, text", [
    # A load over a source.
    ("gfx1201", f"{READ}{FILL}{LOAD}{ERROR} {wait(1)}"),
    ("gfx1201", f"{READ}{FILL}{wait(1)}|{LOAD}"),
    ("gfx1201", f"{READ}global_load_b128 v[1:4], v0, s[0:1]{ERROR}"),
    ("gfx1201", f"v_dual_mov_b32 v6, 0 :: v_dual_mov_b32 v7, v4|{LOAD}{ERROR}"),
    ("gfx1201", f"v_rcp_f32 v5, v4|{FILL}{wait(1)}|{LOAD}{ERROR}"),
    ("gfx1201", f"top: {LOAD}{ERROR}|s_wait_dscnt 0|{READ}s_cbranch_scc1 top"),
    ("gfx1201", f"{READ}ds_store_b32 v2, v4"),
    ("gfx1201", f"{READ}v_mov_b32 v4, 0"),
    ("gfx1201", f"{RDNA4_WMMA}{LOAD}{ERROR}"),
    ("gfx1250", f"{WMMA}{LOAD} ; disputed-order warning {wait(0)}|s_wait_dscnt 0|{WMMA}{LOAD}"),
    # What counts as younger.
    ("gfx1250", f"{READ}{WMMA}{wait(1)}|ds_store_b32 v2, v5"),
    ("gfx1201", f"{READ}{RDNA4_WMMA}{wait(1)}|ds_store_b32 v2, v5{ERROR}"),
    ("gfx1250", f"{WMMA}{SCALED}ds_store_b32 v2, v16{ERROR} {wait(2)}"),
    # A later write answers for its own registers, on its own paths.
    ("gfx1201", f"{RDNA4_WMMA}v_not_b32 v17, v17|{FILL}{wait(1)}|ds_store_b32 v2, v17"),
    ("gfx1201", f"{RDNA4_WMMA}v_not_b32 v17, v17|{FILL}{wait(1)}|ds_store_b64 v2, v[17:18]{ERROR}"),
    ("gfx1201", f"{RDNA4_WMMA}s_cbranch_scc1 on|v_not_b32 v17, v17|on: {FILL}{wait(1)}|"
                f"ds_store_b32 v2, v17{ERROR}"),
    # What frees a memory instruction's sources.
    ("gfx1201", f"global_store_b32 v0, v1, s[0:1]|{LOAD}|s_wait_dscnt 0|v_mov_b32 v1, 0{ERROR}"),
    ("gfx1201", "global_store_b32 v0, v1, s[0:1]|global_load_b32 v2, v3, s[0:1]|s_wait_loadcnt 0|"
                "v_mov_b32 v1, 0"),
    ("gfx1250", "global_load_async_to_lds_b32 v0, v1, s[0:1]|global_store_b32 v2, v3, s[0:1]|"
                f"s_wait_loadcnt 0|v_mov_b32 v1, 0{ERROR}"),
    ("gfx1250", "global_store_b32 v0, v1, s[0:1]|s_wait_xcnt 0|v_mov_b32 v1, 0 ; disputed-order warning"),
    ("gfx1250", f"ds_store_b32 v0, v1|s_wait_xcnt 0|v_mov_b32 v1, 0{ERROR}"),
    # Only a prefetch that may fault needs its address.
    ("gfx1250", f"{READ}global_prefetch_b8 v5, s[0:1]|v_mov_b32 v5, 0"),
    ("gfx1250", f"global_prefetch_b8 v5, s[0:1] th:TH_LOAD_NT|v_mov_b32 v5, 0{ERROR}"),
])
def test_snippet(target, text):
    check(target, EXPERT + text)


def test_the_hardware_does_it_otherwise():
    check("gfx1201", READ + LOAD)
