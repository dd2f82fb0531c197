"""Drives the real window on a private X server. Its title says where the user is."""

import os
import re
import shutil
import struct
import subprocess
import time
from pathlib import Path

import pytest

from tests.support.tools import WAVESIM
from tests.viz.kernels import TWO_FAULTS, needs_viewer, record

pytestmark = [
    needs_viewer,
    pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb, xdotool"),
]

WIDTH, HEIGHT = 1400, 800
# Blue, green and red, as the screen holds them.
VIOLATION, HEADER, LOAD_STALL = b"\x2f\x24\xd1", b"\x36\x27\x1f", b"\xb2\x72\x00"


def eventually(observe, what):
    deadline = time.monotonic() + 30
    while not (seen := observe()):
        assert time.monotonic() < deadline, f"never saw {what()}"
        time.sleep(0.02)
    return seen


class Window:
    def __init__(self, display, screen, trace):
        self.screen = screen
        # Xlib keeps a few allocations until exit.
        self.environment = {**os.environ, "DISPLAY": display, "SDL_VIDEODRIVER": "x11"}
        self.environment["ASAN_OPTIONS"] = "detect_leaks=0:exitcode=99"
        command = [WAVESIM, "view", trace, "--size", f"{WIDTH}x{HEIGHT}", "--scale", "1"]
        self.process = subprocess.Popen(command, env=self.environment)

    def attach(self):
        self.id = eventually(lambda: self.do("search", "--name", "cycles.*wavesim"), lambda: "a window")
        self.do("windowmove", self.id, 0, 0, "windowfocus", "--sync", self.id)

    def do(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout.strip()

    def title(self):
        return self.do("getwindowname", self.id)

    def expect(self, text):
        eventually(lambda: text in self.title(), lambda: f"{text!r} in {self.title()!r}")

    def cycles(self):
        ends = re.search(r"cycles (\S+) to (\S+)", self.title()).groups()
        return tuple(int(end.replace(",", "")) for end in ends)

    def expect_cycles(self, holds):
        eventually(lambda: holds(*self.cycles()), lambda: f"the range; it is {self.cycles()}")
        return self.cycles()

    def find(self, colour, run=1, top=0):
        """The first place, from the row `top` down, with `run` pixels of a colour side by side."""
        dump = self.screen.read_bytes()
        header = struct.unpack(">25I", dump[:100])
        start, pitch = header[0] + 12 * header[19], header[12]
        found = re.compile(b"(?:%s.){%d}" % (re.escape(colour), run), re.S).search(dump, start + top * pitch)
        return found and ((found.start() - start) % pitch // 4, (found.start() - start) // pitch)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("screen")
    options = ["-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(["Xvfb", *options, "-fbdir", folder], stdout=subprocess.PIPE, text=True) as xvfb:
        yield ":" + xvfb.stdout.readline().strip(), folder / "Xvfb_screen0"
        xvfb.terminate()


@pytest.fixture
def window(server, tmp_path):
    trace, _ = record(tmp_path, TWO_FAULTS, "--block", "32")
    window = Window(*server, trace)
    try:
        window.attach()
        yield window
        window.do("key", "Escape", "q")
        assert window.process.wait(30) == 0
    finally:
        window.process.kill()
        window.process.wait()


def test_next_violation(window):
    window.expect("finding 1 of 2")
    assert eventually(lambda: window.find(VIOLATION, run=100, top=200), lambda: "the flag of a violation")
    _, end = window.cycles()
    window.do("key", "n")
    window.expect("finding 2 of 2")
    assert window.cycles()[0] > end
    window.do("key", "N")
    window.expect("finding 1 of 2")


def test_zoom_pan_and_measure(window):
    window.do("key", "f", "0")
    _, whole = window.expect_cycles(lambda start, end: start == 0 and end > 1500)
    window.do("mousemove", 500, 500, "click", "--repeat", 5, "--delay", 1, 4)
    start, end = window.expect_cycles(lambda start, end: end - start < whole * 0.3)
    assert 0 < start and end < whole

    window.do("mousemove", 700, 500, "mousedown", 1, "mousemove", 500, 500, "mouseup", 1)
    left, right = window.expect_cycles(lambda left, right: left > start)
    assert right - left == pytest.approx(end - start, abs=1)

    # The same distance measures as far as it panned.
    window.do("mousemove", 300, 500, "mousedown", 3, "mousemove", 500, 500, "mouseup", 3)
    window.expect("measured")
    assert int(re.search(r"measured (\d+)", window.title())[1]) == pytest.approx(left - start, abs=2)


def test_select_and_search(window):
    x, y = eventually(lambda: window.find(LOAD_STALL, run=40, top=220), lambda: "a stall on LOADcnt")
    window.do("mousemove", x + 20, y + 5, "click", 1)
    window.expect("line 7")
    start, _ = window.cycles()
    window.do("type", "--delay", 1, "/global_store\r")
    window.expect("line 17")
    assert window.cycles()[0] > start


def test_resize_and_rest(window):
    window.do("mousemove", WIDTH - 1, HEIGHT - 1)
    eventually(lambda: window.find(HEADER, run=WIDTH), lambda: "a header as wide as the window")
    window.do("windowsize", window.id, 900, 600)
    eventually(lambda: window.find(HEADER, run=900) and not window.find(HEADER, run=901), lambda: "it shrink")

    def wakings():
        status = Path(f"/proc/{window.process.pid}/status").read_text()
        return re.findall(r"ctxt_switches:\s+(\d+)", status)

    def rests():
        before = wakings()
        time.sleep(0.5)
        return wakings() == before

    window.do("mousemove", 400, 400)
    assert eventually(rests, lambda: "the viewer sleep")
