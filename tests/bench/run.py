"""`wavesim run` beside Oclgrind, which finds races in the same source, and pocl, which runs it natively.
Then how its cost grows."""

import array
import random
import shutil
import subprocess

from tests.bench.opencl import KERNELS, Launch, time_in_pocl
from tests.run.snippets import EXAMPLES, PROLOGUE, arguments
from tests.support.kernels import compile_for_gpu

TIMED_GOAL, UNTIMED_GOAL, TWO_CORES_GOAL, GROWTH_GOAL = 40, 100, 1.6, 15


def noise(size):
    return random.Random(1).randbytes(size)


def floats(count):
    return array.array("f", iter(noise(count))).tobytes()


def launches(scale):
    """At a scale of 1, each takes Oclgrind a few seconds."""
    side, words = 256 * scale, (1 << 18) * scale**2
    return [
        Launch("matmul", (side // 16, side // 16), (16, 16), [floats(side**2)] * 2, 4 * side**2, [side]),
        Launch("stencil", (side // 4, side // 4), (16, 16), [floats(16 * side**2)], 64 * side**2, [4 * side]),
        Launch("reduction", (words // 256, 1), (256, 1), [noise(4 * words)], words // 64),
        Launch("scan", (words // 256, 1), (256, 1), [noise(4 * words)], 4 * words),
        Launch("histogram", (words // 4096, 1), (256, 1), [noise(4 * words)], 1024, [64]),
    ]


def speed(bench):
    assembly = compile_for_gpu(KERNELS.read_text(), "gfx1201", "-O2", "-ffp-contract=on", language="cl")
    for launch, larger in zip(launches(1), launches(2)):
        command = [bench.wavesim, "run", assembly, *launch.wavesim_options(bench.scratch)]
        timed, untimed = bench.measure(*command), bench.measure(*command, "--untimed", "-j1")
        if shutil.which("oclgrind-kernel"):
            options = ["--data-races", "--num-threads", 1, launch.oclgrind_file(bench.scratch)]
            peer = bench.measure("oclgrind-kernel", *options, runs=1)
            bench.compare(f"run: {launch.kernel}", timed, "Oclgrind", peer, TIMED_GOAL)
            bench.compare("  untimed", untimed, "Oclgrind", peer, UNTIMED_GOAL)
        else:
            bench.skip(f"run: {launch.kernel}", "Oclgrind is not installed")
        compare_with_pocl(bench, launch, command, untimed)
        command = [bench.wavesim, "run", assembly, *larger.wavesim_options(bench.scratch), "--untimed"]
        one, two = (bench.measure(*command, "-j", jobs, one_core=False).seconds for jobs in (1, 2))
        text = f"{two * 1e3:.0f} ms, {one / two:.2f} times as fast as on one (goal {TWO_CORES_GOAL})"
        bench.report("  a larger one on two cores", text, one >= TWO_CORES_GOAL * two)


def compare_with_pocl(bench, launch, command, untimed):
    native = time_in_pocl(launch)
    if not native:
        bench.skip("  beside pocl", "pocl is not installed")
        return
    seconds, result = native
    dump = bench.scratch / "result.bin"
    options = ["--untimed", "--dump", f"{len(launch.inputs)}={dump}"]
    subprocess.run([*map(str, command), *options], stdout=subprocess.DEVNULL, check=True)
    text = f"its kernel alone takes {seconds * 1e3:.1f} ms: {untimed.cpu_seconds / seconds:.0f} times as fast"
    bench.report("  pocl, which judges nothing", text, None)
    assert dump.read_bytes() == result, f"{launch.kernel} gives other values than in pocl"


def matmul(size):
    buffers = [f"buffer:{4 * size * size}"] * 3
    grid = f"{size // 16},{size // 16}"
    return [EXAMPLES / "matmul.s", "--grid", grid, *arguments(*buffers, f"u32:{size}")]


def histogram(bench, scale):
    path = bench.scratch / "noise.bin"
    path.write_bytes(noise(scale << 20))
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
    (bench.scratch / "noise.bin").write_bytes(noise(scale << 20))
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


def look_back(bench, scale):
    """Each workgroup's lanes poll the flags of the 32 before it, and read their data."""
    code = "v_lshlrev_b32 v2, 2, ttmp9\nglobal_store_b32 v2, v2, s[6:7] offset:128\ns_wait_storecnt 0\n"
    code += "v_mov_b32 v3, 1\nglobal_store_b32 v2, v3, s[4:5] offset:128 scope:SCOPE_DEV\n"
    code += "v_add_nc_u32 v4, v1, v2\nv_cmpx_le_u32 128, v4\n.Lpoll:\n"
    code += "global_load_b32 v5, v4, s[4:5] scope:SCOPE_DEV\ns_wait_loadcnt 0\nv_cmp_eq_u32 vcc_lo, 0, v5\n"
    code += "s_cbranch_vccnz .Lpoll\nglobal_inv scope:SCOPE_DEV\nglobal_load_b32 v5, v4, s[6:7]\n"
    code += "s_wait_loadcnt 0\ns_mov_b32 exec_lo, 1\n"
    code += "global_store_b32 v2, v3, s[4:5] offset:128 scope:SCOPE_DEV\n"
    (bench.scratch / "look-back.s").write_text(PROLOGUE + code)
    return [bench.scratch / "look-back.s", "--grid", 2000 * scale]


GROWTH = {
    "matmul's work": lambda bench, scale: matmul({1: 208, 10: 448}[scale]),
    "grid of saxpy": saxpy,
    "histogram's input": histogram,
    "global histogram's input": global_histogram,
    "workgroups at a ticket lock": ticket_lock,
    "workgroups in a look-back": look_back,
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
