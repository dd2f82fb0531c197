"""The timed machine beside real GPUs, and well-known tunings before and after."""

import json
import shutil
import subprocess

from tests.timing import published, recorded, tunings

LIBRARY = "TensileLibrary_HH_HH_HA_Bias_SAV_UA_Type_HH_HPA_Contraction_l_Ailk_Bljk_Cijk_Dijk_gfx1201.co"
# What hipBLASLt 7.1.1's own table picks for this size, with the stagger and the mapping that it gives.
KERNEL = "*MT128x128x32*GRVWA8_GRVWB4*LBSPPA2048_LBSPPB128*MIWT4_4*PGR2_PLR0*SIA1*VWA4_VWB1*"
STAGGER_AND_SPLIT, WORKGROUP_MAPPING = (2 << 8 | 32) << 16 | 1, 1 << 16 | 8
SIDE, TILE, GEMM_TERAFLOPS = 4096, 128, (125, 129)


def compare(bench, name, least, most, ours, goal=None):
    error = ours / ((least + most) / 2) - 1
    theirs = f"{least:g}" if least == most else f"{least:g} to {most:g}"
    bench.report(f"timing: {name}", f"{ours:.4g} for {theirs}: {error:+.1%}", goal and abs(error) <= goal)


def gemm_launch(library):
    workgroups = (SIDE // TILE) ** 2
    sizes = [1, STAGGER_AND_SPLIT, WORKGROUP_MAPPING, workgroups, SIDE, SIDE, 1, SIDE]
    arguments = [f"u32:{size}" for size in sizes] + ["&D", "&D", "&A", "&B"]
    arguments += [f"u32:{SIDE}", f"u32:{SIDE * SIDE}"] * 4
    arguments += ["f32:1", "f32:0"] + ["u64:0"] * 2 + ["u32:0"] * 5
    matrix = {"type": "f16", "count": SIDE * SIDE}
    return {
        "wavesim_launch": 1,
        "program": str(library.resolve()),
        "buffers": {"A": {**matrix, "fill": 1}, "B": {**matrix, "fill": 0.5}, "D": matrix},
        "launches": [{"kernel": KERNEL, "grid": [SIDE // TILE] * 2, "block": 128, "arguments": arguments}],
        "results": {"D": {"expect": {"fill": SIDE / 2}}},
    }


def gemm(bench):
    """The whole kernel that was kept out of the fitting."""
    name = "4096^3 FP16 GEMM, TFLOPS"
    library = next(bench.data.rglob(LIBRARY), None) if bench.data else None
    if not library:
        bench.skip(f"timing: {name}", f"--data has no {LIBRARY}")
        return
    (bench.scratch / "gemm.json").write_text(json.dumps(gemm_launch(library)))
    command = [bench.wavesim, "run", bench.scratch / "gemm.json", "--format", "json", "--time-limit", "900"]
    cycles = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["cycles"]
    compare(bench, name, *GEMM_TERAFLOPS, 2 * SIDE**3 / cycles * published.GIGAHERTZ / 1000, goal=0.1)


def run(bench):
    for name, least, most, measure in published.FIGURES:
        compare(bench, name, least, most, measure(), goal=0.1)
    for trace in recorded.TRACES:
        for instruction, theirs, ours in recorded.stretches(trace, bench.scratch):
            compare(bench, f"{trace}, to {instruction.split()[0]}", theirs, theirs, ours, goal=0.15)
    theirs, ours = recorded.mixed_loop_trip()
    compare(bench, "handwritten, a trip", theirs, theirs, ours, goal=0.15)
    gemm(bench)
    for tuning in tunings.TUNINGS if shutil.which("clang-22") else []:
        before, after = (report["cycles"] for report in tuning.reports())
        bench.report(f"tuning: {tuning.name}", f"{before:,} cycles before, {after:,} after", after < before)
