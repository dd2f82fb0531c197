"""The shortcuts for speed change nothing."""

import random

import pytest

from tests.run.snippets import EXAMPLES, arguments
from tests.support.tools import wavesim_json


@pytest.mark.parametrize("seed", [0, 1])
def test_tiled_loads_give_the_same_values_and_figures_the_long_way(seed, tmp_path):
    (tmp_path / "in").write_bytes(random.Random(seed).randbytes(4096))
    launch = ["--grid", "2,2", *arguments(*[f"buffer:@{tmp_path}/in"] * 3, "u32:32"), "--seed", seed]
    short = wavesim_json("run", EXAMPLES / "matmul.s", *launch, "--dump", f"2={tmp_path}/short")
    long = wavesim_json("run", EXAMPLES / "matmul.s", *launch, "--dump", f"2={tmp_path}/long", "--no-shortcuts")
    assert short == long and short["lds"]["accesses"] > 0
    assert (tmp_path / "short").read_bytes() == (tmp_path / "long").read_bytes()
