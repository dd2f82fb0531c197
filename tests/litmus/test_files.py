"""The frame of a litmus file, and the command line."""

import json

import pytest

from tests.litmus.logs import EXAMPLES, block_of, gfx12, litmus
from tests.support.tools import wavesim

BROKEN = EXAMPLES / "rules" / "acquire-invalidate.litmus"
STORE = "wg 0:global_store_b32 v0, v1, s[0:1]"
LOAD = "wg 1:global_load_b32 v2, v0, s[0:1]"


@pytest.mark.parametrize(
    "question, status, verdict, words",
    [
        ("exists (1:v2=1)", 0, "Ok", "Positive: 1 Negative: 1"),
        ("exists 1:v2=2", 0, "No", "Never 0 2"),
        ("~exists (1:v2=2)", 0, "Ok", "Positive: 2 Negative: 0"),
        ("~exists (1:v2=1)", 1, "No", "Shortest witness of 1:v2=1;"),
        ("forall (x=1)", 0, "Ok", "Always 1 0"),
        ("forall (1:v2=1)", 1, "No", "Shortest witness of 1:v2=0;"),
        ("forall ~(P1:V2 = 0 \\/ [x] != 1) \\/ 1:v2=0", 0, "Ok", "(not (1:v2=0 \\/ not ([x]=1)) \\/ 1:v2=0)"),
        ("filter (1:v2=1) forall (1:v2=1)", 0, "Ok", "Always 1 0"),
        ("", 0, "Ok", "Condition forall (true)"),
    ],
)
def test_conditions(question, status, verdict, words):
    block = block_of(gfx12(STORE, LOAD, question=question), status=status)
    assert block.verdict == verdict and words in block.rest


def test_locations_are_shown_and_what_only_the_filter_names_is_not():
    assert block_of(gfx12(STORE, LOAD, question="locations [y; x;] filter (1:v2=0)")).states == {
        "[x]=1; [y]=0;"
    }


def test_a_register_that_nothing_sets_gets_a_note():
    rest = block_of(gfx12(STORE, LOAD, question="~exists (1:v20=1 /\\ 1:v2=1 /\\ 0:v1=1)"), status=0).rest
    assert rest.count("never sets") == 1 and "P1 never sets v20" in rest


def test_files_as_users_save_them(tmp_path):
    text = BROKEN.read_text()
    untidy = text.replace("P1@wg", "(* é (* nested *) *)\np1 @ WG").replace("exists", "// note\nEXISTS")
    untidy = untidy.replace("s_wait_storecnt 0", "S_WAIT_STORECNT\t0 (* à } *) ; }")
    expected = litmus(text, status=0).stdout
    for encoding in ["utf-8-sig", "utf-16"]:
        (tmp_path / "saved.litmus").write_text(untidy, encoding=encoding, newline="\r\n")
        assert wavesim("litmus", tmp_path / "saved.litmus", status=0).stdout == expected


@pytest.mark.parametrize(
    "text, complaint",
    [
        ("", "the file is empty"),
        ("AArch64 MP\n{}", "-:1:1: error: expected GFX12, C or OPENCL"),
        ("GFX12 t\n{}\n", "expected the thread P0"),
        ("GFX12 t\n{}\nP0 | P1 ;", "no table"),
        ("GFX12 t\n{}\nP0 {\ns_nop 0\n", "-:3:4: error: this '{' has no '}'"),
        ("GFX12 t\n{}\nP0 {}\nP2 {}", "expected P1 here"),
        ("GFX12 t\n{}\n" + "".join(f"P{i} {{}}\n" for i in range(33)), "at most 32 threads"),
        (gfx12(state="".join(f"a{i};" for i in range(64))), "at most 64 locations"),
        (gfx12("wg 0:global_lod_b32 v1, v0, s[0:1]"), "-:5:1: error: unknown instruction"),
        (gfx12("wg 0, cu 2:"), "its CUs are 0 and 1"),
        (gfx12("wg 0:", "wg 0, cu 1:", header="Mode=cu"), "all on one CU"),
        (gfx12(STORE, state="coherant z;"), "did you mean 'coherent'"),
        (gfx12(STORE, header="Targt=gfx1250"), "did you mean 'Target'"),
        (gfx12(STORE, state="1:v1=0;"), "no such thread"),
        (gfx12(STORE, state="0:v256=0;"), "no such register"),
        (gfx12(STORE, state="0:v1=0x100000000;"), "does not fit"),
        (gfx12(STORE, state="flag;", question="exists (flags=1)"), "did you mean 'flag'"),
        (gfx12(STORE, question="exists (x=1) & (y=1)"), "found '&'"),
        (gfx12(STORE, question="exists " + "(" * 200000), "nested more than 200 deep"),
        (gfx12(STORE, question="(* open"), "no closing '*)'"),
        (gfx12(STORE) + " " * (1 << 20), "at most 1 MiB"),
    ],
    ids=lambda value: value[-30:],
)
def test_bad_files_get_a_located_error(text, complaint):
    result = litmus(text, status=2)
    assert complaint in result.stderr and not result.stdout


def test_a_bad_file_does_not_stop_the_others(tmp_path):
    (tmp_path / "a.litmus").write_text("GFX12")
    (tmp_path / "b.litmus").write_text(gfx12(STORE, question="forall (x=0)"))
    (tmp_path / "notes.txt").write_text("not a test")
    result = wavesim("litmus", tmp_path, tmp_path / "absent", BROKEN, status=2)
    assert result.stdout.count("Observation") == 2
    assert (
        f"4 tests: 1 failed, 0 undecided, 2 unreadable, 0 may hang\n  failed: {tmp_path}/b.litmus"
        in result.stderr
    )


@pytest.mark.parametrize(
    "options, complaint",
    [
        ("--model weak", "takes one of ack-at-l0"),
        ("--runs 0", "--runs takes a number from 1"),
        ("--runs 5 --repair", "samples executions"),
        ("--seed 1", "go with --runs"),
        ("--repiar", "did you mean '--repair'"),
    ],
)
def test_bad_usage(options, complaint):
    assert complaint in wavesim("litmus", *options.split(), BROKEN, status=2).stderr


def test_runs_print_a_histogram_that_depends_on_the_seed_alone():
    first, again, other = (
        wavesim("litmus", "--runs", 200, "--seed", seed, BROKEN).stdout for seed in (1, 1, 900)
    )
    counts = {line[6:8]: int(line[:6]) for line in first.splitlines()[2:4]}
    assert first == again != other and "Histogram (2 states)" in first
    assert counts.keys() == {"*>", ":>"} and sum(counts.values()) == 200


def test_the_witness_as_a_trace(tmp_path):
    wavesim("litmus", BROKEN, "--trace", tmp_path / "witness.json", status=0)
    events = json.loads((tmp_path / "witness.json").read_text())["traceEvents"]
    assert {event["name"] for event in events if event["ph"] == "C"} >= {"LOADcnt", "STOREcnt"}
    for subject in [tmp_path / "witness.json", BROKEN]:
        assert "hit a stale line in CU 2's GL0" in wavesim("view", "--text", subject).stdout
    assert "takes one test" in wavesim("litmus", EXAMPLES, "--trace", tmp_path / "all.json", status=2).stderr
