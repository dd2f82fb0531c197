"""What `wavesim exec` costs a program before its kernels do any work."""

from tests.hip.programs import program

LAUNCHES = 20000
START_GOAL_MS = 20
LAUNCH_GOAL_US = 200


def run(bench):
    command = [bench.wavesim, "exec", "--", program(), "launches"]
    empty, first, many = (bench.measure(*command, count) for count in (0, 1, LAUNCHES + 1))
    spread = bench.measure(*command[:-1], "streams", LAUNCHES + 1)
    start = empty.cpu_seconds * 1e3
    text = f"{start:.1f} ms, {empty.peak_mib:.0f} MiB (goal {START_GOAL_MS})"
    bench.report("exec: a program that launches nothing", text, start <= START_GOAL_MS)
    bench.report("exec: with one launch", f"{first.cpu_seconds * 1e3:.1f} ms, {first.peak_mib:.0f} MiB")
    for name, cost in ("launch of one work-item", many), ("launch and event, on 16 streams", spread):
        each = (cost.cpu_seconds - first.cpu_seconds) / LAUNCHES * 1e6
        text = f"{each:.0f} us, {cost.peak_mib:.0f} MiB (goal {LAUNCH_GOAL_US})"
        bench.report(f"exec: each further {name}", text, each <= LAUNCH_GOAL_US)
