import os
import subprocess

import pytest

from tests.support.tools import BUILD


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """The build, installed away from the prefix that it was configured for."""
    root = tmp_path_factory.mktemp("installed")
    command = ["meson", "install", "-C", BUILD, "--no-rebuild", "--quiet", "--destdir", root]
    subprocess.run(command, check=True)
    return next(root.glob("**/bin/wavesim")).parents[1]


@pytest.fixture
def shell(prefix, tmp_path):
    """Runs a line of bash in a scratch folder, with the installed wavesim first on PATH."""

    def run(line, succeeds=True, **variables):
        # Git sets variables of its own when a hook starts the tests.
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        result = subprocess.run(
            ["bash", "-e", "-c", line],
            cwd=tmp_path,
            env=inherited | {"PATH": f"{prefix}/bin:{os.environ['PATH']}", "PREFIX": prefix} | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert (result.returncode == 0) == succeeds, result.stdout
        return result.stdout

    return run
