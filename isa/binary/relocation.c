#include "isa/binary/relocation.h"

#include "base/bytes.h"
#include "base/sorted.h"
#include "isa/binary/relocation_list.h"

#define DAMAGED "the code object's relocations are damaged"

enum formula { UNSUPPORTED, MARKER, ABSOLUTE, PC_RELATIVE, TABLE_RELATIVE, BRANCH };

static const struct kind {
    enum formula formula;
    uint8_t size, shift;
} kinds[] = {
    [0] = {MARKER},                /* NONE */
    [1] = {ABSOLUTE, 4},           /* ABS32_LO */
    [2] = {ABSOLUTE, 4, 32},       /* ABS32_HI */
    [3] = {ABSOLUTE, 8},           /* ABS64 */
    [4] = {PC_RELATIVE, 4},        /* REL32 */
    [5] = {PC_RELATIVE, 8},        /* REL64 */
    [6] = {ABSOLUTE, 4},           /* ABS32 */
    [7] = {TABLE_RELATIVE, 4},     /* GOTPCREL */
    [8] = {TABLE_RELATIVE, 4},     /* GOTPCREL32_LO */
    [9] = {TABLE_RELATIVE, 4, 32}, /* GOTPCREL32_HI */
    [10] = {PC_RELATIVE, 4},       /* REL32_LO */
    [11] = {PC_RELATIVE, 4, 32},   /* REL32_HI */
    [13] = {ABSOLUTE, 8},          /* RELATIVE64, at a load address of 0 */
    [14] = {BRANCH, 2},            /* REL16 */
};

/* REL32: what the assembler makes of a name with no @ suffix. */
enum { PLAIN_OPERAND = 4 };

struct relocator {
    struct image *image;
    const struct reading *reading;
    GHashTable *table_slots; /* From a symbol's index to 1 + its offset in the table. */
};

static uint64_t table_slot(struct relocator *relocator, size_t index, const struct elf_symbol *symbol)
{
    GByteArray *table = relocator->image->offset_table;
    size_t slot = GPOINTER_TO_SIZE(g_hash_table_lookup(relocator->table_slots, GSIZE_TO_POINTER(index)));
    if (!slot) {
        slot = table->len + 1;
        g_hash_table_insert(relocator->table_slots, GSIZE_TO_POINTER(index), GSIZE_TO_POINTER(slot));
        uint64_t entry = GUINT64_TO_LE(symbol->address);
        g_array_append_val(relocator->image->pointers, (uint32_t){relocator->image->end + table->len});
        g_byte_array_append(table, (const uint8_t *)&entry, sizeof entry);
    }
    return relocator->image->end + slot - 1;
}

static void patch(struct relocator *relocator, struct section *section, uint64_t offset,
                  const GElf_Rela *entry, const struct elf_symbol *symbol)
{
    struct image *image = relocator->image;
    const struct kind *kind = &kinds[GELF_R_TYPE(entry->r_info)];
    uint64_t place = section->address + offset, value = symbol->address + entry->r_addend;
    switch (kind->formula) {
    case MARKER:
        if (section->is_code)
            g_array_append_val(image->markers, ((struct marker){place, value}));
        return;
    case BRANCH: /* The distance may not fit, so the field is not what says where it goes. */
        g_hash_table_insert(image->far_branches, GUINT_TO_POINTER(place), GUINT_TO_POINTER(value));
        value = (uint64_t)((int64_t)(value - place - 4) / 4);
        break;
    case TABLE_RELATIVE:
        value = table_slot(relocator, GELF_R_SYM(entry->r_info), symbol) + entry->r_addend - place;
        break;
    case PC_RELATIVE:
        if (GELF_R_TYPE(entry->r_info) == PLAIN_OPERAND && symbol->is_undefined && section->is_code)
            g_array_append_val(image->undefined, ((struct undefined_operand){place, symbol->name}));
        value -= place;
        break;
    default:
        image->is_fixed |= section->is_code && !symbol->is_undefined;
        if (kind->size == sizeof(uint64_t) && section->is_loaded && !section->is_code)
            g_array_append_val(image->pointers, (uint32_t){place});
        break;
    }
    little_endian_store(section_edit(section) + offset, kind->size, value >> kind->shift);
}

/* A linked file's relocations name an address. They come in runs, so the last answer is tried first. */
static struct section *section_holding(struct image *image, struct section *last, uint64_t address)
{
    if (last && address - last->address < last->size)
        return last;
    for (size_t i = 0; i < image->section_count; i++)
        if (image->sections[i].is_loaded && address - image->sections[i].address < image->sections[i].size)
            return &image->sections[i];
    return NULL;
}

static bool apply_list(struct relocator *relocator, const struct section *list)
{
    struct image *image = relocator->image;
    /* What --emit-relocs leaves in a linked file has been applied already. */
    if (image->is_linked && !(list->header.sh_flags & SHF_ALLOC))
        return true;
    struct relocation_list entries = relocation_list_open(list->handle, &list->header);
    if (list->header.sh_info >= image->section_count)
        return reading_fail(relocator->reading, DAMAGED);
    struct elf_symbols symbols = image_symbol_table(image, list->header.sh_link);
    struct section *section = image->is_linked ? NULL : &image->sections[list->header.sh_info];
    GElf_Rela entry;
    while (relocation_list_next(&entries, &entry)) {
        if (image->is_linked)
            section = section_holding(image, section, entry.r_offset);
        if (!section || !section->bytes)
            continue;
        uint64_t type = GELF_R_TYPE(entry.r_info);
        uint64_t offset = entry.r_offset - (image->is_linked ? section->address : 0);
        struct elf_symbol symbol;
        if (type >= G_N_ELEMENTS(kinds) || kinds[type].formula == UNSUPPORTED)
            return reading_fail(relocator->reading, "relocations of type %" G_GUINT64_FORMAT " are not known",
                                type);
        if (!range_fits(offset, kinds[type].size, section->size) ||
            !image_symbol(image, &symbols, GELF_R_SYM(entry.r_info), &symbol))
            return reading_fail(relocator->reading, DAMAGED);
        /* Mesa's and PAL's objects keep the addend in place. */
        if (!entries.has_addends && kinds[type].size >= sizeof(int32_t))
            entry.r_addend = (int32_t)little_endian(section->bytes + offset, sizeof(int32_t));
        patch(relocator, section, offset, &entry, &symbol);
    }
    return !entries.is_damaged || reading_fail(relocator->reading, DAMAGED);
}

static int compare_markers(const void *a, const void *b)
{
    const struct marker *first = a, *second = b;
    return COMPARE(first->address, second->address);
}

bool relocations_apply(struct image *image, const struct reading *reading)
{
    g_autoptr(GHashTable) table_slots = g_hash_table_new(NULL, NULL);
    struct relocator relocator = {image, reading, table_slots};
    for (size_t i = 0; i < image->section_count; i++) {
        const struct section *section = &image->sections[i];
        if (section_lists_relocations(&section->header) && !apply_list(&relocator, section))
            return false;
    }
    g_array_sort(image->markers, compare_markers); /* Stable. */
    return true;
}
