#include "isa/binary/embedded.h"

#include "base/bytes.h"
#include "isa/binary/bundle.h"
#include "isa/binary/container.h"
#include "isa/binary/image.h"

static size_t elf_extent(const char *image)
{
    Elf64_Ehdr header;
    memcpy(&header, image, sizeof header);
    size_t size = MAX(sizeof header, header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr));
    for (unsigned i = 0; i < header.e_shnum; i++) {
        Elf64_Shdr section;
        memcpy(&section, image + header.e_shoff + i * sizeof section, sizeof section);
        size = MAX(size, section.sh_type == SHT_NOBITS ? 0 : section.sh_offset + section.sh_size);
    }
    return size;
}

struct span embedded_extent(const void *image)
{
    return (struct span){image, strncmp(image, ELFMAG, SELFMAG) ? bundle_extent(image) : elf_extent(image)};
}

struct embedded_search {
    const struct target *processor;
    bool copies, is_found;
    GBytes *copy;
};

static bool consider(G_GNUC_UNUSED const struct reading *reading, struct span code_object, void *context)
{
    struct embedded_search *search = context;
    search->is_found = true;
    if (!search->copies)
        return false;
    g_bytes_unref(search->copy);
    search->copy = g_bytes_new(code_object.start, code_object.length);
    return target_by_elf_machine(image_machine(code_object)) != search->processor;
}

static struct embedded_search search_image(struct span image, const struct target *processor,
                                           const char *path, struct problems *problems, bool copies)
{
    const struct target *only[] = {processor, NULL};
    struct input_options options = {processor, only};
    struct embedded_search search = {processor, copies};
    struct unpacking unpacking = {
        {path, NULL, &options, problems}, consider, &search, .only_headers = !copies};
    container_unpack(&unpacking, NULL, image);
    return search;
}

bool embedded_runs_on(struct span image, const struct target *processor)
{
    struct problems ignored = {0};
    bool is_found = search_image(image, processor, "", &ignored, false).is_found;
    problems_clear(&ignored);
    return is_found;
}

GBytes *embedded_code_object(struct span image, const struct target *processor, const char *path,
                             struct problems *problems)
{
    unsigned problems_before = problems->count;
    GBytes *copy = search_image(image, processor, path, problems, true).copy;
    if (problems->count > problems_before)
        g_clear_pointer(&copy, g_bytes_unref);
    return copy;
}
