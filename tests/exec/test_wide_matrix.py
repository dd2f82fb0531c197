"""gfx1250's WMMA against plain matrix products, with the layouts read off the tables of the CDNA5 guide."""

import random
import re
import struct

import pytest

from tests.exec import test_matrix
from tests.exec.test_matrix import pack
from tests.support.tools import wavesim

OPERAND_BYTES = 64
# Of 0, 1, 2 and 3, with the sign bit last.
SMALL = {"fp4": [0, 2, 4, 5, 8], "fp6": [0, 8, 16, 20, 32], "bf6": [0, 12, 16, 18, 32]}
ENCODE = test_matrix.ENCODE | {"f64": lambda x: struct.unpack("<Q", struct.pack("<d", x))[0]}
ENCODE |= {name: lambda x, codes=codes: codes[abs(x)] | (x < 0) * codes[4] for name, codes in SMALL.items()}
# Of 1, 2 and 4.
SCALES = {"E8": [127, 128, 129], "E5M3": [0x78, 0x80, 0x88], "E4M3": [0x38, 0x40, 0x48]}


def tiles(lines, type_, half_bit):
    """Each lane's registers as one number, and their count. This bit of k says whether a lane is past 15."""
    bits = test_matrix.width(type_)
    lanes, count = [0] * 32, 0
    for first in range(0, len(lines), 16):
        tile, size = pack([[ENCODE[type_](x) for x in line] for line in lines[first:][:16]], bits, [half_bit])
        lanes, count = [low | high << 32 * count for low, high in zip(lanes, tile)], count + size
    return lanes, count


def execute(instruction, operands, target, folder):
    """Loads the operands from v16, v32 and so on, and returns the first one's registers afterwards."""
    registers = range(0, 16 * len(operands), 4)
    lines = ["s_load_b64 s[0:1], s[0:1]", f"v_mul_u32_u24 v0, {OPERAND_BYTES * len(operands)}, v0"]
    lines += ["s_wait_kmcnt 0"]
    lines += [f"global_load_b128 v[{16 + r}:{19 + r}], v0, s[0:1] offset:{4 * r}" for r in registers]
    lines += ["s_wait_loadcnt 0", instruction, *["v_nop"] * 16]
    lines += [f"global_store_b128 v0, v[{16 + r}:{19 + r}], s[0:1] offset:{4 * r}" for r in registers[:4]]
    source, data = folder / "k.s", folder / "data.bin"
    source.write_text("\n".join([f'.amdgcn_target "amdgcn-amd-amdhsa--{target}"', *lines, "s_endpgm"]))
    numbers = [lanes[i] for i in range(32) for lanes in operands]
    data.write_bytes(b"".join(number.to_bytes(OPERAND_BYTES, "little") for number in numbers))
    wavesim("run", source, "--block", 32, "--arg", f"buffer:@{data}", "--dump", f"0={data}", status=0)
    lanes = struct.iter_unpack(f"{OPERAND_BYTES}s{OPERAND_BYTES * (len(operands) - 1)}x", data.read_bytes())
    return [int.from_bytes(words, "little") for (words,) in lanes]


@pytest.mark.parametrize(
    "name, types, half_bits, scale",
    [
        ("f32_16x16x4_f32", "f32 f32 f32 f32", (1, 1), None),
        ("f64_16x16x4_f64", "f64 f64 f64 f64", (1, 1), None),
        ("f32_16x16x32_f16", "f16 f16 f32 f32", (3, 3), None),
        ("f16_16x16x32_f16", "f16 f16 f16 f16", (3, 3), None),
        ("bf16f32_16x16x32_bf16", "bf16 bf16 f32 bf16", (3, 3), None),
        ("f32_16x16x64_fp8_bf8", "fp8 bf8 f32 f32", (3, 3), None),
        ("f16_16x16x128_bf8_fp8", "bf8 fp8 f16 f16", (3, 3), None),
        ("i32_16x16x64_iu8", "iu8 iu8 i32 i32", (3, 3), None),
        ("i32_16x16x32_iu4", "iu4 iu4 i32 i32", (4, 4), None),
        ("f32_16x16x128_f8f6f4", "bf8 fp6 f32 f32", (4, 5), None),
        ("f32_32x16x128_f4", "fp4 fp4 f32 f32", (5, 5), None),
        ("scale_f32_16x16x128_f8f6f4", "bf6 fp8 f32 f32", (5, 4), "E8"),
        ("scale16_f32_16x16x128_f8f6f4", "fp4 fp4 f32 f32", (5, 5), "E4M3"),
        ("scale_f32_32x16x128_f4", "fp4 fp4 f32 f32", (5, 5), "E5M3"),
    ],
)
def test_product(name, types, half_bits, scale, tmp_path):
    chance = random.Random(name)
    a_type, b_type, c_type, d_type = types.split()
    rows, _, depth = map(int, re.search(r"(\d+)x(\d+)x(\d+)", name).groups())
    block = 16 if "scale16" in name else 32
    a, b = ([[chance.randint(-3, 3) for _ in range(depth)] for _ in range(n)] for n in (rows, 16))
    c = [[chance.randint(-3, 3) for _ in range(16)] for _ in range(rows)]
    # By lane and block. B's are taken from the upper lanes.
    a_powers, b_powers = ([chance.choices(range(3 if scale else 1), k=8) for _ in range(32)] for _ in "ab")

    def product(i, j, k):
        return a[i][k] * b[j][k] << a_powers[i][k // block] + b_powers[16 + j][k // block]

    def columns(matrix):
        return [column for first in range(0, rows, 16) for column in zip(*matrix[first:][:16])]

    d = [[c[i][j] + sum(product(i, j, k) for k in range(depth)) for j in range(16)] for i in range(rows)]
    expected, d_count = tiles(columns(d), d_type, 3)
    operands = [tiles(a, a_type, half_bits[0]), tiles(b, b_type, half_bits[1]), tiles(columns(c), c_type, 3)]
    for powers in (a_powers, b_powers) if scale else ():
        codes = [bytes(SCALES[scale][power] for power in lane) for lane in powers]
        operands.append(([int.from_bytes(lane, "little") for lane in codes], 32 // block))
    operands.insert(0, ([0] * 32, d_count))

    names = [f"v[{16 * i}:{16 * i + count - 1}]" for i, (_, count) in enumerate(operands, 1)]
    words = ["neg_lo:[1,1,0]"] if d_type == "i32" else []
    if name.endswith("f8f6f4"):
        words += [f"matrix_a_fmt:MATRIX_FMT_{a_type.upper()}", f"matrix_b_fmt:MATRIX_FMT_{b_type.upper()}"]
    if scale:
        words += ["matrix_b_scale:MATRIX_SCALE_ROW1"]
        words += [f"matrix_{side}_scale_fmt:MATRIX_SCALE_FMT_{scale}" for side in "ab"]
    instruction = f"v_wmma_{name} {', '.join(names)} {' '.join(words)}"
    target = "gfx1251" if d_type == "f64" else "gfx1250"
    assert execute(instruction, [lanes for lanes, _ in operands], target, tmp_path) == expected


@pytest.mark.parametrize(
    "name, types, half_bit",
    [
        ("f32_16x16x64_f16", "f16 f16 f32", 3),
        ("bf16_16x16x64_bf16", "bf16 bf16 bf16", 3),
        ("f16_16x16x128_fp8_bf8", "fp8 bf8 f16", 4),
        ("i32_16x16x128_iu8", "iu8 iu8 i32", 4),
    ],
)
def test_sparse_product(name, types, half_bit, tmp_path):
    chance = random.Random(name)
    a_type, b_type, d_type = types.split()
    depth = 8 << half_bit
    a, b, c = ([chance.choices(range(-2, 3), k=k) for _ in range(16)] for k in (depth // 2, depth, 16))
    places = [[p for _ in range(depth // 4) for p in sorted(chance.sample(range(4), 2))] for _ in range(16)]
    d = [
        [c[j][i] + sum(x * b[j][k // 2 * 4 + places[i][k]] for k, x in enumerate(a[i])) for i in range(16)]
        for j in range(16)
    ]
    operands = [tiles(c, d_type, 3), tiles(a, a_type, half_bit), tiles(b, b_type, half_bit + 1)]
    operands.append(pack(places, 2, [half_bit + 1]))
    names = [f"v[{16 * i}:{16 * i + count - 1}]" for i, (_, count) in enumerate(operands, 1)]
    instruction = f"v_swmmac_{name} {', '.join(names)} {'neg_lo:[1,1,0]' * (d_type == 'i32')}"
    found = execute(instruction, [lanes for lanes, _ in operands], "gfx1250", tmp_path)
    assert found == tiles(d, d_type, 3)[0]
