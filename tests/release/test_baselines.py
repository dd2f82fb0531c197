"""A baseline accepts what it was written for, wherever that is now, and nothing else."""

import json

import pytest

from tests.release.snippets import BROKEN, CLEAN, UNDECIDED, WARNED, kernel, write
from tests.support.tools import wavesim, wavesim_json

LOAD = "s_load_b32 s4, s[0:1], 0"
FETCH = "global_load_b32 v1, v0, s[0:1]\n"
BOTH = FETCH + "ds_load_b32 v2, v0\n"
ADD = "v_add_f32 v3, v1, v2\n"


@pytest.fixture
def baseline(tmp_path):
    """It accepts the one finding of src/k.s."""
    write(tmp_path / "src/k.s", kernel("k", BROKEN))
    wavesim("check", "--write-baseline", "baseline.json", "src", cwd=tmp_path, status=0)
    return tmp_path / "baseline.json"


@pytest.mark.parametrize(
    "code, new",
    [
        (kernel("other", CLEAN) + kernel("k", "; moved\n" + CLEAN * 9 + BROKEN), 0),
        (kernel("k", f"{LOAD}\n\tV_MOV_B32   v0,s4 ; respelt\n"), 0),
        (kernel("k", f"{BROKEN}s_wait_kmcnt 0\n{LOAD}\ns_mov_b32 s5, s4\n"), 1),
        (kernel("k", f"{BROKEN}s_wait_kmcnt 0\n{BROKEN}"), 1),
        (kernel("k", BROKEN) + kernel("other", BROKEN), 1),
    ],
    ids=["moved", "respelt", "another", "twice", "in another kernel"],
)
def test_a_baseline_hides_only_what_it_recorded(baseline, code, new):
    path = write(baseline.parent / "src/k.s", code)
    summary = wavesim_json("check", "--baseline", baseline, path, status=new)["summary"]
    assert (summary["errors"], summary["in_baseline"]) == (new, 1)


def test_a_baseline_moves_with_its_project(baseline, tmp_path_factory):
    moved = baseline.parent.rename(tmp_path_factory.mktemp("elsewhere") / "project")
    wavesim("check", "--baseline", "../baseline.json", "./k.s", cwd=moved / "src", status=0)


def test_a_baseline_of_version_1_opens_as_an_editor_saves_it(baseline):
    entry = {"file": "src/k.s", "target": "gfx1201", "kernel": "k", "rule": "missing-wait"}
    stored = {"wavesim_baseline": 1, "findings": [entry | {"instruction": "v_mov_b32 v0 s4", "count": 1}]}
    baseline.write_text(json.dumps(stored, indent=4), encoding="utf-8-sig", newline="\r\n")
    result = wavesim("check", "--baseline", baseline, baseline.parent / "src", status=0)
    assert "has format 1" in result.stderr


@pytest.mark.parametrize(
    "text, complaint",
    [
        ("", "not valid JSON"),
        ("[]", "not a baseline"),
        ('{"wavesim_baseline": 3, "kernels": []}', "has format 3"),
        ('{"wavesim_baseline": 2, "kernels": [{"findings": [{}]}]}', "kernel 1 needs"),
        ('{"wavesim_baseline": 1, "findings": [{"file": 1}]}', "finding 1 needs"),
    ],
)
def test_a_bad_baseline_is_refused(baseline, text, complaint):
    baseline.write_text(text)
    assert complaint in wavesim("check", "--baseline", baseline, baseline.parent / "src", status=2).stderr


def test_a_run_that_missed_an_input_leaves_the_baseline_alone(baseline):
    before = baseline.read_text()
    wavesim("check", "--write-baseline", baseline, baseline.parent / "absent.s", status=2)
    assert baseline.read_text() == before


def new_findings(folder, before, after, *options):
    """The instructions that are reported in `after`, with a baseline that was written for `before`."""
    path, baseline = write(folder / "k.s", kernel("k", before)), folder / "baseline.json"
    wavesim("check", "--write-baseline", baseline, path, status=0)
    wavesim("check", "--strict", "--baseline", baseline, path, status=0)
    write(path, kernel("k", after))
    report = wavesim_json("check", "--baseline", baseline, *options, path)
    return [finding["instruction"] for finding in report["findings"]]


def test_a_later_use_is_new_and_is_reported_once(tmp_path):
    before = FETCH + ADD + "v_mov_b32 v4, v1\n"
    after = before + "v_mov_b32 v5, v1\nv_mov_b32 v6, v1\n"
    assert new_findings(tmp_path, before, after) == ["v_mov_b32 v5, v1"]


def test_a_load_that_the_accepted_wait_would_have_covered_is_new(tmp_path):
    after = "global_load_b32 v7, v0, s[0:1]\n" + FETCH + ADD + "v_mov_b32 v5, v7\n"
    assert new_findings(tmp_path, FETCH + ADD, after) == ["v_mov_b32 v5, v7"]


@pytest.mark.parametrize("second", ["ds_load_b32 v2, v0\n", "global_load_b32 v2, v0, s[2:3]\n"])
def test_another_counter_or_register_on_the_same_instruction_is_new(second, tmp_path):
    assert new_findings(tmp_path, FETCH + ADD, second + FETCH + ADD) == [ADD.strip()]


def test_a_fault_that_is_half_mended_stays_accepted(tmp_path):
    assert new_findings(tmp_path, BOTH + ADD, BOTH + "s_wait_dscnt 0\n" + ADD) == []


def test_one_more_place_of_a_warning_that_is_given_once_is_new(tmp_path):
    assert len(new_findings(tmp_path, WARNED, WARNED + WARNED.replace("s8", "s12"))) == 1


def test_such_a_warning_stays_accepted_beside_a_new_error(tmp_path):
    warned = WARNED + WARNED.replace("s8", "s12")
    assert new_findings(tmp_path, warned + FETCH + ADD, warned + FETCH + ADD + BROKEN) == ["v_mov_b32 v0, s4"]


def test_an_undecided_kernel_is_accepted_by_name(tmp_path):
    path, baseline = write(tmp_path / "k.s", kernel("jump", UNDECIDED)), tmp_path / "baseline.json"
    wavesim("check", "--write-baseline", baseline, path, status=0)
    said = wavesim("check", "--verdicts", "--baseline", baseline, path, status=0).stdout
    assert "): accepted" in said and "1 undecided kernel in the baseline" in said
    write(path, kernel("jump", UNDECIDED) + kernel("other", UNDECIDED))
    assert wavesim_json("check", "--baseline", baseline, path, status=3)["summary"]["undecided"] == 1
    write(path, kernel("jump", BROKEN + UNDECIDED))
    wavesim("check", "--baseline", baseline, path, status=1)


def test_long_names_are_stored_short_and_still_told_apart(tmp_path):
    names = ["a" * 300 + middle + "z" * 300 for middle in "12"]
    path, baseline = write(tmp_path / "k.s", kernel(names[0], BROKEN)), tmp_path / "baseline.json"
    wavesim("check", "--write-baseline", baseline, path, status=0)
    assert baseline.stat().st_size < 400
    write(path, "".join(kernel(name, BROKEN) for name in names))
    (finding,) = wavesim_json("check", "--baseline", baseline, path, status=1)["findings"]
    assert finding["kernel"] == names[1]


def test_an_undecided_kernel_can_be_named_by_hand(tmp_path):
    path, baseline = write(tmp_path / "k.s", kernel("jump", UNDECIDED)), tmp_path / "baseline.json"
    named = {"file": "k.s", "target": "gfx1201", "kernel": "jump", "findings": [{"rule": "undecided"}]}
    baseline.write_text(json.dumps({"wavesim_baseline": 2, "kernels": [named]}))
    wavesim("check", "--baseline", baseline, path, status=0)


@pytest.mark.parametrize("written", ["real/k.s", "link/k.s", "alias.s"])
@pytest.mark.parametrize("folder", ["real", "link", "."])
def test_links_lead_to_the_same_entries(written, folder, tmp_path):
    write(tmp_path / "real/k.s", kernel("k", BROKEN))
    (tmp_path / "link").symlink_to("real")
    (tmp_path / "alias.s").symlink_to("real/k.s")
    wavesim("check", "--write-baseline", f"{folder}/b.json", written, cwd=tmp_path, status=0)
    baseline = folder.replace("real", "link") + "/b.json"
    for path in "real/k.s", "link/k.s", "alias.s":
        wavesim("check", "--baseline", baseline, path, cwd=tmp_path, status=0)


def test_a_link_may_be_pointed_at_a_new_build(tmp_path):
    for build, option in ("first", "--write-baseline"), ("second", "--baseline"):
        write(tmp_path / "store" / build / "k.s", kernel("k", BROKEN))
        (tmp_path / "result").unlink(missing_ok=True)
        (tmp_path / "result").symlink_to(f"store/{build}")
        wavesim("check", option, "b.json", "result/k.s", cwd=tmp_path, status=0)


def test_a_library_keeps_its_entries_in_a_new_version_and_does_not_earn_them_twice(tmp_path):
    old = [write(tmp_path / "4.4.1" / name, kernel("k", BROKEN)) for name in ("libk.so.4", "libk.so.4.4")]
    wavesim("check", "--write-baseline", tmp_path / "b.json", *old, status=0)
    for name, faults, status in ("libk.so.5.0", 1, 0), ("libk.so", 2, 1), ("libj.so.4", 1, 1):
        path = write(tmp_path / "5.0.0" / name, kernel("k", BROKEN * faults))
        wavesim("check", "--baseline", tmp_path / "b.json", path, status=status)
