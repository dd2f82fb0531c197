"""Selection by target, damaged containers, and folders."""

import struct

import pytest

from tests.object import forms
from tests.object.forms import check, errors, write
from tests.support.tools import llvm, needs_llvm, wavesim

pytestmark = needs_llvm

FAULT = "s_load_dword s4, s[0:1], 0\nv_mov_b32 v0, s4\ns_endpgm\n"


@pytest.fixture(scope="module")
def objects(tmp_path_factory):
    """For each target, a faulty kernel that is named after it."""
    folder = tmp_path_factory.mktemp("objects")
    targets = ["gfx803", "gfx942", "gfx1201", "gfx11-generic"]
    return {name: forms.assemble(f'"{name}":\n{FAULT}', folder / name, name).read_bytes() for name in targets}


def complaint(path, *options):
    return wavesim("check", path, *options, status=2).stderr


def too_large_to_expand_at_once(plain):
    return forms.with_zlib(plain + bytes(129 << 20))


@pytest.mark.parametrize("wrap", [bytes, forms.with_zlib, too_large_to_expand_at_once])
def test_target_selects_among_code_objects(tmp_path, objects, wrap):
    path = write(tmp_path / "all.co", wrap(forms.raw_bundle(objects)))
    assert errors(check(path, "--target", "gfx942:xnack+", status=1), "kernel") == ["gfx942"]
    assert errors(check(path, "--target", "gfx1102", status=1), "kernel") == ["gfx11-generic"]
    assert "not read is code for gfx803, code for gfx942" in complaint(path, "--target=gfx90a")
    assert errors(check(path, status=1), "kernel") == ["gfx942", "gfx1201", "gfx11-generic"]


def test_bundles_end_to_end(tmp_path, objects):
    plain = forms.raw_bundle({"gfx1201": objects["gfx1201"]})
    parts = [plain, *(forms.with_zlib(plain, version) for version in (1, 2, 3)), plain]
    host = forms.host_object(tmp_path / "host.o", *(write(tmp_path / str(i), p) for i, p in enumerate(parts)))
    assert len(errors(check(host, status=1), "rule")) == len(parts)


def test_every_truncation_is_refused(tmp_path, objects):
    code = objects["gfx1201"]
    plain = write(tmp_path / "plain", forms.raw_bundle({"gfx1201": code}))
    member = write(tmp_path / "member.o", code)
    whole = [code, plain.read_bytes(), forms.with_zlib(plain.read_bytes())]
    whole.append(forms.bundle(tmp_path / "zstd", {"gfx1201": member}, "--compress").read_bytes())
    whole.append(forms.host_object(tmp_path / "host.o", plain).read_bytes())
    whole.append(forms.archive(tmp_path / "lib.a", member).read_bytes())
    paths = [
        write(tmp_path / f"cut-{index}-{length}", content[:length])
        for index, content in enumerate(whole)
        for length in {*range(4, len(content), len(content) // 12), len(content) - 1}
    ]
    refused = {line.partition(": ")[0].partition(":")[0] for line in complaint(*paths).splitlines()}
    assert refused >= set(map(str, paths))


def test_absurd_bundles(tmp_path, objects):
    magic = b"__CLANG_OFFLOAD_BUNDLE__"
    plain = forms.raw_bundle({"gfx1201": objects["gfx1201"]})
    name = b"hip-amdgcn-amd-amdhsa--gfx1201"
    huge_entry = magic + struct.pack("<4Q", 1, 4096, 3 << 30, len(name)) + name
    nested = plain
    for _ in range(20):
        nested = forms.raw_bundle({"gfx1201": nested})
    cases = {
        forms.with_zlib(plain, 3, claimed_size=4 << 40): "claims to expand to 4096 GiB",
        forms.with_zlib(huge_entry, 3, claimed_size=4 << 30): "expands to more than 1 GiB",
        forms.with_zlib(plain, claimed_size=len(plain) + 1): "damaged",
        b"CCOB\x09\0\1\0" + bytes(64): "version 9",
        magic + struct.pack("<Q", 1 << 60): "damaged",
        magic + struct.pack("<4Q", 1, 2**64 - 8, 16, 0): "damaged",
        plain + b"junk": "damaged",
        nested: "nested more than",
        forms.raw_bundle({"gfx1201": b"words"}): "is not a code object",
        forms.raw_bundle({"gfx1201": b"BC\xc0\xde\x35\x14"}): "only LLVM bitcode",
        forms.raw_bundle({}): "no AMD GPU instructions",
        b"\x89PNG\r\n\x1a\n\0\0": "not assembly",
        b"": "no instructions",
    }
    for content, message in cases.items():
        assert message in complaint(write(tmp_path / "input", content)), message


NOT_OURS = {
    "main.s": ".text\n.globl main\nmain:\n  movl $0, %eax\n  call global_init\n  ret\n",
    "kernel.hip": 'void f() {\n  asm(R"(\n  s_waitcnt vmcnt(0)\n  )");\n  int s_count = 1;\n}\n',
    "generate.py": 'import os\n\ndef emit():\n    return """\n.amdgcn_target "x"\ns_endpgm\n"""\n',
    "kernel.ll": 'target triple = "amdgcn-amd-amdhsa"\ndefine void @k() {\n  ret void\n}\n',
    "settings.txt": "v_sync = 1\nimage_size=3\nglobal_flags: none\n",
    "host.lst": "a.o:\tfile format elf64-x86-64\n\n0000000000000000 <main>:\n   0: c3  \tretq\n",
    "README.md": "```\n0000000000001000 <k>:\n\ts_endpgm // 000000001000: BFB00000\n```\n",
    "body.inc": "v_mov_b32 v[base], 0\n",
    "mp.litmus": "GFX12 MP\nP0 {\n" + "  s_wait_loadcnt 0\n" * 9 + "}\n",
    "start.S": '.include "main.s"\n',
    "empty.s": "",
    "picture.png": b"\x89PNG\r\n\x1a\n\0\0",
    "broken.o": b"\x7fELF\2\1\1",
}


def fill_with_other_things(folder):
    for name, content in NOT_OURS.items():
        write(folder / name, content)
    llvm("llvm-mc", "-triple=x86_64", "-filetype=obj", folder / "main.s", "-o", folder / "main.o")
    forms.archive(folder / "libmain.a", folder / "main.o")
    (folder / "loop").symlink_to(folder)
    (folder / "dangling").symlink_to(folder / "absent")


def test_folder_with_no_gpu_code(tmp_path):
    fill_with_other_things(tmp_path)
    assert complaint(tmp_path).splitlines() == [f"{tmp_path}: error: there is no AMD GPU code in this folder"]
    assert "no AMD GPU instructions" in complaint(tmp_path / "main.o")


def test_folder_gives_its_gpu_code_once_and_in_order(tmp_path, objects):
    fill_with_other_things(tmp_path)
    contents = {"a/deep/code": objects["gfx1201"], "b.txt": FAULT, "c.s": FAULT}
    contents["d.s"] = '.include "macros.inc"\nKERNEL\n'
    write(tmp_path / "macros.inc", f".macro KERNEL\n{FAULT}.endm\n")
    paths = [str(write(tmp_path / name, content)) for name, content in contents.items()]
    (tmp_path / "same.s").symlink_to(tmp_path / "c.s")
    write(tmp_path / "other.co", forms.raw_bundle({"gfx942": objects["gfx942"]}))
    assert errors(check(tmp_path, "--target", "gfx1201", status=1), "file") == paths


@pytest.mark.parametrize("name", ["typo.s", "cut.o", "cut.co"])
def test_folder_does_not_hide_broken_gpu_code(tmp_path, objects, name):
    code = objects["gfx1201"]
    bundled = forms.raw_bundle({"gfx1201": code})
    broken = {"typo.s": "v_mvo_b32 v0, v1\n", "cut.o": code[:200], "cut.co": bundled[:99]}
    write(tmp_path / "good.s", "s_endpgm\n")
    assert str(write(tmp_path / name, broken[name])) in complaint(tmp_path)
