#include "isa/binary/code_symbols.h"

#include "base/bytes.h"
#include "base/sorted.h"

enum {
    ENTRY_OFFSET_AT = 16,         /* In a descriptor: the distance from it to the code. */
    OLD_KERNEL_HEADER_SIZE = 256, /* What an STT_AMDGPU_HSA_KERNEL points at. */
};

static bool is_descriptor(const struct elf_symbol *symbol)
{
    return symbol->type == STT_OBJECT && symbol->section->bytes &&
           g_str_has_suffix(symbol->name, DESCRIPTOR_SUFFIX) &&
           range_fits(symbol->address - symbol->section->address, DESCRIPTOR_SIZE, symbol->section->size);
}

static void add_kernel(const struct image *image, const struct elf_symbol *symbol, struct arena *arena,
                       GArray *found)
{
    const uint8_t *bytes = symbol->section->bytes + (symbol->address - symbol->section->address);
    struct descriptor descriptor = descriptor_decode(image->target, bytes);
    struct code_symbol kernel = {
        .address = symbol->address + little_endian(bytes + ENTRY_OFFSET_AT, sizeof(uint64_t)),
        .landmark = {.kind = LANDMARK_FUNCTION,
                     .name = {symbol->name, strlen(symbol->name) - strlen(DESCRIPTOR_SUFFIX)},
                     .is_global = symbol->is_global,
                     .descriptor = arena_copy(arena, &descriptor, sizeof descriptor)},
    };
    g_array_append_val(found, kernel);
}

static void add_code_symbol(const struct elf_symbol *symbol, GArray *found)
{
    struct code_symbol code = {
        .address = symbol->address,
        .landmark = {LANDMARK_SYMBOL, span_of(symbol->name), symbol->is_global},
    };
    uint32_t size = MIN(symbol->size, symbol->section->size);
    if (symbol->type == STT_FUNC || symbol->type == STT_AMDGPU_HSA_KERNEL) {
        code.landmark.kind = LANDMARK_FUNCTION;
        code.size = size;
        code.skipped = symbol->type == STT_FUNC ? 0 : OLD_KERNEL_HEADER_SIZE;
    } else if (symbol->type == STT_OBJECT) {
        code.landmark = (struct landmark){LANDMARK_LABEL};
        code.skipped = size;
    }
    g_array_append_val(found, code);
}

static int compare_addresses(const void *a, const void *b)
{
    const struct code_symbol *first = a, *second = b;
    return COMPARE(first->address, second->address);
}

GArray *code_symbols_read(const struct image *image, struct arena *arena, struct program *program)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(struct code_symbol));
    struct elf_symbols table = image_symbols(image);
    struct elf_symbol symbol;
    for (size_t i = 1; image_symbol(image, &table, i, &symbol); i++) {
        if (!symbol.section || symbol.type == STT_SECTION)
            continue;
        if (is_descriptor(&symbol))
            add_kernel(image, &symbol, arena, found);
        else if (!symbol.section->is_code && (symbol.type == STT_OBJECT || symbol.is_global))
            program_add_variable(program, span_of(symbol.name), symbol.address,
                                 MIN(symbol.size, symbol.section->size));
        if (symbol.section->is_code && symbol.address - symbol.section->address < symbol.section->size)
            add_code_symbol(&symbol, found);
    }
    g_array_sort(found, compare_addresses);
    return found;
}
