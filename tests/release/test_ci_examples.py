"""Each example of examples/ci passes, and fails once its kernel has lost a wait."""

import json
import shutil

import pytest
import yaml

from tests.support.tools import ROOT, SANITIZED, needs

pytestmark = pytest.mark.skipif(SANITIZED, reason="the plain build is the one that is installed")

BREAK = "sed -i /s_wait_loadcnt/d kernels/copy.s"
COMMIT = "git add -A; git -c user.name=test -c user.email= -c commit.gpgsign=false commit -q -m change"


@pytest.fixture(autouse=True)
def project(prefix, tmp_path):
    shutil.copytree(prefix / "share/wavesim/examples/ci", tmp_path, dirs_exist_ok=True)


@needs("cmake")
def test_cmake(shell):
    assert "no findings" in shell("cmake -B build -G Ninja; cmake --build build")
    assert "Checked" not in shell("cmake --build build")
    shell(BREAK)
    for _ in range(2):
        assert "[missing-wait]" in shell("cmake --build build", succeeds=False)


def test_meson(shell):
    shell("meson setup build; meson test -C build")
    assert "[missing-wait]" in shell(f"{BREAK}; meson test -C build --print-errorlogs", succeeds=False)


@needs("pre-commit")
def test_pre_commit(shell, tmp_path):
    home = {"PRE_COMMIT_HOME": tmp_path / ".git/pre-commit"}
    shell("git init -q; mv pre-commit-config.yaml .pre-commit-config.yaml; pre-commit install", **home)
    assert "Passed" in shell(COMMIT, **home)
    assert "[missing-wait]" in shell(f"{BREAK}; {COMMIT}", succeeds=False, **home)


@needs("pre-commit")
def test_the_hooks_that_this_repository_offers(shell, tmp_path):
    home = {"PRE_COMMIT_HOME": tmp_path / ".git/pre-commit"}
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", tmp_path)
    shell(f"git init -q; {BREAK}; {COMMIT}")
    hook = "pre-commit try-repo . {} --all-files"
    assert "[missing-wait]" in shell(hook.format("wavesim-check"), succeeds=False, **home)
    assert "files were modified" in shell(hook.format("wavesim-fix"), succeeds=False, **home)
    shell("wavesim check kernels")


def test_the_steps_of_the_github_workflow(shell, tmp_path):
    workflow = yaml.safe_load((tmp_path / "github-workflow.yml").read_text())
    steps = workflow["jobs"]["check"]["steps"]
    _install, annotate, write_sarif = [step["run"] for step in steps if "run" in step]
    variables = workflow["env"]
    assert "::" not in shell(annotate, **variables)
    shell(BREAK)
    assert shell(annotate, succeeds=False, **variables).startswith("::error file=kernels/copy.s,line=8,")
    shell(write_sarif, **variables)
    assert len(json.loads((tmp_path / "wavesim.sarif").read_text())["runs"][0]["results"]) == 1
    shell(write_sarif, succeeds=False, KERNELS="absent")
