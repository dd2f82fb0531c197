#include "isa/binary/image.h"

#include "base/bytes.h"
#include "base/rounding.h"

enum {
    FIRST_ADDRESS = 0x1000, /* So that no data is taken for a null pointer. */
    LARGEST_ALIGNMENT = 0x10000,
    EXTERNAL_SYMBOL_SPACING = 16,
    NOTE_AMDGPU_METADATA = 32,
    ELFOSABI_AMDGPU_HSA = 64,
};

unsigned image_machine(struct span bytes)
{
    return bytes.length < sizeof(Elf64_Ehdr) ? 0 : (uint8_t)bytes.start[offsetof(Elf64_Ehdr, e_flags)];
}

/* Expands a section that is not loaded. False if that fails, or if source lines have no use for it; it is
 * then hidden from libdw, which would expand it too. */
static bool open_for_lines(struct section *section, const char *name)
{
    if (strstr(name, "debug_loc") || strstr(name, "debug_frame") || strstr(name, "debug_mac")) {
        section->header.sh_type = SHT_NOBITS;
        gelf_update_shdr(section->handle, &section->header);
        return false;
    }
    return !(section->header.sh_flags & SHF_COMPRESSED) || elf_compress(section->handle, 0, 0) >= 0;
}

static bool read_section(struct image *image, size_t index)
{
    struct section *section = &image->sections[index];
    section->handle = elf_getscn(image->elf, index);
    if (!gelf_getshdr(section->handle, &section->header))
        return false;
    const GElf_Shdr *header = &section->header;
    if (header->sh_type != SHT_PROGBITS && header->sh_type != SHT_NOBITS)
        return true;
    if (!(header->sh_flags & (SHF_ALLOC | SHF_EXECINSTR))) {
        const char *name = elf_file_section_name(image->elf, header);
        image->has_line_table |= g_str_has_suffix(name, "debug_line");
        if (!image->copy || !open_for_lines(section, name))
            return true;
    } else if (header->sh_flags & SHF_COMPRESSED) {
        return false;
    }
    const Elf_Data *data = elf_getdata(section->handle, NULL);
    if (!data)
        return false;
    section->bytes = data->d_buf;
    section->size = data->d_size;
    section->is_code = section->bytes && (header->sh_flags & SHF_EXECINSTR);
    return true;
}

/* False if the section lies beyond the addresses that a program has. */
static bool place_section(struct image *image, struct section *section)
{
    uint64_t alignment = CLAMP(section->header.sh_addralign, sizeof(uint64_t), LARGEST_ALIGNMENT);
    uint64_t address = image->is_linked ? section->header.sh_addr : round_up(image->end, alignment);
    if (!range_fits(address, section->size, EXTERNAL_ADDRESS))
        return false;
    section->address = address;
    section->is_loaded = true;
    image->end = MAX(image->end, address + section->size);
    return true;
}

static bool place_sections(struct image *image, const struct reading *reading)
{
    image->end = FIRST_ADDRESS;
    for (size_t i = 0; i < image->section_count; i++)
        if (image->sections[i].is_code && !place_section(image, &image->sections[i]))
            return reading_fail(reading, "its code lies above the address 0x%x", EXTERNAL_ADDRESS);
    /* Data that does not fit, such as a variable of many gigabytes, counts as external. */
    for (size_t i = 0; i < image->section_count; i++) {
        struct section *section = &image->sections[i];
        if (!section->is_code && section->size && (section->header.sh_flags & SHF_ALLOC))
            place_section(image, section);
    }
    image->end = (image->end + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
    return true;
}

bool image_load(struct image *image, const struct reading *reading, struct span bytes,
                enum image_extent extent)
{
    char *copy = extent == IMAGE_ALL_SECTIONS ? g_memdup2(bytes.start, bytes.length) : NULL;
    *image = (struct image){
        .elf = elf_file_open(copy ? (struct span){copy, bytes.length} : bytes),
        .bytes = bytes,
        .copy = copy,
        .target = target_by_elf_machine(image_machine(bytes)),
        .offset_table = g_byte_array_new(),
        .markers = g_array_new(FALSE, FALSE, sizeof(struct marker)),
        .pointers = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
        .undefined = g_array_new(FALSE, FALSE, sizeof(struct undefined_operand)),
        .far_branches = g_hash_table_new(NULL, NULL),
    };
    if (!elf_file_is_whole(image->elf) || gelf_getclass(image->elf) != ELFCLASS64 || !image->target)
        return reading_fail(reading, "the code object is truncated or damaged");
    if (!elf_nextscn(image->elf, NULL))
        return reading_fail(reading, "the code object has no section headers, so its code cannot be found");
    GElf_Ehdr header;
    image->is_linked = gelf_getehdr(image->elf, &header)->e_type != ET_REL;
    elf_getshdrnum(image->elf, &image->section_count);
    image->sections = g_new0(struct section, image->section_count);
    for (size_t i = 1; i < image->section_count; i++)
        if (!read_section(image, i))
            return reading_fail(reading, "section %zu of the code object is damaged: %s", i, elf_errmsg(-1));
    return place_sections(image, reading);
}

void image_clear(struct image *image)
{
    elf_end(image->elf);
    g_free(image->copy);
    for (size_t i = 0; i < image->section_count; i++)
        g_free(image->sections[i].copy);
    g_free(image->sections);
    g_byte_array_unref(image->offset_table);
    g_array_unref(image->markers);
    g_array_unref(image->pointers);
    g_array_unref(image->undefined);
    g_hash_table_unref(image->far_branches);
}

uint8_t *section_edit(struct section *section)
{
    if (!section->copy) {
        section->bytes = section->copy = g_memdup2(section->bytes, section->size);
        elf_getdata(section->handle, NULL)->d_buf = section->copy; /* For libdw. */
    }
    return section->copy;
}

struct elf_symbols image_symbol_table(const struct image *image, size_t section)
{
    struct elf_symbols table = {0};
    table.symbols =
        section < image->section_count ? elf_getdata(image->sections[section].handle, NULL) : NULL;
    if (!table.symbols)
        return table;
    table.names = image->sections[section].header.sh_link;
    table.count = table.symbols->d_type == ELF_T_SYM ? table.symbols->d_size / sizeof(Elf64_Sym) : 0;
    int extension = image->section_count >= SHN_LORESERVE ? elf_scnshndx(image->sections[section].handle) : 0;
    if (extension > 0)
        table.extended_indices = elf_getdata(elf_getscn(image->elf, extension), NULL);
    return table;
}

struct elf_symbols image_symbols(const struct image *image)
{
    size_t best = 0;
    for (size_t i = 1; i < image->section_count; i++) {
        unsigned type = image->sections[i].header.sh_type;
        if (type == SHT_SYMTAB || (type == SHT_DYNSYM && !best))
            best = i;
    }
    return image_symbol_table(image, best);
}

bool image_symbol(const struct image *image, const struct elf_symbols *table, size_t index,
                  struct elf_symbol *symbol)
{
    GElf_Sym entry;
    Elf32_Word home = 0;
    if (index >= table->count ||
        !gelf_getsymshndx(table->symbols, table->extended_indices, (int)index, &entry, &home))
        return false;
    if (entry.st_shndx < SHN_LORESERVE)
        home = entry.st_shndx;
    const char *name = elf_strptr(image->elf, table->names, entry.st_name);
    *symbol = (struct elf_symbol){
        .name = name ? name : "",
        .address = entry.st_value,
        .size = entry.st_size,
        .type = GELF_ST_TYPE(entry.st_info),
        .is_global = GELF_ST_BIND(entry.st_info) != STB_LOCAL,
        .is_undefined = index != STN_UNDEF && entry.st_shndx == SHN_UNDEF,
    };
    const struct section *section = home && home < image->section_count ? &image->sections[home] : NULL;
    if (section && section->is_loaded) {
        symbol->section = section;
        symbol->address += image->is_linked ? 0 : section->address;
    } else if (index != STN_UNDEF && entry.st_shndx != SHN_ABS &&
               (!section || (section->header.sh_flags & SHF_ALLOC))) {
        symbol->address =
            EXTERNAL_ADDRESS + index * EXTERNAL_SYMBOL_SPACING % (UINT32_MAX - EXTERNAL_ADDRESS + 1);
    }
    return true;
}

static void add_segment(struct program *program, uint32_t address, const void *bytes, uint32_t size)
{
    struct segment segment = {address, size, g_bytes_new(bytes, bytes ? size : 0)};
    g_array_append_val(program->segments, segment);
}

/* A file that was linked from many has a note from each. They are kept end to end. */
static void append_metadata(const struct section *section, GByteArray *metadata)
{
    Elf_Data *data = elf_getdata(section->handle, NULL);
    GElf_Nhdr note;
    size_t name, description;
    for (size_t at = 0; data && (at = gelf_getnote(data, at, &note, &name, &description));)
        if (note.n_type == NOTE_AMDGPU_METADATA &&
            has_magic((struct span){(char *)data->d_buf + name, note.n_namesz}, "AMDGPU"))
            g_byte_array_append(metadata, (uint8_t *)data->d_buf + description, note.n_descsz);
}

/* Before version 4 of the format, the flags have only a bit for "on". */
static enum xnack xnack_of(const struct image *image)
{
    enum { XNACK_SHIFT = 8, ABI_OF_VERSION_4 = 2 };
    GElf_Ehdr copy, *header = gelf_getehdr(image->elf, &copy);
    unsigned bits = header->e_flags >> XNACK_SHIFT & 3;
    if (header->e_ident[EI_OSABI] == ELFOSABI_AMDGPU_HSA &&
        header->e_ident[EI_ABIVERSION] >= ABI_OF_VERSION_4)
        return bits;
    return bits & 1 ? XNACK_ON : XNACK_OFF;
}

void image_copy_data(const struct image *image, bool with_code, struct program *program)
{
    program->xnack = program->expanded ? program->xnack : xnack_of(image);
    g_autoptr(GByteArray) metadata = g_byte_array_new();
    for (size_t i = 0; i < image->section_count; i++) {
        const struct section *section = &image->sections[i];
        if (section->is_loaded && (with_code || !section->is_code))
            add_segment(program, section->address, section->bytes, section->size);
        if (section->header.sh_type == SHT_NOTE)
            append_metadata(section, metadata);
    }
    program->is_fixed |= image->is_fixed;
    g_array_append_vals(program->pointers, image->pointers->data, image->pointers->len);
    if (image->offset_table->len)
        add_segment(program, image->end, image->offset_table->data, image->offset_table->len);
    if (metadata->len) {
        program->metadata_format = METADATA_MSGPACK;
        program->metadata =
            (struct span){arena_copy(&program->arena, metadata->data, metadata->len), metadata->len};
    }
}
