"""Empty, truncated, foreign and absurd input gets a short message and a failing status from every command."""

import os
import subprocess

import pytest

from tests.support.tools import ROOT, wavesim

KERNEL = ROOT / "examples/kernels/saxpy.s"
LITMUS = ROOT / "tests/litmus/gfx12/SB+fences+agent+weak2.litmus"
BASELINE = ROOT / "tests/check/seeds/baseline/version-1.json"
LONGEST_MESSAGE = 5000

# Each takes the file last. With a sample of what it reads, and the text after which the sample is cut off.
READERS = {
    "check": (["check"], KERNEL, "v["),
    "fix": (["fix"], KERNEL, "v["),
    "run": (["run"], KERNEL, "v["),
    "litmus": (["litmus"], LITMUS, "P1"),
    "view": (["view", "--text"], ROOT / "tests/viz/seeds/trace/version-1.json", '"ts"'),
    "baseline": (["check", KERNEL, "--baseline"], BASELINE, '"rule"'),
    "machine": (["run", KERNEL, "--machine"], ROOT / "tests/run/seeds/machine/small.json", ","),
}
NONSENSE = {
    "empty": b"",
    "picture": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "prose": "Voilà, a letter.\n".encode("latin-1") * 1000,
    "odd-utf-16": b"\xff\xfes\0_",
    "one-line": b"x" * 1_000_000,
    "brackets": b"[" * 200_000,
    "elf": b"\x7fELF\x02\x01\x01",
}


def refusal(*arguments, **options):
    message = wavesim(*arguments, status=2, **options).stderr
    assert "error: " in message and len(message) < LONGEST_MESSAGE
    return message


@pytest.mark.parametrize("reader", READERS)
def test_nonsense_is_refused_by_name(reader, tmp_path):
    command, sample, last = READERS[reader]
    truncated = "".join(sample.read_text().partition(last)[:2]).encode()
    (tmp_path / "folder").mkdir()
    for name, content in {**NONSENSE, "truncated": truncated}.items():
        (tmp_path / name).write_bytes(content)
    for name in [*os.listdir(tmp_path), "absent"]:
        assert name in refusal(*command, name, cwd=tmp_path)


@pytest.mark.parametrize("reader", READERS)
def test_a_named_pipe_is_read_like_a_file(reader, tmp_path):
    command, sample, _ = READERS[reader]
    os.mkfifo(tmp_path / "pipe")
    with subprocess.Popen(["cp", sample, tmp_path / "pipe"]):
        piped = wavesim(*command, tmp_path / "pipe")
    assert piped.returncode == wavesim(*command, sample).returncode != 2


@pytest.mark.parametrize(
    "text, reason",
    [
        pytest.param(".set x, " + "(" * 200_000 + "1" + ")" * 200_000, "nested", id="parentheses"),
        pytest.param(".set x, max(a, b", "do not match", id="unclosed"),
        pytest.param("s_mov_b32 s0, " + "-" * 60_000 + "1", "nested", id="signs"),
        pytest.param("v_mov_b32 v0" + ", v1" * 100_000, "at most 65535 characters", id="operands"),
        pytest.param("k" * 100_000 + ":", "a label may have at most", id="label"),
        pytest.param(".set x, y\n.set y, x\ns_mov_b32 s0, x", "cannot be worked out", id="cycle"),
        pytest.param(".fill 2000000000, 4, 0", "out of range", id="fill"),
        pytest.param(".pushsection a\n" * 1000, "nested", id="sections"),
    ],
)
def test_absurd_assembly_is_refused(text, reason):
    assert reason in refusal("check", "-", stdin=text + "\ns_endpgm\n")


@pytest.mark.parametrize(
    "last, reason",
    [("s_endpgm", "ends in the middle of saxpy"), (".amdhsa_next", "closing .end_amdhsa_kernel")],
)
@pytest.mark.parametrize("command", ["check", "fix", "run"])
def test_assembly_cut_between_lines_is_refused(command, last, reason):
    assert reason in refusal(command, "-", stdin=KERNEL.read_text().partition(last)[0])


@pytest.mark.parametrize(
    "text",
    [
        "k:\ns_nop 0\n",
        ".type k,@function\nk:\ns_trap 2\n.size k, .-k\n",
        ".type k,@function\nk:\ns_endpgm\ns_nop 0\ns_code_end\n",
    ],
)
def test_code_that_is_whole_need_not_end_with_s_endpgm(text):
    wavesim("check", "-", stdin=text, status=0)


def test_too_many_lines_are_refused():
    assert "at most 40 million lines" in refusal("check", "-", stdin="\n" * 40_000_001)


def test_a_typed_baseline_entry_may_spell_its_instruction_freely(tmp_path):
    (tmp_path / "k.s").write_text("k:\nglobal_load_b32 v1, v0, s[0:1]\nv_mov_b32 v2, v1\ns_endpgm\n")
    wavesim("check", "k.s", "--write-baseline", "known.json", cwd=tmp_path, status=0)
    written = (tmp_path / "known.json").read_text()
    assert "v_mov_b32 v2 v1" in written
    (tmp_path / "known.json").write_text(written.replace("v_mov_b32 v2 v1", " V_MOV_B32  v2, v1 "))
    wavesim("check", "k.s", "--baseline", "known.json", cwd=tmp_path, status=0)


def test_a_huge_baseline_is_refused_unread(tmp_path):
    with open(tmp_path / "huge.json", "w") as file:
        file.truncate(1 << 30)
    assert "at most 32 MiB" in refusal("check", KERNEL, "--baseline", tmp_path / "huge.json")


@pytest.mark.parametrize(
    "command, option, values",
    [
        (["check", KERNEL], "--jobs", ["0", "-1"]),
        (["run", KERNEL], "--grid", ["0", "2000000000", "1,1,1,1"]),
        (["run", KERNEL], "--arg", ["buffer:1099511627776", "buffer:-1"]),
        (["run", KERNEL], "--lds", ["4294967296"]),
        (["litmus", LITMUS], "--runs", ["-1", "2000000000"]),
        (["litmus", LITMUS], "--max-states", ["0"]),
        (["view", "--text", KERNEL], "--columns", ["-1"]),
        (["view", "--text", KERNEL], "--range", ["5-1"]),
    ],
)
def test_absurd_option_values_are_refused(command, option, values):
    for value in [*values, "9" * 30, "many"]:
        assert option in refusal(*command, f"{option}={value}")


def test_a_loop_that_walks_through_assumed_memory_is_found_endless():
    kernel = "again: v_add_nc_u32 v0, 4, v0\nglobal_store_b32 v0, v0, s[0:1]\ns_branch again\n"
    assert "[endless-loop]" in wavesim("run", "-", stdin=kernel, status=1).stdout
