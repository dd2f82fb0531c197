"""The rules of the abstract machine that the samples leave out, and its switches."""

import pytest

from tests.litmus.logs import EXAMPLES, block_of, gfx12, litmus

DEV, SYS = " scope:SCOPE_DEV", " scope:SCOPE_SYS"
STORE_X, STORE_Y = "global_store_b32 v0, v1, s[0:1]", "global_store_b32 v0, v1, s[2:3]"
LOAD_X, LOAD_Y = "global_load_b32 v3, v0, s[0:1]", "global_load_b32 v2, v0, s[2:3]"
WAIT = "s_wait_storecnt 0\ns_wait_loadcnt_dscnt 0"
BARRIER = "s_barrier_signal -1\ns_barrier_wait -1"
ACQUIRE = f"{LOAD_Y}{DEV}\n{WAIT}\nglobal_inv{DEV}\n{LOAD_X}"
POLL = f"again: {LOAD_Y}{{}}\ns_wait_loadcnt 0\nv_cmp_eq_u32 vcc_lo, 0, v2\ns_cbranch_vccnz again"


def is_reachable(text, *options):
    return block_of(text, *options, status=0).verdict == "Ok"


def message_passing(*threads, **parts):
    last = len(threads) - 1
    return gfx12(*threads, question=f"exists ({last}:v2=1 /\\ {last}:v3=0)", **parts)


BROKEN_BY_SWITCH = {
    "ack-at-l0": message_passing(f"wg 0:{STORE_X}\n{WAIT}\n{STORE_Y}{DEV}", f"wg 1:{ACQUIRE}"),
    "early-l0": gfx12(
        f"wg 0:{STORE_X}",
        f"wg 0:{LOAD_X}\n{WAIT}\n{STORE_Y}{DEV}",
        f"wg 1:{ACQUIRE}",
        header="Mode=cu",
        question="exists (1:v3=1 /\\ 2:v2=1 /\\ 2:v3=0)",
    ),
    "wb-early": gfx12(
        f"wg 0:{STORE_X}{DEV}",
        f"wg 1:{LOAD_X}{DEV}\nS_WAITCNT_FENCE_soft .acq_rel, .system, .global\n{STORE_Y}{SYS}",
        f"host:{LOAD_Y}\n{LOAD_X}",
        question="exists (1:v3=1 /\\ 2:v2=1 /\\ 2:v3=0)",
    ),
    "lds-early": message_passing(
        f"wg 0:ds_store_b32 v0, v1\n{WAIT}\n{STORE_Y}",
        f"wg 0:{LOAD_Y}\nds_load_b32 v3, v0",
        header="Mode=cu",
        state="lds l=0;",
    ),
    "sys-overtake": gfx12(
        f"wg 0:{STORE_X}{SYS}\nv_mov_b32 v1, 2\n{STORE_X}{SYS}",
        question="exists (x=1)",
    ),
}


@pytest.mark.parametrize("switch", BROKEN_BY_SWITCH)
def test_each_switch_breaks_what_its_assumption_upholds(switch):
    assert not is_reachable(BROKEN_BY_SWITCH[switch])
    assert is_reachable(BROKEN_BY_SWITCH[switch], "--model", switch)


def test_a_device_write_back_survives_early_acknowledgement():
    text = message_passing(f"wg 0:{STORE_X}\nglobal_wb{DEV}\n{WAIT}\n{STORE_Y}{DEV}", f"wg 1:{ACQUIRE}")
    assert not is_reachable(text, "--model", "ack-at-l0")


def test_without_gl1_workgroup_scope_happens_to_work_between_workgroups():
    text = message_passing(f"wg 0:{STORE_X}\n{WAIT}\n{STORE_Y}", "wg 1:" + ACQUIRE.replace("DEV", "SE"))
    assert is_reachable(text) and not is_reachable(text, "--model", "gl1-buffer")


@pytest.mark.parametrize("count, reachable", [(0, False), (1, False), (2, True)])
def test_a_wait_leaves_its_youngest_operations_in_flight(count, reachable):
    writer = f"wg 0:{STORE_X}\nglobal_store_b32 v0, v1, s[4:5]\ns_wait_storecnt {count}\n{STORE_Y}"
    assert is_reachable(message_passing(writer, f"wg 1:{ACQUIRE}", state="0:s[4:5]=z;")) == reachable


@pytest.mark.parametrize(
    "kind, counter, reachable",
    [("lds", "ds", False), ("lds", "store", True), ("fine", "ds", True), ("fine", "store", False)],
)
def test_a_flat_store_is_pending_only_on_the_side_that_it_goes_to(kind, counter, reachable):
    writer = f"wg 0:flat_store_b32 v[4:5], v1{DEV}\ns_wait_{counter}cnt 0\n{STORE_Y}"
    reader = f"wg 0:{LOAD_Y}{DEV}\n{WAIT}\nflat_load_b32 v3, v[4:5]{DEV}"
    assert is_reachable(message_passing(writer, reader, state=f"{kind} z=0; *:v[4:5]=z;")) == reachable


@pytest.mark.parametrize("kind, reachable", [("fine", True), ("coherent", False), ("coarse", True)])
def test_only_coherent_memory_reaches_the_host_with_no_write_back(kind, reachable):
    text = message_passing(
        f"wg 0:{STORE_X}\n{WAIT}\n{STORE_Y}{SYS}", f"host:{LOAD_Y}\n{LOAD_X}", state=f"{kind} x;"
    )
    assert is_reachable(text) == reachable


def test_scalar_loads_of_one_address_are_unordered():
    loads = f"wg 1:s_load_b32 s4, s[0:1], 0{DEV}\ns_load_b32 s5, s[0:1], 0{DEV}"
    assert is_reachable(gfx12(f"wg 0:{STORE_X}", loads, question="exists (1:s4=1 /\\ 1:s5=0)"))


def test_pointers_buffers_and_narrow_accesses():
    code = (
        "wg 0:s_load_b64 s[6:7], s[4:5], 0\ns_wait_kmcnt 0\nglobal_store_b8 v0, v1, s[6:7]\n"
        "global_load_i8 v2, v0, s[2:3]\nbuffer_load_b32 v3, off, s[8:11], null"
    )
    state = "x=0x1234; y=-2; p=x; 0:s[4:5]=p; 0:s[8:11]=y;"
    block = block_of(gfx12(code, state=state, question="locations [0:s[6:7]; 0:v2; 0:v3; x; p]"), status=0)
    assert block.states == {"0:s[6:7]=x; 0:v2=-2; 0:v3=-2; [p]=x; [x]=4609;"}


def test_a_location_can_be_named_in_code():
    code = "wg 0:y: ds_store_b32 v0, v1 offset:b"
    block = block_of(gfx12(code, state="lds a; lds b;", question="locations [a; b]"), status=0)
    assert block.states == {"[a]=0; [b]=1;"}


def test_each_workgroup_has_its_own_lds():
    threads = ["wg 0:ds_store_b32 v0, v1", "wg 1:ds_load_b32 v2, v0"]
    assert block_of(gfx12(*threads, state="lds l=5;", question="locations [1:v2; l]")).states == {
        "1:v2=5; [l]=1;"
    }
    both = gfx12(threads[0], "wg 1:ds_store_b32 v0, v1", state="lds l;", question="exists (l=1)")
    assert "more than one workgroup" in litmus(both, status=3).stdout


def test_an_access_with_no_lane_does_nothing():
    assert block_of(gfx12(f"wg 0:s_mov_b32 exec_lo, 0\n{STORE_X}", question="locations [x]")).states == {
        "[x]=0;"
    }


@pytest.mark.parametrize(
    "writer, place, scope, words",
    [
        ("wg 0", "wg 1", DEV, None),
        ("wg 0", "wg 0", " scope:SCOPE_SE", None),
        ("wg 0", "wg 0", "", "stale line in CU 1's GL0"),
        ("wg 0", "wg 1", " scope:SCOPE_SE", "poll with scope:SCOPE_DEV"),
        ("host", "wg 0", DEV, "poll with scope:SCOPE_SYS"),
        ("host", "wg 0", SYS, None),
        ("wg 0", "host", "", "dirty line of y"),
    ],
)
def test_a_poll_that_may_never_see_its_flag_is_a_possible_hang(writer, place, scope, words):
    text = gfx12(f"{writer}:{STORE_Y}{DEV}", f"{place}:{POLL.format(scope)}", question="forall (1:v2=1)")
    rest = block_of(text, status=0).rest
    assert ("may hang" in rest and words in rest) if words else "hang" not in rest
    litmus(text, "--strict", status=int(bool(words)))


@pytest.mark.parametrize("target", ["gfx1201", "gfx1250"])
@pytest.mark.parametrize("operation", ["global_wb", "global_inv"])
def test_a_cache_operation_behind_a_poll_that_waits_hides_no_hang(target, operation):
    answer = POLL.format(f"{DEV}\n{operation}{DEV}\ns_wait_storecnt 0").replace("s[2:3]", "s[0:1]")
    text = gfx12(f"wg 0:{STORE_Y}{DEV}\n{answer}", f"wg 1:{POLL.format('')}\n{STORE_X}{DEV}",
                 header=f"Target={target}")
    for options in [[], ["--no-reduce=polls"]]:
        assert "P1 may hang here" in litmus(text, *options, status=0).stdout


def test_a_test_that_cannot_end_is_an_error():
    assert "P0 hangs in this loop" in litmus(gfx12(f"wg 0:{POLL.format(DEV)}"), status=1).stdout
    assert (
        "hangs at this barrier" in litmus(gfx12(f"wg 0:{BARRIER}", "wg 0:s_barrier_wait -1"), status=1).stdout
    )


def test_a_wave_that_has_ended_holds_up_no_barrier():
    assert "hang" not in litmus(gfx12(f"wg 0:{BARRIER}\n{BARRIER}", f"wg 0:{BARRIER}"), status=0).stdout


def test_a_register_used_too_early_is_an_error_only_on_a_path_that_is_taken():
    code = f"wg 0:{LOAD_Y}\ns_cmp_eq_u32 s9, 0\ns_cbranch_scc1 done\nv_mov_b32 v4, v2\ndone:"
    litmus(gfx12(code), status=0)
    output = litmus(gfx12(code, state="0:s9=1;"), status=1).stdout
    assert "-:8:" in output and "[missing-wait]" in output and "States" not in output


def test_a_poll_with_no_wait_is_refused_before_its_states_pile_up():
    poll = "wg 1:" + POLL.format("").replace("s_wait_loadcnt 0", LOAD_X)
    output = litmus(gfx12(f"wg 0:{STORE_X}\n{STORE_Y}", poll, poll), "--stats", status=1).stdout
    assert "[missing-wait]" in output and int(output.split()[-2]) < 10000


def test_an_address_that_is_no_location_is_an_error():
    assert "[stray-access]" in litmus(gfx12(f"wg 0:{STORE_X} offset:4"), status=1).stdout


@pytest.mark.parametrize(
    "code, words",
    [
        ("again: s_branch again", "computed for too long"),
        ("again: s_wait_loadcnt 0\ns_branch again", "loops here"),
        ("s_mov_b32 exec_lo, -1", "lanes other than the first"),
        ("global_load_b128 v[4:7], v0, s[0:1]", "at most 8 bytes"),
        ("scratch_store_b32 off, v1, off", "scratch"),
        ("image_load v4, v0, s[8:15] dmask:1 dim:SQ_RSRC_IMG_1D", "does not model"),
        (f"again: global_atomic_add_u32 v0, v1, s[0:1]{DEV}\n{WAIT}\ns_branch again", "limit of 1000 states"),
    ],
)
def test_what_cannot_be_searched_is_undecided_and_not_never(code, words):
    output = litmus(gfx12("wg 0:" + code, question="~exists (y=1)"), "--max-states", 1000, status=3).stdout
    assert words in output and "Loop Undef" in output and "Never" not in output


@pytest.mark.parametrize("reader", [1, 2])
def test_a_wave_that_is_not_pinned_may_be_on_either_cu(reader):
    threads = [f"wg 0:{STORE_X}\n{WAIT}\n{BARRIER}", f"wg 0:{BARRIER}"]
    threads.insert(reader, f"wg 0:{BARRIER}\n{LOAD_X}")
    question = f"exists ({reader}:v3=0)"
    assert "stale line in CU 1's GL0" in block_of(gfx12(*threads, question=question), "--witness").rest
    assert not is_reachable(
        gfx12(*(thread.replace("wg 0", "wg 0, cu 1") for thread in threads), question=question)
    )


def test_waves_that_share_a_cu_are_tried_when_that_is_weaker():
    text = BROKEN_BY_SWITCH["early-l0"].replace("Mode=cu", "Model=early-l0")
    assert is_reachable(text) and not is_reachable(
        text.replace("P1@wg 0", "P1@wg 0, cu 1").replace("P0@wg 0", "P0@wg 0, cu 0")
    )


@pytest.mark.parametrize("mode, wait, reachable", [("cu", 0, False), ("cu", 1, True), ("wgp", 0, True)])
def test_a_wait_for_sources_orders_a_store_within_its_cu(mode, wait, reachable):
    writer = f"wg 0:{STORE_X}\ns_wait_alu depctr_vm_vsrc({wait})\n{BARRIER}"
    text = gfx12(writer, f"wg 0:{BARRIER}\n{LOAD_X}", header=f"Mode={mode}", question="exists (1:v3=0)")
    assert is_reachable(text) == reachable


def test_an_access_may_be_to_part_of_a_location_or_to_several_elements():
    code = f"wg 0:{STORE_X} offset:4\nglobal_load_b64 v[4:5], v0, s[2:3] offset:4"
    text = gfx12(code, question="locations [x; 0:v4; 0:v5]").replace(
        "{ ", "{ uint64_t x=2; int y[3]={7,8,9}; ", 1
    )
    assert block_of(text, status=0).states == {"0:v4=8; 0:v5=9; [x]=4294967298;"}


def test_a_target_with_no_abstract_machine_is_refused():
    assert "and not gfx1100" in litmus(gfx12(f"wg 0:{STORE_X}"), "--target", "gfx1100", status=2).stderr
    litmus(gfx12(f"wg 0:{STORE_X}"), "--target", "gfx1200", status=0)


def test_llvms_first_gap_goes_away_on_coherent_memory():
    text = (EXAMPLES / "llvm-gaps" / "rmw-joins-scopes.litmus").read_text()
    assert is_reachable(text) and not is_reachable(text.replace("{ data", "{ coherent data"))
