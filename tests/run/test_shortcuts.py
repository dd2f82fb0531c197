"""The shortcuts for speed change nothing."""

import random

import pytest

from tests.run.snippets import BARRIER, EXAMPLES, PROLOGUE, arguments, kernel, places, run
from tests.support.tools import SANITIZED, wavesim_json


@pytest.mark.parametrize("seed", [0, 1])
def test_tiled_loads_give_the_same_values_and_figures_the_long_way(seed, tmp_path):
    (tmp_path / "in").write_bytes(random.Random(seed).randbytes(4096))
    launch = ["--grid", "2,2", *arguments(*[f"buffer:@{tmp_path}/in"] * 3, "u32:32"), "--seed", seed]
    short = wavesim_json("run", EXAMPLES / "matmul.s", *launch, "--dump", f"2={tmp_path}/short")
    launch += ["--dump", f"2={tmp_path}/long", "--no-shortcuts"]
    long = wavesim_json("run", EXAMPLES / "matmul.s", *launch)
    assert short == long and short["lds"]["accesses"] > 0
    assert (tmp_path / "short").read_bytes() == (tmp_path / "long").read_bytes()


def random_access(chance, in_lds=False):
    """By some waves and lanes. s9 numbers the wave over the grid, and s10 counts the trips of a loop."""
    width, data = chance.choice([("b32", "v4"), ("b32", "v4"), ("b64", "v[4:5]"), ("b16", "v4")])
    load = width.replace("b16", "u16")
    code = f"s_and_b32 s8, s9, {chance.choice([0, 0, 1, 2, 3, 6, 7])}\ns_cselect_b32 exec_lo, 0, -1\n"
    if chance.random() < 0.4:
        code += f"s_and_b32 exec_lo, exec_lo, {chance.choice([1, 0x55555555, 0xFF00])}\n"
    code += f"v_mul_u32_u24 v2, {chance.choice([0, 8, 8, 24])}, {chance.choice(['v0', 'v0', 'v10'])}\n"
    code += f"v_mad_u32_u24 v2, s10, {chance.choice([0, 0, 8])}, v2\n"
    code += f"v_mov_b32 v4, {chance.choice(['1', '1', 's9', 's10'])}\nv_mov_b32 v5, 1\n"
    offset = f"offset:{chance.choice([0, 0, 0, 128, 2048])}"
    scope = chance.choice(["", "", "scope:SCOPE_SE", "scope:SCOPE_DEV", "scope:SCOPE_DEV"])
    code += chance.choice(
        [
            *[f"ds_add_u32 v2, v4 {offset}"] * (3 if in_lds else 0),
            f"ds_load_{load} {data}, v2 {offset}\ns_wait_dscnt 0\nv_add_nc_u32 v9, v9, v4",
            f"ds_load_{load} {data}, v2 {offset}\ns_wait_dscnt 0\nv_add_nc_u32 v9, v9, v5",
            f"ds_store_{width} v2, {data} {offset}",
            f"ds_add_u32 v2, v4 {offset}",
            f"ds_add_rtn_u32 v4, v2, v5 {offset}\ns_wait_dscnt 0",
            f"global_load_{load} {data}, v2, s[4:5] {offset} {scope}\ns_wait_loadcnt 0\nv_xor_b32 v9, v9, v4",
            f"global_store_{width} v2, {data}, s[4:5] {offset} {scope}",
            f"global_atomic_add_u32 v2, v4, s[4:5] {offset} scope:SCOPE_DEV",
            f"global_atomic_add_u32 v4, v2, v5, s[4:5] {offset} th:TH_ATOMIC_RETURN scope:SCOPE_DEV\n"
            "s_wait_loadcnt 0",
        ][: 8 if in_lds else None]
    )
    return code + "\ns_mov_b32 exec_lo, -1\n"


def random_kernel(chance, in_lds):
    fence = "s_wait_storecnt_dscnt 0\n"
    steps = [fence + BARRIER + "global_inv scope:SCOPE_SE\n"] * 3
    steps += [fence, BARRIER, "global_inv scope:SCOPE_DEV\n"]
    steps += [f"{fence}s_barrier_signal -1\n{random_access(chance, in_lds)}s_barrier_wait -1\n"]
    code = f"{PROLOGUE}v_readfirstlane_b32 s9, v0\ns_lshr_b32 s9, s9, 5\ns_lshl1_add_u32 s9, ttmp9, s9\n"
    code += "v_sub_nc_u32 v10, 63, v0\nv_mov_b32 v9, 0\ns_mov_b32 s10, 0\n.Lloop:\n"
    for _ in range(chance.randint(2, 7)):
        code += random_access(chance, in_lds) + chance.choice(steps)
    code += "s_add_co_u32 s10, s10, 1\ns_cmp_lt_u32 s10, 5\ns_cbranch_scc1 .Lloop\n"
    code += "v_cmp_eq_u32 vcc_lo, 0, v9\ns_cbranch_vccz .Lend\n.Lend:\ns_endpgm\n"
    return kernel(code, workgroup_processor_mode=chance.randrange(2))


@pytest.mark.parametrize("seed, in_lds", [(1, False), (2, False), (3, True)])
def test_random_kernels_have_the_same_findings_the_long_way(seed, in_lds):
    chance, outcomes = random.Random(seed), []
    for _ in range(20 if SANITIZED else 120):
        code = random_kernel(chance, in_lds)
        launch = ["--grid", chance.choice([1, 1, 2, 5]), "--block", 64, *arguments("buffer:16K", "buffer:4")]
        launch += ["--seed", chance.choice([0, 1, 1000, 1001, 1002]), "--allow", "unwritten-value"]
        launch += ["--untimed"] * chance.randrange(2)
        short, long = run(code, *launch), run(code, *launch, "--no-shortcuts")
        for report in (short, long):
            report["findings"] = [(f["rule"], f["severity"], f["line"]) for f in report["findings"]]
        assert short == long, f"{launch}\n{code}"
        outcomes.append(bool(short["findings"]))
    assert 0.15 < sum(outcomes) / len(outcomes) < 0.85


@pytest.mark.parametrize("trips", [2, 600])
@pytest.mark.parametrize("launch", [["--grid", 1], ["--grid", 64, "--untimed"]], ids=["whole", "in shares"])
@pytest.mark.parametrize("offset, rules", [(0, ["global-race"]), (4, [])])
def test_a_buffer_that_was_taken_for_an_input_may_still_be_written(trips, launch, offset, rules):
    """In the first workgroup, a wave reads a word and much else. The other overwrites it, or the next."""
    code = f"{PROLOGUE}s_cmp_lg_u32 ttmp9, 0\ns_cbranch_scc1 .Lend\nv_lshlrev_b32 v2, 3, v0\n"
    code += "global_load_b32 v3, v2, s[4:5]\ns_wait_loadcnt 0\nglobal_store_b32 v1, v3, s[6:7]\n"
    code += f"s_mov_b32 s8, {trips}\n.Lloop:\nglobal_load_b32 v3, v2, s[4:5] offset:1024\ns_wait_loadcnt 0\n"
    code += "s_sub_co_u32 s8, s8, 1\ns_cbranch_scc0 .Lloop\nv_cmpx_eq_u32 32, v0\n"
    code += f"v_mov_b32 v2, {offset}\nglobal_store_b32 v2, v0, s[4:5]\n.Lend:\ns_endpgm\n"
    report = run(kernel(code), *launch, "--block", 64, *arguments("buffer:2K", "buffer:256"))
    assert [finding["rule"] for finding in report["findings"]] == rules


def random_load(chance):
    """Adds to v9 what it reads, at an address that moves with the workgroup and with the trip in s10."""
    load = chance.choice(["b32 v4", "b64 v[4:5]", "b128 v[4:7]", "i8 v4", "u16 v4"])
    stride = chance.choice([0, 1, 2, 4, 4, 8, 16, 132, -4])
    code = f"v_mad_i32_i24 v2, {stride}, {chance.choice(['v0', 'v0', 'v10'])}, s11\n"
    code += "v_add_nc_u32 v2, 1024, v2\n"
    code += "v_add_co_u32 v12, vcc_lo, s4, v2\nv_add_co_ci_u32 v13, null, s5, 0, vcc_lo\n"
    address = chance.choice(["v2, s[4:5]", "v[12:13], off"])
    code += f"global_load_{load}, {address} offset:{chance.choice([0, -8, 4090])}\n"
    if chance.random() < 0.3:
        code += f"global_store_b32 v1, v9, s[4:5] offset:{chance.choice([1024, 4096])}\n"
    return code + "s_wait_loadcnt 0\nv_mad_u32_u24 v9, v9, 3, v4\nv_add3_u32 v9, v9, v5, v7\n"


def test_global_loads_give_the_same_values_and_figures_the_long_way(tmp_path):
    """Some read what other workgroups overwrite, so the caches' stale copies are compared too."""
    chance = random.Random(4)
    (tmp_path / "in").write_bytes(chance.randbytes(12 << 10))
    for _ in range(8 if SANITIZED else 40):
        code = f"{PROLOGUE}v_and_b32 v10, 7, v0\ns_mov_b32 s10, 0\n.Lloop:\ns_add_co_u32 s11, ttmp9, s10\n"
        code += f"s_mul_i32 s11, s11, {chance.choice([4, 60, 512])}\n"
        code += "".join(random_load(chance) for _ in range(3))
        code += "s_add_co_u32 s10, s10, 1\ns_cmp_lt_u32 s10, 6\ns_cbranch_scc1 .Lloop\n"
        code += "v_lshl_add_u32 v1, ttmp9, 8, v1\nglobal_store_b32 v1, v9, s[6:7]\n"
        launch = ["--grid", 3, "--block", chance.choice([64, 48]), *["--untimed"] * chance.randrange(2)]
        launch += arguments(f"buffer:@{tmp_path}/in", "buffer:1K")
        short = run(code, *launch, "--dump", f"1={tmp_path}/short")
        long = run(code, *launch, "--dump", f"1={tmp_path}/long", "--no-shortcuts")
        for report in (short, long):
            report["findings"] = places(report)
        assert short == long, code
        assert (tmp_path / "short").read_bytes() == (tmp_path / "long").read_bytes(), code


def random_arithmetic(chance):
    """v8, v9 and s16 start unwritten, and a load may still be on its way to v7 or s15."""
    vector, scalar = (lambda: f"v{chance.randint(2, 7)}"), (lambda: f"s{chance.randint(12, 15)}")
    usual = [
        f"v_add_nc_u32 {vector()}, {scalar()}, {vector()}",
        f"v_mul_lo_u32 {vector()}, {vector()}, {vector()}",
        f"v_add_co_u32 {vector()}, vcc_lo, {scalar()}, {vector()}",
        f"v_cndmask_b32 {vector()}, {vector()}, v0, vcc_lo",
        f"v_mov_b32_dpp {vector()}, {vector()} row_shr:1",
        f"v_rcp_f32 {vector()}, {vector()}",
        f"v_readfirstlane_b32 {scalar()}, {vector()}",
        f"s_mul_i32 {scalar()}, {scalar()}, {scalar()}",
        "s_delay_alu instid0(VALU_DEP_1)",
        "s_wait_alu 0xfffd",
    ]
    rare = [
        f"v_mov_b32 v{chance.choice([8, 9])}, {vector()}",
        f"v_xor_b32 {vector()}, v{chance.choice([8, 9])}, v0",
        f"v_add_nc_u32 {vector()}, s16, v0",
        f"s_mov_b32 exec_lo, {chance.choice([-1, 0xFF])}",
        f"v_cmpx_lt_u32 {chance.choice([3, 40])}, v0",
        "s_getreg_b32 s12, hwreg(HW_REG_SHADER_CYCLES_LO)",
        "global_load_b32 v7, v1, s[4:5]" + chance.choice(["", "\ns_wait_loadcnt 0", "\ns_wait_loadcnt 0"]),
        "s_load_b32 s15, s[0:1], 0x4" + chance.choice(["", "\ns_wait_kmcnt 0", "\ns_wait_kmcnt 0"]),
    ]
    return chance.choice(rare if chance.random() < 0.15 else usual) + "\n"


def test_arithmetic_in_a_row_gives_the_same_values_figures_and_findings_the_long_way(tmp_path):
    chance, rules = random.Random(5), set()
    for _ in range(10 if SANITIZED else 60):
        code = PROLOGUE + "".join(f"v_add_nc_u32 v{i}, {i}, v0\n" for i in range(2, 8))
        code += "".join(f"s_add_co_u32 s{i}, ttmp9, {i}\n" for i in range(12, 16))
        code += "s_mov_b32 vcc_lo, 0\ns_mov_b32 s10, 0\n.Lloop:\n"
        code += "".join(random_arithmetic(chance) for _ in range(chance.randint(5, 50)))
        code += "s_add_co_u32 s10, s10, 1\ns_cmp_lt_u32 s10, 40\ns_cbranch_scc1 .Lloop\n"
        code += "s_mov_b32 exec_lo, -1\nv_lshl_add_u32 v1, ttmp9, 7, v0\nv_lshlrev_b32 v1, 4, v1\n"
        code += "global_store_b128 v1, v[2:5], s[6:7]\ns_endpgm\n"
        launch = ["--grid", 2, "--block", 128, *arguments("buffer:512", "buffer:4K")]
        launch += chance.choice([["--all-costs"], ["--untimed", "-j1"]])
        short = run(kernel(code), *launch, "--dump", f"1={tmp_path}/short")
        long = run(kernel(code), *launch, "--dump", f"1={tmp_path}/long", "--no-shortcuts")
        assert short == long, code
        assert (tmp_path / "short").read_bytes() == (tmp_path / "long").read_bytes(), code
        rules.update(rule for rule, _ in places(short) or [("none", 0)])
    assert rules >= {"none", "missing-wait", "unwritten-value"}
