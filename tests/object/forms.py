"""Turns assembly into each of the forms that people ship it in."""

import struct
import subprocess
import zlib

from tests.support.tools import llvm, wavesim_json

HOST = "host-x86_64-unknown-linux-gnu-"
TRIPLE = "amdgcn-amd-amdhsa"

KERNEL = """\
.text
.globl {name}
.p2align 8
.type {name},@function
{name}:
{body}
.Lend_{name}:
.size {name}, .Lend_{name} - {name}
.rodata
.p2align 6
.amdhsa_kernel {name}
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 8
  .amdhsa_wavefront_size32 {wave32}
.end_amdhsa_kernel
"""

# The load is still in flight only by way of the loop's back edge.
LOOP = """\
  s_mov_b32 s4, 8
  v_mov_b32 v1, 0
.Lloop_{name}:
  v_add_nc_u32 v2, v1, v2
  global_load_b32 v1, v0, s[0:1]
  {wait}
  s_sub_co_u32 s4, s4, 1
  s_cbranch_scc0 .Lloop_{name}
  s_endpgm"""


def kernel(body, name="k", wave64=False):
    return KERNEL.format(name=name, body=body, wave32=int(not wave64))


def loop_kernel(faulty, name="k"):
    return kernel(LOOP.format(name=name, wait="s_wait_loadcnt " + str(int(faulty))), name)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def assemble(text, path, target="gfx1201", *options):
    llvm("llvm-mc", f"-triple={TRIPLE}", f"-mcpu={target}", "-filetype=obj", *options, "-o", path, stdin=text)
    return path


def link(path, *objects_and_options):
    llvm("ld.lld", "-shared", *objects_and_options, "-o", path)
    return path


def listing(code_object, *options):
    return llvm("llvm-objdump", "-d", *options, code_object).stdout


def bundle(path, code_objects, *options):
    """By clang-offload-bundler. `code_objects` maps targets to paths."""
    targets = ",".join([HOST, *(f"hipv4-{TRIPLE}--{target}" for target in code_objects)])
    inputs = [f"--input={source}" for source in ["/dev/null", *code_objects.values()]]
    llvm("clang-offload-bundler", "--type=o", f"--targets={targets}", *inputs, f"--output={path}", *options)
    return path


def raw_bundle(entries):
    """The bytes of a bundle that the bundler might refuse to write. `entries` maps targets to bytes."""
    names = [f"hipv4-{TRIPLE}--{target}".encode() for target in entries]
    table = b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<Q", len(names))
    offset = len(table) + sum(24 + len(name) for name in names)
    for name, content in zip(names, entries.values()):
        table += struct.pack("<QQQ", offset, len(content), len(name)) + name
        offset += len(content)
    return table + b"".join(entries.values())


def compressed_header(version, method, stream, size):
    sizes = {1: ("<I", size), 2: ("<II", len(stream) + 24, size), 3: ("<QQ", len(stream) + 32, size)}[version]
    return b"CCOB" + struct.pack("<HH", version, method) + struct.pack(*sizes) + bytes(8)


def with_zlib(plain, version=2, claimed_size=None):
    stream = zlib.compress(plain)
    return compressed_header(version, 0, stream, claimed_size or len(plain)) + stream


def with_version(compressed, version):
    """A zstd bundle as the bundler writes it, under another version's header."""
    assert compressed[:8] == b"CCOB\3\0\1\0"
    (size,) = struct.unpack_from("<Q", compressed, 16)
    return compressed_header(version, 1, compressed[32:], size) + compressed[32:]


def host_object(path, *contents, section=".hip_fatbin"):
    """An x86 object with these files in a section, each on a page of its own."""
    parts = "".join(f'.p2align 12\n.incbin "{content}"\n.byte 0\n' for content in contents)
    text = f'.text\nret\n.section {section},"a"\n{parts}'
    llvm("llvm-mc", "-triple=x86_64-linux-gnu", "-filetype=obj", "-o", path, stdin=text)
    return path


def archive(path, *members):
    subprocess.run(["llvm-ar-22", "rc", path, *members], check=True)
    return path


def check(*arguments, status, **options):
    return wavesim_json("check", *arguments, status=status, **options)


def errors(report, *fields):
    """Those fields of each error; with one field, just its values."""
    found = [[finding[field] for field in fields] for finding in report["findings"] if is_error(finding)]
    return [values[0] if len(fields) == 1 else tuple(values) for values in found]


def is_error(finding):
    return finding["severity"] == "error"


def line_of(text, marker="; BUG"):
    (number,) = [number for number, line in enumerate(text.splitlines(), 1) if marker in line]
    return number
