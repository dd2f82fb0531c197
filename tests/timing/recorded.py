"""Stretches of the thread traces that tinygrad recorded on a gfx1201, and kernels that retrace them.

A stretch runs from one mark to the next, and its length is the median over the waves of one SIMD. The GPU
had just been reset, so the first loads waited for address translation, which wavesim leaves out. Those waits,
marked `cold`, are given to the machine as its memory latency and are not compared."""

import json
import re
import statistics

from tests.run.snippets import kernel, run
from tests.support.tools import wavesim

SYNC = """s_load_b64 s[0:1], s[0:1]
s_wait_kmcnt 0 ; cold
v_lshlrev_b32 v1, 2, v0
ds_store_b32 v1, v0 ; 19
s_wait_dscnt 0 ; 35.5
s_barrier_signal -1
s_barrier_wait -1
v_add_nc_u32 v2, 4, v1 ; 19
v_cmp_gt_u32 vcc_lo, 127, v0
ds_load_b32 v3, v2 ; 18
s_wait_dscnt 0 ; 32
v_mov_b32 v4, -1
v_cndmask_b32 v5, v4, v3, vcc_lo
v_lshlrev_b32 v6, 2, v0
global_store_b32 v6, v5, s[0:1] ; 24.5
s_endpgm ; 362
"""

PLUS = """s_clause 1
s_load_b128 s[4:7], s[0:1]
s_load_b64 s[0:1], s[0:1], 16
v_lshlrev_b32 v0, 2, v0 ; 3
s_wait_kmcnt 0 ; cold
s_clause 1
global_load_b32 v1, v0, s[6:7]
global_load_b32 v2, v0, s[0:1] ; 3
s_wait_loadcnt 0 ; cold
v_add_f32 v1, v1, v2
global_store_b32 v0, v1, s[4:5] ; 18
s_nop 0
s_sendmsg sendmsg(MSG_DEALLOC_VGPRS) ; 9
s_endpgm ; 355
"""


def sum_of(first):
    return "".join(f"v_add_f32 v0, v0, v{first + i}\n" for i in range(4))


GEMM = f"""s_load_b128 s[4:7], s[0:1]
s_lshl_b32 s2, ttmp7, 5
s_load_b64 s[0:1], s[0:1], 16
v_lshl_or_b32 v1, v0, 1, s2
v_lshl_add_u32 v3, v0, 6, ttmp9
v_ashrrev_i32 v2, 31, v1
v_ashrrev_i32 v4, 31, v3
v_lshlrev_b64 v[1:2], 2, v[1:2]
v_lshlrev_b64 v[3:4], 2, v[3:4] ; 40
s_wait_kmcnt 0 ; cold
v_add_co_u32 v1, vcc_lo, s6, v1
v_add_co_ci_u32 v2, vcc_lo, s7, v2, vcc_lo
v_add_co_u32 v3, vcc_lo, s0, v3
v_add_co_ci_u32 v4, vcc_lo, s1, v4, vcc_lo
s_mov_b32 s0, exec_lo
global_load_b64 v[1:2], v[1:2], off
s_clause 1
global_load_b32 v5, v[3:4], off
global_load_b32 v3, v[3:4], off offset:128 ; 45
s_wait_loadcnt 1 ; cold
v_fma_f32 v4, v1, v5, 0
v_lshlrev_b32 v5, 2, v0
s_wait_loadcnt 0
v_dual_mov_b32 v1, 0 :: v_dual_fmac_f32 v4, v2, v3
ds_store_b32 v5, v4 ; 24.5
s_wait_dscnt 0 ; 36
s_wait_dscnt 0
v_cmpx_eq_u32 0, v0
s_cbranch_execz .Lend
ds_load_b128 v[2:5], v1 ; 22
ds_load_b128 v[6:9], v1 offset:16
s_add_co_i32 s0, s2, ttmp9
s_ashr_i32 s1, s0, 31
s_lshl_b64 s[0:1], s[0:1], 2
s_add_nc_u64 s[0:1], s[4:5], s[0:1]
s_wait_dscnt 1 ; 85
{sum_of(2)}ds_load_b128 v[2:5], v1 offset:32
s_wait_dscnt 1 ; 37
{sum_of(6)}ds_load_b128 v[6:9], v1 offset:48
s_wait_dscnt 1 ; 120
{sum_of(2)}s_wait_dscnt 0 ; 44
{sum_of(6)}global_store_b32 v1, v0, s[0:1] ; 34
.Lend:
s_nop 0
s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
s_endpgm ; 316.5
"""

TRACES = {
    "plus": (kernel(PLUS), 1, 3),
    "sync": (kernel(SYNC, group_segment_fixed_size=516, workgroup_processor_mode=0), 1, 128),
    "gemm": (kernel(GEMM, group_segment_fixed_size=64, system_sgpr_workgroup_id_y=1), "32,32", 16),
}
COLD = {"memory_latency": 1700, "mall_latency": 1700}


def stamps(code, grid, block, folder, machine=COLD):
    """For each wave of the first SIMD, the cycle at which it issued each line."""
    (folder / "cold.json").write_text(json.dumps(machine))
    options = ["--grid", grid, "--block", block, "--machine", folder / "cold.json"]
    wavesim("run", "-", *options, "--trace", folder / "trace.json", "--trace-waves", "all", stdin=code)
    events = json.loads((folder / "trace.json").read_text())["traceEvents"]
    lines = [event["args"]["line"] for event in events if event["name"] == "wavesim_statement"]
    waves = {
        event["pid"]: {}
        for event in events
        if event["name"] == "wavesim_wave" and (event["args"]["cu"], event["args"]["simd"]) == (0, 0)
    }
    for event in events:
        if event.get("cat") == "issue" and event["pid"] in waves:
            waves[event["pid"]][lines[event["args"]["statement"]]] = event["ts"]
    return list(waves.values())


def stretches(name, folder, machine=COLD):
    """The instruction that ends each stretch, the cycles that were recorded, and ours."""
    code, grid, block = TRACES[name]
    waves = stamps(code, grid, block, folder, machine)
    start = min(waves[0])
    for number, line in enumerate(code.splitlines(), 1):
        if mark := re.search(r"(.*) ; (.*)", line):
            if mark[2] != "cold":
                yield mark[1], float(mark[2]), statistics.median(wave[number] - wave[start] for wave in waves)
            start = number


# The loop of the `handwritten` trace has five copies of each of these. `#` is the copy's number.
MIXED = [
    """s_mov_b32 s[20+#], #
    s_min_i32 s[30+#], #, s0
    s_mov_b32 s[40+#], #
    s_mul_i32 s[14+#], s[12+#], 32""",
    """v_mov_b32 v[20+#], #
    v_lshlrev_b64 v[30+2*#:31+2*#], 2, v[12+#:13+#]
    v_mad_co_u64_u32 v[40+2*#:41+2*#], null, v[12+#], v[13+#], v[14+#:15+#]""",
    """v_mov_b32 v[20+#], #
    v_s_rcp_f32 s[20+#], s[12+#]
    v_rcp_f32 v[30+#], v[12+#]
    v_s_exp_f32 s[30+#], s[12+#]""",
    """v_wmma_f32_16x16x16_f16 v[38+40*#:45+40*#], v[30+40*#:33+40*#], v[34+40*#:37+40*#], v[38+40*#:45+40*#]
    v_wmma_i32_16x16x16_iu8 v[50+40*#:57+40*#], v[46+40*#:47+40*#], v[48+40*#:49+40*#], v[50+40*#:57+40*#]""",
]


def mixed_loop(trips):
    body = "".join(group.replace("#", str(copy)) + "\n" for group in MIXED for copy in range(5))
    test = "s_add_co_i32 s1, s1, -1\ns_cmp_eq_i32 s1, 0\ns_cbranch_scc0 .Ltrip\n"
    return f"s_mov_b32 s1, {trips}\n.Ltrip:\n{body}{test}s_endpgm\n"


def mixed_loop_trip():
    """The cycles for a trip of a wave that has its SIMD to itself: the recorded median, and ours."""
    first, all_eight = (run(mixed_loop(trips))["cycles"] for trips in (1, 8))
    return 196, (all_eight - first) / 7
