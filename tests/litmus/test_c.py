"""C11 and OpenCL tests."""

import subprocess

import pytest

from tests.litmus.c_programs import as_host_program, as_litmus
from tests.litmus.logs import EXAMPLES, SAMPLES, SEEDS, block_of, blocks, litmus
from tests.support.tools import llvm, needs_llvm, wavesim

COMPUTATIONS = [
    ("r = 2 + 3 * 4 - (1 << 2);", 10),
    ("r = -100000 >> 4 ^ 70000;", (-100000 >> 4) ^ 70000),
    ("r = (~5 & 0xff) | !0 | (3 <= 2);", 251),
    ("r = *x < 0 || (1 && *x >= 5);", 1),
    ("for (int i = 0; i < 9; ++i) { if (i == 2) continue; if (i > 4) break; r += i; }", 8),
    ("do r++; while (r < 3); while (r < 7) r *= 2;", 12),
    ("r = 1; if (r) return; r = 2;", 1),
    ("*x += 2; r = *x;", 7),
    ("int a = *x, b = *x; if (a == 4) r = 1; else if (a == b) r = 2; else r = 3;", 2),
    ("atomic_fetch_sub(x, 2); r = atomic_fetch_or(x, 8) + atomic_load(x);", 14),
    ("atomic_fetch_min(x, -3); atomic_fetch_max(x, -9); r = atomic_load(x);", -3),
    ("atomic_fetch_xor(x, 3); atomic_fetch_and(x, 12); r = atomic_load(x);", 4),
    ("atomic_exchange(x, 9); r = atomic_exchange(x, 1);", 9),
    ("r = 5; r = atomic_compare_exchange_weak(x, &r, 8) + atomic_load(x);", 9),
    ("r = atomic_compare_exchange_strong(x, y, 8) + *y;", 5),
    ("r = 1; { int r = 2; r++; } (*x)++; r += *x;", 7),
    ("unsigned t = 0; t--; r = (t > 5) + t % 7 + (r ? 9 : -8 / 3);", 2),
    ("r = atomic_inc(x); atom_add(x, 4); r += atomic_cmpxchg(x, 10, 2); r += atomic_xchg(x, 0);", 17),
    ("atomic_flag_clear(x); r = atomic_flag_test_and_set(x); r += 2 * atomic_flag_test_and_set(x);", 2),
    ("if (0 && atomic_fetch_add(x, 1)) r = 1; r += atomic_load(x);", 5),
]


def one_thread(body, space="global"):
    thread = f"P0 ({space} atomic_int* x, int* y) {{\n  int r;\n  {body}\n}}"
    return f"OPENCL t\n{{ x=5; }}\n{thread}\nlocations [0:r]\n"


@pytest.mark.parametrize("space", ["global", "local"])
@pytest.mark.parametrize("body, value", COMPUTATIONS)
def test_a_thread_computes_what_c_does(body, value, space):
    assert block_of(one_thread(body, space), status=0).states == {f"0:r={value};"}


@needs_llvm
@pytest.mark.parametrize("space", ["global", "local"])
def test_emitted_code_assembles(space):
    emitted = litmus(
        one_thread("\n".join(body for body, _ in COMPUTATIONS), space), "--emit", status=0
    ).stdout
    llvm(
        "llvm-mc",
        "-triple=amdgcn",
        "-mcpu=gfx1201",
        stdin=emitted.split("wg 0 {")[1].rsplit("}", 1)[0],
    )


@pytest.mark.parametrize(
    "path", [SAMPLES / "c11" / "classic" / "IRIW+fsc.litmus", *sorted((EXAMPLES / "c11").iterdir())]
)
def test_the_emitted_test_gives_the_same_states(path):
    emitted = litmus(path.read_text(), "--emit", status=0).stdout
    assert emitted.startswith("GFX12 ") and block_of(emitted).states == block_of(path.read_text()).states


def test_c_atomics_take_system_scope_and_opencl_ones_device_scope():
    text = "{}\nP0 (atomic_int* x) { atomic_store(x, 1); }\nP1 (atomic_int* x) {}"
    c, opencl = (litmus(f"{dialect} t\n{text}", "--emit").stdout for dialect in ["C", "OPENCL"])
    assert "s[0:1] scope:SCOPE_SYS" in c and "P1@wg 1" in c and "s[0:1] scope:SCOPE_DEV" in opencl


@pytest.mark.parametrize("flag, verdict", [("CLK_LOCAL_MEM_FENCE", "Ok"), ("CLK_GLOBAL_MEM_FENCE", "Undef")])
def test_a_barrier_orders_the_memory_that_it_names(flag, verdict):
    text = (
        f"OPENCL t\n{{}}\nP0@wg 0 (local int* x) {{ *x = 1; B1: barrier({flag}); }}\n"
        f"P1@wg 0 (local int* x) {{ B1: barrier({flag}); int r = *x; }}\nforall (1:r=1)"
    )
    block = block_of(text)
    assert block.verdict == verdict and ("1:r=0;" in block.states) == (verdict == "Undef")


def test_a_result_is_awaited_only_as_far_as_its_use_needs():
    assert "s_wait_loadcnt 1" in litmus(one_thread("int a = *x, b = *y; r = a;"), "--emit").stdout


@pytest.mark.parametrize(
    "text, complaint",
    [
        ("OPENCL t\n{}\nP0@wg 0, dev 1 () {}", "second device"),
        (
            "OPENCL t\n{}\nP0 (local int* x) {}\nP1 (global int* x) {}",
            "local in one thread and global in another",
        ),
        ("C t\n{}\nP0 (int** p) {}", "hold pointers"),
        ("C t\n{}\nP0 (float* x) {}", "unknown integer type 'float'"),
        ("C t\n{}\nP0 () {}\nexists (0:r=1)", "-:4:11: error: P0 has no variable 'r'"),
        (one_thread("q = 1;"), "-:5:3: error: 'q' is not declared"),
        (one_thread("r = x;"), "is a pointer"),
        (one_thread("*z = 1;"), "not one of this thread's parameters"),
        (one_thread("r + 1 = 2;"), "can be changed"),
        (one_thread("*x++;"), "moves the pointer"),
        (one_thread("atomic_load(&r);"), "pointer to shared memory"),
        (one_thread("long e; atomic_compare_exchange_weak(x, &e, 1);"), "of the same size"),
        (one_thread("r = 089;"), "not a number"),
        (one_thread("switch (r) {}"), "'switch' is not supported"),
        ("C t\n{ int x[2]; x[2]=1; }\nP0 () {}", "no such element"),
        ("C t\n{}\nP0 (long* x) {}\nP1 (int* x) {}", "64 bits in one place"),
        ("C t\nTarget=gfx942\n{}\nP0 () {}", "-:2:8: error: litmus models gfx1200"),
        ("C t\nModel=ack-at-10\n{}\nP0 () {}", "did you mean 'ack-at-l0'"),
        (one_thread("r = atomic_store(x, 1);"), "has no value"),
        (one_thread("atomic_laod(x);"), "did you mean 'atomic_load'"),
        (one_thread("atomic_load_explicit(x, memory_order_release);"), "a load cannot release"),
        (one_thread("break;"), "not inside a loop"),
        (one_thread("{" * 100000), "nested more than"),
        (one_thread("r = 1" + " + 1" * 100000), "nested more than"),
        (one_thread("".join(f"int a{i};" for i in range(300))), "more than 256 registers"),
    ],
    ids=lambda value: value[-30:],
)
def test_what_cannot_be_lowered_gets_a_precise_refusal(text, complaint):
    assert complaint in litmus(text, status=2).stderr


@needs_llvm
def test_compiled_functions_can_be_pasted_in():
    scope = "__MEMORY_SCOPE_DEVICE"
    bodies = [
        f"*x = 1; __scoped_atomic_store_n(f, 1, __ATOMIC_RELEASE, {scope}); return 0;",
        f"while (!__scoped_atomic_load_n(f, __ATOMIC_ACQUIRE, {scope})); return *x;",
    ]
    text = "GFX12 pasted\n{ *:v[0:1]=x; *:v[2:3]=f; }\n"
    for number, body in enumerate(bodies):
        options = "-x cl -target amdgcn-amd-amdhsa -mcpu=gfx1201 -nogpulib -O2 -S -o - -".split()
        code = llvm("clang", *options, stdin=f"int f(global int *x, global int *f) {{ {body} }}").stdout
        text += f"P{number} {{\n{code}}}\n"
    for options in [[], ["--runs", 20]]:
        assert block_of(text + "forall (1:v0=1)", *options, status=0).states == {"1:v0=1;"}


def test_random_threads_compute_what_the_host_compiler_does(tmp_path):
    program = tmp_path / "host"
    compiler = ["cc", "-xc", "-w", "-fwrapv", "-o", program, "-"]
    subprocess.run(compiler, input=as_host_program(SEEDS), text=True, check=True)
    sums = subprocess.check_output([program], text=True).split()
    for seed in SEEDS:
        (tmp_path / f"{seed}.litmus").write_text(as_litmus(seed, ["global", "local"][seed % 2]))
    assert len(set(sums)) > len(SEEDS) * 0.9
    for target in ["gfx1201", "gfx1250"]:
        found = blocks(wavesim("litmus", "-j1", "--target", target, tmp_path, status=0).stdout)
        assert [found[f"c{seed}"].states for seed in SEEDS] == [{f"0:sum={total};"} for total in sums]


@needs_llvm
@pytest.mark.parametrize("target", ["gfx1201", "gfx1250"])
def test_random_threads_assemble(target):
    sources = [as_litmus(seed, ["global", "local"][seed % 2]) for seed in range(12)]
    texts = [litmus(source, "--emit", "--target", target).stdout for source in sources]
    code = [
        text.split("wg 0 {")[1].rsplit("}", 1)[0].replace(".L", f".L{n}_") for n, text in enumerate(texts)
    ]
    llvm("llvm-mc", "-triple=amdgcn", f"-mcpu={target}", stdin="".join(code))


def test_unsigned_values_compare_and_print_as_such():
    thread = "P0 (atomic_uint* top) { unsigned t = 0; t = t - 1; atomic_fetch_max(top, t); }"
    block = block_of(f"C t\n{{ top=3; }}\n{thread}\nlocations [top; 0:t]", status=0)
    assert block.states == {"0:t=4294967295; [top]=4294967295;"}


def test_the_question_names_an_element_of_an_array():
    thread = "P0 (long* x) { x[x[0]] -= 1L << 40; }"
    block = block_of(f"C t\n{{ long x[2] = {{1, -1}}; }}\n{thread}\nforall (x[1]=-1099511627777)", status=0)
    assert block.states == {"x[1]=-1099511627777;"}


@pytest.mark.parametrize("order, observation", [("release", "Sometimes"), ("seq_cst", "Never")])
def test_only_seq_cst_orders_two_address_spaces_in_opencl(order, observation):
    parameters = "@wg 0 (global int* x, local atomic_int* f)"
    scope, acquire = "memory_scope_work_group", order.replace("release", "acquire")
    text = (
        f"OPENCL t\n{{}}\nP0{parameters} {{ *x = 7; "
        f"atomic_store_explicit(f, 1, memory_order_{order}, {scope}); }}\n"
        f"P1{parameters} {{ int r = 7; "
        f"if (atomic_load_explicit(f, memory_order_{acquire}, {scope})) r = *x; }}\n"
    )
    assert f"Observation t {observation}" in block_of(text + "exists (1:r=0)").rest


def test_the_header_selects_the_model():
    text = (EXAMPLES / "c11" / "MP+release+acquire.litmus").read_text()
    opencl = "OPENCL t\nTarget=gfx1200\nModel=wb-early, ack-at-l0\n" + text.split("\n", 1)[1]
    assert " Sometimes " in block_of(opencl).rest
    assert " Always " in block_of(opencl.replace(", ack-at-l0", "")).rest


def two_threads(first, second, dialect="C", places=("", ""), flag="atomic_int"):
    parameters = f"(int* x, {flag}* f, atomic_int* g)"
    threads = (
        f"P{n}{place} {parameters} {{\n{body}\n}}\n"
        for n, (place, body) in enumerate(zip(places, [first, second]))
    )
    return f"{dialect} t\n{{}}\n{''.join(threads)}"


def publish(order, scope=""):
    return f"*x = 1; atomic_store_explicit(f, 1, memory_order_{order}{scope});"


def consume(order, scope=""):
    return f"while (!atomic_load_explicit(f, memory_order_{order}{scope})); int r = *x;"


def dekker(mine, theirs, between):
    relaxed = "memory_order_relaxed"
    store = f"atomic_store_explicit({mine}, 1, {relaxed});"
    return f"{store} {between} if (!atomic_load_explicit({theirs}, {relaxed})) *x = 1;"


def in_clusters(*clusters):
    scope, places = ", memory_scope_cluster", [f"@cluster {number}" for number in clusters]
    text = two_threads(publish("release", scope), consume("acquire", scope), places=places)
    return text.replace("{}", "Target=gfx1250 {}", 1)


GROUP, ONE_GROUP = ", memory_scope_work_group", ("@wg 0", "@wg 0")
FENCE = "atomic_thread_fence(memory_order_{});"
LOCK = "while (atomic_flag_test_and_set_explicit(f, memory_order_{})); ++*x; atomic_flag_clear(f);"
RACES = [
    (two_threads(publish("release"), consume("acquire")), False),
    (two_threads(publish("relaxed"), consume("acquire")), True),
    (two_threads(publish("release"), consume("relaxed")), True),
    (
        two_threads(
            publish("release"), consume("relaxed").replace("int r", FENCE.format("acquire") + "int r")
        ),
        False,
    ),
    (two_threads(publish("release") + "*x = 2;", consume("acquire")), True),
    (two_threads("int r = *x;", "int r = *x;"), False),
    (two_threads("atomic_store(x, 1);", "int r = *x;"), True),
    (two_threads(dekker("f", "g", ""), dekker("g", "f", "")), True),
    (two_threads(*(dekker(*flags, FENCE.format("seq_cst")) for flags in ["fg", "gf"])), False),
    (two_threads(*[LOCK.format("acquire")] * 2), False),
    (two_threads(*[LOCK.format("relaxed")] * 2), True),
    (two_threads(publish("release", GROUP), consume("acquire", GROUP), "OPENCL", ONE_GROUP), False),
    (two_threads(publish("release", GROUP), "atomic_load(f);", "OPENCL"), True),
    (two_threads(publish("release"), consume("acquire"), "OPENCL", ONE_GROUP, "local atomic_int"), True),
    (in_clusters(0, 0), False),
    (in_clusters(0, 1), True),
]


@pytest.mark.parametrize("text, has_race", RACES, ids=range(len(RACES)))
def test_a_race_in_the_language_is_undefined(text, has_race):
    block = block_of(text, status=0)
    assert (
        (block.verdict == "Undef")
        == ("Flag *undef*" in block.rest)
        == ("[data-race]" in block.rest)
        == has_race
    )
    if has_race:
        assert "-:4: " in block.rest and "-:7: " in block.rest and litmus(text, "--strict", status=1)


def test_a_failed_assertion_is_an_error_with_a_witness():
    assert (
        "assert"
        not in litmus(two_threads(publish("release"), consume("acquire") + "assert(r);"), status=0).stdout
    )
    broken = two_threads(publish("relaxed"), consume("acquire") + "assert(r);")
    output = litmus(broken, "--repair", status=1).stdout
    assert "an assertion of P1 can fail [trap]" in output and "overtaking its earlier store to x" in output
    assert "insert `" in output


def test_a_search_for_a_data_race_that_is_cut_short_is_undecided():
    """Only one final state is possible, but the language's model keeps every write."""
    stores = "atomic_store_explicit(f, 0, memory_order_relaxed);" * 6
    threads = "".join(f"P{n} (atomic_int* f, int* x) {{ {stores} int r = *x; }}\n" for n in range(3))
    text = f"C t\n{{}}\n{threads}exists (0:r=1)"
    output = wavesim("litmus", "--max-states", 500, "-", stdin=text, status=3).stdout
    assert "search for a data race reached" in output and "Observation t Never" in output
