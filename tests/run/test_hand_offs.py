"""`run` against `litmus` on random chains of hand-offs. Several lanes each pass on a datum, which is written
and read at any widths and offsets, and the flags are one for the wave or one for each lane. Both engines get
the same kernel. `litmus` ignores races in it, and finds whether any execution sees a wrong value."""

import os
import random

import pytest

from tests.run.snippets import BARRIER, arguments, kernel, run
from tests.support.tools import SANITIZED, wavesim

CHAINS = int(os.environ.get("WAVESIM_SEEDS", 20 if SANITIZED else 100))
SE, DEV = "scope:SCOPE_SE", "scope:SCOPE_DEV"
# v1 is the lane's datum, v2 its first flag and v3 the number 1. s[4:5] has the data, and s[6:7] the flags.
FLAG_SPACING, LDS_DATA, DATUM = 1024, 4096, 16
UNDECIDED = 3
RACES = [f"--allow={rule}" for rule in ("global-race", "lds-race", "stale-read", "narrow-scope")]


def often(chance, step):
    return step if chance.random() < 0.75 else ""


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


def registers(first, size):
    return f"v{first}" if size <= 4 else f"v[{first}:{first + size // 4 - 1}]"


def random_bytes(chance):
    size = chance.choice([1, 2, 4, 8, 8, 16, 16])
    start = chance.randrange(0, min(DATUM, max(8, 2 * size)), size)
    return range(start, start + size)


def accesses(chance, in_lds, first_reads):
    """A load, a store of ones, and code that traps unless the load saw what their order should give."""
    read, written = random_bytes(chance), random_bytes(chance)
    load = f"load_{'u' if len(read) < 4 else 'b'}{8 * len(read)} {registers(4, len(read))}, v1"
    store = f"store_b{8 * len(written)} v1, {registers(12, len(written))}"
    if in_lds:
        load = f"ds_{load} offset:{LDS_DATA + read.start}\n"
        store = f"ds_{store} offset:{LDS_DATA + written.start}\n"
    else:
        load = f"global_{load}, s[4:5] offset:{read.start} {chance.choice(['', '', SE, DEV])}\n"
        store = f"global_{store}, s[4:5] offset:{written.start}\n"
    seen = bytes(255 * (byte in written and not first_reads) for byte in read)
    check = "s_wait_loadcnt_dscnt 0\n"
    for word in range(0, len(seen), 4):
        check += f"v_cmp_ne_u32 vcc_lo, {int.from_bytes(seen[word:word + 4], 'little')}, v{4 + word // 4}\n"
        check += "s_cbranch_vccnz .Lwrong\n"
    return load, store, check


def random_waves(chance, workgroups):
    first_reads, in_lds = chance.random() < 0.3, workgroups == [0, 0] and chance.random() < 0.4
    load, store, check = accesses(chance, in_lds, first_reads)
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
    waves[0 if first_reads else -1] += check
    return waves


def random_chain(chance):
    """The kernel and its launch."""
    workgroups = chance.choice([[0, 0], [0, 1], [0, 0, 1], [0, 1, 1], [0, 1, 2]])
    lanes = chance.choice([0x3, 0x80000101, 0x11110, 0xFFFFFFFF])
    # A flag for each of 32 lanes would give litmus too many states.
    flag_stride = 0 if lanes == 0xFFFFFFFF else chance.choice([0, 4, 32])
    code = "s_load_b128 s[4:7], s[0:1], 0x0\nv_and_b32 v10, 31, v0\nv_mov_b32 v3, 1\n"
    code += "".join(f"v_mov_b32 v{reg}, {-(reg >= 12)}\n" for reg in (4, 5, 6, 7, 9, 12, 13, 14, 15))
    code += f"v_mul_u32_u24 v1, {chance.choice([1, 3]) * DATUM}, v10\n"
    code += f"v_mul_u32_u24 v2, {flag_stride}, v10\n"
    code += "v_readfirstlane_b32 s8, v0\ns_lshl_b32 s9, ttmp9, 6\ns_or_b32 s8, s8, s9\n"
    code += f"s_mov_b32 exec_lo, {lanes}\n"
    code += "".join(f"ds_store_b32 v2, v9 offset:{n * FLAG_SPACING}\n" for n in (0, 1))
    code += f"ds_store_b128 v1, v[4:7] offset:{LDS_DATA}\ns_wait_dscnt 0\n{BARRIER}s_wait_kmcnt 0\n"
    for number, (workgroup, wave) in enumerate(zip(workgroups, random_waves(chance, workgroups))):
        first_item = 64 * workgroup + 32 * workgroups[:number].count(workgroup)
        code += f"s_cmp_lg_u32 s8, {first_item}\ns_cbranch_scc1 .Lnot{number}\n"
        code += f"{wave}s_endpgm\n.Lnot{number}:\n"
    code += "s_endpgm\n.Lwrong:\ns_trap 2\n"
    is_wgp = int(chance.random() < 0.6)
    launch = ["--grid", workgroups[-1] + 1, "--block", 64, *arguments("buffer:2K", "buffer:2K")]
    return kernel(code, workgroup_processor_mode=is_wgp, group_segment_fixed_size=2 * LDS_DATA), launch


@pytest.mark.parametrize("seed", [1, 2])
def test_a_chain_is_reported_exactly_if_litmus_finds_a_wrong_value(seed, tmp_path):
    chance, path, statuses = random.Random(seed), tmp_path / "chain.s", []
    for _ in range(CHAINS):
        code, launch = random_chain(chance)
        schedule = ["--seed", chance.choice([0, 1, 1000, 1001, 1002]), *["--untimed"] * chance.randrange(2)]
        report = run(code, *launch, *schedule, "--allow=trap")
        is_reported = any(finding["severity"] == "error" for finding in report["findings"])
        path.write_text(code)
        search = ["-j1", "--no-witness", "--max-states=30000", *RACES]
        statuses.append(wavesim("litmus", path, *launch, *search).returncode)
        assert statuses[-1] in (is_reported, UNDECIDED), f"{launch} {schedule}\n{code}"
    assert statuses.count(UNDECIDED) <= CHAINS / 20 and CHAINS / 10 <= statuses.count(1) <= 4 * CHAINS / 5
