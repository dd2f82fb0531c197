"""Findings in the words of the source: its variables, its lines, and where its barrier belongs."""

import pytest

from tests.run.snippets import EXAMPLES, arguments
from tests.support.tools import needs_llvm, wavesim

pytestmark = needs_llvm

# The compiler merges the stores of lines 6 and 7 into one instruction, which has no line.
TILES = """kernel __attribute__((reqd_work_group_size(128, 1, 1))) void k(global int *data, int n)
{
    local int left[128], right[128];
    int t = get_local_id(0), sum = 0;
    for (int i = 0; i < n; i++) {
        left[t] = data[t + i];
        right[t] = data[t + i + 500];
        FIRST;
        sum += right[127 - t];
        sum += left[t ^ 1];
        SECOND;
    }
    data[1000 + t] = sum;
}
"""
BARRIER = "barrier(CLK_LOCAL_MEM_FENCE)"
LAUNCH = arguments("buffer:8K", "i32:3")


def report(source, folder, *options, status=1):
    (folder / "k.cl").write_text(source)
    return wavesim("run", folder / "k.cl", *options, status=status).stdout


@pytest.mark.parametrize("seed", [0, 1001, 1002])
@pytest.mark.parametrize(
    "first, second, words",
    [("", BARRIER, "between line 6 and line 9\n"), (BARRIER, "", "after line 9, before the code comes back")],
)
def test_each_of_a_loops_barriers_has_its_own_advice(first, second, words, seed, tmp_path):
    text = report(TILES, tmp_path, f"-DFIRST={first}", f"-DSECOND={second}", *LAUNCH, "--seed", seed)
    assert f"a `barrier()` is missing {words}" in text


@pytest.mark.parametrize(
    "statement, name",
    [
        ("cells[data[t] % 2].b = t", "cells"),
        ("data[t] = counts[t ^ 64]", "counts"),
        ("atomic_inc(&counts[t ^ 64])", "counts"),
        ("counts[t ^ 64] += t", "counts"),
        ("alias[t ^ 64] = t", None),
    ],
)
def test_a_variable_in_lds_is_named_only_where_the_line_spells_it(statement, name, tmp_path):
    source = f"""kernel __attribute__((reqd_work_group_size(128, 1, 1))) void k(global int *data, int n)
    {{
        typedef struct {{ int a, b; }} pair;
        local pair cells[2];
        local int spare[4], counts[128];
        int t = get_local_id(0), *alias = n ? counts : spare;
        alias[t] = data[t];
        {statement};
        {BARRIER};
        data[t + 128] = alias[t] + cells[n % 2].b * (n > 9);
    }}"""
    text = report(source, tmp_path, *LAUNCH)
    assert f"`{name}` (LDS offset" in text if name else "` (LDS" not in text


def test_a_copy_needs_its_own_wait_and_no_fence():
    launch = ["--target", "gfx1250", "-DLATE_WAIT", *arguments(*["buffer:16K"] * 3, "u32:64")]
    text = wavesim("run", EXAMPLES / "tensor-gemm.cl", *launch, status=1).stdout
    assert "`__builtin_amdgcn_s_wait_tensorcnt()` is missing before this" in text
