"""The machine against what was published and recorded on real GPUs."""

import json

import pytest

from tests.run.snippets import PROLOGUE
from tests.support.tools import wavesim_json
from tests.timing import published, recorded


@pytest.mark.parametrize(
    "name, least, most, measure", [row for row in published.FIGURES if row is not published.PAST_THE_MALL]
)
def test_published_figure(name, least, most, measure):
    assert measure() == pytest.approx((least + most) / 2, rel=0.1)


def test_loads_past_the_mall_with_every_size_a_sixteenth(tmp_path):
    machine = tmp_path / "machine.json"
    machine.write_text(json.dumps({"gl2_bytes": 512 * published.KIB, "mall_bytes": 4 * published.MIB}))
    ours = published.chase(8 * published.MIB, "--machine", machine)
    assert ours == pytest.approx(published.PAST_THE_MALL[1], rel=0.1)


@pytest.mark.parametrize("name", recorded.TRACES)
def test_every_stretch_of_a_recorded_trace(name, tmp_path):
    _, theirs, ours = zip(*recorded.stretches(name, tmp_path))
    assert len(ours) >= 5 and ours == pytest.approx(theirs, rel=0.15)


def test_a_trip_of_the_mixed_loop():
    theirs, ours = recorded.mixed_loop_trip()
    assert ours == pytest.approx(theirs, rel=0.15)


@pytest.mark.parametrize(
    "mall_bytes, options, hits", [(1 << 20, [], 1), (1 << 20, ["--seeds", 3], 1), (1 << 17, [], 0.5)]
)
def test_a_launch_finds_what_the_one_before_left_in_the_mall(mall_bytes, options, hits, tmp_path):
    code = f"{PROLOGUE}v_lshl_or_b32 v1, ttmp9, 10, v1\nglobal_load_b32 v2, v1, s[4:5]\ns_endpgm\n"
    (tmp_path / "read.s").write_text(code)
    launch = {"grid": 256, "block": 256, "arguments": ["&x", "&x"]}
    launches = {"program": "read.s", "buffers": {"x": {"count": 1 << 18}}, "launches": [launch] * 2}
    (tmp_path / "twice.json").write_text(json.dumps({"wavesim_launch": 1, **launches}))
    (tmp_path / "machine.json").write_text(json.dumps({"mall_bytes": mall_bytes}))
    report = wavesim_json("run", tmp_path / "twice.json", "--machine", tmp_path / "machine.json", *options)
    rates = [launch["caches"]["MALL"]["hit_rate"] for launch in report["launches"]]
    assert rates == pytest.approx([0, hits], abs=0.01)
