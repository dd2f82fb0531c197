"""Runs the Check executables, so that one command runs every test."""

import subprocess

import pytest

from tests.support.tools import BUILD, ROOT

PROGRAMS = sorted(path for path in (BUILD / "tests").glob("unit-*") if path.is_file())


def test_the_unit_tests_were_built():
    assert PROGRAMS


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.name)
def test_unit(program):
    result = subprocess.run([program], cwd=ROOT, capture_output=True, text=True, errors="replace")
    assert result.returncode == 0, result.stdout + result.stderr
