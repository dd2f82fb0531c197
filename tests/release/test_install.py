"""What `meson install` gives, used from outside the checkout."""

import re

import pytest

from tests.hip.programs import program
from tests.support.tools import ROOT, SANITIZED, WAVESIM, needs, needs_llvm, wavesim

pytestmark = pytest.mark.skipif(SANITIZED, reason="the plain build is the one that is installed")

EXAMPLES = '"$PREFIX"/share/wavesim/examples'
COMMANDS = re.findall(r"^  ([a-z]+) ", wavesim("--help").stdout, re.M)


def options_of(command):
    return set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", wavesim(command, "--help").stdout, re.M))


def test_it_checks_runs_and_explores(shell):
    assert "no findings" in shell(f"wavesim check {EXAMPLES}/kernels/saxpy.s")
    assert "[missing-wait]" in shell(f"wavesim check {EXAMPLES}/kernels/saxpy-missing-wait.s", succeeds=False)
    assert "cycles" in shell(f"wavesim run {EXAMPLES}/kernels/saxpy.s")
    assert "Observation MP+agent Never" in shell(f"wavesim litmus {EXAMPLES}/litmus/shapes/MP+agent.litmus")


@pytest.mark.skipif(not WAVESIM.with_name("wavesim-viewer").exists(), reason="the viewer was not built")
def test_it_draws_even_through_a_link(shell, tmp_path):
    shell(f'ln -s "$PREFIX/bin/wavesim" link; ./link view {EXAMPLES}/kernels/saxpy.s --png saxpy.png')
    assert (tmp_path / "saxpy.png").read_bytes().startswith(b"\x89PNG")


@needs_llvm
def test_it_lends_its_hip_runtime(shell):
    assert "[stream-race]" in shell(f"wavesim exec -- {program()} event broken", succeeds=False)


def test_the_links_in_its_manual_lead_to_installed_files(prefix):
    pages = list((prefix / "share/wavesim").rglob("*.md"))
    assert len(pages) > 20
    for page in pages:
        for link in re.findall(r"\]\((?!\w+:)([^)#\s]+)", re.sub(r"`[^`]*`", "", page.read_text())):
            assert (page.parent / link).exists(), f"{page.name}: {link}"


def test_the_program_loads_no_slow_library_at_start(shell):
    needed = shell('readelf -d "$PREFIX/bin/wavesim" | grep NEEDED')
    assert "libglib" in needed and not re.search("wavesim|SDL|LLVM", needed)


def test_the_library_exports_just_what_its_header_declares(shell, prefix):
    declared = re.findall(r"^WAVESIM_EXPORT .*?(\w+)\(", (prefix / "include/wavesim.h").read_text(), re.M)
    exported = shell(f"nm -D --defined-only --format=just-symbols {next(prefix.glob('**/libwavesim.so.0'))}")
    assert sorted(exported.split()) == sorted(declared)


def test_the_example_program_builds_against_the_pkg_config_file(shell, prefix):
    folder = next(prefix.glob("**/wavesim.pc")).parent
    output = shell(
        'flags=$(pkg-config --define-variable=prefix="$PREFIX" --cflags --libs wavesim)\n'
        f"cc -std=c99 -pedantic -Wall -Wextra -Werror {EXAMPLES}/api/generate.c $flags -o generate\n"
        "./generate",
        PKG_CONFIG_LIBDIR=folder,
        LD_LIBRARY_PATH=folder.parent,
    )
    assert re.findall(r"s_wait.*", output) == ["s_wait_kmcnt 0", "s_wait_loadcnt 1", "s_wait_loadcnt 0"]
    assert output in (ROOT / "docs/library.md").read_text()


@needs("groff")
def test_the_man_page_is_well_formed_and_has_every_option(shell):
    page = '"$PREFIX/share/man/man1/wavesim.1"'
    assert shell(f"groff -man -ww -z {page}") == ""
    text = shell(f"groff -man -Tascii -P-cbou {page}")
    sections = dict(re.findall(r"^   (\w+)\n(.*?)Examples:", text, re.M | re.S))
    for command in COMMANDS:
        assert options_of(command) <= set(re.findall(r"--[\w-]+", sections[command]))


def complete_in_bash(shell, line):
    words = " ".join(f"'{word}'" for word in re.findall(r"=|[^ =]+|(?<= )$", line))
    offered = shell(
        '. "$PREFIX/share/bash-completion/completions/wavesim"\n'
        f"COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))\n"
        '_wavesim || true; echo "${COMPREPLY[@]}"'
    )
    return set(offered.split())


def complete_in_fish(shell, line):
    script = f'source "$PREFIX/share/fish/vendor_completions.d/wavesim.fish"; complete -C "{line}"'
    offered = shell('HOME=$PWD fish --no-config -c "$SCRIPT"', SCRIPT=script)
    return {line.split("\t")[0].rpartition("=")[2] for line in offered.splitlines()}


def complete_in_zsh(shell, line):
    """Types the line and a tab into an interactive zsh, and notes what the completer adds."""
    setup = """
        fpath=($PREFIX/share/zsh/site-functions); fpath+=(${=SYSTEM_FUNCTIONS})
        autoload compinit; compinit -u -d $PWD/dump
        compadd() {
            [[ ${@[1,(i)(-|--)]} == *-(O|A|D)\\ * ]] && { builtin compadd "$@"; return }
            local -a found; builtin compadd -O found "$@"; print -l -- $found >>offered
        }
        finish() { exit }; zle -N finish; bindkey '^T' finish
    """
    driver = """
        export SYSTEM_FUNCTIONS="$fpath"; zmodload zsh/zpty; : >offered
        zpty z zsh -f -i; zpty -w z 'eval $SETUP; echo REA""DY'; zpty -r z seen '*READY*'
        zpty -w z "$LINE"$'\\t\\C-t'; zpty -r z >/dev/null; cat offered
    """
    return set(shell('timeout 60 zsh -f -c "$DRIVER"', DRIVER=driver, SETUP=setup, LINE=line).split())


@pytest.mark.parametrize(
    "complete",
    [
        complete_in_bash,
        pytest.param(complete_in_fish, marks=needs("fish")),
        pytest.param(complete_in_zsh, marks=needs("zsh")),
    ],
)
def test_completions(shell, complete):
    assert complete(shell, "wavesim l") == {"litmus", "lower"}
    assert complete(shell, "wavesim run --") == options_of("run")
    assert complete(shell, "wavesim check --format ") == {"text", "json", "sarif", "github"}
    assert complete(shell, "wavesim check --format=sa") == {"sarif"}
    assert complete(shell, "wavesim check --target gfx120") == {"gfx1200", "gfx1201"}
    assert complete(shell, "wavesim explain missing-w") == {"missing-wait"}
    assert complete(shell, "wavesim lower load acq") == {"acquire", "acq_rel"}


def test_bash_completes_after_the_equals_sign_of_a_severity(shell):
    assert complete_in_bash(shell, "wavesim check --severity slack=") == {"error", "warning", "note"}
    assert complete_in_bash(shell, "wavesim check --severity=slack=w") == {"warning"}
