"""Launch files: what they put into memory, what they make of it afterwards, and what they refuse."""

import ast
import json
import re
import struct

import pytest

from tests.hip.programs import SOURCE, compiled, execute, program, report_of
from tests.support.tools import ROOT, needs_llvm, wavesim, wavesim_json

SAXPY = ROOT / "examples/kernels/saxpy.s"
EXAMPLE = ROOT / "examples/launches/saxpy.json"


def write(folder, **members):
    path = folder / "launch.json"
    idle = {"arguments": ["f32:0", "&idle", "&idle"]}
    buffers = {"idle": {"count": 256}, **members.pop("buffers", {})}
    path.write_text(
        json.dumps(
            {"wavesim_launch": 1, "program": str(SAXPY), "launches": [idle], "buffers": buffers, **members}
        )
    )
    return path


def printed(folder, contents, **result):
    path = write(folder, buffers={"b": contents}, results={"b": {"print": True, **result}})
    return wavesim_json("run", path, status=0)["results"].split()[2:]


def npy(kind, shape, data, fortran=False):
    header = f"{{'descr': '{kind}', 'fortran_order': {fortran}, 'shape': {shape}, }}\n".encode()
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + data


def test_launches_run_in_turn_on_one_memory():
    report = wavesim_json("run", EXAMPLE, status=0)
    assert report["results"] == "y = 0.5 4.5 8.5 12.5 ...\n"
    assert (
        report["cycles"] == sum(launch["cycles"] for launch in report["launches"])
        and len(report["launches"]) == 2
    )


def test_other_schedules_leave_the_memory_alone():
    assert wavesim_json("run", EXAMPLE, "--seeds", 4, status=0)["results"] == "y = 0.5 4.5 8.5 12.5 ...\n"


def test_view_takes_the_last_launch():
    assert wavesim("view", "--text", EXAMPLE, status=0).stdout.startswith("saxpy")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_may_be_saved_on_windows(tmp_path, encoding):
    text = EXAMPLE.read_text().replace("../kernels/saxpy.s", str(SAXPY)).replace("\n", "\r\n")
    (tmp_path / "l.txt").write_bytes(text.encode(encoding))
    assert "y = 0.5 4.5" in wavesim("run", tmp_path / "l.txt", status=0).stdout


@pytest.mark.parametrize(
    "contents, expected",
    [
        ({"type": "i16", "count": 2}, "0 0"),
        ({"type": "bf16", "count": 2, "fill": -1.5}, "-1.5 -1.5"),
        ({"type": "i8", "shape": [2, 2], "ramp": [1, -2]}, "1 -1 -3 -5"),
        ({"type": "u64", "values": [1, "0xffffffffffffffff"]}, "1 18446744073709551615"),
        ({"type": "f32", "values": ["inf", 0.1]}, "inf 0.100000001"),
        ({"fields": ["u8:1", ["u16:2", "u8:3"], "hex:0a"]}, "1 0 2 0 3 0 10 0"),
        # The first outputs of SplitMix64's reference program.
        ({"type": "u64", "count": 2, "noise": 1234567}, "6457827717110365317 3203168211198807973"),
    ],
)
def test_contents(tmp_path, contents, expected):
    assert printed(tmp_path, contents) == expected.split()


@pytest.mark.parametrize(
    "kind, ramp, expected",
    [("u64", [1, 2], [1, 3]), ("u64", [-1, 1e30], [0, 2**64 - 1]), ("i64", [-1.5, 1e30], [-2, 2**63 - 1])],
)
def test_ramps_of_64_bits(tmp_path, kind, ramp, expected):
    assert printed(tmp_path, {"type": kind, "count": 2, "ramp": ramp}) == [str(each) for each in expected]


@pytest.mark.parametrize("kind", ["i8", "i32", "i64"])
@pytest.mark.parametrize("absolute, status", [(2, 0), (1, 1)])
def test_a_tolerance_reaches_across_zero(tmp_path, kind, absolute, status):
    results = {"b": {"expect": {"values": [1]}, "absolute": absolute}}
    path = write(tmp_path, buffers={"b": {"type": kind, "values": [-1]}}, results=results)
    assert wavesim("run", path).returncode == status


def test_noise_covers_its_range(tmp_path):
    assert {*printed(tmp_path, {"type": "i32", "count": 200, "noise": 1, "range": [-2, 2]})} == {
        "-2",
        "-1",
        "0",
        "1",
    }


def test_numpy_files_go_in_and_out(tmp_path):
    data = struct.pack("<6h", *range(-3, 3))
    (tmp_path / "in.npy").write_bytes(npy("<i2", (2, 3), data))
    assert printed(tmp_path, {"file": "in.npy"}, save="out.npy") == [str(n) for n in range(-3, 3)]
    saved = (tmp_path / "out.npy").read_bytes()
    assert saved[:8] == b"\x93NUMPY\x01\x00" and saved[-12:] == data and (len(saved) - 12) % 64 == 0
    assert ast.literal_eval(saved[10:-12].decode()) == {
        "descr": "<i2",
        "fortran_order": False,
        "shape": (2, 3),
    }


@pytest.mark.parametrize("tolerance, status", [({}, 1), ({"absolute": 0.2}, 0), ({"relative": 0.01}, 1)])
def test_a_difference_beyond_the_tolerance_is_an_error(tmp_path, tolerance, status):
    results = {"b": {"expect": {"values": ["nan", 2.125]}, **tolerance}}
    path = write(tmp_path, buffers={"b": {"type": "f32", "values": ["nan", 2, 9]}}, results=results)
    messages = [finding["message"] for finding in wavesim_json("run", path, status=status)["findings"]]
    assert messages == ["b[1] is 2, not 2.125; 1 of 2 elements differ"][:status]


@pytest.mark.parametrize(
    "members, complaint",
    [
        ({"wavesim_launch": 2}, "version 1, not 2"),
        ({"bufers": {}}, "did you mean 'buffers'"),
        ({"launches": []}, "a list of launches"),
        ({"buffers": {"b": {"type": "u8", "values": [256]}}}, "buffer b: '256' is not a value of type u8"),
        ({"buffers": {"b": {"count": 2, "fill": 1, "noise": 1}}}, "both 'fill' and 'noise'"),
        ({"buffers": {"b": {"count": 3, "values": [1]}}}, "1 bytes are given for 3"),
        ({"buffers": {"b": {"shape": [2**30, 2**30, 2**30]}}}, "at most"),
        ({"buffers": {"b": {"file": "absent"}}}, "cannot read"),
        ({"buffers": {"b": {"file": "columns.npy"}}}, "Fortran"),
        ({"buffers": {"b": {"file": "short.npy"}}}, "its length"),
        (
            {"buffers": {"a": {"count": 9, "address": 4096}, "b": {"count": 1, "address": 4104}}},
            "other memory",
        ),
        ({"launches": [{"arguments": ["f32:0", "&idle", "&z"]}]}, "launch 0: there is no buffer"),
        ({"launches": [{"arguments": ["f32:0"]}]}, "has 3 arguments"),
        ({"launches": [{"arguments": {"q": "f32:0"}}]}, "no argument 'q'"),
        ({"launches": [{"kernel": "saxby"}]}, "did you mean 'saxpy'"),
        ({"variables": {"v": {"count": 1}}}, "none of that name"),
    ],
)
def test_refusals(tmp_path, members, complaint):
    (tmp_path / "columns.npy").write_bytes(npy("<u1", (1,), b"x", fortran=True))
    (tmp_path / "short.npy").write_bytes(npy("<f4", (2,), b"1234"))
    assert complaint in wavesim("run", write(tmp_path, **members), status=2).stderr


def test_options_that_the_file_settles_are_refused():
    assert "--grid" in wavesim("run", EXAMPLE, "--grid", 2, status=2).stderr


def test_a_printed_launch_runs(tmp_path):
    (tmp_path / "l.json").write_text(wavesim("run", SAXPY, "--grid", 3, "--print-launch", status=0).stdout)
    assert wavesim_json("run", tmp_path / "l.json", status=0)["grid"] == [3, 1, 1]


@needs_llvm
def test_kernels_are_listed_by_names_that_select_them():
    code = compiled(SOURCE, "--cuda-device-only")
    assert "number(int*, int)" in wavesim("run", code, "--list", status=0).stdout.splitlines()
    wavesim("run", code, "--kernel", "number(int*, int)", status=0)


@needs_llvm
def test_variables_and_pointers_in_structures(tmp_path):
    path = write(
        tmp_path,
        program=str(compiled(SOURCE, "--cuda-device-only")),
        buffers={"out": {"type": "i32", "count": 2}, "counted": {"type": "i32", "values": [1]}},
        variables={"factors": {"type": "i32", "values": [6, 7]}, "seen": {"fields": ["&counted"]}},
        launches=[
            {"kernel": "number", "block": 2, "arguments": ["&offsets", "i32:10"]},
            {"kernel": "use_variables", "block": 1, "arguments": {"arg0": ["i8:0", "&out+4", "f64:3"]}},
        ],
        results={"out": {"print": True}, "counted": {"print": True}, "offsets": {"type": "i32", "print": 3}},
    )
    assert (
        wavesim_json("run", path, status=0)["results"] == "out = 0 -159\ncounted = 3\noffsets = 10 11 0 ...\n"
    )


@needs_llvm
@pytest.mark.parametrize(
    "scene, kernel",
    [("barrier broken", "reverse"), ("variables", "use_variables"), ("unwritten broken", "twice")],
)
def test_a_saved_launch_gives_the_same_result(tmp_path, scene, kernel):
    saved = tmp_path / "saved.json"
    # A saved launch starts without what earlier ones left in the MALL.
    machine = ["--machine", tmp_path / "machine.json"]
    machine[1].write_text('{"mall_bytes": 0}')
    options = ["--kernel", kernel, "--save-launch", saved, "--timed", *machine]
    there = report_of(program(), *scene.split(), options=options)
    here = wavesim_json("run", saved, *machine)
    assert (here["cycles"], here["instructions"]) == (
        there["cycles"] / there["launches"],
        there["instructions"] / there["launches"],
    )
    assert [f["message"] for f in here["findings"]] == [f["message"] for f in there["findings"]]
    wavesim("view", "--text", saved, status=0)


@needs_llvm
def test_a_saved_launch_has_its_values(tmp_path):
    saved = tmp_path / "saved.json"
    execute(program(), "variables", options=["--launch", 1, "--save-launch", saved], status=0)
    launch = json.loads(saved.read_text())
    (managed,) = [name for name in launch["buffers"] if "hipMallocManaged" in name]
    saved.write_text(json.dumps({**launch, "results": {managed: {"type": "i32", "print": True}}}))
    assert wavesim_json("run", saved, status=0)["results"].endswith(" = -244\n")


def test_only_the_wrong_example_breaks_the_rule(tmp_path):
    examples = re.split(r"^(?:Wrong|Right):\n\n", wavesim("explain", "wrong-result").stdout, flags=re.M)[1:]
    for example, status in zip(examples, (1, 0), strict=True):
        (tmp_path / "l.json").write_text(example.replace("saxpy.s", str(SAXPY)))
        wavesim("run", tmp_path / "l.json", status=status)
