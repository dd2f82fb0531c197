"""What the command-line tests share: the program under test, and the LLVM tools that judge it."""

import hashlib
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("WAVESIM_BUILD", ROOT / "build")).resolve()
WAVESIM = BUILD / "cli" / "wavesim"
# Compiled inputs are kept here, and shared between the plain and the sanitized run.
CACHE = ROOT / "build" / "test-cache"
SANITIZED = "sanitize" in BUILD.name

needs_llvm = pytest.mark.skipif(not shutil.which("llvm-mc-22"), reason="LLVM 22 is not installed")


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def wavesim(*arguments, status=None, stdin=None, **options):
    """Runs wavesim, which must not crash and, if `status` is given, must exit with it."""
    command = [str(WAVESIM), *map(str, arguments)]
    result = subprocess.run(
        command, input=stdin, capture_output=True, encoding="utf-8", errors="replace", timeout=300, **options
    )
    expected = range(4) if status is None else [status]
    assert result.returncode in expected, f"{command}\n{result.stdout[-3000:]}{result.stderr[-3000:]}"
    return result


def wavesim_json(command, *arguments, **options):
    return json.loads(wavesim(command, "--format", "json", *arguments, **options).stdout)


def llvm(tool, *arguments, stdin=None, check=True):
    """Runs a tool of LLVM 22, such as "clang", "llc" or "llvm-mc"."""
    command = [f"{tool}-22", *map(str, arguments)]
    result = subprocess.run(command, input=stdin, capture_output=True, text=True)
    assert not check or result.returncode == 0, f"{command}\n{result.stderr[-3000:]}"
    return result


def cached_file(key, suffix, make):
    """The path of a file that `make(path)` writes, unless an earlier run with the same key has."""
    path = CACHE / (hashlib.sha256(repr(key).encode()).hexdigest()[:24] + suffix)
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{os.getpid()}")
        make(partial)
        partial.rename(path)
    return path
