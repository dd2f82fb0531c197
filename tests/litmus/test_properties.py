"""Seeded random programs. WAVESIM_SEEDS=FIRST:COUNT tries others, or more."""

import pytest

from tests.litmus.logs import COUNT, SEEDS, blocks
from tests.litmus.programs import gfx12_test, seq_cst_test
from tests.support.tools import wavesim


TARGETS = ["gfx1201", "gfx1250"]


@pytest.fixture(scope="module", params=TARGETS)
def programs(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    for seed in SEEDS:
        (folder / f"random{seed}.litmus").write_text(gfx12_test(seed, request.param))
    return folder


def outcomes(folder, *options):
    found = blocks(wavesim("litmus", "-j1", *options, folder).stdout)
    assert len(found) == COUNT
    assert not [name for name, block in found.items() if block.verdict.startswith("Loop")]
    return {name: (block.states, "[possible-hang]" in block.rest) for name, block in found.items()}


def differing(first, second):
    return [name for name in first if first[name] != second[name]]


def test_each_reduction_keeps_the_states_and_the_hangs(programs):
    reductions = {"order", "stale", "registers", "memory", "polls", "symmetry", "placement"}
    unreduced = outcomes(programs, "--no-reduce", "all")
    assert sum(hangs for _, hangs in unreduced.values()) > 0
    for kept in [reductions, *({reduction} for reduction in reductions)]:
        options = [f"--no-reduce={reduction}" for reduction in reductions - kept]
        assert not differing(unreduced, outcomes(programs, *options)), kept


STRONGER = "gl1-buffer,ordered-cache-ops"


@pytest.mark.parametrize("switches", [STRONGER, "ack-at-l0,early-l0", "wb-early,lds-early,sys-overtake"])
def test_reductions_hold_under_the_switches(programs, switches):
    reduced = outcomes(programs, "--model", switches)
    assert not differing(outcomes(programs, "--model", switches, "--no-reduce", "all"), reduced)
    default = outcomes(programs)
    stronger, weaker = (reduced, default) if switches == STRONGER else (default, reduced)
    assert not [name for name in default if not stronger[name][0] <= weaker[name][0]]


def test_the_timed_machine_stays_within_the_abstract_one(programs):
    listed = outcomes(programs, "--model", "gl1-buffer")
    finite = [programs / f"{name}.litmus" for name, (_, hangs) in listed.items() if not hangs]
    sampled = blocks(wavesim("litmus", "-j1", "--runs", 100, *finite, status=0).stdout)
    assert len(sampled) == len(finite) and not any("did not end" in block.rest for block in sampled.values())
    extra = {name: block.states - listed[name][0] for name, block in sampled.items()}
    assert not {name: states for name, states in extra.items() if states}
    assert sum(len(block.states) for block in sampled.values()) > 1.5 * len(sampled)


@pytest.mark.parametrize("target", TARGETS)
def test_seq_cst_programs_equal_plain_interleaving(tmp_path, target):
    expected = {}
    for seed in SEEDS:
        text, expected[f"interleaved{seed}"] = seq_cst_test(seed)
        (tmp_path / f"{seed}.litmus").write_text(text)
    found = outcomes(tmp_path, "--target", target)
    assert not differing(expected, {name: states for name, (states, _) in found.items()})
