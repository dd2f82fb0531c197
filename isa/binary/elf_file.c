#include "isa/binary/elf_file.h"

#include "isa/descriptor.h"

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

unsigned elf_file_count_kernels(struct span bytes)
{
    g_autoptr(Elf) elf = elf_file_open(bytes);
    GElf_Shdr header;
    GElf_Sym symbol;
    for (Elf_Scn *section = NULL; elf && (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header) || (header.sh_type != SHT_DYNSYM && header.sh_type != SHT_SYMTAB))
            continue;
        unsigned count = 0;
        Elf_Data *data = elf_getdata(section, NULL);
        for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
            const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
            count += GELF_ST_TYPE(symbol.st_info) == STT_AMDGPU_HSA_KERNEL ||
                     (name && g_str_has_suffix(name, DESCRIPTOR_SUFFIX));
        }
        return count;
    }
    return 0;
}
