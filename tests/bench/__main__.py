import argparse
import importlib
import sys
import tempfile
from pathlib import Path

from tests.bench.harness import Bench

HELPERS = {"harness", "opencl"}
AREAS = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py") if path.stem not in HELPERS)

parser = argparse.ArgumentParser(prog="scripts/bench", description="Measure wavesim beside its peers.")
parser.add_argument("areas", nargs="*", metavar="AREA", help=f"any of {', '.join(AREAS)}; all by default")
parser.add_argument("--data", type=Path, help="a folder of third-party inputs (see docs/performance.md)")
arguments = parser.parse_args()

with tempfile.TemporaryDirectory() as scratch:
    bench = Bench(scratch, arguments.data)
    for area in arguments.areas or AREAS:
        importlib.import_module(f"tests.bench.{area}").run(bench)
sys.exit(1 if bench.missed else 0)
