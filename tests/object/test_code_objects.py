"""Places, wave sizes, padding, and words that are not understood."""

import random
import re

import pytest

from tests.check import corpus
from tests.object import forms
from tests.object.forms import check, errors, kernel, write
from tests.support.tools import llvm, needs_llvm, wavesim

pytestmark = needs_llvm

HIP_KERNEL = """\
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, struct stream *);
namespace blas {
template <class T> __attribute__((global)) void scale(T *data) {
  T value;
  asm volatile("global_load_b32 %0, %1, off" : "=v"(value) : "v"(data));
  data[1] = value * 3;
}
template __attribute__((global)) void scale<float>(float *);
}
"""


@pytest.mark.parametrize("debug", ["-gdwarf-4", "-gdwarf-5 -gz -ffunction-sections"])
def test_demangled_title_and_source_line(tmp_path, debug):
    source, code = write(tmp_path / "scale.hip", HIP_KERNEL), tmp_path / "scale.o"
    device = ["--offload-arch=gfx1201", "--cuda-device-only", "-nogpulib", "-nogpuinc"]
    text = llvm("clang", *device, "-O2", *debug.split(), "-S", source, "-o", "-").stdout
    forms.assemble(text, code, "gfx1201", *["--compress-debug-sections=zlib"] * ("-gz" in debug))
    host = tmp_path / "host.o"
    device.remove("--cuda-device-only")
    llvm("clang", *device, "-O2", *debug.split(), "--offload-compress", "-c", source, "-o", host)
    expanded = write(tmp_path / "m.s", f".if 1\n{text}.endif")
    for path in [code, forms.link(tmp_path / "scale.hsaco", code), host, expanded]:
        assert errors(check(path, status=1), "kernel") == ["void blas::scale<float>(float*)"]
        assert "scale.hip:7:" in wavesim("check", path, status=1).stdout


def typed_loosely(text):
    """The same code with a byte-order mark and CRLF, and its instructions in other cases and spacings."""
    choose = random.Random(1).choice

    def retype(line):
        spaced = re.sub(r", (?=[vs])", lambda _: choose([", ", ", ", ",", " ,\t"]), line[1])
        return choose(["", "\t", "    "]) + choose([spaced, spaced.upper()]) + choose(["", " ", " ; x"])

    return "\ufeff" + re.sub(r"(?m)^\t([a-z]+_[^.@\n]*)$", retype, text).replace("\n", "\r\n")


@pytest.mark.parametrize("target", ["gfx942", "gfx1100", "gfx1201"])
def test_shortcuts_change_nothing(tmp_path, target):
    text = corpus.kernels(23, 6, target, "-O2", "-g").read_text()
    code = forms.assemble(text, tmp_path / "k.o", target)
    listing = write(tmp_path / "k.txt", llvm("llvm-objdump", "-d", code).stdout)
    loose = write(tmp_path / "loose.s", typed_loosely(text))
    for path in [write(tmp_path / "k.s", text), loose, code, listing]:
        # This asks for a finding at every access, with its text, its column and its source line.
        quick = check("--precise-memory", "--target", target, "-j2", path, status=1)
        assert len(quick["findings"]) > 100 and (path == listing or "source" in quick["findings"][-1])
        assert quick == check("--precise-memory", "--target", target, "--no-shortcuts", path, status=1)


# In wave64 the mask is s[2:3], and s3 is still being loaded.
MASK = "s_load_b32 s3, s[0:1], 0\n.long 0xd5010001, 0x00090280 ; v_cndmask_b32 v1, 0, 1, s2\ns_endpgm"


def test_each_kernel_is_decoded_in_its_own_wave_size(tmp_path):
    text = kernel(MASK, "narrow") + kernel(MASK, "wide", wave64=True)
    code = forms.assemble(text, tmp_path / "k.o", "gfx1201", "-mattr=+wavefrontsize32,+wavefrontsize64")
    assert errors(check(code, status=1), "kernel") == ["wide"]
    assert errors(check(write(tmp_path / "k.s", text), status=1), "kernel") == ["wide"]


def test_wave_size_with_no_descriptor(tmp_path):
    silent = forms.assemble(f"k:\n{MASK}", tmp_path / "silent.o")
    check(silent, status=0)
    check(silent, "--wave64", status=1)
    check(forms.assemble(f"k:\ns_mov_b64 exec, -1\n{MASK}", tmp_path / "telling.o"), status=1)


@pytest.mark.parametrize(
    "target, words",
    [
        ("gfx1201", "0xffffffff"),
        ("gfx1250", "0xcc331c61, 0x02040a04, 0x80040200"),  # These two crash LLVM 22.
        ("gfx942", "0xd0100000, 0x000000ff"),
        ("gfx1201", "0xbe810181"),  # s_mov_b64 to an odd register.
    ],
)
def test_bad_word_leaves_only_its_own_kernel_undecided(tmp_path, monkeypatch, target, words):
    monkeypatch.setenv("LSAN_OPTIONS", "detect_leaks=0")  # What LLVM held when it crashed is lost.
    fault = "s_load_dword s4, s[0:1], 0\nv_mov_b32 v0, s4\ns_endpgm"
    text = f".type a,@function\n.type b,@function\na:\n.long {words}\n{fault}\nb:\n{fault}\n"
    report = check(forms.assemble(text, tmp_path / "k.o", target), status=1)
    assert errors(report, "kernel") == ["b"]
    assert report["summary"]["undecided"] == 1


def test_padding_and_data_are_not_instructions(tmp_path):
    table = ".type table,@object\ntable: .long 0xffffffff, 0xffffffff\n.size table, 8\n"
    text = f"a:\ns_endpgm\n{table}.p2align 8\nb:\ns_nop 0\ns_endpgm\n.fill 96, 4, 0xbf9f0000\n"
    summary = check(forms.assemble(text, tmp_path / "k.o"), status=0)["summary"]
    assert (summary["kernels"], summary["instructions"]) == (2, 3)


def test_padding_before_the_first_function_is_not_another(tmp_path):
    text = ".fill 256, 4, 0xbf800000\n.type k,@function\nk:\ns_nop 0\ns_nop 1\ns_endpgm\n"
    summary = check(forms.assemble(text, tmp_path / "k.o"), status=0)["summary"]
    assert (summary["kernels"], summary["instructions"]) == (1, 3)


def test_branch_into_an_instruction_is_undecided(tmp_path):
    check(forms.assemble("k:\ns_branch 1\ns_mov_b32 s0, 0x12345\ns_endpgm", tmp_path / "k.o"), status=3)


def test_branch_to_another_section(tmp_path):
    text = "k:\ns_load_b32 s4, s[0:1], 0\ns_branch far\n.section .text.far\nfar:\nv_mov_b32 v0, s4\ns_endpgm"
    assert errors(check(forms.assemble(text, tmp_path / "k.o"), status=1), "rule") == ["missing-wait"]


@pytest.mark.parametrize(
    "target, line",
    [
        ("gfx942", "v_accvgpr_read_b32 v8, a16"),
        ("gfx950", "ds_gws_barrier v2 gds"),
        ("gfx1201", "v_mov_b16 v8.h, v10.l"),
        ("gfx1100", "s_version UC_VERSION_GFX11 | UC_VERSION_W32_BIT | UC_VERSION_MDP_BIT"),
    ],
)
def test_unusual_text_from_the_disassembler(tmp_path, target, line):
    check(write(tmp_path / "k.s", f".if 1\n{line}\n.endif\ns_endpgm"), "--target", target, status=0)


def test_llvm_is_needed_only_for_what_needs_it(tmp_path):
    text = forms.loop_kernel(False)
    code = forms.assemble(text, tmp_path / "k.o")
    plain = [write(tmp_path / "k.s", text), write(tmp_path / "k.lst", forms.listing(code))]
    check(*plain, "--llvm", tmp_path, status=0)
    for place in [tmp_path, code]:
        assert "LLVM 20 or newer" in wavesim("check", code, "--llvm", place, status=2).stderr
    prefix = llvm("llvm-config", "--prefix").stdout.strip()
    for place in [prefix, f"{prefix}/bin", f"{prefix}/lib"]:
        check(code, "--llvm", place, status=0)
