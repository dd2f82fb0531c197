"""The machine against what was published and recorded on real GPUs."""

import pytest

from tests.timing import published, recorded


@pytest.mark.parametrize("name, least, most, measure", published.FIGURES, ids=[row[0] for row in published.FIGURES])
def test_published_figure(name, least, most, measure):
    assert measure() == pytest.approx((least + most) / 2, rel=0.1)


@pytest.mark.parametrize("name", recorded.TRACES)
def test_every_stretch_of_a_recorded_trace(name, tmp_path):
    stretches = list(recorded.stretches(name, tmp_path))
    assert len(stretches) >= 5
    assert [ours for _, _, ours in stretches] == pytest.approx([theirs for _, theirs, _ in stretches], rel=0.15)


def test_a_trip_of_the_mixed_loop():
    theirs, ours = recorded.mixed_loop_trip()
    assert ours == pytest.approx(theirs, rel=0.15)
