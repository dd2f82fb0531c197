"""`run` against the two other engines: `check` on register hazards, and `litmus` on hand-offs."""

import itertools
import random
import re

import pytest

from tests.run.snippets import PROLOGUE, places, run
from tests.support.kernels import generate
from tests.support.tools import SANITIZED, needs_llvm, wavesim, wavesim_json

STRIDE = 5 if SANITIZED else 1
WAIT = re.compile(r"\s*s_wait_(load|ds|km|x)cnt")


def hazard_lines(report):
    return {line for rule, line in places(report) if rule == "missing-wait"}


def checked_lines(code):
    """`check` gives one finding for each cause, and names the cause's further uses in notes."""
    report = wavesim_json("check", "-", stdin=code)
    findings = [finding for finding in report["findings"] if finding["rule"] == "missing-wait"]
    further = [
        note for finding in findings for note in finding["notes"] if "for the same reason" in note["message"]
    ]
    return {place["line"] for place in findings + further}


@needs_llvm
@pytest.mark.parametrize(
    "seed, target, options",
    [
        (1, "gfx1201", ["-O2"]),
        (2, "gfx1201", ["-O0"]),
        (3, "gfx1201", ["-O2", "-mcumode", "-mwavefrontsize64"]),
        (4, "gfx1250", ["-O2"]),
    ],
)
def test_check_reports_every_register_hazard_that_run_meets(seed, target, options, tmp_path):
    module = generate(seed, statements=12, gpu_only=True)
    lines = module.assembly(target, *options).read_text().splitlines()
    launch = [*module.kernels[0].run_options(tmp_path), "--allow", "sys-store"]
    # Only the kernel's own waits: `check` reports a function's at its entry or return, not at the use.
    first = lines.index(next(line for line in lines if line.startswith("k0:")))
    waits = [index for index, line in enumerate(lines) if index > first and WAIT.match(line)]
    met = 0
    for index in random.Random(seed).sample(waits, min(len(waits), 8 if SANITIZED else 20)):
        mutant = "\n".join(lines[:index] + [""] + lines[index + 1:]) + "\n"
        by_run = hazard_lines(run(mutant, *launch))
        assert by_run <= checked_lines(mutant), f"line {index + 1}"
        met += bool(by_run)
    assert met > 0


def random_code(rng):
    """Loads, uses and waits on a few registers, with forward branches that go either way."""
    lines = []
    for block in range(6):
        lines += [f"s_cmp_eq_u32 0, {rng.randrange(2)}", f"s_cbranch_scc1 .L{block}"]
        for _ in range(rng.randint(1, 4)):
            v, s, count = rng.randint(4, 7), rng.randint(8, 9), rng.randrange(3)
            choices = [
                f"global_load_b32 v{v}, v1, s[4:5]", f"ds_load_b32 v{v}, v1", f"flat_load_b32 v{v}, v[2:3]",
                f"s_load_b32 s{s}, s[4:5], 0x0", f"v_add_f32 v9, s{s}, v{v}", "global_inv",
                f"s_wait_loadcnt {count}", f"s_wait_dscnt {count}", f"s_wait_kmcnt {count}",
                f"global_store_b32 v1, v{v}, s[6:7]",
            ]
            lines.append(rng.choice(choices))
        lines.append(f".L{block}:")
    return PROLOGUE + "\n".join(lines) + "\ns_endpgm\n"


@pytest.mark.parametrize("target", ["gfx1201", "gfx1250"])
def test_check_reports_the_line_of_the_first_hazard_in_random_code(target):
    met = 0
    for seed in range(0, 100, STRIDE):
        code = f'.amdgcn_target "amdgcn-amd-amdhsa--{target}"\n' + random_code(random.Random(seed))
        by_run = hazard_lines(run(code))
        if by_run:
            assert min(by_run) in checked_lines(code), code
            met += 1
    assert met >= 30 / STRIDE


SCOPES = ["", "scope:SCOPE_SE", "scope:SCOPE_DEV"]
PLACEMENTS = {"cu": ("wg 0, cu 0", 0), "wgp": ("wg 0, cu 1", 1), "device": ("wg 1", 1)}


def hand_offs():
    """A writer and a reader, with each step of a hand-off present, absent or at another scope."""
    invalidates = ["", *(f"global_inv {scope}" for scope in SCOPES[1:])]
    for wait, early, late, scope in itertools.product(
        ["", "s_wait_storecnt 0"], invalidates[::2], invalidates, SCOPES
    ):
        writer = f"v_mov_b32 v2, 1\nglobal_store_b32 v1, v2, s[4:5]\n{wait}\n"
        writer += "global_store_b32 v1, v2, s[6:7] scope:SCOPE_DEV\n"
        reader = f".Lpoll:\nglobal_load_b32 v3, v1, s[6:7] scope:SCOPE_DEV\n{early}\ns_wait_loadcnt 0\n"
        reader += f"v_cmp_eq_u32 vcc_lo, 0, v3\ns_cbranch_vccnz .Lpoll\n{late}\n"
        reader += f"global_load_b32 v4, v1, s[4:5] {scope}\n"
        yield writer, reader


@pytest.mark.parametrize("placement", PLACEMENTS)
def test_a_hand_off_is_reported_exactly_if_litmus_finds_a_stale_outcome(placement, tmp_path):
    where, wgp_mode = PLACEMENTS[placement]
    reported = {}
    for number, (writer, reader) in enumerate(list(hand_offs())[::STRIDE]):
        test = f"GFX12 T{number}\n{{ x=0; f=0; *:s[4:5]=x; *:s[6:7]=f; }}\nP0@wg 0, cu 0 {{\n{writer}}}\n"
        (tmp_path / f"{number}.litmus").write_text(f"{test}P1@{where} {{\n{reader}}}\nexists (1:v4=0)\n")
        code = "k:\ns_load_b128 s[4:7], s[0:1], 0x0\ns_wait_kmcnt 0\nv_readfirstlane_b32 s8, v0\n"
        code += "".join(f"v_mov_b32 v{index}, 0\n" for index in range(1, 8))
        code += "s_or_b32 s8, s8, ttmp9\ns_cbranch_scc1 .Lreader\n"
        code += f"{writer}s_endpgm\n.Lreader:\n{reader}s_wait_loadcnt 0\nds_store_b32 v1, v4\ns_endpgm\n"
        code += ".rodata\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 16\n"
        code += ".amdhsa_user_sgpr_kernarg_segment_ptr 1\n"
        code += f".amdhsa_workgroup_processor_mode {wgp_mode}\n.end_amdhsa_kernel\n"
        shape = ["--grid", 2, "--block", 1] if placement == "device" else ["--block", 33]
        reported[f"T{number}"] = bool(run(code, *shape, "--seed", number % 3)["findings"])
    log = wavesim("litmus", "-j1", tmp_path).stdout
    observations = re.findall(r"^Observation (\S+) (\w+)", log, re.M)
    assert reported == {name: word != "Never" for name, word in observations}
