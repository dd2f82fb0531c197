"""Random arithmetic instructions, with their constants and modifiers spelt in many ways, and a kernel that
records what each of them computes. llvm-mc supplies the mnemonics, and says which lines are legal."""

import itertools
import re
import struct

from tests.support.tools import llvm

SOURCES, RESULT = (0, 4, 8), 16
INLINE = ["0", "1", "-1", "-16", "64", "0.5", "-0.5", "1.0", "-2.0", "4.0"]
INLINE += ["0.15915494", "0.15915494309189532"]
BITS = ["0x3c00", "0xc000", "0x3118", "0x3f80", "0xffff", "0xfff0", "0x3c003c00", "0x3f803f80", "0x3f800000"]
BITS += ["0x3e22f983", "0x3ff00000", "0x3ff0000000000000", "0xffffffff", "0xfffffff0", "0x80000000"]
WIDE_BITS = ["0x123456789", "0xffffffffffffff00", "lit64(7)"]
LITERALS = ["65", "-17", "-1000", "1.5", "-0.0", "0.1", "-3e4", "1e-7", "0x12345678"]
DECORATIONS = ["{}"] * 6 + ["-{}", "|{}|", "-|{}|", "neg({})", "abs({})"]
ONLY_SHORT = [
    f"v_fmaak_{kind} v16{half}, v0{half}, v4{half}, 0x4100" for kind, half in [("f32", ""), ("f16", ".l")]
]
ONLY_SHORT += ["v_fmamk_f32 v16, v0, s4, v8", "v_fmamk_f16 v16.l, v0.l, s4, v8.l"]
ONLY_SHORT += ["v_pk_fmac_f16 v16, v0, v4"]
ONLY_SHORT += [
    f"v_dual_{name} v16, v0, v4 :: v_dual_mov_b32 v17, v1"
    for name in ("dot2acc_f32_f16", "dot2acc_f32_bf16", "fmac_f32", "mul_dx9_zero_f32")
]
# They change control or other registers, or are not executed.
LEFT_OUT = re.compile(
    "pc_[bi]64|rfe|movrel|swap|barrier|sendmsg|alloc|sleep|illegal|nop|flush|mma|qsad|"
    "cvt_scale|cvt_sr_pk|cvt_sr_..8_f16|perm_pk|cycles"
)
UNKNOWN_ON_GFX1250 = re.compile(r"\w+(fp8|add_m..|m..3_[iu])\w* .* clamp")

PROLOGUE = """.amdgcn_target "amdgcn-amd-amdhsa--{}"
.globl k
.type k,@function
k:
s_load_b128 s[20:23], s[0:1], 0
v_lshlrev_b32 v20, 6, v0
v_lshlrev_b32 v21, 4, v0
s_wait_kmcnt 0
s_load_b512 s[0:15], s[22:23], 0
global_load_b128 v[0:3], v20, s[22:23]
global_load_b128 v[4:7], v20, s[22:23] offset:16
global_load_b128 v[8:11], v20, s[22:23] offset:32
s_wait_kmcnt 0
s_wait_loadcnt 0
"""
STEP = """v_dual_mov_b32 v16, v3 :: v_dual_mov_b32 v17, v2
v_dual_mov_b32 v18, v3 :: v_dual_mov_b32 v19, v2
s_mov_b64 s[16:17], s[14:15]
s_mov_b64 vcc, s[12:13]
s_cmp_lt_u32 s12, s13
{}
s_cselect_b32 s18, exec_lo, 1
s_mov_b32 exec_lo, -1
v_xor3_b32 v18, s16, s18, v18
v_xor3_b32 v19, s17, vcc_lo, v19
global_store_b128 v21, v[16:19], s[20:21] offset:{}
"""
STEP_BYTES = 32 * 16
EPILOGUE = """s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
.amdhsa_next_free_vgpr 24
.amdhsa_next_free_sgpr 24
.amdhsa_user_sgpr_kernarg_segment_ptr 1
.amdhsa_float_denorm_mode_32 3
.end_amdhsa_kernel
"""


def options(target):
    return ["-triple=amdgcn-amd-amdhsa", f"-mcpu={target}", "-mattr=+real-true16"]


def encodings():
    for file, count in itertools.product([256, 0], [3, 2, 1]):
        sources = sum(file + source << 9 * i for i, source in enumerate(SOURCES[:count]))
        yield from ((0xD4000000 | op << 16 | RESULT, sources) for op in range(0x400))  # VOP3
        yield from ((0xD4000000 | op << 16 | 126, sources) for op in range(0x80, 0x100))  # v_cmpx
        yield from ((0xCC004000 | op << 16 | RESULT, sources | 3 << 27) for op in range(0x80))  # VOP3P
    nop = 0xBF800000
    yield from ((0x80000400 | op << 23 | RESULT << 16, nop) for op in range(0x60))  # SOP2
    yield from ((0xBE800000 | op << 8 | RESULT << 16, nop) for op in range(0x80))  # SOP1
    yield from ((0xBF000400 | op << 16, nop) for op in range(0x80))  # SOPC


def templates(target):
    """One instruction for each mnemonic, with registers for sources."""
    words = "".join(f"[{' '.join(map(hex, struct.pack('<II', *pair)))}]\n" for pair in encodings())
    found = {}
    listing = llvm("llvm-mc", "-disassemble", *options(target), stdin=words, check=False).stdout
    for line in listing.splitlines():
        if re.match(r"\s*[sv]_\w+ [sv]", line) and "/*" not in line and not LEFT_OUT.search(line):
            found.setdefault(line.split()[0], line.strip())
    # The scalar result of the forms that have two was left at s0, which is a source.
    return [re.sub(r"^(v_\S+ v\S+) s0,(?= v)", r"\1 vcc_lo,", line) for line in found.values()] + ONLY_SHORT


def respell(line, chance):
    # An instruction has room for one literal, so it gets either that or inline constants.
    literal = "0x4100" if re.search("fma[am]k", line) else chance.choice(BITS + WIDE_BITS + LITERALS)
    # LLVM 22 prints the inline floats of v_pk_fmac_f16 as reals, but assembles those to other values.
    constants = chance.choice([[literal], INLINE[:5] if "pk_fmac" in line else INLINE])
    if chance.random() < 0.1 and line.count(",") == 2:
        return re.sub(r"\b[sv]0\b(\.l)?", chance.choice(["lit(1.0)", "lit(-1)"]), line, count=1)

    def source(match):
        decoration = chance.choice(DECORATIONS if re.search("_b?f(16|32|64)|cndmask|mov", line) else ["{}"])
        if chance.random() < 0.5:
            return decoration.format(match[0].replace(".l", chance.choice([".l", ".h"])))
        # The short encodings have no modifiers, so there the assembler would make another constant of it.
        spelling = chance.choice(constants)
        return decoration.format(spelling) if re.fullmatch(r"\d\.\d|\d\d?", spelling) else spelling

    line = re.sub(r"\b[sv](\[[048]:\d+\]|[048]\b(\.l)?)", source, line)
    if chance.random() < 0.5:
        line = line.replace("_e64", "")
    bits = ",".join(chance.choice("01") for _ in range(line.count(",")))
    lists = [f" {name}:[{bits}]" for name in ("op_sel", "op_sel_hi", "neg_lo", "neg_hi")]
    others = ["", "", "", " clamp", " mul:2", " div:2"]
    return line + chance.choice(lists + others if re.match("v_(pk|dot|fma_mix)", line) else others)


def legal(lines, target):
    lines = [line for line in lines if target == "gfx1201" or not UNKNOWN_ON_GFX1250.match(line)]
    text = "\n".join(lines)
    complaints = llvm("llvm-mc", *options(target), "-filetype=null", stdin=text, check=False).stderr
    refused = {int(number) for number in re.findall(r"^<stdin>:(\d+):\d+: error", complaints, re.M)}
    return [line for number, line in enumerate(lines, 1) if number not in refused]


def kernel(lines, target):
    """Takes a buffer of STEP_BYTES for each line, and 2 KiB of inputs."""
    step = STEP + ("s_wait_xcnt 0\n" if target == "gfx1250" else "")
    steps = (step.format(line, i * STEP_BYTES) for i, line in enumerate(lines))
    return PROLOGUE.format(target) + "".join(steps) + EPILOGUE
