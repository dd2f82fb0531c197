/* ELF files and archives in memory, through libelf. */
#pragma once

#include "base/text.h"

#include <gelf.h>
#include <stdint.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_end)

/* `bytes` must outlive the result. NULL if libelf refuses them. */
Elf *elf_file_open(struct span bytes);

/* Whether the table of sections is there in full. libelf takes a file that ends early to have none. */
bool elf_file_is_whole(Elf *elf);

/* "" for a section that has no name. */
const char *elf_file_section_name(Elf *elf, const GElf_Shdr *header);

/* Before code object version 3, a kernel's symbol had its own type. */
enum { STT_AMDGPU_HSA_KERNEL = 10 };

/* Of a code object for any target; 0 if it is damaged. */
unsigned elf_file_count_kernels(struct span bytes);
