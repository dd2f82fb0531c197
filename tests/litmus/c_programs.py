"""Seeded random C threads whose every step is defined, given -fwrapv."""

import random

TYPES = ["int", "unsigned", "long", "unsigned long", "short", "unsigned char", "bool"]
SHARED = {"x": "int", "u": "unsigned", "w": "long", "z": "unsigned long"}
VARIABLES = "abcd"
LENGTH = 3
CONSTANTS = "0 1 2 7 100 017 255u 0x7fffffff 0x80000000 4294967295 3000000000u 5L 0xfedcba9876543210".split()


class Body:
    def __init__(self, seed):
        self.rng = random.Random(seed)

    def index(self):
        return self.rng.choice([str(self.rng.randrange(LENGTH)), f"(unsigned){self.variable()} % {LENGTH}"])

    def variable(self):
        return self.rng.choice(VARIABLES)

    def place(self):
        name = self.rng.choice(list(SHARED))
        others = [f"t[{self.index()}]", f"{name}[{self.index()}]", f"(*{name})", f"(*({name} + 1))"]
        return self.rng.choice([self.variable(), self.rng.choice(others)])

    def value(self, depth=2):
        rng = self.rng
        if depth == 0:
            return rng.choice([self.place(), self.variable(), rng.choice(CONSTANTS)])
        a, b = self.value(depth - 1), self.value(rng.randrange(depth))
        plain = "+ - * & | ^ == != < <= > >= && ||".split()
        forms = [
            *[f"({a} {rng.choice(plain)} {b})"] * 3,
            f"({a} {rng.choice(plain)} {b} {rng.choice(plain)} {self.value(0)})",
            f"({a} {rng.choice(['<<', '>>'])} ({b} & 31))",
            f"({a} {rng.choice('/%')} (({b} | 2) & ~1))",
            f"({rng.choice('-~!+')} {a})",
            f"(({rng.choice(TYPES)}){a})",
            f"({a} ? {b} : {self.value(0)})",
        ]
        return rng.choice(forms)

    def atomic(self):
        rng = self.rng
        name = rng.choice(list(SHARED))
        pointer = rng.choice([name, f"&{name}[{self.index()}]", f"{name} + 2"])
        operation = rng.choice(["exchange", *(f"fetch_{word}" for word in "add sub and or xor".split())])
        swap = f"a = atomic_compare_exchange_strong({pointer}, &e, {self.value(0)}); b = e;"
        forms = [
            f"{self.variable()} = atomic_{operation}({pointer}, {self.value(1)});",
            f"atomic_{operation}({pointer}, {self.value(1)});",
            f"atomic_store({pointer}, {self.value(1)});",
            f"{{ {SHARED[name]} e = {rng.choice([f'*{name}', self.value(0)])}; {swap} }}",
        ]
        return rng.choice(forms)

    def statement(self, depth=1):
        rng = self.rng
        first, second = rng.sample(VARIABLES, 2)
        forms = [
            lambda: f"{self.place()} {rng.choice(['', '', *'+-*&|^'])}= {self.value()};",
            lambda: f"{first} = {rng.choice([f'{second}++', f'--{second}', 'x[1]--', '++t[2]', '(*w)++'])};",
            lambda: f"{first} = ({second} = {self.value(1)}, {second} >>= 1);",
            self.atomic,
        ]
        nested = [
            lambda: f"if ({self.value(1)}) {self.statement(0)} else {self.statement(0)}",
            lambda: f"{{ {rng.choice(TYPES)} {first} = 77; {self.statement(0)} {second} ^= {first}; }}",
            lambda: f"for (int i = 0; i < 3; i++) {{ {first} += i; {self.statement(0)} }}",
        ]
        return rng.choice(forms + nested * depth)()

    def text(self):
        rng = self.rng
        lines = [f"{rng.choice(TYPES)} {name} = {rng.choice(CONSTANTS)};" for name in VARIABLES]
        lines.append(f"{rng.choice(TYPES)} t[{LENGTH}] = {{{rng.choice(CONSTANTS)}, -3}};")
        lines += [self.statement() for _ in range(8)]
        results = [*VARIABLES, *(f"{name}[{i}]" for name in ["t", *SHARED] for i in range(LENGTH))]
        lines += ["unsigned long sum = 0;", *(f"sum = sum * 31 + {result};" for result in results)]
        return "\n".join(lines)


def as_litmus(seed, space):
    state = " ".join(f"{kind} {name}[{LENGTH}] = {{5, -2}};" for name, kind in SHARED.items())
    parameters = ", ".join(f"{space} {kind}* {name}" for name, kind in SHARED.items())
    thread = f"P0 ({parameters}) {{\n{Body(seed).text()}\n}}"
    return f"OPENCL c{seed}\n{{ {state} }}\n{thread}\nlocations [0:sum]\n"


def as_host_program(seeds):
    """It prints the sum of each seed's thread."""
    state = " ".join(f"{kind} {name}[{LENGTH}] = {{5, -2}};" for name, kind in SHARED.items())
    blocks = "".join(f'{{ {state}\n{Body(seed).text()}\nprintf("%lu\\n", sum); }}\n' for seed in seeds)
    macros = [f"fetch_{word}(p, v) __atomic_fetch_{word}(p, v, 5)" for word in "add sub and or xor".split()]
    macros += ["exchange(p, v) __atomic_exchange_n(p, v, 5)", "store(p, v) __atomic_store_n(p, v, 5)"]
    macros += ["compare_exchange_strong(p, e, v) __atomic_compare_exchange_n(p, e, v, 0, 5, 5)"]
    head = "#include <stdbool.h>\n#include <stdio.h>\n" + "".join(f"#define atomic_{m}\n" for m in macros)
    return f"{head}int main(void) {{\n{blocks}}}\n"
