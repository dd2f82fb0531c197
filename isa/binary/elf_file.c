#include "isa/binary/elf_file.h"

#include <pthread.h>

static void start_libelf(void)
{
    elf_version(EV_CURRENT);
}

Elf *elf_file_open(struct span bytes)
{
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, start_libelf);
    return elf_memory((char *)bytes.start, bytes.length);
}

bool elf_file_is_whole(Elf *elf)
{
    GElf_Ehdr header;
    size_t count;
    return elf && gelf_getehdr(elf, &header) && elf_getshdrnum(elf, &count) == 0 &&
           (count > 0 || header.e_shoff == 0);
}

const char *elf_file_section_name(Elf *elf, const GElf_Shdr *header)
{
    size_t names;
    const char *name = elf_getshdrstrndx(elf, &names) == 0 ? elf_strptr(elf, names, header->sh_name) : NULL;
    return name ? name : "";
}
