"""Each figure of docs/timing.md that was measured on a GPU, and the limits on occupancy and bandwidth."""

import json

import pytest

from tests.run.snippets import BARRIER, PROLOGUE, run

REPEATS = 20


def cost(body, *options, prologue=""):
    """The cycles that one more copy of the body adds. A `#` in it is the copy's number."""

    def cycles(count):
        copies = "".join(body.replace("#", str(10 + 2 * copy)) + "\n" for copy in range(count))
        return run(f"{prologue}{copies}s_endpgm\n", *options, status=0)["cycles"]

    return (cycles(2 * REPEATS) - cycles(REPEATS)) / REPEATS


@pytest.mark.parametrize(
    "body, least, most",
    [
        ("v_add_f32 v#, v0, v0", 1, 1),
        ("s_add_co_u32 s#, s0, s1", 1, 1),
        ("v_add_f32 v1, v1, v0", 5, 5),
        ("s_delay_alu instid0(VALU_DEP_1)\nv_add_f32 v1, v1, v0", 5, 5),
        ("v_lshlrev_b64 v[#:#+1], 2, v[0:1]", 2, 2),
        ("v_mad_co_u64_u32 v[#:#+1], null, v0, v1, v[2:3]", 4, 4),
        ("v_rcp_f32 v#, v0", 4, 4),
        ("ds_load_b32 v2, v1\ns_wait_dscnt 0", 32 + 1, 32 + 1),
        ("ds_store_b32 v1, v2\ns_wait_dscnt 0", 33 + 1, 33 + 1),
        ("v_mov_b32 v1, 0\nds_load_b32 v2, v1\ns_wait_dscnt 0", 17 + 33, 20 + 33),
        ("s_branch .L#\n.L#:", 9, 9),
        (BARRIER, 15, 20),
        ("global_store_b32 v1, v2, s[0:1]\ns_wait_storecnt 0", 234, 386),
    ],
)
def test_measured_figure(body, least, most):
    assert least <= cost(body, "--block", 32) <= most


def test_a_counted_loop_takes_twenty_cycles_a_trip():
    loop = "s_mov_b32 s2, {}\n.Lloop:\ns_sub_co_u32 s2, s2, 1\n"
    loop += "s_cmp_lg_u32 s2, 0\ns_cbranch_scc1 .Lloop\ns_endpgm\n"
    assert run(loop.format(101))["cycles"] - run(loop.format(1))["cycles"] == 100 * 20


@pytest.mark.parametrize(
    "body, passes",
    [("v_add_f32 v#, v0, v0", 1), ("v_add_nc_u32 v#, v0, v0", 2), ("v_add_f32 v#, v0, v0 row_shl:1", 2)],
)
def test_wave64_takes_two_passes_unless_both_alus_have_the_instruction(body, passes):
    assert cost(body, "--wave64") == passes


def test_dual_issue_takes_one_cycle():
    assert cost("v_dual_add_f32 v#, v0, v1 :: v_dual_mul_f32 v[#+1], v1, v0") == 1


@pytest.mark.parametrize("step, fresh, cycles", [(1, True, 1), (4, True, 3), (4, False, 1)])
def test_vgpr_banks(step, fresh, cycles):
    def total(count):
        firsts = [4 + 12 * (i % 20) * fresh + (i % 4) * (step == 1) for i in range(count)]
        code = "".join(f"v_fma_f32 v0, v{first}, v{first + step}, v{first + 2 * step}\n" for first in firsts)
        return run(code)["cycles"]

    assert (total(60) - total(20)) / 40 == cycles


def test_each_cu_has_its_half_of_lds():
    load = "ds_load_b128 v[4:7], v1\n"
    assert cost(load, "--block", 64) == cost(load, "--block", 128) == 2 * 6


def test_atomics_on_one_word_take_turns():
    def cycles(address):
        code = f"{PROLOGUE}v_lshl_add_u32 v1, ttmp9, 10, v1\n{address}\n"
        code += "global_atomic_add_u32 v1, v0, s[4:5] scope:SCOPE_DEV\n"
        return run(code, "--grid", 256, "--block", 256)["cycles"]

    apart, one_line, two_words = (cycles(f"v_and_b32 v1, {mask}, v1") for mask in (-1, 124, 4))
    assert apart < one_line < two_words / 10


def test_a_line_that_is_read_and_then_written_is_written_back():
    code = f"{PROLOGUE}v_lshl_or_b32 v1, ttmp9, 8, v0\nv_lshlrev_b32 v1, 4, v1\n"
    code += "global_load_b128 v[2:5], v1, s[4:5]\ns_wait_loadcnt 0\n"
    store = "global_store_b128 v1, v[2:5], s[4:5]\n"
    read, both = (run(each, "--grid", 2048, "--block", 256)["cycles"] for each in (code, code + store))
    assert both / read == pytest.approx(2, rel=0.05)


def test_waves_share_their_simd():
    assert cost("v_add_f32 v#, v0, v0", "--block", 128) == 1
    assert cost("v_add_f32 v#, v0, v0", "--block", 512) == 4


@pytest.mark.parametrize("shift, ways", [(2, 1), (3, 2), (7, 32)])
def test_bank_conflicts(shift, ways):
    prologue = f"v_lshlrev_b32 v1, {shift}, v0\n"
    assert cost("ds_load_b32 v2, v1\ns_wait_dscnt 0", prologue=prologue) == 32 + ways


def test_lanes_that_read_one_word_share_it():
    prologue = "v_and_b32 v1, 7, v0\nv_mul_u32_u24 v1, 132, v1\n"
    assert run(prologue + "ds_load_b32 v2, v1\n")["lds"]["conflict_cycles"] == 0


@pytest.mark.parametrize("shift, lines", [(2, 1), (4, 4), (7, 32)])
def test_coalescing(shift, lines):
    load = "global_load_b32 v2, v1, s[4:5]\ns_wait_loadcnt 0\n"
    use = run(f"{PROLOGUE}v_lshlrev_b32 v1, {shift}, v0\n{load}{load}")["caches"]["GL0"]
    assert (use["misses"], use["hits"]) == (lines, lines)


def test_a_nontemporal_stream_spares_the_other_lines():
    def hits(hint):
        stream = "".join(
            f"global_load_b32 v{3 + i}, v2, s[6:7] offset:{4096 * i} {hint}\n" for i in range(16)
        )
        kept = "global_load_b32 v30, v1, s[4:5]\ns_wait_loadcnt 0\n"
        return run(f"{PROLOGUE}v_lshlrev_b32 v2, 7, v0\n{kept}{stream}{kept}")["caches"]["GL0"]["hits"]

    assert (hits(""), hits("th:TH_LOAD_NT")) == (0, 1)


def test_a_full_counter_stalls_issue():
    def stalled(count):
        loads = "".join(f"global_load_b32 v{2 + i}, v1, s[4:5]\n" for i in range(count))
        return run(f"{PROLOGUE}{loads}s_sleep 127\n")["stalls"]["LOADcnt"]

    assert stalled(63) == 0 < stalled(64)


@pytest.mark.parametrize("machine, gigabytes, megahertz", [("rx9070xt", 640, 2970), ("rx9060xt", 320, 3130)])
def test_a_stream_runs_at_the_bandwidth_of_memory(machine, gigabytes, megahertz):
    code = f"{PROLOGUE}v_lshl_or_b32 v1, ttmp9, 8, v0\n"
    code += "v_lshlrev_b32 v1, 4, v1\nglobal_load_b128 v[2:5], v1, s[4:5]\n"
    cycles = run(code, "--machine", machine, "--grid", 2048, "--block", 256)["cycles"]
    assert 2048 * 256 * 16 / cycles * megahertz / 1000 == pytest.approx(gigabytes, rel=0.05)


@pytest.mark.parametrize(
    "fields, block, resident",
    [
        ({}, 256, 8),
        ({}, 32, 64),
        ({"next_free_vgpr": 256}, 128, 5),
        ({"group_segment_fixed_size": 40000}, 64, 3),
        ({"group_segment_fixed_size": 40000, "workgroup_processor_mode": 0}, 64, 2),
        ({"wavefront_size32": 0, "next_free_vgpr": 96}, 256, 8),
    ],
)
def test_how_many_workgroups_a_wgp_holds(fields, block, resident, tmp_path):
    (tmp_path / "one.json").write_text(
        json.dumps({"shader_engines": 1, "arrays_per_engine": 1, "wgps_per_array": 1})
    )
    fields = {"next_free_vgpr": 8, "next_free_sgpr": 8, **fields}
    descriptor = "".join(f".amdhsa_{name} {value}\n" for name, value in fields.items())
    code = f"k:\ns_sleep 100\ns_endpgm\n.rodata\n.amdhsa_kernel k\n{descriptor}.end_amdhsa_kernel\n"

    def rounds(grid):
        report = run(code, "--machine", tmp_path / "one.json", "--grid", grid, "--block", block)
        return report["cycles"] // 6400

    assert (rounds(resident), rounds(resident + 1)) == (1, 2)
