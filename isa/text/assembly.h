/* Assembly text, as the plain reader and the macro reader are given it. */
#pragma once

#include "isa/target.h"

/* A name that the text may use as a number. */
struct definition {
    const char *name;
    int64_t value;
};

struct assembly {
    const char *path;
    GBytes *text;                /* From text_decode. */
    struct span part;            /* The lines of `text` to read, if not all: a litmus file's code block. */
    const struct target *target; /* For text that names none. NULL means the default. */
    const struct definition *definitions;
    unsigned definition_count;
    struct mnemonic_cache *mnemonics; /* Or NULL. */
    bool takes_long_way;              /* The parser takes no shortcut, so that a test can compare. */
};

/* Why text has to go through LLVM's assembler. */
struct needs_assembler {
    uint32_t line;
    const char *what;            /* "a macro", "a numeric branch offset", ...; NULL if it does not. */
    const struct target *target; /* Named by the text, or NULL. */
};
