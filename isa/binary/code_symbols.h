/* What a code object's symbols say of its code. */
#pragma once

#include "isa/binary/image.h"
#include "isa/layout.h"

struct code_symbol {
    uint32_t address;
    uint32_t size;    /* 0 if not given. */
    uint32_t skipped; /* Bytes at `address` that are not instructions. */
    struct landmark landmark;
};

/* A list of struct code_symbol by address, with an entry for each kernel's descriptor. Descriptors go in
 * `arena`, and names are the image's. Variables are added to the program. */
GArray *code_symbols_read(const struct image *image, struct arena *arena, struct program *program);
