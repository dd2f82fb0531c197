"""Small kernels after public bug reports. Each is listed under its address on github.com."""

import pytest

from tests.hazards.snippets import EXPERT, check, in_target, kernel
from tests.support.tools import wavesim

WMMA = "v_wmma_f32_16x16x32_f16 v[0:7], v[8:15], v[16:23], v[0:7]|"

MENDABLE = {
    "llvm/llvm-project/issues/183546": (
        "gfx1250", WMMA + "v_dual_mov_b32 v8, 0 :: v_dual_mov_b32 v9, 0 ; wait-state error"),
    "llvm/llvm-project/pull/186269": ("gfx1250", WMMA + "v_exp_f32 v30, v0 ; wait-state error"),
    "llvm/llvm-project/pull/218363": (
        "gfx950", "v_mfma_f32_16x16x32_f16 a[0:3], v[0:3], v[4:7], a[0:3]|"
                  "v_mfma_f32_16x16x16_f16 a[0:3], v[8:9], v[10:11], a[0:3]"
                  " ; disputed-wait-state warning s_nop 5"),
    "llvm/llvm-project/pull/222040": (
        "gfx950", "v_mfma_f32_32x32x4_2b_f16 v[0:31], v[32:33], v[34:35], v[0:31]|" +
                  "s_mov_b32 s4, 0|" * 19 + "v_mov_b32 v40, v31 ; wait-state error s_nop 0"),
    "ROCm/triton/pull/418": (
        "gfx90a", "v_mfma_f32_4x4x4f16 v[4:7], v[4:5], v[6:7], 0|"
                  "ds_swizzle_b32 v3, v4 offset:swizzle(SWAP,4) ; wait-state error s_nop 4"),
    "facebookexperimental/triton/pull/3168": (
        "gfx950", "v_mfma_f32_16x16x32_bf16 a[0:3], v[0:3], v[4:7], 0|"
                  "v_accvgpr_read_b32 v8, a0 ; wait-state error s_nop 7"),
    "ROCm/rocm-libraries/pull/11153": (
        "gfx1250", EXPERT + "v_mov_b32 v1, 1|global_atomic_add_u32 v0, v1, s[0:1] ; missing-wait error"),
    "ROCm/aiter/pull/5402, an address": (
        "gfx1250", EXPERT + "v_add_nc_u32 v1, 16, v0|"
                            "global_load_async_to_lds_b128 v2, v1, s[0:1] ; missing-wait error"),
    "ROCm/aiter/pull/5402, a store's data": (
        "gfx1250", EXPERT + "ds_store_b32 v0, v1|v_cvt_pk_bf16_f32 v1, v2, v3 ; missing-wait error"),
    "llvm/llvm-project/pull/211333": (
        "gfx1250", EXPERT + "global_load_async_to_lds_b128 v2, v1, s[0:1]|s_wait_dscnt 0|"
                            "v_mov_b32 v1, 0 ; missing-wait error"),
}
UNMENDABLE = {
    "Zaneham/Booth/issues/109": (
        "gfx1100", kernel("v_mov_b32 v13, 0 ; unallocated-register warning", next_free_vgpr=8)),
    "llvm/llvm-project/pull/224741": (
        "gfx1250", kernel("v_dual_add_f64 v[2:3], v[4:5], v[6:7] :: v_dual_mov_b32 v9, v15"
                          " ; unallocated-register warning")),
}


@pytest.mark.parametrize("address", [*MENDABLE, *UNMENDABLE])
def test_the_fault_is_found(address):
    check(*{**MENDABLE, **UNMENDABLE}[address])


@pytest.mark.parametrize("address", MENDABLE)
def test_fix_mends_it(address):
    target, text = MENDABLE[address]
    fixed = wavesim("fix", "-", stdin=in_target(target, text.replace("|", "\n") + "\ns_endpgm"), status=0)
    wavesim("check", "--strict", "-", stdin=fixed.stdout, status=0)
