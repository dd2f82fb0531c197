"""`wavesim lower`: every cell of its table against llc 22, and its command line."""

import itertools
import re
import subprocess
import zlib

import pytest

from tests.support.tools import BUILD, CACHE, llvm, needs_llvm, wavesim

ADDRESS_SPACES = {"global": 1, "flat": 0, "lds": 3, "scratch": 5}
FENCE_SPACES = {"atomic": "", "global": ", !mmra !2", "lds": ", !mmra !3"}
RESULT_USE = '\ncall void asm sideeffect "; end", ""()\ncall void asm sideeffect "", "v"(i32 %r)'
END = '\ncall void asm sideeffect "; end", ""()'
METADATA = """
!0 = !{i32 1}
!1 = !{}
!2 = !{!"amdgpu-synchronize-as", !"global"}
!3 = !{!"amdgpu-synchronize-as", !"local"}
"""

# A processor of each generation, in each of its modes.
TARGETS = ["gfx600", "gfx700", "gfx803", "gfx900", "gfx1250"] + [
    processor + mode
    for processors, feature in [
        (["gfx90a", "gfx942"], "+tgsplit"),
        (["gfx1030", "gfx1100", "gfx1201"], "+cumode"),
    ]
    for processor in processors
    for mode in ["", feature]
]


def cell_ir(cell):
    """The IR of a cell, which is the words that `wavesim lower` takes."""
    operation, ordering, scope, space, *flags = cell.split()
    synchronised = f'syncscope("{re.sub("^system-?", "", scope)}") {ordering}'
    if operation == "fence":
        return f"fence {synchronised}{FENCE_SPACES[space]}{END}"
    pointer = f"ptr addrspace({ADDRESS_SPACES[space]}) %{space}"
    volatile = "volatile " if "volatile" in flags else ""
    tail = ", align 4" + (", !nontemporal !0" if "nontemporal" in flags else "")
    atomic, synchronised = ("", "") if ordering == "not_atomic" else ("atomic ", synchronised)
    if operation == "load":
        return f"%r = load {atomic}{volatile}i32, {pointer} {synchronised}{tail}{RESULT_USE}"
    if operation == "store":
        return f"store {atomic}{volatile}i32 %v, {pointer} {synchronised}{tail}{END}"
    tail += ", !amdgpu.no.remote.memory !1, !noalias.addrspace !{i32 5, i32 6}"
    use = END if "--no-return" in flags else RESULT_USE
    if operation == "rmw":
        return f"%r = atomicrmw {volatile}add {pointer}, i32 %v {synchronised}{tail}{use}"
    failure = next((flag for flag in flags if flag in ("acquire", "seq_cst")), "monotonic")
    swap = f"%s = cmpxchg {volatile}{pointer}, i32 %v, i32 %v {synchronised} {failure}{tail}"
    return swap + ("" if use == END else "\n%r = extractvalue {i32, i1} %s, 0") + use


def module_of(cells):
    functions = []
    for number, cell in enumerate(cells):
        space = cell.split()[3]
        pointer = f'%{space} = call ptr addrspace({ADDRESS_SPACES.get(space, 1)}) asm sideeffect "", "=v"()'
        functions.append(
            f'define amdgpu_cs void @f{number}() {{\n{pointer}\n%v = call i32 asm sideeffect "", "=v"()\n'
            f'call void asm sideeffect "; begin", ""()\n{cell_ir(cell)}\nret void\n}}\n'
        )
    return "".join(functions) + METADATA


def compiled(target, cells):
    """What llc emits for each cell. At -O0 it keeps the waits on counters that it knows to be idle."""
    processor, _, feature = target.partition("+")
    # Under the HSA runtime gfx7 reaches global memory through flat instructions.
    feature = "flat-for-global" if processor.startswith("gfx7") else feature
    options = ["-O0", "-mtriple=amdgcn--", f"-mcpu={processor}", "-amdgpu-atomic-optimizer-strategy=None"]
    options += [f"-mattr=+{feature}"] if feature else []
    module = module_of(cells)
    cached = CACHE / f"lower-{target}-{zlib.crc32(f'{options}{module}'.encode()):x}.s"
    if not cached.exists():
        text = llvm("llc", *options, stdin=module).stdout
        CACHE.mkdir(parents=True, exist_ok=True)
        cached.write_text(text)
    return re.findall(r"; begin\n(.*?); end\n", cached.read_text(), re.S)


def essence(code):
    """The memory instructions without their operands, and between them the counters that are waited for."""
    steps = []
    for line in code.splitlines():
        words = line.split(";")[0].replace(",", " ").split()
        if words and re.match(r"s_wait(cnt|_\w+cnt)(?!_depctr)", words[0]):
            assert not re.search(r"[( x][1-9]", line), line
            counters = set(re.findall(r"[a-z]+cnt", re.sub("s_wait(cnt)?", "", line)))
            steps.append(counters | (steps.pop() if steps and isinstance(steps[-1], set) else set()))
        elif words and re.match("buffer_|global_|flat_|scratch_|ds_", words[0]):
            steps.append(
                [words[0], *(word for word in words if re.fullmatch(r"[gsd]lc|sc[01c]|nt|\w+:[A-Z_]+", word))]
            )
    return steps


def with_waits_of_llvm_23(code):
    """All that version 23 changes: on gfx1250 it waits before a write-back and after an invalidate of L2."""
    code = re.sub(r"global_wb scope:SCOPE_(DEV|SYS)", r"s_wait_loadcnt 0\ns_wait_storecnt 0\n\g<0>", code)
    return re.sub(r"global_inv scope:SCOPE_(DEV|SYS)", r"\g<0>\ns_wait_loadcnt 0", code)


def table(target):
    """Each cell with its code, from a program that prints them all as `wavesim lower` prints one."""
    text = subprocess.run(
        [BUILD / "tests" / "litmus" / "lower-table", target], capture_output=True, text=True
    ).stdout
    return dict(re.split(" ?\n", entry, maxsplit=1) for entry in text.split("# ")[1:])


@needs_llvm
@pytest.mark.parametrize("target", TARGETS)
def test_every_cell_is_what_llc_emits(target):
    ours = table(target)
    theirs = compiled(target, ours)
    theirs = list(map(with_waits_of_llvm_23, theirs)) if target == "gfx1250" else theirs
    assert len(ours) == len(theirs) > 300
    wrong = {
        cell: (essence(ours[cell]), essence(code))
        for cell, code in zip(ours, theirs)
        if essence(ours[cell]) != essence(code)
    }
    assert not wrong, "\n".join(f"{cell}: {both}" for cell, both in itertools.islice(wrong.items(), 8))


@needs_llvm
@pytest.mark.parametrize("target", [target for target in TARGETS if "+" not in target])
def test_every_line_assembles(target):
    lines = {line for code in table(target).values() for line in code.splitlines()}
    llvm("llvm-mc", "-triple=amdgcn", f"-mcpu={target}", stdin="\n".join(lines))


def lower(words):
    return wavesim("lower", *words.split(), status=0).stdout.splitlines()


@pytest.mark.parametrize(
    "target, volatile, nontemporal, after_store",
    [
        ("gfx600", "glc", "glc slc", "s_waitcnt vmcnt(0)"),
        ("gfx90a", "glc", "glc slc", "s_waitcnt vmcnt(0)"),
        ("gfx942", "sc0 sc1", "nt", "s_waitcnt vmcnt(0)"),
        ("gfx1010", "glc dlc", "slc", "s_waitcnt_vscnt null, 0"),
    ],
)
def test_volatile_applies_whatever_nontemporal_says(target, volatile, nontemporal, after_store):
    load, wait = lower(f"load --volatile --target {target}")
    assert load.endswith(" " + volatile) and wait == "s_waitcnt vmcnt(0)"
    assert lower(f"load --volatile --nontemporal --target {target}") == [load, wait]
    assert lower(f"load --nontemporal --target {target}") == [load.removesuffix(volatile) + nontemporal]
    assert lower(f"store volatile nontemporal --target {target}")[1].startswith(after_store)


def test_gfx12_combines_volatile_and_nontemporal():
    assert lower("load volatile nontemporal")[0].endswith(" th:TH_LOAD_NT scope:SCOPE_SYS")


def test_the_documented_waits_before_a_sys_store_are_optional():
    assert len(lower("store relaxed system")) == 1
    waits, _ = essence("\n".join(lower("store relaxed system --sys-store-waits")))
    assert waits == {"loadcnt", "storecnt", "kmcnt", "samplecnt", "bvhcnt"}
    assert lower("store relaxed agent --sys-store-waits") == lower("store relaxed agent")


def test_words_and_options_select_the_same_cell():
    cell = table("gfx1201+cumode")["rmw acq_rel workgroup flat --no-return"].splitlines()
    assert lower("FLAT workgroup rmw acq_rel --mode cu --no-return") == cell
    assert lower("rmw --ordering acq_rel --scope workgroup --space flat --mode cu --no-return") == cell
    cell = table("gfx1201")["cmpxchg release agent-one-as global acquire"].splitlines()
    assert lower("cmpxchg release acquire agent-one-as") == cell
    assert lower("cas one-as device --failure-ordering acquire --ordering release") == cell
    assert lower("fence acquire wavefront") == ["; no instruction is needed"]


@pytest.mark.parametrize(
    "words, complaint",
    [
        ("", "name an operation"),
        ("load aquire", "did you mean 'acquire'"),
        ("load release", "a load cannot release"),
        ("load acquire relaxed", "only a cmpxchg"),
        ("cmpxchg release release", "that fails only reads"),
        ("load store", "contradicts"),
        ("fence monotonic", "a fence is acquire"),
        ("rmw scratch", "private to a lane"),
        ("load flat --target gfx600", "no flat instructions"),
        ("load --target gfx1202", "unknown target"),
        ("load --target gfx900 --mode wgp", "no WGP mode"),
        ("load --tgsplit", "no TG_SPLIT"),
    ],
)
def test_what_has_no_sequence_is_refused(words, complaint):
    assert complaint in wavesim("lower", *words.split(), status=2).stderr
