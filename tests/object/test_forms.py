"""The same code gets the same verdict, and computes the same values, in every form."""

import random
import re
import subprocess
from collections import Counter

import pytest

from tests.object import forms
from tests.object.forms import check, errors, write
from tests.support.kernels import generate
from tests.support.tools import SANITIZED, WAVESIM, llvm, needs_llvm, wavesim

pytestmark = needs_llvm


def build_every_form(folder, text):
    code = forms.assemble(text, folder / "k.o")
    linked = forms.link(folder / "k.hsaco", code)
    plain = forms.bundle(folder / "plain.bundle", {"gfx1201": linked})
    zstd = forms.bundle(folder / "zstd-3.co", {"gfx1201": linked}, "--compress")
    host = forms.host_object(folder / "host.o", zstd)
    packaged = folder / "packaged.bin"
    llvm("llvm-offload-binary", f"--image=file={linked},triple={forms.TRIPLE},arch=gfx1201", "-o", packaged)
    for version in (1, 2, 3):
        write(folder / f"zlib-{version}.co", forms.with_zlib(plain.read_bytes(), version))
        write(folder / f"zstd-{version}.co", forms.with_version(zstd.read_bytes(), version))
    write(folder / "k.s", text)
    write(folder / "macro.s", f".if 1\n{text}\n.endif\n")
    write(folder / "k.lst", forms.listing(linked))
    write(folder / "labelled.lst", forms.listing(code, "--symbolize-operands"))
    forms.link(folder / "stripped.hsaco", code, "--strip-all")
    forms.link(folder / "libhost.so", host)
    llvm("ld.lld", host, "-e", "0", "-o", folder / "executable")
    forms.archive(folder / "libhost.a", host)
    forms.archive(folder / "libdevice.a", code)
    forms.host_object(folder / "offloading.o", packaged, section=".llvm.offloading")
    forms.host_object(folder / "rdc.o", code, section=f"__CLANG_OFFLOAD_BUNDLE__hip-{forms.TRIPLE}--gfx1201")
    inputs = [f"--input={write(folder.parent / 'host.s', 'ret')}", f"--input={folder / 'k.s'}"]
    targets = f"--targets={forms.HOST},hip-{forms.TRIPLE}--gfx1201"
    llvm("clang-offload-bundler", "--type=s", targets, *inputs, f"--output={folder / 'bundled.s'}")
    return sorted(folder.iterdir())


@pytest.mark.parametrize("faulty", [False, True])
def test_one_fault_in_every_form(tmp_path, faulty):
    folder = tmp_path / "build"
    folder.mkdir()
    files = build_every_form(folder, forms.loop_kernel(faulty))
    named = check(*files, status=int(faulty))
    assert named["summary"]["kernels"] == len(files) == 23
    assert named["summary"]["instructions"] == 8 * len(files)
    assert named["summary"]["undecided"] == 0
    found = set(errors(named, "file", "rule", "kernel"))
    assert found == {(str(path), "missing-wait", "k") for path in files if faulty}
    assert check(folder, status=int(faulty)) == named


def test_standard_input(tmp_path):
    code = forms.assemble(forms.loop_kernel(True), tmp_path / "k.o").read_bytes()
    result = subprocess.run([WAVESIM, "check", "-"], input=code, capture_output=True)
    assert result.returncode == 1
    assert result.stdout.startswith(b"<stdin>:")


def verdicts(report):
    assert report["summary"]["undecided"] == 0
    return Counter((finding["rule"], finding["kernel"]) for finding in report["findings"])


CORPUS = [
    ("gfx1201", "-O2", False),
    ("gfx942", "-O2", False),
    ("gfx1100", "-O1", True),
    ("gfx1250", "-O2", False),
    ("gfx1010", "-O2", False),
]


@pytest.mark.parametrize("target, level, wave64", CORPUS[:2] if SANITIZED else CORPUS)
def test_compiler_output_with_waits_deleted(tmp_path, target, level, wave64):
    module = generate(6, kernels=2, statements=10, gpu_only=True)
    lines = module.assembly(target, level, wave64=wave64).read_text().splitlines(keepends=True)
    waits = [index for index, line in enumerate(lines) if re.match(r"\ts_wait(cnt|_\w+cnt)", line)]
    deleted = set(random.Random(1).sample(waits, len(waits) // 4))
    text = "".join(line for index, line in enumerate(lines) if index not in deleted)
    code = forms.assemble(text, tmp_path / "k.o", target, *["-mattr=+wavefrontsize64"] * wave64)
    expected = verdicts(check(write(tmp_path / "k.s", text), status=1))
    others = [code, forms.link(tmp_path / "k.hsaco", code), write(tmp_path / "m.s", f".if 1\n{text}.endif\n")]
    for path in others:
        assert verdicts(check(path, status=1)) == expected, path


@pytest.mark.parametrize("options", [(), ("--strip-all",)])
@pytest.mark.parametrize("as_listing", [False, True])
def test_calls_stay_clean_with_symbols_lost(tmp_path, options, as_listing):
    text = generate(6, kernels=2, statements=10, gpu_only=True).assembly("gfx1201", "-O2").read_text()
    path = forms.link(tmp_path / "k.hsaco", forms.assemble(text, tmp_path / "k.o"), *options)
    if as_listing:
        path = write(tmp_path / "k.lst", forms.listing(path if options else tmp_path / "k.o"))
    assert check(path, "--target", "gfx1201", status=0)["summary"]["kernels"] >= 2


def test_listing_tells_a_function_from_the_kernel_that_calls_it(tmp_path):
    call = "s_getpc_b64 s[4:5]\ns_add_u32 s4, s4, f@rel32@lo+4\ns_addc_u32 s5, s5, f@rel32@hi+12\n"
    body = "s_wait_idle\nglobal_load_b32 v1, v0, s[0:1]\nv_mov_b32 v0, v1\ns_setpc_b64 s[30:31]"
    text = f"k:\n{call}s_swappc_b64 s[30:31], s[4:5]\ns_endpgm\n.globl f\n.type f,@function\nf:\n{body}"
    path = write(tmp_path / "k.lst", forms.listing(forms.assemble(text, tmp_path / "k.o")))
    assert errors(check(path, status=1), "kernel") == ["f"]


def test_run_finds_constants_functions_and_arguments(tmp_path):
    module = generate(6, kernels=2, statements=10)
    text = module.assembly("gfx1201", "-O2").read_text()
    code = forms.assemble(text, tmp_path / "k.o")
    linked = forms.link(tmp_path / "k.hsaco", code)
    other = forms.assemble(forms.loop_kernel(False), tmp_path / "other.o")
    bundles = [forms.bundle(tmp_path / f"{i}.b", {"gfx1201": p}) for i, p in enumerate([other, linked])]
    host = forms.host_object(tmp_path / "host.o", *bundles)
    kernel = module.kernels[1]
    for path in [code, linked, host, write(tmp_path / "m.s", f".if 1\n{text}.endif\n")]:
        wavesim("run", path, *kernel.run_options(tmp_path), status=0)
        assert kernel.dumped(tmp_path) == module.run_on_host(kernel), path
    assert "choose with --target and --kernel" in wavesim("run", host, status=2).stderr
    assert "has a kernel called 'absent'" in wavesim("run", host, "--kernel", "absent", status=2).stderr
