"""Everything is read, or counted as not read."""

import gzip
import struct

import pytest

from tests.object import forms
from tests.object.forms import check, errors, write
from tests.support.tools import needs_llvm, wavesim

pytestmark = needs_llvm

FAULT = "s_load_dword s4, s[0:1], 0\nv_mov_b32 v0, s4\ns_endpgm\n"
CLEAN = ".amdgcn_target \"amdgcn-amd-amdhsa--{}\"\nk:\ns_endpgm\n"
OLD_KERNEL = "k:\ns_endpgm\n.rodata\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 1\n.amdhsa_next_free_sgpr 1\n"
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"


@pytest.fixture(scope="module")
def objects(tmp_path_factory):
    folder = tmp_path_factory.mktemp("objects")
    texts = {name: f'"{name}":\n{FAULT}' for name in ["gfx90a", "gfx942", "gfx1201"]}
    texts |= {"gfx803": OLD_KERNEL + ".end_amdhsa_kernel\n", "gfx1200": "k:\ns_endpgm"}
    return {name: forms.assemble(text, folder / name, name).read_bytes() for name, text in texts.items()}


def kernels(report):
    return [verdict["kernel"] for verdict in report["verdicts"]]


def complaint(*arguments):
    return wavesim("check", *arguments, status=2).stderr


@pytest.mark.parametrize("wrap", [bytes, forms.with_zlib])
def test_unknown_members_never_stop_the_rest(tmp_path, objects, wrap):
    bundle = forms.raw_bundle({name: objects[name] for name in ["gfx803", "gfx1200"]})
    library = forms.host_object(tmp_path / "lib.o", *[write(tmp_path / "bundle", wrap(bundle))] * 30)
    summary = check(library, status=3)["summary"]
    assert (summary["kernels"], summary["undecided"]) == (30, 30)
    assert "gfx803" in wavesim("check", library, status=3).stdout
    for option in ["--target=gfx1200", "--exclude=gfx8*"]:
        assert check(library, option, status=0)["summary"]["kernels"] == 30


def test_damaged_members_never_stop_the_rest(tmp_path, objects):
    cut = write(tmp_path / "cut", forms.raw_bundle({"gfx942": objects["gfx942"][:200]}))
    last = write(tmp_path / "last", forms.raw_bundle({"gfx1201": objects["gfx1201"]}))
    library = forms.host_object(tmp_path / "lib.o", *[cut] * 30, last)
    assert errors(check(library, status=2), "kernel") == ["gfx1201"]


@pytest.mark.parametrize("name", ["old.hsaco", "old.s", "bundle.s", "future.hsaco"])
def test_unknown_target_is_undecided_in_a_folder_and_refused_when_named(tmp_path, objects, name):
    mark = "# __CLANG_OFFLOAD_BUNDLE____{}__ hip-amdgcn-amd-amdhsa--gfx803\n"
    content = {
        "old.hsaco": objects["gfx803"],
        "old.s": CLEAN.format("gfx803"),
        "bundle.s": mark.format("START") + CLEAN.format("gfx803") + mark.format("END"),
        "future.hsaco": objects["gfx1200"][:48] + b"\xf0" + objects["gfx1200"][49:],
    }
    write(tmp_path / "new.s", CLEAN.format("gfx1201"))
    assert "unknown target" in complaint(write(tmp_path / name, content[name]))
    assert check(tmp_path, status=3)["summary"]["undecided"] == 1
    check(tmp_path, "--target", "gfx1201", status=0)
    check(tmp_path, "--exclude", name, status=0)


def test_target_repeats_and_filters_every_kind_of_input(tmp_path, objects):
    for name in ["gfx90a", "gfx942", "gfx1201"]:
        target, fault = f'.amdgcn_target "amdgcn-amd-amdhsa--{name}"\n', f'"{name}":\n{FAULT}'
        write(tmp_path / name / "object.o", objects[name])
        write(tmp_path / name / "bundle.co", forms.raw_bundle({name: objects[name]}))
        write(tmp_path / name / "plain.s", target + fault)
        write(tmp_path / name / "macros.s", f"{target}.rept 1\n{fault}.endr\n")
        write(tmp_path / name / "listing.txt", forms.listing(tmp_path / name / "object.o") + target)
    for paths in [[tmp_path], sorted(tmp_path.glob("*/*"))]:
        for options in [["--target=gfx942", "--target=gfx1201"], ["--target=gfx942;gfx1201"]]:
            report = check(*paths, *options, status=1)
            assert errors(report, "kernel") == ["gfx1201"] * 5 + ["gfx942"] * 5
            assert len(report["not_read"]) == 5
    assert "code for gfx90a" in complaint(tmp_path / "gfx90a/plain.s", "--target", "gfx942")


def test_text_with_no_target_is_read_for_each_that_it_fits(tmp_path):
    options = ["--target=gfx942", "--target=gfx1201"]
    assert len(errors(check(write(tmp_path / "both.s", FAULT), *options, status=1), "rule")) == 2
    report = check(write(tmp_path / "one.s", "s_wait_kmcnt 0\ns_endpgm"), *options, status=0)
    assert (report["summary"]["kernels"], len(report["not_read"])) == (1, 1)
    assert "s_wiat" in complaint(write(tmp_path / "neither.s", "s_wiat 0\ns_endpgm"), *options)


def test_exclude_leaves_out_files_folders_members_and_kernels(tmp_path, objects):
    root = tmp_path / "old-work"
    write(root / "good.s", "good:\ns_endpgm\n")
    write(root / "old/deep/a.s", f"a:\n{FAULT}")
    write(root / "two.s", f"fine:\ns_endpgm\n_ZN2ns6brokenIfEEvPT_:\n{FAULT}")
    forms.archive(root / "lib.a", write(tmp_path / "member.o", objects["gfx942"]))
    (root / "gone.hsaco").symlink_to("absent")
    rest = ["--target=gfx1201,gfx942", "--exclude=ns::broken", "--exclude=member.o", "--exclude=*.hsaco"]
    for pattern in ["old*", "a.s", "old/deep", "./deep/*.s", root / "old"]:
        assert set(kernels(check(root, "--exclude", pattern, *rest, status=0))) == {"good", "fine"}
    check(root, "--exclude", "dee", *rest, status=1)
    assert "nothing was checked" in complaint(root / "good.s", "--exclude", "go*")


def without_section_headers(code):
    return code[:40] + struct.pack("<Q", 0) + code[48:60] + bytes(4) + code[64:]


def test_folder_reports_what_looks_like_gpu_code_and_cannot_be_read(tmp_path, objects):
    bundle = write(tmp_path / "bundle", forms.raw_bundle({"gfx1200": objects["gfx1200"]}))
    host = forms.host_object(tmp_path / "host.o", bundle).read_bytes()
    cases = {
        "empty.hsaco": (b"", "empty"),
        "pointer.hsaco": (POINTER, "Git LFS"),
        "pointer.so.1": (POINTER, "Git LFS"),
        "zeros.co": (bytes(99), "not assembly"),
        "packed.hsaco.gz": (gzip.compress(objects["gfx1200"]), "compressed"),
        "nul.s": ("s_nop 0\ns_endpgm\0\n", ":2: error: this is not assembly: it has a NUL"),
        "bare.o": (without_section_headers(objects["gfx1200"]), "no section headers"),
        "libbare.so": (without_section_headers(host), "no section headers"),
    }
    folder = tmp_path / "build"
    for name, (content, _) in cases.items():
        write(folder / name, content)
    for number in range(25):
        (folder / f"link{number}.s").symlink_to("absent")
        cases[f"link{number}.s"] = (None, "leads nowhere")
    write(folder / "good.s", "s_endpgm\n")
    write(folder / "._good.s", b"\0\5\x16\7\0\2\0\0Mac OS X        ")
    write(folder / "picture.png", POINTER)
    lines = {line.split(":")[0]: line for line in complaint(folder).splitlines()}
    assert set(lines) == {str(folder / name) for name in cases}
    for name, (_, message) in cases.items():
        assert message in lines[str(folder / name)]


def test_each_kernel_option_must_match(tmp_path):
    path = write(tmp_path / "k.s", "one:\ns_endpgm\ntwo:\ns_endpgm\n")
    assert kernels(check(path, "--kernel=one", "--kernel=t?o", status=0)) == ["one", "two"]
    assert "no kernel matches --kernel 'three'" in complaint(path, "--kernel=one", "--kernel=three")


NAMES = ["_ZN2ns5scaleIfEEvPT_", "_ZN2ns5scaleIfEEvPT_.kd", "void ns::scale<float>(float*)", "scale", "sca*"]


@pytest.mark.parametrize("name", [*NAMES, "ns::scale<float>", "ns::scale<float>(float *)"])
def test_any_name_selects_a_kernel_in_text_as_in_objects(tmp_path, name):
    text = forms.kernel("s_endpgm", NAMES[0]) + forms.kernel("s_trap 2\ns_endpgm", "_Z5otherN1a5scaleIiEE")
    for path in [write(tmp_path / "k.s", text), forms.assemble(text, tmp_path / "k.o")]:
        assert check(path, "--kernel", name, status=0)["summary"]["instructions"] == 1
        wavesim("run", path, "--kernel", name, status=0)
