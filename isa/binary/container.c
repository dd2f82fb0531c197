#include "isa/binary/container.h"

#include "base/bytes.h"
#include "isa/binary/bundle.h"
#include "isa/binary/image.h"
#include "isa/selection.h"

#include <ar.h>

/* An archive of objects with compressed bundles goes three deep. */
enum { DEPTH_LIMIT = 6 };

#define THIN_ARCHIVE_MAGIC "!<thin>\n"
#define BITCODE_MAGIC "BC\xc0\xde"

bool container_recognises(struct span bytes)
{
    return has_magic(bytes, ELFMAG) || has_magic(bytes, ARMAG) || has_magic(bytes, THIN_ARCHIVE_MAGIC) ||
           has_magic(bytes, BITCODE_MAGIC) || bundle_recognises(bytes);
}

static void unpack_bundled(struct unpacking *unpacking, const char *target_id, struct span bytes)
{
    const char *outer = unpacking->target_id;
    unpacking->target_id = target_id;
    if (!target_id || container_recognises(bytes))
        container_unpack(unpacking, target_id, bytes);
    else if (bytes.length)
        reading_fail(&unpacking->reading, "the entry for %s is not a code object", target_id);
    unpacking->target_id = outer;
}

static void take_code_object(struct unpacking *unpacking, struct span bytes)
{
    const struct reading *reading = &unpacking->reading;
    unsigned machine = image_machine(bytes);
    g_autofree char *number = g_strdup_printf("ELF machine 0x%x", machine);
    const char *name = target_name_of_elf_machine(machine);
    name = name ? name : unpacking->target_id ? unpacking->target_id : number;
    /* With no flags to tell by, it is damaged, which no choice of target may hide. */
    bool is_damaged = bytes.length < sizeof(Elf64_Ehdr);
    if (!is_damaged && !reading_selects(reading, name, unpacking->depth > 1))
        return;
    if (is_damaged || unpacking->only_headers || target_by_elf_machine(machine))
        unpacking->stopped = !unpacking->take(reading, bytes, unpacking->context);
    else
        reading_omit_unknown(reading, name, elf_file_count_kernels(bytes));
}

static void unpack_host_file(struct unpacking *unpacking, struct span bytes)
{
    g_autoptr(Elf) elf = elf_file_open(bytes);
    if (!elf_file_is_whole(elf)) {
        reading_fail(&unpacking->reading, "the ELF file is truncated or damaged");
        return;
    }
    if (!elf_nextscn(elf, NULL) && (span_find(bytes, BUNDLE_MAGIC) || span_find(bytes, COMPRESSED_MAGIC)))
        reading_fail(&unpacking->reading,
                     "the ELF file has no section headers, so its GPU code cannot be found");
    for (Elf_Scn *section = NULL; !unpacking->stopped && (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type == SHT_NOBITS || header.sh_size == 0)
            continue;
        const char *name = elf_file_section_name(elf, &header);
        /* With -fgpu-rdc, each entry of a bundle is a section that has the entry's name. */
        const char *entry = g_str_has_prefix(name, BUNDLE_MAGIC) ? bundle_target_id(name) : NULL;
        if (!entry && !g_str_equal(name, ".hip_fatbin") && !g_str_equal(name, ".llvm.offloading"))
            continue;
        if (!range_fits(header.sh_offset, header.sh_size, bytes.length))
            reading_fail(&unpacking->reading, "the section %s is truncated", name);
        else if (!entry)
            bundles_unpack(unpacking, (struct span){bytes.start + header.sh_offset, header.sh_size},
                           unpack_bundled);
        else if (reading_selects(&unpacking->reading, entry, true))
            unpack_bundled(unpacking, entry, (struct span){bytes.start + header.sh_offset, header.sh_size});
    }
}

static void unpack_archive(struct unpacking *unpacking, struct span bytes)
{
    g_autoptr(Elf) archive = elf_file_open(bytes);
    size_t end = SARMAG;
    for (Elf_Cmd next = ELF_C_READ_MMAP; archive && next != ELF_C_NULL && !unpacking->stopped;) {
        g_autoptr(Elf) member = elf_begin(-1, next, archive);
        const Elf_Arhdr *header = member ? elf_getarhdr(member) : NULL;
        if (!header)
            break;
        /* libelf trims a member that the file cuts short, so take the size from the header's text. */
        size_t start = elf_getbase(member);
        const struct ar_hdr *written = (const struct ar_hdr *)(bytes.start + start) - 1;
        g_autofree char *digits = g_strndup(written->ar_size, sizeof written->ar_size);
        uint64_t size = g_ascii_strtoull(digits, NULL, 10);
        if (!range_fits(start, size, bytes.length))
            break;
        if (patterns_match(unpacking->reading.options->excluded, header->ar_name))
            reading_omit(&unpacking->reading, OMISSION_EXCLUDED, "", 0, "members that --exclude names");
        else
            container_unpack(unpacking, header->ar_name, (struct span){bytes.start + start, size});
        end = start + size + size % 2;
        next = elf_next(member);
    }
    if (!unpacking->stopped && end < bytes.length)
        reading_fail(&unpacking->reading, "the archive is truncated or damaged");
}

static void unpack_by_content(struct unpacking *unpacking, struct span bytes)
{
    const size_t machine = offsetof(Elf64_Ehdr, e_machine);
    if (unpacking->depth > DEPTH_LIMIT)
        reading_fail(&unpacking->reading, "containers are nested more than %d deep", DEPTH_LIMIT);
    else if (has_magic(bytes, ELFMAG) && range_fits(machine, sizeof(Elf64_Half), bytes.length) &&
             little_endian(bytes.start + machine, sizeof(Elf64_Half)) == EM_AMDGPU)
        take_code_object(unpacking, bytes);
    else if (has_magic(bytes, ELFMAG))
        unpack_host_file(unpacking, bytes);
    else if (has_magic(bytes, ARMAG))
        unpack_archive(unpacking, bytes);
    else if (has_magic(bytes, THIN_ARCHIVE_MAGIC))
        reading_omit(&unpacking->reading, OMISSION_NO_CODE, "", 0,
                     "the names of other files (it is a thin archive)");
    else if (has_magic(bytes, BITCODE_MAGIC))
        reading_omit(&unpacking->reading, OMISSION_NO_CODE, "", 0,
                     "LLVM bitcode, which has no waits yet (check the file that it is linked into)");
    else if (bundle_recognises(bytes))
        bundles_unpack(unpacking, bytes, unpack_bundled);
}

void container_unpack(struct unpacking *unpacking, const char *name, struct span bytes)
{
    const char *outer = unpacking->reading.member;
    g_autofree char *member =
        outer && name ? g_strconcat(outer, ", ", name, NULL) : g_strdup(name ? name : outer);
    unpacking->reading.member = member;
    unpacking->depth++;
    unpack_by_content(unpacking, bytes);
    unpacking->depth--;
    unpacking->reading.member = outer;
}
