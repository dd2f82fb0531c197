"""A full disk, a closed pipe or Ctrl-C loses no file, leaves none behind, and never passes for success."""

import os
import resource
import shutil
import signal
import subprocess

import pytest

from tests.support.tools import ROOT, WAVESIM, wavesim

KERNEL = ROOT / "examples/kernels/saxpy-missing-wait.s"
CLEAN_KERNEL = ROOT / "examples/kernels/saxpy.s"
LITMUS = ROOT / "tests/litmus/gfx12/SB+fences+agent+weak2.litmus"
SAXPY = ["run", CLEAN_KERNEL, "--arg", "f32:1", "--arg", "buffer:4096", "--arg"]
HAS_VIEWER = WAVESIM.with_name("wavesim-viewer").exists()

# Each writes the file named "out".
WRITERS = {
    "baseline": ["check", KERNEL, "--write-baseline", "out"],
    "fix": ["fix", KERNEL, "-o", "out"],
    "in-place": ["fix", "--in-place", "out"],
    "dump": [*SAXPY, "buffer:4096", "--dump", "2=out"],
    "run-trace": ["run", CLEAN_KERNEL, "--trace", "out"],
    "emit": ["litmus", LITMUS, "-o", "out"],
    "litmus-trace": ["litmus", LITMUS, "--trace", "out"],
    **({"png": ["view", CLEAN_KERNEL, "--png", "out"]} if HAS_VIEWER else {}),
}
PRINTERS = {
    "help": ["--help"],
    "command-help": ["check", "--help"],
    "check": ["check", CLEAN_KERNEL],
    "fix": ["fix", CLEAN_KERNEL],
    "run": ["run", CLEAN_KERNEL],
    "litmus": ["litmus", LITMUS],
    "view": ["view", "--text", CLEAN_KERNEL],
    "lower": ["lower", "fence"],
    "explain": ["explain"],
    **({"view-both": ["view", "--text", "--png", os.devnull, CLEAN_KERNEL]} if HAS_VIEWER else {}),
}


def print_to(stream, arguments):
    command = [WAVESIM, *arguments]
    return subprocess.run(command, stdout=stream, stderr=subprocess.PIPE, text=True, timeout=300)


def limit_file_size():
    resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64))


@pytest.mark.parametrize("name", WRITERS)
def test_a_write_that_fails_keeps_the_old_file(name, tmp_path):
    folder = tmp_path / "folder"
    folder.mkdir()
    shutil.copy(KERNEL, folder / "out")
    arguments = WRITERS[name]
    if name == "png":
        # The limit would stop a kernel's trace on its way to the viewer.
        wavesim("run", CLEAN_KERNEL, "--trace", tmp_path / "trace.json", status=0)
        arguments = ["view", tmp_path / "trace.json", "--png", "out"]
    result = wavesim(*arguments, cwd=folder, preexec_fn=limit_file_size, status=2)
    assert "error: cannot write out: File too large" in result.stderr
    assert os.listdir(folder) == ["out"]
    assert (folder / "out").read_bytes() == KERNEL.read_bytes()


@pytest.mark.parametrize("name", PRINTERS)
def test_lost_output_is_a_failure(name):
    with open("/dev/full", "w") as full:
        result = print_to(full, PRINTERS[name])
    assert result.returncode == 2 and "cannot write the output" in result.stderr
    reader, writer = os.pipe()
    os.close(reader)
    assert print_to(writer, PRINTERS[name]).returncode == -signal.SIGPIPE
    os.close(writer)


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupted_write_leaves_a_whole_file_and_no_other(interruption, tmp_path):
    size = 1 << 26
    # Nothing reads this pipe, so the run cannot end before the signal comes.
    os.mkfifo(tmp_path / "later")
    process = subprocess.Popen(
        [WAVESIM, *SAXPY, f"buffer:{size}", "--dump", "2=out", "--dump", "1=later"],
        cwd=tmp_path,
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(interruption, signal.SIG_DFL),
    )
    while process.poll() is None and len(os.listdir(tmp_path)) < 2:
        os.sched_yield()
    process.send_signal(interruption)
    assert process.wait(timeout=300) == -interruption
    assert sorted(os.listdir(tmp_path)) == ["later", "out"]
    assert (tmp_path / "out").stat().st_size == size
    (tmp_path / "out").unlink()


def test_output_to_a_redirected_stream_is_added_to_it(tmp_path):
    log = tmp_path / "log"
    log.write_text("earlier\n")
    with log.open("a") as stream:
        assert print_to(stream, ["fix", CLEAN_KERNEL, "-o", "/dev/stdout"]).returncode == 0
    assert log.read_text() == "earlier\n" + CLEAN_KERNEL.read_text()


def test_a_replaced_file_keeps_its_link_and_mode(tmp_path):
    real, link = tmp_path / ("k" * 255), tmp_path / "link.s"
    shutil.copy(KERNEL, real)
    real.chmod(0o640)
    link.symlink_to(real)
    wavesim("fix", "--in-place", link, status=0)
    wavesim("check", real, status=0)
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    "arguments",
    [
        ["check", "--write-baseline", "a.s", KERNEL],
        ["run", "--trace", "a.s", "a.s"],
        [*SAXPY, "buffer:4096", "--dump", "2=a.s"],
        ["litmus", "--trace", "a.litmus", LITMUS],
        ["view", "--png", "a.s", KERNEL],
        ["view", "--png", "a.json", KERNEL],
    ],
)
def test_an_input_in_an_output_s_place_is_kept(arguments, tmp_path):
    files = [tmp_path / name for name in ("a.s", "a.litmus", "a.json")]
    for file in files:
        file.write_text("s_endpgm\n")
    assert "takes the name of" in wavesim(*arguments, cwd=tmp_path, status=2).stderr
    assert all(file.read_text() == "s_endpgm\n" for file in files)
