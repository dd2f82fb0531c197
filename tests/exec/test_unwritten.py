"""Values that nothing has written, registers that a wave does not have, and accesses that a GPU refuses."""

import re
import struct

import pytest

from tests.run.snippets import arguments, line_of, run
from tests.support.kernels import compile_for_gpu
from tests.support.tools import needs_llvm, wavesim, wavesim_json

STORE = "global_store_b32 v1, v2, s[20:21]"
LDS_LOAD = "ds_load_b32 v2, v1\ns_wait_dscnt 0"
SCRATCH_LOAD = "scratch_load_b32 v2, off, off offset:4\ns_wait_loadcnt 0"
BUFFER_LOAD = "buffer_load_b32 v2, off, s[20:23], null"
DEALLOC = "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)"
BRANCH = "s_cbranch_scc1 .Lon\n.Lon:"


def kernel(body, **fields):
    """s[20:21] is a buffer, and v1 the work-item's offset into a row of words."""
    defaults = {"next_free_vgpr": 24, "group_segment_fixed_size": 256, "private_segment_fixed_size": 16}
    directives = "".join(f".amdhsa_{name} {value}\n" for name, value in (defaults | fields).items())
    return f"""k:
s_load_b64 s[20:21], s[0:1], 0
v_lshlrev_b32 v1, 2, v0
s_wait_kmcnt 0
{body}
s_endpgm
.amdhsa_kernel k
.amdhsa_next_free_sgpr 32
.amdhsa_user_sgpr_kernarg_segment_ptr 1
{directives}.end_amdhsa_kernel
"""


def is_v3(type_):
    """Stores whether v3 is one number out of many."""
    number = 0x44C35555 if type_ == "f32" else 0x5555
    return f"v_cmp_eq_{type_} vcc_lo, {number}, v3\nv_cndmask_b32 v2, 0, 1, vcc_lo\n{STORE}"


def choice(then):
    """Lanes from 16 on decide by LDS that nothing has written."""
    return f"""s_mov_b32 exec_lo, 0xffff
ds_store_b32 v1, v0
s_mov_b32 exec_lo, -1
{LDS_LOAD}
v_cmp_eq_u32 vcc_lo, 0, v2
s_and_saveexec_b32 s4, vcc_lo
s_xor_b32 s4, exec_lo, s4
s_cbranch_execz .Lelse
{then}
.Lelse:
s_and_not1_saveexec_b32 s4, s4
v_mov_b32 v3, 2
s_or_b32 exec_lo, exec_lo, s4
v_mov_b32 v2, v3
"""


def findings_of(code, *options):
    return run(code, "--block", 32, *arguments("buffer:1K"), *options)["findings"]


@pytest.mark.parametrize(
    "body, use, source",
    [
        (STORE, "global_store", "v2"),
        (f"v_add_f32 v2, 1.0, v9\n{STORE}", "global_store", "v9"),
        (f"v_mov_b32 v2, s2\n{STORE}", "global_store", "s2"),
        (f"v_dual_mov_b32 v2, 0 :: v_dual_add_f32 v3, 0x44410000, v9\n{is_v3('f32')}", "global_store", "v9"),
        (f"v_add_nc_u16 v3, v9, 137\n{is_v3('u16')}", "global_store", "v9"),
        (f"v_mov_b32 v2, ttmp7\n{STORE}", "global_store", "ttmp7"),
        (f"s_mov_b32 exec_lo, 1\nv_mov_b32 v2, 0\ns_mov_b32 exec_lo, 3\n{STORE}", "global_store", "v2"),
        (f"v_mov_b32 v3, 0\nv_mov_b32_dpp v2, v3 row_shr:1\n{STORE}", "global_store", "v2"),
        (f"v_writelane_b32 v3, 0, 4\nv_readlane_b32 s4, v3, 5\nv_mov_b32 v2, s4\n{STORE}", "global", "v3"),
        (f"s_mov_b32 m0, 3\nv_mov_b32 v4, 0\nv_movrels_b32 v2, v4\n{STORE}", "global_store", "v7"),
        (f"v_cndmask_b32 v2, 0, 1, vcc_lo\n{STORE}", "global_store", "vcc_lo"),
        (f"{LDS_LOAD}\n{STORE}", "global_store", "LDS offset 0"),
        (f"ds_add_u32 v1, v0\n{LDS_LOAD}\n{STORE}", "global_store", "LDS offset 0"),
        (f"ds_store_b16 v1, v0\n{LDS_LOAD}\nv_cvt_f32_u32 v2, v2\n{STORE}", "global_store", "LDS"),
        (f"ds_store_b32 v1, v5\n{LDS_LOAD}\n{STORE}", "global_store", "LDS offset 0"),
        (f"scratch_store_b32 off, v0, off\n{SCRATCH_LOAD}\n{STORE}", "global_store", "scratch"),
        (f"scratch_store_b32 off, v5, off offset:4\n{SCRATCH_LOAD}\n{STORE}", "global_store", "v5"),
        ("global_atomic_add_u32 v1, v2, s[20:21]", "global_atomic", "v2"),
        ("v_and_b32 v2, 4, v5\nglobal_load_b32 v3, v2, s[20:21]", "global_load", "v5"),
        (f"{LDS_LOAD}\nds_load_u8 v3, v2", "ds_load_u8", "LDS offset 0"),
        (BRANCH, "s_cbranch", "scc"),
        (choice("v_mov_b32 v3, 1") + STORE, "global_store", "LDS offset 64"),
        (choice("global_store_b32 v1, v0, s[20:21]"), "s_and_save", "LDS offset 64"),
        (f"s_cmp_eq_u32 s9, 1234\n{BRANCH}", "s_cbranch", "s9"),
        (f"{LDS_LOAD}\nv_add_nc_u32 v2, -5, v2\nv_cmpx_gt_u32 3, v2", "v_cmpx", "LDS offset 0"),
        (f"{LDS_LOAD}\nv_cmp_eq_f32 vcc_lo, 0.5, v2\ns_and_saveexec_b32 s4, vcc_lo", "s_and_save", "LDS"),
    ],
)
def test_a_value_that_nothing_wrote_is_reported_where_it_matters(body, use, source):
    code = kernel(body)
    (finding,) = findings_of(code)
    assert (finding["rule"], finding["severity"]) == ("unwritten-value", "error")
    assert finding["line"] == line_of(code, use) and f"comes from {source}" in finding["message"]


@pytest.mark.parametrize(
    "body",
    [
        "v_add_nc_u32 v3, v4, v5\nds_store_b32 v1, v3\nscratch_store_b32 off, v3, off",
        f"v_and_b32 v2, 0, v5\n{STORE}",
        f"v_xor_b32 v2, v5, v5\n{STORE}",
        f"v_bfi_b32 v3, 0xf0, v0, v5\nv_bfe_u32 v2, v3, 4, 4\n{STORE}",
        f"s_mov_b32 vcc_lo, 0\nv_cndmask_b32 v2, v0, v5, vcc_lo\n{STORE}",
        f"v_mov_b32 v2, v0\nv_mad_co_u64_u32 v[2:3], null, v0, v0, v[2:3]\n{STORE}",
        "v_cvt_f16_u16 v2.l, v0.l\nv_pk_add_f16 v2, v2, v2\nglobal_store_b16 v1, v2, s[20:21]",
        f"v_mov_b16 v3.h, 0\nv_cmp_gt_u32 s4, 0x10000, v3\nv_cndmask_b32 v2, 0, 1, s4\n{STORE}",
        f"s_mov_b32 exec_lo, 1\nv_mov_b32 v2, 0\n{STORE}",
        f"s_mov_b32 exec_lo, 15\ns_and_not1_b32 s4, s4, exec_lo\ns_and_b32 s4, s4, exec_lo\n{BRANCH}",
        f"v_writelane_b32 v3, 0, 4\nv_readlane_b32 s4, v3, 4\nv_mov_b32 v2, s4\n{STORE}",
        f"s_mov_b32 m0, 3\nv_movreld_b32 v4, v0\nv_mov_b32 v2, v7\n{STORE}",
        f"ds_store_b8 v1, v0\n{LDS_LOAD}\nglobal_store_b8 v1, v2, s[20:21]",
        f"v_mov_b32 v3, 1\nds_or_b32 v1, v3\n{LDS_LOAD}\nv_and_b32 v2, 1, v2\n{STORE}",
        f"ds_storexchg_rtn_b32 v3, v1, v0\n{LDS_LOAD}\n{STORE}",
        f"scratch_store_b32 off, v0, off offset:2\n{SCRATCH_LOAD}\nglobal_store_b16 v1, v2, s[20:21]",
    ],
)
def test_one_that_is_only_carried_along_is_not(body):
    assert findings_of(kernel(body)) == []


@pytest.mark.parametrize("register, lane, sources", [(8, 4, []), (8, 5, ["v4"]), (9, 4, ["v5"]), (9, 6, [])])
def test_a_spill_keeps_which_lanes_hold_something(register, lane, sources):
    body = f"""v_writelane_b32 v4, 0, 4
    v_writelane_b32 v5, 0, 6
    scratch_store_b64 off, v[4:5], off offset:8
    scratch_load_b64 v[8:9], off, off offset:8
    s_wait_loadcnt 0
    v_readlane_b32 s4, v{register}, {lane}
    v_mov_b32 v2, s4
    {STORE}"""
    messages = [finding["message"] for finding in findings_of(kernel(body))]
    assert [re.search(r"comes from (\w+)", message)[1] for message in messages] == sources


@pytest.mark.parametrize("then, severity", [("s_mov_b32 s2, ttmp9", "warning"), ("", "error")])
def test_a_branch_on_the_old_workgroup_register_may_be_a_leftover(then, severity):
    (finding,) = findings_of(kernel(f"s_cmp_eq_u32 s2, 0\n{BRANCH}\n{then}"))
    assert finding["severity"] == severity and "ttmp9" in finding["notes"][0]["message"]


@pytest.mark.parametrize(
    "stores, severity",
    [
        ("global_store_b64 v1, v[2:3], s[20:21]", "warning"),
        ("global_store_b32 v1, v3, s[20:21] offset:1\nglobal_store_b8 v1, v2, s[20:21]", "warning"),
        ("global_store_b32 v1, v3, s[20:21] offset:4\nglobal_store_b8 v1, v2, s[20:21]", "error"),
    ],
)
def test_data_that_may_be_padding_is_a_warning(stores, severity):
    (finding,) = findings_of(kernel(f"v_mov_b32 v2, 0\nv_lshlrev_b32 v1, 3, v0\n{stores}"))
    assert (finding["rule"], finding["severity"]) == ("unwritten-value", severity)


def test_a_snippet_may_read_any_register():
    assert findings_of(kernel(STORE).split(".amdhsa_kernel")[0]) == []


@pytest.mark.parametrize(
    "body, fields, rule, severity, words",
    [
        ("v_mov_b32 v100, 0", {}, "unallocated-register", "error", "v100"),
        ("v_mov_b32 v20, 0", {"next_free_vgpr": 16}, "unallocated-register", "warning", "v20"),
        ("s_mov_b32 m0, 40\nv_movreld_b32 v4, v0", {}, "unallocated-register", "error", "v44"),
        (f"{DEALLOC}\nv_mov_b32 v0, 0", {}, "unallocated-register", "error", "back"),
        ("s_mov_b32 ttmp9, 0", {}, "unallocated-register", "warning", "trap handler"),
        ("scratch_store_b32 off, v0, off offset:16", {}, "out-of-bounds", "error", "16 bytes of scratch"),
        ("ds_add_u32 v1, v0 offset:2", {}, "bad-access", "error", "aligned"),
        ("global_atomic_add_u64 v1, v[0:1], s[20:21]", {}, "bad-access", "error", "aligned"),
        (f"s_mov_b64 s[22:23], 64\n{BUFFER_LOAD}", {}, "bad-access", "error", "unbound"),
        ("s_mov_b64 s[4:5], 0\nglobal_load_b32 v2, v1, s[4:5]", {}, "out-of-bounds", "error", "null"),
    ],
)
def test_what_a_gpu_would_not_do(body, fields, rule, severity, words):
    (finding,) = findings_of(kernel(body, **fields))
    assert (finding["rule"], finding["severity"]) == (rule, severity) and words in finding["message"]


def first_word(code, folder, *options):
    report = run(code, *options, *arguments("buffer:4K"), "--dump", f"0={folder}/out", status=0)
    assert report["findings"] == []
    return struct.unpack_from("<I", (folder / "out").read_bytes())[0]


def test_the_only_system_sgpr_counts_the_waves(tmp_path):
    code = kernel(f"v_mov_b32 v2, s2\n{STORE}", system_sgpr_workgroup_info=1)
    assert first_word(code, tmp_path, "--block", 100) == 4


def test_ttmp8_says_whether_y_and_z_are_there(tmp_path):
    body = f"v_lshrrev_b32 v2, 30, ttmp8\n{STORE}"
    assert [first_word(kernel(body, system_sgpr_workgroup_id_y=y), tmp_path) for y in (0, 1)] == [0, 1]


@pytest.mark.parametrize(
    "address",
    [
        "s_getpc_b64 s[4:5]\ns_add_co_u32 s4, s4, table@rel32@lo+4\n"
        "s_add_co_ci_u32 s5, s5, table@rel32@hi+12",
        "s_mov_b32 s4, table@abs32@lo\ns_mov_b32 s5, table@abs32@hi",
    ],
)
def test_data_among_the_code_can_be_read(address, tmp_path):
    body = f"{address}\ns_load_b32 s6, s[4:5], 0\ns_wait_kmcnt 0\nv_mov_b32 v2, s6\n{STORE}\ns_endpgm"
    assert first_word(kernel(f"{body}\ntable:\n.long 0x12345678"), tmp_path) == 0x12345678


@needs_llvm
@pytest.mark.parametrize("largest", [96, 128, 256, 1024])
def test_a_kernel_that_states_only_its_largest_workgroup_gets_it(largest, tmp_path):
    source = f"""kernel __attribute__((amdgpu_flat_work_group_size(1, {largest})))
        void count(global uint *out) {{
        __scoped_atomic_fetch_add(out, 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE); }}"""
    path = compile_for_gpu(source, "gfx1201", "-O2", language="cl")
    wavesim("run", path, *arguments("buffer:4"), "--dump", f"0={tmp_path}/out", status=0)
    assert (tmp_path / "out").read_bytes() == struct.pack("<I", largest)


@needs_llvm
def test_a_smaller_workgroup_is_not_assumed_quietly():
    source = "kernel void size(global uint *out) { *out = __builtin_amdgcn_workgroup_size_x(); }"
    path = compile_for_gpu(source, "gfx1201", "-O2", language="cl")
    assert "64 work-items are assumed, though the kernel allows 256" in wavesim("run", path, status=0).stdout
    assert "No --block" not in wavesim("run", path, "--block", 64, status=0).stdout


@needs_llvm
def test_a_null_pointer_does_not_lead_to_the_programs_own_data():
    source = """constant uint table[4096] = {1, 2};
        kernel void copy(global uint *to, global uint *from) {
            *to = from[256 * __builtin_amdgcn_workitem_id_x()] + table[*to]; }"""
    path = compile_for_gpu(source, "gfx1201", "-O2", language="cl")
    report = wavesim_json("run", path, "--block", 1, *arguments("buffer:4", "u64:0"), status=1)
    (finding,) = report["findings"]
    assert finding["message"].endswith("at a null pointer")


def test_an_if_that_only_computes_may_be_decided_by_nothing_where_its_result_is_dropped():
    assert findings_of(kernel(choice("v_mov_b32 v3, 1") + f"s_mov_b32 exec_lo, 0xffff\n{STORE}")) == []
