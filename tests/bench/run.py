"""`wavesim run` beside llvm-mca, which times the same loop and executes nothing, and how its cost grows."""

import itertools
import json
import random
import re
import shutil
import subprocess

from tests.run.snippets import EXAMPLES, PROLOGUE, arguments

INSTRUCTIONS_TIMED = 80000
GOAL = 50
GROWTH_GOAL = 15
CLANG = "clang-22 -x cl -cl-std=CL2.0 -target amdgcn-amd-amdhsa -mcpu=gfx1201 -nogpulib -O2 -w -S".split()


def measure_rate(bench, name, *options):
    """Reports the wave instructions a second, and returns them."""
    command = [str(word) for word in (bench.wavesim, "run", *options)]
    report = subprocess.run([*command, "--format", "json"], capture_output=True, check=True).stdout
    ours = bench.measure(*command)
    rate = json.loads(report)["instructions"] / ours.cpu_seconds
    bench.report(f"run: {name}", f"{rate / 1e6:.1f} million instructions a second, {ours.peak_mib:.0f} MiB")
    return rate


def matmul(path, size, tile=16):
    buffers = [f"buffer:{4 * size * size}"] * 3
    return [path, "--grid", f"{size // tile},{size // tile}", *arguments(*buffers, f"u32:{size}")]


def compile_matmul(bench, tile, lanes, unrolled):
    source = (EXAMPLES / "matmul.cl").read_text().replace("define TILE 16", f"define TILE {tile}")
    source = source.replace("for (uint k", "for (uint k" if unrolled else '_Pragma("nounroll") for (uint k')
    path = bench.scratch / "matmul.s"
    options = ["-mwavefrontsize64"] if lanes == 64 else []
    subprocess.run([*CLANG, *options, "-I", EXAMPLES, "-", "-o", path], input=source, text=True, check=True)
    return path


def compare_with_mca(bench, path, rate):
    if not shutil.which("llvm-mca-22"):
        bench.skip("  beside llvm-mca", "llvm-mca-22 is not installed")
        return
    pattern = r"^(\.LBB\w+):(?:.*\n +;)?.*Inner Loop Header.*\n((?:.*\n)*?\s*s_cbranch\w+ \1\n)"
    loop = re.search(pattern, path.read_text(), re.M)
    (bench.scratch / "loop.s").write_text(f"{loop[1]}:\n{loop[2]}")
    length = len(re.findall(r"^\t[a-z]", loop[2], re.M))
    iterations = INSTRUCTIONS_TIMED // length
    options = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx1201", f"-iterations={iterations}"]
    options += ["-mattr=+wavefrontsize64"] if ".wavefront_size: 64" in path.read_text() else []
    peer = bench.measure("llvm-mca-22", *options, bench.scratch / "loop.s", runs=3)
    peer_rate = iterations * length / peer.cpu_seconds
    text = f"llvm-mca times {peer_rate:,.0f} a second: {rate / peer_rate:.0f} times as fast (goal {GOAL})"
    bench.report("  beside llvm-mca", text, rate >= GOAL * peer_rate)


def speed(bench):
    path = EXAMPLES / "matmul.s"
    compare_with_mca(bench, path, measure_rate(bench, "256x256 tiled matmul", *matmul(path, 256)))
    variants = list(itertools.product((16, 32), (32, 64), (True, False)))[1:]
    if not shutil.which(CLANG[0]):
        bench.skip("run: other builds of the matmul", f"{CLANG[0]} is not installed")
        variants = []
    for tile, lanes, unrolled in variants:
        path = compile_matmul(bench, tile, lanes, unrolled)
        name = f"the same, tile {tile}, wave{lanes}{'' if unrolled else ', not unrolled'}"
        compare_with_mca(bench, path, measure_rate(bench, name, *matmul(path, 256, tile)))
    measure_rate(bench, "histogram of noise", *histogram(bench, 4))


def histogram(bench, scale):
    path = bench.scratch / "noise.bin"
    path.write_bytes(random.Random(1).randbytes(scale << 20))
    options = arguments(f"buffer:@{path}", "buffer:1K", "u32:64")
    return [EXAMPLES / "histogram.s", "--grid", 64 * scale, *options]


def saxpy(bench, scale):
    buffers = [f"buffer:{scale}M"] * 2
    return [EXAMPLES / "saxpy.s", "--grid", 4096 * scale, *arguments("f32:2", *buffers)]


def chase(bench, scale):
    return [EXAMPLES / "chase.s", *arguments(f"buffer:{8 * scale}M", f"u32:{8 * scale << 20}", "u32:1")]


def straight_code(bench, scale):
    step = "global_load_b32 v2, v1, s[4:5] offset:{0}\ns_wait_loadcnt 0\nv_add_nc_u32 v3, {0}, v2\n"
    path = bench.scratch / "straight.s"
    path.write_text(PROLOGUE + "".join(step.format(4 * i) for i in range(20000 * scale)) + "s_endpgm\n")
    return [path, "--grid", 4]


def global_histogram(bench, scale):
    code = "v_lshl_add_u32 v1, ttmp9, 10, v1\nglobal_load_b32 v2, v1, s[4:5]\ns_wait_loadcnt 0\n"
    code += "v_and_b32 v2, 0x3fffc, v2\nglobal_atomic_add_u32 v2, v0, s[6:7] scope:SCOPE_DEV\n"
    (bench.scratch / "bins.s").write_text(PROLOGUE + code)
    (bench.scratch / "noise.bin").write_bytes(random.Random(1).randbytes(scale << 20))
    options = arguments(f"buffer:@{bench.scratch}/noise.bin", "buffer:256K")
    return [bench.scratch / "bins.s", "--grid", 1024 * scale, "--block", 256, *options]


def ticket_lock(bench, scale):
    code = "s_mov_b32 exec_lo, 1\nv_mov_b32 v2, 1\n"
    code += "global_atomic_add_u32 v3, v1, v2, s[4:5] th:TH_ATOMIC_RETURN scope:SCOPE_DEV\n.Lpoll:\n"
    code += "global_load_b32 v4, v1, s[4:5] offset:4 scope:SCOPE_DEV\ns_wait_loadcnt 0\n"
    code += "v_cmp_ne_u32 vcc_lo, v3, v4\ns_cbranch_vccnz .Lpoll\n"
    code += "global_store_b32 v1, v3, s[6:7]\ns_wait_storecnt 0\n"
    code += "global_atomic_add_u32 v1, v2, s[4:5] offset:4 scope:SCOPE_DEV\n"
    (bench.scratch / "ticket.s").write_text(PROLOGUE + code)
    return [bench.scratch / "ticket.s", "--grid", 400 * scale]


GROWTH = {
    "matmul's work": lambda bench, scale: matmul(EXAMPLES / "matmul.s", {1: 208, 10: 448}[scale]),
    "grid of saxpy": saxpy,
    "histogram's input": histogram,
    "global histogram's input": global_histogram,
    "workgroups at a ticket lock": ticket_lock,
    "chased buffer": chase,
    "chain of workgroups": lambda bench, scale: [EXAMPLES / "chain.s", "--grid", 300 * scale],
    "program": straight_code,
}


def growth(bench):
    for name, options in GROWTH.items():
        small, large = (bench.measure(bench.wavesim, "run", *options(bench, n), runs=3) for n in (1, 10))
        time, memory = large.cpu_seconds / small.cpu_seconds, large.peak_mib / small.peak_mib
        text = f"{time:.1f} times the time ({large.cpu_seconds:.2f} s), {memory:.1f} times the memory "
        text += f"({large.peak_mib:.0f} MiB) (goal {GROWTH_GOAL})"
        bench.report(f"run: ten times the {name}", text, max(time, memory) <= GROWTH_GOAL)


def run(bench):
    speed(bench)
    growth(bench)
