import pytest

from tests.check.shapes import SHAPES, kernel
from tests.support.tools import wavesim_json

SIZE = 30_000


@pytest.mark.parametrize("shape", SHAPES)
def test_a_large_kernel_is_decided(shape):
    """The analysis gives up, as undecided, if its work outgrows the kernel."""
    summary = wavesim_json("check", "--max-findings=0", "-", stdin=kernel(shape, SIZE))["summary"]
    errors = {"findings": SIZE // 3, "barriers": SIZE // 3 - 1}.get(shape, 0)
    assert (summary["kernels"], summary["undecided"], summary["errors"]) == (1, 0, errors)
