/* A code object as a loader would leave it: every section has an address. */
#pragma once

#include "isa/binary/elf_file.h"
#include "isa/reading.h"

struct section {
    Elf_Scn *handle;
    GElf_Shdr header;
    const uint8_t *bytes; /* NULL if it has none in the file. */
    uint8_t *copy;        /* Once it has been relocated: the same as `bytes`. */
    uint64_t size;
    uint32_t address;
    bool is_loaded, is_code;
};

struct elf_symbol {
    const char *name;
    uint64_t address, size;
    const struct section *section; /* NULL unless it lies in one that is loaded. */
    uint8_t type;                  /* STT_FUNC, ... */
    bool is_global, is_undefined;
};

struct elf_symbols {
    Elf_Data *symbols, *extended_indices;
    size_t names, count;
};

/* An R_AMDGPU_NONE relocation in code, which is how marked source labels what it assembles to. */
struct marker {
    uint32_t address;
    uint64_t value;
};

/* A name that an instruction uses as a plain number, and that nothing defines. */
struct undefined_operand {
    uint32_t address;
    const char *name;
};

struct image {
    struct span bytes;
    Elf *elf;
    void *copy; /* Of the file, for an image with debugging sections, which libelf expands in place. */
    bool is_linked, has_line_table;
    const struct target *target;
    struct section *sections; /* By index. */
    size_t section_count;
    uint64_t end; /* Of the loaded sections. */

    /* What relocating leaves. */
    GByteArray *offset_table; /* At `end`, for a file that is not linked. */
    GArray *markers;          /* struct marker, by address and then in the order written. */
    GArray *pointers;         /* uint32_t: the places of 64-bit addresses in data. */
    bool is_fixed;            /* As in struct program. */
    GArray *undefined;        /* struct undefined_operand */
    GHashTable *far_branches; /* From a branch's address to its symbol's. */
};

enum image_extent { IMAGE_LOADED_SECTIONS, IMAGE_ALL_SECTIONS };

/* `bytes` must outlive the image. False after adding a problem; the image must be cleared either way. */
bool image_load(struct image *image, const struct reading *reading, struct span bytes,
                enum image_extent extent);
void image_clear(struct image *image);

/* The bytes of a section that has some, for changing. */
uint8_t *section_edit(struct section *section);

/* The fullest table of symbols, which may be empty. */
struct elf_symbols image_symbols(const struct image *image);
struct elf_symbols image_symbol_table(const struct image *image, size_t section);
bool image_symbol(const struct image *image, const struct elf_symbols *table, size_t index,
                  struct elf_symbol *symbol);

/* Gives the program the image's data, metadata and XNACK setting. */
void image_copy_data(const struct image *image, bool with_code, struct program *program);

/* The EF_AMDGPU_MACH field of an AMDGPU ELF file. */
unsigned image_machine(struct span bytes);
