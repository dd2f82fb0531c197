/* The names that an assembly file defines or uses. */
#pragma once

#include "base/arena.h"
#include "isa/descriptor.h"
#include "isa/parser/span_map.h"

enum symbol_kind {
    SYMBOL_UNDEFINED,
    SYMBOL_CONSTANT, /* `value` is the number. */
    SYMBOL_FORMULA,  /* Set to something that is not known until the end of the file. */
    SYMBOL_CODE,     /* `value` is the statement. */
    SYMBOL_DATA,     /* `value` is the offset in the data area. */
};

struct symbol {
    struct span name;
    enum symbol_kind kind;
    int64_t value;
    const struct link_formula *formula; /* NULL if it was not understood, which matters only if it is used. */
    const struct descriptor *descriptor;
    uint32_t external_address, table_address; /* Given out by the linker on first use. */
    bool is_function, is_global;
    bool is_local; /* A label such as ".L1" or "1", which names no function. */
    bool is_used;  /* By an instruction or by data. */
};

/* A zeroed table is an empty one. */
struct symbols {
    struct span_map by_name;
    struct arena arena; /* For symbols and formulas. */
    unsigned uses; /* Counts look-ups by expressions: text that made one may mean something else later. */
};

/* Adds an undefined symbol if there is none. `name` must outlive the table. */
struct symbol *symbols_get(struct symbols *symbols, struct span name);
/* The numbered label that "1b" means here, or "1f" if `forward`. */
struct symbol *symbols_numbered(struct symbols *symbols, struct span digits, bool forward);
/* The symbol that "1:" defines here. */
struct symbol *symbols_pass_numbered(struct symbols *symbols, struct span digits);
/* "; did you mean 'x'?" with the nearest defined name, or an empty string. The caller frees it. */
char *symbols_suggest(const struct symbols *symbols, struct span typed);
void symbols_clear(struct symbols *symbols);
