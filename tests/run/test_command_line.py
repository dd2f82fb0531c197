"""Options, reports and refusals of `wavesim run`."""

import json
import struct

import pytest

from tests.run.snippets import EXAMPLES, PROLOGUE, arguments, line_of, run
from tests.support.kernels import compile_for_gpu
from tests.support.tools import needs_llvm, wavesim, wavesim_json

SAXPY = EXAMPLES / "saxpy.s"
GOOD = arguments("f32:1", "buffer:256", "buffer:256")


@pytest.mark.parametrize(
    "options, words",
    [
        (arguments("f32:1"), "has 3 arguments, but --arg gives 1; it takes:\n  0: float a, 4 bytes: f32:X"),
        (arguments("f64:1", "buffer:4", "buffer:4"), "'f64:1' does not suit argument 0"),
        (arguments("f32:1", "u32:4", "buffer:4"), "'u32:4' does not suit argument 1"),
        (arguments("u32:-1"), "not a value of type u32"),
        (arguments("i8:128"), "not a value of type i8"),
        (arguments("f32:"), "not a value of type f32"),
        (arguments("7"), "expected TYPE:VALUE"),
        (arguments("buffer:99999G"), "up to"),
        (arguments("buffer:@/no/such/file"), "/no/such/file"),
        ([*GOOD, "--dump", "0=x"], "not given as a buffer"),
        ([*GOOD, "--dump", "x"], "INDEX=FILE"),
        ([*GOOD, "--dump", "1=/no/such/folder/x"], "/no/such/folder"),
        (["--grid", "0"], "at least 1"),
        (["--grid", "1,2,3,4"], "X,Y,Z"),
        (["--grid", "4000000000,60000,60000"], "at most 16777216 waves"),
        (["--block", "32"], "requires --block 64,1,1"),
        (["--kernel", "saxpi"], "did you mean 'saxpy'"),
        (["--machine", "rx9070"], "rx9070xt, rx9060xt and gfx1250"),
        (["--seed", "x"], "whole number"),
        (["--lds", "65K"], "65536"),
        (["--machine", "gfx1250"], "does not run"),
        (["--format", "xml"], "text, json"),
    ],
)
def test_refusals(options, words):
    assert words in wavesim("run", SAXPY, *options, status=2).stderr


def test_other_targets_are_refused():
    result = wavesim("run", "-", "--target", "gfx1100", stdin="s_endpgm\n", status=2)
    assert "gfx1100" in result.stderr and "gfx1201" in result.stderr


def test_a_workgroup_that_fits_nowhere(tmp_path):
    (tmp_path / "tiny.json").write_text('{"waves_per_simd": 1}')
    result = wavesim("run", EXAMPLES / "reduce.s", "--machine", tmp_path / "tiny.json", status=2)
    assert "does not fit" in result.stderr


def test_a_printed_machine_runs_as_its_preset_and_can_be_changed(tmp_path):
    machine = json.loads(wavesim("run", "--machine", "rx9060xt", "--print-machine", status=0).stdout)
    assert machine["version"] == 1

    def cycles(**changes):
        (tmp_path / "mine.json").write_text(json.dumps({**machine, **changes}))
        return wavesim_json("run", SAXPY, "--machine", tmp_path / "mine.json", status=0)["cycles"]

    assert cycles() == wavesim_json("run", SAXPY, "--machine", "rx9060xt")["cycles"]
    assert cycles(memory_latency=machine["memory_latency"] + 100) == cycles() + 200


def test_a_seed_gives_one_run_and_another_seed_another():
    reports = [wavesim("run", EXAMPLES / "chain.s", "--grid", 9, "--seed", seed).stdout for seed in (3, 3, 4)]
    assert reports[0] == reports[1] and reports[0].splitlines()[2:] != reports[2].splitlines()[2:]


def test_the_report_says_what_held_each_wait():
    code = SAXPY.read_text()
    report = wavesim_json("run", SAXPY, *GOOD, status=0)
    wait = next(wait for wait in report["waits"] if wait["reason"] == "LOADcnt")
    assert wait["line"] == line_of(code, "s_wait_loadcnt")
    assert wait["held_by"]["line"] == line_of(code, "global_load_b32 v3")
    assert wait["cycles"] == report["stalls"]["LOADcnt"] > 0 and wait["executions"] == 2
    assert f"held by line {wait['held_by']['line']}" in wavesim("run", SAXPY).stdout


def test_all_waits_lists_those_that_cost_nothing():
    code = PROLOGUE + "s_wait_dscnt 0\n"
    brief, whole = (wavesim("run", "-", *options, stdin=code).stdout for options in ([], ["--all-waits"]))
    assert "s_wait_dscnt" not in brief.partition("Costliest instructions")[0]
    assert "line 4: s_wait_dscnt 0" in whole.partition("Costliest instructions")[0]


def test_instructions_are_counted_for_each_wave():
    assert run("s_nop 0\nv_nop\ns_endpgm\n", "--grid", "2,3", "--block", 65)["instructions"] == 3 * 6 * 3


def test_a_snippet_may_be_the_body_of_a_function():
    assert run("f:\nv_nop\ns_setpc_b64 s[30:31]\n", status=0)["instructions"] == 2


def test_a_huge_buffer_costs_only_what_is_touched():
    run(f"{PROLOGUE}global_store_b32 v1, v0, s[4:5]\n", *arguments("buffer:16G", "buffer:16G"), status=0)


LAUNCH = """
#define GLOBAL __attribute__((address_space(1)))
#define LOCAL __attribute__((address_space(3)))
#define KERNEL __attribute__((amdgpu_kernel)) void
struct pair { int first, second, third; };
KERNEL other(void) {}
KERNEL show(char a, short b, long c, double d, struct pair e, LOCAL int *lds, GLOBAL int *out)
{
    const __attribute__((address_space(4))) int *hidden = __builtin_amdgcn_implicitarg_ptr();
    int values[] = {
        a, b, c >> 32, d, e.third, hidden[0], hidden[2], __builtin_amdgcn_grid_size_y(),
        __builtin_amdgcn_workgroup_size_x(), __builtin_amdgcn_workgroup_size_z(),
    };
    if (__builtin_amdgcn_workgroup_id_x() == 1 && __builtin_amdgcn_workgroup_id_y() == 2 &&
        __builtin_amdgcn_workgroup_id_z() == 3 && __builtin_amdgcn_workitem_id_x() == 4 &&
        __builtin_amdgcn_workitem_id_y() == 5 && __builtin_amdgcn_workitem_id_z() == 1)
        for (int i = 0; i < 10; i++)
            out[i] = lds[i] = values[i];
}
"""


@needs_llvm
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_kernel_sees_its_arguments_and_its_launch(level, tmp_path):
    path = compile_for_gpu(LAUNCH, "gfx1200", level)
    assert "other, show" in wavesim("run", path, status=2).stderr
    (tmp_path / "pair").write_bytes(struct.pack("<3i", 1, 2, 9))
    specs = [
        "i8:-3", "u16:0x100", "i64:-8589934592", "f64:7.5", f"bytes:@{tmp_path}/pair", "local:40", "buffer:40"
    ]
    options = ["--kernel", "show", "--grid", "2,3,4", "--block", "5,6,2", "--dump", f"6={tmp_path}/out"]
    wavesim("run", path, *options, *arguments(*specs), status=0)
    assert struct.unpack("<10i", (tmp_path / "out").read_bytes()) == (-3, 256, -2, 7, 9, 2, 4, 18, 5, 2)
    specs[5] = "local:36"
    assert "[out-of-bounds]" in wavesim("run", path, *options, *arguments(*specs), status=1).stdout
