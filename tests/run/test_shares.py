"""An untimed launch runs in shares, side by side, only where that gives what running it whole could."""

import random
import struct

import pytest

from tests.run.snippets import PROLOGUE, arguments, kernel, places, run
from tests.support.tools import SANITIZED

GRID = 160
# v2 is the work-item's offset into a row of words for the whole grid, and v3 is its workgroup.
START = PROLOGUE + "v_lshl_add_u32 v2, ttmp9, 7, v1\nv_mov_b32 v3, ttmp9\n"


def outcome(code, folder, *options):
    launch = ["--grid", GRID, "--block", 32, *arguments("buffer:64K", "buffer:64K"), "--untimed"]
    dumps = [folder / name for name in "01"]
    code = kernel(f"{START}{code}s_endpgm\n")
    report = run(code, *launch, *options, *(f"--dump={path.name}={path}" for path in dumps))
    return report, [path.read_bytes() for path in dumps]


def random_access(chance):
    """Mostly to bytes of the work-item's own. The others meet those of a far workgroup, or of all."""
    buffer, offset = chance.choice(["s[4:5]", "s[6:7]"]), chance.choice([0] * 12 + [2, 12800])
    own = f"{buffer} offset:{offset}"
    operation = chance.choice(["add_u32"] * 4 + ["max_u32", "xor_b32"])
    return chance.choice(
        [
            f"global_load_b32 v4, v2, {own}\ns_wait_loadcnt 0\nv_mad_u32_u24 v3, v4, 3, v3\n",
            f"global_store_b32 v2, v3, {own}\n",
            f"global_store_b8 v2, v3, {own}\n",
            f"global_atomic_add_u32 v2, v3, {buffer} scope:SCOPE_{chance.choice(['CU', 'DEV'])}\n",
            f"global_atomic_{operation} v1, v3, {buffer} offset:{40000 + 128 * len(operation + buffer)} "
            f"scope:SCOPE_{chance.choice(['SE'] + ['DEV'] * 7)}\n",
        ]
    )


def test_random_kernels_give_the_same_on_any_threads_and_whole(tmp_path):
    chance, shared = random.Random(1), []
    for _ in range(15 if SANITIZED else 60):
        code = "".join(random_access(chance) for _ in range(chance.randint(1, 5)))
        report, dumps = outcome(code, tmp_path, "-j1")
        assert outcome(code, tmp_path, "-j3") == (report, dumps), code
        whole, whole_dumps = outcome(code, tmp_path, "--no-shortcuts")
        assert (places(whole), whole["instructions"]) == (places(report), report["instructions"]), code
        assert whole["shares"] == 1 and whole_dumps == dumps, code
        shared.append(report["shares"] > 1)
    assert 0.3 < sum(shared) / len(shared) < 0.9


def test_a_sum_of_floats_is_taken_in_the_order_of_the_workgroups(tmp_path):
    code = "v_cvt_f32_u32 v3, v3\nv_add_f32 v3, 1.0, v3\nv_rcp_f32 v3, v3\n"
    report, dumps = outcome(code + "global_atomic_add_f32 v1, v3, s[4:5] scope:SCOPE_DEV\n", tmp_path, "-j3")

    def single(number):
        return struct.unpack("f", struct.pack("f", number))[0]

    total = 0
    for workgroup in range(GRID):
        total = single(total + single(1 / (workgroup + 1)))
    assert report["shares"] > 1 and dumps[0][:4] == struct.pack("f", total)


@pytest.mark.parametrize("writer, reader", [(0, GRID - 1), (GRID - 1, 0)])
def test_a_race_between_the_first_and_the_last_workgroup_is_found(writer, reader, tmp_path):
    code = f"s_cmp_eq_u32 ttmp9, {writer}\ns_cbranch_scc0 .Lread\nglobal_store_b8 v1, v0, s[4:5] offset:3\n"
    code += f".Lread:\ns_cmp_eq_u32 ttmp9, {reader}\ns_cbranch_scc0 .Lend\nglobal_load_b32 v4, v1, s[4:5]\n"
    report, _ = outcome(code + "s_wait_loadcnt 0\nglobal_store_b32 v2, v4, s[6:7]\n.Lend:\n", tmp_path)
    assert [rule for rule, _ in places(report)] == ["global-race"]


def test_a_workgroup_may_wait_for_a_later_one_that_is_resident(tmp_path):
    code = f"s_cmp_eq_u32 ttmp9, {GRID - 1}\ns_cbranch_scc0 .Lpoll\n"
    code += "global_store_b32 v1, v3, s[4:5] scope:SCOPE_DEV\n.Lpoll:\n"
    code += "global_load_b32 v4, v1, s[4:5] scope:SCOPE_DEV\ns_wait_loadcnt 0\n"
    code += "v_cmp_eq_u32 vcc_lo, 0, v4\ns_cbranch_vccnz .Lpoll\n"
    report, _ = outcome(code, tmp_path)
    assert report["finished"] and not report["findings"]


def test_a_share_that_meets_the_time_limit_ends_the_launch(tmp_path):
    code = "s_cmp_lg_u32 ttmp9, 100\ns_cbranch_scc1 .Lend\ns_mov_b64 s[8:9], 1\n.Lloop:\n"
    code += "s_add_nc_u64 s[8:9], s[8:9], 2\ns_cmp_lg_u64 s[8:9], 0\ns_cbranch_scc1 .Lloop\n.Lend:\n"
    report, _ = outcome(code, tmp_path, "--time-limit", 0.05)
    assert [rule for rule, _ in places(report)] == ["undecided"]
    assert not report["finished"] and report["shares"] > 1
