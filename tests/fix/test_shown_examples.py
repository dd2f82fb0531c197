"""The examples that the manual uses to show `fix`."""

import struct

from tests.run.snippets import EXAMPLES, arguments, line_of, places, run
from tests.support.tools import wavesim, wavesim_json


def test_the_dropped_fence_is_found_shown_and_mended():
    code = (EXAMPLES / "loop-barrier.s").read_text()
    launch = ["--block", 256, *arguments("buffer:8K", "u32:4"), "--allow", "unwritten-value"]
    barrier = line_of(code, "s_barrier_signal")
    assert places(wavesim_json("check", "-", stdin=code, status=1)) == [("barrier-lds-store", barrier)]
    assert places(run(code, *launch, status=1)) == [("lds-race", barrier)]
    assert "[lds-race]" in wavesim("view", "-", "--text", *launch, stdin=code).stdout

    mended = wavesim("fix", "-", stdin=code, status=0).stdout
    assert run(mended, *launch, status=0)["findings"] == []


def test_blunter_waits_cost_more_and_compute_the_same(tmp_path):
    (tmp_path / "threes").write_bytes(struct.pack("<32I", *[3] * 32))
    (tmp_path / "one").write_bytes(struct.pack("<I", 1))
    launch = arguments(f"buffer:@{tmp_path}/one", "buffer:128", f"buffer:@{tmp_path}/threes")
    cycles = []
    for options in ([], ["--precise-memory"], ["--force-zero"]):
        code = wavesim("fix", *options, EXAMPLES / "cas-loop.s", status=0).stdout
        cycles.append(run(code, *launch, "--dump", f"0={tmp_path}/product", status=0)["cycles"])
        assert (tmp_path / "product").read_bytes() == struct.pack("<I", 3**32 % 2**32)
    assert cycles[0] < cycles[1] < cycles[2]
