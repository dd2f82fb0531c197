"""Accesses that take unusual ways through the machine still move the right bytes."""

import json
import random
import struct

import pytest

from tests.run.snippets import BARRIER, EXAMPLES, PROLOGUE, arguments, run
from tests.support.tools import needs_llvm, wavesim


def test_the_shortcut_for_lds_loads_gives_the_same_values(tmp_path):
    """Every wave but the first takes it, with lanes that share a word, follow each other, or do neither."""
    for shift, stride in [(3, 4), (0, 4), (0, 12), (4, 64)]:
        code = f"{PROLOGUE}ds_store_b32 v1, v0\ns_wait_dscnt 0\n{BARRIER}v_and_b32 v2, 63, v0\n"
        code += f"v_lshrrev_b32 v2, {shift}, v2\nv_mul_u32_u24 v2, {stride}, v2\n"
        code += "ds_load_2addr_b32 v[2:3], v2 offset0:9 offset1:2\ns_wait_dscnt 0\n"
        code += "v_lshl_or_b32 v2, v3, 16, v2\nglobal_store_b32 v1, v2, s[4:5]\n"
        run(
            code, "--block", 256, *arguments("buffer:1K", "buffer:0"), "--dump", f"0={tmp_path}/out", status=0
        )
        words = [(item % 64 >> shift) * stride // 4 for item in range(256)]
        loaded = struct.iter_unpack("<HH", (tmp_path / "out").read_bytes())
        assert list(loaded) == [(w + 9, w + 2) for w in words]


@pytest.mark.parametrize("offset", [1, 126, 4090])
@pytest.mark.parametrize("via_scratch", [False, True])
def test_a_copy_across_lines_and_pages(offset, via_scratch, tmp_path):
    data = bytes(byte % 251 for byte in range(8192))
    (tmp_path / "in").write_bytes(data)
    code = f"{PROLOGUE}v_lshlrev_b32 v1, 4, v0\n"
    code += f"global_load_b128 v[4:7], v1, s[4:5] offset:{offset}\ns_wait_loadcnt 0\n"
    if via_scratch:
        code += "scratch_store_b128 off, v[4:7], off offset:3\nscratch_load_b128 v[4:7], off, off offset:3\n"
    code += f"s_wait_loadcnt 0\nglobal_store_b128 v1, v[4:7], s[6:7] offset:{offset}\n"
    run(code, *arguments(f"buffer:@{tmp_path}/in", "buffer:8K"), "--dump", f"1={tmp_path}/out", status=0)
    assert (tmp_path / "out").read_bytes() == (bytes(offset) + data[offset:offset + 512]).ljust(8192, b"\0")


@pytest.mark.parametrize("seed", range(4))
def test_a_wave_reads_its_own_stores_with_no_wait(seed, tmp_path):
    code = f"{PROLOGUE}global_load_b32 v2, v1, s[4:5]\n"
    for i in range(1, 5):
        code += f"v_mov_b32 v3, {i}\nglobal_store_b32 v1, v3, s[4:5]\nglobal_load_b32 v{3 + i}, v1, s[4:5]\n"
    code += "s_wait_loadcnt 0\nv_lshlrev_b32 v1, 4, v0\nglobal_store_b128 v1, v[4:7], s[6:7]\n"
    run(code, "--seed", seed, *arguments("buffer:128", "buffer:512"), "--dump", f"1={tmp_path}/out", status=0)
    assert set(struct.iter_unpack("<4I", (tmp_path / "out").read_bytes())) == {(1, 2, 3, 4)}


def test_the_lanes_of_a_flat_access_go_to_three_spaces(tmp_path):
    code = f"""{PROLOGUE}
        s_mov_b64 s[8:9], src_shared_base
        s_mov_b64 s[10:11], src_private_base
        v_mov_b32 v2, v1
        v_mov_b32 v3, s5
        v_cmp_gt_u32 vcc_lo, 20, v0
        v_cndmask_b32 v3, v3, s9, vcc_lo
        v_cmp_gt_u32 vcc_lo, 10, v0
        v_cndmask_b32 v3, v3, s11, vcc_lo
        flat_store_b32 v[2:3], v0
        flat_load_b32 v4, v[2:3]
        s_wait_loadcnt_dscnt 0
        global_store_b32 v1, v4, s[6:7]
    """
    dumps = ["--dump", f"0={tmp_path}/direct", "--dump", f"1={tmp_path}/loaded"]
    run(code, *arguments("buffer:128", "buffer:128"), *dumps, status=0)
    assert struct.unpack("<32I", (tmp_path / "loaded").read_bytes()) == tuple(range(32))
    assert struct.unpack("<32I", (tmp_path / "direct").read_bytes()) == (0,) * 20 + tuple(range(20, 32))


@pytest.mark.parametrize("seed", range(12))
def test_values_do_not_depend_on_the_machine(seed, tmp_path):
    rng = random.Random(seed)
    machine = json.loads(wavesim("run", "--print-machine").stdout)
    for figure in machine:
        if figure.endswith("line_bytes"):
            machine[figure] = rng.choice([16, 128, 1024])
        elif figure.endswith(("latency", "issue", "per_cycle", "taken")):
            machine[figure] = rng.choice([1, 7, 256])
    machine.update(gl0_bytes=4096, gl2_bytes=4096, lds_banks=rng.choice([1, 7, 64]), shader_engines=1)
    machine.update(gl1_bytes=rng.choice([0, 1, 4096]), mall_bytes=rng.choice([0, 4096]))
    (tmp_path / "machine.json").write_text(json.dumps(machine))
    (tmp_path / "in").write_bytes(struct.pack("<1024I", *range(1024)))

    def result(name, output, *specs):
        options = ["--grid", 4, "--machine", tmp_path / "machine.json", "--dump", f"{output}={tmp_path}/out"]
        wavesim("run", EXAMPLES / name, *options, "--seed", seed % 2, *arguments(*specs), status=0)
        return struct.unpack_from("<4I", (tmp_path / "out").read_bytes())

    assert result("chain.s", 0, "buffer:256", "buffer:16") == (6, 10, 14, 18)
    sums = tuple(sum(range(start, start + 256)) for start in range(0, 1024, 256))
    assert result("reduce.s", 1, f"buffer:@{tmp_path}/in", "buffer:16") == sums


@needs_llvm
def test_opencl_prints_numbers_strings_and_vectors(tmp_path):
    (tmp_path / "k.cl").write_text(
        r"""kernel void k(void) {
        int i = get_global_id(0);
        if (i == 33) printf("%d:1 %5.2f %s %v3hhd %v2hlf %lu\n", i, i * .5f, "hey", (char3)(1, -2, 3),
                            (float2)(1, 2), 1ul << 40); }"""
    )
    printed = "33:1 16.50 hey 1,-2,3 1.000000,2.000000 1099511627776\n"
    assert printed in wavesim("run", tmp_path / "k.cl", "--block", 64, status=0).stdout
