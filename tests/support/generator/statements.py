"""Random race-free function bodies. See ../kernels.py.

A work-item writes only its own variables and its own elements of `out`, `own` and the exchange arrays. It
reads another's elements only between two barriers. Shared atomics commute, and their results are not used.
"""

from tests.support.generator.expressions import COMMON_TYPES, FLOATS, INPUT_BYTES, Expressions, bits, unsigned

OUT_WORDS = 8  # For each work-item. The first is the hash of all that it computed.
PRIVATE_SIZE = 12
SCOPES = {"workgroup": "__MEMORY_SCOPE_WRKGRP", "agent": "__MEMORY_SCOPE_DEVICE", "": "__MEMORY_SCOPE_SYSTEM"}
COMMUTING_ATOMICS = [
    (operation, type_)
    for operation in ("add", "sub", "and", "or", "xor", "min", "max")
    for type_ in ("u32", "i32", "u64", "i64")
] + [("add", "f32"), ("add", "f64"), ("max", "f32"), ("add", "u16"), ("or", "u8")]
TOTALS_BYTES = 32 * len(COMMUTING_ATOMICS)  # Four elements for each.

# Forms for Expressions.fill, with a u32 result.
CROSS_LANE_FORMS = [
    "__builtin_amdgcn_readfirstlane({a})", "__builtin_amdgcn_readlane({a}, {s})",
    "__builtin_amdgcn_ds_bpermute({a} * 4, {b})", "__builtin_amdgcn_ds_permute({a} * 4, {b})",
    "__builtin_amdgcn_ds_swizzle({a}, 31 | {s} << 10)", "__builtin_amdgcn_ballot_w64({p})",
    "__builtin_amdgcn_update_dpp({a}, {b}, 0x111 + {s} % 15, 15, 15, {s} & 1) + {c}",
    "__builtin_amdgcn_update_dpp(0u, {a}, {s} * 7, 15, 15, 1)", "__builtin_amdgcn_mbcnt_lo({a}, {b})",
]


class Body(Expressions):
    """Writes the statements of one function. `block` is the workgroup's size in a kernel, and else None."""

    def __init__(self, rng, functions, gpu_only, block=None):
        super().__init__(rng, functions)
        self.gpu_only = gpu_only
        self.block = block
        self.declarations = {}
        self.lines = []
        self.variables = []
        self.names = 0
        self.nesting = 0
        self.converged = block is not None  # All work-items of the workgroup get here together.
        self.may_break = False

    def emit(self, line):
        self.lines.append("    " * (self.nesting + 1) + line)

    def fresh(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def word(self, depth=1):
        return self.value("u32", depth)

    def declare(self, type_, uniform):
        name = self.fresh("s" if uniform else "v")
        index = f"({'salt + group' if uniform else 'id'} + {self.rng.randrange(999)})"
        self.emit(f"{type_} {name} = {self.load(type_, index)};")
        (self.uniform if uniform else self.varying)[type_].append(name)
        self.variables.append((name, type_, uniform))

    def absorb(self, type_, value):
        self.emit(f"hash = mix(hash, {f'bits_{type_}({value})' if type_ in FLOATS else value});")

    def receive(self, type_, value):
        """Puts a value in a variable if there is one of its type, and in the hash."""
        names = [name for name, has, uniform in self.variables if has == type_ and not uniform]
        self.absorb(type_, f"{self.rng.choice(names)} = {value}" if names else value)

    def shared(self, purpose, type_, size):
        name = f"{purpose}_{type_}"
        self.declarations[name] = f"SHARED {type_} {name}[{size}];"
        return name

    def nested(self, opening, budget, uniform, may_break=None, closing="}"):
        saved = self.converged, self.may_break
        self.converged = self.converged and uniform
        self.may_break = self.may_break if may_break is None else may_break
        self.emit(opening)
        self.nesting += 1
        self.statements(budget)
        self.nesting -= 1
        self.emit(closing)
        self.converged, self.may_break = saved

    def assignment(self):
        name, type_, uniform = self.rng.choice([v for v in self.variables if self.converged or not v[2]])
        self.absorb(type_, f"{name} = {self.value(type_, self.rng.randint(1, 3), uniform)}")

    def expression(self):
        type_ = self.rng.choice(COMMON_TYPES)
        self.receive(type_, self.value(type_, 2, uniform=self.rng.random() < 0.3))

    def branch(self, budget):
        uniform = self.rng.random() < 0.35
        self.nested(f"if {self.condition(1, uniform)} {{", budget - budget // 2, uniform)
        if self.rng.random() < 0.5:
            self.nested("else {", budget // 2, uniform)

    def loop(self, budget):
        uniform = self.rng.random() < 0.5
        counter, limit = self.fresh("n"), f"{self.value('u32', 1, uniform)} % 4 + {self.rng.randint(0, 1)}"
        scope = (self.uniform if uniform else self.varying)["u32"]
        scope.append(counter)
        opening = f"for (u32 {counter} = 0, end = {limit}; {counter} < end; {counter}++) {{"
        self.nested(opening, budget, uniform, may_break=not uniform)
        scope.remove(counter)

    def switch(self, budget):
        uniform = self.rng.random() < 0.3
        self.emit(f"switch ({self.value('u32', 1, uniform)} % 6) {{")
        for label in self.rng.sample(["case 0", "case 1", "case 2", "case 4", "default"], 3):
            closing = self.rng.choice(["}", "} break;"])
            self.nested(f"{label}: {{", max(budget // 3, 1), uniform, closing=closing)
        self.emit("}")

    def leave(self):
        if self.may_break:
            self.emit(f"if {self.condition(1)} {self.rng.choice(['break', 'continue'])};")
        elif not self.block:
            self.emit(f"if {self.condition(1)} return hash % 99;")

    def private_array(self):
        type_ = self.rng.choice(COMMON_TYPES)
        name = f"private_{type_}"
        self.declarations[name] = f"{type_} {name}[{PRIVATE_SIZE}] = {{1, 2, 3}};"
        self.emit(f"{name}[{self.word()} % {PRIVATE_SIZE}] = {self.value(type_, 1)};")
        self.receive(type_, f"{name}[{self.word()} % {PRIVATE_SIZE}]")

    def indirect_call(self):
        names = [name for name, result in self.functions if result == "u32"]
        if len(names) >= 2:
            first, second = self.rng.sample(names, 2)
            condition = self.condition(1, self.rng.random() < 0.5)
            self.receive("u32", f"({condition} ? {first} : {second})(in, {self.word()}, {self.word()})")

    def wide_load(self):
        width, uniform = self.rng.choice([2, 4]), self.rng.random() < 0.4
        index = f"{self.value('u32', 1, uniform)} % {INPUT_BYTES // 4 // width}"
        self.receive("u32", f"__builtin_reduce_xor(((GLOBAL const u32x{width} *)in)[{index}] >> 1)")

    def own_element(self, type_):
        """In the second half of the work-item's part of `out`."""
        half = OUT_WORDS // 2
        return f"((GLOBAL {type_} *)(mine + {half}))[{self.word(0)} % {half * 32 // bits(type_)}]"

    def global_store(self):
        type_ = unsigned(self.rng.choice(COMMON_TYPES))
        self.emit(f"{self.own_element(type_)} = {self.value(type_, 2)};")
        if self.rng.random() < 0.5:
            self.receive("i16", self.own_element("i16"))

    def flat_access(self):
        self.declarations["private_u32"] = f"u32 private_u32[{PRIVATE_SIZE}] = {{1, 2, 3}};"
        choices = ["(u32 *)&own[local]", f"&private_u32[{self.word(0)} % {PRIVATE_SIZE}]", "(u32 *)&mine[1]"]
        self.rng.shuffle(choices)
        pointer = self.fresh("p")
        other = f"{self.word()} & 2 ? {choices[1]} : {choices[2]}"
        self.emit(f"u32 *{pointer} = {self.word()} & 1 ? {choices[0]} : {other};")
        self.receive("u32", self.rng.choice(["exchange({}, {})", "*{} += {}"]).format(pointer, self.word()))

    def atomic(self, operation, type_, element, scope, order="RELAXED"):
        # Small whole numbers add up exactly in any order.
        value = f"({type_})({self.word()} % 16)" if type_ in FLOATS else self.value(type_, 1)
        return f"__scoped_atomic_fetch_{operation}(&{element}, {value}, __ATOMIC_{order}, {SCOPES[scope]})"

    def total(self):
        index = self.rng.randrange(len(COMMUTING_ATOMICS))
        operation, type_ = COMMUTING_ATOMICS[index]
        element = f"((GLOBAL {type_} *)(totals + {8 * index}))[{self.word(0)} % 4]"
        self.emit(self.atomic(operation, type_, element, "agent") + ";")

    def own_atomic(self):
        element, scope = self.rng.choice(["own[local]", "mine[2]"]), self.rng.choice(["workgroup", "agent"])
        operation = self.rng.choice(["add", "sub", "or", "xor", "max", "nand", "exchange", "compare"])
        relaxed = f"__ATOMIC_RELAXED, {SCOPES[scope]}"
        if operation == "exchange":
            call = f"__scoped_atomic_exchange_n(&{element}, {self.word()}, {relaxed})"
        elif operation == "compare":
            values = f"&(u32){{{element} ^ ({self.word(0)} & 1)}}, {self.word()}"
            call = f"__scoped_atomic_compare_exchange_n(&{element}, {values}, 0, __ATOMIC_RELAXED, {relaxed})"
        else:
            call = self.atomic(operation, "u32", element, scope)
        self.receive("u32", call)

    def between_barriers(self, type_, *values):
        self.emit("BARRIER();")
        for value in values:
            self.receive(type_, value)
        self.emit("BARRIER();")

    def lds_exchange(self):
        type_ = self.rng.choice(COMMON_TYPES)
        name, other = self.shared("exchange", type_, self.block), self.fresh("j")
        self.emit(f"{name}[local] = {self.value(type_, 1)};")
        self.emit(f"u32 {other} = {self.word()} % {self.block - 8};")
        self.between_barriers(type_, *(f"{name}[{other} + {i}]" for i in self.rng.sample(range(8), 2)))

    def global_exchange(self):
        self.emit(f"mine[3] = {self.word()};")
        self.between_barriers("u32", f"out[(id - local + {self.word()} % {self.block}) * {OUT_WORDS} + 3]")

    def lds_atomics(self):
        operation, type_ = self.rng.choice(COMMUTING_ATOMICS)
        name = self.shared("bins", type_, 8)
        self.emit(f"if (local < 8) {name}[local] = 77 * local;")
        self.emit("BARRIER();")
        self.emit(self.atomic(operation, type_, f"{name}[{self.word()} % 8]", "workgroup") + ";")
        self.between_barriers(type_, f"{name}[{self.word(0)} % 8]")

    def marked_access(self):
        type_ = self.rng.choice(["u8", "i16", "u32", "u64"])
        forms = [
            f"*(volatile GLOBAL {type_} *)&{self.own_element(type_)} += {self.value(type_, 1)}",
            f"__builtin_nontemporal_load(&{self.load(type_, self.word())})",
            f"(__builtin_nontemporal_store({self.value(type_, 1)}, &{self.own_element(type_)}), 0)",
            f"*(volatile u32 *)&own[local] ^= {self.word()}",
        ]
        self.receive(type_, self.rng.choice(forms))

    def ordered_access(self):
        rng = self.rng
        scope, element = rng.choice(list(SCOPES)), rng.choice(["mine[2]", "mine[2]", "own[local]"])
        kind = rng.randrange(4)
        if kind == 0:
            order = rng.choice(["ACQUIRE", "RELEASE", "SEQ_CST"])
            self.emit(f'__builtin_amdgcn_fence(__ATOMIC_{order}, "{scope}");')
        elif kind == 1:
            order = rng.choice(["RELAXED", "ACQUIRE", "SEQ_CST"])
            self.receive("u32", f"__scoped_atomic_load_n(&{element}, __ATOMIC_{order}, {SCOPES[scope]})")
        elif kind == 2:
            # LLVM 22 breaks the sys-store rule with a relaxed store at system scope.
            order = rng.choice(["RELEASE", "SEQ_CST"] + (["RELAXED"] if scope else []))
            self.emit(f"__scoped_atomic_store_n(&{element}, hash, __ATOMIC_{order}, {SCOPES[scope]});")
        else:
            order = rng.choice(["ACQUIRE", "RELEASE", "ACQ_REL"])
            self.receive("u32", self.atomic("add", "u32", element, scope, order))

    def half_loads(self):
        halves = [self.load(self.rng.choice(["u16", "u8", "i8"]), self.word(0)) for _ in range(2)]
        if self.rng.random() < 0.4:
            halves[self.rng.randrange(2)] = "*(u16 *)&own[local]"
        self.receive("u32", f"AS(u32, ((u16x2){{{halves[0]}, {halves[1]}}}) + (u16)hash)")

    def buffer_access(self):
        width = self.rng.choice([8, 16, 32])
        if self.rng.random() < 0.6:
            offset = f"{self.word()} % {INPUT_BYTES // 3} * 4"  # Sometimes out of range.
            arguments = f"BUFFER(in, {INPUT_BYTES}), {offset}, 0, 0"
            self.receive("u32", f"__builtin_amdgcn_raw_buffer_load_b{width}({arguments})")
        else:
            arguments = f"{self.word()}, BUFFER(out, 1 << 20), id * {4 * OUT_WORDS} + 20, 0, 0"
            self.emit(f"__builtin_amdgcn_raw_buffer_store_b{width}({arguments});")

    def cross_lane(self):
        self.receive("u32", self.fill(self.rng.choice(CROSS_LANE_FORMS), "u32", 1, False))

    def simple_statement(self):
        kinds = 5 * [self.assignment] + 4 * [self.expression]
        kinds += [self.leave, self.private_array, self.wide_load]
        if self.block:
            kinds += [self.global_store, self.flat_access, self.total, self.own_atomic, self.indirect_call]
        if self.converged:
            kinds += [self.lds_exchange, self.lds_exchange, self.global_exchange, self.lds_atomics]
        if self.block and self.gpu_only:
            kinds += 2 * [self.marked_access, self.ordered_access, self.half_loads]
            kinds += 2 * [self.buffer_access, self.cross_lane]
        self.rng.choice(kinds)()

    def statements(self, budget):
        while budget > 0:
            cost = 1
            if budget > 1 and self.nesting < 3 and self.rng.random() < 0.3:
                cost = self.rng.randint(2, min(budget, 7))
                self.rng.choice([self.branch, self.branch, self.loop, self.loop, self.switch])(cost - 1)
            else:
                self.simple_statement()
            budget -= cost

    def text(self):
        return "\n".join(["    " + line for line in self.declarations.values()] + self.lines)
