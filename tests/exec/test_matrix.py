"""WMMA and SWMMAC against plain matrix products, with each layout spelt out bit by bit.

A layout maps k (the row, for C and D) to a group of 16 lanes and a field there, as AMD's matrix instruction
calculator does for RDNA4. The simulator derives them all from one rule instead.
"""

import random
import struct

import pytest

from tests.support.tools import wavesim

# By element width and depth: the bits of k that make the group, lowest first, in wave32 and in wave64. The
# other bits make the field.
DENSE = {(16, 16): ([2], [2, 3]), (8, 16): ([3], [3, 2]), (4, 16): ([3], [3]), (4, 32): ([4], [4, 3])}
SPARSE = {(16, 32): ([3], [3, 4]), (8, 32): ([4], [4, 3]), (4, 32): ([4], [4, 3]), (4, 64): ([5], [5, 4])}
RESULT = ([3], [3, 2])
ENCODE = {
    "f32": lambda x: struct.unpack("<I", struct.pack("<f", x))[0],
    "f16": lambda x: struct.unpack("<H", struct.pack("<e", x))[0],
    "bf16": lambda x: ENCODE["f32"](x) >> 16,
    "bf8": lambda x: ENCODE["f16"](x) >> 8,
    "fp8": lambda x: ENCODE["f16"](x / 256) >> 7 & 127 | (x < 0) << 7,
    "i32": lambda x: x % 2**32,
    "iu8": lambda x: x % 256,
    "iu4": lambda x: x % 16,
}
NAMES = [
    "wmma_f32_16x16x16_f16", "wmma_f32_16x16x16_bf16", "wmma_f16_16x16x16_f16", "wmma_bf16_16x16x16_bf16",
    "wmma_f32_16x16x16_fp8_bf8", "wmma_i32_16x16x16_iu8", "wmma_i32_16x16x16_iu4", "wmma_i32_16x16x32_iu4",
    "swmmac_f32_16x16x32_f16", "swmmac_f16_16x16x32_f16", "swmmac_f32_16x16x32_bf8_fp8",
    "swmmac_i32_16x16x32_iu8", "swmmac_i32_16x16x32_iu4", "swmmac_i32_16x16x64_iu4",
]


def width(type_):
    return int(type_.lstrip("bfipu"))


def select(number, bits):
    return sum((number >> bit & 1) << place for place, bit in enumerate(bits))


def pack(lines, bits, group_bits):
    """Each lane's registers as one number, and how many registers that is. `lines[i][k]` is an element."""
    lanes = [0] * 64
    field_bits = [bit for bit in range(len(lines[0]).bit_length() - 1) if bit not in group_bits]
    for i, line in enumerate(lines):
        for k, element in enumerate(line):
            lanes[16 * select(k, group_bits) + i] |= element << select(k, field_bits) * bits
    return lanes, max(bits << len(field_bits) >> 5, 1)


def pack_numbers(lines, type_, group_bits):
    return pack([[ENCODE[type_](x) for x in line] for line in lines], width(type_), group_bits)


def execute(instruction, operands, lane_count, tmp_path):
    """Loads the operands into v[8:15], v[16:23] and so on, and returns v[8:15] afterwards."""
    lines = ["s_load_b64 s[0:1], s[0:1]", "v_lshlrev_b32 v0, 7, v0", "s_wait_kmcnt 0"]
    lines += [f"global_load_b128 v[{8 + r}:{11 + r}], v0, s[0:1] offset:{4 * r}" for r in range(0, 32, 4)]
    lines += ["s_wait_loadcnt 0", instruction]
    lines += [f"global_store_b128 v0, v[{8 + r}:{11 + r}], s[0:1] offset:{4 * r}" for r in (0, 4)]
    descriptor = ["user_sgpr_kernarg_segment_ptr 1", "kernarg_size 8", "next_free_vgpr 40"]
    descriptor += ["next_free_sgpr 8", f"wavefront_size32 {int(lane_count == 32)}"]
    text = ["k:", *lines, "s_endpgm", ".amdhsa_kernel k", *(f".amdhsa_{d}" for d in descriptor)]
    source, data = tmp_path / "k.s", tmp_path / "data.bin"
    source.write_text("\n".join(text) + "\n.end_amdhsa_kernel\n")
    data.write_bytes(b"".join(lanes[i].to_bytes(32, "little") for i in range(64) for lanes in operands))
    wavesim("run", source, "--block", lane_count, "--arg", f"buffer:@{data}", "--dump", f"0={data}", status=0)
    return [int.from_bytes(data.read_bytes()[128 * i:128 * i + 32], "little") for i in range(64)]


@pytest.mark.parametrize("wave64", [False, True])
@pytest.mark.parametrize("name", NAMES)
def test_product(name, wave64, tmp_path):
    rng = random.Random(name)
    kind, result_type, shape, *types = name.split("_")
    sparse, depth, bits = kind == "swmmac", int(shape.split("x")[2]), width(types[0])
    groups = (SPARSE if sparse else DENSE)[bits, depth][wave64]

    # Small whole numbers are exact in every format. B and C are held by columns.
    a, b, c = ([[rng.randint(-3, 3) for _ in range(n)] for _ in range(16)] for n in (depth, depth, 16))
    kept = [[sorted(rng.sample(range(4), 2)) for _ in range(depth // 4)] for _ in range(16)]
    used = [range(depth)] * 16
    if sparse:
        used = [[4 * quad + at for quad, pair in enumerate(row) for at in pair] for row in kept]
    d = [[c[j][i] + sum(a[i][k] * b[j][k] for k in used[i]) for i in range(16)] for j in range(16)]

    # Half of a sparse A would not fill a register in one case, which therefore stays in 32 lanes.
    a_groups = groups[:1] if sparse and (bits, depth) == (4, 32) else groups
    a_lanes, a_count = pack_numbers(
        [[a[i][k] for k in used[i]] for i in range(16)], types[0], [bit - sparse for bit in a_groups]
    )
    b_lanes, b_count = pack_numbers(b, types[-1], groups)
    c_lanes, c_count = pack_numbers(c, result_type, RESULT[wave64])
    indices = [0] * 64
    last = f"v[8:{7 + c_count}]"
    if sparse:
        nibbles = [[low | high << 2 for low, high in row] for row in kept]
        indices, _ = pack(nibbles, 4, [bit - 2 for bit in a_groups])
        last = "v32"
        index_bits = depth >> len(a_groups)
        if index_bits < 32:
            indices, last = [index << index_bits for index in indices], "v32 index_key:1"

    signs = " neg_lo:[1,1,0]" if result_type == "i32" else ""
    instruction = f"v_{name} v[8:{7 + c_count}], v[16:{15 + a_count}], v[24:{23 + b_count}], {last}{signs}"
    result = execute(instruction, [c_lanes, a_lanes, b_lanes, indices], 64 if wave64 else 32, tmp_path)
    assert result == pack_numbers(d, result_type, RESULT[wave64])[0]
