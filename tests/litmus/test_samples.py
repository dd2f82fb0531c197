"""The sample tests against their logs, and the examples against their own conditions."""

import pytest

from tests.litmus.logs import EXAMPLES, SAMPLES, blocks, litmus
from tests.support.tools import wavesim


def explored(folder, *options):
    return blocks(wavesim("litmus", *options, folder, status=0).stdout)


def logged(name):
    return blocks((SAMPLES / name).read_text())


@pytest.mark.parametrize("options", [[], ["--no-reduce", "all"]])
def test_gfx12_samples_give_exactly_the_expected_states(options):
    ours, expected = explored(SAMPLES / "gfx12", *options), logged("gfx12/expected.log")
    assert len(expected) == 149
    assert {name: block[:2] for name, block in ours.items()} == {
        name: block[:2] for name, block in expected.items()
    }


@pytest.mark.parametrize("target", ["gfx1201", "gfx1250"])
def test_classic_tests_lie_between_sc_and_cpp17(target):
    ours = explored(SAMPLES / "c11" / "classic", "--target", target)
    sc, cpp17 = logged("c11/classic.sc.log"), logged("c11/classic.cpp17.log")
    assert len(ours) == 55
    assert not [name for name in sc if not sc[name].states <= ours[name].states <= cpp17[name].states]
    assert ours["MP+rlx"].verdict == ours["SB+rlx"].verdict == ours["LB+rlx"].verdict == "Ok"


@pytest.mark.parametrize("target", ["gfx1201", "gfx1250"])
def test_scaling_tests_equal_rc11_and_stay_small(target):
    ours = explored(SAMPLES / "c11" / "scaling", "--max-states", 20000, "--target", target)
    rc11 = logged("c11/scaling.rc11.log")
    assert {name: block[:2] for name, block in ours.items()} == {
        name: block[:2] for name, block in rc11.items()
    }


def test_the_log_is_herds_to_the_letter():
    ours = wavesim("litmus", SAMPLES / "c11" / "classic" / "MP+ra.litmus", status=0).stdout
    theirs = (SAMPLES / "c11" / "classic.cpp17.log").read_text()
    assert ours.endswith("Never 0 3\n\n") and ours[:-1] in theirs


def test_every_example_shows_what_its_condition_says():
    found = explored(EXAMPLES)
    assert len(found) == len(list(EXAMPLES.rglob("*.litmus")))
    assert [name for name, block in found.items() if block.verdict != "Ok"] == ["MP+narrow-scope"]
    assert found["MP+narrow-scope"].verdict == "Undef"
    assert [name for name, block in found.items() if "[possible-hang]" in block.rest] == ["narrow-poll"]


@pytest.mark.parametrize("path", sorted((EXAMPLES / "rules").iterdir()), ids=lambda path: path.stem)
def test_each_rule_example_is_mended_by_what_it_says_is_missing(path):
    assert "Never" in litmus(path.read_text().replace("; missing: ", ""), status=0).stdout


def test_sampling_gfx1250s_examples_finds_only_what_is_listed():
    listed = explored(EXAMPLES / "gfx1250")
    sampled = blocks(wavesim("litmus", "--runs", 100, EXAMPLES / "gfx1250", status=0).stdout)
    assert sampled.keys() == listed.keys()
    assert [name for name, block in sampled.items() if not block.states <= listed[name].states] == []


def test_output_is_the_same_for_any_number_of_jobs():
    first, second = (wavesim("litmus", "--witness", "-j", jobs, EXAMPLES, status=0) for jobs in (1, 5))
    assert (first.stdout, first.stderr) == (second.stdout, second.stderr)
