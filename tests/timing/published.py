"""Published microbenchmarks of the RX 9070 XT and the Radeon AI PRO R9700, and kernels that repeat them.

A figure is the difference between a long run and a short one, which leaves out filling the caches."""

from tests.run.snippets import EXAMPLES, arguments, kernel, run

GIGAHERTZ = 2.97
KIB, MIB = 1 << 10, 1 << 20
ARGUMENTS = "s_load_b128 s[4:7], s[0:1]\ns_wait_kmcnt 0\n"
WORKGROUPS, BLOCK = 64, 256  # Four waves on each SIMD.


def loop(label, body, counter="s7"):
    test = f"s_sub_co_u32 {counter}, {counter}, 1\ns_cmp_lg_u32 {counter}, 0\ns_cbranch_scc1 .L{label}\n"
    return f".L{label}:\n{body}{test}"


def nanoseconds_a_trip(code, size, trips, *options, **fields):
    """The kernel has its buffer in s[4:5], that buffer's size in s6 and its number of trips in s7."""

    def cycles(count):
        specs = arguments(f"buffer:{size}", f"u32:{size}", f"u32:{count}")
        return run(kernel(f"{ARGUMENTS}{code}s_endpgm\n", **fields), *specs, *options, status=0)["cycles"]

    return (cycles(2 * trips) - cycles(trips)) / trips / GIGAHERTZ


def latency(size):
    """Nanoseconds for each of a chain of loads at random places, once the whole buffer has been read."""
    sweep = "global_load_b32 v2, v1, s[4:5]\ns_wait_loadcnt 0\nv_add_nc_u32 v1, 4096, v1\n"
    chain = "global_load_b32 v2, v1, s[4:5]\ns_mul_i32 s9, s9, 1664525\ns_add_co_u32 s9, s9, 1013904223\n"
    chain += "s_mul_hi_u32 s10, s9, s6\ns_and_b32 s10, s10, -128\n"
    chain += "s_wait_loadcnt 0\nv_add_nc_u32 v1, s10, v2\n"
    code = "v_lshlrev_b32 v1, 7, v0\ns_lshr_b32 s8, s6, 12\n" + loop("sweep", sweep, "s8")
    code += "v_mov_b32 v1, 0\ns_mov_b32 s9, 1\n" + loop("chain", chain * 8)
    return nanoseconds_a_trip(code, size, 250, "--block", 32) / 8


def chase(size, *options):
    """The same for a chain that goes through the buffer in order: a step of its second lap."""
    code = (EXAMPLES / "chase.s").read_text()
    specs = [*arguments(f"buffer:{size}", f"u32:{size}"), *options]
    first, both = (run(code, *specs, "--arg", f"u32:{laps}", status=0)["cycles"] for laps in (1, 2))
    return (both - first) / (size // 256) / GIGAHERTZ


def bandwidth(size, again):
    """Gigabytes a second, for a grid that reads so many bytes again and again, or new ones each time."""
    groups = 4 * WORKGROUPS
    stride = groups * BLOCK * 16
    read = f"global_load_b128 v[4:7], v1, s[4:5]\nv_add_nc_u32 v1, {stride}, v1\ns_wait_loadcnt 0\n"
    start = "v_lshlrev_b32 v1, 4, v0\n"
    lap = f"{start * again}s_mov_b32 s8, {size // stride}\n" + loop("read", read, "s8")
    code = f"v_mad_u32_u24 v0, ttmp9, {BLOCK}, v0\n{start}" + loop("lap", lap)
    return size / nanoseconds_a_trip(code, 2 * size, 1, "--grid", groups, "--block", BLOCK)


def teraflops(instruction, registers, flops, lanes=32, groups=4 * WORKGROUPS):
    """Of eight independent chains, each of which has so many `registers` from `#` on.

    It takes a full GPU to hide the branch of a loop of quick instructions."""
    firsts = range(16, 16 + 8 * registers, registers)
    start = "".join(f"v_mov_b32 v{number}, 0\n" for number in range(firsts.stop))
    body = "".join(instruction.replace("#", str(first)) + "\n" for first in firsts) * 4
    fields = {"next_free_vgpr": firsts.stop, "wavefront_size32": int(lanes == 32)}
    block = BLOCK * lanes // 32
    launch = ["--grid", groups, "--block", block]
    time = nanoseconds_a_trip(start + loop("trip", body), 4, 2, *launch, **fields)
    return groups * BLOCK // 32 * 32 * flops / time / 1000


FMA = "v_fma_f32 v#, v#, v1, v2"
FMA64 = "v_fma_f64 v[#:#+1], v[#:#+1], v[0:1], v[2:3]"
WMMA = "v_wmma_f32_16x16x16_f16 v[#:#+7], v[0:3], v[4:7], v[#:#+7]"
# The name, the least and the most that were published, and how to measure it here.
PAST_THE_MALL = ("dependent loads over 128 MiB, ns", 206, 206, lambda: chase(128 * MIB))
FIGURES = [
    ("dependent loads over 16 KiB, ns", 30.9, 30.9, lambda: latency(16 * KIB)),
    ("dependent loads over 128 KiB, ns", 65.2, 65.2, lambda: latency(128 * KIB)),
    ("dependent loads over 4 MiB, ns", 83.6, 83.6, lambda: latency(4 * MIB)),
    ("dependent loads over 64 MiB, ns", 154.8, 154.8, lambda: latency(64 * MIB)),
    PAST_THE_MALL,
    ("reading 32 MiB again and again, GB/s", 1500, 1500, lambda: bandwidth(32 * MIB, again=True)),
    ("reading from memory, GB/s", 626, 633, lambda: bandwidth(8 * MIB, again=False)),
    ("FP64 FMA, TFLOPS", 0.81, 0.85, lambda: teraflops(FMA64, 2, 2 * 32, groups=WORKGROUPS)),
    ("FP16 WMMA, TFLOPS", 203, 205, lambda: teraflops(WMMA, 8, 2 * 16**3, groups=WORKGROUPS)),
    ("FP32 FMA in wave32, TFLOPS", 25, 26, lambda: teraflops(FMA, 1, 2 * 32)),
    ("FP32 FMA in wave64, TFLOPS", 48, 49, lambda: teraflops(FMA, 1, 2 * 64, lanes=64)),
]
