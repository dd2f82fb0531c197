/* The entries of a section of relocations, in any of ELF's three forms: REL, RELA and the compact CREL. */
#pragma once

#include "isa/binary/elf_file.h"

enum { SHT_LLVM_CREL = 0x40000014 };

struct relocation_list {
    Elf_Data *data;
    bool has_addends; /* Otherwise they are in the places to be patched. */
    bool is_damaged;

    size_t next, count;
    bool is_compact;
    struct span rest; /* Of a compact list, which holds the differences from one entry to the next. */
    unsigned shift;
    GElf_Rela last;
};

static inline bool section_lists_relocations(const GElf_Shdr *header)
{
    return header->sh_type == SHT_RELA || header->sh_type == SHT_REL || header->sh_type == SHT_LLVM_CREL;
}

struct relocation_list relocation_list_open(Elf_Scn *section, const GElf_Shdr *header);
/* False at the end, or where the list is damaged. */
bool relocation_list_next(struct relocation_list *list, GElf_Rela *entry);
