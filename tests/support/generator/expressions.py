"""Random C expressions whose value is the same on every machine. See ../kernels.py."""

INTEGERS = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64"]
FLOATS = ["f16", "f32", "f64"]
TYPES = INTEGERS + FLOATS
# The types that GPUs are built around come up more often.
COMMON_TYPES = TYPES + ["u32", "i32", "f32", "f32"]
INPUT_BYTES = 4096
TABLE_SIZE = 16


def bits(type_):
    return int(type_[1:])


def unsigned(type_):
    return f"u{bits(type_)}"


# In a form, {a}, {b} and {c} are expressions of the result's type T, whose unsigned twin is U and which has
# N bits; {k} is a constant of that type, {s} a constant below N, {w} a u32 expression and {p} a condition.
INTEGER_FORMS = [
    "{a} + {b}", "{a} - {b}", "{a} * {b}", "{a} & {b}", "{a} | {b}", "{a} ^ {b}", "~{a}", "-{a}",
    "{a} + {b} + {c}", "{a} * {b} + {c}", "{a} & {b} | {c}", "{a} | {b} | {c}", "{a} ^ {b} ^ {c}",
    "{a} & ~{b}", "{a} | ~{b}", "~({a} ^ {b})", "~({a} & {b})", "({a} ^ {b}) + {c}", "{a} & {k} | {b} & ~{k}",
    "({U}){a} << {w} % {N}", "{a} >> {w} % {N}", "{a} >> {s}", "(({U}){a} << {s}) + {b}",
    "({U}){a} << {s} | {b}", "({U})({a} + {b}) << {s}", "{a} >> {s} & 63",
    "({T})(({U}){a} << {s}) >> {N} / 2", "{a} + {p}", "{a} - {p}", "divide_{T}({a}, {b})",
    "modulo_{T}({a}, {b})", "divide_{T}({a}, {k})", "modulo_{T}({a}, {k})",
    "__builtin_elementwise_min({a}, {b})", "__builtin_elementwise_max({a}, {b})",
    "__builtin_elementwise_max(({T})__builtin_elementwise_min({a}, {b}), {c})",
    "__builtin_elementwise_min(({T})__builtin_elementwise_min({a}, {b}), {c})",
    "__builtin_elementwise_min(({T})__builtin_elementwise_max({a}, ({T})3), ({T})99)",
    "__builtin_elementwise_add_sat({a}, {b})", "__builtin_elementwise_sub_sat({a}, {b})",
    "__builtin_popcountg(({U}){a})", "__builtin_clzg(({U}){a}, {N})", "__builtin_ctzg(({U}){a}, {N})",
    "__builtin_bitreverse{N}({a})", "__builtin_rotateleft{N}({a}, {w})",
    "__builtin_elementwise_fshr(({U}){a}, ({U}){b}, ({U}){c})", "{p} ? {a} : {b}",
    "__builtin_add_overflow({a}, {b}, &({T}){{0}})", "__builtin_mul_overflow({a}, {b}, &({T}){{0}})",
]
# LLVM 22 miscompiles two of these in other widths: it counts the leading zeros of a narrower type in the
# whole register, and drops the 24-bit masks from a 64-bit multiply-add.
WORD_FORMS = [
    "__builtin_clzg(({U}){a}, -1)", "__builtin_ctzg(({U}){a}, -1)", "(u64)(u32){a} * (u32){b} >> 32",
    "(i64)(i32){a} * (i32){b} >> 32", "(u64)(u32){a} * (u32){b} + {c}", "(i64)(i32){a} * (i32){b} + {c}",
    "(u32)({a} & 0xffffff) * (u32)({b} & 0xffffff) + {c}", "((i32){a} >> 8) * ((i32){b} >> 8)",
    "__builtin_bswap{N}({a})", "__builtin_elementwise_abs((i32){a} >> 1)", "AS(u32, AS(i8x4, {w}).zxwy)",
    "AS(u32, AS(i8x4, {w}) + AS(i8x4, (u32){b}))",
    "AS(u32, AS(u16x2, {w}) * AS(u16x2, (u32){b}).yx + AS(u16x2, (u32){c}).xx)",
    "AS(u32, AS(i16x2, {w}) >> (AS(i16x2, (u32){b}) & 15))", "AS(u32, AS(u16x2, {w}) - (u16){k})",
    "AS(u32, __builtin_elementwise_max(AS(i16x2, {w}), AS(i16x2, (u32){b})))",
    "AS(u32, __builtin_elementwise_add_sat(AS(u16x2, {w}), AS(u16x2, (u32){b})))",
    "((u32x4){{{a}, {b}, {c}, {k}}})[{w} % 4]",
]
# Adding zero settles the sign of a minimum or maximum of zeros, which C leaves open.
FLOAT_FORMS = [
    "{a} + {b}", "{a} - {b}", "{a} * {b}", "{a} / {b}", "-{a}", "{k} / {a}", "{a} * {k}", "{p} ? {a} : -{b}",
    "__builtin_elementwise_abs({a}) * {b}", "-__builtin_elementwise_abs({a}) + {b}", "FMA_{T}({a}, {b}, {c})",
    "FMA_{T}(-{a}, {k}, {c})", "FMA_{T}({a}, {b}, {k})",
    "__builtin_elementwise_sqrt(__builtin_elementwise_abs({a}))", "__builtin_elementwise_floor({a})",
    "__builtin_elementwise_ceil({a})", "__builtin_elementwise_trunc({a})", "__builtin_elementwise_rint({a})",
    "__builtin_elementwise_round({a})", "__builtin_elementwise_min({a}, {b}) + ({T})0",
    "__builtin_elementwise_max(__builtin_elementwise_max({a}, {b}), {c}) + ({T})0",
    "__builtin_elementwise_min(__builtin_elementwise_max({a} * {b}, ({T})0), ({T})1) + ({T})0",
    "__builtin_elementwise_maximum({a}, {b})", "__builtin_elementwise_minimum({a}, {b})",
    "__builtin_elementwise_copysign({a}, within_{T}({b}, -1e4, 1e4))",
    "__builtin_ldexp({a}, (i32)({w} % 600) - 300)", "__builtin_ldexpf({a}, (i32)({w} % 40) - 20)",
    "__builtin_frexpf({a}, &(int){{0}})", "(f32)(__bf16)(f32){a}",
    "(f32)((__bf16)(f32){a} * (__bf16)(f32){b})", "__builtin_fmaf((f16){a}, (f16){b}, {c})",
    "((f32x4){{{a}, {b}, {c}, {k}}} * (f32){k})[{w} % 4]",
    "(((f16x2){{{a}, {b}}} + (f16){k}) * -(f16x2){{{c}, {k}}})[{w} % 2]",
]
CONDITION_FORMS = [
    "{a} < {b}", "{a} <= {b}", "{a} > {k}", "{a} >= {b}", "{a} == {b}", "{a} != {k}", "!({a} < {b})",
]
FLOAT_CONDITION_FORMS = [
    "__builtin_isnan({a})", "__builtin_isinf({a})", "__builtin_isnormal({a})", "__builtin_isfinite({a})",
    "__builtin_islessgreater({a}, {b})", "__builtin_isunordered({a}, {b})",
]
JOINED_CONDITION_FORMS = ["{w} & 4", "{w} % 3 == 0", "{p} && {w} & 1", "{p} || {w} % 5 == 0"]


class Expressions:
    """Writes expressions over the variables in `varying` and `uniform`, which are lists of names by type."""

    def __init__(self, rng, functions):
        self.rng = rng
        self.functions = functions
        self.varying = {type_: [] for type_ in TYPES}
        self.uniform = {type_: [] for type_ in TYPES}

    def constant(self, type_):
        rng = self.rng
        if type_ in FLOATS:
            value = rng.choice([0.5, 1, -2, 4, 0.15915494, 3, 1e-3, -1000, rng.uniform(-9, 9)])
            return f"({type_}){float(value)!r}"
        power = 1 << rng.randrange(bits(type_))
        value = rng.choice([rng.randint(-20, 70), power, power - 1, -power, rng.getrandbits(bits(type_))])
        return f"({type_}){value % 2 ** bits(type_):#x}u"

    def load(self, type_, index):
        """An element of the input, which holds random bits."""
        if type_ in FLOATS:
            if self.rng.random() < 0.3:
                return f"from_bits_{type_}({self.load(unsigned(type_), index)})"
            return f"(({type_}){self.load('i16', index)} * ({type_})0.0037)"
        return f"((GLOBAL const {type_} *)in)[{index} % {INPUT_BYTES * 8 // bits(type_)}]"

    def leaf(self, type_, uniform):
        names = self.uniform[type_] + ([] if uniform else 3 * self.varying[type_])
        if names and self.rng.random() < 0.9:
            return self.rng.choice(names)
        if self.rng.random() < 0.2:
            return self.constant(type_)
        indices = self.uniform["u32"] + ([] if uniform else self.varying["u32"])
        return self.load(type_, self.rng.choice(indices))

    def conversion(self, type_, depth, uniform):
        source = self.rng.choice(COMMON_TYPES)
        value = self.value(source, depth, uniform)
        if source in FLOATS and type_ in INTEGERS:
            limit = 2 ** (bits(type_) - 1)
            return f"within_{source}({value}, {-limit if type_[0] == 'i' else 0}.0, {limit}.0)"
        return value

    def fill(self, form, type_, depth, uniform):
        makers = {
            "a": lambda: self.value(type_, depth, uniform),
            "b": lambda: self.value(type_, depth - 1, uniform),
            "c": lambda: self.value(type_, 0, uniform),
            "w": lambda: self.value("u32", depth - 1, uniform),
            "p": lambda: self.condition(depth - 1, uniform),
            "k": lambda: self.constant(type_),
            "s": lambda: self.rng.randrange(bits(type_)),
        }
        parts = {name: make() for name, make in makers.items() if "{" + name + "}" in form}
        return form.format(T=type_, U=unsigned(type_), N=bits(type_), **parts)

    def value(self, type_, depth, uniform=False):
        """With `uniform`, it is the same in all work-items of a workgroup."""
        if depth <= 0:
            return self.leaf(type_, uniform)
        kind = self.rng.random()
        callable_ = [name for name, result in self.functions if result == type_]
        if kind < 0.15:
            text = self.conversion(type_, depth - 1, uniform)
        elif kind < 0.19:
            text = self.load(type_, self.value("u32", depth - 1, uniform))
        elif kind < 0.22:
            text = self.fill(f"table[{{w}} % {TABLE_SIZE}]", type_, depth, uniform)
        elif kind < 0.28 and callable_:
            text = self.rng.choice(callable_) + self.fill("(in, {w}, {a})", type_, depth - 1, uniform)
        else:
            forms = INTEGER_FORMS + (WORD_FORMS if bits(type_) >= 32 else [])
            form = self.rng.choice(FLOAT_FORMS if type_ in FLOATS else forms)
            text = self.fill(form, type_, depth - 1, uniform)
        return f"(({type_})({text}))"

    def condition(self, depth, uniform=False):
        type_ = self.rng.choice(COMMON_TYPES)
        forms = CONDITION_FORMS + (FLOAT_CONDITION_FORMS if type_ in FLOATS else [])
        if depth > 0:
            forms = forms + 2 * JOINED_CONDITION_FORMS
        return f"(!!({self.fill(self.rng.choice(forms), type_, depth, uniform)}))"
