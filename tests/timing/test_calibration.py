"""The machine against what was published and recorded on real GPUs."""

import pytest

from tests.timing import published, recorded


@pytest.mark.parametrize("name, least, most, measure", published.FIGURES)
def test_published_figure(name, least, most, measure):
    assert measure() == pytest.approx((least + most) / 2, rel=0.1)


@pytest.mark.parametrize("name", recorded.TRACES)
def test_every_stretch_of_a_recorded_trace(name, tmp_path):
    _, theirs, ours = zip(*recorded.stretches(name, tmp_path))
    assert len(ours) >= 5 and ours == pytest.approx(theirs, rel=0.15)


def test_a_trip_of_the_mixed_loop():
    theirs, ours = recorded.mixed_loop_trip()
    assert ours == pytest.approx(theirs, rel=0.15)
