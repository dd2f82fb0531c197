"""The manual, the help and `wavesim explain` say what the program does."""

import re
import shlex
import shutil
import textwrap
from urllib.parse import unquote

import pytest

from tests.release.pages import matches, run_steps, steps_of
from tests.support.tools import ROOT, WAVESIM, wavesim

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/**/*.md")])
COMMANDS = re.findall(r"^  ([a-z]+) ", wavesim("--help").stdout, re.M)
RULES = re.findall(r"^\S+", wavesim("explain").stdout, re.M)
# tests/run/test_findings.py and tests/hip/test_findings.py run the examples of these.
RUN_RULES = [
    rule
    for name in ("run.c", "exec.c")
    for rule in re.findall(r'= {\s+"(.*?)"', (ROOT / "sim/findings/rules" / name).read_text())
]


def name_of(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", [page for page in PAGES if "```console" in page.read_text()], ids=name_of)
def test_commands_print_what_the_page_shows(page, tmp_path):
    steps = steps_of(page.read_text())
    commands = "\n".join(step.command for step in steps)
    for tool in re.findall(r"\b(?:[a-z-]+-22|cmake|pre-commit)(?= )", commands):
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    if "--png" in commands and not WAVESIM.with_name("wavesim-viewer").exists():
        pytest.skip("the viewer was not built")
    run_steps(steps, tmp_path)
    wrong = [
        f"$ {step.command}\n--- shown\n{step.shown}--- printed, with status {step.status}\n{step.output}"
        for step in steps
        if step.status not in range(4) or not matches(step.shown, step.output)
    ]
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize(
    "shown, output, expected",
    [
        ("a\n...\nd\n", "a\nb\nc\nd\n", True),
        ("a ...\n...\n", "a b\n", True),
        ("a ...\n", "a b\nc\n", False),
        ("a\n", "ab\n", False),
        ("", "a\n", False),
        ("...\nb\n", "b\nc\n", False),
    ],
)
def test_only_dots_elide(shown, output, expected):
    assert matches(shown, output) == expected


def test_a_command_may_take_several_lines():
    page = "```console\n$ cat > k <<'END'\n$ x\nEND\n$ a \\\n  b\nout\n$ scripts/test\n9 passed\n```\n"
    found = [(step.command, step.shown) for step in steps_of(page)]
    assert found == [("cat > k <<'END'\n$ x\nEND", ""), ("a \\\n  b", "out\n")]


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_relative_links_resolve(page):
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)", re.sub(r"`[^`]*`", "", prose_of(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / unquote(path) if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target), link


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_that_use_real_options(command):
    described, _, examples = wavesim(command, "--help", status=0).stdout.partition("\nExamples:\n")
    assert f"  wavesim {command}" in examples
    for option in re.findall(r" (--?[a-z][\w-]*)", examples):
        assert re.search(rf" {option}[ ,=]", described), option


@pytest.mark.parametrize("command", COMMANDS)
def test_a_mistyped_option_gets_a_suggestion(command):
    for option in re.findall(r"^  (?:-\w, )?(--[\w-]{6,})", wavesim(command, "--help").stdout, re.M)[:2]:
        assert f"did you mean '{option}'" in wavesim(command, option + "x", status=2).stderr
    assert f"did you mean '{command}'" in wavesim(command + "x", status=2).stderr


def rules_found_in(example):
    named = re.match(r"; wavesim (\w.*)", example)
    command = (
        shlex.split(named[1]) if named else ["litmus" if example.startswith(("GFX12", "C ")) else "check"]
    )
    result = wavesim(*command, "-", stdin=example)
    return set(re.findall(r" \[([a-z-]+)\]$", result.stdout, re.M)), result.returncode


@pytest.mark.parametrize("rule", [rule for rule in RULES if rule not in RUN_RULES])
def test_only_the_wrong_example_breaks_the_rule(rule):
    wrong, right = re.split(r"^(?:Wrong|Right):\n\n", wavesim("explain", rule).stdout, flags=re.M)[1:]
    assert rules_found_in(textwrap.dedent(wrong))[0] == {rule}
    assert rules_found_in(textwrap.dedent(right)) == (set(), 0)
