"""What only gfx1250 has: copies that stay in flight, named barriers and barrier cells."""

import itertools
import random
import struct
from pathlib import Path

import pytest

from tests.run.snippets import BARRIER, PROLOGUE, arguments, line_of, places, run, without
from tests.support.tools import wavesim

TARGET = '.amdgcn_target "amdgcn-amd-amdhsa--gfx1250"\n'
START = TARGET + PROLOGUE + "v_readfirstlane_b32 s2, v0\n"
CASES = Path(__file__).parent / "races"
WORDS = 4096
BOTH_WAYS = pytest.mark.parametrize("way", [[], ["--no-shortcuts"], ["--untimed"], ["--seed", 1001]])


@pytest.fixture(name="launch")
def launch_fixture(tmp_path):
    """The first buffer holds 1, 2, 3... Gives the rules that are broken, and the second buffer's words."""
    (tmp_path / "in").write_bytes(struct.pack(f"{WORDS}I", *range(1, WORDS + 1)))

    def launch(code, *options, block=32):
        buffers = arguments(f"buffer:@{tmp_path}/in", f"buffer:{4 * WORDS}")
        report = run(code, "--block", block, *buffers, "--dump", f"1={tmp_path}/out", *options)
        words = struct.unpack(f"{WORDS}I", (tmp_path / "out").read_bytes())
        return {rule for rule, _ in places(report)}, list(words)

    return launch


@BOTH_WAYS
@pytest.mark.parametrize("name", ["async-store-source-refill", "tensor-ring-no-barrier"])
def test_refilling_too_early(name, way):
    options = ["--block", 64, *arguments("buffer:64K", "buffer:64K"), *way]
    assert run((CASES / f"{name}.good.s").read_text(), *options)["findings"] == []
    code = (CASES / f"{name}.bad.s").read_text()
    (finding,) = run(code, *options, status=1)["findings"]
    assert finding["rule"] == "lds-race"
    assert line_of(code, "BUG") in [place.get("line") for place in [finding, *finding["notes"]]]


THROUGH_LDS = START + f"""v_xor_b32 v2, 128, v1
global_load_async_to_lds_b32 v1, v1, s[4:5]
s_wait_asynccnt 0
{BARRIER}global_store_async_from_lds_b32 v1, v2, s[6:7]
s_endpgm
"""


@BOTH_WAYS
def test_waves_exchange_through_async_copies(launch, way):
    rules, words = launch(THROUGH_LDS, *way, block=64)
    assert not rules and words[:65] == [(i ^ 32) + 1 for i in range(64)] + [0]
    assert "lds-race" in launch(without(THROUGH_LDS, "s_wait_asynccnt"), *way, block=64)[0]
    assert "lds-race" in launch(THROUGH_LDS.replace(BARRIER, ""), *way, block=64)[0]


@pytest.mark.parametrize(
    "second, is_right",
    [
        ("global_load_async_to_lds_b32 v1, v1, s[4:5] offset:1024", True),
        ("global_store_async_from_lds_b32 v1, v1, s[6:7] offset:1024", False),
    ],
)
def test_only_copies_in_one_direction_keep_their_order(launch, second, is_right):
    code = START + f"""ds_store_b32 v1, v0 offset:1024
s_wait_dscnt 0
global_load_async_to_lds_b32 v1, v1, s[4:5]
{second}
s_wait_asynccnt 1
ds_load_b32 v2, v1
s_wait_dscnt 0
global_store_b32 v1, v2, s[6:7]
s_endpgm
"""
    assert launch(code)[0] == (set() if is_right else {"lds-race"})


def descriptor(tile, side, strides, rows=None, pad=None, repeat=None, barrier=None, base=4):
    """Sets s[12:31] for words at LDS address 0, by the tables of the CDNA5 guide's section 10.11.4."""
    tile, side, strides = ([*given, 0, 0, 0, 0] for given in (tile, side, strides))
    groups = [
        1,
        2 << 16 | side[0] << 48 | side[1] << 80 | tile[0] << 112 | tile[1] << 128 | tile[2] << 144,
        side[2] | side[3] << 32 | strides[2] << 64 | tile[3] << 112,
        strides[3] | side[4] << 48 | tile[4] << 80,
    ]
    groups[1] |= strides[0] << 160 | strides[1] << 208
    if pad:
        groups[1] |= 1 << 20 | (pad[0].bit_length() - 2) << 22 | (pad[1] - 1) << 25
    if barrier:
        groups[1] |= 1 << 18 | barrier // 8 << 32
    if repeat:
        groups[1] |= 1 << 19
        groups[2] = repeat[1] << 32 | repeat[2] << 64 | (repeat[0] - 1) << 112
    if rows:
        groups[0] |= 1 << 31
        packed = sum(row << 16 * i for i, row in enumerate(rows))
        groups[2:] = packed % (1 << 128), packed >> 128
    whole = groups[0] | groups[1] << 128 | groups[2] << 384 | groups[3] << 512
    code = "".join(f"s_mov_b32 s{12 + i}, {whole >> 32 * i & 0xFFFFFFFF:#x}\n" for i in range(20))
    return code + f"s_mov_b32 s14, s{base}\ns_or_b32 s15, s{base + 1}, 0x80000000\n"


GROUPS = "s[12:15], s[16:23], s[24:27], s[28:31]"
LOAD = f"tensor_load_to_lds {GROUPS}\ns_wait_tensorcnt 0\n"
SHOW = "ds_load_b32 v2, v1\ns_wait_dscnt 0\nglobal_store_b32 v1, v2, s[6:7]\ns_endpgm\n"


def loaded(launch, **fields):
    """What the first wave's load leaves in 1,024 words of LDS that held -1."""
    fill = f"v_mov_b32 v2, -1\nds_store_b32 v1, v2\ns_wait_dscnt 0\n{BARRIER}"
    load = f"s_cmp_eq_u32 s2, 0\ns_cbranch_scc0 .Lshow\n{descriptor(**fields)}{LOAD}.Lshow:\n{BARRIER}"
    rules, words = launch(START + fill + load + SHOW, block=1024)
    assert not rules
    return [-1 if word == 0xFFFFFFFF else word for word in words[:1024]]


@pytest.mark.parametrize("seed", range(20))
def test_a_tile_is_filled_out_with_zeros_and_padded(launch, seed):
    dice = random.Random(seed)
    tile = [dice.randint(1, 6)] + [dice.randint(1, 3) for _ in range(seed % 5)]
    side = [dice.randint(max(1, size - 1), size + 1) for size in tile]
    strides = [dice.randint(1, 300) for _ in tile[1:]]
    pad = dice.choice([None, (2, 1), (8, 3)])
    expected = []
    for count, backwards in enumerate(itertools.product(*map(range, reversed(tile))), 1):
        index = backwards[::-1]
        is_inside = all(i < size for i, size in zip(index, side))
        expected.append(1 + sum(i * step for i, step in zip(index, [1, *strides])) if is_inside else 0)
        expected += [-1] * pad[1] if pad and count % pad[0] == 0 else []
    expected += [-1] * (1024 - len(expected))
    assert loaded(launch, tile=tile, side=side, strides=strides, pad=pad) == expected


def test_gathering_and_iterating(launch):
    rows = [5, 0, 9, 2, 2, 1, 3, 4, 7, 6]
    words = loaded(launch, tile=[2, 10], side=[2, 8], strides=[100], rows=rows)
    assert words[:21] == [100 * row + i if row < 8 else 0 for row in rows for i in (1, 2)] + [-1]
    words = loaded(launch, tile=[2, 1], side=[2, 9], strides=[100], repeat=(3, 3, 200))
    assert words[:10] == [1, 2, -1, 201, 202, -1, 401, 402, -1, -1]


def test_a_tensor_store_drops_what_is_outside(launch):
    store = descriptor([4, 3], [3, 2], [5], base=6) + f"tensor_store_from_lds {GROUPS}\ns_endpgm\n"
    code = START + descriptor([32], [32], []) + LOAD + store
    rules, words = launch(code)
    assert not rules and words[:14] == [1, 2, 3, 0, 0, 5, 6, 7, 0, 0, 0, 0, 0, 0]


def test_a_tile_beyond_its_buffer(launch):
    code = START + descriptor([4, 2], [4, 2], [WORDS]) + LOAD + "s_endpgm\n"
    assert launch(code)[0] == {"out-of-bounds"}


# The first wave hands 32 words to the second, and the other waves end.
def hand_off(setup, give, take):
    return (
        START
        + f"v_and_b32 v1, 127, v1\n{setup}{BARRIER}s_cmp_eq_u32 s2, 32\ns_cbranch_scc1 .Ltake\n"
        + f"s_cmp_eq_u32 s2, 0\ns_cbranch_scc0 .Lend\n{give}.Lend:\ns_endpgm\n.Ltake:\n{take}{SHOW}"
    )


NAMED = "s_mov_b32 m0, 0x20003\ns_barrier_init m0\ns_barrier_join 3\n"
COPY = "global_load_async_to_lds_b32 v1, v1, s[4:5]\n"
SIGNAL = "s_barrier_signal 3\n"
MEET = SIGNAL + "s_barrier_wait 1\n"
WAIT = "s_wait_asynccnt 0\n"


@BOTH_WAYS
def test_a_named_barrier_orders_those_that_meet_at_it(launch, way):
    rules, words = launch(hand_off(NAMED, COPY + WAIT + MEET, MEET), *way, block=128)
    assert not rules and words[:32] == list(range(1, 33))
    assert launch(hand_off(NAMED, COPY + MEET + WAIT, MEET), *way, block=128)[0] == {"lds-race"}


@pytest.mark.parametrize(
    "give, take, rule",
    [
        ("", MEET, "barrier-deadlock"),
        (SIGNAL * 2, "s_sleep 100\n" + MEET, "barrier-pairing"),
        (MEET * 2, SIGNAL + "s_sleep 100\n" + SIGNAL + "s_sleep 100\ns_barrier_wait 1\n", "barrier-pairing"),
    ],
)
def test_misuse_of_a_named_barrier(launch, give, take, rule):
    assert rule in launch(hand_off(NAMED, COPY + WAIT + give, take), block=64)[0]


CELL = "v_mov_b32 v5, 0x800\nv_mov_b64 v[6:7], 0\nds_store_b64 v5, v[6:7]\ns_wait_dscnt 0\n"
POLL = """.Lpoll:
ds_load_b32 v6, v5
s_wait_dscnt 0
v_cmp_gt_u32 vcc_lo, 0x20000000, v6
s_cbranch_vccnz .Lpoll
"""
ARRIVE = "s_mov_b32 exec_lo, 1\nds_atomic_async_barrier_arrive_b64 v5\ns_mov_b32 exec_lo, -1\n"


@BOTH_WAYS
@pytest.mark.parametrize(
    "give, is_right",
    [
        (COPY + ARRIVE, True),
        (ARRIVE + COPY, False),
        (descriptor([32], [32], [], barrier=0x800) + f"tensor_load_to_lds {GROUPS}\n", True),
    ],
    ids=["after", "before", "tensor"],
)
def test_a_cell_tells_that_copies_are_done(launch, give, is_right, way):
    rules, words = launch(hand_off(CELL, give, POLL), *way, block=64)
    assert (not rules and words[:32] == list(range(1, 33))) if is_right else rules == {"lds-race"}


def test_its_cycles_are_called_a_guess_and_its_lds_is_larger():
    code = TARGET + "v_mov_b32 v1, 0x40000\nds_store_b32 v1, v0\ns_endpgm\n"
    assert "guess" in wavesim("run", "-", "--block", 1, stdin=code, status=0).stdout
    assert run(code, "--block", 1)["timing_guessed"] and not run("s_endpgm\n").get("timing_guessed")


CLUSTER = "s_barrier_signal -3\ns_barrier_wait -3\n"
# Each workgroup, of one wave, stores a row and then copies its neighbour's. The grid is 4 by N.
NEIGHBOURS = START + f"""s_and_b32 s8, ttmp6, 15
s_bfe_u32 s9, ttmp6, 0x40004
s_lshl1_add_u32 s8, s9, s8
s_lshl2_add_u32 s8, ttmp9, s8
s_lshl3_add_u32 s8, ttmp7, s8
v_lshl_add_u32 v1, s8, 7, v1
v_xor_b32 v2, 0x180, v1
global_store_b32 v1, v1, s[4:5] scope:SCOPE_SE
s_wait_storecnt 0
{CLUSTER}global_inv scope:SCOPE_SE
global_load_b32 v3, v2, s[4:5]
s_wait_loadcnt 0
global_store_b32 v1, v3, s[6:7]
s_endpgm
"""
IN_CLUSTERS = ["--grid", "4,32", "--cluster", "2,2"]


@BOTH_WAYS
def test_a_cluster_meets_at_its_barrier(launch, way):
    rules, words = launch(NEIGHBOURS, *IN_CLUSTERS, *way)
    assert not rules and words == [4 * i ^ 0x180 for i in range(WORDS)]


@pytest.mark.parametrize(
    "old, new, rule",
    [
        (CLUSTER, "", "global-race"),
        ("s_wait_storecnt 0", "", "stale-read"),
        ("0x180", "0x200", "global-race"),
        ("global_inv scope:SCOPE_SE", "", "stale-read"),
        ("s_barrier_signal -3", "", "barrier-deadlock"),
        ("s_barrier_signal -3", "s_barrier_signal -3\ns_barrier_signal -3", "barrier-pairing"),
    ],
)
def test_faults_in_a_cluster(launch, old, new, rule):
    assert rule in launch(NEIGHBOURS.replace(old, new), *IN_CLUSTERS)[0]


@BOTH_WAYS
def test_clusters_start_whole_and_need_not_wait_for_workgroups_that_end(launch, way):
    code = START + f"s_bitcmp1_b32 ttmp6, 0\ns_cbranch_scc1 .Lend\n{CLUSTER * 3}.Lend:\ns_endpgm\n"
    assert not launch(code, "--grid", 3000, "--cluster", 15, *way)[0]


def test_the_size_of_a_cluster_must_be_known_and_suit(launch):
    assert launch(START + CLUSTER, "--grid", 2)[0] == {"undecided"}
    assert not launch(START + CLUSTER, "--grid", 2, "--cluster", 1)[0]
    for code, words in [(START, "whole clusters"), ("s_endpgm\n", "its target has none")]:
        assert words in wavesim("run", "-", "--grid", 3, "--cluster", 2, stdin=code, status=2).stderr
