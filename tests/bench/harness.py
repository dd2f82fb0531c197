"""Times whole processes side by side.

Each module in this folder has a `run(bench)`; scripts/bench calls them."""

import os
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from tests.support.tools import WAVESIM


@dataclass(frozen=True)
class Measurement:
    seconds: float  # Wall time: the median of the runs.
    cpu_seconds: float  # User and system time: the least of the runs, which other load disturbs the least.
    peak_mib: float


class Bench:
    def __init__(self, scratch, data):
        self.scratch = Path(scratch)
        self.data = data  # A folder of third-party inputs, or None.
        self.wavesim = WAVESIM
        self.missed = []

    def measure(self, *command, runs=5, one_core=True, statuses=(0,)):
        """Runs the command with its output discarded. It must exit with one of `statuses`."""
        command = [str(word) for word in command]
        cores = os.sched_getaffinity(0)
        if one_core:
            os.sched_setaffinity(0, {max(cores)})
        try:
            samples = [self._once(command, statuses) for _ in range(runs)]
            peak = self._peak_mib(command)
        finally:
            os.sched_setaffinity(0, cores)
        return Measurement(
            statistics.median(wall for wall, _ in samples), min(cpu for _, cpu in samples), peak
        )

    @staticmethod
    def _once(command, statuses):
        discard = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
        start = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ, file_actions=discard), 0)
        wall = time.perf_counter() - start
        assert os.waitstatus_to_exitcode(status) in statuses, f"{command} exited with status {status}"
        return wall, usage.ru_utime + usage.ru_stime

    def _peak_mib(self, command):
        # A child of this process would be charged with Python's own memory.
        report = self.scratch / "peak.txt"
        subprocess.run(
            ["time", "-qf", "%M", "-o", report, *command],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        return int(report.read_text()) / 1024

    def report(self, name, text, met=None):
        """Prints a figure. `met` says whether it meets its goal, if it has one."""
        print(f"{name:<52} {text}{'' if met in (None, True) else '   MISSED'}", flush=True)
        if met is False:
            self.missed.append(name)

    def compare(self, name, ours, peer_name, peer, goal=None):
        """Prints the ratio of two Measurements' CPU times, and whether it reaches `goal`."""
        ratio = peer.cpu_seconds / ours.cpu_seconds
        text = f"{ours.cpu_seconds * 1e3:.1f} ms, {ours.peak_mib:.0f} MiB; "
        text += f"{peer_name} {peer.cpu_seconds * 1e3:.0f} ms: {ratio:.1f} times as fast"
        self.report(name, text + (f" (goal {goal})" if goal else ""), goal and ratio >= goal)

    def skip(self, name, why):
        self.report(name, f"not measured: {why}")
