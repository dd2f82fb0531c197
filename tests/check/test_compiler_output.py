"""No false finding on what LLVM 22 emits, and no mutant of it missed."""

import re

import pytest

from tests.check import corpus, mutants
from tests.support.kernels import compile_for_gpu
from tests.support.tools import ROOT, SANITIZED, needs_llvm, wavesim, wavesim_json

pytestmark = needs_llvm

EXPERT = ["-mllvm", "-amdgpu-expert-scheduling-mode"]
MATHS = "exp|log|sin|fmod|frexp|atan2"
MEMORY = "vload|vstore_half|async_work|atom_"


def is_llvms_own_fault(finding):
    """The manual describes each. They are told by their signs, so that nothing else gets through."""
    if finding["rule"] in ("sys-store", "indexed-register"):
        return True
    if finding["rule"] == "missing-wait":
        return bool(re.search("may still read it, in expert", finding["message"]))
    if finding["rule"] == "disputed-order":
        return bool(re.search("va_vdst|vm_vsrc", finding.get("mend", "")))
    if finding["rule"] == "release-write-back":
        return finding["notes"][0]["instruction"].startswith("buffer_wbl2")
    return finding["rule"].startswith("barrier-") and any(
        "next trip" in note["message"] for note in finding["notes"]
    )


def check(paths, *options):
    """Returns how many instructions were checked."""
    report = wavesim_json("check", *options, *paths)
    assert not report["unreadable"] and report["summary"]["undecided"] == 0
    findings = [finding for finding in report["findings"] if finding["severity"] != "note"]
    assert [finding for finding in findings if not is_llvms_own_fault(finding)] == []
    return report["summary"]["instructions"]


def test_gfx120x_has_no_false_finding():
    paths = [
        corpus.kernels(1, 12, "gfx1201", "-O2", "-g"),
        corpus.kernels(2, 12, "gfx1200", "-O2", "-mcumode", wave64=True),
        corpus.kernels(3, 6, "gfx1200", "-O0"),
        corpus.kernels(3, 6, "gfx1201", "-O0", wave64=True),
        corpus.kernels(4, 6, "gfx1201", "-O2", *EXPERT),
        corpus.kernels(4, 6, "gfx1201", "-O2", "-mllvm", "-amdgpu-s-branch-bits=6"),
        corpus.kernels(4, 6, "gfx12-generic", "-O2", "-Xclang", "-target-feature", "-Xclang", "+real-true16"),
        corpus.shaders("graphics", "gfx1200"),
        corpus.shaders("graphics", "gfx1201", "-O0", "-mattr=+wavefrontsize64"),
        corpus.shaders("rays", "gfx1201"),
        corpus.libclc(MEMORY, "gfx1200", "-O2"),
        corpus.libclc(MATHS, "gfx1201", "-O0"),
    ]
    assert check(paths) >= 300_000


@pytest.mark.parametrize("target", [target for target in corpus.FAMILIES if target != "gfx1200"])
def test_other_targets_have_no_false_finding(target):
    paths = [corpus.kernels(5, 5, target, "-O2"), corpus.kernels(6, 1, target, "-O0")]
    if target in ("gfx1010", "gfx1100"):
        paths.append(corpus.kernels(5, 5, target, "-O2", wave64=True))
    if target not in ("gfx90a", "gfx942", "gfx1250"):
        paths.append(corpus.shaders("graphics", target))
    if target == "gfx1100":
        paths.append(corpus.shaders("rays", target))
    if target == "gfx1250":
        paths.append(corpus.kernels(5, 5, target, "-O2", *EXPERT))
    assert check(paths) > 5000


@pytest.mark.parametrize("target", corpus.FAMILIES)
def test_precise_memory_output_passes_and_ordinary_output_does_not(target):
    check([corpus.kernels(6, 1, target, "-O2", "-mamdgpu-precise-memory-op")], "--precise-memory")
    ordinary = wavesim("check", "--precise-memory", corpus.kernels(5, 5, target, "-O2"), status=1)
    assert "[precise-memory]" in ordinary.stdout


@pytest.mark.parametrize("target", ["gfx1200"] if SANITIZED else corpus.FAMILIES)
def test_every_mutant_that_reads_too_early_is_caught(target):
    made = mutants.mutate(corpus.kernels(5, 5, target, "-O2"), target)
    early = [mutant for mutant in made if mutants.reads_too_early(mutant, target)]
    assert len(early) > 50
    missed = [mutant for mutant in early if not mutant.is_caught]
    assert [mutant.lines[slice(max(mutant.index - 8, 0), mutant.index + 4)] for mutant in missed] == []


@pytest.mark.parametrize("target", corpus.FAMILIES)
def test_a_barrier_without_its_lds_wait_is_caught(target):
    source = (ROOT / "tests/check/sources/exchange.cl").read_text()
    text = compile_for_gpu(source, target, "-O2", language="cl").read_text()
    wavesim("check", "--strict", "-", stdin=text, status=0)
    broken, count = re.subn(r"\ts_wait.*(dscnt|lgkmcnt).*\n(?=(\ts_wait.*\n)*\ts_barrier)", "", text)
    assert count and "[barrier-lds-store]" in wavesim("check", "-", stdin=broken, status=1).stdout


def test_llvm_22_counts_a_load_to_lds_on_the_wrong_counter():
    findings = wavesim_json("check", corpus.shaders("load_to_lds", "gfx942"))["findings"]
    assert [(finding["rule"], finding["mend"]) for finding in findings] == [
        ("missing-wait", "s_waitcnt lgkmcnt(0)")
    ]


def test_llvm_22_does_not_wait_for_inline_assembly():
    source = """kernel void k(global int *p) {
        int x;
        __asm__("global_load_b32 %0, %1, off" : "=v"(x) : "v"(p));
        p[1] = x;
    }"""
    result = wavesim("check", compile_for_gpu(source, "gfx1201", "-O2", language="cl"), status=1)
    assert "[missing-wait]" in result.stdout


def test_llvm_22_does_not_wait_for_its_own_write_back():
    source = """kernel void k(global int *f) {
        __scoped_atomic_store_n(f + __builtin_amdgcn_workitem_id_x(), f[99], 3, 1);
    }"""
    findings = wavesim_json("check", compile_for_gpu(source, "gfx942", "-O2", language="cl"))["findings"]
    assert {(finding["rule"], finding["severity"]) for finding in findings} == {
        ("release-write-back", "warning")
    }


@pytest.mark.parametrize("target", ["gfx90a", "gfx1201"])
@pytest.mark.parametrize("table, rules", [
    ("(constant int *)__builtin_amdgcn_dispatch_ptr()", []),
    ("(constant int *)__builtin_amdgcn_implicitarg_ptr()", []),
    ("data", ["acquire-invalidate"]),
    ("((global int *constant *)__builtin_amdgcn_implicitarg_ptr())[flag[1]]", ["acquire-invalidate"]),
])
def test_what_the_launch_wrote_needs_no_invalidate(tmp_path, target, table, rules):
    source = tmp_path / "poll.cl"
    source.write_text(f"""kernel void poll(global int *flag, global int *data) {{
        while (!__scoped_atomic_load_n(flag, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE));
        int at = __scoped_atomic_load_n(flag, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
        data[0] = ({table})[(at + __builtin_amdgcn_workitem_id_x()) & 7];
    }}""")
    report = wavesim_json("check", "--target", target, source)
    assert [finding["rule"] for finding in report["findings"]] == rules
