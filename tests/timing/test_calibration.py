"""The machine against what was published and recorded on real GPUs."""

import pytest

from tests.timing import published, recorded


@pytest.mark.parametrize("name, least, most, measure", published.FIGURES, ids=[row[0] for row in published.FIGURES])
def test_published_figure(name, least, most, measure):
    assert measure() == pytest.approx((least + most) / 2, rel=0.1)


@pytest.mark.parametrize("name", recorded.TRACES)
def test_every_stretch_of_a_recorded_trace(name, tmp_path):
    stretches = list(recorded.stretches(name, tmp_path))
    assert len(stretches) >= 7
    assert [ours for _, _, ours in stretches] == pytest.approx([theirs for _, theirs, _ in stretches], rel=0.15)
