"""How often `wavesim run` is wrong about the generated kernels with known truth, in every build."""

import os
from collections import Counter

from tests.idioms.accesses import access_case
from tests.idioms.case import all_builds
from tests.idioms.catalogue import IDIOMS, idiom_cases
from tests.idioms.judge import RIGHT, SCHEDULES, verdicts

ACCESS_CASES = 40
FAULTS_FOR_EACH_MISS, KERNELS_FOR_EACH_ERROR = 50, 100


def run(bench):
    broken, right = Counter(), Counter()
    for build in all_builds(int(os.environ.get("WAVESIM_IDIOM_SEED", 0))):
        cases = [case for name in IDIOMS for case in idiom_cases(name, build)]
        cases += [access_case(number, build) for number in range(ACCESS_CASES)]
        judged = verdicts(cases, build, bench.scratch)
        for case in cases:
            verdict = judged[case.kernel]
            (broken if case.results is None else right)[verdict] += 1
            if verdict not in RIGHT:
                bench.report(f"idioms: {case.kernel}", f"{verdict} in {build}")

    missed_at_first = broken["missed"] + broken["found in another schedule"]
    bench.report(
        f"idioms: {broken.total()} faults",
        f"{missed_at_first} missed in one schedule and {broken['missed']} in {SCHEDULES}; "
        f"{broken['warning']} are warnings at first",
        missed_at_first * FAULTS_FOR_EACH_MISS <= broken.total(),
    )
    bench.report(
        f"idioms: {right.total()} correct kernels",
        ", ".join(f"{count} {verdict}" for verdict, count in right.most_common()),
        right["false error"] * KERNELS_FOR_EACH_ERROR <= right.total() and not right["wrong result"],
    )
