"""`run` against `litmus` on random chains of hand-offs. In `run` every lane passes on a datum of its own, of
any width, and the flags are one for the wave or one for each lane. `litmus` explores one lane of the same."""

import random
import re
from dataclasses import dataclass

import pytest

from tests.run.snippets import BARRIER, kernel, run
from tests.support.tools import SANITIZED, wavesim

CHAINS = 30 if SANITIZED else 150
SE, DEV = "scope:SCOPE_SE", "scope:SCOPE_DEV"
WIDTHS = {"b8": ("u8", "v4"), "b32": ("b32", "v4"), "b64": ("b64", "v[4:5]"), "b128": ("b128", "v[4:7]")}
# v1 is the lane's datum, v2 its first flag and v3 the number 1. s[4:5] has the data, and s[6:7] the flags.
FLAG_SPACING = 1024


@dataclass
class Chain:
    workgroups: list  # Of each wave.
    wgp_mode: bool
    waves: list  # The code of each, with {load}, {store} and {data} for the width.
    first_reads: bool


def often(chance, step):
    return step if chance.random() < 0.85 else ""


def hand_off(chance, number, way, scope):
    """The code that gives and the code that takes."""
    if way == "barrier":
        return BARRIER, BARRIER
    offset = f"offset:{number * FLAG_SPACING}"
    if way == "lds":
        give = f"{chance.choice(['ds_store_b32', 'ds_add_u32'])} v2, v3 {offset}\n"
        poll = f"ds_load_b32 v8, v2 {offset}\ns_wait_dscnt 0\n"
    else:
        give = f"global_{chance.choice(['store_b32', 'atomic_add_u32'])} v2, v3, s[6:7] {offset} {scope}\n"
        load, atomic = f"load_b32 v8, v2, s[6:7] {offset}", f"atomic_or_b32 v8, v2, v9, s[6:7] {offset}"
        poll = f"global_{chance.choice([load, f'{atomic} th:TH_ATOMIC_RETURN'])} {scope}\n"
        poll += "s_wait_loadcnt 0\n"
    return give, f".Lpoll{number}:\n{poll}v_cmp_eq_u32 vcc_lo, 0, v8\ns_cbranch_vccnz .Lpoll{number}\n"


def random_chain(chance):
    workgroups = chance.choice([[0, 0], [0, 1], [0, 0, 1], [0, 1, 1], [0, 1, 2]])
    wgp_mode, first_reads = chance.random() < 0.6, chance.random() < 0.3
    in_lds = workgroups == [0, 0] and chance.random() < 0.4
    scope = chance.choice(["", "", SE, DEV])
    load = f"global_load_{{load}} {{data}}, v1, s[4:5] {scope}\n"
    store = "global_store_{store} v1, {ones}, s[4:5]\n"
    if in_lds:
        load, store = "ds_load_{load} {data}, v1 offset:4096\n", "ds_store_{store} v1, {ones} offset:4096\n"
    counter = "ds" if in_lds else "load" if first_reads else "store"
    waves = [(load if first_reads else store) + often(chance, f"s_wait_{counter}cnt 0\n")]
    for number, (giver, taker) in enumerate(zip(workgroups, workgroups[1:])):
        near = giver == taker
        way = chance.choice(["barrier", "lds", "global"]) if near else "global"
        give, take = hand_off(chance, number, way, SE if near else DEV)
        invalidate = chance.choice([SE, DEV, DEV]) if near else chance.choice([SE, DEV, DEV, DEV])
        waves[-1] += give
        waves.append(take + often(chance, f"global_inv {invalidate}\n" + often(chance, "s_wait_loadcnt 0\n")))
    waves[-1] += store if first_reads else load
    return Chain(workgroups, wgp_mode, waves, first_reads)


def as_litmus(name, chain):
    places = "x=0; f0=0; f1=0;"
    text = f"GFX12 {name}\n{'' if chain.wgp_mode else 'Mode=cu'}\n"
    text += f"{{ {places} lds y=0; lds g0=0; lds g1=0; *:s[4:5]=x; *:s[6:7]=f0; *:s[8:9]=f1; "
    text += "*:v3=1; *:v10=y; *:v11=g0; *:v12=g1; }\n"
    for number, (workgroup, code) in enumerate(zip(chain.workgroups, chain.waves)):
        code = code.format(load="b32", store="b32", data="v4", ones="v3")
        code = re.sub(r"v1(.*) offset:4096", r"v10\1", code)
        code = re.sub(r"(ds_.*)v2(.*) offset:(\d)\d*", lambda m: f"{m[1]}v1{1 + int(m[3])}{m[2]}", code)
        code = code.replace(f"s[6:7] offset:{FLAG_SPACING}", "s[8:9]")
        text += f"P{number}@wg {workgroup} {{\n{code}}}\n"
    return text + ("exists (0:v4=1)\n" if chain.first_reads else f"exists ({len(chain.waves) - 1}:v4=0)\n")


def as_kernel(chain, chance):
    store = chance.choice(list(WIDTHS))
    load, data = WIDTHS[store]
    ones = {"b64": "v[12:13]", "b128": "v[12:15]"}.get(store, "v12")
    code = "s_load_b128 s[4:7], s[0:1], 0x0\nv_and_b32 v10, 31, v0\nv_mov_b32 v3, 1\nv_mov_b32 v9, 0\n"
    code += "".join(f"v_mov_b32 v{reg}, 1\n" for reg in (4, 5, 6, 7, 12, 13, 14, 15))
    code += f"v_mul_u32_u24 v1, {chance.choice([16, 48])}, v10\n"
    code += f"v_mul_u32_u24 v2, {chance.choice([0, 4, 32])}, v10\n"
    code += "".join(f"ds_store_b32 v2, v9 offset:{n * FLAG_SPACING}\n" for n in (0, 1))
    code += f"ds_store_b128 v1, v[12:15] offset:4096\ns_wait_dscnt 0\n{BARRIER}s_wait_kmcnt 0\n"
    code += "v_readfirstlane_b32 s8, v0\ns_lshl_b32 s9, ttmp9, 6\ns_or_b32 s8, s8, s9\n"
    for number, workgroup in enumerate(chain.workgroups):
        first_item = 64 * workgroup + 32 * chain.workgroups[:number].count(workgroup)
        code += f"s_cmp_lg_u32 s8, {first_item}\ns_cbranch_scc1 .Lnot{number}\n"
        code += chain.waves[number].format(load=load, store=store, data=data, ones=ones)
        code += "s_wait_idle\nv_cmp_eq_u32 vcc_lo, 0, v4\ns_cbranch_vccz .Lend\n"
        code += f"s_endpgm\n.Lnot{number}:\n"
    return kernel(code + ".Lend:\ns_endpgm\n", workgroup_processor_mode=int(chain.wgp_mode))


@pytest.mark.parametrize("seed", [1, 2])
def test_a_chain_is_reported_exactly_if_litmus_finds_the_wrong_outcome(seed, tmp_path):
    chance, reported = random.Random(seed), {}
    for number in range(CHAINS):
        chain = random_chain(chance)
        (tmp_path / f"{number}.litmus").write_text(as_litmus(f"T{number}", chain))
        code = as_kernel(chain, chance)
        report = run(code, "--grid", 3, "--block", 64, "--seed", chance.choice([0, 1, 1000, 1001, 1002]))
        assert report["finished"]
        reported[f"T{number}"] = any(finding["severity"] == "error" for finding in report["findings"])
    observations = re.findall(r"^Observation (\S+) (\w+)", wavesim("litmus", "-j1", tmp_path).stdout, re.M)
    assert reported == {name: word != "Never" for name, word in observations}
    assert CHAINS / 5 <= sum(reported.values()) <= 4 * CHAINS / 5
