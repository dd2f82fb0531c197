"""The example kernels compute the right values with no finding, and are reported when a step is removed."""

import random
import re
import struct

import pytest

from tests.run.snippets import EXAMPLES, arguments, line_of, places, run, without

RANDOM = random.Random(5)
README = (EXAMPLES / "README.md").read_text()


def source(name):
    return (EXAMPLES / f"{name}.s").read_text()


@pytest.fixture(params=[("rx9070xt", 0), ("rx9060xt", 7)], ids=lambda param: param[0])
def compute(request, tmp_path):
    """Runs an example on lists of (struct code, values) or plain specs, and returns one buffer's values."""

    def compute(name, grid, specs, output, code):
        specs = list(specs)
        for index, spec in enumerate(specs):
            if not isinstance(spec, str):
                (tmp_path / str(index)).write_bytes(struct.pack(f"<{len(spec[1])}{spec[0]}", *spec[1]))
                specs[index] = f"buffer:@{tmp_path}/{index}"
        machine, seed = request.param
        options = ["--grid", grid, "--machine", machine, "--seed", seed, "--dump", f"{output}={tmp_path}/out"]
        assert run(source(name), *options, *arguments(*specs), status=0)["findings"] == []
        return [value for value, in struct.iter_unpack(f"<{code}", (tmp_path / "out").read_bytes())]

    return compute


def numbers(count, below):
    return [RANDOM.randrange(below) for _ in range(count)]


def test_saxpy(compute):
    x, y = numbers(640, 999), numbers(640, 999)
    assert compute("saxpy", 10, ["f32:0.5", ("f", x), ("f", y)], 2, "f") == [a / 2 + b for a, b in zip(x, y)]


def test_reduction(compute):
    values = numbers(256 * 300, 1 << 20)
    sums = [sum(values[start:start + 256]) for start in range(0, len(values), 256)]
    assert compute("reduce", 300, [("I", values), "buffer:1200"], 1, "I") == sums


def test_histogram(compute):
    values = numbers(256 * 3 * 5, 256)
    counts = [values.count(value) for value in range(256)]
    assert compute("histogram", 5, [("B", values), "buffer:1K", "u32:3"], 1, "I") == counts


@pytest.mark.parametrize("name, code", [("matmul", "f"), ("wmma", "e")])
def test_matrix_product(compute, name, code):
    n = 48
    a, b = numbers(n * n, 16), numbers(n * n, 16)
    product = [sum(a[i * n + k] * b[k * n + j] for k in range(n)) for i in range(n) for j in range(n)]
    assert compute(name, "3,3", [(code, a), (code, b), f"buffer:{4 * n * n}", f"u32:{n}"], 2, "f") == product


def test_the_tensor_gemm_and_its_late_wait(tmp_path):
    n = 96
    a, b = numbers(n * n, 16), numbers(n * n, 16)
    for name, values in ("a", a), ("b", b):
        (tmp_path / name).write_bytes(struct.pack(f"{n * n}e", *values))
    specs = arguments(f"buffer:@{tmp_path}/a", f"buffer:@{tmp_path}/b", f"buffer:{4 * n * n}", f"u32:{n}")
    launch = ["--grid", "3,3", *specs, "--dump", f"2={tmp_path}/c"]
    assert run(source("tensor-gemm"), *launch, status=0)["findings"] == []
    product = [sum(a[i * n + k] * b[j * n + k] for k in range(n)) for i in range(n) for j in range(n)]
    assert (tmp_path / "c").read_bytes() == struct.pack(f"{n * n}f", *product)
    late = source("tensor-gemm-late-wait")
    assert places(run(late, *launch, status=1)) == [("lds-race", line_of(late, "s_barrier_signal"))]


def test_divergent_loop(compute):
    def steps(value):
        return 0 if value == 1 else 1 + steps(3 * value + 1 if value % 2 else value // 2)

    assert compute("collatz", 3, ["buffer:768"], 0, "I") == [steps(value) for value in range(1, 193)]


def test_chain(compute):
    expected = [sum(range(70)) + 70 * item for item in range(64)]
    assert compute("chain", 70, ["buffer:256", "buffer:280"], 0, "I") == expected


COMPILED = [path for path in sorted(EXAMPLES.glob("*.cl")) if path.with_suffix(".s").exists()]


@pytest.mark.parametrize("path", COMPILED, ids=lambda path: path.stem)
def test_each_runs_with_no_options(path):
    report = run(source(path.stem), status=0)
    assert report["findings"] == [] and report["cycles"] > 0


def test_the_missing_wait_is_pointed_at():
    code = source("saxpy-missing-wait")
    assert places(run(code, status=1)) == [("missing-wait", line_of(code, "v_fmac_f32"))]
    assert code.splitlines()[1:] == [
        line for line in source("saxpy").splitlines()[1:] if "s_wait_loadcnt" not in line
    ]


@pytest.mark.parametrize("seed", range(4))
def test_a_barrier_without_its_wait_for_lds(seed):
    code = without(source("reduce"), "s_wait_dscnt")
    assert places(run(code, "--seed", seed, status=1)) == [("lds-race", line_of(code, "s_barrier_signal"))]


@pytest.mark.parametrize("nth", range(2))
def test_a_barrier_that_is_signalled_and_not_waited_for(nth):
    code = without(source("matmul"), "s_barrier_wait", nth)
    report = run(code, *arguments(*["buffer:16K"] * 3, "u32:64"), status=1)
    assert [rule for rule, _ in places(report)] == ["lds-race"]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("scope", ["SCOPE_DEV", "SCOPE_SE"])
def test_the_chain_without_an_invalidate(scope, seed):
    code = without(source("chain"), f"global_inv scope:{scope}")
    report = run(code, "--grid", 3, "--seed", seed, status=1)
    assert places(report) == [("stale-read", line_of(code, "global_load_b32 v2, v1, s[4:5]"))]
    notes = " ".join(note["message"] for note in report["findings"][0]["notes"])
    assert "global_store_b32" in notes and f"insert `global_inv scope:{scope}`" in notes


def test_the_pointer_chase_climbs_the_cache_levels(tmp_path):
    (tmp_path / "small.json").write_text('{"gl2_bytes": 131072, "mall_bytes": 1048576}')

    def cycles(size, laps):
        specs = arguments(f"buffer:{size}", f"u32:{size}", f"u32:{laps}")
        return run(source("chase"), "--machine", tmp_path / "small.json", *specs, status=0)["cycles"]

    sizes = [8 << 10, 32 << 10, 128 << 10, 1 << 20, 4 << 20]
    steps = [(cycles(size, 3) - cycles(size, 2)) / (size // 256) for size in sizes]
    assert [step - steps[0] + 74 for step in steps] == pytest.approx([74, 74, 232, 472, 670], abs=10)


@pytest.mark.parametrize("name, options", re.findall(r"^\| `([\w-]+)\.s` .* `(--.*)` \|$", README, re.M))
def test_the_options_that_the_readme_suggests(name, options):
    rules = [rule for rule, _ in places(run(source(name), *options.split()))]
    assert rules == (["lds-race"] if name == "loop-barrier" else [])
